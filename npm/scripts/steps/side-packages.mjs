// Large npm packages are bundled into files of their own, which a command reads only when it uses them. esbuild's code
// splitting would also move shared code out of the bins, and every start would load more files.

import { join } from "node:path";
import { installedVersion } from "../lib/dependencies.mjs";
import { bundle } from "../lib/esbuild.mjs";
import { replaceFile } from "../lib/files.mjs";
import { noticesFor } from "../lib/licences.mjs";
import { root } from "../lib/paths.mjs";

/** The imports that each file serves. Any other package goes into the bundle that imports it. */
const SIDE_FILES = {
  "prompts.cjs": /^@clack\/prompts$/,
  "sqlite.cjs": /^@libsql\/client(\/|$)/,
  "mcp.cjs": /^(@modelcontextprotocol\/sdk|zod)(\/|$)/,
  "proxy.cjs": /^((https?|socks)-proxy-agent|proxy-from-env)$/,
};

export const SIDE_PACKAGE_FILES = Object.keys(SIDE_FILES);

/** In the importing bundle, since each bundle knows only its own class of errors. */
const LOAD_SQLITE = 'require("./npm/src/database/load-sqlite.ts").loadSqlite';

const libsqlVersion = () => installedVersion(join(root, "node_modules/libsql"));

/**
 * `plugin` turns imports into a `require` of their side file, since an `import` would be hoisted to start-up. Once the
 * bundles are built, `write` makes the side files from what they asked for.
 * @returns {{ plugin: import("esbuild").Plugin, write: (folder: string) => Promise<void> }}
 */
export function sidePackages() {
  /** @type {Set<string>} */
  const imported = new Set();
  return {
    plugin: {
      name: "side-packages",
      setup(build) {
        build.onResolve({ filter: /^\.\/\w+\.cjs$/ }, ({ path, namespace }) =>
          namespace in SIDE_FILES ? { path, external: true } : undefined,
        );
        for (const [file, filter] of Object.entries(SIDE_FILES)) {
          build.onResolve({ filter }, ({ path }) => ({ path, namespace: file }));
          build.onLoad({ filter, namespace: file }, ({ path }) => {
            imported.add(path);
            const load = `require("./${file}")[${JSON.stringify(path)}]`;
            const exported = file === "sqlite.cjs" ? `${LOAD_SQLITE}(${load}, "${libsqlVersion()}")` : `${load}()`;
            return { contents: `module.exports = ${exported};`, resolveDir: root };
          });
        }
      },
    },
    async write(folder) {
      for (const [file, filter] of Object.entries(SIDE_FILES)) {
        replaceFile(join(folder, file), await bundleSideFile([...imported].filter((path) => filter.test(path)).sort()));
      }
    },
  };
}

/**
 * @param {string[]} imports
 * @returns {Promise<string>} a module with a function for each import, under the notices that the licences ask for
 */
async function bundleSideFile(imports) {
  const loaders = imports
    .map((path) => JSON.stringify(path))
    .map((path) => `exports[${path}] = () => require(${path});`);
  const { outputFiles, metafile } = await bundle({
    stdin: { contents: loaders.join("\n"), resolveDir: root },
    format: "cjs",
    minify: true,
  });
  return `${noticesFor(Object.keys(metafile.inputs))}${outputFiles.map(({ text }) => text).join("")}`;
}
