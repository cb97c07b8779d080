// The preview's zips and downloads, on projects of our own. They are here for this suite's packers and unpackers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startPreview } from "../browser/launch.mjs";
import { git, runBin } from "../support/commands.mjs";
import { makeProject, readTree, writeFiles } from "../support/project.mjs";
import { skill } from "../support/repository.mjs";
import { differences } from "../sync/histories/trees.mjs";
import { commitAll, copyOf, Preview, pack, runCommands, snapshot, UNPACKERS } from "./preview.mjs";

const RULE = ".claude/rules/style.md";
const COPY = ".cursor/rules/style.mdc";
const BASE = { ".lisa.config.json": '{ "harness": "claude,codex,cursor" }', [RULE]: "Be brief.\n" };

const synced = (files) => runCommands(makeProject({ ...BASE, ...files }), ["cross-pollinate --write"]);
const blocking = ({ cautions }) =>
  cautions.flatMap((own) => (own.stops || own.unless ? [[own.label, ...own.paths]] : []));

async function served(t, root) {
  const { url, stop } = await startPreview(root);
  t.after(stop);
  return Preview.of({ is: "served", address: url });
}

/** `edits` were made in the page, so the commands get them first. */
async function assertLikeCommands(preview, root, { edits = {}, unpackers = ["unzip"] } = {}) {
  const delivery = await preview.prepare();
  const twin = copyOf(root);
  writeFiles(twin, edits);
  const expected = snapshot(runCommands(twin, delivery.commands));
  for (const unpacker of unpackers) {
    const unpacked = await preview.unpackOver(copyOf(root), delivery, delivery.canZipAll ? "all" : "changed", unpacker);
    assert.deepEqual(differences(expected, snapshot(unpacked)), [], unpacker);
  }
  return delivery;
}

function linkedProject() {
  const root = makeProject({
    ...BASE,
    "AGENTS.md": "Prices are whole cents.\n",
    "CLAUDE.md": { link: "./AGENTS.md" },
    ".claude/rules/größe.md": "Keep it small.\n",
    ".claude/skills/ship/SKILL.md": skill("ship"),
    ".claude/skills/ship/run.sh": "#!/bin/sh\n",
    ".claude/skills/plot": { link: "../../tools/plotting/" },
    "tools/plotting/SKILL.md": skill("plot"),
  });
  fs.chmodSync(join(root, ".claude/skills/ship/run.sh"), 0o755);
  return commitAll(root);
}

test("links, modes and names survive each packer and each unpacker", async () => {
  const root = linkedProject();
  for (const packer of ["git archive", "zip -ry", "zip -r, with .git"]) {
    const preview = await Preview.ofZip(pack(packer, root));
    assert.deepEqual(blocking(await assertLikeCommands(preview, root, { unpackers: Object.keys(UNPACKERS) })), []);
  }
});

test("git's index tells the links in each of its versions", async () => {
  const root = linkedProject();
  writeFiles(root, { "later.txt": "" });
  for (const args of [
    ["add", "--intent-to-add", "later.txt"],
    ["update-index", "--index-version", "4"],
  ]) {
    git(root, args);
    await assertLikeCommands(await Preview.ofZip(pack("zip -r, with .git", root)), root);
  }
});

test("without git, followed links stop the download, also one to a file that is no agent's", async () => {
  const preview = await Preview.ofZip(pack("zip -r", linkedProject()));
  assert.deepEqual(blocking(await preview.prepare()), [
    ["Links were followed", "tools/plotting = .claude/skills/plot", "CLAUDE.md = AGENTS.md"],
  ]);
  const other = makeProject({ ...BASE, "docs/ai.md": "Be kind.\n", "AGENTS.md": { link: "docs/ai.md" } });
  const delivery = await (await Preview.ofZip(pack("zip -r", other))).prepare();
  assert.deepEqual([blocking(delivery), delivery.canZipAll], [[["Links", "AGENTS.md"]], false]);
});

test("the copies that a run wrote are not taken for links", async () => {
  const root = synced({ ".claude/skills/ship/SKILL.md": skill("ship"), ".claude/skills/ship/list.md": "One.\n" });
  for (const top of [".claude", ".agents"]) fs.utimesSync(join(root, top, "skills/ship/list.md"), 1e9, 1e9);
  assert.deepEqual(blocking(await (await Preview.ofZip(pack("zip -r", root))).prepare()), []);
});

