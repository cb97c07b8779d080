// Finds the Rust toolchains: the user's own for the addon, and one with the wasm target.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { isInstalled, tryInstall } from "../tools/install.mjs";
import { CONDA_RUST_VERSION } from "../tools/table.mjs";
import { environmentWithPath, outputOf, run, ScriptError, succeeds } from "./commands.mjs";
import { digestOf } from "./files.mjs";
import { root } from "./paths.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** What the engines are compiled from. The core's tests and examples are left out, so editing one rebuilds nothing. */
export const RUST_SOURCES = [
  "Cargo.toml",
  "Cargo.lock",
  "core/Cargo.toml",
  "core/build.rs",
  "core/src",
  // The hook runtime, which the core holds as text.
  "npm/src/guard",
  "npm/scripts/build-guard.mjs",
  "package-lock.json",
  "bindings-node",
  "bindings-wasm",
];

/**
 * Goes into the addon's file name, so that a bundle never loads one from another build.
 * @returns {string}
 */
export const coreBuildId = () => digestOf(RUST_SOURCES).slice(0, 12);

const NO_WASM_TARGET = `the wasm engine needs Rust's ${WASM_TARGET} target, and neither rustup nor conda could supply it.
Do one of these, then run the command again:
  - install rustup (https://rustup.rs) and run: rustup target add ${WASM_TARGET}
  - put micromamba, mamba or conda on PATH; the build then takes Rust ${CONDA_RUST_VERSION} from conda-forge
\`npm start\` works without it.`;

/** @returns {void} */
export function requireRust() {
  if (!succeeds("cargo", ["--version"])) {
    throw new ScriptError("cargo was not found. Install Rust (https://rustup.rs) and run the command again.");
  }
}

/**
 * Flags that keep the builder's folders out of an engine, so that every checkout gives the same bytes.
 * @param {NodeJS.ProcessEnv} env chooses the toolchain
 * @returns {string[]}
 */
export function withoutLocalPaths(env) {
  const folders = {
    cargo: env.CARGO_HOME || join(homedir(), ".cargo"),
    rust: run("rustc", ["--print", "sysroot"], { env, stdio: ["ignore", "pipe", 2] }).trim(),
    target: resolve(root, env.CARGO_TARGET_DIR || "target"),
  };
  return Object.entries(folders).map(([name, folder]) => `--remap-path-prefix=${folder}=/${name}`);
}

/**
 * A toolchain that can compile for wasm, installed if need be. The one from conda brings wasm-pack and wasm-opt.
 * @returns {{ fromConda: boolean, env: NodeJS.ProcessEnv }}
 */
export function wasmToolchain() {
  requireRust();
  // Its own target folder, because two compilers in one folder rebuild each other's artefacts.
  const CARGO_TARGET_DIR = resolve(root, process.env.CARGO_TARGET_DIR || "target", "wasm");
  const own = { fromConda: false, env: { ...environmentWithPath([process.env.PATH]), CARGO_TARGET_DIR } };
  if (!isInstalled("rust-for-wasm") && (hasWasmTarget() || addWasmTarget())) return own;

  const prefix = tryInstall("rust-for-wasm");
  if (!prefix) throw new ScriptError(NO_WASM_TARGET);
  const env = environmentWithPath([join(prefix, "bin"), join(prefix, "Library/bin"), process.env.PATH]);
  return { fromConda: true, env: { ...env, CARGO_TARGET_DIR } };
}

/** @returns {boolean} */
function hasWasmTarget() {
  return existsSync(outputOf("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]).trim());
}

/** @returns {boolean} */
function addWasmTarget() {
  console.error(`Trying: rustup target add ${WASM_TARGET}`);
  // Checked again, since the rustc on PATH may not be rustup's.
  return succeeds("rustup", ["target", "add", WASM_TARGET]) && hasWasmTarget();
}
