//! From sources to claims: gives each definition and agent exactly one outcome.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod collisions;
mod fanout;
mod imports;
mod labels;
mod layout;
mod namesakes;

use crate::agents::Agent;
use crate::base::diagnostic::Refusal;
use crate::edit::claim::SlotPath;
use crate::kinds::instructions::route::RootReaders;
use crate::kinds::layout::{Apart, RuleSections};
use crate::kinds::route::{Collision, Context, Route};
use crate::kinds::source::Source;
use crate::kinds::{Definition, command, hook, ignore, instructions, mcp, permission, rule, skill, subagent};
use crate::reconcile::Wanted;
use crate::wire::{Diagnostic, Duplicate, Kind, Native, Reason, Renamed, Untranslated};
use std::collections::{BTreeMap, BTreeSet};

/// The slots through which an agent gets a source, which is an index into the survey's.
pub struct Delivered {
    pub source: usize,
    pub agent: &'static Agent,
    /// Where the agent finds it.
    pub path: String,
    pub slot_paths: Vec<SlotPath>,
    /// Those that it needs too, and that are recorded under an earlier agent.
    #[cfg_attr(not(feature = "inspect"), expect(dead_code, reason = "only status and explain ask"))]
    pub shared_slots: Vec<SlotPath>,
}

/// Everything that translation decides, before it is compared with the project.
#[derive(Default)]
pub struct Draft {
    pub wanted: BTreeMap<SlotPath, Wanted>,
    pub delivered: Vec<Delivered>,
    pub native: Vec<Native>,
    pub pending: Vec<Untranslated>,
    pub dropped: Vec<Untranslated>,
    pub collisions: Vec<Collision>,
    pub duplicates: Vec<Duplicate>,
    pub diagnostics: Vec<Diagnostic>,
    pub readers: RootReaders,
    /// Ids whose targets stay as they are, for every agent.
    pub frozen: BTreeSet<String>,
    /// Ids and agents whose copies are removed all the same, since they would hide what a person wrote.
    pub withdrawn: BTreeSet<(String, &'static str)>,
    /// Slots in which a person's private text stands in for a copy, each with its source and agent.
    pub overridden: Vec<(usize, &'static Agent, SlotPath)>,
}

pub fn translate(context: &Context) -> Draft {
    translate_among(context, &mut |_, _| {})
}

/// `catch_up` adds what is remembered of the settled sources below a rank, so that the lists keep their order.
pub fn translate_among(context: &Context, catch_up: &mut dyn FnMut(usize, &mut Draft)) -> Draft {
    let sources = &context.survey.sources;
    let held = held_back(context);
    let mut order: Vec<usize> = (0..sources.len()).filter(|at| !held.frozen.contains(&sources[*at].id)).collect();
    // Private sources go last, so that they take nothing that other clones give to a shared one.
    order.sort_by_key(|at| sources[*at].is_private);
    // Instructions go first, since they decide who reads which root file. Real skills keep their names.
    let first: Vec<usize> = order.extract_if(.., |at| sources[*at].kind == Kind::Instructions).collect();
    let with_instructions = |context: &Context| {
        let mut draft = Draft {
            collisions: held.collisions.clone(),
            frozen: held.frozen.clone(),
            withdrawn: held.withdrawn.clone(),
            pending: held.pending.clone(),
            dropped: held.dropped.clone(),
            ..Draft::default()
        };
        first.iter().for_each(|at| translate_source(context, *at, &RootReaders::new(), &mut draft));
        draft.readers = instructions::route::root_readers(context, &draft.wanted);
        draft
    };
    let mut draft = layout::choose(context, &with_instructions);
    let readers = std::mem::take(&mut draft.readers);
    for at in order {
        catch_up(if sources[at].is_private { usize::MAX } else { sources[at].rank }, &mut draft);
        translate_source(context, at, &readers, &mut draft);
    }
    catch_up(usize::MAX, &mut draft);
    draft.readers = readers;
    draft.delivered.sort_by_key(|delivered| delivered.source);
    mcp::route::report_outranked_servers(context, &mut draft.diagnostics);
    draft
}

/// A draft with only the definitions that are in conflict before any is translated.
fn held_back(context: &Context) -> Draft {
    let mut draft = Draft { collisions: collisions::among_sources(context), ..Draft::default() };
    draft.frozen.extend(draft.collisions.iter().map(|collision| collision.id.clone()));
    namesakes::hold_back(context, &mut draft);
    draft
}

/// What one source would give if it were the only one.
pub fn translate_alone(context: &Context, at: usize) -> Draft {
    let mut draft = Draft::default();
    if let Some(route) = route(context, &context.survey.sources[at], &Default::default()) {
        fanout::Fanout::new(context, at).run(route.as_ref(), &mut draft);
    }
    draft
}

fn translate_source(context: &Context, at: usize, readers: &RootReaders, draft: &mut Draft) {
    let source = &context.survey.sources[at];
    let unread_origin = context
        .ledger
        .origins
        .get(&source.id)
        .filter(|origin| origin.path != source.path && context.survey.is_unread_at(&origin.path))
        // The project's own definition wins, whatever the set says.
        .filter(|origin| !origin.is_standard() || source.standard.is_some());
    let renamed = context.survey.renamed.iter().find(|renamed| renamed.logical_id == source.id);
    let refusal = match (route(context, source, readers), unread_origin, &source.content) {
        _ if let Some(Renamed { copy, to, .. }) = renamed => {
            Refusal::new(Reason::RenamedCopy, format!("its copy was renamed to {copy}; rename the source to {to} too"))
        }
        (_, Some(origin), _) => Refusal::new(
            Reason::BrokenSource,
            format!("its source {} cannot be read", context.files.snapshot.shown(&origin.path)),
        ),
        (Some(route), ..) => return fanout::Fanout::new(context, at).run(route.as_ref(), draft),
        (None, _, content) => content.clone().err().unwrap_or_else(|| Refusal::unsupported("it cannot be translated")),
    };
    if refusal.needs_a_person() {
        draft.frozen.insert(source.id.clone());
    }
    for agent in &context.config.agents {
        draft.refuse(&source.id, source, agent, refusal.clone());
    }
}

fn route<'a>(context: &'a Context, source: &'a Source, readers: &'a RootReaders) -> Option<Box<dyn Route + 'a>> {
    Some(match source.content.as_ref().ok()? {
        Definition::Skill(skill) => Box::new(skill::route::SkillRoute { context, source, skill }),
        Definition::Subagent(subagent) => Box::new(subagent::route::SubagentRoute::new(context, source, subagent)),
        Definition::Command(command) => Box::new(command::route::CommandRoute { context, source, command }),
        Definition::Rule(rule) if !source.package.is_empty() => {
            Box::new(rule::package::PackageRuleRoute { context, source, rule, readers })
        }
        Definition::Rule(rule) => {
            // Most agents read AGENTS.md, so a rule for only some goes through their own channels.
            let sections =
                if source.only.is_some() { RuleSections::None } else { context.layout.borrow().rules.clone() };
            Box::new(rule::route::RuleRoute { context, source, rule, readers, sections })
        }
        Definition::Mcp(mcp) => Box::new(mcp::route::McpRoute { context, source, mcp }),
        Definition::Hook(hook) => Box::new(hook::route::HookRoute::new(context, source, hook)),
        Definition::Ignore(patterns) => Box::new(ignore::route::IgnoreRoute { context, source, patterns }),
        Definition::Permission(permission) => {
            Box::new(permission::route::PermissionRoute { context, source, permission })
        }
        Definition::Instructions(instructions) => {
            let plain = instructions::route::InstructionsRoute { context, source, instructions };
            let stays_out = source.only.is_some() || context.routes_around_credential(source);
            match context.layout.borrow().apart.get(&source.id).or(stays_out.then_some(&Apart::Cut)) {
                Some(why) => Box::new(rule::apart::ApartRoute::new(plain, *why, readers)),
                None => Box::new(plain),
            }
        }
    })
}

impl Draft {
    fn refuse(&mut self, id: &str, source: &Source, agent: &Agent, refusal: Refusal) {
        let list = if refusal.needs_a_person() { &mut self.pending } else { &mut self.dropped };
        let (from, to) = (source.agent.id.to_owned(), agent.id.to_owned());
        list.push(Untranslated {
            logical_id: id.to_owned(),
            kind: source.kind,
            from,
            to,
            reason: refusal.reason,
            message: refusal.message,
        });
    }
}
