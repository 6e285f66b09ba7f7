"""`kustomize-ls check`."""

from __future__ import annotations

import argparse
import gc
import os
import sys
from functools import partial

from kustomize_engine.project.revisions.commits import RevisionError
from kustomize_engine.rules.framework.rule import Severity
from kustomize_engine.workspace.crashes import logged_crash
from kustomize_engine.workspace.files import Workspace
from kustomize_ls.cli.checker import Checker
from kustomize_ls.cli.common import add_build_flags, options_from, printable
from kustomize_ls.cli.fix import apply_fixes, rule_codes
from kustomize_ls.cli.formats import FORMATS
from kustomize_ls.cli.formats.summary import remarks_as_text
from kustomize_ls.cli.since import ChangeChecker
from kustomize_ls.cli.targets import refuse_links_out
from kustomize_schemas.releases import Version, kustomize_version

_FAILING = {
    "error": {Severity.ERROR},
    "warning": {Severity.ERROR, Severity.WARNING},
    "never": set(),
}
_NO_VERDICT = 2  # The call was wrong, or the work could not be finished.
_KEPT_TEXT = 64 * 2**20


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", default=["."], metavar="PATH", help="files or directories (default: .)")
    add("--format", choices=FORMATS, default="text")
    add(
        "--fail-on",
        choices=_FAILING,
        default="warning",
        help="the least severity that gives exit code 1 (default: warning)",
    )
    add(
        "--since",
        metavar="REV",
        help="only findings that this commit lacks, and those about the change (A... is the merge"
        " base of A and HEAD)",
    )
    add("--pre-commit", action="store_true", help="for that hook: heed --all-files and --from-ref")
    add("-v", "--verbose", action="store_true", help="list every place, and all that was left out")
    add("--fix", action="store_true", help="apply the fixes that change no output that built")
    add("--unsafe-fixes", action="store_true", help="with --fix, also those that change output")
    add(
        "--fix-rule",
        type=rule_codes,
        action="extend",
        default=[],
        metavar="RULE[,RULE]",
        help="as --fix, but only for the findings of these rules",
    )
    add("--kubernetes-version", type=_version, metavar="1.N", help="the release to check against")
    add(
        "--kustomize-version",
        type=_kustomize_version,
        metavar="X.Y.Z",
        help="mark what this kustomize builds differently (default: what the repository pins)",
    )
    add_build_flags(parser)


def _version(text: str) -> str:
    from kustomize_schemas.kubernetes import resolve_version

    try:
        return resolve_version(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _kustomize_version(text: str) -> Version:
    try:
        return kustomize_version(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def run(arguments: argparse.Namespace) -> int:
    arguments.fix |= bool(arguments.fix_rule)
    if arguments.unsafe_fixes and not arguments.fix:
        return _refuse("--unsafe-fixes needs --fix")
    gc.disable()
    try:
        return _check(arguments)
    except RevisionError as error:
        return _refuse(str(error))
    except OSError:  # The machine's fault, such as a full disk.
        raise
    except Exception as error:
        return _refuse(logged_crash("The check", error).message)


def _check(arguments: argparse.Namespace) -> int:
    workspace, options = Workspace(), options_from(arguments)
    workspace.keep_texts(_KEPT_TEXT)
    if arguments.pre_commit:
        from kustomize_ls.cli.pre_commit import hook_call

        arguments.paths, arguments.since = hook_call(arguments.paths, arguments.since)
    refuse_links_out(workspace, arguments.paths, options)
    paths = {os.path.realpath(path): path for path in arguments.paths}
    flags = {key: getattr(arguments, key) for key in ("kubernetes_version", "kustomize_version")}
    checker = Checker(workspace, [*paths], options, {k: v for k, v in flags.items() if v})
    if mistyped := checker.mistyped():
        return _refuse(f"'{paths[mistyped]}' does not exist, and no build misses it")
    judge: Checker | ChangeChecker = checker
    if arguments.since is not None:
        judge = ChangeChecker(workspace, checker, arguments.since)
    is_written = True
    for project in checker.own_paths if arguments.fix else ():
        diagnose = partial(judge.fixable, project, arguments.fix_rule)
        try:
            is_written &= apply_fixes(workspace, project, diagnose, unsafe=arguments.unsafe_fixes)
        except OSError as error:
            return _refuse(f"cannot write a fix to '{error.filename}': {error.strerror}")
    results = judge.results(is_verbose=arguments.verbose)
    sys.stdout.write(FORMATS[arguments.format](results))
    if arguments.format != "text":
        sys.stdout.flush()
        sys.stderr.write(remarks_as_text(results, lists_all=arguments.format == "json"))
    if results.coverage.crashes or not is_written:
        return _NO_VERDICT
    severities = {found.severity for _, found in results.found}
    if any(map(os.path.isdir, results.unchecked)):
        severities.add(Severity.ERROR)
    return int(not severities.isdisjoint(_FAILING[arguments.fail_on]))


def _refuse(message: str) -> int:
    print(printable(f"kustomize-ls check: {message}"), file=sys.stderr)
    return _NO_VERDICT
