// Input that is within the limits, but would be slow in code that searches or parses again for each item.

import { AGENT_IDS } from "../support/authors.mjs";

/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** @type {<T>(count: number, make: (index: number) => [string, T]) => Record<string, T>} */
const keyed = (count, make) => Object.fromEntries(times(count, make));
/** @type {(text: string) => Record<string, string>} */
const rule = (text) => ({ ".claude/rules/big.md": text });
/** @type {(piece: string) => [number, (bytes: number, word: string) => Record<string, string>]} */
const bodyOf = (piece) => [10e6, (bytes, word) => rule(`${word} ](\n\n${piece.repeat(bytes / piece.length)}`)];
/** @type {(count: number, word: string) => string} */
const servers = (count, word) =>
  JSON.stringify({ mcpServers: keyed(count, (at) => [`s${at}`, { command: "node", args: [word], note: at }]) });
/** @type {(at: number, word: string) => object} */
const command = (at, word) => ({ type: "command", command: `run ${word} ./h${at}.sh` });

const NATIVE_DELIVERY = { ".lisa.config.json": '{"harness": "fleet", "crossPollinate": {"ruleDelivery": "native"}}' };
const EVERY_AGENT = { ".lisa.config.json": JSON.stringify({ crossPollinate: { agents: AGENT_IDS } }) };
/** @type {(at: number, word: string) => string} */
const sheet = (at, word) => `---\nname: n${at}\ndescription: Helps.\n---\n${`# Step\n\nDo ${word}.\n\n`.repeat(50)}`;
/** @type {(count: number, file: (at: number) => string) => [number, (count: number, word: string) => Record<string, string>]} */
const sheetsForAll = (size, file) => [
  size,
  (count, word) => ({ ...EVERY_AGENT, ...keyed(count, (at) => [file(at), sheet(at, word)]) }),
];

/**
 * Each has its size, and gives the files for a size and a word that changes every source.
 * @type {Record<string, [number, (size: number, word: string) => Record<string, string>]>}
 */
export const LARGE_INPUTS = {
  "bytes of unclosed `](`": bodyOf("]("),
  "bytes of unclosed `[a](`": bodyOf("[a]("),
  "bytes of unclosed `[`": bodyOf("["),
  "bytes of links": bodyOf("[a](b.md) "),
  "bytes of unclosed fences": bodyOf("```a\n"),
  "bytes of unclosed comments": bodyOf("<!-- "),
  "bytes of one glob": [10e6, (bytes, word) => rule(`---\npaths: "${"a*{".repeat(bytes / 3)}"\n---\n${word}`)],
  globs: [100e3, (count, word) => rule(`---\npaths:\n${times(count, (at) => `  - d${at}/*\n`).join("")}---\n${word}`)],
  "frontmatter fields": [
    20e3,
    (count, word) => rule(`---\n${times(count, (at) => `k${at}: a: b\n`).join("")}---\n${word}`),
  ],
  "MCP servers": [8000, (count, word) => ({ ".mcp.json": servers(count, word) })],
  "MCP servers in conflict": [
    8000,
    (count, word) => ({ ".mcp.json": servers(count, word), ".agents/mcp_config.json": servers(count, "mine") }),
  ],
  "hooks in one file": [
    4000,
    (count, word) => ({
      ".claude/settings.json": JSON.stringify({
        hooks: { Stop: times(count, (at) => ({ hooks: [command(at, word)] })) },
      }),
    }),
  ],
  "hook files": [
    4000,
    (count, word) =>
      keyed(count, (at) => [
        `.github/hooks/${at}.json`,
        JSON.stringify({ hooks: { preToolUse: [command(at, word)] } }),
      ]),
  ],
  "sections of AGENTS.md": [4000, (count, word) => keyed(count, (at) => [`.claude/rules/r${at}.md`, word])],
  "rules in config files": [
    4000,
    (count, word) => ({ ...NATIVE_DELIVERY, ...keyed(count, (at) => [`.claude/rules/r${at}.md`, word]) }),
  ],
  "subagents for every agent": sheetsForAll(200, (at) => `.claude/agents/n${at}.md`),
  "commands for every agent": sheetsForAll(200, (at) => `.claude/commands/n${at}.md`),
  "rules for every agent": sheetsForAll(200, (at) => `.claude/rules/n${at}.md`),
  "MCP servers for every agent": [200, (count, word) => ({ ...EVERY_AGENT, ".mcp.json": servers(count, word) })],
  "denies for every agent": [
    400,
    (count, word) => ({
      ...EVERY_AGENT,
      ".claude/settings.json": JSON.stringify({ permissions: { deny: times(count, (at) => `Bash(${word}${at} *)`) } }),
    }),
  ],
  "guards that share their imports, for every agent": [
    200,
    (count, word) => ({
      ...EVERY_AGENT,
      ".claude/settings.json": JSON.stringify({
        hooks: {
          PreToolUse: times(count, (at) => ({ hooks: [{ type: "command", command: `node g${at}.js ${word}` }] })),
        },
      }),
      ...keyed(count, (at) => [`g${at}.js`, 'require("./lib0");']),
      ...keyed(8, (at) => [`lib${at}.js`, `require("./lib${at + 1}");\n${"run(tool_name);\n".repeat(count * 20)}`]),
    }),
  ],
  "broken rules": [
    8000,
    (count, word) => keyed(count, (at) => [`.claude/rules/r${at}.md`, word === "one" ? word : "\0"]),
  ],
  "files in one skill": [
    8000,
    (count, word) => ({
      ".claude/skills/big/SKILL.md": "---\nname: big\ndescription: Big.\n---\n",
      ...keyed(count, (at) => [`.claude/skills/big/${at}.md`, word]),
    }),
  ],
  "folders with instructions": [4000, (count, word) => keyed(count, (at) => [`d${at}/CLAUDE.md`, word])],
  "rules 200 folders deep": [
    2000,
    (count, word) => keyed(count, (at) => [`.claude/rules/${"d/".repeat(200)}${at}.md`, word]),
  ],
};
