// Standing notes: findings that are the same run after run and ask nothing of anyone. A run folds them into one line.

import type { Code, Diagnostic, Duplicate, Emit, Plan, Reason, Untranslated } from "../generated/wire.ts";
import { isDeny } from "./denies.ts";
import { block, fromDiagnostic, fromDuplicate, fromUntranslated, type Remark, remarkLine } from "./section.ts";
import { counted, groupBy, inWords } from "./words.ts";

export type Notes = Pick<Plan, "diagnostics" | "dropped" | "duplicates">;

/** These are news in the run that writes their definition, and stand from then on. */
const NEWS: (Code | Reason)[] = ["widened-field", "ambiguous", "needs-approval", "private"];

/** Parts a plan's notes into those that the report prints and those that stand. */
export function sortNotes(
  { diagnostics, dropped: all, duplicates }: Notes,
  written: Emit[],
): { pressing: Notes; standing: Notes } {
  const dropped = withoutServerFiles(all);
  const ids = new Set(written.map(({ logicalId }) => logicalId));
  const isWritten = (id: string): boolean => ids.has(id) || ids.has(id.split("#")[0] ?? "");
  const presses = ({ severity, code, logicalId, agent, field }: Diagnostic): boolean => {
    // With no agent, it answers a flag of this run.
    if (code === "widened-field" && agent === undefined) return true;
    if (field === "only") return true;
    // It asks for a decision: to take the definition, or to exclude it.
    if (code === "not-taken") return field === undefined || isWritten(logicalId ?? "");
    if (NEWS.includes(code)) return logicalId === undefined ? ids.size > 0 : isWritten(logicalId);
    // With an id, the file is a second version of something that is shared, and the two drift apart.
    if (code === "not-shared") return logicalId !== undefined;
    return severity !== "note";
  };
  const isMissed = ({ reason, kind, logicalId }: Untranslated): boolean =>
    reason === "literal-secret" ||
    // Its agent may be the only one to lack it, so no write would ever make it news.
    (isDeny({ logicalId }) && reason !== "agent-specific") ||
    ((NEWS.includes(reason) || kind === "mcp") && isWritten(logicalId));
  // A small repeat is the default's price for one plain AGENTS.md. One that a command ends is always worth a line.
  const isWorthFixing = ({ cure, logicalId }: Duplicate): boolean =>
    cure.startsWith("cross-pollinate ") || isWritten(logicalId);
  return {
    pressing: {
      diagnostics: diagnostics.filter(presses),
      dropped: dropped.filter(isMissed),
      duplicates: duplicates.filter(isWorthFixing),
    },
    standing: {
      diagnostics: diagnostics.filter((said) => !presses(said)),
      dropped: dropped.filter((item) => !isMissed(item)),
      duplicates: duplicates.filter((item) => !isWorthFixing(item)),
    },
  };
}

/** A file of servers is not worth a line if it has none, or if each of them has its own line. */
function withoutServerFiles(dropped: Untranslated[]): Untranslated[] {
  const servers = dropped.filter(({ kind, logicalId }) => kind === "mcp" && logicalId.includes("#"));
  const toldByServer = new Set(servers.map(({ logicalId, to }) => `${logicalId.split("#")[0]}\0${to}`));
  return dropped.filter(
    ({ kind, reason, logicalId, to }) =>
      kind !== "mcp" || !(reason === "not-a-definition" || toldByServer.has(`${logicalId}\0${to}`)),
  );
}

/** Each topic's count in words, and the remarks on each thing that it counts. */
function topics({ diagnostics, dropped, duplicates }: Notes): { words: string; things: Remark[][] }[] {
  const thingsOf = (said: Diagnostic[], keyOf: (item: Diagnostic) => string): Remark[][] =>
    [...groupBy(said, (item) => `${item.path}\0${keyOf(item)}`).values()].map((same) => same.map(fromDiagnostic));
  // A message that does not open with its field first names one of the file's servers.
  const setting = ({ logicalId, field, message }: Diagnostic): string =>
    `${logicalId}\0${message.startsWith("`") ? field : message}`;
  const coded = (code: Code): Diagnostic[] => diagnostics.filter((said) => said.code === code);
  const others = diagnostics.filter(({ code }) => code !== "lost-field" && code !== "not-shared");
  const topic = (things: Remark[][], one: string, many: string, rest = ""): ReturnType<typeof topics> =>
    things.length === 0 ? [] : [{ words: counted(things.length, one, many) + rest, things }];
  const lacked = [...groupBy(dropped.map(fromUntranslated), ({ subject }) => subject).values()];
  const doubled = [...groupBy(duplicates.map(fromDuplicate), ({ subject }) => subject).values()];
  const unshared = thingsOf(coded("not-shared"), () => "");
  const notes = thingsOf(others, ({ message }) => message);
  return [
    ...topic(thingsOf(coded("lost-field"), setting), "setting has", "settings have", " no equivalent in some agents"),
    ...topic(lacked, "definition does", "definitions do", " not reach every agent"),
    ...topic(doubled, "text is", "texts are", " loaded twice"),
    ...topic(unshared, "file is", "files are", " not shared in full"),
    ...topic(notes, "note is", "notes are", " for your information"),
  ];
}

export function foldedLine(standing: Notes, command: string): string[] {
  const counts = topics(standing).map(({ words }) => words);
  return counts.length === 0 ? [] : [`  ${inWords(counts)}. To see them: ${command} --verbose`];
}

export function unfolded(standing: Notes): string[] {
  return topics(standing).flatMap(({ words, things }) => block(words, things.map(remarkLine)));
}
