import type { GitAnswer, GitQuestion, HomeFolder } from "../generated/wire.ts";
import type { Awaitable } from "./flow.ts";

export type FileKind = "file" | "folder" | "link" | "other";

export interface FileContents {
  contents: Uint8Array;
  /** Permission bits, where the host knows them. */
  mode?: number;
  /** Of a file that has hard links: the same for all of its names. */
  inode?: string;
}

export interface WriteOptions {
  /** Null keeps the file's mode, or gives a new file the default. */
  mode: number | null;
  /** The contents could not be generated again, so they should reach the disk before they replace the old ones. */
  durable: boolean;
  /** Hard links to the file, which must still be that afterwards. */
  links?: string[];
}

/**
 * A project's files. Paths are relative to its root, which is "", and use "/". No method follows a link, and each throws
 * if it fails.
 */
export interface Host {
  /** The same files and those around the project, for reading what the config extends. Without it, only the project's are. */
  beyond?(): Surroundings;
  /** Null if nothing is there. */
  kindOf(path: string): Awaitable<FileKind | null>;
  list(folder: string): Awaitable<{ name: string; kind: FileKind }[]>;
  /** Null if the file is larger than `maxBytes`. */
  read(path: string, maxBytes: number): Awaitable<FileContents | null>;
  /** The path, with no link in it, at which a link ends; null if outside the project. Without this, links are reported. */
  linkEnd?(path: string): Awaitable<string | null>;
  /**
   * A number that changes whenever the file, or the list of names in the folder, does. NaN if nothing is there, or if a
   * further change might not show. With this, a run reads only what has changed since the last one. It never throws.
   */
  stamp?(path: string): Awaitable<number>;
  /** Hosts that give the same object here show the same project, and share what `stamp` saves. */
  readonly project?: object;
  /** Set where the root is a person's home folder, and no project. */
  readonly home?: HomeFolder;
  /** Without this, the `.gitignore` files and the lock decide what is private. */
  git?(questions: GitQuestion[]): Awaitable<GitAnswer[]>;
  /** Creates the file's folders, and should replace it in one step. */
  write(path: string, contents: Uint8Array, options: WriteOptions): Awaitable<void>;
  remove(path: string): Awaitable<void>;
  removeFolderIfEmpty(path: string): Awaitable<void>;
}

/** Here a path, and the end of a link, may start with "..". Nothing is there above the top of the file system. */
export type Surroundings = Pick<Host, "kindOf" | "list" | "read" | "linkEnd">;

export const isOutside = (path: string): boolean => `${path}/`.startsWith("../");

/** A file of this name followed by digits is for filling and then renaming. A run clears away any that are left. */
export const TEMPORARY_NAME = ".cross-pollinate.tmp";

/** In the home folder's paths, the name of the top of the disk. core/src/project/user.rs has it too. */
export const DISK = ".disk-root";

export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

export const ARCHIVE = ".lisa/archive";

export function isInArchive(path: string): boolean {
  return `${path}/`.startsWith(`${ARCHIVE}/`);
}

/** The path from which a file in the archive was saved. Undefined for any other file. */
export function archivedFrom(path: string): string | undefined {
  const afterRun = isInArchive(path) ? path.indexOf("/", ARCHIVE.length + 1) + 1 : 0;
  return afterRun === 0 ? undefined : path.slice(afterRun);
}

/** Where the temporary file for `path` goes. No run looks into an earlier run's part of the archive. */
export function stagingFolderOf(path: string): string {
  return isInArchive(path) ? ARCHIVE : parentOf(path);
}
