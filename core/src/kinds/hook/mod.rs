//! Hooks. A script expects its own agent's payload, so a copy runs it through the generated runtime.

mod borrowed;
mod carry_back;
mod compare;
mod line;
mod options;
mod original;
mod plugin;
mod policy;
mod read;
pub mod route;
mod runtime;
pub mod scan;
mod script;
mod shell;
mod write;

pub use line::command_in;
pub use original::{original, read_copy};
pub use policy::{POLICY_PATH, can_ask, policy_hook};
pub use read::{Handler, handlers};
pub use script::FoundCode;
#[cfg(test)]
pub use write::Destination;
pub use write::write;

use crate::agents::HookDialect;
use crate::base::Fields;

#[derive(Debug, Clone, PartialEq)]
pub struct Hook {
    /// Claude's name for the event, if it has one.
    pub event: Option<&'static str>,
    /// The event and the matcher as the author wrote them. The script expects that agent's payload.
    pub written_event: String,
    pub written_matcher: Option<String>,
    pub dialect: &'static HookDialect,
    /// Claude's names for the tools that the hook is limited to, if it names them plainly.
    pub tools: Option<Vec<String>>,
    /// A shell command. `None` for handlers of another type.
    pub command: Option<String>,
    pub timeout_seconds: Option<u64>,
    pub fail_closed: bool,
    pub enabled: bool,
    pub other: Fields,
}

pub const TOOL_EVENTS: [&str; 4] = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest"];

impl Hook {
    /// Whether it stands between the agent and an action, and so must block when it cannot be run.
    pub fn is_guard(&self) -> bool {
        let is_awaited = self.other.get("async") != Some(&true.into());
        let may_close = matches!(self.event, Some("UserPromptSubmit" | "PermissionRequest"));
        is_awaited && (self.event == Some("PreToolUse") || (self.fail_closed && may_close))
    }

    /// Claude's `if`: a permission rule that a call has to match.
    fn condition(&self) -> Option<&str> {
        self.other.get("if")?.as_str().filter(|rule| !rule.is_empty())
    }

    fn may_take_servers(&self) -> bool {
        self.tools.as_ref().is_none_or(|tools| tools.iter().any(|tool| tool.starts_with("mcp__")))
    }
}

fn is_plain(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:=".contains(c))
}

/// One word for a POSIX shell, whatever the text holds.
fn quote(text: &str) -> String {
    if is_plain(text) { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
