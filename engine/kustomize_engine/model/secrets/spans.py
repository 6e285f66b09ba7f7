"""Finds where Secret values may lie in a document or an env file, however damaged that is.

Within a Secret, its generator or its patch, all text is secret but for what is known not to be:
the fields that name the object, and well-formed keys.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from weakref import WeakKeyDictionary

from kustomize_engine.model.secrets.keys import env_keys, is_key, key_length
from kustomize_engine.model.secrets.kinds import (
    LAST_APPLIED,
    Role,
    is_data_field,
    is_secret_like,
    may_hold_secrets,
    resembles,
    role_of_patch,
)
from kustomize_engine.model.secrets.ranges import ranges_of
from kustomize_engine.model.secrets.set_inputs import inputs_at, secret_keys
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    fields_at,
    find,
    items_at,
    text_at,
)
from kustomize_engine.yaml.parse.documents import Document, parse_embedded
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.spans import Source, Span
from kustomize_schemas.kustomization import KUSTOMIZATION

_HEAD = ("apiversion", "kind", "type", "immutable", "$patch")
_NAMING = (*_HEAD, "name", "namespace", "behavior")
_METADATA = (
    *("generatename", "uid", "resourceversion", "generation", "creationtimestamp", "selflink"),
    *("finalizers", "ownerreferences", "managedfields", "disablenamesuffixhash"),
)
_GENERATOR_INPUTS = ("literals", "files", "envs", "env")
_PATCH_LISTS = ("patches", "patchesJson6902", "patchesStrategicMerge")
_ENTRY_LISTS = ("resources", "generators", "transformers", *_PATCH_LISTS)
_OPEN_POINTERS = ("metadata", "type", "immutable", "kind", "apiVersion", "spec")

_CONTENT = re.compile(r"""[^\s:,\[\]{}'"|>=-](?:[^\r\n]*[^\s:,\[\]{}'"])?""")
_WORD = re.compile(r"(?:<<[^<>\n]*>>|\S)*")  # A ResourceSet's action has spaces.
_FILE_NAME = re.compile(
    r"\.{1,2}/[\w./-]+|[\w./-]*\.(?:txt|pem|crt|cer|key|pub|json|ya?ml|toml|ini|conf|cfg|config"
    r"|env|properties|xml|p12|pfx|jks|gpg|asc|agekey|enc|sh|secret|token|htpasswd)"
).fullmatch
_BARE_PATH = re.compile(r"[a-z_./-]+|[A-Z_]+|[\w./-]*\.env[\w.-]*").fullmatch
_HEADER = re.compile(r"^(?:apiVersion|kind): *[\w./-]+ *\r?$", re.M)
_FIELD_NAME = re.compile(r"^[ -]*(?:data|stringData|metadata|name|literals|files|envs):", re.M)
_TOP_KEY = re.compile(r"^(\w+):", re.M)
_SECRET_KIND = re.compile(r"""^(?:kind: *["']?Secret\b|stringData:)""", re.M)
_TERM = re.compile(r"[A-Za-z]{4,}")


_SCANNED: WeakKeyDictionary[Document, dict[Role, tuple[Span, ...]]] = WeakKeyDictionary()


def secret_spans(document: Document, role: Role = Role.ANY) -> tuple[Span, ...]:
    """Kept for as long as the document is, so that a keystroke scans only the one that it edits."""
    known = _SCANNED.get(document)
    if known is None:
        known = _SCANNED[document] = {}
    if role not in known:
        root = document.root
        is_open = role is Role.ANY and isinstance(root, Mapping) and not may_hold_secrets(root)
        known[role] = () if is_open and not document.duplicates else _scanned(document, role)
    return known[role]


