// Bad input gets a clear error and loses nothing. Unusual input gives the same result as clean input.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { api, runApi } from "../support/api.mjs";
import { assertRefused, FLEET, RULE, runJson, skill, unprivileged, withMode } from "../support/fixtures.mjs";
import { fingerprint, LOCK } from "../support/invariants.mjs";
import { ENGINES, makeProject, readTree, runCli, writeFiles } from "../support/project.mjs";

const SOURCES = {
  "CLAUDE.md": "Use tabs.\n",
  ".claude/rules/db.md": '---\npaths: ["db/**"]\n---\n# Database\n\nUse transactions.\n',
  ".claude/rules/logs.md": "# Logs\n\nLog in JSON.\n",
  ".claude/skills/ship/SKILL.md": skill("ship"),
  ".claude/agents/audit.md": "---\nname: audit\ndescription: Audits code\n---\nLook for leaks.\n",
  ".claude/commands/fix.md": "---\ndescription: Fix\n---\nFind the cause.\n",
  ".claude/settings.json": '{"hooks":\n{"Stop":[{"hooks":[{"type":"command","command":"./done.sh"}]}]}}\n',
  ".mcp.json": '{"mcpServers":\n{"wiki":{"command":"wiki"}}}\n',
  ".codex/agents/plan.toml": 'name = "plan"\ndescription = "Plans"\ndeveloper_instructions = """\nPlan.\nAct.\n"""\n',
};

const sync = (root, engine = "native") => runApi(root, {}, { engine, write: true });
const errorsOf = ({ plan }) => plan.diagnostics.filter((it) => it.severity === "error");
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v)]));

function syncedProject(files = SOURCES) {
  const root = makeProject({ ...FLEET, ...files });
  sync(root);
  return root;
}

function generatedFrom(sources, engine) {
  const root = makeProject({ ...FLEET, ...sources });
  assert.deepEqual(errorsOf(sync(root, engine)), []);
  assert.deepEqual(sync(root, engine).result.files, []);
  return Object.fromEntries(Object.entries(readTree(root)).filter(([name]) => !(name in sources) && name !== LOCK));
}

function assertStops(root, ...parts) {
  const before = fingerprint(root);
  assertRefused(runCli(root, ["--write"]), ...parts);
  assert.deepEqual(fingerprint(root), before);
}

describe("a broken source is named, and keeps its targets", () => {
  const BROKEN = [
    [".mcp.json", "cut short", '{\n"mcpServers": {', 2],
    [".mcp.json", "of the wrong shape", '{"mcpServers": []}'],
    [".mcp.json", "empty", ""],
    [".claude/settings.json", "with a merge conflict", "{\n<<<<<<< HEAD\n}", 2],
    [".claude/settings.json", "of the wrong shape", '{"hooks": {"Stop": 1}}'],
    [".codex/agents/plan.toml", "with an open string", 'name = "plan"\ndescription = "Pl', 2],
    [".claude/rules/db.md", "in Latin-1", Buffer.from("Caf\xe9\n", "latin1")],
    ...Object.entries(SOURCES).map(([name, text]) => [name, "in UTF-16", utf16(text)]),
  ];
  for (const [name, flaw, content, line] of BROKEN) {
    test(`${name} ${flaw}`, () => {
      const root = syncedProject();
      writeFiles(root, { [name]: content });
      const before = readTree(root);
      for (const engine of ENGINES) {
        const error = errorsOf(sync(root, engine)).find((it) => it.path === name);
        assert.ok(error?.message, "no error names the file");
        if (line) assert.equal(error.line, line);
        assert.deepEqual(readTree(root), before);
      }
    });
  }

  for (const name of [".claude/rules/db.md", ".claude/rules", ".claude/skills/ship", ".claude"]) {
    test(`${name} without read permission`, () => {
      const root = syncedProject();
      const before = readTree(root);
      const user = unprivileged(root);
      const outcome = withMode(path.join(root, name), 0, () => runJson(root, ["--write"], user));
      assert.ok(errorsOf(outcome).some((it) => it.code === "unreadable" && it.path.startsWith(name)));
      assert.deepEqual(
        outcome.result.files.filter((file) => file.change !== "created"),
        [],
      );
      sync(root);
      assert.deepEqual(readTree(root), before);
    });
  }
});

