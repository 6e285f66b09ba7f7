"""Which Flux a repository installs, and what that one does differently from others."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.kubernetes.conventions import DOCUMENTATION_DIRECTORIES, FIXTURE_DIRECTORIES
from kustomize_engine.project.gitops.declarations import searched_files, way_up
from kustomize_engine.project.gitops.flux_instances import generated_from, may_have_instance
from kustomize_engine.workspace.decode import records_at, scalars_at
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.yaml.nodes import text_at

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

Version = tuple[int, int, int]

NEWEST: Version = (1, 9, 4)
_STRICT = "StrictPostBuildSubstitutions"
_EXTERNAL = "ExternalArtifact"
_NO_REMOTES = "--no-remote-bases"
_ANY = 999
_FLOATING: Version = (1, _ANY, 0)  # A range that takes each new release.
# Flux 2.N has kustomize-controller 1.N. Only in these does the patch number matter here.
_CONTROLLERS = {(2, 9, 0): (1, 9, 1), (2, 9, 1): (1, 9, 2), (2, 9, 2): (1, 9, 3)}
# The first release of the operator's manifests that has each Flux.
_OPERATOR_MANIFESTS = {
    0: (2, 3, 0),
    10: (2, 4, 0),
    15: (2, 5, 0),
    21: (2, 6, 0),
    30: (2, 7, 0),
    42: (2, 8, 0),
    53: (2, 9, 0),
    56: (2, 9, 3),
}

_NUMBERS = r"v(\d{1,3})\.(\d{1,3})\.(\d{1,3})"
_COMMENT = re.compile(r"(?m)(^|[ \t])#.*")
_DOCUMENTS = re.compile(r"(?m)^---")
_IMAGE = re.compile(rf"/kustomize-controller:{_NUMBERS}")
_RELEASE = re.compile(
    rf"fluxcd/flux2/+(?:manifests/install\S{{0,40}}=|releases/download/){_NUMBERS}"
)
_TAG = re.compile(rf"""tag: *["']?{_NUMBERS}""")
_DISTRIBUTION = re.compile(r"(?m)^( *)distribution: *((?:\{.*)|(?:\n(?:\1 +\S.*| *$))*)")
_RANGE = re.compile(r"""version: *["']?([~^>=]*) *v?2(?:\.(\d{1,3}))?(?:\.(\d{1,3}))?""")
_ARTIFACT = re.compile(r"flux-operator-manifests:v0\.(\d{1,3})")
_SWITCH = re.compile(rf"({_STRICT}|{_EXTERNAL}|{_NO_REMOTES})(?:=(true|false)|(?<=bases))")
_CHART_VALUES = re.compile(r"(?m)^instance:")
_MULTITENANT = re.compile(r"multitenant: *true")


class Installation(NamedTuple):
    """`controller` is the version of kustomize-controller, and `file` the one that pins it.

    Without a file, it is the newest. `switches` are the feature gates and flags that are set.
    """

    controller: Version = NEWEST
    file: str | None = None
    switches: tuple[tuple[str, bool], ...] = ()

    @property
    def release(self) -> str:
        """As Flux itself is numbered, such as `2.8`."""
        return f"2.{self.controller[1]}" if self.controller[0] else "0.x"

    def is_at_least(self, minor: int) -> bool:
        """Whether it is Flux 2.`minor` or later."""
        return self.controller >= (1, minor, 0)

    @property
    def is_strict(self) -> bool:
        """Whether an undefined variable fails the build."""
        return dict(self.switches).get(_STRICT, self.is_at_least(9))

    @property
    def takes_remote_bases(self) -> bool:
        return not dict(self.switches).get(_NO_REMOTES)

    @property
    def has_external_artifact_gate(self) -> bool:
        """The operator also sets it by itself, out of our sight."""
        return dict(self.switches).get(_EXTERNAL, False)

    @property
    def merges_images(self) -> bool:
        """Before, an entry of `images` replaced the kustomization's own of that name."""
        return self.controller >= (1, 9, 4)


class _Mention(NamedTuple):
    """A release's URL is mostly for the bootstrap, after which something else upgrades Flux."""

    controller: Version | None = None
    switches: tuple[tuple[str, bool], ...] = ()
    is_release_url: bool = False
    is_values_file: bool = False


@memoised
def installation_of(
    workspace: Workspace, project: Project, home: str, reach: frozenset[str] = frozenset()
) -> Installation:
    """Of the cluster whose directory is `home`, and which is known to deploy those in `reach`."""
    mentions = {
        path: mention
        for path, mention in _mentions(workspace, project).items()
        if is_within(path, home) or not _is_aside(path, home)
    }

    def nearness(path: str) -> tuple[bool, int]:
        return os.path.dirname(path) in reach, _shared_length(path, home)

    pins = {path: found.controller for path, found in mentions.items() if found.controller}
    pin = max(
        pins, key=lambda p: (nearness(p), not mentions[p].is_release_url, pins[p]), default=None
    )

    def is_own(gate: str) -> bool:
        """Another cluster's gate lies nearer to that one's version."""
        nearest = max((_shared_length(gate, other) for other in pins), default=0)
        return pin is None or nearness(gate)[0] or _shared_length(gate, pin) == nearest

    gates = sorted((p for p in mentions if mentions[p].switches and is_own(p)), key=nearness)
    switches = dict(switch for path in gates for switch in mentions[path].switches)
    controller = pins[pin] if pin and pins[pin] != _FLOATING else NEWEST
    return Installation(controller, pin, tuple(switches.items()))


