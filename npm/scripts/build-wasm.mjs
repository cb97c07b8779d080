// Compiles wasm in a process of its own, beside the addon: each spends minutes on one core. --drop-in makes only that module.

import { main } from "./lib/commands.mjs";
import { buildEmbeddedWasm, buildSideWasm } from "./steps/wasm.mjs";

await main(async () => {
  await buildEmbeddedWasm();
  if (!process.argv.includes("--drop-in")) await buildSideWasm();
});
