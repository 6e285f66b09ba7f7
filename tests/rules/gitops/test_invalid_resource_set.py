import pytest

from kustomize_ls.cli import main
from tests.project.projects import config, flux
from tests.support.application_sets import said
from tests.support.resource_sets import (
    kustomization,
    made,
    notes,
    provider,
    resource_set,
    resources,
    template,
)

CODE = "invalid-resource-set"


@pytest.mark.parametrize(
    ("text", "marked", "message"),
    [
        ("é-<< inputs.ap >>", "ap", "An input has no 'ap'. Did you mean 'app'?"),
        ('<< inputs.tier | default "a" >>', "tier", "An input has no 'tier'"),
        ("<< .app >>", "app", "The dot is empty in a ResourceSet. Write `inputs.app`"),
        ("<< .inputs.app >>", "inputs", "The dot is empty in a ResourceSet. Write `inputs`"),
        ("<< with inputs.provider >><< .app >><< end >>", "app", "An input has no 'app'"),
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


def errors(project):
    return [marked for code, marked in said(project) if code == CODE]


def test_a_string_that_printing_may_fold_is_no_mistake(sample):
    value = f'<< get inputs "{"a" * 40}" | default "{"b " * 30}" >>'
    project = sample(resource_set(resources(kustomization(spec=f"namePrefix: {value}"))))
    assert (errors(project), len(notes(project))) == ([], 1)


@pytest.mark.parametrize(("key", "expected"), [("tier", []), ("apps", ["apps"])])
@pytest.mark.parametrize(
    ("inputs", "more"),
    [
        ("inputs: [{app: web, '${KEY}': a}]", ""),
        ("inputs: [{app: web}]", "patches: [{path: lost.yaml}]"),
        ("inputs: [{app: web}]", "kind: Component"),
    ],
)
def test_where_a_key_may_be_added_only_a_slip_is_told(sample, inputs, more, key, expected):
    text = resource_set(resources(kustomization(f"<< inputs.{key} >>")), inputs)["cluster/set.yaml"]
    project = sample({"set.yaml": text, "kustomization.yaml": f"resources: [set.yaml]\n{more}"})
    assert errors(project) == expected


def test_an_input_that_is_a_variable(sample):
    project = sample(resource_set(inputs="inputs: ['${INPUT}']"))
    assert (errors(project), len(notes(project))) == ([], 1)


def test_a_key_that_an_earlier_template_sets(sample):
    first = config("'a<< $_ := set inputs \"tier\" 1 >>'")
    project = sample(resource_set(resources(first, kustomization("a<< inputs.tier >>"))))
    assert errors(project) == []


def test_a_selector_may_find_a_further_provider_to_permute(sample):
    inputs = "inputStrategy: {name: Permute}\ninputsFrom: [{selector: {matchLabels: {for: apps}}}]"
    files = resource_set(resources(kustomization("<< inputs.theirs.app >>")), inputs)
    project = sample(files | {"cluster/p.yaml": provider("ours", "{app: web}")})
    assert (errors(project), len(notes(project))) == ([], 1)


_MISNAMED = """\
patches:
- patch: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: webb
    data:
      a: x%s"""


def fixed(project, monkeypatch, name):
    monkeypatch.chdir(project.root)
    assert any(found.is_loud for found in project.diagnostics())
    main(["check", "--fix", "--unsafe-fixes"])
    return project.read(name)


@pytest.mark.parametrize(
    ("spec", "old", "new"),
    [
        ("components:\n- ../<< inputs.part >>", "", ""),
        (_MISNAMED % "<< inputs.app >>", "", ""),
        (_MISNAMED % "", "webb", "web"),
        ("timeuot: << 1 >>m", "timeuot", "timeout"),
    ],
)
@pytest.mark.parametrize("form", [resources, template])
def test_a_fix_leaves_actions_alone(sample, monkeypatch, form, spec, old, new):
    files = resource_set(form(kustomization(spec=spec)), "inputs: [{app: web, part: tsl}]")
    project = sample(files | {"apps/tls/kustomization.yaml": "kind: Component\nresources: []"})
    expected = files["cluster/set.yaml"].replace(old, new)
    assert fixed(project, monkeypatch, "cluster/set.yaml") == expected


def test_a_fix_leaves_a_patch_with_variables_alone(sample, monkeypatch):
    files = {
        "cluster/sync.yaml": flux("flux-system", "./cluster", "postBuild: {substitute: {A: b}}"),
        "cluster/web.yaml": flux("web", "./web", _MISNAMED % "${A}"),
        "web/c.yaml": config("web", namespace="shop"),
    }
    assert fixed(sample(files), monkeypatch, "cluster/web.yaml") == files["cluster/web.yaml"]
