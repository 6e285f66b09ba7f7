"""Puts what each entry point says into one popup: all headlines first, equal ones grouped."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kustomize_engine.build.finish import Build
from kustomize_engine.queries.hover.markdown import bullets, code, paragraphs
from kustomize_engine.queries.usage import Usage
from kustomize_engine.queries.wording import counted
from kustomize_engine.rules.suggest import listed

_MOST_DETAILS = 3


class Answer(NamedTuple):
    """Both are Markdown. The headline is one line, and reads well with "in prod" after it.

    One that `is_dull`, such as a value that stays as written, is listed after the others.
    """

    headline: str
    details: str = ""
    is_dull: bool = False


def combined(usage: Usage, ask: Callable[[Build], Iterable[Answer]]) -> str:
    headlines: dict[str, dict[str, None]] = {}
    details: dict[str, dict[str, None]] = {}
    answers = [(user.label, answer) for user in usage.users for answer in ask(user.build)]
    for label, answer in sorted(answers, key=lambda pair: pair[1].is_dull):
        headlines.setdefault(answer.headline, {})[label] = None
        if answer.details:
            details.setdefault(answer.details, {})[label] = None
    if not headlines:
        return ""
    lines = [f"{headline} in {_labels(labels)}" for headline, labels in headlines.items()]
    summary = lines[0] + " (pinned)" * usage.is_pinned if len(lines) == 1 else bullets(lines, str)
    everyone = {label for label, _ in answers}
    is_common = len(details) == 1 and all(set(labels) == everyone for labels in details.values())
    sections = [
        text if is_common else paragraphs(f"In {_labels(labels)}:", text)
        for text, labels in list(details.items())[:_MOST_DETAILS]
    ]
    return paragraphs(summary, *sections, _footnote(usage, len(details) > _MOST_DETAILS))


def _labels(labels: Iterable[str]) -> str:
    return listed([code(label) for label in labels])


def _footnote(usage: Usage, is_cut: bool) -> str:
    notes = []
    if failing := [user.label for user in usage.users if user.build.problems]:
        notes.append(f"Only a part of {_labels(failing)} could be built.")
    if usage.unseen:
        notes.append(f"Up to {counted(usage.unseen, 'more entry point')} may use this file.")
    if usage.unseen or (is_cut and len(usage.users) > 1):
        notes.append("Pin an entry point to see it alone.")
    return " ".join(notes)
