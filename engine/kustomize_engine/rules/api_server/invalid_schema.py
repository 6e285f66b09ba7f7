"""The schema file for an object's kind cannot be read, so it checks nothing.

The file lies in a folder of the `schemas` setting, or a `# yaml-language-server: $schema=` comment
names it. The next [source of schemas](schemas.md) is used in its place, if there is one.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from kustomize_engine.rules.common.causes import place_of
from kustomize_engine.rules.common.validity import validation
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.tools.cache import is_cached
from kustomize_engine.workspace.parsing import start_of
from kustomize_engine.workspace.problems import Related

_PROJECT = """
=== kustomization.yaml
resources: [widget.yaml]
=== widget.yaml
# yaml-language-server: $schema=widget.json
apiVersion: example.com/v1
kind: Widget
metadata: {name: web}
=== widget.json
{"type": "object"%s}
"""

RULE = Rule("invalid-schema", Severity.WARNING, _PROJECT % ",", _PROJECT % "")


@RULE.on_validation
def broken_schemas(context: RuleContext) -> Iterator[Finding]:
    for (path, reason), resource in validation(context).broken.items():
        advice = "Run `kustomize-ls fetch` again" if is_cached(path) else "Mend or remove the file"
        yield Finding(
            place_of(resource.node, ("kind",)),
            f"The schema '{os.path.basename(path)}' cannot be used: {reason}. {advice}",
            (Related(start_of(path), "The schema"),),
        )
