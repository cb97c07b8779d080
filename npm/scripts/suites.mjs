// The suites of tests: their files, and what each needs first.

import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join, sep } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { run, ScriptError } from "./lib/commands.mjs";
import { root } from "./lib/paths.mjs";
import { CORE_TESTS, hasShippedAddon } from "./steps/addon.mjs";
import { buildEditor } from "./steps/editor.mjs";
import { buildForQuickTests, buildPackage } from "./steps/index.mjs";
import { install } from "./tools/install.mjs";
import { installWindowsTools } from "./tools/windows.mjs";

/**
 * @typedef {object} Suite
 * @property {string} folder
 * @property {number} [filesAtOnce]
 * @property {boolean} [downloads]
 * @property {(file: string) => boolean} [runsWithoutAll] given a path within the folder, with slashes
 * @property {(all: boolean) => Promise<unknown>} [build] in place of the whole build
 * @property {() => unknown} [runFirst]
 */

/** What two cores finish within 12 minutes of a fresh clone: the scenarios, the kinds, and a file or more of each other part. */
const FIRST_TESTS = [
  /^(docs|guard|report|cli(?!\/(preview-server|command-tree))|kinds(?!.*properties))\//,
  /^sync\/(scenarios|defects|user-cases|invariants|loose-input)\./,
  /^(host\/writer|user\/sharing|workspace\/devices|gateway\/(access|history|proxy))\./,
  /^lore\/(reading|statements|recall|knowledge\/(learning|lore-md))\./,
];

/** These start the same agents as the rest, on further layouts of a project. */
const FURTHER_LAYOUTS = /^(no-harm|once|packages|references|servers|settings|status)\./;

/**
 * Optimising the addon and the second wasm module takes longer than these tests, so only --all waits for that.
 * @param {boolean} all
 * @returns {Promise<void>}
 */
async function buildAndTestCore(all) {
  const testCore = () =>
    void run("cargo", ["test", "--locked", ...CORE_TESTS, ...(all ? [] : ["--lib"])], { stdio: "inherit" });
  if (!all) Object.assign(process.env, { TEST_ENGINES: "native", SCENARIO_ENGINES: "native,wasm" });
  if (!all && !hasShippedAddon()) return buildForQuickTests(testCore);
  await buildPackage();
  testCore();
}

/** @type {(...folders: string[]) => void} */
function putOnPath(...folders) {
  process.env.PATH = [...folders, process.env.PATH].join(delimiter);
}

/** @returns {string[]} their prefixes */
function newerAgents() {
  const [conda, prefix] = [install("crush-and-node"), install("newer-agents")];
  const [modules, grok] = [join(prefix, "node_modules"), join(prefix, "node_modules/.bin/grok")];
  if (!existsSync(grok)) {
    const packed = readFileSync(join(modules, `@xai-official/grok-linux-${process.arch}/bin/grok.br`));
    writeFileSync(`${grok}.part`, brotliDecompressSync(packed), { mode: 0o755 });
    renameSync(`${grok}.part`, grok);
  }
  // The probe puts an agent's folder first on its PATH.
  rmSync(join(modules, ".bin/node"), { force: true });
  symlinkSync(join(conda, "bin/node"), join(modules, ".bin/node"));
  return [prefix, conda];
}

/** @type {Record<string, Suite>} */
export const SUITES = {
  main: {
    folder: "tests",
    // Node's default leaves a core free, which on two is half.
    filesAtOnce: availableParallelism(),
    runsWithoutAll: (file) => FIRST_TESTS.some((pattern) => pattern.test(file)),
    build: buildAndTestCore,
  },
  browser: { folder: "tests/browser" },
  install: { folder: "tests/install", filesAtOnce: 1, downloads: true },
  disk: { folder: "tests/disk" },
  shared: {
    folder: "tests/shared",
    runFirst: () => putOnPath(join(install("zip-tools"), "bin")),
  },
  terminal: { folder: "tests/terminal" },
  editor: {
    folder: "tests/editor",
    filesAtOnce: 1,
    runFirst: async () => {
      await buildEditor();
      process.env.CODE_SERVER_PREFIX = install("code-server");
    },
  },
  remotes: {
    folder: "tests/remotes",
    runFirst: () => putOnPath(join(install("rclone"), "bin"), join(install("sqld"), "node_modules/.bin")),
  },
  windows: { folder: "tests/windows", runFirst: installWindowsTools },
  agents: {
    folder: "tests/agents",
    runsWithoutAll: (file) => !FURTHER_LAYOUTS.test(file),
    filesAtOnce: 1,
    runFirst: () => {
      process.env.AGENTS_PREFIX ||= [
        install("agents"),
        install("second-tier-agents"),
        install("vibe"),
        ...newerAgents(),
      ].join(delimiter);
    },
  },
};

/**
 * Listed here because Node 20 expands no globs, and would run helpers and other suites if given the folder.
 * @param {string} folder
 * @returns {string[]}
 */
export function testFilesIn(folder) {
  const others = Object.values(SUITES).flatMap((suite) => (suite.folder.startsWith(`${folder}/`) ? suite.folder : []));
  const files = readdirSync(join(root, folder), { encoding: "utf8", recursive: true })
    .filter((name) => name.endsWith(".test.mjs"))
    .map((name) => join(folder, name))
    .filter((file) => !others.some((other) => file.startsWith(join(other, sep))))
    .sort();
  if (files.length === 0) throw new ScriptError(`${folder} holds no *.test.mjs file`);
  return files;
}
