// Credentials in servers and hooks are withheld, and never shown. docs/accuracy.md describes the tables.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { describe, test } from "node:test";
import { api } from "../support/api.mjs";
import { LOCK, runBin } from "../support/commands.mjs";
import { assertRefused, FLEET, runJson, runText, skill } from "../support/fixtures.mjs";
import { makeProject, readTree, runCli, writeFiles } from "../support/project.mjs";
import { withoutArchive } from "../sync/histories/trees.mjs";
import { expand, readForms } from "./credentials/forms.mjs";

const FORMS = [...readForms("forms.tsv"), ...readForms("relatives.tsv")];
const CAUGHT = FORMS.filter((row) => row.isCredential);
const { text: TOKEN, value: BODY } = expand("ghp_<<h36>>");
const PAID = { command: "paid", env: { MYSQL_PASS: BODY } };
const DOCS = { command: "docs" };

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const servers = (mcpServers) => json({ mcpServers });
const named = (rows) => Object.fromEntries(rows.map((row, at) => [`s${at}`, row.server]));
const hooks = (...handlers) => json({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: handlers }] } });
const hook = (command) => hooks({ type: "command", command });
const config = (crossPollinate) => ({ ".lisa.config.json": json({ harness: "fleet", crossPollinate }) });
const ALLOWED = config({ allowLiteralSecrets: true });
const withheld = ({ plan }) =>
  new Set(plan.dropped.filter((it) => it.reason === "literal-secret").map((it) => it.logicalId));
const warned = ({ plan }) => plan.diagnostics.filter((it) => it.code === "credential").map((it) => it.path);
const holders = (root) =>
  Object.entries(withoutArchive(readTree(root))).flatMap(([path, text]) => ((path + text).includes(BODY) ? path : []));
const shown = (rows, text) => rows.filter((row) => text.includes(row.value)).map((row) => row.form);

/** What every way of asking prints, up to a write. */
function printed(root, ...subjects) {
  const runs = [["--diff", "--verbose"], ["--diff", "--json"], ["--check"]];
  const explained = subjects.flatMap((subject) => [
    ["explain", subject],
    ["explain", subject, "--json"],
  ]);
  const outputs = [...runs, ...explained, ["--write", "--verbose"]].map((args) => runBin(root, args));
  return outputs.map(({ stdout, stderr }) => stdout + stderr).join("");
}

describe("the tables of forms", () => {
  test("a credential is withheld, a look-alike is carried, and no value is printed or copied", () => {
    const root = makeProject({ ...FLEET, ".mcp.json": servers(named(FORMS)) });
    const ids = withheld(runJson(root));
    const wrong = FORMS.filter((row, at) => ids.has(`mcp:project#s${at}`) !== row.isCredential);
    assert.deepEqual(
      wrong.map((row) => row.form),
      [],
    );
    const output = printed(root, ".mcp.json");
    const { ".mcp.json": _, ...written } = readTree(root);
    assert.deepEqual(shown(CAUGHT, output + JSON.stringify(written)), []);
  });

  test("a diff hides them in JSON and TOML, also where it removes them", () => {
    const root = makeProject({ ...ALLOWED, ".mcp.json": servers(named(CAUGHT)) });
    const added = runText(root, ["--diff"]);
    runText(root, ["--write"]);
    writeFiles(root, FLEET);
    const removed = runText(root, ["--diff"]);
    assert.match(added, /^\+.*MYSQL_PASS = "<credential hidden>"/m);
    assert.match(removed, /^-.*MYSQL_PASS = "<credential hidden>"/m);
    assert.deepEqual(shown(CAUGHT, added + removed), []);
  });

  test("a diff hides them in Markdown, YAML and a file that does not parse", () => {
    const plain = (value) => (/^[\w-][\w\-.:/=@+!~]*$/.test(value) ? value : JSON.stringify(value));
    const yaml = ({ server: { args = [], url = "", env, headers } }) => [
      `url: ${plain(url)}`,
      ...args.map((word) => `  - ${plain(word)}`),
      ...Object.entries({ ...env, ...headers }).map(([name, value]) => `  ${name}: ${plain(value)}`),
    ];
    const root = makeProject({
      ...ALLOWED,
      ".claude/skills/s/SKILL.md": skill("s") + servers(named(CAUGHT)),
      ".claude/skills/s/broken.json": JSON.stringify(named(CAUGHT)).slice(1),
      ".claude/skills/s/servers.yaml": CAUGHT.flatMap(yaml).join("\r\n"),
    });
    const diff = runText(root, ["--diff"]);
    assert.match(diff, /^\+ {2}MYSQL_PASS: <credential hidden>\r$/m);
    assert.deepEqual(shown(CAUGHT, diff), []);
  });
});

