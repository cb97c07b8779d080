//! Hooks. A script expects its own agent's payload, so every copy runs it through one generated adapter.

mod line;
mod original;
mod read;
mod write;

pub use line::{command_in, scripts};
pub use original::{original, read_copy};
pub use read::{Handler, handlers};
pub use write::{Destination, write};

pub const TOOL_EVENTS: [&str; 4] = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest"];

/// One word for a POSIX shell, whatever the text holds.
fn quote(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:=".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
