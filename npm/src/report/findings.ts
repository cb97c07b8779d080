// What a run changed, and what needs a person.

import type { Conflict, Diagnostic, Duplicate, FileChange, Plan } from "../generated/wire.ts";
import type { Result } from "../sync/translation.ts";
import { isDeny } from "./denies.ts";
import {
  fromDiagnostic,
  fromDuplicate,
  fromUntranslated,
  listed,
  place,
  remarkLine,
  type Section,
  type Summary,
} from "./section.ts";
import { agentNames, counted, distinct, groupBy } from "./words.ts";

export const CONFLICTS = "In conflict";

export function changes({ files = [], written }: Result, isDryRun: boolean): Section {
  // The script's line `written` counts translations, and a file also changes when one is taken out of it.
  const why = written.length === 0 ? ", with no new translation to write" : "";
  return {
    title: `${counted(files.length, "file")} ${isDryRun ? "would change" : "changed"}${why}`,
    all: files.map(({ change, path }) => `${change.padEnd(8)} ${path}`),
    brief: byFolder(files),
    room: 24,
  };
}

/** A pattern such as `build/` may catch a copy by accident. */
export function ignoredCopies({ files = [] }: Result): string[] {
  const [first, ...others] = files.filter(({ change, ignored }) => ignored && change === "created");
  const more = others.length === 0 ? "" : ` and ${counted(others.length, "other new file")}`;
  return first === undefined ? [] : [`  Git ignores ${first.path}${more}, which a fresh clone will lack.`];
}

export function findings({ diagnostics, drift, conflicts, pending, dropped }: Plan): Section[] {
  const isLeak = ({ code }: Diagnostic): boolean => code === "leaked" || code === "credential";
  const said = (severity: Diagnostic["severity"]): Diagnostic[] =>
    diagnostics.filter((item) => item.severity === severity && !isLeak(item));
  return [
    { title: "Errors", all: said("error").map((error) => `${place(error)}: ${error.message}`), room: 10 },
    { title: "Private text that got out", ...listed(diagnostics.filter(isLeak).map(fromDiagnostic)), room: 20 },
    {
      title: "Edited by hand, so left alone",
      all: drift.map(({ path, part, logicalId }) => `${path}${part === null ? "" : ` [${part}]`} (from ${logicalId})`),
      room: 20,
    },
    { title: CONFLICTS, ...sidesOf(conflicts), room: 30 },
    { title: "Not translated until you fix this", ...listed(pending.map(fromUntranslated)), room: 6 },
    { title: "Deny rules that an agent lacks", ...listed(dropped.filter(isDeny).map(fromUntranslated)), room: 4 },
    {
      title: "Not given to these agents",
      ...listed(dropped.filter((item) => !isDeny(item)).map(fromUntranslated)),
      room: 4,
    },
    { title: "Warnings", ...listed(said("warning").map(fromDiagnostic)), room: 5 },
    { title: "Notes", ...listed(said("note").map(fromDiagnostic)), room: 3 },
  ];
}

/** A sentence for each cure. If the report `isVerbose`, the texts follow it. */
export function loadedTwice(duplicates: Duplicate[], command: string, isVerbose: boolean): string[] {
  return [...groupBy(duplicates, ({ cure }) => cure)].flatMap(([cure, same]) => {
    const agents = distinct(same.map(({ agent }) => agent));
    const texts = [...groupBy(same, ({ logicalId }) => logicalId)];
    const who = `${agentNames(agents)} ${agents.length === 1 ? "loads" : "load"}`;
    const lines = (isVerbose ? texts : []).map(
      ([, own]) => `    ${remarkLine(own.map((twice) => ({ ...fromDuplicate(twice), words: "" })))}`,
    );
    // A command finds the texts by itself.
    const first = isVerbose || cure.startsWith("cross-pollinate ") ? "" : ` (see ${same[0].logicalId})`;
    return [`  ${who} ${counted(texts.length, "text")} twice. To fix: ${asTyped(cure, command)}${first}`, ...lines];
  });
}

/** The core names the program plainly, and `command` starts it as the user did. */
function asTyped(cure: string, command: string): string {
  return cure.replace(/^cross-pollinate(?= )/, () => command);
}

function sidesOf(found: Conflict[]): Pick<Section, "all" | "brief"> {
  const server = (id: string): string => (id.startsWith("mcp:project#") ? ` (${id.slice(id.indexOf("#") + 1)})` : "");
  const sides = ({ logicalId, authoredIn, equivalent }: Conflict): string[] => [
    authoredIn.map((side) => side.path).join(equivalent ? " = " : " ≠ ") + server(logicalId),
    ...authoredIn.flatMap(({ path, restrictions }) =>
      restrictions ? `  only ${path} has the restriction ${restrictions.join(", ")}` : [],
    ),
  ];
  const diffOf = ({ diff = "" }: Conflict): string[] =>
    diff
      .split("\n")
      .slice(0, -1)
      .map((line) => `  ${line.replaceAll("\t", "    ")}`);
  return {
    all: found.flatMap((conflict) => [...sides(conflict), ...diffOf(conflict)]),
    brief: found.flatMap((conflict) => sides(conflict).map((line, at) => ({ line, count: at === 0 ? 1 : 0 }))),
  };
}

/** Counts by change and by the agent's folder, such as `.cursor/rules/`. */
function byFolder(files: FileChange[]): Summary[] {
  const folderOf = ({ path }: FileChange): string =>
    /^\.[^/]+\/[^/]+\//.exec(path)?.[0] ??
    path.replace(/.*?\/(\.[^/]+\/[^/]+\/).*/, "*/$1").replace(/.*\/(?=[A-Z]+\.md$)/, "*/");
  return [...groupBy(files, (file) => file.change)].flatMap(([change, changed]) => {
    const folders = [...groupBy(changed, folderOf)];
    const rows = Array.from({ length: Math.ceil(folders.length / 4) }, (_, row) => folders.slice(row * 4, row * 4 + 4));
    return rows.map((row) => {
      const names = row.map(([folder, own]) => (own.length === 1 ? own[0].path : `${folder} (${own.length})`));
      const count = row.reduce((sum, [, own]) => sum + own.length, 0);
      return { line: `${change.padEnd(8)} ${names.join(", ")}`, count };
    });
  });
}
