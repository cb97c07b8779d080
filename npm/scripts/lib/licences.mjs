// The notices that the licences of bundled packages ask for.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ScriptError } from "./commands.mjs";
import { root } from "./paths.mjs";

/**
 * @param {string[]} inputs the files that went into a bundle
 * @returns {string} a comment for each package among them
 */
export function noticesFor(inputs) {
  const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = [...packages].sort().map((folder) => {
    const name = folder.replace(/^.*node_modules\//, "");
    return `/*! ${name}\n\n${licenceIn(join(root, folder))}\n*/\n`;
  });
  return notices.join("");
}

/**
 * @param {string} folder
 * @returns {string}
 */
function licenceIn(folder) {
  const name = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (name) return readFileSync(join(folder, name), "utf8").trim();
  const { name: id, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  if (!["MIT", "ISC"].includes(license)) throw new ScriptError(`${folder} holds no licence file`);
  return noticeWithoutFile(id, license);
}

/** @type {(name: string, licence: string) => string} for a package that only names its licence */
export const noticeWithoutFile = (name, licence) =>
  `Copyright (c) the authors of ${name}, under the ${licence} licence: https://opensource.org/license/${licence}`;
