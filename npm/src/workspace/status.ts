import { sep } from "node:path";
import type { InStatement } from "@libsql/client";
import type { FileState, FileSurvey, Listing, NodeLayout, Skipped, SurveyedFile } from "../generated/workspace.ts";
import { ask } from "./core.ts";
import { localStamp, walk, within } from "./disk.ts";
import { filesOf } from "./graph/files.ts";
import { noticeNewcomers } from "./newcomers.ts";
import { isMissing, keepsModes, type NodeFolder } from "./node-folders.ts";
import { cachingHash, settingBase } from "./registry.ts";
import { openRemote, type Remote, routeOf } from "./remotes/index.ts";
import type { Workspace } from "./workspace.ts";

/** How long a remote file's hash is trusted under a stamp that the graph does not know, unless that stamp is a checksum. */
const REMOTE_STAT_MS = 60 * 60 * 1000;

export interface FileReport extends SurveyedFile {
  node_id: string;
  local_path: string;
}

export interface Status {
  files: FileReport[];
  counts: Record<FileState, number>;
  skipped: (Skipped & { node_id: string })[];
  /** The mirrors whose folder is not there. None of their files is listed. */
  missing: { node_id: string; local_path: string }[];
  /** How many files had to be read. */
  rehashed: number;
}

/** The mirror, or one of the node's remotes. */
interface Side {
  table: Uint8Array;
  hashes: Listing["hashes"];
  remote?: Remote;
}

const listingOf = ({ table, hashes }: Side): Listing => ({ size: table.length, hashes });

export interface Reach {
  /** Also list the files that were never stored. */
  discover?: boolean;
  /** Even those in `resources/`. */
  resources?: boolean;
}

const STATES = [
  "clean",
  "to_push",
  "to_pull",
  "conflict",
  "new_local",
  "new_remote",
  "deleted_locally",
  "moved_locally",
  "to_remove",
] as const satisfies FileState[];

/** Changes nothing but this device's registry. */
export async function status(
  workspace: Workspace,
  nodeFolders: NodeFolder[],
  { discover = true, resources = false }: Reach = {},
): Promise<Status> {
  const counts = Object.fromEntries(STATES.map((state) => [state, 0])) as Status["counts"];
  const report: Status = { files: [], counts, skipped: [], missing: [], rehashed: 0 };
  for (const nodeFolder of nodeFolders) {
    const node_id = nodeFolder.node.id;
    if (isMissing(nodeFolder)) {
      report.missing.push({ node_id, local_path: nodeFolder.local_path });
      continue;
    }
    const { files, skipped, rehashed } = await survey(
      workspace,
      nodeFolder,
      await remotesOf(workspace, nodeFolder),
      resources,
    );
    for (const { file_id, path, state, moved_from } of files) {
      if (file_id === null && !discover) continue;
      const local_path = nodeFolder.local_path + sep + (sep === "/" ? path : path.replaceAll("/", sep));
      report.files.push({ file_id, node_id, path, local_path, state, moved_from });
      counts[state]++;
    }
    for (const file of skipped) report.skipped.push({ node_id, ...file });
    report.rehashed += rehashed;
  }
  return report;
}

/** Asks no remote, so it shows only what was moved or deleted in the mirror. */
export async function surveyMirror(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  resources = false,
): Promise<SurveyedFile[]> {
  return (await survey(workspace, nodeFolder, [], resources)).files;
}

