import pytest

from tests.support.lowering import committed, flux, rooted
from tests.support.rules.clusters import (
    deployment,
    flux_cluster,
    manifest,
    mends,
    one_build,
    said,
    service,
)
from tests.support.rules.custom_resources import CRD
from tests.support.rules.pitfalls import only

CODE = "dangling-reference"


def uses(secret, name="web", more=""):
    return deployment(name, f"envFrom: [{{secretRef: {{name: {secret}{more}}}}}]")


def release(spec, name="apps/web"):
    return manifest("HelmRelease", name, f"spec: {{{spec}}}")


def chart_from(source):
    return release(f"chart: {{spec: {{chart: web, sourceRef: {{{source}}}}}}}")


@pytest.mark.parametrize(
    ("kind", "referrer"),
    [
        ("Secret", uses("stroe")),
        ("Secret", deployment(pod="imagePullSecrets: [{name: stroe}]")),
        ("Secret", deployment(pod="volumes: [{name: a, secret: {secretName: stroe}}]")),
        ("ConfigMap", deployment(pod="volumes: [{name: a, configMap: {name: stroe}}]")),
        ("ExternalSecret", uses("stroe")),
        ("ServiceAccount", deployment(pod="serviceAccountName: stroe")),
        ("Service", manifest("Ingress", "a", "spec: {defaultBackend: {service: {name: stroe}}}")),
        ("Service", manifest("HTTPRoute", "a", "spec: {rules: [{backendRefs: [{name: stroe}]}]}")),
        ("Service", manifest("Route", "a", "spec: {to: {kind: Service, name: stroe}}")),
        ("Service", manifest("ConfigMap", "a", "data: {URL: 'http://stroe.shop.svc:80'}")),
        ("Gateway", manifest("HTTPRoute", "a", "spec: {parentRefs: [{name: stroe}]}")),
        ("Role", manifest("RoleBinding", "a", "roleRef: {kind: Role, name: stroe}")),
        ("ConfigMap", release("valuesFrom: [{kind: ConfigMap, name: stroe}]")),
        ("OCIRepository", release("chartRef: {kind: OCIRepository, name: stroe}")),
        ("HelmRelease", release("dependsOn: [{name: stroe}]")),
        ("Secret", release("values: {auth: {existingSecret: stroe}}")),
    ],
)
def test_a_name_is_one_slip_from_an_object(sample, kind, referrer):
    made = sample(one_build(manifest(kind, "store"), referrer))
    assert said(made, CODE) == ["warning: stroe"]
    assert mends(made, CODE)


def test_the_fix_writes_the_name_before_its_prefix_and_hash(sample):
    steps = "namePrefix: a-\nsecretGenerator: [{name: store, literals: [A=b]}]"
    made = sample(one_build(uses("stores"), steps=steps))
    assert mends(made, CODE)
    assert "name: store}" in made.read("all.yaml")


@pytest.mark.parametrize(
    ("present", "wanted"),
    [("store", "other"), ("db", "db2"), ("db-1", "db-2"), ("db-ro", "db-rw"), ("env-a", "env-b")],
)
def test_another_name_is_another_object(sample, present, wanted):
    assert said(sample(one_build(manifest("Secret", present), uses(wanted))), CODE) == []


@pytest.mark.parametrize(
    "maker",
    [
        manifest("ExternalSecret", "a", "spec: {target: {name: stores}}"),
        manifest("Certificate", "a", "spec: {secretName: stores}"),
        manifest("ObjectBucketClaim", "stores"),
        manifest("Database", "a", "spec: {writeConnectionTo: {name: stores}}"),
        manifest(
            "Ingress",
            "a",
            "spec: {tls: [{secretName: stores}]}",
            "annotations: {cert-manager.io/issuer: a}",
        ),
    ],
)
def test_a_controller_makes_the_object(sample, maker):
    assert said(sample(one_build(manifest("Secret", "store"), uses("stores"), maker)), CODE) == []


