// One folder as one JSON file, where no formatter, line-ending conversion or scan of this repository can reach into it.

import fs from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { makeProject, readTree } from "../support/project.mjs";
import { checkpoint, relocate } from "./database.mjs";

/** Where every fixture was recorded. The databases hold this path. */
export const RECORDED_IN = "/srv/team";

const isDatabase = (name) => name.endsWith(".db");

export async function pack(root) {
  for (const name of Object.keys(readTree(root)).filter(isDatabase)) await checkpoint(join(root, name));
  const entries = Object.entries(readTree(root)).filter(([name]) => !/\.db-(wal|shm)$/.test(name));
  const packed = (content) => (typeof content === "string" ? content : { gzip: gzipSync(content).toString("base64") });
  return {
    files: Object.fromEntries(entries.map(([name, content]) => [name, packed(content)])),
    executable: entries.map(([name]) => name).filter((name) => fs.statSync(join(root, name)).mode & 0o100),
  };
}

/** `file` is a path under this folder. Gives the files in the form that `makeProject` takes. */
export function readFixture(file) {
  const fixture = JSON.parse(fs.readFileSync(new URL(file, import.meta.url), "utf8"));
  const unpacked = (content) => (content.gzip ? gunzipSync(Buffer.from(content.gzip, "base64")) : content);
  const files = Object.fromEntries(Object.entries(fixture.files).map(([name, content]) => [name, unpacked(content)]));
  return { ...fixture, files };
}

/** A scratch copy. Only the folder's own path is changed in it. */
export async function unpack({ files, executable }) {
  const root = makeProject(files);
  for (const name of executable) fs.chmodSync(join(root, name), 0o755);
  for (const name of Object.keys(files).filter(isDatabase)) await relocate(join(root, name), RECORDED_IN, root);
  return root;
}
