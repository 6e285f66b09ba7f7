"""helm and plugins run beside the engine. Here each waits at a gate, which the test opens."""

import asyncio
import os
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from kustomize_engine.model.options import Options
from kustomize_engine.tools.background import MOST_AT_ONCE
from tests.support.repositories import commit_in_process

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The programs are shell scripts")

FILE = "kustomization.yaml"
VALUES = "values.yaml"
CHART = """
=== kustomization.yaml
resources: [pod.yaml]
helmCharts: [{name: web, valuesFile: values.yaml}]
patches:
- {target: {kind: ConfigMap, name: wanted}, patch: '- {op: add, path: /data/a, value: b}'}
=== values.yaml
name: other
=== pod.yaml
{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a, image: "a:1"}]}}
=== charts/web/Chart.yaml
{apiVersion: v2, name: web, version: 1.0.0}
"""
HELM = """
for values; do :; done
name=$(sed -n 's/^name: //p' "$values")
echo "{apiVersion: v1, kind: ConfigMap, metadata: {name: $name}, data: {from: helm}}"
"""
PLUGIN = """
=== kustomization.yaml
resources: [pod.yaml]
transformers: [plugin.yaml]
=== plugin.yaml
apiVersion: example.com/v1
kind: Tool
metadata: {name: tool, annotations: {config.kubernetes.io/function: 'exec: {path: ./run}'}}
=== pod.yaml
apiVersion: v1
kind: Pod
metadata: {name: web}
spec: {containers: [{name: a, image: "a:1"}]}
"""
UNMATCHED = "unmatched-patch-target"


class Gate:
    def __init__(self, folder):
        self._file, self._log = folder / "open", folder / "started"
        self._log.touch()

    def program(self, path, script):
        Path(path).write_text(
            '#!/bin/sh\n[ "$1" = version ] && exec echo v3.18.0\n'
            f'echo $$ >>"{self._log}"\nuntil [ -e "{self._file}" ]; do sleep 0.05; done\n{script}\n'
        )
        os.chmod(path, 0o755)
        return str(path)

    def open(self):
        self._file.touch()

    def close(self):
        self._file.unlink()

    def started(self):
        return [int(pid) for pid in self._log.read_text().split()]

    def running(self):
        return list(filter(is_alive, self.started()))


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.fixture
def gate(tmp_path_factory):
    made = Gate(tmp_path_factory.mktemp("gate"))
    yield made
    made.open()


@pytest.fixture
def start(editor, sample, gate, tmp_path_factory):
    """The editor also gets the `statuses` that it was sent."""
    helm = gate.program(tmp_path_factory.mktemp("bin") / "helm", HELM)

    def adjust(params):
        params.capabilities.experimental = {"kustomize-ls": True}
        params.initialization_options = {
            "enableHelm": True,
            "helmCommand": helm,
            "enableExec": True,
        }

    async def begin(text, *, is_committed=False):
        project = sample(text, options=Options(enable_helm=True, helm_command=helm))
        gate.program(project.path("run"), "sed s/a:1/a:2/")
        if is_committed:
            commit_in_process(project.root)
        opened = await editor(project, adjust=adjust)
        opened.statuses = []
        opened.client.feature("kustomize-ls/status")(lambda params: opened.statuses.append(params))
        for name in ("workspaceChanged", "previewChanged"):
            opened.client.feature(f"kustomize-ls/{name}")(lambda params: None)
        return opened

    return begin


def codes(opened, name=FILE):
    return [found.code for found in opened.client.diagnostics.get(opened.uri(name), ())]


async def until_running(opened, count):
    """The status comes last, so all that an edit or an arrival changes was published."""
    label = f"{count} chart{'s' * (count > 1)} or plugin{'s' * (count > 1)} still running"

    def running():
        return [gap.label for gap in opened.statuses[-1].gaps if "running" in gap.label]

    await opened.until(lambda: opened.statuses and running() == [label][:count])


async def preview(opened):
    result = await opened.command("preview", uri=opened.uri(FILE), show=False)
    return Path(to_fs_path(result["uri"]))


def rename(opened):
    params = types.RenameParams(**opened.at("pod.yaml", "web"), new_name="shop")
    send = opened.client.protocol.send_request_async
    return asyncio.ensure_future(send(types.TEXT_DOCUMENT_RENAME, params, "rename"))


async def hover(opened):
    params = types.HoverParams(**opened.at("pod.yaml", "a:1"))
    return (await opened.client.text_document_hover_async(params)).contents.value


