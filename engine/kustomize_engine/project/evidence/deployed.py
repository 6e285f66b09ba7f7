"""What a repository's roots deploy, and so what they leave unused."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace

from kustomize_engine.project.flux.artifact import Artifact, Cause, exclusion_of
from kustomize_engine.project.gitops import globs
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import relative_path, way_down

_ON_PURPOSE = (Cause.IGNORE_FILE, Cause.IGNORE_FIELD, Cause.SPARSE)


@dataclass
class Deployed:
    """`reach` has the directories that any declaration builds, or is listed in.

    `live` has the ids of the roots and of all that they deploy, and `homes` the roots' directories.
    `tops` are the top folders that they deploy from, and `spare` those that nothing seems to use.
    `barren` has the directories whose declarations name only paths that are missing.
    `unfollowed` has the directories that a root may deploy in a way that we cannot render, and
    `patterns` such paths with `*` for each variable.
    `live_reach` has what the live ones build, and `applied` the files of their own declarations
    and of those that they deploy.
    `declared` has the directories that a declaration names which nothing renders, with its file.
    `skipped` has the kustomizations that Flux passes over, though it builds their parent.
    """

    root: str
    reach: set[str] = field(default_factory=set)
    live: set[str] = field(default_factory=set)
    homes: set[str] = field(default_factory=set)
    tops: set[str] = field(default_factory=set)
    spare: set[str] = field(default_factory=set)
    barren: set[str] = field(default_factory=set)
    unfollowed: set[str] = field(default_factory=set)
    patterns: set[str] = field(default_factory=set)
    live_reach: set[str] = field(default_factory=set)
    applied: set[str] = field(default_factory=set)
    declared: dict[str, str] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
    artifacts: set[Artifact] = field(default_factory=set)

    def top_of(self, path: str) -> str:
        return [self.root, *way_down(self.root, path)[1:2]][-1]

    def may_have(self, directory: str) -> bool:
        relative = relative_path(directory, self.root)
        if any(globs.matches(each, relative, across_slashes=True) for each in self.patterns):
            return True
        return not self.unfollowed.isdisjoint(way_down(self.root, directory))

    def may_name(self, directory: str) -> bool:
        """Like `may_have`, but a path that is all variable names no directory more than another."""
        return replace(self, patterns=self.patterns - {"*"}).may_have(directory)

    def answers_for(self, directory: str) -> bool:
        """Whether the roots would reach a directory if it were deployed."""
        if os.path.dirname(directory) == self.root and self.tops & self.reach:
            return True  # Each application has a top folder of its own.
        return self.top_of(directory) in self.tops or self.is_spare(directory)

    def is_spare(self, directory: str) -> bool:
        return self.top_of(directory) in self.spare

    def is_under_live(self, directory: str) -> bool:
        return not self.live_reach.isdisjoint(way_down(self.root, directory)[1:])

    def is_dropped_list(self, directory: str) -> bool:
        """Whether a kustomization of declarations lies below a root's, which leaves it out."""
        above = way_down(self.root, directory)[1:-1]
        is_below = any(each in self.homes and each in self.live_reach for each in above)
        return is_below and directory not in self.live_reach and directory not in self.homes

    def is_skipped(self, path: str) -> bool:
        return not self.skipped.isdisjoint(way_down(self.root, path))

    def is_beside_root(self, directory: str) -> bool:
        """Such as `clusters/staging`, which may be a cluster whose root lies elsewhere."""
        folders = {os.path.dirname(home) for home in self.homes} - {self.root}
        is_known = directory in self.barren or directory in self.live_reach
        return os.path.dirname(directory) in folders and not is_known

    def no_artifact_has(self, workspace: Workspace, directory: str) -> bool:
        """Whether every source of Flux is told to leave a directory out."""
        exclusions = [exclusion_of(workspace, each, directory) for each in self.artifacts]
        return bool(exclusions) and all(e and e.cause in _ON_PURPOSE for e in exclusions)
