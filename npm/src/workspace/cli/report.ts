// The commands' results as lines for a person.

import type { FileState } from "../../generated/workspace.ts";
import { counted, shellWord } from "../../report/words.ts";
import type { CreatedFolder } from "../create-node-folder.ts";
import { PROGRAM } from "../errors.ts";
import type { Removed } from "../follow.ts";
import type { ListedVersion } from "../history.ts";
import { type NodeFolder, type Registration, remedyForMissing } from "../node-folders.ts";
import type { Destroyed } from "../prune.ts";
import type { RemoteSummary } from "../remotes/manage.ts";
import type { Listening } from "../server/serve.ts";
import type { Status } from "../status.ts";
import type { Transferred } from "../target.ts";

const words = (state: string): string => state.replaceAll("_", " ");

const exporting = (variable: string): string => `export ${variable}="$(${PROGRAM} token)"`;

export function table(rows: string[][], whenEmpty: string): string[] {
  const widths = rows[0]?.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const padded = (row: string[]): string[] => row.map((cell, column) => cell.padEnd(widths?.[column] ?? 0));
  return widths ? rows.map((row) => padded(row).join("  ").trimEnd()) : [whenEmpty];
}

export function remoteLines(remote: RemoteSummary, orgKeys: Map<string, string>): string[] {
  const { name, location, routes, replaced_by, replaced_at } = remote;
  const described = routes.map(({ node_type, org_id, priority }) => {
    const place = org_id === null ? "" : ` of ${orgKeys.get(org_id) ?? org_id}`;
    return `  takes every ${node_type ?? "node"}${place}, at priority ${priority}`;
  });
  return [
    `${name}: ${location ?? `not set on this device; run \`${PROGRAM} remote add ${name} LOCATION\``}`,
    ...described,
    ...(replaced_at ? [`  was given another place by ${replaced_by} on ${replaced_at.slice(0, 10)}`] : []),
  ];
}

export function createdLines({ sync_key, local_path, url, token_variable, configs }: CreatedFolder): string[] {
  const written = configs.filter(({ problem }) => problem === null);
  return [
    `${sync_key} is mirrored at ${local_path}`,
    ...configs.map(({ path, outcome, problem }) => `  ${words(outcome).padEnd(10)}  ${problem ?? path}`),
    ...(written.length < configs.length ? ["Fix what was left alone, and mirror again."] : []),
    "",
    `To connect an agent to ${new URL(url).origin}:`,
    `  ${PROGRAM} serve    # and leave it running`,
    `  ${exporting(token_variable)}`,
    `  cd ${shellWord(local_path)}    # and start the agent here`,
    "Say yes when it asks:",
    ...written.flatMap(({ approval }) => (approval ? [`  ${approval}.`] : [])),
    "",
    `To get the team's files: ${PROGRAM} pull ${sync_key} --all`,
  ];
}

export function disconnectedLines(configs: CreatedFolder["configs"]): string[] {
  return configs.flatMap(({ path, outcome, problem, kept }) => {
    if (problem !== null) return `  Left alone: ${problem}. Take the server portuni out of it yourself.`;
    if (outcome !== "removed") return [];
    return `  Took the server portuni out of ${path}.${kept ? ` What you had added to it is in ${kept}.` : ""}`;
  });
}

export function listeningLines({ url, token_variable, outdated_mirrors }: Listening): string[] {
  return [
    `Serving ${url}`,
    `Before starting an agent in a mirror: ${exporting(token_variable)}`,
    ...(outdated_mirrors.length > 0 ? ["These mirrors point to another address. To update them:"] : []),
    ...outdated_mirrors.map((key) => `  ${PROGRAM} mirror ${shellWord(key)}`),
  ];
}

const keptLines = (kept: string | null): string[] => (kept ? [`  The file that was there is kept at ${kept}`] : []);

