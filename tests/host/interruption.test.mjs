// Kills the writer, or fails it, at every step of a plan. The next run must end where a whole run would have.

import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { makeProject, readTree, runCli, writeFiles } from "../support/project.mjs";
import { apply, LORE, plan } from "../sync/histories/bundle.mjs";
import { diskIsFull, interceptChanges } from "../sync/histories/file-calls.mjs";
import {
  CONFIG,
  differences,
  filterTree,
  hasArchived,
  isWithin,
  LOCK,
  leftovers,
  withoutArchive,
} from "../sync/histories/trees.mjs";

const KILLER = new URL("../sync/histories/kill-before-operation.mjs", import.meta.url);

const RULE = ".claude/rules/style.md";
const SKILL = ".claude/skills/ship";
const servers = (mcpServers) => `${JSON.stringify({ mcpServers }, null, 2)}\n`;
const hooks = (command) =>
  JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] } });

const sources = (version) => ({
  [RULE]: `# Style\n\nRule ${version}.\n`,
  [`${SKILL}/SKILL.md`]: `---\nname: ship\ndescription: Ships ${version}.\n---\nSkill ${version}.\n`,
  [`${SKILL}/notes/steps.md`]: `Steps ${version}.\n`,
  ".claude/settings.json": hooks(`./guard.sh ${version}`),
  ".mcp.json": servers({ files: { command: "node", args: [version] } }),
});

const PROJECT = {
  [CONFIG]: '{"harness": "fleet"}\n',
  "AGENTS.md": "# Ours\n\nWritten by hand.\n",
  "guard.sh": "exit 0\n",
  ".codex/config.toml": '# Ours\nmodel = "small"\n',
  ...sources("one"),
};

/** What a person may do before the next run. */
const MEANWHILE = {
  nothing() {},
  "the sources are edited": (root) => {
    for (const path of [RULE, `${SKILL}/SKILL.md`].filter((path) => fs.existsSync(join(root, path)))) {
      fs.appendFileSync(join(root, path), "Edited meanwhile.\n");
    }
  },
  "the sources are deleted": (root) => {
    for (const path of [RULE, SKILL]) fs.rmSync(join(root, path), { recursive: true, force: true });
  },
};

function write(root, options) {
  apply(plan(root, options));
}

/** The tree after a run and then `change`. */
function synced(files, change) {
  const root = makeProject(files);
  write(root);
  return change(readTree(root));
}

/** Repeats an interrupted command, or runs plainly if the command answers that nothing is left for it. */
function finish(root, options) {
  try {
    write(root, options);
  } catch (error) {
    if (error.code !== "action") throw error;
    write(root);
  }
}

/** The trees that killing the command leaves, one for each operation. */
function* interrupted(tree, args, bundle) {
  for (let operation = 1; ; operation++) {
    const root = makeProject(tree);
    const env = { NODE_OPTIONS: `--import=${KILLER}`, KILL_BEFORE_OPERATION: String(operation) };
    const { status, stderr } = runCli(root, args, { env, bundle });
    assert.equal(stderr, "");
    if (status === 0) return;
    yield readTree(root);
  }
}

/** The distinct trees that are left when any one call that changes a file fails. */
function failed(tree, options) {
  const states = new Map();
  for (let call = 1, remaining = 0; remaining <= 0; call++) {
    const root = makeProject(tree);
    remaining = call;
    const restore = interceptChanges(root, () => {
      if (--remaining === 0) throw diskIsFull();
    });
    try {
      write(root, options);
    } catch (error) {
      assert.match(error.message, /^\S+: cannot be changed \(the disk is full\)/);
    } finally {
      restore();
    }
    const state = readTree(root);
    assert.deepEqual(
      leftovers(state),
      leftovers(tree).filter((path) => path in state),
      "a failed run left a file",
    );
    if (remaining === 0) states.set(JSON.stringify(state), state);
  }
  return [...states.values()];
}

function checkEveryInterruption(tree, how = {}) {
  const { flags = [], options, replaced = [], meanwhile = Object.keys(MEANWHILE), byFailure } = how;
  const states = byFailure ? failed(tree, options) : [...interrupted(tree, [...flags, "--write"])];
  assert.ok(states.length > 5, "the preload no longer stops the writer");
  const faults = [];
  for (const name of meanwhile) {
    const whole = makeProject(tree);
    write(whole, options);
    MEANWHILE[name](whole);
    write(whole);
    const expected = withoutArchive(readTree(whole));
    states.forEach((state, done) => {
      const root = makeProject(state);
      MEANWHILE[name](root);
      finish(root, options);
      const actual = readTree(root);
      const { conflicts, drift } = plan(root);
      const found = [
        ...differences(expected, withoutArchive(actual)).map((path) => `${path} differs`),
        ...leftovers(actual).map((path) => `${path} is left`),
        ...replaced.flatMap((path) => (hasArchived(actual, path, tree[path]) ? [] : `${path} is not archived`)),
        ...conflicts.map(({ logicalId }) => `${logicalId} is a conflict`),
        ...drift.map(({ path }) => `${path} is drift`),
      ];
      faults.push(...found.map((fault) => `after ${done} operations, when ${name}: ${fault}`));
    });
  }
  assert.deepEqual(faults, []);
}

test("an interrupted first run heals", () => {
  checkEveryInterruption(PROJECT);
});

test("an interrupted update heals", () => {
  checkEveryInterruption(synced(PROJECT, (tree) => ({ ...tree, ...sources("two") })));
});

