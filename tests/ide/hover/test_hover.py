"""What hovers say. Links are shown as their labels, unless a test is about them."""

import re
from pathlib import Path

import pytest

from kustomize_engine.ide.hover.popup import hover_at
from tests.support import shop
from tests.support.places import place
from tests.support.projects import split_files
from tests.support.repositories import SHOP

POD = """
    === pod.yaml
    apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {tier: front}}
    spec:
      containers:
        - {name: app, image: app, args: [serve]}
        - {name: proxy, image: proxy}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: batch, labels: {tier: back}}
    spec:
      containers: [{name: app, image: app}]
    === kustomization.yaml
    resources: [pod.yaml]
"""


def markdown(project, name, text, pinned=None):
    pinned = pinned and project.path(pinned)
    where = place(project, name, text)
    popup = hover_at(project.workspace, project.project, *where, lambda p: Path(p).as_uri(), pinned)
    return popup and popup.markdown


def hover(*arguments):
    text = markdown(*arguments)
    return text and re.sub(r"\[(?:p\d+/)?([^\]]*)\]\(file:[^)]*\)", r"\1", text)


def test_gives_each_final_value_and_its_steps(sample):
    assert hover(sample(SHOP), "base/web.yaml", "replicas: ‸1").split("\n") == [
        "- `6` in `prod`",
        "- `1` in `dev`",
        "",
        "In `prod`:",
        "",
        "1. `1` written at base/web.yaml:6",
        "2. `6` patched at prod/scale.yaml:5 (listed at prod/kustomization.yaml:7)",
    ]


def test_groups_equal_values_and_links_each_step(sample):
    project = sample(SHOP)
    uri = Path(project.path("base/web.yaml")).as_uri()
    assert markdown(project, "base/web.yaml", "- name: ‸web") == "`web` in `dev` and `prod`"
    assert f"at [base/web.yaml:13]({uri}#L13)\n" in markdown(project, "base/web.yaml", "shop/web")


def test_names_objects_only_where_their_values_differ(sample):
    top = """\
    === prod/kustomization.yaml
    resources: [../base]
    namePrefix: prod-
    images: [{name: shop/web, newTag: v2}]
    === dev/kustomization.yaml
    resources: [../base, ../prod]
    """
    base = {name: text for name, text in split_files(SHOP)[0].items() if name.startswith("base/")}
    project = sample(base | split_files(top)[0])
    assert hover(project, "base/web.yaml", "replicas: ‸1") == "`1` in `dev`"
    assert hover(project, "base/web.yaml", "shop/web").startswith(
        "- `shop/web:v2` in `dev` (`Deployment/prod-web`)\n- `shop/web` in `dev` (`Deployment/web`)"
    )


def test_groups_a_value_across_entry_points_that_hold_the_object_twice(sample):
    project = sample(SHOP + "=== both/kustomization.yaml\n    resources: [../base, ../prod]")
    assert hover(project, "base/web.yaml", "replicas: ‸1").split("\n")[:4] == [
        "- `6` in `both` (`Deployment/prod-web`)",
        "- `1` in `both` (`Deployment/web`) and `dev`",
        "",
        "In `both` (`Deployment/prod-web`):",
    ]


def test_a_map_lists_what_each_step_changed(sample):
    text = hover(sample(SHOP), "base/web.yaml", "spec")
    assert "patched at prod/scale.yaml:5 (listed at prod/kustomization.yaml:7): `replicas`" in text
    assert "follows `ConfigMap/settings` at base/kustomization.yaml" in text


def test_objects_that_change_alike_share_one_diff(sample):
    assert hover(sample(POD + "    namespace: shop"), "kustomization.yaml", "shop").endswith(
        "\n\n`Pod/web` and `Pod/batch`:\n\n```diff\n  metadata:\n+   namespace: shop\n```"
    )


def test_a_picked_key_shows_what_it_holds(sample):
    project = sample(shop.SHOP)
    assert hover(project, "base/web.yaml", "key: ‸COLOUR").startswith(
        "- Holds `blue` in `dev`\n- Holds `red` in `prod`\n"
    )
    assert hover(project, "base/web.yaml", "key: ‸PASSWORD").startswith("Holds `<hidden>` in")