test("a file that git ignores is not replaced unasked, since its archive cannot show it", async () => {
  const root = commitAll(makeProject({ ...BASE, ".gitignore": ".cursor/\n" }));
  const delivery = await (await Preview.ofZip(pack("git archive", root))).prepare();
  assert.deepEqual(blocking(delivery), [["Ignored by git", COPY]]);
});

test("a zip is read however its names are spelled", async () => {
  const write =
    "import sys, zipfile\nwith zipfile.ZipFile(sys.argv[1], 'w') as z:\n for n in sys.argv[2:]: z.writestr(n, n)";
  const rule = ".claude/rules/größe.md";
  for (const names of [
    [`./${rule}`],
    [`shop\\${rule.replaceAll("/", "\\")}`, "shop\\src\\"],
    [`shop/${rule}`, ".DS_Store", "__MACOSX/shop/._x", "Thumbs.db"],
    [`/home/me/shop/${rule}`, "/home/me/shop/README.md"],
    [`../shop/${rule}`],
  ]) {
    const zip = pack((_, file) => execFileSync("python3", ["-c", write, file, ...names]));
    const { listing } = await (await Preview.ofZip(zip)).view({ tab: "definitions" });
    assert.deepEqual(
      listing.rows.map(({ id }) => id),
      ["rule:größe"],
      names[0],
    );
  }
});

test("a zip with a password, or cut short, is refused with the cause", async () => {
  const root = makeProject(BASE);
  for (const [program, ...flags] of [
    ["zip", "-r", "-P", "word"],
    ["7zz", "a", "-tzip", "-mem=AES256", "-pword"],
  ]) {
    const zip = pack((cwd, file) => execFileSync(program, [...flags, file, "."], { cwd }), root);
    await assert.rejects(Preview.ofZip(zip), /protected by a password/);
  }
  const zip = pack("zip -r", root);
  fs.truncateSync(zip, 200);
  await assert.rejects(Preview.ofZip(zip), /not a zip, or only a part of one/);
});

test("a project that is in step has nothing to download, whatever else it holds", async (t) => {
  const root = makeProject({
    ...BASE,
    ".claude/rules/links.md": "See [this](../../docs/a.md), [that](docs/a.md) and [all](../../docs).\n",
    "docs/a.md": "A.\n",
    ".claude/skills/ship/SKILL.md": skill("ship"),
    ".claude/skills/ship/.env": "KEY=mine\n",
    ".claude/settings.local.json": "{}\n",
    "CLAUDE.local.md": "Mine.\n",
    ".gitignore": "style.md\n",
    ".lore.md": "# Lore\n",
    "vendor/.git/HEAD": "",
    "vendor/CLAUDE.md": "Theirs.\n",
  });
  git(root, ["init", "--quiet"]);
  git(root, ["add", "--force", RULE]);
  runCommands(root, ["cross-pollinate --write", "lore init --agents codex"]);
  assert.match(readTree(root)["AGENTS.md"], /`\.lore\.md`/);
  for (const preview of [await served(t, root), await Preview.ofZip(pack("zip -r, with .git", root))]) {
    const { changes, listing } = await preview.view();
    assert.deepEqual([changes, listing.problems.filter(({ topic }) => topic === "error")], [0, []]);
    const { store } = (await preview.view({ tab: "mirrors" })).listing;
    assert.deepEqual(
      store.map(({ path }) => path),
      [".lore.md", ".lore/.config.json", ".lore/SUMMARY.md"],
    );
    assert.deepEqual(blocking(await preview.prepare()), []);
  }
});

test("what only this clone ignores stops a download that depends on it", async (t) => {
  const root = commitAll(makeProject(BASE));
  writeFiles(root, { ".claude/rules/mine.md": "Mine.\n", ".git/info/exclude": "mine.*\n" });
  const [[label, ...paths]] = blocking(await (await served(t, root)).prepare());
  assert.equal(label, "Private files");
  assert.ok(paths.includes(".cursor/rules/mine.mdc"));
});

