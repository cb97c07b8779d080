// `npm run bench [-- --cases edited,watch --sizes 20,200 --rounds N --no-wasm --no-peers --no-corpus --dist DIR]`: prints
// timings as Markdown tables. Not a test, so a missed target is no failure.
//
// A whole run takes up to ten minutes, needs `sync` and `tar`, and installs the peers in the tool cache. Without
// `--no-corpus` it also times the real projects in `$CROSS_POLLINATE_SHARED/corpus/*.tar.gz`.
//
// Each figure is the median wall time of a whole process with a warm file cache. cases.mjs sets the number of samples,
// which is only one at 20,000 definitions. A generated project has equal numbers of Claude skills, rules, subagents
// and commands of 1 to 4 KB, five MCP servers and three hooks, and is written for `fleet`.
//
// The tools do different work, so each time comes with the number of files written. We write no copy where an agent
// reads another's file, and ruler has no commands or hooks. Both peers take only Claude's files as sources, so they have
// little to do on a real project for another agent. tools.mjs has their command lines. All run on the same Node,
// although rulesync declares Node 22.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { distDir } from "../../npm/scripts/lib/paths.mjs";
import { TOOLS } from "../../npm/scripts/tools/table.mjs";
import { CASES, measureAll } from "./cases.mjs";
import { printMachine } from "./markdown.mjs";
import { corpusProjects, generatedProject } from "./projects.mjs";
import { printMemory, printTargets, printTimes } from "./tables.mjs";
import { announce } from "./timing.mjs";
import { ourTools, peerTools } from "./tools.mjs";
import { measureWatch } from "./watch.mjs";
import { Workspace } from "./workspace.mjs";

const { values } = parseArgs({
  options: {
    cases: { type: "string", default: Object.keys(CASES).join() },
    sizes: { type: "string", default: "20,200,2000,20000" },
    rounds: { type: "string", default: "21" },
    "no-wasm": { type: "boolean" },
    "no-peers": { type: "boolean" },
    "no-corpus": { type: "boolean" },
    dist: { type: "string", default: distDir },
  },
});
const cases = values.cases.split(",");
assert.ok(
  cases.every((key) => Object.hasOwn(CASES, key)),
  `--cases takes some of ${Object.keys(CASES)}`,
);
const sizes = [...new Set(values.sizes.split(",").map(Number))];
assert.ok(
  sizes.every((size) => Number.isInteger(size) && size >= 4),
  "--sizes takes whole numbers from 4 up, joined by commas",
);
const rounds = Number(values.rounds);
assert.ok(Number.isInteger(rounds) && rounds > 0, "--rounds takes a positive whole number");
assert.ok(values["no-corpus"] || process.env.CROSS_POLLINATE_SHARED, "set CROSS_POLLINATE_SHARED, or pass --no-corpus");

const [addon, wasm] = ourTools(resolve(values.dist));
const tools = [addon, ...(values["no-wasm"] ? [] : [wasm]), ...(values["no-peers"] ? [] : peerTools())];
const hasWholeRuns = cases.some((key) => key !== "watch");
const corpus = hasWholeRuns && !values["no-corpus"] ? corpusProjects() : [];
const generated = hasWholeRuns ? sizes.map(generatedProject) : [];
const workspaces = [...generated, ...corpus].flatMap((project) => tools.map((tool) => new Workspace(project, tool)));
const watched = cases.includes("watch") ? await measureWatch(addon, rounds) : [];
const results = [...measureAll(workspaces, { cases, mostRounds: rounds }), ...watched];

const names = (list) => list.map(({ name }) => name);
const printProjects = (title, heading, projects) =>
  printTimes(results, { title, heading, projects: [...new Set(projects)], tools: names(tools) });

printMachine();
if (!values["no-peers"])
  console.log(
    `Peers: ${Object.entries(TOOLS.peers.versions)
      .map((peer) => peer.join(" "))
      .join(", ")}.`,
  );
printTargets(results);
printProjects("Median times. In brackets, the files written; for the floor, the files read.", "Definitions", [
  ...names(generated),
  ...watched.map(({ project }) => project),
]);
printMemory(results);
if (corpus.length > 0) printProjects("The same on real projects:", "Project", names(corpus));
announce("Done");
