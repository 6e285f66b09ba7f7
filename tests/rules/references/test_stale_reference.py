import pytest

from tests.support.deployment import message
from tests.support.lowering import application, committed, flux
from tests.support.rules.clusters import manifest, one_build, said
from tests.support.rules.references import SERVICE, codes, holder
from tests.support.rules.stateful_set import INFO, WARNING, app, levels


@pytest.mark.parametrize(
    "body",
    [
        "serviceName: api",
        "upstreamServiceRef: {name: api}",
        "backendRefs: [{name: api, port: 80}]",
        "to: {kind: Service, name: api}",
        "args: [--webhook-service-name=api]",
        "args: [--service, api]",
        "env: [{name: API_SERVICE_NAME, value: api}]",
        "args: [--publish-service=dev/api]",
    ],
)
def test_a_former_name_is_marked_wherever_the_kind_is_plain(sample, body):
    assert codes(sample(holder("namePrefix: qa-", body))) == ["stale-reference"]


@pytest.mark.parametrize(
    "body",
    [
        "serviceName: qa-api",
        "serviceName: never-defined",
        "secretName: api",
        "env: [{name: OTEL_SERVICE_NAME, value: api}, {name: DD_SERVICE, value: api}]",
        "containers: [{name: api, image: 'api:8080'}]",
        "selector: {service: api}",
        "to: {kind: Deployment, name: api}",
        "serviceRef: {name: api, namespace: elsewhere}",
        "url: https://api.example.com",
        "url: https://api.prod.svc",
        "url: http://api-gateway/api",
        "url: http://api.$(NAMESPACE)",
    ],
)
def test_other_uses_of_the_same_word_are_not(sample, body):
    assert codes(sample(holder("namePrefix: qa-", body))) == []


def test_a_namespace_and_name_annotation(sample):
    sample("""
        === kustomization.yaml
        namespace: prod
        resources: [objects.yaml]
        === objects.yaml
        apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata: {name: serving, namespace: system}
        ---
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata:
          name: hook
          annotations:
            cert-manager.io/inject-ca-from: system/serving
        #                                          ^^^^^^^ stale-reference
    """).check()


def test_a_rename_that_kustomize_does_not_record(sample):
    sample("""
        === kustomization.yaml
        resources: [objects.yaml]
        patchesJson6902:
          - target: {kind: ServiceAccount, name: runner}
            patch: '[{"op": "replace", "path": "/metadata/name", "value": "worker"}]'
        === objects.yaml
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: runner}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: runner}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
        subjects:
          - {kind: ServiceAccount, name: runner}
        #                                ^^^^^^ stale-reference does not record
    """).check()


def test_resource_names_of_a_kind_that_kustomize_does_not_follow(sample):
    sample(f"""
=== kustomization.yaml
nameSuffix: -b
resources: [service.yaml, role.yaml]
{SERVICE}
=== role.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{name: reader, namespace: dev}}
rules:
  - apiGroups: [""]
    verbs: [get]
    resources: [services/proxy]
    resourceNames: [api]
#                   ^^^ stale-reference
    """).check()


def test_the_fix_teaches_kustomize_the_field(sample):
    project = sample(holder("namePrefix: qa-", "backendRefs: [{name: api}]"))
    assert "- name: qa-api\n" in project.fix("stale-reference").output()


def test_the_fix_moves_a_generator_to_its_users_namespace(sample):
    project = sample("""
        === kustomization.yaml
        resources: [account.yaml]
        secretGenerator:
          - name: pull
        === account.yaml
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: runner, namespace: ci}
        imagePullSecrets: [{name: pull}]
        #                         ^^^^ stale-reference only within a namespace
    """).check()
    assert "- name: pull-" in project.fix("stale-reference").output()


def test_nothing_is_said_where_an_unknown_may_define_the_name(sample):
    kustomization = "namePrefix: qa-\nhelmCharts: [{name: api}]"
    assert codes(sample(holder(kustomization, "serviceName: api"))) == []


