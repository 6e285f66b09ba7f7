"""A project is marked under a release exactly where that release builds it differently."""

import pytest

from kustomize_engine.model.options import Options
from kustomize_engine.workspace.settings import Settings
from kustomize_schemas.releases import parse_version
from tests.differential.comparison import FAILS, kustomize_output

CODE = "older-kustomize"


def config_map(name, rest="data: {k: old}"):
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\n{rest}\n"


def project(kustomization, objects="", **files):
    both = config_map("a", """data: {k: old, json: '{"x": "y"}'}""") + "---\n" + config_map("b")
    return {
        "kustomization.yaml": f"resources: [objects.yaml]\n{kustomization}\n",
        "objects.yaml": f"{both}---\n{objects}",
        **{name.replace("__", "/") + ".yaml": text for name, text in files.items()},
    }


def copy(select, path="data.k", more="", **files):
    target = f"{{select: {select}, fieldPaths: ['{path}']{more}}}"
    return project(f"replacements: [{{source: {{name: b}}, targets: [{target}]}}]", **files)


def patch(text, more=""):
    return project(f"patches: [{{path: p.yaml{more}}}]", p=text)


def chart(namespace, entry="", metadata="", data="x"):
    template = config_map(f"c{metadata}", f"data: {{k: '{data}'}}")
    return project(
        f"{namespace}\nhelmCharts: [{{name: web, releaseName: shop{entry}}}]",
        charts__web__Chart="{apiVersion: v2, name: web, version: 1.0.0}",
        charts__web__values="{}",
        charts__web__templates__c=template,
    )


def pod(volume):
    spec = f"{{containers: [{{name: c, image: data}}], volumes: [{{name: v, {volume}}}]}}"
    return f"apiVersion: v1\nkind: Pod\nmetadata: {{name: p}}\nspec: {spec}\n"


DELETE, CHANGE = config_map("a", "$patch: delete"), config_map("b", "data: {k: new}")
TARGET = ", target: {name: a}"
LITERAL = "{sourceValue: new, targets: [{select: {name: a}, fieldPaths: [data.k]}]}"
IMAGES = "images: [{name: data, newTag: v2}]"
SHOP, RELEASE = "namespace: shop", ", namespace: '{{ .Release.Namespace }}'"
PLUGIN = "apiVersion: builtin\nkind: %s\nmetadata: {name: t, namespace: shop}\n"
BELOW = {f"base/{name}": text for name, text in chart("").items()}