export function transferLines(verb: string, file: (Transferred & { deleted?: string[] }) | Removed): string[] {
  if ("removed" in file) return [`Deleted ${file.local_path}`, ...keptLines(file.kept_local)];
  return [
    `${file.changed ? verb : "Up to date:"} ${file.local_path}${file.moved_from ? ` (was ${file.moved_from})` : ""}`,
    ...(file.deleted ?? []).map((path) => `  It replaces ${path}, which is deleted. Its versions stay.`),
    ...keptLines(file.kept_local),
    ...(file.kept_remote
      ? [`  What it replaced is kept on the remote ${file.remote_name}, at ${file.kept_remote}`]
      : []),
  ];
}

export function statusLines(
  nodeFolders: NodeFolder[],
  { files, skipped, missing }: Status,
  absent: Registration[] = [],
): string[] {
  if (nodeFolders.length + absent.length === 0)
    return [`This device has no mirrors. Make one with \`${PROGRAM} mirror NODE\`.`];
  const known = nodeFolders.flatMap(({ node, local_path }) => {
    const title = `${node.name} (${local_path})`;
    if (missing.some(({ node_id }) => node_id === node.id))
      return [`${title}: the mirror is missing`, `  ${remedyForMissing(node)}`];
    const own = files.filter(({ node_id }) => node_id === node.id);
    const open = own.filter(({ state }) => state !== "clean");
    const hint = (states: FileState[], text: string): string[] =>
      open.some(({ state }) => states.includes(state)) ? [`  ${text}`] : [];
    const run = (command: string): string => `${PROGRAM} ${command} ${node.sync_key}`;
    return [
      `${title}: ${own.length - open.length} clean`,
      ...open.map(
        ({ state, path, moved_from }) =>
          `  ${words(state).padEnd(15)}  ${moved_from ? `${moved_from} -> ` : ""}${path}`,
      ),
      ...skipped
        .filter((file) => file.node_id === node.id)
        .map((file) => `  ${"skipped".padEnd(15)}  ${file.path} ${file.reason}`),
      ...hint(["to_push", "new_local", "moved_locally"], `To store: ${run("store")} --all`),
      ...hint(["to_pull", "new_remote", "to_remove"], `To pull: ${run("pull")} --all`),
      ...hint(["deleted_locally"], `To delete for everyone: ${run("delete")} --missing`),
      ...hint(["deleted_locally"], `To get one back: ${run("pull")} PATH`),
      ...hint(["conflict"], `To get theirs beside a copy of yours: ${run("pull")} PATH --force`),
    ];
  });
  const lacking = absent.flatMap(({ node_id, local_path }) => [
    `${local_path}: its node is not in the graph, which may have been restored from an older backup`,
    `  Load a newer backup, or add the node again and mirror it here. To forget it: ${PROGRAM} unmirror ${node_id}`,
  ]);
  return [...known, ...lacking];
}

export function foreignLines(mirrors: Registration[]): string[] {
  return [
    "This device's mirrors all belong to another graph. Check PORTUNI_GRAPH_URL.",
    ...mirrors.map(({ local_path }) => `  ${local_path}`),
  ];
}

export function versionLines(versions: ListedVersion[], whenEmpty: string): string[] {
  const rows = versions.map(({ version, at, author, change, size, path }) => {
    const time = `${at.slice(0, 16).replace("T", " ")} UTC`;
    return [String(version), time, author ?? "-", words(change), counted(size, "byte"), path ?? ""];
  });
  return table(rows, whenEmpty);
}

export function unassignedLines(paths: string[]): string[] {
  const title = "These copies on the remote have no record, and more than one file has had their name. They stay:";
  return paths.length > 0 ? [title, ...paths.map((path) => `  ${path}`)] : [];
}

export function destroyedLines({ done, versions, unassigned, kept_local }: Destroyed): string[] {
  const amount = counted(versions.length, "version");
  const outcome = done
    ? `Removed ${amount} for good.`
    : `Nothing was changed. To remove ${amount} for good, add --yes.`;
  return [
    ...versionLines(versions, "No version is that old."),
    ...(versions.length > 0 ? [outcome] : []),
    ...(kept_local ? [`Your copy is now at ${kept_local}, which never syncs.`] : []),
    ...unassignedLines(unassigned),
  ];
}
