// package.json repeats facts that the server's documentation owns.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import manifest from "../package.json";

const read = (file: string) => readFileSync(file, "utf8");

test("the settings are the server's, and two that find it", () => {
  const table = read("../docs/protocol.md").split("\n## Settings\n")[1]?.split("\n\n")[1] ?? "";
  const servers = [...table.matchAll(/^\| `(\w+)`/gm)].map((match) => match[1]);
  assert.deepEqual(
    Object.keys(manifest.contributes.configuration.properties),
    [...servers, "serverPath", "pythonPath"].map((name) => `kustomize-ls.${name}`),
  );
});

test("the licence is the project's", () => {
  assert.equal(manifest.license, /^license = "(.*)"/m.exec(read("../pyproject.toml"))?.[1]);
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(read("package-lock.json"), /"resolved"/);
});
