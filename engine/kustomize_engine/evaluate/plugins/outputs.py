"""Takes what another program printed into a build."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator

from kustomize_engine.evaluate.generators.behavior import absorb
from kustomize_engine.evaluate.load.manifests import manifests_of
from kustomize_engine.evaluate.provenance import with_origin
from kustomize_engine.evaluate.run import Run
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.secrets.redaction import Redactor, words_in
from kustomize_engine.model.writes import type_of
from kustomize_engine.tools.program import ExternalError, NotInstalledError
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.problems import BuildError, Inputs, Unknown, failure
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence, Write, text_at, walk
from kustomize_engine.yaml.parse.documents import EmbeddedSource, parse_embedded
from kustomize_engine.yaml.spans import Span


class Output(Scalar):
    """Text that is in no file. Every place in it maps to the instruction that made it."""

    __slots__ = ()


def is_output(span: Span) -> bool:
    return isinstance(span.source, EmbeddedSource) and isinstance(span.source.host, Output)


@contextlib.contextmanager
def noting_inputs(inputs: Callable[[], Inputs]) -> Iterator[None]:
    """Where a program gives no output, a diff can still compare what it would be given."""
    try:
        yield
    except BuildError as error:
        if isinstance(error.problem, Unknown) or error.problem.code == "external-failure":
            error.problem.detail = inputs()
        raise


def as_build_error(
    error: ExternalError,
    span: Span,
    omission: Omission,
    given: Iterable[Node | None],
    names: Iterable[str] = (),
) -> BuildError:
    """The program may quote any value that it was `given`, and there is no telling which of them
    it would have put into a Secret. `names` are known to be none of those.
    """
    if isinstance(error, NotInstalledError):
        message = f"{error}, so this is left out"
        return BuildError(Unknown("not-evaluated", message, span, omission=omission))
    values = (text_at(node) for root in given if root for _, node in walk(root))
    public = {word for name in names for word in (name, *words_in(name))}
    message = Redactor(values, public.__contains__).redact(str(error))
    return failure("external-failure", message, span)


def still_running(what: str, span: Span) -> BuildError:
    message = f"{what}, so it is left out for now"
    return BuildError(Unknown("not-evaluated", message, span, omission=Omission.RUNNING))


def objects_in(run: Run, step: Instruction, output: bytes) -> tuple[Resource, ...]:
    text = output.decode(errors="surrogateescape")
    found = run.reuse(
        (Output, step, output), lambda: parse_embedded(Output(text, "", "", *step.span))
    )
    manifests = manifests_of(run.workspace, found)
    for problem in manifests.problems:
        message = f"The output is not Kubernetes YAML: {problem.message}"
        raise failure("external-failure", message, step.span)
    return manifests.resources


def add_generated(run: Run, step: Instruction, resource: Resource, origin: str) -> None:
    resource = with_origin(run, resource, origin)
    if resource.marks.behavior in ("merge", "replace") or not run.objects.holder_of(resource.key):
        absorb(run, step, resource)
    else:
        run.add([resource], step.span)


def grafted(
    old: Node | None, new: Node, history: Callable[[Node | None], tuple[Span, Write]]
) -> Node:
    """`new`, read back from text, but with the nodes of `old` wherever the value stayed.

    `history` gives the span and the write of a value that takes the place of an old one.
    """
    if isinstance(new, Scalar):
        if isinstance(old, Scalar) and (old.text, _type(old)) == (new.text, _type(new)):
            is_same = old.style == new.style
            return old if is_same else Scalar(new.text, new.style, _type(new), *old.span, old.write)
        span, write = history(old)
        return Scalar(new.text, new.style, _type(new), *span, write)
    if isinstance(new, Mapping):
        if not isinstance(old, Mapping):
            span, write = history(old)
            fields = {
                key: grafted(None, v, lambda _: (span, write)) for key, v in new.fields.items()
            }
            return Mapping(fields, {}, new.flow, *span, write)
        fields = {key: grafted(old.fields.get(key), v, history) for key, v in new.fields.items()}
        return old if fields == old.fields else old.with_fields(fields)
    if not isinstance(old, Sequence):
        span, write = history(old)
        items = [grafted(None, item, lambda _: (span, write)) for item in new.items]
        return Sequence(items, new.flow, *span, write)
    earlier = iter(old.items)
    items = [grafted(next(earlier, None), item, history) for item in new.items]
    return old if items == list(old.items) else old.with_items(items)


def _type(node: Scalar) -> str:
    return type_of(node) or type_of(Scalar(node.text, node.style, "", *node.span))
