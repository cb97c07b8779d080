//! A shared file as a set of slots, whatever its syntax. Reads see the file as it was opened.

use super::claim::{Claim, Key, Slot};
use super::data::{Data, borrowed, plain};
use super::data_file::DataFile;
pub use super::data_file::containers;
use super::meaning::Language;
use super::section::{Comments, Sections};
use super::{json, mirror};
use crate::base::text::{self, SyntaxError};
use bytes::Bytes;
use serde_json::{Map, Value};

/// What a slot holds.
#[derive(Debug, Clone)]
pub struct Actual {
    pub bytes: Bytes,
    pub value: Option<Value>,
    /// A person left a comment inside it, or repeated its key, which replacing it would lose.
    pub commented: bool,
    pub language: Option<Language>,
}

impl Actual {
    pub fn of(bytes: impl Into<Bytes>) -> Self {
        Self { bytes: bytes.into(), value: None, commented: false, language: None }
    }

    pub fn meaning(&self) -> Option<String> {
        self.language?.hash(&self.bytes)
    }
}

pub enum Document {
    Markdown { sections: Sections, outside: String, lines: Vec<(String, bool)> },
    Mirror { text: String, layout: mirror::MirrorLayout },
    Data(DataFile),
}

impl Document {
    /// `slot` says what kind of file to expect.
    pub fn open(path: &str, slot: &Slot, text: &str) -> Result<Self, SyntaxError> {
        Self::open_with(path, slot, text, &|| Data::of(path).parse(text))
    }

    /// The same, where `parse` may know the settings in `text` already.
    pub fn open_with(
        path: &str,
        slot: &Slot,
        text: &str,
        parse: &dyn Fn() -> Result<Map<String, Value>, SyntaxError>,
    ) -> Result<Self, SyntaxError> {
        if let Slot::Section(_) | Slot::Line(_) = slot {
            let comments = if let Slot::Section(id) = slot { Comments::around(id) } else { Comments::Html };
            let sections = Sections::parse_with(text, comments)?;
            return Ok(Self::Markdown { outside: sections.outside(), sections, lines: Vec::new() });
        }
        if *slot == Slot::Lore {
            return Ok(Self::Mirror { text: text.to_owned(), layout: mirror::layout(text)? });
        }
        Ok(Self::Data(DataFile::new(Data::of(path), text, parse()?)))
    }

    pub fn get(&mut self, slot: &Slot) -> Result<Option<Actual>, SyntaxError> {
        match self {
            Self::Markdown { sections, outside, .. } => Ok(match slot {
                Slot::Section(id) => sections.get(id).map(|body| Actual::of(body.to_owned())),
                Slot::Line(line) => {
                    text::clean(outside).lines().find(|own| own.trim_end() == line).map(|_| Actual::of(line.clone()))
                }
                _ => None,
            }),
            Self::Mirror { text, layout } => Ok(layout.index_in(text).map(Actual::of)),
            Self::Data(file) => file.get(slot),
        }
    }

    /// The containers that setting `slot` would have to create.
    pub fn missing_containers(&self, slot: &Slot) -> Vec<Key> {
        if let Self::Data(file) = self { file.missing_containers(slot) } else { Vec::new() }
    }

    /// Fills a slot, or with no claim removes it.
    pub fn put(&mut self, slot: &Slot, claim: Option<&Claim>) -> Result<(), SyntaxError> {
        let put_section = |sections: &mut Sections, id| match claim {
            Some(claim) => sections.set(id, &String::from_utf8_lossy(&claim.bytes)),
            None => sections.remove(id),
        };
        let value = claim.and_then(|claim| claim.value.clone());
        match (self, slot) {
            (Self::Markdown { sections, .. }, Slot::Section(id)) => put_section(sections, id),
            (Self::Markdown { lines, .. }, Slot::Line(line)) => lines.push((line.clone(), claim.is_some())),
            (Self::Mirror { text, layout }, Slot::Lore) => {
                if let Some(claim) = claim {
                    *text = layout.with_index(text, &String::from_utf8_lossy(&claim.bytes), claim.seed);
                }
            }
            (Self::Data(file), Slot::SectionInKey(key, id)) => put_section(file.sections_in(key)?, id),
            (Self::Data(file), Slot::Key(key)) => file.put_member(key, value),
            (Self::Data(file), Slot::Item(key, tag)) => file.put_item(key, tag, value),
            _ => return Err(SyntaxError::at("", 0, "cannot hold both Markdown sections and settings")),
        }
        Ok(())
    }

    /// Takes the markers off a section, which makes its text a person's.
    pub fn unwrap(&mut self, slot: &Slot) -> Result<(), SyntaxError> {
        match (self, slot) {
            (Self::Markdown { sections, .. }, Slot::Section(id)) => sections.unwrap(id),
            (Self::Data(file), Slot::SectionInKey(key, id)) => file.sections_in(key)?.unwrap(id),
            _ => {}
        }
        Ok(())
    }

    /// The edited text, without those of `created` containers that ended up empty.
    pub fn finish(self, created: &[&Key]) -> Result<String, SyntaxError> {
        match self {
            Self::Markdown { sections, lines, .. } => {
                Ok(lines.iter().fold(sections.render(), |text, (line, wanted)| put_line(&text, line, *wanted)))
            }
            Self::Mirror { text, .. } => Ok(text),
            Self::Data(file) => file.finish(created),
        }
    }
}

/// What is left of a file without `slots` and its emptied `created` containers. `None` if it cannot be read as theirs.
pub fn without(path: &str, text: &str, slots: &[&Slot], created: &[&Key]) -> Option<String> {
    let mut document = Document::open(path, slots.first()?, text).ok()?;
    for slot in slots {
        if document.get(slot).ok()?.is_some() {
            document.put(slot, None).ok()?;
        }
    }
    document.finish(created).ok()
}

/// Whether a file that we created holds nothing that a person put there.
pub fn is_blank(path: &str, text: &str) -> bool {
    let holds_only_boilerplate = |root: Map<String, Value>| root.keys().all(|key| key == "version" || key == "$schema");
    text::clean(text).trim().is_empty()
        || (path.contains(".json") && json::parse(text).is_ok_and(holds_only_boilerplate) && !json::has_comment(text))
}

pub fn wrong_type(text: &str, key: &[String], expected: &str) -> SyntaxError {
    let key = plain(&borrowed(key));
    let at = key.last().and_then(|name| text.find(name)).unwrap_or(0);
    SyntaxError::at(text, at, format!("`{}` must be {expected}", key.join(".")))
}

/// A new line goes at the top, where no unclosed fence or comment can swallow it.
fn put_line(text: &str, line: &str, wanted: bool) -> String {
    let body = text.strip_prefix(text::BOM).unwrap_or(text);
    let mark = &text[..text.len() - body.len()];
    let mut lines: Vec<&str> = body.split_inclusive('\n').collect();
    match (lines.iter().position(|own| own.trim_end() == line), wanted) {
        (None, true) => {
            let ending = text::line_ending(body);
            [mark, line, ending, if body.is_empty() { "" } else { ending }, body].concat()
        }
        (Some(at), false) => {
            let has_gap = at == 0 && lines.get(1).is_some_and(|next| next.trim().is_empty());
            lines.drain(at..=at + usize::from(has_gap));
            [mark, &lines.concat()].concat()
        }
        _ => text.to_owned(),
    }
}
