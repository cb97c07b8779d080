//! What git makes of the project's paths: which are private, which are absent only for now, and which belong to
//! another repository. Where the host cannot ask git, the ignore files and the two locks decide.

use super::snapshot::{Found, Resolved, Snapshot};
use super::{LOCAL_LOCK, folders};
use crate::agents;
use crate::base::{Fields, hash, path, text};
use crate::edit::json;
use crate::wire::{GitAnswer, GitQuestion, Read, Repository, Tracked};

use gix_glob::Pattern;
use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;
use serde_json::Value;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub const FOLDER: &str = ".git";
pub const IGNORE_FILE: &str = ".gitignore";
pub const MODULES_FILE: &str = ".gitmodules";
pub const PACKAGES_FOLDER: &str = "node_modules";
/// In the local lock: the patterns from outside the project, and the way from the repository's top to its root.
const OUTER_PATTERNS: &str = "ignoredByGit";
const PREFIX: &str = "pathInRepository";

#[derive(Debug, Clone, Default)]
pub struct Git {
    repository: Option<Repository>,
    /// What the local lock holds of an earlier answer, once that has been looked up because git cannot be asked.
    recalled: Option<Fields>,
    asked: BTreeSet<GitQuestion>,
    wanted: RefCell<BTreeSet<GitQuestion>>,
    index: BTreeMap<String, Tracked>,
    history: BTreeMap<String, Vec<String>>,
    sides: BTreeMap<String, [String; 3]>,
    memo: Memo,
}

/// Worked out from the snapshot, and so forgotten whenever that learns more.
#[derive(Debug, Clone, Default)]
struct Memo {
    scopes: RefCell<BTreeMap<String, Scope>>,
    ignored_files: RefCell<BTreeMap<String, bool>>,
    submodules: OnceCell<BTreeSet<String>>,
    in_lock: OnceCell<BTreeSet<String>>,
}

/// The ignore rules inside one folder.
#[derive(Debug, Clone)]
enum Scope {
    /// Weakest first.
    Rules(Vec<Rc<IgnoreFile>>),
    /// All of it is ignored, because this folder is.
    Ignored(String),
}

#[derive(Debug)]
struct IgnoreFile {
    /// From the repository's top.
    folder: String,
    patterns: Vec<Pattern>,
    digest: u64,
}

fn ignore_file(folder: &str, bytes: &[u8]) -> Rc<IgnoreFile> {
    let patterns = gix_ignore::parse(bytes, false).map(|(pattern, ..)| pattern).collect();
    Rc::new(IgnoreFile { folder: folder.to_owned(), patterns, digest: hash::digest((folder, bytes)) })
}

/// The last pattern that matches decides.
fn ignores(rules: &[Rc<IgnoreFile>], from_top: &str, is_folder: bool, repository: Option<&Repository>) -> bool {
    let case = if repository.is_some_and(|own| own.ignores_case) { Case::Fold } else { Case::Sensitive };
    let decides = |file: &Rc<IgnoreFile>| {
        let inner = path::below(&file.folder, from_top)?;
        let name_at = inner.rfind('/').map(|at| at + 1);
        let matches = |pattern: &&Pattern| {
            pattern.matches_repo_relative_path(
                inner.into(),
                name_at,
                Some(is_folder),
                case,
                Mode::NO_MATCH_SLASH_LITERAL,
            )
        };
        file.patterns.iter().rfind(matches).map(|pattern| !pattern.is_negative())
    };
    rules.iter().rev().find_map(decides).unwrap_or(false)
}

fn outer_rules(repository: &Repository) -> Vec<Rc<IgnoreFile>> {
    repository.ignore_files.iter().map(|(folder, text)| ignore_file(folder, text.as_bytes())).collect()
}

