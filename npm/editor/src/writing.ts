// Every way to change a project: they all pass the same checks for trust and unsaved text.

import {
  apply,
  type FileEdit,
  originalsOf,
  type Plan,
  type PlanOptions,
  plan,
  planMirrors,
  type Result,
  refreshMirrors,
} from "cross-pollinate/web";
import { commands, ProgressLocation, type Uri, window, workspace } from "vscode";
import { ARCHIVE } from "../../src/host/host.ts";
import type { EditorHost } from "./host.ts";
import { confirm, log, tell } from "./messages.ts";
import { worthShowing } from "./previews.ts";
import type { Project } from "./project.ts";
import { isSetUp } from "./survey.ts";
import { count, plain, someOf } from "./words.ts";

/** Says why not, if not. */
export function mayWrite({ folder }: Project): boolean {
  if (!workspace.isTrusted) {
    const buttons = { "Manage Trust": () => commands.executeCommand("workbench.trust.manage") };
    tell("warn", "Nothing was written, because this workspace is not trusted.", buttons);
    return false;
  }
  if (workspace.fs.isWritableFileSystem(folder.uri.scheme) === false) {
    tell("warn", `Nothing was written, because ${folder.name} is read-only.`);
    return false;
  }
  return true;
}

/** Plans, and commits once no file that the plan read or would change has unsaved text. Undefined if it did not. */
async function change<Planned extends { edits: FileEdit[] }, Done>(
  project: Project,
  prepare: (host: EditorHost) => Promise<Planned>,
  commit: (host: EditorHost, planned: Planned) => Promise<Done>,
): Promise<{ planned: Planned; done: Done } | undefined> {
  if (!mayWrite(project)) return undefined;
  for (;;) {
    const { unsaved, finished } = await runWriting(project, async (host) => {
      const planned = await prepare(host);
      const unsaved = await project.unsaved((path) => host.footprint.filesRead.has(path) || isEdited(planned, path));
      return { unsaved, finished: unsaved.length > 0 ? undefined : { planned, done: await commit(host, planned) } };
    });
    if (finished) return finished;
    const detail = `There are unsaved changes in ${someOf(unsaved.map(({ path }) => path))}.`;
    if (!(await confirm("Save before writing?", detail, "Save and Continue"))) return undefined;
    for (const { path, document } of unsaved) {
      if (document.isDirty && !(await document.save()))
        throw new Error(`${path} was not saved, so nothing was written.`);
    }
  }
}

function isEdited({ edits }: { edits: FileEdit[] }, path: string): boolean {
  return edits.some((edit) => edit.path === path);
}

async function runWriting<T>(project: Project, job: (host: EditorHost) => Promise<T>): Promise<T> {
  try {
    const progress = { location: ProgressLocation.Window, title: "cross-pollinate" };
    return await window.withProgress(progress, () => project.run(job));
  } finally {
    void project.check();
  }
}

/** `work` reads the project again, so it sees what another run wrote before its turn came. */
function inTurn<T>({ disk, folder }: Project, work: () => Promise<T>): Promise<T> {
  return disk ? disk.alone(folder.uri, work) : work();
}

function carryOut(project: Project, host: EditorHost, planned: Plan): Promise<Result> {
  if (!project.disk) host.modeModels = originalsOf(planned);
  return inTurn(project, () => apply(host, planned));
}

