"""Where volumes come from, in a pod and in a PersistentVolume."""

from __future__ import annotations

import re

from kustomize_engine.analysis.validation.builtin.checks import (
    DNS_LABEL,
    SUBDOMAIN,
    Check,
    all_of,
    at_most_one,
    between,
    by,
    each,
    even_blank,
    exactly_one,
    needs,
    no_repeats,
    one_of,
    positive_quantity,
    required,
    shaped,
    since,
    starting,
    struct,
    text_that,
    unsigned_quantity,
    until,
)
from kustomize_engine.analysis.validation.builtin.downward_api import FILE_FIELD, RESOURCE_FIELD
from kustomize_engine.analysis.validation.builtin.metadata import SELECTOR, TEMPLATE_METADATA
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_schemas.formats import FORMATS

_FILE = required(shaped("file-path"))
_ITEMS = each(struct(key=required(), path=_FILE))
_FACTS = each(
    struct(
        exactly_one("An item", "fieldRef resourceFieldRef"),
        path=_FILE,
        mode=shaped("file-mode"),
        fieldRef=FILE_FIELD,
        resourceFieldRef=struct(RESOURCE_FIELD, containerName=required()),
    )
)
ABSOLUTE = starting("/")
_BYTE = between(0, 255)
CSI_DRIVER_NAME = text_that(
    lambda text: len(text) <= 63 and FORMATS["dns-subdomain"].accepts(text.lower()),
    "must be a DNS name of at most 63 characters",
)


def _projected_paths(sources: Value) -> None:
    holders = ("configMap", "secret", "downwardAPI")
    items = (i for source in sources.items for name in holders for i in source[name]["items"].items)
    no_repeats(items, "Two files have the path {value}", "path")


_PROJECTION = struct(
    at_most_one("A source", "configMap secret downwardAPI serviceAccountToken"),
    configMap=struct(name=required(), items=_ITEMS),
    secret=struct(name=required(), items=_ITEMS),
    downwardAPI=struct(items=_FACTS),
    serviceAccountToken=struct(path=_FILE, expirationSeconds=between(600, 2**32)),
)


def _chap_secret(target: Value) -> None:
    is_secured = target["chapAuthDiscovery"].is_true or target["chapAuthSession"].is_true
    if is_secured and not target["secretRef"]:
        target["secretRef"].is_missing("for CHAP")


def _disk_under(start: str) -> Check:
    return struct(diskURI=starting(start))


_ISCSI_NAME = text_that(
    re.compile(r"iqn.*\.\d{4}-\d{2}\.[A-Za-z0-9.-]+:[^,;*&$|\s]+|eui.\w{16}|naa.\w{32}").fullmatch,
    "must look like 'iqn.2001-04.com.example:disk'",
)
_PARTITION = struct(partition=_BYTE)

SHARED_SOURCES: dict[str, Check] = {
    "hostPath": struct(path=required(shaped("path"))),
    "nfs": struct(server=required(), path=required(ABSOLUTE)),
    "iscsi": struct(
        _chap_secret,
        targetPortal=required(),
        iqn=required(_ISCSI_NAME),
        initiatorName=even_blank(_ISCSI_NAME),
        lun=_BYTE,
    ),
    "fc": struct(
        exactly_one("A Fibre Channel volume", "targetWWNs wwids"),
        lambda fc: struct(lun=required(_BYTE))(fc) if fc["targetWWNs"] else None,
    ),
    "awsElasticBlockStore": all_of(needs("volumeID"), _PARTITION),
    "gcePersistentDisk": all_of(needs("pdName"), _PARTITION),
    "azureDisk": struct(
        needs("diskName diskURI"),
        by("kind", {"Managed": _disk_under("/subscriptions/")}, otherwise=_disk_under("https://")),
        cachingMode=even_blank(one_of("None ReadOnly ReadWrite")),
        kind=even_blank(one_of("Shared Dedicated Managed")),
    ),
    "azureFile": needs("secretName shareName"),
    "cephfs": needs("monitors"),
    "cinder": struct(volumeID=required(), secretRef=needs("name")),
    "flexVolume": needs("driver"),
    "flocker": exactly_one("A Flocker volume", "datasetName datasetUUID"),
    "glusterfs": needs("endpoints path"),
    "photonPersistentDisk": needs("pdID"),
    "portworxVolume": needs("volumeID"),
    "quobyte": struct(
        volume=required(),
        registry=required(text_that(lambda text: ":" in text, "must look like 'host:port'")),
    ),
    "rbd": needs("monitors image"),
    "scaleIO": needs("gateway system volumeName"),
    "storageos": struct(
        volumeName=required(DNS_LABEL), volumeNamespace=DNS_LABEL, secretRef=needs("name")
    ),
    "vsphereVolume": needs("volumePath"),
}


