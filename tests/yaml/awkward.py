"""Strategies for YAML that is hard to get right."""

from hypothesis import strategies as st


def joined(parts, most):
    return st.lists(st.sampled_from(parts), max_size=most).map("".join)


def escaped(text):
    return '"' + "".join(c if c.isalnum() or c == " " else f"\\U{ord(c):08x}" for c in text) + '"'


WORDS = ["a", "word", "é", "日本", "x" * 30, "lorem ipsum dolor sit amet " * 2, " ", " ", "  "]
SIGNS = [*"'\"\\:#-?,[]{}&*!|>%@`<=~", ": ", " #", "- ", "---", "..."]
ODD = [*"\n\n\n\t\r\0\x1b\x85\xa0\u2028\u2029\ufeff\ufffd😀"]
NUMBER_PARTS = [*"0011789._-+:eExXob", "0x", "0o", "0b", "1e3", "e-7", "e21", "000000", "9" * 10]
KEYWORDS = [
    *("y", "No", "on", "OFF", "true", "True", "tRue", "null", "~", "", "<<", "=", ".inf", ".NaN"),
    *("9223372036854775807", "9223372036854775808", "18446744073709551616", "1e999", "-0.0"),
]
TAGS = ["!!str", "!!int", "!!float", "!!bool", "!!null", "!!binary", "!!timestamp", "!x", "!"]

timestamps = st.tuples(
    st.sampled_from(["2001-12-14", "2001-1-2", "2001-02-30", "0000-02-29"]),
    st.sampled_from(["", "T21:59:43", "t1:2:3", " 21:59:43", "  1:02:03", "T24:00:00"]),
    st.sampled_from(["", "", ".10", ",5", ".0", ".1234567891"]),
    st.sampled_from(["", "Z", "Z", "+00:00", "-05:00", "+01:60", " -5", "+24:00"]),
).map("".join)
typed = joined(NUMBER_PARTS, 5) | st.sampled_from(KEYWORDS) | timestamps | st.floats().map(repr)
strings = joined(WORDS * 2 + SIGNS, 12) | joined(WORDS * 2 + SIGNS[:4] + ODD, 10) | typed
blocks = st.builds(
    lambda style, chomp, lines: style + chomp + "".join(f"\n    {line}" for line in lines),
    st.sampled_from("|>"),
    st.sampled_from(["", "-", "+", "2", "2+", " # c"]),
    st.lists(joined([*WORDS, "", "\t", "#", "😀"], 3), max_size=5),
)
one_line = st.one_of(
    typed,
    strings.map(escaped),
    strings.map(escaped),
    joined([*WORDS, "''", "\n    ", "\n\n    ", "\t"], 8).map("'{}'".format),
    joined([*WORDS, "\n    ", "\n\n    "], 8).map("a{}".format),
    st.builds("{} {}".format, st.sampled_from(TAGS), typed | typed.map(escaped)),
)
# go-yaml's order of keys is not transitive where a number runs into a letter, so they don't here.
keys = joined([*"aabB_-./ é"], 4) | joined([*"00129_-."], 4).map("k{}".format)

scalar_snippets = st.one_of(
    (one_line | blocks).map("v:\n  key: {}\n".format),
    (one_line | blocks).map("v:\n- - {}\n".format),
    one_line.map("v: {{a: {} }}\n".format),
    st.builds("v:\n  ? {}\n  : {}\n".format, strings.map(escaped), one_line | st.just("[1, {}]")),
    st.sets(keys, max_size=6).map(
        lambda names: "v:\n" + "".join(f"  {escaped(name)}: 1\n" for name in sorted(names))
    ),
)
SYNTAX = [
    *("\n", "\n ", "\n  ", "\n  ", "\n    ", "\r\n  ", " ", "\t", "a", "b", "a: ", "b: ", "c:"),
    *("- ", "? ", ": ", "[", "]", "{", "}", ", ", ",", ":", "?", "'", '"', "\\", "/", "|", ">"),
    *(" # c", "#", "&x ", "*x ", "<<: ", "!!str ", "[a]", "{a: b}", "'a'", '"a"', "%", "é"),
]
syntax_snippets = st.builds(
    "v: {}{}\n".format,
    st.sampled_from(["", "\n  ", "\n  a: &x {k: v}\n  "]),
    joined(SYNTAX, 7),
) | st.builds(
    lambda brackets, inside: f"v: {brackets[0]}{inside}{brackets[1]}\n",
    st.sampled_from(["[]", "{}", '""']),
    joined(SYNTAX, 4),
)
any_text = joined([*SYNTAX, *ODD, "\n---\n", "--- ", "\n...\n", "\udcff", "%YAML 1.1", "!%ff "], 25)


@st.composite
def _merges(draw):
    lines = ["m0: &m0 {a: 0, b: 0}"]
    for index in range(1, 5):
        aliases = st.sampled_from([f"*m{earlier}" for earlier in range(index)])
        sources = ", ".join(draw(st.lists(aliases, max_size=2)))
        lines.append(
            f"m{index}: &m{index} {{<<: [{sources}], {draw(st.sampled_from('abcd'))}: {index}}}"
        )
        if draw(st.booleans()):
            lines.append(f"use{index}: {draw(aliases)}")
    return "\n".join(lines) + "\n"


merge_snippets = _merges()
