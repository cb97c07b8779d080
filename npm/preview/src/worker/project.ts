import type { Backdrop, FileEdit, MemoryEntry, PartialHost, PlanOptions } from "cross-pollinate/web";
import type { Change, Choice, Edits, FileItem, Query, ResultFile } from "../protocol.ts";
import { bytesOf, changedBetween, editsBetween, type Files, hostOf, modeOf, put, same } from "./files.ts";
import { isArchived } from "./paths.ts";
import { dryRun, isForMirrors, type Run } from "./run.ts";

/** Edits that the user made, and the write that follows them. */
export interface Step {
  edits: FileEdit[];
  choices: Choice[];
  options: PlanOptions;
}

/** A project three times over: as it was loaded, with the user's edits, and as a write would leave it. */
export class Project {
  readonly disk: Files;
  working: Files;
  /** The writes that the user has typed on top of. `working` holds what they did. */
  readonly steps: Step[] = [];
  copy: PartialHost;
  /** The agents whose files the copy has. Reading those of all would take several times as long. */
  agents: string[];
  /** No download holds these, since the disk has them. */
  archivedAlready = new Set<string>();
  /** New files that a download closes to other users, though the modes of their sources are not known. */
  ownersOnly = new Set<string>();
  /** The files after the last step. */
  private base: Files;
  /** What the last download changes, as typed and as written, until the disk is seen to change there. */
  private downloaded = new Map<string, { typed?: MemoryEntry; written?: MemoryEntry }>();
  private downloadedChoices: Choice[] = [];
  private stepsAtDownload = 0;
  /** Choices that reached the disk in a download, where they cannot be made again. */
  private readonly unpackedChoices: Choice[] = [];
  private workingHost: PartialHost;
  private last: Run | null = null;
  /** What the last run was given. Null once a file has changed. */
  private lastOptions: string | null = null;

  constructor(copy: PartialHost, agents: string[]) {
    this.agents = agents;
    this.copy = copy;
    this.disk = new Map(copy.entries());
    this.base = new Map(this.disk);
    this.working = new Map(this.disk);
    this.workingHost = hostOf(this.working, copy.backdrop);
  }

  get result(): Files {
    return this.last === null || this.last.failure !== null ? this.working : this.last.files;
  }

  get backdrop(): Backdrop {
    return this.workingHost.backdrop;
  }

  get settled(): Choice[] {
    return [...this.unpackedChoices, ...this.steps.flatMap(({ choices }) => choices)];
  }

  /** What the user has typed since the last step. */
  get edits(): FileEdit[] {
    return editsBetween(this.base, this.working);
  }

  /** A file as the editor holds it. While a choice is tried, that is with what the choice does to it. */
  editable(path: string): MemoryEntry | undefined {
    return (this.isRewritten(path) ? this.last?.translated : this.working)?.get(path);
  }

  edit(edits: Edits): void {
    // The choice would otherwise be made again, and overwrite the typing.
    if ([...edits.keys()].some((path) => this.isRewritten(path))) this.settle();
    for (const [path, contents] of edits) this.set(path, contents);
  }

  revert(path: string): void {
    this.set(path, bytesOf(this.base.get(path)));
  }

  noteDownload(): void {
    this.stepsAtDownload = this.steps.length;
    this.downloadedChoices = [...(this.last?.choices ?? [])];
    this.downloaded = new Map(
      this.changedPaths().map((path) => [path, { typed: this.working.get(path), written: this.result.get(path) }]),
    );
  }

  /** Takes in what has changed on disk, unless the user has changed the same files. Gives those. */
  catchUp(fresh: PartialHost): string[] {
    const now: Files = new Map(fresh.entries());
    const changed = changedBetween(this.disk, now);
    // A download that was unpacked is the user's own change, and what was typed since goes on top of it.
    const unpacked = new Map([...this.downloaded].filter(([path, { written }]) => same(written, now.get(path))));
    // A step since the download holds all that it did, and perhaps more.
    const isAhead = this.steps.length > this.stepsAtDownload;
    const typedAtDownload = (path: string): MemoryEntry | undefined => unpacked.get(path)?.typed;
    const staysAsTyped = (path: string): boolean =>
      unpacked.has(path) && (isAhead || same(typedAtDownload(path), now.get(path)));
    const isTouched = (path: string): boolean =>
      !same(unpacked.has(path) ? typedAtDownload(path) : this.disk.get(path), this.working.get(path));
    const clashes = changed.filter((path) => isTouched(path) && !staysAsTyped(path));
    if (clashes.length > 0 || fresh === this.copy) return clashes;
    const isLeft = (path: string): boolean => this.disk.has(path) && !unpacked.has(path);
    if (changed.some((path) => unpacked.has(path))) {
      const isWhole = ![...this.downloaded.keys()].some(isLeft);
      if (isWhole && !isAhead) this.unpackedChoices.push(...this.downloadedChoices.splice(0));
      this.turnStepsIntoEdits();
    }
    for (const files of [this.disk, this.base, this.working]) {
      for (const path of changed) {
        if (files === this.working && staysAsTyped(path)) continue;
        const file = now.get(path);
        if (file === undefined) files.delete(path);
        else files.set(path, file);
      }
    }
    for (const path of changed) this.downloaded.delete(path);
    this.copy = fresh;
    this.setBackdrop(fresh.backdrop);
    return [];
  }

