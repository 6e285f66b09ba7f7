import pytest

from kustomize_engine.rules.gitops.flux_example import flux_example
from tests.project.projects import config, flux
from tests.support.deployment import marked
from tests.support.lowering import committed
from tests.support.rules.pitfalls import only


def test_only_the_variable_without_a_value_is_marked(sample):
    made = sample(
        flux_example("postBuild: {substitute: {REGION: eu}}", "${REGION}-${TIER:=web}-${ZONE}")
    )
    found = only(made, "undefined-flux-variable")
    assert (found.location.path, marked(made, found)) == (
        made.path("apps/settings.yaml"),
        "${ZONE}",
    )
    assert "Nothing defines 'ZONE'" in found.message


def test_a_variable_that_another_cluster_defines_is_not_escaped(sample):
    other = flux_example("postBuild: {substitute: {ACTIVE: 'yes'}}", "${ACTIVE}")
    other = other.partition("=== apps/")[0].replace("clusters/prod", "clusters/qa")
    made = sample(flux_example("postBuild: {substitute: {REGION: eu}}", "a${ACTIVE}") + other[1:])
    assert "as clusters/qa/apps.yaml does" in only(made, "undefined-flux-variable").message
    assert "a${ACTIVE:=}" in made.fix("undefined-flux-variable").read("apps/settings.yaml")


def test_a_config_map_for_another_program_can_be_left_alone_whole(sample):
    made = sample(flux_example("postBuild: {substitute: {REGION: eu}}", "${SOURCE} ${PANEL:=1}"))
    assert "substitute: disabled" in only(made, "undefined-flux-variable").message


def test_the_repeats_in_an_object_are_one_finding_with_one_fix(sample):
    made = sample(flux_example("postBuild: {substitute: {REGION: eu}}", "${SOURCE} ${SOURCE}"))
    found = only(made, "undefined-flux-variable")
    assert (len(found.related), len(list(found.fix.edits()))) == (1, 2)


@pytest.mark.parametrize(("value", "severity"), [("true", "info"), ("eu", "warning")])
def test_an_old_flux_turns_a_switch_off_by_leaving_it_out(sample, value, severity):
    other = flux_example(f"postBuild: {{substitute: {{ACTIVE: '{value}'}}}}")
    other = other.partition("=== apps/")[0].replace("clusters/prod", "clusters/qa")
    pin = "=== install.yaml\nimage: ghcr.io/fluxcd/kustomize-controller:v1.8.5\n"
    own = flux_example("postBuild: {substitute: {REGION: eu}}", "a${ACTIVE}")
    assert only(sample(own + other[1:] + pin), "undefined-flux-variable").severity.value == severity


@pytest.mark.parametrize(("op", "expected"), [("add", []), ("append", ["cluster/apps.yaml"])])
def test_a_parents_invalid_patch_is_not_blamed_on_the_child(sample, op, expected):
    patch = f"- {{op: {op}, path: /spec/postBuild/substitute/HOST, value: a}}"
    patches = f"patches: [{{target: {{kind: Kustomization}}, patch: '{patch}'}}]"
    own = "targetNamespace: shop\npostBuild: {substitute: {REGION: eu}}"
    files = {
        "cluster/apps.yaml": flux("apps", "./apps", patches),
        "apps/web.yaml": flux("web", "./web", own),
        "web/a.yaml": config("a", "{url: '${HOST}'}"),
    }
    made = sample(files)
    assert [d.location.path for d in made.diagnostics() if d.is_loud] == [*map(made.path, expected)]


@pytest.mark.parametrize(("namespace", "count"), [("${SPACE}", 0), ("$${SPACE}", 1)])
def test_what_a_parent_fills_in_from_outside_is_not_the_childs_to_define(sample, namespace, count):
    outside = "postBuild: {substitute: {A: b}, substituteFrom: [{kind: ConfigMap, name: made}]}"
    own = f"targetNamespace: '{namespace}'\npostBuild: {{substitute: {{REGION: eu}}}}"
    files = {
        "cluster/apps.yaml": flux("apps", "./apps", outside),
        "apps/web.yaml": flux("web", "./web", own),
        "web/a.yaml": config("a", "{region: '${REGION}'}"),
    }
    codes = [found.code for found in sample(files).diagnostics()]
    assert codes.count("undefined-flux-variable") == count


def test_a_file_that_only_passes_a_variable_on_is_no_example(sample):
    files = {
        "cluster/apps.yaml": flux("apps", "./apps", "postBuild: {substitute: {REGION: eu}}"),
        "apps/web.yaml": flux("web", "./web", "postBuild: {substitute: {HOST: '${HOST}'}}"),
        "web/a.yaml": config("a", "{a: b}"),
    }
    assert "Define it under 'postBuild'" in only(sample(files), "undefined-flux-variable").message


@pytest.mark.parametrize(
    ("annotation", "count"),
    [
        ("replicator.v1.mittwald.de/replicate-from: shared/vars", 0),
        ("kustomize.toolkit.fluxcd.io/ssa: IfNotPresent", 0),
        ("kustomize.toolkit.fluxcd.io/reconcile: disabled", 0),
        ("kustomize.toolkit.fluxcd.io/reconcile: enabled", 1),
        ("replicator.v1.mittwald.de/replicate-to: shop", 1),
    ],
)
def test_a_stub_gets_its_keys_in_the_cluster(sample, annotation, count):
    spec = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"
    stub = config(f"vars, annotations: {{{annotation}}}", "{A: b}", "flux-system")
    made = sample({
        "cluster/web.yaml": flux("web", "./web", spec),
        "cluster/vars.yaml": stub,
        "web/c.yaml": config("c", "{url: '${DOMAIN}'}", "shop"),
    })  # fmt: skip
    assert [d.code for d in made.diagnostics()].count("undefined-flux-variable") == count


