// A live credential keeps a skill, rule, command, subagent or instructions from being copied. A sample does not.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRefused, FLEET, runJson, skill } from "../support/fixtures.mjs";
import { makeProject, readTree, runCli, writeFiles } from "../support/project.mjs";
import { expand } from "./credentials/forms.mjs";

const key = (body) => `-----BEGIN ${"PRIVATE"} KEY-----\n${body}\n-----END PRIVATE KEY-----`;
const LIVE = [
  "Use ghp_<<a36>>.",
  "`sk-ant-api03-<<a93>>`",
  "KEY=sk-or-v1-<<h64>>",
  '"a\\nsk_live_<<a24>>"',
  "xoxb-<<d12>>-<<d13>>-<<a24>>",
  "glpat-<<a20>>",
  "AKIA<<U16>>",
  "postgres://app:<<a20>>@db.acme.io/shop",
  key("<<b64>>\n<<b64>>"),
  key("<<b64>>").replaceAll("\n", "\r\n"),
  JSON.stringify(key("<<b64>>")),
];
const SAMPLES = [
  `ghp_${"x".repeat(36)}`,
  `ghp_${"1234567890"}abcdefghijklmnopqrstuvwxyz`,
  `ghp_${"a1B2".repeat(9)}`,
  `sk-proj-${"abc123"}def456ghi789jkl012mno345`,
  "sk-ant-api03-<<a30>>...",
  "sk-<<a12>>",
  "sk_test_<<a24>>",
  "AKIAIOSFODNN7EXAMPLE",
  "hf_hubDownloadWithRetryAndProgress2",
  "API_KEY=<<a32>> PASSWORD=hunter2 <<jwt>>",
  "postgres://app:<<a20>>@localhost/shop",
  "postgres://app:MySecurePassword123@db.acme.io/shop",
  "postgres://app:$PASSWORD@db.acme.io/shop",
  key("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC..."),
  key("<your key>"),
];
const { text: TOKEN, value: BODY } = expand("ghp_<<a36>>");
const ALLOWED = { ".lisa.config.json": '{"harness":"fleet","crossPollinate":{"allowLiteralSecrets":true}}' };

const withheld = ({ plan }) => [
  ...new Set(plan.dropped.filter((it) => it.reason === "literal-secret").map((it) => it.logicalId)),
];
const holders = (root) => Object.entries(readTree(root)).flatMap(([path, text]) => (text.includes(BODY) ? path : []));

test("only what is certainly live holds a definition back", () => {
  const forms = [...LIVE, ...SAMPLES];
  const rules = forms.map((form, at) => [`.claude/rules/r${at}.md`, `${expand(form).text}\n`]);
  const ids = withheld(runJson(makeProject({ ...FLEET, ...Object.fromEntries(rules) })));
  assert.deepEqual(
    forms.filter((_, at) => ids.includes(`rule:r${at}`)),
    LIVE,
  );
});

test("earlier copies of every kind are taken out, and the value is never printed", () => {
  const sources = {
    ".claude/agents/a.md": `---\nname: a\ndescription: Uses ${TOKEN}\n---\nGo.\n`,
    ".claude/commands/sub/c.md": `${TOKEN}\n`,
    ".claude/rules/r.md": `${TOKEN}\n`,
    ".claude/skills/s/run.sh": `${TOKEN}\n`,
    "CLAUDE.md": `${TOKEN}\n`,
    "web/CLAUDE.md": `${TOKEN}\n`,
  };
  const root = makeProject({ ...ALLOWED, ...sources, ".claude/skills/s/SKILL.md": skill("s") });
  assert.deepEqual(withheld(runJson(root, ["--write"])), []);
  const copies = holders(root).filter((path) => !(path in sources));
  writeFiles(root, FLEET);
  const report = runJson(root, ["--write", "--diff"]);
  assert.ok(!JSON.stringify(report).includes(BODY));
  assert.deepEqual(holders(root), Object.keys(sources));
  const warned = report.plan.diagnostics.filter((it) => it.code === "credential").map((it) => it.path);
  assert.deepEqual(warned, copies);
  assert.match(report.plan.dropped.find((it) => it.kind === "skill").message, /run\.sh holds a token.*ghp_ on line 1;/);
  assert.match(report.plan.dropped.find((it) => it.kind === "agent").message, /on line 3;/);
  assert.ok(report.plan.native.some((it) => it.kind === "skill" && it.to === "cursor"));
  // A new AGENTS.md hides CLAUDE.md from OpenCode, which loaded it before.
  assert.deepEqual(JSON.parse(readTree(root)["opencode.json"]).instructions, ["CLAUDE.md"]);
  assert.ok(!("web/AGENTS.md" in readTree(root)));
});

test("an import holds no credential, so Claude still gets one", () => {
  const root = makeProject({ ...FLEET, "AGENTS.md": `${TOKEN}\n` });
  assert.deepEqual(withheld(runJson(root, ["--write"])), []);
  assert.match(readTree(root)[".claude/CLAUDE.md"], /@\.\.\/AGENTS\.md/);
});

test("no AGENTS.md is made that would only hide CLAUDE.md from an agent that falls back on it", () => {
  const root = makeProject({ "CLAUDE.md": `${TOKEN}\n` });
  assert.deepEqual(withheld(runJson(root, ["--harness", "claude,codex,pi", "--write"])), ["instructions:."]);
  assert.ok(!("AGENTS.md" in readTree(root)));
});

test("a person's version is not given up for one that cannot be copied", () => {
  const rules = { ".claude/rules/a.md": TOKEN, ".cursor/rules/a.mdc": `---\nalwaysApply: true\n---\n${TOKEN}` };
  assertRefused(runCli(makeProject({ ...FLEET, ...rules }), ["--resolve-equivalent", "--write"]), "holds a credential");
});
