//! `--resolve` on a source that is in no conflict: makes another agent's copy the source, as when a team leaves an agent.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use crate::agents::Agent;
use crate::base::diagnostic::Failure;
use crate::base::{glob, path, text};
use crate::edit::claim::{Claim, Slot, SlotPath};
use crate::kinds::revision::Revision;
use crate::kinds::route::Context;
use crate::kinds::source::{Form, Source};
use crate::kinds::survey::Survey;
use crate::kinds::{Definition, instructions, restrictions};
use crate::lock::is_untouched;
use crate::project::config::Config;
use crate::project::files::Files;
use crate::translate::{Draft, translate_alone};
use crate::wire::{Code, Diagnostic, Kind, Resolution};

impl Revision<'_> {
    /// False if `resolution` names no source that another agent has.
    pub fn rehome(&mut self, resolution: &Resolution) -> Result<bool, Failure> {
        let named = crate::agents::by_name(&resolution.keep);
        let Some(agent) = named.and_then(|own| self.snapshot.agent(own.id)) else { return Ok(false) };
        let is_chosen = |source: &Source| glob::matches_text(&resolution.id, &source.id) && source.agent != agent;
        self.move_sources(agent, &is_chosen, Some(resolution))
    }

    /// False if none is chosen. Only a source that `resolution` names is an error if it cannot move.
    pub fn move_sources(
        &mut self,
        agent: &'static Agent,
        is_chosen: &dyn Fn(&Source) -> bool,
        resolution: Option<&Resolution>,
    ) -> Result<bool, Failure> {
        let survey = self.survey();
        let config = Config { agents: vec![agent], always_emit: vec![agent], ..self.config.clone() };
        let files = Files::new(&self.snapshot);
        let context = Context::new(&files, &config, &self.ledger, &survey).for_new_sources();
        let chosen =
            survey.sources.iter().enumerate().filter(|(_, source)| is_chosen(source) && source.standard.is_none());
        let moves: Vec<_> = chosen
            .map(|(at, source)| (source, translate_alone(&context, at)))
            .map(|(source, draft)| (source, self.new_source(source, agent, &draft, &survey), draft.diagnostics))
            .collect();
        for (source, claims, said) in &moves {
            let claims = match claims {
                Ok(claims) => claims,
                Err(why) if resolution.is_some_and(|own| own.id == source.id) => {
                    return Err(Failure::action(format!("{} cannot move to {}: {why}", source.path, agent.name)));
                }
                Err(why) => {
                    let message = format!("stays where it is, since {why}");
                    self.diagnostics.push(Diagnostic::new(Code::Kept, &source.path, message).about(&source.id));
                    continue;
                }
            };
            // What its own agent would ignore in a skill is still in the text.
            let fields = |code| {
                text::distinct(
                    said.iter()
                        .filter(|own| own.code == code && source.kind != Kind::Skill)
                        .filter_map(|own| own.field.as_ref()),
                )
            };
            let (lifted, lost): (Vec<_>, Vec<_>) =
                fields(Code::LostField).into_iter().partition(|own| restrictions::is_one(own));
            let widened = Some((source.path.clone(), [fields(Code::WidenedField), lifted].concat()))
                .filter(|(_, own)| !own.is_empty());
            if resolution.is_some_and(|own| !self.may_lift(own, &source.id, widened.as_slice())) {
                continue;
            }
            for field in lost {
                let message = format!("has `{field}`, which its new source cannot hold; the old one is archived");
                self.diagnostics.push(Diagnostic::new(Code::Kept, &source.path, message).about(&source.id));
            }
            self.move_source(source, claims)?;
        }
        Ok(!moves.is_empty())
    }

    /// What has to be written for the agent to have the source, or why it cannot.
    fn new_source(&self, source: &Source, agent: &Agent, draft: &Draft, survey: &Survey) -> Result<Vec<Claim>, String> {
        let files = Files::new(&self.snapshot);
        match source.kind {
            Kind::Hook => {
                return Err(
                    "a hook's script expects what its own agent sends, so it has to be rewritten by hand".into()
                );
            }
            Kind::Permission => {
                return Err("to move a rule, add it to the other file and delete it from this one".into());
            }
            Kind::Skill
            | Kind::Subagent
            | Kind::Command
            | Kind::Rule
            | Kind::Mcp
            | Kind::Instructions
            | Kind::Ignore => {}
        }
        if instructions::are_blocks(&source.id) {
            return Err("its text stands between another tool's markers".to_owned());
        }
        if let Some(refused) = draft.dropped.iter().chain(&draft.pending).next() {
            return Err(refused.message.clone());
        }
        let is_twice = survey.sources.iter().filter(|other| other.id == source.id).count() > 1;
        if is_twice || !draft.collisions.is_empty() || !self.config.scanned.contains(&agent) {
            return Err(format!("it has a conflict, or {} is not among the agents", agent.id));
        }
        if files.is_redirected(&source.path, &source.path)
            || !source.aliases.is_empty()
            || self.snapshot.other_repository(&source.main_file(&source.real)).is_some()
        {
            return Err("it is shared through a link, or lies in another repository".to_owned());
        }
        let mut claims: Vec<Claim> = draft.wanted.values().map(|wanted| wanted.claim.clone()).collect();
        claims.retain(|claim| !claim.is_support && !path::is_within(&source.path, &claim.path));
        if let (Form::Prose, Ok(Definition::Instructions(own))) = (&source.form, &source.content) {
            let file = path::join(&own.folder, agent.instructions.file);
            let there = instructions::written_at(&self.snapshot, &file, std::slice::from_ref(&source.path));
            if own.imported_by.contains(&file) && there.is_some_and(|there| !there.text.is_empty()) {
                return Err(format!("{file} refers to it and has text of its own; join the two by hand"));
            }
            claims.retain(|claim| matches!(claim.slot, Slot::Section(_)) && claim.path == file);
            if claims.is_empty() && file != source.path && path::parent(&source.path) == own.folder {
                claims.push(Claim::text(file, Slot::Section(source.id.clone()), own.text.clone()));
            }
        }
        let is_at_home = |claim: &Claim| {
            let target = claim.folder.as_ref().map_or(&claim.path, |folder| &folder.path);
            agent.home(source.kind).is_none_or(|home| {
                matches!(claim.slot, Slot::Key(_)) || home.own.iter().any(|place| place.name_of(target).is_some())
            })
        };
        if claims.is_empty() || !claims.iter().all(is_at_home) {
            return Err(format!("{} has no place of its own for such a source", agent.name));
        }
        let is_ignored = |claim: &&Claim| !source.is_private && self.snapshot.is_private(&files.real(&claim.path));
        if let Some(ignored) = claims.iter().find(is_ignored) {
            return Err(format!("git ignores {}, so the team would lose it", ignored.path));
        }
        let is_edited = |claim: &&Claim| {
            let real = files.real(&claim.path);
            let both = self.ledger.get(&real, &claim.slot).zip(files.actual(&real, &claim.slot).ok().flatten());
            both.is_some_and(|(record, actual)| !is_untouched(record, &actual))
        };
        match claims.iter().find(is_edited) {
            Some(edited) => Err(format!("{} was edited; --adopt or --discard that first", edited.path)),
            None => Ok(claims),
        }
    }

    fn move_source(&mut self, source: &Source, claims: &[Claim]) -> Result<(), Failure> {
        let slot_paths: Vec<SlotPath> =
            claims.iter().map(|claim| (Files::new(&self.snapshot).real(&claim.path), claim.slot.clone())).collect();
        if let Ok(Definition::Instructions(own)) = &source.content {
            let mut referrers = claims.iter().filter(|claim| own.imported_by.contains(&claim.path));
            referrers.try_for_each(|claim| self.remove_reference(&claim.path))?;
        }
        claims.iter().try_for_each(|claim| self.put_claim(claim))?;
        self.hand_over(&slot_paths)?;
        if let Form::Prose = source.form {
            claims.iter().try_for_each(|claim| self.remove_import(&claim.path, &source.path))?;
        }
        self.give_up(source, source, false)
    }

    /// Takes the person's words out of a file that says nothing but where the text used to be.
    fn remove_reference(&mut self, file: &str) -> Result<(), Failure> {
        let real = Files::new(&self.snapshot).real(file);
        self.edit(&real, |saved| instructions::replace_text(saved, &instructions::read(saved, file, &[])?.text, ""))
    }

    pub fn remove_import(&mut self, importer: &str, imported: &str) -> Result<(), Failure> {
        let real = Files::new(&self.snapshot).real(importer);
        let lines = instructions::import_slots(importer, imported);
        lines.iter().for_each(|line| drop(self.ledger.records.remove(&(real.clone(), line.clone()))));
        if self.snapshot.file(&real)?.is_none() {
            return Ok(());
        }
        self.edit(&real, |saved| {
            let mut document = crate::edit::document::Document::open(&real, &lines[0], saved)?;
            lines.iter().try_for_each(|line| document.put(line, None))?;
            document.finish(&[])
        })
    }
}
