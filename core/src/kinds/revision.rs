//! The project while a run revises its sources and records. Nothing is written until the plan is.

use super::source::Source;
use super::survey::Survey;
use crate::base::diagnostic::{Failure, InFile, Refusal};
use crate::base::text::{self, SyntaxError};
use crate::base::{hash, secrets};
use crate::edit::claim::{Claim, Mode, Slot, SlotPath};
use crate::edit::document::Document;
use crate::edit::label;
use crate::lock::{Ledger, Origin, Record, Unopened};
use crate::project::config::Config;
use crate::project::files::Files;
use crate::project::instruction_folders::InstructionFolders;
use crate::project::snapshot::{File, Snapshot};
use crate::wire::Diagnostic;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// The project as the actions so far have left it.
pub struct Revision<'a> {
    pub snapshot: Cow<'a, Snapshot>,
    pub config: &'a Config,
    pub outline: Cow<'a, InstructionFolders>,
    pub ledger: Ledger,
    /// The lock's entries that the memo answers for.
    pub unopened: Option<&'a Unopened<'a>>,
    pub source_edits: BTreeMap<String, Option<File>>,
    /// The edited files that have no text of a person's left.
    pub emptied: BTreeSet<String>,
    /// Files to save before anything replaces them.
    pub archived: BTreeSet<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// Files that cannot be written: in a read-only folder, or under a name that some system cannot hold.
    pub unportable: BTreeMap<String, Refusal>,
    /// The survey that opening took, until something changes.
    pub fresh_survey: Option<Survey>,
}

impl<'a> Revision<'a> {
    pub fn new(snapshot: &'a Snapshot, config: &'a Config, outline: &'a InstructionFolders) -> Self {
        let (ledger, unopened, source_edits, emptied, archived, diagnostics, unportable, fresh_survey) =
            Default::default();
        let (snapshot, outline) = (Cow::Borrowed(snapshot), Cow::Borrowed(outline));
        Self {
            snapshot,
            config,
            outline,
            ledger,
            unopened,
            source_edits,
            emptied,
            archived,
            diagnostics,
            unportable,
            fresh_survey,
        }
    }

    pub fn note_source(&mut self, source: &Source) {
        let origin = || Origin {
            agent: source.agent.id.to_owned(),
            path: source.path.clone(),
            hash: source.hash.portable.clone(),
            ..Origin::default()
        };
        self.ledger.origins.entry(source.id.clone()).or_insert_with(origin);
    }

    /// Makes whatever a slot holds ours to replace or remove, and archives the file.
    pub fn take(&mut self, slot_path: SlotPath, record: Record) {
        let actual = Files::new(&self.snapshot).actual(&slot_path.0, &slot_path.1).ok().flatten();
        let (hash, meaning) = actual.map(|own| (hash::portable(&own.bytes), own.meaning())).unwrap_or_default();
        self.archived.insert(slot_path.0.clone());
        self.ledger
            .replace(slot_path, Record { hash, meaning, by_hand: None, parts: Vec::new(), expendable: true, ..record });
    }

    pub fn take_for(&mut self, source: &Source, agent: &str, slot_path: SlotPath) {
        self.note_source(source);
        let record =
            Record { id: source.id.clone(), agent: agent.to_owned(), path: slot_path.0.clone(), ..Record::default() };
        self.take(slot_path, record);
    }

    /// Every edit of a source ends here, so none can carry a credential into one.
    pub fn put_source(&mut self, real: &str, file: File) -> Result<(), Failure> {
        let present = self.snapshot.plain_file(real);
        let known = present.map_or(&[][..], |present| &present.bytes);
        if !self.config.allow_literal_secrets && secrets::has_more_than(&file.bytes, known) {
            return Err(Failure::action(format!(
                "this would copy a literal credential into {real}; use a variable in its place, or set allowLiteralSecrets"
            )));
        }
        self.put_file(real, file)
    }

    /// Replaces a file, and archives what it held.
    pub fn put_file(&mut self, real: &str, file: File) -> Result<(), Failure> {
        self.archived.extend((self.snapshot.plain_file(real) != Some(&file)).then(|| real.to_owned()));
        self.put_file_losslessly(real, file)
    }

    pub fn put_file_losslessly(&mut self, real: &str, file: File) -> Result<(), Failure> {
        if self.snapshot.plain_file(real) != Some(&file) {
            self.require_ours(real)?;
            self.source_edits.insert(real.to_owned(), Some(file.clone()));
            self.snapshot.to_mut().overlay(real, file);
        }
        Ok(())
    }

