// A private file in resources/ stays private, whatever the team does with its name.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readTree, writeFiles } from "../support/project.mjs";
import { drivenTeam } from "./driven-team.mjs";

const PRIVATE = "for Ben's eyes only";
const at = (name) => `resources/${name}.md`;

/** Ana has stored these resources, each with its name as its text, and Ben has pulled them. */
async function teamWith(...names) {
  const team = await drivenTeam();
  team.a.write(Object.fromEntries(names.map((name) => [at(name), name])));
  await team.a.json("store", "site", "--all", "--resources");
  await team.b.pullAll();
  const hide = (...own) => team.b.write(Object.fromEntries(own.map((name) => [at(name), PRIVATE])));
  return { ...team, hide };
}

async function assertNothingLeaks({ b, remote }, names) {
  for (const flags of [[], ["--force"]]) await b.run(["store", "site", "--all", ...flags]);
  const leaked = Object.entries(readTree(remote)).filter(([, text]) => text === PRIVATE);
  assert.deepEqual(leaked, []);
  for (const name of names) assert.equal(b.read(at(name)), PRIVATE);
}

test("a file that comes back to a name, or is new there, does not take a private one with it", async () => {
  const names = ["restored", "stored anew", "moved back", "moved onto", "erased", "put on the remote", "edited there"];
  const team = await teamWith(...names, "other");
  const { a, b, onRemote, hide } = team;
  for (const name of names.filter((own) => !["moved back", "erased"].includes(own)))
    await a.json("delete", "site", at(name));
  await a.json("move", "site", at("moved back"), "wip/away.md");
  await a.json("erase", "site", at("erased"), "--yes");
  hide(...names, "never stored");

  await a.json("restore", "site", at("restored"));
  await a.json("move", "site", "wip/away.md", at("moved back"));
  await a.json("move", "site", at("other"), at("moved onto"));
  for (const name of ["stored anew", "erased", "never stored"]) await a.store(at(name), name);
  writeFiles(onRemote, { [at("put on the remote")]: "put on the remote", [at("edited there")]: "by hand" });
  await assertNothingLeaks(team, [...names, "never stored"]);
  await b.refuses(["store", "site", at("restored")], /conflict/);
});

test("a move takes the team's file along, and leaves a private namesake", async () => {
  const team = await teamWith("left");
  const { a, b, hide } = team;
  await a.json("move", "site", at("left"), "wip/left.md");
  await a.store(at("taken"), "the team's");
  hide("left", "taken");
  await b.refuses(["move", "site", at("left"), "wip/left.md"], /no file is stored at/);
  await b.json("move", "site", at("taken"), "wip/taken.md");
  await assertNothingLeaks(team, ["left", "taken"]);
  await b.pullAll();
  assert.equal(b.read("wip/taken.md"), "the team's");
});

test("a copy of a restored or moved resource still syncs", async () => {
  const { a, b } = await teamWith("kept", "removed", "renamed");
  for (const name of ["kept", "removed"]) await a.json("delete", "site", at(name));
  b.rm(at("removed"));
  for (const name of ["kept", "removed"]) await a.json("restore", "site", at(name));
  await a.json("move", "site", at("renamed"), at("new name"));
  await b.pullAll();
  assert.equal(b.read(at("removed")), "removed");
  const edits = Object.fromEntries(["kept", "removed", "new name"].map((name) => [at(name), `${name}, edited`]));
  await b.storeAll(edits);
  await a.pullAll();
  assert.deepEqual(a.files(), edits);
});
