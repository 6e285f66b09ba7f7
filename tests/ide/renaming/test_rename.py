import shutil
import subprocess

import pytest

from kustomize_engine.ide.renaming.refusals import RefusedError
from kustomize_engine.ide.renaming.rename import rename, subject_at
from tests.support.places import place, shown, typed
from tests.support.projects import Sample
from tests.support.renames import apply
from tests.support.shop import SHOP

BASE, WEB, PROD = "base/kustomization.yaml", "base/web.yaml", "prod/kustomization.yaml"
POD = """
apiVersion: v1
kind: Pod
metadata: {name: pod}
spec:
  volumes: [{name: v, configMap: {name: conf}}]
"""


def renamed(project, name, text, new):
    buffers = dict(project.workspace.buffers)
    try:
        edits = rename(project.workspace, project.project, *place(project, name, text), new).edits
    finally:
        assert project.workspace.buffers == buffers
    return apply(project, edits)


@pytest.mark.parametrize(
    ("name", "text"),
    [(BASE, "name: ‸settings"), (WEB, "settings # mounted"), (PROD, "sh‸op-settings")],
)
def test_a_generated_object_from_any_of_its_names(sample, name, text):
    assert renamed(sample(SHOP), name, text, "options") == [
        f"{BASE}: - name: options",
        f"{BASE}: objref: {{apiVersion: v1, kind: ConfigMap, name: options}}",
        f"{WEB}: configMapKeyRef: {{name: options, key: COLOUR}}",
        f"{WEB}: name: options # mounted",
        f"{PROD}: - name: options",
        f"{PROD}: name: shop-options",
        f"{PROD}: - source: {{kind: ConfigMap, name: options, fieldPath: data.COLOUR}}",
    ]


def test_a_selector_keeps_the_other_object_of_that_name(sample):
    assert renamed(sample(SHOP), WEB, "web # the workload", "front") == [
        f"{WEB}: name: front # the workload",
        "dev/kustomization.yaml: - {name: shop-front, count: 2}",
        "extras/kustomization.yaml: - target: {name: web|front}",
        f"{PROD}: - select: {{kind: Deployment, name: front}}",
        "prod/size.yaml: name: front",
    ]


def test_a_reference_that_kustomize_does_not_follow(sample):
    changed = renamed(sample(SHOP), WEB, "web # the address", "door")
    assert "prod/route.yaml: - backendRefs: [{name: shop-door, port: 80}]" in changed


