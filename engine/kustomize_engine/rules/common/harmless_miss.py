"""Evidence that a target which matches nothing was not meant for any object of the build."""

from __future__ import annotations

import re
from itertools import accumulate, islice, product

from kustomize_engine.evaluate.patch.strategic_merge import DIRECTIVE
from kustomize_engine.evaluate.selector import LABEL_KEYS
from kustomize_engine.kubernetes.conventions import SOPS_CIPHERTEXT
from kustomize_engine.kubernetes.workloads import WORKLOADS
from kustomize_engine.model.facts import Applied, Targeted
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.objects import KeysOf, names_of
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.elsewhere import file_with_object, shown_path, was_just_removed
from kustomize_engine.rules.common.scope import deletions_in, identities_of
from kustomize_engine.rules.common.step_effects import (
    PATCH_KINDS,
    applied_in,
    comparable,
    writer_of,
)
from kustomize_engine.rules.common.target_choice import Choice
from kustomize_engine.rules.framework.rule import Finding, RuleContext, Severity
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Node, find, items_at, text_at
from kustomize_engine.yaml.step_kinds import StepKind

_COMMENTED_REMOTE = re.compile(r"""(?m)^[ \t]*+#[ \t#]*+-[ \t]++["']?(https://|github\.com/)""")
_WORD = re.compile(r"[\w./-]+")


def _aside(choice: Choice, why: str, *related: Related) -> Finding:
    return Finding(choice.place, f"{choice.opening}. {why}", related, severity=Severity.INFO)


def deleted(choice: Choice) -> Finding | None:
    gone, steps = deletions_in(choice.layer)
    for resource in choice.fitting(gone):
        why = f"A patch has deleted {resource.label} by then"
        return _aside(choice, why, Related(steps[resource].span, "Deleted here"))
    return None


def why_nothing_is_missed(choice: Choice) -> str | None:
    """Of a target that has no near miss, so that it can mean no object that is there."""
    kind, name = (text_at(choice.entry, key) for key in ("kind", "name"))
    kustomization = choice.layer.kustomization
    if text_at(choice.patch, DIRECTIVE) == "delete" and not _may_be_a_charts(choice, name):
        return "what it deletes is absent anyway"
    if kind == "Secret" and any(choice.scope.having(_ciphertext_of, SOPS_CIPHERTEXT)):
        return "it may be for an object whose kind or name SOPS hides"
    if any(choice.fitting_only("kind" if kind else "name")):
        return None
    if _COMMENTED_REMOTE.search(kustomization.spec.source.text):
        return "it may be for a remote entry that is commented out here"
    # A workload, or what a chart makes, is not an extra that an application may go without.
    is_extra = kind not in WORKLOADS and not any(choice.scope.having(_kind_of, "HelmRelease"))
    if kustomization.is_component and is_extra and kind and any(choice.scope.named(name)):
        return "a component may adapt an extra that this application goes without"
    return None


def _ciphertext_of(resource: Resource) -> list[str]:
    return [SOPS_CIPHERTEXT] if SOPS_CIPHERTEXT in resource.id.kind + resource.id.name else []


def _may_be_a_charts(choice: Choice, name: str) -> bool:
    """A chart starts the names of its objects with that of the release."""
    starts = accumulate(name.split("-"), "{}-{}".format)
    return any(r.id.kind == "HelmRelease" for start in starts for r in choice.scope.named(start))


def stops_nothing(choice: Choice) -> Finding | None:
    """What is not there runs no pods, which is all that the patch asks for."""
    operations = [
        (text_at(each, "path"), text_at(each, "value")) for each in items_at(choice.patch)
    ]
    if operations != [("/spec/replicas", "0")] or not choice.layer.is_complete:
        return None
    if any(choice.scope.having(_kind_of, "HelmRelease")):
        return None
    return _aside(choice, "It only scales to 0, and there is no such workload to stop")


def named_by_replacement(choice: Choice) -> Finding | None:
    """Names that come from a file of values are others once a user or a script has filled it in."""
    if not {"kind", "name"} <= choice.parts().keys():
        return None
    for resource in choice.fitting(choice.scope.having(_namers, StepKind.REPLACEMENT), "name"):
        if step := writer_of(find(resource.node, "metadata", "name")):
            why = f"A replacement names {resource.label}, so it may match with other values"
            return _aside(choice, why, Related(step.span, "Named here"))
    return None


def _namers(resource: Resource) -> list[StepKind]:
    step = writer_of(find(resource.node, "metadata", "name"))
    return [step.kind] if step else []


def one_of_a_family(choice: Choice) -> Finding | None:
    """Other targets tell objects apart by the same label, and none has this value today."""
    parts = choice.parts()
    for key in LABEL_KEYS if "name" not in parts else ():
        for label in _WORD.findall(text_at(parts.get(key)))[:1]:
            family = choice.layer.derived(_by_label, _by_label).get((key, label), ())
            if any(choice.fitting(family, key)):
                return _aside(choice, f"No object has this value of '{label}' at present")
    return None


