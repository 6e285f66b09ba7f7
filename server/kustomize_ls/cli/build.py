"""`kustomize-ls build`."""

from __future__ import annotations

import argparse
import gc
import os
import sys

from kustomize_engine.evaluate.output import files_of, stream_of, stream_parts
from kustomize_engine.model.build import Build
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.yaml.spans import LocatedError
from kustomize_ls.cli.common import add_build_flags, options_from, place, printable
from kustomize_ls.cli.targets import TARGET_HELP, build_target


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", nargs="?", default=".", metavar="DIR", help=TARGET_HELP)
    parser.add_argument("-o", "--output", help="write to this file, or one file an object here")
    parser.add_argument(
        "--as-intended", action="store_true", help="correct kustomize's five core pitfalls"
    )
    parser.add_argument(
        "--reorder", choices=("legacy", "none"), help="with none, keep the order of the input"
    )
    parser.add_argument(
        "--enable-managedby-label", action="store_true", help="add app.kubernetes.io/managed-by"
    )
    add_build_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    # Nearly all that is made lives to the end, so collecting would only cost time.
    gc.disable()
    workspace = Workspace()
    options = options_from(arguments)._replace(
        as_intended=arguments.as_intended,
        fetches=True,
        keeps_order=arguments.reorder == "none",
        adds_managed_by=arguments.enable_managedby_label
        or os.environ.get("KUSTOMIZE_ENABLE_MANAGEDBY_LABEL") == "on",
    )
    entry_point = build_target(workspace, arguments.directory, options)
    build = build_of(workspace, entry_point)
    if build.problems:
        _print_problems(workspace, entry_point)
        # Variables that only the cluster knows are printed as they are written.
        if any(problem.code != "unknown-flux-variables" for problem in build.problems):
            return 1
    try:
        _write(build, arguments.output, readable=arguments.as_intended)
    except LocatedError as error:
        print(printable(f"{place(error.span.locate())}: {error.message}"), file=sys.stderr)
        return 1
    except BrokenPipeError:
        raise
    except OSError as error:
        target = error.filename or arguments.output or "standard output"
        print(printable(f"{target}: {error.strerror}"), file=sys.stderr)
        return 1
    return 0


def _write(build: Build, output: str | None, *, readable: bool) -> None:
    if not output:
        parts = stream_parts(build.resources, readable=readable)
        sys.stdout.buffer.writelines([part.encode() for part in parts])
        return
    if os.path.isdir(output):
        files = files_of(build.resources, readable=readable)
        texts = {os.path.join(output, name): text for name, text in files.items()}
    else:
        texts = {output: stream_of(build.resources, readable=readable)}
    for path, text in texts.items():
        with open(path, "w", encoding="utf-8", newline="") as file:
            file.write(text)


def _print_problems(workspace: Workspace, entry_point: EntryPoint) -> None:
    from kustomize_engine.project.project import Project
    from kustomize_engine.rules.framework.report import explanations_of

    project = Project(entry_point.directory, options=entry_point.options)
    findings = explanations_of(workspace, project, entry_point)
    lines = (f"{place(finding.span.locate())}: {finding.message}" for finding in findings)
    print(*map(printable, dict.fromkeys(lines)), sep="\n", file=sys.stderr)
