import pytest

from kustomize_engine.analysis.masking import shown
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.yaml.emit.render import render
from tests.project.projects import config, flux, rendered
from tests.support.resource_sets import (
    kustomization,
    provider,
    resource_set,
    resources,
    template,
)

BOTH_FORMS = pytest.mark.parametrize("form", [resources, template])
VALUES = "{app: web, tier: gold, db: {pw: hunter2}}"
INPUTS = f"inputs: [{VALUES}]"
PATCH = f"""\
patches:
- target: {{kind: ResourceSet}}
  patch: |
    - {{op: add, path: /spec/inputs, value: [{VALUES}]}}
"""


def secret(value="<< inputs.db.pw >>", name="<< inputs.app >>-login"):
    head = f"apiVersion: v1\nkind: Secret\nmetadata:\n  name: {name}\n"
    return f"{head}stringData:\n  user: << inputs.app >>\n  password: {value}\n"


def previews(project):
    builds = (
        build_of(project.workspace, e) for e in entry_points(project.workspace, project.project)
    )
    return "".join(render(shown(build, one).node) for build in builds for one in build.resources)


@pytest.mark.parametrize(
    "value",
    [
        "<< inputs.db.pw >>",
        "<< inputs.db | toJson | b64enc >>",
        '<< index inputs "db" "pw" >>',
        "<< with inputs.db >><< .pw >><< end >>",
        "<< range $k, $v := inputs.db >><< $v >><< end >>",
    ],
)
@BOTH_FORMS
def test_only_the_input_that_fills_a_secret_is_hidden(sample, form, value):
    text = previews(sample(resource_set(form(secret(value)), INPUTS)))
    assert "pw: <hidden>" in text
    assert "app: web" in text
    assert "tier: gold" in text


def test_a_variable_that_is_set_outside_the_secret(sample):
    objects = "<<- $pw := inputs.db.pw >>\n<<- $tier := inputs.tier >>\n", secret("<< $pw >>")
    text = previews(sample(resource_set(template(*objects), INPUTS)))
    assert "pw: <hidden>" in text
    assert "tier: gold" in text


def test_a_hash_in_a_name_does_not_lay_it_open(sample):
    one = secret(name="a-<< inputs.db.pw | sha256sum >>")
    assert "pw: <hidden>" in previews(sample(resource_set(resources(one), INPUTS)))


@pytest.mark.parametrize("folder", ["cluster", "apps/db"])
def test_in_a_provider(sample, folder):
    files = resource_set(resources(secret(), kustomization()), "inputsFrom: [{name: more}]")
    more = {
        f"{folder}/p.yaml": provider("more", VALUES),
        "cluster/db.yaml": flux("db", "./apps/db"),
    }
    text = previews(sample(files | more))
    assert "pw: <hidden>" in text
    assert "tier: gold" in text


def test_in_the_patch_of_a_parent(sample):
    files = resource_set(resources(secret()), "")
    files["sets/set.yaml"] = files.pop("cluster/set.yaml")
    text = previews(sample(files | {"cluster/sets.yaml": flux("sets", "./sets", PATCH)}))
    assert "pw: <hidden>" in text
    assert "hunter2" not in text


@pytest.mark.parametrize("value", ["<< inputs.db.pw >>", "hunter2"])
@BOTH_FORMS
def test_by_way_of_a_flux_variable(sample, form, value):
    one = kustomization(spec=f"postBuild:\n  substitute:\n    PW: {value}")
    files = resource_set(form(one), INPUTS if "<<" in value else "inputs: [{app: web}]")
    project = sample(files | {"apps/web/c.yaml": secret("${PW}", "login").replace("<<", "")})
    assert rendered(project, "cluster:web")[0]["stringData"]["password"] == "hunter2"
    assert "hunter2" not in previews(project)


@pytest.mark.parametrize("is_deployed", [True, False])
@pytest.mark.parametrize(
    "spec",
    [
        "postBuild:\n  substitute:\n    A: << inputs.db.pw | upper >>",
        "patches:\n- target: {kind: ConfigMap}\n  patch: |\n"
        "    - op: add\n      path: /data/a\n      value: << inputs.db.pw | upper >>",
    ],
)
@BOTH_FORMS
def test_a_kustomization_takes_it_along(sample, form, spec, is_deployed):
    files = resource_set(form(secret(), kustomization(spec=spec)), INPUTS)
    if not is_deployed:
        del files["cluster/sync.yaml"]
    project = sample(files | {"apps/web/c.yaml": config("web", "{a: '${A}'}")})
    assert rendered(project, "cluster:web")[0]["data"]["a"] == "HUNTER2"
    assert "hunter2" not in previews(project).lower()
