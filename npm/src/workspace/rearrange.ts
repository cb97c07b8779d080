// The commands that move and delete stored files.

import { join } from "node:path";
import { ask } from "./core.ts";
import { command, refusal } from "./errors.ts";
import { type Removed, retire } from "./follow.ts";
import { fileById, filesOf } from "./graph/files.ts";
import { vacatedOf } from "./graph/vacated.ts";
import { isFree, readExactly, renameLocal } from "./local-files.ts";
import type { NodeFolder } from "./node-folders.ts";
import { forgetPath, settingBase } from "./registry.ts";
import { surveyMirror } from "./status.ts";
import { isStored, mayBePrivate, pathsOf, type Target, type Transferred, targetAt, transferred } from "./target.ts";
import { recordDeletion, recordMove, sweep } from "./vacate.ts";
import type { Workspace } from "./workspace.ts";

const notStored = ({ node }: NodeFolder, path: string): Error =>
  refusal(`no file is stored at ${path}. ${command("files", node.sync_key)} shows those that are.`);

/** Moves a stored file, or those in a folder. Changes that are not stored yet go along, and stay unstored. */
export async function move(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  from: string,
  to: string,
): Promise<Transferred[]> {
  const { node } = nodeFolder;
  await sweep(workspace, node);
  const planned = ask({ call: "plan_move", from, to, stored: pathsOf(node, await filesOf(workspace.graph, node)) });
  const moves = [...(await unfinishedMoves(workspace, nodeFolder, from)), ...planned];
  if (moves.length === 0) throw notStored(nodeFolder, from);
  for (const [old, path] of planned) {
    // With no copy at the old path, a file at the new one is the copy, moved by hand.
    const isBlocked = !isFree(nodeFolder, old, path) && (await readExactly(nodeFolder, old));
    if (isBlocked)
      throw refusal(`${join(nodeFolder.local_path, path)} is in the way. Rename it, or choose another name.`);
  }
  const leaving = moves.map(([old]) => old);
  const moved: Transferred[] = [];
  for (const [oldPath, path] of moves) {
    const [old, target] = [await targetAt(workspace, nodeFolder, oldPath), await targetAt(workspace, nodeFolder, path)];
    const stored = isStored(old) ? await recordMove(workspace, nodeFolder, old, target, leaving) : target.stored;
    if (stored === undefined) throw notStored(nodeFolder, oldPath);
    const local = await readExactly(nodeFolder, oldPath);
    if (local && (!mayBePrivate(old) || [old.base, stored.hash].includes(local.hash))) {
      await workspace.registry.batch([settingBase(target, old.base, old.baseIsExecutable, stored)]);
      renameLocal(nodeFolder, oldPath, path);
    }
    await forgetPath(workspace.registry, old);
    moved.push({ ...transferred(stored, path, join(nodeFolder.local_path, path)), changed: true, moved_from: oldPath });
  }
  return moved;
}

/** The vacated paths at or under `path` where this device still has its copy, as after a kill. */
async function leftBehind(workspace: Workspace, nodeFolder: NodeFolder, path: string): Promise<Target[]> {
  const paths = pathsOf(nodeFolder.node, await vacatedOf(workspace.graph, nodeFolder.node));
  const targets: Target[] = [];
  for (const old of ask({ call: "select", path, paths })) {
    const target = await targetAt(workspace, nodeFolder, old);
    if (target.base !== null && (await readExactly(nodeFolder, old))) targets.push(target);
  }
  return targets;
}

async function unfinishedMoves(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  from: string,
): Promise<[string, string][]> {
  const moves: [string, string][] = [];
  for (const old of await leftBehind(workspace, nodeFolder, from)) {
    const { path, vacated } = old;
    if (mayBePrivate(old) && (await readExactly(nodeFolder, path))?.hash !== old.base) continue;
    const file = await fileById(workspace.graph, vacated?.file_id ?? "");
    const [to] = pathsOf(nodeFolder.node, file ? [file] : []);
    if (to && isFree(nodeFolder, path, to)) moves.push([path, to]);
  }
  return moves;
}

/** Deletes a stored file, or those in a folder. Their versions stay. */
export async function remove(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  path: string,
  force: boolean,
): Promise<Removed[]> {
  const { node } = nodeFolder;
  await sweep(workspace, node);
  const stored = ask({ call: "select", path, paths: pathsOf(node, await filesOf(workspace.graph, node)) });
  const targets = await leftBehind(workspace, nodeFolder, path);
  for (const path of stored) targets.push(await targetAt(workspace, nodeFolder, path));
  if (targets.length === 0) throw notStored(nodeFolder, path);
  return removeAll(workspace, nodeFolder, targets, force);
}

/** Deletes the stored files that a person has removed from the mirror. */
export async function removeMissing(workspace: Workspace, nodeFolder: NodeFolder, force: boolean): Promise<Removed[]> {
  const targets: Target[] = [];
  for (const { path, state } of await surveyMirror(workspace, nodeFolder)) {
    if (state === "deleted_locally") targets.push(await targetAt(workspace, nodeFolder, path));
  }
  return removeAll(workspace, nodeFolder, targets, force);
}

async function removeAll(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  targets: Target[],
  force: boolean,
): Promise<Removed[]> {
  const copies = [];
  for (const target of targets) {
    const local = await readExactly(nodeFolder, target.path);
    if (local && !force && ![target.base, target.stored?.hash].includes(local.hash)) {
      const cause = `${join(nodeFolder.local_path, target.path)} has changes that are not stored`;
      throw refusal(`${cause}, so nothing was deleted. Store it first, or delete with --force, which keeps a copy.`);
    }
    copies.push({ target, local });
  }
  const removed: Removed[] = [];
  for (const { target, local } of copies) {
    if (isStored(target)) await recordDeletion(workspace, nodeFolder.node, target, { local: local?.hash, force });
    const id = target.stored?.id ?? target.vacated?.file_id;
    if (id) removed.push(await retire(workspace, nodeFolder, target, id, local));
  }
  return removed;
}
