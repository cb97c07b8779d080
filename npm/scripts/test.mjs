// `node test.mjs SUITE [--all] [flags for node --test]`: builds what is stale, then runs one suite.
// With --install-only it just gets the programs that the suite needs, as CI does for the agents while it compiles.

import { relative, sep } from "node:path";
import { main, ScriptError, succeeds } from "./lib/commands.mjs";
import { buildPackage } from "./steps/index.mjs";
import { SUITES, testFilesIn } from "./suites.mjs";

await main(async () => {
  const [name = "", ...given] = process.argv.slice(2);
  const [all, flags] = [given.includes("--all"), given.filter((flag) => flag !== "--all")];
  const suite = SUITES[name];
  if (!suite) throw new ScriptError(`name a suite: ${Object.keys(SUITES).join(", ")}`);
  if (flags.includes("--install-only")) return void (await suite.runFirst?.());
  const found = testFilesIn(suite.folder);
  const within = (/** @type {string} */ file) => relative(suite.folder, file).replaceAll(sep, "/");
  const files = found.filter((file) => all || (suite.runsWithoutAll?.(within(file)) ?? true));
  await (suite.build ? suite.build(all) : buildPackage());
  await suite.runFirst?.();
  // With it Node parses every root certificate as it starts, which takes longer than most runs of the program.
  if (!suite.downloads) delete process.env.NODE_EXTRA_CA_CERTS;
  const concurrency = suite.filesAtOnce ? [`--test-concurrency=${suite.filesAtOnce}`] : [];
  const args = ["--test", "--test-reporter=spec", ...concurrency, ...flags, ...files];
  if (!succeeds(process.execPath, args, { stdio: "inherit" })) throw new ScriptError("some tests failed");
  if (files.length < found.length)
    console.error(`Left out: ${found.length - files.length} of ${found.length} files. To run them too, add: -- --all`);
});
