import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runBin } from "../support/commands.mjs";
import { makeProject, readTree, writeFiles } from "../support/project.mjs";
import { startServer } from "./server.mjs";
import { makeTeam } from "./team.mjs";

const { a, b, site } = makeTeam({ env: { PORTUNI_TOKEN: "a-secret-value" } });
const CONFIGS = [".mcp.json", ".codex/config.toml", ".vibe/config.toml"];
const URL = `http://127.0.0.1:4011/mcp?home_node_id=${site.id}`;
const outcomes = ({ configs }) => configs.map(({ outcome }) => outcome);

const THEIRS = {
  ".mcp.json": '\uFEFF{\r\n\t"mcpServers": {\r\n\t\t"files": { "command": "node" }\r\n\t}\r\n}\r\n',
  ".codex/config.toml": '# Mine\r\nmodel = "o3" # fast\r\n\r\n[mcp_servers.docs]\r\ncommand = "docs"\r\n',
  ".vibe/config.toml": '[[mcp_servers]] # Mine\nname = "docs"\ntransport = "stdio"\ncommand = "docs"\n',
};

test("a mirror has the spec's folders, and configs that refer to the token by name", () => {
  const configs = [".codex", ".mcp.json", ".vibe"];
  assert.deepEqual(readdirSync(a.mirror).sort(), [...configs, "outputs", "resources", "wip"]);
  const forOrg = ["areas", "outputs", "principles", "processes", "projects", "resources", "wip"];
  assert.deepEqual(readdirSync(a.json("mirror", "acme").local_path).sort(), [...configs, ...forOrg]);
  assert.deepEqual(JSON.parse(a.read(".mcp.json")).mcpServers, {
    portuni: { type: "http", url: URL, headers: { Authorization: `Bearer \${PORTUNI_TOKEN}` } },
  });
  const codex = `[mcp_servers.portuni]\nurl = "${URL}"\nbearer_token_env_var = "PORTUNI_TOKEN"\n`;
  assert.equal(a.read(".codex/config.toml"), codex);
  assert.ok(a.read(".vibe/config.toml").includes(`url = "${URL}"\napi_key_env = "PORTUNI_TOKEN"\n`));
  assert.deepEqual(outcomes(a.json("mirror", "site")), ["unchanged", "unchanged", "unchanged"]);
  a.refuses(["mirror", "acme", "--path", join(a.mirror, "wip/x")], /would share files with the mirror of Site/);
});

test("a file that does not parse, or has a person's server of our name, is left alone and reported", () => {
  const files = { ".mcp.json": '{ "mcpServers": ', ".codex/config.toml": '[mcp_servers.portuni]\ncommand = "x"\n' };
  const folder = makeProject(files);
  const mirrored = b.json("mirror", "site", "--path", folder);
  assert.deepEqual(outcomes(mirrored), ["left_alone", "left_alone", "written"]);
  assert.match(mirrored.configs[0].problem, /^\.mcp\.json:1:\d+: /);
  assert.match(mirrored.configs[1].problem, /has another server named portuni/);
  for (const [path, text] of Object.entries(files)) assert.equal(readTree(folder)[path], text);
});

test("at a custom path every other byte stays, also when the port changes", async (t) => {
  const folder = makeProject(THEIRS);
  b.json("mirror", "site", "--path", folder);
  const first = readTree(folder);
  const ourJson = /,\r\n\t\t"portuni": .*\}(?=\r\n\t\}\r\n\}\r\n$)/s;
  assert.equal(first[".mcp.json"].replace(ourJson, ""), THEIRS[".mcp.json"]);
  for (const path of CONFIGS.slice(1)) assert.ok(first[path].startsWith(THEIRS[path]), first[path]);

  // A person's additions to our own entries stay as well.
  const tuned = Object.fromEntries(
    CONFIGS.slice(1).map((path) => [path, `${first[path]}tool_timeout_sec = 9 # slow\n`]),
  );
  writeFiles(folder, tuned);
  const { port, outdated_mirrors } = await startServer(t, b);
  assert.deepEqual(outdated_mirrors, ["site"]);
  assert.equal(b.json("mirror", "site").local_path, folder);
  for (const [path, text] of Object.entries({ ...first, ...tuned })) {
    assert.equal(readTree(folder)[path], text.replace(":4011/", `:${port}/`));
  }
});

test("unmirror takes our server out, and keeps every other byte and what a person added to ours", () => {
  const unmirrored = (files, edit = () => ({})) => {
    const folder = makeProject(files);
    b.json("mirror", "site", "--path", folder);
    const edits = edit(readTree(folder));
    writeFiles(folder, edits);
    const { configs } = b.json("unmirror", "site");
    return { configs, edits, left: readTree(folder), folder };
  };
  assert.deepEqual(readdirSync(unmirrored({}).folder).sort(), ["outputs", "resources", "wip"]);
  assert.deepEqual(unmirrored(THEIRS).left, THEIRS);

  const [json, codex, vibe] = CONFIGS;
  const { configs, edits, left } = unmirrored(THEIRS, (files) => ({
    [json]: files[json].replace(site.id, "another-node"),
    [codex]: `${files[codex]}tool_timeout_sec = 9\r\n`,
    [vibe]: `${files[vibe]}[broken`,
  }));
  assert.deepEqual(outcomes({ configs }), ["unchanged", "removed", "left_alone"]);
  assert.deepEqual(left, { ...edits, [codex]: THEIRS[codex], [configs[1].kept]: edits[codex] });
});

test("translation in a mirror keeps the entries, and gives the server to other agents", async (t) => {
  const translate = (...flags) => runBin(a.mirror, ["--harness", "fleet,vibe", ...flags], { env: a.env });
  const before = CONFIGS.map((path) => a.read(path));
  translate("--write", "--resolve-equivalent");
  assert.deepEqual(
    CONFIGS.map((path) => a.read(path)),
    before,
  );
  const { port } = await startServer(t, a);
  a.json("mirror", "site");
  translate("--write");
  assert.ok(a.read("opencode.json").includes(`:${port}/mcp?home_node_id=${site.id}`));
  const { status, stdout } = translate("--check");
  assert.equal(status, 0, stdout);
});
