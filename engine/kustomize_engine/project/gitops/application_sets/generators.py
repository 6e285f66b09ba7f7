"""Runs the generators of an ApplicationSet, as far as the repository tells what they give."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from kustomize_engine.kubernetes.label_selectors import Requirement
from kustomize_engine.project.gitops.application_sets.clusters import LOCAL, SECRET_TYPE, Fleet
from kustomize_engine.project.gitops.application_sets.git_generator import git_rows, missing_paths
from kustomize_engine.project.gitops.application_sets.parameters import (
    ANYTHING,
    Parameters,
    Row,
    flattened,
    has_unknown,
    normalize,
    overlaid,
    placeholder,
    requirements_of,
)
from kustomize_engine.project.gitops.application_sets.repository import Repository
from kustomize_engine.project.gitops.application_sets.templates import INVALID, Dialect, Filler
from kustomize_engine.project.gitops.go_templates.values import StringMap, data_of
from kustomize_engine.workspace.decode import flag_at, mapping_at, records_at, scalar_at, strings_at
from kustomize_engine.workspace.problems import BuildError, Problem, failure
from kustomize_engine.workspace.settings import Cluster
from kustomize_engine.yaml.merges import merged
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence, find, items_at, text_at
from kustomize_engine.yaml.parse.documents import parse_embedded
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.spans import LocatedError, Span

MOST_ROWS = 20_000  # Of one set, with those that nested generators give on the way.

_MOST_GUESSES = 16
_METADATA = ("metadata.labels.", "metadata.annotations.")


def kinds_of(generator: Mapping) -> list[str]:
    return [key for key in generator.fields if key != "selector" and mapping_at(generator, key)]


class Generators:
    """Raises BuildError where Argo CD refuses a generator, and LocatedError past a limit.

    `gaps` says, for each generator whose rows are not all known, why that is.
    """

    def __init__(self, dialect: Dialect, repository: Repository, fleet: Fleet) -> None:
        self.gaps: dict[Span, str] = {}
        self.problems: list[Problem] = []
        self._dialect = dialect
        self._repository = repository
        self._fleet = fleet
        self._count = 0

    def rows(self, generator: Mapping, kind: str) -> list[Row]:
        known: dict[str, Callable[[Mapping, Span], Iterable[Row]]] = {
            "list": self._list,
            "clusters": self._clusters,
            "git": self._git,
            "matrix": self._matrix,
            "merge": self._merge,
        }
        settings, span = mapping_at(generator, kind), generator.key_span(kind)
        if settings is None or kind not in known:
            return self._unknown(span, f"Only Argo CD can run the {kind} generator")
        requirements = requirements_of(find(generator, "selector"))
        found = []
        for row in known[kind](settings, span):
            self._count += 1
            if self._count > MOST_ROWS:
                raise LocatedError(f"These generators give more than {MOST_ROWS:,} results", span)
            if selected := _selected(row, requirements):
                found.append(selected)
        return found

    def _unknown(self, span: Span, reason: str) -> list[Row]:
        self.gaps[span] = reason
        return [ANYTHING]

    def _row(self, parameters: Parameters) -> Row:
        return Row(parameters if self._dialect.is_go else flattened(parameters))

    def _with_values(self, row: Row, settings: Mapping) -> Row:
        filler = Filler(row, self._dialect)
        values = StringMap({k: filler.text(v) for k, v in strings_at(settings, "values").items()})
        if not values:
            return row
        if not row.is_guess:
            self.problems += filler.problems
        return row._replace(parameters=row.parameters | self._row({"values": values}).parameters)

    def _list(self, settings: Mapping, span: Span) -> Iterator[Row]:
        for element in items_at(settings, "elements"):
            if not isinstance(element, Mapping):
                raise failure(INVALID, "An element must be a map of parameters", element.span)
            if not self._dialect.is_go:
                self.problems += _non_strings(element)
            yield self._row(data_of(element))._replace(origins=(element,))
        text = scalar_at(settings, "elementsYaml")
        if text is None or is_null(text):
            return
        if has_unknown(text.text) or text.text.startswith("{{"):
            yield from self._unknown(text.span, "Only Argo CD can fill in 'elementsYaml'")
            return
        for document in parse_embedded(text)[:1]:
            items = items_at(document.root)
            is_list = document.root is None or isinstance(document.root, Sequence)
            if document.error or not is_list or not all(isinstance(i, Mapping) for i in items):
                raise failure(INVALID, "'elementsYaml' must give a list of maps", text.span)
            yield from (Row(data_of(item)) for item in items)

    def _clusters(self, settings: Mapping, span: Span) -> list[Row]:
        fleet, requirements = self._fleet, requirements_of(find(settings, "selector"))
        chosen = {c: match for c in fleet.clusters if (match := _match(requirements, c))}
        rows = [
            self._of_cluster(cluster, is_open=fleet.may_be_patched)._replace(is_guess=row.is_guess)
            for cluster, row in chosen.items()
        ]
        has_local = any(cluster.server == LOCAL.server for cluster in fleet.clusters)
        if not requirements and not has_local and not fleet.is_whole:
            # It has no Secret, unless one was added by hand.
            rows.append(self._of_cluster(LOCAL, is_open=False)._replace(is_guess=True))
        # Other clusters are commonly added by hand, so the local one alone says nothing of them.
        telling = [c for c in chosen if c.server != LOCAL.server]
        if not fleet.is_whole and not telling:
            rows += self._any_cluster(requirements, is_spare=bool(chosen))
        if not fleet.is_whole and (not telling or any(has_unknown(c.name) for c in chosen)):
            self.gaps[span] = "The clusters are not known. Name them as `clusters` in the settings"
        rows = [self._with_values(row._replace(files=fleet.files), settings) for row in rows]
        if not flag_at(settings, "flatList"):
            return rows
        listed = placeholder("clusters") if span in self.gaps else [row.parameters for row in rows]
        return [Row({"clusters": listed})]

    def _any_cluster(self, requirements: list[Requirement], *, is_spare: bool) -> Iterator[Row]:
        """One for each way in which the selector fixes labels.

        Some cluster is meant. With `is_spare` a known one fits, so there need be no other.
        """
        choices = {r.key: r.values for r in requirements if r.operator == "in" and r.values}
        ways = list(itertools.islice(itertools.product(*choices.values()), _MOST_GUESSES + 1))
        is_choosy = any(requirement.key != SECRET_TYPE for requirement in requirements)
        for way in ways if len(ways) <= _MOST_GUESSES else [()]:
            labels = tuple(zip(choices, way, strict=False))
            cluster = Cluster(
                placeholder("name"), placeholder("server"), placeholder("project"), labels
            )
            row = self._of_cluster(cluster, is_open=True)
            yield row._replace(
                is_guess=is_spare or len(ways) > 1,
                awaits_cluster=is_choosy,
                supposes=frozenset({tuple(requirements)}),
            )

    def _of_cluster(self, cluster: Cluster, *, is_open: bool) -> Row:
        name = cluster.name
        metadata = {"labels": cluster.labels, "annotations": cluster.annotations}
        parameters = {
            "name": name,
            "nameNormalized": placeholder("name") if has_unknown(name) else normalize(name),
            "server": cluster.server,
            "project": cluster.project,
            "metadata": {field: StringMap(pairs) for field, pairs in metadata.items() if pairs},
        }
        return self._row(parameters)._replace(open=_METADATA if is_open else ())

    def _git(self, git: Mapping, span: Span) -> Iterator[Row]:
        rows, gap = git_rows(self._repository, git, span, is_go=self._dialect.is_go)
        self.problems += missing_paths(self._repository, git)
        if gap:
            self.gaps[span] = gap
        for row in rows:
            yield self._with_values(row, git)

    def _nested(self, generator: Mapping) -> list[Row]:
        kinds = kinds_of(generator)
        if len(kinds) != 1:
            span = generator.key_span(kinds[-1]) if kinds else generator.span
            raise failure(INVALID, "Each item here must have exactly one generator", span)
        return self.rows(generator, kinds[0])

    def _matrix(self, matrix: Mapping, span: Span) -> Iterator[Row]:
        parts = records_at(matrix, "generators")
        if len(parts) != 2:
            message = f"A matrix takes exactly 2 generators, not {len(parts)}"
            raise failure(INVALID, message, span)
        firsts = self._nested(parts[0])
        seconds: dict[Node, list[Row]] = {}
        for first in firsts:
            second = self._interpolated(parts[1], first, self._dialect.shared_by(len(firsts)))
            if second not in seconds:
                try:
                    seconds[second] = self._nested(second)
                except BuildError:
                    if not first.is_guess or second == parts[1]:
                        raise
                    continue  # It fails for a row that may not exist.
            for row in seconds[second]:
                both = _joined(row, first)
                if clash := not self._dialect.is_go and _clash(first.parameters, row.parameters):
                    if both.is_guess:
                        continue
                    message = f"Both generators give '{clash}', with different values"
                    raise failure(INVALID, message, span)
                yield both

    def _interpolated(self, generator: Mapping, row: Row, dialect: Dialect) -> Mapping:
        """The second generator of a matrix may use the parameters of the first.

        Its `values` may use its own too, and so may a generator that is nested in it.
        """

        def filled(node: Node, key: str) -> Node:
            if key == "template":
                return node
            if isinstance(node, Mapping) and key not in ("values", "matrix", "merge"):
                fields = {name: filled(child, name) for name, child in node.fields.items()}
                return node if fields == node.fields else node.with_fields(fields)
            filler = Filler(row, dialect, keeps_missing=not isinstance(node, Scalar | Sequence))
            result = filler.fill(node)
            if not row.is_guess:
                self.problems += filler.problems
            return result

        return mapping_at(filled(generator, "")) or generator

    def _merge(self, merge: Mapping, span: Span) -> Iterator[Row]:
        parts = records_at(merge, "generators")
        keys = [text_at(key) for key in items_at(merge, "mergeKeys")]
        if len(parts) < 2 or not keys:
            raise failure(INVALID, "A merge needs 'mergeKeys' and 2 or more generators", span)
        rows, *others = (self._nested(part) for part in parts)
        self._by_key(rows, keys, parts[0])
        for part, overrides in zip(parts[1:], others, strict=True):
            known, vague = self._by_key(overrides, keys, part)
            merged_rows = []
            for row in rows:
                key = _key_of(row, keys)
                if key in known:
                    merged_rows.append(_joined(row, known[key]))
                    continue
                # Whether these apply is not known, so each is tried, and so is none.
                possible = [o for o in (vague if key else overrides) if _may_be_one(row, o, keys)]
                tried = [row, *(_joined(row, override) for override in possible)]
                merged_rows += [r._replace(is_guess=True) for r in tried] if possible else tried
                if len(merged_rows) > MOST_ROWS:
                    break
            rows = merged_rows
        return iter(rows)

    def _by_key(
        self, rows: list[Row], keys: list[str], part: Mapping
    ) -> tuple[dict[str, Row], list[Row]]:
        """Those whose key is known, and the others."""
        known: dict[str, Row] = {}
        vague = []
        for row in rows:
            key = _key_of(row, keys)
            if key and key not in known:
                known[key] = row
            elif not key or self._fleet.is_scattered or row.open or not row.comes_with(known[key]):
                vague.append(row)
            else:
                message = f"Two results of this generator are alike in {', '.join(keys)}"
                raise failure(INVALID, f"{message}, and a merge refuses that", _first_key(part))
        return known, vague


def _non_strings(element: Mapping) -> Iterator[Problem]:
    fields = dict(merged(element).fields)
    if isinstance(values := fields.get("values"), Mapping):
        del fields["values"]
        fields |= {f"values.{key}": node for key, node in merged(values).fields.items()}
    for name, node in fields.items():
        if name == "values":
            yield Problem(INVALID, "'values' must be a map of strings", node.span)
        elif not isinstance(data_of(node), str):
            advice = "Quote it" if isinstance(node, Scalar) else "Set `goTemplate: true`"
            message = f"'{name}' is not a string, so Argo CD makes no Application. {advice}"
            yield Problem(INVALID, message, node.span if text_at(node) else element.key_span(name))


def _selected(row: Row, requirements: list[Requirement]) -> Row | None:
    labels = flattened(row.parameters) if requirements else {}
    for requirement in requirements:
        value = labels.get(requirement.key)
        is_unknown = row.may_have(requirement.key) if value is None else has_unknown(value)
        if is_unknown or has_unknown([*requirement.values]):
            row = row._replace(is_guess=True)
        elif not requirement.holds(labels):
            return None
    return row


def _match(requirements: list[Requirement], cluster: Cluster) -> Row | None:
    """A guess, where a label that decides it cannot be read."""
    return _selected(Row({SECRET_TYPE: "cluster", **dict(cluster.labels)}), requirements)


def _joined(base: Row, top: Row) -> Row:
    return Row(
        overlaid(base.parameters, top.parameters),
        tuple(sorted({*base.open, *top.open})),
        base.is_guess or top.is_guess,
        base.files + top.files,
        base.bound + top.bound,
        base.origins + top.origins,
        base.awaits_cluster or top.awaits_cluster,
        base.supposes | top.supposes,
        base.is_of_other_revision or top.is_of_other_revision,
    )


def _differ(one: Any, other: Any) -> bool:
    return one != other and not has_unknown([one, other])


def _clash(one: Parameters, other: Parameters) -> str:
    return next((key for key in one if key in other and _differ(one[key], other[key])), "")


def _key_values(row: Row, keys: list[str]) -> list[Any]:
    return [
        row.parameters.get(key, placeholder(key) if row.may_have(key) else None) for key in keys
    ]


def _key_of(row: Row, keys: list[str]) -> str:
    """Empty where it is not known."""
    values = _key_values(row, keys)
    return "" if has_unknown(values) else json.dumps(values, sort_keys=True, default=str)


def _first_key(generator: Mapping) -> Span:
    return generator.key_span(kinds_of(generator)[0])


def _may_be_one(row: Row, other: Row, keys: list[str]) -> bool:
    if any(map(_differ, _key_values(row, keys), _key_values(other, keys))):
        return False
    labels = {k: v for k, v in flattened(row.parameters).items() if k.startswith(_METADATA)}
    return not (labels and _clash(labels, flattened(other.parameters)))
