"""ConfigMaps, Secrets, Namespaces and Leases."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Callable, Iterable

from kustomize_engine.analysis.validation.builtin.checks import (
    NOT_EMPTY,
    NOT_NEGATIVE,
    POSITIVE,
    QUALIFIED_NAME,
    Check,
    all_of,
    by,
    each,
    each_entry,
    one_of,
    struct,
    text_that,
)
from kustomize_engine.analysis.validation.builtin.metadata import FINALIZER_DOMAIN, byte_size
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.kubernetes.placeholders import is_placeholder, is_template
from kustomize_schemas.constraints import listed_words

_MOST_DATA = 2**20
_ACCOUNT_ANNOTATION = "kubernetes.io/service-account.name"
_POD_SECURITY = "pod-security.kubernetes.io/"


def _fits(encoded: str, plain: str) -> Check:
    def check(root: Value) -> None:
        sizes = {
            key: len(root[encoded][key].written.replace("\n", "").rstrip("=")) * 3 // 4
            for key in root[encoded].fields
        } | {key: byte_size(root[plain][key].written) for key in root[plain].fields}
        if sum(sizes.values()) > _MOST_DATA and not root["sops"]:
            message = f"A {root['kind'].text} can hold at most {_MOST_DATA:,} bytes"
            root["metadata"]["name"].refuse(Fault.BAD_VALUE, message)

    return check


def _keys_apart(root: Value) -> None:
    for key in root["binaryData"].fields:
        if key in root["data"].fields:
            message = "This key is in both 'data' and 'binaryData'"
            root["binaryData"][key].refuse(Fault.REPEATED_ITEM, message, root["data"][key])


CONFIG_MAP = all_of(_fits("binaryData", "data"), _keys_apart)


def _holding(*keys: str, needed: Callable[[Iterable[bool]], bool] = all) -> Check:
    def check(secret: Value) -> None:
        present = {*secret["data"].fields, *secret["stringData"].fields}
        if not needed(key in present for key in keys) and not any(map(is_template, present)):
            missing = tuple(key for key in keys if key not in present)
            wanted = listed_words(missing, "and" if needed is all else "or")
            message = f"A Secret of type {secret['type'].text} needs {wanted}"
            secret["type"].refuse(Fault.MISSING_FIELD, message)

    return check


def _entry(secret: Value, key: str) -> Value:
    return secret["stringData" if key in secret["stringData"].fields else "data"][key]


def _json_in(key: str) -> Check:
    def check(secret: Value) -> None:
        entry = _entry(secret, key)
        if not entry.exists:
            return
        text = entry.text
        try:
            text = base64.b64decode(text).decode(errors="replace") if "data" in entry.path else text
        except ValueError:
            return
        try:
            is_object = isinstance(json.loads(text, parse_int=str), dict | None)
        except (ValueError, RecursionError):
            is_object = is_placeholder(text)
        if not is_object:
            entry.is_invalid("must hold a JSON object")

    return all_of(_holding(key), check)


def _has_private_key(secret: Value) -> None:
    if (key := _entry(secret, "ssh-privatekey")).exists:
        NOT_EMPTY(key)


def _names_its_account(secret: Value) -> None:
    if not (account := secret["metadata"]["annotations"][_ACCOUNT_ANNOTATION]):
        message = f"A token's Secret needs the annotation '{_ACCOUNT_ANNOTATION}'"
        account.refuse(Fault.MISSING_FIELD, message)


SECRET = all_of(
    _fits("data", "stringData"),
    by(
        "type",
        {
            "kubernetes.io/tls": _holding("tls.crt", "tls.key"),
            "kubernetes.io/basic-auth": _holding("username", "password", needed=any),
            "kubernetes.io/ssh-auth": all_of(_holding("ssh-privatekey"), _has_private_key),
            "kubernetes.io/dockercfg": _json_in(".dockercfg"),
            "kubernetes.io/dockerconfigjson": _json_in(".dockerconfigjson"),
            "kubernetes.io/service-account-token": _names_its_account,
        },
    ),
)

_POLICY_VERSION = text_that(
    re.compile(r"latest|v1\.(0|[1-9]\d*)").fullmatch, "must be 'latest', or like 'v1.34'"
)
_POD_SECURITY_LABELS = {
    f"{_POD_SECURITY}{mode}{suffix}": check
    for mode in ("enforce", "audit", "warn")
    for suffix, check in (
        ("", one_of("privileged baseline restricted")),
        ("-version", _POLICY_VERSION),
    )
}


def _pod_security_label(label: Value) -> None:
    """Pod Security admission is on by default."""
    if check := _POD_SECURITY_LABELS.get(label.name):
        check(label)


NAMESPACE = struct(
    metadata=struct(labels=each_entry(_pod_security_label)),
    spec=struct(finalizers=each(QUALIFIED_NAME, FINALIZER_DOMAIN)),
)
LEASE = struct(spec=struct(leaseDurationSeconds=POSITIVE, leaseTransitions=NOT_NEGATIVE))
