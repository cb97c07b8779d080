// Generated from the core by `npm run generate`.

/**
 * Each call comes with the body of a request, a reply or a file.
 */
export type WindowCall = { "call": "identify", protocol: Protocol, } | { "call": "plan", question: PlanQuestion, } | { "call": "reply", protocol: Protocol, status: number, secrets: Array<string>, } | { "call": "tighten", limits: Limits, refused: Load, refusal: Refusal, } | { "call": "warm" } | { "call": "settings", path: string, };

export type Protocol = "anthropic" | "chat" | "responses";

/**
 * What tells a conversation apart when its agent sends no session id.
 */
export type Opening = { fingerprint: string,
/**
 * The earlier response whose history the server holds.
 */
continues: string | null, };

export type PlanQuestion = { protocol: Protocol, caller: Caller,
/**
 * The client sends no session id, so another session may share these marks.
 */
anonymous: boolean,
/**
 * The user's choice, in place of the model's own.
 */
window: number | null, told: AgentWindows,
/**
 * The request's `anthropic-beta` header.
 */
betas: string,
/**
 * What the upstream's refusals showed, by model.
 */
limits: { [key in string]: Limits },
/**
 * The API's token count over our estimate.
 */
scale: number,
/**
 * The anchor up to which history has the turns.
 */
seen: string | null,
/**
 * Oldest first.
 */
marks: Array<Mark>,
/**
 * The model that writes observations.
 */
observer: string | null,
/**
 * The request's own credentials, to redact wherever they turn up.
 */
secrets: Array<string>, };

/**
 * What the headers say of a request.
 */
export type Caller = "person" | "personIfTools" | "subagent" | "aside";

/**
 * Something decided earlier. It holds for each request whose messages lead up to `anchor`.
 */
export type Mark = { "kind": "step", anchor: string, step: WindowStep, } | { "kind": "note", anchor: string, text: string, } | { "kind": "observation", anchor: string, text: string, } | { "kind": "staleReasoning", anchor: string, };

/**
 * One rewrite of the prefix, repeated exactly until the next.
 */
export type WindowStep = { layer: WindowLayer,
/**
 * The messages from the model's first turn up to this one are distilled.
 */
cut: number,
/**
 * Those among them that stay.
 */
pinned: Array<number>, digest: string, stubs: Array<Stub>,
/**
 * Images and files are left out before this message, and before this one of its own.
 */
mediaFrom: [number, number], };

/**
 * Text in place of a message's `nth` tool result or words.
 */
export type Stub = { item: number, nth: number, text: string, };

export type WindowLayer = "passthrough" | "distilled" | "stripped" | "emergency";

export type WindowPlan = { changed: boolean, layer: WindowLayer, model: string, window: number,
/**
 * Calibrated tokens, before and after.
 */
sent: number, forwarded: number,
/**
 * How many images and files are forwarded.
 */
media: number,
/**
 * `forwarded` before calibration; null if the API counts more than the request holds.
 */
estimate: number | null,
/**
 * A title or a summary, which is no part of the conversation.
 */
aside: boolean,
/**
 * Where the agent says that it works.
 */
directory: string | null,
/**
 * The end of the model's latest turn.
 */
anchor: string, newStep: Mark | null, turns: Array<HistoryTurn>,
/**
 * The user's new message, if no note goes with it yet.
 */
prompt: Anchored | null,
/**
 * The body of a request to the observer, if one is due.
 */
observe: Anchored | null, };

export type Anchored = { anchor: string, text: string, };

export type HistoryTurn = {
/**
 * From the content alone. Its start is the reference for recall.
 */
id: string, role: HistoryRole,
/**
 * The tool that was called or that answered.
 */
tool: string,
/**
 * Redacted.
 */
text: string,
/**
 * From before the latest turn, so perhaps copied from another conversation.
 */
replayed: boolean, };

export type HistoryRole = "user" | "assistant" | "call" | "tool" | "context";

export type ModelReply = { id: string | null,
/**
 * Whether it has got past announcing itself.
 */
begun: boolean,
/**
 * Includes `cached`.
 */
input: number | null, cached: number | null, output: number | null,
/**
 * The size of the request alone, without what the server's own tools added.
 */
promptTokens: number | null, turns: Array<HistoryTurn>, refusal: Refusal | null, };

/**
 * An error that a different request would avoid.
 */
export type Refusal = { "cause": "tooLong", tokens: number | null, limit: number | null, } | { "cause": "longContext" } | { "cause": "tooLarge" } | { "cause": "tooManyImages" } | { "cause": "staleReasoning" };

export type Warming = { lifetimeMinutes: number, };

/**
 * What the agent's settings say of windows.
 */
export type AgentWindows = { models: { [key in string]: number },
/**
 * For a model that is neither listed nor one of Anthropic's.
 */
others: number | null,
/**
 * No model's is larger.
 */
most: number | null, };

/**
 * The size of a request.
 */
export type Load = { tokens: number, bytes: number,
/**
 * Images and files.
 */
media: number, };

export type Limits = { tokens: number | null, bytes: number | null, media: number | null, };
