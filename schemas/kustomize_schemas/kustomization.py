"""The schemas of kustomizations and of the files that they name, as kustomize 5.8.1 reads them."""

from __future__ import annotations

from kustomize_schemas import instructions as shared
from kustomize_schemas.fields import Field, flag, pairs, record, records, text, texts

REPLACEMENT = shared.REPLACEMENT
GENERATED_KINDS = {"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"}

_PATCH = record("One patch, and the objects that it applies to.", shared.PATCH)

_LABEL = record(
    "Some labels, and where they go.",
    {
        "pairs": pairs("The labels to add."),
        "includeSelectors": flag(
            "Also add them to selectors and pod templates. The selector of a workload cannot be"
            " changed once it is deployed."
        ),
        "includeTemplates": flag("Also add them to pod templates, but not to selectors."),
        "fields": shared.field_specs("More fields that get the labels."),
    },
)

_VAR = record(
    "A value that replaces `$(NAME)` at the end of the build.",
    {
        "name": text("The name to write within `$(...)`. It must be unique in the whole build."),
        "objref": record(
            "The object that has the value.",
            {
                "apiVersion": text("The object's group and version.", "api-version"),
                **shared.GVK,
                "name": text("The object's name before any prefix or suffix.", "name"),
                "namespace": text("The object's namespace.", "namespace"),
            },
        ),
        "fieldref": record(
            "The field that has the value.",
            {"fieldPath": text("A dotted path; `metadata.name` by default.", "field-path")},
        ),
    },
)

_OLD_HELM_CHART = record(
    "A chart, in the former spelling.",
    {
        "chartName": text("Now `name`."),
        "chartVersion": text("Now `version`."),
        "chartRepoUrl": text("Now `repo`."),
        "chartHome": text("Now `helmGlobals.chartHome`.", "directory"),
        "chartRepoName": text("Ignored."),
        "helmBin": text("Ignored: use `--helm-command`."),
        "helmHome": text("Now `helmGlobals.configHome`.", "directory"),
        "values": text("Now `valuesFile`.", "path"),
        "valuesLocal": Field("map", "Now `valuesInline`.", item=Field("any")),
        "valuesMerge": shared.HELM_CHART["valuesMerge"],
        "releaseName": shared.HELM_CHART["releaseName"],
        "releaseNamespace": text("Ignored: use `namespace` under `helmCharts`."),
        "extraArgs": texts("Ignored."),
    },
)

_SORT_OPTIONS = record(
    "The order of the output. Only the kustomization being built decides it.",
    {
        "order": text(
            "`legacy`, the default, sorts by kind. `fifo` keeps the order of loading.",
            values=("legacy", "fifo"),
        ),
        "legacySortOptions": record(
            "Your own order of kinds, with `order: legacy`.",
            {
                "orderFirst": texts("The kinds that come first, in this order.", "kind"),
                "orderLast": texts("The kinds that come last, in this order.", "kind"),
            },
        ),
    },
    "\n  order: ${1|fifo,legacy|}",
)

_INPUTS = {
    "resources": texts(
        "Files of objects, and directories or URLs of other kustomizations. Files must lie within"
        " this directory, and there are no globs.",
        "resource",
    ),
    "bases": texts("Other kustomizations to include.", "resource", deprecated="Use `resources`."),
    "components": texts(
        "Directories of kind `Component`. Each acts, in order, on all objects gathered so far.",
        "component",
    ),
    "configMapGenerator": records(
        "Make ConfigMaps from literals and files. Each name gets a hash of the content, and"
        " references follow, so pods restart when the data changes.",
        record("One ConfigMap.", shared.CONFIG_MAP_ARGS),
        "name: $1",
        "literals:",
        "  - ${2:KEY}=$0",
    ),
    "secretGenerator": records(
        "Make Secrets from literals and files, which kustomize encodes as base64. Each name gets"
        " a hash of the content, and references follow.",
        record("One Secret.", shared.SECRET_ARGS),
        "name: $1",
        "envs:",
        "  - $0",
    ),
    "generatorOptions": record(
        "Options for every generator of this kustomization, but not those of its bases.",
        shared.GENERATOR_OPTIONS,
        "\n  disableNameSuffixHash: ${1:true}",
    ),
    "helmCharts": records(
        "Charts to render with `helm template`. Building needs `--enable-helm`.",
        record("One chart.", shared.HELM_CHART),
        "name: $1",
        "repo: $2",
        "version: $3",
        "releaseName: $0",
    ),
    "helmGlobals": record("Settings for all of `helmCharts`.", shared.HELM_GLOBALS),
    "helmChartInflationGenerator": records(
        "Charts to render.", _OLD_HELM_CHART, deprecated="Use `helmCharts`."
    ),
    "generators": texts(
        "Configs of generator plugins: files, kustomizations or inline YAML.", "path-or-inline"
    ),
}

