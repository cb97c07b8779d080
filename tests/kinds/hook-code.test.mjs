// Whether an agent that runs Claude's file needs a copy of a hook depends on all of the hook's code.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  HOOK_AGENTS,
  handlersOf,
  hookProject,
  hooksOf,
  refusalOf,
  shellCall,
  startHandler,
} from "../support/hook-agents.mjs";
import { readTree } from "../support/project.mjs";

const SH = `[ "$(jq -r .tool_name)" = Bash ] && exit 2\n`;
const JS = `export const check = (call) => call.tool_name === "Bash";\n`;
const PY = `def check(call): return call["tool_name"] == "Bash"\n`;
const PLAIN_SH = `#!/bin/bash
set -euo pipefail # npx guard
deny() { echo "No: $1" >&2; exit 2; }
input=$(cat)
cmd="$(echo "$input" |
  jq -r '.tool_input.command // ""')"
case "$cmd" in
  *push*|*reset*) deny "git | guard" ;;
  shutdown|reboot) deny power ;;
esac
if [[ "$cmd" =~ (drop|truncate) ]] || grep -qE 'a|b' <<< "$cmd"; then
  cat <<EOF >&2
Don't | do that
EOF
  npx eslint . 2>&1 | tail -n $((1 + 2))
fi
`;

/** A command and its files. `@` stands for a folder of the case's own. */
const TESTING = [
  ["sh @/a.sh", { "a.sh": '. "$(dirname "$0")/lib/b.sh"', "lib/b.sh": SH }],
  ['"$CLAUDE_PROJECT_DIR"/@/a.sh', { "a.sh": 'cat | bash "$CLAUDE_PROJECT_DIR/@/b.sh"', "b.sh": SH }],
  ["@/a.sh", { "a.sh": 'CHECK="$DIR/b.py"\njq . | python3 "$CHECK"', "b.py": PY }],
  ["cd @ && npx tsx a.ts", { "a.ts": 'import { check } from "./lib/b.js";', "lib/b.ts": JS }],
  ["node @/a.cjs", { "a.cjs": "\ufeffrequire('./b');\r\n", "b/index.js": 'import "../c.mjs";', "c.mjs": JS }],
  [
    "node @/a.mjs",
    { "a.mjs": 'import { spawnSync } from "node:child_process";\nspawnSync("sh", ["@/b.sh"]);', "b.sh": SH },
  ],
  ["uv run @/a.py", { "a.py": "import json, rules\n", "rules.py": PY }],
  ["python3 @/a.py", { "a.py": "from lib import (\n  b,\n)\n", "lib/b.py": "from .c import check", "lib/c.py": PY }],
  ["python3 -m @.a", { "a.py": PY }],
  ["@/a", { a: "#!/usr/bin/env python3\nimport b\n", "b.py": `# Not for a "Shell".\nimport b\n${PY}` }],
  ["jq -ef @/a.jq", { "a.jq": '.tool_name != "Bash"' }],
];
const HIDDEN = [
  ["npx -y some-guard"],
  ["uvx some-guard"],
  ["some-guard check"],
  ["npm run -s guard"],
  ["bash -c 'cat | some-guard'"],
  ["python3 -m some_guard"],
  ["node node_modules/guard/a.js"],
  ["node @/dist/a.js"],
  ["/opt/some-guard.sh"],
  ["$HOME/some-guard.sh"],
  ["@/a", { a: "\x7fELF\0" }],
  ["@/a.sh", { "a.sh": "exec some-guard" }],
  ["@/a.sh", { "a.sh": 'some-guard "$(cat)"' }],
  ["@/a.sh", { "a.sh": 'in=$(cat)\necho "$in" | some-guard' }],
  ["@/a.sh", { "a.sh": 'source "$HOME/lib.sh"\njq .tool_input' }],
  ["node @/a.mjs", { "a.mjs": 'import { check } from "some-guard";' }],
  ["python3 @/a.py", { "a.py": "from some_guard import check" }],
  ["python3 @/a.py", { "a.py": 'import subprocess\nsubprocess.run(["some-guard"])' }],
];
const PLAIN = [
  ["./@/not-written-yet.sh"],
  ['node "$CLAUDE_PROJECT_DIR"/@/not-written-yet.mjs'],
  ["jq -r .tool_input.command | grep -q 'rm -rf' && exit 2 || true"],
  [`python3 -c "import json, sys; sys.exit('rm' in json.load(sys.stdin)['tool_input']['command'])"`],
  ["@/a.sh >> logs/a.log", { "a.sh": PLAIN_SH }],
  ["@/a.sh", { "a.sh": PLAIN_SH.replaceAll("\n", "\r\n") }],
  ["node @/a.mjs", { "a.mjs": 'import fs from "fs";\nimport "./b.mjs";', "b.mjs": 'import "node:path";' }],
  ["python3 @/a.py", { "a.py": 'import os.path, subprocess\nsubprocess.run(["git", call["tool_input"]])' }],
  ["@/a.sh", { "a.sh": 'case "$(jq -r .tool_name)" in Bash|Shell) exit 2;; esac' }],
];

