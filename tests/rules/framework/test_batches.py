"""Many fixes take few trials, and leave the files that one fix at a time would leave."""

import os
from itertools import permutations

import pytest

from kustomize_engine.edits import proof
from kustomize_engine.edits.text import replace
from kustomize_engine.rules.framework import fixer as fixer_module
from kustomize_engine.rules.framework.assessment import Safety, assess_cheapest
from kustomize_engine.rules.framework.batches import partings
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.rules.framework.fixer import Fixer
from kustomize_engine.rules.framework.rule import Fix, Severity
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.yaml.spans import Span

TOP = "kustomization.yaml"
OBJECT = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c#}\n"
OLD_LABELS = "commonLabels: {a: b}\nconfigMapGenerator: [{name: c#}]\n"


def each(text, count, between=""):
    return between.join(text.replace("#", f"{at:03}") for at in range(count))


def files(name, text, count):
    return {name.replace("#", f"{at:03}"): text.replace("#", f"{at:03}") for at in range(count)}


def quotes(count):
    generator = "configMapGenerator: [{name: c, envs: [a.env]}]\n"
    return {TOP: generator, "a.env": each('K#="v"\r\n', count)}


def repeated_keys(count):
    objects = each(OBJECT + "data:\n  a: b\n  a: b\n", count, "---\n")
    return {TOP: "resources: [a.yaml]\n", "a.yaml": objects}


def numbers(count):
    return {TOP: each("- {name: c#, namespace: 1#}\n", count).join(("configMapGenerator:\n", ""))}


def bases(count):
    return {TOP: "resources:\n" + each("- b#\n", count)} | files(f"b#/{TOP}", OLD_LABELS, count)


def roots(count):
    return files(f"r#/{TOP}", OLD_LABELS + "bases: []\n", count)


def unlisted(count):
    listed = files("a#.yaml", OBJECT.replace("c#", "a#"), count)
    return (
        {TOP: "resources:\n" + each("- a#.yaml\n", count)}
        | listed
        | files("c#.yaml", OBJECT, count)
    )


def variables(count):
    entries = each("- {name: V#, objref: {apiVersion: v1, kind: Pod, name: p#}}\n", count)
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: p#}\n"
    pod += "spec: {containers: [{name: c, image: i, args: [$(V#)]}]}\n"
    return {TOP: "resources: [a.yaml]\nvars:\n" + entries, "a.yaml": each(pod, count, "---\n")}


SHAPES = [(quotes, True), (unlisted, True)]
SHAPES += [(shape, False) for shape in (repeated_keys, numbers, bases, roots, variables)]


@pytest.fixture
def trials(monkeypatch):
    made, real = [], proof.trial
    monkeypatch.setattr(proof, "trial", lambda *given: made.append(given) or real(*given))
    return made


def fixed(project, *, unsafe=False, diagnose=None, **more):
    fixer = Fixer(project.workspace, project.project, unsafe=unsafe, **more)
    fixer.run(diagnose or project.diagnostics)
    texts = {os.path.relpath(path, project.root): text for path, text in fixer.texts.items()}
    return texts, [(one.location.start, one.reason) for one in fixer.declined]


@pytest.fixture
def both_ways(sample, monkeypatch):
    def run(given, diagnose=lambda project: None, **more):
        project, twin = sample(given), sample(given)
        result = fixed(project, diagnose=diagnose(project), **more)
        monkeypatch.setattr(fixer_module, "batches_of", lambda *_: [])
        assert fixed(twin, diagnose=diagnose(twin), **more) == result
        return result

    return run


@pytest.mark.parametrize(("shape", "unsafe"), SHAPES)
def test_a_batch_leaves_what_single_fixes_leave(both_ways, shape, unsafe):
    texts, declined = both_ways(shape(12), unsafe=unsafe)
    assert texts
    assert not declined


@pytest.mark.parametrize(("shape", "unsafe"), SHAPES)
def test_many_fixes_take_few_trials(sample, trials, shape, unsafe):
    project = sample(shape(36))
    fixed(project, unsafe=unsafe)
    assert 0 < len(trials) <= 12
    assert not [found for found in project.diagnostics() if found.fix]


@pytest.mark.parametrize("shape", [repeated_keys, numbers, roots])
def test_a_report_proves_many_fixes_in_few_trials(sample, trials, shape):
    project = sample(shape(200 if shape is repeated_keys else 36))
    found = [(project.project, one) for one in project.diagnostics() if one.fix]
    assert {one.safety for one in assess_cheapest(project.workspace, found)} == {Safety.SAFE}
    assert len(trials) <= 13


def test_any_two_fixes_of_a_build_are_parted():
    builds = [["a"]] * 20 + [["a", "b"]] + [["b"]] * 9
    trials = [set(trial) for trial in partings(builds)]
    for one, other in permutations(range(len(builds)), 2):
        if set(builds[one]) & set(builds[other]):
            assert any(one in trial and other not in trial for trial in trials)
    assert partings([["a"], ["b"], ["c"]]) == []


def claiming(changes, *, is_safe=True):
    """Findings whose fixes replace some texts of the kustomization."""

    def diagnose(project):
        def findings():
            source = plain_source(project.workspace, project.path(TOP))
            places = sorted((source.text.find(old), old) for old in changes if old in source.text)
            for start, old in places:
                edit = replace(Span(source, start, start + len(old)), changes[old])
                fix = Fix("Change", lambda edit=edit: [edit], is_safe)
                yield Diagnostic("made-up", Severity.HINT, edit.location, "", (), fix, True)

        return findings

    return diagnose


