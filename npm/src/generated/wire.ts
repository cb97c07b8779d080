// Generated from the core by `npm run generate`.

/**
 * What to do beyond the plain run. Paths are relative to the project root.
 */
export type Options = {
/**
 * Overrides the configured agents: a harness name, or agent names joined by commas.
 */
harness?: string, resolve?: Array<Resolution>,
/**
 * Settles every collision whose sides say the same.
 */
resolveEquivalent?: boolean,
/**
 * Moves instructions into `AGENTS.md`, so that no agent loads them twice.
 */
consolidate?: boolean,
/**
 * Edited targets whose edits go back into their sources.
 */
adopt?: Array<string>,
/**
 * Edited targets to regenerate or remove.
 */
discard?: Array<string>, record?: Array<HandTranslation>, repairLock?: boolean,
/**
 * Names of folders in the archive, whose last copies become sources.
 */
restore?: Array<string>,
/**
 * Ends our part in the project.
 */
eject?: Eject,
/**
 * Leaves alone what git ignores, for a host that shows only git's index.
 */
trackedOnly?: boolean,
/**
 * Files that the host could not change, since their folders are read-only.
 */
readOnly?: Array<string>,
/**
 * Limits the run to what an earlier plan showed.
 */
approved?: Approved,
/**
 * Leaves out of the report what is in step: native sources, and emits that are up to date.
 */
brief?: boolean,
/**
 * Adds a memo, which spares the next run the work on what stays the same.
 */
remember?: Remember,
/**
 * Adds a unified diff of the changes.
 */
diff?: boolean,
/**
 * Adds the definitions one by one, and lines to the diagnostics.
 */
definitions?: boolean,
/**
 * Adds the lines for `.gitattributes` that mark the copies as generated.
 */
attributes?: boolean,
/**
 * Adds an explanation of this path or id.
 */
explain?: string, };

export type Eject = "removeCopies" | "keepCopies";

/**
 * Settles the collisions whose id matches `id`, which may hold `*`. If there is none, it moves those sources.
 */
export type Resolution = { id: string,
/**
 * The agent, or the path, of the side that becomes the source.
 */
keep: string,
/**
 * First moves over the MCP servers that only the other sides have.
 */
merge?: boolean, };

/**
 * A file or folder that a person wrote as one agent's version of a definition.
 */
export type HandTranslation = { id: string, agent: string, path: string, };

export type Approved = {
/**
 * Pairs of logical id and agent.
 */
emits: Array<[string, string]>, orphans: Array<string>, };

/**
 * The state of the project that a memo is for.
 */
export type Remember = "asItIs" | "onceWritten";

/**
 * Its paths start at the home folder, or under the host's name for the top of the disk.
 */
export type HomeFolder = {
/**
 * From the top of the disk.
 */
path: string,
/**
 * The environment's variables that name a folder, each with its path.
 */
variables: { [key in string]: string }, };

/**
 * What a planner is started for.
 */
export type Job = { "sync": Options } | { "advise": KeptReport } | { "query": Query } | { "status": Options } | { "forUser": [HomeFolder, Job] } | { "lore": LoreRequest } | { "workspace": WorkspaceServer };

/**
 * What only git can tell. A host that cannot ask git leaves these unanswered.
 */
export type GitQuestion = { "ask": "repository" } | { "ask": "index", path: string, } | { "ask": "history", path: string, } | { "ask": "sides", path: string, };

export type GitAnswer = { "ask": "repository", repository: Repository, } | { "ask": "index", files: Array<[string, Tracked]>, } | { "ask": "history", path: string, versions: Array<string>, } | { "ask": "sides", path: string, versions: [string, string, string], };

/**
 * The repository around the project.
 */
export type Repository = {
/**
 * The way from its top to the project's root.
 */
prefix: string,
/**
 * Ignore files that lie outside the project, weakest first: each one's folder, from the top, and its text.
 */
ignoreFiles: Array<[string, string]>,
/**
 * The text of its `.gitmodules`.
 */
modules: string, ignoresCase: boolean, isSparse: boolean,
/**
 * Git is missing or refuses, so only files have been read, and no further question would be answered.
 */
isWithoutGit?: boolean,
/**
 * The index was read, but the person's own ignore file could not be, as in a browser.
 */
lacksPersonalPatterns?: boolean, };

export type Tracked = "checkedOut" | "skipped";

/**
 * What the planner says after each batch of answers.
 */
