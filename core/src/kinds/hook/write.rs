use super::line::{command_line, direct_line, is_line_break, line_for_windows};
use super::options::{Options, Role};
use super::plugin::plugin;
use super::{Hook, TOOL_EVENTS, runtime};
use crate::agents::{HookLayout, Hooks, Shell, own_names};
use crate::base::diagnostic::{Refusal, Remarks};
use crate::base::{Fields, text};
use crate::edit::claim::{Claim, Policy, Slot};
use crate::edit::json;
use crate::kinds::route::Context;
use crate::kinds::scalars;
use crate::kinds::sheet::fields;
use crate::wire::{Code, Reason};
use serde_json::json;

/// For a hook of which neither agent says how long it may take.
const TIMEOUT_SECONDS: u64 = 60;

/// An agent's format, and for targets that go into a shared file, which one and how.
pub struct Destination<'a> {
    pub format: &'static Hooks,
    pub file: &'static str,
    /// Whether the events are under the key `hooks`.
    pub is_wrapped: bool,
    /// Whether another of the project's agents runs that file too.
    pub has_guests: bool,
    /// Whether the agent runs the source too.
    pub is_beside: bool,
    /// The tools at which the script misreads that run, with commas between them.
    pub misread: String,
    pub server_names: &'a [String],
    /// The events in the file, as they are spelt there. An agent with two spellings refuses a file that has both.
    pub present_events: Vec<&'static str>,
}

impl<'a> Destination<'a> {
    /// `unwrapped` is what the agent's file of that kind holds, if it exists.
    pub fn new(format: &'static Hooks, unwrapped: Option<&Fields>) -> Self {
        let (file, is_wrapped) = match format.unwrapped.filter(|_| unwrapped.is_some() || format.files.is_empty()) {
            Some(file) => (file, unwrapped.is_some_and(|root| root.contains_key("hooks"))),
            None => (format.files.first().copied().unwrap_or_default(), true),
        };
        let is_present = |name: &&str| {
            unwrapped.is_some_and(|root| root.get("hooks").map_or(root.get(*name), |own| own.get(*name)).is_some())
        };
        let present_events = format.events.iter().map(|pair| pair.1).filter(is_present).collect();
        let (has_guests, is_beside, misread) = Default::default();
        Self { format, file, is_wrapped, present_events, has_guests, is_beside, misread, server_names: &[] }
    }

    pub fn in_project(context: &'a Context, format: &'static Hooks) -> Self {
        let own = Self::new(format, format.unwrapped.and_then(|file| parsed(context, file)).as_ref());
        let mut borrowed = context.config.agents.iter().filter_map(|agent| agent.hooks?.borrowed);
        Self { has_guests: borrowed.any(|other| other.file == own.file), server_names: &context.server_names, ..own }
    }
}

/// What the file holds, if it exists.
pub fn parsed(context: &Context, path: &str) -> Option<Fields> {
    let file = context.files.snapshot.file(path).ok()??;
    Some(text::decode(&file.bytes).and_then(json::parse).unwrap_or_default())
}

/// The calls at which a copy starts.
pub struct Reach {
    pub matcher: Option<String>,
    pub takes_servers: bool,
}

