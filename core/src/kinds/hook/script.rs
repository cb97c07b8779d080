//! The code of a hook: its command, the files that this runs, and what they import or start in turn.
//! Only files that every clone has are read, so what is installed on a machine decides nothing.

use super::shell::{self, Command};
use crate::base::{path, text};
use crate::project::snapshot::{Found, Snapshot};
use std::collections::BTreeSet;

const MAX_FILES: usize = 64;
/// A larger file is a bundle, which is as good as installed.
const MAX_BYTES: usize = 128 << 10;
const MAX_NESTING: usize = 8;
/// Words after which the program, or its script, is still to come.
const LAUNCHERS: &str = "if then elif else while until do { ! time exec command builtin eval env nohup nice timeout \
    xargs source . sh bash zsh dash node deno bun tsx ts-node python py ruby perl pwsh powershell npx bunx pnpm yarn \
    uv poetry run";
/// They know nothing of an agent's tools.
const UTILITIES: &str = ": [ [[ ]] } fi done esac case for function true false test echo printf exit return read set \
    unset export local declare readonly shift break continue trap shopt mapfile type which pwd cd jq yq grep egrep \
    fgrep rg sed awk cat cut tr head tail wc sort uniq tee date sleep basename dirname realpath readlink mkdir touch \
    rm mv cp ls find stat mktemp base64 sha256sum shasum md5sum git";
const NODE_MODULES: &str = "assert buffer bun child_process console crypto events fs module os path process readline \
    stream url util";
const PYTHON_MODULES: &str = "__future__ abc argparse ast base64 collections contextlib dataclasses datetime enum \
    fcntl fnmatch functools glob hashlib io itertools json logging math os pathlib platform random re shlex shutil \
    signal string subprocess sys tempfile textwrap time tomllib traceback typing unicodedata urllib uuid";
