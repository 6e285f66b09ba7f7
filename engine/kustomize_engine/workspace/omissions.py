"""The kinds of things that a check can leave out."""

from __future__ import annotations

from enum import Enum


class Omission(Enum):
    """Each value is a phrase, with `{s}` where the plural takes one."""

    FAILING_BUILD = "the rest of {n} failing build{s}"
    RUNNING = "{n} chart{s} or plugin{s} still running"
    CHART = "{n} Helm chart{s}"
    REMOTE = "{n} remote base{s} or file{s} not fetched"
    PLUGIN = "{n} plugin{s}"
    VARIABLES = "{n} unknown source{s} of Flux variables"
    APPLICATION_SET = "{n} ApplicationSet generator{s}"
    RESOURCE_SET = "{n} ResourceSet provider{s} or template{s}"
    FOREIGN_SOURCE = "{n} Flux or Argo CD source{s} (a chart, a plugin or another repository)"
    UNAPPLIED = "{n} Flux or Argo CD declaration{s} that nothing applies"
    SCHEMA = "the fields of {n} object{s} without a schema"
    CEL_RULE = "{n} CEL rule{s} of CRDs"
    OUTSIDE = "{n} path{s} outside the repository"
    UNEVALUATED = "{n} part{s} that cannot be evaluated"
    EXCLUDED = "{n} excluded kustomization{s}"
    IGNORED = "{n} git-ignored kustomization{s}"
    MISNAMED = "{n} misnamed kustomization{s}"
    UNSEARCHED = "{n} large excluded or git-ignored folder{s}"
    UNREADABLE = "{n} unreadable folder{s}"
    LINKED = "{n} linked folder{s}"

    def counted(self, number: int) -> str:
        return self.value.format(n=number, s="s" * (number != 1))

    @property
    def remedy(self) -> str:
        """How to have it checked, in a sentence that stands alone."""
        return _REMEDIES.get(self, "")


_REMEDIES = {
    Omission.FAILING_BUILD: "Fix the errors to have the rest of their builds checked.",
    Omission.RUNNING: "The findings follow when helm or the plugin has finished.",
    Omission.CHART: (
        "To check `helmCharts`, pass --enable-helm or set enableHelm in the editor, and fetch the"
        " charts. The chart of a HelmRelease is never rendered."
    ),
    Omission.REMOTE: "To check remote bases and files, run `kustomize-ls fetch`.",
    Omission.PLUGIN: (
        "To run exec plugins that you trust, pass --enable-alpha-plugins --enable-exec or set"
        " enableExec in the editor. Container functions and Go plugins never run."
    ),
    Omission.VARIABLES: (
        "Flux variables are checked once the repository has their ConfigMap or Secret."
    ),
    Omission.APPLICATION_SET: (
        "To expand a `clusters` generator, name the `clusters` in the settings. One that asks a"
        " service cannot be evaluated, nor one of a set that has an error."
    ),
    Omission.RESOURCE_SET: (
        "A ResourceSet is expanded with its own `inputs`, and the `Static` providers in the"
        " repository."
    ),
    Omission.FOREIGN_SOURCE: "Check another repository's sources in that repository.",
    Omission.UNAPPLIED: "To check a declaration that nothing applies, list its file again.",
    Omission.SCHEMA: (
        "To get the schemas of custom kinds, run `kustomize-ls fetch`, perhaps with --from-cluster,"
        " or name a folder of CRDs under `schemas` in the settings."
    ),
    Omission.CEL_RULE: (
        "A CRD's rule is not run if it reads a placeholder, would take too long, or needs a"
        " function that we lack. `kubectl apply --dry-run=server` runs them all."
    ),
    Omission.OUTSIDE: (
        "To read outside the repository, pass --load-restrictor LoadRestrictionsNone or set"
        " loadRestrictor in the editor."
    ),
    Omission.UNEVALUATED: "A note at each part that cannot be evaluated says why.",
    Omission.EXCLUDED: "To check an excluded kustomization, take it off `exclude` in the settings.",
    Omission.IGNORED: "To check a git-ignored kustomization, open it or name its directory.",
    Omission.MISNAMED: "Rename a misnamed kustomization to kustomization.yaml.",
    Omission.UNSEARCHED: "To check a kustomization in a large ignored folder, name its directory.",
    Omission.UNREADABLE: "Make an unreadable folder readable, or `exclude` it in the settings.",
    Omission.LINKED: "To check a linked folder, open or name the directory that it leads to.",
}
