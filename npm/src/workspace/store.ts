// Decides what a store means, and brings the file into the mirror. `publish.ts` takes it from there.

import { basename, dirname, join } from "node:path";
import type { FileStatus } from "../generated/workspace.ts";
import { readChunks } from "./bytes.ts";
import { ask } from "./core.ts";
import { below, realPath, within } from "./disk.ts";
import { refusal } from "./errors.ts";
import { followMoves, isLastCopy } from "./follow.ts";
import { HandChanges } from "./hand-changes.ts";
import {
  clearWay,
  install,
  type LocalFile,
  readExactly,
  readLocal,
  receiving,
  removeLocal,
  setExecutable,
} from "./local-files.ts";
import { keepsModes, type NodeFolder } from "./node-folders.ts";
import { type Inspected, inspect, mayStore, publish, unseen } from "./publish.ts";
import { cachingHash, forgetPath, settingBase } from "./registry.ts";
import { openRemote, requireRoute } from "./remotes/index.ts";
import { surveyMirror } from "./status.ts";
import { isStored, mergedMode, requireRoom, type Target, type Transferred, targetAt, transferred } from "./target.ts";
import { recordDeletion, recordMove, sweep } from "./vacate.ts";
import type { Workspace } from "./workspace.ts";

export interface StoreRequest {
  /** Absolute. */
  file: string;
  status?: FileStatus;
  subpath?: string;
  force: boolean;
  /** Spares each of many stores a look through the mirror. */
  changes?: HandChanges;
}

/** Bytes on this device that are to be stored. */
export interface Source {
  file: string;
  content: LocalFile;
  /** Undefined where the disk does not say. */
  executable: boolean | undefined;
  force: boolean;
  /** With a restore, the file that they belonged to. */
  restores?: string;
}

export interface Stored extends Transferred {
  /** Stored files that were missing from the mirror and in this one's way, and so were deleted. */
  deleted: string[];
}

export async function store(workspace: Workspace, nodeFolder: NodeFolder, request: StoreRequest): Promise<Stored> {
  const { force, status = null, subpath = null } = request;
  const { file, inside } = locate(nodeFolder, request.file);
  const { path } = ask({ call: "destination", name: basename(file), inside: inside ?? null, status, subpath });
  const content = await readLocal(file);
  if (content === undefined) throw refusal(`${request.file} does not exist. Check the path.`);
  const source = { file, content, executable: keepsModes(nodeFolder) ? content.executable : undefined, force };
  await sweep(workspace, nodeFolder.node);

  const own = isPlace(inside) ? inside : undefined;
  const { movedFrom, deleted } = await recordHandChanges(workspace, nodeFolder, own, request.changes);
  const target = await targetAt(workspace, nodeFolder, path);
  if (
    movedFrom &&
    own === path &&
    isStored(target) &&
    target.base === content.hash &&
    target.stored.hash !== content.hash
  ) {
    // Only moved here, and edited elsewhere. The next pull brings the edit.
    return { ...transferred(target.stored, path, file), changed: true, moved_from: movedFrom, deleted };
  }
  const origin =
    own === undefined
      ? status && (await earlierStage(workspace, nodeFolder, target, content))
      : own !== path && (await targetAt(workspace, nodeFolder, own));
  const stored = await put(workspace, nodeFolder, target, source, origin || undefined);
  const moved_from = movedFrom ?? stored.moved_from;
  return { ...stored, changed: stored.changed || moved_from !== null, moved_from, deleted };
}

/** Whether a file may sync where it lies. */
function isPlace(path: string | undefined): boolean {
  return ask({ call: "paths_in_mirror", root: "", remote_paths: [path ?? ""] })[0] !== null;
}

/** The real file, and its path in the mirror if it lies there. A link in the mirror is not followed. */
function locate({ local_path }: NodeFolder, typed: string): { file: string; inside: string | undefined } {
  for (const spelling of [typed, join(realPath(dirname(typed)), basename(typed))]) {
    const path = below(local_path, spelling);
    if (path) within(local_path, path);
  }
  const file = realPath(typed);
  return { file, inside: below(local_path, file) };
}

async function recordHandChanges(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  path: string | undefined,
  known: HandChanges | undefined,
): Promise<{ movedFrom: string | undefined; deleted: string[] }> {
  if (path === undefined || (!known && (await targetAt(workspace, nodeFolder, path)).stored)) {
    return { movedFrom: undefined, deleted: [] };
  }
  const isResource = ask({ call: "place", path }).status === "resource";
  const changes =
    known ?? new HandChanges(workspace, nodeFolder, await surveyMirror(workspace, nodeFolder, isResource));
  await changes.recordFor(path);
  return { movedFrom: changes.origins.get(path), deleted: changes.deleted.splice(0) };
}

