// Plays scenarios through both engines. Starting a process is slow, so most runs call the module's exports;
// on the addon, a run with flags to parse goes through the command line.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { api, runApi } from "./api.mjs";
import { parseArchive } from "./archive.mjs";
import { assertFacts, factsOf } from "./facts.mjs";
import { assertOneOutcomeEach, fingerprint, HumanText } from "./invariants.mjs";
import { ENGINES, listFiles, makeProject, readTree, runCli } from "./project.mjs";
import { assertCountsAgree, assertUnfolds } from "./report.mjs";
import { CHANGES, CHECKS } from "./steps.mjs";

const SCENARIOS = fileURLToPath(new URL("../scenarios/", import.meta.url));

/** Scenarios need only the drop-in, so they can run on wasm while the bins have none. */
const SCENARIO_ENGINES = process.env.SCENARIO_ENGINES?.split(",") ?? ENGINES;

const FLAGS = Object.fromEntries([
  ...["write", "merge", "resolve-equivalent", "repair-lock"].map((name) => [name, { type: "boolean" }]),
  ...["harness", "keep", "record", "agent", "path"].map((name) => [name, { type: "string" }]),
  ...["resolve", "adopt", "discard"].map((name) => [name, { type: "string", multiple: true }]),
]);

function parseFlags(args) {
  const { write = false, harness, ...flags } = parseArgs({ args, options: FLAGS }).values;
  const options = {
    harness,
    resolve: flags.resolve?.map((id) => ({ id, keep: flags.keep, merge: flags.merge })),
    resolveEquivalent: flags["resolve-equivalent"],
    adopt: flags.adopt,
    discard: flags.discard,
    record: flags.record && [{ id: flags.record, agent: flags.agent, path: flags.path }],
    repairLock: flags["repair-lock"],
  };
  return {
    write,
    options,
    replaces: Boolean(options.resolve || options.resolveEquivalent || flags.adopt || flags.discard),
  };
}

/** What `--json` prints, by a start of `program` if one is given. Throws the message of a run that could not proceed. */
export function invoke({ root, engine, program }, args) {
  const { write, options } = parseFlags(args);
  const isPlain = args.every((word) => word === "--write");
  if (!program && (engine === "wasm" || isPlain)) return runApi(root, options, { engine, write });
  const { status, stdout, stderr } = runCli(root, [...args, "--json"], { engine, bundle: program });
  if (status === 0 && stderr === "") return JSON.parse(stdout);
  throw new Error(stderr.replace(/^cross-pollinate: /, "").replace(/\n(See --help\.\n)?$/, ""));
}

function run(project, { words, lines }) {
  const { root, engine, human } = project;
  const { write, options, replaces } = parseFlags(words);

  const before = fingerprint(root);
  const foretold = write ? runApi(root, options, { engine, write: false }) : invoke(project, words);
  assert.deepEqual(fingerprint(root), before, "a dry run wrote something");

  const outcome = write ? invoke(project, words) : foretold;
  assert.deepEqual(outcome.result, foretold.result, "the dry run foretold another result");
  assertOneOutcomeEach(outcome.plan);
  const after = fingerprint(root);
  human.assertKept(after.tree, { mayArchive: replaces || lines.some((line) => line.startsWith("archived")) });
  const report = api.renderReport(outcome.plan, outcome.result);
  const verbose = api.renderReport(outcome.plan, outcome.result, { verbose: true });
  assertFacts(lines, factsOf(outcome), `${report}\n\nWith --verbose:\n${verbose}`);
  assertCountsAgree(report, outcome);
  assertCountsAgree(verbose, outcome);
  assertUnfolds(report, verbose, outcome);

  if (write) {
    const second = runApi(root, { harness: options.harness }, { engine, write });
    assert.deepEqual(second.result.files, [], "a second run changed files");
    assert.deepEqual(fingerprint(root), after, "a second run wrote something");
    assertOneOutcomeEach(second.plan);
  }
  return JSON.stringify(outcome);
}

export function fail(project, { words, lines }) {
  const before = fingerprint(project.root);
  let message;
  assert.throws(
    () => invoke(project, words),
    (error) => {
      message = error.message;
      return true;
    },
  );
  assert.deepEqual(fingerprint(project.root), before, "a refused run wrote something");
  assert.doesNotMatch(message, /internal error/);
  for (const line of lines) assert.ok(message.includes(line), `the error lacks "${line}": ${message}`);
  return message;
}

export const scenarioFiles = () => listFiles(SCENARIOS).filter((file) => file.endsWith(".txt"));
export const stepsOf = (file) => parseArchive(fs.readFileSync(SCENARIOS + file, "utf8"));

/** Gives what each run said and left behind. */
function play(file, engine) {
  const project = { root: makeProject(), engine, human: new HumanText() };
  const trace = [];
  for (const step of stepsOf(file)) {
    try {
      const perform = { ...CHANGES, ...CHECKS, run, fail }[step.verb];
      assert.ok(perform, "no such step");
      const said = perform(project, step);
      // In JSON, a path of Windows has its backslashes doubled.
      const unrooted = said?.replaceAll(project.root, "ROOT").replaceAll(project.root.replaceAll("\\", "\\\\"), "ROOT");
      if (said) trace.push({ said: unrooted, tree: readTree(project.root) });
    } catch (cause) {
      throw new Error(`${file}:${step.line} (${engine}) ${step.verb} ${step.rest}: ${cause.message}`);
    }
  }
  assert.ok(trace.length > 0, `${file} runs nothing`);
  return trace;
}

/** Declares a test for each scenario whose path under tests/scenarios matches. */
export function testScenarios(pattern) {
  const files = scenarioFiles().filter((file) => pattern.test(file));
  assert.ok(files.length > 0, `no scenario matches ${pattern}`);
  for (const file of files) {
    test(file.slice(0, -".txt".length), () => {
      const [first, ...others] = SCENARIO_ENGINES.map((engine) => play(file, engine));
      for (const other of others) assert.deepEqual(other, first, "the engines differ");
    });
  }
}
