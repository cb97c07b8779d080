//! The runtime's arguments for one copy of a hook. `npm/src/guard/options.ts` reads them.

use super::{Hook, TOOL_EVENTS};
use crate::agents::Hooks;

const END: &str = "--";

/// The arguments as the runtime is to get them, before any quoting.
pub struct Options(pub Vec<String>);

/// What a copy is, beyond what its hook says.
pub struct Role<'a> {
    pub id: &'a str,
    /// Claude's name.
    pub event: &'a str,
    pub timeout_seconds: u64,
    pub is_guard: bool,
    /// The agent runs the source too.
    pub is_beside: bool,
    pub misread: &'a str,
}

impl Options {
    /// Without a hook and its command, the runtime enforces the policy file.
    pub fn new(role: &Role, format: &Hooks, script: Option<(&Hook, &str)>) -> Self {
        let hook = script.map(|(hook, _)| hook);
        let of_tools = hook.filter(|_| TOOL_EVENTS.contains(&role.event));
        let timeout = role.timeout_seconds.to_string();
        let values = [
            ("id", Some(role.id)),
            ("from", hook.map(|hook| hook.dialect.name)),
            ("to", Some(format.dialect.name)),
            ("event", Some(role.event)),
            ("as", hook.map(|hook| hook.written_event.as_str())),
            ("match", of_tools.and_then(|hook| hook.written_matcher.as_deref())),
            ("if", of_tools.and_then(Hook::condition)),
            ("misread", Some(role.misread).filter(|tools| role.is_beside && !tools.is_empty())),
            ("timeout", Some(timeout.as_str())),
        ];
        let flags = [
            ("--guard", role.is_guard),
            ("--fail-closed", hook.is_some_and(|hook| hook.fail_closed)),
            ("--beside", role.is_beside),
            ("--user", format.is_personal),
        ];
        let values = values.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
        let flags = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag);
        let command = script.into_iter().flat_map(|(_, command)| [END, command]);
        Self(values.chain(flags.chain(command).map(str::to_owned)).collect())
    }

    /// Each word as its start, which needs no quotes, and the text that follows.
    pub fn parts(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let flags = self.flags().iter().map(|flag| match flag.find('=') {
            Some(at) => (&flag[..=at], Some(&flag[at + 1..])),
            None => (flag.as_str(), None),
        });
        flags.chain(self.command().into_iter().flat_map(|command| [(END, None), ("", Some(command))]))
    }

    fn flags(&self) -> &[String] {
        self.0.split(|word| word == END).next().unwrap_or_default()
    }

    /// What follows `start` in the flag that begins with it.
    pub fn get(&self, start: &str) -> Option<&str> {
        self.flags().iter().find_map(|flag| flag.strip_prefix(start))
    }

    pub fn command(&self) -> Option<&str> {
        self.0.get(self.flags().len() + 1).map(String::as_str)
    }
}
