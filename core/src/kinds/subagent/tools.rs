//! A subagent's tool limits, as near as each agent can say them.

use super::Subagent;
use super::tool_names::{ALL_SERVERS, base, covers, covers_joined, from_own, server_and_tool, server_tool, to_own};
use crate::agents::{Constant, Names, Subagents, ToolLimit, ToolList, claude_names};
use crate::base::diagnostic::Remarks;
use crate::base::{Fields, text};
use crate::kinds::sheet::{Sheet, as_list, as_text};
use serde_json::Value;

const READING: [&str; 5] = ["Read", "Grep", "Glob", "WebFetch", "WebSearch"];
const FEATURES: &str = "features";
const EVERY_TOOL: &str = "has no equivalent, so the subagent gets every tool";
const CHANGING: [&str; 3] = ["Bash", "Edit", "Write"];

impl From<Constant> for Value {
    fn from(constant: Constant) -> Self {
        match constant {
            Constant::Text(text) => text.into(),
            Constant::Flag(flag) => flag.into(),
        }
    }
}

/// Splits at the commas outside parentheses, as in `Bash(git add, git commit), Read`.
fn names(value: &Value) -> Vec<String> {
    let mut depth = 0_usize;
    let is_separator = |c| {
        depth = if c == ')' { depth.saturating_sub(1) } else { depth + usize::from(c == '(') };
        c == ',' && depth == 0
    };
    as_list(value)
        .join(",")
        .split(is_separator)
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

fn push_new(list: &mut Vec<String>, items: impl IntoIterator<Item = String>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

#[derive(Default)]
pub struct Limits {
    /// `None` unless they are listed.
    pub allowed: Option<Vec<String>>,
    pub denied: Vec<String>,
    /// Allowed, under a name that only the agent knows.
    pub unknown: Vec<String>,
}

/// Takes the limits out of `sheet`.
pub fn read(sheet: &mut Sheet, format: &Subagents, remarks: &mut Remarks) -> Limits {
    match format.limit {
        ToolLimit::AllowAndDeny => Limits {
            allowed: sheet.take("tools").map(|tools| names(&tools)).filter(|tools| *tools != ["*"]),
            denied: sheet.take("disallowedTools").map(|tools| names(&tools)).unwrap_or_default(),
            unknown: Vec::new(),
        },
        ToolLimit::ReadOnly(key, value, _, features) => {
            let is_on = |own: &Value| as_text(own).eq_ignore_ascii_case(&as_text(&value.into()));
            let setting = sheet.take(key);
            if setting.as_ref().is_some_and(|own| !is_on(own) && own != false) {
                remarks.lost(key);
            }
            let denied = read_features(sheet, features, remarks);
            let reading = READING.map(str::to_owned).into_iter().filter(|tool| !denied.contains(tool));
            match setting.filter(is_on) {
                Some(_) => Limits { allowed: Some(reading.collect()), ..Limits::default() },
                None => Limits { denied, ..Limits::default() },
            }
        }
        ToolLimit::List(list) => read_lists(sheet, list, format, remarks),
        ToolLimit::Permissions => read_permissions(sheet, format, remarks),
        ToolLimit::None => Limits::default(),
    }
}

/// The tools that are switched off.
fn read_features(sheet: &mut Sheet, features: Names, remarks: &mut Remarks) -> Vec<String> {
    let Some(Value::Object(flags)) = sheet.fields.get_mut(FEATURES) else { return Vec::new() };
    let mut denied = Vec::new();
    for (flag, tools) in features {
        if flags.get(*flag) != Some(&false.into()) {
            continue;
        }
        flags.shift_remove(*flag);
        // Such a flag is about some servers only.
        match server_and_tool(tools) {
            Some(_) => {
                remarks.lost_because(FEATURES, &format!("switches off `{flag}`, which other agents do not have"))
            }
            None => denied.extend(tools.split(' ').map(str::to_owned)),
        }
    }
    if flags.is_empty() {
        sheet.take(FEATURES);
    }
    denied
}

/// Switches off each feature that no allowed tool needs.
fn write_features(subagent: &Subagent, features: Names) -> Fields {
    let is_needed = |start: &str| match &subagent.tools {
        Some(tools) => tools.iter().any(|tool| tool.starts_with(start) && allows(subagent, tool)),
        None => allows(subagent, start),
    };
    let off = features.iter().filter(|(_, tools)| !tools.split(' ').any(is_needed));
    off.map(|(flag, _)| ((*flag).to_owned(), false.into())).collect()
}

fn read_lists(sheet: &mut Sheet, list: ToolList, format: &Subagents, remarks: &mut Remarks) -> Limits {
    let convert = |listed: Vec<String>| {
        let converted = text::distinct(listed.iter().flat_map(|own| from_own(format, own)));
        (converted, text::distinct(listed.iter().filter(|own| *own != "*" && from_own(format, own).is_empty())))
    };
    let mut limits = Limits::default();
    if let Some((key, listed)) = list.deny_key.and_then(|key| Some((key, names(&sheet.take(key)?)))) {
        let (denied, unknown) = convert(listed);
        unknown.iter().for_each(|own| remarks.widened(key, &format!("lists {own}, which other agents do not have")));
        limits.denied = denied;
    }
    let is_everything = |listed: &[String]| {
        let has = |tool: &&str| listed.iter().any(|own| own == tool);
        has(&"*") || (listed.is_empty() && list.empty_is_all) || (!list.all.is_empty() && list.all.iter().all(has))
    };
    match sheet.take(list.key).map(|tools| names(&tools)) {
        None => limits.allowed = list.absent_is_read_only.then(|| READING.map(str::to_owned).to_vec()),
        Some(listed) if is_everything(&listed) => {}
        Some(listed) => {
            let (allowed, unknown) = convert(listed);
            (limits.allowed, limits.unknown) = (Some(allowed), unknown);
        }
    }
    limits
}

fn read_permissions(sheet: &mut Sheet, format: &Subagents, remarks: &mut Remarks) -> Limits {
    let mut rules: Vec<(String, Value)> = Vec::new();
    for key in ["tools", "permission", "permissions"] {
        match sheet.take(key) {
            Some(Value::Object(map)) => rules.extend(map),
            Some(Value::Array(list)) => rules.extend(list.iter().filter_map(|rule| {
                let resource = rule.get("resource").and_then(Value::as_str).unwrap_or("*");
                let effect = Fields::from_iter([(resource.to_owned(), rule.get("effect")?.clone())]);
                Some((rule.get("action")?.as_str()?.to_owned(), effect.into()))
            })),
            other => rules.extend(other.map(|effect| ("*".to_owned(), effect))),
        }
    }
    let (mut denies_by_default, mut allowed, mut denied) = (false, Vec::new(), Vec::new());
    for (own, rule) in rules {
        let for_all = ["*", "**/*", "**"].iter().find_map(|pattern| rule.get(pattern));
        let effect = for_all.unwrap_or(&rule);
        let denies = effect == "deny" || effect == false;
        let tools = from_own(format, if own == "shell" { "bash" } else { &own });
        let has_patterns = rule.as_object().is_some_and(|patterns| patterns.len() > usize::from(for_all.is_some()));
        if denies && has_patterns {
            remarks.lost_because("permission", &format!("allows {own} for some patterns; other agents deny it whole"));
        } else if has_patterns || effect == "ask" || (denies && tools.is_empty() && own != "*") {
            remarks.widened("permission", &format!("limits {own} in a way that other agents cannot"));
        }
        denies_by_default = if own == "*" { denies } else { denies_by_default };
        let (gaining, losing) = if denies { (&mut denied, &mut allowed) } else { (&mut allowed, &mut denied) };
        losing.retain(|earlier: &String| !tools.iter().any(|tool| covers_joined(tool, earlier)));
        push_new(gaining, tools);
    }
    for tool in allowed.iter().filter(|tool| denied.iter().any(|wide| covers_joined(wide, tool))) {
        remarks.lost_because("permission", &format!("allows {tool} of a denied server; other agents deny it whole"));
    }
    // A list of allowed tools says the rest, except for a part of a server that is on it.
    denied.retain(|tool| !denies_by_default || allowed.iter().any(|wide| covers_joined(wide, tool)));
    Limits { allowed: denies_by_default.then_some(allowed), denied, unknown: Vec::new() }
}

pub fn allows(subagent: &Subagent, tool: &str) -> bool {
    let is_listed = subagent.tools.as_ref().is_none_or(|tools| tools.iter().any(|own| covers(own, tool)));
    is_listed && !subagent.disallowed_tools.iter().any(|own| covers(own, tool))
}

/// With the project's `servers` in place of all servers.
fn by_server(tools: &[String], servers: &[String]) -> Vec<String> {
    let each = || servers.iter().map(|server| server_tool(server, "*")).collect();
    text::distinct(tools.iter().flat_map(|tool| if covers(tool, ALL_SERVERS) { each() } else { vec![tool.clone()] }))
}

pub fn is_limited(subagent: &Subagent) -> bool {
    subagent.tools.is_some() || !subagent.disallowed_tools.is_empty()
}

pub fn is_read_only(subagent: &Subagent) -> bool {
    !CHANGING.iter().chain(subagent.tools.as_ref().map(|_| &"NotebookEdit")).any(|tool| allows(subagent, tool))
}

/// `servers` are the project's MCP servers.
pub fn write(subagent: &Subagent, format: &Subagents, servers: &[String], remarks: &mut Remarks) -> Fields {
    let field = if subagent.tools.is_some() { "tools" } else { "disallowedTools" };
    let mut written = Fields::new();
    match format.limit {
        ToolLimit::AllowAndDeny => {
            let line =
                |tools: &[String]| if tools.is_empty() { Value::Array(Vec::new()) } else { tools.join(", ").into() };
            written.extend(subagent.tools.as_ref().map(|tools| ("tools".to_owned(), line(&by_server(tools, servers)))));
            if !subagent.disallowed_tools.is_empty() {
                written.insert("disallowedTools".to_owned(), line(&subagent.disallowed_tools));
            }
        }
        ToolLimit::List(list) => written = write_lists(subagent, list, format, servers, remarks),
        _ if !is_limited(subagent) => {}
        ToolLimit::ReadOnly(key, value, gap, features) => {
            let off = write_features(subagent, features);
            let names = off.keys().map(|flag| format!("`{flag}`")).collect::<Vec<_>>().join(" and ");
            let but = if off.is_empty() { names } else { format!("; the copy switches off {names}") };
            if is_read_only(subagent) {
                written.insert(key.to_owned(), value.into());
                remarks.widened(field, &format!("becomes read-only mode, which {gap}{but}"));
            } else {
                remarks.widened(field, &format!("{EVERY_TOOL}{but}"));
            }
            written.extend((!off.is_empty()).then(|| (FEATURES.to_owned(), off.into())));
        }
        ToolLimit::None => remarks.widened(field, EVERY_TOOL),
        ToolLimit::Permissions => {
            let mut rules = Fields::new();
            if subagent.tools.is_some() {
                rules.insert("*".to_owned(), "deny".into());
                rules.extend(allowed(subagent, format, servers, remarks).into_iter().map(|own| (own, "allow".into())));
            }
            rules.extend(denied(subagent, format, servers, remarks).into_iter().map(|own| (own, "deny".into())));
            written.insert("permission".to_owned(), rules.into());
        }
    }
    written
}

fn write_lists(
    subagent: &Subagent,
    list: ToolList,
    format: &Subagents,
    servers: &[String],
    remarks: &mut Remarks,
) -> Fields {
    let (key, tools): (&str, Vec<String>) = match (list.deny_key, &subagent.tools) {
        _ if !is_limited(subagent) && !list.all.is_empty() => {
            (list.key, list.all.iter().map(|own| (*own).to_owned()).collect())
        }
        _ if !is_limited(subagent) && !list.absent_is_read_only => return Fields::new(),
        (Some(key), None) => (key, denied(subagent, format, servers, remarks)),
        (deny_key, _) => match (allowed(subagent, format, servers, remarks), deny_key.filter(|_| list.empty_is_all)) {
            (none, Some(key)) if none.is_empty() => {
                remarks.widened("tools", "cannot be empty, so only the usual tools are denied");
                (key, format.tools.iter().map(|pair| pair.1.to_owned()).collect())
            }
            (allowed, _) => (list.key, allowed),
        },
    };
    if is_limited(subagent) && !list.all.is_empty() && list.all.iter().all(|own| tools.iter().any(|tool| tool == own)) {
        remarks.widened("tools", "can be listed only in groups, and those that are needed allow every tool");
    }
    Fields::from_iter([(key.to_owned(), tools.into())])
}

/// The agent's names for what the subagent may not use.
fn denied(subagent: &Subagent, format: &Subagents, servers: &[String], remarks: &mut Remarks) -> Vec<String> {
    let mut tools = subagent.disallowed_tools.clone();
    if format.all_mcp_tools.is_none() && tools.iter().any(|tool| covers(tool, ALL_SERVERS)) {
        if subagent.tools.is_none() {
            remarks.widened("disallowedTools", "denies every MCP server, and only the project's can be named");
        }
        tools = by_server(&tools, servers);
    }
    let mut names = Vec::new();
    for tool in &tools {
        let mut own = to_own(format, tool, servers);
        let is_exact = !own.is_empty() && !tool.contains('(');
        if let Some((server, _)) = server_and_tool(tool).filter(|_| own.is_empty()) {
            own = to_own(format, &server_tool(server, "*"), servers);
        }
        if own.is_empty() && matches!(format.limit, ToolLimit::List(_)) {
            remarks.widened("disallowedTools", &format!("lists {tool}, which this agent has no name for"));
        } else if !is_exact {
            remarks.lost_because("disallowedTools", &format!("lists {tool}, which has no exact equivalent"));
        }
        let shared = own.iter().flat_map(|own| claude_names(format.tools, own));
        for extra in shared.filter(|extra| allows(subagent, extra)) {
            remarks.lost_because("disallowedTools", &format!("also denies {extra}, since it is one tool with {tool}"));
        }
        push_new(&mut names, own);
    }
    names
}

/// The agent's names for what the subagent may use.
fn allowed(subagent: &Subagent, format: &Subagents, servers: &[String], remarks: &mut Remarks) -> Vec<String> {
    let every_tool = || format.tools.iter().map(|pair| pair.0).chain([ALL_SERVERS]).map(str::to_owned).collect();
    let mut tools: Vec<String> = subagent.tools.clone().unwrap_or_else(every_tool);
    tools.retain(|tool| allows(subagent, tool));
    // A list cannot take one tool away from a server that is on it.
    let denied_part = |tool: &str| {
        let parts = subagent.disallowed_tools.iter().filter(|_| matches!(format.limit, ToolLimit::List(_)));
        parts.into_iter().find(|part| covers(tool, part))
    };
    let can_name_all = format.all_mcp_tools.is_some() && denied_part(ALL_SERVERS).is_none();
    if !can_name_all && tools.iter().any(|tool| covers(tool, ALL_SERVERS)) {
        let (named, which) = if format.mcp_tool.is_some() { (servers, " outside the project") } else { (&[][..], "") };
        remarks.lost_because("tools", &format!("must be listed, which leaves out the tools of MCP servers{which}"));
        tools = by_server(&tools, named);
    } else if subagent.tools.is_none() {
        remarks.lost_because("tools", "must be listed, which leaves out all but the usual ones and the MCP servers'");
    }
    let mut names = Vec::new();
    for tool in tools.iter().filter(|tool| allows(subagent, tool)) {
        if let Some(part) = denied_part(tool) {
            remarks.lost_because("tools", &format!("leaves out all of {tool}, since {part} alone cannot be denied"));
            continue;
        }
        let own = to_own(format, tool, servers);
        if own.is_empty() {
            remarks.lost_because("tools", &format!("lists {tool}, which has no equivalent"));
        } else if tool.contains('(') {
            remarks.widened("tools", &format!("limits {} to a pattern, which is ignored", base(tool)));
        }
        for extra in own.iter().flat_map(|own| claude_names(format.tools, own)).filter(|extra| !allows(subagent, extra))
        {
            remarks.widened("tools", &format!("also allows {extra}, since it is one tool with {}", base(tool)));
        }
        push_new(&mut names, own);
    }
    names
}
