"""An Argo CD Application builds `helmCharts`, and the repository's Argo CD does not enable Helm.

Argo CD then fails with "must specify --enable-helm". The flag goes into `kustomize.buildOptions`
in `argocd-cm`, as an Application cannot set it. This is reported only where the repository has
that ConfigMap or installs Argo CD, and neither its build options nor a plugin have the flag.
`--enable-alpha-plugins` enables Helm too. A ConfigMap that the repository lacks is often edited
by hand, so a chart that is already committed is then an info.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from kustomize_engine.analysis.references.written_names import WrittenNames
from kustomize_engine.project.evidence.scripts import scripts_of
from kustomize_engine.project.gitops.declarations import searched_files
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.rules.gitops.argo_example import application_example
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.parsing import start_of
from kustomize_engine.workspace.problems import Related, Unknown

_FILES = """\
=== apps/web/kustomization.yaml
helmCharts: [{name: web, repo: "https://charts.example.com", version: 1.0.0}]
=== argo/settings.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm, namespace: argocd}
data: {%s}
"""

RULE = Rule(
    "helm-not-enabled",
    Severity.WARNING,
    application_example(files=_FILES % ""),
    application_example(files=_FILES % "kustomize.buildOptions: --enable-helm"),
)

_SETTINGS = ("ConfigMap", "argocd-cm")
_CONFIGURES_ARGO = re.compile(r"(?i)buildOptions|ConfigManagementPlugin|\bcmp\b")


@RULE.on_build
def check(context: RuleContext) -> Iterator[Finding]:
    workspace, project, entry_point, build = context
    for problem in build.problems if entry_point.kind == "argocd" else ():
        is_chart = isinstance(problem, Unknown) and problem.omission is Omission.CHART
        if is_chart and (path := _setup_without_helm(workspace, project)):
            message = (
                "Argo CD fails on this chart without Helm. Add --enable-helm to"
                " 'kustomize.buildOptions' in argocd-cm"
            )
            related = (Related(start_of(path), "Sets up Argo CD"),)
            is_managed = path in WrittenNames(workspace, project).defining(*_SETTINGS)
            excuse = "" if is_managed else "argocd-cm is not here, and may be edited by hand"
            yield Finding(problem.span, message, related, cause=path).excused(excuse)


@firewall
def _setup_without_helm(workspace: Workspace, project: Project) -> str | None:
    from kustomize_engine.project.evidence.argo_release import installed_argo

    files = (*searched_files(workspace, project), *scripts_of(workspace, project).programs)
    if any(summary(workspace, path, _enables_helm) for path in files):
        return None
    if settings := WrittenNames(workspace, project).defining(*_SETTINGS):
        return settings[0]
    installed = installed_argo(workspace, project)
    return installed.place.path if installed else None


def _enables_helm(text: str) -> bool:
    has_flag = "enable-helm" in text or "enable-alpha-plugins" in text
    return has_flag and _CONFIGURES_ARGO.search(text) is not None
