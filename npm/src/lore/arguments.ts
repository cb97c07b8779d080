import { parseStrictly } from "../cli/parse.ts";
import { CrossPollinateError } from "../error.ts";
import type { LoreAnswers } from "../generated/wire.ts";

const FLAGS = {
  json: { type: "boolean" },
  root: { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
  yes: { type: "boolean", short: "y" },
  agents: { type: "string" },
  scopes: { type: "string" },
  "take-over": { type: "string", multiple: true },
  preserve: { type: "string", multiple: true },
  mirror: { type: "string", multiple: true },
  accept: { type: "string" },
  all: { type: "boolean" },
  limit: { type: "string" },
  layer: { type: "string" },
  scope: { type: "string" },
  force: { type: "boolean" },
} as const;

export type Arguments = ReturnType<typeof parseStrictly<{ options: typeof FLAGS; allowPositionals: true }>>;

export const HELP = `Usage: lore COMMAND [--json] [--root DIR]

Project memory in .lore/, with an index of it mirrored into your agents' instruction files.

  init [--agents A,B] [--take-over FILE] [--preserve FILE] [--scopes A,B] [--yes]
                        create .lore/ and the mirrors; --yes never takes a file over
                        agents are named as for cross-pollinate --harness, such as claude,codex,gemini
  query [SCOPE:]TERM [--all] [--limit N]
                        search the entries and notes; --all includes retired ones
  add --layer ARCH|DEC|CONV [--scope S] [--force] TEXT
                        record a fact, or confirm the entry that says the same;
                        with --force, only the identical text counts as the same
  sync                  list what changed in git since the last sync, by scope
  sync FILE|- [--accept 1,3] [--yes]
                        apply a JSON proposal of NEW, STALE and REFINED changes
  compress [--mirror FILE] [--yes]
                        rebuild .lore/SUMMARY.md
  audit                 find contradictions, duplicates, unverified entries, dead paths and wrong ids
  history ID|SCOPE      show the commits since an entry was added
  mirror [--agents A,B] [--take-over FILE]
                        refresh the mirrors
  mirror show FILE      print a mirror's two sections
  mirror check          exit 1 if a mirror is malformed or stale
  mirror reset FILE [--yes]
                        move a mirror's notes to .lore/.archive/

The memory layer, each command with its own --help:

  gateway               a local proxy that keeps a long conversation inside the model's window
  run claude|codex|opencode
                        start an agent behind the gateway
  recall TERM           search past conversations
  usage                 tokens per day and agent
  purge                 delete past conversations
  data                  what conversations taught: list it, settle contradictions, export .lore.md
  mcp                   serve recall to an agent over MCP

Exit status: 0 finished, 1 could not proceed or a failed check, 2 wrong usage.`;

export function usage(message: string): CrossPollinateError {
  return new CrossPollinateError("usage", message);
}

export function parseArguments(args: string[]): Arguments {
  return parseStrictly({ args, options: FLAGS, allowPositionals: true });
}

export function count(flag: string, typed: string): number {
  if (!/^[1-9]\d{0,8}$/.test(typed)) throw usage(`${flag} takes whole numbers from 1, not "${typed}".`);
  return Number(typed);
}

export function answersIn({ values }: Arguments): LoreAnswers {
  const list = (typed: string | undefined): string[] | undefined =>
    typed
      ?.split(",")
      .map((item) => item.trim())
      .filter((item) => item !== "");
  return {
    yes: values.yes === true,
    takeOver: values["take-over"] ?? [],
    preserve: values.preserve ?? [],
    agents: list(values.agents),
    scopes: list(values.scopes),
    mirrors: values.mirror,
    accept: list(values.accept)?.map((number) => count("--accept", number)),
  };
}
