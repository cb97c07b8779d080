// Which folder a run takes, which it leaves alone, and how to leave for good.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BIN } from "../../support/commands.mjs";
import { makeProject, readTree, runCli } from "../../support/project.mjs";
import { Repository, servers, skill } from "../../support/repository.mjs";

const RULE = { ".claude/rules/db.md": "Use transactions.\n" };

test("the bin finds the project from a subfolder, and the drop-in says where it is", () => {
  const repository = Repository.synced({ ...RULE, "src/deep/main.rs": "" }).edit(
    ".cursor/rules/db.mdc",
    "Use",
    "Prefer",
  );
  assert.match(repository.sh("cd src/deep; cross-pollinate --check", 1), /edited +\.cursor\/rules\/db\.mdc/);
  assert.match(runCli(join(repository.root, "src/deep"), ["--check"]).stdout, /inside the project at \.\.\/\.\./);
  repository.sh("cd .cursor/rules; cross-pollinate --adopt db.mdc --write");
  assert.equal(repository.read(".claude/rules/db.md"), "Prefer transactions.\n");
});

test("the search for the project ends with the repository", () => {
  const repository = Repository.with({ ...RULE, "inner/README.md": "" });
  assert.match(repository.sh("cd inner; git init --quiet; cross-pollinate --check"), /0 definitions/);
});

test("the home folder and the top of the disk are refused", () => {
  const home = makeProject({
    ...RULE,
    ".lisa.config.json": '{"harness": "fleet"}',
    "Downloads/a/CLAUDE.md": "Theirs.\n",
  });
  const before = readTree(home);
  for (const [args, bundle] of [
    [["--write"]],
    [["/"]],
    [["--write"], BIN],
    [["init"], BIN],
    [["eject", "--write"], BIN],
  ]) {
    const { status, stderr } = runCli(home, args, { bundle, env: { HOME: home } });
    assert.deepEqual([status, /home folder or the top of a disk/.test(stderr)], [1, true]);
  }
  assert.match(runCli(join(home, "Downloads"), [], { bundle: BIN, env: { HOME: home } }).stdout, /-> \[claude\]/);
  assert.deepEqual(readTree(home), before);
});

test("vendored code, fixtures and a project of its own are left alone unless included", () => {
  const others = ["vendor/lib", "web/Third_Party/lib", "test/fixtures/a", "pkg/testdata", "inner"];
  const files = Object.fromEntries(others.map((folder) => [`${folder}/CLAUDE.md`, "Theirs.\n"]));
  const repository = Repository.synced({
    ...files,
    "vendor/ours/CLAUDE.md": "Ours.\n",
    "inner/.lisa/cross-pollination.lock.json": '{"entries": {}}',
  });
  assert.deepEqual(repository.holding("Generated"), []);
  repository
    .write({ ".lisa.config.json": '{"harness": "fleet", "crossPollinate": {"include": ["vendor/ours"]}}' })
    .sync();
  assert.deepEqual(repository.holding("Generated"), ["vendor/ours/AGENTS.md"]);
  repository.write({ ".lisa.config.json": '{"harness": "fleet"}' }).sync();
  assert.deepEqual([repository.holding("Generated"), repository.has(".lisa/archive")], [[], false]);
});

test("a folder that vanishes during the scan does not stop the run", () => {
  const root = makeProject({ ...RULE, "build/deep/CLAUDE.md": "Soon gone.\n" });
  const vanish = `
    const fs = require("node:fs"), list = fs.readdirSync;
    fs.readdirSync = (folder, ...rest) => {
      if (String(folder).endsWith(process.env.AT)) fs.renameSync("build", "../" + process.pid);
      return list(folder, ...rest);
    };
    require("node:module").syncBuiltinESMExports();`;
  const preload = join(makeProject({ "vanish.cjs": vanish }), "vanish.cjs");
  for (const AT of ["/build", "/build/deep"]) {
    fs.mkdirSync(join(root, "build/deep"), { recursive: true });
    const { status, stdout } = runCli(root, ["--harness", "fleet", "--write"], {
      env: { AT, NODE_OPTIONS: `--require ${preload}` },
    });
    assert.deepEqual([status, /Errors/.test(stdout), fs.existsSync(join(root, "build"))], [0, false, false]);
  }
  assert.match(readTree(root)["AGENTS.md"], /Use transactions/);
});

