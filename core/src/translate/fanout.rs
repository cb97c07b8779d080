//! Takes one definition to each agent in the harness, along the route for its kind.

use super::{Delivered, Draft, labels};
use crate::agents::Agent;
use crate::base::diagnostic::{Refusal, Remark, Remarks};
use crate::base::path;
use crate::edit::claim::{Claim, Mode, Policy, SUPPORT_FOLDER, Slot, SlotPath};
use crate::kinds::links::imports;
use crate::kinds::links::needs::Needs;
use crate::kinds::package;
use crate::kinds::route::{Collision, Context, Copy, CopyForm, Delivery, Notes, Route};
use crate::kinds::source::Source;
use crate::kinds::{audience, credentials};
use crate::project::git;
use crate::reconcile::{Verdict, Wanted, judge};
use crate::wire::{Code, Diagnostic, Duplicate, Kind, Native, Reason};
use std::collections::BTreeSet;

type Claims = Vec<(SlotPath, Claim)>;

enum Outcome {
    /// Its own claims, and the slots that an earlier agent has claimed for it.
    Emit(Claims, Vec<SlotPath>),
    ByHand(Vec<SlotPath>),
    Native,
    Refused(Refusal),
}

struct Decision {
    agent: &'static Agent,
    outcome: Outcome,
    /// Where the agent finds it.
    path: String,
    notes: Notes,
}

