"""An `images` entry matches no image, so it changes nothing.

`name` is the image's whole name as it is at that point: with its registry, without its tag, and
after the `newName` of a base. It is not the container's name. kustomize looks only in lists of
containers, unless `configurations` names more fields under `images`.

An entry that is left over, with no image in the build that it can be meant for, is only an info.
So are several for the images of another build, and one whose image already has the `newName`,
tag and digest that it asks for. Without `newName`, that holds once it is committed, as it does
for an entry that would change nothing if it matched.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from kustomize_engine.analysis.suggestions import (
    choices_of,
    is_one_slip,
)
from kustomize_engine.edits.text import replace as replace_text
from kustomize_engine.edits.text import replace_scalar
from kustomize_engine.evaluate.paths.field_path import spell
from kustomize_engine.evaluate.transformers.images import matcher_for, split_image
from kustomize_engine.model.facts import Applied
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.elsewhere import file_with_image, move_up, shown_path
from kustomize_engine.rules.common.example_files import POD
from kustomize_engine.rules.common.scope import final_scope, scope_at
from kustomize_engine.rules.common.step_effects import (
    applied_in,
    has_only_unknowns,
    in_whole_layers,
    is_shared,
    lists_empty_file,
    step_from,
    works,
    write_chain,
    writer_of,
)
from kustomize_engine.rules.framework.rule import (
    Finding,
    Fix,
    Rule,
    RuleContext,
    Severity,
    Verdicts,
    Works,
)
from kustomize_engine.rules.transformers.images_in_scope import (
    ImagesInScope,
    image_parts,
    literal_part,
)
from kustomize_engine.workspace.decode import scalar_at
from kustomize_engine.workspace.problems import BuildError, Related
from kustomize_engine.yaml.nodes import Scalar, find, text_at, walk
from kustomize_engine.yaml.step_kinds import StepKind

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
images:
  - {name: %s, newTag: "2"}
"""

RULE = Rule(
    "unmatched-image", Severity.WARNING, _PROJECT % "web" + POD, _PROJECT % "example.com/web" + POD
)

_OPENING = "No image has this name, so the entry does nothing"


class _Idle(NamedTuple):
    """An entry for which its own layer has no sure image. `guess` is what that layer can say."""

    layer: Layer
    applied: Applied
    name: Scalar
    guess: Finding
    may_be_elsewhere: bool


@RULE.on_build
def check(context: RuleContext) -> Verdicts:
    for verdict in in_whole_layers(context, _entries, StepKind.IMAGE):
        if isinstance(verdict, _Idle):
            yield _added_later(context, verdict) or _elsewhere(context, verdict) or verdict.guess
        else:
            yield verdict


def _added_later(context: RuleContext, idle: _Idle) -> Finding | None:
    matches, applied = matcher_for(idle.name), idle.applied
    images = ImagesInScope(final_scope(context.build.top), applied)
    for resource, image in images.ever_fitting(idle.name.text):
        is_fit = any(matches(text_at(node)) for node in write_chain(image))
        if is_fit and not _has_own_entry(context, idle.layer, image):
            advice = move_up(context, idle.layer, resource)
            message = f"{_OPENING}. {resource.label} gets it only afterwards. {advice}"
            return Finding(idle.name.span, message, (Related(image.span, "Added here"),))
    return None


def _has_own_entry(context: RuleContext, layer: Layer, image: Scalar) -> bool:
    """Whether a kustomization beside the layer sets the image, which then waits for no other."""
    steps = filter(None, map(writer_of, write_chain(image)))
    setters = {step.directory for step in steps if step.kind is StepKind.IMAGE}
    return any(
        other.directory in setters and layer not in other.layers() for other in context.build.layers
    )


def _elsewhere(context: RuleContext, idle: _Idle) -> Finding | None:
    path = idle.may_be_elsewhere and file_with_image(context, idle.name.text)
    if not path:
        return None
    message = f"{_OPENING}. {shown_path(context, path)} has it, but this build leaves that out"
    return Finding(idle.name.span, message, severity=Severity.INFO)


