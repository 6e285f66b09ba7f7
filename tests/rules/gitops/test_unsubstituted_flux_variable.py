import pytest

from tests.project.projects import DEPLOYMENT, config, flux
from tests.support.deployment import marks, mended, message

CODE = "unsubstituted-flux-variable"
FROM = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"


def family(manifest, spec=""):
    return {
        "cluster/apps.yaml": flux("apps", "./apps", FROM),
        "cluster/vars.yaml": config("vars", "{DOMAIN: a.test}", "flux-system"),
        "apps/web.yaml": flux("web", "./web", f"targetNamespace: shop\n{spec}"),
        "web/a.yaml": manifest,
    }


def container(*lines):
    return DEPLOYMENT + "".join(f"          {line}\n" for line in lines)


def test_a_child_does_not_inherit_the_variables_and_can_copy_them(sample):
    made = sample(family(config("c", "{url: 'https://${DOMAIN}/'}")))
    assert marks(made, CODE) == ["warning: ${DOMAIN}"]
    assert "does not inherit that of 'apps'" in message(made, CODE)
    assert "name: vars" in mended(made, CODE, "apps/web.yaml")


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        (DEPLOYMENT.replace("web:1", "web:${TAG:=1}"), "${TAG:=1}"),
        (container("env: [{name: DOMAIN, value: '${DOMAIN}'}]"), "${DOMAIN}"),
        (config("c", '{values.yaml: "host: ${DOMAIN}\\nDOMAIN: ${DOMAIN:=a}\\n"}'), "${DOMAIN}"),
    ],
)
def test_reported(sample, manifest, expected):
    assert marks(sample(family(manifest)), CODE)[0] == f"warning: {expected}"


@pytest.mark.parametrize(
    "manifest",
    [
        config("c", "{home: '${HOME}', escaped: '$${DOMAIN}'}"),
        config("c", "{run.sh: 'curl ${DOMAIN}'}"),
        config("c", '{run: "#!/bin/sh\\ncurl ${DOMAIN}"}'),
        config("c", """{d.json: '{"panels": [], "title": "${DOMAIN}"}'}"""),
        config("c", "{DOMAIN: a.test, app.conf: 'host ${DOMAIN}'}"),
        config("c, labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}", "{a: '${DOMAIN}'}"),
        container("command: [sh, -c, 'curl ${DOMAIN}']"),
        container("env: [{name: DOMAIN, value: a}, {name: URL, value: '${DOMAIN}'}]"),
        flux("inner", "./inner", "images: [{name: a, newName: '${DOMAIN}/a'}]"),
    ],
)
def test_text_for_another_program_is_spared(sample, manifest):
    assert marks(sample(family(manifest) | {"inner/c.yaml": config("c")}), CODE) == []


@pytest.mark.parametrize(
    ("spec", "is_reported"),
    [
        ("postBuild: {substitute: {}}", True),
        ("postBuild: {substituteStrategy: Always}", False),
        ("postBuild: {substituteFrom: [{kind: Secret, name: elsewhere}]}", False),
    ],
)
def test_defaults_need_a_variable_to_be_filled_in(sample, spec, is_reported):
    made = sample(family(config("c", "{a: '${DOMAIN:=b}'}"), spec))
    assert bool(marks(made, CODE)) == is_reported


def test_a_config_map_beside_flux_shows_what_was_meant(sample):
    made = sample({
        "cluster/web.yaml": flux("web", "./web", "targetNamespace: shop"),
        "cluster/vars.yaml": config("vars", "{DOMAIN: a.test, user: b}", "flux-system"),
        "web/c.yaml": config("c", "{url: '${user}@${DOMAIN}'}"),
    })  # fmt: skip
    assert marks(made, CODE) == ["warning: ${DOMAIN}"]


def test_a_script_that_packs_the_source_may_fill_them_in(sample):
    files = family(config("c", "{url: 'https://${DOMAIN}/'}"))
    files = {name: text.replace("GitRepository", "OCIRepository") for name, text in files.items()}
    assert marks(sample(files), CODE) == ["info: ${DOMAIN}"]


CHART = "kind: OCIRepository\nspec:\n  url: oci://r.test/charts/kustomize-mutating-webhook\n"
WEBHOOK = "kind: MutatingWebhookConfiguration\nwebhooks: [{rules: [{apiGroups: [%s]}]}]\n"
POLICY = "kind: ClusterPolicy\nspec:\n  rules:\n    - mutate:\n        postBuild: {}\n"


@pytest.mark.parametrize(
    ("path", "text", "injects"),
    [
        ("hook/a.yaml", CHART, True),
        ("hook/a.yaml", WEBHOOK % "kustomize.toolkit.fluxcd.io", True),
        ("hook/a.yaml", POLICY, True),
        ("hook/a.yaml", WEBHOOK % "apps", False),
        ("hook/a.yaml", CHART.replace("url", "# url"), False),
        ("archive/a.yaml", CHART, False),
    ],
)
def test_variables_may_be_added_on_admission(sample, path, text, injects):
    manifest = config("c", "{url: 'https://${DOMAIN}/'}")
    assert bool(marks(sample(family(manifest) | {path: text}), CODE)) != injects
    made = sample(family(manifest, "postBuild: {substitute: {APP: web}}") | {path: text})
    codes = {found.code for found in made.diagnostics() if "flux-variable" in found.code}
    assert codes == {"unknown-flux-variables" if injects else "undefined-flux-variable"}


def test_a_name_that_is_only_passed_on_is_not_one_of_flux(sample):
    files = family(config("c"), "postBuild: {substitute: {MINE: '${MINE}'}}")
    assert marks(sample(files | {"cluster/apps.yaml": flux("apps", "./apps")}), CODE) == []


@pytest.mark.parametrize(("key", "count"), [("DOMAIN", 0), ("TOKEN", 1)])
def test_a_chart_gets_the_name_from_a_secret_of_another_build(sample, key, count):
    release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\n"
    release += "spec: {values: {url: '${DOMAIN}', extraEnvFrom: [{secretRef: {name: login}}]}}\n"
    secret = config("login", f"{{{key}: YQ==}}", "shop", "Secret")
    assert len(marks(sample(family(release) | {"apps/login.yaml": secret}), CODE)) == count


EXTERNAL = "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {name: login}\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("", ["info"]),
        (EXTERNAL + "spec: {dataFrom: [{extract: {key: web}}]}", ["info"]),
        (EXTERNAL + "spec: {data: [{secretKey: TOKEN}]}", ["warning"]),
        (EXTERNAL + "spec: {data: [{secretKey: DOMAIN}]}", []),
    ],
)
def test_a_program_may_expand_its_own_configuration(sample, source, expected):
    files = family(config("c", "{app.ini: 'url = ${DOMAIN}'}"))
    files["web/b.yaml"] = container("envFrom: [{secretRef: {name: login}}]")
    found = marks(sample(files | {"secrets/login.yaml": source}), CODE)
    assert found == [f"{severity}: ${{DOMAIN}}" for severity in expected]


@pytest.mark.parametrize(
    ("values", "severity"),
    [
        ("config: {url: %s}", "info"),
        ("ingress: {host: %s}", "warning"),
        ("env: {A: %s}", "warning"),
    ],
)
def test_but_not_the_host_or_the_environment_of_its_chart(sample, values, severity):
    values = values % "'${DOMAIN}'"
    release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\n"
    release += f"spec: {{values: {{{values}, envFrom: [{{secretRef: {{name: login}}}}]}}}}\n"
    assert marks(sample(family(release)), CODE) == [f"{severity}: ${{DOMAIN}}"]
