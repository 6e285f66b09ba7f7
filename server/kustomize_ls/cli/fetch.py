"""`kustomize-ls fetch`."""

from __future__ import annotations

import argparse
import os
import sys

from kustomize_engine.build.external.fetching import fetch_all
from kustomize_engine.build.options import Options
from kustomize_engine.workspace.files import Workspace
from kustomize_ls.cli.common import add_helm_flags, place, printable
from kustomize_ls.cli.targets import folder_of, project_around


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", default=["."], metavar="PATH", help="files or directories (default: .)"
    )
    add_helm_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    for path in arguments.paths:
        if not os.path.exists(path):
            print(printable(f"kustomize-ls fetch: '{path}' does not exist"), file=sys.stderr)
            return 2
    workspace = Workspace()
    # Whether a file may be read is for `build` and `check` to say.
    options = Options(False, enable_helm=arguments.enable_helm, helm_command=arguments.helm_command)
    failures = []
    for path in map(os.path.realpath, arguments.paths):
        project = project_around(workspace, folder_of(path), options)
        failures += fetch_all(workspace, project, path)
    for line in dict.fromkeys(f"{place(p.span.locate())}: {p.message}" for p in failures):
        print(printable(line), file=sys.stderr)
    return int(bool(failures))
