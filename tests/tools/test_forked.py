import os
import signal
import subprocess
import sys
import threading

import pytest

from kustomize_engine.tools.forked import can_fork, forked_map
from kustomize_engine.tools.program import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

ENDLESS = """
import itertools, os, time
from kustomize_engine.tools.forked import forked_map
os.dup2(1, 9)  # The worker keeps this one, so the output ends only when both have.
try:
    with forked_map(lambda _: time.sleep(0.01), itertools.count()) as results:
        next(results)
        print("started", flush=True)
        list(results)
except KeyboardInterrupt:
    print("interrupted")
"""


def test_the_results_come_in_order_from_another_process():
    with forked_map(lambda n: (n, os.getpid()), range(3)) as results:
        numbers, workers = zip(*results, strict=True)
    assert numbers == (0, 1, 2)
    assert os.getpid() not in workers


def test_the_worker_goes_on_while_nobody_reads():
    heard, tell = os.pipe()

    def work(n):
        return os.write(tell, b"last") if n == 99 else "x" * 10_000

    with forked_map(work, range(100)) as results:
        os.close(tell)
        assert os.read(heard, 4) == b"last"
        assert list(results) == ["x" * 10_000] * 99 + [4]
    os.close(heard)


@pytest.mark.parametrize(
    "fault", [lambda: 1 / 0, sys.exit, lambda: os.kill(os.getpid(), signal.SIGKILL)]
)
def test_a_worker_that_fails_gives_fewer_results_and_says_nothing(fault, capfd):
    def work(n):
        os.write(1, b"out")
        os.write(2, b"err")
        return fault() if n == 2 else n

    with forked_map(work, range(4)) as results:
        assert list(results) == [0, 1]
    assert capfd.readouterr() == ("", "")


def test_a_worker_that_is_killed_within_a_result_does_not_give_it():
    def work(n):
        return [os.getpid(), "x" * 10**7][n]

    with forked_map(work, range(2)) as results:
        os.kill(next(results), signal.SIGKILL)
        assert list(results) == []


def test_a_worker_starts_no_program(monkeypatch, tmp_path):
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: (tmp_path / "started").touch())
    with forked_map(lambda name: name and run([name], timeout=9), ["", "helm", ""]) as results:
        assert list(results) == [""]
    assert not (tmp_path / "started").exists()


def test_a_fork_that_is_refused_gives_no_results(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    with forked_map(str, range(3)) as results:
        assert list(results) == []
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])


def test_the_worker_ends_with_the_block():
    with forked_map(lambda n: signal.pause() if n else os.getpid(), range(2)) as results:
        worker = next(results)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


@pytest.mark.parametrize(
    ("send", "number", "said"),
    [("killpg", "SIGINT", b"interrupted\n"), ("kill", "SIGTERM", b""), ("kill", "SIGKILL", b"")],
)
def test_the_worker_ends_with_its_parent(send, number, said):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    script = f"import signal; signal.signal(2, signal.default_int_handler){ENDLESS}"
    with subprocess.Popen(
        [sys.executable, "-c", script], start_new_session=True, **pipes
    ) as parent:
        assert parent.stdout.readline() == b"started\n"
        getattr(os, send)(parent.pid, getattr(signal, number))
        assert parent.communicate(timeout=60) == (said, b"")


@pytest.mark.parametrize(("cores", "threads", "can"), [(2, 1, True), (1, 1, False), (2, 2, False)])
def test_a_fork_needs_a_second_core_and_no_second_thread(monkeypatch, cores, threads, can):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(cores)))
    monkeypatch.setattr(threading, "active_count", lambda: threads)
    assert can_fork() is can
