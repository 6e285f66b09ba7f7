"""What the formats for people say alike. Each passes `quote`, which marks a user's text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from collections.abc import Sequence as Items
from dataclasses import dataclass
from itertools import pairwise

from kustomize_engine.analysis.pairing import common_length
from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.analysis.wording import counted
from kustomize_engine.ide.review.model import (
    Action,
    Change,
    FieldChange,
    ImageChange,
    Restart,
    Review,
    Target,
)

SIGNS = {
    Action.DELETED: "-",
    Action.RENAMED: "!",
    Action.MOVED: ">",
    Action.CHANGED: "~",
    Action.CREATED: "+",
}

_MOST_NAMES = 4
_MOST_ENTRY_POINTS = 10
_MOST_DELETED = 40
_MOST_RESTARTS = 12
_MOST_ROWS = 6
_MOST_LINES = 60
_MOST_MANIFESTS = 20
_WIDEST_LINE = 180
_WIDEST_PAIR = 80
_DIGEST = re.compile(r"(@sha256:[0-9a-f]{12})[0-9a-f]{52}")
_IS_IMAGE = re.compile(r"spec\.(?:initC|c)ontainers\.[^.]+\.image").fullmatch
_ENTRY_POINTS = {Action.CREATED: "New", Action.DELETED: "Gone"}


@dataclass
class Wording:
    """`is_whole` cuts nothing."""

    review: Review
    quote: Callable[[str], str]
    is_whole: bool

    def names(self, names: Iterable[str], most: int = _MOST_NAMES) -> str:
        unique = list(dict.fromkeys(names))
        is_short = self.is_whole or len(unique) == most + 1
        return listed(map(self.quote, unique), len(unique) if is_short else most)

    def totals(self) -> str:
        review, counts = self.review, self.review.counts
        if not review.differs:
            return f"No changes in {counted(review.compared, 'entry point')}."
        parts = ", ".join(f"{counts[one]} {one.value}" for one in Action if counts[one])
        if parts:
            objects = f"Objects: {parts}."
        elif review.not_shown:
            objects = "What changes cannot be shown."
        else:
            objects = "No rendered object changes."
        return (
            f"{objects} Entry points that differ: {len(review.entry_points)} of {review.compared}."
        )

    def entry_points(self) -> Iterator[str]:
        """Those that come, go or move."""
        every = self.review.entry_points
        for action, word in _ENTRY_POINTS.items():
            if labels := [one.label for one in every if one.action is action]:
                yield f"{word}: {self.names(labels)}"
        moves = [f"{one.former} → {one.label}" for one in every if one.action is Action.MOVED]
        if moves:
            yield f"Moved: {self.names(moves)}"

    def places(self, targets: Items[Target], most: int = _MOST_NAMES) -> list[str]:
        """Which objects in which entry points, in a row for each set of those."""
        shared = Counter(written for written, _ in {(t.written, t.label) for t in targets})
        homes: dict[str, dict[str, None]] = {}
        for target in targets:
            # One that each overlay renames goes by the name that they share.
            name = target.written if shared[target.written] > 1 else target.label
            homes.setdefault(name, {})[target.entry_point] = None
        rows: dict[tuple[str, ...], list[str]] = {}
        for name, labels in homes.items():
            rows.setdefault(tuple(labels), []).append(name)
        if len(rows) > _MOST_ROWS and not self.is_whole:
            rows = {tuple(target.entry_point for target in targets): list(homes)}
        return [
            f"{self.names(names, most)} in {self.names(labels, _MOST_ENTRY_POINTS)}"
            for labels, names in rows.items()
        ]

    def objects(self, change: Change) -> list[str]:
        """The name is all that is said of a deleted object, so more of those are listed."""
        is_deleted = change.action is Action.DELETED
        return self.places(change.targets, _MOST_DELETED if is_deleted else _MOST_NAMES)

    def verdict(self, change: Change) -> str:
        if change.action is Action.MOVED:
            return f"moved from {self.quote(change.origin)}"
        if change.action is Action.RENAMED:
            return "renamed, which makes a new object"
        return str(change.action.value)

    def image(self, image: ImageChange) -> str:
        old, new = (_DIGEST.sub(r"\1…", text) for text in image[:2])
        if not (old and new):
            return f"{self.quote(old or new)} ({'added' if new else 'removed'})"
        repository = re.sub(r"(:[^:/@]*)?(@.*)?$", "", old, count=1)
        is_same_repository = new.startswith((f"{repository}:", f"{repository}@"))
        version = new.removeprefix(repository).lstrip(":") if is_same_repository else new
        return f"{self.quote(old)} → {self.quote(version)}"

    def restarts(self) -> list[tuple[list[str], str]]:
        """The places that restart for each reason."""
        found: dict[str, list[Target]] = {}
        for restart in self.review.restarts:
            found.setdefault(self._reason(restart), []).extend(restart.targets)
        return [(self.places(targets, _MOST_RESTARTS), why) for why, targets in found.items()]

    def _reason(self, restart: Restart) -> str:
        hashes = f"the new hash of {self.names(restart.generated)}" * bool(restart.generated)
        others = [path for path in restart.fields if not _IS_IMAGE(path)]
        image = "a new image" * (len(others) < len(restart.fields))
        fields = self.names(path.removeprefix("spec.") for path in others)
        return "for " + ", and for ".join(filter(None, (image, hashes, fields)))

    def variety(self, change: Change) -> str:
        if not change.vary or not self._shows_manifests:
            return ""
        first = self.quote(change.targets[0].entry_point)
        return f"This is as in {first}. The others differ in {self.names(change.vary)}."

    def body(self, change: Change) -> list[str]:
        """Users' text. Each line starts with a sign, which is a space around a change."""
        lines = [line for field in change.fields for line in field_lines(field)]
        if change.manifest and self._shows_manifests:
            lines += (f"+ {line}" for line in change.manifest.yaml.split("\n"))
        if self.is_whole:
            return lines
        if len(lines) > _MOST_LINES + 1:
            lines[_MOST_LINES:] = [f"  … and {len(lines) - _MOST_LINES} more lines"]
        return _narrowed(lines)

    @property
    def _shows_manifests(self) -> bool:
        return self.is_whole or self._manifests <= _MOST_MANIFESTS

    def __post_init__(self) -> None:
        self._manifests = sum(bool(change.manifest) for change in self.review.changes)