def test_a_file_that_is_applied_by_hand_has_the_object(sample):
    files = one_build(manifest("Secret", "store"), uses("stores"))
    assert said(sample(files | {"first/secret.yaml": manifest("Secret", "stores")}), CODE) == []


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        (manifest("Secret", "db/store"), ["warning: store"]),
        (manifest("Secret", "db/store") + uses("store", "db/db"), ["warning: store"]),
        (manifest("Secret", "store"), []),
        (manifest("Secret", "db/store", "", "annotations: {replicator.v1.mittwald.de/to: a}"), []),
        (manifest("Secret", "db/store") + manifest("ClusterSecret", "store"), []),
    ],
)
def test_the_object_is_in_another_namespace(sample, others, expected):
    assert said(sample(one_build(uses("store", "shop/web"), others)), CODE) == expected


@pytest.mark.parametrize(("more", "severity"), [("", "warning"), (uses("store", "db/db"), "info")])
def test_another_build_has_the_object_in_its_own_namespace(sample, more, severity):
    files = flux_cluster(apps=uses("store", "shop/web"), db=manifest("Secret", "db/store") + more)
    assert said(sample(files), CODE) == [f"{severity}: store"]


def test_an_operator_names_its_secret_after_its_own_object(sample):
    objects = (
        uses("db-app", "shop/web"),
        manifest("Secret", "a/db-app"),
        manifest("Cluster", "shop/db"),
    )
    assert said(sample(one_build(*objects)), CODE) == []


def test_the_step_that_moves_the_referrer_away_is_blamed(sample):
    made = sample(
        {
            "kustomization.yaml": "resources: [app, secret.yaml]",
            "secret.yaml": manifest("Secret", "db/store"),
            "app/kustomization.yaml": "resources: [web.yaml]\nnamespace: shop",
            "app/web.yaml": uses("store", "db/web"),
        }
    )
    assert said(made, CODE) == ["warning: shop"]


def test_a_stale_reference_is_told_once(sample):
    route = manifest("HTTPRoute", "a", "spec: {rules: [{backendRefs: [{name: web}]}]}")
    made = sample(one_build(service(), route, steps="nameSuffix: s"))
    assert (said(made, CODE), said(made, "stale-reference")) == ([], ["warning: web"])


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("kind: HelmRepository, name: charts", "charts"),
        ("kind: HelmRepository, name: charts, namespace: flux", "flux"),
        ("kind: HelmRepository, name: chart, namespace: flux-system", "chart"),
        ("kind: GitRepository, name: charts, namespace: flux-system", "charts"),
    ],
)
def test_a_source_is_deployed_by_another_kustomization(sample, source, text):
    repository = manifest("HelmRepository", "flux-system/charts")
    made = sample(flux_cluster(apps=chart_from(source), sources=repository))
    assert said(made, CODE) == [f"warning: {text}"]
    assert mends(made, CODE)


def test_another_cluster_says_nothing_of_this_one(sample):
    files = flux_cluster(apps=uses("stores")) | flux_cluster("test", db=manifest("Secret", "store"))
    assert said(sample(files), CODE) == []


@pytest.mark.parametrize(("server", "expected"), [("a", ["warning: stores"]), ("b", [])])
def test_applications_share_a_cluster_by_their_destination(sample, server, expected):
    def application(path, server):
        source = f"source: {{repoURL: 'https://example.com/r', path: {path}}}"
        return manifest("Application", path, f"spec: {{{source}, destination: {{name: {server}}}}}")

    files = {
        "argo/all.yaml": application("web", "a") + application("db", server),
        "web/all.yaml": uses("stores"),
        "db/all.yaml": manifest("Secret", "store"),
    }
    assert said(sample(files), CODE) == expected


@pytest.mark.parametrize(("name", "text"), [("apps/vars", "vars"), ("flux-system/varss", "vars")])
def test_variables_are_read_beside_the_kustomization(sample, name, text):
    specs = {"apps": "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"}
    made = sample(flux_cluster(specs=specs, apps=service(), db=manifest("ConfigMap", name)))
    assert said(made, CODE) == [f"warning: {text}"]


