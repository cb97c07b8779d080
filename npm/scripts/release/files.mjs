// The files of a release, from the built package.

import { createHash } from "node:crypto";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { npmCommand, run } from "../lib/commands.mjs";
import { installedVersion, LOCAL_INSTALL_FLAGS } from "../lib/dependencies.mjs";
import { bundleFile } from "../lib/esbuild.mjs";
import { replaceFile } from "../lib/files.mjs";
import { BUNDLE_NAME, distDir, root } from "../lib/paths.mjs";
import { buildEditor } from "../steps/editor.mjs";
import { LICENCES_NAME, licencesFile } from "../steps/licences.mjs";
import { wasmModuleFile } from "../steps/wasm.mjs";
import { refuseLocalPaths } from "./local-paths.mjs";
import { unzip, zip } from "./zip.mjs";

/** @typedef {import("./zip.mjs").Files} Files */

/**
 * Replaces `folder` with the release, unless a file holds a path of this machine.
 * @param {string} folder
 * @returns {Promise<string[]>} the files
 */
export async function writeRelease(folder) {
  rmSync(folder, { recursive: true, force: true });

  const version = installedVersion(root);
  const tarball = pack();
  const dropIn = readFileSync(join(distDir, BUNDLE_NAME));
  const extension = readFileSync(await buildEditor());
  const plugin = licensedFolder("npm/plugin", "cross-pollinate-plugin");
  const preview = licensedFolder("npm/dist/preview", "cross-pollinate-preview");
  refuseLocalPaths({
    "the tarball": gunzipSync(tarball),
    "the wasm in the drop-in": await embeddedWasm(),
    ...(await unzip(extension)),
    ...plugin,
    ...preview,
  });

  const files = {
    [`cross-pollinate-${version}.tgz`]: tarball,
    [BUNDLE_NAME]: dropIn,
    [`${BUNDLE_NAME}.sha256`]: `${createHash("sha256").update(dropIn).digest("hex")}  ${BUNDLE_NAME}\n`,
    [LICENCES_NAME]: readFileSync(licencesFile),
    [`cross-pollinate-${version}.vsix`]: extension,
    [`cross-pollinate-plugin-${version}.zip`]: await zip(plugin),
    [`cross-pollinate-preview-${version}.zip`]: await zip(preview),
  };
  for (const [name, contents] of Object.entries(files)) replaceFile(join(folder, name), contents);
  return Object.keys(files).map((name) => join(folder, name));
}

/**
 * Without the scripts. `prepare` serves an install from git, and npm would warn of it as an install script.
 * @returns {Buffer}
 */
function pack() {
  const scratch = mkdtempSync(join(tmpdir(), "cross-pollinate-pack-"));
  try {
    const {
      scripts: _,
      devDependencies: __,
      ...manifest
    } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    // npm itself leaves out what the patterns with "!" name.
    for (const path of [...manifest.files, "README.md", "LICENSE"].filter((path) => !path.startsWith("!")))
      cpSync(join(root, path), join(scratch, path), { recursive: true });
    replaceFile(join(scratch, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    const args = ["pack", "--loglevel=error", ...LOCAL_INSTALL_FLAGS];
    run(...npmCommand(args), { cwd: scratch, stdio: ["ignore", "ignore", 2] });
    return readFileSync(join(scratch, `${manifest.name}-${manifest.version}.tgz`));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/**
 * @param {string} source a folder of the checkout
 * @param {string} name what an archive calls it
 * @returns {Files}
 */
function licensedFolder(source, name) {
  const paths = readdirSync(join(root, source), { encoding: "utf8", recursive: true }).sort();
  const files = paths
    .filter((path) => statSync(join(root, source, path)).isFile())
    .map((path) => [`${name}/${path.replaceAll("\\", "/")}`, readFileSync(join(root, source, path))]);
  return { ...Object.fromEntries(files), [`${name}/LICENSE`]: readFileSync(join(root, "LICENSE")) };
}

/**
 * The other module, which the web library embeds, is in the tarball as it is.
 * @returns {Promise<Buffer>}
 */
async function embeddedWasm() {
  const { source } = await import(pathToFileURL(wasmModuleFile).href);
  // Node 20 cannot import TypeScript.
  const { contents } = await bundleFile("npm/src/engine/base85.ts", { format: "esm" });
  const { fromBase85 } = await import(`data:text/javascript;base64,${contents.toString("base64")}`);
  return brotliDecompressSync(fromBase85(source.brotliBase85));
}
