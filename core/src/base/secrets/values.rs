//! What a value says about itself: that it is a token, that it looks random, or that it only stands for a credential.

use super::{is_listed, run};
use std::ops::Range;

pub const PREFIXES: &str = "sk- sk_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- glptt- gldt- \
    glsa_ glc_ xoxb- xoxp- xoxa- xoxc- xoxd- xoxe xapp- AIza GOCSPX- ya29. hf_ npm_ pypi- ntn_ lin_api_ figd_ sbp_ \
    sb_secret_ sntrys_ sntryu_ squ_ shpat_ dop_v1_ dckr_pat_ pplx- gsk_ xai- r8_ tvly- pcsk_ phx_ hvs. dp.st. ATATT \
    NRAK- PMAK- SG. AGE-SECRET-KEY-";
const SCHEMES: &str = "bearer basic token bot apikey api-key key oauth ssws splunk";
/// Settings, names of types, and the words that follow a flag in a sentence.
const WORDS: &str = "true false yes no on off none null nil undefined auto default enabled disabled required optional \
    include omit same-origin read write oauth oauth2 bearer basic env stdin prompt keychain keyring string str number \
    int bool boolean any bytes text token secret password key value flag option argument a an and or to is in if as \
    the for with when instead must not allow ask deny";
const PLACEHOLDERS: &str = "your_ your- xxx *** ... … _here -here placeholder example.com";
/// People also build passwords from these, as in `example1`, so they count only among plain words.
const PLACEHOLDER_WORDS: &str = "your changeme change_me change-me replace example";
const STORES: &str = "env: file: cmd: vault: keychain: keyring: secret: arn:aws projects/ @Microsoft.KeyVault( \
    process.env os.environ";
const FILE_ENDINGS: &str = "json pem key p8 p12 pfx crt pub txt env yaml yml toml js mjs ts py sh";

/// Changes between letters and digits, or up in case, come far more often in generated text than in names.
pub fn is_random(value: &str, min_length: usize) -> bool {
    if value.len() < min_length {
        return false;
    }
    let is_switch = |pair: &&[u8]| match (pair[0], pair[1]) {
        (a, b) if !a.is_ascii_alphanumeric() || !b.is_ascii_alphanumeric() => false,
        (a, b) => a.is_ascii_digit() != b.is_ascii_digit() || (a.is_ascii_lowercase() && b.is_ascii_uppercase()),
    };
    let (length, switches) = (value.len(), value.as_bytes().windows(2).filter(is_switch).count());
    let is_camel_case = !value.contains(|c: char| c.is_ascii_digit()) && switches * 4 < length;
    switches >= 3 && switches * 6 >= length && !is_camel_case && !value.contains(' ')
}

/// Random in both cases, which a hash or a UUID is not.
pub fn is_random_in_both_cases(value: &str, min_length: usize) -> bool {
    let has_a_share = |class: fn(&u8) -> bool| value.bytes().filter(class).count() * 5 >= value.len();
    is_random(value, min_length)
        && has_a_share(u8::is_ascii_uppercase)
        && has_a_share(u8::is_ascii_lowercase)
        && value.contains(|c: char| c.is_ascii_digit())
}

/// Letters and digits together, as in a password that a person chose.
pub fn is_mixed(value: &str) -> bool {
    value.len() >= 6 && value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic)
}

/// A credential that starts at `word` and needs no name.
pub fn by_shape(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let token = &text[word.clone()];
    if token == "-----BEGIN" {
        return private_key(&text[word.start..]).map(|length| word.start..word.start + length);
    }
    if token.len() < 20 {
        return None;
    }
    let is_body = |body: &str| {
        let is_long = |part: &str| part.len() >= 16 && part.contains(|c: char| c.is_ascii_digit());
        is_random(body, 16) || body.split(['-', '_', '.']).any(is_long)
    };
    let is_aws = (token.starts_with("AKIA") || token.starts_with("ASIA"))
        && token.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        && !token.ends_with("EXAMPLE");
    let is_jwt = token.starts_with("eyJ") && token.contains('.');
    let token = token.trim_start_matches('-');
    let is_prefixed = PREFIXES.split(' ').filter_map(|prefix| token.strip_prefix(prefix)).any(is_body);
    let tail = || run(&text[word.end..], |c| c.is_ascii_alphanumeric() || "-_+=%".contains(c));
    (is_aws || is_jwt || is_prefixed).then(|| word.end - token.len()..word.end + tail())
}