test("a read-only folder is reported, and the rest is written", () => {
  const root = makeProject({
    ".lisa.config.json": '{"harness": "fleet"}',
    "a/CLAUDE.md": "A.\n",
    "b/CLAUDE.md": "B.\n",
  });
  // The superuser may write anywhere.
  const options = { uid: process.getuid() === 0 ? 65534 : undefined, env: { CROSS_POLLINATE_CACHE: "off" } };
  for (const [folder, mode] of [
    ["", 0o777],
    ["a", 0o555],
    ["b", 0o777],
  ])
    fs.chmodSync(join(root, folder), mode);
  const { status, stdout } = runCli(root, ["--write"], options);
  assert.deepEqual(
    [status, /a\/AGENTS\.md: cannot be written, because its folder is read-only/.test(stdout)],
    [0, true],
  );
  assert.match(readTree(root)["b/AGENTS.md"], /B\./);
  assert.equal(runCli(root, ["--check"], options).status, 1);
  fs.chmodSync(join(root, "a"), 0o777);
  runCli(root, ["--write"], options);
  assert.equal(runCli(root, ["--check"], options).status, 0);
});

test("hard-linked instruction files are already shared, and stay linked", () => {
  const repository = Repository.with({ ...RULE, "AGENTS.md": "For all.\n" });
  repository.sh("ln AGENTS.md CLAUDE.md");
  repository.sync().sh("test AGENTS.md -ef CLAUDE.md");
  assert.deepEqual(repository.read("CLAUDE.md").match(/For all|Use transactions|@/g), ["For all", "Use transactions"]);
});

for (const [typed, meant] of [
  ["--dryrun", "dry-run"],
  ["--chek", "check"],
  ["-check", "check"],
  ["--Check", "check"],
  ["--dry", "dry-run"],
  ["--harnes=both", "harness"],
]) {
  test(`${typed} is refused with a suggestion, by the bin and the drop-in`, () => {
    const root = makeProject(RULE);
    for (const bundle of [BIN, undefined]) {
      const { status, stderr } = runCli(root, [typed, "--harness", "fleet", "--write"], { bundle });
      assert.deepEqual([status, stderr.includes(`Did you mean --${meant}?`)], [2, true]);
    }
    assert.deepEqual(readTree(root), RULE);
  });
}

test("only the drop-in passes over a flag that is like none, or a second folder", () => {
  const root = makeProject(RULE);
  for (const args of [["--frobnicate"], [".", "other"]]) {
    assert.deepEqual(
      [BIN, undefined].map((bundle) => runCli(root, args, { bundle }).status),
      [2, 0],
    );
  }
});

const EVERY_KIND = {
  ...RULE,
  ".gitignore": ".cursor/\n",
  "AGENTS.md": "Mine.\r\n",
  "web/CLAUDE.md": "Web.\n",
  ".claude/skills/ship/SKILL.md": skill("ship"),
  ".claude/agents/audit.md": skill("audit"),
  ".claude/commands/fix.md": "Fix it.\n",
  ".claude/settings.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./done.sh"}]}]}}',
  ".mcp.json": servers({ wiki: { command: "wiki" } }),
  ".codex/config.toml": "# Mine.\nmodel = 'a'\n",
};

test("eject previews, and with --write restores the project byte for byte", () => {
  const repository = Repository.with(EVERY_KIND).commit();
  repository.run("--write");
  const written = repository.sh("git status --short --ignored");
  const preview = repository.run("eject");
  assert.match(preview, /removed +\.cursor\/rules\/db\.mdc/);
  assert.equal(repository.sh("git status --short --ignored"), written);
  repository.follow(preview, "--write");
  assert.equal(repository.sh("git status --short --ignored; find . -type d -empty -not -path './.git/*'"), "");
  assert.match(repository.run("eject --write"), /nothing to remove/);
});

test("eject leaves no emptied file after a lost lock was rebuilt", () => {
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "./done.sh" }] }] };
  const repository = Repository.with({
    "CLAUDE.md": "For all.\n",
    ".mcp.json": JSON.stringify({ mcpServers: { wiki: { command: "wiki" } } }),
    ".claude/settings.json": JSON.stringify({ hooks }),
    ".codex/config.toml": "# Mine.\n",
  }).commit();
  repository.sh("cross-pollinate --write; rm .lisa/cross-pollination.lock.json");
  repository.sh("cross-pollinate --repair-lock --write; cross-pollinate eject --write");
  assert.equal(repository.sh("git status --short -- . ':!.lisa'"), "");
});

