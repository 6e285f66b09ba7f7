"""`projects` gives a hypothesis strategy: texts by path, with the root kustomization in `top/`."""

import itertools
import json
import posixpath
from random import Random

from hypothesis import strategies

from tests.differential import instructions
from tests.differential.instructions import MAPS, TEXTS, exact_selector, field_specs, identity
from tests.differential.objects import an_object
from tests.differential.saving import as_saved
from tests.differential.values import NAMES, NAMESPACES, Dice

_ITEMS = ("spec/items/[name=web]/value", "spec/items/1/name")


def project_from(random):
    files = {}
    dice = Dice(random)
    _Layer(dice, files, itertools.count(), "top", []).fill(depth=dice.one(1, 1, 2))
    return {name: as_saved(dice, text) for name, text in files.items()}


def projects(seed=0):
    """Hypothesis favours small numbers, so without the seed here its runs would overlap."""
    return strategies.integers().map(lambda number: project_from(Random(f"{seed} {number}")))


class _Layer:
    """`objects` are those in scope, as first written."""

    def __init__(self, dice, files, numbers, directory, objects):
        self.dice, self.files, self.numbers = dice, files, numbers
        self.directory, self.objects = directory, objects
        self.spec = {}

    def fill(self, depth, *, is_component=False):
        dice = self.dice
        if is_component:
            self.spec |= {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
        self.spec["resources"] = []
        for _ in range(dice.one(0, 1, 1, 2) if depth and not is_component else 0):
            self.base(depth - 1)
        if not self.objects or dice.chance(0.4):
            self.manifests()
        for _ in range(dice.one(0, 0, 1, 2)):
            self.generator()
        if depth and dice.chance(0.3):
            component = self.below(self.objects)
            component.fill(depth - 1, is_component=True)
            self.add("components", f"../{component.directory}")
        steps = [self.rename, self.move, self.label, self.image, self.scale, self.configure]
        steps += [self.merge, self.json_patch, self.replace, self.plugin] * 2 + [self.variable]
        for step in dice.some(lambda: dice.one(*steps), 3, least=0):
            step()
        if self.directory == "top":
            self.finish()
        self.files[f"{self.directory}/kustomization.yaml"] = dice.dump(self.spec)

    def below(self, objects):
        return _Layer(self.dice, self.files, self.numbers, f"d{next(self.numbers)}", objects)

    def add(self, key, entry):
        self.spec.setdefault(key, []).append(entry)

    def file(self, text):
        name = f"f{next(self.numbers)}.yaml"
        self.files[posixpath.join(self.directory, name)] = text
        return name

    def is_new(self, made):
        return all(_key(made) != _key(known) for known in self.objects)

    def target(self):
        return self.dice.one(*self.objects)

    def base(self, depth):
        base = self.below([])
        base.fill(depth)
        entry = f"../{base.directory}"
        if self.dice.chance(0.12) or not all(map(self.is_new, base.objects)):
            for _ in range(self.dice.one(1, 2)):
                wrapper = self.below([])
                key = self.dice.one("namePrefix", "nameSuffix", "namespace")
                text = self.dice.dump({"resources": [entry], key: wrapper.directory})
                self.files[f"{wrapper.directory}/kustomization.yaml"] = text
                self.add("resources", f"../{wrapper.directory}")
        else:
            self.add("bases" if self.dice.chance(0.1) else "resources", entry)
        self.objects += base.objects

    def manifests(self):
        dice, made = self.dice, []
        for found in dice.some(lambda: an_object(dice), 4):
            if self.is_new(found):
                made.append(found)
                self.objects.append(found)
        if dice.chance(0.08):
            made = [{"apiVersion": "v1", "kind": dice.one("List", "PodList"), "items": made}]
        is_json = len(made) == 1 and dice.chance(0.2)
        self.add(
            "resources", self.file(json.dumps(made[0]) + "\n" if is_json else dice.dump(*made))
        )

    def generator_options(self):
        dice = self.dice
        flags = dice.maybe(0.3, disableNameSuffixHash=dice.chance(0.7), immutable=True)
        return flags | dice.maybe(0.4, labels=dice.pairs(), annotations=dice.pairs())

    def generator(self):
        dice = self.dice
        kind = dice.one("ConfigMap", "ConfigMap", "Secret")
        made = an_object(dice, kind)
        made["data"] = dict.fromkeys(dice.some(dice.key), "x")
        made["metadata"] = {k: v for k, v in identity(made).items() if k in ("name", "namespace")}
        entry = {"literals": [f"{key}={dice.string()}" for key in made["data"]]}
        if known := [old for old in self.objects if _key(old) == _key(made)]:
            made["metadata"] = {k: v for k, v in identity(known[0]).items() if "name" in k}
            entry["behavior"] = dice.one("merge", "merge", "replace")
        else:
            self.objects.append(made)
        if dice.chance(0.2):
            entry["envs"] = [self.file(dice.one("E=1\n# c\n F='x' \n", "E\r\nF=a=b\r\n"))]
        if dice.chance(0.2):
            content = dice.one(dice.string(), "\udcff\x00" * 40, "a\n\tb\n")
            entry["files"] = [dice.one("", "key=") + self.file(content)]
        entry |= dice.maybe(0.3, options=self.generator_options())
        entry |= dice.maybe(0.3 * (kind == "Secret"), type="kubernetes.io/tls")
        self.spec |= dice.maybe(0.1, generatorOptions=self.generator_options())
        if dice.chance(0.2):
            self.builtin("generators", f"{kind}Generator", entry, made["metadata"])
        else:
            self.add(f"{kind[0].lower()}{kind[1:]}Generator", made["metadata"] | entry)

    def rename(self):
        self.spec[self.dice.one("namePrefix", "nameSuffix")] = self.dice.one("p-", "-s", "1", "x")

    def move(self):
        self.spec["namespace"] = self.dice.one(*NAMESPACES)

    def label(self):
        dice = self.dice
        key = dice.one("labels", "labels", "commonLabels", "commonAnnotations")
        if key != "labels":
            self.spec[key] = dice.pairs()
            return
        entry = {"pairs": dice.pairs()} | dice.maybe(
            0.4, includeSelectors=True, includeTemplates=True
        )
        self.add(key, entry | dice.maybe(0.15, fields=field_specs(dice, *MAPS[2:])))

    def image_entry(self):
        dice = self.dice
        name = dice.one("nginx", "nginx", "redis", "host:5000/nginx", "a/b", ".*")
        new = {"newName": dice.one("redis", "x.io/y"), "newTag": dice.one("2", "1.10", "v")}
        return (
            {"name": name} | dice.maybe(**new) | dice.maybe(0.2, digest="sha256:ff", tagSuffix="-s")
        )

    def image(self):
        self.add("imageTags" if self.dice.chance(0.1) else "images", self.image_entry())

    def scale(self):
        for found in self.objects:
            if found["kind"] in ("Deployment", "StatefulSet") and self.dice.chance(0.6):
                self.add(
                    "replicas", {"name": identity(found)["name"], "count": self.dice.one(0, 5)}
                )

    def configure(self):
        dice = self.dice
        if dice.chance(0.6):
            self.add("configurations", self.file(dice.dump(instructions.configuration(dice))))
        elif dice.chance(0.6):
            self.add("crds", self.file(dice.dump(instructions.crds(dice), flow=False)))
        else:
            schema = {"path": self.file(json.dumps(instructions.openapi()))}
            self.spec["openapi"] = dice.one(schema, schema, {"version": "v1.21.2"})

    def variable(self):
        name = self.dice.one("A", "B")
        if not any("vars:" in text and f"name: {name}" in text for text in self.files.values()):
            self.spec["vars"] = [instructions.variable(self.dice, name, self.target())]

    def patch(self, text, key="patch"):
        return {"path": self.file(text)} if self.dice.chance(0.5) else {key: text}

    def merge(self):
        dice, target = self.dice, self.target()
        patch = instructions.merge_patch(dice, target)
        entry = dice.maybe(
            0.3, target=dice.one(exact_selector, instructions.selector)(dice, target)
        )
        if entry and dice.chance(0.3):
            patch["metadata"]["name"] = dice.one(*NAMES)
            patch |= dice.maybe(0.3, kind="Widget")
            entry["options"] = dice.maybe(0.6, allowNameChange=True, allowKindChange=True)
        others = [instructions.merge_patch(dice, self.target())] * (not entry and dice.chance(0.2))
        text = dice.dump(patch, *others)
        form = dice.one(*["patches"] * 3, "plugin", *["legacy", "legacy plugin"] * (not entry))
        if form == "patches":
            self.add("patches", self.patch(text) | entry)
        elif form == "plugin":
            self.transformer("Patch", self.patch(text) | entry)
        elif form == "legacy":
            self.add("patchesStrategicMerge", dice.one(text, self.file(text)))
        else:
            self.transformer(
                "PatchStrategicMerge", dice.one({"patches": text}, {"paths": [self.file(text)]})
            )

    def json_patch(self):
        dice, target = self.dice, self.target()
        text, entry = (
            instructions.json_patch(dice, target),
            {"target": exact_selector(dice, target)},
        )
        if dice.chance(0.15):
            self.transformer("PatchJson6902", self.patch(text, "jsonOp") | entry)
        else:
            self.add(dice.one("patches", "patches", "patchesJson6902"), self.patch(text) | entry)

    def replace(self):
        dice = self.dice
        entry = instructions.replacement(dice, self.objects)
        if dice.chance(0.25):
            entry = {"path": self.file(dice.dump(dice.one(entry, [entry])))}
        if dice.chance(0.2):
            self.transformer("Replacement", {"replacements": [entry]})
        else:
            self.add("replacements", entry)

    def plugin(self):
        dice = self.dice
        maps, texts = ({"fieldSpecs": field_specs(dice, *paths)} for paths in (MAPS, TEXTS))
        subjects = dice.one("none", "allServiceAccounts", "defaultOnly")
        value_target = {"fieldPath": dice.one("metadata/namespace", *TEXTS[3:], *_ITEMS)}
        value_target |= dice.maybe(filePathPosition=dice.one(1, 2, 9))
        value_target |= dice.maybe(selector=instructions.selector(dice, self.target()))
        replica = {"name": identity(self.target())["name"], "count": 4}
        configs = {
            "Label": {"labels": dice.pairs(dice.scalar), **maps},
            "Annotations": {"annotations": dice.pairs(dice.scalar), **maps},
            "Prefix": {"prefix": dice.one("q-", 1), **texts},
            "Suffix": {"suffix": dice.one("-t", 1.5), **texts},
            "PrefixSuffix": dice.maybe(0.7, prefix="a-", suffix="-z") | texts,
            "Namespace": dice.maybe(unsetOnly=True, setRoleBindingSubjects=subjects)
            | dice.maybe(fieldSpecs=field_specs(dice, "metadata/name", "subjects/namespace")),
            "ImageTag": {"imageTag": self.image_entry() | dice.maybe(0.2, newTag=1.5)}
            | dice.maybe(fieldSpecs=field_specs(dice, "spec/image")),
            "ReplicaCount": {"replica": replica, "fieldSpecs": [{"path": "size", "create": True}]},
            "ValueAdd": dice.maybe(0.7, value=dice.one("v", "1")) | {"targets": [value_target]},
            "Hash": {},
        }
        if dice.chance(0.05):
            fields = {"imageTag": {"name": dice.one("absent", "redis"), "newTag": "checked"}}
            self.builtin("validators", "ImageTagTransformer", fields, {"name": "v"})
        kind = dice.one(*configs)
        self.transformer(kind, configs[kind])

    def transformer(self, kind, fields):
        metadata = {"name": f"t{next(self.numbers)}"}
        metadata |= {"namespace": self.dice.one(*NAMESPACES)} if kind == "Namespace" else {}
        self.builtin("transformers", f"{kind}Transformer", fields, metadata)

    def builtin(self, key, kind, fields, metadata):
        dice = self.dice
        text = dice.dump({"apiVersion": "builtin", "kind": kind, "metadata": metadata, **fields})
        if dice.chance(0.15):
            holder = self.below([])
            spec = {"resources": [holder.file(text)]} | dice.maybe(
                0.4, namespace="two", namePrefix="c"
            )
            self.files[f"{holder.directory}/kustomization.yaml"] = dice.dump(spec)
            self.add(key, f"../{holder.directory}")
        else:
            self.add(key, text if dice.chance(0.3) else self.file(text))

    def finish(self):
        dice = self.dice
        asked = ("originAnnotations", "transformerAnnotations", "managedByLabel")
        lists = {"orderFirst": ["Service", "Widget"], "orderLast": ["Namespace"]}
        order = dice.one({"order": "fifo"}, {"order": "legacy", "legacySortOptions": lists})
        self.spec |= dice.maybe(
            0.1, buildMetadata=dice.some(lambda: dice.one(*asked)), sortOptions=order
        )


def _key(found):
    return found["kind"], found["metadata"]["name"]
