// How to have the model of each second-tier agent do a thing, and the kinds that its program is shown to load.

import { BASICS, PROMPT } from "./canaries.mjs";
import { call, REAL_AGENTS } from "./probe.mjs";

const slashCommand = REAL_AGENTS.claude.command;
const WITH_HOOKS = [...BASICS, "rule", "command", "hook"];
const AWAIT_SUBAGENT = ["--until", PROMPT];

export const SECOND_TIER = {
  gemini: {
    kinds: [...WITH_HOOKS, "ignore"],
    allowShell: ["--arg=--approval-mode=yolo"],
    shell: (command) => call("run_shell_command", { command }),
    skill: (name) => call("activate_skill", { name }),
    command: slashCommand,
    subagent: (agent_name) => call("invoke_agent", { agent_name, prompt: "p" }),
    withheldTool: "replace",
  },
  qwen: {
    kinds: [...WITH_HOOKS, "ignore"],
    allowShell: ["--arg=--approval-mode=yolo"],
    shell: (command) => call("run_shell_command", { command }),
    skill: (skill) => call("skill", { skill }),
    command: slashCommand,
    subagent: (subagent_type) =>
      call("agent", { subagent_type, description: "d", prompt: "p", run_in_background: false }),
    withheldTool: "edit",
    lacksNested: true,
    scopedRules: "on read",
    mcpTool: (server) => `mcp__${server}__ping`,
  },
  kilo: {
    ...REAL_AGENTS.opencode,
    kinds: [...BASICS, "rule", "command", "ignore"],
    shell: undefined,
    // Beside an ignore file a subagent is shown `edit`, though it may not call it.
    withheldTool: "bash",
    serversWithVariables: [],
  },
  vibe: {
    kinds: [...BASICS, "rule", "hook"],
    allowShell: ["--arg=--auto-approve"],
    shell: (command) => call("bash", { command }),
    skill: (name) => call("skill", { name }),
    subagent: (name) => {
      const spawn = `tools.agents.spawn({ name: "n", message: "p", config_name: "${name}" })`;
      return [...call("run_typescript", { code: `async function main() { return ${spawn}; }` }), ...AWAIT_SUBAGENT];
    },
    // No `withheldTool`: a subagent is shown every tool, and refused when it calls one past its limit.
    mcpTool: (server) => `mcp_${server}`,
    serversWithVariables: [],
  },
  droid: {
    kinds: WITH_HOOKS,
    allowShell: ["--arg=--auto=high"],
    shell: (command) => call("Execute", { command, summary: "s", riskLevel: "low", riskLevelReason: "r" }),
    skill: (skill) => call("Skill", { skill }),
    command: slashCommand,
    subagent: (subagent_type) => [...call("Task", { subagent_type, description: "d", prompt: "p" }), ...AWAIT_SUBAGENT],
    withheldTool: "Edit",
    mcpTool: (server) => `${server}___ping`,
  },
  // Without a terminal to approve them it runs no tool, so skills and subagents are only seen to be offered.
  cline: {
    kinds: ["instructions", "rule", "skill", "agent", "command"],
    listedSkill: "changelog",
    listsSkillsByName: true,
    command: slashCommand,
    subagentTool: "subagent_reviewer",
    lacksNested: true,
    scopedRules: "always",
  },
  // Only its editor extension reads MCP servers, prompts and scoped rules from a project.
  continue: {
    program: "cn",
    kinds: ["instructions", "rule", "skill"],
    skill: (skill_name) => call("Skills", { skill_name }),
    lacksNested: true,
    scopedRules: "never",
  },
  pi: {
    kinds: ["instructions", "rule", "skill", "command", "mcp"],
    // It has no tool for skills: the model reads the file.
    listedSkill: "<description>Writes the changelog</description>",
    command: slashCommand,
    lacksNested: true,
    // It names a server's tools only to a script that asks for them.
    mcpTool: (server) => `mcp__${server}`,
  },
  augment: {
    program: "auggie",
    kinds: WITH_HOOKS,
    shell: (command) => call("launch-process", { command, wait: true, max_wait_seconds: 60, cwd: "$PROJECT" }),
    listedSkill: "Writes the changelog",
    command: slashCommand,
    subagent: (name) => call(`sub-agent-${name}`, { action: "run", name: "n", instruction: "p" }),
    withheldTool: "save-file",
    lacksNested: true,
    mcpTool: (server) => `ping_${server}`,
    serversWithVariables: ["local"],
  },
  // The newest build that conda-forge has is older than its skills in a project and its hooks.
  crush: {
    kinds: ["instructions", "rule", "mcp"],
    lacksNested: true,
    scopedRules: "always",
  },
  kimi: {
    kinds: [...BASICS, "rule"],
    skill: (skill) => call("Skill", { skill }),
    subagent: (subagent_type) => call("Agent", { subagent_type, description: "d", prompt: "p" }),
    withheldTool: "Edit",
    lacksNested: true,
    serversWithVariables: ["local"],
  },
  grok: {
    kinds: WITH_HOOKS,
    allowShell: ["--permissive"],
    shell: (command) => call("run_terminal_command", { command, description: "d" }),
    listedSkill: "Writes the changelog",
    command: slashCommand,
    subagent: (subagent_type) =>
      call("spawn_subagent", { subagent_type, description: "d", prompt: "p", background: false }),
    withheldTool: "search_replace",
    lacksNested: true,
    scopedRules: "always",
    // It sends only the servers' names until the model asks for more.
    mcpTool: (server) => `- ${server} (`,
  },
};
