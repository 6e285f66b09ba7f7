"""Fixtures that several files of rule tests share."""

import subprocess
import textwrap

import pytest

from tests.support.pitfalls import intended

LISTED = "=== kustomization.yaml\nresources: [object.yaml]\n"


@pytest.fixture
def checked(sample):
    def check(text, kustomization="", **project):
        extra, text = textwrap.dedent(kustomization), textwrap.dedent(text)
        return sample(f"{LISTED}{extra}\n=== object.yaml\n{text}", **project).check(
            whole_objects=True
        )

    return check


@pytest.fixture
def mend(sample, kustomize):
    """Returns what kustomize prints after the fix, which must be what --as-intended prints."""

    def mended(text, code, *, as_intended=True):
        fixed = sample(text).fix(code)
        assert code not in {found.code for found in fixed.diagnostics()}
        real = subprocess.check_output([kustomize, "build", fixed.root], text=True)
        assert not as_intended or real == intended(sample, text)
        return real

    return mended
