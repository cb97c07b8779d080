// What git knows and a browser or a zip does not tell: which files are tracked, links or executable.

import type { GitAnswer } from "cross-pollinate/web";
import type { Caution } from "../../protocol.ts";
import { isInstalled, isWithin, nameOf, stepsTo } from "../paths.ts";
import { about, type Changes, type Reading, readWhole } from "./disk.ts";
import { type IndexEntry, parseIndex } from "./git-index.ts";
import type { Links } from "./links.ts";

export interface Repository {
  /** The permission bits of each tracked file. */
  modes: Map<string, number>;
  links: Links;
  git: NonNullable<Reading["git"]>;
  cautions(changes: Changes): Caution[];
}

type Tracked = Pick<IndexEntry, "path" | "isSkipped">;

const TYPE = 0o170000;
const LINK = 0o120000;

async function textOf(files: Reading, path: string): Promise<string> {
  return new TextDecoder().decode((await readWhole(files, path)) ?? new Uint8Array());
}

/** Answers the engine's questions as git would, if it tracks these files. */
export async function gitWith(files: Reading, tracked: Tracked[]): Promise<Repository["git"]> {
  const repository = {
    prefix: "",
    ignoreFiles: [["", await textOf(files, ".git/info/exclude")]] as [string, string][],
    modules: await textOf(files, ".gitmodules"),
    ignoresCase: /^\s*ignorecase\s*=\s*true/im.test(await textOf(files, ".git/config")),
    isSparse: tracked.some(({ isSkipped }) => isSkipped),
    lacksPersonalPatterns: true,
  };
  return (questions) => {
    const asked = new Set(questions.flatMap((question) => (question.ask === "index" ? question.path : [])));
    const found = asked.size > 0 ? tracked.filter(({ path }) => stepsTo(path).some((step) => asked.has(step))) : [];
    const answers: GitAnswer[] = [
      { ask: "repository", repository },
      { ask: "index", files: found.map(({ path, isSkipped }) => [path, isSkipped ? "skipped" : "checkedOut"]) },
    ];
    return answers.filter((answer) => questions.some(({ ask }) => ask === answer.ask));
  };
}

/** Null unless the project is the top of a repository whose index can be read. */
export async function readRepository(files: Reading): Promise<Repository | null> {
  const bytes = await readWhole(files, ".git/index").catch(() => null);
  const entries = bytes && !/objectformat\s*=\s*sha256/i.test(await textOf(files, ".git/config")) && parseIndex(bytes);
  if (!entries) return null;
  const isLink = ({ mode }: IndexEntry): boolean => (mode & TYPE) === LINK;
  const places = new Set(entries.flatMap(({ path }) => stepsTo(path)));
  const links: Links = new Map();
  for (const entry of entries.filter((own) => isLink(own) && !own.isSkipped)) {
    let known: Promise<string | null> | undefined;
    links.set(entry.path, () => (known ??= endOf(entry, places)));
  }
  return {
    modes: new Map(entries.filter((own) => !isLink(own)).map(({ path, mode }) => [path, mode & 0o777])),
    links,
    git: await gitWith(files, entries),
    cautions({ plan: { definitions, edits, ignored }, added }) {
      const shared = new Set(edits.map(({ path }) => path).filter((path) => !ignored.includes(path)));
      const spread = definitions.filter(({ targets }) =>
        targets.some(({ path, line }) => line === null && shared.has(path)),
      );
      const isMadeHere = (path: string): boolean => added.some((own) => isWithin(own, path));
      const sources = new Set(spread.flatMap((own) => (own.state === "ok" ? own.sources.map(({ path }) => path) : [])));
      const isTracked = (path: string): boolean => places.has(path) || stepsTo(path).some((step) => links.has(step));
      return about(
        [...sources].filter((path) => !isTracked(path) && !isInstalled(path) && !isMadeHere(path)),
        {
          label: "Not in git",
          message:
            "This would copy these to files that git shares. If your global ignore file hides one, or only you may " +
            "read it, use the command line, which can see that and keeps its copies private too.",
          applies: "always",
          unless: "None of these is private",
        },
      );
    },
  };
}

/** The index holds only the hash of a link's text, so each tracked place that a text of its size names is tried. */
async function endOf({ path, size, id }: IndexEntry, places: Set<string>): Promise<string | null> {
  const folders = stepsTo(path).slice(0, -1);
  const isAlike = (place: string): boolean => nameOf(place) === nameOf(path);
  const encoder = new TextEncoder();
  for (const place of [...places].sort((a, b) => Number(isAlike(b)) - Number(isAlike(a)))) {
    const shared = folders.filter((folder) => folder !== place && isWithin(folder, place)).length;
    const way = "../".repeat(folders.length - shared) + place.split("/").slice(shared).join("/");
    for (const text of [way, `./${way}`, `${way}/`, `./${way}/`, "../".repeat(folders.length) + place]) {
      if (text.length > size || encoder.encode(text).length !== size) continue;
      const hash = new Uint8Array(await crypto.subtle.digest("SHA-1", encoder.encode(`blob ${size}\0${text}`)));
      if (hash.every((byte, at) => byte === id[at])) return place;
    }
  }
  return null;
}

/** Adds git's answers, and its modes where the files come without any. */
export function withRepository(files: Reading, { modes, git }: Pick<Repository, "modes" | "git">): Reading {
  return {
    ...files,
    git,
    async read(path, maxBytes) {
      const file = await files.read(path, maxBytes);
      return file && { ...file, mode: file.mode ?? modes.get(path) };
    },
  };
}
