// The only reader of command lines. A library takes too long to start: see "The command line" in docs/speed.md.

import { existsSync } from "node:fs";
import { type ParseArgsConfig, parseArgs } from "node:util";
import leven from "leven";
import { misuse } from "../error.ts";
import { below, type Command, type Flag, GLOBAL_FLAGS, type Invocation, subcommands, type Tree } from "./tree.ts";

interface Parsed {
  name: string;
  flags: Record<string, unknown>;
  words: string[];
  ignored: string[];
}

type Flags = Record<string, Flag>;

const MULTIPLES: Record<string, number> = { "": 1, k: 1000, m: 1_000_000 };

/**
 * With `--help` or `--version` nothing else is checked, and the name may be a group's. `isLenient` is for the drop-in,
 * which passes over a second word, and an unknown flag unless it looks like a slip.
 */
export function parse<T extends Tree>(tree: T, args: string[], isLenient: boolean): Invocation<T> & Parsed {
  return parseLine(tree, args, isLenient) as Invocation<T> & Parsed;
}

function parseLine(tree: Tree, args: string[], isLenient: boolean): Parsed {
  const { name, command, rest } = findCommand(tree, args);
  const known: Flags = { ...command.flags, ...GLOBAL_FLAGS };
  const end = command.passesOn ? firstWord(rest, known) : undefined;
  const own = rest.slice(0, end);

  const unknown = unknownFlags(own, known);
  const refused = unknown.find(({ meant }) => !isLenient || meant !== undefined);
  if (refused) {
    const { typed, meant } = refused;
    const isAnothers = name !== "" && meant === undefined && Object.hasOwn(flagsBelow(tree, ""), typed.slice(2));
    if (isAnothers) throw misuse(`${name} does not take ${typed}.`);
    throw misuse(`Unknown option ${typed}.${meant === undefined ? "" : ` Did you mean --${meant}?`}`);
  }
  const passedOver = unknown.map(({ index }) => index);
  const { values, positionals } = parseStrictly(
    own.filter((_, index) => !passedOver.includes(index)),
    known,
  );
  const words = [...positionals, ...rest.slice(own.length)];
  if (values.help || values.version) return { name, flags: values, words, ignored: [] };

  if (command.takes === undefined) {
    const choices = subcommands(tree, name).map((word) => below(name, word).split(" ").slice(-2).join(" "));
    throw misuse(`name a command: ${choices.join(", ")}.`);
  }
  if (!isLenient) checkCount(name, command.takes, words);
  return {
    name,
    flags: Object.fromEntries(Object.entries(known).map(([key, flag]) => [key, flagValue(key, flag, values[key])])),
    words,
    ignored: isLenient ? [...own.filter((_, index) => passedOver.includes(index)), ...words.slice(1)] : [],
  };
}

/** Takes the command's name out of `args`, wherever flags stand. The word `help` becomes the flag. */
function findCommand(tree: Tree, args: string[]): { name: string; command: Command; rest: string[] } {
  let [name = ""] = Object.keys(tree);
  for (let rest = args, help: string[] = []; ; ) {
    const command = tree[name] as Command;
    const choices = subcommands(tree, name);
    const at = choices.length === 0 ? undefined : firstWord(rest, flagsBelow(tree, name));
    const wantsHelp = help.length > 0 || rest.includes("--help") || rest.includes("-h");
    const word = at === undefined ? (wantsHelp ? undefined : command.default) : rest[at];
    if (word === "help") help = ["--help"];
    else if (word !== undefined && choices.includes(word)) name = below(name, word);
    else {
      if (word !== undefined) refuseSlip(word, [...choices, "help"], !command.takes || help.length > 0);
      return { name, command, rest: [...help, ...rest] };
    }
    rest = rest.filter((_, index) => index !== at);
  }
}

/** Where a folder may stand too, only a word that names nothing and is nearly a command is a slip. */
function refuseSlip(word: string, choices: string[], needsCommand: boolean): void {
  if (!needsCommand && (/[./\\]/.test(word) || existsSync(word))) return;
  const meant = nearest(word, choices);
  if (meant !== undefined) throw misuse(`Unknown command "${word}". Did you mean ${meant}?`);
  if (needsCommand) throw misuse(`"${word}" is not one of: ${choices.join(", ")}.`);
}

