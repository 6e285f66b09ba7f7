"""The long comparison with kustomize: `python -m tests.differential --projects 5000`."""

import argparse
import difflib
import sys
from collections import Counter

from hypothesis import HealthCheck, Phase, given, seed, settings

from tests.differential.comparison import FAILS, as_text, outputs, shrunk
from tests.differential.projects import projects


def report(files, failures):
    def still_differs(fewer):
        if "top/kustomization.yaml" not in fewer:
            return False
        ours, theirs = outputs("kustomize", fewer, we_fail=failures[0])
        return ours != theirs and (ours == FAILS, theirs == FAILS) == failures

    files = shrunk(files, still_differs)
    ours, theirs = (text.splitlines(keepends=True) for text in outputs("kustomize", files))
    print(
        as_text(files), "".join(difflib.unified_diff(theirs, ours, "kustomize", "we")), flush=True
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--projects", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    counts = Counter()

    @seed(arguments.seed)
    @settings(
        max_examples=arguments.projects,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(projects(arguments.seed))
    def compare(files):
        ours, theirs = outputs("kustomize", files)
        counts["differ" if ours != theirs else "fail" if ours == FAILS else "build"] += 1
        if ours != theirs:
            report(files, (ours == FAILS, theirs == FAILS))

    compare()
    print(
        f"{counts.total()} projects: {counts['build']} build alike, {counts['fail']} fail in both,"
        f" {counts['differ']} differ"
    )
    return bool(counts["differ"])


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(main())
