// `npm run build` and `prepare`: fills npm/dist. --native-only leaves wasm out, and --quick optimisation too.

import { parseArgs } from "node:util";
import { main, ScriptError } from "./lib/commands.mjs";
import { distDir } from "./lib/paths.mjs";
import { buildNativeOnly, buildPackage } from "./steps/index.mjs";

/**
 * `npm install --global git+...` links to a temporary clone, deletes the clone and reports success.
 * @returns {void}
 */
function refuseDanglingGlobalInstall() {
  const { _PACOTE_NO_PREPARE_: gitSource, npm_config_global, npm_config_install_links } = process.env;
  if (gitSource && npm_config_global === "true" && npm_config_install_links !== "true") {
    throw new ScriptError("npm would leave a broken link. Add --install-links to a global install from git.");
  }
}

await main(async () => {
  const { values } = parseArgs({
    options: { "native-only": { type: "boolean" }, quick: { type: "boolean" } },
  });
  refuseDanglingGlobalInstall();
  await (values["native-only"] || values.quick ? buildNativeOnly(distDir, values) : buildPackage());
});
