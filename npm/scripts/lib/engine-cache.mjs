// Keeps compiled engines in the tool cache, so that another clone of the same sources need not compile them again.
// npm makes such a clone for every install from git.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { gunzipSync, gzipSync } from "node:zlib";
import { run } from "./commands.mjs";
import { digestOf, replaceFile } from "./files.mjs";
import { root, toolCache } from "./paths.mjs";

/**
 * @typedef {object} Engine
 * @property {string} name tells apart engines that have the same inputs
 * @property {string[]} inputs its sources, and the script that compiles them
 * @property {NodeJS.ProcessEnv} env chooses the Rust toolchain and its settings
 */

/** Each has one or two megabytes, and a full build makes three. */
export const KEPT_ENGINES = 24;

const folder = join(toolCache, "engines");

/** The variables that can change what is compiled. Not those that say where, or with how many jobs. */
const COMPILER_SETTING =
  /^(CARGO_PROFILE_(RELEASE|ADDON)_.+|CARGO_TARGET_.+_LINKER|CARGO_BUILD_TARGET|.*RUSTFLAGS|.*RUSTC.*|.+_DEPLOYMENT_TARGET)$/;

/** @type {(env: NodeJS.ProcessEnv) => unknown[]} */
export const compilerSettings = (env) =>
  Object.entries(env)
    .filter(([variable]) => COMPILER_SETTING.test(variable))
    .sort();

/**
 * What `compile` returns, or what it returned for the same engine before.
 * @template {object} Compiled
 * @param {Engine} engine
 * @param {() => Compiled} compile
 * @returns {Compiled}
 */
export function compileOnce(engine, compile) {
  const key = keyOf(engine);
  const entry = join(folder, key);
  const cached = load(entry);
  if (cached) {
    console.error(`Reusing ${entry}`);
    return /** @type {Compiled} */ (cached);
  }
  const compiled = compile();
  // A source that was saved meanwhile may be in the result or not.
  if (keyOf(engine) === key) store(entry, compiled);
  return compiled;
}

/**
 * @param {Engine} engine
 * @returns {string}
 */
function keyOf({ name, inputs, env }) {
  const report = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport());
  const facts = [
    name,
    digestOf([...inputs, "npm/scripts/lib/rust.mjs", "npm/scripts/lib/engine-cache.mjs"]),
    [process.platform, process.arch, report.header.glibcVersionRuntime],
    run(env.RUSTC || "rustc", ["--version", "--verbose"], { env, stdio: ["ignore", "pipe", 2] }),
    compilerSettings(env),
    cargoConfigs(env),
  ];
  return createHash("sha256").update(JSON.stringify(facts)).digest("hex");
}

/**
 * The distinct texts of the settings files that cargo reads: in the checkout, in each folder above, and in its home.
 * @param {NodeJS.ProcessEnv} env
 * @returns {string[]}
 */
function cargoConfigs(env) {
  const ancestors = [root];
  for (let path = root; path !== dirname(path); path = dirname(path)) ancestors.push(dirname(path));
  const texts = [...ancestors.map((path) => join(path, ".cargo")), env.CARGO_HOME || join(homedir(), ".cargo")]
    .flatMap((path) => [join(path, "config"), join(path, "config.toml")])
    .filter((file) => existsSync(file))
    .map((file) => readFileSync(file, "utf8"));
  return [...new Set(texts)];
}

/**
 * @param {string} entry
 * @returns {object | undefined} nothing if the entry is absent, was just pruned, or fails gzip's checksum
 */
function load(entry) {
  try {
    const compiled = deserialize(gunzipSync(readFileSync(entry)));
    utimesSync(entry, new Date(), new Date());
    return compiled;
  } catch {
    return undefined;
  }
}

/**
 * An entry is one file that is renamed into place, so builds that run at once need no lock.
 * @param {string} entry
 * @param {object} compiled
 * @returns {void}
 */
function store(entry, compiled) {
  try {
    replaceFile(entry, gzipSync(serialize(compiled)));
    const newestFirst = readdirSync(folder)
      .map((name) => join(folder, name))
      .map((file) => ({ file, used: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .sort((a, b) => b.used - a.used);
    for (const { file } of newestFirst.slice(KEPT_ENGINES)) rmSync(file, { force: true });
  } catch (error) {
    console.error(`The engine is built, but not cached: ${/** @type {Error} */ (error).message}`);
  }
}
