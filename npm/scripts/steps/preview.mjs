// The browser preview, as static files that work from any folder of any host.

import { appendFileSync, copyFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { ScriptError } from "../lib/commands.mjs";
import { noticesFor } from "../lib/licences.mjs";
import { distDir, root } from "../lib/paths.mjs";
import { whenStale } from "../lib/stamps.mjs";
import { LICENCES_NAME, licencesFile } from "./licences.mjs";

/**
 * Bundles the built `cross-pollinate/web`, so it comes after that step.
 * @returns {Promise<void>}
 */
export async function buildPreview() {
  const outDir = join(distDir, "preview");
  const inputs = ["npm/preview", "package-lock.json", join(distDir, "web.mjs"), licencesFile];

  await whenStale({ name: "the browser preview", inputs, outputs: [outDir] }, async () => {
    // Imported late: on a fresh clone, this script starts before Vite is installed.
    const vite = await import("vite");
    // Vite's list of licences leaves out what only the worker uses.
    const inWorker = /** @type {string[]} */ ([]);
    const noteModules = {
      name: "note-modules",
      moduleParsed: (/** @type {{ id: string }} */ { id }) =>
        void inWorker.push(relative(root, id).replaceAll(sep, "/")),
    };
    await vite
      .build({
        root: join(root, "npm/preview"),
        base: "./",
        configFile: false,
        envDir: false,
        logLevel: "warn",
        worker: { format: "es", plugins: () => [noteModules] },
        build: {
          outDir,
          emptyOutDir: true,
          // The first versions with light-dark() and Map.groupBy.
          target: ["chrome123", "firefox125", "safari17.5"],
          license: { fileName: "licences.md" },
          modulePreload: false,
          reportCompressedSize: false,
          chunkSizeWarningLimit: Infinity,
          rolldownOptions: { checks: { bundlerTimings: false } },
        },
      })
      .catch((/** @type {Error} */ error) => {
        throw new ScriptError(error.message);
      });
    appendFileSync(join(outDir, "licences.md"), `\n## In the worker\n\n${noticesFor(inWorker)}`);
    copyFileSync(licencesFile, join(outDir, LICENCES_NAME));
  });
}
