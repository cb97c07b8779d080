//! What is a live credential beyond doubt, so that prose which holds it is worth holding back.
//! Documentation is full of samples, and a name such as `TOKEN=` proves nothing there.

use super::values::{PREFIXES, private_key};
use super::{is_word_byte, run};
use std::collections::BTreeSet;

/// No token is shorter, so most bytes are never looked at.
const MIN_TOKEN: usize = 20;
/// Words that people put into made-up values, and the starts of samples in vendors' manuals.
const MADE_UP: &str = "example sample dummy fake test your xxxx secret pass 4ec39hqlyjwd 16c7e42f292c dagmwka4jsxz";
const MADE_UP_HOSTS: &str = "example localhost 127.0.0.1 your xxx ep-cool-darkness";

/// Names the first such credential, without its value.
pub fn certain(bytes: &[u8]) -> Option<String> {
    first_certain(bytes).map(|(_, what)| what)
}

pub fn line_of_certain(bytes: &[u8]) -> Option<usize> {
    first_certain(bytes).map(|(at, _)| bytes[..at].split(|byte| *byte == b'\n').count())
}

fn first_certain(bytes: &[u8]) -> Option<(usize, String)> {
    let text = std::str::from_utf8(bytes).ok()?;
    let is_inside = |byte: &u8| is_word_byte(*byte) || *byte == b'.';
    let mut start = 0;
    while let Some(window) = bytes.get(start..start + MIN_TOKEN) {
        match window.iter().rposition(|byte| !is_inside(byte)) {
            Some(gap) => start += gap + 1,
            None => {
                let word = &text[start..][..bytes[start..].iter().take_while(|byte| is_inside(byte)).count()];
                // In JSON, it may follow an escaped line break.
                let escape = usize::from(text[..start].ends_with('\\'));
                if let Some(prefix) = token_prefix(word[escape..].trim_start_matches('-')) {
                    return Some((start, format!("a token that starts with {prefix}")));
                }
                start += word.len();
            }
        }
    }
    let is_key =
        |(at, _): &(usize, &str)| private_key(&text[*at..]).is_some_and(|length| is_whole_key(&text[*at..][..length]));
    if text.contains("PRIVATE KEY")
        && let Some((at, _)) = text.match_indices("-----BEGIN").find(is_key)
    {
        return Some((at, "a private key".to_owned()));
    }
    let (at, _) = text.match_indices('@').find(|(at, _)| follows_password(text, *at))?;
    Some((at, "an address with a password".to_owned()))
}

fn token_prefix(word: &str) -> Option<&'static str> {
    // Most long words are names, which have few digits and capitals.
    let is_dense = word.bytes().filter(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase()).count() >= 6;
    // A sample is often cut short with dots, and a sentence ends with one.
    let word = Some(word).filter(|own| is_dense && !own.contains(".."))?.trim_end_matches('.');
    let is_body = |prefix: &&str| {
        let Some(body) = word.strip_prefix(prefix) else { return false };
        match *prefix {
            "AKIA" | "ASIA" => body.len() == 16 && !body.contains(char::is_lowercase) && is_unpatterned(body),
            "rk_test_" => false,
            "glpat-" => body.len() >= 20 && is_generated(body, 5),
            // Numbers of accounts may come first.
            _ => body.rsplit('-').take(1).chain([body]).any(|part| part.len() >= 24 && is_generated(part, 5)),
        }
    };
    PREFIXES.split(' ').chain(["AKIA", "ASIA"]).find(is_body)
}

/// The class of its characters changes at one place in `rarity` or more, and few of them are small letters.
fn is_generated(value: &str, rarity: usize) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let pairs = value.as_bytes().windows(2).filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
    let changes = pairs.filter(|pair| class(pair[0]) != class(pair[1])).count();
    let others = value.bytes().filter(|byte| class(*byte) != (false, false)).count();
    changes * rarity >= value.len() && others * 4 >= value.len() && is_unpatterned(value)
}

/// People type `abc123def456` and `a1b2c3`, or repeat themselves.
fn is_unpatterned(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let steps = |class: fn(&u8) -> bool| {
        let own: Vec<u8> = lower.bytes().filter(class).collect();
        own.windows(2).filter(|pair| pair[1] == pair[0] + 1).count()
    };
    (steps(u8::is_ascii_digit) + steps(u8::is_ascii_lowercase)) * 3 < value.len()
        && value.bytes().collect::<BTreeSet<_>>().len() >= 9
        && !MADE_UP.split(' ').any(|word| lower.contains(word))
}

/// The shortest kind of key has one line of 64 characters.
fn is_whole_key(key: &str) -> bool {
    let mut lines = key.split(|c: char| c.is_whitespace() || "\\-".contains(c));
    key.contains("-----END") && lines.any(|line| line.len() >= 64 && is_generated(line, 3))
}

/// Whether the `@` at `at` is that of `scheme://user:password@host`.
fn follows_password(text: &str, at: usize) -> bool {
    let is_inside = |byte: &u8| is_word_byte(*byte) || b":.%+=!*~".contains(byte);
    let (before, login) = text[..at].split_at(at - text[..at].bytes().rev().take_while(is_inside).count());
    let Some((_, password)) = login.split_once(':').filter(|_| before.ends_with("://")) else { return false };
    let host = &text[at + 1..][..run(&text[at + 1..], |c| c.is_ascii_alphanumeric() || ".-".contains(c))];
    let is_real = host.contains('.') && !MADE_UP_HOSTS.split(' ').any(|word| host.contains(word));
    is_real && password.len() >= 12 && is_generated(password, 3)
}
