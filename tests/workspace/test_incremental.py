"""After any edits, saves, creations, deletions and interruptions, the result equals a cold one.

Set KUSTOMIZE_LS_INCREMENTAL_EXAMPLES for a long run.
"""

import itertools
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kustomize_engine.build.entry_points import build_of
from kustomize_engine.build.output import stream_of
from kustomize_engine.build.project import entry_points
from kustomize_engine.rules.diagnostics import diagnostics_of
from kustomize_engine.rules.registry import all_rules
from kustomize_engine.workspace.files import Workspace, content
from kustomize_ls.lsp.engine_thread import Interrupted
from tests.support.projects import Sample, split_files

EXAMPLES = int(os.environ.get("KUSTOMIZE_LS_INCREMENTAL_EXAMPLES", "150"))


def files_under(root):
    paths = (path for path in root.rglob("*") if path.is_file())
    return {str(path.relative_to(root)): path.read_text() for path in sorted(paths)}


# Each project comes with another version of its files, to edit towards.
PROJECTS = [
    *(
        (files_under(case / "broken"), files_under(case / "fixed"))
        for case in sorted((Path(__file__).parents[1] / "cases").iterdir())
    ),
    *((split_files(r.broken)[0], split_files(r.mended)[0]) for r in all_rules().values()),
]


def outcome(workspace, project):
    roots = entry_points(workspace, project)
    builds = [build_of(workspace, root) for root in roots]
    found = [
        (d.code, d.location, d.message_in(project), [(s.locate(), text) for s, text in d.related])
        for d in diagnostics_of(workspace, project, roots)
    ]
    return roots, [None if b.problems else stream_of(b.resources) for b in builds], found


def edited(draw, text, versions):
    lines = text.splitlines(keepends=True) or [""]
    at = draw(st.integers(0, len(lines) - 1))
    spare = [line for version in versions for line in version.splitlines(keepends=True)]
    middles = [
        "",
        lines[at] * 2,
        f"# note\n{lines[at]}",
        f"---\n{lines[at]}",
        lines[at][:-2] + "\n",
    ]
    middle = draw(st.sampled_from(middles) | st.sampled_from(spare or middles))
    changed = "".join([*lines[:at], middle, *lines[at + 1 :]])
    return draw(st.sampled_from([changed, *versions, f"{text}\n", f"# top\n---\n{text}"]))


def change(draw, sample, name, versions):
    workspace, path = sample.workspace, sample.path(name)
    now = content(workspace, path)
    text = edited(draw, now if isinstance(now, str) else "", versions)
    action = draw(st.sampled_from(["type"] * 4 + ["write", "save", "close", "delete", "rmtree"]))
    if action == "type" and os.path.isdir(os.path.dirname(path)):
        workspace.set_buffer(path, text)
    elif action in ("write", "save"):
        sample.write(name, workspace.buffers.get(path, text) if action == "save" else text)
    elif action == "close":
        workspace.set_buffer(path, None)
    elif action == "delete" and os.path.exists(path):
        os.remove(path)
        workspace.refresh(path)
    elif action == "rmtree" and os.path.dirname(name):
        shutil.rmtree(os.path.dirname(path), ignore_errors=True)
        list(workspace.poll())


def interrupt(sample, after):
    calls = itertools.count()

    def checkpoint():
        if next(calls) >= after:
            raise Interrupted

    sample.workspace.checkpoint = checkpoint
    with suppress(Interrupted):
        outcome(sample.workspace, sample.project)
    sample.workspace.checkpoint = lambda: None


@settings(
    max_examples=EXAMPLES, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.data())
def test_the_incremental_result_equals_a_cold_one(data):
    draw = data.draw
    sides = PROJECTS[draw(st.integers(0, len(PROJECTS) - 1))]
    with tempfile.TemporaryDirectory() as root:
        sample = Sample(root, sides[0])
        outcome(sample.workspace, sample.project)
        for _ in range(8):
            name = draw(st.sampled_from(sorted({*sides[0], *sides[1]})))
            change(draw, sample, name, [side[name] for side in sides if name in side])
            if draw(st.booleans()):
                interrupt(sample, draw(st.integers(0, 40)))
            if draw(st.integers(0, 3)) == 0:
                sample.workspace.release_stale()
                continue
            cold = Workspace()
            cold.buffers.update(sample.workspace.buffers)
            assert outcome(sample.workspace, sample.project) == outcome(cold, sample.project)
