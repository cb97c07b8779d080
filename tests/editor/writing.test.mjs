// Previewing and writing, on a project with links, scripts and private files.

import assert from "node:assert/strict";
import fs from "node:fs";
import { config, Folder, inWindow, servers, skill } from "./session.mjs";
import { eventually } from "./window.mjs";

function makeShop() {
  const shop = new Folder({
    ...config("claude,codex,cursor"),
    "AGENTS.md": "Prices are whole cents.\n",
    "CLAUDE.md": { link: "AGENTS.md" },
    ".mcp.json": servers("docs"),
    ".codex/config.toml": '# Mine\nmodel = "small"\n',
    ".claude/rules/commits.md": "Write the subject in the imperative.\n",
    ".claude/skills/ship/SKILL.md": skill("ship"),
    ".claude/skills/ship/run.sh": "#!/bin/sh\necho shipped\n",
    ".claude/skills/ship/sealed.txt": "One.\n",
    ".claude/skills/ship/logo.bin": Buffer.from([0, 255, 13, 10]),
  });
  const modes = {
    ".mcp.json": 0o600,
    ".codex/config.toml": 0o600,
    ".claude/skills/ship/run.sh": 0o755,
    ".claude/skills/ship/sealed.txt": 0o444,
  };
  for (const [file, mode] of Object.entries(modes)) fs.chmodSync(shop.at(file), mode);
  return shop;
}

const project = makeShop();
const test = inWindow(project.root);
const [SOURCE, TARGET] = [".claude/rules/commits.md", ".cursor/rules/commits.mdc"];

test("the preview is a diff editor, and writes nothing", async (window) => {
  const before = project.snapshot();
  await window.statusIs("10 files to write");
  await window.status.click();
  await window.pick("Preview Changes");
  await window.editor.locator(".view-line", { hasText: /Run\sthe\sscript/ }).waitFor();
  await window.editor.locator(".line-insert").first().waitFor();
  await window.run("View: Close All Editors");
  assert.deepEqual(project.snapshot(), before);
});

test("writing gives the bytes, modes and links that the command line gives", async (window) => {
  await window.run("cross-pollinate: Write Changes");
  await window.told("Changed 10 files.");
  await window.statusIs("in sync");
  const twin = makeShop();
  twin.cli("--write");
  assert.deepEqual(project.snapshot(), twin.snapshot());
  assert.equal(project.modeOf(".agents/skills/ship/run.sh"), 0o755);
  assert.equal(project.modeOf(".codex/config.toml"), 0o600);
  assert.equal(project.modeOf(".cursor/mcp.json"), 0o600);
});

test("a deleted source takes its copies and their folders along; a hard link's other name keeps its text", async (window) => {
  fs.rmSync(project.at(".claude/skills/ship"), { recursive: true });
  fs.linkSync(project.at(TARGET), project.at("kept.txt"));
  const kept = project.read(TARGET);
  project.replace(SOURCE, "the subject", "each subject");
  await window.run("cross-pollinate: Write Changes");
  await project.comesToHold(TARGET, /each subject/);
  await window.statusIs("in sync");
  assert.equal(project.read("kept.txt"), kept);
  assert.ok(!fs.existsSync(project.at(".agents/skills/ship")));
});

test("a saved edit is a problem, and adopting it changes the source", async (window) => {
  await window.open(project.at(TARGET));
  await window.typeAtEnd("Say why.\n");
  await window.save();
  await window.statusIs("1 edit to settle");
  await window.page.keyboard.press("ArrowUp");
  const source = project.read(SOURCE);
  await window.quickFix(`Adopt the edit into ${SOURCE} (archives both files)`);
  await window.told("Archived 2 files");
  await window.statusIs("in sync");
  assert.equal(project.read(SOURCE), `${source}Say why.\n`);
  assert.deepEqual(project.archived(SOURCE), [source]);
});

test("discarding asks about unsaved text, and archives it", async (window) => {
  const generated = project.read(TARGET);
  await window.open(project.at(TARGET));
  await window.typeAtEnd("Saved.\n");
  await window.save();
  await window.statusIs("1 edit to settle");
  await window.typeAtEnd("Unsaved.\n");
  await window.page.keyboard.press("ArrowUp");
  await window.page.keyboard.press("ArrowUp");

  const before = project.snapshot();
  await window.quickFix("Discard the edit (archives this file)");
  await window.answerDialog("Cancel");
  await window.page.locator(".tab.active.dirty").waitFor();
  assert.deepEqual(project.snapshot(), before);

  await window.quickFix("Discard the edit (archives this file)");
  await window.answerDialog("Save and Continue");
  await window.statusIs("in sync");
  assert.equal(project.read(TARGET), generated);
  assert.ok(project.archived(TARGET).includes(`${generated}Saved.\nUnsaved.\n`));
});

