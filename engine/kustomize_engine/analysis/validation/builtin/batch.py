"""Jobs and CronJobs."""

from __future__ import annotations

import re
from functools import cache
from itertools import pairwise

from kustomize_engine.analysis.validation.builtin.checks import (
    NOT_NEGATIVE,
    QUALIFIED_NAME,
    all_of,
    at_least_one,
    at_most,
    between,
    by,
    each,
    even_blank,
    exactly_one,
    forbidden,
    not_above,
    required,
    shaped,
    since,
    struct,
    text_that,
    without,
)
from kustomize_engine.analysis.validation.builtin.metadata import SELECTOR
from kustomize_engine.analysis.validation.builtin.pods import TEMPLATE
from kustomize_engine.analysis.validation.builtin.security import all_containers
from kustomize_engine.analysis.validation.builtin.values import UnknownValueError, Value
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_schemas.formats import FORMATS

_MOST_INDEXES = 100_000


def _ends(pod: Value) -> None:
    policy = pod["restartPolicy"]
    if policy.text != "Always":
        return
    if not policy.is_default:
        policy.refuse(Fault.BAD_VALUE, "A Job's 'restartPolicy' must be 'OnFailure' or 'Never'")
    else:
        message = "A Job's pod needs 'restartPolicy: OnFailure' or 'restartPolicy: Never'"
        policy.refuse(Fault.MISSING_FIELD, message)


def _failure_policy_fits(job: Value) -> None:
    policy, pod = job["podFailurePolicy"], job["template"]["spec"]
    if not policy:
        return
    if pod["restartPolicy"].text == "OnFailure":
        policy.conflicts("needs 'restartPolicy: Never'", pod["restartPolicy"])
    if job["podReplacementPolicy"].text == "TerminatingOrFailed":
        job["podReplacementPolicy"].conflicts("must be 'Failed' with a 'podFailurePolicy'", policy)
    for rule in policy["rules"].items:
        if rule["action"].text == "FailIndex" and not job["backoffLimitPerIndex"]:
            rule["action"].conflicts("needs 'backoffLimitPerIndex'", job["backoffLimitPerIndex"])
        name = rule["onExitCodes"]["containerName"]
        if name.exists and name.text not in [one["name"].text for one in all_containers(pod)]:
            name.conflicts("names a container that the pod does not have", pod["containers"])


def _exit_codes(condition: Value) -> None:
    codes = condition["values"].items
    for earlier, code in pairwise(codes):
        if code.number <= earlier.number:
            code.is_invalid("must be above the code before it", earlier)
    for code in codes if condition["operator"].text == "In" else ():
        if code.number == 0:
            code.is_invalid("cannot be 0 with the operator 'In'", condition["operator"])


_FAILURE_RULE = struct(
    exactly_one("A rule", "onExitCodes onPodConditions"),
    action=required(),
    onExitCodes=struct(_exit_codes, operator=required(), values=required(at_most(255))),
    onPodConditions=all_of(at_most(20), each(struct(type=required(QUALIFIED_NAME)))),
)


def _indexes(listed: Value, completions: Value) -> int:
    """How many there are in a list such as `1,3-5`."""
    count, last = 0, -1
    for part in listed.text.split(","):
        found = re.fullmatch(r"(\d{1,10})(?:-(\d{1,10}))?", part)
        bounds = [int(bound) for bound in found.groups() if bound] if found else [last]
        if any(a >= b for a, b in pairwise([last, *bounds, completions.number])):
            listed.is_invalid("must list rising indexes below 'completions', as in '1,3-5'")
            raise UnknownValueError
        count, last = count + bounds[-1] - bounds[0] + 1, bounds[-1]
    return count


def _indexed(job: Value) -> None:
    completions, most_failed = job["completions"], job["maxFailedIndexes"]
    if not completions:
        completions.is_missing("in the mode 'Indexed'")
        return
    not_above(most_failed, completions)
    if job["backoffLimitPerIndex"] and completions.number > _MOST_INDEXES and not most_failed:
        most_failed.is_missing(f"with more than {_MOST_INDEXES:,} completions", completions)
    for rule in job["successPolicy"]["rules"].items:
        count, listed = rule["succeededCount"], rule["succeededIndexes"]
        not_above(count, completions)
        if listed and _indexes(listed, completions) < count.number:
            count.conflicts("is above the number of 'succeededIndexes'", listed)


