import { CrossPollinateError } from "../error.ts";
import { within } from "./disk.ts";
import { command, refusal } from "./errors.ts";
import { followMoves, isLastCopy, type Removed, retire } from "./follow.ts";
import { commit, fileById, type StoredFile } from "./graph/files.ts";
import type { Vacated } from "./graph/vacated.ts";
import { clearWay, install, readExactly, readLocal, receiving, setExecutable } from "./local-files.ts";
import { keepsModes, type NodeFolder, pathsInFolder } from "./node-folders.ts";
import { cachingHash, settingBase } from "./registry.ts";
import { openRemote, type Remote, requireRoute } from "./remotes/index.ts";
import { type RemoteFile, readRemote } from "./remotes/transfers.ts";
import {
  compare,
  mergedMode,
  placeOf,
  requireRoom,
  type Target,
  type Transferred,
  targetAt,
  transferred,
  versionPath,
} from "./target.ts";
import { unlessFolder } from "./vacate.ts";
import type { Workspace } from "./workspace.ts";

export function pathToPull({ node }: NodeFolder, { remote_path }: Pick<StoredFile, "remote_path">): string {
  const [path] = pathsInFolder(node, [remote_path]);
  if (path) return path;
  throw refusal(`the graph's path ${remote_path} is not a safe one in the node's folder, so it is not pulled.`);
}

/** Bytes that are not the ones expected. */
class Mismatch extends CrossPollinateError {}

/** Brings the remote's file at `path` into the mirror, or follows its move or deletion. It writes nothing on the remote. */
export async function pull(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  path: string,
  force: boolean,
): Promise<Transferred | Removed> {
  try {
    return await attempt(workspace, nodeFolder, path, { force, trustsStamp: true });
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    return attempt(workspace, nodeFolder, path, { force, trustsStamp: false });
  }
}

/** A stamp that the graph knows spares reading the file twice. */
async function look(
  remote: Remote,
  { stored, remote_path }: Target,
  trustsStamp: boolean,
): Promise<RemoteFile | undefined> {
  const stamp = trustsStamp ? stored?.remote_stamp : null;
  if (stored && stamp && stamp === (await remote.stamp(remote_path))) return { ...stored, stamp };
  return readRemote(remote, remote_path);
}

async function attempt(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  path: string,
  { force, trustsStamp }: { force: boolean; trustsStamp: boolean },
): Promise<Transferred | Removed> {
  const first = await targetAt(workspace, nodeFolder, path);
  const remoteName = first.stored?.remote_name ?? (await requireRoute(workspace, nodeFolder.node));
  const remote = await openRemote(workspace, remoteName);
  const seen = await look(remote, first, trustsStamp).catch((error) =>
    first.vacated ? unlessFolder(error) : Promise.reject(error),
  );
  if (!compare(first, undefined, seen?.hash).is_on_remote) {
    if (first.vacated) return pullDeparture(workspace, nodeFolder, first, first.vacated, force);
    throw refusal(`${path} is not on the remote ${remote.name}. Check the path.`);
  }
  await requireRoom(workspace, nodeFolder, first);
  const { target, moved_from } = await followMoves(workspace, nodeFolder, first);
  const displaced = clearWay(nodeFolder, path, force);
  const file = within(nodeFolder.local_path, path);
  const local = await readLocal(file);
  const { may_pull, may_store, remote_is_behind } = compare(target, local?.hash, seen?.hash);
  if (!may_pull && !force) throw unstored(file, may_store ? undefined : MERGE);

  const stored = await newest(workspace, remote, target, remote_is_behind ? undefined : seen);
  const mode = keepsModes(nodeFolder) ? mergedMode(target, may_pull ? local?.executable : undefined) : null;
  const hasNewBytes = local?.hash !== stored.hash;
  let kept: string | undefined;
  if (hasNewBytes) {
    const source = remote_is_behind ? await versionOf(remote, target) : target.remote_path;
    const keep = !may_pull || (local !== undefined && (await isLastCopy(workspace, nodeFolder, target, local, stored)));
    kept = await receiving(nodeFolder, remote.read(source), async (incoming) => {
      if (incoming.hash === stored.hash) {
        return install(nodeFolder, incoming, { path, seen: local, keep, executable: mode ?? undefined });
      }
      const cause = `${source} on the remote ${remote.name} does not match its hash, so it was not pulled`;
      throw new Mismatch("action", `${cause}. Run again, or store it again from a device that has it.`);
    });
  } else if (mode !== null) setExecutable(file, mode);
  const changed = hasNewBytes || moved_from !== null || (mode !== null && mode !== local?.executable);
  const stamp = changed ? null : (local?.lastingStamp ?? null);
  await workspace.registry.batch([
    settingBase(target, stored.hash, Boolean(stored.executable), stored),
    cachingHash(target, stamp, stored.hash),
  ]);
  return { ...transferred(stored, path, file), changed, moved_from, kept_local: kept ?? displaced };
}

const MERGE = "The remote's has changed too. Pull it with --force, merge from the kept copy, and then store it.";

const unstored = (file: string, remedy = "Store it, or pull with --force, which keeps a copy."): Error =>
  refusal(`conflict: ${file} has changes that are not stored, so it was left alone. ${remedy}`);

/** Pulls a path that its file has left. */
async function pullDeparture(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  target: Target,
  { file_id }: Vacated,
  force: boolean,
): Promise<Transferred | Removed> {
  const { path } = target;
  const local = await readExactly(nodeFolder, path);
  if (local && local.hash !== target.base && !force) throw unstored(within(nodeFolder.local_path, path));
  const moved = await fileById(workspace.graph, file_id);
  if (moved && (!local || local.hash === target.base)) {
    // A conflict at the new path is no reason to keep the old one, which goes first.
    return pull(workspace, nodeFolder, pathToPull(nodeFolder, moved), false);
  }
  if (local) return retire(workspace, nodeFolder, target, file_id, local);
  throw refusal(`${path} was deleted. ${command("restore", nodeFolder.node.sync_key, path)} brings it back.`);
}

/** The graph's row. A file that a person put on the remote, or edited there, first becomes its next revision. */
async function newest({ graph }: Workspace, remote: Remote, target: Target, seen?: RemoteFile): Promise<StoredFile> {
  let { stored } = target;
  if (seen && seen.hash !== stored?.hash) {
    const file = { id: stored?.id ?? crypto.randomUUID(), executable: stored?.executable ?? null };
    const revision = { hash: seen.hash, size: seen.size, version_id: null, version_name: null, replaced_hashes: null };
    const place = { ...placeOf(target), remote_name: remote.name, remote_stamp: seen.stamp };
    stored = await commit(graph, stored, { ...file, ...place, ...revision }, { kind: "edited_on_remote" });
  }
  if (stored) return stored;
  throw refusal(`${target.path} was stored by someone else during this pull. Run again.`);
}

async function versionOf(remote: Remote, { root, path, stored }: Target): Promise<string> {
  const version = stored && versionPath(root, stored);
  if (version && (await remote.stamp(version)) !== undefined) return version;
  throw refusal(
    `${path} is missing on the remote ${remote.name}. Store it again from a device that has it. ` +
      "If none does, restore an earlier version with --force, or delete it.",
  );
}
