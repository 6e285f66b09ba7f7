// Keeps a repository's text from being read as something else. Needs no VS Code, so it is unit-tested.

/** VS Code turns `[text](command:…)` in notifications into links, and `$(name)` in labels into icons. */
export function plain(text: string): string {
  return text.replace(/([\]$])\(/g, "$1\u200b(");
}

/** A glob for a file's name. VS Code's globs have no escape, so special characters match as `?`. */
export function globFor(name: string): string {
  return name.replace(/[*[\]{}]/g, "?");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
