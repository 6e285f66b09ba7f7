"""What a plan says that it does to each build, and how that is checked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from kustomize_engine.evaluate.paths.field_path import spell
from kustomize_engine.model.build import Build
from kustomize_engine.model.writes import differences
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.workspace.problems import Problem, Unknown
from kustomize_engine.yaml.emit.render import render
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence
from kustomize_engine.yaml.spans import LocatedError

# Another machine, or other flags, may get past these.
_CIRCUMSTANTIAL = frozenset(
    (
        *("missing-file", "missing-kustomization", "missing-source-path", "unreadable-file"),
        *("file-outside-root", "external-failure", "fetch-failed", "limit-exceeded"),
    )
)
# These follow from the text of one file.
_OF_THE_TEXT = frozenset(("yaml-syntax", "wrong-config-type", "unknown-key", "duplicate-key"))


class Effect(NamedTuple):
    """Under every effect, what built must still build.

    `compare` is given a build before and after, and says for the user what may not change and
    did, or nothing. With `mends`, a build that cannot succeed as it is may change at will, if
    one of its failures goes. `is_moot` tells a part that is left out, but that the plan cannot
    affect. `follows` tells the builds that are meant to change, of which no more is asked.
    """

    compare: Callable[[Build, Build], str]
    mends: bool = False
    is_moot: Callable[[Unknown], bool] = lambda unknown: False
    follows: Callable[[EntryPoint], bool] | None = None


def failures(build: Build) -> list[Problem]:
    return [problem for problem in build.problems if not isinstance(problem, Unknown)]


def certain_failures(build: Build) -> list[Problem]:
    """Those that nothing unseen can cause: with one of them, it builds for nobody."""
    is_all_seen = not any(
        isinstance(problem, Unknown) or problem.code in _CIRCUMSTANTIAL
        for problem in build.problems
    )
    return [problem for problem in failures(build) if is_all_seen or problem.code in _OF_THE_TEXT]


def is_any_mended(problems: list[Problem], after: Build) -> bool:
    olds, news = (Counter((p.code, p.message) for p in each) for each in (problems, after.problems))
    return bool(olds - news)


def changed_output(before: Build, after: Build) -> str:
    """The first change, without its values."""
    olds, news = before.resources, after.resources
    if len(olds) != len(news):
        return f"the build would give {len(news)} objects instead of {len(olds)}"
    for old, new in zip(olds, news, strict=True):
        if prints_alike(old.node, new.node):
            continue
        changed = (p for p, a, b in differences(old.node, new.node) if not prints_alike(a, b))
        # A damaged Secret may have a value for a key.
        path = next(changed, ())[: 1 if old.id.kind == "Secret" else None]
        if old.id.kind != new.id.kind or not path:
            return f"{old.label} would change, or be printed in another place"
        return f"'{spell(path)}' of {old.label} would change"
    return ""


def prints_alike(old: Node | None, new: Node | None) -> bool:
    if old is None or new is None:
        return old is new
    try:
        return _is_copy(old, new) or render(old) == render(new)
    except LocatedError:
        return False


def _is_copy(old: Node, new: Node) -> bool:
    """Spares the printing of a large object, as the parts that two versions share are skipped."""
    if old is new or old.shape != new.shape:
        return old is new
    if isinstance(old, Scalar) and isinstance(new, Scalar):
        is_alike = (old.text, old.style, old.tag) == (new.text, new.style, new.tag)
        return is_alike and type(old) is type(new)
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        return old.flow == new.flow and all(
            olds.keys() == news.keys() and all(_is_copy(olds[key], news[key]) for key in olds)
            for olds, news in ((old.fields, new.fields), (old.keys, new.keys))
        )
    return (
        isinstance(old, Sequence)
        and isinstance(new, Sequence)
        and (old.flow, len(old.items)) == (new.flow, len(new.items))
        and all(map(_is_copy, old.items, new.items))
    )


SAME_OUTPUT = Effect(changed_output)
STILL_BUILDS = Effect(lambda before, after: "", mends=True)
