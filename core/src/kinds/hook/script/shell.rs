//! What a shell command or script runs.

use super::code::{Code, Syntax};
use super::javascript::{self, JS_ENDINGS};
use super::{MAX_NESTING, Reader, after_variables, is_code, is_installed, lists, program, python};
use crate::base::path;
use crate::kinds::hook::shell::{self, Command};
use crate::project::snapshot::Found;

/// Words after which the program, or its script, is still to come.
const LAUNCHERS: &str = "if then elif else while until do { ! time exec command builtin eval env nohup nice timeout \
    xargs source . sh bash zsh dash node deno bun tsx ts-node python py ruby perl pwsh powershell npx bunx pnpm yarn \
    uv poetry run";
/// They know nothing of an agent's tools.
const UTILITIES: &str = ": [ [[ ]] } fi done esac case for function true false test echo printf exit return read set \
    unset export local declare readonly shift break continue trap shopt mapfile type which pwd cd jq yq grep egrep \
    fgrep rg sed awk cat cut tr head tail wc sort uniq tee date sleep basename dirname realpath readlink mkdir touch \
    rm mv cp ls find stat mktemp base64 sha256sum shasum md5sum git";

impl Reader<'_> {
    /// `folder` is that of a script, which may start any program with what it has taken from the payload.
    pub(super) fn shell(&mut self, code: &Code, commands: &[Command], folder: Option<&str>) {
        let is_reader = |own: &Command| own.words.iter().any(|word| lists("jq grep", word));
        let takes_payload = folder.is_some() && (self.script.knows_claudes_keys() || commands.iter().any(is_reader));
        let is_function = |name: &str| ["()", " ()", " {"].iter().any(|end| code.has_text(&[name, end].concat()));
        let start = folder.unwrap_or_default();
        for Command { words, is_fed } in commands {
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
                (Some(text), _) if self.depth < MAX_NESTING && has("python node bun sh bash zsh") => {
                    let syntax = match () {
                        () if has("python") => Syntax::Python(python::Imports::of(&text.replace(';', "\n"))),
                        () if has("node bun") => Syntax::JavaScript(javascript::Imports::of(text)),
                        () => Syntax::Shell(shell::commands(text)),
                    };
                    self.depth += 1;
                    self.walk(&Code::new(text.clone(), syntax), folder);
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
}
