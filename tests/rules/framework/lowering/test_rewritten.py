import pytest

from tests.support.lowering import committed, flux, loud, reasons

pytestmark = pytest.mark.usefixtures("git")

INGRESS = (
    "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: web}\n"
    "spec:\n  rules:\n    - host: %s\n"
)
LISTS = "resources: [ingress.yaml]\n"
FILES = {
    "web/kustomization.yaml": LISTS + "transformers: [fill.yaml]\n",
    "web/ingress.yaml": INGRESS % "web.{domain}",
    "web/fill.yaml": "apiVersion: acme.test/v1\nkind: Fill\nmetadata: {name: fill}\n",
}
BUILTIN = (
    "apiVersion: builtin\nkind: PrefixTransformer\nmetadata: {name: a}\nprefix: a-\n"
    "fieldSpecs: [{path: metadata/name}]\n"
)
COMPONENT = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
REASON = "a transformer that was not run comes after it, and may rewrite it"


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({}, id="own"),
        pytest.param({"web/fill.yaml": "$ANSIBLE_VAULT;1.1\n"}, id="unreadable config"),
        pytest.param(
            {
                "web/kustomization.yaml": LISTS + "components: [../fill]\n",
                "fill/kustomization.yaml": COMPONENT + "transformers: [fill.yaml]\n",
                "fill/fill.yaml": FILES["web/fill.yaml"],
            },
            id="of a component",
        ),
    ],
)
def test_a_value_that_a_transformer_gets(sample, files):
    assert REASON in reasons(committed(sample, FILES | files))


def test_a_value_that_was_just_typed(sample):
    project = committed(sample, FILES)
    project.write("web/ingress.yaml", INGRESS % "https://web.test")
    assert loud(project) == ["invalid-name"]


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"web/fill.yaml": BUILTIN}, id="builtin"),
        pytest.param({"web/kustomization.yaml": LISTS + "transformers: [fil.yaml]\n"}, id="typo"),
        pytest.param({"web/kustomization.yaml": LISTS + "generators: [fill.yaml]\n"}, id="makes"),
        pytest.param({"web/kustomization.yaml": LISTS + "validators: [fill.yaml]\n"}, id="checks"),
        pytest.param(
            {
                "web/ingress.yaml": INGRESS % "web.test",
                "prod/kustomization.yaml": "resources: [../web]\npatches: [{path: host.yaml}]\n",
                "prod/host.yaml": INGRESS % "web.{domain}",
            },
            id="patched afterwards",
        ),
        pytest.param(
            {
                "web/ingress.yaml": INGRESS.replace("web", "other") % "other.test",
                "prod/kustomization.yaml": "resources: [../web, own.yaml]\n",
                "prod/own.yaml": INGRESS % "web.{domain}",
            },
            id="added afterwards",
        ),
        pytest.param({"cluster/web.yaml": flux("web", "./web")}, id="flux"),
    ],
)
def test_a_value_that_no_unseen_transformer_gets(sample, files):
    assert "invalid-name" in loud(committed(sample, FILES | files))


def test_a_config_that_is_half_typed_is_no_plugin(sample):
    project = committed(sample, FILES | {"web/fill.yaml": BUILTIN})
    project.workspace.set_buffer(project.path("web/fill.yaml"), BUILTIN + "a: [\n")
    assert "invalid-name" in loud(project)


def test_a_misplaced_field_stays_loud(sample):
    files = FILES | {"web/ingress.yaml": INGRESS % "web.test" + "  settings: {a: b}\n"}
    assert loud(committed(sample, files)) == ["unknown-field"]
