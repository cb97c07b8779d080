// Every question that lore asks, answered with keys in a real pseudo-terminal.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { ENGINES, makeProject, readTree, runCli } from "../support/project.mjs";

const DRIVER = fileURLToPath(new URL("../tools/in-terminal", import.meta.url));
const LORE = fileURLToPath(new URL("../../npm/dist/lore.mjs", import.meta.url));

const [UP, DOWN, TOGGLE, ENTER, CTRL_C, CTRL_D] = ["\x1b[A", "\x1b[B", " ", "\r", "\x03", "\x04"];
const [TAKE_OVER, PRESERVE, ABORT] = [UP + ENTER, ENTER, DOWN + ENTER];

const AGENTS = "Which agents do you use in this project?";
const SCOPES = "Which workspace members get a scope?";
const MIRRORS = "Which stale mirrors should be updated?";
const CHANGES = "Which changes should be applied?";
const RESET = "Move the notes in CLAUDE.md to .lore/.archive/?";
const about = (file) => `${file} has no Lore section. What should happen to it?`;

const CONFIG = ".lore/.config.json";
const DECISIONS = ".lore/_global/DECISIONS.md";
const NOTES = "Run the linter first.\n";
const STALE_MIRROR = `## Lore (auto-managed)\n\nOld index.\n\n---\n## My notes (free edit)\n\n${NOTES}`;

const STORE = { [DECISIONS]: "- [DEC-2026-03-04-0000] Queue jobs in Postgres. #added:2026-03-04\n" };
const MIRRORED = {
  ...STORE,
  [CONFIG]: JSON.stringify({ mirror_targets: ["CLAUDE.md", "AGENTS.md"] }),
  "CLAUDE.md": STALE_MIRROR,
  "AGENTS.md": STALE_MIRROR,
};
const WORKSPACE = {
  "package.json": JSON.stringify({ workspaces: ["packages/*"] }),
  "packages/api/package.json": "{}",
  "packages/web/package.json": "{}",
};
// At the default trust, the first change goes in unasked and the other two are held.
const PROPOSED = {
  ...STORE,
  "proposal.json": JSON.stringify([
    { type: "REFINED", id: "DEC-2026-03-04-0000" },
    { type: "NEW", layer: "DEC", text: "Serve images from a bucket." },
    { type: "NEW", layer: "DEC", text: "Log as JSON lines." },
  ]),
};

const targetsIn = (tree) => JSON.parse(tree[CONFIG]).mirror_targets;

