"""The versions of kustomize, kubectl and Kubernetes that a repository pins."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from kustomize_engine.project.evidence.scripts import (
    ScriptLine,
    commands_with,
    is_manifest,
    scripts_of,
)
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.paths import is_within
from kustomize_schemas.releases import LAST, Version

_IS = r"""["'\s?:=@-]{1,40}(?:version[ ="']{1,6})?v?"""
_KUSTOMIZE = re.compile(
    rf"""(?i)kustomize(?:[-_]?ver(?:sion)?{_IS}|{_IS}|(?:/v\d@|/|%2F|_)v|\.sh.{{0,20}} )"""
    r"([2-9])\.(\d{1,2})\b(?:\.(\d{1,2})\b)?"
)
_KUBERNETES = re.compile(
    rf"(?i)(?:(?:kubernetes|k8s|kube|kubectl)[-_]?version|kindest/node|rancher/k3s|kubectl){_IS}"
    r"(1)\.(\d\d)\b(?:\.(\d{1,2})\b)?"
)
_KUBECTL = re.compile(
    rf"(?i)(?:kubectl(?:[-_]?ver(?:sion)?)?{_IS}|/release/v(?=[\d.]+/bin/\S+/kubectl))"
    r"(1)\.(\d\d)\b(?:\.(\d{1,2})\b)?"
)
_SIGN = re.compile("k(ustomize|ubectl|indest|3s|(ubernetes|8s|ube)[-_]?version)")
_TOOLS = {"kustomize": _KUSTOMIZE, "kubernetes": _KUBERNETES, "kubectl": _KUBECTL}
_ACTION = re.compile(r"[\s-]*uses: (?!docker://)")  # Its version is not that of what it installs.
_ACTION_INPUT = re.compile(
    r"(?m)^[ -]*uses: \S*/setup-(kubectl|kustomize)@.*\n(?: +\w.*\n){0,3}?"
    r""" +version: *["']?v?(\d)\.(\d\d?)\b(?:\.(\d\d?)\b)?"""
)
# These hold for the directory that they lie in. Any other file may speak for the whole repository.
_LOCAL_FILE = re.compile(r"(?i)(gnu)?makefile|\.tool-versions|\.?mise\.toml|justfile|taskfile\..*")


class Pin(NamedTuple):
    """`version` has the major and the minor number."""

    version: tuple[int, int]
    place: ScriptLine
    patch: int = LAST

    @property
    def release(self) -> Version:
        return Version(*self.version, self.patch)

    @property
    def text(self) -> str:
        return "{}.{}".format(*self.version)


class Toolchain(NamedTuple):
    kustomize: Pin | None
    kubernetes: Pin | None
    kubectl: Pin | None


@memoised
def toolchain_of(workspace: Workspace, project: Project, directory: str) -> Toolchain:
    """The newest of the pins that bear on a directory, as it must work with that one too."""
    newest: dict[str, Pin] = {}
    for tool, pin in sorted(_pins_of(workspace, project), key=lambda each: each[1].release):
        folder, name = os.path.split(pin.place.path)
        if is_within(directory, folder) or not _LOCAL_FILE.fullmatch(name):
            newest[tool] = pin
    return Toolchain(newest.get("kustomize"), newest.get("kubernetes"), newest.get("kubectl"))


@firewall
def _pins_of(workspace: Workspace, project: Project) -> list[tuple[str, Pin]]:
    scripts = scripts_of(workspace, project)
    return [
        (tool, Pin(version[:2], ScriptLine(path, line), version.patch))
        for path in scripts.programs + scripts.yaml
        for tool, version, line in summary(workspace, path, _pins_in)
    ]


def _pins_in(text: str) -> tuple[tuple[str, Version, int], ...]:
    """A manifest's versions are those of what it installs."""
    if is_manifest(text):
        return ()
    inputs = tuple(
        (found[1], _version(found.groups()[1:]), text.count("\n", 0, found.end()))
        for found in (_ACTION_INPUT.finditer(text) if "/setup-ku" in text else ())
    )
    return inputs + tuple(
        (tool, _version(found.groups()), line)
        for line, command in commands_with(_SIGN, text)
        if not _ACTION.match(command)
        for tool, pattern in _TOOLS.items()
        for found in pattern.finditer(command)
    )


def _version(numbers: tuple[str | None, ...]) -> Version:
    return Version(*(int(number) for number in numbers if number))
