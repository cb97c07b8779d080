import type { Advice, Plan, Problem } from "../generated/wire.ts";
import type { Result } from "../sync/translation.ts";
import { contractLines } from "./contract.ts";
import { CONFLICTS, changes, findings, ignoredCopies, loadedTwice } from "./findings.ts";
import { stepLines } from "./next-steps.ts";
import { block, type Section, shorten } from "./section.ts";
import { foldedLine, sortNotes, unfolded } from "./standing.ts";
import { printable } from "./words.ts";

export interface ReportOptions {
  verbose: boolean;
  /** False for a dry run. */
  write?: boolean;
  /** How to start this program on this project. */
  command: string;
  /** What would apply a dry run's changes, if it has any. */
  applyCommand?: string;
  ignored?: string[];
  staged?: boolean;
  /** The project that the root lies inside, if it is not that project's root. */
  around?: string;
  /** Shows each conflict's diff, however long. */
  diff?: unknown;
}

/** The original script's lines, then what changed and what needs a person. */
export function describe(plan: Plan, result: Result | undefined, advice: Advice, options: ReportOptions): string {
  const { verbose, command, applyCommand } = options;
  // A caller may pass objects that hold only the original script's keys.
  const { dropped = [], drift = [], duplicates = [], diagnostics = [] } = plan;
  const written = result?.written ?? plan.emits.filter(({ reason }) => reason !== "up-to-date");
  const { pressing, standing } = sortNotes({ diagnostics, dropped, duplicates }, written);
  const found = [
    ...(result === undefined ? [] : [changes(result, options.write === false)]),
    ...findings({ ...plan, drift, ...pressing }),
  ];
  const native = verbose ? plan.native.map((item) => `${item.logicalId} -> ${item.to} (${item.path})`) : [];
  const isWhole = (section: Section): boolean => verbose || (Boolean(options.diff) && section.title === CONFLICTS);
  const isShortened = found.some((section) => !isWhole(section) && section.all.length > section.room);
  const steps = [
    ...(applyCommand === undefined ? [] : [applyCommand]),
    ...(options.staged ? unstaged(result) : []),
    ...[advice.restore, ...advice.nextSteps].flatMap((step) => (step ? stepLines(step, command) : [])),
  ];
  const lines = [
    ...contractLines(plan, result),
    ...misgivings(options),
    ...block("Someone changed these during the run, so they were read again", result?.skipped ?? []),
    ...found.flatMap((section) => block(section.title, isWhole(section) ? section.all : shorten(section))),
    ...(isShortened ? ["  (--verbose lists everything)"] : []),
    ...(result === undefined ? [] : ignoredCopies(result)),
    ...loadedTwice(pressing.duplicates, command, verbose),
    ...(verbose ? unfolded(standing) : foldedLine(standing, command)),
    ...block("No copy is needed, since the agent reads this file", native),
    ...block("Next", steps),
  ];
  return lines.map(printable).join("\n");
}

/** The verdict of `--check`, with a line for each problem. */
export function describeCheck(plan: Plan, problems: Problem[], advice: Advice, options: ReportOptions): string {
  const { command, applyCommand } = options;
  const agents = plan.targetAgents.join(", ");
  const verdict =
    problems.length === 0
      ? `Check passed: ${plan.sources.length} definition${plan.sources.length === 1 ? " is" : "s are"} in step for ${agents}.`
      : `Check failed for ${agents}:`;
  const steps = [
    ...(applyCommand === undefined || problems.length === 0 ? [] : [applyCommand]),
    ...advice.nextSteps.flatMap((step) => stepLines(step, command)),
  ];
  const lines = [verdict, ...problems.map(problemLine), ...misgivings(options)];
  return [...lines, ...block("Next", steps)].map(printable).join("\n");
}

function problemLine({ problem, path, message }: Problem): string {
  return `  ${problem.padEnd(8)} ${path}${message === "" ? "" : ` (${message})`}`;
}

function unstaged(result: Result | undefined): string[] {
  return result?.restorable
    ? ["# if a source below still exists but is not staged, git add it and run this again"]
    : [];
}

function misgivings({ ignored = [], around }: ReportOptions): string[] {
  return [
    ...block("Ignored arguments (see --help)", ignored),
    ...(around === undefined
      ? []
      : [`  This folder lies inside the project at ${around}. To work on that, put its path after the command.`]),
  ];
}
