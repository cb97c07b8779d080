import type { Comparison, Node, SyncPath } from "../generated/workspace.ts";
import { ask } from "./core.ts";
import { fileAt, filesAlong, filesOf, type Revision, type StoredFile } from "./graph/files.ts";
import { type Vacated, vacatedAt } from "./graph/vacated.ts";
import type { Contents } from "./graph/versions.ts";
import { type NodeFolder, pathsInFolder, rootOf } from "./node-folders.ts";
import { type Base, baseOf, type NodePath } from "./registry.ts";
import type { Workspace } from "./workspace.ts";

/** One path of a node, with what the graph and the registry say of it. */
export interface Target extends SyncPath, NodePath, Base {
  root: string;
  remote_path: string;
  stored: StoredFile | undefined;
  vacated: Vacated | undefined;
}

export interface StoredTarget extends Target {
  stored: StoredFile;
}

export const isStored = (target: Target): target is StoredTarget => target.stored !== undefined;

/** Whether a file at this path in the mirror may be a private one, and no copy of the team's. */
export const mayBePrivate = ({ status, stored, base }: Target): boolean =>
  status === "resource" && (stored === undefined || base === null);

/** What became of one file in a store or pull. */
export interface Transferred {
  file_id: string;
  node_id: string;
  path: string;
  local_path: string;
  status: SyncPath["status"];
  remote_name: string;
  remote_path: string;
  hash: string;
  size: number;
  changed: boolean;
  moved_from: string | null;
  /** Where the bytes that were replaced by force are: a local path, and a path on the remote. */
  kept_local: string | null;
  kept_remote: string | null;
}

export async function targetAt(
  { graph, registry }: Workspace,
  { node }: Pick<NodeFolder, "node">,
  path: string,
): Promise<Target> {
  const place = ask({ call: "place", path });
  const root = rootOf(node);
  const nodePath = { node_id: node.id, path };
  const remote_path = `${root}/${path}`;
  const found = await fileAt(graph, node, place);
  const stored = found?.remote_path === remote_path ? found : undefined;
  const vacated = stored ? undefined : await vacatedAt(graph, node, remote_path);
  return { ...place, ...nodePath, root, remote_path, stored, vacated, ...(await baseOf(registry, nodePath)) };
}

/** The paths in a mirror of some rows of the graph, less any that would lead out of it. */
export function pathsOf(node: Node, rows: { remote_path: string }[]): string[] {
  return pathsInFolder(
    node,
    rows.map(({ remote_path }) => remote_path),
  ).flatMap((path) => path ?? []);
}

/** Refuses to add a path that some device could not hold beside the node's others, less those that are `leaving`. */
export async function requireRoom(
  { graph }: Workspace,
  { node }: NodeFolder,
  target: Target,
  leaving: string[] = [],
): Promise<void> {
  if (target.stored) return;
  const { path } = target;
  const samples = pathsInFolder(node, await filesAlong(graph, node, target)).flatMap((path) => path ?? []);
  if (ask({ call: "clashes", path, others: samples }).length === 0) return;
  const gone = new Set(leaving);
  const others = pathsOf(node, await filesOf(graph, node)).filter((other) => !gone.has(other));
  ask({ call: "check_new_path", path, others });
}

export function compare(
  { stored, vacated, base }: Target,
  local: string | undefined,
  remote: string | undefined,
): Comparison {
  const replaced = stored?.replaced_hashes ?? vacated?.leftover_hashes ?? null;
  const graph = { stored: stored?.hash ?? null, replaced, is_vacated: vacated !== undefined };
  return ask({ call: "compare", hashes: { local: local ?? null, base, ...graph, remote: remote ?? null } });
}

/** Whether the file is to be executable, given what it is here. Null if nothing says. */
export function mergedMode({ stored, baseIsExecutable }: Target, local: boolean | undefined): boolean | null {
  const recorded = stored?.executable ?? null;
  const modes = { local: local ?? null, base: baseIsExecutable, stored: recorded === null ? null : Boolean(recorded) };
  return ask({ call: "merge_modes", modes });
}

/** Where the lasting copy is on the remote, if one was made. */
export function versionPath(
  root: string,
  { version_id, version_name, remote_path }: Omit<Contents, "hash" | "size">,
): string | null {
  return version_id === null
    ? null
    : ask({ call: "version_path", root, version_id, path: version_name ?? remote_path });
}

export function placeOf(target: Target): Pick<Revision, "node_id" | "remote_path" | "path_key" | "status"> {
  return { node_id: target.node_id, remote_path: target.remote_path, path_key: target.key, status: target.status };
}

export function transferred(file: StoredFile, path: string, local_path: string): Transferred {
  const { id, node_id, status, remote_name, remote_path, hash, size } = file;
  const unchanged = { changed: false, moved_from: null, kept_local: null, kept_remote: null };
  return { file_id: id, node_id, path, local_path, status, remote_name, remote_path, hash, size, ...unchanged };
}
