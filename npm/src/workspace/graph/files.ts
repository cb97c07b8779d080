import type { InStatement } from "@libsql/client";
import type { FileStatus, Node, SyncPath } from "../../generated/workspace.ts";
import type { Database } from "../database.ts";
import { author } from "../settings.ts";
import { now } from "./nodes.ts";

export interface StoredFile {
  id: string;
  node_id: string;
  remote_name: string;
  remote_path: string;
  path_key: string;
  status: FileStatus;
  hash: string;
  size: number;
  /** Null if no device has said. */
  executable: number | null;
  revision: number;
  /** Names the last change, so that of two simultaneous ones only one is made. */
  change_id: string;
  /** The change that brought it to this path. Null if that was before an upgrade. */
  arrival: string | null;
  /** Names the lasting copy on the remote. Null for bytes that a person put there. */
  version_id: string | null;
  /** The name of that copy, if the file has been moved since. */
  version_name: string | null;
  /** What this revision replaces at the remote path, with spaces between. Anything else there is a person's edit. */
  replaced_hashes: string | null;
  /** The remote file's, once it held this revision. */
  remote_stamp: string | null;
  updated_at: string;
}

export type Revision = Omit<StoredFile, "revision" | "change_id" | "arrival" | "updated_at">;

export interface Change {
  kind: "stored" | "restored" | "edited_on_remote" | "moved" | "deleted";
  /** With a move or deletion, the hashes that may still lie at the old path on the remote. */
  leftover?: string;
}

export function fileById(graph: Database, id: string): Promise<StoredFile | undefined> {
  return graph.first("SELECT * FROM files WHERE id = ?", id);
}

/** Also finds one whose name differs in letter case or Unicode form. */
export function fileAt(graph: Database, node: Node, { key }: SyncPath): Promise<StoredFile | undefined> {
  return graph.first("SELECT * FROM files WHERE node_id = ? AND path_key = ?", node.id, key);
}

export function filesOf(graph: Database, node: Node): Promise<StoredFile[]> {
  return graph.all("SELECT * FROM files WHERE node_id = ? ORDER BY remote_path", node.id);
}

/** For a path and each folder around it, the remote path of one file that is there or in it. */
export async function filesAlong(graph: Database, node: Node, { key }: SyncPath): Promise<string[]> {
  const names = key.split("/");
  const starts = names.map((_, index) => names.slice(0, index + 1).join("/")).slice(1);
  const where = (test: string): string =>
    `SELECT * FROM (SELECT remote_path FROM files WHERE node_id = ? AND ${test} LIMIT 1)`;
  // `0` is the character after `/`.
  const sql = `${where("path_key = ?")} UNION ALL ${where("path_key > ? AND path_key < ?")}`;
  const found = await Promise.all(
    starts.map((start) => graph.all<StoredFile>(sql, node.id, start, node.id, `${start}/`, `${start}0`)),
  );
  return found.flat().map(({ remote_path }) => remote_path);
}

/**
 * Makes `next` the file's revision, unless another has followed `last`, or another file has taken the path.
 * The file's history and the path that it leaves are recorded in the same step.
 */
export async function commit(
  graph: Database,
  last: StoredFile | undefined,
  next: Revision,
  { kind, leftover }: Change,
): Promise<StoredFile | undefined> {
  const change_id = crypto.randomUUID();
  const arrival = last?.remote_path === next.remote_path ? last.arrival : change_id;
  const row = { ...next, revision: (last?.revision ?? 0) + 1, change_id, arrival, updated_at: now() };
  const [columns, values] = [Object.keys(row), Object.values(row)];
  const swap = last
    ? `UPDATE OR IGNORE files SET ${columns.map((column) => `${column} = ?`)} WHERE id = ? AND change_id = ?`
    : `INSERT OR IGNORE INTO files (${columns}) VALUES (${columns.map(() => "?")})`;
  const ifSwapped = (start: string, args: (string | null)[], end = ""): InStatement => ({
    sql: `${start} FROM files WHERE id = ? AND change_id = ?${end}`,
    args: [...args, row.id, row.change_id],
  });
  const shared = "node_id, remote_name, remote_path, hash, size, executable, version_id, version_name";
  const vacate = "INSERT OR REPLACE INTO vacated_paths SELECT node_id, ?, ?, id, remote_name, ?";
  const [swapped] = await graph.batch<StoredFile>([
    { sql: `${swap} RETURNING *`, args: [...values, ...(last ? [last.id, last.change_id] : [])] },
    ifSwapped(
      `INSERT INTO file_versions (file_id, ${shared}, at, change, author) SELECT id, ${shared}, updated_at, ?, ?`,
      [kind, kind === "edited_on_remote" ? null : author()],
    ),
    ifSwapped("DELETE FROM vacated_paths WHERE node_id = ? AND remote_path = (SELECT remote_path", [row.node_id], ")"),
    ...(last && leftover !== undefined ? [ifSwapped(vacate, [last.remote_path, last.path_key, leftover])] : []),
    ...(kind === "deleted" ? [ifSwapped("DELETE", [])] : []),
  ]);
  return swapped?.[0];
}

export async function isLatest(graph: Database, { id, change_id }: StoredFile): Promise<boolean> {
  return (await fileById(graph, id))?.change_id === change_id;
}

export function recordStamp(graph: Database, { id, change_id }: StoredFile, stamp: string | null): Promise<void> {
  return graph.run("UPDATE files SET remote_stamp = ? WHERE id = ? AND change_id = ?", stamp, id, change_id);
}
