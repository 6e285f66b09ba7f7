import assert from "node:assert/strict";
import { test } from "node:test";
import { globFor, plain } from "../src/text";

test("a repository's text makes no link and no icon, and reads the same", () => {
  const text = "[open](command:workbench.action.quit) $(trash) (a)";
  assert.doesNotMatch(plain(text), /\]\(|\$\(/);
  assert.equal(plain(text).replaceAll("\u200b", ""), text);
});

test("a file's name is not read as a glob", () => {
  assert.equal(globFor("app[prod] {é}*.env"), "app?prod? ?é??.env");
});
