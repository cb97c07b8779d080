// Inside the sandbox: `node gateway-session.mjs AGENT TURNS` runs a real agent through `lore run`, and prints a report.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listing, textIn } from "../gateway/agent.mjs";
import { makePlace } from "../gateway/lore.mjs";
import { startModel } from "../gateway/model.mjs";
import { AGENTS, PROMPT, runThroughLore } from "./gateway-agents.mjs";

const WINDOW = 64_000;
/** With its words, since the digits alone also turn up in ids and in counts of tokens. */
const CHECKSUM = "checksum is 7741";

const [name, turns] = [process.argv[2], Number(process.argv[3])];
const agent = AGENTS[name];
const parts = Array.from({ length: turns }, (_, index) => [`src/part${index}.txt`, listing(`part${index}`, 80)]);
parts[0][1] += `\nThe damson ${CHECKSUM}.`;
const place = makePlace({ ...Object.fromEntries(parts), "AGENTS.md": "Never prune the greengages.\n" });
const calls = parts.map(([path]) => agent.read(join(place.project, path)));
calls[2] = agent.delegate;
const remember = { ...agent.recall, name: agent.recall.name.replace("recall", "remember") };
calls[3] = { ...remember, input: { text: "ledger in cents" } };
calls[turns - 1] = { ...agent.recall, input: { query: "damson checksum" } };

const main = [];
function script(seen) {
  if (!seen.body.tools?.length || !seen.raw.includes(PROMPT)) return { text: "Done." };
  const call = calls[main.push(seen) - 1];
  return call ? { thought: `Step ${main.length}.`, calls: [call] } : { text: "All parts are read." };
}

const model = await startModel({ window: WINDOW, bindsThinking: true, script });
const config = agent.config(model.url);
const flags = ["--context-window", `${WINDOW}`];
const { status, stdout, stderr } = await runThroughLore(place, { name, config, flags });
model.close();

const holds = (seen, text) => textIn(seen?.body).includes(text);
const roles = async (term) => (await place.json("recall", term)).turns.map(({ role }) => role);
const report = {
  status,
  stdout,
  stderr: stderr.slice(-2000),
  turns: main.length,
  requestClass: main[0]?.headers["x-claude-code-request-class"],
  refusals: model.refused.map(({ error }) => error.message),
  largest: Math.max(...main.map(({ input }) => input)),
  reused: main.filter((seen) => seen.reusesPrefix).length,
  keptInstructions: holds(main.at(-1), "greengages"),
  checksum: { left: !holds(main[turns - 1], CHECKSUM), recalled: holds(main[turns], CHECKSUM) },
  roles: { prompt: await roles("quince"), subagent: await roles("medlars"), instructions: await roles("greengages") },
  usage: (await place.json("usage")).days,
  configKept: readFileSync(join(place.home, agent.configPath), "utf8").includes(config),
};
console.log(JSON.stringify(report));
