// Runs other programs. Their output goes to stderr unless asked otherwise, since stdout belongs to the product.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { basename, delimiter, dirname, join } from "node:path";
import { root } from "./paths.mjs";

/** @typedef {import("node:child_process").SpawnSyncOptions} SpawnOptions */

/** A failure whose message says it all, so it is printed without a stack trace. */
export class ScriptError extends Error {}

/**
 * Runs a script's body, and turns a `ScriptError` into a message and exit code 1.
 * @param {() => void | Promise<void>} body
 * @returns {Promise<void>}
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}

/**
 * Runs a program in the checkout, and throws unless it succeeds.
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnOptions} [options]
 * @returns {string} its stdout, if `options.stdio` pipes that
 */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: root, stdio: ["ignore", 2, 2], maxBuffer: Infinity, ...options });
  if (result.error) throw new ScriptError(`cannot run ${program}: ${result.error.message}`);
  if (result.status !== 0) {
    throw new ScriptError(`\`${[program, ...args].join(" ")}\` failed (${result.signal ?? `exit ${result.status}`})`);
  }
  return result.stdout?.toString() ?? "";
}

/**
 * Runs another of these scripts while `work` goes on, and waits for both.
 * @param {[string, ...string[]]} script its name in npm/scripts, and its arguments
 * @param {() => unknown} work
 * @returns {Promise<void>}
 */
export async function alongside([name, ...args], work) {
  const child = spawn(process.execPath, [join(root, "npm/scripts", name), ...args], { stdio: ["ignore", 2, 2] });
  const ended = once(child, "exit");
  try {
    await work();
  } finally {
    await ended;
  }
  if (child.exitCode !== 0) throw new ScriptError(`${name} failed`);
}

/** @type {(program: string, args: string[]) => string} */
export const outputOf = (program, args) => run(program, args, { stdio: ["ignore", "pipe", 2] });

/** @type {(program: string, args: string[], options?: SpawnOptions) => boolean} */
export const succeeds = (program, args, options = {}) =>
  spawnSync(program, args, { cwd: root, stdio: "ignore", ...options }).status === 0;

/**
 * The program and arguments that run npm. On Windows `npm` is a batch file, which only a shell could start.
 * @param {string[]} args
 * @returns {[string, string[]]}
 */
export function npmCommand(args) {
  const caller = process.env.npm_execpath;
  if (caller && basename(caller) === "npm-cli.js") return [process.execPath, [caller, ...args]];
  if (process.platform !== "win32") return ["npm", args];
  return [process.execPath, [join(dirname(process.execPath), "node_modules/npm/bin/npm-cli.js"), ...args]];
}

/**
 * A copy of the environment with another `PATH`. Windows spells the name `Path`, and must not get both.
 * @param {(string | undefined)[]} folders
 * @returns {NodeJS.ProcessEnv}
 */
export function environmentWithPath(folders) {
  const others = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== "PATH");
  return { ...Object.fromEntries(others), PATH: folders.filter(Boolean).join(delimiter) };
}
