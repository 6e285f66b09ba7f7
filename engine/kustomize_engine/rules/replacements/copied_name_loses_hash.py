"""A replacement copies the name of a generated object before that name gets its hash.

kustomize adds hashes at the very end, after all replacements, so the copy names an object that
does not exist. List the target field under `nameReference` in a `configurations` file, and
kustomize updates it like any other reference. That works only where the name is the field's whole
value, and the two objects share a namespace. Otherwise give the name a field of its own, or set
`disableNameSuffixHash` on the generator.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.evaluate.finalize.stale_names import StaleName, stale_names
from kustomize_engine.evaluate.paths.field_path import index_of, spell
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.resource import CLUSTER
from kustomize_engine.rules.common.name_reference_fix import name_reference_fix
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.workspace.problems import Related

_PROJECT = """
=== pod.yaml
apiVersion: v1
kind: Pod
metadata: {name: router}
spec:
  containers:
    - name: main
      image: router:1
      env: [{name: RULES_MAP, value: unset}]
=== kustomization.yaml
resources: [pod.yaml]
configMapGenerator:
  - name: rules
    literals: [MODE=strict]
replacements:
  - source: {kind: ConfigMap, name: rules}
    targets:
      - select: {kind: Pod}
        fieldPaths: [spec.containers.0.env.0.value]
"""
_MENDING = """configurations: [name-references.yaml]
=== name-references.yaml
nameReference:
  - kind: ConfigMap
    version: v1
    fieldSpecs:
      - kind: Pod
        path: spec/containers/env/value
"""

RULE = Rule("copied-name-loses-hash", Severity.WARNING, _PROJECT, _PROJECT + _MENDING)


@RULE.on_build
def check(context: RuleContext) -> Iterator[Finding]:
    build = context.build
    by_step: dict[Instruction, list[StaleName]] = {}
    for name in stale_names(
        build.tracked_layers, build.tracked_resources, build.tracked_references
    ):
        by_step.setdefault(name.step, []).append(name)
    for names in by_step.values():
        yield _finding(names, context)


def _finding(names: list[StaleName], context: RuleContext) -> Finding:
    name = names[0]
    obstacle = next(filter(None, map(_obstacle, names)), None)
    advice = "List this field under 'nameReference' in a 'configurations' file"
    if obstacle:
        advice = f"'nameReference' cannot help, as {obstacle}; 'disableNameSuffixHash' can"
    message = (
        f"{name.holder.label} gets the name '{name.text}', but the {name.named.id.kind} ends up as"
        f" '{name.named.id.name}': hashes are added after replacements. {advice}"
    )
    related = (
        Related(name.named.span, "The generated object"),
        Related(name.holder.span, f"Gets the copy at {spell(name.path)}"),
    )
    links = [(found.named, found.holder, found.path) for found in names]
    kustomization = context.build.final.kustomization_of(name.step)
    fix = name_reference_fix(context.workspace, kustomization, links)
    return Finding(name.step.span, message, related, None if obstacle else fix)


def _obstacle(name: StaleName) -> str | None:
    if name.node.text != name.text:
        return "the name is only a part of the value"
    if name.holder.scope not in (CLUSTER, name.named.scope):
        return "the two objects are in different namespaces"
    if all(former.name != name.text for former in name.named.marks.former):
        return "kustomize keeps no record of that name"
    if any(isinstance(key, str) and index_of(key) is not None for key in name.path):
        return "a field spec cannot hold a key that is a number"
    return None
