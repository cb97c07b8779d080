// What an agent could do before a run, it can still do, and a subagent has the tools that its author gave it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNotSent, assertSent, probe, REAL_AGENTS, toolsOf } from "./probe.mjs";
import { markdown, translate } from "./project.mjs";

const subagent = (name, ...fields) =>
  markdown([`name: ${name}`, `description: Does ${name}`, ...fields], `CANARY-${name}`);

const project = translate(
  {
    ".mcp.json": { mcpServers: { db: { command: "probe-mcp", args: ["db"] } } },
    ".claude/agents/build.md": subagent("build", "tools: Read"),
    ".claude/agents/asker.md": subagent("asker", "tools: Read, mcp__db__ping"),
    ".claude/agents/pinger.md": subagent("pinger", "tools: mcp__db__ping"),
    ".claude/commands/ship.md": "CANARY-ship-command\n",
    ".agents/skills/ship/SKILL.md": markdown(["name: ship", "description: Ships"], "CANARY-ship-skill"),
    ".github/agents/fixer.agent.md": subagent("fixer", "tools: ['codebase', 'editFiles', 'runCommands']"),
    ".github/instructions/tone.instructions.md": markdown(
      ['applyTo: "**"', 'excludeAgent: "coding-agent"'],
      "CANARY-tone",
    ),
    ".codex/config.toml": '[agents.tidier]\ndescription = "Tidies"\nconfig_file = "agents/tidier.toml"\n',
    ".codex/agents/tidier.toml": 'developer_instructions = "CANARY-tidier"\n',
    "opencode.json": {
      agent: { mapper: { description: "Maps", mode: "subagent", prompt: "CANARY-mapper" } },
      command: { lint: { description: "Lints", template: "CANARY-lint" } },
    },
  },
  {},
  ["skill:ship", "command:ship"],
);

/** The tools of the first request that was made with this subagent's instructions. */
function toolsOfSubagent(run, name) {
  assertSent(run, `CANARY-${name}`);
  return toolsOf(run.requests.find((request) => request.includes(`CANARY-${name}`)));
}

function assertTools(tools, { has, lacks }) {
  assert.deepEqual(
    [...has, ...lacks].filter((tool) => tools.includes(tool)),
    has,
  );
}

test("Claude keeps its command, and runs what was written for VS Code or inside a config", async () => {
  const { command, skill, subagent } = REAL_AGENTS.claude;
  const steps = [command("ship", "now"), skill("lint"), subagent("fixer")];
  const run = await probe("claude", { ...project, listing: false }, ...steps, ["--until", "CANARY-fixer"]);
  for (const name of ["ship-command", "lint"]) assertSent(run, `CANARY-${name}`);
  for (const listed of ["tidier: Tidies", "mapper: Maps"]) assertSent(run, listed);
  for (const name of ["ship-skill", "tone"]) assertNotSent(run, `CANARY-${name}`);
  assertTools(toolsOfSubagent(run, "fixer"), { has: ["Read", "Edit", "Write", "Bash"], lacks: ["WebFetch"] });
});

test("OpenCode starts as its own build agent, and has the subagent of that name beside it", async () => {
  const run = await probe("opencode", project, REAL_AGENTS.opencode.subagent("build-agent"));
  assert.deepEqual(run.configErrors, []);
  assert.ok(!/CANARY-build|plan mode/i.test(run.requests[0]), "it did not start as its own build agent");
  assertTools(toolsOf(run.requests[0]), { has: ["edit", "bash"], lacks: [] });
  assertTools(toolsOfSubagent(run, "build"), { has: ["read"], lacks: ["edit"] });
});

for (const [agent, has] of [
  ["copilot", ["view", "db-ping"]],
  ["opencode", ["read", "db_ping"]],
]) {
  test(`the subagent has its MCP tool in ${agent}`, async () => {
    const { allowShell, subagent } = REAL_AGENTS[agent];
    const run = await probe(agent, project, allowShell, subagent("asker"));
    assertTools(toolsOfSubagent(run, "asker"), { has, lacks: ["bash"] });
    assertNotSent(run, "CANARY-tone");
  });
}

test("Codex still runs the role in its config, and gets no reviewer's rule", async () => {
  const run = await probe("codex", project, REAL_AGENTS.codex.subagent("tidier"), ["--until", "CANARY-tidier"]);
  assert.deepEqual(run.configErrors, []);
  assertSent(run, "CANARY-tidier");
  assertNotSent(run, "CANARY-tone");
});

test("Codex gives no shell to a subagent that may only use a server", async () => {
  const run = await probe("codex", project, REAL_AGENTS.codex.subagent("pinger"), ["--until", "CANARY-pinger"]);
  const tools = toolsOf(run.requests.find((sent) => sent.includes("CANARY-pinger")));
  assert.ok(toolsOf(run.requests[0]).includes("exec_command"));
  assert.deepEqual([tools.includes("exec_command"), tools.includes("mcp__db")], [false, true]);
});
