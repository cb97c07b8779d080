// `npm run bench:knowledge -- FOLDER`: prints Markdown tables of how well contradictions and rules are found, and how
// fast. FOLDER holds two public sets: the `full.jsonl` files under 4 MiB on the branch `entire/checkpoints/v1` of
// entireio/cli, and `.specstory/history/` across the git history of edobry/minsky. They are split by conversation, and
// a repeated message counts once. The rules have been fitted to both halves; docs/accuracy.md says what to expect.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { judgePairs } from "../lore/knowledge/labelled.mjs";
import { Memory } from "../lore/knowledge/memory.mjs";
import { knowledge } from "../lore/knowledge/module.mjs";
import { printMachine, row, startTable } from "./markdown.mjs";
import { wordAt } from "./store.mjs";
import { typedMessages } from "./typed-messages.mjs";

const SIZES = [100, 1_000, 10_000];
const RULES = 30;
const TURNS = 10;
const CONVERSATIONS = 20;

/** @type {(part: number, whole: number) => string} */
const share = (part, whole) => `${Math.round((100 * part) / whole)}% (${part} of ${whole})`;

/**
 * @param {string} title
 * @param {Record<string, { text: string, wanted: boolean, found: boolean }[]>} sets
 * @returns {void}
 */
function accuracy(title, sets) {
  startTable(title, ["Set", "Examples", "Precision", "Recall"]);
  for (const [name, results] of Object.entries(sets)) {
    const [found, wanted] = ["found", "wanted"].map((key) => results.filter((result) => result[key]).length);
    const right = results.filter((result) => result.found && result.wanted).length;
    row(name, results.length, share(right, found), share(right, wanted));
  }
  console.log();
  for (const [name, results] of Object.entries(sets)) {
    for (const { text, wanted, found } of results) {
      if (wanted !== found) console.log(`- ${name}, ${wanted ? "missed" : "false alarm"}: ${text}`);
    }
  }
}

/**
 * A captured sentence is right if its message is labelled as a rule or as lasting.
 * @param {string} folder
 * @returns {void}
 */
function capture(folder) {
  const { rule, lasting } = JSON.parse(
    readFileSync(new URL("../lore/knowledge/labelled/public-messages.json", import.meta.url), "utf8"),
  );
  const messages = typedMessages(folder).map((message) => {
    const start = performance.now();
    const taken = knowledge.capture([{ role: "user", text: message.text, ref: "", replayed: false }]);
    return { ...message, taken, time: performance.now() - start };
  });
  const absent = [...rule, ...lasting].filter((id) => !messages.some((message) => message.id === id));
  assert.deepEqual(absent, [], `${folder} lacks some of the labelled messages`);
  startTable("Capture", [
    "Set",
    "Conversations",
    "Messages",
    "Precision",
    "Explicit rules found",
    "Time, median",
    "Slowest in 100",
  ]);
  for (const [name, isHeldOut] of Object.entries({ Tuning: false, "Held out": true })) {
    const own = messages.filter((message) => message.isHeldOut === isHeldOut);
    const verdicts = own.flatMap(({ id, taken }) => taken.map(() => rule.includes(id) || lasting.includes(id)));
    const rules = own.filter(({ id }) => rule.includes(id));
    const precision = share(verdicts.filter(Boolean).length, verdicts.length);
    const found = share(rules.filter(({ taken }) => taken.length > 0).length, rules.length);
    const times = [0.5, 0.99].map((rank) =>
      quantile(
        own.map(({ time }) => time),
        rank,
      ),
    );
    row(name, new Set(own.map(({ conversation }) => conversation)).size, own.length, precision, found, ...times);
  }
  console.log();
  for (const { id, taken } of messages) {
    if (rule.includes(id) && taken.length === 0) console.log(`- missed: ${id}`);
    if (taken.length > 0 && !rule.includes(id) && !lasting.includes(id)) console.log(`- false alarm: ${id}`);
  }
}

let state = 1;

/**
 * Words whose frequencies fall off as in real text.
 * @param {number} count
 * @returns {string}
 */
function phrase(count) {
  const word = () => {
    state = (state * 48_271) % 2_147_483_647;
    return wordAt(Math.floor(10 * 2_000 ** (state / 2_147_483_647)));
  };
  return Array.from({ length: count }, word).join(" ");
}

/** @type {(work: () => Promise<unknown>) => Promise<number>} */
async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** @type {(times: number[], rank: number) => string} */
const quantile = (times, rank) => `${times.toSorted((a, b) => a - b)[Math.floor(times.length * rank)].toFixed(1)} ms`;

/**
 * @param {number} size
 * @returns {Promise<void>}
 */
async function speed(size) {
  const bullet = () => `<!-- lore:${randomUUID()} -->\n- **${phrase(3)}**: ${phrase(10)}. ${phrase(12)}.\n\n`;
  const file = `## Long-term Knowledge\n\n### Gotcha\n\n${Array.from({ length: size }, bullet).join("")}`;
  const closing = [];
  const memory = await Memory.open({ after: (close) => closing.push(close) }, { ".lore.md": file });
  const importing = await timed(() => memory.curator.importFile());
  for (let rule = 0; rule < RULES; rule++) await memory.hear("rules", `I prefer ${phrase(2)} over ${phrase(2)}.`);
  const [surfacing, learning] = [[], []];
  for (let turn = 0; turn < TURNS * CONVERSATIONS; turn++) {
    const conversation = String(Math.floor(turn / TURNS));
    const query = `Please fix the ${phrase(12)}.`;
    surfacing.push(await timed(async () => assert.ok((await memory.surface(conversation, query)) || turn % TURNS > 0)));
    const output = phrase(500);
    learning.push(await timed(() => memory.hear(conversation, output, "tool")));
  }
  const reviewing = await timed(() => memory.curator.review());
  const once = [importing, reviewing].map((time) => `${Math.round(time)} ms`);
  row(size.toLocaleString("en"), quantile(surfacing, 0.5), quantile(surfacing, 0.95), quantile(learning, 0.5), ...once);
  for (const close of closing) close();
}

printMachine();
accuracy("Contradictions", { Tuning: judgePairs("pairs-tuning"), "Held out": judgePairs("pairs-held-out") });
if (process.argv[2] === undefined)
  console.log("\nCapture is not measured, since no folder of conversations was given.");
else capture(process.argv[2]);
startTable("Time", [
  "Entries",
  "Surfacing, median",
  "95th percentile",
  "Learning from a tool result",
  "First import",
  "All contradictions",
]);
for (const size of SIZES) await speed(size);