def _limits_each_index(job: Value) -> None:
    if job["maxFailedIndexes"] and not job["backoffLimitPerIndex"]:
        job["backoffLimitPerIndex"].is_missing("with 'maxFailedIndexes'", job["maxFailedIndexes"])


_SUCCESS_RULE = struct(
    at_least_one("A rule", "succeededIndexes succeededCount"), succeededCount=NOT_NEGATIVE
)
_JOB_SPEC = struct(
    _failure_policy_fits,
    _limits_each_index,
    by(
        "completionMode",
        {
            "Indexed": struct(
                _indexed,
                parallelism=between(0, _MOST_INDEXES),
                maxFailedIndexes=between(0, _MOST_INDEXES),
            ),
            "NonIndexed": without(
                "backoffLimitPerIndex maxFailedIndexes successPolicy",
                "without 'completionMode: Indexed'",
            ),
        },
    ),
    template=struct(TEMPLATE, spec=_ends),
    parallelism=NOT_NEGATIVE,
    completions=NOT_NEGATIVE,
    activeDeadlineSeconds=NOT_NEGATIVE,
    backoffLimit=NOT_NEGATIVE,
    backoffLimitPerIndex=NOT_NEGATIVE,
    ttlSecondsAfterFinished=NOT_NEGATIVE,
    managedBy=even_blank(
        shaped("controller-name"), text_that(lambda t: len(t) < 64, "is too long")
    ),
    podFailurePolicy=struct(rules=all_of(at_most(20), each(_FAILURE_RULE))),
    successPolicy=struct(rules=required(at_most(20), each(_SUCCESS_RULE))),
)


def _job_selector(job: Value) -> None:
    selector, labels = job["selector"], job["template"]["metadata"]["labels"]
    if job["manualSelector"].is_true:
        if not selector:
            selector.is_missing("with 'manualSelector'", job["manualSelector"])
        for wanted in selector["matchLabels"].entries:
            if not labels[wanted.name].exists or labels[wanted.name].text != wanted.text:
                wanted.conflicts("does not match the pod template", labels[wanted.name])
        return
    name = job.root["metadata"]["name"]
    for label in (*labels.entries, *selector["matchLabels"].entries):
        own = label.name.removeprefix("batch.kubernetes.io/")
        if own == "controller-uid" or (own == "job-name" and label.text != name.text):
            label.conflicts("is a label that the API server sets itself", name)
        elif label.path[1] == "selector" and own != "job-name":
            label.conflicts("needs 'manualSelector: true'", job["manualSelector"])
    for condition in selector["matchExpressions"].items:
        if condition["operator"].text in ("In", "Exists"):
            condition.conflicts("needs 'manualSelector: true'", job["manualSelector"])


def _host_names(job: Value) -> None:
    name, count = job.root["metadata"]["name"], job["completions"].number
    if count > 0 and not FORMATS["dns-label"].accepts(f"{name.text}-{count - 1}"):
        message = "{value} with an index is no host name: use at most 63 characters, and no '.'"
        name.refuse(Fault.BAD_NAME, message, job["completions"])


JOB = struct(
    spec=struct(
        _JOB_SPEC, _job_selector, by("completionMode", {"Indexed": _host_names}), selector=SELECTOR
    )
)


@cache
def _time_zones() -> frozenset[str]:
    from importlib.resources import files

    return frozenset(files("tzdata").joinpath("zones").read_text(encoding="ascii").split())


def _time_zone(zone: Value) -> None:
    if zone.text not in _time_zones():
        message = "{field} must name a time zone, such as 'Europe/Berlin'"
        zone.refuse(Fault.BAD_VALUE, message, choices=tuple(sorted(_time_zones())))


def _no_manual_selector(flag: Value) -> None:
    if flag.is_true:
        flag.conflicts("cannot be true in a CronJob")


_WITHOUT_ZONE = text_that(lambda text: "TZ" not in text, "cannot name a time zone: use 'timeZone'")
CRON_JOB = struct(
    spec=struct(
        schedule=required(since(29, _WITHOUT_ZONE)),
        timeZone=even_blank(_time_zone),
        startingDeadlineSeconds=NOT_NEGATIVE,
        successfulJobsHistoryLimit=NOT_NEGATIVE,
        failedJobsHistoryLimit=NOT_NEGATIVE,
        jobTemplate=struct(
            spec=struct(
                _JOB_SPEC, selector=forbidden("in a CronJob"), manualSelector=_no_manual_selector
            )
        ),
    )
)
