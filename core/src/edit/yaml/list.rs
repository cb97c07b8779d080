//! Elements of a top-level list, edited by lines. Every edit is checked by reading it back.

use std::ops::Range;

use serde_json::{Map, Value};

use super::{parse, render};
use crate::base::text::SyntaxError;
use crate::edit::data::{ItemChange, spliced, without_empty_list};
use crate::edit::lines::{self, SPACE, Span};
use crate::edit::splice;

struct List<'a> {
    /// The line of the key.
    head: Range<usize>,
    /// What follows the colon there.
    inline: &'a str,
    indent: &'a str,
    /// From the start of each element's first line to the end of its last.
    elements: Vec<Range<usize>>,
}

fn find<'a>(text: &'a str, key: &str) -> Option<List<'a>> {
    let after_key = |line: &'a str| {
        let rest = line.trim_start_matches(['"', '\'']).strip_prefix(key)?.trim_start_matches(['"', '\'', ' ']);
        rest.strip_prefix(':')
    };
    let mut rest = lines::with_offsets(text).skip_while(|(_, line)| after_key(line).is_none());
    let (start, line) = rest.next()?;
    let mut list =
        List { head: start..start + line.len(), inline: after_key(line)?, indent: "  ", elements: Vec::new() };
    for (start, line) in rest {
        let content = line.trim_start_matches(SPACE);
        let indent = &line[..line.len() - content.len()];
        let is_dash = content == "-" || content.starts_with("- ");
        match list.elements.last_mut() {
            _ if content.is_empty() => {}
            Some(last) if indent.len() > list.indent.len() => last.end = start + line.len(),
            _ if content.starts_with('#') => {}
            _ if is_dash => {
                list.indent = indent;
                list.elements.push(start..start + line.len());
            }
            _ => break,
        }
    }
    Some(list)
}

fn print(value: &Value, indent: &str, eol: &str) -> String {
    let printed = render(&Map::from_iter([("list".to_owned(), vec![value.clone()].into())]));
    let lines = printed.lines().skip(1).map(|line| [indent, line.strip_prefix("  ").unwrap_or(line)].concat());
    lines.collect::<Vec<_>>().join(eol)
}

/// The changes' indexes must descend.
pub fn splice(saved: &str, key: &str, changes: &[ItemChange]) -> Result<String, SyntaxError> {
    let (bom, text) = lines::split_bom(saved);
    let (mut root, mut edited, eol) = (parse(text)?, text.to_owned(), lines::ending(text));
    for &change @ (index, value) in changes {
        edited = with_change(&edited, key, change, index.and_then(|at| root.get(key)?.get(at)), eol);
        root = spliced(root, key, index, value);
    }
    checked(text, &edited, key, without_empty_list(root, key)).map(|()| [bom, &edited].concat())
}

fn with_change(text: &str, key: &str, (index, value): ItemChange, old: Option<&Value>, eol: &str) -> String {
    let mut edited = text.to_owned();
    match (find(text, key), value) {
        (Some(list), _) if list.inline.trim_start().starts_with('[') => {
            let line = in_brackets(&text[list.head.clone()], old, value).unwrap_or_default();
            edited = splice::apply(text, vec![(list.head, line)]);
        }
        (Some(list), _) => {
            let printed = value.map(|value| print(value, list.indent, eol));
            let end = list.elements.last().unwrap_or(&list.head).end;
            edited = match (index.and_then(|at| list.elements.get(at)).cloned(), printed) {
                (Some(range), Some(printed)) => splice::apply(text, vec![(range, printed)]),
                (Some(range), None) => lines::remove(text, &[Span { range, is_block: false }]),
                (None, printed) => {
                    splice::apply(text, Vec::from_iter(printed.map(|own| splice::insert(end, [eol, &own].concat()))))
                }
            };
        }
        (None, Some(value)) => {
            lines::append_block(&mut edited, &format!("{key}:{eol}{}", print(value, "  ", eol)), eol);
        }
        (None, None) => {}
    }
    edited
}

/// The line of a list in brackets, with `new` in place of `old`. Ours are written as JSON, and so are found again.
fn in_brackets(line: &str, old: Option<&Value>, new: Option<&Value>) -> Option<String> {
    let new = new.map(Value::to_string);
    let Some(old) = old.map(Value::to_string) else {
        let code = line.split(" #").next()?;
        let end = code
            .rfind(']')
            .filter(|end| line[end + 1..].trim_start().chars().next().is_none_or(|c| c == '#'))
            .or(line.rfind(']'))?;
        let before = line[..end].trim_end();
        let gap = if before.ends_with(['[', ',']) { "" } else { ", " };
        return Some([before, gap, &new?, &line[before.len()..]].concat());
    };
    let spellings = [format!(", {old}"), format!("{old}, "), old];
    let found = spellings.iter().skip(if new.is_some() { 2 } else { 0 }).find(|own| line.contains(*own))?;
    Some(line.replacen(found, &new.unwrap_or_default(), 1))
}

/// Removes the key of a list that is empty.
pub fn remove_list(saved: &str, key: &str) -> Result<String, SyntaxError> {
    let (bom, text) = lines::split_bom(saved);
    let spans = Vec::from_iter(find(text, key).map(|list| Span { range: list.head, is_block: true }));
    let edited = lines::remove(text, &spans);
    checked(text, &edited, key, without_empty_list(parse(text)?, key)).map(|()| [bom, &edited].concat())
}

/// Whether removing the line of the key would take a comment with it.
pub fn head_has_comment(text: &str, key: &str) -> bool {
    let text = lines::split_bom(text).1;
    let Some(List { head, .. }) = find(text, key) else { return false };
    // A `#` starts a comment if the file means the same without the rest of that line.
    let is_comment = |(at, _)| parse(&[&text[..head.start + at], &text[head.end..]].concat()).ok() == parse(text).ok();
    text[head.clone()].match_indices('#').any(is_comment)
}

/// For each of the list's `elements`, whether it has a comment: a `#` that its value does not account for.
pub fn comments_in(text: &str, key: &str, elements: &[Value]) -> Vec<bool> {
    let text = lines::split_bom(text).1;
    let spans = find(text, key).map(|list| list.elements).unwrap_or_default();
    let signs = |text: &str| text.matches('#').count();
    let has_comment = |(span, value): (Range<usize>, &Value)| signs(&text[span]) != signs(&value.to_string());
    spans.into_iter().zip(elements).map(has_comment).collect()
}

fn checked(text: &str, edited: &str, key: &str, expected: Map<String, Value>) -> Result<(), SyntaxError> {
    let is_right = parse(edited).is_ok_and(|found| without_empty_list(found, key) == expected);
    let refusal = || {
        let message =
            format!("`{key}` cannot be edited as it is written; make it a list with a `- ` line for each entry");
        SyntaxError::at(text, text.find(key).unwrap_or(0), message)
    };
    is_right.then_some(()).ok_or_else(refusal)
}
