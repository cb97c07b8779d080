// One event, from the running agent's payload to its answer. Both pass through Claude's shape, so no two agents
// need to know of each other.

import { answerOf, withinMeans } from "./answer.ts";
import { runsOriginal, withClaudesNames } from "./borrowed.ts";
import { claudeInput, claudePayload, type HostCall, ownInput, readCall } from "./calls.ts";
import type { Deadline } from "./deadline.ts";
import { type Dialect, loadDialect, toolEvent } from "./dialect.ts";
import { enforce, rulesFor } from "./enforce.ts";
import type { Json } from "./json.ts";
import { isFor } from "./matcher.ts";
import { mcpParts } from "./mcp.ts";
import { isToolEvent, type Options } from "./options.ts";
import { authorPayload, sendsPatch } from "./payload.ts";
import { type Call, CannotRun, enterProject } from "./project.ts";
import { endingOf, jobOf } from "./script.ts";
import type { Start } from "./shell.ts";
import { readVerdict, strictest, type Verdict } from "./verdict.ts";

export interface Outcome {
  verdict: Verdict;
  answer: Json | undefined;
}

/** One firing of a hook. */
class Firing {
  readonly host: Dialect;
  readonly options: Options;
  readonly deadline: Deadline;
  readonly claude: Json;
  readonly sentEvent: unknown;
  readonly session: string;

  constructor(host: Dialect, options: Options, payload: Json, deadline: Deadline) {
    [this.host, this.options, this.deadline] = [host, options, deadline];
    this.session = payload.cwd || process.cwd();
    this.enter();
    this.claude = claudePayload(host, payload, options.event);
    this.sentEvent = payload.hook_event_name;
  }

  /** One process with a plugin may serve several projects, so this is repeated after each wait. */
  enter(): void {
    const variable = this.host.projectVariable;
    if (this.options.isPersonal) enterProject(variable ? process.env[variable] : undefined, this.session);
  }

  /** `undefined` for a server's tool that the agent reports again, at an event that names the server. */
  call(wanted: string): HostCall | undefined {
    const { host, options, claude, sentEvent } = this;
    const call = readCall(host, claude, sentEvent, wanted);
    const hasOwnEvent = host.toolEvents.some((own) => own.event === options.event && own.tools[0]?.startsWith("mcp__"));
    const isEarly = hasOwnEvent && !toolEvent(host, sentEvent) && mcpParts(call.parts[0]?.[0]?.tool ?? "");
    return isEarly ? undefined : call;
  }

  policy(): Verdict {
    const rules = rulesFor(this.host);
    const wanted = rules.flatMap(({ rule, except = [] }) => [rule, ...except]).filter((it) => it.startsWith("mcp__"));
    return this.deadline.bound(() => enforce(rules, this.call(wanted.join(" "))?.parts.flat() ?? []));
  }

  async script(command: string, start: Start): Promise<Verdict> {
    const { host, options, claude, deadline } = this;
    const author = loadDialect(options.from);
    const run = async (call?: Call): Promise<Verdict> => {
      this.enter();
      const input = `${JSON.stringify(authorPayload(author, options, claude, call))}\n`;
      const job = jobOf(author, command, input, call?.cwd ?? claude.cwd, deadline);
      const ending = endingOf(job, await start(job), deadline);
      return readVerdict(author, options, ending, claude.stop_hook_active);
    };
    if (!isToolEvent(options.event)) {
      // One agent sends this event again, with no prompt, after each tool result.
      const isRepeat = options.event === "UserPromptSubmit" && claude.prompt === "";
      return isRepeat || runsOriginal(host, options, claude) ? {} : { ...(await run()), input: undefined };
    }
    const choose = (): [HostCall | undefined, Call[] | undefined] => {
      const whole = this.call(`${options.matcher} ${options.condition}`);
      return [whole, whole?.parts.flatMap((part) => part.find((call) => isFor(author, options, call)) ?? [])];
    };
    // Plain names take no time to match, and the watchdog's thread does.
    const [whole, calls] =
      options.condition === "" && /^[\w|-]*$/.test(options.matcher) ? choose() : deadline.bound(choose);
    if (!whole || !calls?.length) return {};
    const isMisread = calls.some(({ tool }) => options.misread.some((start) => tool.startsWith(start)));
    if (!isMisread && runsOriginal(host, options, claude, whole)) {
      if (!options.isGuard || !host.borrowed?.seesNewInput) return {};
      // A patch has no place for Claude's names, so the person's own hook cannot see the files in it.
      if (whole.isWhole) return { input: withClaudesNames(whole) };
    }
    const verdicts: Verdict[] = [];
    for (const call of calls) {
      const { input, ...verdict } = await run(call);
      if (input && (!whole.isWhole || sendsPatch(author, call.tool))) {
        return { decision: "deny", reason: "The hook rewrote this edit, which cannot be done to a patch." };
      }
      const rewritten = input && ownInput(host, call.tool, claudeInput(author, call.tool, input));
      verdicts.push({ ...verdict, input: rewritten && { ...whole.input, ...rewritten } });
      if (verdict.decision === "deny" && options.event === "PreToolUse") break;
    }
    return strictest(verdicts);
  }
}

export function cannotRun({ id, isGuard }: Options, error: unknown): Verdict {
  const why = error instanceof CannotRun ? error.message : `${error}`;
  return isGuard
    ? { decision: "deny", reason: `Blocked, because the guard ${id} could not check this: ${why}.` }
    : { notice: `${id} did not run: ${why}.` };
}

export async function judge(
  host: Dialect,
  options: Options,
  payload: Json,
  deadline: Deadline,
  start: Start,
): Promise<Outcome> {
  let said: Verdict;
  try {
    const firing = new Firing(host, options, payload, deadline);
    said = options.command === undefined ? firing.policy() : await firing.script(options.command, start);
  } catch (error) {
    said = cannotRun(options, error);
  }
  const verdict = withinMeans(host, options, said);
  return { verdict, answer: answerOf(host, options.event, verdict) };
}
