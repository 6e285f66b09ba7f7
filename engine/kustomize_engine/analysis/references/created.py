"""Objects that have no manifest, as a Job, a script, Terraform or a person creates them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.project.evidence.scripts import ScriptLine, is_manifest, scripts_of, words
from kustomize_engine.project.gitops.declarations import searched_files
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import memoised

ANY_NAMESPACE = "*"

_KINDS = {
    "secret": "Secret",
    **dict.fromkeys(("configmap", "cm", "config_map"), "ConfigMap"),
    **dict.fromkeys(("serviceaccount", "sa", "service_account"), "ServiceAccount"),
}
# With its continued lines. The word after `secret` is the Secret's type.
_CREATE = re.compile(
    r"""create["', ]+(?:(secret)["', ]+[a-z-]+|(configmap|cm|serviceaccount|sa))["', ]"""
    r"((?:\\\r?\n|[^\n]){1,2000})"
)
_PROGRAM = re.compile(r"(?i)kubectl|\b(oc|flux)\b")
_ONLY_PRINTS = re.compile(r"--dry-run|--export")
_APPLIES = re.compile(r"\|[^|]*\b(apply|create|replace)\b")
_TERRAFORM = re.compile(
    r'resource "kubernetes_(secret|config_map|service_account)(?:_v1)?"[^{}]{0,200}\{'
    r"[^{}]{0,500}?\bmetadata\s*\{((?:[^{}]|\{[^{}]*\}){0,2000})"
)
_ATTRIBUTE = re.compile(r'\b(name|namespace)\s*=\s*(?:"([\w.-]+)")?')


class Creation(NamedTuple):
    """`namespace` is empty if unstated, and `ANY_NAMESPACE` for a variable.

    `is_deployed` if a manifest holds the command, other than in a comment.
    """

    kind: str
    name: str
    namespace: str
    line: int
    is_deployed: bool = False


def creations_of(
    workspace: Workspace, project: Project, kind: str, name: str
) -> list[tuple[ScriptLine, Creation]]:
    """Ask only once there is a finding: the first question reads every script and guide."""
    return _index(workspace, project).get((kind, name), []) if kind in _KINDS.values() else []


@memoised
def _index(
    workspace: Workspace, project: Project
) -> dict[tuple[str, str], list[tuple[ScriptLine, Creation]]]:
    scripts = scripts_of(workspace, project)
    paths = (*searched_files(workspace, project), *scripts.yaml, *scripts.programs, *scripts.guides)
    found: dict[tuple[str, str], list[tuple[ScriptLine, Creation]]] = {}
    for path in dict.fromkeys(paths):
        for each in summary(workspace, path, _creations_in):
            found.setdefault((each.kind, each.name), []).append((ScriptLine(path, each.line), each))
    return found


def _creations_in(text: str) -> tuple[Creation, ...]:
    return (*_by_command(text), *_by_terraform(text))


def _with_lines(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    line, offset = 1, 0
    for found in pattern.finditer(text):
        line, offset = line + text.count("\n", offset, found.start()), found.start()
        yield line, found


def _by_command(text: str) -> Iterator[Creation]:
    in_manifest = is_manifest(text)
    for line, found in _with_lines(_CREATE, text):
        before, after = text[text.rfind("\n", 0, found.start()) + 1 : found.start()], found[3]
        # What is only printed becomes a manifest, such as a SealedSecret, which speaks for itself.
        if not _PROGRAM.search(before) or (
            _ONLY_PRINTS.search(after) and not _APPLIES.search(after)
        ):
            continue
        namespace = _namespace_in(words(f"{before} {after}"))
        if name := _name_in(after):
            is_deployed = in_manifest and "#" not in before
            yield Creation(_KINDS[found[1] or found[2]], name, namespace, line, is_deployed)


def _namespace_in(arguments: list[str]) -> str:
    flags = (at for at, word in enumerate(arguments[:-1]) if word in ("-n", "--namespace"))
    namespace = next((arguments[at + 1] for at in flags), "")
    return ANY_NAMESPACE if "*" in namespace else namespace


def _name_in(arguments: str) -> str:
    """The first word that is neither a flag nor a flag's value."""
    is_value = False
    for word in re.findall(r"""[^\s"'`,\\#\]]+""", arguments):
        if not is_value and not word.startswith("-"):
            return str(word)
        is_value = word.startswith("-") and not word.partition("=")[2]
    return ""


def _by_terraform(text: str) -> Iterator[Creation]:
    for line, found in _with_lines(_TERRAFORM, text):
        stated = dict(reversed(_ATTRIBUTE.findall(found[2])))
        if name := stated.get("name"):
            namespace = stated.get("namespace", "default") or ANY_NAMESPACE
            yield Creation(_KINDS[found[1]], name, namespace, line)