def _scanned(document: Document, role: Role) -> tuple[Span, ...]:
    source, scan = document.source, _Scan()
    whole = Span(source, 0, len(source.text))
    if document.error:
        scan.unparsed(source, role)
    elif role is Role.KUSTOMIZATION and isinstance(document.root, Mapping):
        scan.kustomization(document.root)
    elif role is Role.KUSTOMIZATION:
        scan.unparsed(source, role)
    elif document.root:
        # Without its `---`, a Secret runs into the next object.
        kinds = (first for key, first in document.first_values.items() if key.text == "kind")
        is_joined = any(resembles(text_at(kind), "Secret") for kind in kinds)
        scan.document(document.root, Role.SECRET_PATCH if is_joined else role, whole)
        for first in document.first_values.values():
            scan.document(first, Role.ANY, first.span)
    # Of a key that is written twice, the mapping has only the later value.
    for earlier, later in document.duplicates:
        if is_data_field(later.text) or later.text in _NAMING:
            scan.public.append(earlier.span)
        elif resembles(later.text, "secretGenerator") and (
            lost := document.first_values.get(later)
        ):
            scan.generators(lost)
    return tuple(scan.spans())


class _Scan:
    """Secret text is what lies in `regions` and not in `public`."""

    def __init__(self) -> None:
        self.regions: list[Span] = []
        self.public: list[Span] = []

    def spans(self) -> Iterator[Span]:
        """A span for each stretch of a line, without YAML's punctuation around it."""
        public = ranges_of(self.public)
        for source, (starts, ends) in ranges_of(self.regions).items():
            stops, resumes = public.get(source, ([], []))
            for start, end in zip(starts, ends, strict=True):
                inside = slice(bisect_right(resumes, start), bisect_left(stops, end))
                gaps = zip([start, *resumes[inside]], [*stops[inside], end], strict=True)
                for gap in gaps:
                    yield from (
                        Span(source, *m.span()) for m in _CONTENT.finditer(source.text, *gap)
                    )

    def unparsed(self, source: Source, role: Role) -> None:
        """There is no telling which lines are the values."""
        text = source.text
        terms = set(_TERM.findall(text.replace("\0", "")))
        words = ("Secret", "stringData", "secretGenerator", "literals")
        is_marked = any(resembles(term, word) for term in terms for word in words)
        is_data = "data" in terms and "ConfigMap" not in terms
        if not (is_marked or is_data or role is Role.SECRET_PATCH):
            return
        self.regions.append(Span(source, 0, len(text)))
        for pattern in (_HEADER, _FIELD_NAME):
            self.public += (Span(source, *found.span()) for found in pattern.finditer(text))
        if role is Role.KUSTOMIZATION:
            tops = [top for top in _TOP_KEY.finditer(text) if top[1] in KUSTOMIZATION.fields]
            for top, end in zip(tops, [*(t.start() for t in tops[1:]), len(text)], strict=False):
                is_open = not re.search(r"(?i)secret|data|literal|=", text[top.start() : end])
                self.public.append(Span(source, top.start(), end if is_open else top.end()))

    def document(self, root: Node, role: Role, extent: Span) -> None:
        if isinstance(root, Scalar):
            if role is Role.SECRET_PATCH or "=" in root.text:  # An env file in the wrong list.
                self.regions.append(extent)
        elif isinstance(root, Sequence):
            for item in root.items:
                self.document(item, role, item.span)
        elif root.fields.keys() & ("op", "value") or text_at(root, "path").startswith("/"):
            self._operation(root, role)
        elif resembles(text_at(root, "kind"), "SecretGenerator") or _has_stray_literals(root):
            self._generator(root, extent)
        elif (
            is_secret_like(root)
            or role is Role.SECRET_PATCH
            or (role is Role.OPEN_PATCH and _is_of_unknown_kind(root))
        ):
            self._secret(root, extent)
        else:
            self._holder(root)

    def _holder(self, root: Mapping) -> None:
        """Lists, builtin plugins, and the declarations and sets of Flux and Argo CD."""
        for held in root.fields.values():
            for item in (held, *items_at(held)):
                if isinstance(item, Mapping) and item.fields.keys() & ("kind", "stringData"):
                    self.document(item, Role.ANY, item.span)
        if "secretGenerator" in root.fields:
            self.kustomization(root)
        self._patch(root)
        spec = root.fields.get("spec")
        spec = find(spec, "template", "spec") or spec
        sources = (find(spec, "source"), *items_at(spec, "sources"))
        for settings in (root, spec, *(find(source, "kustomize") for source in sources)):
            self._instructions(settings)
        for step in (spec, *items_at(spec, "steps")):
            if step is not spec:
                self._instructions(step)
            if isinstance(template := find(step, "resourcesTemplate"), Scalar):
                self._inline(template, Role.ANY, only=_SECRET_KIND)
        if find(spec, "inputs"):
            self.regions += [node.span for node in inputs_at(root, secret_keys(self.spans()))]

    def kustomization(self, root: Mapping) -> None:
        has_generator = any(resembles(key, "secretGenerator") for key in root.fields)
        for key, value in root.fields.items():
            name = KUSTOMIZATION.canonical(key)
            if resembles(key, "secretGenerator"):
                self.generators(value)
            elif name is None and (has_generator or key == "literals"):
                self._stray(root, key)
            elif name != "configMapGenerator" and not resembles(key, "configMapGenerator"):
                for item in (value, *items_at(value)):
                    if isinstance(item, Mapping) and _has_stray_literals(item):
                        self.generators(item)
                    elif has_generator and isinstance(item, Scalar) and "=" in item.text:
                        self._stray_literal(item)
        self._instructions(root)

    def _stray(self, parent: Mapping, key: str) -> None:
        """An unknown field beside a generator may have slipped out of it."""
        self.regions += parent.key_span(key), parent.fields[key].span
        self._field_of_generator(parent, key)

    def _stray_literal(self, item: Scalar) -> None:
        if key_length(item.text) and ": " not in item.text:
            self.regions.append(item.span)
            self._literal(item)

    def _instructions(self, settings: Node | None) -> None:
        for key in _ENTRY_LISTS:
            for item in (find(settings, key), *items_at(settings, key)):
                if isinstance(item, Scalar) and ":" in item.text:
                    self._inline(item, Role.ANY)
                elif isinstance(item, Mapping):
                    self._patch(item)
                    self.document(item, Role.ANY, item.span)
        for entry in (*items_at(settings, "replacements"), settings):
            kinds = (text_at(target, "select", "kind") for target in items_at(entry, "targets"))
            value = find(entry, "sourceValue")
            if value and any(resembles(kind, "Secret") for kind in kinds):
                self.regions.append(value.span)

    def _patch(self, entry: Mapping) -> None:
        """The text of a patch, under whichever key it has got to."""
        role = role_of_patch(entry)
        for key, value in (*entry.fields.items(), *fields_at(entry, "target").items()):
            if isinstance(value, Scalar):
                self._inline(value, role)
            elif resembles(key, "patch"):
                self.document(value, role, value.span)

    def _inline(self, host: Scalar, role: Role, only: re.Pattern[str] | None = None) -> None:
        """With `only`, a document need not parse to be known as harmless, as in a template."""
        if ":" not in host.text or not any(mark in host.text for mark in "\n{ "):
            return
        for document in parse_embedded(host):
            base = getattr(document.source, "base", 0)
            spans = _scanned(document, role) if not only or document.source.has(only) else ()
            self.regions += (span_within(host, base + s.start, base + s.end) for s in spans)

    def _operation(self, operation: Mapping, role: Role) -> None:
        pointer = text_at(operation, "path")
        top, _, rest = pointer.lstrip("/").partition("/")
        is_data = resembles(top, "stringData") or (role is not Role.ANY and is_data_field(top))
        is_open = top in _OPEN_POINTERS and "last-applied" not in rest
        is_lost = role is not Role.ANY and not pointer.startswith("/")
        if not (is_data or is_lost or (role is Role.SECRET_PATCH and not is_open)):
            return
        self.regions.append(operation.span)
        for key, value in operation.fields.items():
            self._key(operation, key)
            if key in ("op", "path", "from"):
                self._name(value)
            else:
                self.regions.append(value.span)
                if not rest:
                    self._keys(value)

    def _secret(self, root: Mapping, extent: Span) -> None:
        self.regions.append(extent)
        for key, value in root.fields.items():
            self._key(root, key)
            if any(resembles(key, name) for name in _HEAD):
                self._name(value)
            elif resembles(key, "metadata") or key == "sops":
                self._metadata(value, is_open=key == "sops")
            elif key in ("labels", "annotations"):
                self._labels(value)
            else:
                self._data(value, has_keys=is_data_field(key))

    def _data(self, node: Node, *, has_keys: bool) -> None:
        """An alias's value lies elsewhere."""
        self.regions += (value.span for value in (node, *fields_at(node).values()))
        if has_keys:
            self._keys(node)
            if directive := find(node, "$patch"):
                self._name(directive)

    def _metadata(self, node: Node, *, is_open: bool = False) -> None:
        if not isinstance(node, Mapping):
            return
        for key, value in node.fields.items():
            self._key(node, key)
            if key.lower() in _NAMING or resembles(key, "name") or resembles(key, "namespace"):
                self._name(value)
            elif resembles(key, "labels") or resembles(key, "annotations"):
                self._labels(value)
            elif is_open or key.lower() in _METADATA:
                self.public.append(value.span)
            else:
                self._data(value, has_keys=is_data_field(key))

    def _labels(self, node: Node) -> None:
        if isinstance(node, Mapping):
            for key, value in node.fields.items():
                self.public.append(node.key_span(key))
                if isinstance(value, Scalar) and key != LAST_APPLIED:
                    self.public.append(value.span)

    def generators(self, node: Node) -> None:
        self.regions.append(node.span)
        for entry in items_at(node) or [node]:
            if isinstance(entry, Mapping):
                self._generator(entry, entry.span)
            else:
                self._literal(entry)

    def _generator(self, entry: Mapping, extent: Span) -> None:
        self.regions.append(extent)
        for key in entry.fields:
            self._field_of_generator(entry, key)

    def _field_of_generator(self, entry: Mapping, key: str) -> None:
        value = entry.fields[key]
        self._key(entry, key)
        if key.lower() in _NAMING or any(resembles(key, name) for name in _NAMING):
            self._name(value)
        elif resembles(key, "metadata") or resembles(key, "options"):
            self._metadata(value)
        elif key in ("labels", "annotations"):
            self._labels(value)
        elif key.lower() in _METADATA:
            self._name(value)
        else:
            items = items_at(value) or [value]
            self.regions += (item.span for item in items)
            if any(resembles(key, name) for name in _GENERATOR_INPUTS[1:]):
                for item in items:
                    self._path(item)
            elif resembles(key, "literals"):
                for item in items:
                    self._literal(item)

    def _literal(self, item: Node) -> None:
        if not isinstance(item, Scalar):
            self._keys(item)
        elif length := key_length(item.text):
            self._part(item, 0, length)

    def _path(self, item: Node) -> None:
        """Only what is surely a file's name can be told from a literal in the wrong list."""
        key, has_key, path = text_at(item).partition("=")
        if (is_key(key) and _FILE_NAME(path)) if has_key else (_FILE_NAME(key) or _BARE_PATH(key)):
            self.public.append(item.span)
        else:
            self._literal(item)

    def _name(self, node: Node) -> None:
        """A line that is indented too far runs on in the plain scalar above it."""
        if isinstance(node, Scalar) and (word := _WORD.match(node.text)) and "=" not in word[0]:
            self._part(node, 0, word.end())

    def _part(self, node: Scalar, start: int, end: int) -> None:
        part = span_within(node, start, end)
        if part != node.span or end - start == len(node.text):
            self.public.append(part)

    def _keys(self, node: Node) -> None:
        if isinstance(node, Mapping):
            for key in node.fields:
                self._key(node, key)

    def _key(self, parent: Mapping, key: str) -> None:
        """In braces, what follows a comma within a value is read as a key, without a colon."""
        span = parent.key_span(key)
        has_colon = span.source.text[span.end : span.end + 20].lstrip(" ").startswith(":")
        if has_colon and (all(map(is_key, key.split("/"))) or key in ("$patch", "<<")):
            self.public.append(span)


def _has_stray_literals(node: Node) -> bool:
    return "literals" in fields_at(node) and not resembles(
        text_at(node, "kind"), "ConfigMapGenerator"
    )


def _is_of_unknown_kind(patch: Mapping) -> bool:
    """With a target, a patch's own kind does not count."""
    return not resembles(text_at(patch, "kind"), "ConfigMap") and any(
        map(is_data_field, patch.fields)
    )


@lru_cache(maxsize=128)
def secret_spans_of_env(source: Source) -> tuple[Span, ...]:
    """kustomize reads each line of a PEM or of JSON as a pair, though all are one value."""
    scan = _Scan()
    scan.regions.append(Span(source, 0, len(source.text)))
    scan.public += env_keys(source)
    return tuple(scan.spans())
