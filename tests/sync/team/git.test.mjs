// Merges, formatters, submodules and hooks are routine.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Repository, servers, skill } from "../../support/repository.mjs";

const hooks = (...commands) =>
  JSON.stringify({ hooks: { Stop: commands.map((command) => ({ hooks: [{ type: "command", command }] })) } }, null, 2);
const rule = (name) => ({ [`.claude/rules/${name}.md`]: `Rule ${name}.\n` });

/** Each branch makes its change and runs. */
function diverged(base, theirs, ours) {
  const repository = Repository.synced(base);
  repository.sh("git checkout --quiet -b theirs");
  repository.write(theirs).sync().sh("git checkout --quiet main");
  return repository.write(ours).sync();
}

test("rules whose names are far apart merge cleanly", () => {
  const repository = diverged({ ...rule("m"), "CLAUDE.md": "Hi.\n" }, rule("a"), rule("z"));
  repository.sh("git merge --quiet theirs");
  repository.run("--check");
  assert.deepEqual(repository.read("AGENTS.md").match(/Rule \w/g), ["Rule a", "Rule m", "Rule z"]);
});

for (const command of ["merge", "rebase", "-c merge.conflictStyle=diff3 merge"]) {
  test(`after git ${command}, one command settles all that is ours`, () => {
    const cursor = (command) => ({
      ".cursor/hooks.json": JSON.stringify({ version: 1, hooks: { stop: [{ command }] } }),
    });
    const repository = diverged(
      {
        ...rule("a"),
        "AGENTS.md": "Mine.\n",
        ".claude/settings.json": hooks("./base.sh"),
        ".codex/config.toml": "# Mine.\n",
      },
      { ...rule("b"), ".claude/skills/b/SKILL.md": skill("b"), ".claude/settings.json": hooks("./base.sh", "./b.sh") },
      { ...rule("c"), ".claude/skills/c/SKILL.md": skill("c"), ...cursor("./c.sh") },
    );
    assert.match(repository.sh(`git ${command} theirs`, 1), /CONFLICT.*AGENTS\.md/);
    assert.match(repository.run("--check", 1), /--repair-lock --write/);
    repository.run("--repair-lock --write");
    assert.deepEqual(repository.holding("<<<<<<<"), []);
    assert.deepEqual(repository.read("AGENTS.md").match(/Mine|Rule \w/g), ["Mine", "Rule a", "Rule b", "Rule c"]);
    assert.deepEqual(
      repository
        .read(".codex/hooks.json")
        .match(/(?<="command": .*\.\/)\w+\.sh(?=",)/g)
        .sort(),
      ["b.sh", "base.sh", "c.sh"],
    );
    repository.assertCloneIsClean();
  });
}

for (const source of ["CLAUDE.md", ".claude/CLAUDE.md"]) {
  for (const [pointing, editing] of [
    ["theirs", "main"],
    ["main", "theirs"],
  ]) {
    test(`an edit of ${source} follows its text, which ${pointing} moved to AGENTS.md`, () => {
      const changes = { [pointing]: { [source]: "See AGENTS.md\n" }, [editing]: { [source]: "One.\n\nTWO.\n" } };
      const repository = diverged({ [source]: "One.\n\nTwo.\n" }, changes.theirs, changes.main);
      repository.sh(`git merge theirs || git checkout ${pointing} -- ${source}`);
      repository.run("--repair-lock --write");
      assert.equal(repository.read("AGENTS.md"), "One.\n\nTWO.\n");
      repository.assertCloneIsClean();
    });
  }
}

test("a conflict in a source is an error until a person settles it, and then its copies follow", () => {
  const version = (word) => ({
    ".claude/rules/a.md": `Rule ${word}.\n`,
    ".claude/skills/a/SKILL.md": skill("a", `\`\`\`sh\n${word}\n\`\`\``),
    ".mcp.json": servers({ wiki: { command: word } }),
  });
  const repository = diverged(version("base"), version("theirs"), version("ours"));
  repository.sh("git merge theirs", 1);
  repository.run("--repair-lock --write");
  assert.deepEqual(repository.holding("<<<<<<<"), Object.keys(version()));
  assert.equal(repository.run("--check", 1).match(/has a merge conflict/g).length, 3);
  repository.write(version("both")).sync();
  assert.deepEqual(repository.holding("ours"), []);
});

test("markers in a person's text are never settled for them, and never pass the check", () => {
  const repository = diverged(
    { "AGENTS.md": "Base.\n" },
    { "AGENTS.md": "Theirs.\n", ...rule("a") },
    { "AGENTS.md": "Ours.\n", ...rule("b") },
  );
  repository.sh("git merge theirs", 1);
  const conflicted = repository.read("AGENTS.md");
  repository.run("--repair-lock --write");
  assert.equal(repository.read("AGENTS.md"), conflicted);
  assert.match(repository.commit().run("--check", 1), /broken +AGENTS\.md \(line 1, has a merge conflict/);
});

test("markers that a rule shows in a code fence are text", () => {
  const shown = "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n```\n";
  assert.ok(Repository.synced({ ".claude/rules/merging.md": shown }).read("AGENTS.md").includes(shown));
});

test("taking one side's lock leaves the other side's copies ours", () => {
  const repository = diverged(
    rule("a"),
    { ".claude/skills/b/SKILL.md": skill("b") },
    { ".claude/skills/c/SKILL.md": skill("c") },
  );
  repository.sh("git merge --quiet --no-commit theirs || true; git checkout main -- .lisa");
  assert.deepEqual(
    repository
      .sync()
      .json()
      .plan.sources.map(({ path }) => path),
    [".claude/skills/b", ".claude/skills/c", ".claude/rules/a.md"],
  );
});

const UNTIDY = "Title\n=====\n* one\n* *two*  __three__\n\n|a|b|\n|-|-|\n|old|2|\n\n1) x\n1) y\n";
for (const options of ["", "--prose-wrap=always --print-width=40 --single-quote --no-semi --use-tabs"]) {
  test(`after prettier ${options} both checks pass, and copies keep updating`, () => {
    const sources = {
      ".cursor/rules/style.mdc": `---\nalwaysApply: true\n---\n${UNTIDY}\n\`\`\`js\nf('a',x=>x)\n\`\`\`\n* last\n`,
      ".claude/rules/web.md": `---\npaths: ['web/**']\n---\n${UNTIDY}`,
      "CLAUDE.md": UNTIDY,
      ".claude/skills/ship/SKILL.md": skill("ship", UNTIDY),
      ".claude/skills/ship/run.js": "run('old',x=>x)\n",
      ".claude/agents/audit.md": skill("audit", UNTIDY),
      ".claude/commands/fix.md": UNTIDY,
      ".claude/settings.json": hooks("./old.sh"),
      ".mcp.json": servers({ wiki: { command: "old", args: ["a"] } }),
    };
    const repository = Repository.synced(sources);
    repository.sh(`prettier --write ${options} .`);
    repository.commit().run("--check");
    repository.run("--write");
    assert.equal(repository.sh("git status --short"), "");

    for (const path of Object.keys(sources)) repository.edit(path, "old", "new");
    repository.sync();
    assert.deepEqual(
      repository.holding("old").filter((path) => /\bold\b/.test(repository.read(path)) && !path.startsWith(".lisa")),
      [],
    );
    repository.sh(`prettier --write ${options} .`);
    repository.run("--check");
  });
}

test("a first run on formatted sources leaves Prettier nothing to change in Markdown, YAML or the lock", () => {
  const repository = Repository.synced({
    "CLAUDE.md": "- One.\n",
    ...rule("a"),
    ".claude/skills/b/SKILL.md": skill("b", "\nDo it."),
    ".mcp.json": servers({ wiki: { command: "wiki" } }),
  });
  repository.sh("prettier --check '**/*.md' '.*/**/*.{md,yaml}' .lisa/cross-pollination.lock.json");
});

for (const ignored of ["SKILL.md", "notes.md"]) {
  test(`a fresh clone passes when ${ignored} of a formatted copy is ignored`, () => {
    const repository = Repository.synced({
      ".claude/skills/ship/SKILL.md": skill("ship", UNTIDY),
      ".claude/skills/ship/notes.md": "Tidy.\n",
    });
    const copy = `.agents/skills/ship/${ignored}`;
    repository.sh(`prettier --write .; echo /${copy} > .gitignore; git rm --quiet --cached ${copy}`);
    repository.sync().clone().run("--check");
  });
}

test("an edit of a formatted copy is still an edit, and can be adopted", () => {
  const repository = Repository.synced({
    ".cursor/rules/style.mdc": "---\nalwaysApply: true\n---\n* one\n\nTwo.\n\nThree.\n",
  });
  repository.sh("prettier --write .");
  repository.edit("AGENTS.md", "Two", "2").edit(".cursor/rules/style.mdc", "Three", "3");
  repository.follow(repository.run("--check", 1), "--adopt");
  assert.match(repository.read(".cursor/rules/style.mdc"), /\* one\n\n2\.\n\n3\.\n$/);
});

function withSubmodule(at, files, manifest = "ship/SKILL.md") {
  const module = new Repository().write({ [manifest]: skill("ship") });
  module.sh("git init --quiet");
  const repository = Repository.with(files);
  repository.sh(`git submodule add --quiet '${module.commit().root}' ${at}`);
  return repository.sync();
}

test("a submodule is never written to, and its copies stay in a clone without it", () => {
  const repository = withSubmodule(".claude/skills", { ".agents/skills/other/SKILL.md": skill("other") });
  assert.equal(repository.sh("git -C .claude/skills status --short"), "");
  assert.ok(repository.has(".agents/skills/ship/agents/openai.yaml"));
  for (const flags of ["", "--recurse-submodules"]) repository.assertCloneIsClean(flags);
  repository.run("--check --staged");
  repository.edit(".agents/skills/ship/SKILL.md", "Do it", "Edited");
  assert.match(repository.run("--adopt .agents/skills/ship --write", 1), /another repository/);
});

test("a skill that is itself a submodule is absent for now in a clone without it", () => {
  withSubmodule(".claude/skills/ship", {}, "SKILL.md").assertCloneIsClean();
});

test("a link into a submodule or a package that is absent deletes nothing", () => {
  const repository = withSubmodule("shared", {
    ".gitignore": "node_modules\n",
    "node_modules/kit/plan/SKILL.md": skill("plan"),
    ".claude/skills/ship": { link: "../../shared/ship" },
    ".claude/skills/plan": { link: "../../node_modules/kit/plan" },
  });
  assert.deepEqual(
    ["ship", "plan"].filter((name) => repository.has(`.agents/skills/${name}`)),
    ["ship", "plan"],
  );
  repository.assertCloneIsClean();
});

test("a sparse checkout deletes and creates nothing", () => {
  const clone = Repository.synced({
    ...rule("a"),
    "web/CLAUDE.md": "Web.\n",
    ".mcp.json": servers({ wiki: { command: "wiki" } }),
  }).clone();
  clone.sh("git sparse-checkout set .lisa .cursor");
  clone.run("--check");
  assert.deepEqual(clone.json("--write").result.files, []);
  assert.equal(clone.sh("git status --short"), "");
});

function withHook(files) {
  const repository = Repository.synced(files).write({
    ".git/hooks/pre-commit": "#!/bin/sh\nexec cross-pollinate --check --staged\n",
  });
  repository.sh("chmod +x .git/hooks/pre-commit");
  return repository;
}

test("the hook's advice ends the loop with a partly staged rule, and leaves the draft out", () => {
  const repository = withHook(rule("a")).write({ ".claude/rules/a.md": "Ready.\n" });
  repository.sh("git add --all");
  repository.write({ ".claude/rules/a.md": "Ready.\nDraft.\n", ".claude/rules/new.md": "Draft.\n" });
  repository.follow(repository.sh("git commit --message Change", 1), "--write");
  repository.sh("git commit --message Change");
  assert.equal(repository.sh("git grep --files-with-matches Ready HEAD").split("\n").length - 1, 3);
  repository.sh("git grep Draft HEAD", 1);
  assert.equal(repository.sh("git status --short"), " M .claude/rules/a.md\n?? .claude/rules/new.md\n");
  repository.sync();
});

test("it also ends the loop after the draft was copied, and with git commit --all", () => {
  const repository = withHook({ ...rule("a"), ".gitignore": ".cursor/\n" }).write({ ".claude/rules/a.md": "Ready.\n" });
  repository.follow(repository.sh("git commit --all --message Change", 1), "--write");
  repository.sh("git commit --all --message Change");
  repository.write({ ".claude/rules/a.md": "Next.\n" }).sh("git add --all");
  repository.write({ ".claude/rules/a.md": "Next.\nDraft.\n" }).run("--write");
  repository.follow(repository.sh("git commit --message Change", 1), "--write");
  repository.sh("git commit --message Change; ! git grep Draft HEAD; ! git ls-files | grep .cursor");
  repository.run("--check");
  assert.match(repository.read("AGENTS.md"), /Draft/);
});

test("--staged works on a project in a subfolder of a linked work tree", () => {
  const main = Repository.with({ "app/.lisa.config.json": '{"harness": "both"}', "app/CLAUDE.md": "One.\n" }).commit();
  const linked = new Repository();
  main.write({ ".git/hooks/pre-commit": "#!/bin/sh\nexec cross-pollinate app --check --staged\n" });
  main.sh(`chmod +x .git/hooks/pre-commit; git worktree add --quiet '${linked.root}'`);
  linked.follow(linked.sh("git commit --allow-empty --message Change", 1), "--write");
  linked.sh("git commit --message Change");
  assert.match(linked.sh("git show HEAD:app/AGENTS.md"), /One\./);
});

test("init offers the lines that mark the copies, and no source, as generated", () => {
  const repository = Repository.with({
    ...rule("a"),
    ".claude/skills/b/SKILL.md": skill("b"),
    ".agents/skills/c d/SKILL.md": skill("c"),
  });
  const lines = repository.run("init").match(/\/\S+ linguist-generated/g);
  repository.write({ ".gitattributes": lines.join("\n") }).sync();
  const marked = repository.sh("git ls-files ':(attr:linguist-generated)'").split("\n").slice(0, -1);
  const generated = repository
    .json()
    .plan.emits.flatMap((emit) => emit.targets)
    .filter((path) => path !== "AGENTS.md");
  const isGenerated = (path) => path.startsWith(".lisa/") || generated.some((own) => path.startsWith(own));
  assert.deepEqual(marked, repository.sh("git ls-files").split("\n").filter(isGenerated));
});

const gone =
  (...paths) =>
  (repository) =>
    repository.sh(`git rm --quiet -r ${paths.join(" ")}`);

for (const [name, base, theirs, ours, settle, expected] of [
  [
    "conflicts cut across our markers",
    { ...rule("m"), ...rule("z"), "AGENTS.md": "Mine.\n" },
    [gone(".claude/rules/m.md"), rule("b")],
    rule("c"),
    "",
    ["rule:b", "rule:c", "rule:z", "instructions:."],
  ],
  [
    "git takes one copy for another renamed",
    { ...rule("m"), ...rule("z") },
    [gone(".claude/rules/m.md"), rule("b")],
    { ".claude/rules/m.md": "Changed.\n" },
    "git rm -qf .claude/rules/m.md",
    ["rule:b", "rule:z"],
  ],
  [
    "the lock's lines pair one skill with another",
    { ".claude/skills/dep/SKILL.md": skill("dep") },
    [
      gone(".claude/skills/dep"),
      { ".claude/skills/lint/SKILL.md": skill("lint", "Lints all of the code in the project, quickly.") },
    ],
    { ".claude/skills/dep/SKILL.md": skill("dep", "Changed.") },
    "git rm -qrf .claude/skills/dep",
    ["skill:lint"],
  ],
]) {
  test(`one command is enough when ${name}`, () => {
    const repository = Repository.synced(base);
    repository.sh("git checkout --quiet -b theirs");
    theirs[0](repository);
    repository.write(theirs[1]).sync().sh("git checkout --quiet main");
    repository.write(ours).sync().sh(`git merge theirs || true; ${settle}`);
    assert.deepEqual(
      repository.json("--repair-lock --write").plan.sources.map((own) => own.logicalId),
      expected,
    );
    assert.deepEqual([...repository.holding("<<<<<<<"), ...repository.holding("Changed")], []);
    repository.assertCloneIsClean();
  });
}

test("a conflict inside a code fence still fails the check after git add", () => {
  const version = (word) => ({ ".claude/rules/a.md": `\`\`\`\n${word}\n\`\`\`\n` });
  const repository = diverged(version("base"), version("theirs"), version("ours"));
  repository.sh("git merge theirs || git add --all");
  repository.run("--repair-lock --write");
  repository.sh("git add --all");
  assert.match(repository.run("--check --staged", 1), /a\.md \(line 2, has a merge conflict/);
  assert.deepEqual(repository.holding("<<<<<<<"), [".claude/rules/a.md"]);
});

test("a lock outside the sparse checkout is read from git, and never replaced", () => {
  const clone = Repository.synced({ ...rule("a"), ".mcp.json": servers({ wiki: { command: "wiki" } }) }).clone(
    "--sparse",
  );
  clone.run("--check");
  clone.edit(".mcp.json", '"command": "wiki"', '"command": "new"');
  assert.match(clone.run("--write", 1), /git sparse-checkout add \.lisa/);
  assert.equal(clone.sh("git status --short"), " M .mcp.json\n");
});

test("the hook's advice takes private text out of a file that is no longer ignored", () => {
  const repository = withHook({ "CLAUDE.md": "Hi.\n", ".gitignore": "AGENTS.md\nmine.md\n", ...rule("mine") });
  repository.write({ ".gitignore": "mine.md\n" }).sh("git add --all");
  repository.follow(repository.sh("git commit --message Change", 1), "--write");
  repository.sh("git commit --message Change; ! git grep 'Rule mine' HEAD");
});

test("the hook says how to go on after git commit with a path", () => {
  const repository = withHook(rule("a")).write({ ".claude/rules/a.md": "Ready.\n" });
  assert.match(
    repository.sh("git commit --message Change .claude", 1),
    /git add your files; then commit without naming them/,
  );
});
