import json
import subprocess

from kustomize_schemas.kustomization import (
    CONFIGURATION,
    JSON_PATCH,
    KUSTOMIZATION,
)
from kustomize_schemas.plugins import BUILTIN_PLUGINS


def named_fields(field, path=""):
    for name, child in field.fields.items():
        yield f"{path}.{name}", child
        yield from named_fields(child, f"{path}.{name}")
    if field.item:
        yield from named_fields(field.item, path)


def example(field):
    if field.type == "object":
        return {name: example(child) for name, child in field.fields.items()}
    if field.type in ("list", "map"):
        return [example(field.item)] if field.type == "list" else {"key": example(field.item)}
    return {"string": "text", "bool": True, "int": 1, "any": [1]}[field.type]


def test_every_key_has_documentation():
    roots = [KUSTOMIZATION, CONFIGURATION, JSON_PATCH, *BUILTIN_PLUGINS.values()]
    assert [path for root in roots for path, field in named_fields(root) if not field.doc] == []


def test_look_up_ignores_letter_case():
    assert KUSTOMIZATION.canonical("nameprefix") == "namePrefix"
    assert KUSTOMIZATION.at("vars", 0, "fieldRef", "fieldpath").role == "field-path"
    assert KUSTOMIZATION.at("helmCharts", 0, "valuesInline", "a", 1, "b").type == "any"
    assert KUSTOMIZATION.at("images", "name") is None
    assert KUSTOMIZATION.at("prefix", "more") is None


def test_kustomize_decodes_every_key_with_its_type(kustomize, tmp_path):
    (tmp_path / "kustomization.yaml").write_text(json.dumps(example(KUSTOMIZATION)))
    result = subprocess.run([kustomize, "build", tmp_path], capture_output=True, text=True)
    # The kind is checked once strict decoding has passed.
    assert "kind should be Kustomization or Component" in result.stderr