_CHANGES = {
    "namespace": text(
        "Move every namespaced object to this namespace, even one that states its own."
        " Namespace objects are renamed to it.",
        "namespace",
    ),
    "namePrefix": text("Text to put before every object's name. Known references follow."),
    "nameSuffix": text("Text to put after every object's name. Known references follow."),
    "labels": records(
        "Labels for every object. Selectors and templates get them only where you ask.",
        _LABEL,
        "pairs:",
        "  ${1:key}: $0",
    ),
    "commonLabels": pairs(
        "Labels for every object, pod template and selector.",
        deprecated="Use `labels` with `includeSelectors: true`.",
    ),
    "commonAnnotations": pairs("Annotations for every object and pod template."),
    "patches": records(
        "Strategic merge patches and JSON patches. They run in order, before this"
        " kustomization's namespace, prefix, suffix, labels and images.",
        _PATCH,
        "path: $0",
    ),
    "patchesStrategicMerge": texts(
        "Strategic merge patches, as files or inline. Each names its own target.",
        "path-or-inline",
        deprecated="Use `patches`.",
    ),
    "patchesJson6902": records(
        "JSON patches. Unlike `patches`, they run after the namespace, prefix, suffix and labels.",
        _PATCH,
        deprecated="Use `patches`.",
    ),
    "images": records(
        "Change the name, tag or digest of container images.",
        shared.IMAGE,
        "name: $1",
        'newTag: "$2"',
    ),
    "imageTags": records("Change container images.", shared.IMAGE, deprecated="Use `images`."),
    "replicas": records(
        "Set the number of pods of workloads.", shared.REPLICA, "name: $1", "count: ${2:1}"
    ),
    "replacements": shared.REPLACEMENTS,
    "vars": records(
        "Values that replace `$(NAME)` in certain fields, after all overlays have run.",
        _VAR,
        deprecated="Use `replacements`.",
    ),
    "transformers": texts(
        "Configs of transformer plugins: files, kustomizations or inline YAML. They run after"
        " every other field of this kustomization.",
        "path-or-inline",
    ),
    "validators": texts(
        "Configs of plugins that check the result and may not change it.", "path-or-inline"
    ),
}

KUSTOMIZATION = record(
    "Gathers objects and changes them.",
    {
        "apiVersion": text(
            "`v1beta1` of this group for a Kustomization, and `v1alpha1` for a Component.",
            values=("kustomize.config.k8s.io/v1beta1", "kustomize.config.k8s.io/v1alpha1"),
        ),
        "kind": text(
            "A Kustomization builds on its own and is listed under `resources`. A Component"
            " changes the objects of whoever lists it under `components`.",
            values=("Kustomization", "Component"),
        ),
        "metadata": record("Describes this file. It changes no object.", shared.METADATA),
        **_INPUTS,
        **_CHANGES,
        "configurations": texts(
            "Files that teach the built-in transformers more fields, such as the name references"
            " of custom resources. Overlays inherit them.",
            "path",
        ),
        "crds": texts(
            "Files of OpenAPI definitions whose extensions mark name references, labels and"
            " annotations. CustomResourceDefinitions to deploy belong under `resources`.",
            "path",
        ),
        "openapi": Field(
            "map",
            "The schema that says which lists merge and which kinds have a namespace: a file as"
            " `path`, or a built-in `version`. A file replaces the built-in merge keys.",
            item=text("", "path"),
            snippet="\n  path: $0",
        ),
        "sortOptions": _SORT_OPTIONS,
        "buildMetadata": texts(
            "Record in each object where it came from, what changed it, or what built it.",
            values=("originAnnotations", "transformerAnnotations", "managedByLabel"),
        ),
    },
)

_NAME_REFERENCE = record(
    "A kind of object, and the fields that name such objects.",
    {**shared.GVK, "fieldSpecs": shared.field_specs("The fields that hold its name.")},
)

CONFIGURATION = record(
    "More fields for the built-in transformers to change.",
    {
        "nameReference": records(
            "Fields that must follow when an object gets a prefix, suffix, hash or new name.",
            _NAME_REFERENCE,
            "kind: ${1:Secret}",
            "fieldSpecs:",
            "  - kind: $2",
            "    path: $0",
        ),
        **{
            key: shared.field_specs(f"More fields {purpose}.")
            for key, purpose in {
                "namePrefix": "that get the `namePrefix`",
                "nameSuffix": "that get the `nameSuffix`",
                "namespace": "that get the `namespace`",
                "commonLabels": "that get `commonLabels`, and `labels` with `includeSelectors`",
                "labels": "that get `labels`",
                "templateLabels": "that get `labels` with `includeTemplates`",
                "commonAnnotations": "that get `commonAnnotations`",
                "varReference": "in which `$(NAME)` is replaced",
                "images": "that hold an image",
                "replicas": "that hold a number of replicas",
            }.items()
        },
    },
)

JSON_PATCH = records(
    "Operations of RFC 6902, applied in order.",
    record(
        "One operation.",
        {
            "op": text(
                "What to do. `add` inserts into a list, but overwrites a field that exists.",
                values=("add", "remove", "replace", "move", "copy", "test"),
            ),
            "path": text(
                "A JSON pointer, such as `/spec/ports/0`. `-` is the end of a list. Within a key,"
                " write `/` as `~1` and `~` as `~0`.",
                "json-pointer",
            ),
            "from": text("The pointer that `move` and `copy` read from.", "json-pointer"),
            "value": Field("any", "The value for `add`, `replace` and `test`."),
        },
    ),
    "op: ${1|add,remove,replace|}",
    "path: $2",
    "value: $0",
)