HARMLESS = {f"'x{at:03}'": f"x{at:03}" for at in range(20)}
LABELS = "commonAnnotations:\n" + each("  k#: 'x#'\n", 20)
NAMED = LABELS + "namePrefix: 'a-'\nconfigMapGenerator: [{name: 'b-c'}]\n"
CANCELLING = {"'a-'": "a-b-", "'b-c'": "c"}
NO_HASH = "generatorOptions: {disableNameSuffixHash: true}\n"


def test_two_fixes_that_cancel_each_other_are_both_declined(both_ways):
    texts, declined = both_ways({TOP: NAMED + NO_HASH}, claiming(HARMLESS | CANCELLING))
    assert texts[TOP] == NAMED.replace(LABELS, LABELS.replace("'", "")) + NO_HASH
    assert ["would change" in reason for _, reason in declined] == [True, True]


def test_a_report_calls_neither_of_two_cancelling_fixes_safe(sample):
    project = sample({TOP: NAMED + NO_HASH})
    found = [(project.project, one) for one in claiming(HARMLESS | CANCELLING)(project)()]
    safeties = [one.safety for one in assess_cheapest(project.workspace, found)]
    assert safeties == [Safety.SAFE] * 20 + [Safety.DECLINED] * 2


def test_of_two_fixes_that_harm_only_together_the_first_is_made(both_ways):
    twice = "configMapGenerator: [{name: c}]\nlabels: [{pairs: {'a': b}}, {pairs: {a: b, 'c': d}}]"
    changes = HARMLESS | {"{'a': b}": "{c: d}", "a: b, 'c': d": "c: d"}
    texts, declined = both_ways({TOP: LABELS + twice}, claiming(changes))
    assert texts[TOP].endswith("[{pairs: {c: d}}, {pairs: {a: b, 'c': d}}]")
    assert len(declined) == 1


def test_a_fix_that_another_makes_needless_is_not_made(both_ways):
    given = unlisted(12) | {"c003.yaml": OBJECT.replace("#", "002")}
    assert "path: c003.yaml" in both_ways(given, unsafe=True)[0][TOP]


def test_a_mended_failure_excuses_no_fix_for_another_build(both_ways):
    """Each patch fails in `a`. In `b`, the last one works, and its fix would change the output."""
    patch = "- target: {name: c#}\n  patch: '- {op: replace, path: /data/a/b, value: x}'\n"
    component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches:\n"
    slashed = each(OBJECT + "data: {a/b: c}\n", 12, "---\n")
    both = OBJECT.replace("#", "011") + "data: {a/b: c, a: {b: c}}\n"
    root = "resources: [a.yaml]\ncomponents: [../c]\n"
    given = {f"c/{TOP}": component + each(patch, 12), f"a/{TOP}": root, f"b/{TOP}": root}
    texts, declined = both_ways(given | {"a/a.yaml": slashed, "b/a.yaml": both})
    assert texts[f"c/{TOP}"].count("a~1b") == 11
    assert len(declined) == 1


def test_a_file_that_must_not_change_holds_up_no_other(both_ways):
    texts, declined = both_ways(bases(12), obstacle=lambda path: "no" * ("b003" in path))
    assert (len(texts), [reason for _, reason in declined]) == (11, ["no"])


def test_an_unlisted_component_is_tried_on_each_root_of_a_batch(both_ways, sample):
    """It uses a var that only one root declares, and that is not the root nearest to it."""
    one = variables(1)
    given = files(f"r#/{TOP}", one[TOP].replace("V000", "V#"), 12)
    given |= files("r#/a.yaml", one["a.yaml"].replace("V000", "V#"), 12)
    given[f"c/{TOP}"] = "kind: Component\nresources: [a.yaml]\n"
    given["c/a.yaml"] = one["a.yaml"].replace("p000", "q").replace("V000", "V005")
    texts, declined = both_ways(given)
    assert (len(texts), len(declined), f"r005/{TOP}" in texts) == (11, 1, False)
    project = sample(given)
    found = [(project.project, d) for d in project.diagnostics() if d.code == "deprecated-var"]
    assert assess_cheapest(project.workspace, found)[5].safety is Safety.DECLINED


def test_fixes_that_all_fail_take_about_one_trial_each(sample, trials):
    changes = {f"'x{at:03}'": "y" for at in range(64)}
    labels = "commonAnnotations:\n" + each("  k#: 'x#'\n", 64)
    project = sample({TOP: labels + "configMapGenerator: [{name: c}]\n"})
    texts, declined = fixed(project, diagnose=claiming(changes)(project))
    assert (texts, len(declined)) == ({}, 64)
    assert len(trials) < 100


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_batch_keeps_comments_and_line_ends(both_ways, saved):
    given = variables(12)
    given[TOP] = saved(given[TOP].replace("}}\n", "}}  # why\n").rstrip())
    given["a.yaml"] = saved(given["a.yaml"].replace("spec:", "a: b  # two\na: b  # two\nspec:"))
    texts, _ = both_ways(given)
    assert [texts[TOP].count("# why"), texts["a.yaml"].count("# two")] == [12, 24]
    assert "vars" not in texts[TOP]
    for text in texts.values():
        assert text == saved(text.removeprefix("\ufeff").replace("\r", ""))
