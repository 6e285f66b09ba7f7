import pytest

from tests.support.resource_sets import kustomization, operator_object, resources
from tests.support.rules.changes import (
    GONE,
    annotated,
    app,
    argo,
    claim,
    flux,
    kinds,
    listing,
    manifest,
    stateful_set,
    told,
    under_argo,
    under_flux,
    without_objects,
    workload,
)

LOST, LEFT = ["warning data-loss"], ["info stranded-data"]
NO_PRUNING = annotated("kustomize.toolkit.fluxcd.io/prune", "disabled")
OPTIONS = "argocd.argoproj.io/sync-options"
FINALIZER = "finalizers: [resources-finalizer.argocd.argoproj.io]"
FLUX = under_flux(flux())


def test_claims_that_go_by_one_edit_are_told_as_one(sample):
    before = app(claim() + "---\n" + claim("cache")) | FLUX
    assert told(sample, before, without_objects()) == [
        "app/kustomization.yaml:1 warning data-loss: PersistentVolumeClaim/cache and"
        " PersistentVolumeClaim/uploads will be deleted by Flux's pruning. That loses the data on"
        " the volume. To keep it, first deploy 'kustomize.toolkit.fluxcd.io/prune: disabled' on it"
    ]


def test_a_prefix_is_a_deletion(sample):
    after = {"app/kustomization.yaml": listing("0.yaml", "rest.yaml", more="namePrefix: new-\n")}
    (found,) = told(sample, app(claim()) | FLUX, after)
    assert found.startswith("app/kustomization.yaml:4 warning data-loss: With a new name, the old")


@pytest.mark.parametrize(
    ("deployer", "mark", "expected"),
    [
        (FLUX, NO_PRUNING, []),
        (FLUX, annotated(OPTIONS, "Prune=false"), LOST),
        (under_flux(flux(spec="prune: false")), "", LEFT),
        (under_argo(argo()), "", LOST),
        (under_argo(argo()), annotated(OPTIONS, "Delete=false"), LOST),
        (under_argo(argo()), annotated(OPTIONS, "Prune=false"), []),
        (under_argo(argo()), annotated(OPTIONS, "Prune=confirm"), LEFT),
        (under_argo(argo(spec="syncPolicy: {automated: {}}")), "", LEFT),
        ({}, "", LEFT),
    ],
)
def test_who_prunes(sample, deployer, mark, expected):
    assert kinds(told(sample, app(claim(metadata=mark)) | deployer, without_objects())) == expected


def test_an_opt_out_that_comes_with_the_change_is_too_late(sample):
    after = app(claim("media", metadata=NO_PRUNING)) | under_flux(flux(spec="prune: false"))
    assert kinds(told(sample, app(claim()) | FLUX, after)) == LOST


def generated(policy="", names="{name: app}, {name: other}"):
    template = argo("'{{name}}'").partition("kind: Application\n")[2].replace("\n", "\n    ")
    spec = f"\n  generators: [{{list: {{elements: [{names}]}}}}]\n  syncPolicy: {{{policy}}}"
    text = f"{spec}\n  template:\n    {template}"
    return manifest("ApplicationSet", "apps", "argoproj.io/v1alpha1", spec=text)


