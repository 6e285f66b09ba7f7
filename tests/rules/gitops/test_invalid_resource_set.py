import pytest

from tests.project.projects import config
from tests.support.application_sets import said
from tests.support.resource_sets import kustomization, made, resource_set, resources, template

CODE = "invalid-resource-set"


@pytest.mark.parametrize(
    ("text", "marked", "message"),
    [
        ("é-<< inputs.ap >>", "ap", "An input has no 'ap'. Did you mean 'app'?"),
        ('<< inputs.tier | default "a" >>', "tier", "An input has no 'tier'"),
        ("<< .app >>", "app", "The dot is empty in a ResourceSet. Write `inputs.app`"),
        ("<< inputs.app | kebabcase >>", "<< inputs.app | kebabcase >>", "This is not a Go"),
        ('<< env "HOME" >>', '<< env "HOME" >>', "This is not a Go template: function 'env'"),
        ("<< if inputs.app >>", "<< if inputs.app >>", "This is not a Go template"),
        ("a << inputs.app", "<< inputs.app", "This is not a Go template"),
        ("<< inputs.inf >>", "<< inputs.inf >>", "With its inputs filled in, this is not YAML"),
        ("<< inputs.odd >>", "<< inputs.odd >>", "With its inputs filled in, this is not YAML"),
    ],
)
@pytest.mark.parametrize("form", [resources, template])
def test_a_mistake_is_told_at_its_place(sample, form, text, marked, message):
    one = kustomization(spec=f"namePrefix: {text}")
    project = sample(resource_set(form(one), "inputs: [{app: web, odd: 'a: b', inf: '.inf'}]"))
    (found,) = (each for each in project.diagnostics() if each.is_loud)
    assert found.message.startswith(message)
    assert said(project) == [(CODE, marked)]


def test_the_other_inputs_are_still_rendered(sample):
    project = sample(resource_set(inputs="inputs: [{app: web}, {name: db}]"))
    assert (made(project), said(project)) == (["web"], [(CODE, "app")])


@pytest.mark.parametrize(("name", "expected"), [("<< inputs.pr >>", []), ("<< end >>", [CODE])])
def test_without_known_inputs_it_must_still_parse(sample, name, expected):
    inputs = "inputsFrom: [{kind: ResourceSetInputProvider, name: requests}]"
    project = sample(resource_set(resources(config(f"'{name}'")), inputs))
    assert [code for code, _ in said(project)] == expected


def test_a_set_that_nothing_deploys(sample):
    files = resource_set(inputs="")
    assert said(sample({"set.yaml": files["cluster/set.yaml"]})) == [(CODE, "app")]


@pytest.mark.parametrize(
    "spec",
    ["resources: 1", "resources: [1, [], {}]", "resourcesTemplate: {}", "resourcesTemplate: '- a'"],
)
@pytest.mark.parametrize(
    "inputs",
    ["inputs: a", "inputs: [{a: .inf}]", "inputs: [1, {}]\ninputsFrom: [{}, {selector: 1}]"],
)
def test_other_shapes_make_nothing(sample, spec, inputs):
    project = sample(resource_set(spec, inputs))
    assert (made(project), [code for code, _ in said(project) if code == CODE]) == ([], [])
