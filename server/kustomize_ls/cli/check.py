"""`kustomize-ls check`."""

from __future__ import annotations

import argparse
import gc
import json
import os

from kustomize_engine.build.project import Project, entry_points
from kustomize_engine.rules.diagnostics import Diagnostic, broken_directories, merge
from kustomize_engine.rules.report import report_of
from kustomize_engine.rules.rule import Severity
from kustomize_engine.workspace.files import Workspace
from kustomize_ls.cli.common import add_build_flags, options_from, place, printable, relative


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text")
    add_build_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    gc.disable()
    workspace = Workspace()
    project = Project(os.path.realpath("."), options=options_from(arguments))
    reports = [(e, report_of(workspace, project, e)) for e in entry_points(workspace, project)]
    paths = sorted({path for _, report in reports for path in report.findings})
    found = [
        diagnostic for path in paths for diagnostic in merge(workspace, project, path, reports)
    ]
    if arguments.format == "json":
        print(json.dumps([_as_json(workspace, diagnostic) for diagnostic in found], indent=2))
    else:
        for d in found:
            print(printable(f"{place(d.location)}: {d.severity.value}[{d.code}]: {d.message}"))
    return int(any(d.severity in (Severity.ERROR, Severity.WARNING) for d in found))


def _as_json(workspace: Workspace, diagnostic: Diagnostic) -> dict[str, object]:
    path, start, end = diagnostic.location
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity.value,
        "message": diagnostic.message,
        "path": relative(path),
        "line": start.line + 1,
        "column": start.column + 1,
        "end_line": end.line + 1,
        "end_column": end.column + 1,
        "breaks": [relative(directory) for directory in broken_directories(workspace, diagnostic)],
    }