@pytest.mark.parametrize(
    "patch",
    [
        "- {op: test, path: /kind, value: Pod}\n    - {op: remove, path: /spec/containers/0/args}",
        "metadata: {name: web}\n    spec: {containers: [{name: app, args: null}]}\n    kind: Pod",
    ],
)
def test_a_removal_leads_to_its_line_of_the_patch(sample, patch):
    listing = "    patches: [{path: p.yaml, target: {name: web}}]\n    === p.yaml\n    "
    text = hover(sample(POD + listing + patch), "pod.yaml", "serve")
    assert text.endswith("patch at p.yaml:2 (listed at kustomization.yaml:2)")


@pytest.mark.parametrize("half", ["  paus", '  paused: "tr', "  paused: [a"])
@pytest.mark.parametrize("name", ["base/web.yaml", "prod/scale.yaml"])
def test_a_half_typed_line_costs_only_itself(sample, name, half):
    project = sample(SHOP)
    whole = hover(project, name, "replicas: ‸")
    text = f"{project.read(name)}{half}\n"
    project.workspace.set_buffer(project.path(name), text)
    assert hover(project, name, "replicas: ‸") == whole
    assert project.workspace.buffers == {project.path(name): text}


def test_a_pin_narrows_only_the_files_that_it_uses(sample):
    project = sample(SHOP)
    assert hover(project, "base/web.yaml", "replicas: ‸1", "dev").startswith(
        "`1` in `dev` (pinned)"
    )
    assert hover(project, "prod/scale.yaml", "‸6", "dev").startswith("`6` in `prod`\n")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("base/web.yaml", "name: ‸web", "- `Deployment/prod-web` in `prod`\n- `Deployment/web` in"),
        ("base/kustomization.yaml", "web.yaml", "```yaml\napiVersion: apps/v1\nkind: Deployment"),
        ("base/kustomization.yaml", "name: ‸settings", "  name: prod-settings-"),
        (
            "base/web.yaml",
            "{name: ‸settings",
            "   - `prod-settings` prefixed at prod/kustomization",
        ),
        ("base/settings.env", "LEVEL", "2. `debug` set by the generator `settings` at dev/"),
        ("dev/kustomization.yaml", "LEVEL", "1. `info` set by the generator `settings` (base/"),
        ("prod/kustomization.yaml", "../base", "`Deployment/prod-web` and `ConfigMap/prod-"),
        (
            "prod/kustomization.yaml",
            "v2",
            "-         image: shop/web\n+         image: shop/web:v2",
        ),
        (
            "prod/kustomization.yaml",
            "scale",
            "```diff\n  spec:\n-   replicas: 1\n+   replicas: 6\n",
        ),
        ("prod/scale.yaml", "web", "Changes `Deployment/web` in `prod`"),
        ("prod/kustomization.yaml", "namePrefix", "**`namePrefix`**: "),
        ("prod/scale.yaml", "replicas", "Number of desired pods"),
        ("base/web.yaml", "envFrom", "List of sources to populate environment variables"),
    ],
)
def test_previews_and_manuals(sample, name, text, expected):
    assert expected in hover(sample(SHOP), name, text)


def test_follows_an_item_that_a_patch_moves(sample):
    project = sample(
        POD
        + """\
    patches:
      - patch: |
          apiVersion: v1
          kind: Pod
          metadata: {name: web}
          spec:
            containers:
              - {name: proxy, image: envoy}
              - {name: app, args: null}
    images: [{name: envoy, newTag: v1}]
    """
    )
    steps = (
        "1. `proxy` written at pod.yaml:7\n2. `envoy` patched at kustomization.yaml:9\n"
        "3. `envoy:v1` set by images at kustomization.yaml:11"
    )
    assert hover(project, "pod.yaml", "image: ‸proxy").endswith(steps)
    assert hover(project, "kustomization.yaml", "envoy").endswith(steps)
    for name, text in (("pod.yaml", "serve"), ("kustomization.yaml", "null")):
        assert re.match("Removed in .*removed by the patch", hover(project, name, text), re.DOTALL)