def _entries(layer: Layer) -> Iterator[Finding | Works | _Idle]:
    entries = applied_in(layer, StepKind.IMAGE)
    claimed = {text_at(other.step.entry, "name") for other in entries if other.selected}
    for applied in entries:
        name = scalar_at(applied.step.entry, "name")
        if name and applied.selected:
            yield from works(layer, name.span)
        elif name and not applied.is_certain:
            is_telling = has_only_unknowns(layer) and _is_valid_pattern(name)
            typo = _Search(layer, applied, name, set()).typo() if is_telling else None
            yield from [typo] if typo else works(layer, name.span)
        elif name and _is_valid_pattern(name):
            search = _Search(layer, applied, name, claimed)
            excuse = None if _asks_for_change(applied) else "it asks for no change anyway"
            if finding := search.finding():
                yield finding.excused(excuse)
            elif finding := search.lookalike():
                yield _Idle(layer, applied, name, finding.excused(excuse), may_be_elsewhere=True)
            elif not lists_empty_file(layer):
                guess = search.leftover().excused(excuse)
                is_one_of_many = guess.severity is None and len(entries) > 1
                yield _Idle(layer, applied, name, guess, may_be_elsewhere=is_one_of_many)


def _asks_for_change(applied: Applied) -> bool:
    entry = applied.step.entry
    is_renamed = text_at(entry, "newName") not in ("", text_at(entry, "name"))
    return is_renamed or any(text_at(entry, key) for key in ("newTag", "digest", "tagSuffix"))


def _renamings(layer: Layer) -> dict[str | None, list[tuple[Applied, str, str]]]:
    """The entries that match, with their `name` and `newName`: by its parts, and all under None."""
    found: dict[str | None, list[tuple[Applied, str, str]]] = {}
    for applied in applied_in(layer, StepKind.IMAGE):
        old, new = (text_at(applied.step.entry, key) for key in ("name", "newName"))
        for part in {None, *image_parts(new)} if applied.selected else ():
            found.setdefault(part, []).append((applied, old, new))
    return found


def _new_names(layer: Layer) -> set[str]:
    return {text_at(applied.step.entry, "newName") for applied in applied_in(layer, StepKind.IMAGE)}


def _is_valid_pattern(name: Scalar) -> bool:
    """kustomize lets an invalid one pass where it meets no image."""
    try:
        matcher_for(name)
    except BuildError:
        return False
    return True


