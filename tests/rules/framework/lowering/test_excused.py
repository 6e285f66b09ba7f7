import pytest
import yaml

from tests.project.projects import DEPLOYMENT, config, flux
from tests.support.application_sets import application_set, cluster_secret
from tests.support.lowering import application, committed, loud, reasons
from tests.support.rules.custom_resources import crd_with

UNDEFINED = ["undefined-flux-variable"]
LENIENT, STRICT = (f"image: ghcr.io/fluxcd/kustomize-controller:v1.{n}.4\n" for n in (8, 9))
OPTIONAL = "it is a whole value that other Kustomizations set, and this one may not need"


def giving(variables):
    return f"targetNamespace: shop\npostBuild: {{substitute: {{{variables}}}}}"


def two_clusters(data, pin=LENIENT):
    """Both deploy one directory, and only one defines ROLE."""
    return {
        "clusters/prod/apps.yaml": flux("apps", "./apps", giving("ROLE: admin, ZONE: a")),
        "clusters/test/apps.yaml": flux("apps", "./apps", giving("ZONE: a")),
        "apps/settings.yaml": config("settings", data),
        "install.yaml": pin,
    }


@pytest.mark.parametrize(
    ("data", "pin", "reason"),
    [
        ("{role: '${ROLE}'}", LENIENT, OPTIONAL),
        ('{app.ini: "mode=a\\nrole = ${ROLE}\\n"}', LENIENT, OPTIONAL),
        ('{a.yaml: "mode: a # As in ${NOWHERE}\\n"}', LENIENT, "it is only in a comment"),
        ("{role: '${ROLE}'}", "", f"{OPTIONAL}, and the cluster's Flux may be older than 2.9"),
    ],
)
def test_a_setting_that_one_cluster_leaves_empty(sample, data, pin, reason):
    files = two_clusters(data, pin)
    assert reasons(committed(sample, files)) == [reason]


@pytest.mark.parametrize(
    ("data", "pin"),
    [
        ("{role: '${ROLE}'}", STRICT),
        ('{a.yaml: "mode: a # As in ${NOWHERE}\\n"}', STRICT),
        ("{a.sh: \"echo 'a # ${NOWHERE}'\\n\"}", LENIENT),
        ('{a.css: "color: #${NOWHERE}\\n"}', LENIENT),
        ("{title: 'Run # ${NOWHERE}'}", LENIENT),
        ("{site: 'web.${ROLE}'}", LENIENT),
        ("{host: '${ROLE}'}", LENIENT),
        ("{password: '${ROLE}'}", LENIENT),
        ('{run.sh: "cd /\\nrm -r ${ROLE}/tmp\\n"}', LENIENT),
        ("{role: '${NOWHERE}'}", LENIENT),
        ("{role: '${ZOEN}'}", LENIENT),
    ],
)
def test_an_empty_string_that_does_harm_stays_loud(sample, data, pin):
    assert loud(committed(sample, two_clusters(data, pin))) == UNDEFINED


def test_nothing_is_excused_without_git(sample):
    assert loud(sample(two_clusters("{role: '${ROLE}'}"))) == UNDEFINED


@pytest.mark.parametrize("path", ["apps/settings.yaml", "clusters/test/apps.yaml", "vars.yaml"])
def test_nothing_is_excused_while_the_text_or_its_variables_are_edited(sample, path):
    spec = "targetNamespace: shop\npostBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"
    files = two_clusters("{role: '${ROLE}'}") | {
        "clusters/test/apps.yaml": flux("apps", "./apps", spec),
        "vars.yaml": config("vars", "{ZONE: a}", "flux-system"),
    }
    made = committed(sample, files)
    assert reasons(made) == [OPTIONAL]
    made.write(path, files[path].replace("${ROLE}'}", "${ROLE}', a: b}") + "# more\n")
    assert loud(made) == UNDEFINED


@pytest.mark.parametrize(("use", "expected"), [("${LOGO:=none}", []), ("${LOGO}", UNDEFINED)])
def test_an_empty_string_that_is_passed_on_needs_a_default(sample, use, expected):
    files = {
        "cluster/apps.yaml": flux("apps", "./apps", giving("ZONE: a")),
        "apps/web.yaml": flux("web", "./web", giving("""LOGO: "${q:='}${LOGO}${q:='}" """)),
        "web/a.yaml": config("a", f"{{logo: 'x{use}'}}"),
        "install.yaml": LENIENT,
    }
    assert loud(committed(sample, files)) == expected


