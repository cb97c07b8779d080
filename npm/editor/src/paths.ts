import { Uri } from "vscode";
import { parentOf } from "../../src/host/host.ts";

export const CONFIG = ".lisa.config.json";
/** Whether a file is one of our own records, and so not worth showing. */
export const isRecord = (path: string): boolean => /^\.lisa\/(archive\/|local\/|[^/]*\.lock\.json$)/.test(path);

export const LOCK = ".lisa/cross-pollination.lock.json";
export const LORE = ".lore";

/** The folders on the way to `path`, innermost first, without the root. */
export function foldersAbove(path: string): string[] {
  const parent = parentOf(path);
  return parent === "" ? [] : [parent, ...foldersAbove(parent)];
}

export function uriOf(root: Uri, path: string): Uri {
  if (path.split(/[/\\]/).includes("..")) throw new Error(`${path}: is not inside the project`);
  return Uri.joinPath(root, path);
}

/** The path of `file` as it is spelt under `root`, following no link. */
export function pathWithin(root: Uri, file: Uri): string | undefined {
  // `toString` evens out the case of a drive letter, which `path` does not.
  const start = root.toString().replace(/\/?$/, "/");
  const whole = file.with({ query: root.query, fragment: root.fragment }).toString();
  return whole.startsWith(start) ? decodeURIComponent(whole.slice(start.length)) : undefined;
}
