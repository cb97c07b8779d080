// Throwaway projects, and the built command line run against them.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ENGINES = (process.env.TEST_ENGINES ?? "native,wasm").split(",");
export const BUNDLE = fileURLToPath(new URL("../../npm/dist/cross-pollinate.mjs", import.meta.url));

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "cross-pollinate-test-")));
// Tests of unwritable folders run the command as another user, who must be able to reach the project.
fs.chmodSync(scratch, 0o755);
process.env.CROSS_POLLINATE_CACHE ??= path.join(scratch, "cache");
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

/** Writes `{ path: content }` under `root`. Content is a string, a Buffer, or `{ link }` for a symlink. */
export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content.link === "string") fs.symlinkSync(content.link, file);
    else fs.writeFileSync(file, content);
  }
}

/** A new folder holding `files`, removed when the process exits. */
export function makeProject(files = {}) {
  const root = fs.mkdtempSync(path.join(scratch, "project-"));
  fs.chmodSync(root, 0o755);
  writeFiles(root, files);
  return root;
}

/** Every file and symlink under `root`, as sorted slash-separated paths. Links are not followed. */
export function listFiles(root, folder = "", skippedName = undefined) {
  return fs
    .readdirSync(path.join(root, folder), { withFileTypes: true })
    .filter((entry) => entry.name !== skippedName)
    .flatMap((entry) =>
      entry.isDirectory() ? listFiles(root, `${folder}${entry.name}/`, skippedName) : `${folder}${entry.name}`,
    )
    .sort();
}

/** `{ path: content }` in the form that `makeProject` takes: UTF-8 files as strings, others as Buffers. */
export function readTree(root, skippedName) {
  return Object.fromEntries(listFiles(root, "", skippedName).map((name) => [name, readEntry(path.join(root, name))]));
}

function readEntry(file) {
  if (fs.lstatSync(file).isSymbolicLink()) return { link: fs.readlinkSync(file) };
  const bytes = fs.readFileSync(file);
  const text = bytes.toString("utf8");
  return Buffer.from(text).equals(bytes) ? text : bytes;
}

/** Runs the command with `root` as its working folder. */
export function runCli(root, args = [], { engine, env, bundle = BUNDLE, uid } = {}) {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [bundle, ...args], {
    cwd: root,
    env: { ...process.env, ...(engine && { CROSS_POLLINATE_ENGINE: engine }), ...env },
    encoding: "utf8",
    maxBuffer: 1 << 28,
    uid,
    gid: uid,
  });
  if (error) throw error;
  return { status, stdout, stderr };
}
