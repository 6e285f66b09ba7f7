"""The words in which the tables are written."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from kustomize_engine.analysis.validation.builtin.values import UnknownValueError, Value
from kustomize_engine.analysis.validation.violations import Fault, may_be_filled_in
from kustomize_engine.yaml.nodes import Mapping, Sequence
from kustomize_schemas.constraints import listed_words
from kustomize_schemas.formats import FORMATS

Check: TypeAlias = Callable[[Value], None]


def run(check: Check, value: Value) -> None:
    try:
        check(value)
    except UnknownValueError:
        return


def all_of(*checks: Check) -> Check:
    def check(value: Value) -> None:
        for one in checks:
            run(one, value)

    return check


class _Field(NamedTuple):
    check: Check
    is_required: bool


def required(*checks: Check) -> _Field:
    """Neither left out, nor empty text or an empty list."""
    return _Field(all_of(*checks), is_required=True)


def even_blank(*checks: Check) -> _Field:
    """It may be left out, but empty text does not count as that."""
    return _Field(all_of(*checks), is_required=False)


def struct(*of_whole: Check, **of_fields: Check | _Field) -> Check:
    """Checks of a map as a whole, and of each field that is set."""
    needed = [name for name, f in of_fields.items() if isinstance(f, _Field) and f.is_required]

    def check(value: Value) -> None:
        fields = value.fields
        for name in fields:
            if (of_field := of_fields.get(name)) is None:
                continue
            field = value[name]
            if not isinstance(of_field, _Field):
                if field:
                    run(of_field, field)
            elif field or (field.exists and not of_field.is_required):
                run(of_field.check, field)
        for name in needed:
            if not value[name]:
                value[name].is_missing()
        for one in of_whole:
            run(one, value)

    return check


def needs(names: str) -> Check:
    return struct(**dict.fromkeys(names.split(), required()))


def each(*checks: Check) -> Check:
    def check(value: Value) -> None:
        for item in value.items:
            for one in checks:
                run(one, item)

    return check


def each_entry(*checks: Check) -> Check:
    def check(value: Value) -> None:
        for entry in value.entries:
            for one in checks:
                run(one, entry)

    return check


def until(minor: int, check: Check) -> Check:
    """The release after this one accepts more."""
    return lambda value: check(value) if value.subject.minor <= minor else None


def since(minor: int, check: Check) -> Check:
    return lambda value: check(value) if value.subject.minor >= minor else None


def by(name: str, cases: dict[str, Check], otherwise: Check | None = None) -> Check:
    """More checks of a map, by the text of one field. A key may list several texts."""
    by_text = {text: case for texts, case in cases.items() for text in texts.split(" ")}

    def check(value: Value) -> None:
        if case := by_text.get(value[name].text, otherwise):
            refusals = value.subject.refusals
            known = len(refusals)
            run(case, value)
            # A patch that changed only the deciding field is to blame for what follows from it.
            refusals[known:] = [
                found._replace(paths=(*found.paths, value[name].path)) for found in refusals[known:]
            ]

    return check


# Single values


def shaped(name: str) -> Check:
    """`name` is a key of `FORMATS`."""
    shape = FORMATS[name]
    complaint = f"is not {shape.noun}: {shape.rule}"

    def check(value: Value) -> None:
        if isinstance(value.node, Mapping | Sequence):
            return
        text = value.written
        if shape.accepts(value.data if shape.number else text) or may_be_filled_in(text, shape):
            return
        if shape.is_name:
            value.refuse(Fault.BAD_NAME, f"{{value}} {complaint}")
        else:
            value.is_invalid(complaint)

    return check


def keyed(name: str) -> Check:
    """The key under which a value lies."""
    shape = FORMATS[name]

    def check(entry: Value) -> None:
        if not shape.accepts(entry.name):
            entry.refuse(Fault.BAD_KEY, f"is not {shape.noun}: {shape.rule}")

    return check


def text_that(test: Callable[[str], object], requirement: str) -> Check:
    return lambda value: None if test(value.text) else value.is_invalid(requirement)


def starting(*starts: str) -> Check:
    requirement = f"must start with {listed_words(starts, 'or')}"
    return text_that(lambda text: text.startswith(starts), requirement)


def one_of(words: str, circumstance: str = "") -> Check:
    choices = tuple(words.split())
    message = f"{{field}} must be {listed_words(choices, 'or')} {circumstance}".rstrip()

    def check(value: Value) -> None:
        if value.text not in choices:
            value.refuse(Fault.BAD_VALUE, message, choices=choices)

    return check


def between(least: int, most: int) -> Check:
    requirement = f"must be from {least:,} to {most:,}"
    return lambda value: None if least <= value.number <= most else value.is_invalid(requirement)


def at_least(least: int) -> Check:
    requirement = f"must be at least {least}" if least else "must not be negative"
    return lambda value: None if value.number >= least else value.is_invalid(requirement)


def positive_quantity(value: Value) -> None:
    if value.quantity <= 0:
        value.is_invalid("must be more than 0")


def unsigned_quantity(value: Value) -> None:
    if value.quantity < 0:
        value.is_invalid("must not be negative")


def forbidden(circumstance: str) -> Check:
    return lambda value: value.conflicts(f"cannot be set {circumstance}")


def without(names: str, circumstance: str) -> Check:
    return struct(**dict.fromkeys(names.split(), forbidden(circumstance)))


# Fields of one map


def at_most_one(what: str, names: str) -> Check:
    choices = names.split()

    def check(value: Value) -> None:
        fields = value.fields
        given = [value[name] for name in choices if name in fields and value[name]]
        if len(given) > 1:
            message = f"{what} cannot have both '{given[0].name}' and '{given[1].name}'"
            given[0].refuse(Fault.EXCLUSIVE, message, given[1])

    return check


def at_least_one(what: str, names: str, wanted: str = "") -> Check:
    choices = tuple(names.split())
    message = f"{what} needs {wanted or listed_words(choices, 'or')}"

    def check(value: Value) -> None:
        if not any(value[name] for name in value.fields if name in choices):
            value.refuse(Fault.MISSING_FIELD, message)

    return check


def exactly_one(what: str, names: str, wanted: str = "") -> Check:
    return all_of(at_least_one(what, names, wanted), at_most_one(what, names))


def not_above(lower: Value, upper: Value) -> None:
    if lower and upper and lower.quantity > upper.quantity:
        lower.refuse(Fault.CONFLICT, f"'{lower.name}' is above '{upper.name}'", upper)


# Lists


def at_most(count: int) -> Check:
    requirement = f"can have at most {count} item{'s' * (count != 1)}"
    return lambda value: None if len(value.items) <= count else value.is_invalid(requirement)


def star_alone(listed: Value) -> None:
    if len(listed.items) > 1 and any(item.written == "*" for item in listed.items):
        listed.conflicts("cannot have '*' beside other items")


def no_repeats(items: Iterable[Value], message: str, name: str = "", *more: str) -> None:
    """Among the items, or their fields of these names. Equal placeholders get equal values."""
    seen: dict[tuple[str, ...], Value] = {}
    for item in items:
        value = item[name] if name else item
        first = seen.setdefault((value.written, *(item[other].written for other in more)), value)
        if first is not value and (value.written or (value.exists and not name)):
            value.refuse(Fault.REPEATED_ITEM, message, first)


def unique(message: str = "{value} is listed twice", *names: str) -> Check:
    return lambda value: no_repeats(value.items, message, *names)


NOT_NEGATIVE = at_least(0)
POSITIVE = at_least(1)
DNS_LABEL = shaped("dns-label")
SUBDOMAIN = shaped("dns-subdomain")
LETTER_LABEL = shaped("dns-1035-label")
QUALIFIED_NAME = shaped("qualified-name")
LABEL_KEY = shaped("label-key")
LABEL_VALUE = shaped("label-value")
PATH_SEGMENT = shaped("path-segment")
PORT = shaped("port")
IP = shaped("ip")
NOT_EMPTY = text_that(bool, "must not be empty")