impl Git {
    pub fn learn(&mut self, answers: Vec<GitAnswer>) {
        self.memo = Memo::default();
        for answer in answers {
            match answer {
                GitAnswer::Repository { repository } => {
                    // A repository that ignores the whole project, as one of dotfiles may, is not the project's.
                    let (rules, root) = (outer_rules(&repository), repository.prefix.as_str());
                    let is_ignored =
                        |folder: &str| !folder.is_empty() && ignores(&rules, folder, true, Some(&repository));
                    let is_ours = !path::ancestors(root).chain([root]).any(is_ignored);
                    let is_partial =
                        [repository.is_without_git, repository.lacks_personal_patterns].contains(&Some(true));
                    self.recalled = (!is_partial).then(Fields::new);
                    self.repository = is_ours.then_some(repository);
                }
                GitAnswer::Index { files } => self.index.extend(files),
                GitAnswer::History { path, versions } => drop(self.history.insert(path, versions)),
                GitAnswer::Sides { path, versions } => drop(self.sides.insert(path, versions)),
            }
        }
    }

    pub fn ask(&self, question: GitQuestion) {
        if !self.asked.contains(&question) && (self.can_be_asked() || question == GitQuestion::Repository) {
            self.wanted.borrow_mut().insert(question);
        }
    }

    pub fn has_questions(&self) -> bool {
        !self.wanted.borrow().is_empty()
    }

    /// Takes over what a copy of this has been asked.
    pub fn want_all_of(&self, copy: &Self) {
        let questions = copy.wanted.take();
        self.wanted.borrow_mut().extend(questions);
    }

    pub fn take_questions(&mut self) -> Vec<GitQuestion> {
        let questions = self.wanted.take();
        self.asked.extend(questions.iter().cloned());
        questions.into_iter().collect()
    }

    /// What the file held before, newest first.
    pub fn history(&self, real: &str) -> &[String] {
        self.ask(GitQuestion::History { path: real.to_owned() });
        self.history.get(real).map_or(&[], Vec::as_slice)
    }

    /// Ours, theirs and their base, while a merge is going on.
    pub fn sides(&self, real: &str) -> Option<&[String; 3]> {
        self.ask(GitQuestion::Sides { path: real.to_owned() });
        self.sides.get(real)
    }

    pub fn can_be_asked(&self) -> bool {
        self.repository.as_ref().is_some_and(|own| own.is_without_git != Some(true))
    }

    /// Whether the project's root is that of its repository, if it has one.
    pub fn is_at_top(&self) -> bool {
        self.repository.as_ref().is_none_or(|own| own.prefix.is_empty())
    }

    /// One question about the folder `around` serves all that is in it.
    fn tracked(&self, around: &str, real: &str) -> Option<Tracked> {
        self.ask(GitQuestion::Index { path: around.to_owned() });
        let inside = || self.index.range(format!("{real}/")..).next().filter(|(own, _)| path::is_within(real, own));
        let submodule = || path::ancestors(real).find_map(|folder| self.index.get(folder));
        self.index.get(real).or_else(|| inside().map(|(_, state)| state)).or_else(submodule).copied()
    }

    /// Whether `rules` match the file, or a folder around it.
    fn is_ignored_by(&self, rules: &[Rc<IgnoreFile>], real: &str) -> bool {
        let matches = |at: &str| ignores(rules, &self.path_from_top(at), at != real, self.repository.as_ref());
        path::ancestors(real).chain([real]).any(matches)
    }

    fn path_from_top(&self, real: &str) -> String {
        path::join(self.repository.as_ref().map_or("", |own| &own.prefix), real)
    }
}

