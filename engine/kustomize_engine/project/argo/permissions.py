"""What an AppProject permits. Whatever is not known counts as permitted."""

from __future__ import annotations

import re
from typing import NamedTuple

from kustomize_engine.evaluate.patterns import matcher_of
from kustomize_engine.project.argo.patterns import matches
from kustomize_engine.project.gitops import globs
from kustomize_engine.project.gitops.addresses import is_unfilled
from kustomize_engine.workspace.decode import records_at, scalars_at
from kustomize_engine.yaml.nodes import Node, Sequence, find, text_at

_SCP_FORM = re.compile(r"([^/@:]+@[^/:]+):")


class Destination(NamedTuple):
    """None stands for what is not known. An Application gives only a server or a name."""

    server: str | None
    name: str | None
    namespace: str | None


def permits_source(spec: Node | None, url: str) -> bool:
    patterns = [entry.text for entry in scalars_at(spec, "sourceRepos")]
    if any(map(is_unfilled, (url, *patterns))):
        return True

    def fits(pattern: str) -> bool:
        return pattern == "*" or matches(_normalized(pattern), _normalized(url), separator=True)

    denials = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
    if any(map(fits, denials)):
        return False
    return bool(denials) or any(map(fits, patterns))


def _normalized(url: str) -> str:
    url = url.strip().lower().removesuffix(".git")
    return (
        _SCP_FORM.sub(r"\1/", url, count=1) if _SCP_FORM.match(url) else url.removeprefix("ssh://")
    )


def permits_namespace_of_application(spec: Node | None, namespace: str) -> bool:
    """For one that lies outside Argo CD's own namespace."""
    return is_unfilled(namespace) or any(
        is_unfilled(pattern := entry.text) or _matches_name(pattern, namespace)
        for entry in scalars_at(spec, "sourceNamespaces")
    )


def _matches_name(pattern: str, name: str) -> bool:
    if len(pattern) < 2 or pattern[0] != "/" or pattern[-1] != "/":
        return matches(pattern, name)
    matcher = matcher_of(pattern[1:-1])
    # Argo CD also takes lookarounds, which RE2 refuses.
    return isinstance(matcher, str) or bool(matcher(name))


def permits_destination(spec: Node | None, destination: Destination) -> bool:
    is_permitted = False
    for entry in records_at(spec, "destinations"):
        patterns = [text_at(entry, key) for key in Destination._fields]
        server, name, namespace = map(_fits, patterns, destination)
        denies_server, denies_name, denies_namespace = (p.startswith("!") for p in patterns)
        may_be_cluster = (patterns[0] and server is not False) or (
            patterns[1] and name is not False
        )
        if may_be_cluster and namespace is not False:
            is_permitted = True
        elif (
            (denies_name and name is False)
            or (denies_server and server is False and namespace)
            or (denies_namespace and namespace is False and server)
        ):
            return False
    return is_permitted


def _fits(pattern: str, value: str | None) -> bool | None:
    if pattern == "*":
        return True
    if value is None or is_unfilled(pattern) or is_unfilled(value):
        return None
    return matches(pattern.removeprefix("!"), value) != pattern.startswith("!")


def list_that_forbids(
    spec: Node | None, group: str, kind: str, name: str, *, namespaced: bool
) -> str:
    """The key of the list that keeps an object out, or nothing."""

    def has(key: str) -> bool:
        return any(
            globs.matches(text_at(entry, "group"), group)
            and globs.matches(text_at(entry, "kind"), kind)
            and (namespaced or globs.matches(text_at(entry, "name") or "*", name))
            for entry in records_at(spec, key)
        )

    scope = "namespace" if namespaced else "cluster"
    allowed, denied = f"{scope}ResourceWhitelist", f"{scope}ResourceBlacklist"
    allows_all = namespaced and not isinstance(find(spec, allowed), Sequence)
    if has(denied):
        return denied
    return "" if allows_all or has(allowed) else allowed
