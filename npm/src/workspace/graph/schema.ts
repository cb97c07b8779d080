import type { Schema } from "../../database/schema.ts";

const NODE_TYPE = "IN ('organization', 'project', 'process', 'area', 'principle')";
const UPGRADE = "SELECT RAISE(ABORT, 'a newer cross-pollinate has changed this graph; upgrade and restart')";

export const GRAPH_SCHEMA: Schema = {
  name: "workspace_graph",
  migrations: [
    [
      // Lets a device tell a purged node from one in another graph.
      "CREATE TABLE graph (id TEXT NOT NULL)",
      "INSERT INTO graph VALUES (lower(hex(randomblob(16))))",
      `CREATE TABLE nodes (
        id TEXT PRIMARY KEY,
        type TEXT NOT NULL CHECK (type ${NODE_TYPE}),
        name TEXT NOT NULL,
        sync_key TEXT NOT NULL UNIQUE,
        created_at TEXT NOT NULL
      )`,
      // A purged node's folders stay, so its key is never given out again.
      "CREATE TABLE retired_keys (sync_key TEXT PRIMARY KEY)",
      `CREATE TABLE edges (
        source_id TEXT NOT NULL REFERENCES nodes (id),
        relation TEXT NOT NULL CHECK (relation IN ('belongs_to', 'related_to', 'applies', 'informed_by')),
        target_id TEXT NOT NULL REFERENCES nodes (id),
        PRIMARY KEY (source_id, relation, target_id)
      )`,
      "CREATE UNIQUE INDEX one_organization ON edges (source_id) WHERE relation = 'belongs_to'",
      // The location is null if each device has its own.
      "CREATE TABLE remotes (name TEXT PRIMARY KEY, id TEXT NOT NULL, location TEXT)",
      `CREATE TABLE remote_routes (
        remote_name TEXT NOT NULL REFERENCES remotes (name),
        node_type TEXT CHECK (node_type ${NODE_TYPE}),
        org_id TEXT REFERENCES nodes (id),
        priority INTEGER NOT NULL
      )`,
      // Ordered by node, as that is how they are read.
      `CREATE TABLE files (
        id TEXT NOT NULL UNIQUE,
        node_id TEXT NOT NULL REFERENCES nodes (id),
        remote_name TEXT NOT NULL REFERENCES remotes (name),
        remote_path TEXT NOT NULL,
        path_key TEXT NOT NULL,
        status TEXT NOT NULL CHECK (status IN ('wip', 'output')),
        hash TEXT NOT NULL,
        size INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        version_id TEXT,
        replaced_hashes TEXT,
        remote_stamp TEXT,
        updated_at TEXT NOT NULL,
        PRIMARY KEY (node_id, path_key)
      ) WITHOUT ROWID`,
    ],
    [
      // SQLite cannot change a CHECK, so the table is made anew.
      "ALTER TABLE files RENAME TO files_before",
      `CREATE TABLE files (
        id TEXT NOT NULL UNIQUE,
        node_id TEXT NOT NULL REFERENCES nodes (id),
        remote_name TEXT NOT NULL REFERENCES remotes (name),
        remote_path TEXT NOT NULL,
        path_key TEXT NOT NULL,
        status TEXT NOT NULL CHECK (status IN ('wip', 'output', 'resource')),
        hash TEXT NOT NULL,
        size INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        version_id TEXT,
        replaced_hashes TEXT,
        remote_stamp TEXT,
        updated_at TEXT NOT NULL,
        version_name TEXT,
        executable INTEGER,
        change_id TEXT,
        PRIMARY KEY (node_id, path_key)
      ) WITHOUT ROWID`,
      "INSERT INTO files SELECT *, NULL, NULL, id FROM files_before",
      "DROP TABLE files_before",
      // A server that was started before the upgrade has the graph open, and would change files with no history.
      `CREATE TRIGGER added_with_history BEFORE INSERT ON files WHEN NEW.change_id IS NULL BEGIN ${UPGRADE}; END`,
      `CREATE TRIGGER changed_with_history BEFORE UPDATE OF revision ON files
        WHEN NEW.change_id IS OLD.change_id BEGIN ${UPGRADE}; END`,
      `CREATE TABLE file_versions (
        version INTEGER PRIMARY KEY AUTOINCREMENT,
        file_id TEXT NOT NULL,
        node_id TEXT NOT NULL REFERENCES nodes (id),
        remote_name TEXT NOT NULL REFERENCES remotes (name),
        remote_path TEXT NOT NULL,
        hash TEXT NOT NULL,
        size INTEGER NOT NULL,
        executable INTEGER,
        version_id TEXT,
        version_name TEXT,
        at TEXT NOT NULL,
        change TEXT NOT NULL,
        author TEXT
      )`,
      "CREATE INDEX versions_by_file ON file_versions (file_id)",
      "CREATE INDEX versions_by_path ON file_versions (node_id, remote_path)",
      `INSERT INTO file_versions (file_id, node_id, remote_name, remote_path, hash, size, version_id, at, change)
        SELECT id, node_id, remote_name, remote_path, hash, size, version_id, updated_at, 'stored'
        FROM files ORDER BY updated_at`,
      // Only a path that is listed here is ever removed from a mirror. One that is merely absent from `files` is not.
      `CREATE TABLE vacated_paths (
        node_id TEXT NOT NULL REFERENCES nodes (id),
        remote_path TEXT NOT NULL,
        path_key TEXT NOT NULL,
        file_id TEXT NOT NULL,
        remote_name TEXT NOT NULL,
        leftover_hashes TEXT,
        PRIMARY KEY (node_id, remote_path)
      ) WITHOUT ROWID`,
      // A changed file may have had the other status, and some device may not have pulled that move yet.
      `INSERT OR IGNORE INTO vacated_paths
        SELECT node_id, root || other || substr(remote_path, length(root) + length(own) + 1), other_key, id, remote_name, NULL
        FROM (
          SELECT *, other || substr(path_key, length(own) + 1) AS other_key FROM (
            SELECT files.*,
              coalesce(org.sync_key || '/' || node.type || iif(node.type = 'process', 'es/', 's/'), '') || node.sync_key || '/' AS root,
              iif(status = 'wip', 'wip', 'outputs') AS own, iif(status = 'wip', 'outputs', 'wip') AS other
            FROM files JOIN nodes node ON node.id = files.node_id
            LEFT JOIN edges ON edges.source_id = node.id AND edges.relation = 'belongs_to'
            LEFT JOIN nodes org ON org.id = edges.target_id
            WHERE revision > 1
          )
        ) changed
        WHERE NOT EXISTS (SELECT 1 FROM files WHERE files.node_id = changed.node_id AND files.path_key = other_key)`,
      // Tells a purged node from one that a restored backup lacks.
      "ALTER TABLE retired_keys ADD COLUMN node_id TEXT",
      "ALTER TABLE remotes ADD COLUMN former_ids TEXT",
      "ALTER TABLE remotes ADD COLUMN replaced_by TEXT",
      "ALTER TABLE remotes ADD COLUMN replaced_at TEXT",
    ],
    [
      "ALTER TABLE files ADD COLUMN arrival TEXT",
      // Tells an erased file from one that a restored backup lacks.
      "CREATE TABLE erased_files (file_id TEXT PRIMARY KEY)",
    ],
  ],
};
