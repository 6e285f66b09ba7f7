"""A Secret is in plain text, in a file for which `.sops.yaml` asks for encryption.

Run `sops --encrypt --in-place` on the file. If it was pushed, change the credentials too. The
files of a `secretGenerator` count as well, and so does a plain value added to an encrypted file.
Where the file is applied without decryption, as at bootstrap, take the Secret out of git instead.
The same goes for the key that Flux decrypts with.

Placeholders, empty values and files that git ignores are not marked, nor are PEM certificates and
public keys outside an encrypted file. A URL or a config file with variables is marked if it spells
out a password. Where the rule takes every file of a folder, and the file is not named like
`db.enc.yaml`, a key must name a credential, as `password` does. That is only an info if the rule
has no `path_regex`, and so is an example, a Secret whose credentials are all variables, or a
committed one with nothing but addresses, or whose credentials are all placeholders.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from kustomize_engine.analysis.references.fields import from_base64
from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.kubernetes.conventions import (
    ASIDE_FILE_NAME,
    BOOTSTRAP_DIRECTORY,
    CREDENTIAL_KEY,
    SOPS_CIPHERTEXT,
)
from kustomize_engine.kubernetes.placeholders import is_stand_in
from kustomize_engine.kubernetes.workloads import text_set
from kustomize_engine.model.facts import Generated
from kustomize_engine.model.layer import Layer, from_each
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.evidence.use import is_applied_by_hand
from kustomize_engine.project.gitops.declarations import written_declarations
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.rules.secrets.plain_text import has_variable, is_credential, is_plain
from kustomize_engine.rules.secrets.public_pem import is_public_pem
from kustomize_engine.rules.secrets.sops_config import (
    CONFIG_FILE,
    CreationRule,
    configured_folder,
    creation_rule,
    encrypts,
)
from kustomize_engine.workspace.committed import is_as_committed
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.ignores import is_ignored_by_git
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Mapping, fields_at, find, text_at
from kustomize_engine.yaml.spans import Span

_PROJECT = """
=== .sops.yaml
creation_rules:
  - path_regex: \\.sops\\.yaml$
    encrypted_regex: ^(data|stringData)$
=== kustomization.yaml
resources: [db.sops.yaml]
=== db.sops.yaml
apiVersion: v1
kind: Secret
metadata: {name: db}
stringData:
  password: %s
