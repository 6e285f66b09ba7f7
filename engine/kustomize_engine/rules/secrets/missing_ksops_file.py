"""A ksops generator lists a file that does not exist, so the build fails where ksops runs.

Its paths start from the kustomization that uses the generator, not from the generator's own file.
This is checked without running ksops. It is an info where git ignores the path.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from kustomize_engine.analysis.suggestions import nearest
from kustomize_engine.model.facts import EntryRole
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.causes import did_you_mean, respelling
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.workspace.decode import records_at, scalars_at
from kustomize_engine.workspace.files import Kind, Workspace, listing, resolve
from kustomize_engine.workspace.ignores import is_ignored_by_git
from kustomize_engine.workspace.paths import is_within, join, relative_path
from kustomize_engine.yaml.nodes import Scalar

_PROJECT = """
=== kustomization.yaml
generators: [secrets.yaml]
=== secrets.yaml
apiVersion: viaduct.ai/v1
kind: ksops
metadata: {name: secrets}
files: [%s]
=== db.enc.yaml
apiVersion: v1
kind: Secret
metadata: {name: db}
"""

RULE = Rule("missing-ksops-file", Severity.ERROR, _PROJECT % "db.enc.yml", _PROJECT % "db.enc.yaml")


@RULE.on_build
def check(context: RuleContext) -> Iterator[Finding]:
    workspace = context.workspace
    for layer in context.build.tracked_layers.filter(_listed_files):
        for entry, text in layer.derived(_listed_files, _listed_files):
            path = join(layer.directory, text)
            is_ours = is_within(path, context.project.root)
            if is_ours and resolve(workspace, path).kind is Kind.MISSING:
                yield _finding(workspace, layer, entry, text)


def _listed_files(layer: Layer) -> list[tuple[Scalar, str]]:
    """Under `secretFrom`, a file may stand after `KEY=`."""
    plugins = layer.inclusions_as(EntryRole.PLUGIN)
    found = []
    for config in (r for inclusion in plugins for r in inclusion.resources):
        if (config.id.group, config.id.kind) == ("viaduct.ai", "ksops"):
            found += [(entry, entry.text) for entry in scalars_at(config.node, "files")]
            found += [
                (entry, entry.text.rpartition("=")[2])
                for source in records_at(config.node, "secretFrom")
                for key in ("files", "binaryFiles", "envs")
                for entry in scalars_at(source, key)
            ]
    return found


def _finding(workspace: Workspace, layer: Layer, entry: Scalar, text: str) -> Finding:
    path, name = join(layer.directory, text), os.path.basename(text)
    beside = join(os.path.dirname(entry.span.path), text)
    meant = None
    if is_within(beside, layer.directory) and resolve(workspace, beside).kind is Kind.FILE:
        meant = relative_path(beside, layer.directory)
    else:
        taken = {join(layer.directory, each) for _, each in _listed_files(layer)} | {
            entry.span.path
        }
        folder = os.path.dirname(path)
        free = (each for each in listing(workspace, folder) if join(folder, each) not in taken)
        if close := nearest(name, free):
            meant = text.removesuffix(name) + close
    fix = respelling(entry, meant and entry.text.removesuffix(text) + meant)
    severity = Severity.INFO if is_ignored_by_git(workspace, path) else None
    message = f"ksops cannot decrypt '{text}', as it does not exist{did_you_mean(meant)}"
    return Finding(entry.span, message, fix=fix, severity=severity)
