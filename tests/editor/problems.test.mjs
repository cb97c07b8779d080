// What the extension shows: problems, lenses and the status item.

import assert from "node:assert/strict";
import { config, Folder, inWindow, servers, skill } from "./session.mjs";
import { eventually } from "./window.mjs";

const LOCK = ".lisa/cross-pollination.lock.json";
const LOOKS_LIKE_MARKUP = "[x](command:workbench.action.quit)$(bug)";

const project = new Folder({
  ...config("claude,codex,cursor,gemini"),
  "AGENTS.md": "# Shop\n\nPrices are whole cents.\n",
  ".mcp.json": servers("docs", "tickets"),
  ".claude/rules/commits.md": "Write the subject in the imperative.\n",
  ".claude/rules/$(bug).md": "Name the bug.\n",
  ".claude/rules/tests.md": "Test the edges.\n",
  ".claude/skills/ship/SKILL.md": skill("ship"),
  ".claude/agents/reviewer.md":
    "---\r\nname: reviewer\r\ndescription: Reviews\r\nmodel: opus\r\n---\r\n\r\nReview.\r\n",
});
project.cli("--write");
project.replace("AGENTS.md", "the edges", "the middle");
project.replace(".cursor/mcp.json", '"command": "tickets"', '"command": "issues"');
project.write({ ".claude/rules/sql.md": "Name constraints.\n", ".cursor/rules/sql.mdc": "Never name them.\n" });

const USUAL_STATUS = "1 conflict, 2 edits to settle";
const test = inWindow(project.root);

test("the status item counts what needs a person", (window) => window.statusIs(USUAL_STATUS));

test("an edited section and an edited server are problems at their own lines", async (window) => {
  const section = project.lineOf("AGENTS.md", "the middle");
  await window.problemsAre("AGENTS.md", [`${section} Warning drift: This part (section rule:tests) is generated from`]);
  await window.problemsAre(".cursor/mcp.json", [`${project.lineOf(".cursor/mcp.json", '"tickets"')} Warning drift`]);
});

test("a conflict is a problem on each side", async (window) => {
  const start = "1 Warning conflict: rule:sql is also written in";
  await window.problemsAre(".claude/rules/sql.md", [`${start} .cursor/rules/sql.mdc.`]);
  await window.problemsAre(".cursor/rules/sql.mdc", [`${start} .claude/rules/sql.md.`]);
});

test("a lost field is a problem that names the agents that lose it, at its line in a CRLF file", (window) =>
  window.problemsAre(".claude/agents/reviewer.md", [
    "4 Info lost-field: Codex and Gemini CLI: `model`",
    "4 Info lost-field: Cursor: `model`",
  ]));

test("the lens on a generated file opens its source", async (window) => {
  await window.open(project.at(".agents/skills/ship/SKILL.md"));
  await window.clickLens("Generated from .claude/skills/ship");
  await window.showing(project.at(".claude/skills/ship/SKILL.md"));
});

test("the lens on a source lists what each agent gets, and opens it", async (window) => {
  await window.open(project.at(".claude/rules/commits.md"));
  await window.clickLens("Reaches 4 agents");
  await window.pick("gets .cursor/rules/commits.mdc");
  await window.showing(project.at(".cursor/rules/commits.mdc"));
});

test("each section has a lens, which shows a file's name as it is", async (window) => {
  // The editor fills in only the lenses that are in sight.
  await window.run("View: Toggle Panel Visibility");
  await window.open(project.at("AGENTS.md"));
  await window.lensesAre([
    "Reaches 4 agents",
    "Generated from .claude/rules/$(bug).md",
    "Generated from .claude/rules/commits.md",
    "Generated from .claude/rules/tests.md (edited)",
  ]);
  await window.screenshot("lenses");
  await window.clickLens("commits.md");
  await window.showing(project.at(".claude/rules/commits.md"));
});

test("a change made outside the editor is noticed, and nothing is written", async (window) => {
  const file = ".claude/skills/ship/SKILL.md";
  project.write({ [file]: "---\nname: ship\ndescription: [never closed\n  - : }\n\n" });
  const before = project.snapshot();
  await window.statusIs(`1 error, ${USUAL_STATUS}`);
  assert.deepEqual(project.snapshot(), before);
  project.write({ [file]: skill("ship") });
  await window.statusIs(USUAL_STATUS);
});

test("a broken config is a problem at its line", async (window) => {
  project.write({ ".lisa.config.json": '{\n\n  "harness": claude\n}\n' });
  await window.statusIs("cannot run");
  await window.problemsAre(".lisa.config.json", ["3 Error cannot-run: not valid JSON"]);
});

test("a project's text never becomes a link in a message", async (window) => {
  project.write(config(LOOKS_LIKE_MARKUP));
  await window.run("cross-pollinate: Write Changes");
  const message = await window.told("unknown harness");
  assert.ok((await window.texts(message))[0].includes(LOOKS_LIKE_MARKUP));
  assert.equal(await message.locator(".notification-list-item-message a").count(), 0);
  project.write(config("claude,codex,cursor,gemini"));
  await window.statusIs(USUAL_STATUS);
});

test("a lock with a merge conflict is a problem, and its quick fix rebuilds it", async (window) => {
  const whole = project.read(LOCK);
  const broken = `<<<<<<< ours\n${whole}=======\n${whole}>>>>>>> theirs\n`;
  project.write({ [LOCK]: broken });
  await window.statusIs("cannot run");
  await window.open(project.at(LOCK));
  await window.quickFix("Rebuild the lock");
  // The records of both sides are kept, so the two edited texts are still known to be generated.
  await window.statusIs(USUAL_STATUS);
  await eventually(() => assert.deepEqual(project.archived(LOCK), [broken]));
});