/// Its length, or that of what is left of one that is cut short.
pub fn private_key(text: &str) -> Option<usize> {
    let label = text.as_bytes().iter().take(48).take_while(|byte| byte.is_ascii_uppercase() || b"- ".contains(byte));
    let start = label.count();
    if !text[..start].contains("PRIVATE KEY") {
        return None;
    }
    let body = &text[start..];
    let end = body.find("-----").unwrap_or(body.len());
    let length = run(&body[..end], |c| c.is_ascii_alphanumeric() || c.is_whitespace() || "+/=\\:,-".contains(c));
    let last_line = body[length..].strip_prefix("-----END").and_then(|rest| rest.find("-----").filter(|at| *at < 40));
    let has_body = body[..length].split(char::is_whitespace).any(|line| is_random(line, 16));
    has_body.then(|| start + length + last_line.map_or(0, |at| "-----END".len() + at + "-----".len()))
}

/// The length of a scheme such as `Bearer `, if `value` starts with one.
pub fn scheme(value: &str) -> usize {
    let word = value.bytes().take(8).position(|byte| byte == b' ');
    word.filter(|end| is_listed(SCHEMES, &value[..*end])).map_or(0, |end| end + 1)
}

/// Whether it is the thing itself, and not a setting, a placeholder, or a way to get the thing.
pub fn is_literal(value: &str) -> bool {
    if value.is_empty() || is_reference(value) || is_path(value) || is_pattern(value) {
        return false;
    }
    let lower = value.to_ascii_lowercase();
    let is_variable_name = value.contains('_') && value.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let is_sentence = value.contains(' ')
        && value.starts_with(char::is_uppercase)
        && value.split(' ').skip(1).any(|word| is_listed(WORDS, word.trim_end_matches('.')));
    let starts_word = |word| lower.find(word).is_some_and(|at| !lower[..at].ends_with(char::is_alphabetic));
    let is_worded = lower.chars().all(|c| c.is_alphabetic() || " _-.".contains(c));
    let is_placeholder = (PLACEHOLDERS.split(' ').any(|part| lower.contains(part)) && !is_random(value, 16))
        || (is_worded && PLACEHOLDER_WORDS.split(' ').any(starts_word));
    value.contains(char::is_alphanumeric)
        && !(is_listed(WORDS, value) || is_variable_name || is_sentence || is_placeholder)
}

fn is_reference(value: &str) -> bool {
    let is_enclosed = |open, close| value.starts_with(open) && value.ends_with(close);
    // `$ecret1!` is a password, and so is `$uperMan`.
    let is_variable = value.strip_prefix('$').is_some_and(|rest| {
        let (name, after) = rest.split_at(run(rest, |c| c.is_ascii_alphanumeric() || c == '_'));
        let has_one_case = !name.contains(char::is_uppercase) || !name.contains(char::is_lowercase);
        has_one_case && !is_random(name, 8) && (after.is_empty() || after.starts_with([':', '/', '.', ' ']))
    });
    is_variable
        || ["${", "$(", "{env:", "{file:", "://"].iter().any(|mark| value.contains(mark))
        // `{{36}}` is a dollar sign in the words of a server's script.
        || value.split("{{").skip(1).any(|inner| !inner.starts_with(|c: char| c.is_ascii_digit()))
        || (value.starts_with(['<', '{', '[']) && !is_mixed(value))
        || ["{\\", "{\"", "[\\", "[\""].iter().any(|json| value.starts_with(json))
        || [('<', '>'), ('{', '}'), ('%', '%'), ('`', '`')].iter().any(|(open, close)| is_enclosed(*open, *close))
        || STORES.split(' ').any(|store| value.starts_with(store))
}

/// A hook that guards against credentials searches for their names.
fn is_pattern(value: &str) -> bool {
    let is_class = value.contains('[') && ["a-z", "A-Z", "0-9", "[^", "[:"].iter().any(|part| value.contains(part));
    is_class || ["|", ".*", ".+", ".{", "\\s", "\\S", "\\\\"].iter().any(|start| value.starts_with(start))
}

fn is_path(value: &str) -> bool {
    // One key in 64 starts with a slash.
    (value.starts_with('/') && (value.contains('.') || !is_random_in_both_cases(value, 20)))
        || ["./", "../", "~/", ".\\", "~\\"].iter().any(|start| value.starts_with(start))
        || value.get(1..3).is_some_and(|drive| drive == ":\\" || drive == ":/")
        || value.rsplit_once('.').is_some_and(|(_, ending)| is_listed(FILE_ENDINGS, ending))
}
