//! A name and the value after it, as JSON, TOML, YAML, a shell, a header, a query or a sentence writes them.

use super::names::{self, Meaning};
use super::values::{self, is_literal, is_mixed, is_random, is_random_in_both_cases};
use super::{address, is_word_byte, run, short_flag};
use std::ops::Range;

/// A value is judged by this many bytes.
const SAMPLE: usize = 160;
const MAX_NAME: usize = 80;

pub enum Value {
    Secret(Range<usize>),
    /// An id or the like, which ends here.
    Public(usize),
}

/// Where a value starts, and how it is written.
struct Opening {
    start: usize,
    quote: Option<Quote>,
    /// It is data. Otherwise it may be code or prose, as in `token = next` or `password: string`.
    is_data: bool,
}

#[derive(Clone, Copy)]
struct Quote {
    mark: u8,
    /// It is inside another string, so a backslash starts its end.
    is_nested: bool,
}

fn is_quoting(c: char) -> bool {
    matches!(c, '"' | '\'' | '\\')
}

/// The length of the start of `text` whose characters belong, up to a bound that keeps the scan linear.
fn short_run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.bytes().take(SAMPLE).take_while(|byte| byte.is_ascii() && belongs(char::from(*byte))).count()
}

pub fn value_after(text: &str, word: Range<usize>) -> Option<Value> {
    let name = Some(&text[word.clone()]).filter(|name| name.len() <= MAX_NAME)?;
    if let Some(password) = glued_password(text, word.clone()) {
        return Some(Value::Secret(password));
    }
    let Opening { mut start, quote, is_data } = opening(text, word.clone())?;
    let meaning = match name {
        "Bearer" | "Basic" => Meaning::Doubtful,
        "-p" if text[..word.start].trim_end_matches([' ', '"', ',']).ends_with("sshpass") => Meaning::Password,
        _ => names::meaning(name),
    };
    let is_variable = name.starts_with('-') || !name.contains(char::is_lowercase);
    let is_sent = name.starts_with("X-") || name.starts_with("x-") || text[..word.start].ends_with(['?', '&']);
    if meaning == Meaning::Unknown && !(is_data && (is_variable || is_sent)) {
        return None;
    }
    start += values::scheme(&text[start..]);
    let sample = &text[start..end_of(text, start, quote, SAMPLE)];
    let offset = if meaning == Meaning::Login { address::password_colon(sample)? + 1 } else { 0 };
    let part = literal_part(&sample[offset..])?;
    let value = &sample[offset..][part.clone()];
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
    let is_code = !is_data && value.contains(['(', '[', '<', '.']) && !is_random(value, 20);
    let is_secret = match meaning {
        Meaning::Public => return Some(Value::Public(start + sample.len())),
        _ if is_code => false,
        Meaning::Login => !is_number,
        Meaning::Password if is_data => value.len() >= 3,
        Meaning::Secret if is_data => value.len() >= if is_number { 8 } else { 3 },
        Meaning::Password => is_mixed(value) || is_random(value, 12),
        Meaning::Secret => value.len() >= 8 && (is_mixed(value) || is_random(value, 12)),
        Meaning::Doubtful => is_generated(value) || (is_data && is_login(name, value)),
        Meaning::Unknown => {
            let span = start + part.start..start + part.end;
            // A commit has 40 digits, and a flag of one letter says nothing.
            let is_id = || match name.len() {
                2 if name.starts_with('-') => short_flag::is_given_as_id(text, span.clone()),
                _ => value.len() == 40 || names::names_no_key(name),
            };
            (is_variable && is_key_alone(value))
                || (is_hex_key(value) && !is_id())
                || (name == "-p" && short_flag::is_password(text, word.clone(), span))
        }
    };
    let is_whole = offset + part.end == sample.len();
    let end = || if is_whole { end_of(text, start, quote, usize::MAX) } else { start + offset + part.end };
    is_secret.then(|| Value::Secret(start + offset + part.start..end()))
}

fn is_generated(value: &str) -> bool {
    let is_one_piece = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+=".contains(&byte));
    is_random(value, 12) || (is_one_piece && value.len() >= 8 && (is_mixed(value) || value.ends_with('=')))
}

/// As in `NEO4J_AUTH=user/password`.
fn is_login(name: &str, value: &str) -> bool {
    name.to_ascii_lowercase().ends_with("auth") && value.split_once([':', '/']).is_some_and(|(_, it)| is_literal(it))
}

/// Whether it is a key though nothing says so.
fn is_key_alone(value: &str) -> bool {
    is_random_in_both_cases(value, 24) && value.bytes().all(|byte| is_word_byte(byte) || b"+/=".contains(&byte))
}

