"""The keys and values that a generator reads from `envs`, `literals` and `files`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from kustomize_engine.evaluate.load.loader import read_source
from kustomize_engine.evaluate.run import Run
from kustomize_engine.model.facts import EntryRole, Pair
from kustomize_engine.workspace.decode import scalar_at, scalars_at
from kustomize_engine.workspace.parsing import BYTE_ORDER_MARK
from kustomize_engine.workspace.problems import Problem, Related, failure
from kustomize_engine.yaml.nodes import Mapping, Scalar, string
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.spans import Source, Span

is_binary = re.compile("[\udc80-\udcff]").search

# kustomize silently stops reading an env file at a line this long.
MAX_ENV_LINE = 64 * 1024
_SPACE = "\t\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def load_pairs(run: Run, entry: Mapping, *, reads_env: bool) -> list[Pair]:
    """`reads_env` says whether the deprecated `env` counts: in a plugin's config it does not."""
    legacy = scalar_at(entry, "env") if reads_env else None
    sources = (
        ("envs", _from_env_file, [*scalars_at(entry, "envs"), *([legacy] if legacy else [])]),
        ("literals", _from_literal, scalars_at(entry, "literals")),
        ("files", _from_file, scalars_at(entry, "files")),
    )
    pairs: dict[str, Pair] = {}
    for field, read, items in sources:
        for item in items:
            with run:
                for key, value in read(run, item):
                    first = pairs.setdefault(key.text, Pair(key, value, field, item)).key
                    if first is not key or pairs[key.text].entry is not item:
                        message = f"This generator sets the key '{key.text}' twice"
                        related = (Related(first.span, "The first"),)
                        run.report(Problem("duplicate-generator-key", message, key.span, related))
    return list(pairs.values())


def _part(holder: Scalar, start: int, end: int) -> Scalar:
    return string(holder.text[start:end], span_within(holder, start, end))


def _from_literal(run: Run, item: Scalar) -> list[tuple[Scalar, Scalar]]:
    return run.reuse((_from_literal, item), lambda: [_split_literal(item)])


def _split_literal(item: Scalar) -> tuple[Scalar, Scalar]:
    key, equals, value = item.text.partition("=")
    if not key or not equals:
        raise failure("invalid-generator", "A literal must look like KEY=value", item.span)
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    return _part(item, 0, len(key)), _part(
        item, len(key) + 1 + is_quoted, len(item.text) - is_quoted
    )


def split_file_entry(item: Scalar) -> tuple[Scalar, Scalar]:
    """The key and the path of a `files` entry."""
    if "=" not in item.text:
        return string(posixpath.basename(item.text.rstrip("/")), item.span), item
    key, _, path = item.text.partition("=")
    if not key or not path or "=" in path:
        raise failure("invalid-generator", "A file must look like path or KEY=path", item.span)
    return _part(item, 0, len(key)), _part(item, len(key) + 1, len(item.text))


def _from_file(run: Run, item: Scalar) -> list[tuple[Scalar, Scalar]]:
    key, path = run.reuse((split_file_entry, item), lambda: split_file_entry(item))
    source = read_source(run, path, EntryRole.DATA)
    whole = Span(source, 0, len(source.text))
    return [(key, run.reuse((_from_file, source), lambda: string(source.text, whole)))]


def _from_env_file(run: Run, item: Scalar) -> list[tuple[Scalar, Scalar]]:
    source = read_source(run, item, EntryRole.ENV)
    return run.reuse((parse_env, source), lambda: list(parse_env(source)))


def parse_env(source: Source) -> Iterator[tuple[Scalar, Scalar]]:
    """Everything after the first `=` is the value: quotes, spaces and `#` too."""
    offset = int(source.text.startswith(BYTE_ORDER_MARK))
    for raw in source.text[offset:].split("\n"):
        line = raw.removesuffix("\r")
        end = offset + len(line)
        if len(raw.encode(errors="replace")) >= MAX_ENV_LINE:
            return
        if is_binary(line):
            message = "An env file must be UTF-8, and this line is not"
            raise failure("invalid-generator", message, Span(source, offset, end))
        text = line.lstrip(_SPACE)
        key, _, value = text.partition("=")
        if key and not key.startswith("#"):
            start = end - len(text)
            key_span = Span(source, start, start + len(key))
            yield string(key, key_span), string(value, Span(source, end - len(value), end))
        offset += len(raw) + 1
