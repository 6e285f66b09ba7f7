"""`kustomize-ls diff`."""

from __future__ import annotations

import argparse
import gc
import os
import sys
from collections.abc import Callable
from functools import partial

from kustomize_engine.analysis.wording import file_label
from kustomize_engine.ide.review.model import Review
from kustomize_engine.ide.review.scope import Scope, scope_of, scope_within
from kustomize_engine.ide.review.since import review_of
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.commits import RevisionError, find_commit
from kustomize_engine.project.revisions.revision import Revision
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import is_within
from kustomize_ls.cli.between.command import run_between
from kustomize_ls.cli.common import add_build_flags, options_from, printable, warn_of_settings
from kustomize_ls.cli.review.machines import as_json
from kustomize_ls.cli.review.markdown import as_markdown
from kustomize_ls.cli.review.text import as_text, remarks_beside
from kustomize_ls.cli.review.unified import Output, SidePair, as_unified
from kustomize_ls.cli.targets import (
    TARGET_HELP,
    entry_point_named,
    project_around,
    projects_at,
)

_NO_VERDICT = 2  # The call was wrong, or the work could not be finished.


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("revision", nargs="?", metavar="REV", help="a commit (default: HEAD)")
    add("--entry-point", action="append", metavar="DIR", help=f"only this one: {TARGET_HELP}")
    add("--between", nargs=2, metavar=("A", "B"), help=f"compare two, each {TARGET_HELP}")
    add(
        "--format",
        choices=("text", "markdown", "json", "unified"),
        default="text",
        help="the review, or with `unified` the hunks of each entry point (default: text)",
    )
    add("--exit-code", action="store_true", help="exit with 1 if anything differs")
    add("-v", "--verbose", action="store_true", help="cut no list, line or object short")
    add_build_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    gc.disable()
    if arguments.between:
        return run_between(arguments)
    workspace, here = Workspace(), os.path.realpath(".")
    options = options_from(arguments)
    revision = "HEAD" if arguments.revision is None else arguments.revision
    project, *nested = projects_at(workspace, here, options)
    for one in (project, *nested):
        warn_of_settings(workspace, one.root)
    try:
        commit = find_commit(project.root, revision)
        named = [_named(workspace, project, target) for target in arguments.entry_point or ()]
        with Revision(workspace, commit, revision) as past:
            if named:
                return _show(scope_of(past, project, named), arguments)
            return _show(scope_within(past, project, nested, here), arguments)
    except RevisionError as error:
        advice = ". To compare one directory, use --entry-point" * os.path.isdir(revision)
        print(printable(f"kustomize-ls diff: {error}{advice}"), file=sys.stderr)
        return _NO_VERDICT


def _named(workspace: Workspace, project: Project, target: str) -> tuple[Project, EntryPoint]:
    found = entry_point_named(workspace, target, project.options)
    if not os.path.isdir(found.directory) or not is_within(found.directory, project.root):
        raise RevisionError(f"'{target}' is not a directory of this project")
    if isinstance(found, Deployment):
        return found.project, found
    return project_around(workspace, found.directory, project.options), found


def _show(scope: Scope, arguments: argparse.Namespace) -> int:
    if arguments.format == "unified":
        pairs = (SidePair(*one.sides, one.former_label != one.label) for one in scope.compared)
        return _print(as_unified(pairs, scope.notes), arguments)
    path_of = partial(file_label, root=scope.past.commit.work_tree)
    return _print_review(review_of(scope), arguments, path_of)


def _print_review(
    review: Review, arguments: argparse.Namespace, path_of: Callable[[str], str]
) -> int:
    is_whole, remarks = arguments.verbose, []
    if arguments.format == "json":
        text = as_json(review)
    elif arguments.format == "markdown":
        text = as_markdown(review, is_whole=is_whole, path_of=path_of)
    else:
        text = as_text(review, is_whole=is_whole)
        remarks = list(remarks_beside(review, is_whole=is_whole))
    code = _print(Output(text, remarks, review.differs, review.is_broken), arguments)
    return _NO_VERDICT if review.has_crashed else code


def _print(output: Output, arguments: argparse.Namespace) -> int:
    sys.stdout.write(output.text)
    sys.stdout.flush()
    for remark in output.remarks:
        print(printable(f"kustomize-ls diff: {remark}"), file=sys.stderr)
    return int(output.is_broken or (arguments.exit_code and output.differs))
