//! Makes a set's sources fit to stand beside a project's own.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::Standard;
use super::needed::Needed;
use crate::agents::{self, Agent, Effect, Storage};
use crate::base::hash::Fingerprint;
use crate::base::{Fields, path, text};
use crate::edit::{frontmatter, label};
use crate::kinds::mcp;
use crate::kinds::rule::{self, Rule};
use crate::kinds::sheet::Sheet;
use crate::kinds::sheet_scan::SheetReader;
use crate::kinds::source::{Form, Source};
use crate::kinds::{Definition, instructions};
use crate::project::config;
use crate::project::standards::Set;
use crate::wire::{Code, Kind};
use serde_json::Value;

pub const HOW_TO_TAKE: &str = "to get it, list that id under `take` in its entry of `extends`";

/// The fields with which a skill, a command or a subagent has hooks, servers or allows of its own. Each comes with what
/// its value then holds, since some can restrict as well.
const GRANTING: [(&str, &str); 11] = [
    ("hooks", ""),
    ("allowed-tools", ""),
    ("mcpServers", ""),
    ("mcp-servers", ""),
    ("mcp_servers", ""),
    ("permission", "allow"),
    ("permissionMode", "accept"),
    ("permissionMode", "auto"),
    ("permissionMode", "bypass"),
    ("approval_policy", "never"),
    ("sandbox_mode", "danger"),
];

pub fn is_taken(set: &Set, id: &str) -> bool {
    set.take.iter().any(|pattern| config::names_id(pattern, id))
}

/// Why the project has to ask for it by name, if so.
pub fn power_of(source: &Source) -> Option<&'static str> {
    match source.kind {
        Kind::Hook | Kind::Mcp => Some("runs code"),
        Kind::Permission => matches!(&source.content, Ok(Definition::Permission(own)) if own.effect == Effect::Allow)
            .then_some("grants a right"),
        Kind::Skill | Kind::Subagent | Kind::Command | Kind::Rule | Kind::Instructions | Kind::Ignore => None,
    }
}

/// Where a project has one definition of a kind, the set's get names of their own and so add to it.
pub fn fit(set: &Set, mut written: Vec<Source>) -> Vec<Source> {
    let (slug, mut fitted) = (path::name(&set.home), Vec::<Source>::new());
    written.extend(additions(set, &written));
    for source in written {
        match source.kind {
            Kind::Mcp => fitted.extend(mcp::servers_of(&source).iter().map(|server| mcp::one_server(&source, server))),
            Kind::Instructions
                if fitted.iter().any(|own| own.kind == Kind::Rule && own.hash.portable == source.hash.portable) => {}
            Kind::Instructions => {
                let main = format!("{slug}-instructions");
                let is_main = source.name == "." && fitted.iter().all(|own| own.name != main);
                let part = if source.name == "." { &source.path } else { &source.name };
                let name = if is_main { main } else { format!("{slug}-{}", text::slug(part)) };
                fitted.push(as_rule(&source, &name));
            }
            Kind::Ignore => fitted.push(renamed(&source, Kind::Ignore, &path::join(slug, &source.name))),
            Kind::Skill | Kind::Subagent | Kind::Command | Kind::Rule | Kind::Hook | Kind::Permission => {
                fitted.push(source)
            }
        }
    }
    fitted.into_iter().map(|source| move_home(set, source)).collect()
}

/// The text of files that a project would keep for their own agents, as where `CLAUDE.md` imports `AGENTS.md`.
fn additions(set: &Set, written: &[Source]) -> Vec<Source> {
    let files_of = |agent: &Agent| agent.instructions.further_files(true).chain([agent.instructions.file]);
    let files = text::distinct(agents::KNOWN.iter().flat_map(|agent| files_of(agent)));
    let addition = |file: &String| {
        let read = instructions::written_at(&set.snapshot, file, &files)?;
        let is_shared =
            written.iter().any(|own| own.paths().any(|at| at == file) && !instructions::are_blocks(&own.id));
        let is_excluded = set.configs.last().is_some_and(|own| own.excludes_path(file));
        if is_shared || is_excluded || read.text.is_empty() || set.snapshot.is_private(file) {
            return None;
        }
        let readers: Vec<&Agent> =
            agents::KNOWN.iter().copied().filter(|agent| files_of(agent).any(|own| own == file)).collect();
        let hash = Fingerprint::of_file(read.text.as_bytes());
        let source = Source::new(Kind::Instructions, file, readers.first()?, (file, file), Form::Prose, hash);
        let content = Ok(Definition::Rule(Rule::always(read.text + "\n")));
        Some(Source { content, only: Some(readers), ..source })
    };
    files.iter().filter_map(addition).collect()
}

fn renamed(source: &Source, kind: Kind, name: &str) -> Source {
    Source { id: kind.id(name), kind, name: name.to_owned(), ..source.clone() }
}

/// An always-on rule adds to the project's instructions, and never decides who reads which of its files.
fn as_rule(source: &Source, name: &str) -> Source {
    let content = Ok(Definition::Rule(Rule::always(format!("{}\n", source.body().trim_end_matches('\n')))));
    let form = agents::CANONICAL.rules.home.own.first().map_or(Form::Prose, Form::Sheet);
    let mut rule = Source { content, form, agent: agents::CANONICAL, ..renamed(source, Kind::Rule, name) };
    rule.rule_size = rule::size(&rule);
    rule
}

