"""`diff` as a review: what it says, once, and in which forms."""

import json
import re
import sys

import pytest
from markdown_it import MarkdownIt

from kustomize_engine.ide.review.model import Action, Change, FieldChange, Review, Risk, Target
from kustomize_engine.rules.framework.rule import Severity
from kustomize_engine.workspace.parsing import start_of
from kustomize_ls.cli import main
from kustomize_ls.cli.review.markdown import as_markdown
from tests.support.changes import CLAIM, FLEET, OVERLAID, WEB
from tests.support.projects import split_files
from tests.support.repositories import SHOP, commit_in_process

SHOP_FILES = split_files(SHOP)[0]
SCALE = ("prod/scale.yaml", "6", "7")


@pytest.fixture
def review(sample, monkeypatch, capsys):
    """Commits files and edits them. What it gives runs `diff`, and keeps `code` and `errors`."""

    def prepared(files, *edits):
        project = sample(files)
        commit_in_process(project.root)
        for name, old, new in edits:
            assert not old or old in project.read(name)
            project.write(name, project.read(name).replace(old, new) if old else new)
        monkeypatch.chdir(project.root)

        def diff(*words):
            diff.code = main(["diff", *words])
            output, diff.errors = capsys.readouterr()
            return json.loads(output) if "json" in words else output

        return diff

    return prepared


def alone(text):
    return {"app/kustomization.yaml": "resources: [a.yaml]\n", "app/a.yaml": text}


def custom(spec):
    return f"apiVersion: example.com/v1\nkind: Thing\nmetadata: {{name: a}}\nspec: {spec}\n"


def body(review, old, new):
    """The lines under the one change to a custom object."""
    output = review(alone(custom(old)), ("app/a.yaml", "", custom(new)))()
    return [line[4:] for line in output.partition("Thing/a in app\n")[2].splitlines()]


def test_one_edit_under_many_entry_points_is_told_once(review):
    files = {
        f"t{n:02}/kustomization.yaml": f"namePrefix: t{n}-\nresources: [../base]" for n in range(70)
    }
    files |= {name: text for name, text in SHOP_FILES.items() if name.startswith("base/")}
    diff = review(files, ("base/web.yaml", "replicas: 1", "replicas: 2"))
    assert diff() == (
        "Objects: 70 changed. Entry points that differ: 70 of 70.\n\n"
        "Changes\n"
        "  changed: Deployment/web in t00, t01, t02, t03, t04, "
        "t05, t06, t07, t08, t09 and 60 more\n"
        "    ~ spec.replicas: 1 → 2\n"
    )
    assert "t68 and t69" in diff("--verbose")


def test_a_new_hash_is_a_restart_and_no_new_object(review):
    diff = review(SHOP_FILES, ("base/settings.env", "EUR", "USD"))
    assert diff() == (
        "Objects: 4 changed. Entry points that differ: 2 of 2.\n\n"
        "Restarts\n"
        "  Deployment/web in dev and prod\n"
        "    for the new hash of ConfigMap/settings\n\n"
        "Changes\n"
        "  changed: ConfigMap/settings in dev and prod\n"
        "    ~ data.CURRENCY: EUR → USD\n"
    )


def test_what_does_not_restart_still_follows_the_hash(review):
    files = SHOP_FILES | {
        "base/web.yaml": SHOP_FILES["base/web.yaml"].replace("replicas: 1", "paused: true")
    }
    found = review(files, ("base/settings.env", "EUR", "USD"))("--format", "json")
    path = "spec.template.spec.containers.[name=web].envFrom.0.configMapRef.name"
    assert found["restarts"] == []
    assert [{"path": path, "follows": "ConfigMap/settings"}] in [
        c["fields"] for c in found["changes"]
    ]


