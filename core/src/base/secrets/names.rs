//! What the name of a variable, flag, header or parameter says about its value.

use super::is_listed;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    /// Any literal is a credential, also a short one or a number.
    Password,
    /// Any literal is a credential.
    Secret,
    /// A value that looks made by a machine is a credential.
    Doubtful,
    /// Its value may look random and is still no credential.
    Public,
    /// It takes `user:password`.
    Login,
    Unknown,
}

const PASSWORDS: &str = "pass pwd pw passcode";
const PASSWORD_ENDINGS: &str = "password passwd passphrase dbpass";
const SECRETS: &str = "pat authorization cookie cookies bearer jwt mnemonic credential credentials creds";
const SECRET_ENDINGS: &str = "token secret apikey accesskey secretkey privatekey authkey appkey";
const DOUBTFUL: &str = "key keys tokens secrets passwords auth authentication session sig signature seed salt license \
    licence sk ak sas oauth otp totp hmac";
const SECRET_KEYS: &str = "api secret access private license licence account master app application auth admin \
    service role signing encryption subscription consumer shared integration functions";
const PUBLIC_KEYS: &str = "project public pub publishable space issue board team tag partition sort row cache object \
    idempotency foreign site host gpg kms";
const PUBLIC_TOKENS: &str = "max page next continuation cancellation eos bos pad stop per";
const SWITCHES: &str = "no use enable disable require allow skip has is show ask";
const PUBLIC: &str = "id ids uuid guid sid name username path file dir directory folder url uri endpoint host domain \
    address arn region type method mode env var header prefix version commit sha hash digest checksum integrity \
    fingerprint thumbprint ref rev revision branch tag model project tenant account org workspace bucket database \
    sheet spreadsheet document base channel contract wallet mint pubkey cert certificate ca";
/// Further things that go by a long hexadecimal number.
const NUMBERED: &str = "md sum etag trace span request build run job page block parent root zone app client user \
    device machine container volumes network image object";

/// `API_KEY`, `--apiKey2` and `x-api-key` all end in the words `api` and `key`.
fn words(name: &str) -> Vec<&str> {
    let bytes = name.as_bytes();
    let (mut words, mut start) = (Vec::new(), 0);
    for at in 0..=bytes.len() {
        let is_letter = bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
        if !is_letter || (at > start && bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase()) {
            words.extend((at > start).then(|| &name[start..at]));
            start = at + usize::from(!is_letter);
        }
    }
    words
}

fn of_word(word: &str) -> Meaning {
    let ends_in = |endings: &str| {
        let end = |length: usize| word.len().checked_sub(length).map(|at| &word[at..]);
        endings.split(' ').any(|ending| end(ending.len()).is_some_and(|end| end.eq_ignore_ascii_case(ending)))
    };
    match () {
        () if is_listed(PASSWORDS, word) || ends_in(PASSWORD_ENDINGS) => Meaning::Password,
        () if is_listed(SECRETS, word) || ends_in(SECRET_ENDINGS) => Meaning::Secret,
        () if is_listed(DOUBTFUL, word) => Meaning::Doubtful,
        _ => Meaning::Unknown,
    }
}

/// Whether a word of it says that its value is an id or a hash.
pub fn names_no_key(name: &str) -> bool {
    words(name).iter().any(|word| is_listed(PUBLIC, word) || is_listed(NUMBERED, word))
}

pub fn meaning(name: &str) -> Meaning {
    if ["-u", "-U", "--user", "--proxy-user", "--basic-auth"].contains(&name) {
        return Meaning::Login;
    }
    let words = words(name);
    let Some((last, earlier)) = words.split_last() else { return Meaning::Unknown };
    let is_pair = |before: &str, end: &str| {
        last.eq_ignore_ascii_case(end) && earlier.last().is_some_and(|word| is_listed(before, word))
    };
    match of_word(last) {
        _ if is_pair(PUBLIC_KEYS, "key") || is_pair(PUBLIC_TOKENS, "token") => Meaning::Public,
        Meaning::Password | Meaning::Secret if is_listed(SWITCHES, words[0]) => Meaning::Doubtful,
        _ if is_pair(SECRET_KEYS, "key") || is_pair("seed recovery", "phrase") => Meaning::Secret,
        _ if is_pair("api", "hash") || is_pair("auth authorization", "header") => Meaning::Doubtful,
        Meaning::Unknown if is_listed(PUBLIC, last) => Meaning::Public,
        Meaning::Unknown if earlier.iter().any(|word| of_word(word) != Meaning::Unknown) => Meaning::Doubtful,
        meaning => meaning,
    }
}
