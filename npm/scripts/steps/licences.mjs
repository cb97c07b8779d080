// The notices that the licences of the Rust crates in the engines ask for. Bundled npm packages carry their own.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { outputOf, ScriptError } from "../lib/commands.mjs";
import { compileOnce } from "../lib/engine-cache.mjs";
import { replaceFile } from "../lib/files.mjs";
import { noticeWithoutFile } from "../lib/licences.mjs";
import { distDir, root } from "../lib/paths.mjs";
import { whenStale } from "../lib/stamps.mjs";

/** @typedef {{ name: string, version: string, license: string, source: string | null, manifest_path: string }} Crate */

export const LICENCES_NAME = "engine-licences.txt";
export const licencesFile = join(distDir, LICENCES_NAME);

const COPYRIGHT_LINE = /^Copyright (\(c\)|©|\d).*\n/gim;

const HEADING = "The engine of cross-pollinate is compiled from these Rust crates, besides its own code.\n";

/** @returns {Promise<void>} */
export function buildLicences() {
  const outputs = [licencesFile, join(root, "npm/plugin/scripts", LICENCES_NAME)];
  return whenStale({ name: "the licence notices", inputs: ["Cargo.lock"], outputs }, () => {
    const inputs = ["Cargo.lock", "npm/scripts/steps/licences.mjs", "npm/scripts/lib/licences.mjs"];
    // Cached with the engines, since cargo would download every crate for it.
    const { text } = compileOnce({ name: "licences", inputs, env: process.env }, () => ({ text: allNotices() }));
    for (const file of outputs) replaceFile(file, text);
  });
}

/** @returns {string} each wording once, under the crates that share it and their lines of copyright */
function allNotices() {
  /** @type {Map<string, { crates: string[], terms: string }>} */
  const byWording = new Map();
  for (const crate of linkedCrates()) {
    const notice = noticeOf(crate);
    const terms = notice.replace(COPYRIGHT_LINE, "").trim();
    const wording = terms.replace(/\s+/g, " ");
    const group = byWording.get(wording) ?? { crates: [], terms };
    group.crates.push(`==== ${crate.name} ${crate.version}\n`, ...(notice.match(COPYRIGHT_LINE) ?? []));
    byWording.set(wording, group);
  }
  return [HEADING, ...[...byWording.values()].map(({ crates, terms }) => `${crates.join("")}\n${terms}\n`)].join("\n");
}

/** @returns {Crate[]} those of every platform, so that the file is the same wherever it is built */
function linkedCrates() {
  const bindings = ["--package=cross-pollinate-node", "--package=cross-pollinate-wasm"];
  const flags = ["--locked", "--edges=normal,no-proc-macro", "--target=all", "--prefix=none"];
  const linked = new Set(outputOf("cargo", ["tree", ...bindings, ...flags]).match(/^\S+ v\S+/gm));
  /** @type {Crate[]} */
  const crates = JSON.parse(outputOf("cargo", ["metadata", "--locked", "--format-version=1"])).packages;
  return crates.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`));
}

/**
 * Where a crate offers a choice that includes MIT, we take that.
 * @param {Crate} crate
 * @returns {string}
 */
function noticeOf({ name, license, manifest_path }) {
  const folder = dirname(manifest_path);
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  const chosen = files.some((file) => /mit/i.test(file)) ? files.filter((file) => /mit|unicode/i.test(file)) : files;
  const texts = chosen.sort().map((file) => readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n").trim());
  if (texts.length > 0) return texts.join("\n\n");
  if (!/\bMIT\b/.test(license)) throw new ScriptError(`the crate ${name} holds no licence file`);
  return noticeWithoutFile(name, "MIT");
}
