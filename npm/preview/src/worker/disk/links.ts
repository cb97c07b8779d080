// Links, laid over files that are read without them.

import { DanglingLink } from "cross-pollinate/web";
import { parentOf } from "../../../../src/host/host.ts";
import { nameOf, stepsTo } from "../paths.ts";
import type { Reading } from "./disk.ts";

/** By each link's path: where it points, from the root. Null is outside the project, or unknown. */
export type Links = Map<string, () => Promise<string | null>>;

const MAX_HOPS = 40;

/** Where the text of the link at `path` points. */
export function pointedTo(path: string, text: string): string | null {
  if (/^([/\\]|[a-z]:)/i.test(text)) return null;
  const names = path.split("/").slice(0, -1);
  for (const name of text.split("/")) {
    if (name === ".." && names.pop() === undefined) return null;
    if (!["", ".", ".."].includes(name)) names.push(name);
  }
  return names.join("/");
}

export function withLinks(files: Reading, links: Links): Reading {
  const byFolder = Map.groupBy(links.keys(), parentOf);
  return {
    ...files,
    kindOf: (path) => (links.has(path) ? "link" : files.kindOf(path)),
    async list(folder) {
      const names = new Set(byFolder.get(folder)?.map(nameOf));
      const others = (await files.list(folder)).filter(({ name }) => !names.has(name));
      return [...others, ...[...names].map((name) => ({ name, kind: "link" as const }))];
    },
    async linkEnd(path) {
      let end = path;
      for (let hops = 0; hops < MAX_HOPS; hops++) {
        const link = stepsTo(end).find((step) => links.has(step));
        if (link === undefined) {
          if ((await files.kindOf(end)) === null) throw new DanglingLink(end);
          return end;
        }
        const to = await links.get(link)?.();
        if (typeof to !== "string") return null;
        end = `${to}${end.slice(link.length)}`.replace(/^\//, "");
      }
      throw new Error("links lead in a circle");
    },
  };
}
