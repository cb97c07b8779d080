// The only two commands that destroy bytes. Without `yes`, each only says which.

import type { Node } from "../generated/workspace.ts";
import { digest } from "./bytes.ts";
import { ask } from "./core.ts";
import { command, refusal } from "./errors.ts";
import { filesOf } from "./graph/files.ts";
import { dropVersions, isCommitted, markErased, type Version, versionsOf } from "./graph/versions.ts";
import { findStrays, type ListedVersion, listed, readHistory, versionsAt } from "./history.ts";
import { readExactly, removeLocal } from "./local-files.ts";
import { folderOf, listNodeFolders, rootOf } from "./node-folders.ts";
import { forgetPath } from "./registry.ts";
import { openRemote, type Remote } from "./remotes/index.ts";
import { eraseStaged, removeEmptied } from "./remotes/transfers.ts";
import { isStored, pathsOf, targetAt, versionPath } from "./target.ts";
import { recordDeletion, sweep } from "./vacate.ts";
import type { Workspace } from "./workspace.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

export interface Destroyed {
  /** False if this is only what would go. */
  done: boolean;
  versions: ListedVersion[];
  /** Copies on the remote that stay, since they may be another file's of the same name. */
  unassigned: string[];
  /** Where this device's copy of an erased file is now. */
  kept_local: string | null;
}

async function removeCopy(remote: Remote, node: Node, path: string, forGood: boolean): Promise<void> {
  await remote.remove(path, forGood);
  await removeEmptied(remote, path, `${rootOf(node)}/.versions`);
}

/** The records go last, so that a second run finds what a killed one left. */
async function destroy(workspace: Workspace, node: Node, versions: Version[], forGood: boolean): Promise<void> {
  const copies = new Map(versions.map((version) => [versionPath(rootOf(node), version), version.remote_name]));
  for (const [path, name] of copies) if (path) await removeCopy(await openRemote(workspace, name), node, path, forGood);
  await dropVersions(workspace.graph, versions);
}

export interface PruneRequest {
  path: string | undefined;
  keep: number;
  days: number | undefined;
  yes: boolean;
}

export async function prune(
  workspace: Workspace,
  node: Node,
  { path, keep, days, yes }: PruneRequest,
): Promise<Destroyed> {
  const { versions: all, unassigned } = await readHistory(workspace, node, path);
  const lastOf = new Map(
    all
      .filter(isCommitted)
      .reverse()
      .map((version) => [version.file_id, version]),
  );
  const ages = all.map((version) => ({ ...version, is_last: lastOf.get(version.file_id) === version }));
  const before = days === undefined ? null : new Date(Date.now() - days * DAY_MS).toISOString();
  const numbers = new Set(ask({ call: "plan_prune", versions: ages, keep, before }));
  const versions = all.filter(({ version }) => numbers.has(version));
  if (yes) await destroy(workspace, node, versions, false);
  return { done: yes, versions: listed(node, versions), unassigned, kept_local: null };
}

/** Removes the files that have had `path`, with every version. One that is now stored elsewhere is spared. */
export async function erase(workspace: Workspace, node: Node, path: string, yes: boolean): Promise<Destroyed> {
  const { graph, registry } = workspace;
  const target = await targetAt(workspace, { node }, path);
  const elsewhere = (await filesOf(graph, node)).filter(({ id }) => id !== target.stored?.id);
  const all = await versionsOf(graph, node);
  const ids = new Set(
    all.filter(({ remote_path }) => remote_path === target.remote_path).map(({ file_id }) => file_id),
  );
  for (const { id } of elsewhere) ids.delete(id);
  const doomed = all.filter(({ file_id }) => ids.has(file_id));
  if (doomed.length === 0) {
    const related = new Set(versionsAt(node, all, path).map(({ file_id }) => file_id));
    const [now = "PATH"] = pathsOf(
      node,
      elsewhere.filter(({ id }) => related.has(id)),
    );
    throw refusal(
      `${path} is a folder, or its file has moved. Name one file, as in ${command("erase", node.sync_key, now)}.`,
    );
  }

  const hashes = doomed.map(({ hash }) => hash);
  const strays = [];
  const unassigned: string[] = [];
  for (const stray of await findStrays(workspace, node, all, doomed)) {
    const isOwn = stray.namesakes.every((version) => doomed.includes(version));
    if (isOwn || hashes.includes((await digest(stray.remote.read(stray.path))).hash)) strays.push(stray);
    else unassigned.push(stray.path);
  }
  const result = { done: yes, versions: listed(node, doomed), unassigned, kept_local: null };
  if (!yes) return result;

  // This may be the owner's only copy, and left in place it would be stored again.
  const nodeFolder = folderOf(await listNodeFolders(workspace), node);
  const local = nodeFolder && (await readExactly(nodeFolder, path));
  const kept_local = local ? removeLocal(nodeFolder, path, local, true) : null;
  if (isStored(target)) await recordDeletion(workspace, node, target, { local: undefined, force: true, forGood: true });
  else await sweep(workspace, node, true);
  await forgetPath(registry, target);
  for (const stray of strays) await removeCopy(stray.remote, node, stray.path, true);
  for (const name of new Set(doomed.map(({ remote_name }) => remote_name))) {
    await eraseStaged(await openRemote(workspace, name), hashes);
  }
  await markErased(graph, [...ids]);
  await destroy(
    workspace,
    node,
    (await versionsOf(graph, node)).filter(({ file_id }) => ids.has(file_id)),
    true,
  );
  return { ...result, kept_local };
}
