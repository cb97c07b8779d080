//! What a kind has to say to get one definition to every agent, and what it may look at.

use super::layout::Layout;
use super::mcp;
use super::naming::SlashNames;
use super::survey::Survey;
use crate::agents::Agent;
use crate::base::diagnostic::{Refusal, Remarks};
use crate::base::text;
use crate::edit::claim::{Claim, SlotPath};
use crate::lock::{Ledger, Record};
use crate::project::config::Config;
use crate::project::files::Files;

use super::hook::FoundCode;
use super::instructions::Written;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// What a translation may look at.
pub struct Context<'a> {
    pub files: &'a Files<'a>,
    pub config: &'a Config,
    pub ledger: &'a Ledger,
    pub survey: &'a Survey,
    /// Files that must not be created, by real path.
    pub unportable: BTreeMap<String, Refusal>,
    pub slash_names: SlashNames,
    /// Those of the MCP servers that every clone has.
    pub server_names: Vec<String>,
    /// Facts about a whole file, by its path, that each of its hooks or listed rules would otherwise work out again.
    pub empty_matchers: RefCell<BTreeMap<String, bool>>,
    pub hand_listings: RefCell<BTreeMap<String, Vec<String>>>,
    /// By the file's path, followed by the others that it may name.
    pub instruction_files: RefCell<BTreeMap<Vec<String>, Option<Rc<Written>>>>,
    pub found_code: FoundCode,
    /// By agent, the claims that are the same for each rule that our hook enforces there.
    pub policy_hooks: RefCell<BTreeMap<&'static str, Vec<Claim>>>,
    /// By source id, the paths on whose existence its links depend.
    pub link_ends: RefCell<BTreeMap<String, BTreeSet<String>>>,
    /// Chosen once the instructions have been translated, since it depends on them.
    pub layout: RefCell<Layout>,
    /// Whether a person's text in a claimed slot is a collision.
    pub minds_occupants: bool,
    /// Whether each copy is to be fit to become the source: a file in its agent's own folder.
    pub wants_sources: bool,
    pub hand_translations: BTreeMap<(&'a str, &'a str), Vec<(&'a SlotPath, &'a Record)>>,
}

/// A place where a definition is, or will be, for agents to load.
#[derive(Debug, Clone, PartialEq)]
pub struct Copy {
    pub path: String,
    pub form: CopyForm,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CopyForm {
    /// The source itself, perhaps through a link.
    Source,
    Translation,
    /// A marked section with the whole text.
    Section,
    /// An import of the source, or a line that says where it is.
    Reference,
}

pub struct Delivery {
    pub claims: Vec<Claim>,
    pub copy: Copy,
}

/// What differs by kind in getting one definition to every agent.
pub trait Route {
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

    /// What the agent needs inside an editor. Takes the copy that serves it elsewhere, and the earlier ones.
    fn editor_copies(&self, _: &Agent, _: &Copy, _: &[Copy]) -> Vec<Claim> {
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
pub struct Notes {
    pub remarks: Remarks,
    /// Parts of the definition, by id, that the agent does not get.
    pub refused_parts: Vec<(String, Refusal)>,
    pub collisions: Vec<Collision>,
}

#[derive(Clone)]
pub struct Collision {
    pub id: String,
    /// Indexes into the survey's sources.
    pub sources: Vec<usize>,
    /// Slots that the one source claims, and that a person filled.
    pub occupants: Vec<(&'static Agent, SlotPath)>,
    pub equivalent: bool,
}

impl Collision {
    pub fn with_occupants(
        id: String,
        source: usize,
        occupants: Vec<(&'static Agent, SlotPath)>,
        equivalent: bool,
    ) -> Self {
        Self { id, sources: vec![source], occupants, equivalent }
    }
}

impl<'a> Context<'a> {
    pub fn new(files: &'a Files<'a>, config: &'a Config, ledger: &'a Ledger, survey: &'a Survey) -> Self {
        let mut hand_translations: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (slot_path, record) in ledger.iter().filter(|(_, record)| record.by_hand.is_some()) {
            if !matches!(files.actual(&slot_path.0, &slot_path.1), Ok(None)) {
                hand_translations
                    .entry((record.id.as_str(), record.agent.as_str()))
                    .or_default()
                    .push((slot_path, record));
            }
        }
        let shared = survey.sources.iter().chain(&survey.outranked_servers).filter(|source| !source.is_private);
        let server_names = text::distinct(shared.flat_map(mcp::servers_of).map(|server| &server.name));
        let (unportable, empty_matchers, hand_listings, link_ends, layout) = Default::default();
        Self {
            files,
            config,
            ledger,
            survey,
            unportable,
            slash_names: SlashNames::of(survey.sources.iter()),
            server_names,
            empty_matchers,
            hand_listings,
            found_code: FoundCode::default(),
            instruction_files: RefCell::default(),
            policy_hooks: RefCell::default(),
            link_ends,
            layout,
            hand_translations,
            minds_occupants: true,
            wants_sources: false,
        }
    }

    /// For finding out what is ours: nothing that is there already gets in a translation's way.
    pub fn assuming_targets_are_ours(self) -> Self {
        let written_by_people = self.survey.sources.iter().filter(|source| source.label.is_none());
        Self { slash_names: SlashNames::of(written_by_people), minds_occupants: false, ..self }
    }

    pub fn for_new_sources(self) -> Self {
        Self { wants_sources: true, ..self }
    }
}
