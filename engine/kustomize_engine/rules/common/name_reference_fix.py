"""The fix that teaches kustomize a reference, with `nameReference` in a `configurations` file."""

from __future__ import annotations

import os
from itertools import count

from kustomize_engine.edits.entries import add_to_list
from kustomize_engine.edits.text import Edit, create_file, spell_string
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.framework.rule import Fix
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.files import Workspace, listing
from kustomize_engine.workspace.kustomization import Kustomization
from kustomize_engine.workspace.parsing import documents, first_document
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.yaml.nodes import Mapping, Path

# The object that is named, the object that names it, and the field that does.
Link = tuple[Resource, Resource, Path]


def name_reference_fix(
    workspace: Workspace, kustomization: Kustomization, links: list[Link]
) -> Fix:
    title = "Declare the field a name reference"
    return Fix(title, lambda: _declare(workspace, kustomization, links))


def _declare(workspace: Workspace, kustomization: Kustomization, links: list[Link]) -> list[Edit]:
    entries = list(dict.fromkeys(_name_reference(*link) for link in links))
    if present := _file_with_references(kustomization, workspace):
        return [add_to_list(present, "nameReference", entries)]
    taken = listing(workspace, kustomization.directory)
    choices = (f"name-references{f'-{n}' * (n > 1)}.yaml" for n in count(1))
    file = next(choice for choice in choices if choice not in taken)
    items = "".join("  - " + entry.replace("\n", "\n    ") + "\n" for entry in entries)
    return [
        create_file(os.path.join(kustomization.directory, file), f"nameReference:\n{items}"),
        add_to_list(kustomization.spec, "configurations", [file]),
    ]


def _name_reference(named: Resource, holder: Resource, field: Path) -> str:
    path = "/".join(key.replace("/", "\\/") for key in field if isinstance(key, str))
    return (
        f"kind: {named.id.kind}\nversion: {named.id.version}\nfieldSpecs:\n"
        f"  - kind: {holder.original_key.kind}\n    path: {spell_string(path)}"
    )


def _file_with_references(kustomization: Kustomization, workspace: Workspace) -> Mapping | None:
    for entry in scalars_at(kustomization.spec, "configurations"):
        path = join(kustomization.directory, entry.text)
        document = first_document(documents(workspace, path))
        root = document.root if document and is_within(path, kustomization.directory) else None
        if isinstance(root, Mapping) and "nameReference" in root.fields:
            return root
    return None
