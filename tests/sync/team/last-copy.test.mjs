// Deleting, replacing and moving files never costs the last copy of a text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Repository, servers, skill } from "../../support/repository.mjs";

const TEXT = "only-copy";
const SKILL = { ".claude/skills/ship/SKILL.md": skill("ship", TEXT), ".claude/skills/ship/run.sh": "echo ship\n" };
const GUARD = {
  PreToolUse: [{ matcher: "Bash|Edit", hooks: [{ type: "command", command: `./${TEXT}.sh 'a b'`, timeout: 5 }] }],
};
const EVERY_KIND = {
  ...SKILL,
  "CLAUDE.md": `Instructions ${TEXT}.\n`,
  ".claude/rules/db.md": `Rule ${TEXT}.\n`,
  ".claude/rules/web.md": `---\npaths: web/**\n---\nScoped ${TEXT}.\n`,
  ".claude/agents/audit.md": `---\nname: audit\ndescription: Audits.\ntools: Read, Bash\n---\n${TEXT}\n`,
  ".claude/commands/fix.md": `Fix ${TEXT}.\n`,
  ".claude/settings.json": JSON.stringify({ hooks: GUARD }),
  ".mcp.json": servers({ wiki: { command: TEXT } }),
};
const sourcesOf = (repository) =>
  Object.fromEntries(repository.json().plan.sources.map((own) => [own.logicalId, own.path]));

test("a deleted CLAUDE.md is archived, and the printed command gets it back", () => {
  const repository = Repository.synced({ "CLAUDE.md": `${TEXT}\n` });
  repository.sh("rm CLAUDE.md");
  const report = repository.run("--write");
  assert.deepEqual(repository.holding(TEXT), []);
  repository.follow(report, "--restore");
  assert.equal(repository.read("AGENTS.md"), `${TEXT}\n`);
  assert.equal(repository.read(".claude/CLAUDE.md"), "@../AGENTS.md\n");
  repository.assertCloneIsClean();
});

test("after Claude is dropped and its files deleted, one command makes the copies sources", () => {
  const repository = Repository.synced(EVERY_KIND);
  const before = Object.keys(sourcesOf(repository)).sort();
  repository
    .write({ ".lisa.config.json": '{"harness": "codex,cursor,copilot,opencode"}' })
    .sh("rm -r .claude .mcp.json CLAUDE.md");
  repository.follow(repository.run("--write"), "--restore");
  const after = sourcesOf(repository);
  assert.deepEqual(Object.keys(after).sort(), before);
  assert.equal(repository.read(".agents/skills/ship/SKILL.md"), SKILL[".claude/skills/ship/SKILL.md"]);
  assert.match(repository.read(after["agent:audit"]), /"\*": "deny"/);
  // A script expects its own agent's payload, so a hook returns to that agent's file.
  assert.deepEqual(JSON.parse(repository.read(".claude/settings.json")), { hooks: GUARD });
  repository.assertCloneIsClean();
});

test("a rule whose only copy is a section returns to its place", () => {
  const repository = Repository.synced({
    ".lisa.config.json": '{"harness": "both"}',
    ".claude/rules/db.md": `See [a](../../a.md). ${TEXT}\n`,
  });
  repository.sh("rm -r .claude");
  repository.follow(repository.run("--write"), "--restore");
  assert.equal(repository.read(".claude/rules/db.md"), `See [a](../../a.md). ${TEXT}\n`);
});

test("--restore replaces nothing, and names an archive that it cannot use", () => {
  const repository = Repository.synced({ ".mcp.json": servers({ wiki: { command: TEXT } }) });
  repository.sh("rm .mcp.json");
  const { archive } = repository.json("--write").result.restorable;
  repository.write({ ".cursor/mcp.json": '{"note": "mine"}' });
  assert.match(repository.run(`--restore ${archive} --write`, 1), /\.cursor\/mcp\.json is in the way/);
  assert.match(repository.run("--restore nothing --write", 1), /no deleted definition under the name nothing/);
});

test("lines that an edit removes are archived, and an addition or a rename archives nothing", () => {
  const repository = Repository.synced(EVERY_KIND);
  repository.edit("CLAUDE.md", "\n", "\nMore.\n").edit(".mcp.json", '"command"', '"args": ["a"], "command"');
  repository.sh("git mv .claude/rules/db.md .claude/rules/sql.md; git mv .claude/skills/ship .claude/skills/send");
  assert.ok(!repository.sync().has(".lisa/archive"));
  repository.write({ "CLAUDE.md": "Overwritten by a tool.\n" }).sh("rm .claude/skills/send/run.sh");
  assert.match(repository.run("--write"), /archived/);
  assert.ok(repository.hasArchived(`Instructions ${TEXT}`) && repository.hasArchived("echo ship"));
});

