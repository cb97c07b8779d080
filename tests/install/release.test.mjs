// The files of a release, used as people use them.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { before, describe, test } from "node:test";
import { installedVersion } from "../../npm/scripts/lib/dependencies.mjs";
import { replaceFile } from "../../npm/scripts/lib/files.mjs";
import { BUNDLE_NAME, root } from "../../npm/scripts/lib/paths.mjs";
import { writeRelease } from "../../npm/scripts/release/files.mjs";
import { unzip } from "../../npm/scripts/release/zip.mjs";
import { install } from "../../npm/scripts/tools/install.mjs";
import {
  assertBinsWork,
  assertCommandRunsLore,
  assertCommandRunsMainJob,
  assertGatewayWorks,
  assertGlobalInstallWorks,
  assertTypedApiRunsMainJob,
  installLocally,
} from "./main-job.mjs";
import { attempt, scratchFolder, succeed, withoutRust } from "./sandbox.mjs";

const MOST_BYTES = 40_000_000;
const MOST_PACKAGES = 30;

const version = installedVersion(root);
const release = scratchFolder();
const tarball = join(release, `cross-pollinate-${version}.tgz`);

const readJson = (path) => JSON.parse(fs.readFileSync(path, "utf8"));
const unzipped = (name) => unzip(fs.readFileSync(join(release, name)));
const versionOf = (script) => succeed(process.execPath, [script, "--version"]).stdout.trim();

let consumer;
let installed;

before(async () => {
  await writeRelease(release);
  consumer = installLocally([tarball], withoutRust());
  installed = join(consumer, "node_modules/cross-pollinate");
});

describe("the tarball", () => {
  test("holds the plugin, the schema and the docs, and no sources", () => {
    const names = [installed, join(installed, "npm")].flatMap((folder) => fs.readdirSync(folder).sort());
    assert.deepEqual(names, ["LICENSE", "README.md", "docs", "npm", "package.json", "dist", "plugin", "schema"]);
  });

  test("takes at most 40 MB and 30 packages, with no install script", (t) => {
    const modules = join(consumer, "node_modules");
    const stats = fs.readdirSync(modules, { recursive: true }).map((name) => fs.lstatSync(join(modules, name)));
    const bytes = stats.reduce((sum, { size }) => sum + size, 0);
    const packages = Object.entries(readJson(join(modules, ".package-lock.json")).packages);
    t.diagnostic(`${bytes} bytes in ${packages.length} packages`);
    assert.ok(bytes <= MOST_BYTES, `${bytes} bytes`);
    assert.ok(packages.length <= MOST_PACKAGES, `${packages.length} packages`);
    assert.deepEqual(
      packages.filter(([, { hasInstallScript }]) => hasInstallScript),
      [],
    );
    assert.equal(readJson(join(installed, "package.json")).scripts, undefined);
  });

  test("asks for the native libraries that fit the libSQL in it", () => {
    const { optionalDependencies: offered } = readJson(join(root, "node_modules/libsql/package.json"));
    const withoutMusl = Object.entries(offered).filter(([name]) => !name.includes("musl"));
    assert.deepEqual(readJson(join(installed, "package.json")).optionalDependencies, Object.fromEntries(withoutMusl));
  });

  test("names the licence of each package that it bundles", () => {
    const notices = { "mcp.cjs": "zod", "sqlite.cjs": "libsql", "proxy.cjs": "agent-base", "matcher.mjs": "unbash" };
    for (const [file, name] of Object.entries(notices)) {
      assert.ok(fs.readFileSync(join(installed, "npm/dist", file), "utf8").includes(`/*! ${name}\n`), file);
    }
  });

  for (const major of [20, 22, 24]) {
    test(`on Node ${major}, runs translation, lore, the workspace and the gateway`, async (t) => {
      const isCurrent = process.version.startsWith(`v${major}.`);
      const prefix = isCurrent ? dirname(dirname(process.execPath)) : install(`node-${major}`);
      const env = { PATH: [join(prefix, "bin"), withoutRust().PATH].join(delimiter) };
      assert.match(succeed("node", ["--version"], { env }).stdout, new RegExp(`^v${major}\\.`));
      assertBinsWork(join(consumer, "node_modules/.bin"), env);
      await assertGatewayWorks(t, join(consumer, "node_modules/.bin/lore"), env);
    });
  }

  test("has a typed API", () => assertTypedApiRunsMainJob(consumer, withoutRust()));

  test("installs globally", () => assertGlobalInstallWorks([tarball], withoutRust()));

  test("without SQLite, as on Alpine, translates and says what the services need", () => {
    const alone = scratchFolder();
    fs.cpSync(join(installed, "npm/dist"), alone, { recursive: true });
    const bin = join(alone, "start.cjs");
    assertCommandRunsMainJob([process.execPath, bin]);
    assertCommandRunsLore([process.execPath, bin, "lore"]);
    const env = { LORE_DB: join(alone, "memory.db"), PORTUNI_GRAPH_URL: join(alone, "graph.db") };
    for (const command of ["lore data list", "workspace node list"]) {
      const { status, stderr } = attempt(process.execPath, [bin, ...command.split(" ")], { cwd: alone, env });
      assert.equal(status, 1);
      assert.match(stderr, /^[\w -]+: This command needs SQLite.* npm install @libsql\/[\w-]+@\d/);
    }
  });
});

