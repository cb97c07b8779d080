// Settling an edit or a conflict never costs text or a restriction.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Repository, servers, skill } from "../../support/repository.mjs";

const LINES = "First.\nSecond.\nThird.\nFourth.\n";
const MERGED = LINES.replace("First", "1st").replace("Fourth", "4th");
const sourcesOf = (repository) =>
  Object.fromEntries(repository.json().plan.sources.map((own) => [own.logicalId, own.path]));

for (const [source, copy, text] of [
  [".claude/rules/db.md", ".cursor/rules/db.mdc", LINES],
  [".claude/rules/db.md", "AGENTS.md", LINES],
  ["CLAUDE.md", "AGENTS.md", LINES],
  [".claude/skills/ship/SKILL.md", ".agents/skills/ship/SKILL.md", skill("ship", LINES.trim())],
  [".claude/agents/audit.md", ".codex/agents/audit.toml", skill("audit", LINES.trim())],
  [".mcp.json", ".codex/config.toml", servers({ wiki: { command: "First", env: { MODE: "Fourth" } } })],
  [".mcp.json", ".cursor/mcp.json", servers({ wiki: { command: "First", env: { MODE: "Fourth" } } })],
]) {
  for (const hasRun of [false, true]) {
    test(`--adopt ${copy} keeps an edit of ${source}${hasRun ? " that a run has seen" : ""}`, () => {
      const repository = Repository.with({ [source]: text });
      repository.run("--write");
      repository.edit(copy, "First", "1st").edit(source, "Fourth", "4th");
      if (hasRun) repository.run("--write");
      repository.run(`--adopt ${copy} --write`);
      assert.equal(repository.read(source), text.replace("First", "1st").replace("Fourth", "4th"));
      repository.run("--check");
    });
  }
}

test("edits of two copies are adopted together", () => {
  const repository = Repository.synced({ ".claude/rules/db.md": LINES });
  repository.edit(".cursor/rules/db.mdc", "First", "1st").edit("AGENTS.md", "Fourth", "4th");
  repository.follow(repository.run(), "--adopt");
  assert.equal(repository.read(".claude/rules/db.md"), MERGED);
});

test("many edits on both sides are merged through git's history", () => {
  const text = (...changed) =>
    Array.from({ length: 160 }, (_, at) => `Line ${at} ${changed.includes(at % 4) ? "new" : "old"}.\n`).join("");
  const repository = Repository.synced({ ".claude/rules/db.md": text() });
  repository
    .edit(".cursor/rules/db.mdc", text(), text(0))
    .write({ ".claude/rules/db.md": text(2) })
    .commit();
  repository.run("--adopt .cursor/rules/db.mdc --write");
  assert.equal(repository.read(".claude/rules/db.md"), text(0, 2));
});

test("overlapping edits are refused, with a diff", () => {
  const repository = Repository.synced({ ".claude/rules/db.md": LINES });
  repository.edit("AGENTS.md", "Second", "Mine").edit(".claude/rules/db.md", "Second", "Theirs").commit();
  assert.match(repository.run("--adopt AGENTS.md --write", 1), /overlap.*\n--- AGENTS\.md.*\n-Theirs\.\n\+Mine\.\n/s);
  assert.equal(repository.sh("git status --short"), "");
});

test("a paragraph that is added to a generated AGENTS.md reaches every agent, and both texts stay", () => {
  const repository = Repository.synced({ "CLAUDE.md": "From Claude.\n" });
  repository.write({ "AGENTS.md": `${repository.read("AGENTS.md")}\nFrom Codex.\n` }).sync();
  for (const loaded of [
    repository.read("CLAUDE.md") + repository.read(".claude/CLAUDE.md"),
    repository.read("AGENTS.md"),
  ]) {
    assert.deepEqual(loaded.match(/From \w+|@/g), ["From Claude", "From Codex"]);
  }
  repository.edit("AGENTS.md", "From Codex", "Edited").edit("CLAUDE.md", "From Claude", "Changed").sync();
  assert.deepEqual(repository.holding("From C"), []);
  repository.assertCloneIsClean();
});

test("each conflict is shown as a diff, without credentials", () => {
  const token = ["ghp", "0123456789abcdefghijABCDEFGHIJ012345"].join("_");
  const repository = Repository.with({
    "CLAUDE.md": "Use tabs.\n",
    "AGENTS.md": "Use spaces.\n",
    ".mcp.json": servers({ wiki: { command: "one", env: { TOKEN: token } } }),
    ".cursor/mcp.json": servers({ wiki: { command: "two" } }),
  });
  for (const report of [repository.run("--diff"), repository.run("--json")]) {
    for (const line of ["-Use tabs.", "+Use spaces.", "two"]) assert.ok(report.includes(line), report);
    assert.ok(!report.includes(token));
  }
});

