//! What becomes of a person's hook in an agent that runs its file with a payload of its own.

use super::script::Script;
use super::{Hook, TOOL_EVENTS};
use crate::agents::{Borrowed, Hooks, Matching, own_names};

const FILE_TOOLS: [&str; 3] = ["Read", "Edit", "Write"];
const SERVERS: &str = "mcp__";

/// Whether the agent needs a copy beside the source: for calls at which it does not run that, or to add Claude's
/// names for arguments. The runtime decides for each call.
pub fn needs_copy(hook: &Hook, guest: &Hooks) -> bool {
    let Some(borrowed) = guest.borrowed.filter(|_| hook.event.is_some_and(|event| TOOL_EVENTS.contains(&event))) else {
        return false;
    };
    let is_missed = hook.written_matcher.as_ref().is_some_and(|matcher| match borrowed.matching {
        Matching::OwnNames => true,
        Matching::BothNames | Matching::Aliased => {
            hook.may_take_servers() && (hook.tools.is_some() || matcher.contains("mcp"))
        }
        Matching::Renamed => {
            let is_renamed =
                |name: &str| name.starts_with("mcp__") || name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            !matcher.split('|').map(str::trim).all(is_renamed)
        }
        Matching::Ignored => false,
    });
    is_missed || (borrowed.sees_new_input && hook.is_guard() && (hook.tools.is_none() || names_files(hook)))
}

pub fn names_files(hook: &Hook) -> bool {
    hook.tools.iter().flatten().any(|tool| FILE_TOOLS.contains(&tool.as_str()))
}

/// Where an agent's own run of a hook sends what the script does not expect.
pub struct Misreading {
    /// The starts of Claude's names for the tools at which that happens.
    pub tools: Vec<&'static str>,
    /// What the script looks for at the first of them, and what it is sent.
    pub sought: &'static str,
    pub sent: &'static str,
    /// That shows in its code. Otherwise the code is hidden, and only may look for it.
    pub is_certain: bool,
}

impl Script {
    fn quotes(&self, name: &str) -> bool {
        self.has_between(name, &[("\"", "\""), ("'", "'")])
    }

    fn tests_for(&self, tool: &str) -> bool {
        self.has_word(tool) && (self.has_word("tool_name") || self.quotes(tool))
    }

    /// A name such as `exec` is also a word of the language.
    fn takes_tool(&self, own: &str) -> bool {
        self.quotes(own) || self.has_between(own, &[("|", ""), ("", "|")])
    }

    /// A key such as `path` is also the name of a module.
    fn takes_key(&self, own: &str) -> bool {
        let forms = ["input.", "input?.", "// .", "get(\"", "get('", "[\"", "['"];
        self.has_between(own, &forms.map(|start| (start, "")))
    }

    pub fn misreads(&self, hook: &Hook, guest: &Hooks) -> Option<Misreading> {
        let Borrowed { matching, sees_new_input, .. } = guest.borrowed?;
        // At a call that the matcher misses, our copy runs the script with Claude's payload.
        let is_run = |tool: &str| match (&hook.written_matcher, matching) {
            (None, _) => true,
            (Some(matcher), Matching::Renamed) => matcher.split('|').any(|name| name.trim().starts_with(tool)),
            (Some(matcher), Matching::Ignored | Matching::Aliased) => hook.tools.is_none() || matcher.contains(tool),
            (Some(_), Matching::BothNames) => {
                tool != SERVERS && hook.tools.as_ref().is_none_or(|tools| tools.iter().any(|own| own == tool))
            }
            (Some(_), Matching::OwnNames) => false,
        };
        // Each tool with what is sought and sent there, and whether the script shows that.
        let mut gaps = Vec::new();
        for &(tool, own) in guest.tools.iter().filter(|(tool, _)| matching != Matching::BothNames && is_run(tool)) {
            if own_names(guest.tools, tool).all(|own| own != tool) {
                let is_taken = || own_names(guest.tools, tool).any(|own| self.takes_tool(own));
                gaps.push((tool, tool, own, self.tests_for(tool) && !is_taken()));
            }
        }
        let server = guest.dialect.mcp_tools.first().filter(|form| !form.starts_with(SERVERS) && is_run(SERVERS));
        gaps.extend(server.map(|form| (SERVERS, SERVERS, *form, self.has_between(SERVERS, &[("", "")]))));
        let is_restored = sees_new_input && hook.is_guard();
        for tool in FILE_TOOLS.into_iter().filter(|tool| !is_restored && is_run(tool)) {
            let rows = guest.dialect.arguments.iter().filter(|row| row.0.split(' ').any(|own| own == tool));
            // The first row for an argument has the name that is sent.
            let sent = |claude| rows.clone().find(|row| row.1 == claude).filter(|row| row.2 != claude);
            for &(_, claude, own) in ["file_path", "new_string"].into_iter().filter_map(sent) {
                gaps.push((tool, claude, own, self.has_word(claude) && !self.takes_key(own)));
            }
        }
        // Only a guard is worth a second run that may be needless.
        gaps.retain(|&(.., is_certain)| is_certain || (self.is_hidden && hook.is_guard()));
        let &(_, sought, sent, is_certain) = gaps.iter().find(|gap| gap.3).or(gaps.first())?;
        let mut tools: Vec<_> = gaps.iter().map(|gap| gap.0).collect();
        tools.dedup();
        Some(Misreading { tools, sought, sent, is_certain })
    }
}
