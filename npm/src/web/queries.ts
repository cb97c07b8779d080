import { drive, expect } from "../engine/driver.ts";
import type { AgentName, Answer, Detected, Part, Query } from "../generated/wire.ts";
import { start } from "../host/flow.ts";
import type { Host } from "../host/host.ts";
import { MemoryHost } from "../host/memory.ts";
import { engine } from "./engine.ts";

export async function ask<Name extends Answer["query"]>(
  name: Name,
  query: Query,
  host: Host = new MemoryHost(),
): Promise<Extract<Answer, { query: Name }>> {
  const { answer } = expect("answer", await start(drive(await engine(), host, { query })));
  if (answer.query !== name) throw new TypeError(`the engine answered ${answer.query}`);
  return answer as Extract<Answer, { query: Name }>;
}

/** Every agent that a harness can name, in harness order. */
export async function listAgents(): Promise<AgentName[]> {
  return (await ask("agents", { agents: {} })).agents;
}

/** The agents that have files in a project, as `init` finds them. Writes nothing. */
export async function detectAgents(host: Host): Promise<Detected[]> {
  return (await ask("init", { init: {} }, host)).detected;
}

/** Those of these files that git ignores and does not track. */
export async function privateAmong(host: Host, paths: string[]): Promise<string[]> {
  return (await ask("private", { private: { paths } }, host)).paths;
}

/** Splits a Markdown file into the consecutive parts that make it up. Rejects if its markers are broken. */
export async function parseSections(text: string): Promise<Part[]> {
  return (await ask("sections", { sections: { text } })).parts;
}
