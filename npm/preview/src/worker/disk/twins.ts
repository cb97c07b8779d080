// `zip -r` stores a link as a second copy of its end, with the same bytes and the same time.

import { parentOf } from "../../../../src/host/host.ts";
import type { Archive } from "./archive.ts";

export interface Suspects {
  /** Only a twin of one of these matters. */
  agentFiles: Set<string>;
  /** It is known to be a copy, because a run wrote it or it lies behind a known link. */
  isExplained(path: string): boolean;
  /** Git says that it is no link. */
  isRegular(path: string): boolean;
}

/** Pairs of what may have been a link and what would be its end. Twin folders count as one pair. */
export async function twinsIn({ entries, files }: Archive, suspects: Suspects): Promise<[string, string][]> {
  const { agentFiles, isExplained, isRegular } = suspects;
  const markOf = (path: string): string => {
    const entry = entries.get(path);
    return `${entry?.crc32} ${entry?.uncompressedSize} ${entry?.rawLastModDate}`;
  };
  const areAlike = async (some: string, other: string): Promise<boolean> => {
    const [first, second] = [await files.list(some), await files.list(other)];
    if (first.length !== second.length) return false;
    for (const { name, kind } of first) {
      const [a, b] = [`${some}/${name}`, `${other}/${name}`];
      if (kind === "folder" ? !(await areAlike(a, b)) : markOf(a) !== markOf(b)) return false;
    }
    return true;
  };

  const candidates = [...entries].flatMap(([path, own]) =>
    own.uncompressedSize > 0 && !isExplained(path) ? path : [],
  );
  const pairs = new Map<string, string>();
  for (const group of Map.groupBy(candidates.sort(), markOf).values()) {
    if (!group.some((path) => agentFiles.has(path))) continue;
    const real = group.find(isRegular) ?? group[0] ?? "";
    for (const twin of group.filter((path) => path !== real && !isRegular(path))) {
      let [link, end] = [twin, real];
      // An agent's whole folder, such as `.claude`, is seldom a link.
      const canRise = (): boolean => parentOf(link).includes("/") && ![parentOf(link), ""].includes(parentOf(end));
      while (canRise() && (await areAlike(parentOf(link), parentOf(end))))
        [link, end] = [parentOf(link), parentOf(end)];
      if (!pairs.has(link)) pairs.set(link, end);
    }
  }
  return [...pairs].filter(([link]) => ![...pairs.keys()].some((outer) => link.startsWith(`${outer}/`)));
}