fn move_home(set: &Set, mut source: Source) -> Source {
    let (shown, is_taken) = (path::join(&set.name, &source.path), is_taken(set, &source.id));
    let mut original = original_text(set, &source);
    let fields = match (&source.content, &original) {
        (Ok(Definition::Skill(skill)), _) => skill.fields.clone(),
        (_, Some((_, sheet))) if source.kind != Kind::Rule => sheet.fields.clone(),
        _ => Default::default(),
    };
    for (key, _) in fields.iter().filter(|(key, value)| !is_taken && grants(key, value)) {
        original = original.and_then(|(text, sheet)| without_grant(&source, key, &text, &sheet));
        source.remarks.0.retain(|said| said.code != Code::LostField || said.field.as_ref() != Some(key));
        if let Ok(Definition::Command(command)) = &mut source.content {
            command.fields.shift_remove(key);
        }
        if let Ok(Definition::Skill(skill)) = &mut source.content {
            skill.fields.shift_remove(key);
            skill.manifest = frontmatter::set_field(&skill.manifest, key, None).unwrap_or_default();
        }
        let message = format!("has `{key}` in {}, which can run code or grant rights; {HOW_TO_TAKE}", source.id);
        source.remarks.say(Code::NotTaken, Some(key), message);
    }

    let mut needed = Needed::new(set);
    match &mut source.content {
        Ok(Definition::Hook(hook)) if is_taken => hook.command = hook.command.as_deref().map(|own| needed.run_by(own)),
        Ok(Definition::Mcp(mcp)) if is_taken => {
            let started = mcp.servers.iter_mut().flat_map(|server| &mut server.fields);
            for (_, value) in started.filter(|(key, _)| ["command", "args"].contains(&key.as_str())) {
                let words = if let Value::Array(words) = value { &mut words[..] } else { std::slice::from_mut(value) };
                words
                    .iter_mut()
                    .for_each(|word| *word = word.as_str().map_or(word.clone(), |own| needed.run_by(own).into()));
            }
        }
        Ok(Definition::Permission(permission)) => {
            permission.heeded_by.iter_mut().for_each(|(_, file)| *file = path::join(&set.home, file));
        }
        _ => {}
    }
    needed.named_in(&source);

    let (path, original) = (path::join(&set.home, &source.path), original.map(|(text, _)| text));
    let only = set.configs.iter().find_map(|own| own.only_for(&source.id)).or(source.only.take());
    let standard = Some(Standard { set: set.name.clone(), shown, original, needed: needed.files });
    let (aliases, label, declared_at, unformatted_hash, inherited_hash) = Default::default();
    let mut moved = Source {
        real: path.clone(),
        path,
        standard,
        only,
        aliases,
        label,
        declared_at,
        unformatted_hash,
        inherited_hash,
        ..source
    };
    if moved.rule_size.line > 0 {
        moved.rule_size = rule::size(&moved);
    }
    moved
}

fn grants(key: &str, value: &Value) -> bool {
    GRANTING.iter().any(|(own, word)| own.eq_ignore_ascii_case(key) && value.to_string().contains(word))
}

/// The file as it was written, but for what the field grants. `None` if that cannot be taken out.
fn without_grant(source: &Source, key: &str, text: &str, typed: &Sheet) -> Option<(String, Sheet)> {
    let syntax = (SheetReader::of(source.kind)?.syntax)(source.agent, &source.path);
    let mut wanted = typed.clone();
    match typed.fields.get(key).filter(|_| key == "permission").and_then(without_allows) {
        Some(limits) => wanted.fields.insert(key.to_owned(), limits),
        None => wanted.fields.shift_remove(key),
    };
    let text = wanted.patch(typed, text, syntax).ok()?;
    let left = Sheet::parse(&text, syntax).ok()?;
    left.fields.get(key).is_none_or(|value| !grants(key, value)).then_some((text, left))
}

/// The denies and asks in a table of permissions, if there are any.
fn without_allows(value: &Value) -> Option<Value> {
    let Value::Object(table) = value else { return (value != "allow").then(|| value.clone()) };
    let limits: Fields = table.iter().filter_map(|(key, own)| Some((key.clone(), without_allows(own)?))).collect();
    (!limits.is_empty()).then(|| limits.into())
}

/// Of a definition that is one file of its agent's, and all there.
fn original_text(set: &Set, source: &Source) -> Option<(String, Sheet)> {
    let Form::Sheet(place) = source.form else { return None };
    let is_apart = source.kind == Kind::Subagent && matches!(source.agent.subagents.storage, Storage::BodyApart { .. });
    place.name_of(&source.path).filter(|_| !is_apart && source.declared_at.is_none())?;
    let text = text::decode_clean(&set.snapshot.file(&source.path).ok()??.bytes).ok()?;
    let text = label::strip(&text).into_owned();
    let sheet = Sheet::parse(&text, (SheetReader::of(source.kind)?.syntax)(source.agent, &source.path)).ok()?;
    // A Lore section is about the set's own repository.
    crate::edit::mirror::frame_in(&sheet.body).is_none().then_some((text, sheet))
}
