/** What the core has written into one copy of a hook: see core/src/kinds/hook/options.rs. */
export interface Options {
  id: string;
  /** The dialects of the script's own agent, and of the agent whose file holds the copy. */
  from: string;
  to: string;
  /** Claude's name for the event, and the author's. */
  event: string;
  writtenEvent: string;
  matcher: string;
  condition: string;
  timeoutSeconds: number;
  /** It blocks if it cannot be run. */
  isGuard: boolean;
  /** It also blocks if its script fails. */
  failsClosed: boolean;
  /** The agent runs the person's own hook too, so this copy does only what that one does not. */
  isBeside: boolean;
  /** The starts of the names of the tools at which the script misreads that run, so that this copy runs it too. */
  misread: string[];
  /** It is a person's own, and runs in every project. */
  isPersonal: boolean;
  /** Absent for the hook that enforces the policy file. */
  command: string | undefined;
}

/** `{{36}}` is the character of that code, which some shell would not have passed on. */
const decoded = (word: string): string => word.replace(/\{\{(\d+)\}\}/g, (_, code) => String.fromCodePoint(+code));

export function parseOptions(words: string[]): Options {
  const end = words.indexOf("--");
  const flags = end < 0 ? words : words.slice(0, end);
  const value = (name: string): string =>
    decoded(flags.find((flag) => flag.startsWith(`--${name}=`))?.slice(name.length + 3) ?? "");
  return {
    id: value("id"),
    from: value("from"),
    to: value("to"),
    event: value("event"),
    writtenEvent: value("as"),
    matcher: value("match"),
    condition: value("if"),
    timeoutSeconds: Number(value("timeout")),
    isGuard: flags.includes("--guard"),
    failsClosed: flags.includes("--fail-closed"),
    isBeside: flags.includes("--beside"),
    misread: value("misread").split(",").filter(Boolean),
    isPersonal: flags.includes("--user"),
    command: end < 0 ? undefined : decoded(words[end + 1] ?? ""),
  };
}

export const isToolEvent = (event: string): boolean => /ToolUse|PermissionRequest/.test(event);

export const isStop = (event: string): boolean => event.endsWith("Stop");
