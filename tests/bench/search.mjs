// `npm run bench:search -- FOLDER [--held-out]`: scores recall and surfacing on public data, split by conversation or
// by commit. Without `--held-out`, only the half that may be used for tuning is scored. FOLDER holds:
//
//   locomo/            the ten dialogues in `data/` of snap-research/locomo, with its authors' questions and evidence
//   lore.md            the `.lore.md` of getsentry/cli at e49c48669, which has 192 entries
//   commits.txt        that commit's `git log --no-merges --format='%H %s'`
//   entire/, minsky/   the conversations that knowledge.mjs names
//
// Recall is asked LoCoMo's questions of categories 1 to 4, word for word. The typed messages come from other projects
// than `lore.md`, so only its rules about working habits can be relevant to them.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Memory } from "../lore/knowledge/memory.mjs";
import { knowledge } from "../lore/knowledge/module.mjs";
import { row, startTable } from "./markdown.mjs";
import { typedMessages } from "./typed-messages.mjs";

const TOP = 10;
const BUDGET_TOKENS = 1500;

const { values, positionals } = parseArgs({ options: { "held-out": { type: "boolean" } }, allowPositionals: true });
const [folder] = positionals;
if (folder === undefined) throw new Error("give the folder with the public data; the top of this script lists it");
const half = values["held-out"] ? 1 : 0;

/** Whether a note is relevant to a message, by a hash of the two. Model-labelled. */
const LABELS = JSON.parse(readFileSync(new URL("search-labels.json", import.meta.url), "utf8"));

const closing = [];
const run = { after: (close) => closing.push(close) };

/** @type {(text: string) => string} */
const hash = (text) => createHash("sha256").update(text).digest("hex").slice(0, 10);
/** @type {(...path: string[]) => string} */
const read = (...path) => readFileSync(join(folder, ...path), "utf8");
/** @type {(share: number) => string} */
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/**
 * Each dialogue is a project, and each of its sessions a conversation. A turn has its speaker's name and its photo's caption.
 * @returns {Promise<void>}
 */
async function recall() {
  const { path } = await Memory.open(run);
  const db = await knowledge.openDatabaseFile(path, [knowledge.HISTORY_SCHEMA], "LORE_DB");
  run.after(() => db.close());
  const dialogues = readdirSync(join(folder, "locomo"))
    .sort()
    .filter((_, at) => at % 2 === half);
  const shares = [];
  for (const project of dialogues) {
    const dialogue = JSON.parse(read("locomo", project));
    const references = new Map();
    for (const session of Object.keys(dialogue).filter((key) => /^session_\d+$/.test(key))) {
      const turns = dialogue[session].map(({ speaker, text, blip_caption: caption = "", dia_id: name }) => {
        const id = hash(project + name);
        references.set(name, id.slice(0, 8));
        const role = speaker === dialogue.speaker_a ? "user" : "assistant";
        return { id, role, tool: "", text: `${speaker}: ${text} ${caption}`.trim(), replayed: false };
      });
      await knowledge.storeTurns(db, { id: project + session, project, agent: "locomo" }, turns);
    }
    for (const { question, category, evidence = [] } of dialogue.qa) {
      const named = evidence.join(" ").match(/D\d+:\d+/g) ?? [];
      const wanted = new Set(named.flatMap((name) => references.get(name) ?? []));
      if (category > 4 || wanted.size === 0) continue;
      const found = await knowledge.search(db, { term: question, project, limit: TOP });
      shares.push(found.filter(({ ref }) => wanted.has(ref)).length / wanted.size);
    }
  }
  startTable("Recall", ["Dialogues", "Questions", "Evidence in the top ten"]);
  row(dialogues.length, shares.length, percent(shares.reduce((sum, share) => sum + share, 0) / shares.length));
}

/**
 * Subjects that name a task. Half of the commits are held out, by their hash.
 * @returns {{ text: string, isHeldOut: boolean }[]}
 */
function commitSubjects() {
  const lines = read("commits.txt").matchAll(/^(\w+) ((?:fix|feat|refactor|perf|test|build|ci)\b.*?)(?: \(#\d+\))?$/gm);
  const all = [...lines].map(([, commit, text]) => ({ text, isHeldOut: Number.parseInt(hash(commit), 16) % 2 === 1 }));
  return all.filter(({ text }, at) => all.findIndex((other) => other.text === text) === at);
}

/**
 * Each message opens a conversation of its own. Notes without a label are printed, to be labelled.
 * @returns {Promise<void>}
 */
async function surfacing() {
  const memory = await Memory.open(run, { ".lore.md": read("lore.md") });
  const unlabelled = [];
  startTable("Surfacing", ["Messages", "Number", "With a note", "Notes", "Cut short", "Relevant"]);
  const sets = {
    "Typed in edobry/minsky": typedMessages(join(folder, "minsky")),
    "Typed in entireio/cli": typedMessages(join(folder, "entire")),
    "Commit subjects of getsentry/cli": commitSubjects(),
  };
  for (const [name, all] of Object.entries(sets)) {
    const messages = all.filter(({ isHeldOut }) => Number(isHeldOut) === half);
    const shown = [];
    for (const { text } of messages) {
      const notes = (await memory.surface(hash(text), text, BUDGET_TOKENS))?.match(/^- .*/gm) ?? [];
      shown.push(notes.map((note) => ({ note, text, key: hash(`${text}\n${note.slice(0, 80)}`) })));
    }
    const notes = shown.flat();
    const relevant = notes.filter(({ key }) => LABELS[key]).length;
    const cut = notes.filter(({ note }) => note.includes("lore data show")).length;
    const served = shown.filter((own) => own.length > 0).length;
    row(name, messages.length, served, notes.length, cut, `${relevant} (${percent(relevant / notes.length)})`);
    unlabelled.push(...notes.filter(({ key }) => !(key in LABELS)));
  }
  for (const { key, text, note } of unlabelled) {
    console.log(`\nNo label: ${key} ${JSON.stringify(text.slice(0, 300))}\n${note.slice(0, 300)}`);
  }
}

await recall();
await surfacing();
for (const close of closing) close();