def test_values_are_moved_out_of_the_target_namespace(sample):
    spec = "targetNamespace: shop, valuesFrom: [{kind: ConfigMap, name: values}]"
    made = sample(one_build(release(spec), manifest("ConfigMap", "shop/values")))
    assert mends(made, CODE)
    assert "{name: values, namespace: apps}" in made.read("all.yaml")


@pytest.mark.parametrize(("wait", "expected"), [("false", ["warning: shop"]), ("true", [])])
def test_a_health_check_counts_unless_all_is_waited_for(sample, wait, expected):
    checks = f"wait: {wait}\n  healthChecks: [{{kind: HelmRelease, name: web, namespace: shop}}]"
    assert said(sample(flux_cluster(specs={"apps": checks}, apps=release(""))), CODE) == expected


def test_another_build_hashes_the_name(sample):
    files = flux_cluster(apps=release("valuesFrom: [{kind: ConfigMap, name: values}]"), db="")
    files["db/kustomization.yaml"] = "namespace: apps\nconfigMapGenerator: [{name: values}]"
    assert "adds a hash" in only(sample(files), CODE).message


def test_a_release_waits_for_a_kustomization(sample):
    files = flux_cluster(apps=release("dependsOn: [{name: storage}]"), storage=service())
    files["clusters/prod/kustomization.yaml"] = "resources: [all.yaml]"
    assert "only on another HelmRelease" in only(sample(files), CODE).message


def test_an_edit_in_another_build_is_noticed(sample):
    made = sample(flux_cluster(apps=uses("stores"), db=manifest("Secret", "other")))
    for name, expected in (("other", []), ("store", ["warning: stores"]), ("stores", [])):
        made.write("db/all.yaml", "\ufeff" + manifest("Secret", name)[4:].replace("\n", "\r\n"))
        assert said(made, CODE) == expected


@pytest.mark.parametrize("name", ["&app stores", "ores"])
def test_the_object_has_a_name_that_its_file_does_not_spell_plainly(sample, name):
    files = flux_cluster(
        apps=uses("stores") + manifest("Secret", "store"), db=manifest("Secret", name)
    )
    if name == "ores":
        files["db/kustomization.yaml"] = "resources: [all.yaml]\nnamePrefix: st"
    assert said(sample(files), CODE) == []


@pytest.mark.parametrize(("name", "count"), [("llm-gpu-login", 0), ("llm-cpu-logni", 1)])
def test_an_operator_makes_a_name_that_is_close_to_another(sample, name, count):
    makers = "".join(
        f"---\napiVersion: example.com/v1\nkind: Model\nmetadata: {{name: llm-{unit}}}\n"
        for unit in ("cpu", "gpu")
    )
    secret = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: llm-cpu-login}\n"
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\n"
    pod += "spec: {containers: [{name: a, image: a, envFrom: [{secretRef: {name: %s}}]}]}\n"
    files = {"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": pod % name + secret + makers}
    assert [found.code for found in sample(files).diagnostics()].count(CODE) == count


ELSEWHERE = manifest("Secret", "blog/login") + uses("login", "blog/web")
CREATE = "kubectl create secret generic login"


def job(command):
    pod = (
        f"spec:\n      containers:\n        - name: a\n          args:\n            - |\n{' ' * 14}"
    )
    return manifest("Pod", "shop/setup", pod + command.replace("\n", "\n" + " " * 14))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (CREATE, []),
        (
            f"{CREATE} \\\n  --namespace=shop \\\n  --dry-run=client -o yaml | kubectl apply -f -",
            [],
        ),
        ("oc -n shop create secret tls --cert a.crt --key=a.key login", []),
        (f'{CREATE} -n "$NAMESPACE"', ["info: login"]),
        (f"# {CREATE} -n shop", ["info: login"]),
        (f"{CREATE} -n mail", ["warning: login"]),
        (f"{CREATE}-old -n shop", ["warning: login"]),
        (f"{CREATE} -n shop --dry-run=client -o yaml | kubeseal", ["warning: login"]),
        ("kubectl create configmap login -n shop", ["warning: login"]),
    ],
)
def test_a_command_in_the_build_creates_it(sample, command, expected):
    files = one_build(ELSEWHERE, uses("login", "shop/web"), job(command))
    assert said(sample(files), CODE) == expected