const SPAWNING: &str = "subprocess child_process spawn spawnSync system popen Command";
const INSTALLED: &str = "node_modules .venv venv site-packages";
const JS_ENDINGS: [&str; 6] = ["", ".js", ".ts", ".cjs", "/index.js", "/index.ts"];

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

    /// Whether `typed` names a file of the project that no clone has. Then no code runs, so none is hidden.
    fn is_nowhere(&self, typed: &str) -> bool {
        let snapshot = self.snapshot;
        let rest = after_variables(typed);
        let is_own = if rest == typed { !typed.starts_with(['/', '~']) } else { typed.contains("PROJECT_DIR") };
        let is_absent = |at: String| {
            let may_be_elsewhere = is_installed(&at) || path::is_personal(&at) || snapshot.is_private(&at);
            !may_be_elsewhere
                && matches!(snapshot.find(&at, crate::wire::Read::File).found, Found::Absent)
                && snapshot.absent_for_now(&at).is_none()
        };
        let mut places =
            self.folders.iter().map(|start| path::resolve(start, rest).filter(|at| path::parse(at).is_some()));
        is_own && snapshot.user().is_none() && places.all(|at| at.is_some_and(is_absent))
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

    /// `folder` is that of a script, which may start any program with what it has taken from the payload.
    fn shell(&mut self, code: &str, folder: Option<&str>) {
        let commands = shell::commands(code);
        let is_reader = |own: &Command| own.words.iter().any(|word| lists("jq grep", word));
        let takes_payload = folder.is_some() && (reads_payload(&self.script.text) || commands.iter().any(is_reader));
        let is_function = |name: &str| ["()", " ()", " {"].iter().any(|end| code.contains(&[name, end].concat()));
        let start = folder.unwrap_or_default();
        for Command { words, is_fed } in &commands {
            let is_setting = |word: &str| {
                word.starts_with('-')
                    || word.starts_with(|c: char| c.is_ascii_digit())
                    || word.contains(['=', '>', '<'])
            };
            let at = words.iter().position(|word| !is_setting(word) && !lists(LAUNCHERS, program(word)));
            let has = |names: &str| words[..at.unwrap_or(words.len())].iter().any(|word| lists(names, program(word)));
            let inline = words.iter().position(|word| lists("-c -lc -e -p --eval", word));
            let inline = inline.filter(|flag| at.is_none_or(|at| *flag < at)).and_then(|flag| words.get(flag + 1));
            let is_seen = match (inline, at.map(|at| &words[at][..])) {
                (Some(code), _) if self.depth < MAX_NESTING && has("python node bun sh bash zsh") => {
                    self.depth += 1;
                    match () {
                        () if has("python") => self.python(&code.replace(';', "\n"), start),
                        () if has("node bun") => self.javascript(code, start),
                        () => self.shell(code, folder),
                    }
                    self.depth -= 1;
                    true
                }
                (_, None) => true,
                (_, Some(module)) if has("python") && has("-m") => self.module(module, start, &[]),
                (_, Some("cd")) => {
                    let to = words.last().map(|own| after_variables(own));
                    self.folders.extend(to.and_then(path::parse).filter(|_| self.folders.len() < MAX_NESTING));
                    true
                }
                (_, Some(word)) if lists(UTILITIES, program(word)) || is_function(word) || has("xargs") => true,
                (_, Some(word)) => {
                    let is_file = word.contains(['/', '.']) || has("sh bash source . node python");
                    (is_file && self.follow(word, start, &JS_ENDINGS[..if has("node bun tsx") { 6 } else { 1 }]))
                        || (is_file && folder.is_none() && self.is_nowhere(word))
                        || (takes_payload && !is_fed && !has("source .") && !is_code(word))
                }
            };
            self.script.is_hidden |= !is_seen;
            // As in `jq -f guard.jq`, or in a variable that is run later.
            let is_named = |word: &&String| is_code(word) && (folder.is_none() || word.contains('/'));
            for (before, word) in words.iter().zip(&words[words.len().min(1)..]) {
                if before == "-f" || is_named(&word) {
                    self.follow(word, start, &[""]);
                }
            }
            if let Some((_, value)) = words.first().filter(is_named).and_then(|word| word.split_once('=')) {
                self.follow(value, start, &[""]);
            }
        }
    }

    fn javascript(&mut self, code: &str, folder: &str) {
        let parts: Vec<&str> = code.split(['"', '\'', '`']).collect();
        for (before, name) in parts.iter().zip(&parts[1..]) {
            let before = before.trim_end();
            let is_call = before.ends_with("require(") || before.ends_with("import(");
            let is_statement = matches!(before.rsplit([' ', '}', '\n', ';']).next(), Some("from" | "import"));
            if (is_call || is_statement) && !name.contains(char::is_whitespace) && !name.is_empty() {
                let is_built_in =
                    name.starts_with("node:") || lists(NODE_MODULES, name.split('/').next().unwrap_or(name));
                // TypeScript names a file by the ending that it will have.
                let stem = name.strip_suffix(".js").unwrap_or(name);
                self.script.is_hidden |=
                    !(is_built_in || (name.starts_with('.') && self.follow(stem, folder, &JS_ENDINGS)));
            }
        }
        let is_computed = |call: &str| code.split(call).skip(1).any(|rest| !rest.trim_start().starts_with(['"', '\'']));
        self.started(code, folder, is_computed("require(") || is_computed("import("));
    }

    fn python(&mut self, code: &str, folder: &str) {
        // Scripts put these on the search path.
        for line in code.lines().filter(|line| line.contains("sys.path")) {
            let named = line.split(['"', '\'']).skip(1).step_by(2).chain(["..", ""]);
            let starts = named.flat_map(|own| [folder, path::parent(folder)].map(|start| path::resolve(start, own)));
            self.folders.extend(starts.flatten().take(MAX_NESTING.saturating_sub(self.folders.len())));
        }
        let mut rest = code;
        while let Some(line) = rest.split_inclusive('\n').next() {
            let line =
                if line.trim_end().ends_with("import (") { rest.split(')').next().unwrap_or(line) } else { line };
            rest = &rest[line.len()..];
            let names = |list: &'_ str| -> Vec<String> {
                let first_words =
                    list.split(',').filter_map(|own| own.trim_start_matches([' ', '(']).split_whitespace().next());
                first_words.map(str::to_owned).collect()
            };
            let line = line.trim_start();
            if let Some((module, list)) = line.strip_prefix("from ").and_then(|own| own.split_once(" import ")) {
                self.script.is_hidden |= !module.contains(' ') && !self.module(module, folder, &names(list));
            } else if let Some(list) = line.strip_prefix("import ") {
                names(list).iter().for_each(|module| self.script.is_hidden |= !self.module(module, folder, &[]));
            }
        }
        self.started(code, folder, false);
    }

    /// Each of `names` may be a module inside that one.
    fn module(&mut self, module: &str, folder: &str, names: &[String]) -> bool {
        if lists(PYTHON_MODULES, module.split('.').next().unwrap_or(module)) {
            return true;
        }
        let name = module.trim_start_matches('.');
        let stem =
            ["./", &"../".repeat((module.len() - name.len()).saturating_sub(1)), &name.replace('.', "/")].concat();
        let is_found = self.follow(&stem, folder, &[".py", "/__init__.py", "/__main__.py"]);
        let may_hold_modules = !is_found || self.seen.iter().any(|own| own.ends_with("__init__.py"));
        let inner =
            names.iter().filter(|own| may_hold_modules && self.follow(&format!("{stem}/{own}.py"), folder, &[""]));
        inner.count() > 0 || is_found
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
