from pathlib import Path

import pytest

from tests.support.lowering import (
    BROKEN,
    CONFIG_MAP,
    INVALID,
    application,
    fleet,
    loud,
    reasons,
    with_history,
)
from tests.support.repositories import run_git

pytestmark = pytest.mark.usefixtures("git")

SHELL, BASE = "tools/shell/kustomization.yaml", "apps/web/kustomization.yaml"
FAILING = fleet("web") | {SHELL: BROKEN}
REFUSED = fleet("web") | {f"tools/shell/{name}": text for name, text in INVALID.items()}
A_MONTH = {20: {}, 40: {}}
A_YEAR = {100: {}, 200: {}, 300: {}, 400: {}}


def test_a_build_that_has_failed_for_a_month(sample):
    project = with_history(sample, FAILING, A_MONTH)
    assert reasons(project) == ["nothing names tools/shell, and it has not built for a month"]
    project.write(SHELL, BROKEN + "namespace: shop\n")
    assert loud(project) == ["missing-file"]


def test_untouched_for_a_year(sample):
    project = with_history(sample, REFUSED, A_YEAR)
    assert reasons(project) == ["nothing names tools/shell, and nobody has touched it for a year"]
    project.write(SHELL, "resources: [map.yaml]\nnamespace: shop\n")
    assert loud(project) == ["unknown-field"]


def test_a_variable_path_speaks_only_for_what_builds(sample):
    unknown = {"argo/tool.yaml": application("tool", "'tools/${TOOL}'")}
    files = REFUSED | unknown | {"tools/drill/kustomization.yaml": BROKEN}
    assert loud(with_history(sample, files, A_YEAR)) == ["unknown-field"]


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({SHELL: BROKEN}, id="a library"),
        pytest.param(FAILING | {"up.sh": "kubectl apply -k tools/shell\n"}, id="a command"),
        pytest.param(FAILING | {"main.tf": 'path = "tools/shell"\n'}, id="a path value"),
        pytest.param(fleet("web") | {"bootstrap/kustomization.yaml": BROKEN}, id="bootstrap"),
        pytest.param(fleet("web") | {BASE: BROKEN}, id="a declaration"),
        pytest.param(FAILING | {"tools/shell/absnet.yaml": CONFIG_MAP}, id="a typo"),
    ],
)
def test_what_may_be_used_stays_loud(sample, files):
    assert "missing-file" in loud(with_history(sample, files, A_YEAR))


@pytest.mark.parametrize(
    ("files", "later"),
    [
        pytest.param(FAILING, {10: {}, 25: {}}, id="young"),
        pytest.param(FAILING, {400: {}}, id="the repository slept"),
        pytest.param(FAILING, {20: {SHELL: BROKEN + "# Soon.\n"}, 40: {}}, id="touched"),
        pytest.param(
            FAILING | {"tools/shell/absent.yaml": CONFIG_MAP},
            A_YEAR | {400: {"tools/shell/absent.yaml": None}},
            id="its path went lately",
        ),
    ],
)
def test_a_failure_that_is_not_shown_to_be_old_stays_loud(sample, files, later):
    assert loud(with_history(sample, files, later)) == ["missing-file"]


@pytest.mark.parametrize(("day", "codes"), [(5, []), (35, ["missing-file"])])
def test_an_overlay_that_takes_up_a_broken_base(sample, day, codes):
    later = {day: {"tools/prod/kustomization.yaml": "resources: [../shell]\n"}, 40: {}}
    assert loud(with_history(sample, FAILING, later)) == codes


def test_a_failure_that_a_base_may_have_caused_lately_stays_loud(sample):
    files = fleet("web") | {
        SHELL: "resources: [../../apps/web, map.yaml]\n",
        "tools/shell/map.yaml": CONFIG_MAP,
        BASE: "resources: [map.yaml]\nnamePrefix: a-\n",
    }
    later = {20: {}, 40: {BASE: "resources: [map.yaml]\n"}}
    assert loud(with_history(sample, files, later)) == ["duplicate-resource"]


@pytest.mark.parametrize(
    ("files", "later"),
    [
        pytest.param(REFUSED, {150: {}, 300: {}}, id="young"),
        pytest.param(REFUSED, {100: {}, 400: {}}, id="HEAD is dated in the future"),
        pytest.param(
            REFUSED, A_YEAR | {200: {SHELL: "resources: [map.yaml]\n# Soon.\n"}}, id="touched"
        ),
        pytest.param(
            REFUSED | {SHELL: "resources: [../../apps/web, map.yaml]\n", BASE: "resources: []\n"},
            A_YEAR | {400: {BASE: "resources: []\nnamePrefix: a-\n"}},
            id="its base changed lately",
        ),
    ],
)
def test_what_is_not_shown_to_be_left_alone_stays_loud(sample, files, later):
    assert "unknown-field" in loud(with_history(sample, files, later))


def test_a_history_that_is_cut_short_tells_nothing(sample):
    project = with_history(sample, FAILING, A_MONTH)
    first = run_git(project.root, "rev-parse", "HEAD~2").stdout.strip()
    Path(project.root, ".git/objects", first[:2], first[2:]).unlink()
    assert loud(project) == ["missing-file"]
