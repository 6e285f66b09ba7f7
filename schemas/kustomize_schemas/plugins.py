"""The schemas of the built-in generators and transformers, as kustomize 5.8.1 reads them."""

from __future__ import annotations

from kustomize_schemas import instructions as shared
from kustomize_schemas.fields import Field, flag, pairs, record, records, text, texts

_FIELD_SPECS = shared.field_specs("The fields to change. The built-in list does not apply here.")
_PREFIX = {"prefix": text("Text to put before the value."), "fieldSpecs": _FIELD_SPECS}
_SUFFIX = {"suffix": text("Text to put after the value."), "fieldSpecs": _FIELD_SPECS}

_NAMESPACE = {
    "metadata": record(
        "Names this config, and gives the namespace to set.",
        {**shared.METADATA, "namespace": text("The namespace to set.", "namespace")},
    ),
    "fieldSpecs": shared.field_specs("Fields to set beside `metadata.namespace`."),
    "unsetOnly": flag("Leave alone the objects and fields that have a namespace."),
    "setRoleBindingSubjects": text(
        "Which ServiceAccount subjects of role bindings get the namespace. By default, only those"
        " named `default`.",
        values=("defaultOnly", "allServiceAccounts", "none"),
    ),
}

_VALUE_ADD = {
    "value": text("The value; by default the name of the kustomization's directory."),
    "targets": records(
        "Where the value goes.",
        record(
            "Some objects, and a field of theirs.",
            {
                "selector": shared.selector("The objects to change; all by default."),
                "fieldPath": text("The field to set, joined by slashes.", "field-spec-path"),
                "filePathPosition": Field(
                    "int", "Insert the value into the field's file path at this place, from 1."
                ),
            },
        ),
    ),
    "targetFilePath": text("A file with more `targets`.", "path"),
}

_IAM_POLICY = {
    "cloud": text("The cloud provider.", values=("gke",)),
    "kubernetesService": record(
        "The ServiceAccount to make.",
        {"name": text("Its name."), "namespace": text("Its namespace.", "namespace")},
    ),
    "serviceAccount": record(
        "The cloud account that it acts as.",
        {"name": text("Its name."), "projectId": text("Its project.")},
    ),
}

_PLUGINS: dict[str, tuple[str, dict[str, Field]]] = {
    "AnnotationsTransformer": (
        "Adds annotations to the given fields.",
        {"annotations": pairs("The annotations to add."), "fieldSpecs": _FIELD_SPECS},
    ),
    "ConfigMapGenerator": ("Makes a ConfigMap.", shared.CONFIG_MAP_ARGS),
    "HashTransformer": ("Adds the content hash to generated names.", {}),
    "HelmChartInflationGenerator": ("Renders a chart.", shared.HELM_GLOBALS | shared.HELM_CHART),
    "IAMPolicyGenerator": ("Makes a ServiceAccount bound to a cloud account.", _IAM_POLICY),
    "ImageTagTransformer": (
        "Changes container images.",
        {"imageTag": shared.IMAGE, "fieldSpecs": shared.field_specs("More fields with images.")},
    ),
    "LabelTransformer": (
        "Adds labels to the given fields.",
        {"labels": pairs("The labels to add."), "fieldSpecs": _FIELD_SPECS},
    ),
    "NamespaceTransformer": ("Sets the namespace of objects.", _NAMESPACE),
    "PatchJson6902Transformer": (
        "Applies a JSON patch.",
        {
            "target": shared.PATCH["target"],
            "path": text("A file with the JSON patch. Excludes `jsonOp`.", "path"),
            "jsonOp": text("The JSON patch, as text. Excludes `path`.", "inline-patch"),
        },
    ),
    "PatchStrategicMergeTransformer": (
        "Applies strategic merge patches.",
        {
            "paths": texts("The patches, as files or inline.", "path-or-inline"),
            "patches": text("More patches, as text.", "inline-patch"),
        },
    ),
    "PatchTransformer": ("Applies a strategic merge patch or a JSON patch.", shared.PATCH),
    "PrefixSuffixTransformer": ("Puts text around the given fields.", _PREFIX | _SUFFIX),
    "PrefixTransformer": ("Puts text before the given fields.", _PREFIX),
    "ReplacementTransformer": ("Copies values.", {"replacements": shared.REPLACEMENTS}),
    "ReplicaCountTransformer": (
        "Sets the number of pods of a workload.",
        {"replica": shared.REPLICA, "fieldSpecs": _FIELD_SPECS},
    ),
    "SecretGenerator": ("Makes a Secret.", shared.SECRET_ARGS),
    "SuffixTransformer": ("Puts text after the given fields.", _SUFFIX),
    "ValueAddTransformer": ("Writes one value into fields or file paths.", _VALUE_ADD),
}

_PLUGIN_HEADER = {
    "apiVersion": text("`builtin` for the plugins that kustomize has.", values=("builtin",)),
    "kind": text("The plugin to run.", values=tuple(_PLUGINS)),
    "metadata": record("Names this config. A generator's object takes this name.", shared.METADATA),
}

BUILTIN_PLUGINS = {
    kind: record(doc, _PLUGIN_HEADER | fields) for kind, (doc, fields) in _PLUGINS.items()
}
