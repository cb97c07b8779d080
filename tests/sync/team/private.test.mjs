// What git ignores stays out of what git tracks.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Repository, servers, skill } from "../../support/repository.mjs";

const SECRET = "private-words";
const SHARED = { ".claude/rules/team.md": "For all.\n", ".claude/skills/ship/SKILL.md": skill("ship") };
const MINE = { ".claude/rules/mine.md": `${SECRET}\n` };
const HOOK = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: `./${SECRET}.sh` }] }] } });

for (const [ignored, files] of Object.entries({
  ".claude/rules/mine.md": MINE,
  ".claude/skills/mine/": { ".claude/skills/mine/SKILL.md": skill("mine", SECRET) },
  "CLAUDE.md": { "CLAUDE.md": `${SECRET}\n`, "web/CLAUDE.md": `${SECRET}\n` },
  "/CLAUDE.md": { "CLAUDE.md": `${SECRET}\n`, "AGENTS.md": "For all.\n" },
  ".mcp.json": { ".mcp.json": servers({ mine: { command: SECRET } }) },
  "/.mcp.json": {
    ".mcp.json": servers({ mine: { command: SECRET } }),
    "opencode.json": '{"mcp": {"team": {"type": "local", "command": ["team"]}}}',
  },
  ".claude/settings.json": { ".claude/settings.json": HOOK },
  "**/agents/my-*": { ".claude/agents/my-helper.md": skill("my-helper", SECRET) },
  ".cursor/": { ".cursor/rules/team.mdc": `---\nalwaysApply: true\n---\n${SECRET}\n` },
  ".claude/skills/ship/data/": { ".claude/skills/ship/data/rows.csv": SECRET },
  "/notes": {
    "notes/mine.md": SECRET,
    ".claude/rules/linked.md": { link: "../../notes/mine.md" },
    ".claude/skills/ship/more.md": { link: "../../../notes/mine.md" },
  },
})) {
  test(`with ${ignored} ignored, nothing of it is committed`, () => {
    const repository = Repository.synced({ ...SHARED, ...files, ".gitignore": `${ignored}\r\n` });
    const links = Object.keys(files).filter((path) => typeof files[path] !== "string");
    assert.deepEqual(repository.sharing(SECRET), links);
    assert.doesNotMatch(repository.read(".lisa/cross-pollination.lock.json"), /mine|my-helper|rows/);
    // A link to a private file leads nowhere in other clones, which is an error there.
    if (links.length === 0) repository.assertCloneIsClean();
  });
}

for (const [means, ignore] of Object.entries({
  "info/exclude": "echo mine.md >> .git/info/exclude",
  "the default personal file": 'mkdir -p "$HOME/.config/git"; echo mine.md > "$HOME/.config/git/ignore"',
  "core.excludesFile": `git config --global core.excludesFile '~/own'; echo '*ine.md' > "$HOME/own"`,
  "a nested .gitignore": "printf '*.md\\n!team.md\\n' > .claude/rules/.gitignore",
  "another letter case": "git config core.ignoreCase true; echo MINE.MD > .gitignore",
})) {
  test(`a source that is ignored through ${means} is private, whatever the cache holds`, async () => {
    const repository = Repository.with({ ...SHARED, ...MINE });
    for (let runs = 0; runs < 3; runs++) await setTimeout(30, repository.run("--write"));
    repository.sh(ignore);
    repository.run("--write");
    assert.deepEqual(repository.sharing(SECRET), []);
  });
}

for (const [means, ignore] of Object.entries({
  "info/exclude": "echo mine.md >> .git/info/exclude",
  "an included core.excludesFile": `git config --global include.path more; echo mine.md > "$HOME/own"
    git config --file "$HOME/more" core.excludesFile '~/own'`,
  "the info/exclude of a linked work tree": `echo mine.md >> .git/info/exclude; mv .git "$HOME/main"
    mkdir "$HOME/main/linked"; echo ../ > "$HOME/main/linked/commondir"; cp "$HOME/main/HEAD" "$HOME/main/linked"
    echo "gitdir: $HOME/main/linked" > .git`,
})) {
  test(`${means} holds where git is missing or refuses`, () => {
    const repository = Repository.with({ ...SHARED, ...MINE });
    repository.sh(ignore);
    repository.sh('PATH="$(dirname "$(command -v cross-pollinate)")" cross-pollinate --write');
    repository.sh("rm AGENTS.md; GIT_TEST_ASSUME_DIFFERENT_OWNER=1 cross-pollinate --write");
    assert.match(repository.read("AGENTS.md"), /For all/);
    assert.deepEqual(repository.holding(SECRET), Object.keys(MINE));
  });
}

