// A copy of the whole graph as one file, whether the graph is a file or on a server.

import { existsSync } from "node:fs";
import type { InValue } from "@libsql/client";
import { uniqueName } from "../bytes.ts";
import type { Database } from "../database.ts";
import { refusal } from "../errors.ts";
import { isEmpty, openGraphFile, removeGraphFile } from "./open.ts";

/** Each after those that it refers to. */
const TABLES =
  "graph nodes retired_keys edges remotes remote_routes files file_versions vacated_paths erased_files".split(" ");
const ROWS_AT_ONCE = 200;

export interface Copied {
  nodes: number;
  files: number;
}

type Row = Record<string, InValue>;

async function copy(from: Database, to: Database): Promise<Copied> {
  const tables = await from.batch<Row>(
    TABLES.map((table) => `SELECT * FROM ${table}`),
    "read",
  );
  const rowsOf = (table: string): Row[] => tables[TABLES.indexOf(table)] ?? [];
  const inserts = TABLES.flatMap((table) =>
    Array.from({ length: Math.ceil(rowsOf(table).length / ROWS_AT_ONCE) }, (_, part) => {
      const rows = rowsOf(table)
        .slice(part * ROWS_AT_ONCE, (part + 1) * ROWS_AT_ONCE)
        .map(Object.values);
      const marks = rows.map((values) => `(${values.map(() => "?")})`);
      return { sql: `INSERT INTO ${table} VALUES ${marks}`, args: rows.flat() };
    }),
  );
  await to.batch(["DELETE FROM graph", ...inserts]);
  return { nodes: rowsOf("nodes").length, files: rowsOf("files").length };
}

export async function backUp(graph: Database, file: string): Promise<Copied> {
  if (existsSync(file)) throw refusal(`${file} exists, and a backup replaces nothing. Choose another name.`);
  const partial = `${file}.${uniqueName()}`;
  const backup = await openGraphFile(partial);
  try {
    const copied = await copy(graph, backup);
    await backup.run("VACUUM INTO ?", file);
    return copied;
  } finally {
    backup.close();
    removeGraphFile(partial);
  }
}

export async function loadBackup(graph: Database, file: string): Promise<Copied> {
  if (!existsSync(file)) throw refusal(`${file} does not exist. Check the path.`);
  if (!(await isEmpty(graph))) {
    throw refusal("a backup is loaded only into an empty graph. Set PORTUNI_GRAPH_URL to a new file or database.");
  }
  const backup = await openGraphFile(file);
  try {
    return await copy(backup, graph);
  } finally {
    backup.close();
  }
}
