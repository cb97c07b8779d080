// A translation of a project on disk. It reads what has changed since the last one, and takes the run lock if it writes.

import { drive, expect, type Finished } from "../engine/driver.ts";
import { loadEngine } from "../engine/index.ts";
import { transact } from "../engine/transaction.ts";
import type * as wire from "../generated/wire.ts";
import { changesSince, type FileIndex, Indexer, NO_INDEX } from "../host/file-index.ts";
import { refuseHome } from "../host/find-root.ts";
import { type Flow, finishNow, wait } from "../host/flow.ts";
import { StagedHost } from "../host/git/staged.ts";
import { NodeHost } from "../host/node.ts";
import { type Sightings, Witness } from "../host/witness.ts";
import type { Progress } from "../host/writer.ts";
import { type IdleRun, RunCache } from "./cache.ts";
import { type Recalled, recall, usesIndex } from "./recall.ts";
import { carryOut, indexAfter, type Translation, translationOf } from "./translation.ts";

export interface RunOptions<Shown> {
  write: boolean;
  /** Works on git's index instead of the files. */
  staged?: boolean;
  show(translation: Translation): Shown;
  /** Stands for all that `show` depends on. With it, what `show` gives is cached too, so it must be plain data. */
  showKey?: string;
  progress?: Progress;
  watcher?: Watcher;
  /** Takes the place of the project at the root. */
  home?: NodeHost;
  /** From a caller that has just looked in the cache itself. */
  recalled?: Recalled;
}

/** Keeps the index between the runs of one process. */
export interface Watcher {
  index: FileIndex | undefined;
  /** Whether a folder is known not to have changed since `index` was made. */
  isQuiet(path: string): boolean;
  /** Told what each plan looked at, also one that fails. */
  saw(paths: string[], sightings: Sightings): void;
}

/** A plan, with what it saw. */
type Planned = Finished<"done"> & { witness: Witness; indexer: Indexer | undefined };

export function run<Shown>(root: string, options: wire.Options, how: RunOptions<Shown>): Shown {
  const { write, show, showKey, watcher } = how;
  const host = how.home ?? new NodeHost(root || ".", { exactModes: true });
  if (!how.home) refuseHome(host.root);
  if (how.staged) return show(runStaged(host, { ...options, trackedOnly: true }, write));

  const cache = new RunCache(host.root, options.harness);
  // Nothing from the home folder is kept outside it.
  const isIndexed = !how.home && usesIndex(cache, options);
  const cached = isIndexed && !watcher?.index ? (how.recalled ?? recall(host.root, options)) : undefined;
  const last = (isIndexed ? watcher?.index : undefined) ?? cached?.index ?? NO_INDEX;
  const findChanges = (): string[] => finishNow(changesSince(last, host, watcher?.index && watcher.isQuiet));
  let changed: string[] | undefined = cached?.changed ?? findChanges();

  const showAndKeep = (translation: Translation, index: FileIndex | undefined, idle?: IdleRun): Shown => {
    const value = show(translation);
    const shown = showKey === undefined ? undefined : { key: showKey, value };
    if (watcher && index) watcher.index = index;
    if (write && index) cache.save({ index, idle: idle && { ...idle, shown } });
    return value;
  };

  const idle = watcher ? undefined : cached?.idle;
  if (idle) {
    if (showKey !== undefined && idle.shown?.key === showKey) return idle.shown.value as Shown;
    return showAndKeep(translationOf(JSON.parse(idle.step())), last, idle);
  }

  const state = write ? "onceWritten" : "asItIs";
  const remember = isIndexed && (write || watcher) ? state : undefined;
  const planOnce = (progress: Progress | undefined, given: wire.Options): Planned => {
    const witness = new Witness();
    const indexer =
      remember || watcher || cached?.index ? new Indexer(host, last, changed ?? findChanges()) : undefined;
    changed = undefined;
    try {
      const driven = drive(loadEngine(), host, { sync: { ...given, remember } }, { progress, indexer });
      const finished = host.watchedBy(witness, () => finishNow(driven));
      return { ...expect("done", finished), witness, indexer };
    } finally {
      watcher?.saw(indexer?.paths ?? [], witness.sightings);
    }
  };
  const plan = (progress: Progress | undefined, given = options): Planned => {
    const planned = planOnce(progress, given);
    const targets = planned.result.files.flatMap(({ path, change }) => (change === "archived" ? [] : path));
    const readOnly = host.readOnlyAmong(targets);
    return readOnly.length === 0 ? planned : planOnce(progress, { ...given, readOnly });
  };
  if (!write) {
    const planned = plan(how.progress);
    return showAndKeep(translationOf(planned), indexAfter(planned, planned.indexer));
  }

  const apply = (first: Planned, progress: Progress): [Translation, Planned] =>
    finishNow(carryOut(host, first, { options, plan: (given) => wait(plan(progress, given)), progress }));
  const [translation, planned] = transact(host, { plan, apply, progress: how.progress });
  const { witness, indexer, json } = planned;
  if (indexer && planned.extras.memo) finishNow(indexer.restamp(planned));
  const isIdle = translation.touched.length === 0 && witness.isReliable && !options.approved;
  const again = { sightings: witness.sightings, isBrief: options.brief === true, step: (): string => json };
  return showAndKeep(translation, indexAfter(planned, indexer), isIdle ? again : undefined);
}

function runStaged(disk: NodeHost, options: wire.Options, write: boolean): Translation {
  const host = new StagedHost(disk);
  function* plan(given: wire.Options): Flow<Finished<"done">> {
    return expect("done", yield* drive(loadEngine(), host, { sync: given }));
  }
  const planned = finishNow(plan(options));
  if (!write) return translationOf(planned);
  const [translation] = finishNow(carryOut(host, planned, { options, plan }));
  host.stageChanges();
  return translation;
}