impl Snapshot {
    /// What the local lock keeps, so that a private file stays so where git cannot be asked, as in a browser.
    pub fn outer_patterns_to_keep(&self) -> Fields {
        let is_first_hand = self.git.can_be_asked() && self.git.recalled.as_ref().is_none_or(Fields::is_empty);
        let Some(own) = self.git.repository.as_ref().filter(|_| is_first_hand) else {
            return self.git.recalled.clone().unwrap_or_default();
        };
        let mut files = Vec::new();
        for (folder, text) in &own.ignore_files {
            let lines: Vec<&str> = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
            files.extend((!lines.is_empty()).then(|| Value::from(vec![folder.clone(), lines.join("\n")])));
        }
        let mut kept = Fields::new();
        if !files.is_empty() {
            kept.insert(OUTER_PATTERNS.to_owned(), files.into());
            kept.insert(PREFIX.to_owned(), own.prefix.as_str().into());
        }
        kept
    }

    /// Takes those patterns in, unless git has answered.
    pub(super) fn recall_outer_patterns(&mut self) {
        let Some(lock) = self.plain_file(LOCAL_LOCK).filter(|_| self.git.recalled.is_none()) else { return };
        let mut kept = text::decode(&lock.bytes).and_then(json::parse).unwrap_or_default();
        kept.retain(|key, _| key == OUTER_PATTERNS || key == PREFIX);
        let as_text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        if let (Some(Value::Array(files)), Some(prefix)) = (kept.get(OUTER_PATTERNS), kept.get(PREFIX).map(as_text)) {
            let modules = self.plain_file(MODULES_FILE).and_then(|file| text::decode(&file.bytes).ok());
            let modules = modules.unwrap_or_default().to_owned();
            let unseen = Repository { prefix, modules, is_without_git: Some(true), ..Repository::default() };
            let own = &mut self.git.repository.get_or_insert(unseen).ignore_files;
            let read_now = std::mem::take(own);
            own.extend(files.iter().map(|file| (as_text(&file[0]), as_text(&file[1]))).chain(read_now));
        }
        self.git.recalled = Some(kept);
    }

    /// Whether the patterns ignore a folder, whatever is tracked in it.
    pub fn is_ignored_folder(&self, real: &str) -> bool {
        self.ignored_part(real, true).is_some()
    }

    /// Whether git ignores the file and does not track it.
    pub fn is_private(&self, real: &str) -> bool {
        self.ignored_part(real, false).is_some_and(|ignored| !self.is_tracked(&ignored, real))
    }

