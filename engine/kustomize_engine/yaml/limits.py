"""Bounds on input, each far above real use, so that no file can hang or crash the engine."""

from kustomize_engine.yaml.spans import LocatedError, Span

MAX_FILE_SIZE = 64 * 1024 * 1024
MAX_DOCUMENTS = 100_000

# A patch can hang one tree below another, and a walker spends up to three frames on a level:
# 2 * 3 * 128 stays inside Python's default stack of 1000. Deep CRDs reach about 40.
MAX_NESTING = 128

# What the aliases of one document may add: the characters of their scalars, plus NODE_SIZE a node.
MAX_ALIAS_EXPANSION = 16 * 1024 * 1024
NODE_SIZE = 16


def file_too_large(span: Span) -> LocatedError:
    return LocatedError(f"this file is larger than the limit of {MAX_FILE_SIZE >> 20} MiB", span)


def too_many_documents(span: Span) -> LocatedError:
    return LocatedError(f"this file has more documents than the limit of {MAX_DOCUMENTS:,}", span)


def nested_too_deeply(span: Span) -> LocatedError:
    return LocatedError(f"this value is nested deeper than the limit of {MAX_NESTING} levels", span)


def aliases_too_large(span: Span) -> LocatedError:
    limit = MAX_ALIAS_EXPANSION >> 20
    return LocatedError(f"aliases expand this document past the limit of {limit} MiB", span)