ADDRESSED = """
=== kustomization.yaml
namespace: shop
resources: [all.yaml]
=== all.yaml
apiVersion: v1
kind: Service
metadata: {name: db}
spec: {ports: [{port: 5432}]}
---
apiVersion: v1
kind: Pod
metadata: {name: pod}
spec:
  containers:
    - image: db:5432
      args:
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("db.shop.svc", "pg.shop.svc"),
        ("--db=db.shop.svc.cluster.local:1", "--db=pg.shop.svc.cluster.local:1"),
        ("'db:5432,db.shop:5432'", "'pg:5432,pg.shop:5432'"),
        ("postgres://db:db@db/db", "postgres://db:db@pg/db"),
        *((same, same) for same in ("db", "db:80", "db.other.svc", "my-db:5432", "x/db:5432")),
        *((same, same) for same in ("http://db.example.com", "http://db.io/")),
        ("db-0.db.shop.svc", "db-0.pg.shop.svc"),
    ],
)
def test_a_service_in_an_address(sample, text, expected):
    project = sample(f"{ADDRESSED}        - {text}")
    renamed(project, "all.yaml", "db", "pg")
    assert project.read("all.yaml").endswith(f"db:5432\n      args:\n        - {expected}\n")


def test_addresses_in_generated_data_istio_and_cert_manager(sample):
    project = sample("""
        === kustomization.yaml
        namespace: shop
        resources: [all.yaml]
        configMapGenerator: [{name: c, literals: ["URL=http://db"], files: [a.ini]}]
        vars: [{name: NS, objref: {apiVersion: v1, kind: Service, name: db}, fieldref: {fieldPath: metadata.namespace}}]
        === a.ini
        [db]
        host = db.shop.svc
        === all.yaml
        {apiVersion: v1, kind: Service, metadata: {name: db}}
        ---
        {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: tls}}
        ---
        apiVersion: networking.istio.io/v1
        kind: DestinationRule
        metadata:
          name: rule
          annotations:
            cert-manager.io/inject-ca-from: $(NS)/tls
            note: db.$(NS).svc
        spec:
          host: db
        """)  # noqa: E501
    changed = renamed(project, "all.yaml", "db", "pg")
    assert {"a.ini: host = pg.shop.svc", "all.yaml: host: pg"} < set(changed)
    assert "note: pg.shop.svc" in project.output() and "URL: http://pg\n" in project.output()
    assert renamed(project, "all.yaml", "tls", "ca")[1].endswith("inject-ca-from: $(NS)/ca")


BINDING = """
=== all.yaml
{apiVersion: v1, kind: Namespace, metadata: {name: system}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot%s}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: binding}
subjects: [{kind: ServiceAccount, name: robot, namespace: system}]
=== kustomization.yaml
resources: [all.yaml]
"""


def test_a_subject_follows_an_account_that_has_no_namespace(sample):
    assert "name: bot, namespace" in renamed(sample(BINDING % ""), "all.yaml", "robot", "bot")[1]


def test_a_subject_follows_a_namespace_that_the_build_overwrites(sample):
    project = sample(BINDING % ", namespace: system" + "namespace: real\nnamePrefix: a-")
    before = project.output()
    assert len(renamed(project, "all.yaml", "system", "stub")) == 3
    assert project.output() == before


def test_only_the_written_part_of_a_name_is_offered(sample):
    project = sample(SHOP)
    subject = subject_at(project.workspace, project.project, *place(project, PROD, "shop-settings"))
    assert (subject.name, shown(project, subject.place)) == ("settings", f"{PROD}:22 settings")


def test_a_shared_reference_binds_the_objects_of_all_overlays(sample):
    overlay = "resources: [../base]\nconfigMapGenerator: [{name: conf}]\n"
    files = {"base/kustomization.yaml": "resources: [pod.yaml]\n", "base/pod.yaml": POD}
    files |= {f"{name}/kustomization.yaml": overlay for name in "ab"}
    files["apart/kustomization.yaml"] = "configMapGenerator: [{name: conf}]\n"
    changed = renamed(sample(files), "a/kustomization.yaml", "conf}", "new")
    assert [line.partition("/")[0] for line in changed] == ["a", "b", "base"]

    files["c/kustomization.yaml"] = "resources: [../base]\n"
    with pytest.raises(RefusedError, match=r"c uses 'conf' through base/pod\.yaml:6 but does not"):
        renamed(sample(files), "a/kustomization.yaml", "conf}", "new")


def test_names_from_patches_replacements_and_vars(sample):
    project = sample("""
        === kustomization.yaml
        resources: [all.yaml]
        namePrefix: p-
        configMapGenerator: [{name: params, envs: [params.env]}]
        patches:
          - target: {kind: Secret, name: "(draft|other)"}
            patch: '[{"op": "replace", "path": "/metadata/name", "value": "pull"}]'
        replacements:
          - source: {kind: ConfigMap, fieldPath: data.SECRET}
            targets: [{select: {kind: ServiceAccount}, fieldPaths: [imagePullSecrets.0.name]}]
        === params.env
        SECRET=pull
        OTHER=pull
        === all.yaml
        {apiVersion: v1, kind: Secret, metadata: {name: draft}}
        ---
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, imagePullSecrets: [{name: x}]}
    """)
    first, second = renamed(project, "kustomization.yaml", '"pu‸ll"', "push")
    assert first.endswith('"value": "push"}]\'') and second == "params.env: SECRET=push"
    assert '"(sketch|other)"' in renamed(project, "all.yaml", "draft", "sketch")[1]


def test_a_namespace(sample):
    project = sample("""
        === kustomization.yaml
        namespace: shop
        resources: [all.yaml]
        patches:
          - patch: '{apiVersion: v1, kind: Pod, metadata: {name: shop, namespace: shop}, spec: {}}'
        === all.yaml
        {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: shop, namespace: shop}}
    """)
    assert len(renamed(project, "all.yaml", "shop", "store")) == 4
    assert project.output().count("shop") == 1


@pytest.mark.parametrize("start", ["\ufeff", ""])
def test_line_ends_and_marks_stay(sample, start):
    own = f"{start}configMapGenerator: [{{name: 'conf'}}] # é\r\nresources: [pod.yaml]\r\n"
    project = sample({"kustomization.yaml": own, "pod.yaml": POD})
    renamed(project, "pod.yaml", "conf}", "new")
    assert project.read("kustomization.yaml") == own.replace("'conf'", "'new'")


@pytest.mark.parametrize(
    ("name", "text", "new", "reason"),
    [
        (WEB, "web # the address", "Front Door", "is not a"),
        (BASE, "name: ‸settings", "123", "as a string"),
        (WEB, "replicas", "x", "no object's name here"),
        ("extras/kustomization.yaml", "web", "x", "several kinds"),
    ],
)
def test_refusals(sample, name, text, new, reason):
    with pytest.raises(RefusedError, match=reason):
        renamed(sample(SHOP), name, text, new)


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("configMapGenerator: [{name: new}]", r"in top, the build would fail"),
        (
            "patches: [{target: {name: co.*}, patch: '- {op: add, path: /data, value: {}}'}]",
            "in top, the rename would also change 'data' of ConfigMap/conf",
        ),
        ("patches: [", r"top/kustomization\.yaml is not valid YAML"),
    ],
)
def test_refused_where_a_build_would_break_or_differ(sample, more, reason):
    project = sample(
        {
            "base/kustomization.yaml": "configMapGenerator: [{name: conf}]\n",
            "top/kustomization.yaml": f"resources: [../base]\n{more}\n",
        }
    )
    with pytest.raises(RefusedError, match=reason):
        renamed(project, BASE, "conf}", "new")


def test_unsaved_text_counts(sample):
    project = sample(SHOP)
    where = typed(project, WEB, "# new\n" + project.read(WEB).replace("login", "‸login"))
    edits = rename(project.workspace, project.project, *where, "key").edits
    assert [shown(project, e.location) for e in edits] == [f"{BASE}:10 login", f"{WEB}:25 login"]


def test_katib_config(corpus, kustomize, tmp_path):
    root = shutil.copytree(corpus / "kubeflow", tmp_path / "kubeflow")
    installs = root / "applications/katib/upstream/installs"

    def outputs():
        build = [kustomize, "build"]
        return [subprocess.check_output([*build, d], text=True) for d in sorted(installs.iterdir())]

    before = outputs()
    start = installs / "katib-standalone/kustomization.yaml"
    changed = renamed(Sample(root, {}), start, "name: ‸katib-config", "tuning-config")
    assert len(changed) == 7
    for old, new in zip(before, outputs(), strict=True):
        assert new.count("name: tuning-config\n") == 2
        assert sorted(new.replace("tuning-config", "katib-config").split("---\n")) == sorted(
            old.split("---\n")
        )
