"""A place in an object as the tables read it, and what they can say against it."""

from __future__ import annotations

from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from kustomize_engine.analysis.validation.plain import scalar_value
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.kubernetes.placeholders import is_placeholder, is_template
from kustomize_engine.kubernetes.workloads import text_set
from kustomize_engine.yaml.merges import MERGE
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Sequence
from kustomize_engine.yaml.scalars import is_null
from kustomize_schemas.formats import amount

_LONGEST_KEPT = 200
_is_short_placeholder = lru_cache(maxsize=4096)(is_placeholder)


class Refusal(NamedTuple):
    """`paths` take part in it, the likeliest culprit first, and need not exist.

    `message` holds no value, which may be secret, and no index, which a patch may shift. In it,
    `{field}` stands for the first path, `{holder}` for its parent, and `{value}` for its value.
    """

    fault: Fault
    message: str
    paths: tuple[Path, ...]
    choices: tuple[str, ...] = ()


class UnknownValueError(Exception):
    """A check has read a placeholder, or a value of the wrong type, and so cannot tell."""


class Subject(NamedTuple):
    """`root` has the defaults that `written` lacks. `minor` is the release: 34 for 1.34."""

    root: Mapping
    written: Mapping
    minor: int
    refusals: list[Refusal]


class Value:
    """What is absent or null reads as its zero value. Reading what is unknown ends the check."""

    __slots__ = ("node", "path", "subject")

    def __init__(self, node: Node | None, path: Path, subject: Subject) -> None:
        self.node = None if node is None or is_null(node) else node
        self.path = path
        self.subject = subject

    def __getitem__(self, name: str) -> Value:
        return Value(self.fields.get(name), (*self.path, name), self.subject)

    def __bool__(self) -> bool:
        """Whether it is set. An empty map, 0 and false are, but not empty text or an empty list."""
        if isinstance(self.node, Scalar):
            return bool(self.node.text)
        return bool(self.node.items) if isinstance(self.node, Sequence) else self.node is not None

    @property
    def exists(self) -> bool:
        return self.node is not None

    @property
    def is_default(self) -> bool:
        return not text_set(self.subject.written, *self.path)

    @property
    def name(self) -> str:
        return str(self.path[-1])

    @property
    def root(self) -> Value:
        return Value(self.subject.root, (), self.subject)

    @property
    def fields(self) -> dict[str, Node]:
        if isinstance(self.node, Mapping):
            return self.node.fields
        if self.node is None:
            return {}
        raise UnknownValueError

    @property
    def entries(self) -> list[Value]:
        """The values of a map, but for those under a key that is yet to be filled in."""
        return [self[name] for name in self.fields if name != MERGE and not is_template(name)]

    @property
    def items(self) -> list[Value]:
        if isinstance(self.node, Sequence):
            path, subject = self.path, self.subject
            return [Value(item, (*path, at), subject) for at, item in enumerate(self.node.items)]
        if self.node is None:
            return []
        raise UnknownValueError

    @property
    def written(self) -> str:
        """The text, placeholder or not."""
        return self.node.text if isinstance(self.node, Scalar) else ""

    @property
    def text(self) -> str:
        if self.node is None:
            return ""
        if not isinstance(self.node, Scalar):
            raise UnknownValueError
        text = self.node.text
        if _is_short_placeholder(text) if len(text) < _LONGEST_KEPT else is_template(text):
            raise UnknownValueError
        return text

    @property
    def texts(self) -> list[str]:
        return [item.text for item in self.items]

    @property
    def data(self) -> object:
        """A scalar with its JSON type."""
        return scalar_value(self.node) if self.text and isinstance(self.node, Scalar) else ""

    @property
    def number(self) -> int:
        if self.node is None:
            return 0
        if isinstance(self.node, Scalar) and type(number := scalar_value(self.node)) is int:
            return number
        raise UnknownValueError

    @property
    def is_true(self) -> bool:
        if self.node is None:
            return False
        if isinstance(self.node, Scalar) and isinstance(flag := scalar_value(self.node), bool):
            return flag
        raise UnknownValueError

    @property
    def is_false(self) -> bool:
        """Written as false, which is more than left out."""
        return self.exists and not self.is_true

    @property
    def quantity(self) -> Decimal:
        found = amount(str(self.data).strip()) if self.exists else Decimal(0)
        if found is None:
            raise UnknownValueError
        return found

    def refuse(
        self, fault: Fault, message: str, *others: Value, choices: tuple[str, ...] = ()
    ) -> None:
        paths = (self.path, *(other.path for other in others))
        self.subject.refusals.append(Refusal(fault, message, paths, choices))

    def is_invalid(self, requirement: str, *others: Value) -> None:
        self.refuse(Fault.BAD_VALUE, f"{{field}} {requirement}", *others)

    def conflicts(self, requirement: str, *others: Value) -> None:
        self.refuse(Fault.CONFLICT, f"{{field}} {requirement}", *others)

    def is_missing(self, circumstance: str = "", *others: Value) -> None:
        message = f"{{holder}} needs '{self.name}' {circumstance}"
        self.refuse(Fault.MISSING_FIELD, message.rstrip(), *others)
