"""Names inside longer texts: a Service in a host name, a Certificate in cert-manager's annotation.

kustomize follows none of these, but they break when the object is renamed. Only forms that leave no
doubt count, since a bare word that equals a Service's name is mostly something else.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.build.resource import Resource
from kustomize_engine.yaml.nodes import Path, Scalar, items_at, string, text_at, walk
from kustomize_engine.yaml.scalar_text import span_within

_LONGEST_TEXT = 10_000
_HOST = re.compile(
    r"""(?P<scheme>://(?:[^\s/@]*@)?)? (?<![\w.$(-]) (?<![^/]/)
    (?P<name>[a-z][a-z0-9-]*+) (?:\.(?P<namespace>[a-z0-9-]++))?
    (?P<svc>\.svc(?:\.[a-z0-9.-]+)?)? (?::(?P<port>\d++))? (?![\w.$-])""",
    re.VERBOSE,
)
_MAY_HOLD_HOST = re.compile(r"\.svc\b|://|[a-z0-9]:\d").search
_CERTIFICATE = re.compile(r"(?P<namespace>[^/]+)/(?P<name>.+)").fullmatch
_INJECT_CA = "cert-manager.io/inject-ca-from"
_ISTIO_KINDS = ("DestinationRule", "VirtualService")


class Address(NamedTuple):
    """`name` is only that part of the text, as written. An empty `namespace` is the referrer's.

    Where only a `port` makes the text an address, the Service must have it.
    """

    name: Scalar
    kind: str
    namespace: str
    port: str = ""

    def fits(self, resource: Resource) -> bool:
        ports = (text_at(port, "port") for port in items_at(resource.node, "spec", "ports"))
        return resource.id.kind == self.kind and (not self.port or self.port in ports)


def addresses_in(resource: Resource) -> list[Address]:
    is_crd = resource.id.kind == "CustomResourceDefinition"
    return [
        address
        for path, node in walk(resource.node.without("spec") if is_crd else resource.node)
        if isinstance(node, Scalar) and len(node.text) < _LONGEST_TEXT
        for address in _addresses(resource, path, node)
    ]


def _addresses(resource: Resource, path: Path, node: Scalar) -> Iterator[Address]:
    if path[-1] == _INJECT_CA:
        if (match := _CERTIFICATE(node.text)) and (name := _as_written(node, match)):
            yield Address(name, "Certificate", match["namespace"])
        return
    is_host = path[-1] == "host" and resource.id.kind in _ISTIO_KINDS
    if path[-1] == "image" or not (is_host or _MAY_HOLD_HOST(node.text)):
        return
    for match in _HOST.finditer(node.text):
        is_sure = is_host or match["scheme"] or match["svc"]
        if (is_sure or match["port"]) and (name := _as_written(node, match)):
            port = "" if is_sure else match["port"]
            yield Address(name, "Service", match["namespace"] or "", port)


def _as_written(node: Scalar, match: re.Match[str]) -> Scalar | None:
    """The rest of the text may be filled in by a var or a replacement, but not the name."""
    name, start = match["name"], match.start("name")
    while node.write and node.write.step.kind in ("variables", "replacement"):
        earlier = node.write.replaced
        if not isinstance(earlier, Scalar) or earlier.text.count(name) != 1:
            return None
        node, start = earlier, earlier.text.index(name)
    span = span_within(node, start, start + len(name))
    return string(name, span) if span.text == name else None
