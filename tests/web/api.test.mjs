import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import * as web from "cross-pollinate/web";
import { LOCK, SOURCES, syncedProject } from "../support/commands.mjs";
import { readTree } from "../support/project.mjs";

const { MemoryHost, apply, plan } = web;
const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));

const text = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
const treeOf = (host) => Object.fromEntries(host.entries().map(([path, file]) => [path, text(file.contents)]));
const edit = (host, path, change) => host.set(path, change(text(host.get(path))));

/** `host`, with every answer coming later. */
function slow(host, overrides = {}) {
  const methods = ["kindOf", "list", "read", "linkEnd", "write", "remove", "removeFolderIfEmpty"];
  const later =
    (name) =>
    (...args) =>
      setImmediate().then(() => host[name](...args));
  return { ...Object.fromEntries(methods.map((name) => [name, later(name)])), ...overrides };
}

async function synced(files) {
  const host = new MemoryHost({ ...SOURCES, ...files });
  await apply(host, await plan(host));
  return host;
}

test("each file of a copied folder, and each archived file, is traced to its original", async () => {
  const host = new MemoryHost({
    ".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\n---\nGo.\n",
    ".claude/skills/ship/ship/run.sh": "exit 0\n",
    "CLAUDE.md": "Kept.\n",
    "AGENTS.md": "Given up.\n",
  });
  const planned = await plan(host, { harness: "both", resolve: [{ id: "instructions:.", keep: "claude" }] });
  const originals = web.originalsOf(planned);
  const archived = planned.edits.find(({ path }) => /^\.lisa\/archive\/.*AGENTS/.test(path)).path;
  assert.deepEqual(
    [".agents/skills/ship/ship/run.sh", "AGENTS.md", archived].map((path) => originals.get(path)[0]),
    [".claude/skills/ship/ship/run.sh", "CLAUDE.md", "AGENTS.md"],
  );
});

test("the documented example prints what its comments say", () => {
  const [, code] = /## Web.*?```js\n(.*?)```/s.exec(fs.readFileSync(`${CHECKOUT}docs/library.md`, "utf8"));
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", code], {
    cwd: CHECKOUT,
    encoding: "utf8",
  });
  assert.equal(stderr, "");
  assert.deepEqual(stdout.trim().split("\n"), code.match(/(?<=^\/\/ ).*/gm));
});

