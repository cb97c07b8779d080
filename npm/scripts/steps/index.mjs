// The two builds. Each step does nothing when its output is fresh.

import { readFileSync } from "node:fs";
import { join } from "node:path";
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
import { buildEmbeddedWasm, buildSideWasm } from "./wasm.mjs";
import { buildWeb } from "./web.mjs";

/**
 * Builds everything that is packed.
 * @returns {Promise<string>} the path of the bin `cross-pollinate`
 */
export async function buildPackage() {
  ensureDependencies();
  await buildEmbeddedWasm();
  await buildSideWasm();
  await buildAddon();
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
