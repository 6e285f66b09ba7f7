"""The ways in which people save a file, and the slips that they make in one."""

import re

_KEY_LINE = re.compile(r"( *(?:- )?[\w./-]+:)( [\w./-]+)?\n").fullmatch


def as_saved(dice, text):
    if dice.chance(0.15):
        text = "".join(_commented(dice, line) for line in text.splitlines(keepends=True))
    if dice.chance(0.1):
        text = text.replace(": null\n", dice.one(":\n", ": # none\n"))
    if dice.chance(0.04):
        text = _with_a_slip(dice, text.splitlines(keepends=True))
    if dice.chance(0.1):
        text = dice.one("---\n", "# note\n---\n", "\n", "\ufeff") + text + dice.one("", "---\n")
    if dice.chance(0.05):
        text = text.removesuffix("\n")
    return text.replace("\n", "\r\n") if dice.chance(0.05) else text


def _commented(dice, line):
    if not _KEY_LINE(line) or dice.chance(0.7):
        return line
    margin = " " * (len(line) - len(line.lstrip()))
    return dice.one(f"{line[:-1]} # note\n", f"{margin}# note\n{line}", f"\n{line}")


def _with_a_slip(dice, lines):
    """One field is lost, emptied or written twice."""
    fields = [at for at, line in enumerate(lines) if (found := _KEY_LINE(line)) and found[2]]
    if fields:
        at = dice.one(*fields)
        key = _KEY_LINE(lines[at])[1]
        lines[at] = dice.one("", f"{key}\n", f"{key} null\n", f'{key} ""\n', lines[at] * 2)
    return "".join(lines)