    pub fn delete_file(&mut self, real: &str) -> Result<(), Failure> {
        self.require_ours(real)?;
        self.archived.insert(real.to_owned());
        self.source_edits.insert(real.to_owned(), None);
        self.snapshot.to_mut().overlay_absence(real);
        Ok(())
    }

    pub fn require_ours(&mut self, real: &str) -> Result<(), Failure> {
        self.fresh_survey = None;
        if let Some(set) = self.snapshot.set_around(real).or_else(|| Some(self.snapshot.in_set(real)?.0)) {
            return Err(Failure::action(format!(
                "{real} belongs to {}, which is never written; make the change there",
                set.name
            )));
        }
        self.snapshot.other_repository(real).map_or(Ok(()), |folder| {
            Err(Failure::action(format!("{real} lies in {folder}, which is another repository; make the change there")))
        })
    }

    /// Writes what `claim` says into its file, creating that if need be.
    pub fn put_claim(&mut self, claim: &Claim) -> Result<(), Failure> {
        let real = Files::new(&self.snapshot).real(&claim.path);
        let present = self.snapshot.file(&real)?.cloned();
        let bytes = if claim.slot == Slot::Whole {
            claim.bytes.clone()
        } else {
            let saved = present.as_ref().map_or(Ok(claim.seed), |file| text::decode(&file.bytes));
            let edited = saved.and_then(|saved| {
                let mut document = Document::open(&real, &claim.slot, saved)?;
                document.get(&claim.slot)?;
                document.put(&claim.slot, Some(claim))?;
                document.finish(&[])
            });
            edited.in_file(&real)?.into()
        };
        let mode = match (claim.mode, present) {
            (Mode::Copied(mode), _) => mode,
            (_, Some(file)) => file.mode,
            (Mode::Private(limit), None) => limit & 0o666,
            (Mode::Keep, None) => 0o644,
        };
        self.put_file(&real, File { bytes, mode })
    }

    /// Edits a person's file, given to `edit` exactly as saved.
    pub fn edit(&mut self, real: &str, edit: impl FnOnce(&str) -> Result<String, SyntaxError>) -> Result<(), Failure> {
        let file =
            self.snapshot.file(real)?.cloned().ok_or_else(|| Failure::action(format!("{real} does not exist")))?;
        let edited = text::decode(&file.bytes).and_then(edit).in_file(real)?;
        self.put_source(real, File { bytes: edited.into(), ..file })
    }

    /// The same for an edit of clean text. The file keeps its line endings and byte-order mark.
    pub fn edit_clean(
        &mut self,
        real: &str,
        edit: impl FnOnce(&str) -> Result<String, SyntaxError>,
    ) -> Result<(), Failure> {
        self.edit(real, |saved| Ok(text::saved_like(saved, &edit(&text::clean(saved))?)))
    }

    /// Forgets the records, and takes off the labels and markers. A file in a folder takes the rest of that with it.
    pub fn hand_over(&mut self, slot_paths: &[SlotPath]) -> Result<(), Failure> {
        self.fresh_survey = None;
        let folder_of = |(real, slot): &SlotPath| Some(self.ledger.get(real, slot)?.folder.as_ref()?.path.clone());
        let folders: BTreeSet<String> = slot_paths.iter().filter_map(folder_of).collect();
        let in_folders = self.ledger.iter().filter(|(_, own)| own.folder.is_some() && folders.contains(own.target()));
        let mut by_file: BTreeMap<String, BTreeSet<Slot>> = BTreeMap::new();
        for (real, slot) in in_folders.map(|(slot_path, _)| slot_path).chain(slot_paths).cloned() {
            by_file.entry(real).or_default().insert(slot);
        }
        for (real, slots) in by_file {
            slots.iter().for_each(|slot| drop(self.ledger.records.remove(&(real.clone(), slot.clone()))));
            let Some(file) = self.snapshot.file(&real)?.cloned() else { continue };
            let Ok(saved) = text::decode(&file.bytes) else { continue };
            let mut sections =
                slots.iter().filter(|slot| matches!(slot, Slot::Section(_) | Slot::SectionInKey(..))).peekable();
            let freed = match sections.peek() {
                Some(first) => Document::open(&real, first, saved).and_then(|mut document| {
                    sections.try_for_each(|slot| document.unwrap(slot))?;
                    document.finish(&[])
                }),
                None if slots.contains(&Slot::Whole) => Ok(label::strip(saved).into_owned()),
                None => continue,
            };
            self.put_file_losslessly(&real, File { bytes: freed.in_file(&real)?.into(), ..file })?;
        }
        Ok(())
    }
}
