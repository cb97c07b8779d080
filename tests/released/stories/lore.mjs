// A `.lore/` with every layer, a scope, retired entries, a digest, an audit and mirrors.

import { writeFiles } from "../../support/project.mjs";
import { Program } from "../program.mjs";

export function lore(root) {
  writeFiles(root, { "CLAUDE.md": "Use tabs in the café.\n", "api/jobs.ts": "\n" });
  const program = new Program(root);
  const run = (...args) => program.json(["lore", ...args]);
  run("init", "--agents", "claude,cursor", "--take-over", "CLAUDE.md", "--scopes", "api", "--yes");
  run("add", "--layer", "ARCH", "One repository holds every service.");
  run("add", "--layer", "CONV", "Write dates as ISO 8601.");
  // Said twice, it gains a date of verification.
  run("add", "--layer", "CONV", "Write dates as ISO 8601.");
  run("add", "--layer", "CONV", "Deploy on Fridays.");
  run("add", "--layer", "ARCH", "--scope", "api", "Workers start in `api/jobs.ts`.");
  run("add", "--layer", "DEC", "--scope", "api", "Queue jobs in Redis.");
  const idOf = (word) => /(DEC|CONV)-[\d-]{11}[\da-f]{4}/.exec(JSON.stringify(run("query", word)))[0];
  const text = "Use Postgres as the queue; reason: one less server.";
  const changes = [
    { type: "NEW", layer: "DEC", scope: "api", text, contradicts: idOf("Redis") },
    { type: "STALE", id: idOf("Fridays") },
  ];
  program.json(["lore", "sync", "-", "--yes"], JSON.stringify(changes));
  run("compress", "--yes");
  run("mirror");
  run("audit");
  const questions = [
    ["query", "_global:", "--all"],
    ["query", "api:", "--all"],
  ];
  return { questions: questions.map((args) => ({ args: ["lore", ...args] })) };
}