@pytest.mark.parametrize(("file", "count"), [("vars.example.yaml", 0), ("vars.yaml", 1)])
def test_an_example_is_not_the_source_that_was_made_by_hand(sample, file, count):
    spec = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"
    made = sample({
        "cluster/web.yaml": flux("web", "./web", spec),
        f"setup/{file}": config("vars", "{A: b}", "flux-system"),
        "web/c.yaml": config("c", "{url: '${DOMAIN}'}", "shop"),
    })  # fmt: skip
    assert [d.code for d in made.diagnostics()].count("undefined-flux-variable") == count


def test_a_name_that_another_cluster_defines_is_no_misspelling(sample):
    made = sample({
        "prod/web.yaml": flux("web", "./web", "postBuild: {substitute: {sns_role_arn: a}}"),
        "test/web.yaml": flux("web", "./web", "postBuild: {substitute: {dns_zone_role_arn: a}}"),
        "web/c.yaml": config("c", "{role: 'a${sns_role_arn}'}", "shop"),
    })  # fmt: skip
    assert "as prod/web.yaml does" in only(made, "undefined-flux-variable").message


@pytest.mark.parametrize(
    ("used", "is_suggested"),
    [("VOLUME_MODE", False), ("VOLUME_NMAE", True), ("MY_VOLUME_NAME", True), ("VOLUMENAME", True)],
)
def test_a_name_with_another_word_is_not_suggested(sample, used, is_suggested):
    made = sample(flux_example("postBuild: {substitute: {VOLUME_NAME: a}}", f"${{{used}}}"))
    message = only(made, "undefined-flux-variable").message
    assert ("Did you mean" in message) is is_suggested
    assert "fails since 2.9" in message


def undefined(made):
    return [marked(made, d) for d in made.diagnostics() if d.code == "undefined-flux-variable"]


@pytest.mark.parametrize(
    ("kind", "name", "spec", "expected"),
    [
        ("ExternalSecret", "vars", "data: [{secretKey: MAIL}]", ["${ZONE}"]),
        ("ExternalSecret", "other", "data: [{secretKey: MAIL}]", ["${MAIL}", "${ZONE}"]),
        ("ExternalSecret", "other", "target: {name: vars}, dataFrom: [{extract: {key: a}}]", []),
        (
            "ExternalSecret",
            "vars",
            "target: {template: {data: {MAIL: a}}}, data: [{secretKey: ZONE}]",
            ["${ZONE}"],
        ),
        ("SealedSecret", "vars", "encryptedData: {MAIL: a}", ["${ZONE}"]),
    ],
)
def test_all_that_write_a_secret_define_variables(sample, kind, name, spec, expected):
    source = "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}"
    head = "apiVersion: {}\nkind: {}\nmetadata: {{name: {}, namespace: flux-system}}\n"
    made = sample({
        "cluster/web.yaml": flux("web", "./web", source),
        "cluster/vars.yaml": head.format("v1", "Secret", "vars") + "stringData: {HOST: a}\n",
        "vault/vars.yaml": head.format("a.test/v1", kind, name) + f"spec: {{{spec}}}\n",
        "web/c.yaml": config("c", "{url: '${HOST}/${MAIL}/${ZONE}'}", "shop"),
    })  # fmt: skip
    assert undefined(made) == expected


@pytest.mark.parametrize(
    ("file", "expected"),
    [("apps/web/ks.yaml", ["${HSOT}"]), ("staging/web.yaml", ["${HOST}", "${HSOT}"])],
)
def test_an_application_that_is_not_listed_would_get_its_parents_variables(sample, file, expected):
    patch = "- {op: add, path: /spec/postBuild/substituteFrom, value: [{kind: ConfigMap, name: v}]}"
    patches = f"patches: [{{target: {{kind: Kustomization}}, patch: '{patch}'}}]"
    made = sample({
        "cluster/apps.yaml": flux("apps", "./apps", patches),
        "cluster/vars.yaml": config("v", "{HOST: a}", "flux-system"),
        "apps/kustomization.yaml": "resources: []\n",
        file: flux("web", "./apps/web/app", "postBuild: {substitute: {APP: web}}"),
        "apps/web/app/c.yaml": config("c", "{url: '${HOST}/${HSOT}'}", "shop"),
    })  # fmt: skip
    assert undefined(made) == expected


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize("pin", ["", "image: ghcr.io/fluxcd/kustomize-controller:v1.8.5\n"])
@pytest.mark.parametrize(
    ("value", "is_used"),
    [
        ("a${REGION:-${ZONE}}", False),
        ("a${BLANK:-${ZONE}}", True),
        ("a${REGION/e/${ZONE}}", True),
        ("a${REGION:-${ZONE}}${ZONE}", True),
    ],
)
def test_a_variable_in_a_default(sample, pin, value, is_used):
    text = flux_example("postBuild: {substitute: {REGION: eu, BLANK: ''}}", value)
    found = only(committed(sample, f"{text}=== install.yaml\n{pin}"), "undefined-flux-variable")
    assert ("puts in an empty string" in found.message) == is_used
    assert (found.severity.value != "info") == is_used


def test_a_variable_in_a_default_cannot_be_escaped(sample):
    made = sample(flux_example("postBuild: {substitute: {REGION: eu}}", "a${REGION:-${ZONE}}"))
    assert "a${REGION:-${ZONE:=}}" in made.fix("undefined-flux-variable").read("apps/settings.yaml")
