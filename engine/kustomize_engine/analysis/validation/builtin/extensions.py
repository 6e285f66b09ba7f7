"""CustomResourceDefinitions, but for their schemas, and APIServices."""

from __future__ import annotations

import re

from kustomize_engine.analysis.validation.builtin.admission import CLIENT_CONFIG, REVIEW_VERSIONS
from kustomize_engine.analysis.validation.builtin.checks import (
    LETTER_LABEL,
    PORT,
    SUBDOMAIN,
    between,
    by,
    each,
    needs,
    one_of,
    required,
    shaped,
    starting,
    struct,
    text_that,
    unique,
    without,
)
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.violations import Fault

_APPROVAL = "api-approved.kubernetes.io"


def _named_after(what: str, first: Value, group: Value) -> None:
    name = first.root["metadata"]["name"]
    if first and name.text != f"{first.text}.{group.text}":
        name.refuse(
            Fault.BAD_NAME, f"{{value}} must be the {what}, '.' and the group", group, first
        )


def _definition_name(spec: Value) -> None:
    if spec["group"]:
        _named_after("plural", spec["names"]["plural"], spec["group"])


def _approved_group(group: Value) -> None:
    approval = group.root["metadata"]["annotations"][_APPROVAL]
    if not f".{group.text}".endswith((".k8s.io", ".kubernetes.io")):
        return
    if not approval:
        message = f"A group under k8s.io or kubernetes.io needs the annotation '{_APPROVAL}'"
        group.refuse(Fault.MISSING_FIELD, message, approval)
    elif not re.match(r"unapproved|\w+://[^/]", approval.text):
        approval.is_invalid("must be a URL, or start with 'unapproved'")


def _one_stored(versions: Value) -> None:
    flags = [version["storage"] for version in versions.items]
    if sum(flag.is_true for flag in flags) != 1:
        versions.conflicts("must have exactly one with 'storage: true'", *flags)


def _list_kind_differs(names: Value) -> None:
    if names["listKind"] and names["listKind"].text == names["kind"].text:
        names["listKind"].conflicts("must differ from 'kind'", names["kind"])


def _prunes(flag: Value) -> None:
    if flag.is_true:
        flag.is_invalid("cannot be true: use 'x-kubernetes-preserve-unknown-fields' in the schema")


def _warns_if_deprecated(version: Value) -> None:
    if version["deprecationWarning"].exists and not version["deprecated"].is_true:
        version["deprecationWarning"].conflicts("needs 'deprecated: true'", version["deprecated"])


def _typed_root(schema: Value) -> None:
    if schema["type"]:
        one_of("object")(schema["type"])
    elif not schema["x-kubernetes-preserve-unknown-fields"].is_true:
        schema["type"].is_missing()


_COLUMN = struct(
    name=required(),
    type=required(),
    format=one_of("int32 int64 float double byte date date-time password"),
    jsonPath=required(starting(".")),
)
_VERSION = struct(
    _warns_if_deprecated,
    name=required(LETTER_LABEL),
    schema=required(struct(openAPIV3Schema=required(_typed_root))),
    additionalPrinterColumns=each(_COLUMN),
    selectableFields=each(struct(jsonPath=required(starting(".")))),
    subresources=struct(
        scale=struct(
            specReplicasPath=required(starting(".spec.")),
            statusReplicasPath=required(starting(".status.")),
            labelSelectorPath=starting(".spec.", ".status."),
        )
    ),
)
_CONVERTER = struct(clientConfig=required(CLIENT_CONFIG), conversionReviewVersions=REVIEW_VERSIONS)
_NO_CONVERTER = without("clientConfig conversionReviewVersions", "unless the strategy is 'Webhook'")
DEFINITION = struct(
    spec=struct(
        _definition_name,
        group=required(
            SUBDOMAIN, text_that(lambda text: "." in text, "needs a '.' in it"), _approved_group
        ),
        scope=required(),
        names=struct(
            _list_kind_differs,
            plural=required(LETTER_LABEL),
            singular=LETTER_LABEL,
            kind=required(shaped("kind")),
            listKind=shaped("kind"),
            shortNames=each(LETTER_LABEL),
            categories=each(LETTER_LABEL),
        ),
        versions=required(
            each(_VERSION), unique("Two versions are named {value}", "name"), _one_stored
        ),
        preserveUnknownFields=_prunes,
        conversion=by(
            "strategy",
            {
                "Webhook": struct(webhook=required(_CONVERTER)),
                "None": struct(webhook=_NO_CONVERTER),
            },
        ),
    )
)


def _service_name(spec: Value) -> None:
    _named_after("version", spec["version"], spec["group"])


def _trust(spec: Value) -> None:
    skips, bundle = spec["insecureSkipTLSVerify"], spec["caBundle"]
    if not spec["service"]:
        for field in filter(None, (bundle, skips if skips.is_true else None)):
            field.conflicts("needs a 'service'", spec["service"])
    elif skips.is_true and bundle.text:
        skips.conflicts("cannot be true with a 'caBundle'", bundle)


API_SERVICE = struct(
    spec=required(
        struct(
            _service_name,
            _trust,
            group=SUBDOMAIN,
            version=required(LETTER_LABEL),
            groupPriorityMinimum=between(1, 20000),
            versionPriority=between(1, 1000),
            service=struct(needs("name namespace"), port=PORT),
        )
    )
)
