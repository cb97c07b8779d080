//! The sentences that a message's author wrote, without what was pasted, quoted or added by a program.

use super::breaks::{
    dangles, ends_in_colon, is_exception, is_false_stop, is_finished, limits, opens, retraction_in, wraps,
};
use super::leads::{Lead, Leads, inline_lead};
use super::pasted::typed_part;
use super::rules::is_directive;
use crate::base::text;
use crate::lore::language::is_among;
use crate::lore::language::tokens::{sentences, tokens};

/// A longer message is mostly pasted, so only its first paragraph counts.
const MAX_TYPED_BYTES: usize = 4000;
/// Words by which a line announces somebody else's text.
const ANNOUNCES: &str = "output log logs error errors trace says said wrote reads readme email mail message issue ticket \
    docs page article comment review file text prompt transcript pasted paste translate summarise summarize proofread \
    rewrite got shows prints printed response reply from subject";
const POINTS: &str = "this these following below here";
const OWN_LIST: &str = "rules conventions preferences decisions guidelines remember";
const FENCES: [&str; 3] = ["```", "~~~", "\"\"\""];

pub struct Sentence {
    /// With any exception that follows it.
    pub text: String,
    pub lead: Lead,
    /// It was taken back, or may be only part of a sentence.
    pub is_in_doubt: bool,
}

impl Sentence {
    /// Whether it means the same without the lines around it, so far as English shows.
    pub fn stands_alone(&self) -> bool {
        !self.is_in_doubt && !limits(&self.lead.text)
    }
}

/// Of a user's message.
pub fn typed_sentences(message: &str) -> Vec<Sentence> {
    sentences_in(typed_part(without_additions(message).trim_matches('\n')))
}

/// Of a model's message, in which headings and links are no sign of a paste.
pub fn own_sentences(message: &str) -> Vec<Sentence> {
    sentences_in(&without_additions(message))
}

fn without_additions(message: &str) -> String {
    without_elements(&as_argument(&text::clean(message)))
}

fn sentences_in(message: &str) -> Vec<Sentence> {
    let message = message.trim_matches('\n');
    let typed = if message.len() > MAX_TYPED_BYTES { message.split("\n\n").next().unwrap_or("") } else { message };
    if typed.len() > MAX_TYPED_BYTES {
        return Vec::new();
    }
    let (mut found, mut fence, mut quotes, mut leads) = (Vec::new(), None, 0, Leads::default());
    let lines = unwrapped_lines(typed);
    for (number, line) in lines.iter().enumerate() {
        if let Some(mark) = fence_in(line) {
            fence = if fence == Some(mark) { None } else { fence.or(Some(mark)) };
            leads = Leads::default();
            continue;
        }
        if fence.is_some() {
            continue;
        }
        let lead = leads.of(line, as_item(line));
        let Some(prose) = as_prose(line) else { continue };
        let is_cut_before = number > 0 && may_run_on(&lines[number - 1], line);
        let is_cut_after = dangles(line) || lines.get(number + 1).is_some_and(|next| may_run_on(line, next));
        let own = whole_sentences(prose);
        for (at, sentence) in own.iter().enumerate() {
            let marks = sentence.matches(['"', '“', '”']).count();
            let is_quoted = quotes % 2 == 1 || marks % 2 == 1 || sentence.starts_with(['"', '“', '\'', '‘']);
            quotes += marks;
            if announces(sentence) && !is_followed_by_fence(typed, sentence) {
                return found;
            }
            if !is_quoted {
                let text = text::one_line(&sentence.replace("**", ""));
                let is_in_doubt = (at == 0 && is_cut_before) || (at + 1 == own.len() && is_cut_after);
                let lead = inline_lead(&own[..at]).unwrap_or(Lead { is_sure: lead.is_sure && at == 0, ..lead.clone() });
                add(&mut found, Sentence { text, lead, is_in_doubt });
            }
        }
    }
    found
}

/// An exception joins the sentence before it, and a "just kidding" undoes it.
fn add(found: &mut Vec<Sentence>, mut sentence: Sentence) {
    let retraction = retraction_in(&sentence.text);
    sentence.is_in_doubt |= retraction.is_some();
    if let Some(last) = found.last_mut() {
        last.is_in_doubt |= retraction == Some(0);
        if is_exception(&sentence.text) {
            last.text.extend([" ", &sentence.text]);
            last.is_in_doubt |= sentence.is_in_doubt;
            return;
        }
    }
    found.push(sentence);
}

fn whole_sentences(prose: &str) -> Vec<String> {
    let mut whole: Vec<String> = Vec::new();
    for piece in sentences(prose).into_iter().flat_map(|own| own.split_inclusive(['。', '！', '？'])) {
        match whole.last_mut() {
            Some(last) if is_false_stop(last, piece) => last.extend([" ", piece]),
            _ => whole.push(piece.trim().to_owned()),
        }
    }
    whole
}