test("what `-p` gives depends on the server's program", () => {
  const args = ["-p", "hunter2"];
  const files = { ".mcp.json": servers({ db: { command: "mariadb", args }, other: { command: "npx", args } }) };
  assert.deepEqual([...withheld(runJson(makeProject({ ...FLEET, ...files })))], ["mcp:project#db"]);
  const allowed = makeProject({ ...ALLOWED, ".mcp.json": servers({ db: { command: "mariadb", args } }) });
  assert.doesNotMatch(runText(allowed, ["--diff"]), /hunter2/);
});

describe("a diff", () => {
  const diffOf = (before, after) => {
    const root = makeProject({ ...ALLOWED, ".claude/skills/s/SKILL.md": skill("s"), ".claude/skills/s/a.txt": before });
    runText(root, ["--write"]);
    writeFiles(root, { ".claude/skills/s/a.txt": after });
    return runJson(root, ["--diff"]).diff;
  };

  test("shows that a credential changed, and hides one whose name is outside the hunk", () => {
    const changed = diffOf("TOKEN=first1\n", "TOKEN=second2\n");
    assert.ok(changed.endsWith("-TOKEN=<credential hidden>\n+TOKEN=<credential hidden>\n"), changed);
    const key = expand(`-----BEGIN ${"PRIVATE"} KEY-----\n${"<<b64>>\n".repeat(9)}-----END PRIVATE KEY-----\n`).text;
    const context = diffOf(`${key}one\n`, `${key}two\n`);
    assert.ok(context.endsWith(`@@\n${" <credential hidden>\n".repeat(3)}-one\n+two\n`), context);
  });

  test("hides a credential where a comment repeats it", () => {
    assert.doesNotMatch(diffOf("", `# was ${BODY}\nDB_PASS=${BODY}\n`), new RegExp(BODY));
  });

  test("takes linear time", { timeout: 120_000 }, () => {
    const parts = [
      "TOKEN=$",
      "a://",
      "a:",
      '"A":"',
      "-p ",
      "sk-",
      "-----BEGIN PRIVATE KEY",
      "'",
      "A=a/",
      "x://a:b/",
      " ",
    ];
    const text = parts.map((part) => part.repeat(200_000 / part.length)).join("\n");
    assert.ok(diffOf("", text).includes("sk-sk-"));
  });
});

