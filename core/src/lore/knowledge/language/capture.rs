//! Finds the sentences that are meant to outlast their conversation. When in doubt it takes nothing, since a store of
//! one-off requests is worse than a small one.

use super::breaks::is_question;
use super::findings::observed;
use super::own_words::{own_sentences, typed_sentences};
use super::passwords::holds_a_secret;
use super::stated::{kept_by_request, stated};
use super::wording::title_for;
use crate::lore::knowledge::wire::{Author, Role, Statement, Turn};

const MAX_SENTENCE_BYTES: usize = 400;
const MAX_PER_TURN: usize = 12;

pub struct Captured {
    pub category: &'static str,
    pub is_personal: bool,
    pub content: String,
}

impl Captured {
    pub fn said_in(self, turn: &Turn, source: Author) -> Statement {
        Statement {
            title: title_for(&self.content),
            is_personal: self.is_personal,
            category: self.category.to_owned(),
            content: self.content,
            source,
            r#ref: Some(turn.r#ref.clone()),
            replayed: turn.replayed,
        }
    }
}

/// What `read` makes of each sentence that could be an entry. It is also given the next one.
pub fn read_message(Turn { role, text, .. }: &Turn, read: impl Fn(&str, &str) -> Option<Captured>) -> Vec<Captured> {
    let sentences = if *role == Role::User { typed_sentences(text) } else { own_sentences(text) };
    // Nobody types a control character, and a NUL would make `.lore.md` unreadable.
    let could_be_one = |own: &str| {
        own.len() <= MAX_SENTENCE_BYTES && !own.ends_with(':') && !is_question(own) && !own.contains(char::is_control)
    };
    let candidates = sentences.iter().enumerate().filter(|(_, own)| could_be_one(&own.text));
    let found = candidates.filter_map(|(at, own)| {
        let next = sentences.get(at + 1).map_or("", |next| next.text.as_str());
        read(&own.text, next).filter(|_| own.stands_alone() && !holds_a_secret(&own.text))
    });
    found.take(MAX_PER_TURN).collect()
}

pub fn from_user(sentence: &str, next: &str) -> Option<Captured> {
    stated(sentence).or_else(|| kept_by_request(sentence, next))
}

pub fn capture(turns: &[Turn]) -> Vec<Statement> {
    let is_from_tool = |sentence: &str| {
        let words = sentence.trim_end_matches(['.', '!']);
        turns.iter().any(|turn| turn.role == Role::Tool && turn.text.contains(words))
    };
    let mut found = Vec::new();
    for turn in turns {
        let (source, captured) = match turn.role {
            Role::User => (Author::User, read_message(turn, from_user)),
            Role::Assistant => (Author::Assistant, read_message(turn, |own, _| observed(own))),
            Role::Tool => continue,
        };
        let own = captured.into_iter().filter(|own| !is_from_tool(&own.content));
        found.extend(own.map(|own| own.said_in(turn, source)));
    }
    found
}
