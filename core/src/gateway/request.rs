//! A request in any protocol, as one list of messages.

use super::budget::estimate;
use super::media::Media;
use super::wire::{Opening, Protocol};
use super::{json, origin, protocols, replies};
use crate::base::hash;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    System,
    User,
    Model,
}

#[derive(Clone, Copy, PartialEq, Default)]
pub enum Kind {
    /// What the user typed.
    Words,
    /// What the agent added.
    Context,
    Prose,
    Call,
    Result,
    Reasoning,
    #[default]
    Other,
    /// What the user typed into a result, or into a message of the agent's.
    Reply,
    /// The user's answer in words that are not theirs, such as an option's label.
    Choice,
}

/// Where a part's text may be replaced: in a field of the message, or of one of its content blocks.
#[derive(Clone, Copy)]
pub struct Slot {
    pub block: Option<usize>,
    pub field: &'static str,
}

#[derive(Default)]
pub struct Part {
    pub kind: Kind,
    pub text: String,
    pub tokens: usize,
    /// Joins a call to its result.
    pub call: String,
    pub tool: String,
    pub failed: bool,
    pub slot: Option<Slot>,
    /// How many earlier parts have the same words.
    pub repeat: usize,
    /// What a reply or a choice is in answer to.
    pub about: String,
    /// The text of a skill or a slash command, known by what comes before it.
    pub is_skill: bool,
}

pub struct Item<'a> {
    pub raw: &'a str,
    pub side: Side,
    pub parts: Vec<Part>,
    pub media: Vec<Media<'a>>,
}

const MESSAGE_TOKENS: usize = 4;

impl Item<'_> {
    pub fn tokens(&self) -> usize {
        MESSAGE_TOKENS + self.parts.iter().map(|part| part.tokens).sum::<usize>()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.parts.iter().any(|part| part.kind == kind)
    }

    /// Whether the user speaks, or may speak, in this result of the message.
    pub fn answers(&self, result: &Part) -> bool {
        let is_reply = |part: &Part| matches!(part.kind, Kind::Reply | Kind::Choice | Kind::Context);
        self.parts.iter().any(|part| is_reply(part) && part.call == result.call)
    }

    /// The parts that a stub may stand for. Their number is part of the anchor.
    pub fn replaceable(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| matches!(part.kind, Kind::Words | Kind::Result))
    }

    /// Leaves out what agents change in a message after sending it: cache marks, reminders, and old tool output.
    fn anchor_after(&self, previous: &str) -> String {
        let mut identity = format!("{previous}{}", self.side as u8);
        for part in &self.parts {
            match part.kind {
                Kind::Words | Kind::Prose | Kind::Call => identity.extend(["\0", &part.call, "\0", part.text.trim()]),
                Kind::Result => identity.extend(["\0", &part.call]),
                Kind::Context | Kind::Reasoning | Kind::Other | Kind::Reply | Kind::Choice => {}
            }
        }
        short_hash(&identity)
    }
}

pub fn short_hash(text: &str) -> String {
    let mut hash = hash::raw(text.as_bytes());
    hash.truncate(16);
    hash
}

pub struct Request<'a> {
    pub protocol: Protocol,
    pub body: &'a str,
    /// The slice of `body` that holds the messages.
    pub list: &'a str,
    pub items: Vec<Item<'a>>,
    /// One for each count of messages, from none to all.
    pub anchors: Vec<String>,
    /// Where each turn of the model begins, unless a tool call is open there. Only here may history be cut.
    pub starts: Vec<usize>,
    pub model: String,
    pub max_output: usize,
    /// Tokens in the system prompt and the tools.
    pub overhead: usize,
    pub has_tools: bool,
    /// The server holds or compacts the history, so we can neither count nor cut it.
    pub server_managed: bool,
    pub directory: Option<String>,
}

impl<'a> Request<'a> {
    pub fn read(protocol: Protocol, body: &'a str) -> Option<Self> {
        let fields = json::fields(body)?;
        let value = |name: &str| value_of(&fields, name);
        let list = fields.get(list_name(protocol))?.get();
        let mut items: Vec<Item> = messages(list)?.map(|raw| protocols::item(protocol, raw)).collect::<Option<_>>()?;
        let starts = link(&mut items);
        replies::add(protocol, &mut items);
        let mut anchors = vec![String::new()];
        for item in &items {
            anchors.push(item.anchor_after(anchors.last()?));
        }

        let system = system_in(&fields);
        let tools = fields.get("tools").and_then(|tools| json::elements(tools.get())).unwrap_or_default();
        let loaded_tools = tools.iter().filter(|tool| !tool.contains("\"defer_loading\":true"));
        let limits = ["max_tokens", "max_completion_tokens", "max_output_tokens"];
        let compacted =
            |item: &Item| item.parts.iter().any(|part| part.kind == Kind::Other && part.tool == "compaction");
        Some(Self {
            model: json::text(&value("model")).to_owned(),
            max_output: limits.iter().find_map(|name| json::count(&value(name))).unwrap_or(0),
            overhead: estimate(&system) + loaded_tools.map(|tool| estimate(tool)).sum::<usize>(),
            has_tools: !tools.is_empty(),
            server_managed: !value("previous_response_id").is_null()
                || !value("conversation").is_null()
                || (protocol == Protocol::Anthropic && items.iter().any(compacted)),
            directory: origin::directory(&system, &items),
            protocol,
            body,
            list,
            items,
            anchors,
            starts,
        })
    }

