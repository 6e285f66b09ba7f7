"""Renders and pulls charts with the user's helm, called as kustomize calls it."""

from __future__ import annotations

import functools
import os
import re
from typing import NamedTuple

from kustomize_engine.tools.cache import CacheEntry
from kustomize_engine.tools.program import ExternalError, NotInstalledError, run, temporary_folder

TIMEOUT = 60.0


class ChartRelease(NamedTuple):
    """All that decides what `helm template` prints.

    Files are given by content, so unsaved buffers count, and equal inputs share one result.
    """

    chart_files: tuple[tuple[str, bytes], ...]
    values: tuple[bytes, ...]
    name: str = ""
    flags: tuple[str, ...] = ()


class RemoteChart(NamedTuple):
    repository: str
    name: str
    version: str = ""
    devel: bool = False

    @property
    def entry(self) -> CacheEntry:
        url = f"{self.repository.rstrip('/')}/{self.name}"
        return CacheEntry("helm", url, self.version, "devel" if self.devel else "")


def template(helm: str, release: ChartRelease) -> bytes:
    """`helm` is what `locate` gave."""
    if release.name.startswith("-"):
        raise ExternalError(f"'{release.name}' is not a release name")
    result = _template(_supported(helm), release)
    if isinstance(result, str):
        raise ExternalError(result)
    return result


def pull(command: str, chart: RemoteChart, config_home: str = "") -> str:
    """Fetches the chart anew, and gives the directory that it was unpacked under."""
    import hashlib
    from pathlib import Path

    helm = _supported(locate(command))
    flags = [f"--version={chart.version}"] if chart.version else []
    if chart.devel:
        flags.append("--devel")
    if chart.repository.startswith("oci://"):
        flags += ["--", f"{chart.repository.removesuffix('/')}/{chart.name}"]
    else:
        flags += [f"--repo={chart.repository}", "--", chart.name]

    def fill(directory: str) -> str:
        with temporary_folder() as home:
            _helm(helm, ["pull", "--untar", f"--untardir={directory}", *flags], home, config_home)
        digest = hashlib.sha256()
        for file in sorted(filter(Path.is_file, Path(directory).rglob("*"))):
            digest.update(os.fsencode(file.relative_to(directory)) + b"\0" + file.read_bytes())
        return digest.hexdigest()

    return chart.entry.store(fill)


def locate(command: str) -> str:
    import shutil

    path = shutil.which(command)
    if path is None:
        raise NotInstalledError(f"The program '{command}' was not found")
    return os.path.abspath(path)


@functools.cache
def _supported(helm: str) -> str:
    said = run([helm, "version", "--short"], timeout=TIMEOUT).decode(errors="replace")
    version = re.search(r"(\d+)(\.\d+)+", said)
    if version is None or version[1] not in ("3", "4"):
        raise NotInstalledError(f"'{helm}' is not helm 3 or 4")
    return helm


@functools.lru_cache(maxsize=128)
def _template(helm: str, release: ChartRelease) -> bytes | str:
    """The output, or why there is none: a failure must not be waited for twice either."""
    with temporary_folder() as home:
        try:
            chart = os.path.join(home, "chart")
            os.mkdir(chart)
            for name, content in release.chart_files:
                _write(os.path.join(chart, name), content)
            arguments = ["template", release.name or "--generate-name", chart, *release.flags]
            for number, content in enumerate(release.values):
                arguments += ["-f", _write(os.path.join(home, f"values-{number}.yaml"), content)]
            return _helm(helm, arguments, home)
        except (ExternalError, OSError) as error:
            return str(error).replace(home + os.sep, "")


def _write(path: str, content: bytes) -> str:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(content)
    return path


def _helm(helm: str, arguments: list[str], home: str, config_home: str = "") -> bytes:
    environment = {
        "HELM_CONFIG_HOME": config_home or os.path.join(home, "config"),
        "HELM_CACHE_HOME": os.path.join(home, "cache"),
        # Helm's plugins live here, so the repository does not get to choose it.
        "HELM_DATA_HOME": os.path.join(home, "data"),
    }
    return run([helm, *arguments], timeout=TIMEOUT, environment=environment)
