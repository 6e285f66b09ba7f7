"""A host name points at what a Service was called, or at the namespace that it was in.

To kustomize, a URL is plain text: a prefix, a suffix or a namespace changes the Service and not the
addresses of it. Write the name with a replacement that has a `delimiter`, or set the address in the
overlay that renames the Service. It is only an info where the text also names the Service with a
variable for its namespace, as a list of candidates does. So is a committed name in a Certificate
whose `dnsNames` have the new one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from kustomize_engine.analysis.references.stale import StaleReference, stale_references
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.yaml.nodes import items_at, text_at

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

RULE = Rule("stale-service-host", Severity.WARNING, _PROJECT % "pricing", _PROJECT % "qa-pricing")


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
            is_covered = not found.is_renamed and _has_alternative(found)
            severity = Severity.INFO if is_covered else None
            finding = Finding(found.span, message, found.related, severity=severity)
            yield finding.excused("'dnsNames' has the new name" if _covers(found, now) else None)


def _covers(found: StaleReference, host: str) -> bool:
    """Clients accept a certificate by any of its `dnsNames`, and then ignore its `commonName`."""
    if found.mention.path[:2] not in (("spec", "commonName"), ("spec", "dnsNames")):
        return False
    names = map(text_at, items_at(found.referrer.node, "spec", "dnsNames"))
    return any(f"{name}.".startswith(f"{host}.") for name in names)


def _has_alternative(found: StaleReference) -> bool:
    """The same text has the Service once more, with a variable for its namespace."""
    mention = found.mention
    return re.search(rf"(?<![\w.-]){re.escape(mention.name)}\.\$", mention.node.text) is not None
