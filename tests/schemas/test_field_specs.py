"""The tables against the real kustomize: it must change the fields that they list."""

import json
import subprocess

import pytest
import yaml

from kustomize_schemas.field_specs import DEFAULT_FIELD_SPECS, FieldSpec
from kustomize_schemas.name_references import DEFAULT_NAME_REFERENCES


def referrers(kind):
    return next(entry for entry in DEFAULT_NAME_REFERENCES if entry.kind == kind).referrers


def test_selectors_come_with_common_labels_but_not_with_template_labels():
    selector = FieldSpec("", "v1", "Service", "spec/selector", create=True)
    assert selector in DEFAULT_FIELD_SPECS["commonLabels"]
    assert selector not in DEFAULT_FIELD_SPECS["templateLabels"]


@pytest.mark.parametrize(
    ("kind", "uncovered"),
    [("ConfigMap", "ReplicationController"), ("ServiceAccount", "ReplicaSet")],
)
def test_keeps_the_gaps_of_kustomize(kind, uncovered):
    kinds = {spec.kind for spec in referrers(kind)}
    assert "Deployment" in kinds
    assert uncovered not in kinds


def holder(spec, name, value):
    for key in reversed(spec.path.replace("\\/", "\0").split("/")):
        value = {key.replace("\0", "/"): value}
    value.setdefault("metadata", {})["name"] = name
    api_version = f"{spec.group}/{spec.version or 'v1'}".lstrip("/")
    return {"apiVersion": api_version, "kind": spec.kind, **value}


@pytest.mark.parametrize("kind", ["ConfigMap", "Secret", "PersistentVolumeClaim", "Service"])
def test_kustomize_renames_every_listed_reference(kustomize, tmp_path, kind):
    objects = [holder(spec, f"holder{at}", "target") for at, spec in enumerate(referrers(kind))]
    objects.append({"apiVersion": "v1", "kind": kind, "metadata": {"name": "target"}})
    (tmp_path / "all.yaml").write_text("\n---\n".join(map(json.dumps, objects)))
    (tmp_path / "kustomization.yaml").write_text("namePrefix: new-\nresources: [all.yaml]\n")
    output = subprocess.check_output([kustomize, "build", tmp_path], text=True)
    built = list(yaml.safe_load_all(output))
    assert len(built) == len(objects)
    assert [found for found in built if "new-target" not in str(found)] == []