@memoised
def newest_pinned(workspace: Workspace, project: Project) -> Version | None:
    """The newest kustomize-controller of any cluster. None if one follows each new release."""
    mentions = _mentions(workspace, project)
    own = (found for path, found in mentions.items() if not _is_aside(path, project.root))
    pins = [found.controller for found in own if found.controller and not found.is_release_url]
    return None if _FLOATING in pins else max(pins, default=None)


def _shared_length(one: str, other: str) -> int:
    return len(os.path.commonpath([one, other]))


def _is_aside(path: str, home: str) -> bool:
    own = {os.path.basename(above) for above in way_up(path) if not is_within(home, above)}
    return not own.isdisjoint(DOCUMENTATION_DIRECTORIES | FIXTURE_DIRECTORIES)


@memoised
def _mentions(workspace: Workspace, project: Project) -> dict[str, _Mention]:
    found = {path: summary(workspace, path, _read) for path in searched_files(workspace, project)}
    found = {path: mention for path, mention in found.items() if mention != _Mention()}
    # Values that no kustomization reads are for the bootstrap, if an object syncs the same path.
    pins = [path for path in found if found[path].controller]
    unread = [p for p in pins if found[p].is_values_file and not _is_read(workspace, project, p)]
    synced = {d for path in pins if unread and path not in unread for d in _synced(workspace, path)}
    replaced = {path for path in unread if synced & _synced(workspace, path)}
    return {path: mention for path, mention in found.items() if path not in replaced}


def _synced(workspace: Workspace, path: str) -> set[str]:
    paths = (text_at(found.node, "spec", "path") for found in generated_from(workspace, path))
    return {os.path.normpath(each) for each in paths if each}


@memoised
def _is_read(workspace: Workspace, project: Project, path: str) -> bool:
    above = (each for each in way_up(os.path.dirname(path)) if is_within(each, project.root))
    return any(
        join(found.directory, file.text.rpartition("=")[2]) == path
        for found in filter(None, (kustomization_in(workspace, each) for each in above))
        for field in ("configMapGenerator", "secretGenerator")
        for entry in records_at(found.spec, field)
        for file in scalars_at(entry, "files")
    )


def _read(text: str) -> _Mention:
    signs: tuple[str, ...] = (
        "/kustomize-controller:",
        "fluxcd/flux",
        "distribution:",
        "multitenant:",
    )
    signs += (_STRICT, f"{_EXTERNAL}=", _NO_REMOTES)
    if not any(sign in text for sign in signs):
        return _Mention()
    text = _COMMENT.sub("", text.replace("\r", ""))
    switches = [(name, value != "false") for name, value in _SWITCH.findall(text)]
    if may_have_instance(text) and _MULTITENANT.search(text):
        switches.append((_NO_REMOTES, True))
    pin = max(_pins(text), default=None)
    is_values_file = bool(pin and _CHART_VALUES.search(text))
    return _Mention(pin, tuple(switches), bool(_RELEASE.search(text)), is_values_file)


def _pins(text: str) -> Iterator[Version]:
    yield from map(_version, _IMAGE.findall(text))
    yield from (_controller_of(_version(numbers)) for numbers in _RELEASE.findall(text))
    for document in _DOCUMENTS.split(text):
        if "fluxcd/flux-manifests" in document and (tag := _TAG.search(document)):
            yield _controller_of(_version(tag.groups()))
        distribution = _DISTRIBUTION.search(document) if may_have_instance(document) else None
        if distribution and (flux := _distributed(distribution[2])):
            yield _controller_of(flux)


def _distributed(settings: str) -> Version | None:
    """The operator takes the newest Flux that its manifests have and that the range allows."""
    limits: list[Version] = []
    if wanted := _RANGE.search(settings):
        operator, minor, patch = wanted.groups()
        is_open = not minor or operator.startswith(("^", ">"))
        is_exact = patch and not operator.startswith("~")
        limits.append((2, _ANY if is_open else int(minor), int(patch) if is_exact else _ANY))
    if artifact := _ARTIFACT.search(settings):
        known = (flux for first, flux in _OPERATOR_MANIFESTS.items() if first <= int(artifact[1]))
        limits.append(max(known))
    return min(limits, default=None)


def _version(numbers: tuple[str, ...]) -> Version:
    major, minor, patch = map(int, numbers)
    return major, minor, patch


def _controller_of(flux: Version) -> Version:
    major, minor, _ = flux
    if major < 2:
        return 0, minor, 0
    if minor == _ANY:
        return _FLOATING
    if minor == NEWEST[1]:
        return _CONTROLLERS.get(flux, NEWEST)
    return 1, minor, 0
