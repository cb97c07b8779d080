import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { run } from "../lib/commands.mjs";
import { compileOnce } from "../lib/engine-cache.mjs";
import { digestOf, replaceFile } from "../lib/files.mjs";
import { buildDir, root } from "../lib/paths.mjs";
import { RUST_SOURCES, wasmToolchain, withoutLocalPaths } from "../lib/rust.mjs";
import { whenStale } from "../lib/stamps.mjs";
import { install, tryInstall } from "../tools/install.mjs";
import { compiledWasmPack } from "../tools/programs.mjs";
import { WASM_PACK_VERSION } from "../tools/table.mjs";

/** wasm-bindgen's glue plus the compressed module: see npm/src/engine/embedded.d.ts. */
export const wasmModuleFile = join(buildDir, "wasm/embedded.mjs");

/** The module with every feature, which lies beside the bins, and its glue. */
export const sideWasmFile = join(buildDir, "wasm/side.wasm");
export const sideGlueFile = join(buildDir, "wasm/side.mjs");

const FEATURES = ["inspect", "lore", "services"];

/** The folders of the core that only those features use. */
const OPTIONAL = ["gateway", "inspect", "lore", "workspace"];

/** LLVM would inline any function that has one caller. V8 compiles each result whole, also the parts that never run. */
const LESS_INLINING = "-Cllvm-args=-inline-max-stacksize=96";

/**
 * Compiles the translation engine alone into one JavaScript module, for the drop-in.
 * @returns {Promise<void>}
 */
export function buildEmbeddedWasm() {
  const modules = readdirSync(join(root, "core/src")).filter((name) => !OPTIONAL.includes(name));
  const inputs = RUST_SOURCES.flatMap((path) =>
    path === "core/src" ? modules.sort().map((name) => `${path}/${name}`) : path,
  );
  return whenStale({ name: "the wasm module", inputs, outputs: [wasmModuleFile] }, () => {
    const { glue, wasm } = cachedModule(inputs, []);
    const text = toBase85(brotliCompressSync(wasm));
    replaceFile(wasmModuleFile, `${glue}\nexport const source = { brotliBase85: "${text}" };\n`);
  });
}

/**
 * As npm/src/engine/base85.ts reads it.
 * @param {Buffer} bytes
 * @returns {string}
 */
function toBase85(bytes) {
  const digits = Array.from({ length: 86 }, (_, at) => String.fromCharCode(35 + at)).filter((own) => own !== "\\");
  const whole = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  const group = (/** @type {number} */ value) =>
    [4, 3, 2, 1, 0].map((power) => digits[Math.floor(value / 85 ** power) % 85]).join("");
  return Array.from({ length: whole.length / 4 }, (_, at) => group(whole.readUInt32BE(at * 4))).join("");
}

/**
 * Compiles the whole core for the bins. Left uncompressed, since inflating it would slow every start.
 * @returns {Promise<void>}
 */
export function buildSideWasm() {
  const outputs = [sideWasmFile, sideGlueFile];
  return whenStale({ name: "the wasm module of the bins", inputs: RUST_SOURCES, outputs }, () => {
    const { glue, wasm } = cachedModule(RUST_SOURCES, FEATURES);
    replaceFile(sideWasmFile, wasm);
    replaceFile(sideGlueFile, `${glue}\nexport const source = { fileName: "${sideWasmName()}" };\n`);
  });
}

/**
 * Holds a digest, since glue fits only the module that it was made with.
 * @returns {string}
 */
export const sideWasmName = () => `cross-pollinate.${digestOf([sideWasmFile]).slice(0, 12)}.wasm`;

/**
 * @param {string[]} sources
 * @param {string[]} features
 * @returns {{ glue: string, wasm: Buffer }}
 */
function cachedModule(sources, features) {
  const inputs = [...sources, "npm/scripts/steps/wasm.mjs", "npm/locks/binaryen.json"];
  return compileOnce(
    { name: `wasm ${features}, by wasm-pack ${WASM_PACK_VERSION}`, inputs, env: wasmToolchain().env },
    () => compile(features),
  );
}

/**
 * @param {string[]} features
 * @returns {{ glue: string, wasm: Buffer }}
 */
function compile(features) {
  const env = wasmPackEnvironment();
  // Not in the checkout: wasm-pack writes a .gitignore there, which would empty the folder in a packed tarball.
  const output = mkdtempSync(join(tmpdir(), "cross-pollinate-wasm-"));
  try {
    const flags = ["--mode", "no-install", "--target", "web", "--release", "--no-pack", "--no-typescript"];
    const forCargo = ["--", "--locked", ...(features.length > 0 ? ["--features", features.join(",")] : [])];
    run("wasm-pack", ["build", "bindings-wasm", ...flags, "--out-dir", output, "--out-name", "core", ...forCargo], {
      env,
    });
    return {
      glue: asFactory(readFileSync(join(output, "core.js"), "utf8")),
      wasm: readFileSync(join(output, "core_bg.wasm")),
    };
  } finally {
    rmSync(output, { recursive: true, force: true });
  }
}

/**
 * wasm-bindgen's glue holds one instance for good. Inside a function, each call has its own.
 * @param {string} glue
 * @returns {string}
 */
function asFactory(glue) {
  const body = glue.replace(/^export (\{.*)?/gm, "");
  const names = glue.includes("export function call(") ? "Planner, call" : "Planner";
  return `export function instantiate(module) {\n${body}\ninitSync({ module });\nreturn { ${names} };\n}\n`;
}

/**
 * Installs every program that wasm-pack calls, since it would otherwise download binaries or skip wasm-opt.
 * @returns {NodeJS.ProcessEnv}
 */
function wasmPackEnvironment() {
  const { fromConda, env } = wasmToolchain();
  run("cargo", ["build", "--locked", "--profile=quick", "-p", "cross-pollinate-bindgen"], { env });
  const folders = [join(String(env.CARGO_TARGET_DIR), "quick")];
  if (!fromConda) folders.push(...packerFolders(env));
  return {
    ...env,
    PATH: [...folders, env.PATH].join(delimiter),
    CARGO_ENCODED_RUSTFLAGS: [...withoutLocalPaths(env), LESS_INLINING].join("\x1f"),
  };
}

/**
 * The folders of wasm-pack and wasm-opt. conda-forge's builds save minutes.
 * @param {NodeJS.ProcessEnv} env
 * @returns {string[]}
 */
function packerFolders(env) {
  const prefix = tryInstall("wasm-tools");
  if (prefix) return [join(prefix, "bin"), join(prefix, "Library/bin")];
  return [join(install("binaryen"), "node_modules/.bin"), compiledWasmPack(env)];
}