@pytest.mark.parametrize(
    ("kind", "more", "restarts"),
    [
        ("Deployment", "", True),
        ("DaemonSet", "", True),
        ("Deployment", "  replicas: 0\n", False),
        ("StatefulSet", "  updateStrategy: {type: OnDelete}\n", False),
        ("ReplicaSet", "", False),
    ],
)
def test_an_image_restarts_what_rolls_out(review, kind, more, restarts):
    output = review(
        alone(WEB.replace("Deployment", kind) + more), ("app/a.yaml", "web:1", "web:2")
    )()
    assert f"Images\n  shop/web:1 → 2\n    {kind}/web in app\n" in output
    assert (f"Restarts\n  {kind}/web in app\n    for a new image\n" in output) == restarts


def test_risks_come_first_with_their_place(review):
    diff = review(OVERLAID, ("base/web.yaml", "app: web", "app: front"))
    assert (
        diff().startswith("Risks\n  base/web.yaml:8:12: error[refused-update]: ") and not diff.code
    )
    assert "#### Risks\n\n- **Error** at `base/web.yaml:8`: " in diff("--format", "markdown")
    [risk] = diff("--format", "json")["risks"]
    assert (risk["path"], risk["line"], risk["entry_points"]) == ("base/web.yaml", 8, ["prod"])


def test_json(review):
    found = review(SHOP_FILES, ("prod/kustomization.yaml", "v2", "v3"), SCALE)("--format", "json")
    names = {"kind": "Deployment", "name": "prod-web", "namespace": "shop"}
    objects = [{"entry_point": "prod", "api_version": "apps/v1", **names}]
    image, path = {"old": "shop/web:v2", "new": "shop/web:v3"}, "spec.containers.[name=web].image"
    fields = [
        {"path": "spec.replicas", "old": 6, "new": 7},
        {"path": f"spec.template.{path}", **image},
    ]
    nothing = {"manifest": None, "vary": [], "from": None}
    assert found == {
        "old": "HEAD",
        "new": "the work tree",
        "differs": True,
        "risks": [],
        "failures": [],
        "counts": {
            "compared": 2,
            "deleted": 0,
            "renamed": 0,
            "moved": 0,
            "changed": 1,
            "created": 0,
        },
        "entry_points": [{"label": "prod", "action": "changed", "from": None}],
        "images": [{**image, "objects": objects}],
        "restarts": [{"fields": [path], "generated": [], "objects": objects}],
        "changes": [{"action": "changed", "objects": objects, "fields": fields, **nothing}],
        "not_shown": [],
        "left_out": [],
    }


def test_a_text_shows_as_hunks(review):
    old = "".join(f"line {n}\n" for n in range(30))
    new = old.replace("line 9\n", "nine\n").replace("line 29\n", "")
    assert body(review, *(json.dumps({"script": text}) for text in (old, new))) == [
        "~ spec.script:",
        *("    line 7", "    line 8", "-   line 9", "+   nine", "    line 10", "    line 11"),
        *("    …", "    line 27", "    line 28", "-   line 29"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("{a: 1}", '{a: "1"}', ['~ spec.a: 1 → "1"']),
        ("{a: 1}", "{b: null}", ["- spec.a: 1", "+ spec.b: null"]),
        ("{a: []}", "{a: [x]}", ["~ spec.a:", "-   []", "+   - x"]),
        ("{a: [x, z]}", "{a: [x, w]}", ["~ spec.a.1: z → w"]),
        ("{a: [{b: 1}]}", "{a: [{b: 0}, {b: 1}]}", ["~ spec.a:", "+   - b: 0", "    - b: 1"]),
        (
            "{a: [{name: p, port: 1}, {name: q, port: 1, b: 1}]}",
            "{a: [{name: q, port: 1, b: 2}]}",
            ["- spec.a.[name=p]:", "-   name: p", "-   port: 1", "~ spec.a.[name=q].b: 1 → 2"],
        ),
        (
            "{a: [{name: p}, {name: q, b: 1}]}",
            "{a: [{name: q, b: 2}, {name: p}]}",
            [
                "~ spec.a.[name=q].b: 1 → 2",
                "~ spec.a:",
                "+   - name: q",
                "    - name: p",
                "-   - name: q",
            ],
        ),
    ],
)
def test_fields(review, old, new, lines):
    assert body(review, old, new) == lines


