//! "No, use pnpm" may be meant for once. Said a second time, it is suggested as a rule.

use super::capture::{Captured, from_user, read_message};
use super::phrases::{PASSING, Rest, mentions};
use super::rules::{is_directive, names_a_tool};
use super::terms::terms;
use super::wording::as_sentence;
use crate::lore::knowledge::SUGGESTION;
use crate::lore::knowledge::wire::{Author, Role, Statement, Turn};
use crate::lore::language::tokens::tokens;
use std::collections::BTreeSet;

const OBJECTS: &str = "no|nope|nah|wrong|again|once again|i said|as i said|like i said|i told you to|i told you|\
    i already told you to|i already told you|i asked you to|that wrong|thats wrong|that not right|thats not right";
const CONTRASTS: [&str; 4] = [" instead of ", " rather than ", ", not ", " and not "];
/// Of two wordings, this share of all their words must be in both.
const LIKENESS: f64 = 0.6;

/// What a correction asks for, and what it turns down.
struct Correction {
    wanted: BTreeSet<String>,
    unwanted: BTreeSet<String>,
}

impl Correction {
    fn of(order: &str) -> Self {
        let set = |text: &str| terms(text).into_iter().filter(|term| term != "dont").collect();
        let mut rest = Rest(order);
        if rest.is_ban() || rest.skip("never|stop|quit|avoid") {
            let (unwanted, wanted) = rest.0.split_once([',', ';']).unwrap_or((rest.0, ""));
            return Self { wanted: set(wanted), unwanted: set(unwanted) };
        }
        let (wanted, unwanted) = CONTRASTS.iter().find_map(|own| order.split_once(own)).unwrap_or((order, ""));
        Self { wanted: set(wanted), unwanted: set(unwanted) }
    }
}

fn is_alike(a: &BTreeSet<String>, b: &BTreeSet<String>) -> bool {
    !a.is_empty() && a.intersection(b).count() as f64 >= LIKENESS * a.union(b).count() as f64
}

pub fn is_same_correction(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(Correction::of);
    is_alike(&a.wanted, &b.wanted)
        || (is_alike(&a.unwanted, &b.unwanted) && (a.wanted.is_empty() || b.wanted.is_empty()))
}

fn corrected(sentence: &str, next: &str) -> Option<Captured> {
    let mut rest = Rest(sentence);
    let mut objects = false;
    while rest.skip(OBJECTS) {
        objects = true;
    }
    rest.skip_chatter();
    let words = tokens(rest.0);
    let is_contrast = rest.starts("use|just use|run|just run") && CONTRASTS.iter().any(|own| rest.0.contains(own));
    let is_habit = rest.starts("stop|quit") && words.get(1).is_some_and(|verb| verb.word.ends_with("ing"));
    let corrects = rest.is_ban() || is_habit || is_contrast || (objects && is_directive(rest.0));
    // "Don't change it" means something else each time.
    let points = mentions(&words[..words.len().min(4)], "it|this|that|these|those|them|anything|worry");
    let tells = terms(rest.0).len() >= 2 || names_a_tool(&words) || (rest.is_ban() && words.len() >= 2);
    let is_correction =
        corrects && tells && !points && !mentions(&words, PASSING) && from_user(sentence, next).is_none();
    is_correction.then(|| Captured { category: SUGGESTION, is_personal: false, content: as_sentence(rest.0) })
}

/// A suggestion neither confirms an entry nor brings one back, so it counts as replayed.
pub fn corrections(turns: &[Turn]) -> Vec<Statement> {
    let new = turns.iter().filter(|turn| turn.role == Role::User && !turn.replayed);
    let found =
        new.flat_map(|turn| read_message(turn, corrected).into_iter().map(|own| own.said_in(turn, Author::User)));
    found.map(|own| Statement { replayed: true, ..own }).collect()
}

/// Those of the corrections that the user has also made in one of the `earlier` turns.
pub fn repeated(mut corrections: Vec<Statement>, earlier: &[Turn]) -> Vec<Statement> {
    let before: Vec<Captured> = earlier.iter().flat_map(|turn| read_message(turn, corrected)).collect();
    corrections.retain(|own| before.iter().any(|old| is_same_correction(&old.content, &own.content)));
    corrections
}