@pytest.mark.parametrize(
    ("deployer", "mark", "expected"),
    [
        (FLUX, "", LOST),
        (FLUX, NO_PRUNING, []),
        (under_flux(flux(), root="prune: false"), "", LEFT),
        (under_flux(flux(metadata=NO_PRUNING)), "", []),
        (under_flux(flux(spec="prune: false")), "", LEFT),
        (under_flux(flux(spec="prune: false, deletionPolicy: Delete")), "", LOST),
        (under_flux(flux(spec="prune: true, deletionPolicy: Orphan")), "", []),
        (under_flux(flux(spec="prune: true, suspend: true")), "", []),
        (under_argo(argo()), "", LEFT),
        (under_argo(argo(metadata=FINALIZER)), "", LOST),
        (under_argo(argo(metadata=FINALIZER)), annotated(OPTIONS, "Prune=false"), LOST),
        (under_argo(argo(metadata=FINALIZER)), annotated(OPTIONS, "Delete=false"), []),
        (under_argo(argo(metadata=FINALIZER)), annotated("helm.sh/resource-policy", "keep"), []),
        (under_argo(generated()), "", LOST),
    ],
)
def test_the_owner_is_removed(sample, deployer, mark, expected):
    before = app(claim(metadata=mark)) | app(name="other") | deployer
    assert kinds(told(sample, before, {"cluster/0.yaml": GONE})) == expected


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("", LOST),
        ("preserveResourcesOnDeletion: true", LEFT),
        ("applicationsSync: create-only", []),
    ],
)
def test_an_application_set_makes_one_application_less(sample, policy, expected):
    before = app(claim()) | app(name="other") | under_argo(generated(policy))
    after = {"cluster/0.yaml": generated(policy, "{name: other}")}
    assert kinds(told(sample, before, after)) == expected


@pytest.mark.parametrize(
    ("inputs", "mark", "expected"),
    [
        ("[{app: other}]", "{}", LOST),
        ("[{app: other}]", "{fluxcd.controlplane.io/prune: disabled}", []),
        ("[{app: other}, {typo: app}]", "{}", []),
    ],
)
def test_a_resource_set_makes_one_kustomization_less(sample, inputs, mark, expected):
    def resource_set(inputs):
        templates = resources(kustomization(path="./<< inputs.app >>"))
        spec = f"inputs: {inputs}\ncommonMetadata: {{annotations: {mark}}}\n{templates}"
        return operator_object("ResourceSet", "apps", spec)

    both = under_flux(resource_set("[{app: app}, {app: other}]"), root="prune: false")
    before = app(claim()) | app(name="other") | both
    assert kinds(told(sample, before, {"cluster/0.yaml": resource_set(inputs)})) == expected


def test_flux_prunes_nothing_once_its_own_directory_is_gone(sample):
    assert told(sample, app(claim()) | FLUX, dict.fromkeys(FLUX, GONE)) == []


@pytest.mark.parametrize(("others", "expected"), [({}, LOST), (under_argo(argo()), [])])
def test_an_application_that_is_applied_by_hand(sample, others, expected):
    before = app(claim()) | others | {"by-hand/app.yaml": argo(metadata=FINALIZER)}
    assert kinds(told(sample, before, {"by-hand/app.yaml": GONE})) == expected


def test_a_renamed_owner_may_delete_before_its_successor_takes_over(sample):
    (found,) = told(sample, app(claim()) | FLUX, under_flux(flux("shop", path="app")))
    assert found.startswith("cluster/0.yaml:4 warning data-loss")
    assert "may be deleted with Kustomization/app, before another owner takes over" in found


@pytest.mark.parametrize(("spec", "expected"), [("prune: true", LOST), ("prune: false", [])])
def test_a_move_between_owners(sample, spec, expected):
    before = app(claim()) | app(name="other") | under_flux(flux(spec=spec), flux("other"))
    assert kinds(told(sample, before, without_objects() | app(claim(), name="other"))) == expected


@pytest.mark.parametrize(("spec", "expected"), [("prune: true", LOST), ("prune: false", [])])
def test_an_owner_moves_between_parents(sample, spec, expected):
    parents = under_flux(flux("one", spec), flux("two"))
    before = app(claim()) | app(flux(), name="one") | app(name="two") | parents
    found = told(sample, before, without_objects("one") | app(flux(), name="two"))
    assert kinds(found) == expected
    assert all("uploads may be deleted with Kustomization/app, before" in one for one in found)


def test_a_directory_that_moves_under_its_owner_loses_nothing(sample):
    after = dict.fromkeys(app(claim()), GONE) | under_flux(flux(path="moved"))
    assert told(sample, app(claim()) | FLUX, after | app(claim(), name="moved")) == []


def volume(policy):
    spec = f"{{persistentVolumeReclaimPolicy: {policy}, nfs: {{server: nas, path: /}}}}"
    return manifest("PersistentVolume", "disk", spec=spec)


