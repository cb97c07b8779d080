// `npm run lint [-- CHECK...]`: runs every static check, or the named ones, and lists those that failed.

import { copyFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { main, run, ScriptError, succeeds } from "./lib/commands.mjs";
import { binCommand, ensureDependencies } from "./lib/dependencies.mjs";
import { checkCoreLayers, checkProgramLayers } from "./lib/layers.mjs";
import { executableName, root } from "./lib/paths.mjs";
import { requireRust, WASM_TARGET, wasmToolchain } from "./lib/rust.mjs";
import { checkNothingFetchesByName } from "./release/names.mjs";
import { checkVersions } from "./release/versions.mjs";
import { checkLocks, install } from "./tools/install.mjs";
import { pythonProgram } from "./tools/programs.mjs";

const WORKFLOWS = ".github/workflows";
const PYTHON_FILES = ["tests/tools/probe-agent", "tests/tools/probing", "tests/tools/in-terminal"];
const CLIPPY_FLAGS = ["--all-targets", "--all-features", "--", "-D", "warnings"];

/**
 * Runs a cargo subcommand that a minimal rustup profile lacks.
 * @param {string} component
 * @param {[string, ...string[]]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {void}
 */
function cargoComponent(component, args, env) {
  requireRust();
  if (!succeeds("cargo", [args[0], "--version"], { env })) run("rustup", ["component", "add", component]);
  run("cargo", args, { env });
}

/** @type {Record<string, () => void>} */
const CHECKS = {
  layers: () => {
    checkCoreLayers();
    checkProgramLayers();
  },
  versions: checkVersions,
  locks: checkLocks,
  names: checkNothingFetchesByName,
  actionlint: () => {
    const workflows = readdirSync(join(root, WORKFLOWS)).map((name) => join(WORKFLOWS, name));
    // Without the two programs that it would use where they happen to be installed.
    run(join(install("actionlint"), "bin", executableName("actionlint")), ["-shellcheck=", "-pyflakes=", ...workflows]);
  },
  rustfmt: () => cargoComponent("rustfmt", ["fmt", "--all", "--check"]),
  clippy: () => cargoComponent("clippy", ["clippy", "--workspace", ...CLIPPY_FLAGS]),
  "clippy-wasm": () => {
    const target = ["-p", "cross-pollinate-wasm", "--target", WASM_TARGET];
    const { env } = wasmToolchain();
    cargoComponent("clippy", ["clippy", ...target, ...CLIPPY_FLAGS], env);
    // The drop-in's module, where code that only a feature uses would be dead.
    cargoComponent("clippy", ["clippy", ...target, "--", "-D", "warnings"], env);
  },
  // Without libFuzzer's C++, and on the workspace's versions, so that what clippy compiled is used again.
  fuzz: () => {
    copyFileSync(join(root, "Cargo.lock"), join(root, "core/fuzz/Cargo.lock"));
    const env = { ...process.env, CARGO_TARGET_DIR: resolve(root, process.env.CARGO_TARGET_DIR || "target") };
    const manifest = ["--manifest-path", "core/fuzz/Cargo.toml"];
    cargoComponent("rustfmt", ["fmt", ...manifest, "--check"]);
    cargoComponent("clippy", ["clippy", ...manifest, "--no-default-features", "--", "-D", "warnings"], env);
  },
  biome: () => run(...binCommand("@biomejs/biome", "biome", ["ci", "--error-on-warnings"])),
  tsc: () => {
    for (const project of [".", "npm/dashboard", "npm/editor", "npm/preview"])
      run(...binCommand("typescript", "tsc", ["--project", project]));
  },
  ruff: () => {
    const ruff = pythonProgram("ruff");
    run(ruff, ["check", "--no-cache", ...PYTHON_FILES]);
    run(ruff, ["format", "--no-cache", "--check", ...PYTHON_FILES]);
  },
};

await main(() => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS);
  const failed = [];
  ensureDependencies();
  for (const name of names) {
    const check = CHECKS[name];
    if (!check) throw new ScriptError(`${name} is not one of: ${Object.keys(CHECKS).join(", ")}`);
    console.error(`Checking with ${name}`);
    try {
      check();
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      console.error(error.message);
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new ScriptError(`failed checks: ${failed.join(", ")}`);
});
