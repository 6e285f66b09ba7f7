"""A Flux Kustomization in a cluster's directory that no build reads."""

import pytest

from tests.project.projects import config, flux
from tests.support.deployment import marked


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("wait: true", []),
        ("dependOn: [{name: db}]", [("unknown-field", "dependOn")]),
        ("wait: [db]", [("wrong-type", "wait")]),
        ("wait: ${WAIT}", []),
    ],
)
def test_its_fields_are_checked(sample, spec, expected):
    made = sample({
        "clusters/prod/web.yaml": flux("web", "./web", spec),
        "web/c.yaml": config("c", namespace="shop"),
    })  # fmt: skip
    assert [(d.code, marked(made, d)) for d in made.diagnostics() if d.is_loud] == expected


def test_a_parent_out_of_sight_may_add_what_it_lacks(sample):
    made = sample({
        "clusters/prod/web.yaml": flux("web", "./web").replace("  prune: true\n", ""),
        "web/c.yaml": config("c", namespace="shop"),
    })  # fmt: skip
    assert [found.message for found in made.diagnostics() if found.is_loud] == []
