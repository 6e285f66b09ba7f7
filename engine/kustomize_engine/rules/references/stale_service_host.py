"""A host name points at what a Service was called, or at the namespace that it was in.

To kustomize, a URL is plain text: a prefix, a suffix or a namespace changes the Service and not the
addresses of it. Write the name with a replacement that has a `delimiter`, or set the address in the
overlay that renames the Service.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.analysis.references.stale import stale_references
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity

_PROJECT = """
=== kustomization.yaml
namePrefix: qa-
resources: [service.yaml]
configMapGenerator:
  - name: basket
    literals: [QUOTES_URL=http://%s/v1/quotes]
=== service.yaml
apiVersion: v1
kind: Service
metadata: {name: pricing}
spec:
  ports: [{port: 80}]
"""

RULE = Rule(
    "stale-service-host",
    Severity.WARNING,
    _PROJECT % "pricing",
    _PROJECT % "qa-pricing",
    excuse="the address may be unused, or be rewritten later",
)


@RULE.on_build
def check(context: RuleContext) -> Iterator[Finding]:
    for found in stale_references(context.build):
        mention, referent = found.mention, found.referent.id
        if mention.is_host and not context.build.secrets.reveals(mention.node):
            written = ".".join(filter(None, (mention.name, mention.namespace)))
            needs_namespace = mention.namespace or not found.is_renamed
            now = ".".join(
                filter(None, (referent.name, referent.namespace if needs_namespace else ""))
            )
            message = (
                f"No Service answers at '{written}': it is deployed as '{now}', and kustomize"
                " does not update host names"
            )
            yield Finding(found.span, message, found.related)
