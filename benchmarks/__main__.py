import argparse
import tempfile
from pathlib import Path

from benchmarks.completion import completion
from benchmarks.first_mark import first_mark
from benchmarks.growth import growth
from benchmarks.keystrokes import keystrokes, keystrokes_cpu
from benchmarks.kubeflow import commands, endurance, server

SUITES = {
    suite.__name__: suite
    for suite in (
        commands,
        server,
        first_mark,
        keystrokes,
        keystrokes_cpu,
        completion,
        endurance,
        growth,
    )
}

parser = argparse.ArgumentParser(
    prog="python -m benchmarks",
    description="Prints the rows of docs/performance.md. Needs kustomize and ../shared.",
)
parser.add_argument("suites", nargs="+", choices=SUITES)
for name in parser.parse_args().suites:
    with tempfile.TemporaryDirectory() as scratch:
        for row in SUITES[name](Path(scratch).resolve()):
            print(f"| {' | '.join(row)} |", flush=True)
