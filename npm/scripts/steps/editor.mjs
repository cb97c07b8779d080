// The VS Code extension. It is built from npm/dist/web.mjs, as any user of the package would build it.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { run } from "../lib/commands.mjs";
import { bundleFile } from "../lib/esbuild.mjs";
import { replaceFile } from "../lib/files.mjs";
import { buildDir, distDir, root } from "../lib/paths.mjs";
import { whenStale } from "../lib/stamps.mjs";
import { install } from "../tools/install.mjs";
import { LICENCES_NAME } from "./licences.mjs";

export const vsixFile = join(buildDir, "cross-pollinate.vsix");

/** @type {Record<string, import("esbuild").Platform>} */
const ENTRIES = { desktop: "node", browser: "browser" };

/** Sources, by their name in the extension. */
const COPIES = {
  "README.md": "docs/editor.md",
  "LICENSE.txt": "LICENSE",
  [LICENCES_NAME]: `npm/dist/${LICENCES_NAME}`,
  "config.schema.json": "npm/schema/config.json",
};

/** @type {(path: string) => any} */
const readJson = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));

/**
 * Needs the package to be built.
 * @returns {Promise<string>} the path of the .vsix
 */
export async function buildEditor() {
  const inputs = ["npm/editor", "package.json", join(distDir, "web.mjs"), ...Object.values(COPIES)];
  await whenStale({ name: "the VS Code extension", inputs, outputs: [vsixFile] }, async () => {
    const folder = join(buildDir, "editor");
    rmSync(folder, { recursive: true, force: true });
    for (const [name, platform] of Object.entries(ENTRIES)) {
      // An empty tsconfig, since the extension's own leads "cross-pollinate/web" to its sources.
      const options = { platform, external: ["vscode"], tsconfigRaw: {} };
      const { contents } = await bundleFile(`npm/editor/src/${name}.ts`, { ...options, format: "cjs" });
      replaceFile(join(folder, `${name}.js`), contents);
    }
    for (const [name, source] of Object.entries(COPIES)) {
      replaceFile(join(folder, name), readFileSync(join(root, source)));
    }
    const { version, description, license } = readJson("package.json");
    const files = [...Object.keys(ENTRIES).map((name) => `${name}.js`), ...Object.keys(COPIES)];
    const manifest = { ...readJson("npm/editor/manifest.json"), version, description, license, files };
    replaceFile(join(folder, "package.json"), JSON.stringify(manifest, null, 2));

    const vsce = join(install("vsce"), "node_modules/@vscode/vsce/vsce");
    const flags = ["--no-dependencies", "--allow-missing-repository", "--no-rewrite-relative-links"];
    run(process.execPath, [vsce, "package", ...flags, "--out", vsixFile], { cwd: folder });
  });
  return vsixFile;
}
