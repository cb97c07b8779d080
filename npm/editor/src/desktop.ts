// The entry for Node.

import type { ExtensionContext } from "vscode";
import { start } from "./extension.ts";
import { localDisk } from "./local-disk.ts";

export function activate(context: ExtensionContext): void {
  start(context, (root) => (root.scheme === "file" ? localDisk : undefined));
}