test("the page asks the disk about files that it has not read, and about what has changed there", async (t) => {
  const root = makeProject({ ...BASE, "README.md": "Ours.\n", "docs/a.md": "A.\n", ".claude/rules/b.md": "B.\n" });
  const preview = await served(t, root);
  for (const [path, taken] of [
    ["README.md", "README.md"],
    ["docs", "docs"],
    ["docs/a.md/x", "docs/a.md"],
    [".claude/rules/Style.md", RULE],
  ]) {
    assert.equal(await preview.engine.create(path, ""), `${taken} is already there.`);
  }

  const edits = { [RULE]: "See [this](../../docs/a.md) and [that](docs/a.md).\n" };
  await preview.view({}, edits);
  writeFiles(root, { ".claude/rules/b.md": "Changed meanwhile.\n" });
  await assertLikeCommands(preview, root, { edits });

  assert.equal(await preview.engine.create("notes.md", "Mine.\n"), null);
  writeFiles(root, { [RULE]: "Also changed.\n" });
  assert.deepEqual(blocking(await preview.prepare()), [["Changed on disk", RULE]]);
  await preview.engine.revert(RULE);
  writeFiles(root, { "notes.md": "Theirs.\n" });
  assert.deepEqual(blocking(await preview.prepare()), [["Already there", "notes.md"]]);
});

test("what is typed after a choice stays, with what the choice did", async () => {
  for (const [options, file, kept] of [
    [{ adopt: [COPY] }, RULE, "Be brief.\nBe kind.\n"],
    [{ discard: [COPY] }, COPY, "Be brief.\n"],
  ]) {
    const root = synced();
    fs.appendFileSync(join(root, COPY), "Be kind.\n");
    const preview = await Preview.ofZip(pack("zip -ry", root));
    await preview.choose(options);
    const { text } = (await preview.view({ open: file })).source.contents;
    assert.deepEqual((await preview.view({}, { [file]: `${text}Be quick.\n` })).settled, [0]);
    await preview.unpackOver(root, await preview.prepare(), "changed", "unzip");
    assert.ok(readTree(root)[file].endsWith(`${kept}Be quick.\n`));
    assert.deepEqual(JSON.parse(runBin(root, ["--json"]).stdout).result.files, []);
  }
});

test("a hand-written file becomes a mirror as by the printed command, with or without .lore/", async () => {
  for (const lore of [{}, { ".lore/.config.json": '{ "mirror_targets": ["CONVENTIONS.md"] }' }]) {
    const root = makeProject({ ...BASE, ...lore, "AGENTS.md": "Ours.\n" });
    const preview = await Preview.ofZip(pack("zip -ry", root));
    assert.deepEqual((await preview.view({ tab: "mirrors" })).listing.candidates, ["AGENTS.md"]);
    assert.deepEqual((await preview.choose({ takeOver: ["AGENTS.md"], init: true })).listing.candidates, []);
    await assertLikeCommands(preview, root);
  }
});

test("a broken lock can be rebuilt", async () => {
  const root = synced();
  writeFiles(root, { ".lisa/cross-pollination.lock.json": "{" });
  const preview = await Preview.ofZip(pack("zip -ry", root));
  assert.equal((await preview.view()).isLockBroken, true);
  await preview.choose({ repairLock: true });
  await assertLikeCommands(preview, root);
});

test("an agent that is chosen in the page brings its own files", async (t) => {
  const root = makeProject({ ...BASE, ".kiro/steering/sql.md": "Name constraints.\n", "web/GEMINI.md": "Tokens.\n" });
  for (const preview of [await served(t, root), await Preview.ofZip(pack("zip -r, with .git", root))]) {
    const { listing } = await preview.view({ tab: "definitions", harness: "claude,kiro,gemini" });
    assert.deepEqual(listing.rows.map(({ id }) => id).sort(), ["instructions:web/GEMINI.md", "rule:sql", "rule:style"]);
    await assertLikeCommands(preview, root);
  }
});

test("what is typed after a download was unpacked can be downloaded too", async (t) => {
  const root = makeProject({ ...BASE, [COPY]: "---\nalwaysApply: true\n---\nBe long.\n" });
  const preview = await served(t, root);
  await preview.choose({ resolve: [{ id: "rule:style", keep: "claude" }] });
  for (const text of ["One.\n", "One.\nTwo.\n", "Be brief.\n"]) {
    await preview.view({}, { [RULE]: text });
    await preview.unpackOver(root, await preview.prepare(), "changed", "unzip");
    assert.equal(readTree(root)[RULE], text);
    assert.ok(readTree(root)[COPY].endsWith(text));
  }
  assert.equal(runBin(root, ["--check"]).status, 0);

  await preview.view({}, { [RULE]: "Three.\n" });
  writeFiles(root, { [RULE]: "Theirs.\n" });
  assert.deepEqual(blocking(await preview.prepare()), [["Changed on disk", RULE]]);
});

