// The page writes to a real folder on disk, whose links and modes Chromium hides.

import assert from "node:assert/strict";
import fs from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { git, runBin } from "../support/commands.mjs";
import { makeProject, readTree, writeFiles } from "../support/project.mjs";
import { skill } from "../support/repository.mjs";
import { append, cell, drop, openExample, press, shows } from "./page.mjs";

const RULE = ".claude/rules/style.md";
const COPY = ".cursor/rules/style.mdc";
const SCRIPT = ".agents/skills/ship/run.sh";
const BASE = { ".lisa.config.json": '{ "harness": "claude,codex,cursor" }', "AGENTS.md": "Prices are whole cents.\n" };

const treeOf = (root) => readTree(root, ".git");
const save = (page) => page.getByRole("button", { name: /^Save\s*\d/ }).click();

/** It has an edited copy, a leftover, links, a script, and a rule that git tracks though a pattern ignores it. */
function makeShop() {
  const root = makeProject({
    ...BASE,
    "CLAUDE.md": { link: "AGENTS.md" },
    ".gitignore": "style.md\n",
    [RULE]: "Be brief.\n",
    ".claude/commands/old.md": "Old.\n",
    ".agents/skills/plot/SKILL.md": skill("plot"),
    ".claude/skills/plot": { link: "../../.agents/skills/plot" },
  });
  git(root, ["init", "--quiet"]);
  git(root, ["add", "--all", "--force"]);
  runBin(root, ["--write"]);
  writeFiles(root, { ".claude/skills/ship/SKILL.md": skill("ship"), ".claude/skills/ship/run.sh": "#!/bin/sh\n" });
  fs.chmodSync(join(root, ".claude/skills/ship/run.sh"), 0o755);
  fs.appendFileSync(join(root, COPY), "Be kind.\n");
  fs.rmSync(join(root, ".claude/commands/old.md"));
  git(root, ["add", "--all"]);
  fs.chmodSync(join(root, "AGENTS.md"), 0o600);
  return root;
}

test("saving to an opened folder", async (t) => {
  const page = await openExample(t, { mayWrite: true });
  page.on("dialog", (dialog) => dialog.accept());
  const open = async (root) => {
    await drop(page, root);
    await shows(page, "#project-name", basename(root));
    return root;
  };

  await t.test("gives what the commands give, with the page's choices and edits", async () => {
    const root = await open(makeShop());
    await cell(page, "skill:plot", "Claude Code", "Shared").waitFor();
    await cell(page, "rule:style", "Cursor", "Edited").click();
    await press(page, "Carry the edit into the source");
    await shows(page, "#source-body", "Be kind.");
    await append(page, RULE, "Be quick.\n");
    await save(page);
    await shows(page, "#download", `chmod 755 ${SCRIPT}`);
    await press(page, "Write");
    await shows(page, "#notices", "Saved");

    const twin = makeShop();
    runBin(twin, ["--adopt", COPY, "--write"]);
    fs.appendFileSync(join(twin, RULE), "Be quick.\n");
    runBin(twin, ["--write"]);
    assert.deepEqual(treeOf(root), treeOf(twin));
    assert.ok(!fs.existsSync(join(root, ".cursor/commands")));
    assert.equal(fs.statSync(join(root, "AGENTS.md")).mode & 0o777, 0o600);
    await shows(page, "#download-button", /^Save0$/);
  });

  await t.test("writes nothing if a file changes after the page has looked", async () => {
    const root = await open(makeProject({ ...BASE, [RULE]: "Be brief.\n" }));
    await cell(page, "rule:style", "Cursor").click();
    await append(page, RULE, "From the page.\n");
    await save(page);
    await page.locator("#download[open]").waitFor();
    writeFiles(root, { [RULE]: "From an editor.\n" });
    const before = treeOf(root);
    await press(page, "Write");
    await shows(page, "#notices", `${RULE} has just changed on disk`);
    assert.deepEqual(treeOf(root), before);
    await shows(page, "#source-body", "From the page.");
  });

  await t.test("keeps private what it knows to be, and asks about what it cannot know", async () => {
    const [hidden, unknown, mine] = [".claude/rules/hidden.md", ".claude/rules/unknown.md", ".claude/rules/mine.md"];
    const root = makeProject({ ...BASE, ".gitignore": "mine.*\n", [hidden]: "HIDDEN\n" });
    git(root, ["init", "--quiet"]);
    git(root, ["config", "core.excludesFile", join(makeProject({ ignore: "hidden.md\n" }), "ignore")]);
    runBin(root, ["--write"]);
    git(root, ["add", "--all"]);
    writeFiles(root, { [unknown]: "Who knows.\n", [mine]: "Mine.\n" });
    await open(root);
    await save(page);
    await shows(page, "#download", "chmod 600 .cursor/rules/mine.mdc");
    for (const word of ["None of these is private", "Others on this machine may read these"]) {
      assert.ok(await page.getByRole("button", { name: "Write", exact: true }).isDisabled());
      await page.getByLabel(word).check();
    }
    await press(page, "Write");
    await shows(page, "#notices", "Saved");
    const holders = Object.entries(treeOf(root)).filter(([, text]) => String(text).includes("HIDDEN"));
    assert.deepEqual(holders, [[hidden, "HIDDEN\n"]]);
  });

  await t.test("writes nothing over a link that git does not know, and downloads only on the user's word", async () => {
    for (const [path, link] of [
      ["CLAUDE.md", "AGENTS.md"],
      [".claude", ".agents"],
      ["CLAUDE.md", "missing.md"],
    ]) {
      const root = await open(
        makeProject({ ...BASE, ".agents/skills/plot/SKILL.md": skill("plot"), [path]: { link } }),
      );
      const before = treeOf(root);
      await save(page);
      await press(page, "Download instead");
      await shows(page, "#download pre", path);
      assert.ok(await page.getByRole("button", { name: "Changed files" }).isDisabled());
      await page.getByLabel("None of these is a link").check();
      assert.ok(await page.getByRole("button", { name: "Changed files" }).isEnabled());
      await press(page, "Save instead");
      await press(page, "Write");
      await shows(page, "#notices", `${path} is a link`);
      assert.deepEqual(treeOf(root), before);
    }
  });
});
