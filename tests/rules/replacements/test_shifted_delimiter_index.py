import pytest

from tests.support.deployment import DEPLOYMENT, marks
from tests.support.lowering import committed
from tests.support.rules.copies import HOST, copy, copying


@pytest.mark.parametrize(
    ("text", "delimiter", "writes", "count"),
    [
        ("a.b.c", ".", [("p.q", 0), ("z", 2)], 1),
        ("a.b.c", ".", [("p.q", 0), ("r.s", 0)], 1),
        ("a.b.c", ".", [("z", 2), ("p.q", 0)], 0),
        ("a.b.c", ".", [("p.q", 0), ("z", 3)], 0),
        ("a.ZONE.c", ".", [("p.q", 0), ("z", 2)], 0),
        ("a.b.c", ".", [("p", 0), ("z", 2)], 0),
        ("hub.test:5000/web:1", ":", [("v2", 1)], 1),
        ("hub.test:5000/web:1", ":", [("v2", 2)], 0),
        ("https://a.test/x", "/", [("b.test", 1)], 1),
        ("https://a.test/x", "/", [("b.test", 2)], 0),
        ("https://a.test:80", ":", [("b", 1)], 1),
    ],
)
def test_delimiter_indexes(sample, text, delimiter, writes, count):
    options = "delimiter: '%s', index: %d"
    copies = (copy(f"sourceValue: {v}", HOST, options % (delimiter, at)) for v, at in writes)
    made = sample(copying(*copies, web_yaml=DEPLOYMENT.replace("a.b.c", f"'{text}'")))
    assert marks(made, "shifted-delimiter-index") == ["warning: index"] * count


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(("first", "level"), [(2, "info"), (1, "warning")])
def test_a_part_that_only_the_earlier_value_brings_may_be_meant(sample, first, level):
    writes = (("p.q", first), ("z", first + 1))
    files = copying(
        *(copy(f"sourceValue: {v}", HOST, f"delimiter: ., index: {at}") for v, at in writes)
    )
    assert marks(sample(files), "shifted-delimiter-index") == ["warning: index"]
    assert marks(committed(sample, files), "shifted-delimiter-index") == [f"{level}: index"]
