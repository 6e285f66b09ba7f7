"""`kustomize-ls set`."""

from __future__ import annotations

import argparse
import os
import sys

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.edits.overriding.values import CopiedError, RefusedError
from kustomize_engine.edits.overriding.wanted import Wanted, wanted_in
from kustomize_engine.edits.overriding.writer import Override, override
from kustomize_engine.ide.deployed.assignment import wanted_field
from kustomize_engine.ide.explain import NotFoundError
from kustomize_engine.ide.fleet.members import Member
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import from_utf16, plain_source
from kustomize_engine.yaml.parse import documents
from kustomize_engine.yaml.spans import LocatedError
from kustomize_ls.cli.atomic import FileChange, encoded, is_read_only, write_together
from kustomize_ls.cli.common import add_build_flags, options_from, place, printable, relative
from kustomize_ls.cli.fleet import member_named, remark
from kustomize_ls.cli.formats.edit_diff import edit_diff
from kustomize_ls.cli.targets import TARGET_HELP

_POSITIONAL = ("directory", "object", "field", "value")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s [options] DIR Kind/name FIELD.PATH VALUE\n"
        "       %(prog)s [options] DIR Kind/name [FIELD.PATH] --unset\n"
        "       %(prog)s [options] DIR --from FILE"
    )
    parser.set_defaults(refuse=parser.error)
    add = parser.add_argument
    add("directory", nargs="?", metavar="DIR", help=TARGET_HELP)
    add("object", nargs="?", metavar="Kind/name", help="by its final name or an earlier one")
    add("field", nargs="?", metavar="FIELD.PATH", help="as in a replacement")
    add("value", nargs="?", metavar="VALUE", help="YAML, or plain text where a string belongs")
    add("--unset", action="store_true", help="remove the field, or without one the object")
    add("--from", dest="file", metavar="FILE", help="whole objects to render, or - for stdin")
    add("-n", "--namespace", help="the object's, where its name fits several")
    add("--with-copies", action="store_true", help="let fields that copy the value change too")
    add("--dry-run", action="store_true", help="print the edit as a diff, and write nothing")
    add_build_flags(parser)


def parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Flags may stand anywhere, and a value such as `--v=2` after `--`."""
    end = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_intermixed_args(words[1:end])
    free = [name for name in _POSITIONAL if getattr(arguments, name) is None]
    if len(words[end + 1 :]) > len(free):
        parser.error("too many arguments after --")
    vars(arguments).update(zip(free, words[end + 1 :], strict=False))
    return arguments


def _check_words(arguments: argparse.Namespace) -> None:
    kind, _, name = (arguments.object or "").partition("/")
    if arguments.directory is None:
        arguments.refuse("give the directory of an overlay")
    elif arguments.file is not None:
        if arguments.object or arguments.unset:
            arguments.refuse("--from takes whole objects, so give only DIR with it")
    elif not kind or not name:
        arguments.refuse("give a kind and a name, such as Deployment/web, or --from FILE")
    elif arguments.unset and arguments.value is not None:
        arguments.refuse("--unset takes no value")
    elif arguments.field == "" or (not arguments.unset and arguments.value is None):
        arguments.refuse("give a field and its value, such as spec.replicas 3")


def run(arguments: argparse.Namespace) -> int:
    _check_words(arguments)
    workspace = Workspace()
    member = member_named(workspace, arguments.directory, options_from(arguments))
    for problem in member.errors:
        remark([f"{place(problem.span.locate())}: {problem.message}"])
    if member.errors:
        return _refuse("Nothing was written, as no edit to a build that fails can be proved")
    gaps = [f"Left out: {place(u.span.locate())}: {u.message}" for u in member.unknowns]
    try:
        wanted = _wanted(member, arguments)
        found = override(
            workspace, member.project, member.entry_point, wanted, with_copies=arguments.with_copies
        )
    except CopiedError as error:
        return _refuse(f"{error}. Pass --with-copies to allow that")
    except (NotFoundError, RefusedError) as error:
        remark(gaps)
        return _refuse(str(error))
    except LocatedError as error:
        return _refuse(f"{place(error.span.locate())}: {error.message}")
    if not found.texts:
        remark(["Nothing to change: it renders so already."])
    elif arguments.dry_run:
        print("\n".join(map(printable, edit_diff(member, found.texts))))
    elif locked := [relative(path) for path in found.texts if is_read_only(path)]:
        return _refuse(f"{locked[0]} is read-only")
    else:
        _save(workspace, found)
    if found.exposes:
        remark([f"{relative(found.exposes)} holds a Secret's value unencrypted after this edit."])
    remark(gaps)
    return 0


def _wanted(member: Member, arguments: argparse.Namespace) -> list[Wanted]:
    if arguments.file is None:
        words = arguments.object, arguments.field or "", arguments.value, arguments.namespace
        return [wanted_field(member.workspace, member.project, member.build, *words)]
    if arguments.file == "-":
        name, raw = "<stdin>", sys.stdin.buffer.read()
    else:
        with open(name := arguments.file, "rb") as file:
            raw = file.read()
    text = raw.decode("utf-8-sig", "surrogateescape")
    # Windows PowerShell's `>` saves the output of `build` as UTF-16.
    if wanted := wanted_in(member.build, documents.parse(name, from_utf16(text) or text)):
        return wanted
    raise RefusedError(f"{name} holds no objects")


def _refuse(reason: str) -> int:
    remark([f"kustomize-ls set: {reason}"])
    return 1


def _save(workspace: Workspace, found: Override) -> None:
    new = {edit.location.path for edit in found.plan.edits if edit.creates_file}
    changes = []
    for path, text in found.texts.items():
        old = None if path in new else encoded(plain_source(workspace, path).text)
        changes.append(FileChange(path, old, encoded(text)))
    for path in new:
        os.makedirs(os.path.dirname(path), exist_ok=True)
    write_together(changes)
    for path in found.texts:
        print(printable(f"{'Created' if path in new else 'Changed'} {relative(path)}"))
    remark([f"Done through {listed(found.techniques)}."])