test("a conflict's quick fix keeps the chosen side and archives the other", async (window) => {
  project.write({ ".claude/rules/sql.md": "Name constraints.\n", ".cursor/rules/sql.mdc": "Never name them.\n" });
  await window.run("cross-pollinate: Check Again");
  await window.statusIs("1 conflict");
  await window.open(project.at(".cursor/rules/sql.mdc"));
  await window.quickFix("Keep .claude/rules/sql.md (archives .cursor/rules/sql.mdc)");
  await window.statusIs("in sync");
  assert.match(project.read(".cursor/rules/sql.mdc"), /Name constraints/);
  assert.deepEqual(project.archived(".cursor/rules/sql.mdc"), ["Never name them.\n"]);
});

test("a write waits for another run, and then takes in what that wrote", async (window) => {
  const lock = project.at(".cross-pollinate.run1-abc-elsewhere");
  fs.writeFileSync(lock, "");
  project.replace(SOURCE, "each subject", "a subject");
  await window.run("cross-pollinate: Write Changes");
  await window.page.locator(".statusbar-item .codicon-loading, .statusbar-item .codicon-sync").first().waitFor();
  await window.page.waitForTimeout(1000);
  assert.match(project.read(TARGET), /each subject/);
  project.replace(SOURCE, "a subject", "every subject");
  fs.rmSync(lock);
  await project.comesToHold(TARGET, /every subject/);
  await window.statusIs("in sync");
});

test("a save writes nothing until sync on save is turned on", async (window) => {
  await window.open(project.at(SOURCE));
  await window.typeAtEnd("Wrap at 72.\n");
  await window.save();
  await window.statusIs("2 files to write");
  assert.doesNotMatch(project.read(TARGET), /Wrap at 72/);

  // Turning the lenses off with it shows when the settings have arrived.
  await window.lensesAre(["Reaches 3 agents"]);
  const settings = { "crossPollinate.syncOnSave": true, "crossPollinate.codeLens": false };
  project.write({ ".vscode/settings.json": JSON.stringify(settings) });
  await window.lensesAre([]);
  await window.typeAtEnd("No full stop.\n");
  await window.save();
  await window.statusIs("in sync");
  assert.match(project.read(TARGET), /Wrap at 72.\nNo full stop/);
});

test("sync on save leaves alone a file with unsaved text, even one opened through a link", async (window) => {
  await window.open(project.at("CLAUDE.md"));
  await window.page.keyboard.insertText("Half a thought\n");
  const before = project.read("AGENTS.md");
  await window.open(project.at(SOURCE));
  await window.typeAtEnd("Sign it.\n");
  await window.save();
  await window.told("Not synced: there are unsaved changes in AGENTS.md.");
  assert.equal(project.read("AGENTS.md"), before);

  await window.open(project.at("CLAUDE.md"));
  await window.save();
  await project.comesToHold("AGENTS.md", /Half a thought.*Sign it/s);
  await window.statusIs("in sync");
  assert.equal(fs.readlinkSync(project.at("CLAUDE.md")), "AGENTS.md");
});

test("mirrors are refreshed, and a person's file only once it is taken over", async (window) => {
  project.write({
    "CONVENTIONS.md": "Tabs.\n",
    ".lore/.config.json": JSON.stringify({ mirror_targets: ["CONVENTIONS.md"] }),
    ".lore/scopes/api/ARCHITECTURE.md": "<!-- description: The HTTP API -->\n",
  });
  await window.clearMessages();
  await window.run("cross-pollinate: Refresh Lore Mirrors");
  const offer = await window.told("CONVENTIONS.md has no Lore section");
  assert.equal(project.read("CONVENTIONS.md"), "Tabs.\n");
  await offer.getByRole("button", { name: "Take Over" }).click();
  await project.comesToHold("CONVENTIONS.md", /## Lore.*The HTTP API.*Tabs\./s);

  project.replace(".lore/scopes/api/ARCHITECTURE.md", "HTTP", "public");
  await window.run("cross-pollinate: Check Again");
  await window.statusIs("1 stale mirror");
  await window.open(project.at("CONVENTIONS.md"));
  await window.quickFix("Refresh the Lore mirrors");
  await window.statusIs("in sync");
  await eventually(() => assert.match(project.read("CONVENTIONS.md"), /The public API.*Tabs\./s));
});
