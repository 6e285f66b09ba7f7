"""A build as text to read, in which each line knows the source that set it."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from collections.abc import Sequence as Items
from typing import Any, NamedTuple, TypeVar

from kustomize_engine.analysis.masking import MaskedObject, shown
from kustomize_engine.analysis.pairing import before_empty_affix
from kustomize_engine.analysis.wording import file_label, one_line
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.parsing import first_document
from kustomize_engine.workspace.problems import Problem, Unknown
from kustomize_engine.yaml.emit.key_order import sorted_keys
from kustomize_engine.yaml.emit.render import render
from kustomize_engine.yaml.json_text import json_fields
from kustomize_engine.yaml.merges import merged
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence, find, text_at
from kustomize_engine.yaml.parse.documents import parse
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.spans import LocatedError, Location, Span
from kustomize_engine.yaml.step_kinds import StepKind

T = TypeVar("T")

_MOST_PROBLEMS = 20


class Part(NamedTuple):
    """Whole lines. `origin` is the object that they render, or the place that they speak of.

    A line of a diff has no origin of its own: it is line number `line` of the parts in `side`.
    """

    text: str
    origin: Mapping | Span | None = None
    side: Items[Part] = ()
    line: int = 0


SEPARATOR = Part("---\n")


class Printer:
    """Keeps the text of each top-level field from one `turn` to the next.

    So a CRD is not rendered again when an edit only gives it another label.
    """

    def __init__(self, *, readable: bool = False) -> None:
        self._readable = readable
        self._kept: dict[Hashable, Any] = {}
        self._earlier: dict[Hashable, Any] = {}

    def turn(self) -> None:
        """Let go of what was not used since the last turn."""
        self._earlier, self._kept = self._kept, {}

    def kept(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = self._earlier[key] if key in self._earlier else compute()
        result: T = self._kept[key]
        return result

    def part(self, visible: MaskedObject) -> Part:
        root = visible.node
        try:
            fields = json_fields(root, top=True)
            texts = [self._field(root, key, fields[key]) for key in sorted_keys(fields)]
        except LocatedError as error:
            return comment(f"{visible.label} cannot be printed: {error.message}", error.span)
        return Part(self.kept(root, lambda: "".join(texts)), root)

    def _field(self, root: Mapping, key: str, value: Node) -> str:
        return self.kept(
            (key, value, root.flow),
            lambda: render(root.with_fields({key: value}), readable=self._readable),
        )


def comment(text: str, span: Span | None = None) -> Part:
    return Part(f"# {one_line(text)}\n", span)


def preview_of(
    build: Build, root: str, printer: Printer, only: Iterable[Resource] | None = None
) -> list[Part]:
    """What kustomize prints, but masked, and after the reasons why it would fail."""
    printer.turn()
    parts: list[Part] = []
    for resource in build.resources if only is None else only:
        parts += SEPARATOR, printer.part(shown(build, resource))
    if only is not None and not parts:
        parts += SEPARATOR, comment("This file defines or changes no object that is rendered here.")
    return [*failure_notes([build], root), *parts[1:]]


def fails(build: Build) -> bool:
    """Whether kustomize would, as far as is known."""
    return not all(isinstance(problem, Unknown) for problem in build.problems)


def failure_notes(builds: Items[Build], root: str) -> Iterator[Part]:
    problems = list(dict.fromkeys(problem for build in builds for problem in build.problems))
    if not problems:
        return
    opening = "This build fails" if any(map(fails, builds)) else "Not all of this can be evaluated"
    yield comment(f"{opening}. What follows is the part that could be rendered.")
    yield from _reasons(problems, root)


def typing_notes(builds: Items[Build], root: str, open_files: Container[str]) -> list[Part]:
    """To stand above an earlier text, while an open file does not parse or a program runs."""
    problems = dict.fromkeys(problem for build in builds for problem in build.problems)
    errors = [p for p in problems if p.code == "yaml-syntax" and p.span.path in open_files]
    if errors:
        opening = comment("This build fails. What follows is from before this syntax error.")
        return [opening, *_reasons(errors, root)]
    waiting = comment("Helm or a plugin is still running. What follows is from before that began.")
    return [waiting] if any(build.pending for build in builds) else []


def _reasons(problems: Items[Problem], root: str) -> Iterator[Part]:
    for problem in problems[:_MOST_PROBLEMS]:
        yield comment(f"{line_label(problem, root)}: {problem.message}", problem.span)
    if len(problems) > _MOST_PROBLEMS:
        yield comment(f"There are {len(problems) - _MOST_PROBLEMS} more problems.")


def line_label(problem: Problem, root: str) -> str:
    path, start, _ = problem.span.locate()
    return f"{file_label(path, root)}:{start.line + 1}:{start.column + 1}"


def source_of_line(parts: Iterable[Part], line: int) -> Location | None:
    """The text that set the value on a line of the joined parts. A `---` is the next object's."""
    for part in parts:
        count = part.text.count("\n")
        if line >= count or part is SEPARATOR:
            line -= count
        elif part.side:
            return source_of_line(part.side, part.line)
        elif isinstance(part.origin, Mapping):
            printed = first_document(parse("", part.text))
            if line < 0 or printed is None or printed.root is None:
                return part.origin.span.locate()
            return _source_within(printed.root, part.origin, line).locate()
        else:
            return part.origin.locate() if part.origin else None
    return None


def _source_within(printed: Node, node: Node, line: int) -> Span:
    """Descends the printed text and the object together, to the last thing that starts by then."""
    if isinstance(printed, Scalar):
        return _source_of_text(printed, before_empty_affix(node), line)
    whole, node = node, merged(node) if isinstance(node, Mapping) else node
    starts: Iterable[tuple[str | int, Node]] = (
        enumerate(printed.items) if isinstance(printed, Sequence) else printed.keys.items()
    )
    begun = [segment for segment, start in starts if _line_of(start) <= line]
    child, printed_child = (find(n, begun[-1]) if begun else None for n in (node, printed))
    if child is None or printed_child is None:
        return node.span
    if whole.write and find(whole.write.copied, begun[-1]) is child and (by := _replacer_of(whole)):
        return by
    if isinstance(node, Mapping) and _line_of(printed_child) > line:
        return node.key_span(str(begun[-1]))
    return _source_within(printed_child, child, line)


def _source_of_text(printed: Scalar, node: Node, line: int) -> Span:
    """Within a block, the very line of a script or of a generator's file."""
    into = line - _line_of(printed) - 1
    if printed.style != "|" or into < 0 or not isinstance(node, Scalar):
        return _replacer_of(node) or node.span
    lines = node.text.split("\n")
    # A replacement can write into the YAML or JSON in a string, and leave its other lines.
    if (by := _replacer_of(node)) and node.write:
        kept = text_at(node.write.replaced).split("\n")
        if set(lines[into : into + 1]).isdisjoint(kept):
            return by
    start = sum(len(text) + 1 for text in lines[:into])
    return span_within(node, start, start)


def _replacer_of(node: Node) -> Span | None:
    """The field path of the replacement that copied a value. Its own span is the original's."""
    step = node.write.step if node.write else None
    return step.span if step and step.kind is StepKind.FIELD_PATH else None


def _line_of(node: Node) -> int:
    return node.source.position(node.start).line
