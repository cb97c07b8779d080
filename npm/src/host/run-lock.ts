// Lets one run at a time write to a project. Each contender puts an empty file with a name of its own in the root, and
// may go on if it then sees no other. A dead run's file is simply deleted, so there is no race to take a lock over.

import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { patiently } from "./busy.ts";
import { codeOf } from "./errors.ts";
import { sleep } from "./sleep.ts";

const PREFIX = ".cross-pollinate.run";
const NAME = /^\.cross-pollinate\.run(\d+)-\w+-(.*)$/;
/** For a run on another machine, or one whose process id has been given out again. */
const SILENCE_MS = 30_000;
const HEARTBEAT_MS = 2_000;

const newName = (): string => `${PREFIX}${process.pid}-${Math.random().toString(36).slice(2, 8)}0-${machine()}`;
/** Uneven, so that two contenders do not step back together for ever. */
const pauseMs = (): number => 10 + 40 * Math.random();

export class RunLock {
  private readonly root: string;
  private readonly isOurFolder: boolean;
  private held: string | undefined;
  private lastBeat = 0;

  /** A folder of ours is made for the lock, and goes with it if nothing else is there. */
  constructor(root: string, { isOurFolder = false } = {}) {
    this.isOurFolder = isOurFolder;
    this.root = root;
  }

  /** Gives a mark of the root's state, which every run that writes changes by taking the lock. */
  waitForOthers(waiting?: () => void): string {
    for (;;) {
      const mark = this.mark();
      if (!this.hasOthers()) return mark;
      waiting?.();
      sleep(pauseMs());
    }
  }

  isUndisturbedSince(mark: string): boolean {
    return !this.hasOthers() && this.mark() === mark;
  }

  /** Runs `work` under the lock, telling it whether another run may have written since `mark`. */
  hold<T>(mark: string, work: (isDisturbed: boolean) => T, waiting?: () => void): T {
    const name = newName();
    try {
      let isDisturbed = this.mark() !== mark;
      while (this.announce(name) && this.hasOthers()) {
        this.release();
        isDisturbed = true;
        this.waitForOthers(waiting);
      }
      return work(isDisturbed);
    } finally {
      this.release();
      if (this.isOurFolder) quietly(() => rmdirSync(this.root));
    }
  }

  /** The same for a program that has to stay responsive while it waits and works. */
  async holdDuring<T>(work: () => Promise<T>): Promise<T> {
    const [name, heart] = [newName(), setInterval(() => this.beat(), HEARTBEAT_MS)];
    try {
      while (this.hasOthers() || (this.announce(name) && this.hasOthers())) {
        this.release();
        await new Promise((resume) => setTimeout(resume, pauseMs()));
      }
      return await work();
    } finally {
      clearInterval(heart);
      this.release();
    }
  }

  /** Shows that the holder is still at work. */
  beat(): void {
    const now = Date.now();
    if (this.held === undefined || now - this.lastBeat < HEARTBEAT_MS) return;
    this.lastBeat = now;
    quietly(() => utimesSync(`${this.root}/${this.held}`, new Date(now), new Date(now)));
  }

  /** False where the root takes no file. The writer's checks still hold there, and it names whatever else fails. */
  private announce(name: string): boolean {
    this.held = quietly(() => {
      if (this.isOurFolder) mkdirSync(this.root, { recursive: true, mode: 0o700 });
      writeFileSync(`${this.root}/${name}`, "", { flag: "wx" });
      return name;
    });
    this.lastBeat = Date.now();
    return this.held !== undefined;
  }

  private release(): void {
    if (this.held !== undefined) patiently(() => rmSync(`${this.root}/${this.held}`, { force: true }));
    this.held = undefined;
  }

  private mark(): string {
    const { mtimeMs, ctimeMs } = quietly(() => lstatSync(`${this.root}/`)) ?? {};
    return `${mtimeMs} ${ctimeMs}`;
  }

  private hasOthers(): boolean {
    const others = (quietly(() => readdirSync(this.root)) ?? []).filter(
      (name) => NAME.test(name) && name !== this.held,
    );
    return others.filter((name) => !this.clearIfDead(name)).length > 0;
  }

  private clearIfDead(name: string): boolean {
    const [, id, itsMachine] = NAME.exec(name) ?? [];
    const file = `${this.root}/${name}`;
    const silence = Math.abs(Date.now() - (lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0));
    const isDead = silence > SILENCE_MS || (itsMachine === machine() && !isRunning(Number(id)));
    if (isDead) quietly(() => rmSync(file));
    return isDead;
  }
}

/** Where a process id means the same as here. A sandbox may share the host's name and not its ids. */
function machine(): string {
  const namespace = quietly(() => readlinkSync("/proc/self/ns/pid")) ?? "";
  return `${hostname().slice(0, 64)}${namespace}`.replace(/\W/g, "");
}

function isRunning(id: number): boolean {
  try {
    process.kill(id, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
  // A killed process still answers until its parent has asked for its status.
  return !/\) Z /.test(quietly(() => readFileSync(`/proc/${id}/stat`, "latin1")) ?? "");
}

function quietly<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