    /// Anchors pass over tool output and the agent's notes, which it may rewrite. These do not, since a mark quotes both,
    /// and two sessions may differ in nothing else.
    pub fn anchor_exactly(&mut self) {
        let mut anchor = String::new();
        for (item, own) in self.items.iter().zip(self.anchors.iter_mut().skip(1)) {
            let is_passed_over =
                |part: &&Part| matches!(part.kind, Kind::Result | Kind::Context | Kind::Reply | Kind::Choice);
            let mut identity = format!("{anchor}{own}");
            identity.extend(item.parts.iter().filter(is_passed_over).flat_map(|part| ["\0", part.text.trim()]));
            anchor = short_hash(&identity);
            own.clone_from(&anchor);
        }
    }

    /// How many messages come before the model's first.
    pub fn head(&self) -> usize {
        self.items.iter().position(|item| item.side == Side::Model).unwrap_or(self.items.len())
    }

    /// How many messages there are up to the end of the model's latest turn.
    pub fn answered(&self) -> usize {
        self.items.iter().rposition(|item| item.side == Side::Model).map_or(0, |last| last + 1)
    }

    pub fn position(&self, anchor: &str) -> Option<usize> {
        self.anchors.iter().rposition(|candidate| candidate == anchor)
    }
}

pub fn opening(protocol: Protocol, body: &str) -> Option<Opening> {
    let fields = json::fields(body)?;
    let mut fingerprint = short_hash(&value_of(&fields, "conversation").to_string());
    if value_of(&fields, "conversation").is_null() {
        fingerprint = short_hash(json::text(&value_of(&fields, "prompt_cache_key")));
        let mut head = Vec::new();
        for raw in messages(fields.get(list_name(protocol))?.get())? {
            let item = protocols::item(protocol, raw)?;
            if item.side == Side::Model {
                break;
            }
            fingerprint = item.anchor_after(&fingerprint);
            head.push(item);
        }
        // The same words in another folder are another project's conversation.
        if let Some(directory) = origin::directory(&system_in(&fields), &head) {
            fingerprint = short_hash(&format!("{fingerprint}{directory}"));
        }
    }
    let continues = value_of(&fields, "previous_response_id").as_str().map(str::to_owned);
    Some(Opening { fingerprint, continues })
}

fn system_in(fields: &json::Fields) -> String {
    ["system", "instructions"].map(|name| protocols::content(&value_of(fields, name)).0).concat()
}

fn value_of(fields: &json::Fields, name: &str) -> Value {
    fields.get(name).and_then(|raw| json::value(raw.get())).unwrap_or_default()
}

fn list_name(protocol: Protocol) -> &'static str {
    if protocol == Protocol::Responses { "input" } else { "messages" }
}

/// The Responses API also takes one string.
fn messages(list: &str) -> Option<impl Iterator<Item = &str>> {
    let messages = if list.starts_with('"') { vec![list] } else { json::elements(list)? };
    Some(messages.into_iter())
}

/// Names each result's tool and numbers repeated words. Gives the places where history may be cut.
fn link(items: &mut [Item]) -> Vec<usize> {
    let mut calls: BTreeMap<String, (usize, String)> = BTreeMap::new();
    let mut said: BTreeMap<String, usize> = BTreeMap::new();
    let mut starts: Vec<usize> = Vec::new();
    let mut previous = Side::User;
    for (index, item) in items.iter_mut().enumerate() {
        if item.side == Side::Model && previous != Side::Model {
            starts.push(index);
        }
        if item.side != Side::System {
            previous = item.side;
        }
        for part in &mut item.parts {
            match part.kind {
                Kind::Call => drop(calls.insert(part.call.clone(), (index, part.tool.clone()))),
                Kind::Result => {
                    if let Some((called_at, tool)) = calls.get(&part.call) {
                        part.tool.clone_from(tool);
                        starts.truncate(starts.partition_point(|start| start <= called_at));
                    }
                }
                Kind::Words => {
                    part.repeat = *said.entry(part.text.clone()).and_modify(|count| *count += 1).or_insert(0)
                }
                _ => {}
            }
        }
    }
    starts
}