export async function write(project: Project, options: PlanOptions = {}): Promise<void> {
  const known = new Set(project.survey?.plan?.diagnostics.map(({ message }) => message));
  const finished = await change(
    project,
    (host) => plan(host, options),
    (host, planned) => carryOut(project, host, planned),
  );
  if (!finished) return;
  const { planned, done } = finished;
  record(project, done.files, planned.edits);
  const archived = done.files.filter((file) => file.change === "archived").map(({ path }) => path);
  const changed = done.files.length - archived.length;
  const left = planned.drift.length + planned.conflicts.length;
  const sentences = [
    changed > 0
      ? `Changed ${count(changed, "file")}.`
      : planned.edits.length > 0
        ? "Updated the lock."
        : "Nothing to write.",
    ...(archived.length > 0 ? [`Archived ${count(archived.length, "file")} in ${ARCHIVE}/.`] : []),
    ...(left > 0 ? [`Left alone: ${left} edited or in conflict.`] : []),
  ];
  tell("info", sentences.join(" "), {
    ...(archived.length > 0 && { "Open Archived": () => openOneOf(project, archived) }),
    ...(left > 0 && { "Show Problems": () => commands.executeCommand("workbench.action.problems.focus") }),
  });
  // An adoption that the source could not take whole says so only in this plan.
  const remarks = planned.diagnostics.filter(({ code, message }) => code === "kept" && !known.has(message));
  for (const { path, message } of options.adopt || options.resolve || options.consolidate ? remarks : [])
    tell("warn", `${path}: ${message}`);
}

/** Asks nothing and saves nothing, since the person is in the middle of something else. */
export async function syncAfterSave(project: Project, saved: Uri): Promise<void> {
  if (!workspace.isTrusted || !workspace.getConfiguration("crossPollinate", project.folder).get("syncOnSave")) return;
  const savedPath = await project.pathOf(saved);
  if (savedPath === undefined || !project.mayDependOn(savedPath)) return;
  await runWriting(project, async (host) => {
    // A run that cannot proceed is shown as a problem, not again at each save.
    const planned = (await isSetUp(host)) ? await plan(host).catch(() => undefined) : undefined;
    if (!planned || planned.edits.length === 0 || !host.footprint.filesRead.has(savedPath)) return;
    const unsaved = await project.unsaved((path) => isEdited(planned, path));
    if (unsaved.length === 0) record(project, (await carryOut(project, host, planned)).files, planned.edits);
    else tell("warn", `Not synced: there are unsaved changes in ${someOf(unsaved.map(({ path }) => path))}.`);
  });
}

export async function writeMirrors(project: Project, takeOver: string[] = []): Promise<void> {
  const finished = await change(
    project,
    (host) => planMirrors(host, { takeOver }),
    (host) => inTurn(project, () => refreshMirrors(host, { takeOver })),
  );
  if (!finished) return;
  const { mirrors, warnings } = finished.done;
  const having = (wanted: string): string[] =>
    mirrors.filter(({ status }) => status === wanted).map(({ file }) => file);
  const [updated, untaken] = [having("updated"), having("not-taken-over")];
  if (updated.length > 0) tell("info", `Refreshed ${someOf(updated)}.`);
  else if (untaken.length === 0)
    tell("info", mirrors.length > 0 ? "The mirrors are up to date." : "There are no mirrors.");
  for (const warning of warnings) tell("warn", warning);
  for (const file of untaken) {
    const text = `${file} has no Lore section, so it was left alone. Taking it over keeps its text as your notes.`;
    tell("info", text, { "Take Over": () => writeMirrors(project, [file]) });
  }
}

function record(project: Project, files: { path: string; change: string }[], edits: FileEdit[]): void {
  for (const { path, change } of files) log().info(plain(`${project.folder.name}: ${change} ${path}`));
  if (project.disk) return;
  const isScript = (bytes: Uint8Array | null): boolean => new TextDecoder().decode(bytes?.subarray(0, 2)) === "#!";
  const scripts = worthShowing(edits).filter(({ before, after }) => before === null && isScript(after));
  if (scripts.length === 0) return;
  const names = someOf(scripts.map(({ path }) => path));
  tell(
    "warn",
    `This editor cannot tell whether ${names} is executable. If not, run "cross-pollinate --write" in a checkout.`,
  );
}

async function openOneOf(project: Project, paths: string[]): Promise<void> {
  const items = paths.map((path) => ({ label: plain(path), path }));
  const chosen = items.length === 1 ? items[0] : await window.showQuickPick(items);
  if (chosen) await commands.executeCommand("vscode.open", project.uri(chosen.path));
}