/// A hook's copy, and then the files that it needs.
pub fn write(
    hook: &Hook,
    id: &str,
    author: &Hooks,
    to: &Destination,
    remarks: &mut Remarks,
) -> Result<Vec<Claim>, Refusal> {
    let format = to.format;
    if !hook.enabled {
        return Err(Refusal::new(Reason::Disabled, "it is switched off"));
    }
    let events = hook.event.and_then(|event| Some((event, own_names(format.events, event).next()?)));
    let (event, own_event) =
        events.ok_or_else(|| Refusal::unsupported(format!("this agent has no event like {}", hook.written_event)))?;
    let command = hook
        .command
        .as_ref()
        .ok_or_else(|| Refusal::unsupported("only hooks that run a shell command can be carried over"))?;
    let is_tool_event = TOOL_EVENTS.contains(&event);
    if !is_tool_event && hook.condition().is_some() {
        return Err(Refusal::new(Reason::Disabled, "it has an `if`, so at this event it never runs"));
    }
    let matcher =
        if is_tool_event { tool_matcher(hook, format, remarks)? } else { other_matcher(hook, format, remarks) };
    if format.cannot_block.contains(&event) && !author.cannot_block.contains(&event) {
        remarks.widened("block", &format!("has no effect at {own_event}: the hook runs, but cannot stop anything"));
    }

    let shorter_here = |seconds: &u64| format.default_timeout_seconds.is_none_or(|own| own < *seconds);
    let timeout = hook.timeout_seconds.or(author.default_timeout_seconds.filter(shorter_here));
    let timeout = timeout.or(format.default_timeout_seconds.is_none().then_some(TIMEOUT_SECONDS));
    let timeout_seconds = timeout.or(format.default_timeout_seconds).unwrap_or(TIMEOUT_SECONDS);
    let role =
        Role { id, event, timeout_seconds, is_guard: hook.is_guard(), is_beside: to.is_beside, misread: &to.misread };
    let options = Options::new(&role, format, Some((hook, command)));
    let reach = Reach { matcher, takes_servers: is_tool_event && hook.may_take_servers() };
    let servers = runtime::server_list(format, to.server_names).filter(|_| reach.takes_servers);
    let is_direct = needs_no_conversion(hook, to);
    let mut claims = copies(&role, &options, to, reach, (timeout, carried_fields(hook, format, remarks)), is_direct);
    if !is_direct || format.launch.windows_key.is_some() || format.launch.shell == Shell::PosixOrElsePwsh {
        claims.extend(runtime::runtime(format, Some(author)));
        claims.extend(hook.condition().map(|_| runtime::evaluator()).into_iter().chain(servers));
    }
    Ok(claims)
}

/// Then the copy runs the author's command itself. A guard always needs the runtime, which holds it to its timeout.
fn needs_no_conversion(hook: &Hook, to: &Destination) -> bool {
    let is_alike = match hook.event {
        Some("PostToolUse") => hook.tools.as_deref().is_some_and(|tools| tools == ["Bash"]),
        event => event.is_some_and(|event| !TOOL_EVENTS.contains(&event)),
    };
    let is_plain = !hook.is_guard() && hook.condition().is_none() && !hook.command.iter().any(|it| it.contains("{{"));
    // Only the runtime can tell which project a personal hook is run for.
    let is_plain = is_plain && !to.format.is_personal;
    let has_lines = hook.command.iter().any(|it| it.contains(is_line_break));
    let is_plain = is_plain && !(has_lines && to.format.launch.shell == Shell::PosixOrElsePwsh);
    is_alike && is_plain && hook.dialect.is_like_claudes && to.format.dialect.is_like_claudes && !to.has_guests
}

fn carried_fields(hook: &Hook, format: &Hooks, remarks: &mut Remarks) -> Fields {
    let mut carried = Fields::new();
    for (key, value) in hook.other.iter().filter(|(key, _)| *key != "if" || hook.condition().is_none()) {
        if let Err(expected) = scalars::read(key, value) {
            remarks.say(Code::Ambiguous, Some(key), format!("`{key}` must be {expected}, so the copy goes without it"));
        } else if format.fields.contains(&key.as_str()) {
            carried.insert(key.clone(), value.clone());
        } else {
            remarks.lost(key);
        }
    }
    carried
}

/// What starts the runtime at its event, and at the agent's own event for servers' tools if it has one.
pub fn copies(
    role: &Role,
    options: &Options,
    to: &Destination,
    reach: Reach,
    (timeout, carried): (Option<u64>, Fields),
    is_direct: bool,
) -> Vec<Claim> {
    let (format, id) = (to.format, role.id);
    let spellings = || own_names(format.events, role.event);
    let present = spellings().filter(|own| to.present_events.contains(own)).last();
    let own_event = present.or_else(|| spellings().next()).unwrap_or(role.event);
    // An agent may take a personal hook and a project's of the same name for one.
    let scope = if format.is_personal { "user-" } else { "" };
    let name = format!("cross-pollinate-{scope}{}", id.split_once(':').map_or(id, |(_, name)| name).replace('/', "-"));
    if let (HookLayout::Plugin, Some(folder)) = (format.layout, format.folder) {
        let claim = Claim::file(format!("{folder}/{name}.js"), plugin(options, folder, own_event));
        return vec![Claim { policy: Policy::SelfEvident, ..claim }];
    }
    let line = if is_direct { direct_line(options, to) } else { command_line(options, to) };
    let mut handler = fields([("type", "command".into()), (format.command_key, line.into())]);
    let added = [
        format.launch.windows_key.map(|key| (key, line_for_windows(options, to).into())),
        // They have copies of their own, and PowerShell could not read the usual line.
        format.launch.guests_windows_key.filter(|_| to.has_guests).map(|key| (key, "exit 0".into())),
        timeout.map(|seconds| (format.timeout_key, format.timeout_unit.write(seconds).into())),
        format.strict.filter(|_| role.is_guard).map(|(key, value)| (key, value.into())),
    ];
    handler.extend(added.into_iter().flatten().map(|(key, value)| (key.to_owned(), value)).chain(carried));

    let is_tool_event = TOOL_EVENTS.contains(&role.event);
    let for_servers = format.tool_events.iter().filter(|own| reach.takes_servers && own.event == role.event);
    let for_servers = for_servers.filter(|own| own.tools.iter().all(|tool| tool.starts_with("mcp__")));
    let events = [(own_event, reach.matcher.clone())].into_iter().chain(for_servers.map(|own| (own.name, None)));
    let names = || (name.clone(), format!("--id={id} "));
    events.map(|(event, matcher)| placed(handler.clone(), (event, is_tool_event), matcher, names(), to)).collect()
}

