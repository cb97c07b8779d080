// One request to a model: planning its window, and recording it.

import { createHash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import type { Client } from "@libsql/client";
import type {
  AgentWindows,
  HistoryTurn,
  Mark,
  ModelReply,
  PlanQuestion,
  Protocol,
  Refusal,
  WindowPlan,
} from "../generated/window.ts";
import { learn, surface } from "../lore/knowledge/index.ts";
import { projectAt } from "../lore/project.ts";
import { identify, planWindow, tighten } from "./core.ts";
import type { Gateway } from "./gateway.ts";
import {
  type Conversation,
  capture,
  type Recollection,
  recollect,
  referenceTo,
  saveMarks,
  scaleStatement,
} from "./history.ts";
import { type Sender, senderOf } from "./sender.ts";
import type { Target } from "./target.ts";
import { type UsageRecord, usageStatement } from "./usage.ts";

const MAX_KNOWLEDGE_TOKENS = 1500;
const MAX_REMEMBERED_RESPONSES = 1000;
/** A count further than this from our estimate is not of the same thing. */
const MAX_SCALE = 4;
const WITHOUT_STORE = "the conversation still fits the model, but how it was shortened is not saved";
const KNOWLEDGE_ROLES = { user: "user", assistant: "assistant", call: "tool", tool: "tool" } as const;

export interface ModelRequest {
  protocol: Protocol;
  target: Target;
  headers: IncomingHttpHeaders;
  /** Not compressed. */
  body: Uint8Array;
  /** The agent asks the server to compact its history. */
  compacts: boolean;
  told: AgentWindows;
}

export class Turn {
  readonly gateway: Gateway;
  readonly request: ModelRequest;
  readonly sender: Sender;
  readonly conversation: Conversation;
  plan: WindowPlan;
  /** What goes to the model. */
  body: Uint8Array;
  readonly #db: Client;
  readonly #question: PlanQuestion;
  /** What was decided for this request, and is not stored yet. */
  #decided: Mark[] = [];
  #isRecorded = false;

  /** Throws if the request cannot be read. */
  static async begin(gateway: Gateway, db: Client, request: ModelRequest): Promise<Turn> {
    const sender = senderOf(request.headers);
    sender.secrets.push(...gateway.secrets);
    const id = conversationId(gateway, sender, request);
    const stored = await recollect(db, id).catch((error): Recollection => {
      gateway.warn(WITHOUT_STORE, error);
      return { seen: null, scale: 1, marks: [] };
    });
    const turn = new Turn(gateway, db, request, sender, id, {
      ...stored,
      marks: [...stored.marks, ...(gateway.unsaved.get(id) ?? [])],
      protocol: request.protocol,
      caller: request.compacts ? "aside" : sender.caller,
      anonymous: sender.session === "",
      window: gateway.options.window ?? null,
      told: request.told,
      betas: String(request.headers["anthropic-beta"] ?? ""),
      observer: gateway.options.observer ?? null,
      secrets: sender.secrets,
      limits: { ...gateway.limits.get(request.target.base.href) },
    });
    const notes = await turn.#knowledge();
    if (notes.length > 0) turn.#replan(notes);
    await turn.settle();
    return turn;
  }

  private constructor(
    gateway: Gateway,
    db: Client,
    request: ModelRequest,
    sender: Sender,
    id: string,
    question: PlanQuestion,
  ) {
    this.gateway = gateway;
    this.request = request;
    this.sender = sender;
    this.#db = db;
    this.#question = question;
    [this.plan, this.body] = this.#planned();
    this.conversation = { id, agent: sender.agent, project: projectAt(this.plan.directory) ?? gateway.project };
  }

  #planned(): [WindowPlan, Uint8Array] {
    const { plan, rewritten } = planWindow(this.#question, this.request.body);
    return [plan, plan.changed ? rewritten : this.request.body];
  }

  async #knowledge(): Promise<Mark[]> {
    const { prompt, window } = this.plan;
    if (!prompt) return [];
    try {
      const { id, project } = this.conversation;
      const maxTokens = Math.min(MAX_KNOWLEDGE_TOKENS, Math.floor(window / 50));
      const text = await surface(this.#db, {
        project,
        conversation: id,
        now: Date.now(),
        query: prompt.text,
        maxTokens,
        shown: this.#question.marks.flatMap((mark) => (mark.kind === "note" ? [mark.text] : [])),
      });
      return text ? [{ kind: "note", anchor: prompt.anchor, text }] : [];
    } catch (error) {
      this.gateway.warn("no knowledge was shown", error);
      return [];
    }
  }

  #decide(marks: Mark[]): void {
    this.#question.marks.push(...marks);
    this.#decided.push(...marks);
  }

  #adoptStep(): void {
    const { newStep } = this.plan;
    if (newStep && !this.#question.marks.includes(newStep)) this.#decide([newStep]);
  }

  #replan(added: Mark[] = []): void {
    this.#decide(added);
    [this.plan, this.body] = this.#planned();
  }

  /** Stores what the next request must repeat: before this one leaves, and again once a retry has succeeded. */
  async settle(): Promise<void> {
    const { gateway, conversation, plan } = this;
    this.#adoptStep();
    const decided = this.#decided.splice(0);
    if (plan.aside || decided.length === 0) return;
    const marks = [...(gateway.unsaved.get(conversation.id) ?? []), ...decided];
    try {
      await saveMarks(this.#db, conversation, marks);
      gateway.unsaved.delete(conversation.id);
    } catch (error) {
      gateway.unsaved.set(conversation.id, marks);
      gateway.warn(WITHOUT_STORE, error);
    }
  }

  /** True if there is now a smaller request to try. Nothing of it lasts until `keepMending`. */
  mend(refusal: Refusal): boolean {
    const { anchor, model, estimate, media } = this.plan;
    const { limits } = this.#question;
    const bytes = this.body.length;
    this.#adoptStep();
    if (refusal.cause === "staleReasoning") {
      this.#replan([{ kind: "staleReasoning", anchor }]);
    } else if (estimate !== null) {
      const scale = refusal.cause === "tooLong" ? this.#scaleFor(refusal.tokens) : undefined;
      this.#question.scale = scale ?? this.#question.scale;
      const refused = { tokens: Math.round(estimate * this.#question.scale), bytes, media };
      // A count that is not of this request's tokens says nothing of how far to go.
      const usable = refusal.cause === "tooLong" && !scale ? { ...refusal, tokens: null } : refusal;
      limits[model] = tighten(limits[model], refused, usable);
      this.#replan();
    }
    return this.body.length < bytes || this.plan.media < media;
  }

  async keepMending(): Promise<void> {
    const { href } = this.request.target.base;
    this.gateway.limits.set(href, { ...this.gateway.limits.get(href), ...this.#question.limits });
    await this.settle();
  }

  #scaleFor(counted: number | null): number | undefined {
    const scale = (counted ?? 0) / (this.plan.estimate ?? 0);
    return scale >= 1 / MAX_SCALE && scale <= MAX_SCALE ? scale : undefined;
  }

  /** Only the first call counts. */
  recordRequest(): void {
    if (!this.plan.aside && !this.#isRecorded) this.#record(this.plan.turns, this.plan.anchor);
    this.#isRecorded = true;
  }

  recordReply(status: number, reply: ModelReply): void {
    const { id } = this.conversation;
    const scale = this.plan.aside ? undefined : this.#scaleFor(reply.promptTokens);
    const usage = usageStatement(this.usage(this.plan.aside ? "aside" : "turn", status, reply));
    this.gateway.defer("usage was not recorded", (db) =>
      db.batch(scale ? [usage, scaleStatement(id, scale)] : [usage], "write"),
    );
    if (!this.plan.aside && reply.turns.length > 0) this.#record(reply.turns);

    const { responses } = this.gateway;
    if (reply.id) responses.set(reply.id, id);
    const [oldest] = responses.keys();
    if (oldest && responses.size > MAX_REMEMBERED_RESPONSES) responses.delete(oldest);
  }

  usage(purpose: UsageRecord["purpose"], status: number, { input, cached, output }: ModelReply): UsageRecord {
    const { id: conversation, project, agent } = this.conversation;
    const { model, sent, forwarded, window, layer } = this.plan;
    const estimates = { sent, forwarded, window, layer };
    return {
      at: Date.now(),
      conversation,
      project,
      agent,
      model,
      purpose,
      status,
      ...estimates,
      input,
      cached,
      output,
    };
  }

  #record(turns: HistoryTurn[], seen?: string): void {
    const { id: conversation, project } = this.conversation;
    let news: HistoryTurn[] = [];
    this.gateway.defer("a turn was not recorded", async (db) => {
      news = await capture(db, this.conversation, turns, seen);
    });
    this.gateway.defer("knowledge was not updated", async (db) => {
      const lessons = news.flatMap(({ id, role, tool, text, replayed }) => {
        if (role === "context") return [];
        return [
          {
            role: KNOWLEDGE_ROLES[role],
            text: role === "call" ? `${tool} ${text}` : text,
            ref: referenceTo(id),
            replayed,
          },
        ];
      });
      if (lessons.length > 0) await learn(db, { project, conversation, now: Date.now(), turns: lessons });
    });
  }
}

function conversationId(gateway: Gateway, { agent, session }: Sender, { protocol, body }: ModelRequest): string {
  const hash = (...parts: string[]): string => createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 12);
  if (session) return hash(agent, session);
  const { fingerprint, continues } = identify(protocol, body);
  return gateway.responses.get(continues ?? "") ?? hash(agent, gateway.project, continues ?? fingerprint);
}
