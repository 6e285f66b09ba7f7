import pytest

from tests.support.deployment import marks, message, project
from tests.support.lowering import committed, loud
from tests.support.rules.copies import VAR, saying


def test_an_unused_var(sample):
    assert "Write $(APP_NAME)" in message(sample(saying("a.b.c", "'${APP_NAME}'")), "unused-var")


def test_a_var_that_one_overlay_uses(sample):
    files = {f"base/{name}": text for name, text in project(VAR).items()}
    files["a/kustomization.yaml"] = "resources: [../base]\n"
    files["b/kustomization.yaml"] = "resources: [../base]\ncommonAnnotations: {a: $(APP_NAME)}\n"
    assert marks(sample(files), "unused-var") == []


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(
    ("text", "is_harmless"), [("plain", True), ("'${APP_NAME}'", False), ("$(APP_NAEM)", False)]
)
def test_a_committed_var_is_harmless_unless_a_text_is_meant_for_it(sample, text, is_harmless):
    files = saying("a.b.c", text)
    assert "unused-var" in loud(sample(files))
    assert ("unused-var" not in loud(committed(sample, files))) == is_harmless
