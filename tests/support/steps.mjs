// The steps that change a scenario's project or look at its files.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { ARCHIVE, LOCK } from "./invariants.mjs";
import { listFiles, readTree, writeFiles } from "./project.mjs";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

const toCrlf = (text) => text.replace(/\r?\n/g, "\r\n");
const ENCODINGS = { crlf: toCrlf, bom: (text) => `\uFEFF${text}`, chomp: (text) => text.slice(0, -1) };

const read = (root, name) => fs.readFileSync(path.join(root, name), "utf8");

function textOf(root, { words: [, ...encodings], body }) {
  const text = body.replace(/\{\{hash ([^}]+)\}\}/g, (_, name) => sha256(read(root, name)));
  return encodings.reduce((encoded, name) => ENCODINGS[name](encoded), text);
}

function edit({ root, human }, name, change, added) {
  writeFiles(root, { [name]: change(read(root, name)) });
  human.edited(name, change, added);
}

export const CHANGES = {
  config({ root, human }, { rest }) {
    writeFiles(root, { ".lisa.config.json": rest });
    human.wrote(".lisa.config.json", rest);
  },
  write({ root, human }, step) {
    const text = textOf(root, step);
    writeFiles(root, { [step.words[0]]: text });
    human.wrote(step.words[0], text);
  },
  generated({ root, human }, step) {
    writeFiles(root, { [step.words[0]]: textOf(root, step) });
    human.deleted(step.words[0]);
  },
  append(project, step) {
    const added = textOf(project.root, step);
    edit(project, step.words[0], (text) => text + added, added);
  },
  replace(project, { words: [name], lines: [old, added = ""] }) {
    assert.ok(read(project.root, name).includes(old), `${name} does not hold ${old}`);
    edit(project, name, (text) => text.replace(old, () => added), added.replace(old, ""));
  },
  delete({ root, human }, { words }) {
    for (const name of words) {
      fs.rmSync(path.join(root, name), { recursive: true });
      human.deleted(name);
    }
  },
  move({ root, human }, { words: [from, to] }) {
    fs.mkdirSync(path.dirname(path.join(root, to)), { recursive: true });
    fs.renameSync(path.join(root, from), path.join(root, to));
    for (const [name, known] of [...human.files]) {
      if (`${name}/`.startsWith(`${from}/`)) human.files.set(to + name.slice(from.length), known);
    }
    human.deleted(from);
  },
  link({ root }, { words: [name, link] }) {
    writeFiles(root, { [name]: { link } });
  },
  autocrlf(project) {
    for (const name of listFiles(project.root)) {
      writeFiles(project.root, { [name]: toCrlf(read(project.root, name)) });
      const known = project.human.files.get(name);
      for (const part of known ? [known, ...known.edits] : []) part.text = toCrlf(part.text);
    }
  },
};

export const CHECKS = {
  expect({ root }, step) {
    assert.equal(read(root, step.words[0]), textOf(root, step));
  },
  json({ root }, { words: [name], body }) {
    assert.deepEqual(JSON.parse(read(root, name)), JSON.parse(body));
  },
  contains({ root }, { words, lines }) {
    for (const name of words) {
      const text = read(root, name);
      for (const line of lines) assert.ok(text.includes(line), `${name} lacks: ${line}\n\n${text}`);
    }
  },
  once({ root }, { words: [name], lines }) {
    const text = read(root, name);
    for (const line of lines)
      assert.equal(text.split(line).length - 1, 1, `${name} must hold once: ${line}\n\n${text}`);
  },
  lacks({ root }, { words, lines }) {
    for (const name of words) {
      const text = read(root, name);
      for (const line of lines) assert.ok(!text.includes(line), `${name} holds: ${line}\n\n${text}`);
    }
  },
  same({ root }, { words: [first, second] }) {
    assert.equal(read(root, second), read(root, first));
  },
  absent({ root }, { words }) {
    for (const name of words) {
      assert.ok(!fs.lstatSync(path.join(root, name), { throwIfNoEntry: false }), `${name} exists`);
    }
  },
  unchanged({ root, human }, { words }) {
    for (const name of words) assert.equal(read(root, name), human.files.get(name).text);
  },
  tree({ root, human }, { lines }) {
    const names = Object.entries(readTree(root))
      .filter(([name, content]) => typeof content === "string" && !human.files.get(name)?.whole)
      .map(([name]) => name)
      .filter((name) => name !== LOCK && !name.startsWith(ARCHIVE));
    assert.deepEqual(names, lines.toSorted());
  },
  archived({ root }, { lines }) {
    const copies = listFiles(root)
      .filter((name) => name.startsWith(ARCHIVE))
      .map((name) => read(root, name));
    for (const line of lines) assert.ok(copies.join("\n").includes(line), `the archive lacks: ${line}`);
  },
};