describe("a broken config stops the run", () => {
  const CONFIGS = [
    ['{\n"harness": fleet}', ":2:"],
    ["[]", "object"],
    ['{"crossPollinate":{"agents":["emacs"]}}', "emacs"],
    ['{"crossPollinate":{"agents":"claude"}}', "agents"],
    ['{"crossPollinate":{"ruleDelivery":"post"}}', "native"],
    ['{"crossPollinate":{"commandsAsSkills":"yes"}}', "commandsAsSkills"],
    ['{"crossPollinate":{"exlude":[]}}', "exlude"],
  ];
  for (const [text, cause] of CONFIGS) {
    test(text.replace("\n", ""), () => {
      const root = syncedProject(RULE);
      writeFiles(root, { ".lisa.config.json": text });
      assertStops(root, ".lisa.config.json", cause);
    });
  }
});

describe("a broken lock stops the run", () => {
  const LOCKS = {
    empty: ["", "--repair-lock"],
    "without entries": ['{"version":1}', "--repair-lock"],
    "with a misshapen entry": ['{"version":1,"entries":{"rule:db":{"targets":7}}}', "--repair-lock"],
    "from a newer version": ['{"version":2,"entries":{}}', "version"],
  };
  for (const [flaw, [text, advice]] of Object.entries(LOCKS)) {
    test(flaw, () => {
      const root = syncedProject(RULE);
      writeFiles(root, { [LOCK]: text });
      assertStops(root, LOCK, advice);
    });
  }

  test("the exports throw an error with a code", () => {
    const root = makeProject({ [LOCK]: "{" });
    assert.throws(() => api.plan(root), { name: "CrossPollinateError", code: "lock" });
  });
});

describe("nothing outside the project is read or written", () => {
  const OUTSIDE = { "notes.md": "Outside text.\n" };
  const LINKS = {
    "a source": [".claude/rules/notes.md", "notes.md"],
    "a file in a skill": [".claude/skills/ship/notes.md", "notes.md"],
    "a shared target": ["AGENTS.md", "notes.md"],
    "a target that does not exist yet": [".cursor/mcp.json", "new.json"],
    "a folder of targets": [".cursor", "."],
  };
  for (const [what, [name, to]] of Object.entries(LINKS)) {
    test(`${what} that links out`, () => {
      const outside = makeProject(OUTSIDE);
      const root = makeProject({ ...FLEET, ...SOURCES, [name]: { link: path.join(outside, to) } });
      assert.ok(errorsOf(sync(root)).some((it) => it.path.startsWith(name) && it.message.includes("link")));
      assert.deepEqual(readTree(outside), OUTSIDE);
      assert.doesNotMatch(JSON.stringify(readTree(root)), /Outside text/);
    });
  }

  test("a .lisa folder that links out", () => {
    const outside = makeProject();
    assertStops(makeProject({ ...FLEET, ...RULE, ".lisa": { link: outside } }), ".lisa");
    assert.deepEqual(readTree(outside), {});
  });

  test("a path in a flag", () => {
    const parent = makeProject({ ...OUTSIDE, "project/.claude/rules/db.md": "Rule.\n" });
    const before = readTree(parent);
    for (const flags of ["--adopt", "--discard", "--record rule:db --agent cursor --path"]) {
      const { status, stderr } = runCli(parent, ["project", "--write", ...flags.split(" "), "../notes.md"]);
      assert.notEqual(status, 0);
      assert.match(stderr, /\.\.\/notes\.md/);
      assert.deepEqual(readTree(parent), before);
    }
  });
});

describe("a project that cannot be written", () => {
  test("a root that is missing or a file", () => {
    const parent = makeProject({ "file.txt": "" });
    for (const name of ["missing", "file.txt"]) assertRefused(runCli(parent, [name]), name);
  });

  test("an unwritable root is left as it was", () => {
    const root = makeProject({ ...FLEET, ...RULE });
    const user = unprivileged(root);
    const outcome = withMode(root, 0o555, () => runCli(root, ["--write"], user));
    assertRefused(outcome, ".lisa", "permission");
    assert.deepEqual(readTree(root), { ...FLEET, ...RULE });
  });

  test("a file where a folder must go, and a folder where a file must", () => {
    const obstacles = { ".cursor": "Mine, and not a link.\n", "AGENTS.md/notes.txt": "Mine.\n" };
    const root = makeProject({ ...FLEET, ...RULE, ...obstacles });
    const blocked = sync(root).plan.pending.map((it) => `${it.to} ${it.reason}`);
    assert.ok(blocked.includes("cursor blocked-target") && blocked.includes("codex blocked-target"), String(blocked));
    for (const [name, text] of Object.entries(obstacles)) assert.equal(readTree(root)[name], text);
  });

  test("links that loop or dangle", () => {
    const links = {
      ".claude/rules/self.md": { link: "self.md" },
      ".claude/rules/up": { link: ".." },
      ".claude/rules/dangling.md": { link: "nowhere.md" },
    };
    const root = makeProject({ ...FLEET, ...RULE, ...links });
    sync(root);
    const copies = Object.keys(readTree(root)).filter((name) => name.startsWith(".cursor/"));
    assert.deepEqual(copies, [".cursor/rules/db.mdc"]);
  });
});

