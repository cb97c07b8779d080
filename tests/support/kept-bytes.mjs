// Whether a file is still a person's text, byte for byte, once the spans that a run may add are taken out.

import { ownedSpans, sectionSpans, sectionsIn, tomlTokens } from "./owned-spans.mjs";

export function keepsBytes(name, written, actual) {
  const text = name.endsWith(".toml") ? withoutSectionsInStrings(written, actual) : actual;
  return isEqualWithout(ownedSpans(name, text), text, written);
}

/** A NUL stands for each section, so that the text on its two sides does not join up. */
export function outsideSections(text) {
  const blank = (rest, [start, end]) => rest.slice(0, start) + "\0".repeat(end - start) + rest.slice(end);
  return sectionsIn(text).reduce(blank, text);
}

/** A person's own keys and import lines look like ours, so every choice of spans is tried. */
function isEqualWithout(spans, actual, written) {
  const ends = new Map();
  for (const [start, end] of spans) ends.set(start, [...(ends.get(start) ?? []), end]);
  // For each place in `actual`, how much of `written` can have been matched on the way there.
  const reached = new Map([[0, new Set([0])]]);
  const reach = (at, matched) => reached.set(at, (reached.get(at) ?? new Set()).add(matched));
  for (let at = 0; at < actual.length; at++) {
    for (const matched of reached.get(at) ?? []) {
      if (actual[at] === written[matched]) reach(at + 1, matched + 1);
      for (const end of ends.get(at) ?? []) reach(end, matched);
    }
  }
  return reached.get(actual.length)?.has(written.length) ?? false;
}

/** A string that takes a section needs other quotes, so there its value is compared and not its spelling. */
function withoutSectionsInStrings(written, actual) {
  const stringsOf = (text) => tomlTokens(text).filter(({ word }) => word.length > 1);
  return stringsOf(actual).reduceRight((text, { word, start, end }) => {
    const value = stringValue(word);
    const spans = sectionSpans(value);
    const own = spans.length > 0 && stringsOf(written).find((it) => isEqualWithout(spans, value, stringValue(it.word)));
    return own ? text.slice(0, start) + own.word + text.slice(end) : text;
  }, actual);
}

function stringValue(quoted) {
  const isLong = /^("""|''')/.test(quoted);
  const inner = isLong
    ? quoted
        .slice(3, -3)
        .replace(/^\r?\n/, "")
        .replaceAll("\r\n", "\n")
    : quoted.slice(1, -1);
  if (quoted.startsWith("'")) return inner;
  return inner.replace(/\\(?:\s+|U(\w{8})|u\w{4}|.)/g, (sequence, long) => {
    if (long) return String.fromCodePoint(Number.parseInt(long, 16));
    return /^\\\s/.test(sequence) ? "" : JSON.parse(`"${sequence}"`);
  });
}
