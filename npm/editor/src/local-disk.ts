// The only file that uses Node: `workspace.fs` knows no modes, no link's end, no git and no other run.

import { chmod, lstat, realpath } from "node:fs/promises";
import { isAbsolute, relative, sep } from "node:path";
import type { Uri } from "vscode";
import { askGit } from "../../src/host/git/answers.ts";
import { IndexedModes, indexStamp } from "../../src/host/git/modes.ts";
import { NodeHost } from "../../src/host/node.ts";
import { RunLock } from "../../src/host/run-lock.ts";
import { stampOf } from "../../src/host/witness.ts";
import type { LocalDisk, ModesInGit } from "./host.ts";

const projects = new WeakMap<Uri, { stamp: string }>();

export const localDisk: LocalDisk = {
  modesInGit(root: Uri): ModesInGit | undefined {
    if (process.platform !== "win32") return undefined;
    const modes = new IndexedModes(root.fsPath);
    const stamp = indexStamp(root.fsPath);
    const last = projects.get(root);
    const project = last?.stamp === stamp ? last : { stamp };
    projects.set(root, project);
    return { project, of: (path) => modes.of(path), set: (path, mode) => modes.set(path, mode) };
  },
  async realPathWithin(root: Uri, file: Uri): Promise<string | null> {
    const way = relative(await realpath(root.fsPath), await realpath(file.fsPath));
    const names = way.split(sep);
    return names[0] === ".." || isAbsolute(way) ? null : names.join("/");
  },
  async inspect(file: Uri): Promise<{ mode: number; inode?: string }> {
    const { mode, nlink, dev, ino } = await lstat(file.fsPath, { bigint: true });
    return { mode: Number(mode) & 0o777, inode: nlink > 1 ? `${dev}:${ino}` : undefined };
  },
  async stamp(file: Uri): Promise<{ stamp: number; isFolder: boolean } | null> {
    const stats = await lstat(file.fsPath).catch(() => null);
    return stats && { stamp: stampOf(stats), isFolder: stats.isDirectory() };
  },
  git: async (root, questions) => askGit(await realpath(root.fsPath), questions),
  beyond: (root) => new NodeHost(root.fsPath).beyond(),
  setMode: (file: Uri, mode: number): Promise<void> => chmod(file.fsPath, mode),
  alone: (root, work) => new RunLock(root.fsPath).holdDuring(work),
};
