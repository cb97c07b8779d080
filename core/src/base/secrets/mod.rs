//! The one credential detector. It reads text in any syntax, so a file that does not parse hides nothing from it.
//!
//! Every rule looks a bounded way ahead or takes what it has looked at, which keeps the time linear.

mod address;
mod certain;
mod names;
mod setting;
mod short_flag;
#[cfg(test)]
mod tests;
pub mod values;

pub use certain::{certain, line_of_certain};

use super::{Fields, codes};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::ops::Range;

pub const HIDDEN: &str = "<credential hidden>";

/// The text with its credentials hidden. Each line stays the line that it was.
pub fn mask(text: &str) -> String {
    splice(text, |found| {
        let hidden = |line: &str| [HIDDEN, &line[line.trim_end_matches(['\r', '\n']).len()..]].concat();
        found.split_inclusive('\n').map(hidden).collect()
    })
}

/// The text with `stand_in` for each credential.
pub fn replace(text: &str, stand_in: &str) -> String {
    splice(text, |_| stand_in.to_owned())
}

/// The field that holds a literal credential, and never its value. What this finds, `mask` hides.
pub fn find(fields: &Fields) -> Option<String> {
    let (key, value) = fields.iter().find(|(key, value)| match fields.get("command").filter(|_| *key == "args") {
        // What a flag means may depend on the program.
        Some(command) => is_in_field(key, &json!([command, value])),
        None => is_in_field(key, value),
    })?;
    let inner = value.as_object().and_then(find).map(|inner| format!(".{inner}"));
    Some(mask(key) + &inner.unwrap_or_default())
}

pub fn is_in_field(key: &str, value: &Value) -> bool {
    !spans(&json!({ key: value }).to_string()).is_empty()
}

/// Whether `text` holds a credential that `other` does not.
pub fn has_more_than(text: &[u8], other: &[u8]) -> bool {
    let [text, other] = [text, other].map(|bytes| std::str::from_utf8(bytes).unwrap_or_default());
    let found = spans(text);
    let known: BTreeSet<&str> =
        if found.is_empty() { BTreeSet::new() } else { spans(other).into_iter().map(|span| &other[span]).collect() };
    found.into_iter().any(|span| !known.contains(&text[span]))
}

fn splice(text: &str, stand_in: impl Fn(&str) -> String) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for span in spans(text) {
        out.extend([&text[done..span.start], &stand_in(&text[span.clone()])]);
        done = span.end;
    }
    out + &text[done..]
}

/// Where the credentials are, in order and apart.
fn spans(text: &str) -> Vec<Range<usize>> {
    let mut found = as_written(text);
    // The quotes around a credential may stand as codes in a line that we have generated.
    if text.contains("{{") && codes::decoded(text).len() < text.len() {
        let starts = codes::characters(text).flat_map(|(at, c)| std::iter::repeat_n(at, c.len_utf8()));
        let starts: Vec<usize> = starts.chain([text.len()]).collect();
        found.extend(as_written(&codes::decoded(text)).into_iter().map(|span| starts[span.start]..starts[span.end]));
    }
    found.sort_by_key(|span| span.start);
    found.dedup_by(|next, last| {
        let overlaps = next.start <= last.end;
        last.end = if overlaps { last.end.max(next.end) } else { last.end };
        overlaps
    });
    found
}

fn as_written(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (mut at, mut public_until) = (0, 0);
    while let Some(word) = next_word(text, at) {
        at = word.end;
        if text[at..].starts_with("://") {
            found.extend(address::credentials(text, at + "://".len()));
            continue;
        }
        // Its fields read like `secret:NAME`.
        if text[word.start..].starts_with("arn:aws") {
            at += run(&text[at..], |c| c.is_ascii_alphanumeric() || ":/-_".contains(c));
            continue;
        }
        let own = values::by_shape(text, word.clone())
            .or_else(|| address::login(text, word.clone()))
            .or_else(|| Some(word.clone()).filter(|_| at > public_until && setting::is_lone_key(text, word.clone())));
        match own.map(setting::Value::Secret).or_else(|| setting::value_after(text, word)) {
            Some(setting::Value::Secret(span)) => {
                at = span.end;
                found.push(span);
            }
            Some(setting::Value::Public(end)) => public_until = end,
            None => {}
        }
    }
    found.extend(repeats(text, &found));
    found
}

/// A credential is one also where nothing names it, as in a comment. A plain word would turn up by chance.
fn repeats(text: &str, found: &[Range<usize>]) -> Vec<Range<usize>> {
    let known: BTreeSet<&str> =
        found.iter().map(|span| &text[span.clone()]).filter(|value| values::is_mixed(value)).collect();
    let first = next_word(text, 0).filter(|_| !known.is_empty());
    let words = std::iter::successors(first, |word| next_word(text, word.end));
    words.filter(|word| known.contains(&text[word.clone()])).collect()
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

/// A name, a flag or a token, with any dots inside it.
fn next_word(text: &str, from: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    // In JSON, a word may follow an escaped line break.
    let is_escape = |at: usize| at > 0 && bytes[at - 1] == b'\\' && b"nrt".contains(&bytes[at]);
    let start = (from..bytes.len()).find(|at| is_word_byte(bytes[*at]) && !is_escape(*at))?;
    let goes_on = |at: usize| bytes.get(at).is_some_and(|byte| is_word_byte(*byte));
    let end = (start..).find(|at| !(goes_on(*at) || (bytes.get(*at) == Some(&b'.') && goes_on(at + 1))))?;
    Some(start..end)
}

/// The length of the start of `text` whose characters all belong.
fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

/// Word lists are one string each, which is far smaller in wasm than an array of them.
fn is_listed(list: &str, word: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}
