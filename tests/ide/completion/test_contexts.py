"""Completion in a file that many kustomizations use."""

from kustomize_engine.project.entry_points import build_of
from tests.ide.completion.test_completion import CONTAINER, POD, offered


def test_a_name_that_only_the_last_overlay_defines(sample):
    files = {f"o{number:02}/kustomization.yaml": "resources: [../base]\n" for number in range(60)}
    files["o59/kustomization.yaml"] += "configMapGenerator: [{name: late}]"
    project = sample(files | {"base/kustomization.yaml": "resources: [p.yaml]", "base/p.yaml": POD})
    text = CONTAINER + "      envFrom:\n        - configMapRef:\n            name: ‸"
    assert list(offered(project, "base/p.yaml", text)) == ["late"]
    roots = (project.project.entry_point(project.path(f"o{number:02}")) for number in range(60))
    assert sum(project.workspace.is_fresh(build_of, root) for root in roots) == 9


def test_a_component_knows_the_objects_of_many_small_users(sample):
    names = [f"app{number:02}" for number in range(20)]
    files = {
        f"{name}/kustomization.yaml": f"components: [../c]\nconfigMapGenerator: [{{name: {name}}}]"
        for name in names
    }
    project = sample(files | {"c/kustomization.yaml": "kind: Component\n"})
    text = "kind: Component\npatches:\n  - path: p.yaml\n    target:\n      name: ‸"
    assert sorted(offered(project, "c/kustomization.yaml", text)) == names
