"""A path names something that cannot be read as a file.

Only `resources`, `components` and the lists of plugins take directories. Patches and the files of
generators must be named one by one. A loop of symbolic links, a device, a file without read
permission and one past the size limit are refused too.
"""

from __future__ import annotations

from kustomize_engine.rules.failure_examples import varied
from kustomize_engine.rules.rule import Rule, Severity

_PROJECT = """
=== kustomization.yaml
configMapGenerator:
  - name: site
    files: [%s]
=== pages/index.html
<h1>Hello</h1>
"""

RULE = Rule("unreadable-file", Severity.ERROR, *varied(_PROJECT, "pages", "pages/index.html"))
