// The Explorer's view of entry points, their layers and their objects.
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import { describe, type EntryPoints } from "./entryPoints";
import type { EntryPoint, Layer, RenderedObject } from "./protocol";
import type { Server } from "./server";

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

export interface Node extends vscode.TreeItem {
  entryPoint?: string;
  children?: () => Node[] | Promise<Node[]>;
}

export class Tree implements vscode.TreeDataProvider<Node> {
  readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly entryPoints: EntryPoints,
  ) {}

  getTreeItem(node: Node): Node {
    return node;
  }

  async getChildren(node?: Node): Promise<Node[]> {
    if (node) return node.children?.() ?? [];
    return (await this.entryPoints.list()).map((entryPoint) => this.entryPointNode(entryPoint));
  }

  private entryPointNode(entryPoint: EntryPoint): Node {
    return {
      id: entryPoint.id,
      entryPoint: entryPoint.id,
      label: entryPoint.label,
      description: describe(entryPoint),
      iconPath: new vscode.ThemeIcon(entryPoint.pinned ? "pinned" : "rocket"),
      contextValue: entryPoint.pinned ? "kustomizeEntryPointPinned" : "kustomizeEntryPoint",
      collapsibleState: Collapsed,
      command: open(entryPoint.location),
      children: async () => {
        const contents = await this.server.execute("contents", { entryPoint: entryPoint.id });
        const objects = {
          label: "Objects",
          description: String(contents.objects.length),
          iconPath: new vscode.ThemeIcon("list-flat"),
          collapsibleState: Expanded,
          children: () => contents.objects.map(objectNode),
        };
        return [...contents.layers.map(layerNode), objects];
      },
    };
  }
}

function layerNode(layer: Layer): Node {
  return {
    label: layer.label,
    description: layer.kind === "component" ? "component" : "layer",
    iconPath: new vscode.ThemeIcon(layer.kind === "component" ? "extensions" : "layers"),
    collapsibleState: layer.layers.length > 0 ? Collapsed : None,
    command: open(layer.location),
    children: () => layer.layers.map(layerNode),
  };
}

function objectNode({ kind, name, namespace, location }: RenderedObject): Node {
  return {
    label: name,
    description: kind,
    tooltip: `${kind} ${name}${namespace ? ` in ${namespace}` : ""}`,
    iconPath: new vscode.ThemeIcon("symbol-field"),
    command: open(location),
  };
}

function open({ uri, range: { start } }: Location): vscode.Command {
  const selection = new vscode.Range(start.line, start.character, start.line, start.character);
  return {
    title: "Open",
    command: "vscode.open",
    arguments: [vscode.Uri.parse(uri), { selection }],
  };
}
