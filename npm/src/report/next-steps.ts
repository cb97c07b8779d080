import type { Conflict, Plan, Restorable, Side } from "../generated/wire.ts";
import { distinct, firstOf, groupBy, shellWord } from "./words.ts";

/** The commands that lead from this plan to a clean state, each under a comment that says what it does. */
export function nextSteps(plan: Plan, command: string, restorable?: Restorable): string[] {
  const step = (comment: string, ...words: string[]): string[] => [
    `# ${comment}`,
    `${command} ${words.map(shellWord).join(" ")} --write`,
  ];
  const equivalent = plan.conflicts.filter((conflict) => conflict.equivalent);
  const edited = distinct(plan.drift.map((drift) => drift.path));
  const each = (flag: string): string[] => edited.slice(0, 3).flatMap((path) => [flag, path]);
  const hasMarkers = plan.diagnostics.some((said) => said.code === "merge-conflict");
  return [
    ...(restorable
      ? step(
          `the source of ${firstOf(restorable.ids)} is gone, so the last copies go to the archive; to get them back as sources`,
          "--restore",
          restorable.archive,
        )
      : []),
    ...(hasMarkers ? step("settle the merge conflicts in what was generated", "--repair-lock") : []),
    ...plan.renamed.flatMap(({ copy, from, to }) => [
      `# ${copy} is a renamed copy; in the project's root, rename its source to match`,
      `mv ${shellWord(from)} ${shellWord(to)}`,
    ]),
    ...(equivalent.length > 0
      ? step(`settle the conflicts whose sides say the same (${equivalent.length})`, "--resolve-equivalent")
      : []),
    ...resolutions(plan).flatMap(([comment, ...words]) => step(comment, ...words)),
    ...(edited.length > 0 ? step("carry the edits into their sources", ...each("--adopt")) : []),
    ...(edited.length > 0 ? step("or give them up", ...each("--discard")) : []),
  ];
}

/** One command for each agent that could be kept, however many conflicts it is in. */
function resolutions(plan: Plan): [string, ...string[]][] {
  const open = plan.conflicts.filter((conflict) => !conflict.equivalent);
  const rank = (agent: string): number => (plan.targetAgents.includes(agent) ? plan.targetAgents.indexOf(agent) : 99);
  const strictness = (side: Side): number => side.restrictions?.length ?? 0;
  const suggested = ({ authoredIn }: Conflict): string =>
    authoredIn.toSorted((a, b) => strictness(b) - strictness(a) || rank(a.agent) - rank(b.agent))[0]?.agent ?? "";
  const groups = [...groupBy(open, suggested)].sort(([a], [b]) => rank(a) - rank(b));
  return groups.map(([agent, conflicts]) => {
    const others = distinct(conflicts.flatMap(({ authoredIn }) => authoredIn.map((side) => side.agent))).filter(
      (other) => other !== agent,
    );
    // A wildcard passes over a conflict in which it would lift a restriction.
    const isRestricted = ({ authoredIn }: Conflict): boolean => authoredIn.some((side) => side.restrictions);
    const isMany = conflicts.filter((conflict) => !isRestricted(conflict)).length > 3;
    const named = conflicts
      .filter((conflict) => !isMany || isRestricted(conflict))
      .map((conflict) => conflict.logicalId);
    const ids = isMany ? ["*", ...named] : named;
    const merge = conflicts.some((conflict) => conflict.logicalId === "mcp:project") ? ["--merge"] : [];
    const instead = others.length > 0 ? `, or --keep ${others.join(" or ")}` : ", or --keep PATH";
    return [
      `compare the sides, then keep ${agent}'s${instead}; the rest is archived`,
      ...ids.flatMap((id) => ["--resolve", id]),
      "--keep",
      agent,
      ...merge,
    ];
  });
}
