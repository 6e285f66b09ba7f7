import base64

import pytest

from tests.support.lowering import committed
from tests.support.rules.clusters import flux_cluster, manifest, said, service
from tests.support.rules.pitfalls import only

CODE = "unencrypted-secret"
BY_NAME = r"path_regex: \.sops\.(yaml|env)$"
ENCRYPTED = "'ENC[AES256_GCM,data:a,type:str]'"
MARKED = ["warning: stringData"]


def config(*rules):
    return {".sops.yaml": "creation_rules:\n" + "".join(f"  - {rule}\n" for rule in rules)}


@pytest.mark.parametrize(
    ("rules", "body", "expected"),
    [
        ([BY_NAME], "stringData: {user: me}", MARKED),
        ([BY_NAME], "data: {user: 'ENC[AES256_GCM,data:abc=,type:str]'}\nsops: {mac: a}", []),
        ([BY_NAME], "data: {user: bWU=}", ["warning: data"]),
        ([BY_NAME], "stringData: {user: me, password: '${A}'}", ["info: stringData"]),
        ([BY_NAME], "stringData: {token: a1, password: '${A}'}", MARKED),
        ([BY_NAME], f"stringData: {{user: {ENCRYPTED}}}\nsops: {{mac: a}}", []),
        ([BY_NAME], f"stringData: {{a: {ENCRYPTED}, b: c}}\nsops: {{mac: a}}", MARKED),
        ([BY_NAME], "stringData: {a: '${A}', b: '', c: CHANGE_ME, d_unencrypted: e}", []),
        ([BY_NAME], "stringData: {token: unused, .dockerconfigjson: '{}'}", []),
        (["path_regex: ^talos/"], "stringData: {password: a}", []),
        (["age: a"], "stringData: {url: example.com}", MARKED),
        (["encrypted_regex: ^data$", BY_NAME], "stringData: {password: a}", []),
        (["path_regex: ("], "stringData: {password: a}", []),
    ],
)
def test_the_first_rule_that_fits_decides(sample, rules, body, expected):
    made = sample(config(*rules) | {"app/db.sops.yaml": manifest("Secret", "db", body)})
    assert said(made, CODE) == expected


@pytest.mark.parametrize(
    ("rule", "pair", "severity"),
    [
        ("path_regex: ^app/", "password: a", "warning"),
        ("path_regex: ^app/", "url: 'db://me:a@example.com'", "warning"),
        ("path_regex: ^app/", "url: example.com", None),
        ("age: a", "password: a", "info"),
    ],
)
def test_a_rule_that_takes_every_file_says_less(sample, rule, pair, severity):
    made = sample(
        config(rule) | {"app/db.yaml": manifest("Secret", "db", f"stringData: {{{pair}}}")}
    )
    assert said(made, CODE) == ([f"{severity}: stringData"] if severity else [])


def test_the_value_is_not_quoted(sample):
    secret = manifest("Secret", "db", "stringData: {password: hunter2}")
    assert "hunter2" not in only(sample(config(BY_NAME) | {"db.sops.yaml": secret}), CODE).message


def test_a_decrypted_copy_that_git_ignores_is_spared(sample):
    secret = manifest("Secret", "db", "stringData: {password: a}")
    files = {"db.sops.yaml": secret, ".gitignore": "db.*\n", ".git/HEAD": "ref: refs/heads/main\n"}
    assert said(sample(config(BY_NAME) | files), CODE) == []


@pytest.mark.parametrize(("value", "expected"), [("b", ["warning: db.sops.env"]), (ENCRYPTED, [])])
def test_the_file_of_a_generator(sample, value, expected):
    files = {
        "kustomization.yaml": "secretGenerator: [{name: db, envs: [db.sops.env]}]",
        "db.sops.env": f"A={value}\n",
    }
    assert said(sample(config(BY_NAME) | files), CODE) == expected


@pytest.mark.parametrize(("key", "expected"), [("PASSWORD", ["warning: db.env"]), ("HOST", [])])
def test_a_rule_for_all_env_files_needs_a_credential(sample, key, expected):
    files = {
        ".sops.yaml": "creation_rules: [{path_regex: '[.]env$'}]",
        "kustomization.yaml": "secretGenerator: [{name: db, envs: [db.env]}]",
        "db.env": f"{key}=xK9fLq2m\n",
    }
    assert said(sample(files), CODE) == expected


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ("url: example.com/all.json, ip: 192.0.2.1", ["info: stringData"]),
        ("url: example.com/hooks/T0aB9", MARKED),
        ("SECRET_DOMAIN: example.com", MARKED),
        ("url: example.com, pin: '1234'", MARKED),
    ],
)
def test_committed_addresses_are_no_credentials(sample, pairs, expected):
    secret = manifest("Secret", "db", f"stringData: {{{pairs}}}")
    assert said(committed(sample, config(BY_NAME) | {"db.sops.yaml": secret}), CODE) == expected