function flagsBelow(tree: Tree, name: string): Flags {
  const commands = Object.entries(tree).filter(([other]) => other.startsWith(name));
  return Object.assign({}, GLOBAL_FLAGS, ...commands.map(([, { flags }]) => flags));
}

function optionsOf(flags: Flags): ParseArgsConfig["options"] {
  return Object.fromEntries(
    Object.entries(flags).map(([key, { value, short, multiple = false }]) => [
      key,
      { type: value === undefined ? "boolean" : "string", multiple, ...(short && { short }) },
    ]),
  );
}

function tokensOf(args: string[], flags: Flags) {
  return parseArgs({ args, options: optionsOf(flags), strict: false, tokens: true }).tokens;
}

/** The place of the first argument that is no flag or flag's value, unless `--` comes before it. */
function firstWord(args: string[], flags: Flags): number | undefined {
  const first = tokensOf(args, flags).find(({ kind }) => kind !== "option");
  return first?.kind === "positional" ? first.index : undefined;
}

function parseStrictly(args: string[], flags: Flags): { values: Record<string, unknown>; positionals: string[] } {
  try {
    return parseArgs({ args, options: optionsOf(flags), allowPositionals: true });
  } catch (error) {
    throw misuse((error instanceof Error ? error.message : String(error)).replaceAll("\n", " "));
  }
}

/** Each argument that is none of `flags`, with the flag that it nearly is. */
function unknownFlags(args: string[], flags: Flags): { index: number; typed: string; meant: string | undefined }[] {
  // Reading the line a second time shows in the time of a no-op.
  if (args.every((word) => word[0] !== "-" || (word[1] === "-" && Object.hasOwn(flags, word.slice(2))))) return [];
  const indexes = tokensOf(args, flags).flatMap((token) =>
    token.kind === "option" && !Object.hasOwn(flags, token.name) ? token.index : [],
  );
  return [...new Set(indexes)].map((index) => {
    const typed = args[index]?.split("=")[0] ?? "";
    return { index, typed, meant: nearest(typed, Object.keys(flags)) };
  });
}

function checkCount(name: string, takes: string, words: string[]): void {
  const places = takes.split(" ").filter((place) => place !== "");
  const missing = places[words.length];
  if (missing !== undefined && !missing.startsWith("[")) throw misuse(`${name} needs ${missing.replace("...", "")}.`);
  if (words.length > places.length && !takes.includes("...")) {
    throw misuse(`"${words[places.length]}" is one word too many. Leave it out, or put its flag before it.`);
  }
}

function flagValue(key: string, flag: Flag, given: unknown): unknown {
  const typed = given ?? flag.default;
  if (typed === undefined && flag.required) throw misuse(`--${key} is required.`);
  if (typeof typed !== "string") return typed;
  if (flag.range) return wholeNumber(`--${key}`, typed, flag.range);
  if (!flag.choices) return typed;
  if (flag.choices.includes(typed.toLowerCase())) return typed.toLowerCase();
  throw misuse(`--${key} takes one of ${flag.choices.join(", ")}.`);
}

/** `200k` is 200,000. */
export function wholeNumber(subject: string, typed: string, [least, most]: readonly [number, number]): number {
  const [, digits, multiple = ""] = /^(\d+)([km]?)$/.exec(typed.toLowerCase()) ?? [];
  const value = Number(digits) * (MULTIPLES[multiple] ?? 1);
  if (value >= least && value <= most) return value;
  throw misuse(`${subject} takes a whole number from ${least} to ${most}, not "${typed}".`);
}

function nearest(typed: string, names: string[]): string | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  const word = bare(typed);
  const letters = (name: string): string => [...name].sort().join("");
  const distance = (name: string): number => {
    const isShortened = word.length >= 3 && bare(name).startsWith(word);
    return Math.min(leven(word, bare(name)), isShortened || letters(word) === letters(bare(name)) ? 1 : word.length);
  };
  const allowed = word.length < 3 ? -1 : word.length < 7 ? 1 : 2;
  return names.filter((name) => distance(name) <= allowed).sort((a, b) => distance(a) - distance(b))[0];
}