def test_explains_a_json_patch_and_its_target(sample):
    project = sample(
        POD
        + """\
    patches:
      - path: patch.yaml
        target: {kind: Pod, labelSelector: tier=front}
    === patch.yaml
    - {op: add, path: /spec/containers/-, value: {name: log, image: logger}}
    - {op: add, path: /spec/containers/0, value: {name: first, image: init}}
    - {op: replace, path: /metadata/labels/tier, value: edge}
    """
    )
    assert "`logger` patched at patch.yaml:1" in hover(project, "patch.yaml", "logger")
    assert "Container image name" in hover(project, "patch.yaml", "image")
    assert "`front` at `metadata.labels.tier` of `Pod/web`" in hover(project, "patch.yaml", "/meta")
    assert hover(project, "pod.yaml", "image: ‸proxy").startswith("`proxy` in")
    assert hover(project, "kustomization.yaml", "tier=").endswith(
        "- `Pod/web` pod.yaml:3\n\nNot selected:\n\n- `Pod/batch` does not fit the `labelSelector`"
    )


REPLACEMENT = """
      - source: {name: web, fieldPath: metadata.labels.tier}
        targets:
          - select: {kind: Pod}
            reject: [{name: web}]
            fieldPaths: [spec.containers.0.name, spec.nowhere]
"""


@pytest.mark.parametrize(
    ("name", "holder"),
    [
        ("kustomization.yaml", "replacements:"),
        ("r.yaml", "replacements: [{path: r.yaml}]\n    === r.yaml"),
        (
            "r.yaml",
            "transformers: [r.yaml]\n    === r.yaml\n    apiVersion: builtin\n"
            "    kind: ReplacementTransformer\n    metadata: {name: r}\n    replacements:",
        ),
    ],
)
def test_explains_a_replacement_wherever_it_is_written(sample, name, holder):
    project = sample(f"{POD}    {holder}{REPLACEMENT}")
    assert hover(project, name, "metadata.labels").startswith("`front` from `Pod/web` in")
    assert "Rejected:\n\n- `Pod/web` for its kind or name" in hover(project, name, "kind: ‸Pod")
    assert "of `Pod/batch`: `app` → `front`" in hover(project, name, "spec.containers")
    assert "'spec' has no 'nowhere'" in hover(project, name, "spec.nowhere")
    assert "**`reject`**: Objects to leave out" in hover(project, name, "reject")
    whole = ("kustomization.yaml", "r.yaml" if name == "r.yaml" else "name: ‸web")
    assert "-     name: app\n+     name: front" in hover(project, *whole)
    assert "from `metadata.labels.tier` of `Pod/web`\n   - `front` written at pod.yaml:3" in hover(
        project, "pod.yaml", "[{name: ‸app"
    )
    assert "Read by the replacement at" in hover(project, "pod.yaml", "front")


def test_says_what_a_component_does_and_what_is_not_printed(sample):
    project = sample(
        POD
        + """\
    components: [part]
    === part/kustomization.yaml
    kind: Component
    configMapGenerator: [{name: extra, files: [a.txt]}]
    images: [{name: proxy, newTag: v3}]
    patches:
      - patch: '{apiVersion: v1, kind: Pod, metadata: {name: batch}, $patch: delete}'
    === part/a.txt
    text
    """
    )
    titles = re.findall(r"^(\w*) ?`([^`]+)`:?$", hover(project, "kustomization.yaml", "part"), re.M)
    assert titles == [("", "Pod/web"), ("Adds", "ConfigMap/extra"), ("Deletes", "Pod/batch")]
    assert hover(project, "pod.yaml", "batch").startswith("`Pod/batch` is deleted by part/")
    assert hover(project, "part/a.txt", "text").startswith("Key `a.txt` of `ConfigMap/extra-")


def test_shows_what_a_field_spec_leads_to(sample):
    extra = (
        "    configurations: [c.yaml]\n    === c.yaml\n    images: [{path: spec/containers/name}]"
    )
    assert hover(sample(POD + extra), "c.yaml", "spec/").startswith("Leads to 3 fields in")


def test_cuts_a_long_object_and_keeps_an_escaped_value_escaped(sample):
    keys = "".join(f"  k{number:04}: v\n" for number in range(5000))
    lines = "line\\n" * 500
    head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: big}\ndata:\n"
    files = {
        "kustomization.yaml": "resources: [big.yaml]",
        "big.yaml": f'{head}  a: "{lines}"\n  b: "{lines}end \\n"\n{keys}',
    }
    text = hover(sample(files), "big.yaml", "big")
    assert text.count("\n") < 50 and text.endswith("…\n```")
    assert "  a: |\n    line\n" in text and '  b: "line\\nline' in text and "k0000" in text


