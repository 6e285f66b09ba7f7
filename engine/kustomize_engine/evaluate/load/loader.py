"""Reads the files that a kustomization names, within kustomize's restrictions."""

from __future__ import annotations

from kustomize_engine.evaluate.load.confinement import from_another_repository, may_read, not_read
from kustomize_engine.evaluate.load.remotes import remote_file
from kustomize_engine.evaluate.run import Run, raise_syntax_error
from kustomize_engine.model.facts import EntryRole, Loaded
from kustomize_engine.model.problem_details import FileEntry
from kustomize_engine.tools.address import is_http
from kustomize_engine.workspace.files import Kind, Unreadable, content, resolve
from kustomize_engine.workspace.parsing import configuration_in, documents, plain_source
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.workspace.problems import BuildError, failure
from kustomize_engine.yaml.nodes import Node, Scalar
from kustomize_engine.yaml.parse.documents import Document, parse_embedded
from kustomize_engine.yaml.spans import Source

_NOT_A_FILE = {
    Kind.DIRECTORY: "is a directory, and a file is needed here",
    Kind.LOOP: "leads through a loop of symbolic links",
    Kind.SPECIAL: "is not a regular file",
}


def locate_file(run: Run, entry: Scalar) -> str:
    """The real path of a readable file."""
    if is_http(entry.text):
        return remote_file(run, entry)
    kind, path = resolve(run.workspace, join(run.directory, entry.text))
    if kind is Kind.MISSING and any(is_within(path, place) for place in run.options.supplied):
        raise BuildError(from_another_repository(entry.text, entry.span))
    if kind is Kind.MISSING:
        raise failure(
            "missing-file", f"'{entry.text}' does not exist", entry.span, detail=FileEntry(entry)
        )
    if kind is not Kind.FILE:
        raise failure("unreadable-file", f"'{entry.text}' {_NOT_A_FILE[kind]}", entry.span)
    if run.options.root_only and not is_within(path, run.directory):
        message = (
            f"'{entry.text}' lies outside this kustomization's directory. kustomize reads files"
            " only in or below it, unless it runs with --load-restrictor LoadRestrictionsNone"
        )
        raise failure("file-outside-root", message, entry.span, detail=FileEntry(entry))
    if not may_read(run.workspace, run.layer.context, path, run.directory):
        raise BuildError(not_read(run.workspace, run.layer.context, entry.text, path, entry.span))
    if isinstance(text := content(run.workspace, path), Unreadable):
        raise failure("unreadable-file", f"Cannot read '{entry.text}': {text.reason}", entry.span)
    return path


def is_directory(run: Run, entry: Scalar) -> bool:
    path = join(run.directory, entry.text)
    return bool(entry.text) and resolve(run.workspace, path).kind is Kind.DIRECTORY


def read_source(run: Run, entry: Scalar, role: EntryRole) -> Source:
    path = locate_file(run, entry)
    source = plain_source(run.workspace, path)
    run.record(Loaded(entry, role, path, [], source))
    return source


def read_documents(run: Run, entry: Scalar, role: EntryRole) -> list[Document]:
    path = locate_file(run, entry)
    found = documents(run.workspace, path)
    run.record(Loaded(entry, role, path, found))
    return found


def read_configuration(run: Run, entry: Scalar, role: EntryRole) -> Document | None:
    """The first document of a file, read as YAML 1.1."""
    path = locate_file(run, entry)
    document = configuration_in(run.workspace, path)
    run.record(Loaded(entry, role, path, as_loaded(document, documents(run.workspace, path))))
    raise_syntax_error(document.error if document else None)
    return document


def as_loaded(document: Document | None, found: list[Document]) -> list[Document]:
    return found if document is None or document in found else [document]


def read_node(run: Run, entry: Scalar, role: EntryRole) -> Node | None:
    document = read_configuration(run, entry, role)
    return document.root if document else None


def inline_documents(run: Run, entry: Scalar, role: EntryRole) -> list[Document]:
    found = run.reuse((parse_embedded, entry), lambda: parse_embedded(entry))
    run.record(Loaded(entry, role, None, found))
    return found


def is_inline(run: Run, entry: Scalar) -> bool:
    """Whether an entry that may be a path or YAML text is the text."""
    text = entry.text.strip()
    if not text or text.startswith("#"):
        return True
    looks_like_yaml = "\n" in text or text.startswith("{") or ": " in text
    return (
        looks_like_yaml and resolve(run.workspace, join(run.directory, text)).kind is Kind.MISSING
    )
