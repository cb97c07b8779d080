//! The line at which a slot, a source or a field is, for editors to point at.

use crate::agents::own_names;
use crate::base::text;
use crate::edit::claim::Slot;
use crate::edit::data::{Data, borrowed, named_list};
use crate::edit::section::{Comments, Sections};
use crate::edit::{Locator, json, toml};
use crate::kinds::source::{Form, Source};
use crate::project::snapshot::Snapshot;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Other keys that formats use for what the report names by Claude's key.
const SPELLINGS: [(&str, &[&str]); 4] = [
    ("paths", &["globs", "applyTo", "fileMatchPattern"]),
    ("activation", &["trigger", "inclusion", "alwaysApply", "description"]),
    ("tools", &["permission", "readonly", "sandbox_mode"]),
    ("disallowedTools", &["permission", "tools", "readonly", "sandbox_mode"]),
];

/// How formats start a placeholder that the report names in other words.
const PLACEHOLDERS: [(&str, &[&str]); 4] = [
    ("arguments", &["$ARGUMENTS", "{{args}}", "${input:", "$prompt"]),
    ("!`command`", &["!`", "```!", "!{"]),
    ("!{command}", &["!{"]),
    ("$1", &["$1", "$ARGUMENTS[1]"]),
];

pub struct Lines<'a> {
    snapshot: &'a Snapshot,
    /// The line of each section, by file. One file may hold thousands.
    sections: RefCell<BTreeMap<String, BTreeMap<String, u32>>>,
    locators: RefCell<BTreeMap<String, Option<Locator>>>,
}

fn line_at(text: &str, offset: usize) -> u32 {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count() as u32
}

/// The first line, from line `from` on, that fits.
fn find_line(text: &str, from: u32, fits: impl Fn(&str) -> bool) -> Option<u32> {
    (1..).zip(text.lines()).find(|(number, line)| *number >= from && fits(line)).map(|(number, _)| number)
}

fn sets_key(line: &str, key: &str) -> bool {
    let rest = line.trim_start().trim_start_matches(['"', '\'']).split_at_checked(key.len());
    rest.is_some_and(|(name, rest)| {
        name.eq_ignore_ascii_case(key) && rest.trim_start_matches(['"', '\'', ' ']).starts_with([':', '='])
    })
}

fn has_placeholder(line: &str, field: &str) -> bool {
    let mut starts = PLACEHOLDERS.iter().filter(|(name, _)| *name == field).flat_map(|(_, starts)| starts.iter());
    let is_numbered = |(at, _): (usize, &str)| {
        line[at + 1..].starts_with(|c: char| c.is_ascii_digit()) && !line[..at].ends_with('\\')
    };
    starts.any(|start| line.contains(start)) || (field == "arguments" && line.match_indices('$').any(is_numbered))
}

/// The first line after the frontmatter, which may speak of a placeholder but holds none.
fn body_line(text: &str) -> u32 {
    let is_fence = |line: &str| line.trim_end() == "---";
    let end = text.lines().next().filter(|first| is_fence(first)).and_then(|_| find_line(text, 2, is_fence));
    end.map_or(1, |end| end + 1)
}

/// How many lines two texts have in common at their start.
pub fn shared_lines(a: &[u8], b: &[u8]) -> u32 {
    let (a, b) = (text::decode_clean(a).unwrap_or_default(), text::decode_clean(b).unwrap_or_default());
    let shared = a.lines().zip(b.lines()).take_while(|(a, b)| a == b).count();
    shared.min(a.lines().count().saturating_sub(1)) as u32
}