export type Step = { "step": "need", requests: Array<Request>,
/**
 * The requests are for what the config extends. Their paths, and the ends of links, may start with `..`.
 */
beyond: boolean, git: Array<GitQuestion>,
/**
 * A tree includes only the entry of a subfolder that has one of these names.
 */
unopenedNames: Array<string>,
/**
 * The same for the files and folders at these paths.
 */
unopenedPaths: Array<string>,
/**
 * An outline includes the files whose names start with one of these, in any letter case.
 */
outlineNames: Array<string>,
/**
 * A larger file is answered as unreadable.
 */
maxFileBytes: number, } | { "step": "done", plan: Plan, result: Applied, operations: Array<Operation>, extras: Extras, } | { "step": "advised", advice: Advice, } | { "step": "answer", answer: Answer, operations: Array<Operation>, } | { "step": "lore", report: LoreReport, operations: Array<Operation>, } | { "step": "ask", question: LoreQuestion, } | { "step": "connected", configs: Array<AgentConfig>, operations: Array<Operation>, } | { "step": "failed", code: FailureCode, message: string, };

/**
 * Why a run could not proceed.
 */
export type FailureCode = "usage" | "config" | "lock" | "action" | "host";

/**
 * The host answers with an entry for each component of `path`, up to the first that is not a folder.
 * It never follows a link.
 */
export type Request = { path: string, read: Read, };

export type Read = "entry" | "file" | "outline" | "names" | "tree";

/**
 * What the host found out for a `Need`. The first answers have no entries, and a memo for their contents.
 */
export type Answers = { entries: Array<Entry>, git: Array<GitAnswer>,
/**
 * The paths whose stamps have changed since that memo was made.
 */
changed: Array<string>, };

/**
 * One fact about the project. Contents follow each other in the packed buffer, in the order of the entries.
 */
export type Entry = { path: string, kind: EntryKind,
/**
 * Of a file whose contents are included.
 */
size?: number,
/**
 * A file's permission bits.
 */
mode?: number,
/**
 * Of a file that has hard links: the same for all of its names.
 */
inode?: string,
/**
 * How much of a folder is included.
 */
read?: Read,
/**
 * Where a link ends, relative to the root and with no link in it. For an unreadable one, where it points.
 */
to?: string,
/**
 * Why it is unreadable, worded to follow the path.
 */
problem?: string, };

export type EntryKind = "absent" | "file" | "folder" | "link" | "linkOutside" | "unreadable";

/**
 * A change to one path, which has no link in it. The writer applies them in order and stops at the first failure.
 */
export type Operation = { "do": "write", path: string,
/**
 * What must be there now; null for nothing.
 */
expect: Span | null, contents: Span,
/**
 * Null keeps the file's mode, or gives a new file the default.
 */
mode: number | null,
/**
 * Sync to disk before the rename: the contents could not be generated again.
 */
durable: boolean,
/**
 * Hard links to the file, which must still be that afterwards.
 */
links?: Array<string>,
/**
 * A folder that the file's agent makes while it rewrites the file. The writer takes its turn in the same way.
 */
lock?: string, } | { "do": "delete", path: string, expect: Span, } | { "do": "prune", path: string, };

/**
 * Start and end in the packed buffer.
 */
export type Span = [number, number];

export type Kind = "skill" | "agent" | "command" | "rule" | "mcp" | "hook" | "instructions" | "ignore" | "permission";

/**
 * The state of the project before anything is written. Only what the next steps depend on is ever read back.
 */
export type Plan = { harness: string, targetAgents: Array<string>, sources: Array<Source>, emits: Array<Emit>, pending: Array<Untranslated>, conflicts: Array<Conflict>, orphans: Array<Orphan>, native: Array<Native>, dropped: Array<Untranslated>, drift: Array<Drift>, duplicates: Array<Duplicate>, diagnostics: Array<Diagnostic>, renamed: Array<Renamed>, };

/**
 * A definition that a person wrote.
 */
export type Source = { logicalId: string, kind: Kind, agent: string, path: string, hash: string, };

/**
 * A definition that an agent gets through a target of its own.
 */
export type Emit = { logicalId: string, kind: Kind, from: string, to: string, reason: EmitReason, drifted: boolean, targets: Array<string>, };

export type EmitReason = "missing" | "source-changed" | "drift" | "up-to-date";

/**
 * A definition that an agent already reads at `path`.
 */
export type Native = { logicalId: string, kind: Kind, from: string, to: string, path: string, };

/**
 * A definition that an agent does not get. A single MCP server has the id `mcp:project#NAME`.
 */