for (const engine of ENGINES) {
  describe(`unusual input (${engine})`, () => {
    test("a BOM changes nothing", () => {
      const marked = mapValues(SOURCES, (text) => `\uFEFF${text}`);
      assert.deepEqual(generatedFrom(marked, engine), generatedFrom(SOURCES, engine));
    });

    test("CRLF changes at most line endings", () => {
      const crlf = mapValues(SOURCES, (text) => text.replaceAll("\n", "\r\n"));
      const generated = mapValues(generatedFrom(crlf, engine), (text) => text.replaceAll("\r\n", "\n"));
      assert.deepEqual(generated, generatedFrom(SOURCES, engine));
    });

    test("names may hold spaces and any script", () => {
      const generated = generatedFrom(
        { ".claude/rules/données 🚀/規則.md": "Règle.\n", ".mcp.json": '{"mcpServers":{"wiki":{"command":"维基"}}}' },
        engine,
      );
      assert.match(generated[".cursor/rules/données 🚀/規則.mdc"], /description: "規則".*Règle/s);
      assert.match(generated["AGENTS.md"], /Règle/);
      assert.match(generated[".codex/config.toml"], /维基/);
    });

    test("a skill's binary, empty and executable files are copied exactly", () => {
      const [source, copy] = [".claude/skills/ship", ".agents/skills/ship"];
      const files = { "logo.png": Buffer.from([0x89, 0xff, 0, 13, 10, 0]), ".keep": "", "run.sh": "#!/bin/sh\r\n" };
      const root = makeProject({ ...FLEET, [`${source}/SKILL.md`]: skill("ship") });
      writeFiles(path.join(root, source), files);
      const isExecutable = () => (fs.statSync(path.join(root, copy, "run.sh")).mode & 0o100) !== 0;
      for (const mode of [0o755, 0o644]) {
        fs.chmodSync(path.join(root, source, "run.sh"), mode);
        sync(root, engine);
        const [original, copied] = [source, copy].map((folder) => readTree(path.join(root, folder)));
        assert.deepEqual({ ...copied, "SKILL.md": copied["SKILL.md"].replace(/^# Generated.*\n/m, "") }, original);
        assert.equal(isExecutable(), mode === 0o755);
      }
    });

    test("line endings in a binary file are content", () => {
      const name = "skills/ship/data.bin";
      const root = syncedProject({ ".claude/skills/ship/SKILL.md": skill("ship"), [`.claude/${name}`]: "\0\n" });
      writeFiles(root, { [`.claude/${name}`]: "\0\r\n" });
      sync(root, engine);
      assert.equal(readTree(root)[`.agents/${name}`], "\0\r\n");
    });
  });
}

test("a rule saved with CR line endings keeps its scope", () => {
  const root = makeProject({ ".claude/rules/sql.md": '---\rpaths: "*.sql"\r---\r# SQL\r' });
  runCli(root, ["--harness", "cursor", "--write"]);
  assert.match(readTree(root)[".cursor/rules/sql.mdc"], /^globs: \*\.sql\nalwaysApply: false$/m);
});

test("--adopt and --discard of a copy that no longer parses say where it is broken", () => {
  const root = makeProject({ ...FLEET, ".mcp.json": '{"mcpServers": {"a": {"command": "a"}}}' });
  runJson(root, ["--write"]);
  fs.appendFileSync(path.join(root, ".codex/config.toml"), "bad = [\n");
  for (const flag of ["--adopt", "--discard"]) {
    assertRefused(runCli(root, [flag, ".codex/config.toml"]), ".codex/config.toml:3:8", "fix that by hand");
  }
});
