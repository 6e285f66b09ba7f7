"""Input past a limit, or that cannot be read, ends in an error at its place."""

import json
import os

import pytest

from kustomize_engine.evaluate import layers as evaluate
from kustomize_engine.evaluate import run
from kustomize_engine.evaluate.load import census
from kustomize_engine.model.options import MAX_INCLUDE_DEPTH
from kustomize_engine.yaml.limits import MAX_FILE_SIZE, MAX_NESTING
from tests.support.work import calls_in

THING = "{kind: Thing, metadata: {name: t}, a: {b: c}, list: [{name: x}]}\n"
BLOCK = "kind: Thing\nmetadata: {name: t}\n"


def failure(project, directory="."):
    """The first problem's code, its file and the text that it marks."""
    problem = project.build(directory).problems[0]
    return problem.code, os.path.relpath(problem.span.path, project.root), problem.span.text


def listing(sample, content=THING, more=""):
    return sample({"kustomization.yaml": f"resources: [r.yaml]\n{more}", "r.yaml": content})


def chain(sample, length, entry="resources: [../{0}]", last="resources: []"):
    files = {f"{at}/kustomization.yaml": entry.format(f"{at + 1}/") for at in range(length)}
    return sample(files | {f"{length}/kustomization.yaml": last})


def test_a_cycle(sample):
    project = chain(sample, 1, last="resources: [../0]")
    assert failure(project, "0") == ("include-cycle", "0/kustomization.yaml", "../1/")


def test_a_component_that_includes_itself(sample):
    project = sample({"kustomization.yaml": "{kind: Component, components: [.]}"})
    assert failure(project) == ("include-cycle", "kustomization.yaml", ".")


def test_a_cycle_through_a_link(sample):
    project = sample({"kustomization.yaml": "resources: [again]"})
    os.symlink(".", project.path("again"))
    assert failure(project) == ("include-cycle", "kustomization.yaml", "again")


@pytest.mark.parametrize("entry", ["loop", "loop/r.yaml"])
def test_a_loop_of_links(sample, entry):
    project = sample({"kustomization.yaml": f"resources: [{entry}]"})
    os.symlink("loop", project.path("loop"))
    assert failure(project) == ("unreadable-file", "kustomization.yaml", entry)


def test_a_broken_link(sample):
    project = sample({"kustomization.yaml": "resources: [link]"})
    os.symlink("absent", project.path("link"))
    assert failure(project) == ("missing-file", "kustomization.yaml", "link")


def test_a_pipe_is_not_opened(sample):
    project = sample({"kustomization.yaml": "resources: [pipe]"})
    os.mkfifo(project.path("pipe"))
    assert failure(project) == ("unreadable-file", "kustomization.yaml", "pipe")


def test_a_file_without_permission(sample, monkeypatch):
    project, real_open = listing(sample), open

    def refusing(path, *arguments, **options):  # The superuser reads a file of any mode.
        if path == project.path("r.yaml"):
            raise PermissionError(13, "Permission denied")
        return real_open(path, *arguments, **options)

    monkeypatch.setattr("builtins.open", refusing)
    assert failure(project) == ("unreadable-file", "kustomization.yaml", "r.yaml")
    assert "permission denied" in project.build().problems[0].message


def test_a_file_past_the_size_limit(sample):
    project = listing(sample)
    os.truncate(project.path("r.yaml"), MAX_FILE_SIZE + 1)
    assert failure(project) == ("unreadable-file", "kustomization.yaml", "r.yaml")
    assert "64 MiB" in project.build().problems[0].message


@pytest.mark.parametrize("name", ["r.yaml", "kustomization.yaml"])
def test_a_binary_file(sample, name):
    project = listing(sample)
    project.write(name, b"\x89PNG\r\n\x1a\n\x00\x00")
    assert failure(project)[:2] == ("yaml-syntax", name)


def test_a_binary_env_file(sample):
    spec = "configMapGenerator: [{name: g, envs: [e]}]"
    project = sample({"kustomization.yaml": spec, "e": b"A=1\nB=\xff\n"})
    assert failure(project) == ("invalid-generator", "e", "B=\udcff")