test("what git once called private stays so with no repository in sight, until git says otherwise", () => {
  const repository = Repository.with({ ...SHARED, ...MINE });
  repository.sh('echo mine.md >> .git/info/exclude; cross-pollinate --write; mv .git "$HOME/away"');
  repository.run("--write");
  repository.run("--repair-lock --write");
  assert.deepEqual(repository.holding(SECRET), Object.keys(MINE));
  assert.doesNotMatch(repository.read(".lisa/cross-pollination.lock.json"), /mine/);
  repository.sh('mv "$HOME/away" .git; rm .git/info/exclude; cross-pollinate --write');
  assert.match(repository.read("AGENTS.md"), /private-words/);
});

test("a CLAUDE.md that one person ignores is left alone, and no teammate's run creates that file", () => {
  const ours = Repository.with({ "AGENTS.md": "For all.\n", ".lisa.config.json": '{"harness": "claude,codex"}' });
  ours.write({ "CLAUDE.md": `${SECRET}\n` }).sh("echo /CLAUDE.md >> .git/info/exclude");
  ours.sync().assertCloneIsClean();
  assert.deepEqual([ours.read("CLAUDE.md"), ours.read(".claude/CLAUDE.md")], [`${SECRET}\n`, "@../AGENTS.md\n"]);
});

for (const [own, text, shared] of [
  [".claude/CLAUDE.md", `${SECRET}\n`, { "AGENTS.md": "For all.\n" }],
  [".mcp.json", servers({ mine: { command: SECRET } }), { ".cursor/mcp.json": servers({ team: { command: "team" } }) }],
]) {
  test(`a ${own} that one person ignores outlives the pull of a teammate's`, () => {
    const ours = Repository.with({ ...shared, [own]: text });
    ours.sh(`echo /${own} >> .git/info/exclude`);
    assert.match(ours.run("--write"), /git replaces yours without asking/);
    assert.match(ours.run("--write"), /git replaces yours without asking/);
    ours.sh(`git pull --quiet '${ours.commit().clone().sync().root}' main`);
    assert.deepEqual(ours.holding(SECRET), []);
    assert.ok(ours.hasArchived(SECRET));
    const pulled = ours.read(own);
    assert.equal(ours.sync().read(own), pulled);
  });

  test(`a ${own} that the whole team ignores needs no warning`, () => {
    const repository = Repository.with({ ...shared, [own]: text, ".gitignore": `/${own}\n` });
    repository.sh(`echo /${own} >> .git/info/exclude`);
    assert.doesNotMatch(repository.run("--write"), /git replaces/);

    const above = Repository.with({ ".gitignore": `/app/${own}\n` });
    above.write(
      Object.fromEntries(Object.entries({ ...shared, [own]: text }).map(([at, held]) => [`app/${at}`, held])),
    );
    assert.doesNotMatch(above.run("app --harness fleet --write"), /git replaces/);
  });
}

test("a CLAUDE.md that one person ignores is not created, and is warned of while it is the only instructions", () => {
  const repository = Repository.with({ ...SHARED, ".lisa.config.json": '{"harness": "claude,codex"}' });
  repository.sh(`echo /CLAUDE.md >> .git/info/exclude; echo ${SECRET} > CLAUDE.md`);
  assert.match(repository.run("--write"), /CLAUDE\.md: .*git replaces yours without asking/);
  repository.sh("rm CLAUDE.md; echo Team. >> AGENTS.md");
  assert.ok(!repository.sync().has("CLAUDE.md"));
  repository.assertCloneIsClean();
});

test("private text does not become the source in a file that git no longer ignores", () => {
  const repository = Repository.synced({ "CLAUDE.md": `${SECRET}\n`, ".gitignore": "/CLAUDE.md\n/AGENTS.md\n" });
  repository.write({ "CLAUDE.md": "See AGENTS.md\n", ".gitignore": "/CLAUDE.md\n" }).run("--write");
  assert.deepEqual(repository.sharing(SECRET), []);
  assert.ok(repository.hasArchived(SECRET));
});

