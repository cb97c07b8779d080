// What stands in AGENTS.md, by how much each agent would otherwise load twice or lose.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Repository } from "../support/repository.mjs";

const text = (name, bytes) => `# ${name}\n\nSaid by ${name}.\n${"Keep it short.\n".repeat(bytes / 15)}`;
const config = (harness, crossPollinate = {}) => ({ ".lisa.config.json": JSON.stringify({ harness, crossPollinate }) });
const rules = (count, bytes) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`.claude/rules/r${n}.md`, text(`r${n}`, bytes)]));
const block = (name, body) => `<!-- ${name} start -->\n${body}\n<!-- ${name} end -->\n`;

const CODEX = ".codex/config.toml";
const CODEX_LIMIT = 32_768;
const duplicates = (repository) => repository.json().plan.duplicates.map((own) => `${own.logicalId} ${own.agent}`);

test("rules stand in AGENTS.md up to the budget, move out past it, and come back", () => {
  const repository = Repository.synced({ "AGENTS.md": text("root", 100), ...rules(2, 1500) });
  const inline = repository.holding("Said by r0.");
  assert.deepEqual(inline, [".claude/rules/r0.md", ".cursor/rules/r0.mdc", "AGENTS.md"]);

  repository.write(rules(3, 1500));
  assert.match(repository.run("--write"), /developer_instructions.*in place of any in a person's own/s);
  assert.deepEqual(repository.holding("Said by r0."), [".agents/rules/r0.md", ...inline.slice(0, 1), CODEX, inline[1]]);
  assert.match(repository.read("AGENTS.md"), /begin rule:r0 -->\n\n[^\n]*`.claude\/rules\/r0.md`[^\n]*\n\n<!--/);
  assert.equal(JSON.parse(repository.read("opencode.json")).instructions.length, 3);
  assert.deepEqual(duplicates(repository), []);
  repository.assertCloneIsClean("--config core.autocrlf=true");

  repository.sh("rm .claude/rules/r2.md");
  assert.deepEqual(repository.sync().holding("Said by r0."), inline);
  assert.ok(!repository.has(CODEX) && !repository.has("opencode.json"));
});

test("rules that nobody would get twice stay in AGENTS.md until they would be cut", () => {
  const repository = Repository.synced({ ...config("both"), "CLAUDE.md": text("root", 6000), ...rules(2, 9000) });
  assert.ok(!repository.has(CODEX));
  repository.write(rules(3, 9000)).sync();
  assert.deepEqual(repository.holding("Said by r2."), [".claude/rules/r2.md", CODEX]);
  assert.deepEqual(repository.holding("Said by root."), ["AGENTS.md", "CLAUDE.md"]);
});

test("the limit that a project sets for Codex counts", () => {
  const files = {
    ...config("both"),
    "CLAUDE.md": "Root.\n",
    [CODEX]: "project_doc_max_bytes = 99000\n",
    ...rules(4, 9000),
  };
  assert.deepEqual(Repository.synced(files).holding("Said by r3."), [".claude/rules/r3.md", "AGENTS.md"]);
});

test("a rule for Copilot's reviewer does not decide the layout", () => {
  const tone = `---\napplyTo: "**"\nexcludeAgent: coding-agent\n---\n${text("tone", 9000)}`;
  const repository = Repository.synced({ ...rules(1, 100), ".github/instructions/tone.instructions.md": tone });
  assert.ok(repository.holding("Said by r0.").includes("AGENTS.md"));
  assert.deepEqual(repository.holding("Said by tone."), [".github/instructions/tone.instructions.md"]);
});

test("a restored copy of Copilot's rule no longer tells Copilot to skip it", () => {
  const repository = Repository.synced({
    ".github/instructions/db.instructions.md": '---\napplyTo: "db/**"\n---\nJoin.\n',
  });
  assert.match(repository.read(".claude/rules/db.md"), /excludeAgent/);
  repository.sh("rm .github/instructions/db.instructions.md");
  const [restore] = repository.run("--write").match(/--restore \w+ --write/);
  repository.run(restore);
  assert.doesNotMatch(repository.read(".claude/rules/db.md"), /excludeAgent/);
});

test("a private rule does not decide the layout", () => {
  const files = { ...rules(1, 100), ".claude/rules/mine.md": text("mine", 9000), ".gitignore": "mine.*\n" };
  const repository = Repository.synced(files);
  assert.ok(!repository.has(CODEX));
  repository.assertCloneIsClean();
});

for (const [what, files] of Object.entries({
  "always-on rules": rules(3, 2000),
  "the lines for many rules": rules(40, 20),
  "the lines for scoped rules": Object.fromEntries(
    Object.entries(rules(40, 20)).map(([path, body]) => [path, `---\npaths: [src/**]\n---\n${body}`]),
  ),
  "a tool's block": { "CLAUDE.md": block("tool", text("tool", 5000)) },
})) {
  test(`${what} push no subfolder's instructions past Codex's limit`, () => {
    const own = { "AGENTS.md": text("root", 15_000), "web/AGENTS.md": text("web", 13_000) };
    const repository = Repository.synced({ ...config("claude,codex,opencode"), ...own, ...files });
    assert.ok(Object.keys(own).map(repository.read, repository).join("").length < CODEX_LIMIT);
    const { plan } = repository.json();
    assert.deepEqual([plan.dropped, plan.diagnostics.filter((said) => said.code === "over-limit")], [[], []]);
    assert.match(repository.read(CODEX), /Said by (r0|tool)|rules\/r0/);
    repository.run("eject --write");
    assert.deepEqual(Object.keys(own).map(repository.read, repository), Object.values(own));
    assert.ok(!repository.has(".lisa/rules"));
  });
}

test("where a person's import makes Copilot load AGENTS.md twice, the lines for rules count against the budget", () => {
  const scoped = Object.entries(rules(30, 15)).map(([path, body]) => [path, `---\npaths: [src/**]\n---\n${body}`]);
  const repository = Repository.synced({
    "AGENTS.md": "Root.\n",
    "CLAUDE.md": "@AGENTS.md\n",
    ...Object.fromEntries(scoped),
  });
  assert.ok(repository.read("AGENTS.md").length < 1000);
  assert.match(repository.read(CODEX), /r29\.md/);
  repository.run("--consolidate --write");
  assert.match(repository.read("AGENTS.md"), /r29\.md/);
});

test("an agent with no other place gets a line, and is told so", () => {
  const repository = Repository.synced({ ...config("claude,zed"), "AGENTS.md": "Root.\n", ...rules(1, 5000) });
  const said = repository.json().plan.diagnostics.filter((own) => own.agent === "zed");
  assert.deepEqual(
    said.map((own) => own.field),
    ["text"],
  );
  repository.edit("AGENTS.md", "now and follow it", "later");
  assert.match(repository.run("--adopt AGENTS.md --write", 1), /does not hold the definition's text/);
});

test("a long CLAUDE.md reaches every agent once, and edits of its copies come back", () => {
  const repository = Repository.synced({ "CLAUDE.md": text("root", 6000) });
  const copies = [".agents/rules/claude-md.md", CODEX, ".lisa/rules/claude-md.md"];
  assert.deepEqual(repository.holding("Said by root."), [...copies, "CLAUDE.md"]);
  assert.deepEqual(duplicates(repository), []);
  for (const [n, copy] of copies.entries()) {
    repository.edit(copy, "# root", `# root ${n}`).run(`--adopt ${copy} --write`);
  }
  assert.equal(repository.read("CLAUDE.md"), text("root", 6000).replace("# root", "# root 2 1 0"));

  repository.commit().sh("rm CLAUDE.md");
  repository.follow(repository.run("--write"), "--restore");
  assert.deepEqual(repository.holding("# root 2 1 0"), ["AGENTS.md"]);
});

test("a long CLAUDE.md stays in AGENTS.md for an agent that would lose it", () => {
  const repository = Repository.synced({ ...config("claude,copilot,amp"), "CLAUDE.md": text("root", 6000) });
  assert.deepEqual(repository.holding("Said by root."), ["AGENTS.md", "CLAUDE.md"]);
  assert.deepEqual(duplicates(repository), ["instructions:. copilot"]);
});

for (const [what, files] of Object.entries({
  "a short CLAUDE.md in two folders": { "CLAUDE.md": text("root", 100), "web/CLAUDE.md": text("web", 100) },
  "Copilot's own file": { ".github/copilot-instructions.md": text("root", 100) },
  "a person's import": { "AGENTS.md": text("root", 100), "CLAUDE.md": "\uFEFF@./AGENTS.md\r\n\r\nFor Claude.\r\n" },
})) {
  test(`the printed command ends the repeats of ${what}`, () => {
    const repository = Repository.synced(files);
    assert.match(duplicates(repository).join(), /instructions:\S+ copilot/);
    repository.sh(repository.run().match(/cross-pollinate .*--consolidate.*/)[0]);
    assert.deepEqual(duplicates(repository), []);
    assert.deepEqual(repository.holding("Said by root."), ["AGENTS.md"]);
    assert.deepEqual(repository.holding("For Claude."), files["AGENTS.md"] ? ["CLAUDE.md"] : []);
    repository.assertCloneIsClean();
  });
}

test("Claude's import goes where the team has it", () => {
  const ignored = Repository.synced({ "AGENTS.md": text("root", 5000), ".gitignore": ".claude/\n" });
  assert.equal(ignored.read("CLAUDE.md"), "@AGENTS.md#for-claude\n");
  const personal = Repository.with({ "AGENTS.md": "Root.\n" });
  personal.sh("echo .claude/ >> .git/info/exclude");
  assert.ok(!personal.sync().has("CLAUDE.md"));
});

test("a link that git has written as a file is reported for the agent that it leaves with nothing", () => {
  const skills = { ".agents/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\n---\nShip.\n" };
  const links = { "CLAUDE.md": { link: "AGENTS.md" }, ".claude/skills": { link: "../.agents/skills" } };
  const repository = Repository.synced({ "AGENTS.md": "Root.\n", ...skills, ...links });
  const unloaded = ({ plan }) =>
    plan.diagnostics.filter((own) => own.code === "not-loaded").map((own) => `${own.path} ${own.agent}`);
  assert.deepEqual(unloaded(repository.json()), []);
  const clone = repository.clone("--config core.symlinks=false");
  assert.deepEqual(unloaded(clone.json()), [".claude/skills claude", "CLAUDE.md claude"]);
  assert.match(clone.run(), /CLAUDE\.md.*finds nothing there/);
});

for (const [what, files, holders] of [
  ["CLAUDE.md alone", { "CLAUDE.md": `Own.\n\n${block("MANUAL ADDITIONS", "Boxed.")}` }, ["AGENTS.md", "CLAUDE.md"]],
  ["AGENTS.md alone", { "AGENTS.md": block("nextjs", "Boxed.") }, ["AGENTS.md"]],
  ["AGENTS.md beside its text", { "AGENTS.md": `Own.\n\n${block("nextjs", "Boxed.")}` }, ["AGENTS.md"]],
  [
    "AGENTS.md beside a CLAUDE.md",
    { "AGENTS.md": block("nextjs", "Boxed."), "CLAUDE.md": "Own.\n" },
    ["AGENTS.md", "CLAUDE.md"],
  ],
  [
    "CLAUDE.md beside an AGENTS.md",
    { "AGENTS.md": "Own.\n", "CLAUDE.md": block("nx", "Boxed.") },
    ["AGENTS.md", "CLAUDE.md"],
  ],
  [
    "both files",
    { "AGENTS.md": `Own.\n${block("nx", "Boxed.")}`, "CLAUDE.md": block("nx", "Boxed.") },
    ["AGENTS.md", "CLAUDE.md"],
  ],
]) {
  test(`a block in ${what} reaches Claude and Codex once, and stays as it is`, () => {
    const repository = Repository.synced({ ...config("both"), ...files });
    assert.deepEqual(repository.holding("Boxed."), holders);
    const read = (path) => (repository.has(path) ? repository.read(path) : "");
    const claudes = read("CLAUDE.md").replace("@AGENTS.md", () => read("AGENTS.md"));
    for (const words of ["Boxed.", "Own."].filter((own) => Object.values(files).join().includes(own))) {
      assert.deepEqual(
        [claudes, read("AGENTS.md")].map((loaded) => loaded.split(words).length - 1),
        [1, 1],
        words,
      );
    }
    for (const [path, before] of Object.entries(files)) assert.ok(read(path).includes(before));
    assert.equal(repository.holding(" start -->").length, Object.values(files).join().split(" start -->").length - 1);
    repository.assertCloneIsClean();
  });
}

test("blocks of one name that differ are reported, unless they are for a person's notes", () => {
  const blocks = (word) => block("nx", `Tool for ${word}.`) + block("MANUAL ADDITIONS", `Note for ${word}.`);
  const repository = Repository.synced({
    ...config("both"),
    "AGENTS.md": blocks("all"),
    "CLAUDE.md": blocks("Claude"),
  });
  assert.deepEqual(repository.holding("Tool for Claude."), ["CLAUDE.md"]);
  assert.deepEqual(repository.holding("Note for Claude."), ["AGENTS.md", "CLAUDE.md"]);
  assert.deepEqual(repository.holding("Note for all."), ["AGENTS.md", "CLAUDE.md"]);
  assert.match(repository.run("--verbose"), /block `nx` that differs/);
});

test("a run for fewer agents leaves the layout alone", () => {
  const files = { "AGENTS.md": "Root.\n", "web/AGENTS.md": "Web.\n", ...rules(3, 1500) };
  Repository.synced(files).run("--harness both --check");
  const unconfigured = Repository.with({ ...files, ".lisa.config.json": "{}" });
  unconfigured.run("--harness fleet --write");
  unconfigured.run("--check");
  unconfigured.run("--harness both --check");
});

test("subfolders share one budget", () => {
  const folders = (name, count) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}/${name}`, text(`p${n}`, 1500)]));
  const imported = Repository.synced(folders("AGENTS.md", 2));
  assert.equal(imported.read("p0/CLAUDE.md"), "@AGENTS.md\n");
  assert.deepEqual(duplicates(imported.write(folders("AGENTS.md", 3)).sync()), []);

  const own = '# Mine\nmodel = "o3"\n\n[features]\nhooks = true\n';
  const copied = Repository.synced({ ...folders("CLAUDE.md", 3), [CODEX]: own });
  assert.deepEqual(duplicates(copied), []);
  assert.match(copied.read(CODEX), /^project_doc_fallback_filenames = \["CLAUDE.md"\]$/m);
  copied.assertCloneIsClean();
  copied.run("eject --write");
  assert.equal(copied.read(CODEX), own);
});

test("the line for a subfolder's instructions does not repeat their file's name as a topic", () => {
  const repository = Repository.synced({ "web/CLAUDE.md": text("CLAUDE.md", 5000) });
  assert.match(repository.read("AGENTS.md"), /matching `web\/\*\*`, read `web\/CLAUDE.md` and follow it\.\n/);
});

test("a note in the generated AGENTS.md reaches Claude, before and after CLAUDE.md passes the budget", () => {
  for (const bytes of [100, 6000]) {
    const repository = Repository.synced({ "CLAUDE.md": text("root", bytes) });
    repository.sh("echo Noted. >> AGENTS.md");
    repository.sync().write({ "CLAUDE.md": text("root", 7000) });
    assert.deepEqual(repository.sync().holding("Noted."), [".claude/CLAUDE.md", "AGENTS.md"]);
    repository.assertCloneIsClean();
  }
});

for (const pattern of ["secret", "secret/CLAUDE.md", "instructions:secret"]) {
  test(`Codex is not made to load the CLAUDE.md that "${pattern}" excludes`, () => {
    const files = { "svc/CLAUDE.md": text("svc", 6000), "secret/CLAUDE.md": "Secret.\n" };
    const repository = Repository.synced({ ...config("fleet", { exclude: [pattern] }), ...files });
    assert.ok(!repository.has(CODEX));
    assert.deepEqual(repository.holding("Said by svc."), ["svc/AGENTS.md", "svc/CLAUDE.md"]);
  });
}

test("--consolidate leaves a text that AGENTS.md would cut", () => {
  const repository = Repository.synced({ "CLAUDE.md": text("root", 40_000), "web/CLAUDE.md": text("web", 100) });
  const holders = repository.holding("Said by root.");
  repository.run("--consolidate --write");
  assert.deepEqual(repository.holding("Said by root."), holders);
});

test("--consolidate is not offered while git ignores AGENTS.md", () => {
  const repository = Repository.synced({ "CLAUDE.md": text("root", 100), ".gitignore": "AGENTS.md\n" });
  const report = repository.run("--verbose");
  assert.match(report, /stop ignoring AGENTS.md/);
  assert.doesNotMatch(report, /--consolidate/);
});

test("folders whose names are alike each have their own copy", () => {
  const folders = ["a/b", "a-b", "a_b", "a--b"];
  const repository = Repository.synced(Object.fromEntries(folders.map((own) => [`${own}/CLAUDE.md`, text(own, 2000)])));
  for (const own of folders) assert.match(repository.holding(`Said by ${own}.`)[0], /^\.agents\/rules\/a-/);
  repository.assertCloneIsClean();
});

test("the sections that a run adds to AGENTS.md do not change the next run's import or layout", () => {
  const scoped = Array.from({ length: 5 }, (_, n) => [`.cursor/rules/s${n}.mdc`, "---\nglobs: src/**\n---\nScoped.\n"]);
  const repository = Repository.with({
    ...config("fleet"),
    ".gitignore": ".claude/\n",
    "AGENTS.md": text("root", 3700),
    ".cursor/rules/general.mdc": `---\nalwaysApply: true\n---\n${text("general", 1200)}`,
    ...Object.fromEntries(scoped),
  });
  repository.run("--write");
  repository.run("--check");
  assert.equal(repository.read("CLAUDE.md"), "@AGENTS.md#for-claude\n");
  assert.ok(!repository.has(CODEX));
});

for (const line of ["See AGENTS.md", "@AGENTS.md"]) {
  test(`a long CLAUDE.md that is replaced by "${line}" goes into AGENTS.md`, () => {
    const repository = Repository.synced({ "CLAUDE.md": text("root", 9000) });
    assert.ok(!repository.holding("Said by root.").includes("AGENTS.md"));
    assert.doesNotMatch(repository.write({ "CLAUDE.md": `${line}\n` }).run("--write"), /--restore/);
    repository.run("--check");
    assert.equal(repository.read("AGENTS.md"), text("root", 9000));
    assert.deepEqual(repository.holding("Said by root."), ["AGENTS.md"]);
  });
}

for (const [file, line] of [
  [".claude/CLAUDE.md", "@../AGENTS.md"],
  [".claude/CLAUDE.md", "See AGENTS.md"],
  [".github/copilot-instructions.md", "All guidance is in `AGENTS.md`."],
  [".github/copilot-instructions.md", "Read [the guide](../AGENTS.md)."],
  [".cursorrules", "See AGENTS.md"],
]) {
  for (const bytes of [100, 9000]) {
    test(`${bytes} bytes in ${file} that are replaced by "${line}" go into AGENTS.md`, () => {
      const repository = Repository.synced({ [file]: text("root", bytes) });
      assert.doesNotMatch(repository.write({ [file]: `${line}\n` }).run("--write"), /--restore/);
      repository.run("--check");
      assert.equal(repository.read("AGENTS.md"), text("root", bytes));
      assert.deepEqual(repository.holding("Said by root."), ["AGENTS.md"]);
      assert.ok(repository.read(file).includes(line));
    });
  }
}

for (const [source, bytes] of [
  [".cursorrules", 9000],
  ["CLAUDE.md", 9000],
  ["CLAUDE.md", 40_000],
]) {
  test(`the copies of ${bytes} bytes in ${source} are found again when the lock is lost`, () => {
    const repository = Repository.synced({ [source]: text("root", bytes), ...rules(3, 1500) });
    const state = () => [repository.json().plan.sources, repository.holding("Said by r0."), repository.read(CODEX)];
    const before = state();
    repository.sh("rm .lisa/cross-pollination.lock.json; cross-pollinate --repair-lock --write");
    repository.run("--check");
    assert.deepEqual(state(), before);
  });
}

for (const [source, other] of [
  ["GEMINI.md", "AGENTS.md"],
  [".cursorrules", "GEMINI.md"],
]) {
  test(`one run settles a line in ${other} beside a long ${source}, and Claude Code imports no copy`, () => {
    const repository = Repository.synced({ ...config("claude,codex,gemini"), [source]: text("root", 9000) });
    repository.sh(`echo Added. >> ${other}`);
    repository.sync().assertCloneIsClean();
    assert.match(repository.read("CLAUDE.md"), /Added/);
    assert.doesNotMatch(repository.read("CLAUDE.md"), new RegExp(`^@${other}`, "m"));
  });
}

for (const source of ["CLAUDE.md", ".github/copilot-instructions.md", ".cursorrules"]) {
  test(`a long ${source} that is replaced by a pointer joins a paragraph that was added to AGENTS.md`, () => {
    const repository = Repository.synced({ [source]: text("root", 9000) });
    repository.sh("echo Added. >> AGENTS.md");
    assert.doesNotMatch(
      repository
        .sync()
        .write({ [source]: "See AGENTS.md\n" })
        .run("--write"),
      /--restore/,
    );
    repository.run("--check");
    assert.equal(repository.read("AGENTS.md"), `Added.\n\n${text("root", 9000)}`);
  });
}

test("a long CLAUDE.md is not brought back over a new version in AGENTS.md, nor while it keeps its text", () => {
  const rewritten = Repository.synced({ "CLAUDE.md": text("root", 9000) });
  rewritten.write({ "CLAUDE.md": "See AGENTS.md\n", "AGENTS.md": "Shorter.\n" }).sync();
  assert.equal(rewritten.read("AGENTS.md"), "Shorter.\n");

  const kept = Repository.synced({ "CLAUDE.md": text("root", 9000) });
  kept.write({ "CLAUDE.md": `${text("root", 9000)}\nSee AGENTS.md\n` }).sync();
  assert.ok(!kept.holding("Said by root.").includes("AGENTS.md"));
});

test("a paragraph in AGENTS.md that --consolidate joins to the rest is not reported as gone", () => {
  const repository = Repository.synced({ "CLAUDE.md": "Use pnpm.\n" });
  repository.write({ "AGENTS.md": `${repository.read("AGENTS.md")}\nUse tabs.\n` }).sync();
  assert.doesNotMatch(repository.run("--consolidate --write"), /--restore/);
  assert.deepEqual(repository.holding("Use tabs."), ["AGENTS.md"]);
});

test("--consolidate is not advised for a paragraph beside a text that it would leave alone", () => {
  const repository = Repository.synced({ ".gitignore": ".claude/\n", "CLAUDE.md": text("root", 9000) });
  const report = repository.write({ "AGENTS.md": `${repository.read("AGENTS.md")}\nUse tabs.\n` }).run("--write");
  assert.match(report, /To fix: move the paragraphs that were added to AGENTS\.md into CLAUDE\.md/);
  assert.doesNotMatch(report, /--consolidate/);
});
