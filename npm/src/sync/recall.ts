// What the last run left in the cache, held against the project as it is now.

import type * as wire from "../generated/wire.ts";
import { changesSince, type FileIndex } from "../host/file-index.ts";
import { finishNow } from "../host/flow.ts";
import { stampAt, stillHold } from "../host/witness.ts";
import { type IdleRun, RunCache } from "./cache.ts";

export interface Recalled {
  index?: FileIndex;
  /** The paths in `index` whose stamps differ. */
  changed: string[];
  /** The last run, if it had nothing to do and nothing has changed since. */
  idle?: IdleRun;
}

/** `root` has no link in it. */
export function recall(root: string, options: wire.Options): Recalled {
  const cache = new RunCache(root, options.harness);
  const cached = usesIndex(cache, options) ? cache.recall() : undefined;
  if (cached === undefined) return { changed: [] };
  const { index, idle } = cached;
  const changed = finishNow(changesSince(index, { stamp: (path) => stampAt(`${root}/${path}`) }));
  const isAskedTheSame = idle && !options.approved && (options.brief || !idle.isBrief);
  const stands = isAskedTheSame && changed.length === 0 && stillHold(root, idle.sightings);
  return { index, changed, idle: stands ? idle : undefined };
}

export const usesIndex = (cache: RunCache, options: wire.Options): boolean => cache.isOn && !hasActions(options);

/** Whether the options ask for more than the project's present state. */
function hasActions(options: wire.Options): boolean {
  const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  return Object.entries(options).some(
    ([key, value]) => !["harness", "diff", "brief", "approved"].includes(key) && isSet(value),
  );
}