export type Untranslated = { logicalId: string, kind: Kind, from: string, to: string, reason: Reason, message: string, };

export type Reason = "unsupported" | "derived-from-skill" | "literal-secret" | "unsupported-variable" | "disabled" | "not-a-definition" | "agent-specific" | "excluded" | "unconfirmed" | "private" | "installed" | "other-repository" | "outside-package" | "restricted" | "broken-source" | "blocked-target" | "name-taken" | "would-hide" | "source-changed" | "renamed-copy";

export type Conflict = { logicalId: string, authoredIn: Array<Side>,
/**
 * All sides say the same, so keeping any one loses nothing that an agent uses.
 */
equivalent: boolean,
/**
 * How each further side differs from the first, as a unified diff.
 */
diff: string, };

export type Side = { agent: string, path: string,
/**
 * The fields with which it restricts its agent, and that keeping another side would give up.
 */
restrictions?: Array<string>, };

/**
 * A lock entry whose source is gone.
 */
export type Orphan = { logicalId: string, targets: Array<string>, };

/**
 * A target that a person edited.
 */
export type Drift = { logicalId: string, agent: string, path: string,
/**
 * The section or key; null for a whole file.
 */
part: string | null,
/**
 * Its source is not the project's to change, so `--adopt` refuses.
 */
readOnly?: boolean, };

/**
 * A definition that an agent loads more than once.
 */
export type Duplicate = { logicalId: string, agent: string, paths: Array<string>, cure: string, };

export type Diagnostic = { severity: Severity, code: Code, path: string, message: string, line?: number, column?: number, logicalId?: string, agent?: string, field?: string, };

export type Severity = "error" | "warning" | "note";

export type Code = "invalid-file" | "unreadable" | "outside-project" | "lost-field" | "widened-field" | "over-limit" | "not-loaded" | "not-shared" | "needs-approval" | "ambiguous" | "kept" | "credential" | "merge-conflict" | "absent-for-now" | "installed" | "leaked" | "start-in-package" | "sample" | "left-out" | "not-taken";

/**
 * A copy that a person renamed, and the move that renames its source to match.
 */
export type Renamed = { logicalId: string, copy: string, from: string, to: string, };

/**
 * What applying the plan does.
 */
export type Applied = {
/**
 * Indexes into the plan's emits.
 */
written: Array<number>,
/**
 * Indexes into the plan's emits.
 */
skippedDrift: Array<number>, gc: Array<string>, files: Array<FileChange>, restorable?: Restorable, };

/**
 * Definitions whose sources are gone, and the folder in the archive that gets their last copies.
 */
export type Restorable = { archive: string, ids: Array<string>, };

export type FileChange = { path: string, change: Change,
/**
 * Git ignores the file, so a fresh clone lacks it.
 */
ignored?: boolean, };

export type Change = "created" | "updated" | "removed" | "archived";

/**
 * What fails `--check`, and what to do about it.
 */
export type Advice = {
/**
 * What a write settles.
 */
due: Array<Problem>,
/**
 * What needs a person, also after a write.
 */
problems: Array<Problem>,
/**
 * Gets back the definitions whose last copies the write archives.
 */
restore: NextStep | null,
/**
 * Lead from this plan to a clean state, each settling as many problems as it can.
 */
nextSteps: Array<NextStep>, };

/**
 * A conflict is one on each side.
 */
export type Problem = { problem: ProblemKind, path: string, message: string,
/**
 * Where it stands in the plan's `drift`, `conflicts`, `pending` or `diagnostics`, by its kind.
 */
index?: number, };

export type ProblemKind = "missing" | "outdated" | "leftover" | "edited" | "conflict" | "pending" | "broken";

export type Remedy = {
/**
 * The side that it keeps, or the edited file.
 */
path: string,
/**
 * Follows "To", before a command.
 */
goal: string,
/**
 * For a button, which asks nothing more, so it says what is archived.
 */
title: string, options: RemedyOptions, };

/**
 * The options of the run that carries out a remedy.
 */
export type RemedyOptions = { "resolve": Array<Resolution> } | { "resolveEquivalent": boolean } | { "adopt": Array<string> } | { "discard": Array<string> } | { "repairLock": boolean } | { "restore": Array<string> };

export type NextStep = { "do": "run", words: string, options: RemedyOptions, } | { "do": "move", words: string, from: string, to: string, };

/**
 * A report that a caller has kept, and wants the next steps for.
 */
export type KeptReport = { plan: Plan, restorable?: Restorable, };