test("no one may read a new copy who may not read its source", () => {
  const repository = Repository.with({ ...MINE, ".claude/agents/ours.md": skill("ours") });
  repository.sh("chmod 600 .claude/rules/mine.md; chmod 640 .claude/agents/ours.md");
  repository.sync();
  const modes = (text) =>
    new Set(repository.holding(text).map((at) => statSync(join(repository.root, at)).mode & 0o777));
  assert.deepEqual([modes(SECRET), modes("Does ours")], [new Set([0o600]), new Set([0o640])]);
});

test("a project in a subfolder obeys the patterns above it", () => {
  const repository = Repository.with({
    ".gitignore": "/app/.claude/rules/mine.md\n",
    "app/.claude/rules/mine.md": SECRET,
  });
  repository.run("app --harness fleet --write");
  assert.deepEqual(repository.sharing(SECRET), []);
});

test("a repository that ignores the whole project is not the project's", () => {
  const repository = Repository.with({ ".gitignore": "*\n", "app/web/CLAUDE.md": "For all.\n" });
  repository.run("app --harness fleet --write");
  assert.match(repository.read("app/.lisa/cross-pollination.lock.json"), /web\/AGENTS\.md/);
});

test("a tracked file is never private, with git or from the lock alone", () => {
  const repository = Repository.synced(SHARED).write({ ".gitignore": ".claude/\n.cursor/\n", ...MINE });
  repository.edit(".claude/rules/team.md", "all", "everyone").sync();
  assert.match(repository.read("AGENTS.md"), /everyone/);
  repository.sh("rm -rf .git .lisa/local .cursor/rules/mine.mdc");
  repository.run("--check");
  repository.run("--write");
  assert.deepEqual(repository.holding(SECRET), [".claude/rules/mine.md", ".cursor/rules/mine.mdc"]);
});

test("the lines that the report offers give a private source its copies", () => {
  const repository = Repository.synced({
    ".claude/skills/my own/SKILL.md": skill("own", SECRET),
    ".gitignore": ".claude/\n",
  });
  const [line] = /(?<=add the line ).*(?= to \.gitignore)/.exec(repository.run("--verbose"));
  repository.write({ ".gitignore": `.claude/\n${line}\n` }).sync();
  assert.match(repository.read(".agents/skills/my own/SKILL.md"), /private-words/);
  assert.deepEqual(repository.sharing("own"), []);
});

test("keys, environment files and local folders are not copied", () => {
  const names = [".env.production", "key.pem", "deep/id_rsa", "old.local/a.md", "prod.env"];
  const repository = Repository.synced({
    ...SHARED,
    ...Object.fromEntries(names.map((name) => [`.claude/skills/ship/${name}`, SECRET])),
    ".claude/skills/ship/.env.example": "NAME=\n",
    ".claude/skills/notes.local/SKILL.md": skill("notes", SECRET),
  });
  assert.deepEqual(
    repository.holding(SECRET).filter((path) => !path.startsWith(".claude/")),
    [],
  );
  assert.ok(repository.has(".agents/skills/ship/.env.example"));
});

test("an ignored node_modules is no part of a skill, nor an edit of its copy", () => {
  const repository = Repository.synced({ ...SHARED, ".gitignore": "node_modules\n*.log\n" });
  repository.write({
    ".claude/skills/ship/node_modules/a/index.js": SECRET,
    ".claude/skills/ship/node_modules/.bin/a": { link: "nowhere" },
    ".agents/skills/ship/node_modules/b/index.js": "Installed in the copy.",
    ".agents/skills/ship/run.log": "Left by a script.",
  });
  repository.run("--check");
  assert.deepEqual(repository.json("--write").result.files, []);
});

test("ignored copies are refreshed or removed after a pull", () => {
  const ours = Repository.synced({ ...SHARED, ".gitignore": ".cursor/\n.agents/\nAGENTS.md\n" });
  const theirs = ours.clone();
  theirs.run("--check");
  theirs.run("--write");
  ours.edit(".claude/rules/team.md", "all", "everyone").sh("git rm -qr .claude/skills");
  ours.sync();
  theirs.sh("git pull --quiet");
  assert.deepEqual(theirs.json("--write").plan.drift, []);
  assert.deepEqual(theirs.holding("everyone"), [".claude/rules/team.md", ".cursor/rules/team.mdc", "AGENTS.md"]);
  assert.deepEqual(theirs.holding("Does ship"), []);
  assert.equal(theirs.sh("git status --short"), "");
});

