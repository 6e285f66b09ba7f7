"""The git generator: a row for each directory, or for each map in a file."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from kustomize_engine.model.problem_details import Directory
from kustomize_engine.model.secrets.kinds import is_secret_like
from kustomize_engine.project.gitops import globs
from kustomize_engine.project.gitops.addresses import VARYING_TAIL, is_unfilled
from kustomize_engine.project.gitops.application_sets import guesses
from kustomize_engine.project.gitops.application_sets.parameters import (
    ANYTHING,
    UNKNOWN,
    Parameters,
    Row,
    flattened,
    normalize,
)
from kustomize_engine.project.gitops.application_sets.repository import Repository
from kustomize_engine.project.gitops.application_sets.templates import INVALID
from kustomize_engine.project.gitops.go_templates.values import data_of
from kustomize_engine.workspace.decode import flag_at, records_at, scalar_at
from kustomize_engine.workspace.files import Kind, resolve
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.problems import BuildError, Problem, failure
from kustomize_engine.yaml.nodes import Mapping, Sequence, items_at, text_at
from kustomize_engine.yaml.spans import Span

_VAGUE = "This generator's paths depend on the cluster"


def git_rows(
    repository: Repository, git: Mapping, span: Span, *, is_go: bool
) -> tuple[list[Row], str]:
    """With why they may not be all, if that is so."""
    of_files = not items_at(git, "directories")
    entries = records_at(git, "files" if of_files else "directories")
    if not entries:
        raise failure(INVALID, "A git generator needs 'directories' or 'files'", span)
    included = [text_at(entry, "path") for entry in entries if not flag_at(entry, "exclude")]
    excluded = [text_at(entry, "path") for entry in entries if flag_at(entry, "exclude")]
    if not all(guesses.is_telling(path) for path in included if is_unfilled(path)):
        return [ANYTHING], _VAGUE
    folders = map(posixpath.dirname, included) if of_files else included
    root = next(filter(None, (repository.checkout(git, path) for path in folders)), None)
    if root is None:
        return [ANYTHING], "This generator reads another repository"
    search = repository.files if of_files else repository.directories
    patterns: dict[str, str] = {}
    for pattern in included:
        found = search(root, UNKNOWN.sub("*", pattern))
        is_vague = is_unfilled(pattern) and not of_files
        patterns |= dict.fromkeys(
            guesses.deployable(repository, root, found) if is_vague else found, pattern
        )
    paths = set(patterns)
    for pattern in (UNKNOWN.sub("*", each) for each in excluded):
        paths -= (
            {*search(root, pattern)}
            if of_files
            else {p for p in paths if globs.matches(pattern, p)}
        )
    is_vague = any(map(is_unfilled, included))
    is_work_tree = repository.is_work_tree(git, root)
    if not (paths or is_work_tree or is_vague):
        return [], "This generator reads another revision, and matches nothing in this one"
    is_guess = is_vague or not is_work_tree
    rows = []
    for path in sorted(paths):
        own = _of_path(git, path, is_file=of_files, is_go=is_go)
        bound = _bound(patterns[path], path)
        try:
            found_rows = [*_of_file(repository, root, path, span)] if of_files else [Row({})]
        except BuildError:
            if not is_guess:
                raise
            continue  # Argo CD may read another revision of the file, or not match it.
        for row in found_rows:
            parameters = (
                row.parameters | own if is_go else flattened(row.parameters) | flattened(own)
            )
            row = row._replace(is_of_other_revision=of_files and not is_work_tree)
            rows.append(row._replace(parameters=parameters, is_guess=is_guess, bound=bound))
    return rows, _VAGUE if is_vague else ""


def missing_paths(repository: Repository, git: Mapping) -> Iterator[Problem]:
    """Patterns whose fixed start does not exist. Argo CD just makes no Applications of them."""
    for key in ("directories", "files"):
        for entry in records_at(git, key):
            path = scalar_at(entry, "path")
            if path is None or flag_at(entry, "exclude") or "{{" in path.span.text:
                continue
            fixed = VARYING_TAIL.sub("", path.text.replace("{", "*"))  # As in `{dev,prod}`.
            folder = (posixpath.dirname(fixed) if key == "files" else fixed).strip("/")
            root = repository.checkout(git, folder)
            if root is None or not repository.is_work_tree(git, root):
                continue
            file = fixed.strip("/") if key == "files" and fixed == path.text else folder
            for noun, name in (("directory", folder), ("file", file)):
                if resolve(repository.workspace, join(root, name)).kind is Kind.MISSING:
                    message = f"The repository has no {noun} '{name}', so this matches nothing"
                    detail = Directory(join(root, name))
                    yield Problem("missing-source-path", message, path.span, detail=detail)
                    break


def _bound(pattern: str, path: str) -> tuple[tuple[str, str], ...]:
    segments = zip(pattern.split("/"), path.split("/"), strict=False)
    return tuple((mark[1], name) for part, name in segments if (mark := UNKNOWN.fullmatch(part)))


def _of_path(git: Mapping, path: str, *, is_file: bool, is_go: bool) -> Parameters:
    directory = posixpath.dirname(path) or "." if is_file else path
    names = {"basename": posixpath.basename(directory)}
    names |= {"filename": posixpath.basename(path)} if is_file else {}
    names |= {f"{key}Normalized": normalize(name) for key, name in names.items()}
    segments = directory.split("/")
    parameters: Parameters
    if is_go:
        parameters = {"path": {"path": directory, "segments": segments, **names}}
    else:
        parameters = {f"path[{at}]": segment for at, segment in enumerate(segments)}
        parameters |= {"path": directory} | flattened({"path": names})
    prefix = text_at(git, "pathParamPrefix")
    return {prefix: parameters} if prefix else parameters


def _of_file(repository: Repository, root: str, path: str, span: Span) -> Iterator[Row]:
    document = repository.document(root, path)
    top = document.root if document else None
    for item in top.items if isinstance(top, Sequence) else [top]:
        if (document and document.error) or not isinstance(item, Mapping | None):
            message = f"This matches '{path}', which is not YAML or JSON with a map of values"
            raise failure(INVALID, message, span)
        row = Row({}, files=(join(root, path),))
        if item and is_secret_like(item):  # Its values must not reach names and previews.
            yield row._replace(open=("",))
        else:
            yield row._replace(parameters=data_of(item), origins=(item,)) if item else row