TERRAFORM = """resource "kubernetes_secret_v1" "a" {
  metadata {
    labels    = { tier = "back" }
    name      = "login"
    namespace = %s
  }
}
"""


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        ("docs/setup.md", f"Run:\r\n\r\n    {CREATE} \\\r\n      -n shop\r\n", "info"),
        ("README.md", f"Run `{CREATE}` first.\n", "info"),
        ("docs/blog.md", f"Run `{CREATE}` first.\n", "warning"),
        ("hack/up.sh", "flux create secret git login --namespace shop\n", "info"),
        ("infra/main.tf", TERRAFORM % '"shop"', "info"),
        ("infra/main.tf", TERRAFORM % "each.key", "info"),
        ("infra/main.tf", TERRAFORM % '"blog"', "warning"),
    ],
)
def test_it_is_created_outside_the_build(sample, path, text, severity):
    made = sample(one_build(ELSEWHERE, uses("login", "shop/web")) | {path: text})
    assert said(made, CODE) == [f"{severity}: login"]
    (message,) = [found.message for found in made.diagnostics() if found.code == CODE]
    assert (path in message) == (severity == "info")


def test_a_name_that_a_script_creates_is_no_slip(sample):
    files = one_build(manifest("Secret", "shop/logins"), uses("login", "shop/web"))
    assert said(sample(files), CODE) == ["warning: login"]
    assert said(sample(files | {"hack/up.sh": CREATE + "\n"}), CODE) == ["info: login"]


@pytest.mark.parametrize(("users", "severity"), [(["blog"], "info"), ([], "warning")])
def test_a_pull_secret_that_serves_another_namespace(sample, users, severity):
    pulls = "imagePullSecrets: [{name: login}]"
    pods = [deployment(f"{namespace}/web", pod=pulls) for namespace in ("shop", *users)]
    files = one_build(manifest("Secret", "blog/login"), *pods)
    assert said(sample(files), CODE) == [f"{severity}: login"]


@pytest.mark.parametrize(("variable", "severity"), [("NO_PROXY", "info"), ("PEERS", "warning")])
def test_a_host_that_is_only_let_through(sample, variable, severity):
    env = f"env: [{{name: {variable}, value: 'localhost,hook.ci.svc'}}]"
    files = one_build(service("blog/hook"), deployment("ci/web", env))
    assert [mark.partition(":")[0] for mark in said(sample(files), CODE)] == [severity]


@pytest.mark.parametrize(("namespace", "count"), [("auth", 0), ("mail", 1)])
def test_an_external_name_vouches_for_the_service_that_it_points_at(sample, namespace, count):
    spec = f"spec: {{type: ExternalName, externalName: gate.{namespace}.svc.cluster.local}}"
    user = deployment("shop/web", "env: [{name: URL, value: 'http://gate.auth.svc:9000'}]")
    assert len(said(sample(one_build(manifest("Service", "shop/gate", spec), user)), CODE)) == count


@pytest.mark.parametrize(
    ("type_", "expected"),
    [("Opaque", ["warning: site"]), ("kubernetes.io/service-account-token", [])],
)
def test_an_accounts_token_is_not_mistaken_for_a_config_map(sample, type_, expected):
    pods = deployment(container="envFrom: [{configMapRef: {name: site}}]")
    made = sample(one_build(pods, manifest("Secret", "site", f"type: {type_}")))
    assert said(made, CODE) == expected


TRAEFIK_TLS = manifest("IngressRoute", "shop/web", "spec: {tls: {secretName: wildcard}}")
GATEWAY_TLS = manifest(
    "Gateway", "shop/web", "spec: {listeners: [{tls: {certificateRefs: [{name: wildcard}]}}]}"
)


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(
    ("referrer", "secret", "level"),
    [
        (TRAEFIK_TLS, "edge/wildcard", "info"),
        (TRAEFIK_TLS, "shop/wildcards", "warning"),
        (GATEWAY_TLS, "edge/wildcard", "warning"),
    ],
)
def test_traefik_does_without_a_certificate_of_another_namespace(sample, referrer, secret, level):
    made = committed(sample, one_build(referrer, manifest("Secret", secret)))
    assert said(made, CODE) == [f"{level}: wildcard"]