describe("a hook", () => {
  const COMMANDS = [
    `GITHUB_TOKEN=${TOKEN} ./notify`,
    `DB_PASS='${BODY}' check --all`,
    `HOOK=https://hooks.acme.test/${BODY} notify`,
    `${TOKEN} is no program`,
    `curl -H "Authorization: Bearer ${BODY}" https://acme.test`,
    `curl -u 'ada:${BODY}' https://acme.test`,
    `curl -d '{"token":"${BODY}"}' https://acme.test`,
    `notify --token '${BODY}'`,
    `DB_PASS="${BODY}" check`,
    `sshpass -p ${BODY} ssh host`,
    `notify ${BODY}`,
  ];
  const HANDLERS = [
    ...COMMANDS.map((command) => ({ command })),
    { command: "notify", args: ["--api-key", BODY] },
    { command: "notify", env: { API_KEY: BODY } },
    { command: "notify", statusMessage: `Using ${TOKEN}` },
  ];

  test("with a credential is withheld, and its id does not hold it", () => {
    for (const handler of HANDLERS) {
      const root = makeProject({ ...FLEET, ".claude/settings.json": hooks({ type: "command", ...handler }) });
      const report = runJson(root, ["--diff", "--write"]);
      assert.equal(withheld(report).size, 1, JSON.stringify(handler));
      assert.ok(!JSON.stringify(report).includes(BODY), JSON.stringify(handler));
      assert.deepEqual(holders(root), [".claude/settings.json"]);
    }
  });

  test("is copied with consent, and still not shown or put in the lock", () => {
    for (const command of COMMANDS) {
      const root = makeProject({ ...ALLOWED, ".claude/settings.json": hook(command) });
      assert.ok(!printed(root, "hook:*").includes(BODY), command);
      assert.ok(holders(root).includes(".codex/hooks.json") && !holders(root).includes(LOCK), command);
    }
  });

  test("that only refers to credentials, or searches for them, is carried", () => {
    const commands = [
      'curl -H "Authorization: Bearer $TOKEN" https://acme.test',
      'TOKEN="$(op read op://vault/item/token)" notify',
      "TOKEN=`cat ~/.token` notify",
      `grep -qE 'password=[A-Za-z0-9]{8}|API_KEY=.+|SECRET=|ghp_[a-z0-9]{36}' && exit 2`,
      `grep -q -- '-----BEGIN RSA ${"PRIVATE"} KEY-----' "$FILE" && exit 2`,
      'grep -q "PASSWORD=" .env && echo "Found a password: remove it"',
      "git push -u origin HEAD:main; mkdir -p out",
    ];
    const root = makeProject({ ...FLEET, ".claude/settings.json": hooks(...commands.map((command) => ({ command }))) });
    const { plan } = runJson(root);
    assert.deepEqual([...withheld({ plan })], []);
    assert.equal(plan.emits.filter((it) => it.to === "codex").length, commands.length);
  });
});