# Each has the first release that builds it as 5.8.1 does, the severity, and the marked text.
DIFFERENT = {
    "sourceValue": (project(f"replacements: [{LITERAL}]"), "5.7.0", "error", "sourceValue"),
    "sourceValue in a file": (
        project("replacements: [{path: r.yaml}]", r=f"[{LITERAL}]"),
        *("5.7.0", "error", "sourceValue"),
    ),
    "select by pattern": (copy("{kind: ConfigMap, name: a|b}"), "5.8.0", "warning", "a|b"),
    "reject by pattern": (
        copy("{kind: ConfigMap}", more=", reject: [{name: a.*}]"),
        *("5.8.0", "warning", "a.*"),
    ),
    "select default": (copy("{name: a, namespace: default}"), "5.8.0", "info", "default"),
    "reject default": (
        copy("{name: a}", more=", reject: [{namespace: default}]"),
        *("5.8.0", "info", "default"),
    ),
    "path into JSON": (copy("{name: a}", "data.json.x"), "5.8.0", "error", "'data.json.x'"),
    "empty patch": (patch(""), "5.8.1", "error", "p.yaml"),
    "patch of comments": (patch("# later\n"), "5.8.1", "error", "p.yaml"),
    "targeted comments": (patch("# later\n", TARGET), "5.7.0", "error", "p.yaml"),
    "no operations": (patch("[]\n", TARGET), "5.7.0", "error", "p.yaml"),
    "delete first": (patch(f"{DELETE}---\n{CHANGE}"), "5.7.0", "error", "p.yaml"),
    "image volume": (project(IMAGES, pod("image: {reference: data}")), "5.7.0", "warning", "data"),
    "kind named List": (
        project("", "apiVersion: x.io/v1\nkind: AllowList\nmetadata: {name: l}\n"),
        *("5.5.0", "warning", "AllowList"),
    ),
    "chart without namespaces": (chart(SHOP), "5.8.0", "info", "web"),
    "chart in a base": (
        {**BELOW, "kustomization.yaml": f"resources: [base]\n{SHOP}\n"},
        *("5.8.0", "info", "web"),
    ),
    "chart elsewhere": (chart(SHOP, ", namespace: other", RELEASE), "5.8.0", "info", "web"),
    "chart with a host": (
        chart(SHOP, "", RELEASE, "db.{{ .Release.Namespace }}.svc"),
        *("5.8.0", "info", "web"),
    ),
    "managed by": (project("buildMetadata: [managedByLabel]"), "5.8.1", "info", "managedByLabel"),
    "chart debug": (chart("", ", debug: false"), "5.5.0", "error", "debug"),
    "chart devel": (chart("", ", devel: true"), "5.7.0", "error", "devel"),
}
ALIKE = {
    "pattern that changes nothing": copy("{name: b.*}", "metadata.name"),
    "pattern that rejects nothing": copy("{name: a}", more=", reject: [{name: z.*}]"),
    "dot in a name": copy("{name: a.b}", objects=config_map("a.b")),
    "written default": copy(
        "{name: c, namespace: default}", objects=config_map("c, namespace: default")
    ),
    "targeted empty file": patch("", TARGET),
    "delete last": patch(f"{CHANGE}---\n{DELETE}"),
    "legacy delete": project("patchesStrategicMerge: [p.yaml]", p=f"{DELETE}---\n{CHANGE}"),
    "other volume": project(IMAGES, pod("emptyDir: {}")),
    "chart alone": chart(""),
    "chart that follows": chart(SHOP, "", RELEASE, "{{ .Release.Name }}"),
    "chart that is told": chart(SHOP, f", {SHOP}", RELEASE, "db.{{ .Release.Namespace }}.svc"),
}
# Known from kustomize's history. Each has a release that is marked, and the first that is not.
NULL = config_map("c", "extra: {limit: null}")
TOUCH = "{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {k: v}}'}"
ADMISSION = "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingAdmissionPolicy"
LABEL_SPECS, LABEL_SPEC = "configurations: [c.yaml]", "labels: [{path: data, kind: ConfigMap}]"
HISTORY = {
    "empty patch file": (patch("", TARGET), "5.0.4", "5.2.0"),
    "does not know 'labels'": (project("labels: [{includeTemplates: true}]"), "4.0.5", "4.5.5"),
    "'includeTemplates'": (project("labels: [{includeTemplates: true}]"), "4.5.4", "4.5.5"),
    "'immutable'": (
        project("secretGenerator: [{name: s, options: {immutable: true}}]"),
        *("4.1.2", "4.1.3"),
    ),
    "'sortOptions'": (project("sortOptions: {order: fifo}"), "4.5.7", "5.0.0"),
    "ignores 'unsetOnly'": (
        project("transformers: [t.yaml]", t=PLUGIN % "NamespaceTransformer" + "unsetOnly: true"),
        *("4.5.4", "4.5.6"),
    ),
    "one document": (patch(f"{CHANGE}---\n{DELETE}"), "5.0.4", "5.2.0"),
    "OCI": (project("helmCharts: [{name: web, repo: 'oci://example.com/c'}]"), "5.1.0", "5.2.0"),
    'the text "null"': (project(f"patches: [{TOUCH}, {TOUCH}]", NULL), "5.3.0", "5.4.0"),
    "drops the null at extra.limit": (project(f"patches: [{TOUCH}]", NULL), "4.5.7", "5.0.0"),
    "before it generates ConfigMap/g": (
        project(
            "configMapGenerator: [{name: g}]\ncomponents: [c]",
            c__kustomization="kind: Component\nnamePrefix: x-",
        ),
        *("5.0.4", "5.1.0"),
    ),
    "ConfigMap/g, and fails": (
        project(
            "configMapGenerator: [{name: g}]\ncomponents: [c]",
            c__kustomization="kind: Component\nconfigMapGenerator: [{name: g, behavior: merge,"
            " literals: [a=b]}]",
        ),
        *("5.0.4", "5.1.0"),
    ),
    "still selects ConfigMap/x-a": (
        project(
            "namePrefix: x-\nreplacements: [{source: {name: b}, targets:"
            " [{select: {kind: ConfigMap}, reject: [{name: a}], fieldPaths: [data.k]}]}]"
        ),
        *("5.1.0", "5.2.0"),
    ),
    "'*' in a path with create": (
        copy("{name: p}", "spec.volumes.*.x", ", options: {create: true}", objects=pod("x: y")),
        *("4.5.7", "5.0.0"),
    ),
    "'*' in a path.": (
        copy("{name: p}", "spec.volumes.*.x", objects=pod("x: y")),
        "4.4.1",
        "4.5.3",
    ),
    "keeps the hash": (
        project(
            "configMapGenerator: [{name: g},"
            " {name: g, behavior: merge, options: {disableNameSuffixHash: true}}]"
        ),
        *("4.5.7", "5.0.0"),
    ),
    "this name to 'x-a'": (
        project(
            "namePrefix: x-",
            "apiVersion: v1\nkind: PodTemplate\nmetadata: {name: t}\n"
            "template: {spec: {containers: [{name: c, envFrom: [{configMapRef: {name: a}}]}]}}\n",
        ),
        *("4.4.1", "4.5.4"),
    ),
    "among field specs": (
        project(f"{LABEL_SPECS}\nlabels: [{{pairs: {{a: b}}}}]", c=LABEL_SPEC),
        *("5.3.0", "5.4.2"),
    ),
    "this name to 'x-p'": (
        project(
            "namePrefix: x-",
            f"{ADMISSION}\nmetadata: {{name: p}}\n---\n"
            f"{ADMISSION}Binding\nmetadata: {{name: q}}\nspec: {{policyName: p}}\n",
        ),
        *("5.4.2", "5.4.3"),
    ),
}