const guard = { command: "./guard.sh" };
for (const [id, field, strict, files] of [
  [
    "hook:PreToolUse/guard",
    "failClosed",
    ".cursor/hooks.json",
    {
      ".claude/settings.json": JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: "command", ...guard }] }] } }),
      ".cursor/hooks.json": JSON.stringify({ version: 1, hooks: { preToolUse: [{ ...guard, failClosed: true }] } }),
    },
  ],
  [
    "agent:audit",
    "readonly",
    ".cursor/agents/audit.md",
    {
      ".claude/agents/audit.md": skill("audit"),
      ".cursor/agents/audit.md": skill("audit").replace("---\nDo", "readonly: true\n---\nDo"),
    },
  ],
  [
    "skill:ship",
    "disable-model-invocation",
    ".cursor/skills/ship/SKILL.md",
    {
      ".claude/skills/ship/SKILL.md": skill("ship"),
      ".cursor/skills/ship/SKILL.md": skill("ship").replace("---\nDo", "disable-model-invocation: true\n---\nDo"),
    },
  ],
  [
    "mcp:project#wiki",
    "disabled",
    ".codex/config.toml",
    {
      ".mcp.json": servers({ wiki: { command: "wiki" } }),
      ".codex/config.toml": '[mcp_servers.wiki]\ncommand = "wiki"\nenabled = false\n',
    },
  ],
]) {
  test(`${field} is named, and lifted only by naming its conflict`, () => {
    const repository = Repository.with({ ...files, "CLAUDE.md": "One.\n", "AGENTS.md": "Two.\n" });
    assert.ok(repository.run().includes(`has the restriction ${field}`));
    const { plan } = repository.json("--resolve '*' --keep claude --write");
    assert.deepEqual(
      plan.conflicts.map((conflict) => conflict.logicalId),
      [id],
    );
    assert.equal(repository.read(strict), files[strict]);
    assert.ok(
      repository
        .run(`--resolve '${id}' --keep claude --write`)
        .includes(`\`${field}\`, and keeping claude's version lifts that`),
    );
    repository.run("--check");
  });
}

const CLAUDES = {
  "CLAUDE.md": "Be brief.\n",
  ".claude/skills/ship/SKILL.md": skill("ship"),
  ".claude/skills/ship/run.sh": "echo ship\n",
  ".claude/rules/db.md": "Use transactions.\n",
  ".claude/agents/audit.md": skill("audit"),
  ".claude/commands/fix.md": "Fix it.\n",
  ".mcp.json": servers({ wiki: { command: "wiki" } }),
};

test("a team leaves Claude by moving every source to Cursor", () => {
  const repository = Repository.synced(CLAUDES);
  repository.run("--resolve '*' --keep cursor --write");
  repository.write({ ".lisa.config.json": '{"harness": "cursor,codex"}' }).sync();
  assert.deepEqual(sourcesOf(repository), {
    "instructions:.": "AGENTS.md",
    "skill:ship": ".cursor/skills/ship",
    "rule:db": ".cursor/rules/db.mdc",
    "agent:audit": ".cursor/agents/audit.md",
    "command:fix": ".cursor/commands/fix.md",
    "mcp:project": ".cursor/mcp.json",
  });
  assert.deepEqual(
    [".claude", "CLAUDE.md", ".mcp.json"].filter((path) => repository.has(path)),
    [],
  );
  assert.deepEqual(repository.holding("from .claude"), []);
  repository.assertCloneIsClean();
});

for (const [source, others] of [
  ["AGENTS.md", {}],
  ["AGENTS.md", { "CLAUDE.md": "@AGENTS.md\n" }],
  ["AGENTS.md", { "CLAUDE.md": "@./AGENTS.md\n" }],
  ["AGENTS.md", { "CLAUDE.md": "# Claude\n\nSee @AGENTS.md for all that.\n" }],
  ["AGENTS.md", { "CLAUDE.md": "See AGENTS.md\n" }],
  [".github/copilot-instructions.md", {}],
  [".cursorrules", {}],
]) {
  test(`${source} moves to Claude Code beside ${JSON.stringify(others)}`, () => {
    const repository = Repository.synced({ [source]: "Use tabs.\n", ...others });
    assert.doesNotMatch(repository.run("--resolve '*' --keep claude --write"), /cannot hold|stays where|is gone/);
    repository.run("--check");
    assert.deepEqual(sourcesOf(repository), { "instructions:.": "CLAUDE.md" });
    assert.equal(repository.read("CLAUDE.md"), "Use tabs.\n");
    assert.match(repository.read("AGENTS.md"), /Use tabs/);
    repository.assertCloneIsClean();
  });
}

