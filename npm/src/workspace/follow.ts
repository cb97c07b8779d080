// The mirror's side of a move or deletion. Only a copy that was not edited here ever goes.

import { join } from "node:path";
import type { StoredFile } from "./graph/files.ts";
import { vacatedAround } from "./graph/vacated.ts";
import { isErased, versionsOfFile, versionsWith } from "./graph/versions.ts";
import { isFree, type LocalFile, readExactly, removeLocal, renameLocal } from "./local-files.ts";
import type { NodeFolder } from "./node-folders.ts";
import { baseOf, forgetPath, settingBase } from "./registry.ts";
import { openRemote } from "./remotes/index.ts";
import { pathsOf, type Target, targetAt, versionPath } from "./target.ts";
import type { Workspace } from "./workspace.ts";

/** What became of a deleted file's copy in the mirror. */
export interface Removed {
  file_id: string;
  node_id: string;
  path: string;
  local_path: string;
  removed: true;
  /** Where the copy is now, if no version has its bytes. */
  kept_local: string | null;
}

async function isInVersion(workspace: Workspace, { node }: NodeFolder, root: string, hash: string): Promise<boolean> {
  for (const version of await versionsWith(workspace.graph, node, hash)) {
    const remote = await openRemote(workspace, version.remote_name);
    if ((await remote.stamp(versionPath(root, version) as string)) !== undefined) return true;
  }
  return false;
}

/**
 * Whether an unedited copy that `incoming` is to replace may be the last of its bytes, as after a backup was restored.
 * Bytes that a person has erased, or written over on the remote, do not count.
 */
export async function isLastCopy(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  { root, baseFileId }: Target,
  { hash }: LocalFile,
  incoming: StoredFile,
): Promise<boolean> {
  if (await isInVersion(workspace, nodeFolder, root, hash)) return false;
  const versions = await versionsOfFile(workspace.graph, incoming.id);
  const own = versions.findLast((version) => version.hash === hash);
  if (own) {
    const goesBack = versions.some(({ hash, version }) => hash === incoming.hash && version < own.version);
    return goesBack || own.version_id !== null;
  }
  return baseFileId === null || !(await isErased(workspace.graph, baseFileId));
}

/** Takes the copy that was `seen` out of the mirror. Bytes that stand nowhere else are set aside, unless they were erased. */
export async function retire(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  target: Target,
  file_id: string,
  seen: LocalFile | undefined,
): Promise<Removed> {
  const { node_id, path, root, base } = target;
  let kept_local: string | null = null;
  if (seen) {
    const isUnwanted = seen.hash === base && (await isErased(workspace.graph, file_id));
    const keep = !isUnwanted && !(await isInVersion(workspace, nodeFolder, root, seen.hash));
    kept_local = removeLocal(nodeFolder, path, seen, keep);
  }
  await forgetPath(workspace.registry, target);
  return { file_id, node_id, path, local_path: join(nodeFolder.local_path, path), removed: true, kept_local };
}

/** Moves this device's copy of the file at `target` there, and removes deleted files in its way. */
export async function followMoves(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  target: Target,
): Promise<{ target: Target; moved_from: string | null }> {
  const { graph, registry } = workspace;
  const id = target.stored?.id ?? "";
  let movedFrom: string | null = null;
  for (const path of pathsOf(nodeFolder.node, await vacatedAround(graph, nodeFolder.node, target, id))) {
    const old = await targetAt(workspace, nodeFolder, path);
    const seen = old.base === null || path === target.path ? undefined : await readExactly(nodeFolder, path);
    if (!old.vacated || seen?.hash !== old.base) continue;
    if (old.vacated.file_id === id) movedFrom = path;
    if (old.vacated.file_id === id && isFree(nodeFolder, path, target.path)) {
      await registry.batch([settingBase(target, old.base, old.baseIsExecutable, target.stored)]);
      renameLocal(nodeFolder, path, target.path);
      await forgetPath(registry, old);
    } else await retire(workspace, nodeFolder, old, old.vacated.file_id, seen);
  }
  return { target: { ...target, ...(await baseOf(registry, target)) }, moved_from: movedFrom };
}
