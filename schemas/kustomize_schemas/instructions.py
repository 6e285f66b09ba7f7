"""The parts that kustomizations share with the configs of built-in plugins."""

from __future__ import annotations

from kustomize_schemas.fields import Field, flag, pairs, record, records, text, texts

METADATA = {
    "name": text("A name for this file's object. It is not rendered."),
    "namespace": text("A namespace for this file's object. It is not rendered."),
    "labels": pairs("Labels of this file's object. They do not reach any resource."),
    "annotations": pairs("Annotations of this file's object. They do not reach any resource."),
}

GVK = {
    "group": text("The API group, such as `apps`. Leave it out to match any.", "group"),
    "version": text("The API version without its group, such as `v1`.", "version"),
    "kind": text("The kind, such as `Deployment`. Leave it out to match any.", "kind"),
}
_ID = {
    **GVK,
    "name": text("The object's present name, or the name that it had at first.", "name"),
    "namespace": text("The object's present namespace, or the one it had at first.", "namespace"),
}
_SELECTOR = {
    **_ID,
    "labelSelector": text(
        "Only objects whose own labels match, such as `app=web,tier!=db` or `env in (a,b)`.",
        "label-selector",
    ),
    "annotationSelector": text(
        "Only objects whose annotations match, written like a label selector.",
        "annotation-selector",
    ),
}


def selector(doc: str) -> Field:
    return record(doc, _SELECTOR, "\n  kind: ${1:Deployment}\n  name: $0")


def field_specs(doc: str) -> Field:
    item = {
        **GVK,
        "path": text(
            "Field names joined by `/`, without indexes: it passes through every item of a list."
            " Write a slash within a name as `\\/`.",
            "field-spec-path",
        ),
        "create": flag("Add the field where it is missing."),
    }
    one = record("A field of the objects of some kind.", item)
    return records(doc, one, "kind: $1", "path: $0")


PATCH = {
    "path": text("A file with a strategic merge patch or a JSON patch. Excludes `patch`.", "path"),
    "patch": Field(
        "string",
        "A strategic merge patch or a JSON patch, as text. Excludes `path`.",
        role="inline-patch",
        snippet=" |-\n  $0",
    ),
    "target": selector(
        "The objects to patch. All given fields must match, and names and kinds are anchored"
        " regular expressions. Matching nothing is not an error."
    ),
    "options": record(
        "What a strategic merge patch with a `target` may change.",
        {
            "allowNameChange": flag("Give the target the name that the patch states."),
            "allowKindChange": flag("Give the target the kind that the patch states."),
        },
    ),
}

IMAGE = record(
    "A change to every container image of one name.",
    {
        "name": text(
            "The image to change, as it is after bases and patches, without tag.", "image"
        ),
        "newName": text("The name that replaces it. The tag stays."),
        "newTag": text("The tag that replaces the present tag or digest. Quote one like `'1.10'`."),
        "tagSuffix": text("Text to add to the present tag, where no new tag or digest is given."),
        "digest": text("The digest that replaces the present tag or digest, such as `sha256:...`."),
    },
)

REPLICA = record(
    "The number of pods for one workload.",
    {
        "name": text("A Deployment, StatefulSet, ReplicaSet or ReplicationController.", "name"),
        "count": Field("int", "The value for `spec.replicas`."),
    },
)

