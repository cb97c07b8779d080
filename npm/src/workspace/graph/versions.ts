import type { Node } from "../../generated/workspace.ts";
import type { Database } from "../database.ts";
import type { Change, StoredFile } from "./files.ts";

/** Some bytes of a file, and where their lasting copy is. */
export type Contents = Pick<StoredFile, "remote_path" | "hash" | "size" | "version_id" | "version_name">;

export interface Version extends Contents, Pick<StoredFile, "node_id" | "remote_name" | "executable"> {
  /** Unique in the graph. */
  version: number;
  file_id: string;
  /** `found` bytes lay on the remote with no record. `earlier` ones did too, and are older than the file's records. */
  change: Change["kind"] | "found" | "earlier";
  author: string | null;
  at: string;
}

export const isCommitted = ({ change }: Version): boolean => change !== "found" && change !== "earlier";

/** Newest first. */
export function versionsOf(graph: Database, node: Node): Promise<Version[]> {
  return graph.all("SELECT * FROM file_versions WHERE node_id = ? ORDER BY change = 'earlier', version DESC", node.id);
}

/** Oldest first. */
export function versionsOfFile(graph: Database, fileId: string): Promise<Version[]> {
  return graph.all("SELECT * FROM file_versions WHERE file_id = ? ORDER BY version", fileId);
}

export function versionsWith(graph: Database, node: Node, hash: string): Promise<Version[]> {
  return graph.all(
    "SELECT * FROM file_versions WHERE node_id = ? AND hash = ? AND version_id IS NOT NULL",
    node.id,
    hash,
  );
}

export async function isErased(graph: Database, fileId: string): Promise<boolean> {
  return (await graph.first("SELECT 1 FROM erased_files WHERE file_id = ?", fileId)) !== undefined;
}

export async function markErased(graph: Database, fileIds: string[]): Promise<void> {
  await graph.batch(fileIds.map((id) => ({ sql: "INSERT OR IGNORE INTO erased_files VALUES (?)", args: [id] })));
}

export type FoundVersion = Omit<Version, "version" | "author" | "executable">;

export function addVersion(graph: Database, found: FoundVersion): Promise<void> {
  const columns = Object.keys(found);
  const sql = `INSERT INTO file_versions (${columns}) SELECT ${columns.map(() => "?")}
    WHERE NOT EXISTS (SELECT 1 FROM file_versions WHERE file_id = ? AND version_id = ?)`;
  return graph.run(sql, ...Object.values(found), found.file_id, found.version_id);
}

/** Gives a new lasting copy to the versions that have its bytes and lack one, or else makes it a version. */
export async function recordCopy(graph: Database, copy: FoundVersion, lostId: string | null): Promise<void> {
  const sql = `UPDATE file_versions SET version_id = ?, version_name = ?
    WHERE file_id = ? AND hash = ? AND (version_id IS NULL OR version_id = ?)`;
  await graph.run(sql, copy.version_id, copy.version_name, copy.file_id, copy.hash, lostId);
  await addVersion(graph, copy);
}

export async function dropVersions(graph: Database, versions: Version[]): Promise<void> {
  await graph.batch(
    versions.map(({ version }) => ({ sql: "DELETE FROM file_versions WHERE version = ?", args: [version] })),
  );
}
