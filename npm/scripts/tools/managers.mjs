// How each package manager locks a tool and installs it from that lock. No lock names a registry, so any mirror serves.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { npmCommand, outputOf, run, ScriptError, succeeds } from "../lib/commands.mjs";
import { LOCAL_INSTALL_FLAGS } from "../lib/dependencies.mjs";
import { pythonProgram } from "./programs.mjs";

/**
 * @typedef {import("./table.mjs").Tool} Tool
 * @typedef {{ tool: Tool, prefix: string, install: (name: "python") => string }} Job `prefix` is where the tool goes
 * @typedef {object} Manager
 * @property {string} extension
 * @property {(lock: string, name: string, version: string) => boolean} pins
 * @property {(job: Job) => string} lock
 * @property {(job: Job, lockFile: string) => void} install
 */

/** @type {(job: Job, args: string[]) => void} */
function runNpm({ tool, prefix }, args) {
  writeFileSync(join(prefix, "package.json"), JSON.stringify({ name: "tool", dependencies: tool.versions }));
  run(
    ...npmCommand([
      "install",
      ...args,
      "--loglevel=error",
      "--prefix",
      prefix,
      ...LOCAL_INSTALL_FLAGS,
      ...(tool.flags ?? []),
    ]),
  );
}

/** @type {Manager} */
const npm = {
  extension: "json",
  pins: (lock, name, version) => JSON.parse(lock).packages[""].dependencies[name] === version,
  lock(job) {
    mkdirSync(job.prefix, { recursive: true });
    runNpm(job, ["--package-lock-only", "--omit-lockfile-registry-resolved"]);
    return readFileSync(join(job.prefix, "package-lock.json"), "utf8");
  },
  install(job, lockFile) {
    mkdirSync(job.prefix, { recursive: true });
    writeFileSync(join(job.prefix, "package-lock.json"), readFileSync(lockFile));
    // Not `npm ci`, which refuses a lock made on a mirror that lacks the optional packages of other systems.
    runNpm(job, []);
  },
};

/** @type {(prefix: string, args: string[]) => string} */
function condaCreate(prefix, args) {
  // `conda` is often a shell function or a batch file; CONDA_EXE is the program behind it.
  const client = ["micromamba", "mamba", process.env.CONDA_EXE || "conda"].find((name) =>
    succeeds(name, ["--version"]),
  );
  if (!client) throw new ScriptError("it comes from conda-forge. Put micromamba, mamba or conda on PATH.");
  const channel = ["--override-channels", "--channel", "conda-forge"];
  return outputOf(client, ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...args]);
}

/** @type {Manager} */
const conda = {
  extension: "txt",
  pins: (lock, name, version) => lock.split("\n").some((line) => line.startsWith(`${name}=${version}=`)),
  lock({ tool, prefix }) {
    const specs = Object.entries(tool.versions).map(([name, version]) => `${name}==${version}`);
    /** @type {{ name: string, version: string, build_string: string }[]} */
    const packages = JSON.parse(condaCreate(prefix, ["--dry-run", "--json", ...specs])).actions.LINK;
    const lines = packages.map(({ name, version, build_string }) => `${name}=${version}=${build_string}\n`);
    return lines.sort().join("");
  },
  install: ({ prefix }, lockFile) => void condaCreate(prefix, ["--file", lockFile]),
};

/** @type {(job: Job) => string[]} */
const withPython = ({ install }) => ["--python", join(install("python"), "bin/python")];

/** @type {Manager} */
const pypi = {
  extension: "txt",
  pins: (lock, name, version) => lock.split("\n").includes(`${name}==${version}`),
  lock(job) {
    const input = Object.entries(job.tool.versions).map(([name, version]) => `${name}==${version}\n`);
    const args = ["pip", "compile", "-", "--no-header", "--no-annotate", ...withPython(job)];
    return run(pythonProgram("uv"), args, { input: input.join(""), stdio: ["pipe", "pipe", 2] });
  },
  install(job, lockFile) {
    run(pythonProgram("uv"), ["venv", "--quiet", ...withPython(job), job.prefix]);
    run(pythonProgram("uv"), ["pip", "sync", "--quiet", "--python", job.prefix, lockFile]);
  },
};

export const MANAGERS = { npm, conda, pypi };