def test_prose_in_a_definition_is_not_missed(sample):
    prose = {"type": "object", "description": "See https://${endpoint}/docs"}
    definition = yaml.safe_dump(crd_with(prose))
    made = committed(sample, two_clusters("{a: b}") | {"apps/crd.yaml": definition})
    assert reasons(made) == ["it is only in a description"]


@pytest.mark.parametrize(
    ("spec", "code"),
    [
        ("dependsOn: [{name: platform}]", "unmet-flux-dependency"),
        ("nameSuffix: '-${TIER}'\npostBuild: {substitute: {A: b}}", "undefined-flux-variable"),
    ],
)
@pytest.mark.parametrize("pin", ["", STRICT])
def test_a_tenant_leans_on_the_repository_that_sets_up_its_cluster(sample, spec, code, pin):
    files = {
        "deploy/web.yaml": flux("web", "./web", spec),
        "web/a.yaml": config("a", "{a: b}", "shop"),
        "install.yaml": pin,
    }
    made = committed(sample, files)
    assert [d.is_loud for d in made.diagnostics() if d.code == code] == [bool(pin)]


@pytest.mark.parametrize(
    ("manifest", "code"),
    [
        (DEPLOYMENT.replace("web:1", "web:${TAG}"), "unsubstituted-flux-variable"),
        (config("a", "{}", kind="Secret") + "sops: {}\n", "missing-flux-decryption"),
    ],
)
@pytest.mark.parametrize(("namespace", "is_loud"), [("'${TEAM}'", False), ("team", True)])
def test_a_declaration_with_a_variable_has_a_parent_elsewhere(
    sample, manifest, code, namespace, is_loud
):
    text = flux("web", "./web", "targetNamespace: shop")
    text = text.replace("namespace: flux-system", f"namespace: {namespace}")
    files = {"deploy/web.yaml": text, "web/a.yaml": manifest, "install.yaml": STRICT}
    assert code in loud(sample(files))
    assert [d.is_loud for d in committed(sample, files).diagnostics() if d.code == code] == [
        is_loud
    ]


@pytest.mark.parametrize(("account", "expected"), [("${TEAM}", []), ("${ZONE}", UNDEFINED)])
def test_a_tenants_parent_may_define_what_its_objects_use(sample, account, expected):
    spec = f"{giving('ZONE: a')}\nserviceAccountName: {account}"
    files = {
        "deploy/web.yaml": flux("web", "./web", spec),
        "web/a.yaml": config("a", "{a: '${B}'}"),
    }
    assert loud(committed(sample, files)) == expected


@pytest.mark.parametrize(("folder", "is_loud"), [("setup", False), ("cluster", True)])
def test_only_a_pin_that_flux_applies_is_surely_the_clusters(sample, folder, is_loud):
    pin = config("pin", "{image: 'ghcr.io/fluxcd/kustomize-controller:v1.4.0'}", "flux-system")
    files = {
        "cluster/sync.yaml": flux("flux-system", "./cluster", "deletionPolicy: Orphan"),
        f"{folder}/pin.yaml": pin,
    }
    found = committed(sample, files).diagnostics()
    assert [d.is_loud for d in found if d.code == "unsupported-by-flux"] == [is_loud]


@pytest.mark.parametrize(("folder", "is_loud"), [("qa", False), ("prod", True)])
def test_clusters_of_several_folders_may_not_meet(sample, folder, is_loud):
    files = application_set("{clusters: {}}", "web", "envs/{{metadata.labels.env}}") | {
        "hubs/prod/eu.yaml": cluster_secret("eu", "prod"),
        f"hubs/{folder}/us.yaml": cluster_secret("us", "dev"),
    }
    del files[".git/config"]
    found = committed(sample, files).diagnostics()
    assert [d.is_loud for d in found if d.code == "invalid-application-set"] == [is_loud]


@pytest.mark.parametrize(
    ("api_version", "kind", "expected"),
    [("dns.acme.test/v1", "Zone", []), ("v1", "ServiceAccount", ["invalid-name"])],
)
def test_a_bad_default_namespace_matters_to_what_surely_takes_it(
    sample, api_version, kind, expected
):
    files = {
        "argo/site.yaml": application("acme.com", "site"),
        "site/a.yaml": f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n",
    }
    assert loud(committed(sample, files)) == expected


@pytest.mark.parametrize(
    ("more", "expected"), [("", []), ("namePrefix: a-\n", ["kustomization-as-manifest"])]
)
def test_a_skipped_kustomization_that_only_lists_loses_nothing(sample, more, expected):
    files = {
        "argo/web.yaml": application("web", "web, directory: {recurse: true}"),
        "web/kustomization.yaml": f"resources: [a.yaml]\n{more}",
        "web/a.yaml": config("a"),
    }
    assert loud(committed(sample, files)) == expected


