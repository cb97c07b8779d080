//! One piece of a hook's code. It is parsed once, and searched once for each text, however many hooks share it.

use super::{is_code, javascript, lists, program, python};
use crate::base::{path, text};
use crate::kinds::hook::shell::{self, Command};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

/// A larger file is a bundle, which is as good as installed.
const MAX_BYTES: usize = 128 << 10;
const SPAWNING: &str = "subprocess child_process spawn spawnSync system popen Command";
const PASSING_INPUT: [&str; 5] = [" input=", ",input=", " input:", "{input", "{ input"];

pub struct Code {
    /// Without the lines that are comments.
    text: String,
    pub syntax: Syntax,
    has_texts: Answers,
    has_words: Answers,
    scripts: OnceCell<Vec<String>>,
}

pub enum Syntax {
    Shell(Vec<Command>),
    JavaScript(javascript::Imports),
    Python(python::Imports),
    /// A language whose imports we do not follow.
    Other,
    /// It runs nothing else.
    Data,
}

#[derive(Default)]
struct Answers(RefCell<BTreeMap<String, bool>>);

impl Answers {
    fn to(&self, question: &str, find_out: impl FnOnce() -> bool) -> bool {
        let known = self.0.borrow().get(question).copied();
        known.unwrap_or_else(|| {
            let answer = find_out();
            self.0.borrow_mut().insert(question.to_owned(), answer);
            answer
        })
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl Code {
    pub fn new(text: String, syntax: Syntax) -> Self {
        let (has_texts, has_words, scripts) = Default::default();
        Self { text, syntax, has_texts, has_words, scripts }
    }

    /// `None` if it is no text that a person wrote.
    pub fn of_file(real: &str, bytes: &[u8]) -> Option<Self> {
        let saved = text::decode_clean(bytes).ok().filter(|own| own.len() <= MAX_BYTES && !own.contains('\0'))?;
        let is_comment = |line: &&str| ["#", "//", "/*", "* "].iter().any(|mark| line.trim_start().starts_with(mark));
        let text: String = saved.split_inclusive('\n').filter(|line| !is_comment(line)).collect();
        let first_line = saved.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
        let ending = path::name(real).rsplit_once('.').map_or("sh", |(_, end)| end);
        let is = |names| first_line.split(|c| !is_in_word(c)).chain([ending]).any(|word| lists(names, program(word)));
        let syntax = match () {
            () if is("py python uv") => Syntax::Python(python::Imports::of(&text)),
            () if is("js mjs cjs ts mts cts node bun deno tsx") => Syntax::JavaScript(javascript::Imports::of(&text)),
            () if is("rb ruby pl perl ps1 pwsh") => Syntax::Other,
            () if is("sh bash zsh") => Syntax::Shell(shell::commands(&saved)),
            () => Syntax::Data,
        };
        Some(Self::new(text, syntax))
    }

    pub fn has_text(&self, wanted: &str) -> bool {
        self.has_texts.to(wanted, || self.text.contains(wanted))
    }

    pub fn has_word(&self, word: &str) -> bool {
        let stands_alone = |(at, _): (usize, &str)| {
            !self.text[..at].ends_with(is_in_word) && !self.text[at + word.len()..].starts_with(is_in_word)
        };
        self.has_words.to(word, || self.text.contains(word) && self.text.match_indices(word).any(stands_alone))
    }

    pub fn reads_payload(&self) -> bool {
        self.has_word("tool_input") || self.has_word("tool_name")
    }

    pub fn starts_programs(&self) -> bool {
        SPAWNING.split(' ').any(|word| self.has_word(word))
    }

    pub fn passes_input(&self) -> bool {
        PASSING_INPUT.iter().any(|own| self.has_text(own))
    }

    /// The words that look like the names of scripts.
    pub fn scripts(&self) -> &[String] {
        self.scripts.get_or_init(|| {
            let words = self.text.split(['"', '\'', '`', ' ']);
            text::distinct(words.filter(|own| is_code(own) && !own.contains(['\n', '(', '*'])))
        })
    }
}
