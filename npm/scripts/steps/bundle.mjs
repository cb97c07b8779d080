import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { ScriptError } from "../lib/commands.mjs";
import { bundleSources, TYPESCRIPT_SOURCES } from "../lib/esbuild.mjs";
import { replaceFile } from "../lib/files.mjs";
import { BUNDLE_NAME, root } from "../lib/paths.mjs";
import { coreBuildId, RUST_SOURCES } from "../lib/rust.mjs";
import { whenStale } from "../lib/stamps.mjs";
import { addonFile } from "./addon.mjs";
import { wasmModuleFile } from "./wasm.mjs";

const MAX_BUNDLE_BYTES = 1_500_000;

/**
 * Writes the single file into `folder`, and the addon beside it.
 * @param {{ folder: string, embedWasm: boolean }} options
 * @returns {Promise<string>} the bundle's path
 */
export async function buildBundle({ folder, embedWasm }) {
  const bundle = join(folder, BUNDLE_NAME);
  // The name that npm/src/engine/native.ts looks for.
  const addon = join(folder, `cross-pollinate.${process.platform}-${process.arch}.${coreBuildId()}.node`);
  const name = `${relative(root, bundle)}${embedWasm ? "" : " without wasm"}`;
  const inputs = [...TYPESCRIPT_SOURCES, ...RUST_SOURCES, addonFile, ...(embedWasm ? [wasmModuleFile] : [])];

  await whenStale({ name, inputs, outputs: [bundle, addon] }, async () => {
    const contents = await bundleSources("npm/src/index.ts", { wasmModule: embedWasm ? wasmModuleFile : undefined });
    if (contents.length > MAX_BUNDLE_BYTES) {
      throw new ScriptError(`the bundle has ${contents.length} bytes, over its limit of ${MAX_BUNDLE_BYTES}`);
    }
    replaceFile(addon, readFileSync(addonFile));
    replaceFile(bundle, contents, 0o755);
    for (const file of readdirSync(folder).map((entry) => join(folder, entry))) {
      if (file.endsWith(".node") && file !== addon) rmSync(file);
    }
  });
  return bundle;
}