@pytest.mark.usefixtures("git")
def test_a_certificate_that_was_just_moved_away_is_loud(sample):
    files = one_build(TRAEFIK_TLS) | {"secret.yaml": manifest("Secret", "shop/wildcard")}
    made = committed(sample, files | {"kustomization.yaml": "resources: [all.yaml, secret.yaml]"})
    made.write("secret.yaml", manifest("Secret", "edge/wildcard"))
    assert said(made, CODE) == ["warning: wildcard"]


@pytest.mark.usefixtures("git")
def test_a_certificate_that_another_build_has_just_moved_away_is_loud(sample):
    steps = "resources: [map.yaml]\nnamespace: %s\n"
    files = rooted("web", "tls") | {
        "apps/web/map.yaml": TRAEFIK_TLS,
        "apps/tls/map.yaml": manifest("Secret", "wildcard"),
        "apps/tls/kustomization.yaml": steps % "shop",
    }
    own = {path: text.replace("  targetNamespace: shop\n", "") for path, text in files.items()}
    made = committed(sample, own)
    made.write("apps/tls/kustomization.yaml", steps % "edge")
    assert said(made, CODE) == ["warning: wildcard"]


def secured(name, secret, host="a.shop.test", more="", metadata=""):
    spec = f"spec: {{tls: [{{secretName: {secret}, hosts: ['{host}']}}]{more}}}"
    return manifest("Ingress", name, spec).replace("metadata: {", "metadata: {" + metadata)


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(
    ("default", "offered", "asked", "level"),
    [
        ("edge/wildcard", "", ", ingressClassName: nginx", "info"),
        ("edge/wildcard", "default: true", "", "info"),
        ("edge/wildcard", "", "", "warning"),
        ("edge/wildcard", "name: inner", ", ingressClassName: nginx", "warning"),
        ("edge/other", "", ", ingressClassName: nginx", "warning"),
    ],
)
def test_an_ingress_may_get_the_same_secret_by_default(sample, default, offered, asked, level):
    controller = f"extraArgs: {{default-ssl-certificate: {default}}}"
    controller += f", ingressClassResource: {{{offered}}}"
    files = one_build(
        secured("shop/web", "wildcard", more=asked),
        manifest("Secret", "edge/wildcard"),
        release(f"values: {{controller: {{{controller}}}}}", "edge/nginx"),
    )
    assert said(sample(files), CODE) == ["warning: wildcard"]
    assert said(committed(sample, files), CODE) == [f"{level}: wildcard"]


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(
    ("host", "level"),
    [
        ("b.shop.test", "info"),
        ("a.shop.test", "warning"),
        ("*.shop.test", "warning"),
        ("<path:kv/shop#host>", "warning"),
    ],
)
@pytest.mark.parametrize("maker", ["Certificate", "Ingress"])
def test_a_certificate_for_another_host_is_not_what_was_meant(sample, maker, host, level):
    other = manifest(maker, "shop/b", f"spec: {{secretName: shops-tls, dnsNames: ['{host}']}}")
    if maker == "Ingress":
        issuer = "annotations: {cert-manager.io/issuer: acme}, "
        other = secured("shop/b", "shops-tls", host, metadata=issuer)
    files = one_build(secured("shop/web", "shop-tls"), other)
    typed = only(sample(files), CODE)
    assert (typed.is_loud, typed.fix is None) == (True, level == "info")
    assert said(committed(sample, files), CODE) == [f"{level}: shop-tls"]


