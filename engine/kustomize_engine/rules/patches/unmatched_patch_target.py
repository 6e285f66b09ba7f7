"""The `target` of a patch matches no object, so the patch does nothing.

Each part of a target is a regular expression that must match whole. A patch knows an object by its
first name and its present one, and runs before its kustomization's `namespace`, `namePrefix` and
`labels`. A component's patch is marked only if it matches in none of the overlays that use it.

It is only an info where the target is not meant for this build: a patch has deleted the object,
another part of the repository has it, a replacement writes such names, other targets select by
the same label, the same patch works for another kind, each object of its kind has a patch of its
own that sets those fields or deletes it, or the patch only scales to 0. Once committed, so is a
target that selects an object of an entry that the build has commented out. So is one for a kind
that the build lacks, if a remote entry is commented out, or if a component asks for an extra of
the application, such as a NetworkPolicy with its name. So is a patch that would change nothing in
the objects of its kind and name, and one for all that do not opt out by a label, if only another
API group has that kind, and a `$patch: delete` whose object is absent, unless it is named after a
HelmRelease. So is a target for a Secret where SOPS has encrypted the kind or name of an object.
Any other target that misses an object by its version or namespace is a warning.
Where a chart or a remote base is left out, only a typo is
marked: a kind that is one slip from a well-known one, or a name that is one slip from a known
object's, the patch's own, the release's, or one that other targets, references or files use.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.evaluate.selector import LABEL_KEYS
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.example_files import POD
from kustomize_engine.rules.common.harmless_miss import has_slip
from kustomize_engine.rules.common.selector_miss import Miss, conclude, judge
from kustomize_engine.rules.common.step_effects import (
    PATCH_KINDS,
    applied_in,
    has_only_unknowns,
    in_whole_layers,
)
from kustomize_engine.rules.common.target_choice import Choice
from kustomize_engine.rules.framework.rule import Rule, RuleContext, Severity, Verdicts, Works
from kustomize_engine.rules.patches.unseen_target import misspelt, misspelt_in_project
from kustomize_engine.workspace.decode import mapping_at
from kustomize_engine.workspace.problems import Unknown
from kustomize_engine.yaml.nodes import Mapping, text_at

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
patches:
  - target: {kind: %s, name: web}
    patch: |
      - {op: add, path: /spec/hostname, value: front}
"""

RULE = Rule(
    "unmatched-patch-target", Severity.WARNING, _PROJECT % "pod" + POD, _PROJECT % "Pod" + POD
)


@RULE.on_build
def check(context: RuleContext) -> Verdicts:
    for found in in_whole_layers(context, _targets, *PATCH_KINDS):
        if not isinstance(found, Choice):
            yield from conclude(context, [found])
        elif typo := misspelt(found) or misspelt_in_project(context, found):
            yield typo
        else:
            yield from conclude(context, judge(found, is_chosen=True))


def _targets(layer: Layer) -> Iterator[Works | Miss | Choice]:
    """A bare choice is one whose object may be among what the build lacks."""
    for applied in applied_in(layer, *PATCH_KINDS):
        entry = applied.step.entry
        target = mapping_at(entry, "target")
        if target and isinstance(entry, Mapping):
            span = entry.key_span("target")
            is_borrowed = text_at(entry, "path").startswith("../")
            choice = Choice(
                layer, target, span, applied.moment, True, applied.patch, is_borrowed, applied.step
            )
            is_open = not applied.selected and not applied.is_certain and not _is_typo(choice)
            if is_open and _lacks_only_whole_inputs(layer):
                yield choice
            else:
                yield from judge(choice, bool(applied.selected) or is_open)


def _lacks_only_whole_inputs(layer: Layer) -> bool:
    """A script may write a missing file, with a chart's objects."""
    problems = (problem for each in layer.layers() for problem in each.problems)
    return all(isinstance(p, Unknown) or p.code == "missing-file" for p in problems)


def _is_typo(choice: Choice) -> bool:
    """What was left out is unlikely to have a name that is one slip from one that is here."""
    is_named = "name" in choice.parts() and choice.parts().keys().isdisjoint(LABEL_KEYS)
    return is_named and has_only_unknowns(choice.layer) and has_slip(choice)