test("the drop-in matches its checksum, and runs alone", () => {
  const dropIn = join(release, BUNDLE_NAME);
  const sum = createHash("sha256").update(fs.readFileSync(dropIn)).digest("hex");
  assert.equal(fs.readFileSync(`${dropIn}.sha256`, "utf8"), `${sum}  ${BUNDLE_NAME}\n`);
  assert.equal(versionOf(dropIn), version);
  assertCommandRunsMainJob([process.execPath, dropIn], withoutRust());
});

test("the plugin's marketplace leads to the plugin, whose script runs", async () => {
  const folder = scratchFolder();
  for (const [name, bytes] of Object.entries(await unzipped(`cross-pollinate-plugin-${version}.zip`))) {
    replaceFile(join(folder, name), bytes);
  }
  for (const marketplace of [join(folder, "cross-pollinate-plugin"), join(installed, "npm/plugin")]) {
    const plugin = join(marketplace, readJson(join(marketplace, ".claude-plugin/marketplace.json")).plugins[0].source);
    assert.equal(readJson(join(plugin, ".claude-plugin/plugin.json")).version, version);
    assertCommandRunsMainJob([process.execPath, join(plugin, "scripts", BUNDLE_NAME)]);
  }
});

test("each file that holds the engine comes with the licences of its crates", async () => {
  const name = "engine-licences.txt";
  const notices = fs.readFileSync(join(release, name), "utf8");
  assert.match(notices, /^==== pulldown-cmark [\d.]+\nCopyright /m);
  assert.match(notices, /^==== imara-diff [\d.]+\n(==== .*\n)*\nApache License/m);
  assert.match(notices, /^Permission is hereby granted/m);
  assert.equal(fs.readFileSync(join(installed, "npm/dist", name), "utf8"), notices);
  for (const archive of [`${version}.vsix`, `plugin-${version}.zip`, `preview-${version}.zip`]) {
    const files = Object.entries(await unzipped(`cross-pollinate-${archive}`));
    assert.equal(files.find(([path]) => basename(path) === name)?.[1].toString(), notices, archive);
  }
});

test("the extension has the release's version", async () => {
  const { "extension/package.json": manifest } = await unzipped(`cross-pollinate-${version}.vsix`);
  assert.equal(JSON.parse(manifest).version, version);
});

test("the preview holds each file that its page names", async () => {
  const files = await unzipped(`cross-pollinate-preview-${version}.zip`);
  const page = files["cross-pollinate-preview/index.html"].toString();
  const named = [...page.matchAll(/(?:src|href)="\.\/([^"]+)"/g)].map(([, path]) => path);
  assert.ok(named.some((path) => basename(path).endsWith(".js")));
  assert.deepEqual(
    named.filter((path) => !files[`cross-pollinate-preview/${path}`]),
    [],
  );
});