test("the module imports nothing and names no file or Node global", () => {
  const code = fs.readFileSync(fileURLToPath(import.meta.resolve("cross-pollinate/web")), "utf8");
  assert.doesNotMatch(code, /^import |\bimport[.(]|\brequire\(|\bprocess\.|\bBuffer\b[.(]/m);
});

test("over a memory host or a slow one, it writes what the command writes, as its plan foretold", async () => {
  const expected = readTree(syncedProject());
  for (const wrap of [(host) => host, slow]) {
    const host = new MemoryHost(SOURCES);
    const planned = await plan(wrap(host));
    assert.deepEqual(treeOf(host), treeOf(new MemoryHost(SOURCES)));
    await apply(wrap(host), planned);
    assert.deepEqual(treeOf(host), expected);
    assert.deepEqual(
      { ...SOURCES, ...Object.fromEntries(planned.edits.map(({ path, after }) => [path, text(after)])) },
      expected,
    );
    assert.deepEqual((await plan(wrap(host))).edits, []);
  }
});

test("a file that is saved during the writes is skipped and reported, and the rest is done", async () => {
  const host = await synced();
  edit(host, ".claude/rules/style.md", (old) => `${old}Eight.\n`);
  const write = async (path, ...rest) => {
    if (path === LOCK) host.set(".cursor/rules/style.mdc", "Mine.\n");
    host.write(path, ...rest);
  };
  const { skipped, files } = await apply(slow(host, { write }), await plan(host));
  assert.deepEqual([skipped, files], [[".cursor/rules/style.mdc"], [{ path: "AGENTS.md", change: "updated" }]]);
  assert.equal(text(host.get(".cursor/rules/style.mdc")), "Mine.\n");
  const { drift, edits } = await plan(host);
  assert.deepEqual([drift.map(({ path }) => path), edits], [[".cursor/rules/style.mdc"], []]);
});

test("a host that fails to read deletes nothing, and one that cannot follow links says so", async () => {
  const host = await synced();
  const read = (path, limit) =>
    path.endsWith("style.md") ? Promise.reject(new Error("offline")) : host.read(path, limit);
  const { edits, diagnostics } = await plan(slow(host, { read }));
  assert.deepEqual([edits, diagnostics[0].message], [[], "cannot be read (offline)"]);
  const linked = new MemoryHost({ "AGENTS.md": "Hi.\n", "CLAUDE.md": { link: "AGENTS.md" } });
  assert.deepEqual((await plan(linked)).diagnostics, []);
  assert.match((await plan(slow(linked, { linkEnd: undefined }))).diagnostics[0].message, /cannot be followed/);
});

test("a run that cannot proceed rejects with a code", async () => {
  await assert.rejects(plan(new MemoryHost({ ".lisa.config.json": "{" })), {
    name: "CrossPollinateError",
    code: "config",
  });
  await assert.rejects(plan(new MemoryHost(), { adopt: 1 }), { code: "usage" });
  await assert.rejects(web.renderIndex(new MemoryHost()), { code: "action" });
});

describe("lines", () => {
  const definition = async (host, id) => (await plan(host)).definitions.find(({ logicalId }) => logicalId === id);

  test("of an edit, in a file and in a section", async () => {
    const host = await synced();
    for (const path of [".cursor/rules/style.mdc", "AGENTS.md"])
      edit(host, path, (old) => old.replace("Three", "3").replaceAll("\n", "\r\n"));
    const { targets } = await definition(host, "rule:style");
    assert.equal(targets.length, 2);
    for (const { path, state, editedLine } of targets) {
      assert.deepEqual([state, text(host.get(path)).split("\r\n")[editedLine - 1]], ["edited", "3."]);
    }
  });

  test("of a hook, a server in conflict and a server's lost field", async () => {
    const pretty = (value) => JSON.stringify(value, null, 2);
    const hooks = { Stop: [{ hooks: ["./a.sh", "./b.sh"].map((command) => ({ type: "command", command })) }] };
    const host = new MemoryHost({
      ...SOURCES,
      ".claude/settings.json": pretty({ hooks }),
      ".mcp.json": pretty({ mcpServers: { a: { command: "a", timeout: 1000 }, b: { command: "b", timeout: 2000 } } }),
      ".codex/config.toml": '\uFEFF# Ours\r\n\r\n[mcp_servers.b]\r\ncommand = "other"\r\n',
    });
    assert.equal((await definition(host, "hook:Stop/b")).sources[0].line, 10);
    const { state, sources, outcomes } = await definition(host, "mcp:project#b");
    assert.deepEqual([state, sources.map(({ line }) => line)], ["conflict", [7, 3]]);
    assert.deepEqual(outcomes.map(({ outcome }) => outcome).slice(0, 3), ["native", "conflict", "generated"]);
    const lost = (await plan(host)).diagnostics.filter(({ agent, field }) => agent === "agy" && field === "timeout");
    assert.deepEqual(
      lost.map(({ line }) => line),
      [5, 9],
    );
  });
});

describe("problems and remedies", () => {
  const servers = (name) => JSON.stringify({ mcpServers: { [name]: { command: name } } });
  const remediesOf = async (host) => (await plan(host)).definitions.flatMap(({ remedies }) => remedies);
  const NONE = { diagnostics: [], conflicts: [], drift: [], pending: [] };

  async function troubled() {
    const host = await synced();
    edit(host, ".cursor/rules/style.mdc", (old) => `${old}Mine.\n`);
    return host;
  }
  const contested = () =>
    new MemoryHost({
      ".lisa.config.json": '{"harness":"claude,cursor"}',
      ".mcp.json": servers("a"),
      ".cursor/mcp.json": servers("b"),
    });

  test("each remedy settles its problem", async () => {
    const taken = [];
    for (const make of [troubled, contested]) {
      assert.notDeepEqual((await plan(await make())).problems, NONE);
      for (const { options } of await remediesOf(await make())) {
        const host = await make();
        await apply(host, await plan(host, options));
        assert.deepEqual((await plan(host)).problems, NONE);
        taken.push(web.remedyFlags(options).join(" "));
      }
    }
    assert.deepEqual(taken, [
      "--adopt .cursor/rules/style.mdc",
      "--discard .cursor/rules/style.mdc",
      "--resolve mcp:project --keep .mcp.json --merge",
      "--resolve mcp:project --keep .mcp.json",
      "--resolve mcp:project --keep .cursor/mcp.json --merge",
      "--resolve mcp:project --keep .cursor/mcp.json",
    ]);
  });

  test("a person's text that is no source is not offered as one", async () => {
    const host = new MemoryHost({
      ".lisa.config.json": '{"harness":"claude,codex"}',
      ".claude/rules/x.md": "A\n",
      "AGENTS.md": "<!-- cross-pollinate:begin rule:x -->\nMine.\n<!-- cross-pollinate:end rule:x -->\n",
    });
    assert.deepEqual(
      (await plan(host)).problems.conflicts.flatMap(({ authoredIn }) => authoredIn.map(({ path }) => path)),
      [".claude/rules/x.md", "AGENTS.md"],
    );
    assert.deepEqual(
      (await remediesOf(host)).map(({ title }) => title),
      ["Keep .claude/rules/x.md (archives AGENTS.md)"],
    );
  });

  test("a broken source is one problem, not one for each agent", async () => {
    const host = await synced();
    host.set(".mcp.json", "{ oops");
    const { pending, problems } = await plan(host);
    assert.ok(pending.length > 0);
    assert.deepEqual([problems.pending, problems.diagnostics.map(({ path }) => path)], [[], [".mcp.json"]]);
  });
});

test("mirrors are planned, refreshed and taken apart", async () => {
  const host = await synced({
    ".lore/.config.json": '{"mirror_targets":["AGENTS.md"]}',
    "AGENTS.md": "\uFEFF# Ours 🐝\r\n",
  });
  assert.deepEqual((await web.planMirrors(host)).mirrors, [{ file: "AGENTS.md", status: "not-taken-over" }]);
  const { edits } = await web.planMirrors(host, { takeOver: ["AGENTS.md"] });
  await web.refreshMirrors(slow(host), { takeOver: ["AGENTS.md"] });
  const saved = text(host.get("AGENTS.md"));
  assert.equal(saved, text(edits[0].after));
  const parts = (await web.parseSections(saved)).map(({ kind, start, end }) => [kind, saved.slice(start, end)]);
  assert.deepEqual(
    parts.map(([kind]) => kind),
    ["text", "lore", "boundary", "text", "section", "text"],
  );
  assert.equal(parts.map(([, piece]) => piece).join(""), saved);
  assert.equal(parts[1][1].replaceAll("\r", "").trim(), (await web.renderIndex(host)).trim());
  assert.match(parts[4][1], /^<!-- cross-pollinate:begin rule:style -->.*end rule:style -->$/s);
  await assert.rejects(web.parseSections("<!-- cross-pollinate:begin x -->\n"), /1:1: this section has no end marker/);
});

test("a copy holds the agent files and what their links lead to, and nothing else", async () => {
  const shown = {
    ".gitignore": "build\n",
    "svc/CLAUDE.md": "Svc.\n",
    "shared/a.md": "A.\n",
    ".claude/commands": { link: "shared" },
    ".lore/_global/DECISIONS.md": "",
  };
  const source = { agent: "claude", path: "gone.md" };
  const hidden = {
    "src/main.js": "",
    "secret.txt": "",
    ".claude/skills/ship/.env": "",
    ".claude/rules/mine.local.md": "",
    ".git/config": "",
    "build/AGENTS.md": "",
  };
  const lock = {
    [LOCK]: JSON.stringify({
      version: 1,
      entries: { "rule:gone": { source, targets: [{ agent: "cursor", path: "secret.txt" }] } },
    }),
  };
  const copy = await web.copyAgentFiles(slow(new MemoryHost({ ...SOURCES, ...shown, ...hidden, ...lock })));
  assert.deepEqual(
    copy.entries().map(([path]) => path),
    Object.keys({ ...SOURCES, ...shown, ...lock }).sort(),
  );
});

test("a copy has a package's agent files, and none of its others", async () => {
  const shown = { "web/.claude/rules/ui.md": "Tokens.\n", "web/.claude/settings.json": "{}\n" };
  const hidden = { "web/.claude.json": "{}\n", "web/.claude/settings.local.json": "{}\n", "web/main.js": "" };
  const copy = await web.copyAgentFiles(new MemoryHost({ ...shown, ...hidden }));
  assert.deepEqual(
    copy.entries().map(([path]) => path),
    Object.keys(shown),
  );
});

test("a copy leaves out what only git knows to be private, since a plan of the copy would share it", async () => {
  const host = new MemoryHost({ ".claude/rules/mine.md": "Mine.\n", ".claude/rules/team.md": "Ours.\n" });
  const repository = { prefix: "", ignoreFiles: [["", "mine.md\n"]], modules: "", ignoresCase: false, isSparse: false };
  host.git = (questions) => questions.flatMap(({ ask }) => (ask === "repository" ? { ask, repository } : []));
  assert.deepEqual(
    (await web.copyAgentFiles(host)).entries().map(([path]) => path),
    [".claude/rules/team.md"],
  );
});
