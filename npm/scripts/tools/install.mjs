// Installs a tool of the table into the tool cache, once, from its lock.

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { ScriptError } from "../lib/commands.mjs";
import { replaceFile } from "../lib/files.mjs";
import { root, toolCache } from "../lib/paths.mjs";
import { MANAGERS } from "./managers.mjs";
import { TOOLS } from "./table.mjs";

/** @typedef {import("./table.mjs").ToolName} ToolName */

const PLATFORM = `${process.platform}-${process.arch}`;

/** A copy of the lock, written last, so that an interrupted install lacks it. */
const RECEIPT = ".installed-from";

/** @type {(name: ToolName) => import("./table.mjs").Tool} */
const toolOf = (name) => TOOLS[name];

/** @type {(file: string) => string | undefined} */
const textOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").replaceAll("\r\n", "\n") : undefined);

/** @type {(name: ToolName) => string} */
function lockFileOf(name) {
  const { from, perPlatform = from !== "npm" } = toolOf(name);
  return join(root, "npm/locks", `${name}${perPlatform ? `.${PLATFORM}` : ""}.${MANAGERS[from].extension}`);
}

/** @type {(name: ToolName) => string | undefined} the lock, if it has the table's versions */
function currentLock(name) {
  const [{ from, versions }, lock] = [toolOf(name), textOf(lockFileOf(name))];
  return lock && Object.entries(versions).every((pin) => MANAGERS[from].pins(lock, ...pin)) ? lock : undefined;
}

/** @type {(name: ToolName) => boolean} */
export function isInstalled(name) {
  const lock = currentLock(name);
  return lock !== undefined && textOf(join(toolCache, name, RECEIPT)) === lock;
}

/**
 * A lock that is missing, or behind the table, is made first.
 * @param {ToolName} name
 * @returns {string} its prefix
 */
export function install(name) {
  const [tool, prefix, lockFile] = [toolOf(name), join(toolCache, name), lockFileOf(name)];
  if (isInstalled(name)) return prefix;
  const [manager, job] = [MANAGERS[tool.from], { tool, prefix, install }];
  console.error(`Installing ${name} into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  try {
    if (!currentLock(name)) {
      replaceFile(lockFile, manager.lock(job));
      console.error(`Wrote ${relative(root, lockFile)}. Commit it.`);
    }
    manager.install(job, lockFile);
  } catch (error) {
    throw error instanceof ScriptError ? new ScriptError(`cannot install ${name}: ${error.message}`) : error;
  }
  writeFileSync(join(prefix, RECEIPT), currentLock(name) ?? "");
  return prefix;
}

/** @type {(name: ToolName) => string | undefined} for a tool that the build can do without */
export function tryInstall(name) {
  try {
    return install(name);
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    console.error(error.message);
    return undefined;
  }
}

/**
 * Every tool is locked for the platform that the checks run on. On another, the locks that exist must be current.
 * @returns {void}
 */
export function checkLocks() {
  const stale = /** @type {ToolName[]} */ (Object.keys(TOOLS)).filter(
    (name) => !currentLock(name) && (PLATFORM === "linux-x64" || existsSync(lockFileOf(name))),
  );
  if (stale.length > 0)
    throw new ScriptError(`these locks are behind the table. Run: npm run tools -- ${stale.join(" ")}`);
}
