//! The ways out of a stop. Each only changes the ledger or edits a source; the ordinary pass then does the rest.

mod adopt;
mod carry_back;
mod eject;
mod hand_over;
mod handlers;
mod merges;
mod moves;
mod rebase;
mod rehome;
mod repair;
mod resolve;
mod restore;
mod servers;

use crate::claim::{Claim, Mode, Slot, Spot};
use crate::config::Config;
use crate::diagnostic::{Failure, InFile, Refusal};
use crate::edit::SyntaxError;
use crate::edit::document::Document;
use crate::lock::{self, Ledger, Origin, Record};
use crate::reconcile::Files;
use crate::scan::{self, Outline, Source, Survey};
use crate::snapshot::{File, Snapshot};
use crate::translate::{Context, Draft, translate};
use crate::wire::{Diagnostic, FailureCode, HandTranslation, Options};
use crate::{agents, hash, path, secrets, text};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// The project as the actions so far have left it.
pub struct Project<'a> {
    pub snapshot: Cow<'a, Snapshot>,
    pub config: &'a Config,
    pub outline: Cow<'a, Outline>,
    pub ledger: Ledger,
    pub source_edits: BTreeMap<String, Option<File>>,
    /// Files to save before anything replaces them.
    pub archived: BTreeSet<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// Files that cannot be written: in a read-only folder, or under a name that some system cannot hold.
    pub unportable: BTreeMap<String, Refusal>,
    /// The survey that opening took, until something changes.
    fresh_survey: Option<Survey>,
}

pub fn perform(project: &mut Project, options: &Options) -> Result<(), Failure> {
    project.open(options.repair_lock)?;
    if let Some(eject) = options.eject {
        return project.eject(eject);
    }
    options.restore.iter().try_for_each(|archive| project.restore(archive))?;
    options.record.iter().try_for_each(|translation| project.record(translation))?;
    options.adopt.iter().try_for_each(|path| project.adopt(&inside(path)?))?;
    options.discard.iter().try_for_each(|path| project.discard(&inside(path)?))?;
    project.resolve(&options.resolve, options.resolve_equivalent)
}

fn inside(typed: &str) -> Result<String, Failure> {
    path::parse(typed)
        .ok_or_else(|| Failure::new(FailureCode::Usage, format!("{typed:?} is not a path inside the project")))
}

impl<'a> Project<'a> {
    pub fn new(snapshot: &'a Snapshot, config: &'a Config, outline: &'a Outline) -> Self {
        let (ledger, source_edits, archived, diagnostics, unportable, fresh_survey) = Default::default();
        let (snapshot, outline) = (Cow::Borrowed(snapshot), Cow::Borrowed(outline));
        Self { snapshot, config, outline, ledger, source_edits, archived, diagnostics, unportable, fresh_survey }
    }

    /// Reads the records, and makes them follow what people and git have moved since.
    fn open(&mut self, repair: bool) -> Result<(), Failure> {
        match repair {
            true => self.salvage()?,
            false => self.ledger = lock::load(&Files::new(&self.snapshot))?,
        }
        self.ledger.follow_moved_sidecars(&self.snapshot);
        self.hand_over_shared_sections()?;
        self.hand_over_overwritten_copies()?;
        if repair {
            self.claim_what_translation_proves(&|_| true);
            self.take_strays();
        }
        let survey = self.survey();
        let has_changed = self.follow_moves(&survey);
        self.fresh_survey = (!has_changed).then_some(survey);
        Ok(())
    }

    pub fn survey(&mut self) -> Survey {
        if let Some(survey) = self.fresh_survey.take() {
            return survey;
        }
        let mut survey = scan::survey(&self.snapshot, &self.ledger, self.config, &self.outline);
        self.ledger.carry_over_ids(&survey.sources);
        self.ledger.retain(|(real, _), _| !survey.installed.holds(real));
        self.set_renamed_copies_aside(&mut survey);
        survey
    }

    fn draft(&self, survey: &Survey) -> Draft {
        translate(&Context::new(&Files::new(&self.snapshot), self.config, &self.ledger, survey))
    }