fn fence_in(line: &str) -> Option<&'static str> {
    FENCES.into_iter().find(|mark| line.matches(mark).count() % 2 == 1)
}

/// `opencode run` sends its argument in double quotes, with those inside it escaped.
fn as_argument(message: &str) -> String {
    let inner = message.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let is_one_string = |inner: &&str| !inner.replace("\\\"", "").contains('"');
    inner.filter(is_one_string).map_or_else(|| message.to_owned(), |inner| inner.replace("\\\"", "\""))
}

/// Agents add their own notes to a message as `<name>...</name>`.
fn without_elements(message: &str) -> String {
    let (mut kept, mut rest) = (String::new(), message);
    while let Some((before, after)) = rest.split_once('<') {
        kept.push_str(before);
        let name = after.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').next().unwrap_or("");
        let starts_line = kept.is_empty() || kept.ends_with('\n');
        let closed =
            (!name.is_empty() && kept.len() <= MAX_TYPED_BYTES).then(|| after.split_once(&format!("</{name}>")));
        match closed.flatten() {
            Some((_, later)) => rest = later,
            None if starts_line && !name.is_empty() => return kept,
            None => {
                kept.push('<');
                rest = after;
            }
        }
    }
    kept + rest
}

/// Joins a sentence that was wrapped by hand.
fn unwrapped_lines(message: &str) -> Vec<String> {
    let (mut lines, mut before) = (Vec::<String>::new(), "");
    for line in message.lines().map(str::trim_end) {
        match lines.last_mut() {
            Some(last) if are_one_paragraph(before, line) && wraps(before, line.trim_start()) => {
                last.extend([" ", line.trim_start()]);
            }
            _ => lines.push(line.to_owned()),
        }
        before = line;
    }
    lines
}

fn are_one_paragraph(line: &str, next: &str) -> bool {
    let is_apart = |own: &str| {
        own.is_empty()
            || own.trim_start().starts_with('#')
            || own.ends_with(['{', '}'])
            || fence_in(own).is_some()
            || is_log(own)
    };
    let starts_block = as_item(next).is_some() || next.trim_start().starts_with(['>', '|']);
    !is_apart(line) && !is_apart(next) && !starts_block && !sentences(line).pop().is_some_and(announces)
}

/// A capital letter after an unfinished line may start a sentence, or only a name.
fn may_run_on(line: &str, next: &str) -> bool {
    let is_open_ban =
        || sentences(as_item(line).unwrap_or(line)).pop().is_some_and(|end| limits(end) && !is_directive(end));
    !is_finished(line)
        && !ends_in_colon(line)
        && are_one_paragraph(line, next)
        && (is_open_ban() || !opens(next.trim_start()))
}

fn as_item(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "• ", ". ", ") "].iter().find_map(|sign| unnumbered.strip_prefix(sign))
}

fn is_log(line: &str) -> bool {
    let is_level =
        |word: &str| is_among(word.trim_matches([':', '[', ']', '!']), "WARN WARNING ERR ERROR INFO DEBUG FATAL");
    line.split(' ').take(3).any(is_level) || ["warning:", "error:", "hint:"].iter().any(|own| line.starts_with(own))
}

/// The line without its list sign, unless it is a quotation, code, a diff or a log.
fn as_prose(line: &str) -> Option<&str> {
    let prose = as_item(line).unwrap_or(line.trim_start());
    let is_indented = line.starts_with('\t') || line.starts_with("    ") || line.starts_with(" * ");
    let starts_as_prose = prose.starts_with(|c: char| c.is_alphabetic() || c == '`' || c == '"')
        || prose.starts_with("**")
        || is_exception(prose);
    (starts_as_prose && !is_indented && !is_log(prose) && !prose.ends_with(['{', '}'])).then_some(prose)
}

/// Whether what follows is somebody else's: "Here is the output:", "Summarise this email".
fn announces(sentence: &str) -> bool {
    let words = tokens(sentence);
    let lead = words.split_inclusive(|token| token.pause == Some(':')).next().unwrap_or_default();
    let has = |list: &str| lead.iter().any(|token| token.is(list));
    if has(OWN_LIST) || has("always never future claude.md agents.md rule") || (has("from") && has("now")) {
        return false;
    }
    let has_colon = lead.last().is_some_and(|token| token.pause == Some(':'));
    let is_unfinished = !sentence.ends_with(['.', '!', '?']);
    let presents = lead.first().is_some_and(|first| first.is("here below summarise summarize translate proofread"));
    (has_colon && (has(ANNOUNCES) || has(POINTS))) || ((is_unfinished || presents) && has(ANNOUNCES) && has(POINTS))
}

/// A fence shows where the announced text ends, so what comes after it is the author's again.
fn is_followed_by_fence(message: &str, sentence: &str) -> bool {
    message.split_once(sentence).is_some_and(|(_, after)| after.trim_start().starts_with("```"))
}