/**
 * The stored file that one from outside takes over from, as it is given another status: the same bytes, or the draft of
 * an output. A namesake with changes on either side is another file.
 */
async function earlierStage(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  target: Target,
  content: LocalFile,
): Promise<Target | undefined> {
  for (const path of target.counterparts) {
    const other = await targetAt(workspace, nodeFolder, path);
    if (!isStored(other)) continue;
    const isDraft = target.status === "output" && other.status === "wip" && other.base === other.stored.hash;
    if (!isDraft && other.stored.hash !== content.hash) continue;
    const local = await readExactly(nodeFolder, path);
    if (!local || local.hash === other.base || local.hash === content.hash) return other;
  }
  return undefined;
}

/** Stores `source` at `target`. The file at `origin` is the same one, and leaves its path. */
export async function put(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  wanted: Target,
  source: Source,
  origin?: Target,
): Promise<Transferred> {
  const { node, local_path } = nodeFolder;
  const { content, force, restores } = source;
  const { path } = wanted;
  const file = within(local_path, path);
  await requireRoom(workspace, nodeFolder, wanted);
  const isFromOutside = source.file !== file && origin === undefined;
  const { target } = isFromOutside ? await followMoves(workspace, nodeFolder, wanted) : { target: wanted };
  const look = async (at: Target, remoteName?: string): Promise<Inspected> => {
    const name = at.stored?.remote_name ?? remoteName ?? (await requireRoute(workspace, node));
    const inspected = await inspect(await openRemote(workspace, name), node, at);
    if (force || mayStore(inspected, content)) return inspected;
    throw unseen(inspected);
  };
  let present = await look(target, origin?.stored?.remote_name);
  if (origin?.stored) await look(origin);
  const kept_local = source.file === file ? null : await copyIn(workspace, nodeFolder, present, source);

  const isMove = origin !== undefined && isStored(origin) && !target.stored && !present.seen;
  if (isMove) {
    await recordMove(workspace, nodeFolder, origin, target);
    present = await look(await targetAt(workspace, nodeFolder, path));
  }
  const executable = restores ? (source.executable ?? null) : mergedMode(present.target, source.executable);
  const newId = restores ?? crypto.randomUUID();
  const upload = { file, content, executable, kind: restores ? "restored" : "stored", newId } as const;
  const { stored, changed, kept } = await publish(workspace, present, upload);

  if (keepsModes(nodeFolder) && executable !== null) setExecutable(file, executable);
  await workspace.registry.batch([
    settingBase(target, content.hash, Boolean(executable), stored),
    cachingHash(target, source.file === file ? content.lastingStamp : null, content.hash),
  ]);
  // On some systems, two spellings are one file.
  if (origin && origin.key !== target.key) {
    if (!isMove && isStored(origin)) await recordDeletion(workspace, node, origin, { local: content.hash, force });
    const left = await readExactly(nodeFolder, origin.path);
    if (left && [content.hash, origin.base].includes(left.hash)) removeLocal(nodeFolder, origin.path, left, false);
    await forgetPath(workspace.registry, origin);
  }
  const kept_remote = mayStore(present, content) ? null : kept;
  return {
    ...transferred(stored, path, file),
    changed,
    moved_from: origin?.stored ? origin.path : null,
    kept_local,
    kept_remote,
  };
}

/** Gives the place of the file that had to be kept. */
function copyIn(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  present: Inspected,
  source: Source,
): Promise<string | null> {
  const { target } = present;
  const { path, base, stored } = target;
  const { content, force } = source;
  const executable = keepsModes(nodeFolder) ? source.executable : undefined;
  return receiving(nodeFolder, readChunks(source.file), async (incoming) => {
    if (incoming.hash !== content.hash) throw refusal(`${source.file} was edited during the transfer. Run again.`);
    const displaced = clearWay(nodeFolder, path, force);
    const file = within(nodeFolder.local_path, path);
    const seen = await readLocal(file);
    if (seen?.hash === content.hash) return null;
    const isEdited = seen !== undefined && seen.hash !== base;
    if (isEdited && !force) {
      throw refusal(`${file} has changes that are not stored. Store it first, or use force, which keeps a copy.`);
    }
    // What the remote holds becomes a version as it is replaced.
    const isOnlyHere = seen && stored && seen.hash !== present.seen?.hash;
    const keep = isEdited || Boolean(isOnlyHere && (await isLastCopy(workspace, nodeFolder, target, seen, stored)));
    return install(nodeFolder, incoming, { path, seen, keep, executable }) ?? displaced;
  });
}
