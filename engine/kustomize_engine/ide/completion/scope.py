"""The objects that the text at the cursor can mean.

The kustomization that is being typed in does not build. So a draft of it is evaluated, with only
the instructions that run before the one at the cursor. That draft stays the same while the user
types, and shares its bases with the real builds.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from kustomize_engine.analysis.validation.schemas.kinds import GroupVersionKind
from kustomize_engine.evaluate.layers import evaluate
from kustomize_engine.evaluate.run import Run
from kustomize_engine.evaluate.selector import Selector
from kustomize_engine.ide.completion.contexts import MOST_CONTEXTS, affordable, telling_builds
from kustomize_engine.ide.completion.slot import MARK, Slot
from kustomize_engine.ide.completion.suggestion import Suggestion
from kustomize_engine.ide.contents import Content, deployer_patch_keys
from kustomize_engine.ide.object_types import patched_type
from kustomize_engine.ide.paths import listings_above, listings_of, runners_of, written_root
from kustomize_engine.model.build import Build
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.objects import Objects
from kustomize_engine.model.options import Context
from kustomize_engine.model.resource import Resource, id_of
from kustomize_engine.project.discovery import entry_points_near
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.decode import Decoder
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import Kustomization, kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.problems import BuildError
from kustomize_engine.yaml.json_text import go_json, to_data
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Sequence, find, text_at
from kustomize_engine.yaml.parse.documents import parse
from kustomize_engine.yaml.spans import LocatedError
from kustomize_schemas.instructions import PATCH
from kustomize_schemas.kustomization import KUSTOMIZATION

# In the order in which they run. Keys that are not here only gather or configure.
_STAGES = (
    *("configMapGenerator", "secretGenerator", "helmCharts", "generators", "components"),
    *("patchesStrategicMerge", "patches", "namespace", "namePrefix", "nameSuffix", "labels"),
    *("commonLabels", "commonAnnotations", "patchesJson6902", "replicas", "images", "imageTags"),
    *("replacements", "transformers", "validators", "vars"),
)
_GATHERED: Path = ("patchesStrategicMerge",)


class Site(NamedTuple):
    """The entry at `keys` of a kustomization, whose text is `root`."""

    directory: str
    root: Node | None
    keys: Path

    @property
    def spec(self) -> Node | None:
        return self.root and Decoder(strict=False).decode(self.root, KUSTOMIZATION, "")


class _Draft(NamedTuple):
    """A kustomization as JSON. A component has the draft of the `parent` that it acts in."""

    directory: str
    text: str
    context: Context
    parent: _Draft | None


class Scope:
    def __init__(self, workspace: Workspace, project: Project, slot: Slot) -> None:
        self.workspace = workspace
        self.project = project
        self.slot = slot
        self.file = slot.cursor.file

    @cached_property
    def sites(self) -> list[Site]:
        """Where the text at the cursor stands, or is listed."""
        top = self.slot.outermost.cursor
        if top.content is Content.KUSTOMIZATION:
            return [Site(os.path.dirname(self.file), top.root, top.canonical_path)]
        entries = listings_above(self.workspace, self.file)
        if top.content is Content.PLUGIN and all(e.role == "resource" for e in entries):
            runners = runners_of(self.workspace, self.project, self.file)
            return [self._site(directory, ("transformers",)) for directory in runners]
        entries = entries or listings_of(self.workspace, self.project, self.file)
        found = [self._site(entry.directory, entry.keys) for entry in entries[:MOST_CONTEXTS]]
        return found or [self._site(directory, _GATHERED) for directory in self._nearest()]

    @cached_property
    def drafts(self) -> list[Build]:
        """The state of each build as it reaches the sites."""
        if host := self._in_deployer_patches:
            return list(affordable(self._deployed_by(host), lambda build: len(build.resources)))
        drafts = (draft for site in self.sites for draft in self._drafts(site, ()))
        asked = affordable(drafts, lambda draft: len(_evaluated(self.workspace, draft).resources))
        wanted = list(dict.fromkeys(asked))
        layers = [_evaluated(self.workspace, draft) for draft in wanted]
        kept = _kept(self.workspace)
        for stale in kept.difference(wanted):
            self.workspace.forget(_evaluated, stale)
        kept.intersection_update(wanted)
        kept.update(wanted)
        return [Build(layer, layer) for layer in layers]

    @property
    def _in_deployer_patches(self) -> Slot | None:
        """The place within the `patches` of a Flux or Argo CD object, if the cursor is there."""
        slots = filter(None, (self.slot, self.slot.outer))
        return next((slot for slot in slots if deployer_patch_keys(slot.root, slot.path)), None)

    def _deployed_by(self, host: Slot) -> Iterator[Build]:
        """`host` lies in a Flux Kustomization or an Application, or in a patch for some."""
        kind, name = text_at(host.root, "kind"), text_at(host.root, "metadata", "name")
        for found in entry_points_near(self.workspace, self.project, self.file):
            declaration = isinstance(found, Deployment) and found.declaration(self.workspace)
            if declaration and self.file in declaration.resource.files:
                written = declaration.resource.first
                is_here = written.node.source.path == self.file
                is_patch = host.cursor.content is Content.PATCH
                is_meant = not is_here if is_patch else is_here and written.id.name == name
                if is_meant and written.id.kind == kind:
                    yield from found.plain_builds(self.workspace)

    @cached_property
    def objects(self) -> list[Resource]:
        """A `configurations` file is inherited, so it is about the objects of whole builds."""
        is_inherited = self.slot.cursor.content is Content.CONFIGURATION
        builds = (is_inherited and self.builds) or self.drafts
        return list(dict.fromkeys(resource for build in builds for resource in build.resources))

    @property
    def sees_all_objects(self) -> bool:
        """Not past a remote base or an error, nor in a component that nothing lists yet."""
        is_alone = any(
            text_at(site.spec, "kind") == "Component"
            and not listings_of(self.workspace, self.project, site.directory)
            for site in self.sites
        )
        return not is_alone and all(draft.is_complete for draft in self.drafts)

    @cached_property
    def builds(self) -> list[Build]:
        """Whole builds, for names that are resolved at the top root."""
        return telling_builds(self.workspace, self.project, self.file)

    def shown(self, node: Node | None) -> str:
        """A scalar's text, unless that came from a Secret."""
        if not isinstance(node, Scalar):
            return ""
        builds = [*self.drafts, *vars(self).get("builds", ())]
        is_hidden = node.write and any(build.secrets.reveals(node) for build in builds)
        return "" if is_hidden else node.text

    def without_secrets(self, suggestions: list[Suggestion]) -> list[Suggestion]:
        """Every suggestion passes here. Only a build that was asked can have given it anything."""
        for build in (*vars(self).get("drafts", ()), *vars(self).get("builds", ())):
            redact = build.secrets.redact
            kept = (found for found in suggestions if redact(found.text) == found.text)
            suggestions = [found._replace(detail=redact(found.detail)) for found in kept]
        return suggestions

    def selected(self, selector: Node | None) -> list[Resource]:
        """The objects that fit what a selector says so far."""
        entry = selector and Decoder(strict=False).decode(selector, PATCH["target"], "")
        if not isinstance(entry, Mapping):
            return self.objects
        settled = {key: node for key, node in entry.fields.items() if MARK not in text_at(node)}
        try:
            chooser = Selector(entry.with_fields(settled))
            return [r for r in self.objects if chooser.fits_any_id(r) and chooser.fits_labels(r)]
        except BuildError:
            return []

    @cached_property
    def _selectors(self) -> list[Node]:
        """Each `target` that the patch at the cursor is listed with."""
        if outer := self.slot.outer:
            entries = [outer.holder]
        else:
            entries = [find(site.spec, *site.keys[:2]) for site in self.sites]
        entries = [e and Decoder(strict=False).decode(e, _PATCH_ENTRY, "") for e in entries]
        return list(filter(None, (find(entry, "target") for entry in entries)))

    @property
    def stated_type(self) -> GroupVersionKind:
        """What the patch at the cursor is for, as far as its text and its entry tell."""
        return patched_type(self.project, self.slot.root, next(iter(self._selectors), None))

    @cached_property
    def targets(self) -> list[Resource]:
        """The objects that the patch at the cursor is for."""
        if self._selectors:
            return [found for selector in self._selectors for found in self.selected(selector)]
        own = id_of(self.slot.root) if self.slot.root else None
        return [
            resource
            for resource in self.objects
            if own and (own.kind == resource.id.kind or MARK in own.kind or not own.kind)
            if MARK in own.name or own.name in ("", *(key.name for key in resource.keys))
        ]

    def _nearest(self) -> Iterator[str]:
        path = self.file
        while path != (path := os.path.dirname(path)):
            if kustomization_in(self.workspace, path):
                yield path
                return

    def _site(self, directory: str, keys: Path) -> Site:
        return Site(directory, written_root(self.workspace, directory), keys)

    def _drafts(self, site: Site, below: tuple[str, ...]) -> Iterator[_Draft]:
        spec = site.spec
        context = Context(self.project.entry_point(site.directory).options)
        draft = _Draft(site.directory, _text_before(spec, site.keys), context, None)
        is_component = text_at(spec, "kind") == "Component"
        users = listings_of(self.workspace, self.project, site.directory) if is_component else []
        users = [e for e in users if e.role == "component" and e.directory not in below]
        for entry in users:
            above = self._site(entry.directory, entry.keys)
            for parent in self._drafts(above, (*below, site.directory)):
                yield draft._replace(parent=parent)
        if not users:
            yield draft