"""
_ENCRYPTED = "ENC[AES256_GCM,data:Tr7o=,iv:1=,tag:k=,type:str]"

RULE = Rule(
    "unencrypted-secret",
    Severity.WARNING,
    _PROJECT % "hunter2",
    _PROJECT % _ENCRYPTED,
    is_about_leaks=True,
)

_SECRET = re.compile(r"""kind["']?: *["']?Secret\b""")
# A path with capitals, digits or a long word may be a webhook's token.
_ADDRESS = re.compile(
    r"(https?://)?(([a-z0-9-]++\.)++[a-z]{2,6}|\d++(\.\d++){3})(:\d++)?(/[a-z._-]{0,12})*+"
)


@RULE.on_project
def check_manifests(workspace: Workspace, project: Project) -> list[Finding]:
    return _in_project(workspace, project)


@memoised
def _in_project(workspace: Workspace, project: Project) -> list[Finding]:
    """Also files that no kustomization lists: they are in git all the same."""
    root, files = project.root, project.tree(workspace).yaml_files
    has_config = any(path.endswith(os.sep + CONFIG_FILE) for path in files)
    if not has_config and not configured_folder(workspace, root, root):
        return []
    with_secrets = (path for path in files if summary(workspace, path, _may_have_secret))
    ruled = ((path, creation_rule(workspace, root, path)) for path in with_secrets)
    return [
        finding
        for path, rule in ruled
        if rule and not _is_spared(workspace, path, rule)
        for secret in manifests_in(workspace, path).resources
        if (secret.id.group, secret.id.kind) == ("", "Secret")
        for finding in _in_secret(workspace, project, secret, rule)
    ]


def _may_have_secret(text: str) -> bool:
    return "Secret" in text and _SECRET.search(text) is not None


def _is_spared(workspace: Workspace, path: str, rule: CreationRule) -> bool:
    return (not rule.is_by_name and _is_sample(path)) or is_ignored_by_git(workspace, path)


def _is_sample(path: str) -> bool:
    return ASIDE_FILE_NAME.search(os.path.basename(path)) is not None


def _advice(workspace: Workspace, project: Project, secret: Resource) -> str:
    """What sets a cluster up is applied before anything in it can decrypt."""
    if secret.id.name in _decryption_secrets(workspace, project):
        return (
            "It is the key that Flux decrypts with, so Flux could not read it encrypted. Take it"
            " out of git and create it in the cluster. If it was pushed, replace the key and all"
            " that it protects"
        )
    path = secret.node.source.path
    is_early = BOOTSTRAP_DIRECTORY.search(os.path.relpath(os.path.dirname(path), project.root))
    if is_early or is_applied_by_hand(workspace, project, path):
        return "Take the Secret out of git, or encrypt the file if what applies it runs sops first"
    return "Encrypt the file with sops"


@firewall
def _decryption_secrets(workspace: Workspace, project: Project) -> frozenset[str]:
    declared = written_declarations(workspace, project)
    return frozenset(
        text_at(each.node, "spec", "decryption", "secretRef", "name") for each in declared
    )


def _in_secret(
    workspace: Workspace, project: Project, secret: Resource, rule: CreationRule
) -> Iterator[Finding]:
    """Names no key, as a slip can turn a value into one."""
    root, sops = secret.node, find(secret.node, "sops")
    plain = [
        (field, key, text)
        for field in ("stringData", "data")
        for key in fields_at(root, field)
        if (text := _plain_text(root, field, key)) and encrypts(sops or rule.node, (field, key))
        if sops or not is_public_pem(text)
    ]
    if plain:
        what = f"A value of {secret.label}" if sops else secret.label
        advice = "Edit the file with sops" if sops else _advice(workspace, project, secret)
        finding = _finding(root.key_span(plain[0][0]), what, advice, rule)
        has_credential = any(is_credential(key, text) for _, key, text in plain)
        is_old = is_as_committed(workspace, root.source.path)
        is_blank = _has_for_credential(root, has_variable)
        is_blank = is_blank or (is_old and _has_for_credential(root, is_stand_in))
        is_sample = _is_sample(root.source.path) or (not has_credential and is_blank)
        is_public = not has_credential and all(_ADDRESS.fullmatch(text) for *_, text in plain)
        is_public = is_public and is_old
        if sops or rule.is_by_name or has_credential:
            is_meant = sops or ((rule.is_by_name or rule.names_paths) and not is_public)
            is_sure = is_meant and not is_sample
            yield finding if is_sure else replace(finding, severity=Severity.INFO)


def _has_for_credential(root: Mapping, is_blank: Callable[[str], bool]) -> bool:
    """Its credential is still to be filled in, so what is plain is such as the user's name."""
    keys = filter(CREDENTIAL_KEY.search, fields_at(root, "stringData"))
    return any(is_blank(text_set(root, "stringData", key)) for key in keys)


def _plain_text(root: Mapping, field: str, key: str) -> str:
    text = text_set(root, field, key)
    if field == "data" and is_plain(text):
        text = from_base64(text) or text
    return text if is_plain(text) else ""


@RULE.on_build
def check_generators(context: RuleContext) -> Iterator[Finding]:
    workspace = context.workspace
    for fact in from_each(context.build.tracked_layers, _generated_secrets):
        pairs = fact.pairs
        sources = {pair.entry: pair.value.source for pair in pairs if pair.field != "literals"}
        for entry, source in sources.items():
            rule = creation_rule(workspace, context.project.root, source.path)
            if (
                not rule
                or not (rule.is_by_name or rule.names_paths)
                or SOPS_CIPHERTEXT in source.text
            ):
                continue
            own = ((pair.key.text, pair.value.text) for pair in pairs if pair.entry is entry)
            plain = ((key, text) for key, text in own if is_plain(text) and not is_public_pem(text))
            is_meant = any(rule.is_by_name or is_credential(*pair) for pair in plain)
            if is_meant and not _is_spared(workspace, source.path, rule):
                what = f"'{os.path.basename(source.path)}'"
                yield _finding(entry.span, what, "Encrypt it with sops", rule)


def _generated_secrets(layer: Layer) -> list[Generated]:
    return [fact for fact in layer.facts_of(Generated) if fact.resource.id.kind == "Secret"]


def _finding(span: Span, what: str, advice: str, rule: CreationRule) -> Finding:
    message = f"{what} is in plain text, although .sops.yaml asks for encryption. {advice}"
    return Finding(span, message, (Related(rule.span, "This rule covers the file"),))