async def test_a_chart_is_unknown_until_helm_has_finished(start, gate):
    opened = await start(CHART)
    opened.open(FILE)
    await until_running(opened, 1)
    assert codes(opened) == ["not-evaluated"]
    assert "a:1" in await hover(opened)
    file = await preview(opened)
    assert "Helm is still rendering 'web'" in file.read_text()
    assert "kind: Pod" in file.read_text()
    gate.open()
    await until_running(opened, 0)
    assert codes(opened) == [found.code for found in opened.project.diagnostics()] == [UNMATCHED]
    assert file.read_text() == opened.project.output()


async def test_typing_in_the_values_keeps_marks_and_preview_and_one_run(start, gate):
    gate.open()
    opened = await start(CHART)
    opened.open(FILE)
    opened.open(VALUES)
    await opened.marked(FILE, UNMATCHED)
    file, marks = await preview(opened), opened.client.diagnostics[opened.uri(FILE)]
    gate.close()
    for count, name in enumerate(["w", "wa", "wan", "wanted"], 2):
        opened.type(VALUES, f"name: {name}\n")
        await opened.until(lambda count=count: len(gate.started()) == count)
    await until_running(opened, 1)
    await opened.until(lambda: gate.running() == gate.started()[-1:])
    assert opened.client.diagnostics[opened.uri(FILE)] is marks  # Nothing was published.
    assert file.read_text().startswith("# Helm or a plugin is still running.")
    assert "name: other" in file.read_text()
    gate.open()
    await until_running(opened, 0)
    assert codes(opened) == []
    opened.project.write(VALUES, "name: wanted\n")
    assert file.read_text() == opened.project.output()


async def test_held_marks_follow_their_lines_and_new_ones_appear(start, gate):
    gate.open()
    opened = await start(CHART)
    opened.open(FILE)
    [before] = await opened.marked(FILE, UNMATCHED)
    gate.close()
    text = opened.project.read(FILE).replace("name: web,", "name: web, releaseName: r,")
    opened.type(FILE, f"components: [absent]\n{text}")
    _, after = await opened.marked(FILE, "missing-file", UNMATCHED)
    assert after.range.start.line == before.range.start.line + 1


async def test_a_reference_to_what_the_chart_will_give_is_no_misspelling(start, gate):
    uses = "envFrom: [{configMapRef: {name: settings}}], imagePullPolicy: Sometimes, image:"
    text = CHART.replace("image:", uses).replace("name: other", "name: settings")
    opened = await start(
        text.replace("patches:", "configMapGenerator: [{name: setings}]\npatches:")
    )
    opened.open("pod.yaml")
    await until_running(opened, 1)
    assert codes(opened, "pod.yaml") == ["invalid-value"]
    gate.open()
    await until_running(opened, 0)
    assert codes(opened, "pod.yaml") == ["invalid-value"]


async def test_few_run_at_once_and_all_end_with_the_server(start, gate):
    charts = [f"{{name: web, releaseName: r{n}}}" for n in range(MOST_AT_ONCE + 2)]
    opened = await start(
        {FILE: f"helmCharts: [{', '.join(charts)}]", "charts/web/values.yaml": "name: a"}
    )
    await until_running(opened, len(charts))
    await opened.until(lambda: len(gate.running()) == MOST_AT_ONCE)
    await opened.client.shutdown_session()
    opened.client.capabilities = None  # So that it is not shut down twice.
    await opened.until(lambda: not gate.running())
    assert len(gate.started()) == MOST_AT_ONCE


async def test_typing_the_namespace_above_a_chart_keeps_one_run(start, gate):
    """Each namespace evaluates the base anew, and the former evaluations linger."""
    base = {f"base/{FILE}": "helmCharts: [{name: web}]", "base/charts/web/values.yaml": "name: a"}
    opened = await start({FILE: "resources: [base]\nnamespace: p\n", **base})
    opened.open(FILE)
    for count, namespace in enumerate(["pr", "pro", "prod"], 1):
        await opened.until(lambda count=count: len(gate.started()) == count)
        opened.type(FILE, f"resources: [base]\nnamespace: {namespace}\n")
    await opened.until(lambda: gate.running() == gate.started()[3:] != [])


async def test_turning_helm_off_stops_it(start, gate):
    opened = await start(CHART)
    await opened.until(gate.running)
    settings = {"kustomize-ls": {"enableHelm": False}}
    opened.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))
    await opened.until(lambda: not gate.running())
    await until_running(opened, 0)


