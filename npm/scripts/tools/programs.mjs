// The programs that need no lock of ours.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { run, ScriptError, succeeds } from "../lib/commands.mjs";
import { executableName, toolCache } from "../lib/paths.mjs";
import { PYTHON_PROGRAMS, WASM_PACK_VERSION } from "./table.mjs";

/**
 * For a machine without conda. The crate brings its own lock.
 * @param {NodeJS.ProcessEnv} env chooses the Rust toolchain
 * @returns {string} the folder that holds the program
 */
export function compiledWasmPack(env) {
  const prefix = join(toolCache, `wasm-pack-${WASM_PACK_VERSION}`);
  if (!existsSync(join(prefix, "bin", executableName("wasm-pack")))) {
    console.error(`Compiling wasm-pack ${WASM_PACK_VERSION} into ${prefix} (once; takes a few minutes)`);
    // A debug build compiles in a fraction of the time, and is fast enough for one small module.
    const args = ["install", "wasm-pack", "--version", WASM_PACK_VERSION, "--locked", "--debug", "--root", prefix];
    run("cargo", args, { env: { ...env, CARGO_TARGET_DIR: undefined, CARGO_PROFILE_DEV_DEBUG: "0" } });
  }
  return join(prefix, "bin");
}

/**
 * @param {keyof typeof PYTHON_PROGRAMS} name
 * @returns {string} the program
 */
export function pythonProgram(name) {
  const version = PYTHON_PROGRAMS[name];
  const venv = join(toolCache, `${name}-${version}`);
  const bin = join(venv, process.platform === "win32" ? "Scripts" : "bin");
  const program = join(bin, executableName(name));
  if (!existsSync(program)) {
    const python = ["python3", "python"].find((candidate) => succeeds(candidate, ["--version"]));
    if (!python) throw new ScriptError(`${name} needs Python 3. Install it and run this again.`);
    console.error(`Installing ${name} ${version} into ${venv}`);
    run(python, ["-m", "venv", "--clear", venv]);
    run(join(bin, executableName("pip")), ["install", "--quiet", "--disable-pip-version-check", `${name}==${version}`]);
  }
  return program;
}
