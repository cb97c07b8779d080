//! Finds Markdown lines that lie in closed code fences.

use std::borrow::Cow;

struct Fence {
    is_tilde: bool,
    length: usize,
    can_close: bool,
}

fn fence(line: &str) -> Option<Fence> {
    // A fence may open on the first line of a list item.
    let rest = line.trim_start_matches(|c| matches!(c, ' ' | '-' | '*' | '+' | '.' | '0'..='9'));
    let prefix = &line[..line.len() - rest.len()];
    let mark = rest.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = rest.trim_start_matches(mark);
    let (is_tilde, length) = (mark == '~', rest.len() - info.len());
    let is_placed = prefix.len() <= 3 && (prefix.is_empty() || prefix.ends_with(' '));
    let can_close = prefix.trim().is_empty() && info.trim().is_empty();
    (is_placed && length >= 3 && (is_tilde || !info.contains('`'))).then_some(Fence { is_tilde, length, can_close })
}

/// For each line, whether it belongs to a fenced block. A fence that is never closed counts as plain text.
pub fn fenced_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<bool> {
    let fences: Vec<_> = lines.map(fence).collect();

    // Looking backwards first saves a search to the end of the text for every unclosed fence.
    let mut longest_closer = [0, 0];
    let mut fenced = vec![false; fences.len()];
    for (fence, is_closed_later) in fences.iter().zip(&mut fenced).rev() {
        let Some(fence) = fence else { continue };
        let longest = &mut longest_closer[usize::from(fence.is_tilde)];
        *is_closed_later = *longest >= fence.length;
        if fence.can_close {
            *longest = fence.length.max(*longest);
        }
    }

    let mut open: Option<&Fence> = None;
    for (fence, is_fenced) in fences.iter().zip(&mut fenced) {
        match open {
            Some(opener) => {
                *is_fenced = true;
                let closes = |f: &Fence| f.can_close && f.is_tilde == opener.is_tilde && f.length >= opener.length;
                open = open.filter(|_| !fence.as_ref().is_some_and(closes));
            }
            None if *is_fenced => open = fence.as_ref(),
            None => {}
        }
    }
    fenced
}

/// The text with a fence that it leaves open closed, so that what we put after it is not taken for code.
pub fn closed(text: &str) -> Cow<'_, str> {
    let mut open: Option<(Fence, bool)> = None;
    for (line, found) in text.lines().filter_map(|line| Some((line, fence(line)?))) {
        open = match open {
            Some((own, _)) if found.can_close && found.is_tilde == own.is_tilde && found.length >= own.length => None,
            // One that is indented may be in a list, and then ends with that.
            open => open.or(Some((found, line.starts_with(['`', '~'])))),
        };
    }
    let Some((Fence { is_tilde, length, .. }, true)) = open else { return text.into() };
    let body = text.trim_end_matches('\n');
    format!("{body}\n{}{}", if is_tilde { "~" } else { "`" }.repeat(length), &text[body.len()..]).into()
}
