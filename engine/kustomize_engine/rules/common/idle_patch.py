"""Whether a patch that misses its object would change the output, or fail, if it reached it."""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.evaluate.patch.json_patch import PointerError, apply_operation
from kustomize_engine.evaluate.patch.strategic_merge import Merger
from kustomize_engine.evaluate.selector import LABEL_KEYS
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.writes import set_metadata
from kustomize_engine.rules.common.scope import final_scope
from kustomize_engine.rules.common.step_effects import comparable
from kustomize_engine.rules.common.target_choice import Choice
from kustomize_engine.workspace.problems import BuildError
from kustomize_engine.yaml.nodes import Mapping, Node, Step, items_at


def would_change_nothing(choice: Choice, build: Build) -> bool:
    """The build ends with objects of the target's kind and name, and each is as the patch asks.

    An object of another name is only a guess, so it shows nothing.
    """
    step, patch = choice.step, choice.patch
    if step is None or patch is None:
        return False
    are_kept = (
        comparable(_patched(one, patch, step, choice)) == comparable(one.node)
        for one in _meant(choice, build)
    )
    try:
        return next(are_kept, False) and all(are_kept)
    except (BuildError, PointerError):
        return False


def _meant(choice: Choice, build: Build) -> Iterator[Resource]:
    """Overlays of one base have namesakes, and the patch of one is not for those of the others."""
    own = final_scope(choice.layer)
    alike = choice.fitting(final_scope(build.top), "version", "group", "namespace", *LABEL_KEYS)
    if not any(choice.fitting_only("kind", "name")):
        return alike
    return (r for r in alike if not choice.misfits(r) or any(v in own for v in r.versions()))


def missing_pointer(choice: Choice, resource: Resource) -> str | None:
    """The path on which a JSON patch would fail for an object."""
    if choice.step and choice.patch:
        try:
            _patched(resource, choice.patch, choice.step, choice)
        except PointerError as error:
            return error.pointer.text
        except BuildError:
            return None
    return None


def _patched(resource: Resource, patch: Node, step: Step, choice: Choice) -> Node | None:
    node = resource.node
    if isinstance(patch, Mapping):
        changes = patch.without("apiVersion").without("kind")
        changes = set_metadata(set_metadata(changes, "name", None), "namespace", None)
        openapi = choice.layer.context.openapi
        schema = openapi.schema_for(resource.id.api_version, resource.id.kind)
        return Merger(step, openapi).merge(node, changes, schema)
    for operation in items_at(patch):
        if not isinstance(operation, Mapping):
            return None
        node = apply_operation(node, operation, step)
    return node