@pytest.fixture
def marks(sample, request, own_cache):
    def found(files, version, *, renders_charts=True):
        with_helm = renders_charts and any("Chart.yaml" in name for name in files)
        if with_helm:
            request.getfixturevalue("helm")
        settings = Settings(kustomize_version=parse_version(version))
        made = sample(files, settings=settings, options=Options(enable_helm=with_helm))
        return made, [each for each in made.diagnostics() if each.code == CODE]

    return found


def marked_text(made, diagnostic):
    path, start, end = diagnostic.location
    return made.read(path).split("\n")[start.line][start.column : end.column]


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_difference_is_marked_until_its_release(marks, name):
    files, until, severity, text = DIFFERENT[name]
    made, [found] = marks(files, "5.4.3")
    assert (found.severity.value, marked_text(made, found)) == (severity, text)
    assert until in found.message
    assert marks(files, until)[1] == []


@pytest.mark.parametrize("name", [*DIFFERENT, *ALIKE])
def test_the_real_release_agrees(marks, older_kustomize, name):
    version, program = older_kustomize
    made, found = marks(ALIKE.get(name) or DIFFERENT[name][0], version)
    theirs = kustomize_output(program, made.root, "--enable-helm")
    assert bool(found) == (theirs != made.output())
    assert any(each.severity.value == "error" for each in found) == (theirs == FAILS)


@pytest.mark.parametrize("words", HISTORY)
def test_releases_before_those_that_we_can_run(marks, words):
    files, marked, clean = HISTORY[words]
    assert [words in each.message for each in marks(files, marked)[1]] == [True]
    assert marks(files, clean)[1] == []


def test_a_chart_that_is_left_out_is_marked_where_helm_gets_another_namespace(marks):
    [found] = marks(chart(SHOP), "5.7.1", renders_charts=False)[1]
    assert "for the namespace 'default', and then moves it to 'shop'" in found.message
    assert marks(chart(SHOP, f", {SHOP}"), "5.7.1", renders_charts=False)[1] == []


def test_field_specs_that_no_label_uses_are_not_marked(marks):
    assert marks(project(LABEL_SPECS, c=LABEL_SPEC), "5.3.0")[1] == []


def test_without_evidence_nothing_is_marked(sample):
    assert CODE not in {each.code for each in sample(patch("")).diagnostics()}


def test_a_failure_under_a_version_that_was_only_found_is_a_warning(sample):
    made = sample({**patch(""), "Makefile": "\nKUSTOMIZE_VERSION ?= v5.7.1\n"})
    [found] = [each for each in made.diagnostics() if each.code == CODE]
    assert found.severity.value == "warning"
    assert found.message.startswith("kustomize 5.7.1 (Makefile:2) fails")


def test_a_target_that_renames_its_object_is_no_pattern(sample):
    target = "{select: {name: a}, fieldPaths: [metadata.name, data.k]}"
    files = project(
        f"replacements: [{{source: {{name: b, fieldPath: kind}}, targets: [{target}]}}]"
    )
    made = sample(files | {".tool-versions": "kustomize 5.4.3\n"})
    assert "k: ConfigMap" in made.output()
    assert CODE not in {each.code for each in made.diagnostics()}