for (const pointer of ["See [AGENTS.md](AGENTS.md).", "# Claude\r\n\r\nRead `./AGENTS.md` first. Be brief."]) {
  test(`${JSON.stringify(pointer)} in place of CLAUDE.md leaves the text in AGENTS.md`, () => {
    const repository = Repository.synced({ "CLAUDE.md": `${TEXT}\n` })
      .write({ "CLAUDE.md": pointer })
      .sync();
    assert.deepEqual([repository.read("AGENTS.md"), repository.read("CLAUDE.md")], [`${TEXT}\n`, pointer]);
  });

  test(`${JSON.stringify(pointer)} is no conflict on a first run`, () => {
    const repository = Repository.synced({ "CLAUDE.md": pointer, "AGENTS.md": `${TEXT}\n` });
    assert.deepEqual(sourcesOf(repository), { "instructions:.": "AGENTS.md" });
    assert.deepEqual([repository.read("AGENTS.md"), repository.read("CLAUDE.md")], [`${TEXT}\n`, pointer]);
  });
}

test("a pointer to a file that does not exist is reported", () => {
  const repository = Repository.with({ ".github/copilot-instructions.md": "See AGENTS.md\n" });
  assert.match(repository.run("--write"), /only points to AGENTS\.md, which does not exist/);
  assert.doesNotMatch(repository.write({ "AGENTS.md": `${TEXT}\n` }).run("--write"), /does not exist/);
});

for (const source of ["CLAUDE.md", ".claude/CLAUDE.md", ".github/copilot-instructions.md", ".cursorrules"]) {
  for (const harness of ["fleet", "claude,codex"]) {
    test(`a paragraph that is added beside the copy of ${source} leaves that copy, for ${harness}`, () => {
      const repository = Repository.synced({ [source]: `${TEXT}\n`, ".lisa.config.json": JSON.stringify({ harness }) });
      repository.sh("echo Added. >> AGENTS.md");
      assert.doesNotMatch(repository.run("--write"), /is gone/);
      repository.run("--check");
      const written = repository.read("AGENTS.md");
      assert.match(written, new RegExp(`${TEXT}[^]*Added`));
      assert.equal(sourcesOf(repository)[`instructions:${source === "CLAUDE.md" ? "." : source}`], source);
      repository.assertCloneIsClean();
      repository.sh("rm .lisa/cross-pollination.lock.json; cross-pollinate --repair-lock --write");
      repository.run("--check");
      assert.equal(repository.read("AGENTS.md"), written);
    });
  }
}

for (const [id, from, to, files] of [
  ["skill:ship", ".claude/skills/ship/SKILL.md", ".agents/skills/ship/SKILL.md", SKILL],
  ["command:fix", ".claude/commands/fix.md", ".cursor/commands/fix.md", { ".claude/commands/fix.md": `${TEXT}\n` }],
  ["mcp:project", ".mcp.json", ".cursor/mcp.json", { ".mcp.json": `{"mcpServers": {"wiki": {"command": "${TEXT}"}}}` }],
]) {
  test(`${from}, moved onto its copy, is the source, also for a teammate who pulls that`, () => {
    const ours = Repository.synced(files);
    const theirs = ours.clone();
    ours.sh(`git mv --force ${from} ${to}`);
    ours.commit();
    theirs.sh("git pull --quiet");
    theirs.sync();
    assert.ok(to.startsWith(sourcesOf(theirs)[id]));
    assert.equal(theirs.read(to), files[from]);
    assert.ok(theirs.read(from).includes(TEXT));
  });
}

test("a source that is moved onto a copy with the very same bytes can be restored", () => {
  const repository = Repository.synced({ ".mcp.json": servers({ wiki: { command: TEXT } }) });
  repository.sh("git mv --force .mcp.json .cursor/mcp.json");
  repository.follow(repository.run("--write"), "--restore");
  assert.deepEqual(sourcesOf(repository), { "mcp:project": ".cursor/mcp.json" });
});

