// Where a project was opened from, and what cannot be seen from there.

import type { FileKind, Host, PartialHost, Plan } from "cross-pollinate/web";
import type { Caution, ResultFile } from "../../protocol.ts";

export type Reading = Pick<Host, "kindOf" | "list" | "read" | "linkEnd" | "git">;

/** What would be delivered. */
export interface Changes {
  plan: Plan;
  files: ResultFile[];
  /** The outermost files and folders that would be made. */
  added: string[];
}

export interface Disk {
  name: string;
  /** The files of these agents as they are now. */
  copy(agents: string[]): Promise<PartialHost>;
  kindsOf(paths: string[]): Promise<(FileKind | null)[]>;
  /** Whether an unchanged file can be unpacked over itself without the loss of a link or a mode. */
  canReplaceAll: boolean;
  /** It does not show which files only their owner may read. */
  hidesModes?: true;
  /** Why the result may differ from the command line's. */
  cautions(changes: Changes): Caution[];
  /** Pairs of identical files or folders, which are shown as a link and its end. */
  followedLinks?: [string, string][];
  /** Only of a folder that the browser can write to. */
  writable?: { host(): Host; hiddenAmong(paths: string[]): Promise<string[]> };
}

/** The disk can no longer be asked, though the page still holds its files. */
export class DiskGone extends Error {}

export function readOnly(reading: Reading): Host {
  const refuse = (path: string): never => {
    throw new Error(`${path}: cannot be written from here`);
  };
  return { ...reading, write: refuse, remove: refuse, removeFolderIfEmpty: refuse };
}

export function kindsIn(reading: Reading): Disk["kindsOf"] {
  return (paths) => Promise.all(paths.map((path) => reading.kindOf(path)));
}

export async function readWhole(reading: Reading, path: string): Promise<Uint8Array | null> {
  return (await reading.kindOf(path)) === "file" ? ((await reading.read(path, Infinity))?.contents ?? null) : null;
}

/** A caution that is given only if it concerns some file. */
export function about(paths: string[], caution: Omit<Caution, "paths">): Caution[] {
  return paths.length > 0 ? [{ ...caution, paths }] : [];
}
