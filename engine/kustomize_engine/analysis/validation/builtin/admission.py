"""Webhooks and admission policies."""

from __future__ import annotations

import re

from kustomize_engine.analysis.validation.builtin.checks import (
    LABEL_VALUE,
    LETTER_LABEL,
    NOT_EMPTY,
    PATH_SEGMENT,
    PORT,
    QUALIFIED_NAME,
    SUBDOMAIN,
    all_of,
    at_least_one,
    at_most,
    between,
    each,
    even_blank,
    exactly_one,
    needs,
    one_of,
    required,
    shaped,
    star_alone,
    struct,
    text_that,
    unique,
)
from kustomize_engine.analysis.validation.builtin.expressions import CONDITION, EXPRESSION
from kustomize_engine.analysis.validation.builtin.metadata import SELECTOR
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_schemas.formats import FORMATS

_URL = re.compile(r"(?i:https)://[^/?#@\s]+(/[^?#]*)?\??#?")


def _resources_apart(resources: Value) -> None:
    names, seen = resources.texts, set()
    for item, name in zip(resources.items, names, strict=True):
        resource, slash, part = name.partition("/")
        if slash and (f"{resource}/*" in seen or f"*/{part}" in seen):
            item.conflicts("is covered by an earlier item with '*'")
        seen.add(name)
    plain = [name for name in names if "/" not in name]
    if ("*/*" in names and len(names) > 1) or ("*" in plain and plain[-1] != "*"):
        resources.conflicts("cannot have other items beside the '*' that covers them")


_RULE = struct(
    operations=required(star_alone),
    apiGroups=required(star_alone),
    apiVersions=required(star_alone, each(NOT_EMPTY)),
    resources=required(_resources_apart, each(NOT_EMPTY)),
)


def _is_service_path(text: str) -> bool:
    steps = text[1:].removesuffix("/").split("/")
    return text == "/" or (text[0] == "/" and all(map(FORMATS["dns-subdomain"].accepts, steps)))


_SERVICE_PATH = text_that(
    _is_service_path, "must start with '/', and have only lower-case DNS names between slashes"
)
CLIENT_CONFIG = struct(
    exactly_one("A webhook", "url service"),
    url=even_blank(
        text_that(_URL.fullmatch, "must start with 'https://', and have no user, query or fragment")
    ),
    service=struct(needs("name namespace"), port=PORT, path=_SERVICE_PATH),
)


def _has_a_known_version(versions: Value) -> None:
    if {"v1", "v1beta1"}.isdisjoint(versions.texts):
        versions.is_invalid("must include 'v1' or 'v1beta1'")


def _three_parts(name: Value) -> None:
    if name.text.count(".") < 2:
        message = "{value} is not a valid name: use at least three parts, as in 'pods.example.com'"
        name.refuse(Fault.BAD_NAME, message)


REVIEW_VERSIONS = required(unique(), each(LETTER_LABEL), _has_a_known_version)
_CONDITIONS = all_of(
    at_most(64),
    each(struct(name=required(QUALIFIED_NAME), expression=required(CONDITION))),
    unique("Two conditions are named {value}", "name"),
)
_SELECTORS = struct(namespaceSelector=SELECTOR, objectSelector=SELECTOR)
_WEBHOOK = struct(
    _SELECTORS,
    name=required(SUBDOMAIN, _three_parts),
    clientConfig=CLIENT_CONFIG,
    rules=each(_RULE),
    timeoutSeconds=between(1, 30),
    admissionReviewVersions=REVIEW_VERSIONS,
    matchConditions=_CONDITIONS,
)
WEBHOOKS = struct(webhooks=all_of(each(_WEBHOOK), unique("Two webhooks are named {value}", "name")))

_NAMED_RULES = each(struct(_RULE, resourceNames=all_of(unique(), each(PATH_SEGMENT))))
_MATCH = struct(_SELECTORS, resourceRules=_NAMED_RULES, excludeResourceRules=_NAMED_RULES)
_ONE_LINE = text_that(lambda text: text.strip() and "\n" not in text.strip(), "must be one line")
_IDENTIFIER = text_that(re.compile(r"[A-Za-z_]\w*", re.ASCII).fullmatch, "must be a CEL identifier")
_GROUP_VERSION = text_that(
    re.compile(r"([a-z0-9][-a-z0-9.]*/)?[a-z]([-a-z0-9]{0,61}[a-z0-9])?").fullmatch,
    "must look like 'v1' or 'example.com/v1'",
)
VALIDATING_POLICY = struct(
    spec=required(
        struct(
            at_least_one("A policy", "validations auditAnnotations"),
            paramKind=struct(apiVersion=required(_GROUP_VERSION), kind=required(shaped("kind"))),
            matchConstraints=required(_MATCH, needs("resourceRules")),
            matchConditions=_CONDITIONS,
            variables=each(struct(name=required(_IDENTIFIER), expression=required(EXPRESSION))),
            validations=each(
                struct(
                    expression=required(CONDITION),
                    messageExpression=EXPRESSION,
                    message=_ONE_LINE,
                    reason=even_blank(one_of("Forbidden Invalid RequestEntityTooLarge")),
                )
            ),
            auditAnnotations=all_of(
                each(struct(key=required(LABEL_VALUE), valueExpression=required(EXPRESSION))),
                unique("Two annotations have the key {value}", "key"),
            ),
        )
    )
)


def _denies_or_warns(actions: Value) -> None:
    if {"Deny", "Warn"} <= {*actions.texts}:
        actions.conflicts("cannot have both 'Deny' and 'Warn'")


VALIDATING_POLICY_BINDING = struct(
    spec=required(
        struct(
            policyName=required(SUBDOMAIN),
            validationActions=required(unique(), _denies_or_warns),
            matchResources=_MATCH,
            paramRef=struct(
                exactly_one("A reference", "name selector"),
                name=PATH_SEGMENT,
                selector=SELECTOR,
                parameterNotFoundAction=required(),
            ),
        )
    )
)
