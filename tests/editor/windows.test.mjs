// The desktop entry's host as it is built for Windows, over a real repository. Only `vscode` is a stand-in.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { bundle } from "../../npm/scripts/lib/esbuild.mjs";
import { git } from "../support/commands.mjs";
import { makeProject } from "../support/project.mjs";
import { skill } from "../support/repository.mjs";

const VSCODE = `
  import fs from "node:fs";
  import path from "node:path";
  export const FileType = { File: 1, Directory: 2, SymbolicLink: 64 };
  export class FileSystemError extends Error { code = "FileNotFound"; }
  export const Uri = { joinPath: (root, name) => ({ fsPath: path.join(root.fsPath, name) }) };
  const typeOf = (stats) => (stats.isDirectory() ? 2 : 1);
  export const workspace = { fs: {
    async stat({ fsPath }) {
      if (!fs.existsSync(fsPath)) throw new FileSystemError();
      return { type: typeOf(fs.statSync(fsPath)), size: fs.statSync(fsPath).size };
    },
    readDirectory: async ({ fsPath }) => fs.readdirSync(fsPath, { withFileTypes: true }).map((own) => [own.name, typeOf(own)]),
    readFile: async ({ fsPath }) => fs.readFileSync(fsPath),
    async writeFile({ fsPath }, contents) {
      fs.mkdirSync(path.dirname(fsPath), { recursive: true });
      fs.writeFileSync(fsPath, contents);
    },
    delete: async ({ fsPath }) => fs.rmSync(fsPath, { recursive: true }),
  } };`;

const { outputFiles } = await bundle({
  stdin: {
    contents: `export { EditorHost } from "./host.ts";
      export { localDisk } from "./local-disk.ts";
      export { apply, plan } from "cross-pollinate/web";`,
    resolveDir: fileURLToPath(new URL("../../npm/editor/src", import.meta.url)),
  },
  format: "esm",
  define: { "process.platform": '"win32"' },
  alias: {
    vscode: join(makeProject({ "vscode.mjs": VSCODE }), "vscode.mjs"),
    "cross-pollinate/web": fileURLToPath(new URL("../../npm/dist/web.mjs", import.meta.url)),
  },
});
const built = join(makeProject({ "host.mjs": outputFiles[0].text }), "host.mjs");
const { EditorHost, localDisk, apply, plan } = await import(pathToFileURL(built));

test("on Windows a script's copy gets its executable bit in git's index, also when only that changes", async () => {
  const root = makeProject({
    ".lisa.config.json": '{ "harness": "claude,codex" }',
    ".claude/skills/ship/SKILL.md": skill("ship"),
    ".claude/skills/ship/run.sh": "#!/bin/sh\n",
    ".claude/skills/ship/later.sh": "#!/bin/sh\n",
  });
  const folder = { fsPath: root };
  const hostNow = () => new EditorHost(folder, localDisk, async () => {});
  git(root, ["init", "--quiet"]);
  git(root, ["config", "core.fileMode", "false"]);
  git(root, ["add", "--all"]);
  for (const name of ["run.sh", "later.sh"]) {
    git(root, ["add", "--chmod=+x", `.claude/skills/ship/${name}`]);
    const host = hostNow();
    await apply(host, await plan(host));
    git(root, ["add", "--all"]);
    assert.match(String(git(root, ["ls-files", "--stage", `.agents/skills/ship/${name}`])), /^100755 /);
    assert.deepEqual((await plan(hostNow())).edits, []);
  }
});