/// With `0x`, 40 digits are the address of a wallet.
fn is_hex_key(value: &str) -> bool {
    let digits = value.strip_prefix("0x").filter(|own| own.len() == 64).unwrap_or(value);
    digits.bytes().all(|byte| byte.is_ascii_hexdigit()) && is_random(digits, 32)
}

/// Whether `word` is a key by its look alone, and a whole argument.
pub fn is_lone_key(text: &str, word: Range<usize>) -> bool {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let is_in_json = || {
        before.strip_suffix('"').is_some_and(|before| before.trim_end().ends_with([',', '['])) && after.starts_with('"')
    };
    let is_in_yaml = || before.ends_with("- ") && (after.is_empty() || after.starts_with(['\r', '\n']));
    let is_in_command = || {
        let line = before.as_bytes().iter().rev().take(SAMPLE).take_while(|byte| **byte != b'\n').count();
        let line = String::from_utf8_lossy(&before.as_bytes()[before.len() - line..]);
        // Our copy of a hook has its command after two dashes.
        let has_key = ["command", " -- ", "\"--\""].iter().any(|key| line.contains(key));
        has_key && before.ends_with([' ', '\'']) && after.starts_with(|c| c == ' ' || is_quoting(c))
    };
    let is_listed = || is_in_json() || is_in_yaml();
    match &text[word.clone()] {
        own if is_hex_key(own) => (is_listed() || is_in_command()) && !short_flag::is_given_as_id(text, word),
        own => is_key_alone(own) && is_listed(),
    }
}

/// The value, or the default in `${NAME:-default}` or `{{NAME:-default}}`, if that is literal.
pub fn literal_part(value: &str) -> Option<Range<usize>> {
    let default = value
        .strip_prefix("${")
        .or(value.strip_prefix("{{"))
        .and_then(|_| Some(value.rfind(":-")? + 2..value.find('}')?));
    let part = default.filter(|part| part.start <= part.end).unwrap_or(0..value.len());
    is_literal(&value[part.clone()]).then_some(part)
}

/// As in `mysql -pPASSWORD`.
fn glued_password(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    text[word.clone()].strip_prefix("-p").filter(|rest| !rest.is_empty())?;
    let start = word.start + "-p".len();
    Some(start..end_of(text, start, None, SAMPLE))
        .filter(|span| short_flag::is_glued_password(text, word, span.clone()))
}

fn opening(text: &str, word: Range<usize>) -> Option<Opening> {
    let (before, name) = (&text[..word.start], &text[word.clone()]);
    let is_flag = name.starts_with('-') && name.len() > 1;
    let closing = short_run(&text[word.end..], is_quoting);
    let mut at = word.end + closing;
    let gap = short_run(&text[at..], |c| c == ' ' || c == '\t');
    let rest = &text[at + gap..];
    let signs = ["==", "::", ":?", "=>", ":=", ":-", "=", ":"];
    let has_sign = rest.starts_with(['=', ':']);
    let sign = has_sign.then(|| signs.into_iter().find(|sign| rest.starts_with(sign))).flatten().unwrap_or_default();
    at += gap + sign.len();
    match sign {
        "==" | "::" | ":?" => return None,
        "" if is_flag => at += next_argument(rest, gap > 0 && closing == 0)?,
        "" if gap > 0 && rest.starts_with("is ") => at += "is ".len(),
        "" if gap > 0 && (name == "Bearer" || name == "Basic") => {}
        "" => return None,
        _ => {}
    }
    let space = space_before_value(&text[at..]);
    // In a shell, `TOKEN= command` gives it no value.
    if sign == "=" && gap == 0 && space > 0 {
        return None;
    }
    at += space;
    let quoting = &text[at..at + short_run(&text[at..], is_quoting)];
    let is_key = closing > 0 && !sign.is_empty();
    if let Some(last) = if is_key { quoting.find(['"', '\'']) } else { quoting.rfind(['"', '\'']) } {
        let start = at + last + 1 + usize::from(quoting.len() == 3 && text[at + 3..].starts_with('\n'));
        // The quote may have closed the string that the name is in.
        let is_empty = !is_key && text[start..].starts_with([',', ']', '}', ')', ';', ' ', '\r', '\n']);
        let quote = Quote { mark: quoting.as_bytes()[last], is_nested: quoting[..last].contains('\\') };
        return (!is_empty).then_some(Opening { start, quote: Some(quote), is_data: true });
    }
    let enclosing = before.bytes().next_back().filter(|byte| closing == 0 && b"\"'".contains(byte));
    let is_header =
        sign == ":" && (name.contains('-') || name.eq_ignore_ascii_case("authorization") || name == "Cookie");
    // `"--password=two words"` and `"Cookie: a=1; b=2"` end where their string does.
    let quote = enclosing
        .filter(|_| (is_flag && sign == "=") || is_header)
        .map(|mark| Quote { mark, is_nested: before[..before.len() - 1].ends_with('\\') });
    let is_data = match sign {
        "" => is_flag,
        "=" => {
            let is_in_data = enclosing.is_some() || before.ends_with(['?', '&', ';']) || before.ends_with("--env=");
            gap == 0 && (is_flag || is_in_data || name.starts_with(char::is_uppercase))
        }
        ":" if is_key => text[at..].starts_with(|c: char| c.is_ascii_digit()),
        ":" => quote.is_some() || ((space > 0 || is_header) && is_yaml_line(before, name, &text[at..])),
        _ => sign == ":-",
    };
    Some(Opening { start: at, quote, is_data })
}

