"""Which mentions of a name a rename edits, and which it only shows."""

import base64

import pytest

from kustomize_engine.ide.renaming.refusals import RefusedError
from tests.support.renames import POD, apply, renaming

APP = """
=== kustomization.yaml
resources: [db.yaml, app.yaml]
=== db.yaml
{apiVersion: v1, kind: Secret, metadata: {name: creds}}
---
{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {ports: [{port: 5432}]}}
=== app.yaml
"""
NOTED = "{apiVersion: v1, kind: Pod, metadata: {name: a, annotations: {%s}}}"
CUSTOM = "{apiVersion: example.com/v1, kind: Backup, metadata: {name: a}, spec: {%s}}"
CONFIG = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {%s}}"


def app_with(sample, text):
    """`@db` and `@creds` mark the names that matter."""
    old = "db" if "@db" in text else "creds"
    return sample(APP + text.replace(f"@{old}", old)), old


@pytest.mark.parametrize(
    "text",
    [
        NOTED % "secret.reloader.stakater.com/reload: @creds",
        NOTED % "secret.reloader.stakater.com/reload: 'other,@creds'",
        NOTED % "nginx.ingress.kubernetes.io/auth-tls-secret: default/@creds",
        POD % "args: [--tls-secret=@creds]",
        POD % "args: [--tls-secret, @creds]",
        POD % "args: [--secret=$(POD_NAMESPACE)/@creds]",
        POD % "env: [{name: DB_HOST, value: @db}]",
        POD % "env: [{name: DB_ADDR, value: '@db:6432'}]",
        POD % "env: [{name: TLS_SECRET_NAME, value: @creds}]",
        CUSTOM % "existingSecret: @creds",
        CUSTOM % "auth: {secrets: [@creds]}",
        CUSTOM % "from: {kind: Service, name: @db}",
        CONFIG % 'nginx.conf: "upstream x {\\n server @db:5432;\\n}"',
        "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {host: @db}}",
    ],
)
def test_what_the_rules_call_stale_is_renamed(sample, text):
    project, old = app_with(sample, text)
    done = renaming(project, "db.yaml", f"name: ‸{old}", "new")
    apply(project, done.edits)
    assert project.read("app.yaml") == text.replace(f"@{old}", "new") + "\n"
    assert (done.left, done.doubt) == ([], "")

    project.write("app.yaml", text.replace(f"@{old}", "new"))
    project.write("kustomization.yaml", "{resources: [db.yaml, app.yaml], namePrefix: x-}")
    stale = [d for d in project.diagnostics() if d.code.startswith("stale-")]
    assert len(stale) == ("stringData" not in text)


@pytest.mark.parametrize(
    "text",
    [
        POD % "env: [{name: SERVICE_NAME, value: @db}]",
        POD % "env: [{name: PEER, value: @db}]",
        POD % "args: ['@db:80']",
        POD % "args: [@db.shop.svc]",
        POD % "command: [sh, -c, 'until nc -z @db 5432; do sleep 1; done']",
        POD % "command: [sh, -c, 'kubectl get secret/@creds']",
        CUSTOM % "source: {name: @creds}",
        CONFIG % "run.sh: 'curl https://k/api/v1/secrets/@creds'",
        "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {hostname: @db, containers: []}}",
    ],
)
def test_what_may_be_a_reference_is_shown(sample, text):
    project, old = app_with(sample, text)
    done = renaming(project, "db.yaml", f"name: ‸{old}", "new")
    assert (len(done.edits), done.offered, len(done.left)) == (1, [], 1)
    asked = renaming(project, "db.yaml", f"name: ‸{old}", "new", can_confirm=True)
    assert (asked.edits, asked.left) == (done.edits, [])
    assert [edit.location for edit in asked.offered] == done.left
    apply(project, asked.offered)
    assert project.read("app.yaml") == text.replace(f"@{old}", "new") + "\n"


@pytest.mark.parametrize(
    "text",
    [
        POD % "image: '@db:5432', ports: [{name: db}], volumeMounts: [{name: db, mountPath: /db}]",
        POD % "args: [@db.yaml, my-db, db-2, 'http://db.example.com/db', 'pg://db:x@other']",
        POD % "command: [/usr/bin/@db, --data=/var/db]",
        POD % "env: [{name: OTEL_SERVICE_NAME, value: @db}]",
        CUSTOM % "selector: {app: @db}, ref: {kind: Database, name: db}",
        CUSTOM % "secretName: @db, targetNamespace: db",
    ],
)
def test_what_only_shares_the_name_is_not_shown(sample, text):
    project, _ = app_with(sample, text)
    done = renaming(project, "db.yaml", "name: ‸db", "new")
    assert (len(done.edits), done.left) == (1, [])


def test_an_object_that_repeats_its_own_name_does_not_refer_to_itself(sample):
    project = sample(APP + CUSTOM % "chart: a, releaseName: a")
    done = renaming(project, "app.yaml", "name: ‸a", "new")
    assert (len(done.edits), done.left) == (1, [])


def test_an_existing_claim(sample):
    claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}"
    project = sample(f"{APP}{claim}\n---\n{CUSTOM % 'existingClaim: data, groupsClaim: data'}")
    apply(project, renaming(project, "app.yaml", "name: ‸data", "new").edits)
    assert "existingClaim: new, groupsClaim: data" in project.read("app.yaml")


def test_an_address_in_a_secret(sample):
    encoded = base64.b64encode(b"pg://me:pw@db/x").decode()
    project = sample(
        f"{APP}{{apiVersion: v1, kind: Secret, metadata: {{name: a}}, data: {{url: {encoded}}}}}"
    )
    project.write("db.env", "USER=db\nURL=pg://db:pw@db/x\n")
    generator = "secretGenerator: [{name: made, envs: [db.env]}]\n"
    project.write("kustomization.yaml", project.read("kustomization.yaml") + generator)
    done = renaming(project, "db.yaml", "name: ‸db", "new", can_confirm=True)
    assert apply(project, done.edits)[0] == "db.env: URL=pg://db:pw@new/x"
    assert (done.offered, [p.path for p in done.left]) == ([], [project.path("app.yaml")])


def test_the_secret_that_a_controller_makes(sample):
    user = POD % "envFrom: [{secretRef: {name: login}}]"
    made = "{apiVersion: x.io/v1, kind: %s, metadata: {name: login}, spec: {%s}}\n---\n" + user

    def edits(kind, spec=""):
        project = sample(APP + made % (kind, spec))
        return len(renaming(project, "app.yaml", "login", "new").edits)

    assert edits("ExternalSecret") == 2
    assert edits("ExternalSecret", "target: {name: login}") == 1
    with pytest.raises(RefusedError, match="seal it again"):
        edits("SealedSecret")
