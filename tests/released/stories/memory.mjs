// The gateway's database and `.lore.md`: a conversation in each protocol, and knowledge with every kind of version.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Agent } from "../../gateway/agent.mjs";
import { startGateway } from "../../gateway/lore.mjs";
import { startModel } from "../../gateway/model.mjs";
import { writeFiles } from "../../support/project.mjs";
import { Program } from "../program.mjs";

const WINDOW = 4000;

async function converse(program) {
  const model = await startModel({ window: WINDOW });
  const gateway = await startGateway(program, model.url, ["--context-window", `${WINDOW}`]);
  const agent = (protocol, headers) => new Agent({ protocol, url: gateway.url, model, headers });
  await agent("anthropic").say("In this repo, always run `pnpm test` before a commit.").turn();
  const second = agent("responses").say("I prefer small commits. How do I test before a commit?");
  await second.turn({ runs: [["pnpm test", "12 passed"]] });
  await second.turn();
  // Long enough for a step of the window. Its session id finds it again when the project has another path.
  const headers = { "x-session-id": "long" };
  const long = agent("chat", headers).say("Read the parser. The staging database is called heron.");
  const { body } = await long.work(12, 25);
  assert.equal(await gateway.stop(), "");
  model.close();
  return { window: WINDOW, headers, request: long.sent, forwarded: body.messages };
}

export async function memory(root) {
  writeFiles(root, { "shop/.git/HEAD": "ref: refs/heads/main\n" });
  const program = new Program(root, { folder: "shop" });
  const data = (...args) => program.json(["lore", "data", ...args]);
  const lastTurn = await converse(program);

  const { id } = data("add", "Queue jobs in Redis.", "--category", "decision", "--title", "Queue").entry;
  data("edit", id, "Queue jobs in Postgres.");
  data("edit", id, "Queue jobs in SQS.");
  data("rollback", id);
  data("delete", data("add", "The café closes at six.", "--category", "gotcha").entry.id);
  data("add", "Always use tabs.", "--category", "convention");
  data("add", "Never use tabs.", "--category", "convention");
  data("contradictions", data("contradictions").contradictions[0].id, "--keep", "both");
  data("add", "Always squash merges.", "--category", "convention");
  data("add", "Never squash merges.", "--category", "convention");
  appendFileSync(join(root, "shop/.lore.md"), "\n- **Ports**: The shop listens on 8080.\n\n## Notes\n\n- Mine.\n");
  data("export");

  const ids = data("list", "--all").entries.map((entry) => entry.id);
  const questions = [
    ["data", "list", "--all"],
    ["data", "contradictions"],
    ...ids.map((own) => ["data", "history", own]),
    ["data", "show", ids[0]],
    ["recall", "heron"],
    ["usage"],
  ];
  return { lastTurn, questions: questions.map((args) => ({ folder: "shop", args: ["lore", ...args] })) };
}
