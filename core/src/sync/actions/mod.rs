//! The ways out of a stop. Each only changes the ledger or edits a source; the ordinary pass then does the rest.

mod adopt;
mod consolidate;
mod eject;
mod hand_over;
mod merges;
mod moves;
mod package_moves;
mod rebase;
mod rehome;
mod repair;
mod resolve;
mod restore;

use crate::base::diagnostic::Failure;
use crate::base::path;
use crate::kinds::revision::Revision;
use crate::kinds::route::Context;
use crate::kinds::survey::{self, Survey};
use crate::lock::{self};
use crate::project::files::Files;
use crate::translate::{Draft, translate};
use crate::wire::{FailureCode, HandTranslation, Options};

pub fn perform(project: &mut Revision, options: &Options) -> Result<(), Failure> {
    project.open(options.repair_lock)?;
    if let Some(eject) = options.eject {
        return project.eject(eject);
    }
    options.restore.iter().try_for_each(|archive| project.restore(archive))?;
    options.record.iter().try_for_each(|translation| project.record(translation))?;
    options.adopt.iter().try_for_each(|path| project.adopt(&inside(path)?))?;
    options.discard.iter().try_for_each(|path| project.discard(&inside(path)?))?;
    project.resolve(&options.resolve, options.resolve_equivalent)?;
    project.share_files_of_servers();
    if options.consolidate { project.consolidate() } else { Ok(()) }
}

fn inside(typed: &str) -> Result<String, Failure> {
    path::parse(typed)
        .ok_or_else(|| Failure::new(FailureCode::Usage, format!("{typed:?} is not a path inside the project")))
}

impl Revision<'_> {
    /// Reads the records, and makes them follow what people and git have moved since.
    fn open(&mut self, repair: bool) -> Result<(), Failure> {
        lock::refuse_newer(&self.snapshot)?;
        match repair {
            true => self.salvage()?,
            false => self.ledger = lock::load_except(self.unopened, &Files::new(&self.snapshot))?,
        }
        let has_no_records = self.ledger.records.is_empty();
        self.ledger.follow_moved_sidecars(&self.snapshot);
        self.follow_moved_servers();
        self.share_files_of_servers();
        self.yield_to_installers();
        self.hand_over_shared_sections()?;
        self.hand_over_text_kept_apart()?;
        self.hand_over_overwritten_copies()?;
        if repair {
            self.claim_what_translation_proves(&|_| true);
            self.take_strays();
            if has_no_records {
                self.recall_created_files();
            }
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
        let mut survey = survey::survey(&self.snapshot, &self.ledger, self.config, &self.outline);
        let at_root = survey.sources.iter().filter(|own| own.package.is_empty());
        self.ledger.carry_over_ids(at_root.map(|own| (own.id.as_str(), own.path.as_str())));
        let is_given_away = |at: &str| self.outline.other_projects.iter().any(|folder| path::is_within(folder, at));
        self.ledger.retain(|(real, _), record| !survey.installed.holds(real) && !is_given_away(&record.path));
        self.set_renamed_copies_aside(&mut survey);
        survey
    }

    fn draft(&self, survey: &Survey) -> Draft {
        translate(&Context::new(&Files::new(&self.snapshot), self.config, &self.ledger, survey))
    }

    fn record(&mut self, HandTranslation { id, agent, path }: &HandTranslation) -> Result<(), Failure> {
        let path = inside(path)?;
        let agent = crate::agents::by_name(agent)
            .and_then(|own| self.snapshot.agent(own.id))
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
}
