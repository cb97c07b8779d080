// What only this device knows: where its mirrors and folder remotes are, and what it has seen of each file.

import type { InStatement } from "@libsql/client";
import { openDatabaseFile } from "../database/file.ts";
import type { Schema } from "../database/schema.ts";
import { Database } from "./database.ts";
import type { StoredFile } from "./graph/files.ts";
import { DEFAULT_PORT, registryPath } from "./settings.ts";

const REGISTRY_SCHEMA: Schema = {
  name: "workspace_registry",
  migrations: [
    [
      `CREATE TABLE local_mirrors (
        node_id TEXT PRIMARY KEY,
        graph_id TEXT NOT NULL,
        local_path TEXT NOT NULL,
        server_url TEXT NOT NULL
      )`,
      // `base_hash` is what was last stored or pulled. `hash` holds for as long as the file has `stamp`.
      `CREATE TABLE file_state (
        node_id TEXT NOT NULL,
        path TEXT NOT NULL,
        base_hash TEXT,
        stamp TEXT,
        hash TEXT,
        PRIMARY KEY (node_id, path)
      ) WITHOUT ROWID`,
      `CREATE TABLE remote_stat (
        node_id TEXT NOT NULL,
        remote_name TEXT NOT NULL,
        path TEXT NOT NULL,
        stamp TEXT NOT NULL,
        hash TEXT NOT NULL,
        checked_at INTEGER NOT NULL,
        PRIMARY KEY (node_id, remote_name, path)
      ) WITHOUT ROWID`,
      "CREATE TABLE remote_locations (remote_id TEXT PRIMARY KEY, location TEXT NOT NULL)",
      "CREATE TABLE scope_log (at TEXT NOT NULL, home_node_id TEXT, node_id TEXT NOT NULL, reason TEXT NOT NULL)",
      "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ],
    [
      "ALTER TABLE file_state ADD COLUMN base_executable INTEGER NOT NULL DEFAULT 0",
      "CREATE TABLE retired_tokens (hash TEXT PRIMARY KEY)",
      // The remotes whose replacement this device has been told of.
      "CREATE TABLE told_remotes (remote_id TEXT PRIMARY KEY)",
    ],
    // The stored file that the base is of, and its `arrival` then.
    ["ALTER TABLE file_state ADD COLUMN base_file_id TEXT", "ALTER TABLE file_state ADD COLUMN base_arrival TEXT"],
  ],
};

export async function openRegistry(): Promise<Database> {
  const path = registryPath();
  return new Database(await openDatabaseFile(path, [REGISTRY_SCHEMA], "PORTUNI_SYNC_DB"), path);
}

/** A file in a node's mirror. */
export interface NodePath {
  node_id: string;
  path: string;
}

/** What this device last stored or pulled at a path. */
export interface Base {
  base: string | null;
  baseIsExecutable: boolean;
  baseFileId: string | null;
}

export async function baseOf(registry: Database, { node_id, path }: NodePath): Promise<Base> {
  type Row = { base_hash: string | null; base_executable: number; base_file_id: string | null };
  const row = await registry.first<Row>("SELECT * FROM file_state WHERE node_id = ? AND path = ?", node_id, path);
  return {
    base: row?.base_hash ?? null,
    baseIsExecutable: Boolean(row?.base_executable),
    baseFileId: row?.base_file_id ?? null,
  };
}

export function settingBase(
  { node_id, path }: NodePath,
  hash: string | null,
  executable: boolean,
  file: StoredFile | undefined,
): InStatement {
  const sql = `INSERT INTO file_state (node_id, path, base_hash, base_executable, base_file_id, base_arrival)
    VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET base_hash = excluded.base_hash, base_executable = excluded.base_executable,
      base_file_id = excluded.base_file_id, base_arrival = excluded.base_arrival`;
  return { sql, args: [node_id, path, hash, Number(executable), file?.id ?? null, file?.arrival ?? null] };
}

export function forgettingPath({ node_id, path }: NodePath): InStatement {
  return { sql: "DELETE FROM file_state WHERE node_id = ? AND path = ?", args: [node_id, path] };
}

export async function forgetPath(registry: Database, at: NodePath): Promise<void> {
  await registry.batch([forgettingPath(at)]);
}

export function cachingHash({ node_id, path }: NodePath, stamp: string | null, hash: string): InStatement {
  const sql = `INSERT INTO file_state (node_id, path, stamp, hash) VALUES (?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET stamp = excluded.stamp, hash = excluded.hash`;
  return { sql, args: [node_id, path, stamp, hash] };
}

/** Where the server last listened, which is where new mirrors point. */
export async function serverOrigin(registry: Database): Promise<string> {
  const row = await registry.first<{ value: string }>("SELECT value FROM settings WHERE name = 'server_origin'");
  return row?.value ?? `http://127.0.0.1:${DEFAULT_PORT}`;
}

export function rememberServerOrigin(registry: Database, origin: string): Promise<void> {
  return registry.run("INSERT OR REPLACE INTO settings VALUES ('server_origin', ?)", origin);
}