def target(kind, more=""):
    return f"=== service.yaml\napiVersion: v1\nkind: {kind}\nmetadata: {{name: api}}\n{more}"


@pytest.mark.parametrize(
    ("kustomization", "kind", "body"),
    [
        ("namePrefix: qa-", "Deployment", "scaleTargetRef: {name: api}"),
        ("namePrefix: qa-", "SealedSecret", "secretRef: {name: api}"),
        ("namePrefix: qa-", "ExternalSecret", "existingSecret: api"),
        ("namePrefix: qa-", "Service", "args: [--service=$(POD_NAMESPACE)/api]"),
        ("namePrefix: qa-", "ServiceAccount", "principals: [cluster.local/ns/dev/sa/api]"),
        ("namePrefix: qa-", "ServiceAccount", "user: {name: 'system:serviceaccount:dev:api'}"),
        ("namespace: prod", "Service", "serviceRef: {name: api, namespace: default}"),
        ("namespace: prod", "Service", "serviceRef: {name: api, namespace: system}"),
        ("namespace: prod", "Namespace", "matchLabels: {kubernetes.io/metadata.name: api}"),
    ],
)
def test_names_that_controllers_read(sample, kustomization, kind, body):
    assert codes(sample(holder(kustomization, body, target(kind)))) == ["stale-reference"]


def test_an_external_secret_with_a_target_keeps_its_secrets_name(sample):
    secret = target("ExternalSecret", "spec: {target: {name: api}}")
    assert codes(sample(holder("namePrefix: qa-", "secretName: api", secret))) == []


@pytest.mark.parametrize(
    ("body", "found"),
    [("authRef: {name: login}", 1), ("credentials: login", 1), ("appName: login", 0)],
)
def test_an_unhashed_name_under_a_key_that_says_what_it_holds(sample, body, found):
    assert len(codes(sample(holder("secretGenerator: [{name: login}]", body)))) == found


@pytest.mark.parametrize(("own", "found"), [("", 1), ("{kind: ServiceAccount, name: api}, ", 0)])
def test_a_subject_in_a_namespace_that_its_account_never_had(sample, own, found):
    made = sample(f"""
=== kustomization.yaml
namespace: prod
resources: [service.yaml, binding.yaml]
{target("ServiceAccount")}
=== binding.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{name: api}}
subjects: [{own}{{kind: ServiceAccount, name: api, namespace: dev}}]
""")
    assert len(codes(made)) == found


@pytest.mark.parametrize(
    ("kind", "body", "code"),
    [
        ("PersistentVolumeClaim", "sourcePVC: api", "stale-reference"),
        ("AppProject", "project: api", "stale-reference"),
        ("Widget", "dependsOn: [{name: api}]", "stale-reference"),
        ("Secret", "secrets: other,api", "stale-reference"),
        ("Service", "rule: {resources: [pods, services], resourceNames: [api]}", "stale-reference"),
        ("Service", "brokers: other:9092,api:9092", "stale-service-host"),
        ("Service", "command: [sh, -c, 'nc -z api:5432; run']", "stale-service-host"),
        ("Service", "command: [sh, -c, 'pull api:16']", None),
    ],
)
def test_short_words_and_lists(sample, kind, body, code):
    assert codes(sample(holder("namePrefix: qa-", body, target(kind)))) == [code] * bool(code)


def test_a_generated_object_in_a_namespace_where_nothing_uses_it(sample):
    generator = "secretGenerator: [{name: login, namespace: other}]"
    assert codes(sample(holder(generator, "secretName: login"))) == ["stale-reference"]


def test_a_webhook_spells_out_another_namespace_than_its_service_gets(sample):
    sample(f"""
=== kustomization.yaml
namespace: prod
resources: [service.yaml, hook.yaml]
{target("Service")}
=== hook.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {{name: hook}}
webhooks:
  - clientConfig:
      service:
        name: api
        namespace: operators
#                  ^^^^^^^^^ stale-reference deployed in 'prod'
""").check()


