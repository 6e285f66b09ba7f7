// Tells whether kustomize is in use, so that other workspaces get no server and no prompt.
import { existsSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";

const MARKERS = ["kustomization.yaml", "kustomization.yml", "Kustomization", ".kustomize-ls.yaml"];

function hasMarkerAbove(file: string): boolean {
  const folder = path.dirname(file);
  if (folder === file) return false;
  return MARKERS.some((name) => existsSync(path.join(folder, name))) || hasMarkerAbove(folder);
}

function usesKustomize(document: vscode.TextDocument): boolean {
  if (document.uri.scheme !== "file" || document.languageId !== "yaml") return false;
  // Flux needs no kustomization file.
  const isFlux = /^apiVersion:.*kustomize\.toolkit\.fluxcd\.io/m.test(document.getText());
  return isFlux || hasMarkerAbove(document.uri.fsPath);
}

/** Calls `start` once, as soon as the workspace or a file that the user opens shows the need. */
export function whenKustomizeIsUsed(
  log: vscode.LogOutputChannel,
  start: () => void,
): vscode.Disposable {
  let started = false;
  const startIf = (used: () => boolean) => {
    if (started || !used()) return;
    started = true;
    start();
  };
  const consider = (document: vscode.TextDocument) => startIf(() => usesKustomize(document));
  vscode.workspace.textDocuments.forEach(consider);
  if (!started) {
    void vscode.workspace
      .findFiles(`**/{${MARKERS.join(",")}}`, "**/node_modules/**", 1)
      .then((found) => {
        startIf(() => found.length > 0);
        if (!started) log.info("No kustomization was found. The server starts when you open one.");
      });
  }
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidSaveTextDocument(consider),
  );
}