/** For each case, why Cursor gets a copy. */
function judged(cases, more) {
  const own = (text, at) => text.replaceAll("@", `c${at}`);
  const hooks = cases.map(([command], at) => ({ type: "command", command: `${own(command, at)} # ${at}` }));
  const files = cases.flatMap(([, named = {}], at) =>
    Object.entries(named).map(([name, text]) => [`c${at}/${name}`, own(text, at)]),
  );
  const settings = { hooks: { PreToolUse: [{ matcher: "Bash", hooks }] } };
  const { root } = hookProject({ ".claude/settings.json": settings, ...Object.fromEntries(files), ...more }, "cursor");
  const why = (line) => (line === undefined ? "plain" : line.includes("--misread=Bash") ? "hidden" : "testing");
  const lines = handlersOf(root, "cursor").map(({ line }) => line);
  return cases.map(([command], at) => `${command}: ${why(lines.find((line) => line.endsWith(` ${at}"`)))}`);
}

test("a test for Bash is found through imports, hidden code gets a copy, and plain code gets none", () => {
  const all = [...TESTING, ...HIDDEN, ...PLAIN];
  const expected = Object.entries({ testing: TESTING, hidden: HIDDEN, plain: PLAIN }).flatMap(([why, cases]) =>
    cases.map(([command]) => `${command}: ${why}`),
  );
  assert.deepEqual(judged(all, { ".gitignore": "dist\n" }), expected);
  const built = `c${all.findIndex(([command]) => command.includes("dist"))}/dist/a.js`;
  const installed = { ".gitignore": "dist\n", "node_modules/guard/a.js": JS, [built]: "" };
  assert.deepEqual(judged(all, installed), expected);
});

test("an installed guard holds in Cursor and Devin", async () => {
  const script = `#!/bin/sh\ngrep -q '"tool_name":"Bash"' || exit 0\necho why >&2; exit 2\n`;
  const files = {
    ".claude/settings.json": hooksOf("PreToolUse", undefined, { command: "node_modules/guard.sh" }),
    "node_modules/guard.sh": script,
  };
  const { root } = hookProject(files, "claude,cursor,windsurf");
  for (const name of ["cursor", "windsurf"]) assert.equal(await refusalOf(root, name, shellCall(name, "ls")), "why");
});

test("after a call, Copilot's copy gives a script `file_path`, and leaves other calls to the person's own hook", () => {
  const script = `const path = require("path"), fs = require("fs");
fs.appendFileSync("seen", path.basename(JSON.parse(fs.readFileSync(0)).tool_input.file_path ?? "none"));`;
  const files = { ".claude/settings.json": hooksOf("PostToolUse", "*", { command: "node a.cjs" }), "a.cjs": script };
  const { root } = hookProject(files, "claude,cursor,copilot");
  for (const call of [["create", { path: `${root}/a.ts`, file_text: "x" }], shellCall("copilot", "ls")]) {
    const input = JSON.stringify(HOOK_AGENTS.copilot.payload(...call, root));
    startHandler(root, "copilot", handlersOf(root, "copilot")[0], input);
  }
  assert.equal(readTree(root).seen, "a.ts");
  assert.deepEqual(handlersOf(root, "cursor"), []);
});