async function survey(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  remoteNames: string[],
  new_resources: boolean,
): Promise<FileSurvey & { rehashed: number }> {
  const { registry } = workspace;
  const node_id = nodeFolder.node.id;
  const layout = ask({ call: "layout", node: nodeFolder.node });
  const { root, sections } = layout;
  const { stored, states, vacated, remotes } = await otherSides(workspace, nodeFolder, layout, remoteNames);
  const { table, skipped: unlisted } = walk(nodeFolder.local_path, sections, localStamp);
  const skipped = unlisted.filter(({ path }) => new_resources || !/^resources(\/|$)/.test(path));
  const local: Side = { table, hashes: [] };

  const tables = Buffer.concat([stored, states, vacated, ...[local, ...remotes.values()].map(({ table }) => table)]);
  const sizes = { stored_size: stored.length, states_size: states.length, vacated_size: vacated.length };
  const facts = { root, ...sizes, keeps_modes: keepsModes(nodeFolder), new_resources };
  const classify = (): FileSurvey => {
    const listings = [...remotes].map(([name, side]): [string, Listing] => [name, listingOf(side)]);
    return ask({ call: "survey", index: { ...facts, local: listingOf(local), remotes: listings } }, tables);
  };
  let found = classify();
  const rehashed = found.unhashed.length;
  const notes: InStatement[] = [];
  for (const [name, path, stamp] of found.unhashed) {
    const side = name === null ? local : (remotes.get(name) as Side);
    const { hash, note } = await hashOf(nodeFolder, side, { root, path, stamp });
    side.hashes.push([path, stamp, hash]);
    notes.push(note);
  }
  if (rehashed > 0) found = classify();
  const rows = found.agreed.length > 0 ? await filesOf(workspace.graph, nodeFolder.node) : [];
  const byPath = new Map(rows.map((row) => [row.remote_path, row]));
  const agreed = found.agreed.map(([path, hash, executable]) =>
    settingBase({ node_id, path }, hash, executable, byPath.get(`${root}/${path}`)),
  );
  await registry.batch([...notes, ...agreed]);
  return { ...found, skipped: [...skipped, ...found.skipped], rehashed };
}

/** What the graph, the registry and the remotes hold. */
async function otherSides(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  { root, sections }: NodeLayout,
  remoteNames: string[],
): Promise<Record<"stored" | "states" | "vacated", Uint8Array> & { remotes: Map<string, Side> }> {
  const { graph, registry } = workspace;
  const { id } = nodeFolder.node;
  const storedFields = ["id", "remote_name", "hash", "replaced_hashes", "remote_stamp", "executable", "remote_path"];
  const stored = await graph.table(storedFields, "files WHERE node_id = ?", id);
  const vacated = await graph.table(
    ["file_id", "leftover_hashes", "remote_path"],
    "vacated_paths WHERE node_id = ?",
    id,
  );
  // After the graph is read, so that it misses no file of those.
  await noticeNewcomers(workspace, nodeFolder);
  const stateFields = ["base_hash", "stamp", "nullif(hash, base_hash)", "base_executable", "path"];
  const states = await registry.table(stateFields, "file_state WHERE node_id = ?", id);
  const remotes = new Map<string, Side>();
  for (const name of remoteNames) {
    const remote = await openRemote(workspace, name);
    const hashes = await recentHashes(workspace, id, name);
    remotes.set(name, { remote, table: await remote.list(root, sections), hashes });
  }
  return { stored, states, vacated, remotes };
}

async function recentHashes({ registry }: Workspace, nodeId: string, remote: string): Promise<Listing["hashes"]> {
  const sql =
    "SELECT path, stamp, hash FROM remote_stat WHERE node_id = ? AND remote_name = ? AND (checked_at > ? OR stamp LIKE '% md5:%')";
  const since = Date.now() - REMOTE_STAT_MS;
  const rows = await registry.all<{ path: string; stamp: string; hash: string }>(sql, nodeId, remote, since);
  return rows.map(({ path, stamp, hash }) => [path, stamp, hash]);
}

/** The routed remote first, then any other that holds a file of the node. */
async function remotesOf(workspace: Workspace, { node }: NodeFolder): Promise<string[]> {
  const routed = await routeOf(workspace, node);
  const sql =
    "SELECT name FROM remotes WHERE name IS NOT ? AND EXISTS (SELECT 1 FROM files WHERE node_id = ? AND remote_name = name)";
  const others = await workspace.graph.all<{ name: string }>(sql, routed, node.id);
  return [...(routed === null ? [] : [routed]), ...others.map(({ name }) => name)];
}

/** Reads a file, and gives the statement that spares the next run from doing so. */
async function hashOf(
  { node, local_path }: NodeFolder,
  { remote }: Side,
  { root, path, stamp }: { root: string; path: string; stamp: string },
): Promise<{ hash: string; note: InStatement }> {
  // Loaded late, as a run with nothing to hash is quicker without `node:crypto`.
  if (remote) {
    const { hash } = await (await import("./bytes.ts")).digest(remote.read(`${root}/${path}`));
    const sql = "INSERT OR REPLACE INTO remote_stat VALUES (?, ?, ?, ?, ?, ?)";
    return { hash, note: { sql, args: [node.id, remote.name, path, stamp, hash, Date.now()] } };
  }
  const { hash = "", lastingStamp = null } =
    (await (await import("./local-files.ts")).readLocal(within(local_path, path))) ?? {};
  return { hash, note: cachingHash({ node_id: node.id, path }, lastingStamp, hash) };
}
