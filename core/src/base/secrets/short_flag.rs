//! `-p` gives a password, but also a port, a package, a path or a profile. Its value and its neighbours tell which.

use super::is_listed;
use super::names::names_no_key;
use super::values::{is_literal, is_mixed, is_random, is_random_in_both_cases};
use std::ops::Range;

/// How many bytes on each side are looked at.
const REACH: usize = 400;
const DATABASES: &str = "mysql maria mongo cqlsh cypher-shell clickhouse influx rethinkdb";
const USER_FLAGS: &str = "-u --user --username --login";
const PROFILES: &str = "prod production dev development stage staging test testing local work personal readonly";
/// With a number, they name a version or a profile.
const NUMBERED_NAMES: &str =
    "python py pypy cpython node java jdk ruby go net v profile project env app team account port";
/// Programs and subcommands whose `-p` never gives a password.
const TAKING_NAMES: &str = "npx pnpx bunx uvx dlx exec run sync venv compose docker-compose mkdir cp mktemp build test \
    check clippy tsc pytest nix-shell cat-file show log claude gemini node";
const TAKING_HASHES: &str = "git checkout cat-file commit rev";
/// Long flags that some programs spell with one dash.
const LONG_FLAGS: &str = "-print -print0 -printf -prune -perm -path -port -profile -project -proxy -protocol -prefix \
    -pretty -plain -plugin -pool -parallel -progress -platform -pass -passwd -password -pwd";

/// For `-p VALUE`.
pub fn is_password(text: &str, flag: Range<usize>, value: Range<usize>) -> bool {
    let own = &text[value.clone()];
    let is_something_else =
        is_port(own) || own.len() < 3 || (own.contains('/') && !is_random(own, 12)) || is_listed(PROFILES, own);
    let has_sign = is_mixed(own) && own.contains(['!', '#', '%', '&']) && !own.contains(' ');
    let neighbours = Neighbours::of(text, flag.start..value.end);
    !is_something_else && (is_generated(own) || has_sign || neighbours.are_of_a_login() || neighbours.may_take(own))
}

/// Whether it is written as people write passwords, and not as they write packages, files, versions and profiles.
fn is_like_a_password(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let stem = value.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_version = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit() || "^~".contains(c));
    let is_joined = (value.contains(['-', '_']) && lower == value) || value.contains(['.', ':', '=']);
    let is_name = is_joined
        || value.split_once('@').is_some_and(|(_, rest)| rest == "latest" || (is_version(rest) && lower == value))
        || is_listed(PROFILES, stem)
        || is_listed(NUMBERED_NAMES, stem);
    let says_so = ["passw", "secret"].iter().any(|word| lower.contains(word)) && !value.contains(['.', '-']);
    !value.contains([' ', '/']) && (says_so || (!is_name && (is_mixed(value) || (stem.is_empty() && value.len() >= 6))))
}

/// Whether a hexadecimal number with no name is an id or a hash, by the rest of its command.
pub fn is_given_as_id(text: &str, number: Range<usize>) -> bool {
    let before = Neighbours::of(text, number).before;
    let mut earlier = words(&before).rev().filter(|word| !word.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let is_named = |word: &str| (word.starts_with('-') || word.ends_with([':', '='])) && names_no_key(word);
    earlier.next().is_some_and(is_named) || words(&before).rev().take(3).any(|word| is_listed(TAKING_HASHES, word))
}

/// For `-pVALUE`, where `word` is the flag with the start of that value.
pub fn is_glued_password(text: &str, word: Range<usize>, value: Range<usize>) -> bool {
    let (name, own) = (&text[word.clone()], &text[value.clone()]);
    let first_part = name[1..].find(['-', '_']).map_or(name, |at| &name[..=at]);
    if is_listed(LONG_FLAGS, first_part) || !is_literal(own) {
        return false;
    }
    let neighbours = Neighbours::of(text, word.start..value.end);
    let is_for_mysql = || words(&neighbours.before).any(|word| word.contains("mysql") || word.contains("maria"));
    let is_chosen = is_mixed(own) && !is_port(own) && !own.contains(['/', '=']);
    is_generated(own) || (is_chosen && (neighbours.are_of_a_login() || neighbours.may_take(own))) || is_for_mysql()
}

fn is_generated(value: &str) -> bool {
    is_random_in_both_cases(value, 12) && !value.contains(['/', ' '])
}

/// Also a mapping such as `localhost:8080:80/tcp`, a range, or a version.
fn is_port(value: &str) -> bool {
    let last = value.trim_end_matches("/tcp").trim_end_matches("/udp").rsplit(':').next().unwrap_or(value);
    last.split(['-', '.', ',']).all(|part| part.parse::<u16>().is_ok())
}

/// The rest of the command.
struct Neighbours {
    before: String,
    after: String,
}

impl Neighbours {
    fn of(text: &str, own: Range<usize>) -> Self {
        let bytes = text.as_bytes();
        let [before, after] = [own.start.saturating_sub(REACH)..own.start, own.end..bytes.len().min(own.end + REACH)]
            .map(|part| String::from_utf8_lossy(&bytes[part]).replace("\\\r\n", " ").replace("\\\n", " "));
        // A list of arguments may have a line for each.
        let is_in_list = before.ends_with(['"', '\'']) || before.ends_with("- ");
        let is_end = |c: char| ";|&".contains(c) || (c == '\n' && !is_in_list);
        Self {
            before: before.rsplit(is_end).next().unwrap_or_default().to_owned(),
            after: after.split(is_end).next().unwrap_or_default().to_owned(),
        }
    }

    /// Whether `value` may be a password although nothing around it says so.
    fn may_take(&self, value: &str) -> bool {
        let program = words(&self.before).rfind(|word| !word.starts_with('-'));
        is_like_a_password(value) && !program.is_some_and(|word| is_listed(TAKING_NAMES, word))
    }

    /// Whether the same program is given a user's name, or is a database's client.
    fn are_of_a_login(&self) -> bool {
        let mut before = of_one_program(words(&self.before).rev(), false);
        before.reverse();
        let is_client = |word: &&str| DATABASES.split(' ').any(|name| word.contains(name));
        before.iter().any(is_client) || names_user(&before) || names_user(&of_one_program(words(&self.after), true))
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let all = text.split(|c: char| c.is_whitespace() || "\"',[]{\\".contains(c));
    all.filter(|word| !["", "-", "args"].contains(&word.trim_end_matches([':', '='])))
}

/// Two words in a row that are no flags part one program from the next, as in `sudo -u bob mkdir -p logs`.
fn of_one_program<'a>(words: impl Iterator<Item = &'a str>, mut was_plain: bool) -> Vec<&'a str> {
    let goes_on = |word: &&str| {
        let is_plain = !word.starts_with('-');
        !(std::mem::replace(&mut was_plain, is_plain) && is_plain)
    };
    words.take_while(goes_on).collect()
}

fn names_user(words: &[&str]) -> bool {
    // `python -u server.py` and `-u https://host` name no one.
    let is_name = |word: &str| !word.starts_with('-') && !word.contains('/') && !word.ends_with(".py");
    let is_joined = |word: &&str| {
        ["-uroot", "-uadmin"].contains(word)
            || word.split_once('=').is_some_and(|(flag, _)| is_listed(USER_FLAGS, flag))
    };
    words.iter().any(is_joined) || words.windows(2).any(|pair| is_listed(USER_FLAGS, pair[0]) && is_name(pair[1]))
}