test("so are those that an earlier committed lock listed", () => {
  const ours = Repository.with(SHARED);
  ours.run("--write");
  const theirs = ours.write({ ".gitignore": ".cursor/\n.agents/\n" }).commit().clone();
  theirs.sh(`cp -r '${ours.root}/.cursor' '${ours.root}/.agents' .`);
  ours.edit(".claude/rules/team.md", "all", "everyone").sh("git rm -qr .claude/skills");
  ours.sync();
  theirs.sh("git pull --quiet");
  theirs.sync();
  assert.match(theirs.read(".cursor/rules/team.mdc"), /everyone/);
  assert.deepEqual(theirs.holding("Does ship"), []);
});

test("a copy that got out is removed, with a warning about git's history", () => {
  const files = { ...SHARED, ...MINE, ".claude/skills/ship/data/rows.csv": SECRET };
  const repository = Repository.with(files);
  repository.run("--write");
  repository.write({ ".gitignore": "/.claude/rules/mine.md\n/.claude/skills/ship/data/\n" }).commit();
  repository.run("--check", 1);
  const warned = repository.json("--write").plan.diagnostics.filter(({ message }) => /git's history/.test(message));
  assert.deepEqual(
    warned.map(({ path }) => path),
    [".agents/skills/ship", ".cursor/rules/mine.mdc", "AGENTS.md"],
  );
  assert.deepEqual(repository.sharing(SECRET), []);
  repository.assertCloneIsClean();
});

test("a private server of the same name as a shared one stays, and is no conflict", () => {
  const mine = servers({ wiki: { command: SECRET } });
  const shared = { ".cursor/mcp.json": servers({ wiki: { command: "wiki" }, db: { command: "db" } }) };
  const repository = Repository.synced({ ...shared, ".gitignore": "/.mcp.json\n", ".mcp.json": mine });
  assert.deepEqual(JSON.parse(repository.read(".mcp.json")).mcpServers, {
    wiki: { command: SECRET },
    db: { command: "db" },
  });
  repository.assertCloneIsClean();
});

test("a private version in a copy's place stays until it is discarded", () => {
  const repository = Repository.synced({ ...SHARED, ".gitignore": ".cursor/\n", ".cursor/rules/team.mdc": SECRET });
  assert.equal(repository.read(".cursor/rules/team.mdc"), SECRET);
  repository.run("--discard .cursor/rules/team.mdc --write");
  assert.match(repository.read(".cursor/rules/team.mdc"), /For all/);
  assert.ok(repository.hasArchived(SECRET));
});

test("adopting an edit of an ignored file shares none of the private servers beside it", () => {
  const repository = Repository.synced({
    ".mcp.json": servers({ team: { command: "one" } }),
    ".gitignore": ".cursor/\n",
  });
  repository.write({ ".cursor/mcp.json": servers({ team: { command: "two" }, mine: { command: SECRET } }) });
  repository.follow(repository.run("--write"), "--adopt");
  assert.deepEqual([repository.sharing(SECRET), repository.holding(SECRET)], [[], [".cursor/mcp.json"]]);
  assert.match(repository.read(".mcp.json"), /two/);
});

test("a shared source does not move to a place that git ignores", () => {
  const repository = Repository.synced({ ...SHARED, ".gitignore": ".cursor/\n" });
  assert.match(repository.run("--resolve '*' --keep cursor --write"), /stays where it is, since git ignores/);
  assert.equal(repository.sh("git status --short"), "");
});

test("a skill's sample of a personal file is copied, and the personal file is not", () => {
  const repository = Repository.synced({
    ".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\n---\nShip.\n",
    ".claude/skills/ship/report.local.template.md": "Sample.\n",
    ".claude/skills/ship/report.local.md": "Mine.\n",
  });
  assert.ok(repository.has(".agents/skills/ship/report.local.template.md"));
  assert.deepEqual(repository.holding("Mine."), [".claude/skills/ship/report.local.md"]);
});

test("the run that makes a copy says if git ignores it", () => {
  const repository = Repository.with({ ".gitignore": "/.cursor/rules/db*\n", ".claude/rules/db.md": "Rule.\n" });
  assert.match(repository.run("--write"), /Git ignores \.cursor\/rules\/db\.mdc, which a fresh clone will lack/);
  assert.doesNotMatch(repository.run("--write"), /Git ignores/);
});
