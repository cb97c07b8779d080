// The programs that are timed: how each gets its copy of a project, and its command line.

import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { BUNDLE_NAME, START_NAME } from "../../npm/scripts/lib/paths.mjs";
import { install } from "../../npm/scripts/tools/install.mjs";
import { makeProject, writeFiles } from "../support/project.mjs";

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string[]} args for Node
 * @property {string} [engine] only ours have one
 * @property {(from: string, to: string) => void} setUp fills an empty folder from a project
 */

export const ADDON = "Addon";
export const WASM = "Lone wasm file";

const RULER_SOURCES = {
  ".claude/rules": ".ruler",
  ".claude/skills": ".ruler/skills",
  ".claude/agents": ".ruler/agents",
  ".mcp.json": ".ruler/mcp.json",
};

/** @type {Tool["setUp"]} */
const copy = (from, to) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });

/** @type {Tool["setUp"]} */
function copyForRuler(from, to) {
  writeFiles(to, { ".ruler/ruler.toml": 'default_agents = ["claude","cursor","codex","copilot","opencode"]\n' });
  for (const [source, target] of Object.entries(RULER_SOURCES)) {
    if (existsSync(join(from, source)))
      cpSync(join(from, source), join(to, target), { recursive: true, dereference: true });
  }
}

/** @type {(dist: string) => Tool[]} */
export function ourTools(dist) {
  const loneFile = join(makeProject(), BUNDLE_NAME);
  cpSync(join(dist, BUNDLE_NAME), loneFile);
  return [
    { name: ADDON, args: [join(dist, START_NAME), "--write"], engine: "native", setUp: copy },
    { name: WASM, args: [loneFile, "--write"], engine: "wasm", setUp: copy },
  ];
}

/** @returns {Tool[]} */
export function peerTools() {
  const bins = join(install("peers"), "node_modules/.bin");
  const convert = ["convert", "--from", "claudecode", "--to", "cursor,codexcli,copilot,opencode"];
  const features = ["--features", "rules,mcp,subagents,commands,skills,hooks"];
  return [
    { name: "rulesync", args: [join(bins, "rulesync"), ...convert, ...features], setUp: copy },
    { name: "ruler", args: [join(bins, "ruler"), "apply", "--local-only", "--subagents"], setUp: copyForRuler },
  ];
}
