// A folder that the browser has opened. Browsers show neither links nor modes, so git's index is asked for both.

import { copyAgentFiles, type Host } from "cross-pollinate/web";
import type { Caution, FolderAccess } from "../../protocol.ts";
import { about, type Disk, kindsIn, type Reading, readOnly } from "./disk.ts";
import { type Links, withLinks } from "./links.ts";
import { type Repository, readRepository, withRepository } from "./repository.ts";

const UNSEEN_MODES: Caution = {
  label: "Modes",
  message: "The browser cannot tell which files only you may read. It takes those that git ignores for such files.",
  paths: [],
  applies: "always",
};

export async function openFolder(folder: FolderAccess, name: string, isWritable: boolean): Promise<Disk> {
  let [reading, repository] = await withGit(folder, isWritable);
  const host = (): Host => {
    const { write, remove, removeFolderIfEmpty } = folder;
    return { ...reading, write: (path, contents) => write(path, contents.slice()), remove, removeFolderIfEmpty };
  };
  return {
    name,
    async copy(agents) {
      [reading, repository] = await withGit(folder, isWritable);
      return copyAgentFiles(readOnly(reading), agents);
    },
    kindsOf: (paths) => kindsIn(reading)(paths),
    canReplaceAll: false,
    writable: isWritable ? { host, hiddenAmong: folder.hiddenAmong } : undefined,
    hidesModes: true,
    cautions(changes): Caution[] {
      const { files, added } = changes;
      const updated = files.filter(({ change }) => change === "updated").map(({ path }) => path);
      // A browser that cannot write may show a link as the file at its end.
      const unsure = [...added, ...(isWritable ? [] : updated.filter((path) => !repository?.modes.has(path)))];
      const unseen = repository ? "the links that git does not track" : "links";
      return [
        ...about(unsure, {
          label: "Links",
          message: `The browser hides ${unseen}, and unpacking over one can overwrite the file at its end.`,
          applies: "zip",
          unless: "None of these is a link",
        }),
        ...(repository?.cautions(changes) ?? [UNSEEN_MODES]),
      ];
    },
  };
}

async function withGit(folder: FolderAccess, hidesLinks: boolean): Promise<[Reading, Repository | null]> {
  const files: Reading = { kindOf: folder.kindOf, list: folder.list, read: folder.read };
  const repository = await readRepository(files);
  if (repository === null) return [files, null];
  const links: Links = new Map();
  for (const [path, end] of repository.links) {
    // Where links are hidden, whatever shows in the place of one has replaced it.
    if (!hidesLinks || (await files.kindOf(path)) === null) links.set(path, end);
  }
  return [withLinks(withRepository(files, repository), links), repository];
}