async def test_a_pending_build_proves_nothing(start, gate):
    opened = await start(PLUGIN)
    await until_running(opened, 1)
    await rename(opened)
    await opened.until(lambda: opened.client.messages)
    assert "a plugin is still running" in opened.client.messages[0].message
    assert len(gate.started()) == 1


async def test_a_hint_stays_until_the_plugin_has_run_again(start, gate):
    async def hints():
        whole = types.Range(types.Position(0, 0), types.Position(9, 0))
        params = types.InlayHintParams(text_document=opened.document("pod.yaml"), range=whole)
        found = await opened.client.text_document_inlay_hint_async(params)
        return [(hint.position.line, hint.label) for hint in found]

    gate.open()
    opened = await start(PLUGIN)
    opened.open("pod.yaml")
    await until_running(opened, 0)
    assert await hints() == [(3, "→ a:2")]
    gate.close()
    opened.type("pod.yaml", "\n" + opened.project.read("pod.yaml").replace("web", "shop"))
    assert await hints() == [(4, "→ a:2")]


async def waiting_rename(start, gate):
    gate.open()
    opened = await start(PLUGIN)
    opened.open("pod.yaml")
    await opened.until(gate.started)
    await until_running(opened, 0)
    gate.close()
    answer = rename(opened)
    await opened.until(gate.running)
    return opened, answer


async def test_a_proof_waits_for_its_plugin_while_others_are_answered(start, gate):
    opened, answer = await waiting_rename(start, gate)
    assert "a:2" in await hover(opened)
    assert not answer.done()
    gate.open()
    assert "shop" in str(await answer)
    assert not opened.client.messages


async def test_a_cancelled_proof_stops_its_plugin(start, gate):
    opened, answer = await waiting_rename(start, gate)
    opened.client.cancel_request(types.CancelParams(id="rename"))
    with pytest.raises(JsonRpcException, match="ancelled"):
        await answer
    await opened.until(lambda: not gate.running())


async def test_a_proof_is_void_after_an_edit(start, gate):
    opened, answer = await waiting_rename(start, gate)
    opened.type("pod.yaml", opened.project.read("pod.yaml") + "# Edited.\n")
    await hover(opened)
    gate.open()
    with pytest.raises(JsonRpcException, match="was edited while"):
        await answer


async def test_a_revision_waits_for_its_own_run(start, gate):
    opened = await start(CHART.replace("name: other", "name: wanted"), is_committed=True)
    opened.open(VALUES, "name: renamed\n")
    await until_running(opened, 1)
    diff = opened.command("diff", uri=opened.uri(FILE), against="head", show=False)
    answer = asyncio.ensure_future(diff)
    await opened.until(lambda: len(gate.running()) == 2)
    assert "a:1" in await hover(opened)
    gate.open()
    left, right = (Path(to_fs_path(side["uri"])) for side in (await answer).values())
    await until_running(opened, 0)
    assert "name: wanted" in left.read_text()
    assert "name: renamed" in right.read_text()
    assert "running" not in left.read_text() + right.read_text()


async def test_a_held_mark_leaves_a_closed_file_once_the_run_has_mended_it(start, gate):
    uses = "envFrom: [{configMapRef: {name: settings}}], image:"
    gate.open()
    opened = await start(CHART.replace("image:", uses).replace("name: other", "name: setings"))
    await opened.until(lambda: codes(opened, "pod.yaml"))
    gate.close()
    opened.open(VALUES, "name: settings\n")
    await until_running(opened, 1)
    assert codes(opened, "pod.yaml")
    gate.open()
    await until_running(opened, 0)
    assert codes(opened, "pod.yaml") == []


async def test_the_preview_of_a_former_entry_point_runs_no_plugin_that_is_turned_off(start, gate):
    gate.open()
    opened = await start(PLUGIN.replace("=== ", "=== app/").replace("./run", "../run"))
    await opened.command("preview", uri=opened.uri(f"app/{FILE}"), show=False)
    opened.open("app/pod.yaml")
    opened.open(FILE, "resources: [app]\n")
    await opened.until(gate.started)
    await until_running(opened, 0)
    started = gate.started()
    gate.close()
    settings = {"kustomize-ls": {"enableExec": False}}
    opened.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))
    opened.type("app/pod.yaml", opened.project.read("app/pod.yaml").replace("web", "shop"))
    await opened.until(lambda: opened.statuses[-1].gaps)
    assert gate.started() == started
