"""Findings about text that does less harm than it seems to, and are quieter once it is committed.

Whoever has just typed such text expects it to do something, so it is loud until then.
"""

from __future__ import annotations

from dataclasses import dataclass, fields

from kustomize_engine.rules.framework.rule import Finding, Severity


@dataclass(frozen=True, slots=True)
class Mild(Finding):
    """On a committed line it has the severity `later`. An info's `reason` follows "as".

    Nothing redacts the reason, so it quotes no text of a file.
    """

    later: Severity = Severity.INFO
    reason: str = ""


def harmless(finding: Finding, reason: str | None) -> Finding:
    """With a reason why it changes nothing, it is an info once committed."""
    return _mild(finding, Severity.INFO, reason) if reason else finding


def survivable(finding: Finding) -> Finding:
    """It deploys all the same, so it is a warning once committed."""
    return _mild(finding, Severity.WARNING, "")


def _mild(finding: Finding, later: Severity, reason: str) -> Mild:
    parts = {field.name: getattr(finding, field.name) for field in fields(Finding)}
    return Mild(**parts, later=later, reason=reason)