@pytest.mark.parametrize(("value", "expected"), [("true", []), ("false", ["missing-source-path"])])
def test_a_suspended_kustomization_is_not_built(sample, value, expected):
    files = {"cluster/web.yaml": flux("web", "./gone", f"suspend: {value}")}
    assert loud(committed(sample, files)) == expected


@pytest.mark.parametrize(
    ("selector", "is_loud"), [("", True), ("selector: {matchLabels: {env: qa}}", False)]
)
def test_a_selector_may_find_no_cluster_yet(sample, selector, is_loud):
    files = application_set(f"{{clusters: {{{selector}}}}}", "web", "envs/testing")
    del files[".git/config"]
    files["argo/own.yaml"] = application("own", "envs/dev").replace(
        "git.example.com/acme/deploy", "git.test/acme/fleet"
    )
    found = committed(sample, files).diagnostics()
    assert [d.is_loud for d in found if d.code == "missing-source-path"] == [is_loud]


@pytest.mark.parametrize(("tag", "expected"), [("v1", []), ("v2", ["unmatched-image"])])
def test_an_entry_for_the_tag_that_the_image_has(sample, tag, expected):
    files = {
        "kustomization.yaml": f"resources: [pod.yaml]\nimages: [{{name: web, newTag: {tag}}}]\n",
        "pod.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n"
        "spec: {containers: [{name: a, image: 'example.com/web:v1'}]}\n",
    }
    assert loud(sample(files)) == ["unmatched-image"]
    assert loud(committed(sample, files)) == expected


def with_steps(steps):
    release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: my-db}\n"
    return {
        "kustomization.yaml": f"resources: [web.yaml, db.yaml]\n{steps}\n",
        "web.yaml": DEPLOYMENT,
        "db.yaml": release,
    }


def deleting(kind, name):
    patch = f"{{$patch: delete, apiVersion: v1, kind: {kind}, metadata: {{name: a}}}}"
    return f"patches: [{{target: {{kind: {kind}, name: {name}}}, patch: '{patch}'}}]"


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        (deleting("Service", "metrics"), "what it deletes is absent anyway"),
        ("images: [{name: a.test/web, newName: a.test/web}]", "it asks for no change anyway"),
        ("images: [{name: legacy}]", "it asks for no change anyway"),
    ],
)
def test_a_step_whose_aim_holds_without_it(sample, steps, reason):
    assert reasons(committed(sample, with_steps(steps))) == [reason]
    assert len(loud(sample(with_steps(steps)))) == 1


def test_an_object_that_a_rename_has_just_saved_from_its_deletion(sample):
    service = "apiVersion: v1\nkind: Service\nmetadata: {name: %s}\nspec: {ports: [{port: 80}]}\n"
    files = {
        "base/kustomization.yaml": "resources: [web.yaml, service.yaml]\n",
        "base/web.yaml": service % "web",
        "base/service.yaml": service % "debug",
        "prod/kustomization.yaml": f"resources: [../base]\n{deleting('Service', 'debug')}\n",
    }
    project = committed(sample, files)
    project.write("base/service.yaml", service % "console")
    assert loud(project) == ["unmatched-patch-target"]


@pytest.mark.parametrize(
    ("steps", "code"),
    [
        (deleting("Deployment", "wbe"), "unmatched-patch-target"),
        (deleting("Deployment", "storefront"), "unmatched-patch-target"),
        (deleting("Service", "my-db-metrics"), "unmatched-patch-target"),
        ("images: [{name: a.test/web, newName: a.test/web, newTag: v2}]", "unmatched-image"),
        ("images: [{name: a.test/web, newName: b.test/web}]", "unmatched-image"),
    ],
)
def test_a_step_whose_aim_is_missed_stays_loud(sample, steps, code):
    assert loud(committed(sample, with_steps(steps))) == [code]


@pytest.mark.parametrize(
    ("name", "value", "is_loud"),
    [
        ("vars", "Use it as ${SITE}", False),
        ("vars", "www.${SITE}", True),
        ("page", "Welcome to ${SITE}", True),
    ],
)
def test_a_variable_that_describes_itself(sample, name, value, is_loud):
    source = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars, optional: true}]}"
    files = {
        "cluster/meta.yaml": flux("meta", "./meta"),
        "cluster/apps.yaml": flux("apps", "./apps", source),
        "meta/vars.yaml": config(name, f"{{SITE: '{value}'}}", "flux-system"),
        "apps/a.yaml": config("a", "{a: b}", "shop"),
    }
    assert loud(committed(sample, files)) == ["unsubstituted-flux-variable"] * is_loud
