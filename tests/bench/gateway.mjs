// `node gateway.mjs [FOLDER [tuning] [held-out]] [latency]`: what stays of the Claude Code transcripts in FOLDER once
// their turns have left the window, and at what cost. It measures what a model is sent, not what a model would answer.
// `--at-once` skips the turns before the cut, and `--misses` lists what is not kept whole.
//
// The published figures are from the branch `entire/checkpoints/v1` of entireio/cli. Claude Code summarised 56 of those
// sessions, and a hash of their ids gives 29 to tuning and holds out 27. Each is cut at its last summary and sent to a
// scripted model with a window of 100,000 tokens.

import { statSync } from "node:fs";
import { parseArgs } from "node:util";
import { addedLatency } from "./gateway/latency.mjs";
import { KINDS, replay } from "./gateway/retention.mjs";
import { compactedSessions, readSession } from "./gateway/transcripts.mjs";
import { printMachine, row, startTable } from "./markdown.mjs";

const SETS = { tuning: "Conversations used in tuning", "held-out": "Conversations kept out of tuning" };

const options = { "at-once": { type: "boolean" }, misses: { type: "boolean" } };
const { values: flags, positionals: words } = parseArgs({ options, allowPositionals: true });
const parts = words.filter((word) => word in SETS || word === "latency");
const folder = words.find((word) => !parts.includes(word));
const isWanted = (part) => parts.length === 0 || parts.includes(part);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const share = (part, whole) => `${part} of ${whole}${whole ? ` (${((100 * part) / whole).toFixed(1)}%)` : ""}`;

async function retention(title, sessions) {
  const results = [];
  for (const { id, path } of sessions) {
    const session = readSession(path);
    if (session) results.push({ id, ...(await replay(session, flags["at-once"])) });
  }
  startTable(`${title}: ${results.length}`, [
    "From before the cut",
    "Whole",
    "At least its start",
    "Whole in Claude Code's summary",
  ]);
  for (const [kind, label] of Object.entries(KINDS)) {
    const all = results.flatMap(({ found }) => found[kind]);
    row(
      label,
      ...["isWhole", "isBegun", "isInSummary"].map((test) => share(all.filter((one) => one[test]).length, all.length)),
    );
  }
  const total = (name) => sum(results.map((result) => result[name]));
  console.log(
    `\nTurns that reuse the prefix: ${share(total("reused"), total("turns"))}. Refused: ${total("refused")}.`,
  );
  if (!flags.misses) return;
  for (const { id, found } of results) {
    for (const [kind, all] of Object.entries(found)) {
      for (const { text, isWhole } of all)
        if (!isWhole) console.log(id, kind, text.length, JSON.stringify(text.slice(0, 100)));
    }
  }
}

if (folder ? !statSync(folder, { throwIfNoEntry: false })?.isDirectory() : parts.some((part) => part in SETS)) {
  console.error("Give a folder of Claude Code transcripts: npm run bench:gateway -- FOLDER");
  process.exit(2);
}
printMachine();
const sessions = folder ? compactedSessions(folder) : [];
if (!folder) console.log("\nNo folder of transcripts was given, so only the time is measured.");
for (const [name, title] of Object.entries(SETS)) {
  const own = sessions.filter(({ isHeldOut }) => isHeldOut === (name === "held-out"));
  if (folder && isWanted(name)) await retention(title, own);
}
if (isWanted("latency")) {
  startTable("Milliseconds added to a turn", [
    "Tokens from the agent",
    "Window",
    "Median",
    "95th percentile",
    "Slowest",
  ]);
  for (const [tokens, window] of [
    [200_000, 1_000_000],
    [200_000, 128_000],
    [1_000_000, 200_000],
  ]) {
    const { size, added } = await addedLatency({ tokens, window });
    const at = (share) => added[Math.ceil(share * added.length) - 1].toFixed(1);
    row(size.toLocaleString("en-US"), window.toLocaleString("en-US"), at(0.5), at(0.95), at(1));
  }
}
