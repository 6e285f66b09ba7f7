"""Findings as JSON, as SARIF 2.1.0 and as GitHub's workflow commands. Columns count from 1."""

from __future__ import annotations

import json
import os
from urllib.parse import quote

from kustomize_engine.build.project import Project
from kustomize_engine.rules.diagnostics import Diagnostic, broken_directories
from kustomize_engine.rules.registry import all_rules
from kustomize_engine.rules.rule import Severity
from kustomize_engine.yaml.spans import Location
from kustomize_ls import __version__
from kustomize_ls.cli.common import printable, relative
from kustomize_ls.cli.formats.results import Results

_LOUD = {Severity.ERROR: "error", Severity.WARNING: "warning"}


def _numbers(location: Location, *names: str) -> dict[str, int]:
    return {name: n + 1 for name, n in zip(names, (*location.start, *location.end), strict=True)}


def _place(location: Location) -> dict[str, object]:
    numbers = _numbers(location, "line", "column", "end_line", "end_column")
    return {"path": relative(location.path), **numbers}


def as_json(results: Results) -> str:
    findings = [
        {
            "code": found.code,
            "severity": found.severity.value,
            "message": found.message_in(project),
            **_place(found.location),
            "breaks": list(map(relative, broken_directories(results.workspace, found))),
            "entry_points": sorted(map(project.label, found.entry_points)),
            "related": [{"message": text, **_place(span.locate())} for span, text in found.related],
            "fix": found.fix and {"title": found.fix.title, "safe": found.fix.is_safe},
        }
        for project, found in results.found
    ]
    return json.dumps(findings, indent=2) + "\n"


def as_sarif(results: Results) -> str:
    codes = sorted({found.code for _, found in results.found})
    driver = {
        "name": "kustomize-ls",
        "version": __version__,
        "rules": list(map(_sarif_rule, codes)),
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(project, found) for project, found in results.found],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _sarif_rule(code: str) -> dict[str, object]:
    explanation = rule.explanation if (rule := all_rules().get(code)) else code
    summary = explanation.partition("\n")[0]
    return {"id": code, "shortDescription": {"text": summary}, "help": {"text": explanation}}


def _sarif_result(project: Project, found: Diagnostic) -> dict[str, object]:
    return {
        "ruleId": found.code,
        "level": _LOUD.get(found.severity, "note"),
        "message": _sarif_message(found.message_in(project)),
        "locations": [_sarif_location(found.location)],
        "relatedLocations": [
            {"id": number, "message": _sarif_message(text), **_sarif_location(span.locate())}
            for number, (span, text) in enumerate(found.related)
        ],
    }


def _sarif_message(text: str) -> dict[str, str]:
    """SARIF reads `[text](target)` as a link."""
    return {"text": text.replace("](", "\\](")}


def _sarif_location(location: Location) -> dict[str, object]:
    region = _numbers(location, "startLine", "startColumn", "endLine", "endColumn")
    artifact = {"uri": quote(os.fsencode(relative(location.path)))}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def as_github(results: Results) -> str:
    lines = []
    for project, found in results.found:
        numbers = _numbers(found.location, "line", "col", "endLine", "endColumn")
        if numbers["line"] != numbers["endLine"]:  # GitHub takes columns only within one line.
            del numbers["col"], numbers["endColumn"]
        properties = {"title": found.code, "file": relative(found.location.path), **numbers}
        listed = ",".join(
            f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items()
        )
        level = _LOUD.get(found.severity, "notice")
        lines.append(f"::{level} {listed}::{_escaped(found.message_in(project))}\n")
    return "".join(lines)


def _escaped(text: str, more: str = "") -> str:
    return printable(text.translate({ord(char): f"%{ord(char):02X}" for char in f"%\r\n{more}"}))
