// `node record.mjs COMMIT` plays each story with the build in npm/dist, and saves what it leaves. See README.md.

import assert from "node:assert/strict";
import fs from "node:fs";
import { pack, RECORDED_IN } from "./archive.mjs";
import { Program } from "./program.mjs";
import { lore } from "./stories/lore.mjs";
import { memory } from "./stories/memory.mjs";
import { fleet, interrupted, native } from "./stories/translation.mjs";
import { workspace } from "./stories/workspace.mjs";

assert.match(process.argv[2] ?? "", /^[\da-f]{7}$/, "name the commit that npm/dist was built from");
const folder = new URL(`${process.argv[2]}/`, import.meta.url);
// Both fail if the folder exists, so neither a fixture nor anyone's files are replaced.
fs.mkdirSync(folder);
for (const [name, play] of Object.entries({ fleet, native, interrupted, lore, memory, workspace })) {
  fs.mkdirSync(RECORDED_IN);
  const { questions = [], ...facts } = await play(RECORDED_IN);
  const recordedAt = new Date().toISOString();
  const archive = await pack(RECORDED_IN);
  const ask = ({ args, ...place }) => new Program(RECORDED_IN, { ...place, now: recordedAt }).json(args);
  const answers = questions.map((question) => ({ ...question, answer: ask(question) }));
  const fixture = { recordedAt, ...archive, ...facts, answers };
  fs.writeFileSync(new URL(`${name}.json`, folder), `${JSON.stringify(fixture, null, 1)}\n`);
  fs.rmSync(RECORDED_IN, { recursive: true });
}
