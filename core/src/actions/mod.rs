//! The ways out of a stop. Each only changes the ledger or edits a source; the ordinary pass then does the rest.

mod adopt;
mod carry_back;
mod handlers;
mod repair;
mod resolve;
mod sections;
mod servers;

use crate::claim::{Slot, Spot};
use crate::config::Config;
use crate::diagnostic::{Failure, InFile, Refusal};
use crate::edit::SyntaxError;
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
    pub outline: &'a Outline,
    pub ledger: Ledger,
    pub source_edits: BTreeMap<String, File>,
    /// Files to save before anything replaces them.
    pub archived: BTreeSet<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// Files that an earlier pass would have created under a name that some system cannot hold.
    pub unportable: BTreeMap<String, Refusal>,
}

pub fn perform(project: &mut Project, options: &Options) -> Result<(), Failure> {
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
    pub fn open(
        snapshot: &'a Snapshot,
        config: &'a Config,
        outline: &'a Outline,
        repair: bool,
    ) -> Result<Self, Failure> {
        let files = Files::new(snapshot);
        let mut project = Self {
            snapshot: Cow::Borrowed(snapshot),
            config,
            outline,
            ledger: Ledger::default(),
            source_edits: BTreeMap::new(),
            archived: BTreeSet::new(),
            diagnostics: Vec::new(),
            unportable: BTreeMap::new(),
        };
        match lock::load(&files) {
            Ok(ledger) => project.ledger = ledger,
            Err(_) if repair => {
                project.ledger = lock::salvage(&files);
                project.archived.insert(files.real(lock::PATH));
            }
            Err(failure) => return Err(failure),
        }
        project.ledger.follow_moved_sidecars(snapshot);
        project.hand_over_shared_sections()?;
        if repair {
            project.claim_what_translation_proves();
        }
        Ok(project)
    }

    pub fn survey(&mut self) -> Survey {
        let survey = scan::survey(&self.snapshot, &self.ledger, self.config, self.outline);
        self.ledger.carry_over_ids(&survey.sources);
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
        let hash = actual.map(|actual| hash::portable(&actual.bytes)).unwrap_or_default();
        self.archived.insert(spot.0.clone());
        self.ledger.replace(spot, Record { hash, by_hand: None, parts: Vec::new(), expendable: true, ..record });
    }

    fn take_for(&mut self, source: &Source, agent: &str, spot: Spot) {
        self.note_source(source);
        let record =
            Record { id: source.id.clone(), agent: agent.to_owned(), path: spot.0.clone(), ..Record::default() };
        self.take(spot, record);
    }

    /// Every edit of a source ends here, so none can carry a credential into one.
    fn put_file(&mut self, real: &str, file: File) -> Result<(), Failure> {
        let present = self.snapshot.plain_file(real);
        let known = present.map_or(&[][..], |present| &present.bytes);
        if !self.config.allow_literal_secrets && secrets::has_more_than(&file.bytes, known) {
            return Err(Failure::action(format!(
                "this would copy a literal credential into {real}; use a variable in its place, or set allowLiteralSecrets"
            )));
        }
        if present != Some(&file) {
            self.archived.insert(real.to_owned());
            self.source_edits.insert(real.to_owned(), file.clone());
            self.snapshot.to_mut().overlay(real, file);
        }
        Ok(())
    }

    /// Edits a person's file, given to `edit` exactly as saved.
    fn edit(&mut self, real: &str, edit: impl FnOnce(&str) -> Result<String, SyntaxError>) -> Result<(), Failure> {
        let file =
            self.snapshot.file(real)?.cloned().ok_or_else(|| Failure::action(format!("{real} does not exist")))?;
        let edited = text::decode(&file.bytes).and_then(edit).in_file(real)?;
        self.put_file(real, File { bytes: edited.into(), ..file })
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
