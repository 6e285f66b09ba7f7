"""Puts what each entry point says into one popup: all headlines first, equal ones grouped."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain, zip_longest
from typing import NamedTuple

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.analysis.usage import Usage
from kustomize_engine.analysis.wording import short_labels
from kustomize_engine.ide.grouping import largest_groups, members
from kustomize_engine.ide.hover.markdown import code, paragraphs
from kustomize_engine.model.build import Build

_MOST_DETAILS = 3

# The objects that an answer names, by the label of their entry point.
Places = dict[str, list[str]]


class Answer(NamedTuple):
    """Both are Markdown. The headline is one line, and reads well with "in prod" after it.

    One that `is_dull`, such as a value that stays as written, is listed after the others.
    `subjects` are the objects that it holds for, where an entry point has several.
    """

    headline: str
    details: str = ""
    is_dull: bool = False
    subjects: tuple[str, ...] = ()

    def redacted(self, build: Build) -> Answer:
        redact = build.secrets.redact
        subjects = tuple(map(redact, self.subjects))
        return Answer(redact(self.headline), redact(self.details), self.is_dull, subjects)


def popup_text(usage: Usage, ask: Callable[[Build], Iterable[Answer]]) -> str:
    headlines: dict[str, Places] = {}
    details: dict[str, Places] = {}
    short = short_labels([user.label for user in usage.users])
    answers = [
        (short[user.label], answer.redacted(user.build))
        for user in usage.users
        for answer in ask(user.build)
    ]
    variety = Counter(label for label, _ in {(label, a.headline) for label, a in answers})
    for label, answer in answers:
        subjects = answer.subjects if variety[label] > 1 else ()
        headlines.setdefault(answer.headline, {}).setdefault(label, []).extend(subjects)
        if answer.details:
            details.setdefault(answer.details, {}).setdefault(label, []).extend(answer.subjects)
    if not headlines:
        return ""
    notable = {answer.headline for _, answer in answers if not answer.is_dull}
    kept, rest = largest_groups(headlines, lambda headline: headline not in notable)
    lines = [f"{headline} in {_places(headlines[headline])}" for headline in kept]
    summary = "\n".join(f"- {line}" for line in filter(None, [*lines, rest]))
    summary = lines[0] + " (pinned)" * usage.is_pinned if len(lines) == 1 else summary
    is_common = list(details.values()) == [{label: [] for label in variety}]
    sections = [
        text if is_common else paragraphs(f"In {_places(details[text])}:", text)
        for text in _examples(kept, [answer for _, answer in answers])
    ]
    is_cut = bool(rest) or len(details) > len(sections)
    return paragraphs(summary, *sections, _footnote(usage, short, is_cut))


def _examples(headlines: list[str], answers: list[Answer]) -> list[str]:
    """The details to show: one for each headline, before any gets a second."""
    own = [[a.details for a in answers if a.details and a.headline == one] for one in headlines]
    in_turns = chain.from_iterable(zip_longest(*map(dict.fromkeys, own)))
    return list(dict.fromkeys(filter(None, in_turns)))[:_MOST_DETAILS]


def _places(places: Places) -> str:
    return members(
        [
            f"{code(label)} ({listed(subjects)})" if subjects else code(label)
            for label, subjects in places.items()
        ]
    )


def _labels(labels: Iterable[str]) -> str:
    return listed([code(label) for label in labels])


def _footnote(usage: Usage, short: dict[str, str], is_cut: bool) -> str:
    notes = []
    if failing := [short[user.label] for user in usage.users if user.build.problems]:
        notes.append(f"Only a part of {_labels(failing)} could be built.")
    if is_cut and len(usage.users) > 1:
        notes.append("Pin an entry point to see it alone.")
    return " ".join(notes)
