import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { InStatement } from "@libsql/client";
import { expect } from "../engine/driver.ts";
import { perform } from "../engine/transaction.ts";
import type { AgentConfig } from "../generated/wire.ts";
import type { Node } from "../generated/workspace.ts";
import { NodeHost } from "../host/node.ts";
import { ask } from "./core.ts";
import { below, realPath, statsOf, within } from "./disk.ts";
import { refusal } from "./errors.ts";
import { requireNode } from "./graph/nodes.ts";
import { readExactly } from "./local-files.ts";
import {
  folderOf,
  forgetting,
  isMissing,
  type NodeFolder,
  readNodeFolders,
  requireRegistered,
  rootOf,
} from "./node-folders.ts";
import { forgettingPath, serverOrigin } from "./registry.ts";
import { requireApartFromRemotes } from "./remotes/manage.ts";
import { nodeFoldersRoot, TOKEN_VARIABLE } from "./settings.ts";
import type { Workspace } from "./workspace.ts";

export interface CreatedFolder {
  node_id: string;
  sync_key: string;
  local_path: string;
  url: string;
  token_variable: string;
  configs: AgentConfig[];
}

export const defaultPathOf = (node: Node): string => realPath(join(nodeFoldersRoot(), rootOf(node)));

/** Makes or refreshes a node's mirror. Without `customPath`, one that exists stays where it is. */
export async function createNodeFolder(workspace: Workspace, node: Node, customPath?: string): Promise<CreatedFolder> {
  const { graphId, registry } = workspace;
  const { sections, for_children } = ask({ call: "layout", node });
  const { known, absent } = await readNodeFolders(workspace);
  const earlier = folderOf(known, node);
  const local_path = realPath(customPath ?? earlier?.local_path ?? defaultPathOf(node));
  if (earlier?.local_path !== local_path) {
    for (const other of known) if (other !== earlier) requireApart({ node, local_path }, other);
    await requireApartFromRemotes(workspace, local_path);
  }
  // First, since a kill must not leave a folder that looks whole beside states that are not its own.
  if (earlier) await registry.batch(await outdatedStates(workspace, earlier, local_path));

  const url = `${await serverOrigin(registry)}/mcp?${new URLSearchParams({ home_node_id: node.id })}`;
  const server = { url, token_variable: TOKEN_VARIABLE };
  for (const folder of [...sections, ...for_children]) mkdirSync(within(local_path, folder), { recursive: true });
  const { configs } = expect(
    "connected",
    perform(new NodeHost(local_path), { workspace: { ...server, is_leaving: false } }),
  );
  await registry.batch([
    ...absent.filter((row) => row.local_path === local_path).flatMap((row) => forgetting(row.node_id)),
    ...(earlier ? [] : forgetting(node.id)),
    { sql: "INSERT OR REPLACE INTO local_mirrors VALUES (?, ?, ?, ?)", args: [node.id, graphId, local_path, url] },
  ]);
  return { node_id: node.id, sync_key: node.sync_key, local_path, ...server, configs };
}

/**
 * What was stored or pulled holds for a mirror that was moved whole. In any other folder it holds only for the files that
 * are the same: the rest may be older, and must not pass for edits.
 */
async function outdatedStates(
  { registry }: Workspace,
  earlier: NodeFolder,
  local_path: string,
): Promise<InStatement[]> {
  const next = { ...earlier, local_path };
  const isSameFolder = local_path === earlier.local_path || (isMissing(earlier) && isConfiguredFor(next));
  if (isSameFolder && !isMissing(next)) return [];
  const sql = "SELECT path, base_hash FROM file_state WHERE node_id = ?";
  const outdated: InStatement[] = [];
  for (const { path, base_hash } of await registry.all<{ path: string; base_hash: string | null }>(sql, next.node.id)) {
    const found = await readExactly(next, path);
    if (found && (found.hash === base_hash || found.hash === (await readExactly(earlier, path))?.hash)) continue;
    outdated.push(forgettingPath({ node_id: next.node.id, path }));
  }
  return outdated;
}

function isConfiguredFor({ node, local_path }: NodeFolder): boolean {
  const configs = [".mcp.json", ".codex/config.toml", ".vibe/config.toml"].map((path) => join(local_path, path));
  return configs.some((file) => statsOf(file)?.isFile() && readFileSync(file, "utf8").includes(node.id));
}

/** Forgets a mirror, and takes the server out of its agent configs. `name` may also be the id of a node that the graph lacks. */
export async function unmirror(
  workspace: Workspace,
  name: string,
): Promise<Pick<CreatedFolder, "node_id" | "local_path" | "configs">> {
  const lacking = (await readNodeFolders(workspace)).absent.find((row) => row.node_id === name);
  const found = lacking ?? (await requireRegistered(workspace, await requireNode(workspace.graph, name)));
  const node_id = "node" in found ? found.node.id : found.node_id;
  const configs = disconnectAgents(found);
  await workspace.registry.batch(forgetting(node_id));
  return { node_id, local_path: found.local_path, configs };
}

function disconnectAgents({ local_path, server_url }: Omit<NodeFolder, "node">): AgentConfig[] {
  if (!statsOf(local_path)?.isDirectory()) return [];
  const leaving = { url: server_url, token_variable: TOKEN_VARIABLE, is_leaving: true };
  return expect("connected", perform(new NodeHost(local_path), { workspace: leaving })).configs;
}

/** A file must belong to one node only. */
function requireApart(wanted: Omit<NodeFolder, "server_url">, other: NodeFolder): void {
  const syncs = ({ node, local_path }: typeof wanted, path: string): boolean =>
    ask({ call: "layout", node }).sections.some((section) => below(join(local_path, section), path) !== undefined);
  if (wanted.local_path === other.local_path || syncs(other, wanted.local_path) || syncs(wanted, other.local_path)) {
    throw refusal(`${wanted.local_path} would share files with the mirror of ${other.node.name}. Choose another path.`);
  }
}