def test_a_path_with_a_null_byte(sample):
    project = sample({"kustomization.yaml": 'resources: ["a\\0b"]'})
    assert failure(project)[:2] == ("missing-file", "kustomization.yaml")


def test_includes_to_the_limit_and_past_it(sample):
    project = chain(sample, MAX_INCLUDE_DEPTH + 1)
    assert failure(project, "0")[0] == "limit-exceeded"
    assert chain(sample, MAX_INCLUDE_DEPTH).output("0") == ""


def doubling(sample, manifest):
    files = {"30/kustomization.yaml": "resources: [r.yaml]", "30/r.yaml": manifest}
    for at in range(30):
        files[f"{at}/kustomization.yaml"] = f"resources: [../a{at}, ../b{at}]"
        for side in "ab":
            spec = f"{{resources: [../{at + 1}], namePrefix: {side}}}"
            files[f"{side}{at}/kustomization.yaml"] = spec
    return sample(files)


def test_bases_that_double_objects_which_the_text_does_not_show(sample, monkeypatch):
    monkeypatch.setattr(run, "MAX_OBJECTS", 100)
    assert failure(doubling(sample, f"!!map {THING}"), "0")[0] == "limit-exceeded"


def test_bases_that_double_are_refused_before_any_is_built(sample):
    project = doubling(sample, BLOCK)
    assert calls_in(lambda: project.build("0")) < 100_000
    assert failure(project, "0") == ("limit-exceeded", "13/kustomization.yaml", "../b13")
    project.write("13/kustomization.yaml", "resources: []")
    assert project.build("0").problems == []


@pytest.mark.parametrize(
    "text",
    [
        (f"{BLOCK}---\n", "", ""),
        (f"{THING}---\n", "", ""),
        ("- apiVersion: v1\n  kind: A\n", "kind: List\nitems:\n", ""),
        ("  - {kind: A}\r\n", "apiVersion: v1\r\nitems:\r\n", "kind: List"),
        ('{"kind": "A"},', '{"items": [', '{"kind": "A"}], "kind": "List"}'),
    ],
    ids=["documents", "flow style", "a list", "an indented list", "JSON"],
)
def test_a_file_of_too_many_objects_is_refused_before_it_is_parsed(sample, text):
    each, start, end = text
    project = listing(sample, start + each * 100_001 + end)
    assert calls_in(project.build) < 20_000
    assert failure(project) == ("limit-exceeded", "kustomization.yaml", "r.yaml")


def test_objects_to_the_limit_and_past_it(sample, monkeypatch):
    monkeypatch.setattr(census, "MAX_OBJECTS", 2)
    two = f"{BLOCK}---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c}}\n"
    assert listing(sample, two, "configMapGenerator: [{name: c, behavior: merge}]").output()
    assert failure(listing(sample, two, "configMapGenerator: [{name: d}]"))[0] == "limit-exceeded"


def test_what_is_no_object_of_the_build_does_not_count(sample, monkeypatch):
    monkeypatch.setattr(census, "MAX_OBJECTS", 2)
    items = "items:\n" + "- apiVersion: v1\n" * 3
    assert listing(sample, BLOCK + items).output()
    config = "apiVersion: builtin\nkind: PrefixTransformer\nmetadata: {name: %s}\nprefix: a\n"
    config += "fieldSpecs: [path: metadata/name]\n"
    files = {"t/kustomization.yaml": "resources: [t.yaml]", "r.yaml": BLOCK}
    files["t/t.yaml"] = f"{config % 'a'}---\n{config % 'b'}"
    assert sample(files | {"kustomization.yaml": "resources: [r.yaml]\ntransformers: [t]"}).output()


def test_a_file_of_too_many_documents_is_not_parsed(sample):
    project = listing(sample, "---\n" * 100_002)
    assert calls_in(project.build) < 20_000
    assert "more documents than the limit" in project.build().problems[0].message