    /// Asks now what `is_private` will need for the agents' folders among `sorted`, which saves a whole pass.
    pub fn ask_git_ahead<'a>(&self, sorted: impl Iterator<Item = &'a str>) {
        let mut last = "";
        for real in sorted {
            let start = real.match_indices('/').nth(1).map_or(real, |(at, _)| &real[..at]);
            if std::mem::replace(&mut last, start) != start {
                self.is_private(real);
            }
        }
    }

    /// Whether no team has the file: it is private, or in the home folder.
    pub fn is_one_persons(&self, real: &str) -> bool {
        self.user().is_some() || self.is_private(real)
    }

    /// Whether something is at `path` that every clone has, so that it may decide what is written.
    pub fn is_in_every_clone(&self, path: &str) -> bool {
        if path::parse(path).is_none() {
            return false;
        }
        if let Some((set, inner)) = self.in_set(path) {
            return set.snapshot.is_in_every_clone(inner);
        }
        let Resolved { real, found } = self.find(path, Read::Entry);
        let is_shared = |own: &str| {
            let is_private = if let Found::Folder = found { self.is_private_folder(own) } else { self.is_private(own) };
            !is_private && !path::is_personal(own) && self.other_repository(own).is_none()
        };
        match found {
            Found::File(_) | Found::UnreadFile | Found::Folder => {
                is_shared(&real) && (real == path || is_shared(self.first_link_in(path)))
            }
            _ => false,
        }
    }

    /// Whether git ignores the folder and tracks nothing in it.
    pub fn is_private_folder(&self, real: &str) -> bool {
        self.ignored_part(real, true).is_some_and(|ignored| !self.is_tracked(&ignored, real))
    }

    /// The same for what an agent finds at `path`, perhaps through links. A link into a package is meant to share it.
    pub fn is_private_at(&self, path: &str, real: &str) -> bool {
        let is_packaged = || path::components(real).any(|name| name == PACKAGES_FOLDER);
        match path == real {
            true => self.is_private(real),
            false => self.is_private(self.first_link_in(path)) || (!is_packaged() && self.is_private(real)),
        }
    }

    /// Whether the file is private in a way that a copy of the project, with no git to ask, would not show.
    pub fn is_private_by_outer_rules(&self, real: &str) -> bool {
        let Some(repository) = &self.git.repository else { return false };
        self.git.is_ignored_by(&outer_rules(repository), real) && self.is_private(real)
    }

    /// Whether the file is private by a person's own patterns, so that a teammate could commit one at its path.
    pub fn is_private_here_alone(&self, real: &str) -> bool {
        let repository = self.git.repository.as_ref().filter(|_| self.git.can_be_asked() && self.is_private(real));
        let Some(repository) = repository else { return false };
        // The personal files come first, and then one for each folder above the root.
        let mut rules = outer_rules(repository);
        rules.drain(..rules.len().saturating_sub(path::components(&repository.prefix).count()));
        let folders: BTreeSet<&str> = path::ancestors(real).chain([""]).collect();
        rules.extend(folders.into_iter().filter_map(|folder| self.ignore_file_in(folder)));
        !self.git.is_ignored_by(&rules, real)
    }

    /// Whether any agent's file that has been read is private.
    pub fn has_private_agent_files(&self) -> bool {
        let folders = || agents::KNOWN.iter().flat_map(|agent| agents::definition_folders(agent));
        let is_an_agents = |real: &str| {
            agents::is_instructions_file(real)
                || folders().any(|folder| path::is_within(folder, path::split_package(real).1))
                || agents::KNOWN.iter().any(|agent| agents::fixed_files(agent).any(|file| file == real))
        };
        let mut ignored = self.files().map(|(real, _)| real).filter(|real| self.ignored_part(real, false).is_some());
        self.has_private_settled_files
            || ignored.any(|real| folders::is_copied(real) && is_an_agents(real) && self.is_private(real))
    }

    /// Stands for what git says of the whole project.
    pub fn repository_digest(&self) -> u64 {
        hash::digest((&self.git.repository, self.submodules()))
    }

    /// Stands for the patterns that apply inside a folder.
    pub fn patterns_digest(&self, folder: &str) -> u64 {
        match self.scope(folder) {
            Scope::Rules(rules) => rules.iter().fold(0, |outer, file| hash::digest((outer, file.digest))),
            Scope::Ignored(folder) => hash::digest(folder),
        }
    }

    /// The submodule, or the nested repository, that holds `real`.
    pub fn other_repository<'p>(&self, real: &'p str) -> Option<&'p str> {
        // A person's repository of dotfiles is theirs to write in.
        let mut folders = path::ancestors(real).filter(|_| self.user().is_none());
        folders.find(|folder| self.submodules().contains(*folder) || self.has_own_git(folder))
    }

    /// Why something that is missing at `real` has not been deleted, if so.
    pub fn absent_for_now(&self, real: &str) -> Option<&'static str> {
        let is_left_out = |folder: &str| self.submodules().contains(folder) && !self.has_own_git(folder);
        let is_sparse = self.git.repository.as_ref().is_some_and(|own| own.is_sparse);
        let top = path::components(real).next().unwrap_or(real);
        if path::ancestors(real).chain([real]).any(is_left_out) {
            Some("its submodule is not checked out")
        } else if is_sparse && self.git.tracked(top, real) == Some(Tracked::Skipped) {
            Some("it lies outside the sparse checkout")
        } else {
            path::components(real).any(|name| name == PACKAGES_FOLDER).then_some("its package is not installed")
        }
    }

    fn has_own_git(&self, folder: &str) -> bool {
        self.is_known(&path::join(folder, FOLDER))
    }

    fn submodules(&self) -> &BTreeSet<String> {
        self.git.memo.submodules.get_or_init(|| {
            let (prefix, text) = match &self.git.repository {
                Some(own) => (own.prefix.as_str(), own.modules.as_str().into()),
                None => ("", String::from_utf8_lossy(self.plain_file(MODULES_FILE).map_or(&[], |file| &file.bytes))),
            };
            let settings = text.lines().filter_map(|line| line.split_once('='));
            let paths = settings.filter(|(key, _)| key.trim() == "path").map(|(_, own)| own.trim().trim_matches('"'));
            paths.filter_map(|own| path::parse(path::below(prefix, own)?)).collect()
        })
    }

    /// `ignored` is the `ignored_part` of `real`.
    pub fn is_tracked(&self, ignored: &str, real: &str) -> bool {
        if self.git.can_be_asked() {
            return self.git.tracked(ignored, real).is_some();
        }
        let listed = self.git.memo.in_lock.get_or_init(|| (self.paths_in_lock)(self));
        listed.contains(real) || listed.range(format!("{real}/")..).next().is_some_and(|own| path::is_within(real, own))
    }

    /// The outermost of `real` and the folders around it that the patterns ignore.
    pub fn ignored_part(&self, real: &str, is_folder: bool) -> Option<String> {
        match self.scope(path::parent(real)) {
            Scope::Ignored(folder) => Some(folder),
            Scope::Rules(rules) if rules.is_empty() => None,
            Scope::Rules(rules) => {
                let git = &self.git;
                let matches = || ignores(&rules, &git.path_from_top(real), is_folder, git.repository.as_ref());
                let is_ignored = match is_folder {
                    true => matches(),
                    false => *git.memo.ignored_files.borrow_mut().entry(real.to_owned()).or_insert_with(matches),
                };
                is_ignored.then(|| real.to_owned())
            }
        }
    }

    fn ignore_file_in(&self, folder: &str) -> Option<Rc<IgnoreFile>> {
        // Git does not follow a link here.
        let file = self.plain_file(&path::join(folder, IGNORE_FILE))?;
        Some(ignore_file(&self.git.path_from_top(folder), &file.bytes))
    }

    fn scope(&self, folder: &str) -> Scope {
        let scopes = &self.git.memo.scopes;
        if let Some(known) = scopes.borrow().get(folder) {
            return known.clone();
        }
        let around = match folder {
            "" => Scope::Rules(self.git.repository.as_ref().map(outer_rules).unwrap_or_default()),
            _ => self.ignored_part(folder, true).map_or_else(|| self.scope(path::parent(folder)), Scope::Ignored),
        };
        // In the home folder nothing is kept from a team. Only a skill's own patterns count, for what it leaves out.
        let is_in_skill =
            || path::ancestors(folder).chain([folder]).any(|at| self.is_known(&path::join(at, agents::MANIFEST)));
        let scope = match around {
            Scope::Rules(rules) if self.user().is_some() && !is_in_skill() => Scope::Rules(rules),
            Scope::Rules(mut rules) => {
                self.find(&path::join(folder, IGNORE_FILE), Read::File);
                rules.extend(self.ignore_file_in(folder));
                Scope::Rules(rules)
            }
            ignored => ignored,
        };
        scopes.borrow_mut().insert(folder.to_owned(), scope.clone());
        scope
    }
}

/// A line for `.gitignore` or `.gitattributes` that matches exactly this path.
pub fn pattern_for(real: &str) -> String {
    let escaped = |c: char| match c {
        '*' | '?' | '[' | '\\' => format!("\\{c}"),
        ' ' => "[[:space:]]".to_owned(),
        c if c.is_control() => "?".to_owned(),
        c => c.to_string(),
    };
    format!("/{}", real.chars().map(escaped).collect::<String>())
}