pub struct Fanout<'a> {
    context: &'a Context<'a>,
    at: usize,
    source: &'a Source,
    needs: Needs<'a>,
    kept_files: Vec<Claim>,
    may_spread_credential: bool,
    copies: Vec<Copy>,
    decisions: Vec<Decision>,
    problems: Vec<Diagnostic>,
    occupied: Vec<(&'static Agent, SlotPath)>,
    overridden: Vec<(usize, &'static Agent, SlotPath)>,
}

impl<'a> Fanout<'a> {
    pub fn new(context: &'a Context<'a>, at: usize) -> Self {
        let source = &context.survey.sources[at];
        // No agent reads a set itself.
        let in_project = source.paths().filter(|_| source.standard.is_none());
        let copies = in_project.map(|path| Copy { path: path.clone(), form: CopyForm::Source }).collect();
        let (decisions, problems, occupied, overridden) = Default::default();
        Self {
            context,
            at,
            source,
            needs: Needs::of(context, source),
            kept_files: context.claims_for_kept_files(source),
            may_spread_credential: context.config.may_spread_credential(source),
            copies,
            decisions,
            problems,
            occupied,
            overridden,
        }
    }

    pub fn run(mut self, route: &dyn Route, draft: &mut Draft) {
        self.copies.extend(route.existing());
        let harness = &self.context.config.agents;
        let mut agents = harness.clone();
        // A set's author goes first, since its copy then takes the source's part.
        let waits = |agent: &Agent| !(agent == self.source.agent && self.context.is_copied_for_author(self.source));
        agents.sort_by_key(|agent| {
            (!self.source.is_for(agent), self.by_hand(agent).is_none(), waits(agent), route.borrows(agent))
        });
        for agent in agents {
            let mut notes = Notes::default();
            let (outcome, path) = self.decide(route, agent, &mut notes, draft).unwrap_or_else(|refusal| {
                notes.remarks = Remarks::default();
                (Outcome::Refused(refusal), String::new())
            });
            self.decisions.push(Decision { agent, outcome, path, notes });
        }
        draft.diagnostics.append(&mut self.problems);
        draft.overridden.append(&mut self.overridden);
        if !self.occupied.is_empty() {
            draft.frozen.insert(self.source.id.clone());
            draft.collisions.push(Collision::with_occupants(self.source.id.clone(), self.at, self.occupied, false));
            return;
        }
        self.decisions.sort_by_key(|decision| harness.iter().position(|agent| *agent == decision.agent));
        let parts = self.decisions.iter_mut().flat_map(|decision| decision.notes.collisions.drain(..));
        draft.collisions.extend(Collision::merge(parts.map(|part| Collision { sources: vec![self.at], ..part })));
        for decision in std::mem::take(&mut self.decisions) {
            self.report_duplicates(route, decision.agent, draft);
            self.commit(decision, draft);
        }
    }

    fn by_hand(&self, agent: &Agent) -> Option<&'a [(&'a SlotPath, &'a crate::lock::Record)]> {
        self.context.hand_translations.get(&(self.source.id.as_str(), agent.id)).map(Vec::as_slice)
    }

    fn decide(
        &mut self,
        route: &dyn Route,
        agent: &'static Agent,
        notes: &mut Notes,
        draft: &Draft,
    ) -> Result<(Outcome, String), Refusal> {
        if let Some(records @ [(_, first), ..]) = self.by_hand(agent) {
            let path = first.target().to_owned();
            self.copies.push(Copy { path: path.clone(), form: CopyForm::Translation });
            if first
                .by_hand
                .as_ref()
                .is_some_and(|translated| !translated.is_empty() && !self.source.has_hash(translated))
            {
                let message = format!(
                    "its source changed after {path} was written by hand; update that file and --record it again"
                );
                return Err(Refusal::new(Reason::SourceChanged, message));
            }
            return Ok((Outcome::ByHand(records.iter().map(|(slot_path, _)| (*slot_path).clone()).collect()), path));
        }
        let is_author = agent == self.source.agent && self.source.standard.is_none() && route.serves_author();
        if let Some(only) = self.source.only.as_ref().filter(|only| !only.contains(&agent)) {
            let shown = self
                .copies
                .iter()
                .find(|copy| is_author || audience::is_shown_to(self.context, agent, self.source, route, copy));
            let Copy { path, .. } = shown.ok_or_else(|| {
                audience::skipped_by(self.source, agent).unwrap_or_else(|| audience::restricted_to(only))
            })?;
            notes.remarks.widened("only", &audience::shown_anyway(path, self.source.paths().any(|own| own == path)));
            return Ok((Outcome::Native, path.clone()));
        }
        let config = self.context.config;
        let wants_own = config.always_emit.contains(&agent)
            && ![Kind::Hook, Kind::Permission].contains(&self.source.kind)
            && agent != self.source.agent;
        let serving = self
            .copies
            .iter()
            .find(|copy| {
                (route.is_served(agent, copy) || self.source.has_twin_for(agent, &copy.path))
                    && package::finds(self.context, agent, self.source, copy)
            })
            .cloned();
        let serving = serving.or_else(|| is_author.then(|| self.copies[0].clone()));
        let (mut claims, copy) = match serving {
            Some(copy) if !wants_own => (Vec::new(), copy),
            serving => match (self.deliver(route, agent, notes), serving) {
                (Ok(delivery), Some(copy)) if self.is_source(&delivery.copy) => (Vec::new(), copy),
                (Ok(delivery), _) => (delivery.claims, delivery.copy),
                (Err(_), Some(copy)) => (Vec::new(), copy),
                (Err(refusal), None) => return Err(refusal),
            },
        };
        if config.excludes_path(&copy.path) {
            return Err(Refusal::new(Reason::Excluded, format!("{} is excluded", copy.path)));
        }
        let mut extras = route.extras(agent);
        extras.extend(route.editor_copies(agent, &copy, &self.copies));
        extras.extend(self.needs.meet(agent, &copy, &mut notes.remarks));
        extras.extend(self.context.needed_files(self.source, claims.iter().chain(&extras)));
        extras.extend(self.kept_files.iter().cloned());
        extras.retain(|extra| claims.iter().all(|claim| (&claim.path, &claim.slot) != (&extra.path, &extra.slot)));
        extras.retain(|claim| !config.excludes_path(&claim.path) && self.check_is_ours_to_write(claim, draft).is_ok());
        // A copy would not work without the files that come with it.
        extras.iter().filter(|_| !claims.is_empty()).try_for_each(|claim| self.check_credentials(claim))?;
        extras.retain(|claim| !claims.is_empty() || self.check_credentials(claim).is_ok());
        extras.iter_mut().for_each(|claim| labels::add(claim, self.source));
        claims.iter().try_for_each(|claim| self.check_is_ours_to_write(claim, draft))?;
        claims.splice(0..0, extras);
        let overridden = self.overridden.len();
        let (claims, shared) = self.admit(agent, claims, draft)?;
        if self.overridden.len() > overridden {
            let message =
                format!("{0} is ignored by git and holds a person's own version; --discard {0} replaces it", copy.path);
            // Other clones have a copy there, and the other agents must get the same here.
            self.copies.push(copy);
            return Err(Refusal::new(Reason::Private, message));
        }
        if self.context.survey.skipped_settings.contains(copy.path.as_str()) && copy.form != CopyForm::Source {
            let message = format!(
                "has a comment or a trailing comma, so {} skips all of it, with the rules and hooks copied there; \
                 remove that",
                agent.name
            );
            self.problems.push(Diagnostic::new(Code::InvalidFile, &copy.path, message));
        }
        route.inspect(agent, &copy, &mut notes.remarks);
        package::inspect(agent, self.source, &copy, &mut notes.remarks);
        if copy.form != CopyForm::Source {
            notes.remarks.0.extend(self.source.remarks.0.iter().filter(|remark| remark.is_about_a_loss()).cloned());
        }
        let path = copy.path.clone();
        if !self.copies.contains(&copy) {
            self.copies.push(copy);
        }
        Ok((if claims.is_empty() { Outcome::Native } else { Outcome::Emit(claims, shared) }, path))
    }

    fn deliver(&self, route: &dyn Route, agent: &'static Agent, notes: &mut Notes) -> Result<Delivery, Refusal> {
        let as_written = self.context.copy_for_author(self.source, agent);
        if let Some(delivery) = as_written.filter(|own| route.is_served(agent, &own.copy)) {
            return self.finish(delivery);
        }
        if self.source.standard.is_none() || agent != self.source.agent {
            audience::check_is_for_all(self.source)?;
        }
        if let Some(gap) = agent.gap(self.source.kind) {
            return Err(Refusal::new(gap.reason, gap.why));
        }
        let delivery = route.deliver(agent, &self.copies, notes)?;
        package::check(self.context, agent, self.source, &delivery.copy)?;
        self.finish(delivery)
    }

    fn finish(&self, delivery: Delivery) -> Result<Delivery, Refusal> {
        delivery.claims.iter().try_for_each(|claim| self.check_credentials(claim))?;
        Ok(labels::finish(delivery, self.source))
    }

    fn check_credentials(&self, claim: &Claim) -> Result<(), Refusal> {
        if self.may_spread_credential {
            credentials::check(claim, self.source, self.context.files.snapshot)
        } else {
            Ok(())
        }
    }

    /// Refuses a place that is another's, or that would bring private text into git.
    fn check_is_ours_to_write(&self, claim: &Claim, draft: &Draft) -> Result<(), Refusal> {
        let Context { files, survey, .. } = self.context;
        let real = files.real(&claim.path);
        let target = claim.folder.as_ref().map_or(&claim.path, |folder| &folder.path);
        if let Some(folder) = files.snapshot.other_repository(&real) {
            return Err(Refusal::new(
                Reason::OtherRepository,
                format!("its place lies in {folder}, which is another repository"),
            ));
        }
        if let Some(set) = files.snapshot.set_around(&real) {
            return Err(Refusal::new(
                Reason::Installed,
                format!("its place lies in {}, which is never written", set.name),
            ));
        }
        if survey.installed.holds(&real) {
            return Err(Refusal::new(
                Reason::Installed,
                format!("{target} was installed by Lisa, so it is left alone"),
            ));
        }
        if survey.installed.may_hold(&real) {
            return Err(Refusal::new(
                Reason::BlockedTarget,
                format!("{target} may belong to Lisa, whose .lisa-managed.json is broken; fix that file"),
            ));
        }
        let is_there_anyway = || claim.is_support && draft.wanted.contains_key(&(real.clone(), claim.slot.clone()));
        if !self.source.is_private || files.snapshot.is_private(&real) || is_there_anyway() {
            return Ok(());
        }
        let message = match claim.slot != Slot::Whole && files.snapshot.exists(&real) {
            true => format!("git ignores it, so its text is kept out of {target}, which git does not ignore"),
            false => format!(
                "git ignores it; to get a copy, add the line {} to .gitignore, or to .git/info/exclude for you alone",
                git::pattern_for(&files.real(target))
            ),
        };
        Err(Refusal::new(Reason::Private, message))
    }

    /// No one may read a copy who may not read its text where that was written.
    fn keep_private(&self, claim: &mut Claim) {
        let snapshot = self.context.files.snapshot;
        let mode_of = |at: &str| snapshot.file(at).ok().flatten().map_or(0o777, |file| file.mode);
        if path::is_within(SUPPORT_FOLDER, &claim.path) || self.source.standard.is_some() {
            return;
        }
        let main = mode_of(&self.source.main_file(&self.source.real));
        let mode = main & imports::file_in(&claim.slot).map_or(main, mode_of);
        if mode & 0o004 == 0 {
            let limit = if mode & 0o040 == 0 { 0o700 } else { 0o770 & (mode | 0o710) };
            claim.mode =
                if let Mode::Copied(own) = claim.mode { Mode::Copied(own & limit) } else { Mode::Private(limit) };
        }
    }

    fn is_source(&self, copy: &Copy) -> bool {
        self.source.paths().any(|path| *path == copy.path) && copy.form == CopyForm::Translation
    }

    /// The claims that no earlier agent made for this definition, and the slots of the others, if all can be met.
    fn admit(
        &mut self,
        agent: &'static Agent,
        claims: Vec<Claim>,
        draft: &Draft,
    ) -> Result<(Claims, Vec<SlotPath>), Refusal> {
        let Context { files, ledger, .. } = self.context;
        let (mut admitted, mut shared) = (Vec::new(), Vec::new());
        let made: BTreeSet<&SlotPath> = (self.decisions.iter().filter(|_| !claims.is_empty()))
            .flat_map(|decision| if let Outcome::Emit(made, _) = &decision.outcome { &made[..] } else { &[] })
            .map(|(slot_path, _)| slot_path)
            .collect();
        for mut claim in claims {
            self.keep_private(&mut claim);
            let slot_path = (files.real(&claim.path), claim.slot.clone());
            if made.contains(&slot_path) {
                shared.push(slot_path);
                continue;
            }
            if let Some(refusal) = self.context.unportable.get(&slot_path.0) {
                return Err(refusal.clone());
            }
            let target = claim.folder.as_ref().map_or(&claim.path, |folder| &folder.path);
            let record = ledger.get(&slot_path.0, &slot_path.1);
            let rival =
                draft.wanted.get(&slot_path).filter(|_| !claim.is_support).and_then(|wanted| wanted.owners.first());
            let hand_rival = record.filter(|_| self.context.minds_occupants).filter(|record| {
                record.by_hand.is_some() && record.id != self.source.id && files.snapshot.exists(&slot_path.0)
            });
            if let Some(other) = rival.map(|owner| &owner.0).or(hand_rival.map(|record| &record.id)) {
                return Err(Refusal::new(
                    Reason::NameTaken,
                    format!("{target} is taken by {other}; rename one of them"),
                ));
            }
            let actual = files.writable(ledger, target, &claim.path, &slot_path).map_err(|problem| {
                let refusal = Refusal::new(Reason::BlockedTarget, problem.sentence());
                self.problems.push(*problem);
                refusal
            })?;
            // A person who adds one file to both a skill and its copy has not made the copy theirs.
            if record.is_none()
                && (crate::edit::label::source_in(&claim.bytes).is_some()
                    || (claim.folder.is_some()
                        && ledger.owns(&path::join(&files.real(target), crate::agents::MANIFEST))))
            {
                claim.policy = Policy::SelfEvident;
            }
            let is_occupied = record.is_none() && judge(Some(&claim), None, actual.as_ref()) == Verdict::Occupied;
            let is_overridden = || !self.source.is_private && files.snapshot.is_private(&slot_path.0);
            match is_occupied && self.context.minds_occupants {
                true if is_overridden() => self.overridden.push((self.at, agent, slot_path.clone())),
                true => self.occupied.push((agent, slot_path.clone())),
                false => {}
            }
            admitted.push((slot_path, claim));
        }
        Ok((admitted, shared))
    }

    fn report_duplicates(&self, route: &dyn Route, agent: &Agent, draft: &mut Draft) {
        let found = self.copies.iter().filter(|copy| package::finds(self.context, agent, self.source, copy));
        let doubled: Vec<(&Copy, &str)> = found.filter_map(|copy| Some((copy, route.doubles(agent, copy)?))).collect();
        if let [_, .., (_, last_cure)] = doubled[..] {
            // A section has the simplest cure.
            let cure =
                doubled.iter().find(|(copy, _)| copy.form == CopyForm::Section).map_or(last_cure, |(_, cure)| cure);
            let cure = if self.source.has_twins { "install it again for fewer agents" } else { cure };
            let paths = doubled.iter().map(|(copy, _)| copy.path.clone()).collect();
            draft.duplicates.push(Duplicate {
                logical_id: self.source.id.clone(),
                agent: agent.id.to_owned(),
                paths,
                cure: cure.to_owned(),
            });
        }
    }

    fn commit(&self, Decision { agent, outcome, path, notes }: Decision, draft: &mut Draft) {
        let source = self.source;
        let about_source = source
            .remarks
            .0
            .iter()
            .filter(|remark| !remark.is_about_a_loss() && self.context.config.agents[0] == agent);
        let said = notes
            .remarks
            .0
            .into_iter()
            .map(|remark| (remark, Some(agent)))
            .chain(about_source.map(|remark| (remark.clone(), None)));
        for (Remark { code, field, message }, agent) in said {
            let diagnostic = Diagnostic {
                field,
                agent: agent.map(|agent| agent.id.to_owned()),
                ..Diagnostic::new(code, source.shown(), message)
            };
            draft.diagnostics.push(diagnostic.about(&source.id));
        }
        for (id, refusal) in notes.refused_parts {
            draft.refuse(&id, source, agent, refusal);
        }
        match outcome {
            Outcome::Refused(refusal) => draft.refuse(&source.id, source, agent, refusal),
            Outcome::Native => {
                let (from, to) = (source.agent.id.to_owned(), agent.id.to_owned());
                draft.native.push(Native { logical_id: source.id.clone(), kind: source.kind, from, to, path });
            }
            Outcome::ByHand(slot_paths) => {
                draft.delivered.push(Delivered { source: self.at, agent, path, slot_paths, shared_slots: Vec::new() })
            }
            Outcome::Emit(claims, shared_slots) => {
                let slot_paths = claims.iter().map(|(slot_path, _)| slot_path.clone()).collect();
                for (slot_path, claim) in claims {
                    draft
                        .wanted
                        .entry(slot_path)
                        .or_insert(Wanted { claim, owners: Vec::new() })
                        .owners
                        .push((source.id.clone(), agent.id));
                }
                draft.delivered.push(Delivered { source: self.at, agent, path, slot_paths, shared_slots });
            }
        }
    }
}

impl Remark {
    fn is_about_a_loss(&self) -> bool {
        matches!(self.code, Code::LostField | Code::WidenedField)
    }
}