  setBackdrop(backdrop: Backdrop): void {
    this.workingHost = hostOf(this.working, backdrop);
    this.lastOptions = null;
  }

  async run({ harness, choices: all }: Pick<Query, "harness" | "choices">): Promise<Run> {
    const choices = all.filter(({ id }) => !this.settled.some((done) => done.id === id));
    const options = JSON.stringify([harness, choices]);
    if (this.last === null || options !== this.lastOptions) {
      const run = await dryRun(this.working, this.workingHost, harness, choices);
      const { failure, isLockBroken } = run;
      // Half-typed settings should not empty the page.
      this.last = failure !== null && this.last !== null ? { ...this.last, failure, isLockBroken } : run;
      this.lastOptions = options;
    }
    return this.last;
  }

  /** Where a path ends, if it leads through a link to something in the project. */
  realPath(path: string): string {
    try {
      return this.copy.linkEnd(path) ?? path;
    } catch {
      // It is not on disk yet, or its link is broken.
      return path;
    }
  }

  isEdited(path: string): boolean {
    return !same(this.base.get(path), this.working.get(path));
  }

  changeOf(path: string): Change | null {
    const [before, after] = [this.disk.get(path), this.result.get(path)];
    if (same(before, after)) return null;
    if (before === undefined) return "created";
    return after === undefined ? "removed" : "updated";
  }

  paths(): string[] {
    return [...new Set([...this.disk.keys(), ...this.result.keys()])];
  }

  changedPaths(): string[] {
    return changedBetween(this.disk, this.result);
  }

  item(path: string): FileItem {
    return { path, bytes: bytesOf(this.result.get(path))?.length ?? null, change: this.changeOf(path) };
  }

  /** Links and unreadable files are left out; no run changes them. */
  results(): ResultFile[] {
    return this.paths()
      .filter((path) => !this.archivedAlready.has(path))
      .sort()
      .map((path) => {
        const file = this.result.get(path);
        return { path, contents: bytesOf(file), mode: modeOf(file), change: this.changeOf(path) };
      })
      .filter(({ contents, change }) => contents !== null || change === "removed");
  }

  /** Steps cannot be taken again on a disk that has their result, so what they did stays as if it had been typed. */
  private turnStepsIntoEdits(): void {
    if (this.steps.length === 0) return;
    this.unpackedChoices.push(...this.steps.splice(0).flatMap(({ choices }) => choices));
    this.stepsAtDownload = 0;
    this.base = new Map(this.disk);
    // The page never reads the archive, and so would take these for new.
    for (const path of this.downloaded.keys()) if (isArchived(path)) this.working.delete(path);
  }

  private set(path: string, contents: Uint8Array | null): void {
    put(this.working, path, contents, modeOf(this.base.get(path)));
    const file = this.working.get(path);
    if (file === undefined) this.workingHost.remove(path);
    else this.workingHost.set(path, file);
    this.lastOptions = null;
  }

  private isRewritten(path: string): boolean {
    const { last } = this;
    if (last === null || last.failure !== null || last.choices.every(isForMirrors)) return false;
    return last.plan?.edits.some((edit) => edit.path === path && edit.after !== null) ?? false;
  }

  private settle(): void {
    const { last } = this;
    if (!last?.plan) return;
    const choices = last.choices.filter((choice) => !isForMirrors(choice));
    this.steps.push({ edits: this.edits, choices, options: last.plan.options });
    this.base = new Map(last.translated);
    this.working = new Map(this.base);
    this.last = { ...last, choices: [] };
    this.setBackdrop(this.backdrop);
  }
}
