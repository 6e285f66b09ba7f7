"""Claims, PersistentVolumes, their classes and drivers."""

from __future__ import annotations

from kustomize_engine.analysis.validation.builtin.checks import (
    DNS_LABEL,
    LABEL_KEY,
    NOT_EMPTY,
    SUBDOMAIN,
    Check,
    all_of,
    at_least,
    between,
    by,
    each,
    each_entry,
    even_blank,
    exactly_one,
    needs,
    positive_quantity,
    required,
    shaped,
    since,
    struct,
    unique,
)
from kustomize_engine.analysis.validation.builtin.scheduling import NODE_SELECTOR
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.builtin.volumes import (
    ACCESS_MODES,
    CSI_DRIVER_NAME,
    SHARED_SOURCES,
    claim_spec,
)
from kustomize_engine.analysis.validation.violations import Fault

CLAIM = struct(spec=claim_spec)

_SECRET = struct(name=required(SUBDOMAIN), namespace=required(DNS_LABEL))
_SOURCES: dict[str, Check] = {
    "csi": struct(
        driver=required(CSI_DRIVER_NAME),
        volumeHandle=required(),
        controllerPublishSecretRef=_SECRET,
        controllerExpandSecretRef=_SECRET,
        nodePublishSecretRef=_SECRET,
        nodeExpandSecretRef=_SECRET,
    ),
    "local": struct(path=required(shaped("path"))),
    **SHARED_SOURCES,
    "azureFile": struct(SHARED_SOURCES["azureFile"], secretNamespace=even_blank(NOT_EMPTY)),
    "iscsi": struct(SHARED_SOURCES["iscsi"], secretRef=needs("name")),
}


def _only_storage(capacity: Value) -> None:
    if not capacity["storage"]:
        capacity["storage"].is_missing()
    elif len(capacity.fields) > 1:
        capacity.is_invalid("can have only 'storage'")
    else:
        positive_quantity(capacity["storage"])


def _local_has_a_node(spec: Value) -> None:
    if spec["local"] and not spec["nodeAffinity"]:
        spec["nodeAffinity"].is_missing("for a local volume", spec["local"])


def _spares_the_root(spec: Value) -> None:
    if (path := spec["hostPath"]["path"]) and not path.text.strip("/."):
        path.conflicts("cannot be '/' with the policy 'Recycle'")


PERSISTENT_VOLUME = struct(
    spec=struct(
        exactly_one("A volume", " ".join(_SOURCES), "a source, such as 'csi', 'nfs' or 'local'"),
        _local_has_a_node,
        by("persistentVolumeReclaimPolicy", {"Recycle": _spares_the_root}),
        accessModes=ACCESS_MODES,
        capacity=required(_only_storage),
        storageClassName=SUBDOMAIN,
        volumeAttributesClassName=even_blank(SUBDOMAIN),
        nodeAffinity=struct(required=required(NODE_SELECTOR)),
        **_SOURCES,
    )
)


def _named_parameters(parameters: Value) -> None:
    if "" in parameters.fields:
        parameters.is_invalid("cannot have an empty key")


def _some_parameters(parameters: Value) -> None:
    if not parameters.fields:
        parameters.is_invalid("must not be empty")


def _distinct_terms(terms: Value) -> None:
    seen: dict[frozenset[tuple[str, frozenset[str]]], Value] = {}
    for term in terms.items:
        conditions = term["matchLabelExpressions"].items
        meaning = frozenset((one["key"].text, frozenset(one["values"].texts)) for one in conditions)
        # A term without conditions counts as a repeat of any.
        first = seen.setdefault(meaning, term) if meaning else terms.items[0]
        if first.path != term.path:
            term.refuse(Fault.REPEATED_ITEM, "An earlier topology is the same", first)


_TOPOLOGY = struct(
    matchLabelExpressions=all_of(
        each(struct(key=required(LABEL_KEY), values=required(unique()))),
        unique("Two conditions are on {value}", "key"),
    )
)
STORAGE_CLASS = struct(
    provisioner=required(shaped("provisioner")),
    parameters=_named_parameters,
    allowedTopologies=all_of(each(_TOPOLOGY), _distinct_terms),
)
VOLUME_ATTRIBUTES_CLASS = struct(
    driverName=required(shaped("provisioner")),
    parameters=required(_some_parameters, _named_parameters, each_entry(NOT_EMPTY)),
)
CSI_DRIVER = struct(
    spec=struct(
        nodeAllocatableUpdatePeriodSeconds=since(35, at_least(10)),
        tokenRequests=all_of(
            each(struct(expirationSeconds=between(600, 2**32))),
            unique("Two requests have the audience {value}", "audience"),
        ),
    )
)