def test_a_long_value_is_cut_around_its_difference(review):
    _, old, new = body(review, *(f"{{a: {'x' * 900}{word}{'z' * 900}}}" for word in ("old", "new")))
    assert "xoldz" in old and "xnewz" in new and len(new) < 200


def test_a_created_object_is_shown_once_with_what_varies(review):
    labelled = "labels: [{pairs: {stage: dev}}]\nresources: [../base]\n"
    files = OVERLAID | {"dev/kustomization.yaml": labelled}
    output = review(files, ("base/claim.yaml", "", f"{CLAIM}---\n{custom('{size: 3}')}"))()
    assert "created: Thing/a in dev and prod\n" in output and output.count("size: 3") == 1
    assert "This is as in dev. The others differ in metadata.labels." in output


def test_deleted_renamed_and_moved_objects(review):
    edits = [("apps/claim.yaml", "", "\n"), ("storage/claim.yaml", "", CLAIM)]
    edits += [("storage/other.yaml", "other", "spare"), ("apps/web.yaml", "", custom("{}"))]
    output = review(FLEET | {"storage/other.yaml": CLAIM.replace(": data", ": other")}, *edits)()
    assert "Objects: 1 deleted, 1 renamed, 1 moved, 1 created." in output
    assert re.findall(
        r"^  ([a-z].*) in clusters/prod:(\w+)$", output.partition("Changes")[2], re.MULTILINE
    ) == [
        ("deleted: Deployment/web", "apps"),
        ("renamed, which makes a new object: PersistentVolumeClaim/other", "storage"),
        ("moved from clusters/prod:apps: PersistentVolumeClaim/data", "storage"),
        ("created: Thing/a", "apps"),
    ]


@pytest.mark.parametrize("target", ["clusters/prod:apps", "clusters/prod/apps.yaml"])
def test_one_deployment_is_compared_with_its_earlier_self(review, target):
    diff = review(FLEET, ("apps/web.yaml", "web:1", "web:2"))
    output = diff("--entry-point", target)
    assert output.startswith("Objects: 1 changed. Entry points that differ: 1 of 1.\n\nImages")


def test_a_manifest_that_nothing_builds_is_named_outside_a_fold(review):
    output = review(OVERLAID, ("base/unlisted.yaml", "", CLAIM))("--format", "markdown")
    assert "`base/unlisted.yaml`" in output and "<details>" not in output


def test_a_secret_changes_without_its_value(review):
    diff = review(SHOP_FILES, ("prod/kustomization.yaml", "hunter2", "hunter3"))
    assert "~ data.PASSWORD: <hidden> → <hidden, changed>\n" in diff()


@pytest.mark.parametrize("form", ["text", "markdown", "json", "unified"])
def test_exit_codes(review, form):
    def codes(*edits):
        diff = review(SHOP_FILES, *edits)
        return [(diff("--format", form, *flag), diff.code)[1] for flag in ((), ["--exit-code"])]

    assert codes(("prod/scale.yaml", "spec:", "# A comment.\nspec:")) == [0, 0]
    assert codes(SCALE) == [0, 1]
    assert codes(("prod/kustomization.yaml", "scale.yaml", "none.yaml")) == [1, 1]


def test_no_change_is_said_beside_an_empty_output(review):
    diff = review(SHOP_FILES)
    assert (diff(), diff.errors) == ("", "kustomize-ls diff: No changes in 2 entry points.\n")


def test_what_was_not_compared_is_not_called_unchanged(review):
    output = review(SHOP_FILES, ("prod/kustomization.yaml", "scale.yaml", "none.yaml"))()
    assert "What changes cannot be shown. Entry points that differ: 1 of 2." in output


def test_a_side_that_fails_is_said(review):
    broken = ("prod/kustomization.yaml", "scale.yaml", "none.yaml")
    output = review(SHOP_FILES, broken)()
    assert output.startswith("Risks\n  does not build: prod/kustomization.yaml:7:11: 'none.yaml'")
    assert "deleted" not in output
    diff = review(
        SHOP_FILES | {"prod/scale.yaml": "- [\n"},
        ("prod/scale.yaml", "", SHOP_FILES["prod/scale.yaml"]),
    )
    assert "Not compared, as it did not build at HEAD (prod/" in diff() and diff.code == 0


