"""No position of a real file, whole or cut off, gets an error response or logs a fault.

KUSTOMIZE_LS_SWEEP sets the number of positions for each repository. With `-s`, it prints figures.
"""

import os
import random
from collections import Counter
from pathlib import Path

import pytest
from lsprotocol import types

from tests.support.projects import Sample

POSITIONS = int(os.environ.get("KUSTOMIZE_LS_SWEEP", "0"))
REPOSITORIES = ["kubebuilder", "flux-example"]
if POSITIONS:
    REPOSITORIES += ["kubeflow", "argo-cd", "cluster-api-azure", "gitops-catalog"]
    REPOSITORIES += ["kustomizer", "online-boutique"]
PER_TEXT = 5


def texts(root, chance):
    """Kustomizations half of the time. A cut takes the rest of the file, or of one line."""
    files = sorted(p for p in root.rglob("*") if p.suffix in (".yaml", ".yml", ".env", ".json"))
    kustomizations = [path for path in files if path.stem == "kustomization"]
    while True:
        path = chance.choice(chance.choice([files, kustomizations]))
        text = path.read_text("utf-8", "replace") if path.is_file() else ""
        cut = chance.randint(0, len(text))
        rest_of_file = "".join(text[cut:].partition("\n")[1:])
        yield path, chance.choice([text, text, text[:cut], text[:cut] + rest_of_file]), cut


def position_of(text, offset):
    lines = text[:offset].split("\n")
    return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


@pytest.mark.parametrize("repository", REPOSITORIES)
async def test_sweep(editor, corpus, repository, capfd):
    user = await editor(Sample(corpus / repository, {}))
    requests = {
        "hover": (user.client.text_document_hover_async, types.HoverParams),
        "definition": (user.client.text_document_definition_async, types.DefinitionParams),
        "completion": (user.client.text_document_completion_async, types.CompletionParams),
    }
    chance, answered = random.Random(repository), Counter()
    rounds = range((POSITIONS or 60) // PER_TEXT)
    for _, (path, text, cut) in zip(rounds, texts(Path(user.project.root), chance), strict=False):
        user.open(path, text)
        for offset in (cut, *(chance.randint(0, len(text)) for _ in range(PER_TEXT - 1))):
            position = position_of(text, offset)
            for name, (ask, params) in requests.items():
                try:
                    answer = await ask(params(text_document=user.document(path), position=position))
                except Exception as error:
                    pytest.fail(f"{name} at {path}:{position}, cut at {cut}: {error!r}")
                answered[name] += bool(getattr(answer, "items", answer))
        user.close(path)
    assert "".join(capfd.readouterr()) == ""
    assert not [m for m in user.client.log_messages if m.type == types.MessageType.Error]
    assert all(answered[name] for name in requests)
    with capfd.disabled():
        print(f"\n{repository}: {len(rounds) * PER_TEXT} positions, answers {dict(answered)}")