@pytest.mark.parametrize(
    ("name", "args", "expected"),
    [
        ("web", "--service-name=web", INFO),
        ("web", "--service, web", INFO),
        ("client", "--service-name=web", WARNING),
        ("web", "--webhook-service-name=web", WARNING),
        ("web", "--service-name=web, --service-namespace=shop", WARNING),
    ],
)
def test_a_flag_by_which_a_program_names_itself(sample, name, args, expected):
    made = sample(app("namePrefix: qa-", f"args: [{args}]", name))
    assert levels(made, "stale-reference") == expected


def test_a_stated_namespace_may_mean_a_namesake_of_another_build(sample):
    source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\n"
    source += "metadata: {name: app, namespace: flux-system}\n"
    files = {
        "web/kustomization.yaml": "namespace: shop\nresources: [source.yaml, release.yaml]\n",
        "web/source.yaml": source,
        "web/release.yaml": "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"
        "metadata: {name: web}\n"
        "spec: {chartRef: {kind: OCIRepository, name: app, namespace: flux-system}}\n",
    }

    def is_loud(files):
        return [d.is_loud for d in sample(files).diagnostics() if d.code == "stale-reference"]

    assert is_loud(files) == [True]
    assert is_loud(files | {"shared/source.yaml": source}) == [False]
    twin = {"db/source.yaml": source, "db/kustomization.yaml": "namespace: db\nresources: []\n"}
    assert is_loud(files | twin) == [True]


def test_a_post_renderer_selects_what_the_chart_makes(sample):
    body = "%s: [{kustomize: {patches: [{target: {kind: Service, name: api}}]}}]"
    assert codes(sample(holder("namePrefix: qa-", body % "postRenderers"))) == []
    assert codes(sample(holder("namePrefix: qa-", body % "steps"))) == ["stale-reference"]


@pytest.mark.parametrize(("namespace", "is_loud"), [("ops", False), ("other", True)])
def test_another_build_may_put_a_namesake_beside_the_referrer(sample, namespace, is_loud):
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: vars, namespace: %s}\n"
    files = {
        "all/kustomization.yaml": "resources: [shop, widget.yaml]\n",
        "all/widget.yaml": "apiVersion: example.com/v1\nkind: Widget\n"
        "metadata: {name: a, namespace: ops}\nspec: {from: [{kind: Secret, name: vars}]}\n",
        "all/shop/kustomization.yaml": "namespace: shop\nresources: [secret.yaml]\n",
        "all/shop/secret.yaml": secret % "ops",
        "vars/secret.yaml": secret % namespace,
    }
    found = [d.is_loud for d in sample(files).diagnostics() if d.code == "stale-reference"]
    assert found == [is_loud]


def test_the_namesake_may_be_the_source_of_the_builds_own_variables(sample):
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: vars, namespace: flux-system}\n"
    uses = "  postBuild: {substituteFrom: [{kind: Secret, name: vars}]}\n"

    def declared(name):
        return flux(name, f"./{name}").replace("  targetNamespace: shop\n", "") + uses

    files = {
        "cluster/all.yaml": declared("all"),
        "cluster/vars.yaml": secret,
        "all/kustomization.yaml": "resources: [shop, web.yaml]\n",
        "all/web.yaml": declared("web"),
        "all/shop/kustomization.yaml": "namespace: shop\nresources: [secret.yaml]\n",
        "all/shop/secret.yaml": secret,
    }
    found = [d.is_loud for d in sample(files).diagnostics() if d.code == "stale-reference"]
    assert found == [False]


@pytest.mark.parametrize(
    ("body", "level"),
    [
        ("serviceAccountName: web", "info"),
        ("extra: {serviceAccountName: web}", "info"),
        ("spec: {containers: [{name: a, args: [--service-account, web]}]}", "warning"),
    ],
)
def test_a_misplaced_field_is_the_one_cause(sample, body, level):
    objects = manifest("ServiceAccount", "web"), manifest("Pod", "job", body)
    made = sample(one_build(*objects, steps="namePrefix: qa-"))
    assert said(made, "stale-reference") == [f"{level}: web"]


