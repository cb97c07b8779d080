import { parentOf } from "../../src/host/host.ts";
import { foldersAbove } from "./paths.ts";

/** What a run looked at. It tells which changes matter, with no list of agents' paths. */
export class Footprint {
  readonly filesRead = new Set<string>();
  readonly foldersListed = new Set<string>();
  readonly filesListed = new Set<string>();
  private readonly asked = new Set<string>();

  noteAsked(path: string): void {
    for (const step of [path, ...foldersAbove(path)]) this.asked.add(step);
  }

  /** Whether the next run might read `path`: this one did, or has not yet seen it. */
  mayInclude(path: string): boolean {
    return this.filesRead.has(path) || !this.filesListed.has(path);
  }

  isAffectedBy(path: string, event: "edited" | "created or deleted"): boolean {
    if (this.filesRead.has(path) || this.asked.has(path)) return true;
    return event === "created or deleted" && this.foldersListed.has(parentOf(path));
  }
}
