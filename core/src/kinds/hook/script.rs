//! The code of a hook: its command, the files that this runs, and what they import or start in turn.
//! Only files that every clone has are read, so what is installed on a machine decides nothing.

mod javascript;
mod python;
mod shell;

use crate::base::{path, text};
use crate::project::snapshot::Snapshot;
use std::collections::BTreeSet;

const MAX_FILES: usize = 64;
/// A larger file is a bundle, which is as good as installed.
const MAX_BYTES: usize = 128 << 10;
const MAX_NESTING: usize = 8;
const SPAWNING: &str = "subprocess child_process spawn spawnSync system popen Command";
const INSTALLED: &str = "node_modules .venv venv site-packages";

#[derive(Default)]
pub struct Script {
    /// Without the lines that are comments.
    pub text: String,
    /// Some of its code is installed, compiled or private, and may test for anything.
    pub is_hidden: bool,
}

struct Reader<'a> {
    snapshot: &'a Snapshot,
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

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn reads_payload(text: &str) -> bool {
    words(text).any(|word| lists("tool_input tool_name", word))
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
    pub fn of(command: &str, snapshot: &Snapshot, is_private: bool) -> Self {
        let (script, folders) = (Self { text: format!("{command}\n"), is_hidden: false }, vec![String::new()]);
        let mut reader = Reader { snapshot, is_private, script, seen: BTreeSet::new(), folders, depth: 0 };
        reader.shell(command, None);
        reader.script
    }

    pub fn has_word(&self, word: &str) -> bool {
        words(&self.text).any(|own| own == word)
    }

    /// Whether it reads what an agent with Claude's keys sends.
    pub fn knows_claudes_keys(&self) -> bool {
        reads_payload(&self.text)
    }
}

impl Reader<'_> {
    /// Reads each file that `typed` may name from `folder`. False if there is none.
    fn follow(&mut self, typed: &str, folder: &str, endings: &[&str]) -> bool {
        let from_home = typed.strip_prefix("~/").filter(|_| self.snapshot.user().is_some());
        let typed = from_home.unwrap_or(typed).replace('\\', "/");
        let rest = after_variables(&typed);
        let starts = std::iter::once(folder).chain(self.folders.iter().map(String::as_str));
        let stems = starts.filter_map(|start| path::resolve(start, rest)).filter(|_| !rest.is_empty());
        let paths: Vec<String> = stems.flat_map(|stem| endings.iter().map(move |end| [&stem, *end].concat())).collect();
        paths.iter().filter(|at| self.read(at)).count() > 0
    }

    fn read(&mut self, at: &str) -> bool {
        let snapshot = self.snapshot;
        if path::parse(at).is_none() || is_installed(at) || path::is_personal(at) || snapshot.is_sign_in(at) {
            return false;
        }
        let found = snapshot.find(at, crate::wire::Read::File);
        let real = found.real.clone();
        let is_shared = || !is_installed(&real) && (self.is_private || snapshot.is_in_every_clone(at));
        let Some(file) = found.into_file().ok().flatten().filter(|_| is_shared()) else { return false };
        let saved = text::decode_clean(&file.bytes).ok().filter(|own| own.len() <= MAX_BYTES && !own.contains('\0'));
        let Some(saved) = saved.filter(|_| self.seen.len() < MAX_FILES) else { return false };
        if !self.seen.insert(real.clone()) {
            return true;
        }
        let is_comment = |line: &&str| ["#", "//", "/*", "* "].iter().any(|mark| line.trim_start().starts_with(mark));
        let code: String = saved.split_inclusive('\n').filter(|line| !is_comment(line)).collect();
        self.script.text.extend([&code, "\n"]);
        let first_line = saved.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
        let ending = path::name(&real).rsplit_once('.').map_or("sh", |(_, end)| end);
        let is = |names: &str| words(first_line).chain([ending]).any(|word| lists(names, program(word)));
        let folder = path::parent(&real);
        match () {
            () if is("py python uv") => self.python(&code, folder),
            () if is("js mjs cjs ts mts cts node bun deno tsx") => self.javascript(&code, folder),
            () if is("rb ruby pl perl ps1 pwsh") => self.script.is_hidden |= !reads_payload(&code),
            () if is("sh bash zsh") => self.shell(&saved, Some(folder)),
            () => {}
        }
        true
    }

    /// Follows the scripts that a program starts or loads by a computed path.
    fn started(&mut self, code: &str, folder: &str, loads: bool) {
        if !loads && !words(code).any(|word| lists(SPAWNING, word)) {
            return;
        }
        let named = code.split(['"', '\'', '`', ' ']).filter(|own| is_code(own) && !own.contains(['\n', '(', '*']));
        let is_found = named.filter(|own| self.follow(own.trim_start_matches('/'), folder, &[""])).count() > 0;
        let passes_input = [" input=", ",input=", " input:", "{input", "{ input"].iter().any(|own| code.contains(own));
        self.script.is_hidden |= !is_found && (loads || passes_input || !reads_payload(&self.script.text));
    }
}