impl<'a> Lines<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, sections: RefCell::default(), locators: RefCell::default() }
    }

    fn text(&self, path: &str) -> Option<Cow<'a, str>> {
        text::decode_clean(&self.snapshot.source_file(path).ok()??.bytes).ok()
    }

    pub fn of_slot(&self, path: &str, slot: &Slot) -> Option<u32> {
        match slot {
            Slot::Whole | Slot::Lore | Slot::Unspecified => self.snapshot.exists(path).then_some(1),
            Slot::Section(id) => {
                let mut files = self.sections.borrow_mut();
                files
                    .entry(path.to_owned())
                    .or_insert_with(|| self.sections_in(path, Comments::around(id)).unwrap_or_default())
                    .get(id)
                    .copied()
            }
            Slot::Line(line) => find_line(&self.text(path)?, 1, |own| own.trim_end() == line),
            Slot::Key(key) => self.of_key(path, key, &[]),
            Slot::Item(key, tag) | Slot::SectionInKey(key, tag) => {
                let start = self.of_key(path, key, &[])?;
                find_line(&self.text(path)?, start, |line| line.contains(tag)).or(Some(start))
            }
        }
    }

    /// Where the text of the section that begins at line `marker` starts.
    pub fn of_body(&self, path: &str, marker: u32) -> u32 {
        self.text(path).and_then(|text| find_line(&text, marker + 1, |line| !line.trim().is_empty())).unwrap_or(marker)
    }

    fn sections_in(&self, path: &str, comments: Comments) -> Option<BTreeMap<String, u32>> {
        let text = self.text(path)?;
        let sections = Sections::parse_with(&text, comments).ok()?;
        let (mut counted, mut line) = (0, 1);
        let locate = |(id, span): (&str, std::ops::Range<usize>)| {
            line += line_at(&text[counted..], span.start - counted) - 1;
            counted = span.start;
            (id.to_owned(), line)
        };
        Some(sections.ids().zip(sections.spans()).map(locate).collect())
    }

    /// `positions` lead on into the list at `key`, and from there into a group's `hooks`.
    fn of_key(&self, path: &str, key: &[String], positions: &[usize]) -> Option<u32> {
        let (text, key) = (self.text(path)?, borrowed(key));
        let list = key.first().map(|first| named_list(first).map_or(*first, |(list, _)| list))?;
        if list != key[0] || Data::of(path) == Data::Yaml {
            let start = find_line(&text, 1, |line| line.contains(list))?;
            let holds = |name: &&str, line: &str| line.split([' ', '"', '\'', ',']).any(|word| word == *name);
            return key.get(1).map_or(Some(start), |name| find_line(&text, start, |line| holds(name, line)));
        }
        let parse = || if Data::of(path) == Data::Toml { toml::locator(&text) } else { json::locator(&text) };
        let offset = self.locators.borrow_mut().entry(path.to_owned()).or_insert_with(parse).as_ref()?(&key, positions);
        Some(line_at(&text, offset?))
    }

    pub fn of_source(&self, source: &Source) -> Option<u32> {
        match &source.form {
            Form::Servers(format) => self.of_key(&source.path, &[format.key.to_owned()], &[]),
            Form::Handler(handler) => {
                let positions: Vec<usize> = [handler.index].into_iter().chain(handler.position).collect();
                self.of_key(&source.path, &handler.key, &positions)
            }
            Form::Element(key) => self.of_key(&source.path, key, &[]),
            Form::Entry(written) => {
                let text = self.text(&source.path)?;
                let quoted = serde_json::Value::from(written.as_str()).to_string();
                text.find(&quoted).or_else(|| text.find(written)).map(|at| line_at(&text, at))
            }
            _ => Some(1),
        }
    }

    pub fn of_server(&self, source: &Source, name: &str) -> Option<u32> {
        let Form::Servers(format) = &source.form else { return None };
        let at = |key: &[String]| self.of_key(&source.path, key, &[]);
        at(&[format.key.to_owned(), name.to_owned()]).or_else(|| at(&[name.to_owned()]))
    }

    /// The field's line in `file`, from line `from` on. A placeholder or an import is found by its text.
    pub fn of_field(&self, source: &Source, file: &str, field: &str, from: u32) -> Option<u32> {
        let text = self.text(file).filter(|_| !matches!(source.form, Form::Entry(_)))?;
        let mut keys: Vec<&str> = match source.form {
            Form::Servers(format) => format.field(field).iter().flat_map(|it| it.own.rsplit('.').next()).collect(),
            _ => own_names(source.agent.subagents.fields, field).collect(),
        };
        let others = SPELLINGS.iter().filter(|(name, _)| *name == field).flat_map(|(_, keys)| keys.iter().copied());
        keys.extend(others);
        keys.insert(0, field);
        keys.into_iter().find_map(|key| find_line(&text, from, |line| sets_key(line, key))).or_else(|| match field {
            "@import" => find_line(&text, from, |line| {
                line.split_whitespace().any(|word| word.starts_with('@') && word.contains('.'))
            }),
            _ if PLACEHOLDERS.iter().any(|(name, _)| *name == field) => {
                find_line(&text, from.max(body_line(&text)), |line| has_placeholder(line, field))
            }
            _ if field.starts_with(char::is_alphabetic) => None,
            _ => find_line(&text, from, |line| line.contains(field)),
        })
    }
}