class _Search:
    """Looks for the image that was meant. Other entries have dealt with the `claimed` names."""

    def __init__(self, layer: Layer, applied: Applied, name: Scalar, claimed: set[str]) -> None:
        self.layer, self.name, self.claimed = layer, name, claimed
        self.entry = applied.step.entry
        self.matches = matcher_for(name)
        self.images = ImagesInScope(scope_at(layer, applied.moment), applied)

    def finding(self) -> Finding | None:
        return self._renamed() or self._placeholder() or self._out_of_reach() or self._misnamed()

    def typo(self) -> Finding | None:
        """What was left out is unlikely to have an image that is one slip from one that is here."""
        for meant, image in self.images.one_slip_from(self.name.text).items():
            return self._meant(image, f"Did you mean '{meant}'?")
        return self._slip_of_new_name()

    def _slip_of_new_name(self) -> Finding | None:
        """A mirror keeps the last part of an image's name."""
        home, slash, last = self.name.text.rpartition("/")
        new = text_at(self.entry, "newName").rpartition("/")[2]
        if not is_one_slip(last, new) or last.lower() == new:  # Capitals mark a placeholder.
            return None
        meant = home + slash + new
        message = f"Likely no image has this name. Did you mean '{meant}', as in 'newName'?"
        return Finding(self.name.span, message, fix=self._use(meant))

    def lookalike(self) -> Finding | None:
        close = self.images.nearest_beside(split_image(self.name.text).name, self.claimed)
        if close is None:
            return None
        return replace(self._meant(close[1], f"Did you mean '{close[0]}'?"), fix=None)

    def leftover(self) -> Finding:
        """It is harmless, unless there is just one image that it can have been meant for."""
        count, names = self.images.names()
        asked_for = self.layer.derived(_new_names, _new_names) if count == 1 else ()
        is_done = any(self.images.named(name) is not None for name in asked_for)
        is_open = count == 1 and not self.claimed and not is_done
        is_loud = is_open and not is_shared(self.name.span, self.layer)
        has = f"The images here are {names}" if count else "There are none here"
        message = f"{_OPENING}. {has}. Correct it or remove it"
        return Finding(self.name.span, message, severity=None if is_loud else Severity.INFO)

    @property
    def _is_argo_override(self) -> bool:
        """Argo CD takes the whole entry as one text, `NAME=NEW_NAME:TAG`."""
        return self.entry.span == self.name.span

    def _use(self, name: str) -> Fix | None:
        span = self.name.span
        if not self._is_argo_override:
            return Fix(f"Use '{name}'", lambda: [replace_scalar(self.name, name)])
        text = span.text.replace(self.name.text, name, 1)
        title = "Use '{}'".format(text.strip("'\""))
        return Fix(title, lambda: [replace_text(span, text)]) if text != span.text else None

    def _meant(self, image: Scalar, why: str) -> Finding:
        name = split_image(image.text).name
        fix = self._use(name) if name != self.name.text and name not in self.claimed else None
        return Finding(self.name.span, f"{_OPENING}. {why}", (Related(image.span, "Here"),), fix)

    def _placeholder(self) -> Finding | None:
        """A later entry of the same list gives an image this name."""
        renamings = self.layer.derived(_renamings, _renamings)
        for other, old, new in renamings.get(literal_part(self.name.text), ()):
            if self.matches(new) and self.images.named(old):
                why = f"Here the image is still '{old}', which a later entry renames"
                fix, advice = None, "Make the change in that entry"
                if self._is_argo_override:
                    fix = self._use(old if "=" in self.name.span.text else f"{old}={new}")
                    advice = fix.title if fix else f"Override '{old}'"
                related = (Related(other.step.span, "Renamed here"),)
                return Finding(self.name.span, f"{_OPENING}. {why}. {advice}", related, fix)
        return None

    def _renamed(self) -> Finding | None:
        for _, image in self.images.ever_fitting(self.name.text):
            for node in write_chain(image):
                step = writer_of(node)
                if step and node.write and self.matches(text_at(node.write.replaced)):
                    why = f"By then, {step_from(step, self.layer)} has made it '{image.text}'"
                    return self._unless_done(self._meant(image, why), [image])
        return None

    def _misnamed(self) -> Finding | None:
        wanted = split_image(self.name.text).name
        if image := self.images.named(wanted):
            why = "Leave the tag out of 'name'"
            if wanted == self.name.text and "$" in wanted:
                why = "'name' is a regular expression, in which '$' is the end of the text"
            elif wanted == self.name.text:
                why = "kustomize matches only tags of letters, digits and the characters _.-{}"
            return self._meant(image, f"The image is '{image.text}'. {why}")
        namesakes = self.images.with_last_part(wanted.rpartition("/")[2])
        alike = [image for name, image in namesakes.items() if name not in self.claimed]
        alike += self.images.of_container(wanted)
        alike = alike or [*self.images.one_slip_from(wanted).values()]
        if not alike:
            return self._slip_of_claimed(wanted)
        whole = split_image(alike[0].text).name
        found = self._meant(alike[0], f"'name' must be the image's whole name, as in '{whole}'")
        is_clear = len({split_image(image.text).name for image in alike}) == 1
        return self._unless_done(found if is_clear else replace(found, fix=None), alike)

    def _unless_done(self, finding: Finding, meant: list[Scalar]) -> Finding:
        """An entry without `newName` is there to be bumped, so its next edit is loud again."""
        wanted = [text_at(self.entry, key) for key in ("newName", "newTag", "digest")]
        is_done = any(wanted) and all(
            part in ("", present)
            for image in meant
            for part, present in zip(wanted, split_image(image.text), strict=True)
        )
        if not is_done or find(self.entry, "tagSuffix"):
            return finding
        if not wanted[0]:
            return finding.excused("the image already has what the entry asks for")
        message = f"{_OPENING}. The image is already '{meant[0].text}', as it asks"
        return replace(finding, message=message, severity=Severity.INFO)

    def _slip_of_claimed(self, wanted: str) -> Finding | None:
        """Argo CD's override takes the place of the kustomization's entry with that name."""
        claimed = self.layer.derived(_Search, lambda _: choices_of(tuple(self.claimed)))
        meant = min(claimed.one_slip_from(wanted), default=None)
        if meant is None:
            return None
        fix = self._use(meant) if self._is_argo_override else None
        return Finding(self.name.span, f"{_OPENING}. Did you mean '{meant}'?", fix=fix)

    def _out_of_reach(self) -> Finding | None:
        for resource in self.images.mentioning(self.name.text):
            for path, node in walk(resource.node):
                is_name = path[-1:] == ("name",) or path[:1] == ("metadata",)
                if isinstance(node, Scalar) and f"image: {self.name.text}" in node.text:
                    message = f"{_OPENING}. kustomize does not look into texts of {resource.label}"
                    return Finding(self.name.span, message, (Related(node.span, "Here"),))
                is_image = ":" in text_at(node) or "image" in str(path[-1:]).lower()
                if is_image and not is_name and self.matches(text_at(node)):
                    message = (
                        f"{_OPENING}. kustomize does not look at '{spell(path)}' of"
                        f" {resource.label}: name that field under 'images' in a 'configurations'"
                        " file, or use a replacement"
                    )
                    return Finding(self.name.span, message, (Related(node.span, "Here"),))
        return None
