// The files that a store of everything leaves out, since only naming one shows that it is meant to be shared.

import { ask } from "./core.ts";
import { vacatedOf } from "./graph/vacated.ts";
import { isErased } from "./graph/versions.ts";
import type { NodeFolder } from "./node-folders.ts";
import type { FileReport, Status } from "./status.ts";
import { mayBePrivate, pathsOf, targetAt } from "./target.ts";
import type { Workspace } from "./workspace.ts";

/** Moves those files from `files` to `skipped`. */
export async function holdBack(
  workspace: Workspace,
  nodeFolder: NodeFolder,
  found: Status,
  resources: boolean,
): Promise<Status> {
  const { graph } = workspace;
  const vacatedPaths = new Set(pathsOf(nodeFolder.node, await vacatedOf(graph, nodeFolder.node)));
  const isGuarded = (path: string): boolean => !resources && ask({ call: "place", path }).status === "resource";
  const reasonFor = async ({ state, path }: FileReport): Promise<string | undefined> => {
    if ((state === "conflict" || state === "to_push") && isGuarded(path)) {
      const target = await targetAt(workspace, nodeFolder, path);
      // With no base, a file to push is the same as the stored one.
      if (mayBePrivate(target) && (state === "conflict" || target.base !== null)) {
        return "is private, and the team has another file of that name. Rename yours, and then pull.";
      }
    }
    if (state === "new_local" && vacatedPaths.has(path)) {
      const { base, vacated } = await targetAt(workspace, nodeFolder, path);
      if (base !== null && vacated && (await isErased(graph, vacated.file_id))) {
        return "is your edited copy of a file that was erased. Remove it, or store it by name to share it again.";
      }
      // Nothing tells an edited copy from a new file that has taken its name.
      if (base !== null && isGuarded(path)) {
        return "is private, as the team's file of that name was deleted or moved. Store it by name to share it.";
      }
    }
    return undefined;
  };
  const rest: Status = { ...found, files: [], skipped: [...found.skipped] };
  for (const file of found.files) {
    const reason = await reasonFor(file);
    if (reason) rest.skipped.push({ node_id: file.node_id, path: file.path, reason });
    else rest.files.push(file);
  }
  return rest;
}
