//! How much of the rules and instructions stands in `AGENTS.md`, which most agents load and some cut short.

use super::links::imports::Imports;
use crate::agents::Agent;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The most bytes that we make an agent load twice for the sake of one plain `AGENTS.md`.
pub const BUDGET: usize = 4096;

#[derive(Clone, Default)]
pub struct Layout {
    /// What the rules would add to `AGENTS.md` if all stood there.
    pub inline_rule_bytes: usize,
    /// The harness, and the agents that only sit this run out.
    pub audience: Vec<&'static Agent>,
    pub rules: RuleSections,
    /// The instructions that each agent gets through a channel of its own, by id.
    pub apart: BTreeMap<String, Apart>,
    /// What an agent loads as it starts would be past the budget.
    pub is_past_budget: bool,
    /// What the subfolders add to that would be.
    pub are_folders_past_budget: bool,
    /// What instructions and always-on rules import, by id.
    pub imports: BTreeMap<String, Imports>,
    /// What an `AGENTS.md` says for an imported file, by their two paths.
    pub import_sections: BTreeMap<(String, String), String>,
    /// The folders in which a new `AGENTS.md` would hide the instructions that are kept apart.
    pub uncovered: BTreeSet<String>,
    /// A line that leads to a package would push a person's text past an agent's limit.
    pub is_root_full: bool,
}

impl Layout {
    /// The folder whose `AGENTS.md` has the lines for a package's rules.
    pub fn folder_for_lines<'a>(&self, package: &'a str) -> &'a str {
        if self.uncovered.contains(package) { "" } else { package }
    }
}

/// What `AGENTS.md` says of the rules. Whatever it lacks, each agent gets through a channel of its own.
#[derive(Clone, Default, PartialEq, Hash)]
pub enum RuleSections {
    /// Each always-on rule, and a line for each other one.
    #[default]
    Whole,
    /// A line for each.
    Lines,
    /// One line for all, in the section of the rule `owner`.
    Summary { owner: String, line: String, fits: bool },
    /// Nothing, unless an agent has no other channel.
    None,
}

/// Why instructions are not copied into `AGENTS.md`.
#[derive(Clone, Copy, PartialEq)]
pub enum Apart {
    Doubled,
    Cut,
}

/// The bytes of a rule, which the memo keeps so that the layout is chosen without reading it.
/// All are zero for any other source, and for a rule that stays with its own agent.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct RuleSize {
    /// Nothing for a rule that is not always on.
    pub text: usize,
    pub line: usize,
}
