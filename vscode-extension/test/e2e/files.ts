import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

/** They are executable, as some are scripts. */
export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text, { mode: 0o755 });
  }
}

/** Copies examples/shop into the folder, and commits it. */
export function addShop(folder: string): void {
  cpSync("../examples/shop", folder, { recursive: true });
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const command of [["init"], ["add", "."], [...author, "commit", "-m", "Start"]]) {
    execFileSync("git", command, { cwd: folder, stdio: "ignore" });
  }
}
