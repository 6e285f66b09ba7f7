"""Env files and literals, and files that nothing lists."""

import pytest

from tests.support.deployment import DEPLOYMENT, marks, mended, patch_of, project

SHELL = "shell-syntax"


def env_file(text):
    files = project("secretGenerator: [{name: s, envs: [app.env]}]\n")
    return files | {"app.env": text}


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ('A="hunter2"\n', "A=hunter2\n"),
        ("A='hunter2 b'\r\n", "A=hunter2 b\r\n"),
        ("export A=hunter2\n", "A=hunter2\n"),
        ("A = hunter2\n", "A=hunter2\n"),
        ("A=hunter2 \n", "A=hunter2\n"),
        ("A=hunter2 #why\n", "#why\nA=hunter2\n"),
        ('export A="hunter2 b"  # why\r\n', "# why\r\nA=hunter2 b\r\n"),
        ("A: hunter2\n", "A=hunter2\n"),
        ('\ufeffA="hunter2"\n', "\ufeffA=hunter2\n"),
    ],
)
def test_shell_habits_are_mended(sample, written, right):
    made = sample(env_file(written))
    assert [mark.split(":")[0] for mark in marks(made, SHELL)] == ["warning"]
    assert not any("hunter2" in d.message for d in made.diagnostics() if d.code == SHELL)
    assert mended(made, SHELL, "app.env") == right


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("TOKEN\n", ["warning: TOKEN"]),
        ('CERT="first\nsecond\nthird"\n', ["warning: CERT"]),
        ("HOST=db\nURL=pg://${HOST}/x\n", ["warning: pg://${HOST}/x"]),
        ("DIR=$HOME/x\n", ["info: $HOME/x"]),
        ("NOW=$(date -u)\n", ["info: $(date -u)"]),
        ("DOMAIN=${DOMAIN}\nURL=https://${DOMAIN}\n", []),
        ('# A="b"\nEMPTY=\nLIST="a","b"\nJSON={"a": "b # c"}\n', []),
        ("URL=http://a/#b\nPAINT=red #ff0000\nROOMS=#a #b\nHASH=$2y$10$AB\n", []),
    ],
)
def test_what_is_not_expanded(sample, written, expected):
    assert marks(sample(env_file(written)), SHELL) == expected


def test_no_fix_cuts_a_quoted_value_short(sample):
    (found,) = sample(env_file('A="a # b"\n')).diagnostics()
    assert (found.code, found.fix) == (SHELL, None)


def test_literals_lose_their_quotes_and_keep_their_spaces(sample):
    steps = 'configMapGenerator:\n  - name: c\n    literals:\n      - A="a"\n      - B = b\n'
    made = sample(project(steps))
    assert marks(made, SHELL) == ["warning: B = b"]
    assert "  B: b\n" in made.fix(SHELL).output()


def consuming(use, sources="files: [app.env]", text="MODE=live\n"):
    web = DEPLOYMENT.replace("          ports:\n", f"{use}\n          ports:\n")
    steps = f"configMapGenerator:\n  - name: site\n    {sources}\n"
    return project(steps, web_yaml=web, app_env=text, more_env="MORE=1\n", a_txt="text\n")


ENV_FROM = "          envFrom: [{configMapRef: {name: site}}]"
KEY_REF = "            - {name: M, valueFrom: {configMapKeyRef: {name: site, key: MODE}}}"


@pytest.mark.parametrize("use", [ENV_FROM, KEY_REF])
@pytest.mark.parametrize(
    "sources",
    [
        "files: [app.env]",
        "files:\n      - a.txt\n      - app.env",
        "files: [app.env]\n    envs: [more.env]",
    ],
)
def test_an_env_file_under_files(sample, use, sources):
    made = sample(consuming(use, sources))
    assert marks(made, "env-file-as-file") == ["warning: app.env"]
    assert "  MODE: live\n" in made.fix("env-file-as-file").output()


@pytest.mark.parametrize(
    "files",
    [
        consuming(""),
        consuming(ENV_FROM, "files: [SETTINGS=app.env]"),
        consuming(ENV_FROM, text="c2VjcmV0IQ==\n"),
    ],
)
def test_files_that_are_meant_whole(sample, files):
    assert marks(sample(files), "env-file-as-file") == []


EXTRA = patch_of("", "ConfigMap", "v1")
UNLISTED = "unlisted-manifest"


def test_an_unlisted_manifest_is_added(sample):
    made = sample(project("", extra_yaml=EXTRA))
    assert marks(made, UNLISTED) == ["info: kind"]
    assert mended(made, UNLISTED, "kustomization.yaml") == "resources: [web.yaml, extra.yaml]\n"


def test_an_unlisted_patch_beside_a_listed_one(sample):
    files = project(
        "patches: [{path: patches/a.yaml}]\n",
        patches__a_yaml=patch_of("spec: {paused: true}\n"),
        patches__b_yaml="- op: remove\n  path: /spec/replicas\n",
    )
    assert marks(sample(files), UNLISTED) == ["info: - op"]


def test_a_new_file_is_noticed(sample):
    made = sample(project(""))
    assert marks(made, UNLISTED) == []
    made.write("extra.yaml", EXTRA)
    assert marks(made, UNLISTED) == ["info: kind"]


@pytest.mark.parametrize(
    "files",
    [
        project("# - extra.yaml\n", extra_yaml=EXTRA),
        project("", secret_example_yaml=EXTRA),
        project("", values_yaml="replicas: 2\n"),
        project("", docs__extra_yaml=EXTRA),
        project("configMapGenerator: [{name: c, files: [a=extra.yaml]}]\n", extra_yaml=EXTRA),
        project(
            "resources: [web.yaml, a/extra.yaml]\n",
            a__extra_yaml=EXTRA,
            a__kustomization_yaml="resources: []\n",
        ),
        project("", extra_yaml=EXTRA, _gitignore="extra.yaml\n"),
    ],
)
def test_files_that_are_used_or_left_out_on_purpose(sample, files):
    assert marks(sample(files), UNLISTED) == []
