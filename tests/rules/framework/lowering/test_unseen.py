import pytest

from tests.project.projects import config
from tests.support.lowering import CONFIG_MAP, LOWERED, application, committed, flux, loud, rooted

pytestmark = pytest.mark.usefixtures("git")

NAMES = ("db", "mail", "web")
SERVICE = CONFIG_MAP.replace("ConfigMap", "Service") + (
    "spec: {type: ExternalName, externalName: '${DOMAIN}'}\n"
)
SECRET = CONFIG_MAP.replace("ConfigMap", "Secret") + "sops: {mac: a}\n"
MECHANISMS = [
    (SERVICE, "unsubstituted-flux-variable", "postBuild: {substitute: {DOMAIN: a.test}}"),
    (SECRET, "missing-flux-decryption", "decryption: {provider: sops}"),
]


def each_with(manifest):
    return rooted(*NAMES) | {f"apps/{n}/map.yaml": manifest.replace("web", n) for n in NAMES}


@pytest.mark.parametrize(("manifest", "code", "setting"), MECHANISMS)
def test_what_works_nowhere_is_loud_once(sample, manifest, code, setting):
    project = committed(sample, each_with(manifest))
    assert loud(project) == [code]
    assert sum(LOWERED in found.message for found in project.diagnostics()) == 2


@pytest.mark.parametrize(("manifest", "code", "setting"), MECHANISMS)
def test_one_place_where_it_works_shows_that_the_others_are_wrong(sample, manifest, code, setting):
    declared = "---\n".join(map(flux, NAMES)) + f"  {setting}\n"
    files = each_with(manifest) | {"cluster/apps.yaml": declared}
    assert loud(committed(sample, files)) == [code] * 2


def test_variables_that_are_defined_but_given_to_nobody_are_one_cause(sample):
    files = rooted(*NAMES)
    for name in NAMES:
        files[f"apps/{name}/map.yaml"] = SERVICE.replace("DOMAIN", name.upper())
    assert len(loud(committed(sample, files))) == 3
    files["cluster/vars.yaml"] = config("vars", "{DB: a, MAIL: b, WEB: c}", "flux-system")
    assert len(loud(committed(sample, files))) == 1


def test_a_variable_that_nobody_defines_is_loud_in_every_place(sample):
    declared = (flux(name) + "  postBuild: {substitute: {REGION: eu}}\n" for name in NAMES)
    files = each_with(SERVICE) | {"cluster/apps.yaml": "---\n".join(declared)}
    assert loud(committed(sample, files)) == ["undefined-flux-variable"] * 3


def test_what_was_just_typed_is_loud(sample):
    files = each_with(SERVICE)
    assert len(loud(sample(files))) == 3
    project = committed(sample, files)
    project.write("apps/web/map.yaml", SERVICE + "# a\n")
    assert len(loud(project)) == 2


def test_a_repository_without_a_root_may_never_have_worked(sample):
    files = each_with(SERVICE)
    del files["cluster/sync.yaml"]
    assert len(loud(committed(sample, files))) == 3


@pytest.mark.parametrize(("permitted", "count"), [("other", 1), ("web", 2)])
def test_a_project_that_permits_none_of_its_applications(sample, permitted, count):
    files = {name: text for name, text in rooted(*NAMES).items() if name.startswith("apps/")}
    files["root.yaml"] = application("root", "argo")
    files["argo/project.yaml"] = (
        "apiVersion: argoproj.io/v1alpha1\nkind: AppProject\n"
        "metadata: {name: shop, namespace: argocd}\n"
        f"spec: {{sourceRepos: ['*'], destinations: [{{server: '*', namespace: {permitted}}}]}}\n"
    )
    for name in NAMES:
        files[f"argo/{name}.yaml"] = application(name, f"apps/{name}", "shop")
    assert loud(committed(sample, files)) == ["forbidden-by-project"] * count
