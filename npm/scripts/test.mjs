// `node test.mjs SUITE [flags for node --test]`: builds what is stale, then runs one suite.
// With --install-only it just gets the programs that the suite needs, as CI does for the agents while it compiles.

import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join, sep } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { main, run, ScriptError } from "./lib/commands.mjs";
import { root } from "./lib/paths.mjs";
import { buildEditor } from "./steps/editor.mjs";
import { buildPackage } from "./steps/index.mjs";
import { install } from "./tools/install.mjs";
import { installWindowsTools } from "./tools/windows.mjs";

/** Left out by --short. They start the same agents as the rest, on further layouts of a project. */
const FURTHER_LAYOUTS = /agents.(no-harm|once|packages|references|servers|settings|status)\.test\.mjs$/;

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

/** @type {Record<string, { folder: string, filesAtOnce?: number, downloads?: boolean, runFirst?: () => unknown }>} */
const SUITES = {
  main: {
    folder: "tests",
    // Node's default leaves a core free, which on two is half.
    filesAtOnce: availableParallelism(),
    runFirst: () =>
      run("cargo", ["test", "-p", "cross-pollinate-core", "--features", "services"], { stdio: "inherit" }),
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
function testFilesIn(folder) {
  const others = Object.values(SUITES).flatMap((suite) => (suite.folder.startsWith(`${folder}/`) ? suite.folder : []));
  const files = readdirSync(join(root, folder), { encoding: "utf8", recursive: true })
    .filter((name) => name.endsWith(".test.mjs"))
    .map((name) => join(folder, name))
    .filter((file) => !others.some((other) => file.startsWith(join(other, sep))))
    .sort();
  if (files.length === 0) throw new ScriptError(`${folder} holds no *.test.mjs file`);
  return files;
}

await main(async () => {
  const [name = "", ...given] = process.argv.slice(2);
  const flags = given.filter((flag) => flag !== "--short");
  const suite = SUITES[name];
  if (!suite) throw new ScriptError(`name a suite: ${Object.keys(SUITES).join(", ")}`);
  if (flags.includes("--install-only")) return void (await suite.runFirst?.());
  const all = testFilesIn(suite.folder);
  const leftOut = all.filter((file) => given.includes("--short") && FURTHER_LAYOUTS.test(file));
  const files = all.filter((file) => !leftOut.includes(file));
  if (leftOut.length > 0) console.error(`Left out by --short: ${leftOut.join(" ")}`);
  await buildPackage();
  await suite.runFirst?.();
  // With it Node parses every root certificate as it starts, which takes longer than most runs of the program.
  if (!suite.downloads) delete process.env.NODE_EXTRA_CA_CERTS;
  const concurrency = suite.filesAtOnce ? [`--test-concurrency=${suite.filesAtOnce}`] : [];
  run(process.execPath, ["--test", "--test-reporter=spec", ...concurrency, ...flags, ...files], { stdio: "inherit" });
});
