import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf, replaceFile } from "./files.mjs";
import { buildDir } from "./paths.mjs";

/** @typedef {{ name: string, inputs: string[], outputs: string[], settings?: unknown }} Step */

/** @type {(step: Step) => string} */
const stampFileOf = ({ name }) => join(buildDir, "stamps", name.replaceAll(/\W+/g, "-"));

/** @type {(step: Step) => string} */
const causeOf = ({ inputs, settings = [] }) => `${digestOf([...inputs, "npm/scripts"])} ${JSON.stringify(settings)}`;

/**
 * Whether its inputs, these scripts and its outputs all have the bytes that they had after its last run.
 * Checking the outputs too is what catches a deleted file, or a full bundle replaced by one without wasm.
 * @param {Step} step
 * @returns {boolean}
 */
export function isFresh(step) {
  const file = stampFileOf(step);
  return existsSync(file) && readFileSync(file, "utf8") === `${causeOf(step)} ${digestOf(step.outputs)}`;
}

/**
 * @param {Step} step
 * @param {() => void | Promise<void>} build
 * @returns {Promise<void>}
 */
export async function whenStale(step, build) {
  if (isFresh(step)) return;
  const cause = causeOf(step);
  console.error(`Building ${step.name}`);
  await build();
  replaceFile(stampFileOf(step), `${cause} ${digestOf(step.outputs)}`);
}
