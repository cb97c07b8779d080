// A real git repository with the harness `fleet`, used as a person would.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { BIN } from "./commands.mjs";
import { makeProject, readTree, writeFiles } from "./project.mjs";

const PRETTIER = fileURLToPath(new URL("../../node_modules/prettier/bin/prettier.cjs", import.meta.url));

/** Holds `cross-pollinate` and `prettier`, so that printed commands can be pasted into a shell. */
const programs = makeProject();
for (const [name, script] of [
  ["cross-pollinate", BIN],
  ["prettier", PRETTIER],
]) {
  const launcher = `#!/bin/sh\nCROSS_POLLINATE_COMMAND=${name} exec '${process.execPath}' '${script}' "$@"\n`;
  fs.writeFileSync(join(programs, name), launcher, { mode: 0o755 });
}

export const skill = (name, body = "Do it.") => `---\nname: ${name}\ndescription: Does ${name}.\n---\n${body}\n`;
export const servers = (named) => `${JSON.stringify({ mcpServers: named }, null, 2)}\n`;

export class Repository {
  constructor(root = makeProject(), home = makeProject()) {
    Object.assign(this, { root, home });
    const { PATH, CROSS_POLLINATE_CACHE, CROSS_POLLINATE_ENGINE } = process.env;
    const identity = ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "Test"],
      [`GIT_${role}_EMAIL`, "test@example.com"],
    ]);
    const git = {
      ...Object.fromEntries(identity),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ALLOW_PROTOCOL: "file",
      GIT_EDITOR: "true",
    };
    this.env = { PATH: `${programs}:${PATH}`, HOME: home, CROSS_POLLINATE_CACHE, CROSS_POLLINATE_ENGINE, ...git };
  }

  /** Nothing has been run or committed yet. */
  static with(files) {
    const repository = new Repository(makeProject({ ".lisa.config.json": '{ "harness": "fleet" }\n', ...files }));
    repository.sh("git init --quiet --initial-branch=main");
    return repository;
  }

  static synced(files) {
    return Repository.with(files).sync();
  }

  /** Gives all that the commands print. `status` may be a list of those that are allowed. */
  sh(commands, status = 0) {
    const done = spawnSync("sh", ["-ec", commands], { cwd: this.root, env: this.env, encoding: "utf8" });
    assert.ok(
      [status].flat().includes(done.status),
      `${commands}\nexited with ${done.status}:\n${done.stdout}${done.stderr}`,
    );
    return done.stdout + done.stderr;
  }

  run(flags = "", status = 0) {
    return this.sh(`cross-pollinate ${flags}`, status);
  }

  json(flags = "") {
    return JSON.parse(this.run(`${flags} --json`));
  }

  /** Runs the command of a report that has these words. */
  follow(report, words) {
    const command = report.split("\n").find((line) => line.includes(words) && !line.trim().startsWith("#"));
    assert.ok(command, `no command with ${words} in:\n${report}`);
    return this.sh(command);
  }

  commit() {
    this.sh("git add --all; git commit --quiet --allow-empty --message Change");
    return this;
  }

  /** Writes, requires that to be enough, and commits. */
  sync() {
    this.run("--write");
    this.run("--check");
    return this.commit();
  }

  clone(flags = "") {
    const clone = new Repository();
    clone.sh(`git clone --quiet ${flags} '${this.root}' .`);
    return clone;
  }

  write(files) {
    writeFiles(this.root, files);
    return this;
  }

  read(path) {
    return fs.readFileSync(join(this.root, path), "utf8");
  }

  edit(path, from, to) {
    assert.ok(this.read(path).includes(from), `${path} lacks ${from}`);
    return this.write({ [path]: this.read(path).replace(from, () => to) });
  }

  has(path) {
    return fs.existsSync(join(this.root, path));
  }

  /** The files outside `.git` and the archive that hold `text`. */
  holding(text) {
    const isOwn = (path) => !path.startsWith(".lisa/archive/");
    const holders = Object.entries(readTree(this.root, ".git")).filter(
      ([path, held]) => isOwn(path) && held.includes?.(text),
    );
    return holders.map(([path]) => path);
  }

  hasArchived(text) {
    const archive = join(this.root, ".lisa/archive");
    return fs.existsSync(archive) && Object.values(readTree(archive)).some((held) => held.includes(text));
  }

  /** The files that `git add --all` would commit and that hold `text`, or have it in their paths. */
  sharing(text) {
    const shared = this.sh("git ls-files -z --cached --others --exclude-standard").split("\0").slice(0, -1);
    const isFile = (path) => fs.statSync(join(this.root, path), { throwIfNoEntry: false })?.isFile();
    return shared.filter(
      (path) => path !== ".gitignore" && isFile(path) && `${path} ${this.read(path)}`.includes(text),
    );
  }

  assertCloneIsClean(flags) {
    const clone = this.commit().clone(flags);
    clone.run("--check");
    clone.run("--write");
    assert.equal(clone.sh("git status --short"), "", "a run in a fresh clone changed what is committed");
  }

  move(from, to) {
    fs.mkdirSync(dirname(join(this.root, to)), { recursive: true });
    fs.renameSync(join(this.root, from), join(this.root, to));
  }
}