@pytest.mark.parametrize(
    ("folder", "script", "advice"),
    [
        ("app", "", "Encrypt the file with sops"),
        ("bootstrap/cni", "", "Take the Secret out of git"),
        ("app", "kubectl apply -f app/db.sops.yaml\n", "Take the Secret out of git"),
    ],
)
def test_what_is_applied_before_any_decryption_cannot_just_be_encrypted(
    sample, folder, script, advice
):
    secret = manifest("Secret", "db", "stringData: {password: hunter2}")
    made = sample(config(BY_NAME) | {f"{folder}/db.sops.yaml": secret, "up.sh": script})
    assert [advice in each.message for each in made.diagnostics() if each.code == CODE] == [True]


@pytest.mark.parametrize(
    ("name", "advice"), [("age", "key that Flux decrypts"), ("db", "Encrypt the")]
)
def test_the_key_of_flux_cannot_be_encrypted(sample, name, advice):
    specs = {"apps": "decryption: {provider: sops, secretRef: {name: age}}"}
    files = flux_cluster(specs=specs, apps=service()) | config(BY_NAME)
    made = sample(files | {"a.sops.yaml": manifest("Secret", name, "stringData: {a.agekey: b}")})
    assert said(made, CODE) == MARKED
    assert advice in only(made, CODE).message


@pytest.mark.usefixtures("git")
def test_a_committed_file_may_hold_credentials_under_any_key(sample):
    body = 'stringData: {users.yml: "port: 80\\nalice: swordfish\\n"}'
    files = config("path_regex: config") | {"config.yaml": manifest("Secret", "app", body)}
    assert said(committed(sample, files), CODE) == MARKED


def pem(label, der):
    return f"-----BEGIN {label}-----\n{base64.b64encode(der).decode()}\n-----END {label}-----\n"


PUBLIC, PRIVATE = b"\x30\x81\x82\x30\x80" + bytes(128), b"\x30\x03\x02\x01\x00"
CERTIFICATE = pem("CERTIFICATE", PUBLIC)


@pytest.mark.parametrize(
    ("text", "rest", "is_marked"),
    [
        (CERTIFICATE * 2, "}", False),
        (pem("PUBLIC KEY", b"\x30\x02\x30\x00"), "}", False),
        (CERTIFICATE, ", pin: MTIz}", True),
        (CERTIFICATE, "}\nsops: {mac: a}", True),
        (CERTIFICATE + "hunter2", "}", True),
        (CERTIFICATE + pem("PRIVATE KEY", PRIVATE), "}", True),
        (pem("CERTIFICATE", PRIVATE), "}", True),
        (pem("CERTIFICATE", PUBLIC + PRIVATE), "}", True),
    ],
)
def test_certificates_alone_leak_nothing(sample, text, rest, is_marked):
    body = f"data: {{ca.crt: {base64.b64encode(text.encode()).decode()}{rest}"
    made = sample(config(BY_NAME) | {"ca.sops.yaml": manifest("Secret", "ca", body)})
    assert said(made, CODE) == ["warning: data"] * is_marked


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("Xk9$qLm2", MARKED),
        ("pa$$word", MARKED),
        ("admin:$2y$05$Lq3kM.x/$Zr", MARKED),
        ("db://me:hunter2@${HOST}/shop", MARKED),
        (r"host: ${HOST}\npassword: hunter2\n", MARKED),
        (r"HOST=${HOST}\r\nAPI_KEY='k3y-9'\r\n", MARKED),
        ("db://${USER}:hunter2@db/shop", MARKED),
        (r"host: ${HOST}\nclient_secret: 4f-9a\n", MARKED),
        ("$PASSWORD", []),
        ("https://$HOST/$TOKEN", []),
        ("shop_$STAGE", []),
        ("db://${USER:=shop}@db/shop", []),
        (r"host: ${HOST}\nexistingSecret: db-auth\npassword: *shared\ntoken: disabled\n", []),
        ("db://me:$PASSWORD@db/shop", []),
        ("db://${USER}:${PASSWORD}@db/shop", []),
        (r"host: db\npassword: '{{ .password }}'\n", []),
        (r"password: ${PASSWORD}\ntokenTTL: 3600\nuse_token: true\nsecret: /run/key\n", []),
    ],
)
def test_a_variable_covers_only_its_own_part(sample, value, expected):
    secret = manifest("Secret", "db", f'stringData: {{config: "{value}"}}')
    assert said(sample(config(BY_NAME) | {"db.sops.yaml": secret}), CODE) == expected