_FIELD_OPTIONS = record(
    "Use only a part of the value, or add a missing field.",
    {
        "delimiter": text("Split the value at this text, and use the part at `index`."),
        "index": Field(
            "int",
            "Which part, from 0. In a target, a negative index adds a first part, and one past"
            " the end adds a last part.",
        ),
        "encoding": text("Accepted, but it has no effect."),
        "create": flag("Add the target field where it is missing."),
    },
)
_PATH_SYNTAX = (
    " Join fields with dots, as in `spec.containers.[name=app].image` or `spec.ports.0.port`."
    " Write a key that has dots as `.[example.com/key]`."
)
_TARGET = record(
    "Some objects, and the fields of theirs that get the value.",
    {
        "select": selector("The objects to change. All given fields must match."),
        "reject": records(
            "Objects to leave out. An entry's id fields and its label or annotation selectors"
            " each reject on their own.",
            selector("Objects to leave out."),
            "name: $0",
        ),
        "fieldPaths": texts(
            f"The fields to set; `metadata.name` by default.{_PATH_SYNTAX}", "field-path"
        ),
        "options": _FIELD_OPTIONS,
    },
)
REPLACEMENT = record(
    "Copies one value into fields of other objects.",
    {
        "source": record(
            "The one object and field to copy from. A generated name has no hash yet.",
            {
                **_ID,
                "fieldPath": text(
                    f"The field to copy; `metadata.name` by default.{_PATH_SYNTAX}", "field-path"
                ),
                "options": _FIELD_OPTIONS,
            },
            "\n  kind: ${1:ConfigMap}\n  name: $2\n  fieldPath: $0",
        ),
        "sourceValue": text("A fixed value to write. Excludes `source`."),
        "targets": records(
            "Where the value goes.", _TARGET, "select:", "  kind: $1", "fieldPaths:", "  - $0"
        ),
    },
)
REPLACEMENTS = records(
    "Copy values between objects. They run last in this kustomization, but before any overlay"
    " and before hashes are added.",
    record(
        REPLACEMENT.doc,
        {
            **REPLACEMENT.fields,
            "path": text("A file with a replacement or a list of them.", "path"),
        },
    ),
    "source:",
    "  kind: ${1:ConfigMap}",
    "  name: $2",
    "  fieldPath: $3",
    "targets:",
    "  - select:",
    "      kind: ${4:Deployment}",
    "    fieldPaths:",
    "      - $0",
)

GENERATOR_OPTIONS = {
    "labels": pairs("Labels for the generated objects."),
    "annotations": pairs("Annotations for the generated objects."),
    "disableNameSuffixHash": flag(
        "Leave the content hash off the name. Pods then do not restart when the data changes."
    ),
    "immutable": flag("Set `immutable: true` on the generated objects."),
}
CONFIG_MAP_ARGS = {
    "name": text("The object's name, before any prefix, suffix and hash.", "name"),
    "namespace": text("The object's namespace. A merge must state that of its base.", "namespace"),
    "behavior": text(
        "`create` makes a new object. `merge` adds keys to the one of that name from a base,"
        " and `replace` discards its keys.",
        values=("create", "merge", "replace"),
    ),
    "literals": texts("Keys and their values, each as `KEY=value`.", "literal"),
    "files": texts(
        "Files that each become one value, as `path` or `key=path`. The key is the file's name"
        " by default.",
        "keyed-path",
    ),
    "envs": texts(
        "Files with one `KEY=value` a line. No shell reads them: quotes stay in the value.", "path"
    ),
    "env": text("One file with a `KEY=value` a line.", "path", deprecated="Use `envs`."),
    "options": record("Options for this object, on top of `generatorOptions`.", GENERATOR_OPTIONS),
}
SECRET_ARGS = {
    **CONFIG_MAP_ARGS,
    "type": text(
        "The Secret's type; `Opaque` by default.",
        values=(
            "Opaque",
            "kubernetes.io/basic-auth",
            "kubernetes.io/dockerconfigjson",
            "kubernetes.io/ssh-auth",
            "kubernetes.io/tls",
        ),
    ),
}

HELM_GLOBALS = {
    "chartHome": text("The directory that holds the charts; `charts` by default.", "directory"),
    "configHome": text("Helm's configuration directory; a temporary one by default.", "directory"),
}
HELM_CHART = {
    "name": text("The chart's name, which is also its directory under `chartHome`."),
    "version": text("The version of the chart to pull."),
    "repo": text("The URL to pull the chart from, where it is not under `chartHome` yet."),
    "releaseName": text("`.Release.Name` in the chart's templates."),
    "namespace": text("`.Release.Namespace` in the chart's templates.", "namespace"),
    "valuesFile": text("A file of values to use instead of the chart's `values.yaml`.", "path"),
    "additionalValuesFiles": texts("More files of values. Later ones win.", "path"),
    "valuesInline": Field("map", "Values for the chart, written here.", item=Field("any")),
    "valuesMerge": text(
        "How `valuesInline` meets the values file. With `override`, the default, inline values"
        " win; with `merge` the file wins; with `replace` the file is ignored.",
        values=("override", "merge", "replace"),
    ),
    "includeCRDs": flag("Also render the chart's `crds` directory."),
    "skipHooks": flag("Leave out the chart's hooks."),
    "skipTests": flag("Leave out the chart's tests."),
    "apiVersions": texts("More entries for `.Capabilities.APIVersions`."),
    "kubeVersion": text("`.Capabilities.KubeVersion` in the chart's templates."),
    "nameTemplate": text("A template for the name of the release."),
    "debug": flag("Pass `--debug` to Helm."),
    "devel": flag("Allow pre-release versions of the chart."),
}
