"""Moving a file, and Flux and Argo CD objects that name its path."""

import os

from kustomize_engine.edits.text import apply_edits
from kustomize_engine.ide.moving.plan import plan_move
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.settings import settings_file
from tests.support.projects import split_files

HERE, ELSEWHERE = "https://example.com/me/repo.git", "https://example.com/you/other.git"
REPOSITORY = split_files(f"""
    === .git/config
    [remote "origin"]
    url = {HERE}
    === .git/HEAD
    ref: refs/heads/develop
    === apps/prod/kustomization.yaml
    resources: [map.yaml]
    === apps/prod/map.yaml
    {{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}}}
    === apps/test/kustomization.yaml
    configMapGenerator: [{{name: b}}]
    === parts/tls/kustomization.yaml
    {{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, nameSuffix: -tls}}
""")[0]


def flux(path, more="", source="flux-system", name="shop"):
    return (
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
        f"metadata: {{name: {name}, namespace: flux-system}}\nspec:\n"
        f"  sourceRef: {{kind: GitRepository, name: {source}}}\n  path: {path}\n  {more}\n"
    )


def git_repository(url, ref="{branch: main}"):
    return (
        "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\n"
        f"metadata: {{name: own, namespace: flux-system}}\nspec: {{url: {url}, ref: {ref}}}\n"
    )


def source(path, more="", url=HERE):
    return f"{{repoURL: '{url}', path: '{path}', {more}}}"


def argo(spec, kind="Application"):
    return f"apiVersion: argoproj.io/v1alpha1\nkind: {kind}\nmetadata: {{name: a}}\nspec: {spec}\n"


def application_set(generator, path):
    name = "{name: 'a-{{path.basename}}'}" if "git:" in generator else "{name: a}"
    template = f"{{metadata: {name}, spec: {{source: {source(path)}}}}}"
    return argo(f"{{generators: [{generator}], template: {template}}}", "ApplicationSet")


def directories(*entries):
    return f"{{git: {{repoURL: '{HERE}', directories: [{', '.join(entries)}]}}}}"


def move(project, old, new, opened="."):
    """Returns the lines that changed, and the warnings."""
    root = project.path(opened)
    within = Project(root, settings_file(project.workspace, root).settings)
    edits, warnings = plan_move(project.workspace, within, {project.path(old): project.path(new)})
    changed = []
    for path in sorted({edit.location.path for edit in edits}):
        was = project.read(path)
        project.write(path, apply_edits(was, [e for e in edits if e.location.path == path]))
        lines = [line for line in project.read(path).splitlines() if line not in was.splitlines()]
        changed += [f"{os.path.relpath(path, project.root)}: {line.strip()}" for line in lines]
    os.renames(project.path(old), project.path(new))
    return changed, " ".join(warnings)


LIST = "{list: {elements: [{env: prod}]}}"


ARTIFACT = (
    flux("./prod", source="apps").replace("GitRepository", "ExternalArtifact")
    + """---
apiVersion: source.extensions.fluxcd.io/v1beta1
kind: ArtifactGenerator
metadata: {name: apps, namespace: flux-system}
spec:
  sources: [{alias: repo, kind: GitRepository, name: flux-system}]
  artifacts:
  - name: apps
    copy:
    - {from: "@repo/apps/prod/**", to: "@artifact/prod/"}
    - {from: "@repo/apps/test/**", to: "@artifact/test/"}
"""
)
