"""What a kustomization lists only in a comment."""

import pytest

from tests.support.lowering import (
    CONFIG_MAP,
    committed,
    flux,
    loud,
    reasons,
)
from tests.support.parked import FLEET, LISTED_SET, PAUSED, UNDEPLOYED, app_of_apps

pytestmark = pytest.mark.usefixtures("git")


def test_a_declaration_that_is_commented_out_is_not_on_the_list(sample):
    files = {
        "ops/ks/gone.yaml": flux("gone"),
        "ops/ks/lost.yaml": flux("lost"),
        "ops/ks/all/kustomization.yaml": "resources: []\n# - ../gone.yaml\n",
        "main.tf": 'path = "ops/ks"\n',
    }
    assert loud(committed(sample, files)) == ["missing-source-path"]


@pytest.mark.parametrize("remark", ["", " # too slow", " - too slow", " (too slow)"])
def test_a_directory_that_is_commented_out(sample, remark):
    files = {"apps/kustomization.yaml": f"resources: []\n# - ./paused{remark}\n"}
    assert reasons(committed(sample, files | PAUSED)) == [
        "apps/kustomization.yaml has apps/paused commented out"
    ]


def test_a_directory_whose_declaration_is_commented_out(sample):
    files = app_of_apps("resources: [live.yaml]\n# - paused.yaml\n") | PAUSED
    project = committed(sample, files | {"ks/paused.yaml": flux("paused")})
    assert reasons(project) == ["nothing applies ks/paused.yaml, which would deploy it"]


def test_a_committed_typo_in_what_is_commented_out(sample):
    files = {
        "apps/kustomization.yaml": "resources: []\n# - ./paused\n",
        "apps/paused/kustomization.yaml": "resources: [mpa.yaml]\n",
        "apps/paused/map.yaml": CONFIG_MAP,
    }
    project = sample(files)
    assert loud(project) == ["missing-file"]
    assert loud(committed(sample, files)) == []


def test_building_a_directory_does_not_apply_what_it_has_commented_out(sample):
    files = FLEET | {"ops/kustomization.yaml": "resources: []\n# - gone.yaml\n"}
    files |= {"ops/gone.yaml": flux("gone"), "up.sh": "kubectl apply -k ops\n"}
    assert reasons(committed(sample, files)) == [
        "ops/kustomization.yaml has ops/gone.yaml commented out"
    ]


def test_an_application_set_that_is_commented_out_may_deploy_nothing(sample):
    files = app_of_apps("resources: [live.yaml]\n# - set.yaml\n") | {"ks/set.yaml": LISTED_SET}
    assert reasons(committed(sample, files | PAUSED)) == [UNDEPLOYED]


def test_the_reason_names_the_folder_that_the_comment_has(sample):
    files = {"kustomization.yaml": "resources: []\n# - ./apps\n"}
    assert "kustomization.yaml has apps commented out" in reasons(committed(sample, files | PAUSED))


def test_an_application_that_is_commented_out_is_no_root_for_deploying_another(sample):
    files = {
        "team/kustomization.yaml": "resources: []\n# - wiki\n",
        "team/wiki/kustomization.yaml": "resources: [ks.yaml]\n",
        "team/wiki/ks.yaml": flux("wiki").replace("shop", "flux-system"),
        "apps/wiki/kustomization.yaml": "resources: [ks.yaml, absent.yaml]\n",
        "apps/wiki/ks.yaml": flux("wiki-db", "./apps/db"),
    }
    project = committed(sample, FLEET | files)
    assert reasons(project) == ["team/kustomization.yaml has team/wiki commented out"]