def _alone_if_once_per_pod(modes: Value) -> None:
    if "ReadWriteOncePod" in modes.texts and len({*modes.texts}) > 1:
        modes.conflicts("cannot have 'ReadWriteOncePod' beside other modes")


def _source_kind(source: Value) -> None:
    if not source["apiGroup"]:
        struct(kind=one_of("PersistentVolumeClaim", "without an 'apiGroup'"))(source)


def _same_sources(spec: Value) -> None:
    old, new = spec["dataSource"], spec["dataSourceRef"]
    if (
        old
        and new
        and not new["namespace"]
        and any(old[f].text != new[f].text for f in ("apiGroup", "kind", "name"))
    ):
        old.conflicts("must be the same as 'dataSourceRef'", new)


def _storage_request(spec: Value) -> None:
    if storage := spec["resources"]["requests"]["storage"]:
        positive_quantity(storage)
    elif spec["resources"]:
        storage.refuse(Fault.MISSING_FIELD, "A claim needs 'resources.requests.storage'")


ACCESS_MODES = required(_alone_if_once_per_pod)
_DATA_SOURCE = struct(needs("kind name"), _source_kind, apiGroup=SUBDOMAIN)


def _source_reference(source: Value) -> None:
    """One in another namespace is behind a feature gate."""
    if not source["namespace"]:
        _DATA_SOURCE(source)


_CLAIM_SPEC = struct(
    _storage_request,
    accessModes=ACCESS_MODES,
    selector=SELECTOR,
    storageClassName=SUBDOMAIN,
    volumeAttributesClassName=SUBDOMAIN,
    dataSourceRef=_source_reference,
)
CLAIM_TEMPLATE_SPEC = struct(_CLAIM_SPEC, _same_sources, dataSource=_DATA_SOURCE)


def claim_spec(spec: Value) -> None:
    """A claim of its own loses a `dataSource` that is neither a claim nor a snapshot."""
    source = spec["dataSource"]
    kind = (source["apiGroup"].written, source["kind"].written)
    is_kept = kind in (("", "PersistentVolumeClaim"), ("snapshot.storage.k8s.io", "VolumeSnapshot"))
    (CLAIM_TEMPLATE_SPEC if is_kept or spec["dataSourceRef"] else _CLAIM_SPEC)(spec)


_POD_SOURCES: dict[str, Check] = {
    "configMap": struct(name=required(), items=_ITEMS),
    "csi": struct(
        driver=required(CSI_DRIVER_NAME), nodePublishSecretRef=struct(name=required(SUBDOMAIN))
    ),
    "downwardAPI": struct(items=_FACTS),
    "emptyDir": struct(sizeLimit=unsigned_quantity),
    "ephemeral": struct(
        volumeClaimTemplate=required(
            struct(
                spec=CLAIM_TEMPLATE_SPEC,
                metadata=TEMPLATE_METADATA,
            )
        )
    ),
    "persistentVolumeClaim": needs("claimName"),
    "projected": struct(sources=all_of(each(_PROJECTION), _projected_paths)),
    "secret": struct(secretName=required(), items=_ITEMS),
    "gitRepo": struct(repository=required(), directory=shaped("relative-path")),
    **SHARED_SOURCES,
}
VOLUME = struct(
    until(34, at_most_one("A volume", " ".join(_POD_SOURCES))),
    since(35, at_most_one("A volume", " ".join([*_POD_SOURCES, "image"]))),
    name=required(),
    **_POD_SOURCES,
)
