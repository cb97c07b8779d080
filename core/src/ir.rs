//! Definitions in Claude's terms, plus what Claude cannot say. Every translation passes through here.

use crate::agents::HookProtocol;
use crate::diagnostic::Refusal;
use crate::snapshot::File;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

pub type Fields = Map<String, Value>;

#[derive(Debug, Clone)]
pub enum Definition {
    Skill(Skill),
    Subagent(Subagent),
    Command(Command),
    Rule(Rule),
    Mcp(Mcp),
    Hook(Hook),
    Instructions(Instructions),
    /// Lines in gitignore syntax.
    Ignore(String),
}

#[derive(Debug, Clone)]
pub struct Skill {
    /// `SKILL.md` as every agent accepts it.
    pub manifest: String,
    pub fields: Fields,
    pub name: String,
    pub description: String,
    pub manual_only: bool,
    /// What is wrong with `SKILL.md` as it was written.
    pub flaws: Vec<Flaw>,
    /// Everything but `SKILL.md`, by path inside the folder.
    pub files: BTreeMap<String, File>,
}

/// Something that Claude accepts in a skill and another agent may not.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flaw {
    /// Invalid, or with a value of the wrong type, as in `argument-hint: [file]`.
    LooseYaml,
    NoName,
    NoDescription,
    ByteOrderMark,
    LinkedManifest,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Subagent {
    pub name: String,
    pub description: String,
    pub body: String,
    /// `None` allows every tool.
    pub tools: Option<Vec<String>>,
    pub disallowed_tools: Vec<String>,
    pub other: Fields,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    /// With Claude's placeholders.
    pub body: String,
    pub fields: Fields,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Rule {
    pub activation: Activation,
    pub description: Option<String>,
    /// With links as they would be written in the source file.
    pub body: String,
    pub other: Fields,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Activation {
    Always,
    Scoped(Vec<String>),
    OnRequest,
    Manual,
}

#[derive(Debug, Clone)]
pub struct Mcp {
    pub servers: Vec<Server>,
    /// The whole file, if it is of the kind that is copied whole.
    pub document: Option<Fields>,
}

#[derive(Debug, Clone)]
pub struct Server {
    pub name: String,
    /// With Claude's keys and variable references. Unknown keys are kept.
    pub fields: Fields,
    /// Why no other agent can have it.
    pub refusal: Option<Refusal>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hook {
    /// Claude's name for the event, if it has one.
    pub event: Option<&'static str>,
    /// The event and the matcher as the author wrote them. The script expects that agent's payload.
    pub written_event: String,
    pub written_matcher: Option<String>,
    pub protocol: HookProtocol,
    /// Claude's names for the tools that the hook is limited to, if it names them plainly.
    pub tools: Option<Vec<String>>,
    /// A shell command. `None` for handlers of another type.
    pub command: Option<String>,
    pub timeout_seconds: Option<u64>,
    pub fail_closed: bool,
    pub enabled: bool,
    pub other: Fields,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Instructions {
    /// The folder that they apply to.
    pub folder: String,
    pub text: String,
    /// Other instruction files of the folder that a person made import the source.
    pub imported_by: Vec<String>,
    /// Those of them that only point to it, in words.
    pub pointed_to_by: Vec<String>,
    /// It was written beside our copy of the folder's instructions, which an import of its file would load again.
    pub is_addition: bool,
}
