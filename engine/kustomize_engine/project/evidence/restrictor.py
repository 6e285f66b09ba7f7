"""Whether a repository's own commands build with `--load-restrictor LoadRestrictionsNone`.

Who passes the flag for one directory is taken to pass it for the next that needs it, unless a
script builds that very directory without.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.evidence.scripts import (
    ScriptLine,
    build_commands,
    commands,
    scripts_of,
    shown_commands,
)
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.files import Workspace, content, irregular_names, summary
from kustomize_engine.workspace.graph import files_spelled_in, reachable
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.paths import is_within, join

# Before kustomize 4 it was `--load_restrictor none`. In a list, the value is the next item.
# What is pushed as an artifact is built by Flux, which has no restrictor.
_FLAG = re.compile(
    r"""--load[-_]restrictor[\s="',-]{1,80}(LoadRestrictionsNone|none)\b|\bflux push artifact\b"""
)
_VARIABLE_FLAG = re.compile(r"""--load[-_]restrictor[\s="',]{1,9}[$({ .]{1,6}(?:env\.)?(\w+)""")
_ASSIGNMENT = re.compile(
    r"""\b(\w+)["' ]{0,40}[?:]?[:=][-\s"']{0,9}(LoadRestrictionsNone|none)\b"""
)


class _Build(NamedTuple):
    """A command that names a directory outright. `is_plain` if nothing in it can be the flag."""

    directory: str
    is_plain: bool


def as_built(workspace: Workspace, project: Project, directory: str) -> EntryPoint:
    """A directory with the restrictor that its repository uses, unless the user has chosen one."""
    plain = project.entry_point(directory)
    is_chosen = project.options.keeps_restrictor or project.settings.keeps_restrictor
    if is_chosen or not plain.options.root_only:
        return plain
    is_lifted = (
        any(_may_read_outside(workspace, below) for below in reachable(workspace, directory))
        and restrictor_lifted_at(workspace, project)
        and directory not in built_without(workspace, project)
    )
    return project.unrestricted().entry_point(directory) if is_lifted else plain


@firewall
def restrictor_lifted_at(workspace: Workspace, project: Project) -> ScriptLine | None:
    scripts = scripts_of(workspace, project)
    for paths, read in ((scripts.programs + scripts.yaml, _in_script), (scripts.guides, _in_guide)):
        for path in paths:
            if line := summary(workspace, path, read):
                return ScriptLine(path, line)
    return None


def _in_script(text: str) -> int:
    return _line_of_flag(commands(text)) if "restrictor" in text or "flux push" in text else 0


def _in_guide(text: str) -> int:
    return _line_of_flag(shown_commands(text)) if "restrictor" in text else 0


def _line_of_flag(numbered: Iterable[tuple[int, str]]) -> int:
    lines = list(numbered)
    text = "\n".join(command for _, command in lines)
    lifting = {found[1] for found in _ASSIGNMENT.finditer(text)}
    uses = (found for found in _VARIABLE_FLAG.finditer(text) if found[1] in lifting)
    found = _FLAG.search(text) or next(uses, None)
    return lines[text.count("\n", 0, found.start())][0] if found else 0


@firewall
def built_without(workspace: Workspace, project: Project) -> set[str]:
    scripts = scripts_of(workspace, project)
    plain: set[str] = set()
    others: set[str] = set()
    for path in scripts.programs + scripts.yaml:
        for build in summary(workspace, path, _builds):
            starts = (project.root, os.path.dirname(path))
            (plain if build.is_plain else others).update(join(s, build.directory) for s in starts)
    return plain - others


def _builds(text: str) -> tuple[_Build, ...]:
    if not any(sign in text for sign in ("ustomize build", "KUSTOMIZE", "ctl kustomize", " -k")):
        return ()
    found = []
    for _, arguments in build_commands(text):
        is_plain = not any("*" in word or "restrictor" in word for word in arguments)
        # `.` is wherever the script has gone by then.
        found += [_Build(word, is_plain) for word in arguments if word.strip("./")]
    return tuple(found)


@firewall
def _may_read_outside(workspace: Workspace, directory: str) -> bool:
    """Told without a build, so that no script is read where the restrictor makes no difference."""
    kustomization = kustomization_in(workspace, directory)
    if kustomization is None:
        return False
    spec = kustomization.spec
    for key in ("generators", "transformers"):
        for entry in scalars_at(spec, key):
            is_path = "\n" not in entry.text
            text = content(workspace, join(directory, entry.text)) if is_path else entry.text
            if isinstance(text, str) and "../" in text:
                return True
    paths = files_spelled_in(workspace, kustomization, "/")
    is_outside = any(not is_within(path, directory) for path in paths)
    return is_outside or bool(irregular_names(workspace, directory))
