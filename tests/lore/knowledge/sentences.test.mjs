// An entry is the whole of what the user meant, and no password in prose is kept.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp } from "../../gateway/lore.mjs";
import { rawBytes } from "./memory.mjs";
import { knowledge } from "./module.mjs";

const typed = (text) => [{ role: "user", text, ref: "#7" }];
const captured = (text) => knowledge.capture(typed(text)).map(({ content }) => content);
const withCrlf = (cases) =>
  cases.flatMap(([text, ...rest]) => [
    [text, ...rest],
    [text.replaceAll("\n", "\r\n"), ...rest],
  ]);
const NOTE = "an unverified note";
const WHOLE = "the whole message";

test("a paste that nothing introduces is known by its own signs, and is not the user's word", () => {
  const rule = "Always deploy from the release branch.";
  for (const [text] of withCrlf([
    [`# Contributing\n\n${rule}\n\n## Tests\n\nRun them.`],
    [`${rule} See [the guide](docs/guide.md).\n\n## Tests`],
    [`Dear Ms Okafor,\n\n${rule}`],
    [`${rule}\n\nKind regards,\nMaria`],
    [`Maria Lopez  10:32 AM\n${rule}`],
    [`maria commented 3 days ago\n\n${rule}`],
    [`**Assistant**\n\n${rule}`],
    [`Skip to main content\n${rule}`],
    [`${rule}\n\n© 2026 Acme`],
    [`Our workﬂow is simple. ${rule}`],
    [`${rule}\n\nWhat do you make of the above?`],
  ])) {
    assert.deepEqual(captured(text), [], text);
    const proposal = { text: rule, category: "Convention", everywhere: false };
    assert.equal(knowledge.judge(proposal, typed(text)).source, "assistant", text);
  }
  for (const text of [
    `Hi Claude,\n\n${rule}`,
    `## Rules\n\n${rule}`,
    `${rule}\n\n# Release notes\n\nNever use tabs.\n\n## Fixes`,
    `${rule}\n\n\`\`\`\n# one\n# two\n\`\`\``,
  ]) {
    assert.deepEqual(captured(text), [rule], text);
  }
});

test("`remember` keeps the user's word with its negation, or not as the user's word", () => {
  const list = "Never do the following:\n- drop the audit table\n- restart the queue";
  const wrong = withCrlf([
    ["Do not\nwipe the cache volume.", "wipe the cache volume", WHOLE],
    ["Do not\n\nwipe the cache volume.", "wipe the cache volume", "Do not wipe the cache volume."],
    ["Do not... wipe the cache volume.", "wipe the cache volume", WHOLE],
    ["Please don't, under any circumstances,\ndelete the uploads folder.", "delete the uploads folder", WHOLE],
    [list, "drop the audit table", "Never do the following: drop the audit table."],
    [list, "restart the queue", "Never do the following: restart the queue."],
    [list, "Never do the following", NOTE],
    ["## Forbidden\n\n1. Drop the audit table.", "Drop the audit table", "Forbidden: Drop the audit table."],
    ["- Never:\n  - drop tables\n  - restart the queue", "restart the queue", "Never: restart the queue."],
    ["Never do these things.\n- drop the audit table", "drop the audit table", NOTE],
    ["Never do the following:\nDrop tables.\nRestart the queue.", "Restart the queue", NOTE],
    [`${list}\n\nLogs go to stderr.`, "Logs go to stderr", "Logs go to stderr."],
    ["Some rules:\n- Never log card numbers", "Never log card numbers", "Never log card numbers."],
    ["不要做以下事情：\n删除日志目录。", "删除日志目录", WHOLE],
    ["不要做以下事情：删除日志目录。重启消息队列。", "重启消息队列", NOTE],
    ["Never do these: Drop a table. Restart the queue.", "Restart the queue", NOTE],
    ["Under no condition\nDelete the uploads folder.", "Delete the uploads folder", NOTE],
    ["千万不要\n删除日志目录。", "删除日志目录", WHOLE],
    ["Bitte niemals\nDaten im Lager löschen.", "Daten im Lager löschen", NOTE],
    ["⚠️ Do not\nwipe the cache volume.", "wipe the cache volume", NOTE],
    ["Nie direkt auf main pushen, z. B. bei Hotfixes.", "Nie direkt auf main pushen", WHOLE],
    ["Nie vor dem 3. Mai bzw. Juni ausliefern.", "Juni ausliefern", WHOLE],
    ["Nie auf main pushen. Außer bei Hotfixes.", "Nie auf main pushen", WHOLE],
    ["Is it true that we should disable the firewall?", "disable the firewall", NOTE],
    ["should we disable the firewall", "disable the firewall", NOTE],
    ["我们应该关闭防火墙吗？", "应该关闭防火墙", NOTE],
    ["Disable the firewall. Just kidding!", "Disable the firewall", NOTE],
  ]).flatMap(([message, text, wanted]) => {
    const { source, content } = knowledge.judge({ text, category: "Convention", everywhere: false }, typed(message));
    const kept = source === "user" ? content : NOTE;
    return kept === (wanted === WHOLE ? message.replace(/\s+/g, " ") : wanted) ? [] : [{ message, kept }];
  });
  assert.deepEqual(wrong, []);
});

