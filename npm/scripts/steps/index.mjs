// The builds. Each step does nothing when its output is fresh.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { alongside } from "../lib/commands.mjs";
import { ensureDependencies } from "../lib/dependencies.mjs";
import { replaceFile } from "../lib/files.mjs";
import { BUNDLE_NAME, distDir, root } from "../lib/paths.mjs";
import { buildAddon, buildQuickAddon } from "./addon.mjs";
import { buildBins } from "./bins.mjs";
import { buildBundle } from "./bundle.mjs";
import { buildDashboard } from "./dashboard.mjs";
import { buildLicences } from "./licences.mjs";
import { buildPreview } from "./preview.mjs";
import { buildTypes } from "./types.mjs";
import { buildWeb } from "./web.mjs";

/**
 * Builds everything that is packed.
 * @returns {Promise<string>} the path of the bin `cross-pollinate`
 */
export async function buildPackage() {
  ensureDependencies();
  await alongside(["build-wasm.mjs"], buildAddon);
  await buildLicences();
  await buildTypes();
  await buildWeb();
  await buildPreview();
  await buildDashboard(distDir);
  const bundle = await buildBundle({ folder: distDir, embedWasm: true });
  replaceFile(join(root, "npm/plugin/scripts", BUNDLE_NAME), readFileSync(bundle), 0o755);
  return buildBins({ folder: distDir, withWasm: true });
}

/**
 * Builds the drop-in as it ships, and the bins on an unoptimised addon alone.
 * @param {() => void} meanwhile for the time that wasm takes longer than the addon
 * @returns {Promise<void>}
 */
export async function buildForQuickTests(meanwhile) {
  ensureDependencies();
  await alongside(["build-wasm.mjs", "--drop-in"], async () => {
    await buildQuickAddon({ withCoreTests: true });
    meanwhile();
  });
  await buildDashboard(distDir);
  await buildBundle({ folder: distDir, embedWasm: true });
  await buildBins({ folder: distDir, withWasm: false });
}

/**
 * Builds the addon and bundles without wasm, which take no wasm toolchain.
 * @param {string} folder
 * @param {{ quick?: boolean }} [options] `quick` leaves the addon unoptimised
 * @returns {Promise<string>} the path of the bin `cross-pollinate`
 */
export async function buildNativeOnly(folder, { quick } = {}) {
  ensureDependencies();
  await (quick ? buildQuickAddon() : buildAddon());
  await buildDashboard(folder);
  await buildBundle({ folder, embedWasm: false });
  return buildBins({ folder, withWasm: false });
}