def test_an_old_failure_is_no_risk_of_the_change(review):
    files = OVERLAID | {"prod/kustomization.yaml": "resources: [../base, none.yaml]\n"}
    diff = review(files, ("base/web.yaml", "web:1", "web:2"))
    output = diff()
    assert "Risks" not in output and "shop/web:1 → 2" in output and diff.code == 1
    assert "Not shown\n  This build fails on both sides" in output


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_what_is_left_out_is_said(review, form):
    chart = "helmCharts: [{name: %s, repo: 'https://charts.test', version: 1.0.0}]\n"
    files = {f"{name}/kustomization.yaml": chart % name for name in ("bumped", "same")}
    diff = review(files, ("bumped/kustomization.yaml", "1.0.0", "1.1.0"))
    said = (str(diff("--exit-code", "--format", form)) + diff.errors).replace("`", "")
    assert "Version 1.0.0 → 1.1.0 at bumped/kustomization.yaml" in said and diff.code == 1
    assert "The inputs of the chart 'same' are the same" in said


def test_colour_is_for_terminals(review, monkeypatch):
    diff = review(SHOP_FILES, SCALE)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" not in diff()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\x1b[33m~ spec.replicas: 6 → 7\x1b[0m" in diff()
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in diff()


def markup_in(markdown):
    """The HTML, and the text that is neither code nor HTML."""
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    tokens = [one for block in blocks for one in block.children or [block]]
    assert not [one for one in tokens if one.type in ("link_open", "image", "s_open", "em_open")]
    return "".join(one.content for one in tokens if one.type not in ("fence", "code_inline"))


@pytest.mark.parametrize(
    "text",
    [
        "@zq #1",
        "</details><img src=zq>",
        "``` ` [zq](http://a.test)",
        "a\n```\n# zq\x1b[2J",
        "'*@zq*'",
    ],
)
def test_users_text_stays_text(review, text):
    quoted = json.dumps(text)
    named = custom(f"{{{quoted}: {quoted}}}").replace("name: a", f"name: {quoted}")
    diff = review(
        alone(named) | {"broken/kustomization.yaml": "resources: []\n"},
        (
            "app/a.yaml",
            "",
            named.replace(f": {quoted}}}\n", ": 1}\n").replace("name: 1", f"name: {quoted}"),
        ),
        ("broken/kustomization.yaml", "", f"resources: [{json.dumps(text.replace(' ', '+'))}]\n"),
    )
    markdown = diff("--format", "markdown")
    assert markdown.count("zq") >= 3 and "zq" not in markup_in(markdown)
    assert "\x1b" not in markdown + diff()


def large_review(risks, changes):
    target = Target("prod", "v1", "Pod", "a", "", "Pod/a", "Pod/a")
    field = FieldChange("data", hunks=(("+" + "é" * 100,) * 10,))
    risk = Risk(
        "a-rule", Severity.ERROR, "It is lost " * 20, start_of("/a.yaml").locate(), ["prod"]
    )
    every = [Change(Action.CHANGED, [target], [field])] * changes
    return as_markdown(Review("HEAD", "now", 1, risks=[risk] * risks, changes=every))


def test_markdown_cuts_changes_before_risks():
    text = large_review(risks=150, changes=500)
    shown = text.count("**Changed**")
    assert 55_000 < len(text.encode()) < 65_536 and text.count("**Error**") == 150
    assert shown and f"</details>\n\n_Cut to fit: {500 - shown} of 500 changes." in text
    assert text.index("#### Risks") < text.index("<details><summary><b>Changes</b> (500)")


def test_markdown_fits_even_if_the_risks_do_not():
    text = large_review(risks=1000, changes=5)
    assert len(text.encode()) < 65_536
    assert f"{1000 - text.count('**Error**')} of 1000 risks" in text and "5 of 5 changes" in text