for (const engine of ENGINES) {
  describe(engine, () => {
    /** Runs `command` in a new project; `dialogue` pairs each question with the keys that answer it. */
    function converse(files, command, dialogue, status = 0) {
      const cwd = makeProject(files);
      const env = { ...process.env, CROSS_POLLINATE_ENGINE: engine, TERM: "xterm-256color" };
      const args = [DRIVER, JSON.stringify(dialogue), ...command];
      const result = JSON.parse(execFileSync("python3", args, { cwd, env, encoding: "utf8" }));
      assert.deepEqual([result.answered, result.status], [dialogue.length, status], result.output);
      return { tree: readTree(cwd), output: result.output };
    }
    const lore = (files, args, ...rest) => converse(files, [process.execPath, LORE, ...args], ...rest);

    test("init asks about each person's file, then the agents, then the scopes", () => {
      const { tree, output } = lore(
        { ...WORKSPACE, "CLAUDE.md": NOTES, "AGENTS.md": NOTES },
        ["init"],
        [
          [about("CLAUDE.md"), TAKE_OVER],
          [about("AGENTS.md"), PRESERVE],
          [AGENTS, DOWN + DOWN + TOGGLE + ENTER],
          [SCOPES, TOGGLE + ENTER],
        ],
      );
      assert.match(output, /Take over.*\n.*Preserve as-is.*\n.*Abort/);
      assert.deepEqual(targetsIn(tree), ["CLAUDE.md", ".cursorrules"]);
      assert.ok(tree["CLAUDE.md"].startsWith("## Lore") && tree["CLAUDE.md"].endsWith(NOTES));
      assert.equal(tree["AGENTS.md"], NOTES);
      const scopes = Object.keys(tree).flatMap((path) => /^\.lore\/scopes\/([^/]+)/.exec(path)?.[1] ?? []);
      assert.deepEqual([...new Set(scopes)], ["web"]);
    });

    test("init offers every agent, and choosing none is valid", () => {
      const { tree, output } = lore({}, ["init"], [[AGENTS, ENTER]]);
      assert.match(output, /Claude Code.*Codex.*Cursor.*Copilot.*OpenCode.*Gemini.*Windsurf.*Cline.*Continue.*Aider/s);
      assert.deepEqual(targetsIn(tree), []);
    });

    test("init pre-selects the agents of existing mirrors, and does not ask about those files", () => {
      const { tree, output } = lore({ ".windsurfrules": STALE_MIRROR }, ["init"], [[AGENTS, ENTER]]);
      // An answered question is drawn once more, with the chosen labels alone.
      assert.match(output.split(AGENTS).at(-1), /^\W+Windsurf\n/);
      assert.deepEqual(targetsIn(tree), [".windsurfrules"]);
    });

    test("a flag answers its question, and the others are still asked", () => {
      const args = ["init", "--take-over", "CLAUDE.md", "--agents", "claude"];
      const { tree } = lore({ ...WORKSPACE, "CLAUDE.md": NOTES }, args, [[SCOPES, ENTER]]);
      assert.deepEqual(targetsIn(tree), ["CLAUDE.md"]);
    });

    test("init --yes asks nothing and takes nothing over", () => {
      const { tree } = lore({ ...WORKSPACE, "CLAUDE.md": NOTES }, ["init", "--yes"], []);
      assert.equal(tree["CLAUDE.md"], NOTES);
    });

    test("mirror asks for agents once, and saves the answer", () => {
      const { tree, output } = lore(STORE, ["mirror"], [[AGENTS, TOGGLE + ENTER]]);
      assert.deepEqual(targetsIn(tree), ["CLAUDE.md"]);
      assert.match(output, /Mirror updated: CLAUDE\.md/);
      assert.match(lore(tree, ["mirror"], []).output, /No changes needed: CLAUDE\.md/);
    });

    test("a confirmed reset archives the notes", () => {
      const { tree } = lore(MIRRORED, ["mirror", "reset", "CLAUDE.md"], [[RESET, "y"]]);
      assert.ok(!tree["CLAUDE.md"].includes(NOTES));
      assert.ok(Object.keys(tree).some((path) => path.startsWith(".lore/.archive/") && tree[path].includes(NOTES)));
    });

    test("compress updates only the chosen mirrors", () => {
      const { tree } = lore(MIRRORED, ["compress"], [[MIRRORS, TOGGLE + ENTER]]);
      assert.match(tree[".lore/SUMMARY.md"], /Queue jobs in Postgres/);
      assert.equal(tree["CLAUDE.md"], STALE_MIRROR);
      assert.doesNotMatch(tree["AGENTS.md"], /Old index/);
    });

    test("sync offers the held changes, and applies the chosen ones", () => {
      const { tree, output } = lore(PROPOSED, ["sync", "proposal.json"], [[CHANGES, DOWN + TOGGLE + ENTER]]);
      assert.match(output, /Add: Serve images.*\n.*Add: Log as JSON/);
      assert.match(tree[DECISIONS], /Postgres.*#verified:.*Log as JSON lines/s);
      assert.doesNotMatch(tree[DECISIONS], /Serve images/);
    });

    test("prompts stay out of redirected JSON", () => {
      const command = ["sh", "-c", '"$0" "$1" init --json > report.json', process.execPath, LORE];
      assert.equal(JSON.parse(converse({}, command, [[AGENTS, ENTER]]).tree["report.json"]).command, "init");
    });

    test("`cross-pollinate lore` asks too, and gives what the flag gives", () => {
      const command = [process.execPath, LORE.replace(/lore\.mjs$/, "cli.mjs"), "lore", "init"];
      const flagged = makeProject();
      runCli(flagged, ["init", "--agents", "claude"], { engine, bundle: LORE });
      assert.equal(converse({}, command, [[AGENTS, TOGGLE + ENTER]]).tree["CLAUDE.md"], readTree(flagged)["CLAUDE.md"]);
    });

    const personal = { ...WORKSPACE, "CLAUDE.md": NOTES, "AGENTS.md": NOTES };
    const taken = [about("CLAUDE.md"), TAKE_OVER];
    const beforeScopes = [taken, [about("AGENTS.md"), TAKE_OVER], [AGENTS, TOGGLE + ENTER]];
    const refusals = {
      "Abort after a take-over": [personal, ["init"], [taken, [about("AGENTS.md"), ABORT]]],
      "Ctrl-C at a file": [personal, ["init"], [[about("CLAUDE.md"), CTRL_C]]],
      "Ctrl-C at init's last question": [personal, ["init"], [...beforeScopes, [SCOPES, CTRL_C]]],
      "Ctrl-C in mirror": [STORE, ["mirror"], [[AGENTS, TOGGLE + CTRL_C]]],
      "Ctrl-D in mirror": [STORE, ["mirror"], [[AGENTS, CTRL_D]]],
      "the default answer to a reset": [MIRRORED, ["mirror", "reset", "CLAUDE.md"], [[RESET, ENTER]]],
      "Ctrl-C at a reset": [MIRRORED, ["mirror", "reset", "CLAUDE.md"], [[RESET, CTRL_C]]],
      "Ctrl-C in compress": [MIRRORED, ["compress"], [[MIRRORS, CTRL_C]]],
      "Ctrl-C in sync": [PROPOSED, ["sync", "proposal.json"], [[CHANGES, CTRL_C]]],
    };
    for (const [refusal, [files, args, dialogue]] of Object.entries(refusals)) {
      test(`${refusal} exits 1 and writes nothing`, () => {
        const { tree, output } = lore(files, args, dialogue, 1);
        assert.match(output, /Aborted\. Nothing was written\./);
        assert.deepEqual(tree, files);
      });
    }
  });
}
