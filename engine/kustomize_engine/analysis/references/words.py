"""The weakest references: an object's name as a word, where nothing says what it stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kustomize_engine.analysis.references.confidence import Confidence
from kustomize_engine.analysis.references.fields import written_name
from kustomize_engine.analysis.references.kind_names import is_telemetry
from kustomize_engine.analysis.references.mentions import Mention, mentions_by_name
from kustomize_engine.analysis.references.objects import every_name_of, gathered_objects
from kustomize_engine.analysis.references.reference import ObjectReference
from kustomize_engine.analysis.references.referents import is_of_kind
from kustomize_engine.kubernetes.conventions import OPAQUE_KEYS
from kustomize_engine.kubernetes.plurals import plural
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource
from kustomize_engine.yaml.nodes import Path, Scalar, text_at, walk

# The items of these lists have names of their own.
_OWN_NAMES = frozenset(("containers", "initContainers", "env", "ports", "volumes", "volumeMounts"))
_FREE_TEXT = frozenset(("annotations", "args", "command"))
_STATED_KINDS = ("secret", "configmap", "namespace", "serviceaccount", "persistentvolumeclaim")
_DOMAIN = re.compile(r"\.(\w[\w-]*)").match
_LONGEST_URL = 2000


def word_pattern(name: str) -> re.Pattern[str]:
    """A number may follow, as in the name of a StatefulSet's pod."""
    return re.compile(rf"(?<![\w.-]){re.escape(name)}(?=(-\d+)?(?![\w-]))")


def possible_references(build: Build, referent: Resource) -> Iterator[ObjectReference]:
    """Too many to look for at each keystroke, and some are surer references as well."""
    for name in sorted(every_name_of(referent)):
        for referrer in gathered_objects(build):
            mentions = mentions_by_name(referrer).get(name, ())
            to_others = {
                (m.node, m.start) for m in mentions if _is_about_another(m, referrer, referent)
            }
            for path, node in walk(referrer.node):
                if isinstance(node, Scalar) and name in node.text and _is_free(referrer, path):
                    for word in word_pattern(name).finditer(node.text):
                        if (node, word.start()) not in to_others and _may_mean(word, referent):
                            yield ObjectReference(
                                written_name(node, word.start(), name),
                                (referent,),
                                Confidence.POSSIBLE,
                                referrer=referrer,
                                path=path,
                            )


def _is_about_another(mention: Mention, referrer: Resource, referent: Resource) -> bool:
    """An object's own `chart` or `commonName` often repeats its name, and does not refer to it."""
    if is_of_kind(referent, mention):
        return False
    is_own = referrer is referent and mention.name == mention.node.text
    return mention.is_exact or is_own or mention.hint.endswith(_STATED_KINDS)


def _is_free(referrer: Resource, path: Path) -> bool:
    """Whether a program, and not Kubernetes, gives a field its meaning."""
    keys = [step for step in path if isinstance(step, str)]
    kind = referrer.id.kind
    if not OPAQUE_KEYS.isdisjoint(keys) or not keys[1:] or kind == "Secret":
        return False
    if keys[-2:] == ["env", "value"]:
        return not is_telemetry(text_at(referrer.node, *path[:-1], "name"))
    if not _FREE_TEXT.isdisjoint(keys) or (kind, keys[0]) == ("ConfigMap", "data"):
        return True
    is_custom = referrer.id.has_custom_group
    return (
        is_custom and keys[0] != "metadata" and not (keys[-1] == "name" and keys[-2] in _OWN_NAMES)
    )


def _may_mean(word: re.Match[str], referent: Resource) -> bool:
    """Not a part of a file's path or a domain, nor a URL's user or path."""
    kind = referent.id.kind
    if word[1] and kind != "StatefulSet":
        return False
    if domain := _DOMAIN(word.string, word.end()):
        namespaces = {version.id.namespace for version in referent.versions()}
        return kind == "Service" and domain[1] in namespaces
    token = re.split(r"[\s\"',]", word.string[max(word.start() - _LONGEST_URL, 0) : word.start()])[
        -1
    ]
    if token.endswith(f"/{plural(kind)}/"):
        return True
    _, is_url, before = token.partition("://")
    if not is_url:
        return not token.rpartition("=")[2].startswith(("/", "./"))
    authority = re.split(r"[\s/]", word.string[word.end() : word.end() + _LONGEST_URL])[0]
    return "/" not in before and "@" not in authority
