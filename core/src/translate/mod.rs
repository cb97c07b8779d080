//! From sources to claims: gives each definition and agent exactly one outcome.

mod collisions;
mod commands;
mod fanout;
mod hooks;
mod ignore;
mod inlet;
mod instructions;
mod labels;
mod mcp;
pub mod restrictions;
mod rules;
mod skills;
mod subagents;

pub use collisions::Collision;
pub use mcp::servers_of;

use crate::agents::Agent;
use crate::claim::{Claim, Spot};
use crate::config::Config;
use crate::diagnostic::{Refusal, Remarks};
use crate::ir::Definition;
use crate::lock::{Ledger, Record};
use crate::reconcile::Files;
use crate::scan::{Source, Survey};
use crate::wire::{Diagnostic, Duplicate, Kind, Native, Reason, Renamed, Untranslated};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// A claim, and the definitions and agents that it is recorded under.
pub struct Wanted {
    pub claim: Claim,
    pub owners: Vec<(String, &'static str)>,
}

/// The slots through which an agent gets a source, which is an index into the survey's.
pub struct Delivered {
    pub source: usize,
    pub agent: &'static Agent,
    /// Where the agent finds it.
    #[cfg_attr(not(feature = "inspect"), expect(dead_code, reason = "only editors show it"))]
    pub path: String,
    pub spots: Vec<Spot>,
}

/// Everything that translation decides, before it is compared with the project.
#[derive(Default)]
pub struct Draft {
    pub wanted: BTreeMap<Spot, Wanted>,
    pub delivered: Vec<Delivered>,
    pub native: Vec<Native>,
    pub pending: Vec<Untranslated>,
    pub dropped: Vec<Untranslated>,
    pub collisions: Vec<Collision>,
    pub duplicates: Vec<Duplicate>,
    pub diagnostics: Vec<Diagnostic>,
    /// Ids whose targets stay as they are, for every agent.
    pub frozen: BTreeSet<String>,
    /// Slots in which a person's private text stands in for a copy, each with its source and agent.
    pub overridden: Vec<(usize, &'static Agent, Spot)>,
}

/// What a translation may look at.
pub struct Context<'a> {
    pub files: &'a Files<'a>,
    pub config: &'a Config,
    pub ledger: &'a Ledger,
    pub survey: &'a Survey,
    /// Files that must not be created, by real path.
    pub unportable: BTreeMap<String, Refusal>,
    skill_names: BTreeSet<String>,
    /// Facts about a whole file, by its path, that each of its hooks or listed rules would otherwise work out again.
    empty_matchers: RefCell<BTreeMap<String, bool>>,
    hand_listings: RefCell<BTreeMap<String, Vec<String>>>,
    /// Whether a person's text in a claimed slot is a collision.
    minds_occupants: bool,
    /// Whether each copy is to be fit to become the source: a file in its agent's own folder.
    wants_sources: bool,
    hand_translations: BTreeMap<(&'a str, &'a str), Vec<(&'a Spot, &'a Record)>>,
}

/// A place where a definition is, or will be, for agents to load.
#[derive(Debug, Clone, PartialEq)]
struct Copy {
    path: String,
    form: CopyForm,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum CopyForm {
    /// The source itself, perhaps through a link.
    Source,
    Translation,
    /// A marked section with the whole text.
    Section,
    /// An import of the source, or a line that says where it is.
    Reference,
}

struct Delivery {
    claims: Vec<Claim>,
    copy: Copy,
}

/// What differs by kind in getting one definition to every agent.
trait Route {
    /// How many of other agents' places this one reads. Those that read fewer go first, so others can use their copy.
    fn borrows(&self, agent: &Agent) -> usize;
    /// Whether `copy` is all that the agent needs.
    fn is_served(&self, agent: &Agent, copy: &Copy) -> bool;
    fn deliver(&self, agent: &'static Agent, copies: &[Copy], notes: &mut Notes) -> Result<Delivery, Refusal>;

    /// Whether the agent that it was written for goes on loading the source itself.
    fn serves_author(&self) -> bool {
        true
    }

    /// Copies that exist beside the source and its links.
    fn existing(&self) -> Vec<Copy> {
        Vec::new()
    }

    /// Claims made for an agent even if it is served.
    fn extras(&self, _: &Agent) -> Vec<Claim> {
        Vec::new()
    }

    /// Says what the agent will ignore or refuse in a copy that serves it.
    fn inspect(&self, _: &Agent, _: &Copy, _: &mut Remarks) {}

    /// The cure, if the agent would load `copy` on top of any other that it loads.
    fn doubles(&self, _: &Agent, _: &Copy) -> Option<&'static str> {
        None
    }
}

/// What one delivery has to say.
#[derive(Default)]
struct Notes {
    remarks: Remarks,
    /// Parts of the definition, by id, that the agent does not get.
    refused_parts: Vec<(String, Refusal)>,
    collisions: Vec<Collision>,
}

impl<'a> Context<'a> {
    pub fn new(files: &'a Files<'a>, config: &'a Config, ledger: &'a Ledger, survey: &'a Survey) -> Self {
        let skills = survey.sources.iter().filter(|source| source.kind == Kind::Skill && !source.is_private);
        let mut hand_translations: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (spot, record) in ledger.iter().filter(|(_, record)| record.by_hand.is_some()) {
            if !matches!(files.actual(&spot.0, &spot.1), Ok(None)) {
                hand_translations.entry((record.id.as_str(), record.agent.as_str())).or_default().push((spot, record));
            }
        }
        let skill_names = skills.map(|source| source.name.replace('/', "-")).collect();
        let (unportable, empty_matchers, hand_listings) = Default::default();
        Self {
            files,
            config,
            ledger,
            survey,
            unportable,
            skill_names,
            empty_matchers,
            hand_listings,
            hand_translations,
            minds_occupants: true,
            wants_sources: false,
        }
    }

