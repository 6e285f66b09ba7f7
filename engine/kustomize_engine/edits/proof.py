"""Checks a plan by building everything that uses its files, before and after."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from kustomize_engine.analysis.wording import file_label
from kustomize_engine.edits.components import WithComponent, is_component
from kustomize_engine.edits.effects import (
    SAME_OUTPUT,
    Effect,
    certain_failures,
    changed_output,
    failures,
    is_any_mended,
)
from kustomize_engine.edits.plan import Plan, UnfitError, moved_root
from kustomize_engine.edits.trial import trial
from kustomize_engine.edits.unseen import unexpanded_around, unparsed_around
from kustomize_engine.edits.users import User, all_entry_points, repository_of, users_of
from kustomize_engine.model.build import Build
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.layout import Layout
from kustomize_engine.workspace.problems import Problem, Unknown
from kustomize_engine.workspace.settings import settings_file
from kustomize_engine.yaml.spans import Span

_BROKEN_TEXT = "yaml-syntax"

Rebuilt = list[tuple[User, Build]]


class Proof(NamedTuple):
    """Each is a clause for the user that quotes no value, or is empty.

    `harm` was seen to go against the stated effect. `doubt` says why not all could be seen.
    `change` is a difference in some output, whether or not the effect allows it.
    """

    harm: str = ""
    doubt: str = ""
    change: str = ""

    @property
    def holds(self) -> bool:
        return not self.reason

    @property
    def reason(self) -> str:
        return self.harm or self.doubt


def prove(
    workspace: Workspace,
    project: Project,
    plan: Plan,
    effect: Effect,
    *,
    witness: Callable[[Rebuilt], str] = lambda rebuilt: "",
    also: Iterable[User] = (),
) -> Proof:
    """Leaves the workspace as it was. `witness` may name a further harm, with the plan in place.

    It is tried on the users of its files, and `also` on others.
    """
    try:
        texts = plan.texts(workspace, repository_of(workspace, project))
    except UnfitError as error:
        return Proof(harm=str(error))
    users = users_of(workspace, project, (*plan.paths, *texts))
    known = {user.root for user in users}
    users += {user.root: user for user in also if user.root not in known}.values()
    doubts = {user.root: _doubt_about(workspace, project, user, effect) for user in users}
    unseen = _unseen_users(workspace, project, plan, users, effect)
    following = {user.root for user in users if effect.follows and effect.follows(user.root)}
    change, waits = "", ""
    rebuilt: Rebuilt = []
    with trial(workspace, texts, plan.moves):
        for user, after in _rebuilt(workspace, project, plan, users):
            where = f"in {_label(project, user.root)}, "
            # What it lacks would pass for a change, or a failure that it hides for mended.
            if waiting := _waiting(project, user.root, user.build, after):
                waits = waits or waiting
                continue
            if user.root in following:
                doubts[user.root] = ""
                if after is None or user.is_part:
                    continue
                if harm := _harm(project, user.build, after, effect, is_mended=True):
                    return Proof(harm=where + _redacted(harm, (user.build, after)))
                continue
            if after is None:
                return Proof(harm=f"{_label(project, user.root)} would no longer be deployed")
            rebuilt.append((user, after))
            if user.is_part and failures(user.build):
                continue
            mended = effect.mends and is_any_mended(certain_failures(user.build), after)
            builds = user.build, after
            if mended:
                doubts[user.root] = ""
            elif not change and (changed := changed_output(user.build, after)):
                change = where + _redacted(changed, builds)
            if harm := _harm(project, user.build, after, effect, is_mended=mended):
                return Proof(harm=where + _redacted(harm, builds), change=change)
            if not (mended or doubts[user.root] or user.build.problems):
                doubts[user.root] = gap_in(project, user.root, after, effect)
        if harm := witness(rebuilt):
            return Proof(harm=harm, change=change)
    return Proof(doubt=waits or next(filter(None, doubts.values()), unseen), change=change)


def _redacted(clause: str, builds: tuple[Build, Build]) -> str:
    """An object's name or a field's may have come from a Secret."""
    return builds[1].secrets.redact(builds[0].secrets.redact(clause))


def _doubt_about(workspace: Workspace, project: Project, user: User, effect: Effect) -> str:
    """Why a build cannot show all that an edit does to it."""
    root = user.root
    if user.is_part:
        return ""
    if isinstance(root, WithComponent):
        is_vacuous = not all(root.matches(workspace))
    else:
        is_vacuous = type(root) is EntryPoint and is_component(workspace, root.directory)
    if is_vacuous:
        name = _label(project, EntryPoint(root.roots(workspace)[-1]))
        return f"nothing lists the component {name}, so the objects that it is for are not known"
    return gap_in(project, root, user.build, effect)


def _unseen_users(
    workspace: Workspace, project: Project, plan: Plan, users: list[User], effect: Effect
) -> str:
    if effect.follows:  # They would include what is edited, and so be meant to follow.
        return ""
    for fault in unparsed_around(workspace, project, users):
        return f"{fault}, and may use this"
    # A move leaves every step as it is, so overrides have nothing new to work on.
    for spec in () if plan.moves else unexpanded_around(workspace, project, users):
        return (
            f"{_line(project, spec.span)} may deploy this with overrides,"
            " which need values from the cluster"
        )
    return ""


def gap_in(project: Project, root: EntryPoint, build: Build, effect: Effect = SAME_OUTPUT) -> str:
    """That a build fails or is partly unknown, as a doubt."""
    if waiting := _waiting(project, root, build):
        return waiting
    if failed := failures(build):
        return f"{_label(project, root)} does not build ({_cause(project, failed[0])})"
    for problem in build.problems:
        if isinstance(problem, Unknown) and not effect.is_moot(problem):
            return f"a part of {_label(project, root)} is left out ({_cause(project, problem)})"
    return ""


def _waiting(project: Project, root: EntryPoint, *builds: Build | None) -> str:
    for problem in (problem for build in builds if build for problem in build.pending):
        place = _line(project, problem.span)
        return f"helm or a plugin is still running for {_label(project, root)} (at {place})"
    return ""


def _harm(project: Project, before: Build, after: Build, effect: Effect, *, is_mended: bool) -> str:
    added = Counter(p.code for p in failures(after)) - Counter(p.code for p in failures(before))
    known = {problem.message for problem in before.problems}
    # Mending one failure may bring the next to light.
    may_reveal = effect.mends and is_any_mended(failures(before), after)
    for problem in sorted(after.problems, key=lambda problem: problem.message in known):
        is_excused = may_reveal and problem.code != _BROKEN_TEXT
        if problem.code in added and not isinstance(problem, Unknown) and not is_excused:
            return f"the build would fail ({_cause(project, problem)})"
    return "" if is_mended else effect.compare(before, after)


def _rebuilt(
    workspace: Workspace, project: Project, plan: Plan, users: list[User]
) -> Iterator[tuple[User, Build | None]]:
    """A deployment is looked for anew, as the plan may have changed its declaration."""
    layout = Layout(tuple(plan.moves.items()))
    root = layout.moved(project.root)
    if plan.moves:
        named = settings_file(workspace, root).settings.entry_points
        project = project._replace(
            root=root, settings=project.settings._replace(entry_points=named)
        )
    declared: dict[object, Deployment] = {}
    if any(isinstance(user.root, Deployment) for user in users):
        for found in all_entry_points(workspace, project):
            if isinstance(found, Deployment):
                declared |= dict.fromkeys(_identities(found, Layout()), found)
    for user in users:
        now: EntryPoint | None
        if isinstance(user.root, Deployment):
            identities = _identities(user.root, layout)
            now = next((declared[key] for key in identities if key in declared), None)
        else:
            now = replace(user.root, directory=moved_root(layout, user.root.directory))
            if isinstance(now, WithComponent):
                now = replace(now, component=moved_root(layout, now.component))
        yield user, build_of(workspace, now) if now else None


def _identities(deployment: Deployment, layout: Layout) -> list[object]:
    """Its names with those of its holders, or where it was renamed, their directories."""
    line = deployment.lineage
    home = moved_root(layout, [*deployment.holders()][-1].directory)
    names = tuple(member.name[:3] for member in line)
    files = tuple(layout.moved(member.name.file) for member in line)
    directories = tuple(moved_root(layout, member.directory) for member in line)
    return [(home, names, files), (names, files), (home, files, directories), (files, directories)]


def _cause(project: Project, problem: Problem) -> str:
    return f"{problem.code} at {_line(project, problem.span)}"


def _line(project: Project, span: Span) -> str:
    place = span.locate()
    return f"{file_label(place.path, project.root)}:{place.start.line + 1}"


def _label(project: Project, root: EntryPoint) -> str:
    label = project.label(root)
    return "the root" + label[1:] if label.partition(" ")[0] == "." else label
