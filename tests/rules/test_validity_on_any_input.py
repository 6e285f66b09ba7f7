"""The fixture `no_swallowed_faults` fails these if a rule raises."""

import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

CONTAINER = {
    "name": "web",
    "image": "web:1",
    "env": [{"name": "A", "value": "1"}],
    "ports": [{"name": "http", "containerPort": 80}],
    "resources": {"requests": {"cpu": "1"}, "limits": {"cpu": 2}},
    "volumeMounts": [{"name": "a", "mountPath": "/a"}],
}
POD = {"containers": [CONTAINER], "volumes": [{"name": "a", "emptyDir": {}}]}
DEPLOYMENT = {
    "apiVersion": "apps/v1",
    "kind": "Deployment",
    "metadata": {"name": "web"},
    "spec": {
        "selector": {"matchLabels": {"a": "b"}, "matchExpressions": []},
        "template": {"metadata": {"labels": {"a": "b"}}, "spec": POD},
    },
}
VALUES = [None, "", "a", "007", 7, 1.5, 2**70, True, [], [None], [[1]], [{}], {}, {"a": {"b": 1}}]


def pointers(value, pointer=""):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        yield f"{pointer}/{key}"
        if isinstance(child, dict | list):
            yield from pointers(child, f"{pointer}/{key}")


OPERATIONS = st.fixed_dictionaries(
    {
        "op": st.sampled_from(["add", "replace", "remove"]),
        "path": st.sampled_from(list(pointers(DEPLOYMENT["spec"], "/spec"))),
        "value": st.sampled_from([*VALUES, CONTAINER]),
    }
)


@settings(max_examples=100, deadline=None, suppress_health_check=list(HealthCheck))
@given(OPERATIONS)
def test_what_a_patch_breaks_is_marked_in_the_patch(sample, operation):
    project = sample(
        {
            "kustomization.yaml": "resources: [web.yaml]\n"
            "patches: [{path: patch.json, target: {name: web}}]",
            "web.yaml": json.dumps(DEPLOYMENT),
            "patch.json": json.dumps([operation]),
        }
    )
    errors = [found for found in project.diagnostics() if found.severity.value == "error"]
    assert [found.message for found in errors if found.location.path.endswith("web.yaml")] == []
