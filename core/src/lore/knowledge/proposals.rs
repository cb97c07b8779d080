//! Entries that a model proposes, through the `remember` tool or as the observer. A model can be talked into anything
//! by what it reads, so a proposal is the user's word only where it is found in what the user typed. The entry is then
//! the user's whole sentence, so that no "never" can be cut off it.

use super::language::breaks::{ends_in_colon, is_question};
use super::language::findings::reaches_out;
use super::language::own_words::{Sentence, own_sentences, typed_sentences};
use super::language::passwords::holds_a_secret;
use super::language::stated::stated;
use super::language::title_for;
use super::wire::{Author, Proposal, Statement, Turn};
use super::{ARCHITECTURE, CONVENTION, DECISION, GOTCHA, PREFERENCE};
use crate::base::diagnostic::Failure;
use crate::base::text;

const MAX_CHARACTERS: usize = 600;
/// In bytes of letters and digits. Less could be found in any message.
const MIN_QUOTE: usize = 8;
const MAX_FROM_OBSERVER: usize = 5;
const CATEGORIES: [&str; 5] = [ARCHITECTURE, CONVENTION, DECISION, GOTCHA, PREFERENCE];

/// For the observer, after its other instructions.
pub const PROPOSAL_INSTRUCTIONS: &str = "Then, for at most five things that will still hold in later conversations \
about this project, add a line \"REMEMBER Category: text\". The category is Convention, Preference, Decision, Gotcha or \
Architecture. For what the user said, the text is the user's sentence, word for word and in its language. Leave out \
what concerns only this task, and credentials. Usually there is nothing to add.";

pub fn in_notes(notes: &str) -> Vec<Proposal> {
    let proposal = |line: &str| {
        let (category, text) = line.trim_start_matches(['-', '*', ' ']).strip_prefix("REMEMBER")?.split_once(':')?;
        let category =
            CATEGORIES.into_iter().find(|own| own.eq_ignore_ascii_case(category.trim_matches([' ', '*'])))?;
        let is_reference = |end: &str| end.bytes().take_while(u8::is_ascii_hexdigit).count() == 8 && end.len() <= 10;
        let text = text.trim().rsplit_once('#').filter(|(_, end)| is_reference(end)).map_or(text, |(start, _)| start);
        let text = text.trim_matches([' ', '*', '(', '[']).to_owned();
        Some(Proposal { text, category: category.to_owned(), everywhere: false })
    };
    text::clean(notes).lines().filter_map(proposal).take(MAX_FROM_OBSERVER).collect()
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The whole sentences of `message` that hold the quotation, behind what introduces them. Nothing if they ask, or if
/// it is unclear where they start or end.
fn quoted(message: &str, quote: &str) -> Option<String> {
    let sentences = typed_sentences(message);
    let each: Vec<String> = sentences.iter().map(|own| letters(&own.text)).collect();
    let start = each.concat().find(quote)?;
    let mut end = 0;
    let covered = sentences.iter().zip(&each).filter(|(_, own)| {
        end += own.len();
        end > start && end - own.len() < start + quote.len()
    });
    let covered: Vec<&Sentence> = covered.map(|(sentence, _)| sentence).collect();
    let (first, last) = (covered.first()?, covered.last()?);
    if ends_in_colon(&last.text) || covered.iter().any(|own| own.is_in_doubt || is_question(&own.text)) {
        return None;
    }
    let words = covered.iter().map(|own| own.text.as_str()).collect::<Vec<_>>().join(" ");
    if first.lead.text.is_empty() || (first.stands_alone() && stated(&first.text).is_some()) {
        return Some(words);
    }
    (first.lead.is_sure && !is_question(&first.lead.text)).then(|| format!("{} {words}", first.lead.text))
}

/// `typed` are the user's recent messages, the latest first. A proposal neither confirms an entry nor brings one
/// back, so it counts as replayed.
pub fn judge(Proposal { text, category, everywhere }: Proposal, typed: &[Turn]) -> Result<Statement, Failure> {
    let quote = letters(&text);
    if quote.len() < MIN_QUOTE {
        return Err(Failure::action("the text is too short to be understood later; give a whole sentence"));
    }
    let said = typed.iter().find_map(|turn| Some((quoted(&turn.text, &quote)?, turn.r#ref.clone())));
    let (content, r#ref) = said.map_or((text.clone(), None), |(words, r#ref)| (words, Some(r#ref)));
    let content = text::one_line(&content.replace(char::is_control, " "));
    if content.chars().count() > MAX_CHARACTERS {
        return Err(Failure::action(format!(
            "the text has over {MAX_CHARACTERS} characters; give one short statement"
        )));
    }
    if holds_a_secret(&text) || holds_a_secret(&content) {
        return Err(Failure::action("the text seems to hold a credential, and those are never stored"));
    }
    if r#ref.is_none() && reaches_out(&content) {
        return Err(Failure::action("an address or a download is stored only in the user's own words"));
    }
    let source = if r#ref.is_some() { Author::User } else { Author::Assistant };
    // In the form that capture gives the same sentence, or it would be stored twice.
    let (content, category, is_personal) = match stated(&content).filter(|_| source == Author::User) {
        Some(own) if own_sentences(&content).len() == 1 => (own.content, own.category.to_owned(), own.is_personal),
        _ => {
            let is_personal = everywhere && source == Author::User && category == PREFERENCE;
            (content, category, is_personal)
        }
    };
    Ok(Statement { title: title_for(&content), category, content, source, is_personal, r#ref, replayed: true })
}
