import pytest

from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.text import apply_edits
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.rules.framework.rule import Severity
from kustomize_engine.rules.framework.silencing import silencers
from kustomize_engine.rules.framework.suppression import suppressing_edit
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.workspace.settings import settings_file


def test_the_offered_comment_goes_above_an_inline_patch(sample):
    project = sample("""
        === kustomization.yaml
        patches:
          - patch: |
              apiVersion: v1
              kind: Pod
              metadata: {name: absent}
    """)
    [found] = project.diagnostics()
    edit = suppressing_edit(project.workspace, found.code, found.location)
    project.write("kustomization.yaml", apply_edits(project.read("kustomization.yaml"), [edit]))
    assert f"  # kustomize-ls: ignore[{found.code}]\n  - patch: |" in project.read(
        "kustomization.yaml"
    )
    assert project.diagnostics() == []


CONFIG = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\ndata:\n  here: x\n"
WHOLE = "configMapGenerator: [{name: a, files: [c.yaml]}]\n"
LISTED = "resources: [c.yaml]\n"
COPY = """replacements:
  - source: {name: c, fieldPath: data}
    targets: [{select: {name: d}, fieldPaths: [data.in\\.yaml.copy]}]
"""
HOLDER = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: d}\ndata:\n  in.yaml: 'copy: {a: b}'\n"
JSON_PATCH = '[\n  {"op": "add", "path": "/data/here", "value": "y"}\n]\n'


def chosen(project, found):
    where = project.workspace, project.project
    return next((s for s in silencers(*where, found) if s.keeps_output(*where)), None)


def offered(project, name="c.yaml"):
    """For a finding on the word `here`."""
    source = plain_source(project.workspace, project.path(name))
    place = source.locate(source.text.index("here"), source.text.index("here") + 4)
    found = Diagnostic("some-rule", Severity.INFO, place, "", (), None, True)
    return chosen(project, found)


@pytest.mark.parametrize(
    "files",
    [
        {"kustomization.yaml": WHOLE},
        {"kustomization.yaml": LISTED + WHOLE},
        {"kustomization.yaml": LISTED + WHOLE.replace("[c.yaml]", "[absent, k=c.yaml]")},
        {"kustomization.yaml": "helmCharts: [{name: a, valuesFile: c.yaml}]"},
        {"kustomization.yaml": LISTED + "helmCharts: [{name: a, additionalValuesFiles: [c.yaml]}]"},
        {
            "kustomization.yaml": LISTED,
            ".gitignore": "local/",
            "local/kustomization.yaml": WHOLE.replace("c.yaml", "../c.yaml"),
        },
        {
            "kustomization.yaml": LISTED + "generators: [g.yaml]",
            "g.yaml": "apiVersion: a.com/v1\nkind: M\nmetadata: {name: m}\nfiles: [c.yaml]",
        },
        {"kustomization.yaml": "resources: [c.yaml, d.yaml]\n" + COPY, "d.yaml": HOLDER},
        {
            "kustomization.yaml": "resources: [d.yaml]\npatches: [{path: c.yaml, target: {}}]",
            "d.yaml": HOLDER,
            "c.yaml": JSON_PATCH,
        },
    ],
    ids=[
        *("whole", "both ways", "past a failure", "values", "more values", "ignored overlay"),
        *("plugin", "copied into a string", "strict JSON"),
    ],
)
def test_no_comment_goes_where_it_could_reach_the_output(sample, files):
    assert offered(sample({"c.yaml": CONFIG} | files)).title.startswith("Ignore all findings in c")


def write(project, silencer):
    for path, text in Plan([silencer.edit]).texts(project.workspace, project.project).items():
        project.write(path, text)


@pytest.mark.parametrize("field, is_comment", [("envs", True), ("files", False)])
def test_an_env_file_takes_a_comment_only_if_it_is_parsed(sample, field, is_comment):
    text = f"configMapGenerator: [{{name: a, {field}: [a.env]}}]"
    project = sample({"kustomization.yaml": text, "a.env": "A=1\nB=here\n"})
    before, silencer = project.output(), offered(project, "a.env")
    write(project, silencer)
    assert ("#" in project.read("a.env"), project.output()) == (is_comment, before)


@pytest.mark.parametrize(
    "value", ["|\n    a\n    here\n", ">-\n    a\n\n    here\n", '"a\n    here"\n', "a\n    here\n"]
)
def test_a_comment_goes_above_a_value_of_several_lines(sample, value):
    text = CONFIG.replace("here: x\n", f"first: |+\n    a\n\n  script: {value}")
    project = sample({"kustomization.yaml": LISTED, "c.yaml": text})
    before = project.output()
    write(project, offered(project))
    assert "  # kustomize-ls: ignore[some-rule]\n  script:" in project.read("c.yaml")
    assert project.output() == before


def test_a_chart_beside_it_does_not_stand_in_the_way(sample):
    project = sample({"kustomization.yaml": LISTED + "helmCharts: [{name: a}]", "c.yaml": CONFIG})
    assert offered(project).title == "Ignore some-rule here"


@pytest.mark.parametrize("settings", [None, "", "# ours", "exclude: [x]\n", "severities: {}\n"])
def test_excluding_the_file_silences_it(sample, settings):
    files = {
        "kustomization.yaml": WHOLE.replace("c.yaml", "'k=c [1].yaml'"),
        "c [1].yaml": "a: 1 \n",
    }
    project = sample(files if settings is None else files | {".kustomize-ls.yaml": settings})
    before, [found] = project.output(), project.diagnostics()
    write(project, chosen(project, found))
    read = settings_file(project.workspace, project.root)
    project.project = project.project._replace(settings=read.settings)
    assert (read.problems, project.diagnostics(), project.output()) == ((), [], before)