_PATCH_ENTRY = KUSTOMIZATION.fields["patches"].item or KUSTOMIZATION


def _text_before(spec: Node | None, keys: Path) -> str:
    keys = keys if keys and keys[0] in _STAGES else _GATHERED
    stage, later = keys[0], _STAGES[_STAGES.index(str(keys[0])) :]
    data = {}
    for key, node in spec.fields.items() if isinstance(spec, Mapping) else ():
        with suppress(LocatedError):
            if key not in later:
                data[key] = to_data(node)
            elif key == stage and isinstance(node, Sequence) and keys[1:]:
                count = keys[1] if isinstance(keys[1], int) else 0
                data[key] = [to_data(item) for item in node.items[:count]]
    return go_json(data)


@memoised
def _kept(workspace: Workspace) -> set[_Draft]:
    """The drafts of the latest completion. Earlier ones are let go."""
    return set()


@memoised
def _evaluated(workspace: Workspace, draft: _Draft) -> Layer:
    objects = Objects()
    parent = draft.parent and _evaluated(workspace, draft.parent)
    objects.extend(parent.resources if parent else ())

    def decoded() -> Kustomization:
        path = os.path.join(draft.directory, "kustomization.yaml")
        root = parse(path, draft.text)[0].root or parse(path, "{}")[0].root
        assert root is not None
        spec = Decoder(strict=False).record(root, KUSTOMIZATION, "")
        return Kustomization(draft.directory, path, spec)

    run = Run(workspace, workspace.reuse(draft, decoded), draft.context, objects)
    if parent:
        run.layer.config = parent.config
    return evaluate(run)
