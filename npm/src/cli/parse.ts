import { type ParseArgsConfig, parseArgs } from "node:util";
import leven from "leven";
import { CrossPollinateError } from "../error.ts";

/** `parseArgs`, whose complaints are wrong usage. */
export function parseStrictly<Config extends ParseArgsConfig>(config: Config): ReturnType<typeof parseArgs<Config>> {
  try {
    return parseArgs(config);
  } catch (error) {
    const [unknown] = unknownFlags([...(config.args ?? [])], config.options);
    const suggestion = unknown?.meant === undefined ? "" : ` Did you mean --${unknown.meant}?`;
    const cause = error instanceof Error ? error.message : String(error);
    throw new CrossPollinateError("usage", unknown ? `Unknown option ${unknown.typed}.${suggestion}` : cause);
  }
}

/** Each argument that is no flag of `options`, with the flag that it nearly is. */
export function unknownFlags(
  args: string[],
  options: ParseArgsConfig["options"] = {},
): { index: number; typed: string; meant: string | undefined }[] {
  const { tokens } = parseArgs({ args, options, strict: false, allowPositionals: true, tokens: true });
  const indexes = tokens.flatMap((token) =>
    token.kind === "option" && !Object.hasOwn(options, token.name) ? token.index : [],
  );
  return [...new Set(indexes)].map((index) => {
    const typed = args[index]?.split("=")[0] ?? "";
    return { index, typed, meant: nearest(typed, Object.keys(options)) };
  });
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
