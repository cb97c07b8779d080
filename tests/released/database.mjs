// Reads and moves a fixture's SQLite files without the product, which would migrate them.

import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";

async function using(file, work) {
  const db = createClient({ url: pathToFileURL(file).href, timeout: 10_000 });
  try {
    return await work(db);
  } finally {
    db.close();
  }
}

/** Folds the journal into the file. */
export const checkpoint = (file) => using(file, (db) => db.execute("PRAGMA wal_checkpoint(TRUNCATE)"));

/** Every row, by table. The inner tables of the search indexes are left out. */
export function readTables(file) {
  return using(file, async (db) => {
    const sql = "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT LIKE 'sqlite_%'";
    const tables = {};
    for (const { name } of (await db.execute(sql)).rows) {
      tables[name] = (await db.execute(`SELECT * FROM ${name}`)).rows.map((row) => ({ ...row }));
    }
    return tables;
  });
}

/** Knowledge is append-only, so the triggers are lifted meanwhile. */
export async function relocate(file, from, to) {
  const updates = Object.entries(await readTables(file)).flatMap(([table, rows]) =>
    Object.keys(rows[0] ?? {})
      .filter((column) => rows.some((row) => String(row[column]).startsWith(from)))
      .map((column) => ({ sql: `UPDATE ${table} SET ${column} = replace(${column}, ?, ?)`, args: [from, to] })),
  );
  await using(file, async (db) => {
    const { rows } = await db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'");
    await db.batch([...rows.map(({ name }) => `DROP TRIGGER ${name}`), ...updates, ...rows.map(({ sql }) => sql)]);
  });
}
