"""Evidence that a missing path is made before the build, by a script or by the user."""

from __future__ import annotations

import os
import re

from kustomize_engine.kubernetes.conventions import (
    ENCRYPTED_FILE_NAME,
    SOURCE_FILE_WORDS,
    TOOL_OUTPUTS,
)
from kustomize_engine.project.argo.setup import chooses_plugin, plugin_files
from kustomize_engine.project.evidence.scripts import (
    ScriptLine,
    commands_with,
    is_manifest,
    may_name,
    scripts_of,
    words,
)
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, listing, summary
from kustomize_engine.workspace.ignores import rules_in
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within, join, relative_path
from kustomize_engine.workspace.repository import git_top

_SIGN = re.compile(r">|-o(ut|\b)|cp\b|mv\b|ln\b|tee\b|touch\b|rsync\b|clone\b|dest[:=]")
_OUTPUT = re.compile(r"""(?:[\s"')]>>?|\s(?:-o|-O|-?-out(?:put)?(?:-file|-dir)?)[\s=])([^|;&>]+)""")
_COPY = re.compile(r"(?:^|[\s;&|@(])(?:cp|mv|ln|tee|touch|rsync|git clone)\s([^|;&<>]+)")
# Where Ansible's `copy`, `template` and `get_url` write.
_DESTINATION = re.compile(r"(?:^\s*dest: |\sdest=)(.+)")
_DECRYPTS = re.compile(r"\bsops +-?-?d|--decrypt\b")
_SUBMODULE = re.compile(r"(?m)^\s*path\s*=\s*(.*\S)")


def why_written_first(workspace: Workspace, project: Project, path: str) -> str | None:
    """The reason never quotes the path, which may be a secret value in the wrong list."""
    if source := source_beside(workspace, path):
        return f"it is made from '{source}' first"
    if _is_ignored(workspace, path):
        return "git ignores this path, so it is made before the build"
    for tool, output in TOOL_OUTPUTS.items():
        if output.search(path.replace(os.sep, "/")):
            return f"{tool} writes it before the build"
    if line := _writer_of(workspace, project, path):
        return f"{line.label(project.root)} writes it"
    if _is_rendered_first(workspace, os.path.dirname(path)):
        for plugin in plugin_files(workspace, project):
            if is_written_by_plugin(workspace, plugin, path):
                return f"the plugin in {relative_path(plugin, project.root)} writes it"
    return None


def _is_rendered_first(workspace: Workspace, directory: str) -> bool:
    """kustomize reads neither a chart nor Argo CD's files, so another tool runs in this folder."""
    return "Chart.yaml" in listing(workspace, directory) or chooses_plugin(workspace, directory)


def is_written_by_plugin(workspace: Workspace, plugin: str, path: str) -> bool:
    """Whether the commands in the file of an Argo CD plugin write a path, or decrypt its twin."""
    if any(may_name(word, path) for word, _ in summary(workspace, plugin, _written)):
        return True
    directory, name = os.path.split(path)
    has_twin = any(_is_encrypted_twin(other, name) for other in listing(workspace, directory))
    return has_twin and summary(workspace, plugin, _decrypts)


def _decrypts(text: str) -> bool:
    return any(commands_with(_DECRYPTS, text))


def _is_encrypted_twin(twin: str, name: str) -> bool:
    return twin != name and ENCRYPTED_FILE_NAME.sub(".", f"{twin}.") == f"{name}."


def is_source_of(workspace: Workspace, source: str, path: str) -> bool:
    """Flux reads a `secret.sops.yaml` as it is, so only `.gitignore` shows that it has a copy."""
    twin, name = os.path.basename(source), os.path.basename(path)
    if os.path.dirname(source) != os.path.dirname(path):
        return False
    return name in made_from(twin) or (
        _is_encrypted_twin(twin, name) and _is_ignored(workspace, path)
    )


def source_beside(workspace: Workspace, path: str) -> str | None:
    """Such as `app.env.example` or `app.tmpl.env` for `app.env`."""
    directory, name = os.path.split(path)
    return _sources_in(workspace, directory).get(name)


@memoised
def _sources_in(workspace: Workspace, directory: str) -> dict[str, str]:
    names = reversed([*listing(workspace, directory)])
    return {made: source for source in names for made in made_from(source)}


def made_from(source: str) -> set[str]:
    """The names of the files that one may be the source of."""
    found = set()
    for word in re.finditer(r"[a-z0-9]+", source):
        if word[0] in SOURCE_FILE_WORDS:
            before, after = source[: word.start()], source[word.end() :]
            found.add(before[:-1] + after if before else after[1:])
            if not before or not after:  # `example.env` for `.env`, `app.tmpl` for `app.yaml`.
                found.add(f"{before}yaml" if before else after)
    return found


def _is_ignored(workspace: Workspace, path: str) -> bool:
    """It may be meant to be a file or a directory."""
    parent = os.path.dirname(path)
    if git_top(workspace, parent) is None:
        return False
    rules = rules_in(workspace, parent)
    return any(rules.ignores(workspace, path, is_directory) for is_directory in (False, True))


@memoised
def _outputs_by_name(
    workspace: Workspace, project: Project
) -> dict[str, list[tuple[str, str, int]]]:
    """Each with its script, its word and its line. A half-typed path is only looked up here."""
    found: dict[str, list[tuple[str, str, int]]] = {}
    scripts = scripts_of(workspace, project)
    for script in scripts.programs + scripts.yaml + scripts.guides:
        for word, line in summary(workspace, script, _outputs):
            found.setdefault(os.path.basename(word), []).append((script, word, line))
    return found


def _writer_of(workspace: Workspace, project: Project, path: str) -> ScriptLine | None:
    name, scripts = os.path.basename(path), scripts_of(workspace, project)
    for script, word, line in _outputs_by_name(workspace, project).get(name, ()):
        if may_name(word, path):
            # A bare name could be any folder's, so the script must be one that is about this.
            is_bare = not os.path.dirname(word).strip("*./")
            is_near = is_within(path, os.path.dirname(script)) or script in scripts.programs
            is_near = is_near or _is_rendered_first(workspace, os.path.dirname(path))
            if not is_bare or (is_near and name not in FILE_NAMES):
                return ScriptLine(script, line)
    return None


def _outputs(text: str) -> tuple[tuple[str, int], ...]:
    return () if is_manifest(text) else _written(text)


def _written(text: str) -> tuple[tuple[str, int], ...]:
    found = []
    for line, command in commands_with(_SIGN, text):
        paths = [word for match in _OUTPUT.finditer(command) for word in words(match[1])[:1]]
        paths += [word for match in _COPY.finditer(command) for word in words(match[1])[-1:]]
        paths += [word for match in _DESTINATION.finditer(command) for word in words(match[1])[:1]]
        found += [(path.rstrip("/"), line) for path in paths if not path.isdigit()]  # `a > 0`
    return tuple(found)


def empty_submodule(workspace: Workspace, project: Project, path: str) -> str | None:
    """The submodule that would hold a path, if it were checked out."""
    top = git_top(workspace, project.root)
    for name in summary(workspace, os.path.join(top, ".gitmodules"), _submodules) if top else ():
        folder = join(top or "", name)
        if is_within(path, folder) and not listing(workspace, folder):
            return name
    return None


def _submodules(text: str) -> tuple[str, ...]:
    return tuple(_SUBMODULE.findall(text))
