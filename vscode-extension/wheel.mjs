// Puts the server's wheel and the licence where vsce picks them up.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, rmSync } from "node:fs";
import which from "which";

const python = process.env.PYTHON ?? which.sync("python3", { nothrow: true }) ?? "python";
for (const name of readdirSync("dist").filter((name) => name.endsWith(".whl"))) {
  rmSync(`dist/${name}`);
}
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir=dist", ".."], {
  stdio: "inherit",
});
copyFileSync("../LICENSE", "LICENSE");
