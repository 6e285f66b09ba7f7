// Serves the files that kustomizations read but that are not YAML, such as a generator's `.env`.
import path from "node:path";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { globFor } from "./text";

/** By name and not by language, as other extensions claim YAML files for languages of their own. */
export const YAML_FILES = [
  { scheme: "file", pattern: "**/*.{yaml,yml}" },
  { scheme: "file", pattern: "**/Kustomization" },
];

export class InputFiles {
  private inputs = new Set<string>();
  private readonly attached = new Set<string>();

  constructor(private readonly client: lsp.LanguageClient) {}

  update(uris: string[]): void {
    // Parsing evens out the spellings of a URI, such as `C:` and `c%3A`.
    this.inputs = new Set(uris.map((uri) => vscode.Uri.parse(uri).toString()));
    vscode.workspace.textDocuments.forEach((document) => this.attach(document));
  }

  attach(document: vscode.TextDocument): void {
    const uri = document.uri.toString();
    // A document that two registrations match would have each of its edits sent twice.
    const served = this.attached.has(uri) || vscode.languages.match(YAML_FILES, document) > 0;
    if (served || !this.inputs.has(uri)) return;
    this.attached.add(uri);
    const pattern = {
      baseUri: vscode.Uri.joinPath(document.uri, "..").toString(),
      pattern: globFor(path.posix.basename(document.uri.path)),
    };
    const registration = {
      id: uri,
      registerOptions: {
        documentSelector: [{ scheme: "file", pattern }],
        syncKind: lsp.TextDocumentSyncKind.Incremental as lsp.TextDocumentSyncKind,
      },
    };
    const { client } = this;
    for (const feature of [
      client.getFeature(lsp.DidOpenTextDocumentNotification.method),
      client.getFeature(lsp.DidChangeTextDocumentNotification.method),
      client.getFeature(lsp.DidCloseTextDocumentNotification.method),
      client.getFeature(lsp.HoverRequest.method),
      client.getFeature(lsp.CodeActionRequest.method),
      client.getFeature(lsp.CodeLensRequest.method),
      client.getFeature(lsp.DefinitionRequest.method),
      client.getFeature(lsp.ReferencesRequest.method),
    ]) {
      feature.register(registration);
    }
  }
}
