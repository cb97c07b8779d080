// The `browser` entry, in the web worker extension host, where there is nothing but `workspace.fs`.

import assert from "node:assert/strict";
import fs from "node:fs";
import { config, Folder, inWindow, servers, skill } from "./session.mjs";

const project = new Folder({
  "AGENTS.md": "Prices are whole cents.\n",
  "CLAUDE.md": { link: "AGENTS.md" },
  ".mcp.json": servers("docs"),
  ".codex/config.toml": '# Mine\nmodel = "small"\n',
  ".claude/skills/ship/SKILL.md": skill("ship"),
  ".claude/skills/ship/run.sh": "#!/bin/sh\necho shipped\n",
  ".claude/skills/ship/notes.md": "Mine.\n",
});
fs.chmodSync(project.at(".codex/config.toml"), 0o600);
fs.chmodSync(project.at(".claude/skills/ship/notes.md"), 0o600);
fs.chmodSync(project.at(".claude/skills/ship/run.sh"), 0o755);

const settings = { "remote.extensionKind": { "cross-pollinate.cross-pollinate": ["web"] } };
const test = inWindow(project.root, { settings });

test("a project that does not use the tool shows nothing, until it gets a config", async (window) => {
  // The answer shows that the extension is running, and runs queue behind the first check.
  await window.run("cross-pollinate: Refresh Lore Mirrors");
  await window.told(".lore");
  assert.equal(await window.status.count(), 0);
  project.write(config("claude,codex"));
  await window.run("cross-pollinate: Check Again");
  await window.status.waitFor();
});

test("a link is reported, not followed", (window) =>
  window.problemsAre("CLAUDE.md", ["1 Error unreadable: is a link, which cannot be followed here"]));

test("a write keeps links and modes, and gives a new file the mode of its source", async (window) => {
  await window.run("cross-pollinate: Write Changes");
  await window.told("cannot tell whether .agents/skills/ship/run.sh is executable");
  assert.match(project.read(".codex/config.toml"), /# Mine.*mcp_servers\.docs/s);
  assert.equal(project.modeOf(".codex/config.toml"), 0o600);
  assert.equal(fs.readlinkSync(project.at("CLAUDE.md")), "AGENTS.md");
  assert.equal(project.read("AGENTS.md"), "Prices are whole cents.\n");
  const copies = ["run.sh", "notes.md", "SKILL.md"].map((name) => project.modeOf(`.agents/skills/ship/${name}`));
  assert.deepEqual(copies, [0o755, 0o600, 0o644]);
});
