import pytest

from kustomize_engine.project.flux.installation import NEWEST, installation_of
from tests.project.projects import DEPLOYMENT, built, config, flux, rendered

OPERATOR = "artifact: oci://ghcr.io/controlplaneio-fluxcd/flux-operator-manifests"
GATE = "patch: --feature-gates=OOMWatch=true,StrictPostBuildSubstitutions=%s\n"


def image(version):
    return f"image: ghcr.io/fluxcd/kustomize-controller:v{version}\n"


def instance(*lines, head="kind: FluxInstance\nspec:"):
    return f"{head}\n  distribution:\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("text", "controller"),
    [
        ("", NEWEST),
        (image("1.8.5"), (1, 8, 5)),
        ("# " + image("1.8.5"), NEWEST),
        ("resources: [github.com/fluxcd/flux2/manifests/install?ref=v2.5.1]", (1, 5, 0)),
        ("- https://github.com/fluxcd/flux2/releases/download/v2.9.2/install.yaml", (1, 9, 3)),
        ("url: oci://ghcr.io/fluxcd/flux-manifests\nref:\n  tag: v0.41.2", (0, 41, 0)),
        (instance("version: 2.x"), NEWEST),
        (instance("# renovate", "version: '2.7.x'").replace("\n", "\r\n"), (1, 7, 0)),
        (instance("version: '>=2.7.0'"), NEWEST),
        (instance("version: 2.9.0", head="instance:"), (1, 9, 1)),
        (instance("version: 2.x", f"{OPERATOR}:v0.45.0"), (1, 8, 0)),
        (instance("version: 2.x", f"{OPERATOR}:latest"), NEWEST),
        (instance("registry: r") + "  other:\n    version: 2.1.0\n", NEWEST),
        ("kind: FluxInstance\nspec:\n  distribution: {version: 2.6.4}", (1, 6, 0)),
        (instance("version: 2.1.0", head="kind: Other\nspec:"), NEWEST),
    ],
)
def test_the_version_is_read_from_what_installs_flux(sample, text, controller):
    made = sample({"flux/install.yaml": text, "docs/old.yaml": image("1.0.0")})
    assert installation_of(made.workspace, made.project, made.path("a")).controller == controller


def test_the_operator_outranks_the_bootstrap(sample):
    made = sample({
        "bootstrap/kustomization.yaml": "- github.com/fluxcd/flux2/manifests/install?ref=v2.9.0",
        "apps/instance.yaml": instance("version: 2.8.8"),
    })  # fmt: skip
    assert installation_of(made.workspace, made.project, made.path("flux")).release == "2.8"


@pytest.mark.parametrize(
    ("files", "synced", "release"),
    [("", "./flux", "2.8"), ("values.yaml=helm/a.yaml", "flux", "2.9"), ("", "other", "2.9")],
)
def test_values_that_nothing_reads_are_for_the_bootstrap(sample, files, synced, release):
    made = sample({
        "app/kustomization.yaml": f"configMapGenerator: [{{name: a, files: [{files}]}}]",
        "app/helm/a.yaml": instance("version: 2.9.4", head="instance:") + "  sync: {path: flux}",
        "app/instance.yaml": instance("version: 2.8.8") + f"  sync: {{path: {synced}}}",
    })  # fmt: skip
    assert installation_of(made.workspace, made.project, made.path("flux")).release == release


def test_each_cluster_has_its_own_version_and_gates(sample):
    made = sample({
        "clusters/old/flux-system/gotk.yaml": image("1.8.5"),
        "clusters/gated/flux-system/gotk.yaml": image("1.8.5"),
        "clusters/gated/flux-system/gates.yaml": GATE % "true",
        "clusters/new/flux-system/gotk.yaml": image("1.9.1"),
    })  # fmt: skip
    homes = (made.path(f"clusters/{name}") for name in ("old", "gated", "new"))
    found = (installation_of(made.workspace, made.project, home) for home in homes)
    assert [(one.release, one.is_strict) for one in found] == [
        ("2.8", False),
        ("2.8", True),
        ("2.9", True),
    ]


@pytest.mark.parametrize(
    ("installed", "value", "severity"),
    [
        ("", "${ZONE}", "error"),
        ("", "${A:=${ZONE}}", "error"),
        ("", "${ZONE^^}", "error"),
        (GATE % "false", "${ZONE}", "warning"),
        (image("1.8.5"), "${ZONE}", "warning"),
        (image("1.8.5") + GATE % "true", "${ZONE}", "error"),
        (image("1.8.5") + GATE % "true", "${ZONE^^}", "warning"),
    ],
)
def test_an_undefined_variable_fails_a_strict_flux(sample, installed, value, severity):
    made = sample({
        "install.yaml": installed,
        "prod/app.yaml": flux("app", "./app", "postBuild: {substitute: {A: a}}"),
        "app/c.yaml": config("c", f"{{a: 'x{value}'}}", "shop"),
    })  # fmt: skip
    (found,) = [found for found in made.diagnostics() if found.code == "undefined-flux-variable"]
    assert found.severity.value == severity
    assert bool(built(made, "prod:app").problems) == (severity == "error")


def test_images_merge_only_since_the_controller_does_so(sample):
    made = sample({
        "prod/app.yaml": flux("app", "./app", "images: [{name: web, newName: mirror/web}]"),
        "app/kustomization.yaml": "resources: [d.yaml]\nimages: [{name: web, newTag: '2'}]",
        "app/d.yaml": DEPLOYMENT,
    })  # fmt: skip
    for version, expected in (("1.9.3", "mirror/web:1"), ("1.9.4", "mirror/web:2")):
        made.write("install.yaml", image(version))
        (found,) = rendered(made, "prod:app")
        assert found["spec"]["template"]["spec"]["containers"][0]["image"] == expected