test("an interrupted clean-up heals", () => {
  const isDeleted = (path) => path in sources("one") || isWithin(SKILL, path);
  const tree = synced(PROJECT, (tree) => filterTree(tree, (path) => !isDeleted(path)));
  checkEveryInterruption(tree, { meanwhile: ["nothing"] });
});

test("a run that creates, updates and removes heals after any one call fails", () => {
  const { [`${SKILL}/notes/steps.md`]: _, ...tree } = synced(PROJECT, (tree) => ({ ...tree, ...sources("two") }));
  checkEveryInterruption({ ...tree, ".claude/commands/new.md": "New.\n" }, { byFailure: true });
});

test("a second interruption, while healing the first, heals too", () => {
  const states = [...interrupted(PROJECT, ["--write"])];
  const root = makeProject(states[Math.floor(states.length / 2)]);
  writeFiles(root, sources("two"));
  checkEveryInterruption(readTree(root), { meanwhile: ["the sources are edited"] });
});

test("an interrupted --resolve heals, and the side that was given up is archived", () => {
  const twins = {
    ".cursor/rules/style.mdc": "---\nalwaysApply: true\n---\nCursor's own.\n",
    ".agents/skills/ship/SKILL.md": "---\nname: ship\ndescription: Other.\n---\nCodex's own.\n",
    ".agents/skills/ship/only-here.md": "Only here.\n",
    ".cursor/mcp.json": servers({ wiki: { command: "wiki" } }),
    "CLAUDE.md": "Claude's own.\n",
  };
  checkEveryInterruption(
    { ...PROJECT, ...twins },
    {
      flags: ["--resolve", "*", "--keep", "claude", "--merge"],
      options: { resolve: [{ id: "*", keep: "claude", merge: true }] },
      replaced: ["AGENTS.md", ...Object.keys(twins).filter((path) => path !== "CLAUDE.md")],
      meanwhile: ["nothing", "the sources are edited"],
    },
  );
});

for (const keep of ["claude", "codex"]) {
  test(`an interrupted --resolve that keeps ${keep}'s instructions heals, after a run that left the conflict`, () => {
    const files = {
      [CONFIG]: PROJECT[CONFIG],
      [RULE]: "Rule.\n",
      "AGENTS.md": "Codex's.\n",
      "CLAUDE.md": "Claude's.\n",
    };
    checkEveryInterruption(
      synced(files, (tree) => tree),
      {
        flags: ["--resolve", "instructions:.", "--keep", keep],
        options: { resolve: [{ id: "instructions:.", keep }] },
        replaced: [keep === "claude" ? "AGENTS.md" : "CLAUDE.md"],
        meanwhile: ["nothing"],
      },
    );
  });
}

for (const path of [".cursor/rules/style.mdc", ".agents/skills/ship/SKILL.md", ".codex/config.toml"]) {
  test(`an interrupted --adopt of ${path} heals`, () => {
    const tree = synced(PROJECT, (tree) => ({ ...tree, [path]: tree[path].replaceAll("one", "adopted") }));
    checkEveryInterruption(tree, {
      flags: ["--adopt", path],
      options: { adopt: [path] },
      replaced: [path],
      meanwhile: ["nothing"],
    });
  });
}

const ENTRIES = ".lore/_global/DECISIONS.md";
const STORE = {
  ".lore/.config.json": '{"mirror_targets": ["AGENTS.md", ".cursor/rules/lore.mdc"]}',
  [ENTRIES]: "# Decisions\n\n- [DEC-2026-01-02-abcd] Written by hand. #added:2026-01-02\n",
  "AGENTS.md": "## Lore\n\nOld.\n\n---\n## My notes\n\nWritten by hand.\n",
};

for (const args of [
  ["mirror"],
  ["mirror", "reset", "AGENTS.md", "--yes"],
  ["compress", "--yes"],
  ["audit"],
  ["add", "--layer", "DEC", "Queue jobs in the database."],
]) {
  test(`an interrupted lore ${args.slice(0, 2).join(" ")} heals`, () => {
    const finished = (tree) => {
      const root = makeProject(tree);
      assert.equal(runCli(root, args, { bundle: LORE }).status, 0);
      return readTree(root);
    };
    const [expected, states] = [finished(STORE), [...interrupted(STORE, args, LORE)]];
    assert.ok(states.some((state) => leftovers(state).some((path) => path.includes(".tmp"))));
    for (const healed of states.map(finished)) {
      // Adding an entry again confirms it.
      healed[ENTRIES] = healed[ENTRIES].replace(/ #verified:\S+/, "");
      assert.deepEqual(differences(expected, healed), []);
    }
  });
}

test("a person's text and the lock reach the disk before they replace a file, and its folder after", () => {
  const edited = ".cursor/rules/style.mdc";
  const root = makeProject(synced(PROJECT, (tree) => ({ ...tree, ...sources("two"), [RULE]: tree[RULE] })));
  fs.appendFileSync(join(root, edited), "Adopted.\n");
  const calls = [];
  const restore = interceptChanges(root, (...call) => calls.push(call));
  write(root, { adopt: [edited] });
  restore();
  const isSync = (call, path) => call?.[0] === "fsyncSync" && call[1] === path;
  const synchronised = calls.flatMap(([name, from, to], at) => {
    const isDurable = name === "renameSync" && isSync(calls[at - 1], from) && isSync(calls[at + 1], dirname(to));
    return isDurable ? relative(root, to).replace(/archive\/\w+/, "archive") : [];
  });
  for (const path of [RULE, "AGENTS.md", ".codex/config.toml", `.lisa/archive/${edited}`]) {
    assert.ok(synchronised.includes(path), `${path} is not among ${synchronised}`);
  }
  assert.equal(synchronised.filter((path) => path === LOCK).length, 2);
});