/**
 * What follows from the plan, and what the options asked for beside it.
 */
export type Extras = { advice: Advice, diff: string,
/**
 * For the host to keep, with a stamp for each file that it read and each folder that it listed.
 */
memo: Span | null, definitions: Array<Definition>, explanation: Explanation | null, attributes: Array<string>, };

/**
 * Everything known about one id. Lines count from 1, in the files as they are now.
 */
export type Definition = { logicalId: string, kind: Kind, state: DefinitionState,
/**
 * Of a conflict: all sides say the same.
 */
equivalent: boolean,
/**
 * Each side of a conflict. For an orphan, where the source was.
 */
sources: Array<Location>,
/**
 * One for each agent in the harness; none for an orphan.
 */
outcomes: Array<Outcome>, targets: Array<Target>,
/**
 * The ways out of its conflict and of its edits.
 */
remedies: Array<Remedy>,
/**
 * What it says about tool calls: a permission's one rule, or the tool filters of MCP servers.
 */
rules: Array<CallRule>, };

export type DefinitionState = "ok" | "conflict" | "orphan";

export type Location = { agent: string, path: string,
/**
 * What to open: `path`, or a skill's `SKILL.md`. Lines count in this file.
 */
file: string, line: number, };

/**
 * In Claude's syntax.
 */
export type CallRule = { effect: Effect, rule: string, except: Array<string>,
/**
 * The agents that have only their own form of it, which sees through less than Claude's.
 */
weakerIn: Array<string>,
/**
 * The agents whose own list holds it with Claude's meaning, which sees through less than our hook.
 */
listedIn: Array<string>, };

/**
 * What a permission rule does to a call, the strictest first.
 */
export type Effect = "deny" | "ask" | "allow";

/**
 * How one agent gets a definition, or why it does not.
 */
export type Outcome = { agent: string, outcome: OutcomeKind, reason: Reason | null, message: string | null,
/**
 * The files that it comes from, the main one first.
 */
paths: Array<string>,
/**
 * False while something that we generate for it has yet to be written.
 */
isComplete: boolean,
/**
 * A person has edited some of that, so it may no longer say what the source does.
 */
isEdited: boolean, diagnostics: Array<Diagnostic>, };

export type OutcomeKind = "generated" | "native" | "dropped" | "pending" | "conflict";

/**
 * A file, or a part of one, that we write or wrote.
 */
export type Target = { agent: string, path: string,
/**
 * The source's file that it is made from.
 */
from: string | null,
/**
 * The section or key; null for a whole file.
 */
part: string | null,
/**
 * Where it starts; null if it is not there.
 */
line: number | null,
/**
 * Of an edited target: the first line that differs from what we would write.
 */
editedLine: number | null, state: TargetState, };

export type TargetState = "current" | "missing" | "outdated" | "edited" | "unwanted";

/**
 * What there is to say about a path or an id.
 */
export type Explanation = { subject: string,
/**
 * Where the path really is; null for an id.
 */
path: string | null,
/**
 * The agents in the harness that get a definition from the path.
 */
readBy: Array<string>,
/**
 * It has a section that `lore mirror` writes.
 */
isMirror: boolean, definitions: Array<Definition>, duplicates: Array<Duplicate>,
/**
 * Those that belong to no outcome.
 */
diagnostics: Array<Diagnostic>, };

/**
 * What each agent gets from the project as it is now, and what a write would make of that.
 */
export type ProjectStatus = { agents: Array<AgentStatus>,
/**
 * How many files a write would change, apart from the lock.
 */
changes: number,
/**
 * The definitions that an agent loads more than once after a write, each with the cure.
 */
duplicates: Array<Duplicate>,
/**
 * What some agent loads and the others do not get.
 */
notShared: Array<Diagnostic>,
/**
 * The files that cannot be read, and so may be missing from the rest.
 */
errors: Array<Diagnostic>, };

export type AgentStatus = { id: string, name: string, gets: Array<Held>, lacks: Array<Lacked>, load: Load,
/**
 * Null if a write leaves the load as it is.
 */
loadAfterWrite: Load | null, };

/**
 * A definition that reaches an agent now.
 */
export type Held = { logicalId: string, kind: Kind, path: string, state: HeldState,
/**
 * What is lost or widened on the way, and what else there is to say.
 */
notes: Array<string>, };

export type HeldState = "current" | "outdated" | "leftover" | "edited" | "unsettled";

/**
 * A definition that does not reach an agent now.
 */
export type Lacked = { logicalId: string, kind: Kind, reason: LackReason, message: string, };

