"""An `images` entry gives an image two tags, its suffix twice, or a digest without its `sha256:`.

`newName` replaces only the name, so a tag in it is followed by the old tag or by `newTag`.
kustomize 5.8.1 visits a container's image twice, so it adds a `tagSuffix` twice.
"""

from __future__ import annotations

import re

from kustomize_engine.edits.text import add_key, replace_scalar, spell_string
from kustomize_engine.evaluate.transformers.images import split_image
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.causes import respelling
from kustomize_engine.rules.common.example_files import POD
from kustomize_engine.rules.common.step_effects import applied_in, writer_of, writes_of
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity, Verdicts
from kustomize_engine.workspace.decode import scalar_at
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, text_at
from kustomize_engine.yaml.step_kinds import StepKind

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
images:
  - name: example.com/web
    newName: %s
"""

RULE = Rule(
    "garbled-image",
    Severity.WARNING,
    _PROJECT % "example.org/web:v2" + POD,
    _PROJECT % "example.org/web\n    newTag: v2" + POD,
)

_IS_BARE_SHA256 = re.compile(r"[0-9a-f]{64}").fullmatch


@RULE.on_facts(StepKind.IMAGE)
def check(layer: Layer) -> Verdicts:
    for applied in applied_in(layer, StepKind.IMAGE):
        entry = applied.step.entry
        suffix, name = scalar_at(entry, "tagSuffix"), scalar_at(entry, "newName")
        digest = scalar_at(entry, "digest")
        if digest and _IS_BARE_SHA256(digest.text):
            whole = f"sha256:{digest.text}"
            fix = respelling(digest, whole)
            yield Finding(digest.span, "A digest must start with 'sha256:'", fix=fix)
        images = (node for _, after in applied.changes if after for _, node in writes_of(after))
        for image in images if suffix or (name and split_image(name.text).tag) else ():
            text, is_second = text_at(image), image.write and writer_of(image.write.replaced)
            if suffix and is_second is applied.step and text.endswith(suffix.text * 2):
                message = f"kustomize adds this suffix twice, giving '{text}'. Use 'newTag' instead"
                yield Finding(suffix.span, message)
            elif name and ":" in split_image(text).tag:
                message = f"This gives '{text}', which has two tags. Put the tag under 'newTag'"
                yield Finding(name.span, message, fix=_move_tag(entry, name))


def _move_tag(entry: Node, name: Scalar) -> Fix | None:
    image = split_image(name.text)
    if image.digest or not isinstance(entry, Mapping):
        return None
    tags = [] if "newTag" in entry.keys else [f"newTag: {spell_string(image.tag)}"]
    return Fix(
        "Take the tag out of 'newName'",
        lambda: [replace_scalar(name, image.name), *(add_key(entry, tag) for tag in tags)],
    )
