//! A folder for each kind of definition, with its IR, scan, codec, route, comparison and carry-back. The files here are
//! what the kinds share. They match over the kinds without a wildcard, so a new one fails to compile until each decides.

pub mod audience;
pub mod carry_back;
pub mod command;
pub mod credentials;
mod entries;
pub mod hook;
pub mod ignore;
pub mod installed;
mod installers;
pub mod instructions;
pub mod layout;
pub mod links;
pub mod mcp;
pub mod naming;
pub mod package;
pub mod permission;
pub mod restrictions;
pub mod revision;
pub mod route;
pub mod rule;
mod scalars;
pub mod sheet;
pub mod sheet_scan;
pub mod skill;
pub mod source;
pub mod standards;
pub mod subagent;
pub mod survey;
#[cfg(test)]
mod tests;
pub mod unread;

use command::Command;
use hook::Hook;
use instructions::Instructions;
use mcp::Mcp;
use permission::Permission;
use rule::Rule;
use skill::Skill;
use subagent::Subagent;

/// A definition in Claude's terms, plus what Claude cannot say. Every translation passes through this.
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
    Permission(Permission),
}