describe("a credential that an earlier run copied", () => {
  const SOURCES = {
    ".mcp.json": servers({ paid: PAID, docs: DOCS }),
    ".claude/settings.json": hook(`notify ${TOKEN}`),
  };
  const spread = (files = SOURCES) => {
    const root = makeProject({ ...ALLOWED, ...files });
    runText(root, ["--write"]);
    writeFiles(root, FLEET);
    return root;
  };

  test("is taken out of every copy, with one warning for each file", () => {
    const root = spread();
    const copies = holders(root).filter((path) => !(path in SOURCES));
    const report = runJson(root, ["--write", "--diff"]);
    assert.ok(copies.length >= 5);
    assert.deepEqual(warned(report), copies);
    assert.match(report.plan.diagnostics.find((it) => it.code === "credential").message, /git's history.*rotate/);
    assert.ok(!JSON.stringify(report).includes(BODY));
    assert.deepEqual(holders(root), Object.keys(SOURCES).sort());
    assert.deepEqual(warned(runJson(root)), []);
    assert.equal(runCli(root, ["--check"]).status, 0);
  });

  test("stays in a copy that a person edited, with a warning", () => {
    const root = spread();
    writeFiles(root, { ".codex/config.toml": readTree(root)[".codex/config.toml"].replace('"paid"', '"mine"') });
    assert.match(runText(root, ["--write"]), /\.codex\/config\.toml.*holds a credential and was edited/);
    assert.ok(holders(root).includes(".codex/config.toml"));
  });

  test("is not shown where it was part of a hook's id", () => {
    const command = `GH_TOKEN=${TOKEN} notify`;
    const root = spread({ ".cursor/hooks.json": json({ version: 1, hooks: { stop: [{ command: "notify" }] } }) });
    // Renames the hook as 0.1.0 named it, in the one copy that is a whole file.
    const { [LOCK]: lock, ...tree } = readTree(root);
    const [label] = lock.match(/notify-\w{6}/);
    const old = (text) => text.replaceAll(label, `gh-token-ghp-${BODY}-123abc`);
    const path = Object.keys(tree).find((name) => name.startsWith(".github/hooks/"));
    const sha = (text) => createHash("sha256").update(text).digest("hex");
    const { version, entries } = JSON.parse(old(lock).replace(sha(tree[path]), sha(old(tree[path]))));
    const upgraded = makeProject({
      ...FLEET,
      ".cursor/hooks.json": json({ version: 1, hooks: { stop: [{ command }] } }),
      [old(path)]: old(tree[path]),
      [LOCK]: json({ version, entries }),
    });
    assert.equal(holders(upgraded).length, 3);
    const viaLibrary = makeProject(readTree(upgraded));
    api.apply(api.plan(viaLibrary), { dryRun: false });
    assert.deepEqual(holders(viaLibrary), [".cursor/hooks.json"]);
    assert.ok(!printed(upgraded, "hook:*", ".github").includes(BODY));
    assert.deepEqual(holders(upgraded), [".cursor/hooks.json"]);
  });
});

describe("a person's own copy of a withheld server", () => {
  test("is no conflict, and stays", () => {
    const toml = `[mcp_servers.paid]\ncommand = "paid"\nenv = { MYSQL_PASS = "${BODY}" }\n`;
    const root = makeProject({
      ...FLEET,
      ".mcp.json": servers({ paid: PAID, docs: DOCS }),
      ".codex/config.toml": toml,
    });
    const report = runJson(root, ["--write"]);
    assert.deepEqual([report.plan.conflicts, warned(report)], [[], []]);
    assert.ok(readTree(root)[".codex/config.toml"].startsWith(toml));
  });

  test("stays when the rest of its file becomes a target", () => {
    const both = servers({ paid: PAID, docs: DOCS });
    const root = makeProject({ ...FLEET, ".mcp.json": both, ".cursor/mcp.json": both });
    runText(root, ["--resolve-equivalent", "--write"]);
    writeFiles(root, { ".mcp.json": servers({ paid: PAID, docs: { command: "newer" } }) });
    assert.deepEqual(runJson(root, ["--write"]).plan.conflicts, []);
    const { paid, docs } = JSON.parse(readTree(root)[".cursor/mcp.json"]).mcpServers;
    assert.deepEqual([paid, docs.command], [PAID, "newer"]);
  });

  test("is not given up where it is all that the file could hold", () => {
    const both = servers({ paid: PAID });
    const root = makeProject({ ...FLEET, ".mcp.json": both, ".cursor/mcp.json": both });
    assertRefused(runCli(root, ["--resolve-equivalent", "--write"]), "paid", "allowLiteralSecrets");
  });
});

test("a credential beside the servers is not copied with the file", () => {
  const root = makeProject({ ...FLEET, ".mcp.json": json({ mcpServers: { docs: DOCS }, parked: { paid: PAID } }) });
  assert.deepEqual(warned(runJson(root, ["--write"])), [".mcp.json"]);
  assert.deepEqual(holders(root), [".mcp.json"]);
});

test("--adopt carries no credential into a source", () => {
  const sources = {
    ".mcp.json": servers({ docs: { command: "docs", args: ["SPOT"] } }),
    ".claude/settings.json": hook("notify SPOT"),
    ".claude/rules/a.md": "Use SPOT here.\n",
  };
  for (const path of [".codex/config.toml", ".cursor/mcp.json", ".codex/hooks.json", ".cursor/rules/a.mdc"]) {
    const root = makeProject({ ...FLEET, ...sources });
    runText(root, ["--write"]);
    writeFiles(root, { [path]: readTree(root)[path].replace("SPOT", TOKEN) });
    const refused = runCli(root, ["--adopt", path, "--write"]);
    assertRefused(refused, "literal credential");
    assert.ok(!refused.stderr.includes(BODY));
    assert.deepEqual(holders(root), [path]);
  }
});

test("the error about a broken file does not quote its credential", () => {
  const root = makeProject({
    ...FLEET,
    ".mcp.json": `{"mcpServers":{"a":{"env":{"TOKEN":${TOKEN}}}}}`,
    ".codex/config.toml": `[mcp_servers.a]\nenv = { TOKEN = ${TOKEN} }\n`,
    ".claude/settings.json": `{"hooks":{"Stop":"notify ${TOKEN}"}}`,
  });
  const output = printed(root, ".mcp.json", ".codex/config.toml");
  assert.match(output, /\.codex\/config\.toml:2/);
  assert.ok(!output.includes(BODY));
});
