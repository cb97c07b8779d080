// Cursor, Copilot and Devin run a person's hooks in Claude's settings with payloads of their own. A guard holds there,
// and fires once unless it misreads that payload.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
  HOOK_AGENTS,
  handlersOf,
  hookProject,
  hooksOf,
  refusalOf,
  serverCall,
  shellCall,
  startHandler,
} from "../support/hook-agents.mjs";
import { runCli } from "../support/project.mjs";

const HARNESS = "claude,cursor,copilot,windsurf";
const BLOCKS = "echo why >&2; exit 2";
const TESTS_NAME = `#!/bin/sh\ngrep -q '"tool_name":"Bash"' || exit 0\n${BLOCKS}\n`;

function project(matcher, handler, files, event = "PreToolUse") {
  const settings = JSON.stringify(hooksOf(event, matcher, handler));
  const made = hookProject({ ".claude/settings.json": settings, ...files }, HARNESS);
  assert.equal(fs.readFileSync(path.join(made.root, ".claude/settings.json"), "utf8"), settings);
  return made;
}

const dropped = ({ plan }) => plan.dropped.map(({ to, reason }) => `${to}: ${reason}`);
const said = ({ plan }, agent) => plan.diagnostics.flatMap((it) => (it.agent === agent ? it.message : [])).join("\n");

test("a script that tests for Bash holds in Cursor through a copy, until it takes Cursor's name too", async () => {
  const made = project("Bash", { command: 'sh "$CLAUDE_PROJECT_DIR"/guard.sh' }, { "guard.sh": TESTS_NAME });
  assert.equal(await refusalOf(made.root, "cursor", shellCall("cursor", "ls")), "why");
  assert.match(said(made, "cursor"), /a second time.*sends `Shell`, but the script looks for `Bash`/);
  fs.appendFileSync(path.join(made.root, "guard.sh"), `grep -q '"tool_name":"Shell"' && exit 2\n`);
  runCli(made.root, ["--harness", HARNESS, "--write"]);
  assert.deepEqual(handlersOf(made.root, "cursor"), []);
});

test("with no matcher, it holds in Devin too", async () => {
  const { root } = project(undefined, { command: "sh guard.sh" }, { "guard.sh": TESTS_NAME });
  assert.equal(await refusalOf(root, "windsurf", shellCall("windsurf", "ls")), "why");
});

test("a guard of Cursor's holds in Claude, and its copy there does nothing in Cursor", async () => {
  const hooks = { version: 1, hooks: { beforeShellExecution: [{ command: BLOCKS }] } };
  const { root } = hookProject({ ".cursor/hooks.json": hooks }, "claude");
  assert.equal(await refusalOf(root, "claude", shellCall("claude", "ls")), "why");
  const [copy] = handlersOf(root, "claude");
  const input = JSON.stringify(HOOK_AGENTS.cursor.payload(...shellCall("cursor", "ls"), root));
  assert.deepEqual(startHandler(root, "claude", copy, input), { status: 0, stderr: "", answer: undefined });
  assert.equal(copy.powershell, "exit 0");
});

test("a script that reads only the command is left to Cursor and Copilot, and Devin gets a copy", async () => {
  const made = project("Bash", { command: BLOCKS });
  assert.deepEqual([dropped(made), handlersOf(made.root, "cursor")], [[], []]);
  assert.equal(await refusalOf(made.root, "copilot", shellCall("copilot", "ls")), false);
  assert.equal(await refusalOf(made.root, "windsurf", shellCall("windsurf", "ls")), "why");
});

test("a copy acts only at the calls that the agent's own run of the matcher misses", async () => {
  const { root } = project("^Bash$|exec|Read|mcp__team-db__.*", { command: BLOCKS });
  const refusals = async (name) => [
    await refusalOf(root, name, shellCall(name, "ls")),
    await refusalOf(root, name, serverCall(name, "team-db", "x")),
  ];
  assert.deepEqual(await refusals("cursor"), ["why", false]);
  assert.deepEqual(await refusals("copilot"), [false, "why"]);
  assert.deepEqual(await refusals("windsurf"), [false, false]);
});

test("Copilot shows the person's guard Claude's names for arguments, and a patch goes to the script", async () => {
  const { root } = project("Edit|Write", { command: BLOCKS });
  const file = path.join(root, "a.ts");
  const input = JSON.stringify(HOOK_AGENTS.copilot.payload("create", { path: file, file_text: "x" }, root));
  assert.deepEqual(startHandler(root, "copilot", handlersOf(root, "copilot")[0], input).answer, {
    modifiedArgs: { path: file, file_text: "x", file_path: file, content: "x" },
  });
  assert.equal(await refusalOf(root, "copilot", ["apply_patch", "*** Begin Patch\n*** Add File: a\n+x"]), "why");
});

test("Cursor gets its own copy at an event that it does not take from Claude's file", () => {
  const { root } = project("Bash", { command: "true" }, {}, "PostToolUseFailure");
  assert.deepEqual(
    handlersOf(root, "cursor").map(({ event }) => event),
    ["postToolUseFailure"],
  );
});

test("what no copy can mend is reported", () => {
  const made = project("Bash|Glob|mcp__db__drop", { command: BLOCKS, if: "Bash(git push *)" });
  assert.match(said(made, "cursor"), /`if` is ignored.*loses its server.*names Glob/s);
});

test("a guard that looks for Claude's names of servers' tools holds in Cursor and Copilot", async () => {
  const script = { "guard.sh": `grep -q '"tool_name":"mcp__db__' || exit 0; ${BLOCKS}` };
  const { root } = project("*", { command: "sh guard.sh" }, script);
  for (const name of ["cursor", "copilot"])
    assert.equal(await refusalOf(root, name, serverCall(name, "db", "x")), "why");
});

test("a guard that misreads VS Code gets a copy that always runs there, or is reported", async () => {
  const files = { "guard.sh": TESTS_NAME, ".vscode/settings.json": { "chat.useClaudeHooks": true } };
  const { root } = project("Bash", { command: "sh guard.sh" }, files);
  assert.equal(await refusalOf(root, "vscode", shellCall("vscode", "ls")), "why");
  const own = { version: 1, hooks: { preToolUse: [{ type: "command", bash: "jq -e .toolName" }] } };
  assert.match(said(hookProject({ ".github/hooks/a.json": own }, HARNESS), "copilot"), /not protected in VS Code/);
});
