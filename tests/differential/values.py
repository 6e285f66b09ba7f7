"""Awkward names and scalars, and the ways of writing them down."""

from random import Random

import yaml


class Bare(str):
    """Written without quotes, whatever it then means."""


class Quoted(str):
    pass


class Folded(str):
    pass


class _Dumper(yaml.CSafeDumper):
    """A value that is used twice gets an anchor."""


def _scalar(style):
    return lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", str(text), "|" if "\n" in text else style
    )


def _bare(dumper, text):
    tag = dumper.resolve(yaml.ScalarNode, str(text), (True, False))
    return dumper.represent_scalar(tag, str(text))


_Dumper.add_representer(str, _scalar(None))
_Dumper.add_representer(Quoted, _scalar('"'))
_Dumper.add_representer(Bare, _bare)
_Dumper.add_representer(
    Folded, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", str(text), ">")
)

NAMES = ["web", "web", "db", "app", "app.v1", "web-2", "default", "123", "true", "no"]
NAMESPACES = ["one", "two", "default", "kube-system", "7"]
KEYS = ["app", "tier", "a", "b", "x.io/name", "k10", "k9", "on"]
STRINGS = [
    *("web", "db", "a", "prod", "a:b:c", "x/y/z", "1", "1.0", "007", "true", "yes", "null", ""),
    *("a b", " lead", "é ü", "a: b", "#x", "*", "<&>", "2001-01-02", "12:30", "~", "line\nbreak\n"),
    *("$(A)", "$(B)-$(A)", "$$(A)", "$€", "word " * 20 + "end", "tail \nspace"),
    *(Folded("a\n  deeper\nb\n"), Folded("a\n\nb c"), "it's", "tab\there\n", "😀", "a,b", "- a"),
]
BARE = ["1", "1.50", "0x1F", "010", "1e3", "1_000", "true", "True", "on", "null", "~", ""]
BARE += ["2001-01-02", "3000000", "12:30", "2001-01-02T03:04:05Z", "-0.0", "0o17", "100m"]
IMAGES = ["nginx", "nginx:1.2", "redis:7", "host:5000/nginx:1", "nginx@sha256:ab", "a/b:1@sha256:c"]
EMBEDDED = [
    '{"a": {"b": 1}, "c": [1, "x"]}',
    "a:\n  b: x # note\nc:\n- 1\n",
    '{\n  "a": {"b": ""}\n}\n',
    "# head\nc: [1, 'x']\n\na:\n    # above\n    b: \"x\"\n    d: |\n      text\n",
    "a: null\nc:\n  - name: web\n",
    "a: &x {b: 1}\nc: [*x]\na: {{ again }}\n",
]


class Dice:
    def __init__(self, random: Random):
        self.random = random

    def one(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def some(self, make, most=2, least=1):
        return [make() for _ in range(self.random.randint(least, most))]

    def maybe(self, probability=0.5, **fields):
        return {key: value for key, value in fields.items() if self.chance(probability)}

    def string(self):
        text = self.one(*STRINGS)
        return Quoted(text) if self.chance(0.15) else text

    def scalar(self):
        return Bare(self.one(*BARE)) if self.chance(0.3) else self.string()

    def key(self):
        return self.one("9000", Bare("9000"), "true") if self.chance(0.01) else self.one(*KEYS)

    def pairs(self, value=None):
        return dict(self.some(lambda: (self.key(), (value or self.string)())))

    def tree(self, depth=2):
        if depth == 0 or self.chance(0.4):
            return self.scalar() if self.chance(0.9) else self.one({}, [])
        if self.chance(0.6):
            return self.pairs(lambda: self.tree(depth - 1))
        return self.some(lambda: self.tree(depth - 1))

    def dump(self, *documents, flow=None):
        flow = self.one(False, False, False, False, None, True) if flow is None else flow
        options = {"default_flow_style": flow, "sort_keys": False, "allow_unicode": True}
        # kustomize refuses a document on the line of its `---`.
        return "---\n".join(yaml.dump(one, Dumper=_Dumper, **options) for one in documents)