test("instructions do not move into a file that keeps other text for its own agent", () => {
  const repository = Repository.synced({ "AGENTS.md": "Use tabs.\n", "CLAUDE.md": "@AGENTS.md\n\nUse plan mode.\n" });
  assert.match(
    repository.run("--resolve '*' --keep claude --write"),
    /CLAUDE\.md refers to it and has text of its own/,
  );
  assert.equal(repository.sh("git status --short"), "");
});

test("one source moves there and back", () => {
  const repository = Repository.synced(CLAUDES);
  for (const id of ["instructions:.", "skill:ship", "agent:audit", "mcp:project"]) {
    const home = sourcesOf(repository)[id];
    repository.run(`--resolve ${id} --keep codex --write`);
    assert.match(sourcesOf(repository.sync())[id], /^(AGENTS|\.agents|\.codex)/);
    repository.run(`--resolve ${id} --keep claude --write`);
    assert.equal(sourcesOf(repository.sync())[id], home);
  }
  assert.equal(repository.read("CLAUDE.md"), CLAUDES["CLAUDE.md"]);
});

test("a source stays, with the reason, where moving it would cost something", () => {
  const limited = skill("audit").replace("---\nDo", "tools: Read, Bash\n---\nDo");
  const repository = Repository.synced({ ...CLAUDES, ".claude/agents/audit.md": limited });
  repository.edit(".agents/skills/ship/SKILL.md", "Do it", "Edited");
  assert.match(repository.run("--resolve rule:db --keep codex --write", 1), /no place of its own/);
  assert.match(repository.run("--resolve skill:ship --keep codex --write", 1), /was edited/);
  assert.match(repository.run("--resolve 'agent:*' --keep codex --write"), /`tools`.*a wildcard leaves agent:audit/);
  assert.equal(repository.read(".claude/agents/audit.md"), limited);
});

test("a wildcard moves no command that would lose its restriction, and the run that writes says so", () => {
  const command = "---\ndisable-model-invocation: true\n---\nDeploy.\n";
  const repository = Repository.synced({ "CLAUDE.md": "Be brief.\n", ".claude/commands/deploy.md": command });
  const report = repository.run("--resolve '*' --keep cursor --write");
  assert.match(report, /a wildcard leaves command:deploy/);
  assert.doesNotMatch(report, /planned again/);
  assert.deepEqual(
    [".claude/commands/deploy.md", ".claude/CLAUDE.md"].map((path) => repository.read(path)),
    [command, "@../AGENTS.md\n"],
  );
});

for (const [from, to, copy, files] of [
  [
    ".claude/rules/db.md",
    ".claude/rules/sql.md",
    ".cursor/rules/db.mdc",
    { ".claude/rules/db.md": `# Rule\n${LINES}` },
  ],
  [
    ".claude/skills/ship",
    ".claude/skills/send",
    ".agents/skills/ship/SKILL.md",
    { ".claude/skills/ship/SKILL.md": skill("ship", LINES) },
  ],
]) {
  test(`an edit of ${copy} reaches its source after that was renamed`, () => {
    const repository = Repository.synced(files).edit(copy, "First", "1st");
    repository.sh(`git mv ${from} ${to}`);
    repository.follow(repository.run("--write"), "--adopt");
    assert.deepEqual(Object.values(sourcesOf(repository.sync())), [to]);
    assert.deepEqual(repository.holding("First"), []);
  });
}

test("--adopt keeps a hook's new matcher beside the copy's new command", () => {
  const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "./guard.sh -q" }] }] };
  const repository = Repository.synced({ ".claude/settings.json": JSON.stringify({ hooks }) });
  repository.edit(".claude/settings.json", "Bash", "Bash|Edit").edit(".codex/hooks.json", "-q", "-v");
  repository.run("--adopt .codex/hooks.json --write");
  assert.match(repository.sync().read(".claude/settings.json"), /Bash\|Edit.*guard\.sh -v/s);
});
