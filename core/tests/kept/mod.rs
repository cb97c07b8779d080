//! Whether a file is still a person's text, byte for byte, once the spans that a run may add are taken out.
//! Spans are found from the syntax alone, so that a fault in the crate's editors cannot hide itself.

mod faults;

use std::collections::BTreeSet;
use std::ops::Range;

type Span = Range<usize>;

pub fn keeps_bytes(path: &str, written: &str, actual: &str) -> bool {
    let spans = match path.rsplit('/').next() {
        Some("AGENTS.md" | "CLAUDE.md") => markdown_spans(actual),
        Some("config.toml") => toml_spans(actual),
        _ if path.ends_with(".json") => json_spans(actual),
        _ => Vec::new(),
    };
    // A person's own keys and import lines look like ours, so every choice of spans is tried.
    let (mut open, mut seen) = (vec![(0, 0)], BTreeSet::new());
    while let Some((at, matched)) = open.pop() {
        if !seen.insert((at, matched)) {
            continue;
        }
        if actual.as_bytes().get(at).is_some_and(|byte| written.as_bytes().get(matched) == Some(byte)) {
            open.push((at + 1, matched + 1));
        }
        open.extend(spans.iter().filter(|span| span.start == at).map(|span| (span.end, matched)));
    }
    seen.contains(&(actual.len(), written.len()))
}

/// Lines come with one line break, and perhaps a blank line, either before them or after.
fn with_breaks(text: &str, lines: Span) -> Vec<Span> {
    const BREAKS: [&str; 6] = ["\n", "\r\n", "\n\n", "\r\n\n", "\n\r\n", "\r\n\r\n"];
    let before = BREAKS.iter().filter(|gap| text[..lines.start].ends_with(*gap));
    let after = BREAKS.iter().filter(|gap| text[lines.end..].starts_with(*gap));
    let before = before.map(|gap| lines.start - gap.len()..lines.end);
    before.chain(after.map(|gap| lines.start..lines.end + gap.len())).collect()
}

fn markdown_spans(text: &str) -> Vec<Span> {
    let lines: Vec<_> = text.lines().map(|line| (line.as_ptr().addr() - text.as_ptr().addr(), line)).collect();
    let ours = lines.iter().enumerate().filter_map(|(index, &(start, line))| {
        if line.starts_with('@') && line.ends_with(".md") && !line.contains(' ') {
            return Some(start..start + line.len());
        }
        let closing = format!("<!-- cross-pollinate:end {}", line.strip_prefix("<!-- cross-pollinate:begin ")?);
        let (end, _) = lines[index..].iter().find(|(_, line)| *line == closing)?;
        Some(start..end + closing.len())
    });
    ours.flat_map(|lines| with_breaks(text, lines)).collect()
}

/// Strings whole, and any other character alone. White space and comments are left out.
fn tokens(text: &str, comment: &str) -> Vec<Span> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_comment = rest.starts_with(comment);
        let length = match ["\"\"\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote)) {
            Some(quote) => string_length(rest, quote),
            None if is_comment => rest.find(['\r', '\n']).unwrap_or(rest.len()),
            None => first.len_utf8(),
        };
        if !is_comment && !first.is_whitespace() && first != '\u{feff}' {
            tokens.push(at..at + length);
        }
        at += length;
    }
    tokens
}

fn string_length(text: &str, quote: &str) -> usize {
    let mut at = quote.len();
    while at < text.len() && !text.as_bytes()[at..].starts_with(quote.as_bytes()) {
        at += if text.as_bytes()[at] == b'\\' && quote != "'" { 2 } else { 1 };
    }
    text.len().min(at + quote.len())
}

/// The members and elements at every depth, and the root, which a file without one gains.
fn json_spans(text: &str) -> Vec<Span> {
    let tokens = tokens(text, "//");
    let root = tokens.first().zip(tokens.last()).map(|(first, last)| [first.start..last.end, first.start..text.len()]);
    let mut spans: Vec<_> = root.into_iter().flatten().flat_map(|root| with_breaks(text, root)).collect();
    // For each open bracket: the comma before the current item, and that item so far.
    let mut lists = Vec::<(Option<usize>, Option<Span>)>::new();
    for token in tokens {
        let word = &text[token.clone()];
        if matches!(word, "," | "}" | "]")
            && let Some((comma, Some(item))) = lists.pop()
        {
            spans.extend(item_spans(text, comma, item, (word == ",").then_some(token.end)));
        }
        if word == "," {
            lists.push((Some(token.start), None));
        } else if let Some((_, item)) = lists.last_mut() {
            item.get_or_insert(token.clone()).end = token.end;
        }
        if matches!(word, "{" | "[") {
            lists.push((None, None));
        }
    }
    spans
}

/// An item comes with white space before it, and with the comma on one side. The last may pad its closing bracket.
fn item_spans(text: &str, comma: Option<usize>, item: Span, past_next_comma: Option<usize>) -> Vec<Span> {
    let gap = text[..item.start].trim_end().len();
    let ends = past_next_comma.map_or(item.end..=text.len() - text[item.end..].trim_start().len(), |end| end..=end);
    let spans = (gap..=item.start).flat_map(|start| ends.clone().map(move |end| start..end));
    // A person's comment may stand between the comma and the item.
    spans.chain(comma.map(|comma| comma..if comma + 1 == gap { item.end } else { comma + 1 })).collect()
}

/// Pairs and tables. A header alone is not ours: it would move a person's pairs into another table.
fn toml_spans(text: &str) -> Vec<Span> {
    let (mut statements, mut depth) = (Vec::<Span>::new(), 0);
    for token in tokens(text, "#") {
        match statements.last_mut() {
            Some(last) if depth > 0 || !text[last.end..token.start].contains('\n') => last.end = token.end,
            _ => statements.push(token.clone()),
        }
        depth += i32::from(matches!(&text[token.clone()], "[" | "{")) - i32::from(matches!(&text[token], "]" | "}"));
    }
    let is_header = |statement: &Span| text[statement.start..].starts_with('[');
    let tables = statements.chunk_by(|_, next| !is_header(next)).filter(|table| is_header(&table[0]));
    let tables = tables.map(|table| table[0].start..table[table.len() - 1].end);
    let pairs = statements.iter().filter(|statement| !is_header(statement)).cloned();
    pairs.chain(tables).flat_map(|lines| with_breaks(text, lines)).collect()
}
