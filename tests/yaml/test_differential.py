"""Against the real kustomize. KUSTOMIZE_LS_YAML_EXAMPLES=2000 makes it a long run."""

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.yaml import awkward
from tests.yaml.oracle import EXAMPLES, differences


@pytest.mark.parametrize(
    ("snippets", "batch"),
    [(awkward.scalar_snippets, 20), (awkward.syntax_snippets, 5), (awkward.merge_snippets, 5)],
    ids=["scalars", "syntax", "merges"],
)
def test_agrees_with_kustomize(kustomize, snippets, batch):
    @settings(
        max_examples=EXAMPLES or 8,
        derandomize=not EXAMPLES,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    @given(st.lists(snippets, min_size=batch, max_size=batch, unique=True))
    def check(batch):
        assert list(differences(kustomize, batch)) == []

    check()
