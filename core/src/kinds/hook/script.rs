//! The code of a hook: its command, the files that this runs, and what they import or start in turn.
//! Only files that every clone has are read, so what is installed on a machine decides nothing.

mod code;
mod javascript;
mod python;
mod shell;

use crate::base::path;
use crate::project::snapshot::Snapshot;
use code::{Code, Syntax};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const MAX_FILES: usize = 64;
const MAX_NESTING: usize = 8;
const INSTALLED: &str = "node_modules .venv venv site-packages";

pub struct Script {
    /// The command, and then its files.
    pieces: Vec<Rc<Code>>,
    /// Some of its code is installed, compiled or private, and may test for anything.
    pub is_hidden: bool,
}

/// Files of code, each with its real path.
type Found = Rc<[(String, Rc<Code>)]>;
type Endings = &'static [&'static str];

/// What a path leads to, given its possible endings and whether private files count. Hooks share many imports.
#[derive(Default)]
pub struct FoundCode(RefCell<BTreeMap<(String, Endings, bool), Found>>);

struct Reader<'a> {
    snapshot: &'a Snapshot,
    found: &'a FoundCode,
    /// Whether files that git ignores count, as they do for a hook that is private itself.
    is_private: bool,
    script: Script,
    seen: BTreeSet<String>,
    /// Where a relative path may start, beside the folder of the file that names it.
    folders: Vec<String>,
    depth: usize,
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

/// `python3.12` and `/usr/bin/python` are one program.
fn program(word: &str) -> &str {
    let name = path::name(word);
    if name.starts_with("python") { "python" } else { name }
}

/// A variable in a path is taken for a folder at which paths start.
fn after_variables(typed: &str) -> &str {
    typed.rsplit_once(['$', '%']).map_or(typed, |(_, rest)| rest.split_once('/').unwrap_or_default().1)
}

fn is_installed(at: &str) -> bool {
    path::components(at).any(|part| lists(INSTALLED, part))
}

fn is_code(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, end)| lists("sh bash zsh js mjs cjs ts mts py jq awk rb pl ps1", end))
}

impl Script {
    pub fn of(command: &str, snapshot: &Snapshot, found: &FoundCode, is_private: bool) -> Self {
        let code = Rc::new(Code::new(command.to_owned(), Syntax::Shell(super::shell::commands(command))));
        let (script, folders) = (Self { pieces: vec![code.clone()], is_hidden: false }, vec![String::new()]);
        let mut reader = Reader { snapshot, found, is_private, script, seen: BTreeSet::new(), folders, depth: 0 };
        reader.walk(&code, None);
        reader.script
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.pieces.iter().any(|code| code.has_word(word))
    }

    /// Whether it has `text` with one of those pairs of texts around it.
    pub fn has_between(&self, text: &str, surroundings: &[(&str, &str)]) -> bool {
        let mut holders = self.pieces.iter().filter(|code| code.has_text(text));
        holders.any(|code| surroundings.iter().any(|(before, after)| code.has_text(&[before, text, after].concat())))
    }

    /// Whether it reads what an agent with Claude's keys sends.
    pub fn knows_claudes_keys(&self) -> bool {
        self.pieces.iter().any(|code| code.reads_payload())
    }
}

impl Reader<'_> {
    /// Reads each file that `typed` may name from `folder`. False if there is none.
    fn follow(&mut self, typed: &str, folder: &str, endings: Endings) -> bool {
        let from_home = typed.strip_prefix("~/").filter(|_| self.snapshot.user().is_some());
        let typed = from_home.unwrap_or(typed).replace('\\', "/");
        let rest = after_variables(&typed);
        let starts = std::iter::once(folder).chain(self.folders.iter().map(String::as_str));
        let stems = starts.filter_map(|start| path::resolve(start, rest)).filter(|_| !rest.is_empty());
        let found: Vec<Found> = stems.map(|stem| self.files_at(stem, endings)).collect();
        found.iter().flat_map(|files| files.iter()).filter(|(real, code)| self.read(real, code)).count() > 0
    }

    fn files_at(&self, stem: String, endings: Endings) -> Found {
        let look =
            |(stem, ..): &(String, _, _)| endings.iter().filter_map(|end| self.open(&[stem, *end].concat())).collect();
        self.found.0.borrow_mut().entry((stem, endings, self.is_private)).or_insert_with_key(look).clone()
    }

    fn open(&self, at: &str) -> Option<(String, Rc<Code>)> {
        let snapshot = self.snapshot;
        if path::parse(at).is_none() || is_installed(at) || path::is_personal(at) || snapshot.is_sign_in(at) {
            return None;
        }
        let found = snapshot.find(at, crate::wire::Read::File);
        let real = found.real.clone();
        let is_shared = || !is_installed(&real) && (self.is_private || snapshot.is_in_every_clone(at));
        let file = found.into_file().ok().flatten().filter(|_| is_shared())?;
        let code = snapshot.parsed.code(&real, &file.bytes, || Code::of_file(&real, &file.bytes).map(Rc::new));
        Some((real, Option::clone(&code)?))
    }

    /// False if there are too many files already.
    fn read(&mut self, real: &str, code: &Rc<Code>) -> bool {
        let has_room = self.seen.len() < MAX_FILES;
        if has_room && self.seen.insert(real.to_owned()) {
            self.script.pieces.push(code.clone());
            self.walk(code, Some(path::parent(real)));
        }
        has_room
    }

    /// Reads what `code` leads to. `folder` is that of its file, which the hook's own command lacks.
    fn walk(&mut self, code: &Code, folder: Option<&str>) {
        let start = folder.unwrap_or_default();
        match &code.syntax {
            Syntax::Shell(commands) => self.shell(code, commands, folder),
            Syntax::JavaScript(imports) => {
                self.javascript(imports, start);
                self.started(code, start, imports.are_computed);
            }
            Syntax::Python(imports) => {
                self.python(imports, start);
                self.started(code, start, false);
            }
            Syntax::Other => self.script.is_hidden |= !code.reads_payload(),
            Syntax::Data => {}
        }
    }

    /// Follows the scripts that a program starts or loads by a computed path.
    fn started(&mut self, code: &Code, folder: &str, loads: bool) {
        if !loads && !code.starts_programs() {
            return;
        }
        let found = code.scripts().iter().filter(|own| self.follow(own.trim_start_matches('/'), folder, &[""])).count();
        self.script.is_hidden |= found == 0 && (loads || code.passes_input() || !self.script.knows_claudes_keys());
    }
}
