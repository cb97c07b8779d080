// The files that git ignores and does not track, and their copies.

import { originalsOf, type Plan, privateAmong } from "cross-pollinate/web";
import { hostOf } from "./files.ts";
import { isInstalled } from "./paths.ts";
import type { Project } from "./project.ts";

export async function privateIn({ result, backdrop }: Project, paths: string[]): Promise<Set<string>> {
  return new Set(await privateAmong(hostOf(result, backdrop), paths));
}

/** The new files that hold a private one's text, as its copy or in the archive. */
export async function copiesOfPrivateFiles(project: Project, plan: Plan): Promise<Set<string>> {
  const created = new Set(project.results().flatMap(({ path, change }) => (change === "created" ? path : [])));
  const pairs = [...originalsOf(plan)]
    .flatMap(([copy, originals]) => originals.map((original) => ({ original, copy })))
    .filter(({ original, copy }) => created.has(copy) && !isInstalled(original));
  const ignored = await privateIn(project, [...new Set(pairs.map(({ original }) => original))]);
  return new Set(pairs.filter(({ original }) => ignored.has(original)).map(({ copy }) => copy));
}
