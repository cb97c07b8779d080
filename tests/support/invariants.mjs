// What must hold after every run, whatever the project.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { keepsBytes, outsideSections } from "./kept-bytes.mjs";
import { listFiles, readTree } from "./project.mjs";

export const LOCK = ".lisa/cross-pollination.lock.json";
export const ARCHIVE = ".lisa/archive/";

/** Differs whenever a file was written, even with the same bytes. */
export function fingerprint(root) {
  const stamps = listFiles(root).map((name) => {
    const { mtimeNs, ino, mode } = fs.lstatSync(path.join(root, name), { bigint: true });
    return `${name} ${mtimeNs} ${ino} ${mode}`;
  });
  return { stamps, tree: readTree(root) };
}

export function assertOneOutcomeEach(plan) {
  const outcomes = [...plan.emits, ...plan.native, ...plan.dropped, ...plan.pending];
  for (const id of new Set(plan.sources.map((source) => source.logicalId))) {
    const conflicts = plan.conflicts.filter((conflict) => conflict.logicalId === id).length;
    for (const agent of plan.targetAgents) {
      const count = conflicts + outcomes.filter((it) => it.logicalId === id && it.to === agent).length;
      assert.equal(count, 1, `${id} has ${count} outcomes for ${agent}`);
    }
  }
  const strays = outcomes.filter((it) => !plan.targetAgents.includes(it.to));
  assert.deepEqual(strays, [], "outcomes for agents outside the harness");
}

/** Remembers what a person wrote, without asking the lock, to check that no run loses it. */
export class HumanText {
  /** By path: whether a person wrote the `whole` file, its `text` if so, and their `edits` inside generated text. */
  files = new Map();
  /** The files as they last stood, which tells where an edit falls. */
  #seen = {};

  wrote(name, text) {
    this.#seen[name] = text;
    if (name !== LOCK) this.files.set(name, { text, whole: true, edits: [] });
  }

  /** `change` turns the old text into the new, and brings in `added`, less the separators around it. */
  edited(name, change, added) {
    if (name === LOCK) return;
    const known = this.files.get(name) ?? { text: "", whole: false, edits: [] };
    this.files.set(name, known);
    const before = this.#seen[name] ?? "";
    const after = change(before);
    this.#seen[name] = after;
    // An edit may undo an earlier one.
    known.edits = known.edits.filter(({ text }) => after.includes(text) || !before.includes(text));
    if (known.whole && change(known.text) !== known.text) known.text = change(known.text);
    else {
      const text = added.trim().replace(/,$/, "");
      known.edits.push({ text, isOutside: before !== "" && outsideSections(after).includes(text) });
    }
  }

  deleted(name) {
    const isGone = (path) => `${path}/`.startsWith(`${name}/`);
    for (const path of [...this.files.keys()].filter(isGone)) this.files.delete(path);
    for (const path of Object.keys(this.#seen).filter(isGone)) {
      // An adopted edit goes with the source that it was carried to.
      const isCarried = ({ carriedTo }) => carriedTo?.includes(path);
      for (const known of this.files.values()) known.edits = known.edits.filter((edit) => !isCarried(edit));
      delete this.#seen[path];
    }
  }

  /** With `mayArchive`, text may have moved to the archive instead. */
  assertKept(tree, { mayArchive }) {
    const archived = mayArchive ? Object.keys(tree).filter((name) => name.startsWith(ARCHIVE)) : [];
    for (const [name, known] of this.files) {
      /** Whether the text is still in its file. Fails unless it is there or in the archive. */
      const stays = (text, holds) => {
        const isIn = (path) => typeof tree[path] === "string" && holds(tree[path]);
        const lost = `${name} lost what a person wrote:\n${JSON.stringify(text)}`;
        assert.ok([name, ...archived].some(isIn), `${lost}\nIt now holds:\n${JSON.stringify(tree[name])}`);
        return isIn(name);
      };
      known.whole &&= stays(known.text, (actual) => keepsBytes(name, known.text, actual));
      known.edits = known.edits.filter(({ text, isOutside }) =>
        stays(text, (actual) => (isOutside ? outsideSections(actual) : actual).includes(text)),
      );
      for (const edit of mayArchive ? known.edits : []) {
        const holds = (text) => typeof text === "string" && text.includes(edit.text);
        const gained = Object.keys(tree).filter((path) => holds(tree[path]) && !holds(this.#seen[path]));
        edit.carriedTo = [...(edit.carriedTo ?? []), ...gained];
      }
      if (!known.whole && known.edits.length === 0) this.files.delete(name);
    }
    this.#seen = { ...tree };
  }
}
