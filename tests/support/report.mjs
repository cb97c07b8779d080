// Holds the counts in a text report to its lists, and both to the JSON of the same run.

import assert from "node:assert/strict";

const number = (text) => Number(text.replaceAll(",", ""));
const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);

/** The lines under the heading that matches, and that match. */
function listUnder(report, heading) {
  const lines = report.split("\n");
  const at = lines.findIndex((line) => heading.test(line));
  const end = lines.findIndex((line, index) => index > at && !line.startsWith("    "));
  return at < 0
    ? { lines: [] }
    : { match: heading.exec(lines[at]), lines: lines.slice(at + 1, end < 0 ? undefined : end) };
}

/** A line names a file, or counts the files in up to four folders, or counts the rest. */
function filesIn(line, isShortened) {
  if (!isShortened) return 1;
  const rest = /^ {4}and (\d+) more$/.exec(line);
  return rest ? number(rest[1]) : sum(line.split(", ").map((part) => number(/ \((\d+)\)$/.exec(part)?.[1] ?? "1")));
}

const TOPICS = [
  "settings? ha(?:s|ve) no equivalent",
  "definitions? do(?:es)? not reach",
  "files? (?:is|are) not shared",
  "texts? (?:is|are) loaded twice",
  "notes? (?:is|are) for",
];

const counts = (report) => TOPICS.map((topic) => number(new RegExp(`([\\d,]+) ${topic}`).exec(report)?.[1] ?? "0"));

/** For any report, short or verbose. */
export function assertCountsAgree(report, { plan, result }) {
  const files = listUnder(report, /^ {2}([\d,]+) files? (changed|would change)/);
  const isShortened = files.lines.length !== result.files.length;
  assert.equal(number(files.match?.[1] ?? "0"), result.files.length, report);
  assert.equal(sum(files.lines.map((line) => filesIn(line, isShortened))), result.files.length, report);

  const twice = [...report.matchAll(/ loads? ([\d,]+) texts? twice/g)].map((match) => number(match[1]));
  const doubled = sum(twice) + number(/([\d,]+) texts? (?:is|are) loaded twice/.exec(report)?.[1] ?? "0");
  const kinds = (keyOf) => new Set(plan.duplicates.map(keyOf)).size;
  // A text with two cures is in the sentence of each.
  assert.ok(doubled >= kinds(({ logicalId }) => logicalId), report);
  assert.ok(doubled <= kinds(({ logicalId, cure }) => logicalId + cure), report);

  const dropped = new Set(missed(plan).map(({ logicalId }) => logicalId));
  const [, folded] = counts(report);
  assert.ok(folded <= dropped.size, report);
  if (!/\n {2}(Not given to these agents|Deny rules that an agent lacks):\n/.test(report))
    assert.equal(folded, dropped.size, report);
}

/** Nothing is said of a file without servers, nor of one whose servers are named. */
function missed({ dropped }) {
  const hasParts = ({ logicalId, to }) =>
    dropped.some((it) => it.to === to && it.logicalId.startsWith(`${logicalId}#`));
  return dropped.filter((it) => it.kind !== "mcp" || (it.reason !== "not-a-definition" && !hasParts(it)));
}

/** Each count in the folded line is the length of a list in the verbose report, which leaves no finding out. */
export function assertUnfolds(short, verbose, { plan }) {
  const lists = TOPICS.map((topic) => listUnder(verbose, new RegExp(`^ {2}([\\d,]+) ${topic}`)));
  assert.deepEqual(
    lists.map(({ lines }) => lines.length),
    counts(short),
    `${short}\n\n${verbose}`,
  );
  assert.deepEqual(counts(verbose), counts(short));
  const twice = listUnder(verbose, / loads? ([\d,]+) texts? twice/);
  assert.equal(twice.lines.length, number(twice.match?.[1] ?? "0"), verbose);
  for (const { message } of [...plan.diagnostics, ...missed(plan), ...plan.pending]) {
    assert.ok(verbose.includes(message), `${message}\n\n${verbose}`);
  }
}
