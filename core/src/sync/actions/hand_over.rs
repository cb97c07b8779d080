//! Turns a copy into a person's own text.

use super::restore::Saved;
use crate::agents::MANIFEST;
use crate::base::diagnostic::{Failure, Remarks};
use crate::base::{hash, path, text};
use crate::edit::claim::{Slot, SlotPath, whole};
use crate::edit::label;
use crate::edit::meaning::gist;
use crate::kinds::revision::Revision;
use crate::kinds::sheet::Sheet;
use crate::kinds::sheet_scan::SheetReader;
use crate::kinds::{Definition, instructions, restrictions};
use crate::lock::{self, Record};
use crate::project::files::Files;
use crate::wire::{Code, Diagnostic, Kind};
use std::collections::{BTreeMap, BTreeSet};

/// Whether `text` has a line of the `copy`, other than a heading.
fn repeats(text: &str, copy: &[u8]) -> bool {
    let copied: BTreeSet<String> = String::from_utf8_lossy(copy).lines().map(gist).collect();
    text.lines().any(|line| !line.trim().is_empty() && !line.starts_with('#') && copied.contains(&gist(line)))
}

impl Revision<'_> {
    /// A source that now refers to the file with its copy relies on that copy, which may be the only one.
    pub fn hand_over_shared_sections(&mut self) -> Result<(), Failure> {
        let files = Files::new(&self.snapshot);
        let is_relied_on = |((real, slot), record): &(&SlotPath, &Record)| {
            let origin = self.ledger.origins.get(&record.id);
            let (Some(origin), Ok(Some(copy))) = (origin, files.actual(real, slot)) else { return false };
            let written = instructions::written_at(&self.snapshot, &origin.path, std::slice::from_ref(&record.path));
            let source = files.real(&origin.path);
            let refers = |written: instructions::Written| {
                if instructions::are_blocks(&record.id) && !written.blocks.is_empty() {
                    return false;
                }
                // A text that has only gained a pointer is still the source.
                (!written.pointers.is_empty() && !repeats(&written.text, &copy.bytes))
                    || (!written.imports.is_empty() && !self.ledger.has_import(&source, &origin.path, &record.path))
            };
            let would_get_out = self.snapshot.is_private(&source) && !self.snapshot.is_private(real);
            source == *real || (!would_get_out && written.is_some_and(refers))
        };
        let in_instructions = self
            .ledger
            .iter()
            .filter(|((_, slot), _)| matches!(slot, Slot::Section(id) if Kind::Instructions.is_kind_of(id)));
        let relied_on: Vec<SlotPath> =
            in_instructions.filter(is_relied_on).map(|(slot_path, _)| slot_path.clone()).collect();
        self.hand_over(&relied_on)
    }

    /// The same for a text that was too long for `AGENTS.md`, and that goes there now from one of its copies.
    pub fn hand_over_text_kept_apart(&mut self) -> Result<(), Failure> {
        let files = Files::new(&self.snapshot);
        let written = |file: &str, siblings: &[String]| instructions::written_at(&self.snapshot, file, siblings);
        let relied_on = |(id, origin): (&String, &lock::Origin)| {
            let main = instructions::shared_file_for(&origin.path);
            let own = (origin.path != main).then(|| written(&origin.path, std::slice::from_ref(&main)))??;
            let is_our_import = self.ledger.has_import(&files.real(&origin.path), &origin.path, &main);
            if own.pointers.is_empty() && (own.imports.is_empty() || is_our_import) {
                return None;
            }
            // Any other text there is the person's own new version.
            let additions = || self.ledger.origins.values().filter(|own| own.path == main);
            let is_known = |text: &str| additions().any(|own| hash::matches(&own.hash, text.as_bytes()));
            let is_free = written(&main, &[]).is_none_or(|there| there.text.is_empty() || is_known(&there.text));
            let is_as_shared = self.snapshot.is_private(&origin.path) == self.snapshot.is_private(&main);
            let copies = self.ledger.iter().filter(|(_, record)| is_free && is_as_shared && record.id == *id);
            let mut copies = copies.filter_map(|(slot_path, record)| Saved::in_project(&files, slot_path, record));
            let copy = copies.find(|copy| copy.is_text_apart(origin))?;
            (!repeats(&own.text, &copy.actual.bytes)).then(|| (copy, origin.clone()))
        };
        let is_prose = |id: &str| Kind::Instructions.is_kind_of(id) && !instructions::are_blocks(id);
        let prose = self.ledger.origins.iter().filter(|(id, origin)| is_prose(id) && !origin.is_standard());
        let found: Vec<_> = prose.filter_map(relied_on).collect();
        found.iter().try_for_each(|(copy, origin)| self.bring_back(copy, origin))
    }

    /// A source that was moved onto its copy shows there by its hash, or by the label being gone. So does an override.
    pub fn hand_over_overwritten_copies(&mut self) -> Result<(), Failure> {
        let is_gone = |(id, origin): &(&String, &lock::Origin)| {
            origin.is_standard() || self.snapshot.lacks(&origin.main_file(id))
        };
        let gone: BTreeMap<&String, &lock::Origin> = self.ledger.origins.iter().filter(is_gone).collect();
        let files = Files::new(&self.snapshot);
        let is_overwritten = |((real, slot), record): &(&SlotPath, &Record)| {
            let (Some(origin), Some(file)) = (gone.get(&record.id), self.snapshot.plain_file(real)) else {
                return false;
            };
            // Of a set's copies, only a file that an agent takes for a definition can override it.
            if origin.is_standard() && (*slot != Slot::Whole || path::is_within(path::parent(path::STANDARDS), real)) {
                return false;
            }
            let had_label = *slot == Slot::Whole
                && record.meaning.is_some()
                && record.by_hand.is_none()
                && match record.folder {
                    Some(_) => path::below(record.target(), &record.path) == Some(MANIFEST),
                    None if origin.is_standard() => [".md", ".mdc", ".toml"].iter().any(|end| real.ends_with(end)),
                    None => {
                        [".md", ".toml"].iter().any(|end| real.ends_with(end))
                            && !lock::script_generates(&record.id, &origin.path, &record.path)
                    }
                };
            !files.actual(real, slot).ok().flatten().is_some_and(|actual| hash::matches(&record.hash, &actual.bytes))
                && (hash::matches(&origin.hash, &file.bytes) || (had_label && label::source_in(&file.bytes).is_none()))
        };
        let overwritten: Vec<(SlotPath, Record)> = self
            .ledger
            .iter()
            .filter(is_overwritten)
            .map(|(slot_path, record)| (slot_path.clone(), record.clone()))
            .collect();
        for (slot_path, record) in overwritten {
            self.record_what_stayed_behind(&record);
            self.diagnostics.extend(self.misreading(&slot_path.0, &record));
            self.make_source(slot_path, &record)?;
        }
        Ok(())
    }

    /// Hands over a copy whose source is gone.
    pub fn make_source(&mut self, slot_path: SlotPath, record: &Record) -> Result<(), Failure> {
        self.hand_over(std::slice::from_ref(&slot_path))?;
        let author = self.ledger.origins.get(&record.id).map(|origin| origin.agent.clone());
        self.stop_skipping(&slot_path.0, record, &author.unwrap_or_default())
    }

    /// Warns if a file that was moved to another agent's folder says something else in that agent's format.
    fn misreading(&self, real: &str, record: &Record) -> Option<Diagnostic> {
        let origin = self.ledger.origins.get(&record.id).filter(|own| !own.is_standard())?;
        let sheets = SheetReader::of(Kind::of_id(&record.id)?)?;
        let saved = text::decode_clean(&self.snapshot.plain_file(real)?.bytes).ok()?;
        let read = |agent, at| {
            let sheet = Sheet::parse(&saved, (sheets.syntax)(agent, at)).ok()?;
            (sheets.read)(sheet, "", agent, &mut Remarks::default()).ok()
        };
        let (author, reader) = (self.snapshot.agent(&origin.agent)?, self.snapshot.agent(&record.agent)?);
        let lost = match (read(author, &origin.path)?, read(reader, &record.path)?) {
            (Definition::Rule(meant), Definition::Rule(now)) if meant.activation != now.activation => {
                "when it applies".to_owned()
            }
            (meant, now) => restrictions::lifted(&meant, author, &now).first().map(|own| format!("its `{own}`"))?,
        };
        let message = format!(
            "is the source now, but is in {}'s format, so {} does not see {lost}. To convert it instead, undo the move and use --resolve {} --keep {}",
            author.name, reader.name, record.id, reader.id
        );
        Some(Diagnostic::new(Code::WidenedField, &record.path, message).about(&record.id))
    }

    /// The files that a moved manifest left in its old folder are copies from now on.
    fn record_what_stayed_behind(&mut self, manifest: &Record) {
        let Some(origin) = self.ledger.origins.get(&manifest.id).filter(|own| !own.is_standard()).cloned() else {
            return;
        };
        let copied = self.ledger.iter().filter(|(_, own)| own.folder.is_some() && own.target() == manifest.target());
        let left = copied.filter_map(|(_, copy)| {
            let at = path::join(&origin.path, path::below(copy.target(), &copy.path)?);
            let folder = Some(crate::edit::claim::Folder { path: origin.path.clone(), hash: String::new() });
            let is_same = hash::matches(&copy.hash, &self.snapshot.plain_file(&at)?.bytes);
            is_same.then(|| Record { agent: origin.agent.clone(), path: at, folder, ..copy.clone() })
        });
        for record in left.collect::<Vec<_>>() {
            self.ledger.replace(whole(&record.path), record);
        }
    }
}
