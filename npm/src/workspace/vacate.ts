// The graph's and the remote's side of a move or deletion. A version holds the bytes first. One compare-and-swap then
// decides, and notes what is left to remove from the old path, so that the next command can finish after a kill.

import { posix } from "node:path";
import type { Node } from "../generated/workspace.ts";
import { ask } from "./core.ts";
import { NotAFile } from "./disk.ts";
import { command, refusal } from "./errors.ts";
import { commit, isLatest, type Revision, type StoredFile } from "./graph/files.ts";
import { markSwept, withLeftovers } from "./graph/vacated.ts";
import type { Contents } from "./graph/versions.ts";
import { type NodeFolder, pathsInFolder, rootOf } from "./node-folders.ts";
import { type Inspected, inspect, isAsSeen, preserve, release, replacedBy } from "./publish.ts";
import { settingBase } from "./registry.ts";
import { openRemote } from "./remotes/index.ts";
import { readRemote, removeEmptied, Staging } from "./remotes/transfers.ts";
import { compare, placeOf, requireRoom, type StoredTarget, type Target } from "./target.ts";
import type { Workspace } from "./workspace.ts";

const sectionAround = (root: string, path: string): string => `${root}/${path.slice(0, path.indexOf("/"))}`;

const overtaken = ({ path }: Target): Error =>
  refusal(`${path} was changed by someone else at the same time. Run again.`);

/** Nothing, also where a folder has taken the path. */
export function unlessFolder(error: unknown): undefined {
  if (error instanceof NotAFile) return undefined;
  throw error;
}

async function inspectStored(workspace: Workspace, node: Node, target: StoredTarget): Promise<Inspected> {
  const remote = await openRemote(workspace, target.stored.remote_name);
  return (await inspect(remote, node, target).catch(unlessFolder)) ?? { remote, node, target, seen: undefined };
}

function revisionOf({ id, remote_name, executable }: StoredFile, at: Target, contents: Contents): Revision {
  const { hash, size, version_id } = contents;
  const version_name = contents.version_name ?? posix.basename(contents.remote_path);
  const unplaced = { replaced_hashes: null, remote_stamp: null };
  return { id, ...placeOf(at), remote_name, executable, hash, size, version_id, version_name, ...unplaced };
}

const leftoverAt = (old: Inspected): string => replacedBy(old) ?? "";

/** Gives a stored file another path, whoever changed it last. The mirror is left to the caller. */
export async function recordMove(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  from: StoredTarget,
  to: Target,
  leaving: string[] = [],
): Promise<StoredFile> {
  const { graph, registry } = workspace;
  await requireRoom(workspace, nodeFolder, to, [from.path, ...leaving]);
  const old = await inspectStored(workspace, nodeFolder.node, from);
  const { remote, seen } = old;
  const isInOwnWay = ask({ call: "clashes", path: to.path, others: [from.path] }).length > 0;
  if (to.stored || (!isInOwnWay && (await remote.stamp(to.remote_path)) !== undefined)) {
    throw refusal(`${to.path} is on the remote ${remote.name} already. Pull it, or choose another name.`);
  }
  const staging = new Staging(remote);
  try {
    const contents = (await preserve(workspace, old, staging, from.stored.id)) ?? from.stored;
    const leftover = leftoverAt(old);
    const moved = await commit(graph, from.stored, revisionOf(from.stored, to, contents), { kind: "moved", leftover });
    if (moved === undefined) throw overtaken(from);
    await registry.batch([settingBase(to, from.base, from.baseIsExecutable, moved)]);
    if (seen?.hash !== moved.hash || !(await isAsSeen(old))) {
      await sweep(workspace, nodeFolder.node);
      return moved;
    }
    // By way of a hidden name, as the old path may be in the way of the new.
    const staged = staging.reserve(moved.hash);
    await remote.move(from.remote_path, staged);
    await removeEmptied(remote, from.remote_path, sectionAround(from.root, from.path));
    await markSwept(graph, from, leftover);
    if ((await isLatest(graph, moved)) && (await remote.stamp(to.remote_path)) === undefined) {
      await release(workspace, staging, remote, staged, moved);
    }
    return moved;
  } finally {
    await staging.clear();
  }
}

export interface Deletion {
  /** The hash of this device's copy. */
  local: string | undefined;
  force: boolean;
  /** Keeps no version. */
  forGood?: boolean;
}

/** Takes a stored file out of the graph and off the remote. The mirror is left to the caller. */
export async function recordDeletion(
  workspace: Workspace,
  node: Node,
  target: StoredTarget,
  { local, force, forGood = false }: Deletion,
): Promise<void> {
  const { stored, path } = target;
  const old = await inspectStored(workspace, node, target);
  if (!force && !compare(target, local, old.seen?.hash).may_delete) {
    throw refusal(
      `conflict: ${path} has changes on the remote that this device has not seen, so it was not deleted. ` +
        `Look at them with ${command("pull", node.sync_key, path)}, or delete with --force.`,
    );
  }
  const staging = new Staging(old.remote);
  try {
    const contents = (!forGood && (await preserve(workspace, old, staging, stored.id))) || stored;
    const change = { kind: "deleted", leftover: leftoverAt(old) } as const;
    if (!(await commit(workspace.graph, stored, revisionOf(stored, target, contents), change))) throw overtaken(target);
  } finally {
    await staging.clear();
  }
  await sweep(workspace, node, forGood);
}

/** Removes from the remotes what moved and deleted files have left there. A person's later edit stays, as a new file. */
export async function sweep(workspace: Workspace, node: Node, forGood = false): Promise<void> {
  for (const vacated of await withLeftovers(workspace.graph, node)) {
    const { remote_name, remote_path } = vacated;
    const leftover = vacated.leftover_hashes ?? "";
    const [path] = pathsInFolder(node, [remote_path]);
    if (!path) continue;
    const remote = await openRemote(workspace, remote_name);
    const seen = await readRemote(remote, remote_path).catch(unlessFolder);
    if (seen && leftover.includes(seen.hash) && (await remote.stamp(remote_path)) === seen.stamp) {
      await remote.remove(remote_path, forGood);
    }
    await removeEmptied(remote, remote_path, sectionAround(rootOf(node), path));
    await markSwept(workspace.graph, vacated, leftover);
  }
}