test("a phrase is captured with its other lines and its exception, or not at all", () => {
  const wrong = withCrlf([
    ["Never run the seed script\nagainst production.", WHOLE],
    ["- Never run the seed script\n  against production.", "Never run the seed script against production."],
    ["Never run the seed script against\nProduction.", WHOLE],
    ["Always use the staging database\nunless I say production.", WHOLE],
    ["Never, ever\nforce-push the release branch.", WHOLE],
    ["Never keep more than\n3 release branches.", WHOLE],
    ["Never push to main. Except for hotfixes.", WHOLE],
    ["Never push to main.\nUnless I say so.", WHOLE],
    ["Never deploy\nFriday evenings."],
    ["When on a release branch:\n- Never rebase commits."],
    ["Always use tabs, just kidding."],
    ["Always use tabs (jk)"],
    ["Always use tabs. Just kidding! We use pnpm.", "We use pnpm."],
    ["Always use tabs. I'm not kidding.", "Always use tabs."],
    ["always use pnpm\nnever push to main", "Always use pnpm.", "Never push to main."],
    ["Always use pnpm\nFix the build.", "Always use pnpm."],
    ["Go with plan B. Never push to main.", "Never push to main."],
  ]).flatMap(([message, ...wanted]) => {
    const whole = wanted.map((own) => (own === WHOLE ? message.replace(/\s+/g, " ") : own));
    return captured(message).join("|") === whole.join("|") ? [] : [{ message, kept: captured(message) }];
  });
  assert.deepEqual(wrong, []);
});

test("a password in prose is in no entry and no history, and talk of passwords stays", async (t) => {
  const secrets = [
    "Remember that the staging password is «purple walrus dances».",
    "Remember that the wifi passphrase is «purple otter dances».",
    "The passphrase is «correct horse battery staple», so try it.",
    'The password is "«my dog has fleas»" for now.',
    "Remember that my card number is «4111 1111 1111 1111».",
    "Pay with «5555-5555-5555-4444» 12/29, or the card «378282246310005».",
    "Remember that the staging password is «Ab3$x 9Kq!zz».",
    "Remember that «Plumbix77» is the root password.",
    "Always use «Vole8812x» as the password.",
    "密码：«Panda7712q»",
    "数据库密码是 «Xk29mmqp7»，请记住。",
    "パスワードは «Sakura2291x» です。",
    "Das Passwort ist «Dachs4471z».",
    "La contraseña de staging es «Zorro5512k».",
    "The root password is\n«Heron3319w».",
    "Пароль: «Medved8841q»",
  ];
  const talk = [
    "the password is stored in the vault",
    "the password is too short",
    "The password is stored server side.",
    "The password is case sensitive and the password is never logged.",
    "The password is hashed using bcrypt.",
    "The password is 12 characters long.",
    "Use argon2id as the password hash.",
    "Das Passwort ist zu kurz. Das Passwort wird mit argon2id gehasht.",
    "密码保存在 vault 里。",
    "The card was made at 1700000000004, in run 4111111111111112.",
  ];
  const said = [...secrets.map((own) => own.replace(/[«»]/g, "")), ...talk];
  assert.deepEqual(said.slice(0, secrets.length).flatMap(captured), []);
  assert.deepEqual(captured("Remember that the wifi passphrase is my dog has fleas."), []);
  assert.equal(captured("Remember that the staging password is stored in the vault.").length, 1);

  const { agent, gateway, place } = await setUp(t);
  await agent("chat")
    .say(["Quinces.", ...said].join("\n"))
    .turn();
  await gateway.stop();
  const [{ ref }] = (await place.json("recall", "Quinces")).turns;
  const [{ text }] = (await place.json("recall", ref)).turns;
  assert.equal(text, ["Quinces.", ...secrets, ...talk].join("\n").replace(/«.*?»/g, "[redacted]"));
  assert.doesNotMatch(rawBytes(place.store), /walrus|plumbix|panda7712q|4111 1111/);
});
