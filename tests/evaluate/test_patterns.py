"""An index of prefixes must hide no name that a pattern matches."""

from itertools import product

import pytest

from kustomize_engine.evaluate.patterns import prefixes_of, searcher
from kustomize_engine.workspace.problems import BuildError
from kustomize_engine.yaml.spans import Source, Span


@pytest.mark.parametrize(
    ("pattern", "prefixes"),
    [
        ("web.example.com", ("web",)),
        (r"^web\.io-.*$", ("web.io-",)),
        ("webs?", ("web",)),
        ("^(web|worker)$", ("web", "wor")),
        ("web-(a|b)-[0-9]+", ("web-",)),
        ("web|.*", ()),
        ("(?i)web", ()),
        ("(web)?x", ()),
        ("web[(]|x[)]", ()),
        ("web.x)*(y", ()),
    ],
)
def test_prefixes(pattern, prefixes):
    assert prefixes_of(pattern) == prefixes


def test_every_match_has_one_of_the_prefixes():
    pieces = ["a", "b", "|", "(", ")", "*", "?", "^", ".", r"\.", "{0}", "(?i)", "[a]"]
    names = ["".join(letters) for size in range(4) for letters in product("abA.", repeat=size)]
    checked = 0
    for pattern in map("".join, product(pieces, repeat=4)):
        try:
            prefixes = prefixes_of(pattern)
            matches = prefixes and searcher(pattern, Span(Source("", ""), 0, 0), whole=True)
        except BuildError:
            continue
        if matches:
            checked += 1
            assert not any(matches(n) for n in names if not n.startswith(prefixes)), pattern
    assert checked > 1000
