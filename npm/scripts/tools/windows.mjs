// What tests/windows needs where the system is not Windows.

import { join } from "node:path";
import { ScriptError, succeeds } from "../lib/commands.mjs";
import { toolCache } from "../lib/paths.mjs";
import { install } from "./install.mjs";

/**
 * Installs the tools, and names them in the environment for tests/windows/wine/start.mjs.
 * @returns {void}
 */
export function installWindowsTools() {
  if (process.platform === "win32") return;
  if (!succeeds("wine", ["--version"])) {
    throw new ScriptError("these tests need Wine. On Debian: apt-get install --no-install-recommends wine wine64");
  }
  process.env.WINDOWS_MODULES = join(install("windows-node"), "node_modules");
  process.env.WINDOWS_POWERSHELL = join(install("powershell"), "powershell/pwsh");
  process.env.WINDOWS_WINE_PREFIX = join(toolCache, "wine-prefix");
}
