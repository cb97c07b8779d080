import type { Definition } from "../generated/wire.ts";
import { archivedFrom } from "../host/host.ts";
import type { Plan } from "./translate.ts";

/** Where several sources share a file, these are likeliest to hold a secret. */
const secrecyOf = ({ kind }: Definition): number => ["hook", "mcp"].indexOf(kind);

/** For each copy and each archived file of a plan, the files whose text it holds. The most secret comes first. */
export function originalsOf({ definitions, edits }: Plan): Map<string, string[]> {
  const originals = new Map<string, Set<string>>();
  const add = (copy: string, original: string | null | undefined): void => {
    if (original) originals.set(copy, (originals.get(copy) ?? new Set<string>()).add(original));
  };
  for (const { sources, targets } of [...definitions].sort((a, b) => secrecyOf(b) - secrecyOf(a))) {
    for (const { path, from } of targets)
      for (const file of [from, ...sources.map(({ file }) => file)]) add(path, file);
  }
  for (const { path } of edits) add(path, archivedFrom(path));
  return new Map([...originals].map(([copy, files]) => [copy, [...files]]));
}