def _by_label(layer: Layer) -> dict[tuple[str, str], list[Resource]]:
    """What targets select, by the key of their selector and the first label in it."""
    found: dict[tuple[str, str], list[Resource]] = {}
    for applied, key in product(applied_in(layer, *PATCH_KINDS), LABEL_KEYS):
        for label in _WORD.findall(text_at(applied.step.entry, "target", key))[:1]:
            found.setdefault((key, label), []).extend(applied.selected)
    return found


def one_of_several_kinds(choice: Choice) -> Finding | None:
    """The same patch is there for each kind that may need it, and works for another."""
    if choice.patch is None or not choice.parts().keys().isdisjoint(("name", *LABEL_KEYS)):
        return None
    for applied in applied_in(choice.layer, *PATCH_KINDS):
        if applied.selected and comparable(applied.patch) == comparable(choice.patch):
            return _aside(choice, f"The same patch works for {applied.selected[0].label}")
    return None


def superseded(choice: Choice) -> Finding | None:
    """Left over from an object that is gone: each that it could mean has a patch in its place."""
    kind, fields = text_at(choice.entry, "kind"), _fields_set_by(choice.patch)
    if not fields or "name" not in choice.parts() or any(choice.fitting_only("name")):
        return None
    if kind in WORKLOADS and any(choice.scope.having(_kind_of, "HelmRelease")):
        return None  # It is likelier to be meant for what the chart makes.
    name = superseded, kind, choice.is_patch, frozenset(fields)
    found = choice.scope.summary(identities_of, name, lambda: _successor(choice, kind, fields))
    if found is None:
        return None
    resource, applied = found
    why = f"It may be left over, as {resource.label} has a patch of its own"
    return _aside(choice, why, Related(applied.step.span, "That patch"))


def _successor(choice: Choice, kind: str, fields: set[str]) -> tuple[Resource, Applied] | None:
    """The first, if every object of the kind has one."""
    successors = {
        before.first: applied
        for applied, before, is_deleted in choice.layer.derived(_by_kind, _by_kind).get(kind, ())
        if is_deleted or fields <= _fields_set_by(applied.patch)
    }
    if not successors or any(r.first not in successors for r in choice.fitting_only("kind")):
        return None
    return next(iter(successors.items()))


def _kind_of(resource: Resource) -> list[str]:
    return [resource.id.kind]


def _by_kind(layer: Layer) -> dict[str, list[tuple[Applied, Resource, bool]]]:
    """The patches that name their target, each with an object and whether it deletes that."""
    found: dict[str, list[tuple[Applied, Resource, bool]]] = {}
    for applied in applied_in(layer, *PATCH_KINDS):
        for before, after in applied.changes if find(applied.step.entry, "target", "name") else ():
            if before:
                found.setdefault(before.id.kind, []).append((applied, before, after is None))
    return found


def _fields_set_by(patch: Node | None) -> set[str]:
    """Only of a JSON patch. Two that append to one list do not stand for each other."""
    paths = {text_at(operation, "path") for operation in items_at(patch)}
    return set() if any(path.endswith("/-") for path in paths) else paths


def has_slip(choice: Choice) -> bool:
    """Whether the name, or a word of a label selector, is a typo of what some object has."""
    parts, scope = choice.parts(), choice.scope

    def is_known(key: str, word: str) -> bool:
        return any(choice.fitting(scope.having(_WORDS_OF[key], word), key))

    return any(
        is_known(key, meant) and not is_known(key, word)
        for key in parts.keys() & _WORDS_OF.keys()
        for word in ([parts[key].text] if key == "name" else _WORD.findall(parts[key].text))
        for meant in scope.choices(_WORDS_OF[key]).one_slip_from(word)
    )


def _words_in(field: str) -> KeysOf:
    return lambda resource: {
        word for pair in resource.metadata_texts(field).items() for word in pair
    }


_WORDS_OF: dict[str, KeysOf] = {
    "name": names_of,
    **{key: _words_in(key.replace("Selector", "s")) for key in LABEL_KEYS},
}


def may_be_for_another_build(choice: Choice) -> bool:
    """False where the build has the object that it names, or just one that it could mean.

    A target that was copied from another application still names that one's object.
    """
    parts = choice.parts()
    alike = list(islice(choice.fitting_only("kind"), 2))
    if "name" not in parts:
        return not alike and "kind" in parts and parts.keys().isdisjoint(LABEL_KEYS)
    if any(choice.fitting_only("kind", "name")):
        return False
    is_sole = len(alike) == 1 and "kind" in parts and not choice.is_reused
    return not is_sole or alike[0].first in choice.layer.derived(_aimed_at, _aimed_at)


def _aimed_at(layer: Layer) -> set[Resource]:
    """The objects that other targets of a layer name."""
    patches = applied_in(layer, *PATCH_KINDS)
    named = [a.selected for a in patches if find(a.step.entry, "target", "name")]
    named += [t.selected for t in layer.facts_of(Targeted) if find(t.step.entry, "select", "name")]
    return {resource.first for selected in named for resource in selected}


def in_another_build(context: RuleContext, choice: Choice) -> Finding | None:
    kind, name = (text_at(choice.entry, key) for key in ("kind", "name"))
    path = file_with_object(context, kind, name)
    if path is None or path in context.build.files or was_just_removed(context, kind, name):
        return None
    return _aside(choice, f"{shown_path(context, path)} has one, but this build leaves it out")
