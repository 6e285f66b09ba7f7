import pytest

from tests.support.lowering import BROKEN, CONFIG_MAP, committed, fleet, loud, reasons

pytestmark = pytest.mark.usefixtures("git")

JINJA = "resources: []\n{% if site %}\nnamespace: {{ site }}\n{% endif %}\n"
GO = CONFIG_MAP + "data:\n  a: {{ .Value }}\n"


@pytest.mark.parametrize(
    "files",
    [
        {"templates/a/kustomization.yaml": JINJA, "templates/deep/b/kustomization.yaml": BROKEN},
        {"skeleton/a.yaml": GO, "skeleton/kustomization.yaml": "resources: [a.yaml]\n"},
        {"{{cookiecutter.app}}/kustomization.yaml": 'resources: ["../{{ base }}"]\n'},
        {"new/kustomization.yaml": JINJA.replace("\n", "\r\n")},
        {"new/kustomization.yaml": "resources: []\nnamespace: {{ .Site }}\n"},
        {f"new/{n}/kustomization.yaml": t for n, t in enumerate((JINJA, JINJA, BROKEN))},
    ],
)
def test_templates_and_their_plain_siblings(sample, files):
    found = reasons(committed(sample, files))
    assert found
    assert all("a template for another tool" in reason for reason in found)


@pytest.mark.parametrize(
    "value", ['"{{ .password }}"', "|\n    {{ $labels.job }}\n    {% raw %}", "b # {{ c }}"]
)
def test_a_template_as_text_shows_nothing(sample, value):
    files = {"templates/kustomization.yaml": "resources: [a.yaml, gone.yaml]\n"}
    files["templates/a.yaml"] = f"{CONFIG_MAP}data:\n  a: {value}\n"
    assert loud(sample(files)) == ["missing-file"]


def test_one_template_does_not_excuse_the_overlay_beside_it(sample):
    files = {"new/kustomization.yaml": JINJA, "prod/kustomization.yaml": BROKEN}
    assert loud(sample(files)) == ["missing-file"]


def test_syntax_that_was_pasted_from_a_chart_is_a_mistake(sample):
    files = {"app/a.yaml": GO, "app/kustomization.yaml": "resources: [a.yaml]\n"}
    project = committed(sample, files | {"b/kustomization.yaml": "resources: []\n"})
    before = loud(project)
    assert "unusable-value" in before
    project.write("b/kustomization.yaml", "resources: []\nnamespace: {{ .Values.ns }}\n")
    assert len(loud(project)) > len(before)


def test_flux_renders_no_template(sample):
    assert loud(sample(fleet("web") | {"apps/web/kustomization.yaml": JINJA})) == ["yaml-syntax"]


@pytest.mark.parametrize(
    "text",
    [
        'commonAnnotations: {summary: "{{ .Name }}"}\n',
        "configMapGenerator:\n- name: log\n  literals:\n  - FORMAT={{.Time}}\n",
    ],
)
def test_a_tag_in_the_free_text_of_a_kustomization_shows_nothing(sample, text):
    assert loud(committed(sample, {"web/kustomization.yaml": text + BROKEN})) == ["missing-file"]