/// How far it is from a flag to its value, on a command line or in a list of arguments.
fn next_argument(rest: &str, is_spaced: bool) -> Option<usize> {
    let comma = usize::from(rest.starts_with(','));
    let mut length = comma + short_run(&rest[comma..], char::is_whitespace);
    match &rest[length..] {
        item if rest[..length].contains('\n') && item.starts_with("- ") => length += 2,
        item if comma > 0 && item.starts_with(is_quoting) => {}
        item if is_spaced && item.starts_with("\\\n") => length = 1 + short_run(&rest[1..], char::is_whitespace),
        _ if is_spaced && length == 0 => {}
        _ => return None,
    }
    let value = &rest[length..];
    (!value[short_run(value, is_quoting)..].starts_with('-')).then_some(length)
}

/// A value is on a later line only if it is quoted, or YAML says that it follows.
fn space_before_value(rest: &str) -> usize {
    let space = short_run(rest, |c| c == ' ' || c == '\t');
    let block = short_run(&rest[space..], |c| "|>-+".contains(c));
    let lines = short_run(&rest[space + block..], char::is_whitespace);
    let after = &rest[space + block + lines..];
    let is_key = || after[1..][short_run(&after[1..], |c| c != '"')..].starts_with("\":");
    let follows = block > 0 || (after.starts_with('"') && !is_key());
    if follows && rest[space + block..].starts_with(['\r', '\n']) { space + block + lines } else { space }
}

/// Whether the name starts its line and one word ends it. Code has a comma or a semicolon there.
fn is_yaml_line(before: &str, name: &str, value: &str) -> bool {
    let indent = before.trim_end_matches([' ', '\t', '-']);
    let value = &value[values::scheme(value)..];
    let (word, after) = value.split_at(short_run(value, |c| !c.is_whitespace()));
    let is_type = word.starts_with(char::is_uppercase) && !name.contains(char::is_uppercase) && !is_mixed(word);
    (indent.is_empty() || indent.ends_with('\n'))
        && (after.is_empty() || after.starts_with(['\r', '\n']) || after.starts_with(" #"))
        && !(word.ends_with([',', ';', '.', ')', ']', '{']) || is_type)
}

/// Where the value at `start` ends, or about `limit` bytes of it do.
fn end_of(text: &str, start: usize, quote: Option<Quote>, limit: usize) -> usize {
    let rest = &text[start..];
    let (mut is_escaped, mut depth) = (false, 0_usize);
    let is_end = |(at, c): &(usize, char)| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = *c == '\\' && !was_escaped;
        let after = &rest[at + c.len_utf8()..];
        match (quote, *c) {
            _ if *at >= limit => true,
            (_, '\r' | '\n') => true,
            (Some(Quote { is_nested: true, .. }), '\\') => after.starts_with(is_quoting),
            (Some(Quote { mark, .. }), c) => c == char::from(mark) && !was_escaped,
            (None, '{' | '(' | '<') => {
                depth += 1;
                false
            }
            (None, '}' | ')' | '>') if depth > 0 => {
                depth -= 1;
                false
            }
            (None, '}' | ')' | ']' | ',' | ';' | '&') => ends_field(after),
            (None, c) => c.is_whitespace() || is_quoting(c) || c == '`',
        }
    };
    start + rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at)
}

/// Punctuation is part of a password, unless nothing or another setting follows it.
fn ends_field(after: &str) -> bool {
    let name = short_run(after, |c| c.is_ascii_alphanumeric() || "_-. ".contains(c));
    run(&after[..name], |c| c == ' ') > 0
        || after[name..].starts_with('=')
        || (name == 0 && after.chars().next().is_none_or(|c| c.is_whitespace() || "\"'\\&,;)]}".contains(c)))
}