test("so can what is typed in a file that a choice rewrote, before or after the download", async (t) => {
  for (const typesFirst of [false, true]) {
    const root = synced();
    fs.appendFileSync(join(root, COPY), "Be kind.\n");
    const preview = await served(t, root);
    await preview.choose({ adopt: [COPY] });
    let text = "Be brief.\nBe kind.\n";
    for (const typed of [typesFirst ? "One.\n" : "", "Two.\n", "Three.\n"]) {
      text += typed;
      if (typed) await preview.view({}, { [RULE]: text });
      await preview.unpackOver(root, await preview.prepare(), "changed", "unzip");
      assert.equal(readTree(root)[RULE], text);
      assert.ok(readTree(root)[COPY].endsWith(text));
      assert.equal(runBin(root, ["--check"]).status, 0);
    }
  }
});

test("edits can still be downloaded once the server has stopped", async (t) => {
  const root = synced();
  const preview = await served(t, root);
  const edits = { [RULE]: "Typed.\n" };
  await preview.view({}, edits);
  t.mock.method(globalThis, "fetch", () => Promise.reject(new TypeError("Failed to fetch")));
  const [[label, ...paths]] = blocking(await assertLikeCommands(preview, root, { edits }));
  assert.equal(label, "The server has stopped");
  assert.ok(paths.includes(RULE) && paths.includes(COPY));
});

test("what the global ignore file hid at the last write stays private in a zip, which lacks that file", async () => {
  const root = commitAll(makeProject(BASE));
  git(root, ["config", "core.excludesFile", join(makeProject({ ignore: "hidden.md\n" }), "ignore")]);
  writeFiles(root, { ".claude/rules/hidden.md": "PRIVATE\n" });
  runCommands(root, ["cross-pollinate --write"]);
  const preview = await Preview.ofZip(pack("zip -r, with .git", root));
  const edits = { [RULE]: "Typed.\n" };
  await preview.view({}, edits);
  assert.deepEqual(blocking(await assertLikeCommands(preview, root, { edits })), []);
});

test("a zip of all agent files leaves out those that git ignores", async (t) => {
  const [mine, nested, allowed, forced] = ["mine", "own/a", "own/b", "forced"].map(
    (name) => `.claude/commands/${name}.md`,
  );
  const root = makeProject({ ...BASE, [forced]: "Ours.\n" });
  commitAll(root);
  writeFiles(root, {
    ".gitignore": `/${mine}\r\n/.mcp.json\r\n/${forced}\r\n`,
    ".claude/commands/own/.gitignore": "*.md\n!b.md\n",
    ".mcp.json": '{ "mcpServers": { "own": { "command": "own", "args": ["PRIVATE"] } } }',
    ...Object.fromEntries([mine, nested].map((path) => [path, `PRIVATE ${path}\n`])),
    [allowed]: "Also ours.\n",
  });
  for (const preview of [await served(t, root), await Preview.ofZip(pack("zip -r, with .git", root))]) {
    const files = readTree(await preview.unpackOver(makeProject(), await preview.prepare(), "all", "unzip"));
    assert.deepEqual(
      Object.keys(files).filter((path) => files[path].includes("PRIVATE")),
      [],
    );
    for (const path of [RULE, allowed, forced]) assert.ok(path in files, path);
  }
});

test("a write that was undone with git, and left its archive, can be made again in the page", async (t) => {
  for (const isEditedOnDisk of [false, true]) {
    const root = commitAll(synced());
    const edits = { [RULE]: "Be kind.\n" };
    writeFiles(root, edits);
    runCommands(root, ["cross-pollinate --write"]);
    git(root, ["checkout", "--quiet", "."]);
    if (isEditedOnDisk) writeFiles(root, edits);
    const preview = await served(t, root);
    assert.equal((await preview.view({}, edits)).failure, null);
    await assertLikeCommands(preview, root, { edits });
  }
});
