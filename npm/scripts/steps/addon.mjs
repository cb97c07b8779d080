import { readFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf, ScriptError } from "../lib/commands.mjs";
import { compileOnce, compilerSettings } from "../lib/engine-cache.mjs";
import { replaceFile } from "../lib/files.mjs";
import { buildDir } from "../lib/paths.mjs";
import { RUST_SOURCES, requireRust, withoutLocalPaths } from "../lib/rust.mjs";
import { isFresh, whenStale } from "../lib/stamps.mjs";

export const addonFile = join(buildDir, "addon", `${process.platform}-${process.arch}.node`);

const PACKAGE = "--package=cross-pollinate-node";

const SHIPPED = {
  name: "the addon",
  inputs: RUST_SOURCES,
  outputs: [addonFile],
  settings: compilerSettings(process.env),
};

/** With both packages, cargo picks one set of features for the core's tests and the addon, and compiles the core once. */
export const CORE_TESTS = ["--profile=quick", "--package=cross-pollinate-core", "--package=cross-pollinate-node"];

/** @type {() => boolean} */
export const hasShippedAddon = () => isFresh(SHIPPED);

/**
 * Compiles the N-API engine.
 * @returns {Promise<void>}
 */
export function buildAddon() {
  return whenStale(SHIPPED, () => {
    requireRust();
    const engine = { name: "addon", inputs: [...RUST_SOURCES, "npm/scripts/steps/addon.mjs"], env: process.env };
    replaceFile(addonFile, compileOnce(engine, compileToShip));
  });
}

/**
 * The same without optimisation, which takes a fraction of the time. Each of the two sees when the file is not its own.
 * @param {{ withCoreTests?: boolean }} [options]
 * @returns {Promise<void>}
 */
export function buildQuickAddon({ withCoreTests } = {}) {
  return whenStale({ name: "the unoptimised addon", inputs: RUST_SOURCES, outputs: [addonFile] }, () => {
    requireRust();
    replaceFile(addonFile, compile(withCoreTests ? [...CORE_TESTS, "--lib", "--tests"] : ["--profile=quick", PACKAGE]));
  });
}

/** @returns {Buffer} */
function compileToShip() {
  const flags = withoutLocalPaths(process.env);
  // Apple's linker would store the library's absolute path as its name.
  if (process.platform === "darwin") flags.push("-Clink-arg=-Wl,-install_name,@rpath/cross-pollinate.node");
  return compile(["--profile=addon", PACKAGE, `--config=build.rustflags=${JSON.stringify(flags)}`]);
}

/**
 * @param {string[]} settings
 * @returns {Buffer}
 */
function compile(settings) {
  const args = ["build", "--locked", ...settings];
  return readFileSync(libraryIn(outputOf("cargo", [...args, "--message-format=json-render-diagnostics"])));
}

/**
 * Cargo is asked for the library, as its name depends on the platform and its folder on the user's settings.
 * @param {string} cargoMessages one JSON object per line
 * @returns {string}
 */
function libraryIn(cargoMessages) {
  /** @type {{ target?: { name: string }, filenames?: string[] }[]} */
  const messages = cargoMessages
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
  const library = messages
    .filter((message) => message.target?.name === "cross_pollinate_node")
    .flatMap((message) => message.filenames ?? [])
    .find((file) => /\.(so|dylib|dll)$/.test(file));
  if (!library) throw new ScriptError("cargo reported no shared library for cross-pollinate-node");
  return library;
}
