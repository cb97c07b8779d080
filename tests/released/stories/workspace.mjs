// Two devices on one graph and one folder remote, with a file in every state.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { writeFiles } from "../../support/project.mjs";
import { connect, startServer } from "../../workspace/server.mjs";
import { Program } from "../program.mjs";

const SITE = "acme/projects/site";

function device(root, user) {
  const program = new Program(root, { user });
  const mirror = join(root, user, "Workspaces", SITE);
  const run = (...args) => program.json(["workspace", ...args]);
  const store = (path, content) => {
    writeFiles(mirror, { [path]: content });
    run("store", "site", path);
  };
  return { env: program.env, mirror, run, store };
}

/** Leaves the server's address and an expansion of scope in the registry. */
async function serve({ env }, home, other) {
  const cleanups = [];
  const context = { after: (cleanup) => cleanups.unshift(cleanup) };
  const { url } = await startServer(context, { env: { ...env, PORTUNI_TOKEN: "dummy" } });
  const requestInit = { headers: { authorization: "Bearer dummy" } };
  const transport = new StreamableHTTPClientTransport(new URL(`?home_node_id=${home.id}`, url), { requestInit });
  const { call } = await connect(context, transport);
  await call("expand_scope", { node_ids: [other.id], reason: "To check the rules." });
  for (const cleanup of cleanups) await cleanup();
}

export async function workspace(root) {
  writeFiles(root, { "shared/.keep": "" });
  const [ana, ben] = ["ana", "ben"].map((user) => device(root, user));
  const add = (type, name) => ana.run("node", "add", "--type", type, "--name", name, "--org", "acme");
  ana.run("node", "add", "--type", "organization", "--name", "Acme");
  const [site, , , principle] = [
    add("project", "Site"),
    add("process", "Release"),
    add("area", "Café"),
    add("principle", "Plain words"),
  ];
  ana.run("node", "purge", add("project", "Old").id);
  ana.run("node", "rename", "site", "Web site");
  ana.run("connect", "site", "release", "--relation", "applies");
  ana.run("connect", "site", "cafe");
  ana.run("connect", "release", "plain-words", "--relation", "informed_by");
  ana.run("remote", "add", "team", join(root, "shared/files"));
  ana.run(
    "remote",
    "add",
    "vault",
    join(root, "shared/vault"),
    "--type",
    "process",
    "--org",
    "acme",
    "--priority",
    "5",
  );
  await serve(ana, site, principle);
  for (const { run } of [ana, ben]) run("mirror", "site");

  for (const name of ["plan", "draft", "both", "gone", "direct"]) ana.store(`wip/${name}.md`, `The ${name}, one.\n`);
  ana.store("outputs/logo.bin", Buffer.from([0, 255, 13, 10, 128]));
  ben.run("pull", "site", "--all");
  ben.store("wip/plan.md", "The plan, two.\n");
  ben.store("wip/both.md", "The both, two.\n");
  writeFiles(ana.mirror, { "wip/draft.md": "Edited.\n", "wip/both.md": "Edited too.\n", "wip/new.md": "New.\n" });
  rmSync(join(ana.mirror, "wip/gone.md"));
  writeFiles(join(root, "shared/files", SITE), {
    "wip/dropped.md": "Dropped in.\n",
    "wip/direct.md": "On the remote.\n",
  });
  // The hash of a file that has only just changed is not kept.
  await sleep(3500);
  ana.run("status");

  const questions = [["node", "list"], ["remote", "list"], ["files"]];
  return {
    questions: ["ana", "ben"].flatMap((user) => questions.map((args) => ({ user, args: ["workspace", ...args] }))),
  };
}