def test_components_that_double_at_each_level(sample, monkeypatch):
    monkeypatch.setattr(evaluate, "MAX_COMPONENT_RUNS", 100)
    twice = "{{kind: Component, components: [../{0}, ../{0}]}}"
    project = chain(sample, 30, twice, last="{kind: Component, resources: []}")
    assert failure(project, "0")[0] == "limit-exceeded"


def replacing(source, path, times=1):
    target = f"{{select: {{}}, fieldPaths: ['{path}'], options: {{create: true}}}}"
    return (
        "replacements:\n" + f"- {{source: {{fieldPath: {source}}}, targets: [{target}]}}\n" * times
    )


def test_a_json_patch_that_doubles_an_object(sample):
    grow = [{"op": "add", "path": "/a/text", "value": "x" * 10_000}]
    grow += [{"op": "copy", "from": "/a", "path": f"/a/k{at}"} for at in range(60)]
    project = listing(sample, more=f"patches: [{{target: {{}}, patch: '{json.dumps(grow)}'}}]")
    assert failure(project)[:2] == ("limit-exceeded", "kustomization.yaml")


def test_a_replacement_that_doubles_a_text(sample):
    spec = replacing("a.b", "a.b", 60).replace("create: true", "delimiter: /, index: -1")
    assert failure(listing(sample, more=spec)) == ("limit-exceeded", "kustomization.yaml", "'a.b'")


def test_a_path_that_nests_too_deeply(sample):
    project = listing(sample, more=replacing("a", ".".join("x" * (MAX_NESTING + 1))))
    assert failure(project)[:2] == ("limit-exceeded", "kustomization.yaml")


def test_the_input_on_which_kustomize_never_finishes(sample):
    project = listing(sample, more=replacing("a", "list.[name=^y$].v"))
    assert failure(project) == ("endless-create", "kustomization.yaml", "'list.[name=^y$].v'")


def test_a_hash_that_cannot_be_reproduced_is_refused(sample):
    marked = "{name: t, annotations: {internal.config.kubernetes.io/needsHashSuffix: enabled}}"
    merges = "a: &a {x: 1}, b: &b {<<: *a}, c: {<<: *b}"
    project = listing(sample, f"{{kind: Thing, metadata: {marked}, {merges}}}")
    assert failure(project) == ("not-evaluated", "r.yaml", "t")


@pytest.mark.parametrize("more", ["", "x: &x {a: 1}\ny: &y {<<: *x}\nz: {<<: *y}\n"])
def test_the_stranded_comment_is_the_one_beside_the_emptied_key(sample, more):
    thing = "kind: T\nmetadata: {name: t}\na:\n  l: # note\n  - 1\nb:\n  l: # note\n  - 1\n"
    patch = "patches: [{patch: '{kind: T, metadata: {name: t}, b: {l: []}}'}]"
    (problem,) = listing(sample, thing + more, patch).build().problems
    assert (problem.code, problem.span.text) == ("stranded-comment", "# note")
    assert problem.span.locate().start.line == 6


def test_a_type_that_contains_itself_is_marked_at_its_reference(sample):
    properties = "{apiVersion: {}, kind: {}, metadata: {}, spec: {$ref: x.T}}"
    files = {
        "kustomization.yaml": "crds: [c.yaml]",
        "c.yaml": f"x.T: {{Schema: {{properties: {properties}}}}}",
    }
    assert failure(sample(files)) == ("invalid-entry", "c.yaml", "x.T")


def test_an_image_name_that_is_no_pattern_passes_where_there_is_no_image(sample):
    listing(sample, more="images: [{name: (, newTag: a}]").check()


def test_copies_back_and_forth_are_not_replayed_once_for_each_way(sample):
    marked = "{name: t, annotations: {internal.config.kubernetes.io/needsHashSuffix: enabled}}"
    things = "---\n".join(f"{{kind: {kind}, metadata: {marked}, m: {{a: 1}}}}\n" for kind in "AB")
    copy = (
        "- {source: {kind: %s, fieldPath: m}, targets: [{select: {kind: %s}, fieldPaths: [m]}]}\n"
    )
    copies = (copy % ("A", "B") + copy % ("B", "A")) * 40
    assert listing(sample, things, f"replacements:\n{copies}").build().problems == []
