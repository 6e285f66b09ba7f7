import * as vscode from "vscode";
import { expand } from "./programs";
import { SECTION } from "./protocol";

/** VS Code itself ignores an untrusted workspace's values for these: see package.json. */
export function programSetting(name: "serverPath" | "pythonPath" | "helmCommand"): string {
  const value = vscode.workspace.getConfiguration(SECTION).get(name, "");
  // Even the user's own setting must not lead into a workspace that they do not trust.
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  return expand(value, folder?.uri.fsPath);
}

export function serverSettings(): object {
  const settings = vscode.workspace.getConfiguration(SECTION);
  // A user-wide "true" would otherwise run an untrusted repository's charts and plugins.
  const allowed = (name: string) => vscode.workspace.isTrusted && settings.get(name, false);
  return {
    kubernetesVersion: settings.get("kubernetesVersion"),
    loadRestrictor: settings.get("loadRestrictor"),
    enableHelm: allowed("enableHelm"),
    helmCommand: programSetting("helmCommand"),
    enableExec: allowed("enableExec"),
  };
}

/** A repository's git configuration can name programs, and its remote bases can name any host. */
export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new Error("This runs git, so it works only in a workspace that you trust.");
  }
}