export type LackReason = "not-written" | "conflict" | "not-loaded" | Reason;

/**
 * The project's text that an agent sends with every request, when it is started in the root.
 */
export type Load = {
/**
 * The sum of the files' bytes.
 */
bytes: number, files: Array<LoadedFile>, twice: Array<Repeat>, limit: LoadLimit | null,
/**
 * For an agent whose limit holds for the files from the root down to where it is started.
 */
subfolders: Array<SubfolderLoad>,
/**
 * What it is told to load from outside the project, or from a file that cannot be read.
 */
uncounted: Array<string>, };

export type LoadedFile = { path: string,
/**
 * Of text in a config: its key.
 */
key: string | null,
/**
 * The file that imports or lists it.
 */
via: string | null,
/**
 * What reaches the model.
 */
bytes: number,
/**
 * What lies past the limit, and does not.
 */
cut: number, };

/**
 * Text in one loaded file that an earlier one has too.
 */
export type Repeat = { path: string, alsoIn: string, bytes: number, };

export type LoadLimit = { bytes: number,
/**
 * Otherwise it holds for the instruction files together, and not for text in a config.
 */
perFile: boolean,
/**
 * What counts against it, with what is cut: the largest file, or the instruction files together.
 */
used: number, };

export type SubfolderLoad = { folder: string,
/**
 * What counts against the limit there, with what is cut.
 */
used: number,
/**
 * The instruction files, from the root down.
 */
files: Array<LoadedFile>, };

/**
 * A question that needs no translation.
 */
export type Query = { "agents": Record<symbol, never> } | { "loreMd": Record<symbol, never> } | { "writeLoreMd": { hash: string | null, text: string, } } | { "agentFiles": { paths: Array<string>, links: Array<[string, string]>, loaded: Array<string>, } } | { "private": { paths: Array<string>, } } | { "sections": { text: string, } } | { "init": { harness?: string, } };

export type Answer = { "query": "agents", agents: Array<AgentName>, } | { "query": "loreMd", path: string, hash: string | null, } | { "query": "writeLoreMd", written: boolean, } | { "query": "agentFiles", paths: Array<string>, } | { "query": "private", paths: Array<string>, } | { "query": "sections", parts: Array<Part>, } | { "query": "status", status: ProjectStatus, } | { "query": "init", detected: Array<Detected>,
/**
 * The agents that the config names afterwards, and those of them that it did not name before.
 */
agents: Array<string>, added: Array<string>, };

export type AgentName = { id: string, name: string, };

export type Detected = { id: string, name: string,
/**
 * What shows that it is in use.
 */
path: string,
/**
 * Other agents use that path too.
 */
guessed: boolean, };

/**
 * A stretch of a Markdown file. Offsets count UTF-16 units, and lines count from 1.
 */
export type Part = { kind: PartKind,
/**
 * Of a section: the definition that it was made from.
 */
id: string | null, start: number, end: number, line: number, };

export type PartKind = "text" | "lore" | "boundary" | "section";

/**
 * One `lore` command, with what the user has answered so far and the facts that only the host knows.
 */
export type LoreRequest = { command: LoreCommand,
/**
 * YYYY-MM-DD.
 */
today: string,
/**
 * Whether a person can be asked.
 */
interactive: boolean, answers: LoreAnswers, };

export type LoreCommand = { "init": Record<symbol, never> } | { "mirror": Record<symbol, never> } | { "mirrorShow": { file: string, } } | { "mirrorCheck": Record<symbol, never> } | { "index": Record<symbol, never> } | { "mirrorReset": { file: string, } } | { "query": { term: string, all: boolean, limit: number, } } | { "add": { layer: string, scope: string | null, text: string, force: boolean, } } | { "sync": { proposal: string, head: string | null, } } | { "syncStatus": Record<symbol, never> } | { "compress": Record<symbol, never> } | { "audit": Record<symbol, never> } | { "history": { subject: string, } };

export type LoreAnswers = {
/**
 * Takes each default, and confirms. It never takes a file over.
 */
yes: boolean, takeOver: Array<string>, preserve: Array<string>, agents?: Array<string>, scopes?: Array<string>, mirrors?: Array<string>,
/**
 * The numbers of the held changes to apply, from 1.
 */
accept?: Array<number>,
/**
 * What git says has changed.
 */
changedFiles?: Array<string>, };

/**
 * Something to find out before the command is sent again.
 */
