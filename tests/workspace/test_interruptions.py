"""Typing that leaves no pause: what is cut short does not pile up, and is not all lost."""

import gc
from contextlib import suppress

import pytest

from kustomize_engine.model.resource import Resource
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.rules.framework.report import report_of
from kustomize_engine.workspace.memo import Memos, memoised
from kustomize_ls.lsp.engine_thread import Interrupted
from tests.support.estate import DEPLOYERS, estate

TOP = "top/kustomization.yaml"


def interrupt(*_):
    raise Interrupted


def versions_alive():
    gc.collect()
    return sum(type(each) is Resource for each in gc.get_objects())


@pytest.mark.parametrize(
    ("deployer", "reached", "is_half_typed"),
    [
        (None, "evaluate.layers.declare_variables", False),
        (None, "evaluate.layers.declare_variables", True),
        (None, "rules.framework.report._on_build", False),
        ("flux", "evaluate.layers.declare_variables", False),
        ("argocd", "evaluate.layers.declare_variables", False),
    ],
)
def test_interrupted_work_does_not_pile_up(sample, monkeypatch, deployer, reached, is_half_typed):
    files = estate(3) | ({"cluster/shop.yaml": DEPLOYERS[deployer]} if deployer else {})
    project = sample(files)
    workspace, path = project.workspace, project.path(TOP)
    roots = entry_points(workspace, project.project)
    [root] = [root for root in roots if deployer in (None, root.kind)]
    report_of(workspace, project.project, root)

    def type_on(numbers):
        for number in numbers:
            if is_half_typed:
                workspace.set_buffer(path, files[TOP].replace("images:", "half\nimages:"))
                build_of(workspace, root)
            workspace.set_buffer(path, files[TOP].replace("owner: web", f"owner: web{number}"))
            with monkeypatch.context() as patch, pytest.raises(Interrupted):
                patch.setattr(f"kustomize_engine.{reached}", interrupt)
                report_of(workspace, project.project, root)
        return versions_alive()

    warm = type_on(range(20))
    assert type_on(range(20, 40)) <= warm


def test_a_short_run_does_not_lose_what_a_longer_one_did():
    memos, done, reaches = Memos(), [], [3, 1, 0, 4, 2, 5]

    @memoised
    def part(_, number):
        done.append(("read", number))

    @memoised
    def whole(memos):
        reach = reaches.pop(0)
        for number in range(5):
            if number == reach:
                raise Interrupted
            part(memos, number)
            memos.reuse(number, lambda: done.append(("kept", number)))  # noqa: B023

    while reaches:
        with suppress(Interrupted):
            whole(memos)
    assert done == [(how, number) for number in range(5) for how in ("read", "kept")]
