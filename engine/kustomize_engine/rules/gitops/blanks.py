"""Tells where it does no harm that Flux puts in an empty string for a variable."""

from __future__ import annotations

import re

from kustomize_engine.kubernetes.conventions import ADDRESS_KEYS, CREDENTIAL_KEY, LITERAL_KEYS
from kustomize_engine.model.facts import Substituted
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.flux import envsubst
from kustomize_engine.project.flux.substitution import Use, is_only_in_unused_defaults, uses_in
from kustomize_engine.project.gitops.declarations import is_flux, searched_files
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import RuleContext
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import firewall

_SETTING = re.compile(r"[ -]*+([\w./-]++) *[:=](.*)")
# Outside quotes, and with a space on each side, unlike a colour or a URL's fragment.
_OPENS_COMMENT = re.compile(r"""(?:(?!\s#\s)[^"']|"[^"]*+"|'[^']*+')*+\s#\s""")
_WITH_DEFAULT = re.compile(r"\$\{(\w+)(?::[-=]|=)")


def why_harmless(context: RuleContext, use: Use, subject: Resource) -> str:
    """Empty where text is lost, a value comes out broken, or the variable never has a value."""
    workspace, project, keys = context.workspace, context.project, use.keys
    (fact,) = context.build.final.facts_of(Substituted)
    if is_only_in_unused_defaults(fact, use, subject):
        return "no empty string reaches the output"
    if subject.id.kind == "CustomResourceDefinition" and keys[-1] == "description":
        return "it is only in a description"
    line_start = use.text.rfind("\n", 0, use.reference.start) + 1
    if "\n" in use.text and _OPENS_COMMENT.match(" " + use.text[line_start : use.reference.start]):
        return "it is only in a comment"
    key = _key_of_whole_value(use)
    if not key:
        return ""
    is_passed_on = is_flux(subject) and keys[:-1] == ("spec", "postBuild", "substitute")
    if is_passed_on and _has_default(workspace, project, key):
        return "it is passed on to where it has a default"
    is_needed = key in LITERAL_KEYS | ADDRESS_KEYS or CREDENTIAL_KEY.search(key)
    if not is_needed and _is_filled(workspace, project, use.span.path, use.reference.name):
        return "it is a whole value that other Kustomizations set, and this one may not need"
    return ""


def _key_of_whole_value(use: Use) -> str:
    """Empty if it is only part of one. Quotes do not count, even those that variables give."""

    def value_of(reference: envsubst.Expression) -> str | None:
        return "" if reference.has_default or reference.name == use.reference.name else None

    key, value = use.keys[-1], use.text
    if "\n" in value:  # A patch, or a program's configuration.
        line = value[value.rfind("\n", 0, use.reference.start) + 1 :].partition("\n")[0]
        setting = _SETTING.fullmatch(line)
        key, value = setting.groups() if setting else ("", "")
    try:
        return key if envsubst.substitute(value, value_of).strip() in ("", "''", '""') else ""
    except envsubst.SubstitutionError:
        return ""


@firewall
def _is_filled(workspace: Workspace, project: Project, path: str, name: str) -> bool:
    """Whether any Kustomization that deploys a file may have a value for the variable."""
    builds = (build for _, build in builds_using(workspace, project, path))
    facts = (fact for build in builds for fact in build.final.facts_of(Substituted))
    subjects = (s for f in facts if f.outside or name in f.variables for s in f.subjects)
    uses = (use for subject in subjects for use in uses_in(subject))
    return any((use.span.path, use.reference.name) == (path, name) for use in uses)


@firewall
def _has_default(workspace: Workspace, project: Project, name: str) -> bool:
    files = searched_files(workspace, project)
    return any(name in summary(workspace, path, _names_with_default) for path in files)


def _names_with_default(text: str) -> frozenset[str]:
    return frozenset(_WITH_DEFAULT.findall(text))