def field_lines(field: FieldChange) -> Iterator[str]:
    """Each starts with a sign, or with a space around a change."""
    path, old, new, hunks, follows = field
    values = [(sign, value.yaml) for sign, value in (("-", old), ("+", new)) if value]
    is_short = all(
        value.json[0] not in "{[" or value.yaml in ("{}", "[]") for value in (old, new) if value
    ) and not any("\n" in text for _, text in values)
    if follows:
        yield f"~ {path}: takes the new hash of {follows}"
    elif not path:
        yield "~ something that is hidden"
    elif is_short and len(values) == 1:
        yield f"{values[0][0]} {path}: {values[0][1]}"
    elif is_short and old and new and len(old.yaml + new.yaml) <= _WIDEST_PAIR:
        yield f"~ {path}: {old.yaml} → {new.yaml}"
    else:
        yield f"{values[0][0] if len(values) == 1 else '~'} {path}:"
        yield from (f"{sign}   {line}" for sign, text in values for line in text.split("\n"))
        for at, hunk in enumerate(hunks):
            yield from ["    …"] * bool(at)
            yield from (f"{line[0]}   {line[1:]}" for line in hunk)


def _narrowed(lines: list[str]) -> list[str]:
    """A long line that gives way to another keeps the part where they begin to differ."""
    starts = [0] * len(lines)
    for at, (old, new) in enumerate(pairwise(lines)):
        if old[0] + new[0] == "-+" and max(len(old), len(new)) > _WIDEST_LINE:
            same = common_length(old[1:], new[1:])
            starts[at : at + 2] = [same - _WIDEST_LINE // 4] * 2 if same > _WIDEST_PAIR else (0, 0)
    moved = (
        f"{line[0]}   …{line[start:]}" if start else line
        for line, start in zip(lines, starts, strict=True)
    )
    return [line if len(line) <= _WIDEST_LINE else f"{line[: _WIDEST_LINE - 1]}…" for line in moved]