@pytest.mark.parametrize(("field", "mover"), [("", "Argo CD gives"), ("namespace: a", "kustomize")])
def test_who_moved_an_account(sample, field, mover):
    subjects = "subjects: [{kind: ServiceAccount, name: web, namespace: other}]"
    account = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: web}\n"
    files = {
        "argo/web.yaml": application("shop", "web"),
        "web/kustomization.yaml": f"resources: [account.yaml, binding.yaml]\n{field}\n",
        "web/account.yaml": account.replace("web", "web, namespace: other") if field else account,
        "web/binding.yaml": manifest("ClusterRoleBinding", "web", subjects),
    }
    assert f": {mover}" in message(sample(files), "stale-reference")


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(
    ("kind", "body", "metadata"),
    [
        ("Job", "env: [{name: JOB, value: web}]", ""),
        ("Namespace", "", "annotations: {a.test/namespaces: 'db,web'}"),
    ],
)
def test_a_committed_name_that_a_program_reads_stays_loud(sample, kind, body, metadata):
    named = manifest(kind, "web").replace("example.com/", "")
    objects = named, manifest("Widget", "a", f"spec: {{{body}}}", metadata)
    files = one_build(*objects, steps="namespace: qa\nnamePrefix: qa-")
    assert said(committed(sample, files), "stale-reference") == ["warning: web"]


@pytest.mark.parametrize(
    ("generator", "code"),
    [
        ("name: web", "stale-reference"),
        ("name: web, namespace: b, options: {disableNameSuffixHash: true}", "dangling-reference"),
    ],
)
@pytest.mark.parametrize(
    ("path", "field", "is_loud"),
    [
        ("./apps/${CLUSTER}/web", "targetNamespace", False),
        ("./apps/${CLUSTER}/db", "targetNamespace", True),
        ("./apps/${CLUSTER}/web", "serviceAccountName", True),
    ],
)
def test_a_path_with_a_variable_may_bring_a_namespace(
    sample, generator, code, path, field, is_loud
):
    project = sample({
        "cluster/web.yaml": flux("web", path).replace("targetNamespace", field),
        "apps/eu/web/kustomization.yaml": "resources: [pod.yaml]\n"
        f"configMapGenerator: [{{{generator}}}]\n",
        "apps/eu/web/pod.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: web, namespace: a}\n"
        "spec: {containers: [{name: a, image: a, envFrom: [{configMapRef: {name: web}}]}]}\n",
    })  # fmt: skip
    assert [d.is_loud for d in project.diagnostics() if d.code == code] == [is_loud]


@pytest.mark.parametrize(("cluster", "level"), [("prod", "info"), ("test", "warning")])
def test_another_build_of_the_cluster_has_the_object_where_it_is_sought(sample, cluster, level):
    source = "sourceRef: {kind: HelmRepository, name: charts, namespace: sources}"
    files = {
        "prod/web.yaml": flux("web", "./web"),
        f"{cluster}/all.yaml": flux("all", "./web").replace("  targetNamespace: shop\n", ""),
        "web/all.yaml": manifest("HelmRepository", "sources/charts")
        + manifest("HelmRelease", "shop/web", f"spec: {{chart: {{spec: {{{source}}}}}}}"),
    }
    assert said(sample(files), "stale-reference") == [f"{level}: sources"]


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(("kind", "count"), [("ClusterStore", 0), ("Store", 1)])
def test_a_moved_custom_kind_may_be_cluster_scoped(sample, kind, count):
    user = manifest("Reader", "web", f"spec: {{storeRef: {{kind: {kind}, name: main}}}}")
    files = {
        "kustomization.yaml": "resources: [store, user]",
        "user/kustomization.yaml": "resources: [a.yaml]\nnamespace: shop",
        "user/a.yaml": user,
        "store/kustomization.yaml": "resources: [base]\nnamespace: vault",
        "store/base/kustomization.yaml": "resources: [a.yaml]\nnamespace: shop",
        "store/base/a.yaml": manifest(kind, "main"),
    }
    assert said(sample(files), "stale-reference") == ["warning: main"] * count
    assert said(committed(sample, files), "stale-reference") == ["info: main"] * count