export type LoreQuestion = { "about": "takeOver", file: string, } | { "about": "agents", choices: Array<LoreChoice>, } | { "about": "scopes", choices: Array<LoreChoice>, } | { "about": "mirrors", choices: Array<LoreChoice>, } | { "about": "changes", choices: Array<LoreChoice>, } | { "about": "reset", file: string, } | { "about": "changedFiles", since: string | null, };

export type LoreChoice = { value: string, label: string, hint: string, selected: boolean, };

export type LoreReport = { mirrors: Array<MirrorOutcome>,
/**
 * Where text was saved before it was replaced.
 */
archived: Array<string>, warnings: Array<string>, } & ({ "command": "init", mirrorTargets: Array<string>, scopes: Array<string>, } | { "command": "mirror" } | { "command": "mirrorShow", file: string, above: string, lore: string, notes: string, } | { "command": "mirrorCheck", checked: Array<string>, problems: Array<MirrorProblem>, } | { "command": "mirrorReset" } | { "command": "index", text: string, } | { "command": "query", total: number, entries: Array<LoreEntry>, } | { "command": "add", change: LoreChange, } | { "command": "sync", changes: Array<LoreChange>, } | { "command": "syncStatus", since: string | null, scopes: Array<ScopeChanges>, } | { "command": "compress", entries: number, scopes: number, } | { "command": "audit", entries: number, report: string, findings: Array<AuditFinding>, } | { "command": "history", entry: LoreEntry | null, path: string, since: string | null, });

export type LoreResult = { "command": "init", mirrorTargets: Array<string>, scopes: Array<string>, } | { "command": "mirror" } | { "command": "mirrorShow", file: string, above: string, lore: string, notes: string, } | { "command": "mirrorCheck", checked: Array<string>, problems: Array<MirrorProblem>, } | { "command": "mirrorReset" } | { "command": "index", text: string, } | { "command": "query", total: number, entries: Array<LoreEntry>, } | { "command": "add", change: LoreChange, } | { "command": "sync", changes: Array<LoreChange>, } | { "command": "syncStatus", since: string | null, scopes: Array<ScopeChanges>, } | { "command": "compress", entries: number, scopes: number, } | { "command": "audit", entries: number, report: string, findings: Array<AuditFinding>, } | { "command": "history", entry: LoreEntry | null, path: string, since: string | null, };

export type MirrorOutcome = { file: string, status: MirrorStatus, };

export type MirrorStatus = "updated" | "unchanged" | "not-taken-over" | "stale";

export type MirrorProblem = { file: string, message: string, };

export type LoreEntry = { id: string, scope: string, text: string,
/**
 * `[FILE#ID]`, relative to `.lore/`; or `[.lore.md#ID]`. Text that has no id is cited by its line, as `L12`.
 */
citation: string, active: boolean, added: string | null, verified: string | null, stale: string | null, supersededBy: string | null, };

export type LoreChange = {
/**
 * Its place in the proposal, from 1.
 */
number: number, effect: ChangeEffect,
/**
 * False if it waits for a person.
 */
applied: boolean, entry: LoreEntry,
/**
 * The citation of the entry that it replaces.
 */
supersedes: string | null,
/**
 * The active entries that seem to say the opposite. They stay until a person retires them.
 */
opposes: Array<LoreEntry>,
/**
 * If it is new and opposes none, the entry that shares most of its words.
 */
resembles: LoreEntry | null, };

export type ChangeEffect = "added" | "duplicate" | "verified" | "stale" | "refined" | "contradiction";

export type ScopeChanges = { scope: string, files: Array<string>, };

export type AuditFinding = { kind: AuditKind, citation: string, message: string, };

export type AuditKind = "broken-chain" | "wrong-id" | "repeated-id" | "missing-path" | "contradiction" | "duplicate" | "unverified";

/**
 * The server that a mirror's agents are to connect to.
 */
export type WorkspaceServer = {
/**
 * With `home_node_id` in its query.
 */
url: string, token_variable: string,
/**
 * The folder is no longer a mirror, so the server is taken out.
 */
is_leaving: boolean, };

/**
 * What became of one agent's config file in a mirror.
 */
export type AgentConfig = { agent: string, path: string, outcome: ConfigOutcome,
/**
 * Why the file was left alone.
 */
problem: string | null,
/**
 * Where the file as it was is, if a person had added to the entry that was removed.
 */
kept: string | null,
/**
 * What the agent asks of a person before it connects.
 */
approval: string | null, };

export type ConfigOutcome = "written" | "unchanged" | "removed" | "left_alone";
