//! The signs by which a document, a web page, a mail or a chat shows that it was pasted, though nothing introduces it.

use super::breaks::{is_finished, is_question};
use crate::lore::language::is_among;

const GREETINGS: &str = "dear hi hello hey";
const AGENTS: &str = "claude codex opencode gpt chatgpt assistant agent there again";
const SIGN_OFFS: [&str; 6] = ["regards", "best regards", "kind regards", "sincerely", "yours sincerely", "best wishes"];
const FOOTERS: [&str; 6] =
    ["©", "all rights reserved", "licensed under the", "sent from my ", "was this page helpful", "edit this page"];
const FURNITURE: [&str; 6] =
    ["copy code", "skip to content", "skip to main content", "table of contents", "on this page", "show more"];
const SPEAKERS: &str = "user assistant human chatgpt";
const HEADERS: &str = "to cc sent date";
/// Typesetting and invisible characters that no keyboard has.
const UNTYPED: [char; 7] = ['\u{ad}', '\u{200b}', '\u{2060}', 'ﬁ', 'ﬂ', '¶', '⏺'];
const WRAPPED_WIDTHS: std::ops::RangeInclusive<usize> = 65..=120;

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// People type one of these now and then, and seldom two.
    Faint,
    Plain,
    /// It ends a text or points back to one, so any line before it may be pasted.
    Closing,
}

/// The part of a user's message that was typed. Where a paste starts is seldom clear, so only a first paragraph
/// before it counts.
pub fn typed_part(message: &str) -> &str {
    let (mut signs, mut at, mut is_fenced) = (Vec::new(), 0, false);
    let mut lines = message.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        is_fenced ^= line.matches("```").count() % 2 == 1;
        let next = lines.peek().map_or("", |next| next.trim());
        let is_afterword = lines.peek().is_none() && message[..at].ends_with("\n\n");
        if !is_fenced && !line.starts_with('>') {
            signs.extend(sign_in(line.trim(), next, is_afterword).map(|sign| (at, sign)));
        }
        at += line.len();
    }
    match signs[..] {
        [] | [(_, Sign::Faint)] => message,
        _ if signs.iter().any(|(_, sign)| *sign == Sign::Closing) => "",
        [(first, _), ..] => message[..first].split_once("\n\n").map_or("", |(paragraph, _)| paragraph),
    }
}

fn sign_in(line: &str, next: &str, is_afterword: bool) -> Option<Sign> {
    let lower = line.to_lowercase();
    let bare = lower.trim_matches(['#', '*', '_', ' ', ':', ',', '.']);
    let points_back = is_afterword && lower.contains("the above") && is_question(line);
    if points_back
        || SIGN_OFFS.contains(&bare)
        || FOOTERS.iter().any(|footer| lower.contains(footer) && line.len() < 100)
    {
        return Some(Sign::Closing);
    }
    let label = lower.split_once(':').map_or(bare, |(label, _)| label.trim_matches(['*', '_']));
    let is_plain = line.contains(UNTYPED)
        || line.starts_with("<!--")
        || line.starts_with("[![")
        || FURNITURE.contains(&bare)
        || (is_among(label, SPEAKERS) && line.starts_with(|c: char| !c.is_lowercase()))
        || greets_someone_else(&lower)
        || is_byline(&lower);
    let is_faint = is_markup(line) || (is_among(label, HEADERS) && line.contains(": ")) || is_wrapped(line, next);
    if is_plain { Some(Sign::Plain) } else { is_faint.then_some(Sign::Faint) }
}

/// "Dear Ms Okafor,"
fn greets_someone_else(line: &str) -> bool {
    let words: Vec<&str> = line.strip_suffix(',').unwrap_or_default().split(' ').collect();
    matches!(words[..], [greeting, name, ..] if words.len() <= 4 && is_among(greeting, GREETINGS) && !is_among(name, AGENTS))
}

/// "Maria Lopez  10:32 AM", "[10:32] maria: …", "maria commented 3 days ago"
fn is_byline(line: &str) -> bool {
    let is_time = |word: &str| {
        let digits = |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
        word.trim_matches(['[', ']']).split_once(':').is_some_and(|(hour, minute)| digits(hour) && digits(minute))
    };
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [first, ..] if first.starts_with('[') && is_time(first) => true,
        [_, "commented", .., "ago"] => true,
        [_, time, "am" | "pm"] | [_, _, time, "am" | "pm"] => is_time(time),
        _ => false,
    }
}

/// A heading, a rule, a link or a table's frame.
fn is_markup(line: &str) -> bool {
    let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let is_ruled = line.len() >= 3 && line.chars().all(|c| matches!(c, '-' | '=' | '|' | ':' | ' '));
    is_heading || is_ruled || line.contains("](")
}

/// A chat box wraps by itself, so a break in the middle of a full line comes from a file.
fn is_wrapped(line: &str, next: &str) -> bool {
    WRAPPED_WIDTHS.contains(&line.len()) && !is_finished(line) && next.starts_with(char::is_lowercase)
}