test("a renamed folder keeps its records", () => {
  const repository = Repository.synced({ "svc/pay/CLAUDE.md": `${TEXT}\n`, "svc/mail/AGENTS.md": "Mail.\n" });
  repository.sh("git mv svc services");
  repository.edit("services/pay/CLAUDE.md", TEXT, "Current.").sync();
  assert.deepEqual(repository.read("services/pay/AGENTS.md").match(/begin \S+|Current|only-copy/g), [
    "begin instructions:services/pay",
    "Current",
  ]);
  repository.sh("rm services/pay/CLAUDE.md services/mail/AGENTS.md");
  assert.ok(!repository.sync().has("services"));
});

test("a section that has lost both its record and its source fails the check until it is settled", () => {
  const stray = `<!-- cross-pollinate:begin rule:old -->\n${TEXT}\n<!-- cross-pollinate:end rule:old -->\n`;
  const repository = Repository.with({ "AGENTS.md": `Mine.\n\n${stray}` });
  repository.run("--write");
  repository.follow(repository.run("--check", 1), "--discard");
  assert.equal(repository.sync().read("AGENTS.md"), "Mine.\n");
  assert.ok(repository.hasArchived(TEXT));
});

for (const [files, from, to, id] of [
  [SKILL, ".agents/skills/ship", ".agents/skills/send", "skill:send"],
  [{ ".claude/rules/db.md": `${TEXT}\n` }, ".cursor/rules/db.mdc", ".cursor/rules/sql.mdc", "rule:sql"],
  [
    { ".claude/commands/git/tidy.md": `${TEXT}\n` },
    ".cursor/commands/git-tidy.md",
    ".cursor/commands/git-clean.md",
    "command:git/clean",
  ],
]) {
  test(`renaming ${from} is reported, with the command that renames its source`, () => {
    const repository = Repository.synced(files);
    repository.move(from, to);
    assert.deepEqual(repository.json("--write").result.files, []);
    repository.follow(repository.run("--check", 1), "mv ");
    assert.deepEqual(Object.keys(sourcesOf(repository.sync())), [id]);
    assert.ok(!repository.has(from));
  });
}

test("a new skill that began as a copy of a copy is a source, without the label", () => {
  const repository = Repository.synced(SKILL);
  repository.sh("cp -r .agents/skills/ship .agents/skills/send");
  repository.edit(".agents/skills/send/SKILL.md", "name: ship", "name: send").sync();
  assert.deepEqual(repository.read(".claude/skills/send/SKILL.md").match(/Generated.*/g), [
    "Generated by cross-pollinate from .agents/skills/send",
  ]);
});

test("--restore takes the copy that says the most, and needs no second run", () => {
  const repository = Repository.synced({
    "svc/CLAUDE.md": `${TEXT}\n`,
    ".codex/config.toml": '[mcp_servers.db]\ncommand = "db"\ndisabled_tools = ["drop"]\n',
    ".claude/commands/git/tidy.md": "---\ndescription: Tidies.\n---\nTidy $ARGUMENTS.\n",
  });
  repository.sh("rm -r svc/CLAUDE.md .codex .claude");
  repository.follow(repository.run("--write"), "--restore");
  repository.run("--check");
  assert.match(repository.read(".codex/config.toml"), /disabled_tools = \["drop"\]/);
  assert.match(repository.read(".claude/commands/git/tidy.md"), /Tidies.*Tidy \$ARGUMENTS/s);
});

test("a source that its new agent would read without a restriction is pointed out", () => {
  const repository = Repository.synced({
    ".claude/agents/audit.md": skill("audit").replace("---\nDo", "tools: Read\n---\nDo"),
  });
  repository.sh("git mv --force .claude/agents/audit.md .cursor/agents/audit.md");
  assert.match(repository.run(), /Warnings:.*Cursor does not see its `tools`.*--resolve agent:audit --keep cursor/s);
});

test("a copy that a power cut has left empty is written again", () => {
  const repository = Repository.synced({ ".claude/rules/db.md": "Use joins.\n" });
  repository.write({ ".cursor/rules/db.mdc": "" }).run("--write");
  assert.equal(repository.sh("git status --short"), "");
});

test("a subagent is restored from a copy that still names the tools of its servers", () => {
  const source = "---\nname: a\ndescription: Reads.\ntools: Read, mcp__fc__scrape\n---\nGo.\n";
  const repository = Repository.synced({ ".claude/agents/a.md": source });
  repository.sh("rm .claude/agents/a.md");
  repository.follow(repository.run("--write"), "--restore");
  assert.match(repository.read(".claude/agents/a.md"), /mcp__fc__scrape/);
});
