// What is written for VS Code changes nothing in Copilot's command-line program, which reads the same folders.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { call, count, probe, REAL_AGENTS } from "./probe.mjs";
import { markdown, translate } from "./project.mjs";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];

const handlers = (event) => [{ hooks: [{ type: "command", command: `probe-hook ${event}` }] }];
const hooks = Object.fromEntries(EVENTS.map((event) => [event, handlers(event)]));

for (const file of [".claude/settings.json", ".codex/hooks.json"]) {
  test(`each hook in ${file} fires once, and a command is listed once`, async () => {
    const command = markdown(["description: CANARY-COMMAND"], "Ship.");
    const { folder } = translate({ [file]: { hooks }, ".claude/commands/ship.md": command });
    assert.equal(readdirSync(join(folder, ".github/hooks")).length, EVENTS.length);
    assert.deepEqual(readdirSync(join(folder, ".github/prompts")), ["ship.prompt.md"]);
    const { allowShell, shell } = REAL_AGENTS.copilot;
    const run = await probe("copilot", { folder }, allowShell, shell("true"));
    assert.deepEqual(run.configErrors, []);
    const fired = run.labelled("HOOK").map((line) => line.split(" ")[0]);
    assert.deepEqual(fired.sort(), EVENTS.toSorted());
    assert.equal(count(run.requests[0], "CANARY-COMMAND"), 1);
  });
}

test("a script that needs `file_path` after a call gets it once", async () => {
  const command = `grep -q '"file_path":"[^"]*/new.txt"' || exit 0; echo {} | probe-hook FORMATTED`;
  const PostToolUse = [{ matcher: "Edit|Write", hooks: [{ type: "command", command }] }];
  const { folder } = translate({ ".claude/settings.json": { hooks: { PostToolUse } } });
  const create = call("create", { path: "$PROJECT/new.txt", file_text: "x" });
  const run = await probe("copilot", { folder }, ["--permissive"], create);
  assert.equal(run.labelled("HOOK FORMATTED").length, 1);
});
