// `cross-pollinate/web`: the engine over any host, with no Node imports.

export { CrossPollinateError, type ErrorCode } from "../error.ts";
export { FLEET_IDS } from "../generated/agents.ts";
export type {
  AgentName,
  AgentStatus,
  Conflict,
  Definition,
  Detected,
  Diagnostic,
  Drift,
  Duplicate,
  Emit,
  FileChange,
  GitAnswer,
  HandTranslation,
  Kind,
  Load,
  Location,
  MirrorOutcome,
  Native,
  Orphan,
  Outcome,
  Part,
  ProjectStatus,
  Remedy,
  RemedyOptions,
  Resolution,
  Source,
  Target,
  Untranslated,
} from "../generated/wire.ts";
export { DanglingLink } from "../host/errors.ts";
export type { Awaitable } from "../host/flow.ts";
export { type FileContents, type FileKind, type Host, TEMPORARY_NAME, type WriteOptions } from "../host/host.ts";
export { type MemoryEntry, type MemoryFile, MemoryHost } from "../host/memory.ts";
export { type Backdrop, PartialHost } from "../host/partial.ts";
export { denyLists } from "../report/denies.ts";
export { remedyFlags } from "../report/next-steps.ts";
export { describeStatus } from "../report/status.ts";
export { type StatusList, type StatusRow, statusLists } from "../report/status-lists.ts";
export { shellWord } from "../report/words.ts";
export type { PlanOptions, Result } from "../sync/translation.ts";
export { copyAgentFiles } from "./copy.ts";
export { applyEdits, differingPaths, type FileEdit } from "./edits.ts";
export { type MirrorOptions, type Mirrors, planMirrors, refreshMirrors, renderIndex } from "./mirrors.ts";
export { originalsOf } from "./originals.ts";
export { detectAgents, listAgents, parseSections, privateAmong } from "./queries.ts";
export { status } from "./status.ts";
export { apply, type NextStep, type Plan, plan, translate } from "./translate.ts";
