from tests.project.projects import config, rendered
from tests.support.lowering import application, loud

APP = {"argo/web.yaml": application("web", "web")}
CLAIM = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: a}\n"


def test_a_plain_directory_keeps_dates_and_takes_words_for_booleans(sample):
    text = f"{config('a', '{from: 2024-04-01}')}---\n{CLAIM}automountServiceAccountToken: no\n"
    made = sample(APP | {"web/a.yaml": text})
    settings, account = rendered(made, "argo:web")
    assert settings["data"] == {"from": "2024-04-01"}
    assert account["automountServiceAccountToken"] is False
    assert loud(made) == []


def test_a_word_is_no_string_there(sample):
    made = sample(APP | {"web/a.yaml": config("a", "{debug: off}")})
    assert loud(made) == ["scalar-changes-type"]
    assert '{debug: "off"}' in made.fix("scalar-changes-type").read("web/a.yaml")


def test_kustomize_still_respells_a_date(sample):
    files = {"web/a.yaml": config("a", "{from: 2024-04-01}")}
    made = sample(APP | files | {"web/kustomization.yaml": "resources: [a.yaml]\n"})
    assert loud(made) == ["scalar-changes-type"]
