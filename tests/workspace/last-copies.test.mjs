// What a restored backup must not take away, and what a store of everything must not share.

import assert from "node:assert/strict";
import { chmodSync, cpSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/project.mjs";
import { assertInStep, drivenTeam, visibleFiles } from "./driven-team.mjs";

/** Both devices are two stores ahead of the backups. */
async function teamWithBackups() {
  const team = await drivenTeam({ "wip/a.md": "monday" });
  const { a, b, folder, remote } = team;
  const [oldFiles, oldGraph] = ["old files", "old.db"].map((name) => join(folder, name));
  cpSync(remote, oldFiles, { recursive: true });
  await a.json("backup", oldGraph);
  for (const text of ["tuesday", "friday's"]) await a.storeAll({ "wip/a.md": text });
  await b.pullAll();
  rmSync(remote, { recursive: true });
  return { ...team, oldFiles, oldGraph };
}

async function keptByPull(device) {
  const { files } = await device.pullAll();
  return files.map(({ kept_local }) => kept_local && readFileSync(kept_local, "utf8"));
}

test("an old copy of a lost remote is brought up to date from the mirrors", async () => {
  const { a, b, oldFiles } = await teamWithBackups();
  await a.json("remote", "add", "team", oldFiles, "--force");
  assert.deepEqual(await b.states(), { "wip/a.md": "to_push" });
  await b.storeAll();
  await assertInStep({ a, b, onRemote: join(oldFiles, "acme/projects/site") }, { "wip/a.md": "friday's" });
});

test("going back to an earlier version keeps the copy that a lost remote took with it", async () => {
  const { a, b, oldFiles } = await teamWithBackups();
  await a.json("remote", "add", "team", oldFiles, "--force");
  const { versions } = await a.json("history", "site");
  const { files } = await a.json("restore", "site", "wip/a.md", String(versions.at(-1).version));
  assert.deepEqual([a.read("wip/a.md"), readFileSync(files[0].kept_local, "utf8")], ["monday", "friday's"]);
  assert.deepEqual(await keptByPull(b), ["friday's"]);
});

test("a pull keeps the newer copy after a remote is restored in its place, also with the graph", async () => {
  for (const withGraph of [false, true]) {
    const { a, b, folder, remote, oldFiles, oldGraph } = await teamWithBackups();
    cpSync(oldFiles, remote, { recursive: true });
    if (withGraph) {
      for (const { env } of [a, b]) env.PORTUNI_GRAPH_URL = join(folder, "shared/restored.db");
      await a.json("backup", oldGraph, "--load");
      await b.json("remote", "add", "team", remote);
    }
    assert.deepEqual(await keptByPull(a), ["friday's"]);
    await a.storeAll({ "wip/a.md": "work goes on" });
    assert.deepEqual(await keptByPull(b), ["friday's"]);
  }
});

test("a pull keeps a copy that a restored graph has never heard of", async () => {
  const { a, b, folder, remote } = await drivenTeam();
  const [oldFiles, oldGraph] = ["old files", "old.db"].map((name) => join(folder, name));
  cpSync(remote, oldFiles, { recursive: true });
  await a.json("backup", oldGraph);
  await b.storeAll({ "wip/a.md": "Ben's" });
  rmSync(remote, { recursive: true });
  cpSync(oldFiles, remote, { recursive: true });
  for (const { env } of [a, b]) env.PORTUNI_GRAPH_URL = oldGraph;
  for (const device of [a, b]) await device.json("remote", "add", "team", remote);
  await a.storeAll({ "wip/a.md": "Ana's" });
  assert.deepEqual(await keptByPull(b), ["Ben's"]);
});

test("a pull keeps no copy of what was erased, or written over on the remote", async () => {
  const { a, b, onRemote } = await drivenTeam({ "wip/a.md": "secret" });
  await a.json("erase", "site", "wip/a.md", "--yes");
  await a.storeAll({ "wip/a.md": "harmless" });
  // No rule rests on a file's times, and this gives it a new one.
  chmodSync(join(b.mirror, "wip/a.md"), statSync(join(b.mirror, "wip/a.md")).mode);
  assert.deepEqual(await keptByPull(b), [null]);
  for (const text of ["by hand", "by hand again"]) {
    writeFiles(onRemote, { "wip/a.md": text });
    assert.deepEqual(await keptByPull(b), [null]);
  }
});

test("a store of everything shares neither a private namesake nor an edited copy of an erased file", async () => {
  const { a, b, onRemote } = await drivenTeam({ "wip/keys.md": "secret" });
  await a.store("resources/old.md", "shared once");
  await b.pullAll();
  await a.json("delete", "site", "resources/old.md");
  b.rm("resources/old.md");
  await b.pullAll();
  b.write({ "resources/old.md": "private too" });
  b.write({ "wip/keys.md": "secret, edited", "resources/notes.md": "private" });
  await a.json("erase", "site", "wip/keys.md", "--yes");
  await a.store("resources/notes.md", "the team's");
  await b.refuses(["pull", "site", "--all"], /Pull it with --force, merge/);
  const { skipped } = await b.json("store", "site", "--all", "--force");
  assert.deepEqual(
    [skipped.map(({ path }) => path), visibleFiles(onRemote)],
    [["resources/notes.md", "resources/old.md", "wip/keys.md"], { "resources/notes.md": "the team's" }],
  );
  assert.equal((await b.json("store", "site", "wip/keys.md")).changed, true);
});

test("status names the mirrors of another graph", async () => {
  const { a } = await drivenTeam();
  const { stdout } = await a.run(["status"], { env: { PORTUNI_GRAPH_URL: undefined } });
  assert.match(stdout, /belong to another graph. Check PORTUNI_GRAPH_URL/);
  assert.ok(stdout.includes(a.mirror));
});
