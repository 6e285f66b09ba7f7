"""The kinds of step. They lie beside the nodes, as each node names the step that wrote it."""

from __future__ import annotations

from enum import Enum


class StepKind(Enum):
    """The values are what `explain --format json` prints, so they must stay."""

    GENERATOR = "generator"
    PATCH = "patch"
    JSON_PATCH = "json-patch"
    NAMESPACE = "namespace"
    PREFIX = "prefix"
    SUFFIX = "suffix"
    LABELS = "labels"
    ANNOTATIONS = "annotations"
    REPLICAS = "replicas"
    IMAGE = "image"
    REPLACEMENT = "replacement"
    VALUE = "value"
    VAR = "var"
    PROVENANCE = "provenance"

    # Parts of a JSON patch, and of a replacement. MARK notes an identity before the operations.
    MARK = "mark"
    JSON_OPERATION = "json-operation"
    REPLACEMENT_TARGET = "replacement-target"
    FIELD_PATH = "field-path"

    # The passes at the top root.
    HASH = "hash"
    NAME_REFERENCE = "name-reference"
    VARIABLES = "variables"
    CLEANUP = "cleanup"

    # What other tools do.
    HELM_CHART = "helm-chart"
    PLUGIN = "plugin"
    SUBSTITUTION = "substitution"
    TEMPLATE = "template"
    SECRET_INPUT = "secret-input"  # A template, with an input that also fills a Secret.
    DECRYPTION = "decryption"
    CONVERSION = "conversion"

    __hash__ = object.__hash__  # Enum's own is written in Python, and kinds key hot tables.
