"""What several commands share: flags, and text that is safe for a terminal."""

from __future__ import annotations

import argparse
import os
import re

from kustomize_engine.build.options import Options
from kustomize_engine.yaml.spans import Location

_ROOT_ONLY, _UNRESTRICTED = "LoadRestrictionsRootOnly", "LoadRestrictionsNone"
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def add_build_flags(parser: argparse.ArgumentParser) -> None:
    """The flags of `kustomize build` that change what is built."""
    parser.add_argument(
        "--load-restrictor",
        choices=(_ROOT_ONLY, _UNRESTRICTED),
        help=f"with {_UNRESTRICTED}, files may lie outside their kustomization's directory",
    )


def options_from(arguments: argparse.Namespace) -> Options:
    return Options(root_only=arguments.load_restrictor != _UNRESTRICTED)


def printable(text: str) -> str:
    """Users' text on one line, unable to steer the terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def relative(path: str) -> str:
    try:
        return os.path.relpath(path).replace(os.sep, "/")
    except ValueError:  # On another drive.
        return path


def place(location: Location) -> str:
    return f"{relative(location.path)}:{location.start.line + 1}:{location.start.column + 1}"