@pytest.mark.parametrize(
    ("kind", "name", "scope", "expected"),
    [
        ("ClusterVaultIssuer", "main", "", []),
        ("VaultIssuer", "main", "Cluster", []),
        ("VaultIssuer", "main", "", ["warning: main"]),
        ("VaultIssuer", "pki/main", "", ["warning: main"]),
        ("ClusterVaultIssuer", "main", "Namespaced", ["warning: main"]),
    ],
)
def test_a_custom_kind_that_may_be_cluster_scoped(sample, kind, name, scope, expected):
    issuer = f"spec: {{issuerRef: {{kind: {kind}, name: main}}}}"
    files = flux_cluster(
        specs={"pki": "targetNamespace: pki"},
        web=manifest("Certificate", "shop/web", issuer),
        pki=manifest(kind, name),
    )
    if scope:
        files["crd.yaml"] = CRD.replace("Widget", kind).replace("Namespaced", scope)
    assert said(sample(files), CODE) == expected


@pytest.mark.parametrize(
    ("root_key", "namespace", "count"),
    [("sops-age", "flux-system", 0), ("other", "flux-system", 1), ("sops-age", "shop", 1)],
)
def test_the_key_of_the_root_is_made_by_hand(sample, root_key, namespace, count):
    decrypts = "  decryption: {provider: sops, secretRef: {name: %s}}\n"
    files = {
        "cluster/apps.yaml": flux("apps", "./apps").replace("  targetNamespace: shop\n", "")
        + decrypts % root_key,
        "apps/web.yaml": flux("web", "./web").replace("flux-system", namespace, 1)
        + decrypts % "sops-age",
        "apps/key.yaml": manifest("Secret", "runners/sops-age"),
        "web/map.yaml": manifest("ConfigMap", "web"),
    }
    assert said(sample(files), CODE) == ["warning: sops-age"] * count


@pytest.mark.usefixtures("git")
def test_an_unknown_scope_is_an_excuse_once_committed(sample):
    issuer = "spec: {issuerRef: {kind: VaultIssuer, name: main}}"
    files = flux_cluster(
        specs={"pki": "targetNamespace: pki"},
        web=manifest("Certificate", "shop/web", issuer),
        pki=manifest("VaultIssuer", "main"),
    )
    assert said(committed(sample, files), CODE) == ["info: main"]


@pytest.mark.parametrize(("namespace", "count"), [("flux-system", 0), ("shop", 1)])
def test_a_root_lies_beside_its_sync(sample, namespace, count):
    def declared(name, path):
        return flux(name, path).replace("  targetNamespace: shop\n", "")

    files = {
        "cluster/sync.yaml": declared("flux-system", "./cluster"),
        "cluster/apps.yaml": declared("apps", "./apps").replace("flux-system", namespace, 1)
        + "  decryption: {provider: sops, secretRef: {name: sops-age}}\n",
        "cluster/key.yaml": manifest("Secret", "runners/sops-age"),
        "apps/web.yaml": declared("web", "./web"),
        "web/map.yaml": manifest("ConfigMap", "web"),
    }
    assert len(said(sample(files), CODE)) == count


SYNC = "sync: {kind: GitRepository, url: 'https://git.example.com/acme/deploy', path: cluster}"
INSTANCE = manifest("FluxInstance", "flux-system/flux", f"spec: {{{SYNC}}}")


@pytest.mark.parametrize(
    "instance",
    [
        INSTANCE.replace("example.com/v1", "fluxcd.controlplane.io/v1"),
        manifest("HelmRelease", "flux-system/flux", f"spec: {{values: {{instance: {{{SYNC}}}}}}}"),
    ],
    ids=["object", "chart"],
)
@pytest.mark.parametrize(
    ("namespace", "source", "expected"),
    [
        ("flux-system", "flux-system", []),
        ("shop", "flux-system, namespace: flux-system", []),
        ("shop", "flux-system", ["warning: flux-system"]),
        ("flux-system", "flux-sytem", ["warning: flux-sytem"]),
    ],
)
def test_the_source_that_an_instance_makes(sample, instance, namespace, source, expected):
    web = flux("web").replace("flux-system", namespace, 1)
    made = sample(
        {
            "cluster/flux.yaml": instance,
            "cluster/web.yaml": web.replace("name: flux-system}", f"name: {source}}}"),
            "apps/web/map.yaml": manifest("ConfigMap", "web"),
        }
    )
    assert said(made, CODE) == expected
    assert not expected or mends(made, CODE)
