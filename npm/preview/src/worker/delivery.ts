// The two ways by which a result leaves the page: a zip, and a write to the opened folder.

import { apply, applyEdits, plan, refreshMirrors, remedyFlags, shellWord } from "cross-pollinate/web";
import type { Caution, Choice, Delivery, Query, ResultFile } from "../protocol.ts";
import { writeArchive } from "./disk/archive.ts";
import { about, type Disk, DiskGone } from "./disk/disk.ts";
import { changedBetween, modeOf } from "./files.ts";
import { isInstalled } from "./paths.ts";
import { copiesOfPrivateFiles, privateIn } from "./private-files.ts";
import type { Project } from "./project.ts";
import type { Run } from "./run.ts";
import { addedPaths, archivedAlready, informedRun } from "./unseen.ts";

const USUAL_MODE = 0o644;

/** Reads the disk again, and tells what a delivery would do and what stands in its way. */
export async function prepare(project: Project, disk: Disk, query: Query): Promise<Delivery> {
  try {
    return await deliveryTo(project, disk, query);
  } catch (error) {
    if (!(error instanceof DiskGone)) throw error;
    return deliveryTo(project, asLastRead(project, disk), query);
  }
}

/** A new server has a new address, so without this the edits could never leave the page. */
function asLastRead({ copy }: Project, disk: Disk): Disk {
  return {
    name: disk.name,
    copy: async () => copy,
    kindsOf: async (paths) => paths.map((path) => copy.kindOf(path)),
    canReplaceAll: false,
    cautions: ({ files }) =>
      about(
        files.map(({ path }) => path),
        {
          label: "The server has stopped",
          message: "The page cannot read the project again. Unpacking would replace whatever is now at these paths.",
          applies: "zip",
          unless: "I have not made or changed any of these since I opened the page",
        },
      ),
  };
}

async function deliveryTo(project: Project, disk: Disk, query: Query): Promise<Delivery> {
  const clashes = project.catchUp(await disk.copy(project.agents));
  // After a clash the page is behind the disk, whose answers would only hide why.
  const run = await (clashes.length > 0 ? project.run(query) : informedRun(project, disk, query));
  if (run.failure !== null || run.plan === null) throw new Error(run.failure ?? "There is no result.");
  project.archivedAlready = await archivedAlready(project, disk);
  project.ownersOnly = disk.hidesModes ? await copiesOfPrivateFiles(project, run.plan) : new Set();
  const files = project.results().filter(({ change }) => change !== null);
  const having = (change: ResultFile["change"]): string[] =>
    files.filter((file) => file.change === change).map(({ path }) => path);
  const unread = new Map(project.backdrop.unread);
  const hasNewMode = (file: ResultFile): boolean =>
    file.contents !== null && modeFor(project, file) !== (modeOf(project.disk.get(file.path)) ?? USUAL_MODE);
  const withModes = files
    .filter(hasNewMode)
    .map((file) => `chmod ${modeFor(project, file).toString(8)} ${shellWord(file.path)}`);
  const stop = (paths: string[], label: string, message: string): Caution[] =>
    about(paths, { label, message, applies: "always", stops: true });

  const cautions = [
    ...stop(clashes, "Changed on disk", "These were also edited here. Copy your text, revert them, and try again."),
    ...stop(
      having("created").filter((path) => unread.has(path)),
      "Already there",
      "These are on disk, but the page has not read them and would overwrite them. Use the command line.",
    ),
    ...stop(
      project.backdrop.inexact,
      "Private files",
      "These depend on files that the page does not read, such as those that only you ignore. Use the command line.",
    ),
    ...about(having("removed"), {
      label: "Delete these first",
      message: "A zip cannot remove files, and left there they would count as sources.",
      applies: "zip",
    }),
    ...disk.cautions({ plan: run.plan, files, added: addedPaths(project) }),
    ...about([...project.ownersOnly], {
      label: "Private copies",
      message:
        "These are copies of private files, and a browser cannot close them to other users of this machine. " +
        "The download and the command line can.",
      applies: "write",
      unless: "Others on this machine may read these",
    }),
    ...about(withModes, {
      label: "Modes",
      message: "The zip holds these modes. If your unpacker drops them, as Python's does, run:",
      applies: "zip",
    }),
    ...about(withModes, {
      label: "Modes",
      message: "A browser cannot set modes, so run this afterwards:",
      applies: "write",
    }),
  ];
  return {
    name: disk.name,
    counts: { created: having("created").length, updated: having("updated").length, removed: having("removed").length },
    cautions,
    commands: commandsFor(project, run),
    canZipAll: disk.canReplaceAll,
    canWrite: disk.writable !== undefined,
  };
}

/** Where the mode is not known, a script is taken to be executable. */
function modeFor({ ownersOnly }: Project, { path, mode, contents }: ResultFile): number {
  const usual = mode ?? (contents?.[0] === 0x23 && contents[1] === 0x21 ? 0o755 : USUAL_MODE);
  return ownersOnly.has(path) ? usual & 0o700 : usual;
}

export async function zipOf(project: Project, which: "changed" | "all"): Promise<Blob> {
  const ignored = which === "all" ? await privateIn(project, project.paths()) : undefined;
  const isWanted = ({ path, change }: ResultFile): boolean =>
    change !== null || (ignored !== undefined && !isInstalled(path) && !ignored.has(path));
  const files = project.results().filter(isWanted);
  project.noteDownload();
  return writeArchive(
    files.flatMap(({ contents, ...file }) =>
      contents ? { ...file, contents, mode: modeFor(project, { ...file, contents }) } : [],
    ),
  );
}

/** Does in the folder what the user did in the page, step by step, as the commands would. */
export async function writeBack(project: Project, disk: Disk, query: Query): Promise<void> {
  const run = await project.run(query);
  if (disk.writable === undefined || run.plan === null || run.failure !== null)
    throw new Error("It cannot be written.");
  const [changed] = changedBetween(project.disk, new Map((await disk.copy(project.agents)).entries()));
  if (changed !== undefined)
    throw new Error(`\`${changed}\` has just changed on disk, so nothing was written. Try again.`);
  const [hidden] = await disk.writable.hiddenAmong(addedPaths(project));
  if (hidden !== undefined) {
    throw new Error(`\`${hidden}\` is a link, which the browser hides, so nothing was written. Use the command line.`);
  }
  const host = disk.writable.host();
  for (const { edits, options } of [...project.steps, { edits: project.edits, options: run.plan.options }]) {
    await applyEdits(host, edits);
    await apply(host, await plan(host, options));
  }
  if (run.mirroring !== null) await refreshMirrors(host, run.mirroring);
}

/** The commands that write what the page shows, apart from edits made in it. */
function commandsFor({ steps }: Project, { harness, choices, mirroring }: Run): string[] {
  const write = (agents: string | null | undefined, own: Choice[]): string[] => [
    "cross-pollinate",
    ...(agents ? ["--harness", agents] : []),
    ...own.flatMap(({ options }) => {
      if ("takeOver" in options) return [];
      return "resolve" in options
        ? options.resolve.flatMap((one) => remedyFlags({ resolve: [one] }))
        : remedyFlags(options);
    }),
    "--write",
  ];
  const lines = [...steps.map((step) => write(step.options.harness, step.choices)), write(harness, choices)];
  if (mirroring !== null) {
    const command = mirroring.init ? ["init", "--yes", "--scopes", ""] : ["mirror"];
    lines.push(["lore", ...command, ...(mirroring.takeOver ?? []).flatMap((path) => ["--take-over", path])]);
  }
  return lines.map((words) => words.map(shellWord).join(" "));
}
