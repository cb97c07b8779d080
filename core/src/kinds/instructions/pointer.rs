//! Sentences such as "See AGENTS.md", with which one instructions file sends its reader to another.

use super::files::folder_of;
use crate::base::{path, text};

/// A longer text has things of its own to say.
const MAX_BYTES: usize = 1000;
const POINTING: &str = "see read refer follow consult check look use load moved live lives located found maintained kept \
                        documented canonical truth instead siehe lies voir lire ver véase veja consulte vedi zie см";
const OTHER_BUSINESS: &str = "never not don update edit change modify sync keep";
/// A text that is one sentence of this length is about the file that it names, in whatever language.
const MAX_LONE_CHARS: usize = 120;

/// The `siblings` that the text of the file at `own_path` points to, and whether it does nothing else.
pub fn find(text: &str, own_path: &str, siblings: &[String]) -> (Vec<String>, bool) {
    if text.len() > MAX_BYTES {
        return (Vec::new(), false);
    }
    let (mut pointed, mut says_more) = (Vec::new(), false);
    let sentences = sentences(text);
    let is_lone = matches!(&sentences[..], [only] if only.chars().count() <= MAX_LONE_CHARS);
    for sentence in sentences {
        let others = siblings.iter().filter(|other| *other != own_path);
        let ends: Vec<&String> = others.filter(|other| points(&sentence, is_lone, own_path, other)).collect();
        says_more |= ends.is_empty();
        pointed.extend(ends);
    }
    let is_only_pointer = !pointed.is_empty() && !says_more;
    (text::distinct(pointed), is_only_pointer)
}

fn sentences(text: &str) -> Vec<String> {
    let is_aside = |line: &str| line.starts_with('#') || (line.starts_with("<!--") && line.ends_with("-->"));
    let mut joined = String::new();
    for line in text.lines().map(str::trim) {
        let starts_anew = line.is_empty() || is_aside(line) || line.starts_with(['-', '*']);
        joined.extend([if starts_anew { ". " } else { " " }, if is_aside(line) { "" } else { line }]);
    }
    let all = joined.split(". ").flat_map(|part| part.split(['!', ';', '。']));
    all.filter(|own| own.contains(char::is_alphanumeric)).map(str::to_owned).collect()
}

fn points(sentence: &str, is_lone: bool, own_path: &str, other: &str) -> bool {
    let is_in_path = |c: char| c.is_ascii_alphanumeric() || "./_-".contains(c);
    let names_other = |word: &str| {
        let word = word.trim_end_matches('.').trim_matches('_');
        // A model reads a file in an agent's own folder as if it were at the root.
        let ways = [(path::parent(own_path), word), (folder_of(own_path), word)];
        let mut ways = ways.into_iter().chain(word.strip_prefix('/').map(|way| ("", way)));
        ways.any(|(folder, way)| path::resolve(folder, way).is_some_and(|end| end.eq_ignore_ascii_case(other)))
    };
    if !sentence.split(|c| !is_in_path(c)).any(names_other) {
        return false;
    }
    let without_way = |rest: String, folder| rest.replace(&path::relative(folder, other), " ");
    let rest = [path::parent(own_path), folder_of(own_path)].into_iter().fold(sentence.to_owned(), without_way);
    let rest = rest.to_lowercase();
    let words: Vec<&str> = rest.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let has_any = |known: &str| known.split(' ').any(|own| words.contains(&own));
    let says_where = words.ends_with(&["in"]) && has_any("are is");
    (is_lone || words.is_empty() || has_any(POINTING) || says_where) && !has_any(OTHER_BUSINESS)
}

#[cfg(test)]
mod tests {
    fn find(text: &str) -> (bool, bool) {
        let (pointed, is_only) = super::find(text, "CLAUDE.md", &["CLAUDE.md".into(), "AGENTS.md".into()]);
        (pointed == ["AGENTS.md"], is_only)
    }

    #[test]
    fn a_pointer_is_told_from_a_mention() {
        for text in [
            "See [AGENTS.md](AGENTS.md).",
            "# Claude\n\nPlease read `./AGENTS.md` for\nall instructions.",
            "All guidance is in **AGENTS.md**.",
            "[AGENTS.md](./AGENTS.md)",
            "请参阅 AGENTS.md。",
            "Consulta AGENTS.md para las instrucciones.",
            "See agents.md",
        ] {
            assert_eq!(find(text), (true, true), "{text}");
        }
        assert_eq!(find("See AGENTS.md. Use tabs."), (true, false));
        for text in ["Never edit AGENTS.md.", "Keep AGENTS.md short.", "See web/AGENTS.md.", "See CLAUDE.md."] {
            assert_eq!(find(text), (false, false), "{text}");
        }
    }
}
