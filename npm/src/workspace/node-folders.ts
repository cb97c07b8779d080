import { basename, dirname, join, sep } from "node:path";
import type { InStatement } from "@libsql/client";
import type { Node } from "../generated/workspace.ts";
import { ask } from "./core.ts";
import { below, isExecutable, realPath, statsOf } from "./disk.ts";
import { command, refusal } from "./errors.ts";
import { listNodes } from "./graph/nodes.ts";
import { noticeNewcomers } from "./newcomers.ts";
import { absolutePath } from "./settings.ts";
import type { Workspace } from "./workspace.ts";

/** A node's folder on this device. Users call it a mirror; in code, that word is Lore's. */
export interface NodeFolder {
  node: Node;
  /** As registered. The folder may have been deleted since. */
  local_path: string;
  server_url: string;
}

/** A row of the registry, of this graph or another. */
export interface Registration {
  node_id: string;
  graph_id: string;
  local_path: string;
  server_url: string;
}

export function registrations({ registry }: Workspace): Promise<Registration[]> {
  return registry.all("SELECT * FROM local_mirrors ORDER BY local_path");
}

/**
 * This device's mirrors. Those of purged nodes are skipped, and their rows cleaned up. A node that is `absent` was never
 * purged, as after the graph was restored from a backup, so its rows stay.
 */
export async function readNodeFolders(workspace: Workspace): Promise<{ known: NodeFolder[]; absent: Registration[] }> {
  const { graph, graphId, registry } = workspace;
  // Read first, so that a node that is created and mirrored meanwhile cannot look absent.
  const rows = (await registrations(workspace)).filter(({ graph_id }) => graph_id === graphId);
  const nodes = new Map((await listNodes(graph)).map((node) => [node.id, node]));
  const known: NodeFolder[] = [];
  const absent: Registration[] = [];
  for (const row of rows) {
    const node = nodes.get(row.node_id);
    if (node) known.push({ node, local_path: row.local_path, server_url: row.server_url });
    else if (!(await graph.first("SELECT 1 FROM retired_keys WHERE node_id = ?", row.node_id))) absent.push(row);
    // The answer is right without the cleanup, which the next reader tries again.
    else await registry.batch(forgetting(row.node_id)).catch(() => {});
  }
  return { known, absent };
}

export const listNodeFolders = async (workspace: Workspace): Promise<NodeFolder[]> =>
  (await readNodeFolders(workspace)).known;

export function forgetting(nodeId: string): InStatement[] {
  const tables = ["local_mirrors", "file_state", "remote_stat"];
  return tables.map((table) => ({ sql: `DELETE FROM ${table} WHERE node_id = ?`, args: [nodeId] }));
}

export function folderOf(nodeFolders: NodeFolder[], node: Node): NodeFolder | undefined {
  return nodeFolders.find((nodeFolder) => nodeFolder.node.id === node.id);
}

export async function requireRegistered(workspace: Workspace, node: Node): Promise<NodeFolder> {
  const nodeFolder = folderOf(await listNodeFolders(workspace), node);
  if (nodeFolder) return nodeFolder;
  throw refusal(`${node.name} has no mirror on this device. Run ${command("mirror", node.sync_key)}.`);
}

/** A mirror that files can be moved in and out of. */
export async function requireNodeFolder(workspace: Workspace, node: Node): Promise<NodeFolder> {
  const nodeFolder = await requireRegistered(workspace, node);
  if (isMissing(nodeFolder))
    throw refusal(`the mirror of ${node.name} is missing at ${nodeFolder.local_path}. ${remedyForMissing(node)}`);
  await noticeNewcomers(workspace, nodeFolder);
  return nodeFolder;
}

/** The folder itself may be left: as a mount point, or around the mirrors of an organization's nodes. */
export function isMissing({ node, local_path }: Omit<NodeFolder, "server_url">): boolean {
  return !ask({ call: "layout", node }).sections.some((section) => statsOf(join(local_path, section)));
}

export const remedyForMissing = ({ sync_key }: Node): string =>
  `Mount its disk, or run ${command("mirror", sync_key)}, with --path DIR if you have moved it.`;

/** Windows has no executable bit, and on some mounts every file has it, as the config that we wrote then shows. */
export function keepsModes({ local_path }: NodeFolder): boolean {
  const config = statsOf(join(local_path, ".mcp.json"));
  return process.platform !== "win32" && !(config?.isFile() && isExecutable(config));
}

/** The innermost mirror that holds a real path, as a project's lies in its organization's. */
export function folderAround<Folder extends { local_path: string }>(
  folders: Folder[],
  path: string,
): Folder | undefined {
  const around = folders.filter(({ local_path }) => below(local_path, path) !== undefined);
  return around.sort((a, b) => b.local_path.length - a.local_path.length)[0];
}

export const rootOf = (node: Node): string => ask({ call: "layout", node }).root;

/** Each remote path as a path in the node's mirror; null for one that would lead out of it. */
export function pathsInFolder(node: Node, remotePaths: string[]): (string | null)[] {
  return ask({ call: "paths_in_mirror", root: rootOf(node), remote_paths: remotePaths });
}

export function localPathOf(nodeFolder: NodeFolder | undefined, path: string | null): string | null {
  return nodeFolder && path ? join(nodeFolder.local_path, path) : null;
}

export const startsInSection = (typed: string): boolean => /^(wip|outputs|resources)(\/|$)/.test(withSlashes(typed));

const withSlashes = (typed: string): string => typed.replaceAll(sep, "/");

/** Takes a path from the mirror, as `status` prints it, or one from the folder `from` that leads into the mirror. */
export function pathInMirror(nodeFolder: NodeFolder | undefined, typed: string, from = nodeFolder?.local_path): string {
  const path = withSlashes(typed);
  if (!nodeFolder || startsInSection(path)) return path;
  const file = absolutePath(typed, from);
  // The last name stays as typed: it may be a new spelling of one that exists.
  const inside = below(nodeFolder.local_path, join(realPath(dirname(file)), basename(file)));
  return inside ? inside + (path.endsWith("/") ? "/" : "") : path;
}
