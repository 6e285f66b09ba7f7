"""What a user can choose, in a repository's settings file, on the command line or in an editor."""

from __future__ import annotations

from typing import NamedTuple


class Settings(NamedTuple):
    """`exclude` has gitignore patterns, and `entry_points` directories relative to the root."""

    root_only: bool = True
    kubernetes_version: str = ""
    severities: tuple[tuple[str, str], ...] = ()
    exclude: tuple[str, ...] = ()
    entry_points: tuple[str, ...] = ()
