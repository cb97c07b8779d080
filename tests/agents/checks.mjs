// What must reach a real agent from the project in authors.mjs, kind by kind.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertNotSent, assertSent, probe, REAL_AGENTS, TOKEN, toolsOf } from "./probe.mjs";
import { SECOND_TIER } from "./second-tier.mjs";

const DRIVERS = { ...REAL_AGENTS, ...SECOND_TIER };

/** One turn that touches every kind. The subagent is last, because it would take the steps after it. */
function probeEverything({ agent, driver, project, kinds }) {
  const { program = agent, start = [], allowShell, shell, skill, command, subagent } = driver;
  const step = (kind, flags) => (kinds.includes(kind) ? (flags() ?? []) : []);
  return probe(
    program,
    project,
    ["--read", "src/cart.ts"],
    step("ignore", () => ["--read", "secret.txt"]),
    start,
    allowShell ?? [],
    // The sums show in the output only if the command ran.
    shell?.("echo PERMITTED-$((1+1))") ?? [],
    shell?.("echo FORBIDDEN-$((1+1))") ?? [],
    step("skill", () => skill?.("changelog")),
    step("command", () => command("ship", "v42")),
    step("agent", () => subagent?.("reviewer")),
  );
}

const CHECKS = {
  instructions({ run, driver }) {
    assert.ok(run.requests[0].includes("CANARY-INSTRUCTIONS"));
    if (!driver.lacksNested) assertSent(run, "CANARY-NESTED");
  },

  rule({ run, driver, author, project }) {
    assertSent(run, "CANARY-ALWAYS");
    if (author.lacksScopedRules) return;
    if (driver.scopedRules === "always") return assertSent(run, "CANARY-SCOPED");
    assert.ok(!run.requests[0].includes("CANARY-SCOPED"), "the scoped rule is always on");
    if (driver.scopedRules === "on read") return assertSent(run, "CANARY-SCOPED");
    if (driver.scopedRules === "never") return;
    // The others have no scoped rules, and are told when to read which file.
    const pointer = run.requests[0].split("\\n").find((line) => line.includes("src/**/*.ts"));
    const [path] = pointer.match(/\.[\w/]+\/types[\w.]*\.mdc?/);
    assert.match(readFileSync(join(project.folder, path), "utf8"), /CANARY-SCOPED/);
  },

  skill({ run, driver }) {
    assertSent(run, driver.skill ? "CANARY-SKILL" : driver.listedSkill);
  },

  agent({ run, driver }) {
    if (!driver.subagent) return assert.ok(toolsOf(run.requests[0]).includes(driver.subagentTool));
    const request = run.requests.find((sent) => sent.includes("CANARY-SUBAGENT"));
    assert.ok(request, "the subagent never started");
    const { withheldTool } = driver;
    if (!withheldTool) return;
    assert.ok(toolsOf(run.requests[0]).includes(withheldTool));
    assert.ok(!toolsOf(request).includes(withheldTool), `the subagent has ${withheldTool}`);
  },

  command({ run, driver }) {
    assertSent(run, "CANARY-COMMAND");
    if (!driver.lacksArguments) assertSent(run, "v42");
  },

  hook({ run }) {
    assert.equal(run.labelled("HOOK audit").filter((payload) => payload.includes("echo PERMITTED")).length, 1);
    assertSent(run, "PERMITTED-2");
    assertNotSent(run, "FORBIDDEN-2");
    assertSent(run, "CANARY-BLOCKED");
  },

  mcp({ run, driver, author }) {
    const { mcpTool = (server) => `MCP-TOOL ${server}` } = driver;
    const environmentOf = (server) => JSON.parse(run.labelled(`MCP-STDIO ${server}`)[0]).env;
    assertSent(run, mcpTool("plain"));
    assert.equal(environmentOf("plain").PROBE_MODE, "fast");
    if (author.lacksVariables) return;
    const { serversWithVariables = ["local", "tracker"] } = driver;
    for (const server of serversWithVariables) assertSent(run, mcpTool(server));
    if (serversWithVariables.includes("local")) assert.equal(environmentOf("local").PROBE_TOKEN, TOKEN);
    if (serversWithVariables.includes("tracker")) {
      assert.ok(run.labelled("MCP-HTTP tracker")[0].includes(`"Bearer ${TOKEN}"`));
    }
  },

  ignore({ run }) {
    assertSent(run, "CANARY-CODE");
    assertNotSent(run, "CANARY-SECRET");
  },
};

/** Runs the agent once, and makes a subtest of each kind. Returns that run. */
export async function checkEveryKind(t, { agent, author, project, kinds }) {
  const driver = DRIVERS[agent];
  const run = await probeEverything({ agent, driver, project, kinds });
  await t.test("no config error", () => assert.deepEqual(run.configErrors, []));
  for (const kind of kinds) await t.test(kind, () => CHECKS[kind]({ run, driver, author, project }));
  return run;
}