def storage_class(policy, metadata=""):
    return manifest("StorageClass", "fast", "storage.k8s.io/v1", metadata, reclaimPolicy=policy)


@pytest.mark.parametrize(
    ("more", "other", "expected"),
    [
        ("volumeName: disk", volume("Retain"), LEFT),
        ("volumeName: disk", volume("Delete"), LOST),
        ("storageClassName: fast", storage_class("Retain"), LEFT),
        ("storageClassName: fast", storage_class("Delete"), LOST),
        ("", storage_class("Retain"), LOST),
        (
            "",
            storage_class(
                "Retain", annotated("storageclass.kubernetes.io/is-default-class", "true")
            ),
            LEFT,
        ),
    ],
)
def test_a_reclaim_policy_in_sight(sample, more, other, expected):
    before = app(claim(more=more)) | app(other, name="infra") | under_flux(flux(), flux("infra"))
    assert kinds(told(sample, before, without_objects())) == expected


CRD = manifest(
    "CustomResourceDefinition",
    "pools.example.com",
    "apiextensions.k8s.io/v1",
    spec="{group: example.com, names: {kind: Pool, plural: pools}, scope: Namespaced}",
)
POOL = manifest("Pool", "web", "example.com/v1")


@pytest.mark.parametrize(
    ("removed", "staying", "expected"),
    [
        (volume("Delete"), POOL, LOST),
        (volume("Retain"), POOL, []),
        (stateful_set(), POOL, LEFT),
        (
            stateful_set(more="persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}"),
            POOL,
            LOST,
        ),
        (manifest("Cluster", "db", "postgresql.cnpg.io/v1"), POOL, LOST),
        (manifest("Cluster", "db", "cluster.example.com/v1"), POOL, []),
        (CRD, POOL, LOST),
        (CRD, claim(), ["info data-loss"]),
        (manifest("Namespace", "shop"), POOL, LOST),
    ],
)
def test_what_holds_data(sample, removed, staying, expected):
    deployer = under_flux(flux(), flux("other"))
    before = app(removed) | app(staying, name="other") | deployer
    assert kinds(told(sample, before, without_objects())) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [(claim(metadata=NO_PRUNING), LOST), (POOL, ["info data-loss"]), (workload(), [])],
)
def test_a_namespace_goes_with_its_application(sample, content, expected):
    before = app(manifest("Namespace", "shop"), content) | FLUX
    assert kinds(told(sample, before, {"cluster/0.yaml": GONE})) == expected


@pytest.mark.parametrize(
    "after",
    [
        {"app/0.yaml": "kind: [\n"},
        {"app/0.yaml": GONE},
        {"app/kustomization.yaml": "resources: [\n"},
        {"app/kustomization.yaml": listing("rest.yaml", "https://example.com/a/b//c?ref=v1")},
        {"cluster/0.yaml": flux() + "}\n"},
        under_flux(flux(path="misspelt")),
        under_flux(flux(path="'${WHERE}'").replace("./'", "'./")),
    ],
)
def test_a_build_that_fails_or_is_partly_unknown_deletes_nothing(sample, after):
    assert told(sample, app(claim()) | FLUX, after) == []


def test_an_application_that_goes_to_another_cluster_deletes_nothing(sample):
    here = argo(metadata="finalizers: [resources-finalizer.argocd.argoproj.io]")
    there = here.replace("kubernetes.default.svc", "other.example.com")
    (found,) = told(sample, app(claim()) | under_argo(here), under_argo(there))
    assert kinds([found]) == ["info stranded-data"]
    assert "as Application/app now deploys to another cluster" in found


def test_a_claim_that_flux_is_told_to_ignore_is_marked_on_the_pattern(sample):
    before = {"app/0.yaml": claim(), "app/1.yaml": manifest("ConfigMap", "a")} | under_flux(flux())
    (found,) = told(sample, before, {".sourceignore": "/app/0.yaml\n"})
    assert found.startswith(".sourceignore:1 warning data-loss")