/// A handler in its agent's layout. It gets `name` where hooks have names, and is found by `tag` in a list.
pub fn placed(
    handler: Fields,
    (own_event, is_tool_event): (&str, bool),
    matcher: Option<String>,
    (name, tag): (String, String),
    to: &Destination,
) -> Claim {
    let format = to.format;
    if format.layout == HookLayout::Listed {
        let pattern = matcher.map(|names| format!("re:{names}"));
        let mut element = fields([("name", name.into()), ("type", own_event.into()), ("match", pattern.into())]);
        element.extend(handler.into_iter().filter(|(key, _)| key != "type"));
        let claim = Claim::value(to.file, Slot::Item(vec!["hooks".to_owned()], tag), element.into());
        return Claim { policy: Policy::SelfEvident, ..claim };
    }
    let is_grouped = format.layout == HookLayout::Grouped || (format.layout == HookLayout::Named && is_tool_event);
    let mut element = fields([("matcher", matcher.into())]);
    element.extend(if is_grouped { fields([("hooks", json!([handler]))]) } else { handler });
    let list = to.is_wrapped.then_some("hooks").into_iter().chain([own_event]).map(str::to_owned).collect();
    let claim = match (format.folder, format.layout) {
        (Some(folder), _) => Claim::file(
            format!("{folder}/{name}.json"),
            json::pretty(&json!({ "version": 1, "hooks": { own_event: [element] } })),
        ),
        (_, HookLayout::Named) => Claim::value(to.file, Slot::Key(vec![name]), json!({ own_event: [element] })),
        _ => Claim::value(to.file, Slot::Item(list, tag), element.into()),
    };
    let seed = if format.layout == HookLayout::Flat { "{\n  \"version\": 1\n}\n" } else { "" };
    Claim { seed, policy: Policy::SelfEvident, ..claim }
}

/// Narrows the calls that start the runtime. `None` starts it for all, and leaves the choice to it.
fn tool_matcher(hook: &Hook, format: &Hooks, remarks: &mut Remarks) -> Result<Option<String>, Refusal> {
    let Some(tools) = &hook.tools else { return Ok(None) };
    if format.tools.is_empty() {
        return Ok(Some(tools.join("|")));
    }
    if tools.iter().any(|tool| tool.starts_with("mcp__")) {
        return Ok(None);
    }
    let mut names: Vec<&str> = Vec::new();
    for tool in tools {
        if own_names(format.tools, tool).next().is_none() {
            remarks.lost_because("matcher", &format!("names {tool}, which this agent's hooks never see"));
        }
        let is_known = own_names(format.tools, tool).next().is_some();
        let own = own_names(format.tools, tool).chain(own_names(format.dialect.more_tools, tool).filter(|_| is_known));
        names.extend(own.filter(|name| !names.contains(name)).collect::<Vec<_>>());
    }
    let unseen = || Refusal::unsupported(format!("this agent's hooks never see a tool like {}", tools.join(" or ")));
    Some(names.join("|")).filter(|matcher| !matcher.is_empty()).map(Some).ok_or_else(unseen)
}

/// At other events a matcher tests values that only agents like Claude share.
fn other_matcher(hook: &Hook, format: &Hooks, remarks: &mut Remarks) -> Option<String> {
    let matcher = hook.written_matcher.clone()?;
    let shares_values = hook.dialect.is_like_claudes && format.dialect.is_like_claudes;
    if !shares_values {
        remarks.widened("matcher", "has no equivalent at this event, so the hook runs every time");
    }
    shares_values.then_some(matcher)
}