    /// For finding out what is ours: nothing that is there already gets in a translation's way.
    pub fn assuming_targets_are_ours(self) -> Self {
        Self { skill_names: BTreeSet::new(), minds_occupants: false, ..self }
    }

    pub fn for_new_sources(self) -> Self {
        Self { wants_sources: true, ..self }
    }
}

pub fn translate(context: &Context) -> Draft {
    let sources = &context.survey.sources;
    let mut draft = Draft { collisions: collisions::among_sources(context), ..Draft::default() };
    draft.frozen.extend(draft.collisions.iter().map(|collision| collision.id.clone()));
    // Instructions go first, since they decide who reads which root file. Real skills keep their names.
    let mut order: Vec<usize> = (0..sources.len()).filter(|at| !draft.frozen.contains(&sources[*at].id)).collect();
    // Private sources go last, so that they take nothing that other clones give to a shared one.
    order.sort_by_key(|at| (sources[*at].kind != Kind::Instructions, sources[*at].is_private));
    let readers = std::cell::OnceCell::new();
    for at in order {
        let is_instructions = sources[at].kind == Kind::Instructions;
        let readers = if is_instructions {
            &Default::default()
        } else {
            readers.get_or_init(|| instructions::root_readers(context, &draft))
        };
        translate_source(context, at, readers, &mut draft);
    }
    draft.delivered.sort_by_key(|delivered| delivered.source);
    mcp::report_bystanders(context, &mut draft);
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

fn translate_source(context: &Context, at: usize, readers: &instructions::RootReaders, draft: &mut Draft) {
    let source = &context.survey.sources[at];
    let unread_origin = context
        .ledger
        .origins
        .get(&source.id)
        .filter(|origin| origin.path != source.path && context.survey.is_blind_at(&origin.path));
    let renamed = context.survey.renamed.iter().find(|renamed| renamed.logical_id == source.id);
    let refusal = match (route(context, source, readers), unread_origin, &source.content) {
        _ if let Some(Renamed { copy, to, .. }) = renamed => {
            Refusal::new(Reason::RenamedCopy, format!("its copy was renamed to {copy}; rename the source to {to} too"))
        }
        (_, Some(origin), _) => {
            Refusal::new(Reason::BrokenSource, format!("its source {} cannot be read", origin.path))
        }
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

fn route<'a>(
    context: &'a Context,
    source: &'a Source,
    readers: &'a instructions::RootReaders,
) -> Option<Box<dyn Route + 'a>> {
    Some(match source.content.as_ref().ok()? {
        Definition::Skill(skill) => Box::new(skills::SkillRoute { source, skill }),
        Definition::Subagent(subagent) => Box::new(subagents::SubagentRoute { source, subagent }),
        Definition::Command(command) => Box::new(commands::CommandRoute { context, source, command }),
        Definition::Rule(rule) => Box::new(rules::RuleRoute { context, source, rule, readers }),
        Definition::Mcp(mcp) => Box::new(mcp::McpRoute { context, source, mcp }),
        Definition::Hook(hook) => Box::new(hooks::HookRoute { context, source, hook }),
        Definition::Ignore(patterns) => Box::new(ignore::IgnoreRoute { context, source, patterns }),
        Definition::Instructions(instructions) => {
            Box::new(instructions::InstructionsRoute { context, source, instructions })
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