test("eject after --resolve leaves no empty AGENTS.md, and says where the version that was given up is", () => {
  const repository = Repository.with({ "CLAUDE.md": "Kept.\n", "AGENTS.md": "Given up.\n" });
  repository.run("--resolve instructions:. --keep claude --write");
  repository.run("--check");
  assert.match(repository.run("eject --write"), /not put back\. It stays in \.lisa\/archive\//);
  const tree = readTree(repository.root, ".git");
  assert.deepEqual([tree["CLAUDE.md"], tree["AGENTS.md"]], ["Kept.\n", undefined]);
  assert.ok(Object.values(tree).includes("Given up.\n"));
});

test("--resolve leaves no empty CLAUDE.md where the import goes elsewhere", () => {
  const repository = Repository.with({ "CLAUDE.md": "\uFEFFGiven up.\r\n", "AGENTS.md": "Kept.\n" });
  repository.run("--harness fleet --resolve instructions:. --keep codex --write");
  repository.run("--harness fleet --check");
  const tree = readTree(repository.root, ".git");
  assert.deepEqual([tree["CLAUDE.md"], tree[".claude/CLAUDE.md"]], [undefined, "@../AGENTS.md\n"]);
});

test("eject keeps an edit, and archives a last copy", () => {
  const repository = Repository.synced(EVERY_KIND).edit("AGENTS.md", "Use transactions", "Edited");
  repository.sh("rm .claude/commands/fix.md");
  assert.match(repository.run("eject --write"), /Kept:\n +AGENTS\.md/);
  assert.equal(repository.read("AGENTS.md"), "Mine.\r\n\r\nEdited.\r\n");
  assert.ok(repository.hasArchived("Fix it."));
});

test("eject names a lock that it only rewrites, and the absent copies for which that stays", () => {
  const clone = Repository.synced({ ".mcp.json": servers({ wiki: { command: "wiki" } }) }).clone();
  clone.sh("git sparse-checkout set .lisa");
  const lock = ".lisa/cross-pollination.lock.json";
  const kept = /Kept:\n(.*\n)* +\.cursor\/mcp\.json: is absent for now, since it lies outside the sparse checkout/;
  const first = clone.run("eject --keep-copies --write");
  assert.ok(first.startsWith(`Ejected:\n  changed  ${lock}\n`), first);
  assert.match(first, kept);
  assert.equal(clone.sh("git status --short"), ` M ${lock}\n`);
  const second = clone.run("eject --keep-copies --write");
  assert.match(second, /^Nothing can be removed now/);
  assert.match(second, kept);
  clone.sh("git sparse-checkout disable; cross-pollinate eject --keep-copies --write");
  assert.deepEqual([clone.has(lock), clone.has(".cursor/mcp.json")], [false, true]);
});

test("eject names what it clears away after a killed run", () => {
  const repository = Repository.with({ ".cursor/rules/.cross-pollinate.tmp12": "Half" });
  assert.match(repository.run("eject --write"), /^Ejected:\n.*\.cursor\/rules\/\.cross-pollinate\.tmp12\n/);
  assert.deepEqual(repository.holding("Half"), []);
});

test("eject --keep-copies hands every copy over, without our marks", () => {
  const repository = Repository.synced(EVERY_KIND);
  const texts = ["Use transactions", "Web.", "Fix it", "wiki"];
  const before = texts.map((text) => repository.holding(text).filter((path) => !path.startsWith(".lisa/")));
  repository.run("eject --keep-copies --write");
  assert.deepEqual(
    texts.map((text) => repository.holding(text)),
    before,
  );
  assert.deepEqual(
    [...repository.holding("Generated by cross-pollinate from"), ...repository.holding("cross-pollinate:begin")],
    [],
  );
  assert.deepEqual(fs.readdirSync(join(repository.root, ".lisa")), ["hooks"]);
  assert.ok(repository.has(".lisa/hooks/run.cjs"));
});

test("eject hands over a copied skill to which a person added a file", () => {
  const repository = Repository.synced(EVERY_KIND).write({ ".agents/skills/ship/notes.md": "Mine.\n" });
  assert.match(repository.run("eject --write"), /Kept:\n +\.agents\/skills\/ship/);
  assert.deepEqual([repository.has(".lisa"), repository.holding("Generated by")], [false, []]);
});

test("the printed commands work in a subfolder that has a file of the same name", () => {
  const repository = Repository.synced({ "CLAUDE.md": "Root.\n", "svc/CLAUDE.md": "Sub.\n" }).edit(
    "AGENTS.md",
    "Root",
    "Top",
  );
  repository.sh(`cd svc; ${/cross-pollinate --adopt.*/.exec(repository.sh("cd svc; cross-pollinate"))[0]}`);
  assert.equal(repository.read("CLAUDE.md"), "Top.\n");
});
