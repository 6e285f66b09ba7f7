"""The kinds of evidence, in the order in which they are asked, and the guard that most need."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from kustomize_engine.rules.framework.lowering import (
    abandoned,
    absent,
    argo_setup,
    copies,
    dormant,
    excused,
    old_sync,
    old_toolchain,
    parked,
    partial,
    placeholders,
    rewritten,
    stray_crd,
    template,
    unseen,
)
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.rules.framework.registry import all_rules
from kustomize_engine.workspace.committed import is_as_committed
from kustomize_engine.workspace.crashes import logged_crash

_Kind = Callable[[Case], Excuse | None]


def _guarded(kind: _Kind, *must_be: Callable[[Case], bool]) -> _Kind:
    """No work in progress, no typo, and loud when new.

    `must_be` is asked first, so that a keystroke waits neither for the roots nor for the history.
    The typo is asked last, as that may work out a fix.
    """

    def guarded(case: Case) -> Excuse | None:
        excuse = kind(case) if all(holds(case) for holds in must_be) else None
        return replace(excuse, only_if_old=True) if excuse and not case.is_typo else None

    return guarded


def _file_unedited(case: Case) -> bool:
    return is_as_committed(case.workspace, case.path)


def _unedited(case: Case) -> bool:
    return _file_unedited(case) and not case.is_being_edited


def _settled(case: Case) -> bool:
    return case.is_settled


# A bare kind holds for new text too, or has a guard of its own.
_KINDS = (
    template.rendered_elsewhere,
    absent.not_checked_out,
    absent.not_downloaded,
    absent.locked,
    absent.sealed_whole,
    absent.written_first,
    _guarded(argo_setup.written_by_plugin, _settled),
    parked.archived,
    template.copied_elsewhere,
    parked.unused,
    _guarded(absent.on_another_branch, _settled),
    _guarded(copies.stale_declaration, _file_unedited),
    _guarded(placeholders.empty_on_purpose, _unedited),
    _guarded(placeholders.host_in_base, _settled),
    _guarded(abandoned.moved, _unedited),
    _guarded(abandoned.never_bootstrapped, _unedited),
    _guarded(copies.scrubbed_mirror, _unedited),
    _guarded(copies.scrubbed_text, _file_unedited),
    _guarded(rewritten.by_transformer, _settled),
    _guarded(partial.updates_existing, _unedited),
    old_toolchain.old_kustomize,
    partial.completed_by_deployer,
    old_toolchain.pinned_kubernetes,
    _guarded(old_toolchain.supported_kubernetes, _settled),
    _guarded(excused.suspended, _unedited, _settled),
    _guarded(stray_crd.not_installed, _settled),
    _guarded(excused.by_its_rule, _settled),
    excused.survivable,
    _guarded(excused.lived_with, _settled),
    _guarded(argo_setup.set_up_otherwise, _unedited, _settled),
    _guarded(unseen.fails_everywhere, _unedited),
    # These read the history, which costs most.
    _guarded(abandoned.runs_nothing, _settled),
    _guarded(absent.written_for_another_branch, _settled),
    _guarded(old_sync.superseded, _unedited),
    _guarded(abandoned.left_behind, _unedited),
    _guarded(dormant.forgotten, _unedited),
)


def excuse_for(case: Case) -> Excuse | None:
    if (rule := all_rules().get(case.code)) and rule.is_about_leaks:
        return None
    try:
        return next(filter(None, (kind(case) for kind in _KINDS)), None)
    except Exception as error:  # The finding is then told as it is.
        logged_crash("The search for evidence", error)
        return None
