"""Finds the places where an object seems to name another, whether kustomize knows them or not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.analysis.references.kind_names import kind_words
from kustomize_engine.kubernetes.conventions import OPAQUE_KEYS
from kustomize_engine.kubernetes.plurals import plural
from kustomize_engine.model.resource import Resource
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Path,
    Scalar,
    Sequence,
    find,
    items_at,
    text_at,
)

_NAME = r"[a-z0-9][a-z0-9-]{0,62}+"
_IS_NAME = re.compile(r"[a-z0-9][a-z0-9.:-]{0,252}").fullmatch
_IS_QUALIFIED = re.compile(rf"({_NAME})/([a-z0-9][a-z0-9.-]*)").fullmatch
_IS_BARE_HOST = re.compile(rf"({_NAME})(?:\.({_NAME}))?(:\d{{2,5}})?").fullmatch
_IS_FLAG = re.compile(r"--?([\w.-]+)=(\S+)").fullmatch
_URL_HOST = re.compile(rf"://(?:[^/@\s]*+@)?({_NAME})(?:\.({_NAME}))?(?![\w.$({{-])")
_CLUSTER_HOST = re.compile(rf"(?<![\w)}}-])({_NAME})\.({_NAME})\.svc(?![\w-])")
# Two digits after a colon are more often an image's tag than a port.
_HOST_AND_PORT = re.compile(rf"(?<![^ ,=])({_NAME})(?:\.({_NAME}))?:(?:80|\d{{3,5}})(?![^ ,;/])")
_ADDRESS_IN_TEXT = re.compile(rf"(?<![\w.$(/-])({_NAME})(?:\.({_NAME}))?:\d{{2,5}}(?![\w.$-])")
_HAS_PORT = re.compile(r":\d\d").search
_IS_LIST = re.compile(rf"{_NAME}(?:, ?{_NAME})+").fullmatch
_ACCOUNT = re.compile(rf"(?:system:serviceaccount:|/ns/)({_NAME})(?::|/sa/)({_NAME})$")
_OWN_NAMESPACE = re.compile(r"\$\(\w*NAMESPACE\)/").match
HOST_WORDS = ("host", "hostname", "addr", "address", "endpoint", "server", "upstream", "url")
_NAMESPACE_LABEL = "kubernetes.io/metadata.name"
_SERVICE_LABEL = "kubernetes.io/service-name"
_LONGEST_LIST = 2000
_LONGEST_CONFIG = 10_000
_LONGEST_SEARCHED = 200_000

# Words that say what an object holds, in place of its kind: `tlsCredentials`, `APP_CONFIG_NAME`.
_CONTENTS = {
    "configmap": re.compile(r"config$|^cm$").search,
    "secret": re.compile(r"(config|credential|cred|auth|tls|cert)$").search,
}


class Mention(NamedTuple):
    """`name` stands at `start` of `node`. `namespace` is empty where none is written, and
    `namespace_node` is set where it is a field of its own.

    `hint` lists lower-case kinds if `is_exact`, else is words that end in one, or empty for any.
    `needed_port` is set where only a port makes the text an address: the Service must have it.
    """

    path: Path
    node: Scalar
    name: str
    namespace: str
    hint: str
    is_exact: bool = False
    start: int = 0
    is_host: bool = False
    namespace_node: Node | None = None
    needed_port: str = ""

    def fits(self, kind: str) -> bool:
        kind = kind.lower()
        if self.is_exact:
            return kind in self.hint.split()
        return not self.hint or self.hint.endswith(kind)

    def suits(self, kind: str) -> bool:
        """Weaker than `fits`: the words are such as people use for a ConfigMap or a Secret."""
        search = _CONTENTS.get(kind.lower())
        return bool(search and not self.is_exact and search(self.hint))


def mentions_by_name(resource: Resource) -> dict[str, list[Mention]]:
    return resource.derived(_by_name, _by_name)


def _by_name(resource: Resource) -> dict[str, list[Mention]]:
    found: dict[str, list[Mention]] = {}
    for mention in _in_object(resource):
        found.setdefault(mention.name, []).append(mention)
    return found


def _in_object(resource: Resource) -> Iterator[Mention]:
    for key, value in resource.node.fields.items():
        if key == "metadata":
            annotations = value.fields.get("annotations") if isinstance(value, Mapping) else None
            yield from _within(annotations, (key, "annotations"), "") if annotations else ()
            if service := find(value, "labels", _SERVICE_LABEL):
                yield from _within(service, (key, "labels", _SERVICE_LABEL), "service")
        elif key == "spec" and (needed := find(value, "dependsOn")):
            yield from _within(needed, (key, "dependsOn"), resource.id.kind)
            yield from _within(value, (key,), key)
        elif key != "kind" and not (key == "data" and resource.id.kind == "Secret"):
            yield from _within(value, (key,), key)


def _within(node: Node, path: Path, label: str) -> Iterator[Mention]:
    """`label` is the nearest key, or the variable's or the flag's name."""
    if isinstance(node, Scalar):
        return mentions_in_text(node, path, label)
    return _in_list(node, path, label) if isinstance(node, Sequence) else _in_map(node, path, label)


def _in_list(node: Sequence, path: Path, label: str) -> Iterator[Mention]:
    before = ""
    for index, item in enumerate(node.items):
        is_value_of_flag = before.startswith("-") and "=" not in before
        yield from _within(item, (*path, index), before if is_value_of_flag else label)
        before = item.text if isinstance(item, Scalar) else ""


def _in_map(node: Mapping, path: Path, label: str) -> Iterator[Mention]:
    beside = node.fields.get("namespace")
    namespace = text_at(beside)
    for key, value in node.fields.items():
        if key == "name" and isinstance(value, Scalar):
            kind = text_at(node, "kind")
            hint = kind.lower() or kind_words(label)
            if (kind or (hint and _IS_NAME(value.text))) and "serviceaccount:" not in value.text:
                at = (*path, key)
                yield Mention(at, value, value.text, namespace, hint, bool(kind), 0, False, beside)
            elif value.text.startswith("system:serviceaccount:"):
                yield from mentions_in_text(value, (*path, key), "")
        elif key == "matchLabels" and (name := find(value, _NAMESPACE_LABEL)):
            yield from _within(name, (*path, key, _NAMESPACE_LABEL), "namespace")
        elif key == "resourceNames":
            yield from _in_rule(node, (*path, key))
        elif key not in OPAQUE_KEYS:
            inner = text_at(node, "name") if key == "value" and label == "env" else key
            for found in _within(value, (*path, key), inner):
                if namespace and found.node is value and not (found.is_host or found.namespace):
                    yield found._replace(namespace=namespace, namespace_node=beside)
                else:
                    yield found


def _in_rule(rule: Mapping, path: Path) -> Iterator[Mention]:
    resources = {text_at(item).partition("/")[0] for item in items_at(rule, "resources")}
    kinds = {
        kind
        for each in resources
        for kind in (each[:-1], each[:-2], f"{each[:-3]}y", each)
        if plural(kind) == each
    }
    for index, name in enumerate(items_at(rule, "resourceNames")):
        if isinstance(name, Scalar):
            yield Mention((*path, index), name, name.text, "", " ".join(kinds), is_exact=True)


def mentions_in_text(node: Scalar, path: Path, label: str) -> Iterator[Mention]:
    text, start = node.text, 0
    if flag := text[:1] == "-" and _IS_FLAG(text):
        label, text, start = flag[1], flag[2], flag.start(2)
    hint = kind_words(label)
    if own := text[:1] == "$" and _OWN_NAMESPACE(text):
        text, start = text[own.end() :], start + own.end()
    if account := ("/sa/" in text or "serviceaccount:" in text) and _ACCOUNT.search(text):
        at = start + account.start(2)
        yield Mention(path, node, account[2], account[1], "serviceaccount", True, at)
    elif hint and _IS_NAME(text):
        yield Mention(path, node, text, "", hint, start=start)
    elif hint and "," in text and len(text) < _LONGEST_LIST and _IS_LIST(text):
        for name in re.finditer(r"[^, ]+", text):
            yield Mention(path, node, name[0], "", hint, start=start + name.start())
    elif (pair := "/" in text and _IS_QUALIFIED(text)) and (hint or "annotations" in path):
        is_any = "annotations" in path and not hint.endswith(("secret", "certificate"))
        yield Mention(
            path, node, pair[2], pair[1], "" if is_any else hint, start=start + pair.start(2)
        )
    if ":" in text or ".svc" in text or hint.endswith(HOST_WORDS):
        yield from _hosts(node, path, hint, start)


def _hosts(node: Scalar, path: Path, hint: str, start: int) -> Iterator[Mention]:
    text = node.text[start:]
    hosts: list[re.Match[str]] = []
    if (bare := _IS_BARE_HOST(text)) and (bare[3] or hint.endswith(HOST_WORDS)):
        hosts.append(bare)
    elif len(text) < _LONGEST_SEARCHED:
        hosts += _URL_HOST.finditer(text) if "://" in text else ()
        is_command = path[-2:-1] in (("command",), ("args",)) or "," in text
        if is_command and len(text) < _LONGEST_LIST and ":" in text:
            hosts += _HOST_AND_PORT.finditer(text)
        hosts += _CLUSTER_HOST.finditer(text) if ".svc" in text else ()
        if len(text) < _LONGEST_CONFIG and _HAS_PORT(text):
            known = {host.start(1) for host in hosts}
            hosts += (h for h in _ADDRESS_IN_TEXT.finditer(text) if h.start(1) not in known)
    for host in hosts:
        port = host[0].rpartition(":")[2] if host.re is _ADDRESS_IN_TEXT else ""
        at = start + host.start(1)
        yield Mention(path, node, host[1], host[2] or "", "service", True, at, True, None, port)
