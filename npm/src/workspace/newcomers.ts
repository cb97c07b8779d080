// A resource's path may be left by its file and taken again, between two looks from this device. What lies at that path
// in the mirror may then be a private file that took the free name, so only an unchanged copy still counts as the team's.

import type { InStatement } from "@libsql/client";
import { ask } from "./core.ts";
import type { StoredFile } from "./graph/files.ts";
import type { NodeFolder } from "./node-folders.ts";
import { forgettingPath, settingBase } from "./registry.ts";
import type { Workspace } from "./workspace.ts";

interface Seen {
  path: string;
  base_hash: string;
  base_executable: number;
  base_arrival: string | null;
}

/** Drops each base that an earlier file at its path has left, unless the mirror still holds just those bytes. */
export async function noticeNewcomers({ graph, registry }: Workspace, nodeFolder: NodeFolder): Promise<void> {
  const node_id = nodeFolder.node.id;
  // `0` is the character after `/`.
  const inResources = (column: string): string =>
    `node_id = ? AND ${column} > 'resources/' AND ${column} < 'resources0'`;
  const bases = `SELECT * FROM file_state WHERE ${inResources("path")} AND base_hash IS NOT NULL`;
  const seen = await registry.all<Seen>(bases, node_id);
  if (seen.length === 0) return;
  const sql = `SELECT * FROM files WHERE ${inResources("path_key")}`;
  const stored = new Map((await graph.all<StoredFile>(sql, node_id)).map((row) => [row.remote_path, row]));
  const root = ask({ call: "layout", node: nodeFolder.node }).root;
  const changes: InStatement[] = [];
  for (const { path, base_hash, base_executable, base_arrival } of seen) {
    const file = stored.get(`${root}/${path}`);
    if (!file || file.arrival === base_arrival) continue;
    // Loaded late, as a run with nothing to hash is quicker without `node:crypto`.
    const local = await (await import("./local-files.ts")).readExactly(nodeFolder, path);
    if (local?.hash !== base_hash) changes.push(forgettingPath({ node_id, path }));
    else if (file.hash === base_hash)
      changes.push(settingBase({ node_id, path }, base_hash, Boolean(base_executable), file));
  }
  await registry.batch(changes);
}
