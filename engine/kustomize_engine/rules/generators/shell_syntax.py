"""An env file or a literal is written as for a shell, and kustomize takes it literally.

All before the first `=` is the key, with any `export` and spaces. All after it is the value, with
its quotes, trailing spaces and `# comment`. Nothing is expanded, a value has one line, and a key
without `=` is not taken from the environment. Once committed, `KEY=""` is only an info, as the
setting is likely unused. So is the name of another key, which the program may expand.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from kustomize_engine.edits.text import Edit, replace
from kustomize_engine.kubernetes.conventions import JOINED_KEY
from kustomize_engine.model.facts import Generated, Pair
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity, Verdicts
from kustomize_engine.yaml.spans import Span

_PROJECT = """
=== kustomization.yaml
configMapGenerator:
  - {name: settings, envs: [app.env]}
=== app.env
GREETING=%s
"""

RULE = Rule("shell-syntax", Severity.WARNING, _PROJECT % '"good day"', _PROJECT % "good day")

_EXPORT = re.compile(r"(?:export|set|declare -x)[ \t]+(?=\S)").match
_QUOTED = re.compile(r"""(["'])((?:(?!\1)[^\\]|\\.)*)\1""").fullmatch
_COMMENT = re.compile(
    r"""((?:"[^"]*"|'[^']*'|[^"'])*?)[ \t]+(#(?![0-9a-fA-F]{3,8}\b|\d).*)"""
).fullmatch
_REFERENCE = re.compile(r"(?<![$\\])\$(\{)?([A-Z_][A-Z0-9_]*)\b")
_IS_SUBSTITUTION = re.compile(r"\$\([a-z][\w-]* [^)]*\)|`[a-z][^`]*`").fullmatch
_HAS_BARE_VARIABLE = re.compile(r"(?:^|[/:@ ])\$[A-Z][A-Z_]+\b").search
_LONGEST_LINE = 2000


@RULE.on_facts(Generated)
def check(layer: Layer) -> Verdicts:
    for generated in layer.facts_of(Generated):
        known = {
            pair.key.text.split(" ")[-1] for pair in generated.pairs if "$" not in pair.value.text
        }
        is_continued = False
        for pair in generated.pairs:
            if pair.field == "files" or len(pair.value.text) > _LONGEST_LINE:
                continue
            is_line = pair.field == "envs"
            if is_line and not _has_equals(pair):
                yield from () if is_continued else [_without_value(pair)]
                continue
            is_continued = is_line and _goes_on(pair.value.text)
            if is_continued:
                yield Finding(
                    pair.key.span, "A value ends with its line. Use 'files' for more lines"
                )
            else:
                yield from _line(pair) if is_line else _literal(pair)
                yield from _expansions(pair, known)


def _has_equals(pair: Pair) -> bool:
    return pair.key.source.text.startswith("=", pair.key.end)


def _goes_on(value: str) -> bool:
    is_open = value.startswith(("'", '"')) and value.count(value[0]) == 1
    return is_open or value.endswith(" \\") or value.strip() == "|"


def _without_value(pair: Pair) -> Finding:
    key = pair.key
    as_yaml = re.fullmatch(r"([\w.-]+): +(.*)", key.text)
    message = "This line has no '=', so all of it is a key with an empty value"
    if as_yaml is None:
        return Finding(key.span, f"{message}. Nothing is taken from the environment")
    fix = Fix("Write KEY=value", lambda: [replace(key.span, "=".join(as_yaml.groups()))])
    return Finding(key.span, message, fix=fix)


def _line(pair: Pair) -> Iterator[Finding]:
    """One finding a line, whose fix mends all of it."""
    key, value = pair.key.text, pair.value.text
    faults, comment = [], ""
    if export := _EXPORT(key):
        key = key[export.end() :]
        faults.append(f"'{export[0].strip()}' becomes part of the key")
    if key != key.rstrip() or (value != value.lstrip() and value.strip()):
        faults.append("the spaces around '=' are kept")
    if commented := "#" in value[1:] and not value.startswith("#") and _COMMENT(value):
        value, comment = commented.groups()
        faults.append("the comment becomes part of the value")
    elif value != value.rstrip() and not _ends_in_joint(key, value):
        faults.append("the spaces at the end become part of the value")
    key, value = key.strip(), value.strip()
    if quoted := _QUOTED(value):
        value = quoted[2].replace('\\"', '"') if quoted[1] == '"' else quoted[2]
        faults.append("the quotes become part of the value")
    if faults:
        span = Span(pair.key.source, pair.key.start, pair.value.end)
        line = f"{comment}\n" * bool(comment) + f"{key}={value}"
        # Without its quotes, such a value would look like a mistake again, and be cut short.
        needs_quotes = value != value.strip() or _COMMENT(value) or _QUOTED(value)
        fix = None if needs_quotes else Fix("Write it as KEY=value", lambda: [replace(span, line)])
        finding = Finding(span, f"kustomize is no shell: {', and '.join(faults)}", fix=fix)
        is_blank = quoted and not value and len(faults) == 1
        yield finding.excused("the setting is left blank, so likely unused" if is_blank else None)


def _ends_in_joint(key: str, value: str) -> bool:
    """After a letter or a slash, as in a prefix of names or paths, the space is still a slip."""
    return value.endswith((": ", ", ", "; ", "> ", "| ")) and bool(JOINED_KEY.search(key))


def _literal(pair: Pair) -> Iterator[Finding]:
    key, entry = pair.key.text, pair.entry
    export = _EXPORT(key)
    if export or key != key.strip():
        name = key[export.end() if export else 0 :].strip()
        written = re.compile(re.escape(key) + "=[ \t]*").search(entry.span.text)

        def edits() -> Iterator[Edit]:
            if written:
                start, end = (entry.start + offset for offset in written.span())
                yield replace(Span(entry.source, start, end), f"{name}=")

        message = "All before the '=' is the key, with 'export' and spaces"
        yield Finding(entry.span, message, fix=Fix("Write KEY=value", edits) if written else None)


def _expansions(pair: Pair, known: set[str]) -> Iterator[Finding]:
    """`${NAME}` is often left for Flux or the application to fill in."""
    value = pair.value.text
    references = list(_REFERENCE.finditer(value)) if "\n" not in value else []
    if own := next((match for match in references if match[2] in known), None):
        message = f"kustomize expands nothing, so this does not get the value of {own[2]}"
        yield Finding(pair.value.span, message).excused("the program may expand it")
    elif _IS_SUBSTITUTION(value) or (references and _HAS_BARE_VARIABLE(value)):
        message = "kustomize expands nothing and runs no commands, so this stays as it is written"
        yield Finding(pair.value.span, message, severity=Severity.INFO)