def test_counts_the_outcomes_that_do_not_fit(sample):
    overlay = (
        "=== o{0:03}/kustomization.yaml\n    resources: [../base]\n    nameSuffix: -x{0}\n    "
    )
    overlays = "".join(map(overlay.format, range(40)))
    project = sample(SHOP + overlays)
    text = hover(project, "base/web.yaml", "name: ‸web")
    assert "- … and 32 more in 32 entry points" in text
    assert text.count("```yaml") == 3
    assert hover(project, "base/web.yaml", "name: ‸web", "o039").startswith("`Deployment/web-x39`")


def test_the_repositorys_text_stays_text(sample):
    files = {
        "a](x)/kustomization.yaml": "resources: [w.yaml, crd.yaml]\nnamePrefix: a-",
        "a](x)/w.yaml": (
            "apiVersion: a.io/v1\nkind: W\nmetadata: {name: w}\n"
            'spec: {one: "` [x](command:y)", two: "a\\n```\\n<b>\\n"}\n'
        ),
        "a](x)/crd.yaml": (
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"
            "metadata: {name: ws.a.io}\nspec: {group: a.io, names: {kind: W}, versions: [{name: v1,"
            " schema: {openAPIV3Schema: {properties: {spec: {description:"
            " '![i](https://example.com/i) <img> !https://k8s.io/i'}}}}}]}\n"
        ),
    }
    project, name = sample(files), "a](x)/w.yaml"
    text = markdown(project, name, "command")
    assert text.startswith("`` ` [x](command:y) `` in `a](x)`")
    text = markdown(project, name, "name: ‸w")
    assert "[a\\](x)/w.yaml:3](file:" in text and "a%5D%28x%29/w.yaml#L3)" in text
    assert "\n````yaml\n|\n  a\n  ```\n  <b>\n````" in markdown(project, name, "<b>")
    assert r"!\[i\](https\://example.com/i) \<img\> \![k8s.io/i]" in markdown(project, name, "spec")


def test_says_nothing_between_values_or_in_other_yaml(sample):
    project = sample(POD + "    # note\n    === ci.yaml\n    jobs: [a]")
    assert hover(project, "kustomization.yaml", "note") is None
    assert hover(project, "ci.yaml", "jobs") is None


def test_line_ends_and_a_byte_order_mark_make_no_difference(sample):
    files, _ = split_files(SHOP)
    saved = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()}
    for name, text in (("base/settings.env", "EUR"), ("base/web.yaml", "shop/web")):
        assert hover(sample(saved), name, text) == hover(sample(files), name, text) is not None


def test_overlays_share_the_steps_of_a_value_that_they_copy_alike(sample):
    text = hover(sample(shop.SHOP), "base/web.yaml", "$(MODE)")
    assert text.startswith("`--mode=live` in `dev` and `prod`\n\n1. ")
    assert text.count("from `data.MODE` of `ConfigMap/settings`") == 1


def test_an_empty_suffix_is_no_step(sample):
    project = sample(
        POD
        + """\
    transformers: [t.yaml]
    === t.yaml
    apiVersion: builtin
    kind: PrefixSuffixTransformer
    metadata: {name: t}
    prefix: z-
    fieldSpecs: [{path: metadata/name}]
    """
    )
    assert "2. `z-batch` prefixed at t.yaml:4\n\n" in hover(project, "pod.yaml", "batch")


def test_deep_entry_points_go_by_as_much_of_their_path_as_tells_them_apart(sample):
    overlay = "=== apps/shop/{}/kustomization.yaml\n    resources: [../../../../../base]\n    "
    names = ("eu/env/live", "us/env/live", "us/env/test")
    project = sample(
        POD.replace("=== ", "=== base/") + "    " + "".join(map(overlay.format, names))
    )
    assert hover(project, "base/pod.yaml", "serve") == (
        "`serve` in `…/eu/env/live`, `…/us/env/live` and `…/env/test`"
    )
