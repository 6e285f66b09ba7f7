// Puts the server's wheel, the licence, the pictures and the README where vsce picks them up.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import which from "which";

const python = process.env.PYTHON ?? which.sync("python3", { nothrow: true }) ?? "python";
for (const name of readdirSync("dist").filter((name) => name.endsWith(".whl"))) {
  rmSync(`dist/${name}`);
}
const options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--wheel-dir=dist"];
execFileSync(python, ["-m", "pip", "wheel", ...options, ".."], { stdio: "inherit" });

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
if (!readdirSync("dist").some((name) => name.startsWith(`kustomize_ls-${version}-`))) {
  throw new Error(`The extension has version ${version}, but the server has another.`);
}

copyFileSync("../LICENSE", "LICENSE");

// An extension's page shows only pictures from the web, so the walkthrough shows them instead.
for (const name of readdirSync("../docs/images").filter((name) => name.startsWith("vscode-"))) {
  copyFileSync(`../docs/images/${name}`, `dist/${name}`);
}
const readme = readFileSync("README.md", "utf8").replace(/^!\[.*\]\(\.\..*\)\s+/gm, "");
writeFileSync("dist/README.md", readme);
