// In a browser no mode can be read or set, but a copied file keeps its own. So a new file starts as a copy of its source.

import type { Definition, Plan } from "cross-pollinate/web";
import { ARCHIVE, isArchived } from "./paths.ts";

/** Where several sources share a file, these are likeliest to hold a secret. */
const rankOf = ({ kind }: Definition): number => ["hook", "mcp"].indexOf(kind);

/** For each file that a plan may make, those whose mode it should have. The first that exists counts. */
export function modeModels({ definitions, edits }: Plan): Map<string, string[]> {
  const models = new Map<string, string[]>();
  for (const { sources, targets } of [...definitions].sort((a, b) => rankOf(a) - rankOf(b))) {
    for (const { path } of targets) {
      const inFolders = sources.flatMap((source) => {
        const name = source.path.slice(source.path.lastIndexOf("/"));
        const at = source.path === source.file ? -1 : path.indexOf(`${name}/`);
        return at < 0 ? [] : source.path + path.slice(at + name.length);
      });
      models.set(path, [...inFolders, ...sources.map(({ file }) => file)]);
    }
  }
  for (const { path } of edits) {
    if (isArchived(path)) models.set(path, [path.slice(path.indexOf("/", ARCHIVE.length + 1) + 1)]);
  }
  return models;
}
