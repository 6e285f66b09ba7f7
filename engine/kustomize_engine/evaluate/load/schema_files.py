"""The files under `openapi` and `crds`, which kustomize reads as JSON if they start with `{`."""

from __future__ import annotations

from typing import Any

from kustomize_engine.workspace.decode import with_yaml11_keys
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import configuration_in, plain_source
from kustomize_engine.workspace.problems import syntax_problem
from kustomize_engine.yaml.json_text import strict_json
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar
from kustomize_engine.yaml.scalars import yaml11_value_of
from kustomize_engine.yaml.spans import LocatedError


@memoised
def data_in(workspace: Workspace, path: str) -> Any:
    """A Problem where the file cannot be read."""
    source = plain_source(workspace, path)
    try:
        if source.text.startswith("{"):
            return strict_json(source, "A schema that starts with '{'")
        document = configuration_in(workspace, path)
        if document and document.error:
            raise document.error
        return _data(document.root) if document and document.root else {}
    except LocatedError as error:
        return syntax_problem(error.with_traceback(None))


def _data(node: Node) -> Any:
    if isinstance(node, Scalar):
        return yaml11_value_of(node)
    if isinstance(node, Mapping):
        return {key: _data(value) for key, value in with_yaml11_keys(node).fields.items()}
    return list(map(_data, node.items))
