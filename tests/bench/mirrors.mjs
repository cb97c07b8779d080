// `status` on many unchanged files against a bare stat walk, and the memory that one large file's transfer takes.

import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { BIN } from "../support/commands.mjs";
import { ENGINES, writeFiles } from "../support/project.mjs";
import { makeTeam, NODE_ROOT, query } from "../workspace/team.mjs";
import { printMachine, row, startTable } from "./markdown.mjs";
import { medianTimes, runNode } from "./timing.mjs";

const FILES = 10_000;
const ROUNDS = 15;
const LARGE_MIB = 1024;
const STAT_WALK = fileURLToPath(new URL("./stat-walk.mjs", import.meta.url));
const PEAK_MEMORY = new URL("./peak-memory.mjs", import.meta.url).href;
const engines = process.env.CROSS_POLLINATE_ENGINE ? [process.env.CROSS_POLLINATE_ENGINE] : ENGINES;

/** @type {(device: object, engine: string, ...args: string[]) => import("./timing.mjs").Command} */
const command = ({ home, env }, engine, ...args) => ({
  args: [BIN, "workspace", ...args],
  cwd: home,
  env: { ...env, CROSS_POLLINATE_ENGINE: engine },
});

/** Leaves the mirror, the remote and the graph as storing each file would, without minutes of syncing to disk. */
function seed({ a, site, graph, onRemote }) {
  const rows = Array.from({ length: FILES }, (_, index) => {
    const [path, text] = [`wip/folder-${index % 100}/note-${index}.md`, `Note ${index}\n`.repeat(100)];
    for (const root of [a.mirror, onRemote]) writeFiles(root, { [path]: text });
    const { size, mtimeMs } = statSync(join(onRemote, path));
    const hash = createHash("sha256").update(text).digest("hex");
    return `('${crypto.randomUUID()}', '${path}', '${hash}', ${size}, '${size} ${mtimeMs | 0}')`;
  });
  const columns = `column1, '${site.id}', 'team', '${NODE_ROOT}/' || column2, column2, 'wip', column3, column4, 1`;
  for (let at = 0; at < FILES; at += 500) {
    query(
      graph,
      `INSERT INTO files SELECT ${columns}, NULL, NULL, column5, '', NULL, 0, column1, NULL FROM (VALUES ${rows.slice(at, at + 500)})`,
    );
  }
}

function timeStatus() {
  const team = makeTeam();
  const { a } = team;
  seed(team);
  assert.equal(a.json("status").rehashed, FILES);
  const walk = (...folders) => ({ args: [STAT_WALK, ...folders], cwd: a.home });
  const cases = [
    ["Bare stat walk of the mirror", walk(a.mirror)],
    ["Bare stat walk of the mirror and the remote", walk(a.mirror, team.onRemote)],
    ...engines.flatMap((engine) => [
      [`\`status\`, ${engine}`, command(a, engine, "status"), engine],
      [`\`status --json\`, ${engine}`, command(a, engine, "status", "--json"), engine],
    ]),
  ];
  const times = medianTimes(
    cases.map(([, run]) => run),
    ROUNDS,
  );
  const title = `${FILES.toLocaleString("en")} unchanged files and a folder remote; whole process, median of ${ROUNDS}`;
  startTable(title, ["Command", "ms", "× the walk", "Files hashed"]);
  for (const [index, [name, , engine]] of cases.entries()) {
    const report = engine && JSON.parse(runNode(command(a, engine, "status", "--json")).stdout);
    if (report) assert.equal(report.counts.clean, FILES);
    row(name, times[index].toFixed(0), (times[index] / times[0]).toFixed(2), report?.rehashed ?? "");
  }
}

function measureTransfer() {
  const { a, b } = makeTeam();
  const mebibyte = randomBytes(1 << 20);
  for (let written = 0; written < LARGE_MIB; written++) appendFileSync(join(a.mirror, "wip/large.bin"), mebibyte);
  startTable(`One file of ${LARGE_MIB} MiB and a folder remote, ${engines[0]}`, ["Command", "Seconds", "Peak MB"]);
  for (const [device, name] of [
    [a, "store"],
    [b, "pull"],
  ]) {
    const { args, ...rest } = command(device, engines[0], name, "site", "wip/large.bin");
    const { ms, stderr } = runNode({ ...rest, args: ["--import", PEAK_MEMORY, ...args] });
    const kibibytes = Number(/peak KiB: (\d+)/.exec(stderr)[1]);
    row(`\`${name}\``, (ms / 1000).toFixed(1), ((kibibytes * 1024) / 1e6).toFixed(0));
  }
  assert.equal(statSync(join(b.mirror, "wip/large.bin")).size, LARGE_MIB << 20);
}

printMachine();
timeStatus();
measureTransfer();
