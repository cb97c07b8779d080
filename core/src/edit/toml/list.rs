//! Elements of a top-level list, which is usually an array of tables.

use std::ops::Range;

use serde_json::Value;

use super::outline::{self, Outline};
use super::{cannot_edit, parse, print, without_nulls};
use crate::base::text::SyntaxError;
use crate::edit::data::{ItemChange, spliced, without_empty_list};
use crate::edit::lines::{self, Span};
use crate::edit::{Member, splice};

/// The changes' indexes must descend.
pub fn splice(saved: &str, list: &str, changes: &[ItemChange]) -> Result<String, SyntaxError> {
    let (bom, text) = lines::split_bom(saved);
    let changes: Vec<_> = changes.iter().map(|(index, value)| (*index, value.map(without_nulls))).collect();
    let (root, elements) = (parse(text)?, spans(text, list));
    let has_plain_value = changes.iter().any(|(_, value)| value.as_ref().is_some_and(|own| !own.is_object()));
    let is_inline = elements.is_empty() && (root.contains_key(list) || has_plain_value);
    let expected = changes.iter().fold(root, |root, (index, value)| spliced(root, list, *index, value.as_ref()));
    if is_inline {
        let all = expected.get(list).cloned().unwrap_or_else(|| Value::Array(Vec::new()));
        return if super::commented_in(text, &[]).contains(list) {
            Err(cannot_edit(text))
        } else {
            super::set(saved, &[list], &all)
        };
    }
    let (mut edited, eol) = (text.to_owned(), lines::ending(text));
    for (index, value) in &changes {
        let table = value.as_ref().and_then(Value::as_object).map(|members| print::table(&[list], members, eol));
        let table = table.map(|table| format!("[{}", table.replacen(']', "]]", 1)));
        match (index.and_then(|at| elements.get(at)).cloned(), table) {
            (Some(range), Some(table)) => edited = splice::apply(&edited, vec![(range, table)]),
            (Some(range), None) => edited = lines::remove(&edited, &[Span { range, is_block: true }]),
            (None, Some(table)) => {
                lines::append_block(&mut edited, &table, eol);
            }
            (None, None) => {}
        }
    }
    let is_right = parse(&edited).is_ok_and(|found| without_empty_list(found, list) == expected);
    is_right.then(|| [bom, &edited].concat()).ok_or_else(|| cannot_edit(text))
}

/// Replaces values that the element at `index` has already, which leaves its comments where they are.
pub fn replace_values(
    saved: &str,
    list: &str,
    index: Option<usize>,
    changes: &[Member],
) -> Result<String, SyntaxError> {
    let (bom, text) = lines::split_bom(saved);
    let document = toml_edit::Document::parse(text).map_err(|_| cannot_edit(text))?;
    let edit = |(name, value): &Member| {
        let old = document.get(list)?.get(index?)?.get(*name)?.as_value()?;
        Some((old.span()?, print::inline((*value)?)))
    };
    let edits = changes.iter().map(edit).collect::<Option<_>>().ok_or_else(|| cannot_edit(text))?;
    Ok(bom.to_owned() + &splice::apply(text, edits))
}

/// For each of the list's `count` elements, whether it has a comment.
pub fn comments_in(text: &str, list: &str, count: usize) -> Vec<bool> {
    let text = lines::split_bom(text).1;
    match spans(text, list) {
        inline if inline.is_empty() => vec![super::commented_in(text, &[]).contains(list); count],
        tables => tables.into_iter().map(|span| outline::has_comment(&text[span])).collect(),
    }
}

/// Each `[[list]]` table, with the sub-tables that follow it.
fn spans(text: &str, list: &str) -> Vec<Range<usize>> {
    let (mut spans, mut is_open) = (Vec::<Range<usize>>::new(), false);
    for table in Outline::new(text).tables {
        let is_part = table.path.first().is_some_and(|first| first == list);
        match spans.last_mut() {
            _ if is_part && table.path.len() == 1 => spans.push(table.span),
            Some(last) if is_part && is_open => last.end = table.span.end,
            _ => {
                is_open = false;
                continue;
            }
        }
        is_open = true;
    }
    spans
}