    fn record(&mut self, HandTranslation { id, agent, path }: &HandTranslation) -> Result<(), Failure> {
        let path = inside(path)?;
        let agent = agents::by_id(&agent.to_ascii_lowercase())
            .ok_or_else(|| Failure::new(FailureCode::Usage, format!("unknown agent {agent:?}")))?;
        let real = Files::new(&self.snapshot).real(&path);
        let survey = self.survey();
        let source = survey.sources.iter().find(|source| source.id == *id && source.real != real);
        let source = source
            .ok_or_else(|| Failure::action(format!("{id} has no source other than {path}; --json lists the ids")))?;
        if !self.snapshot.exists(&path) {
            return Err(Failure::action(format!("{path} does not exist; write the translation first, then record it")));
        }
        if path::is_within(&real, &source.real) {
            return Err(Failure::action(format!("{path} holds the source of {id}, so it cannot be its translation")));
        }
        self.note_source(source);
        self.ledger.record_by_hand(id, agent.id, &path, &Files::new(&self.snapshot));
        Ok(())
    }

    fn note_source(&mut self, source: &Source) {
        let origin = || Origin {
            agent: source.agent.id.to_owned(),
            path: source.path.clone(),
            hash: source.hash.portable.clone(),
            ..Origin::default()
        };
        self.ledger.origins.entry(source.id.clone()).or_insert_with(origin);
    }

    /// Makes whatever a slot holds ours to replace or remove, and archives the file.
    fn take(&mut self, spot: Spot, record: Record) {
        let actual = Files::new(&self.snapshot).actual(&spot.0, &spot.1).ok().flatten();
        let (hash, meaning) = actual.map(|own| (hash::portable(&own.bytes), own.meaning())).unwrap_or_default();
        self.archived.insert(spot.0.clone());
        self.ledger
            .replace(spot, Record { hash, meaning, by_hand: None, parts: Vec::new(), expendable: true, ..record });
    }

    fn take_for(&mut self, source: &Source, agent: &str, spot: Spot) {
        self.note_source(source);
        let record =
            Record { id: source.id.clone(), agent: agent.to_owned(), path: spot.0.clone(), ..Record::default() };
        self.take(spot, record);
    }

    /// Every edit of a source ends here, so none can carry a credential into one.
    fn put_source(&mut self, real: &str, file: File) -> Result<(), Failure> {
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
    fn put_file(&mut self, real: &str, file: File) -> Result<(), Failure> {
        self.archived.extend((self.snapshot.plain_file(real) != Some(&file)).then(|| real.to_owned()));
        self.put_file_losslessly(real, file)
    }

    fn put_file_losslessly(&mut self, real: &str, file: File) -> Result<(), Failure> {
        if self.snapshot.plain_file(real) != Some(&file) {
            self.require_ours(real)?;
            self.source_edits.insert(real.to_owned(), Some(file.clone()));
            self.snapshot.to_mut().overlay(real, file);
        }
        Ok(())
    }

    fn delete_file(&mut self, real: &str) -> Result<(), Failure> {
        self.require_ours(real)?;
        self.archived.insert(real.to_owned());
        self.source_edits.insert(real.to_owned(), None);
        self.snapshot.to_mut().overlay_absence(real);
        Ok(())
    }

    fn require_ours(&mut self, real: &str) -> Result<(), Failure> {
        self.fresh_survey = None;
        self.snapshot.other_repository(real).map_or(Ok(()), |folder| {
            Err(Failure::action(format!("{real} lies in {folder}, which is another repository; make the change there")))
        })
    }

    /// Writes what `claim` says into its file, creating that if need be.
    fn put_claim(&mut self, claim: &Claim) -> Result<(), Failure> {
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
            (Mode::Private, None) => 0o600,
            (Mode::Keep, None) => 0o644,
        };
        self.put_file(&real, File { bytes, mode })
    }

    /// Edits a person's file, given to `edit` exactly as saved.
    fn edit(&mut self, real: &str, edit: impl FnOnce(&str) -> Result<String, SyntaxError>) -> Result<(), Failure> {
        let file =
            self.snapshot.file(real)?.cloned().ok_or_else(|| Failure::action(format!("{real} does not exist")))?;
        let edited = text::decode(&file.bytes).and_then(edit).in_file(real)?;
        self.put_source(real, File { bytes: edited.into(), ..file })
    }

    /// The same for an edit of clean text. The file keeps its line endings and byte-order mark.
    fn edit_clean(
        &mut self,
        real: &str,
        edit: impl FnOnce(&str) -> Result<String, SyntaxError>,
    ) -> Result<(), Failure> {
        self.edit(real, |saved| Ok(text::saved_like(saved, &edit(&text::clean(saved))?)))
    }
}

fn whole(real: &str) -> Spot {
    (real.to_owned(), Slot::Whole)
}
