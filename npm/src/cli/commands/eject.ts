import { existsSync } from "node:fs";
import { join } from "node:path";
import { projectAround } from "../../host/find-root.ts";
import { ARCHIVE } from "../../host/host.ts";
import { printable } from "../../report/words.ts";
import { run } from "../../sync/run.ts";
import type { Translation } from "../../sync/translation.ts";
import { commandLine } from "../command-line.ts";
import { writeOut } from "../output.ts";
import type { Invocation } from "../tree.ts";
import { homeFor } from "./scope.ts";
import type { PROJECT_COMMANDS } from "./tree.ts";

export function eject({ flags, words }: Invocation<typeof PROJECT_COMMANDS, "eject">): void {
  const write = flags.write === true && flags["dry-run"] !== true;
  const options = { eject: flags["keep-copies"] ? "keepCopies" : "removeCopies", diff: flags.diff } as const;
  const home = homeFor(flags, words[0]);
  const root = home?.root ?? words[0] ?? projectAround() ?? ".";
  const hasArchive = existsSync(join(root, ARCHIVE));
  const done = run(root, options, {
    write,
    home,
    show: (translation) => translation,
  });
  const { files } = done.result;
  const kept = done.plan.diagnostics.filter(({ code }) => code === "kept" || code === "unreadable");
  const apply = commandLine([
    "eject",
    ...(home ? ["--user"] : words),
    ...(flags["keep-copies"] ? ["--keep-copies"] : []),
    "--write",
  ]);
  writeOut(
    flags.json
      ? JSON.stringify({ files, kept, dryRun: !write, diff: flags.diff && done.diff }, null, 2)
      : done.diff + describe(done, kept, write ? undefined : apply, { isProject: !home, hasArchive }),
  );
}

function describe(
  { result, touched }: Translation,
  kept: Translation["plan"]["diagnostics"],
  apply: string | undefined,
  { isProject, hasArchive }: { isProject: boolean; hasArchive: boolean },
): string {
  // The files leave out a lock that stays, and what a killed run left behind.
  const changes =
    result.files.length > 0 ? result.files : [...new Set(touched)].map((path) => ({ change: "changed", path }));
  if (changes.length + kept.length === 0) return "Nothing here was generated, so there is nothing to remove.";
  const keptLines = kept.length > 0 ? ["Kept:", ...kept.map(({ path, message }) => `  ${path}: ${message}`)] : [];
  if (changes.length === 0) return ["Nothing can be removed now.", ...keptLines].map(printable).join("\n");
  return [
    apply === undefined ? "Ejected:" : "Ejecting would change these files:",
    ...changes.map(({ change, path }) => `  ${change.padEnd(8)} ${path}`),
    ...keptLines,
    ...(hasArchive ? [`What earlier runs replaced or removed is not put back. It stays in ${ARCHIVE}/.`] : []),
    ...(apply === undefined && isProject ? ["Now take cross-pollinate out of your git hooks and CI."] : []),
    ...(apply === undefined ? [] : ["To do it:", `  ${apply}`]),
  ]
    .map(printable)
    .join("\n");
}
