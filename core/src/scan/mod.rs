//! Finds the definitions that people wrote, and reads them into the IR. What the lock records is never one.

mod folders;
mod hooks;
mod ignore;
mod installed;
mod instructions;
mod mcp;
mod modes;
mod outline;
mod sheets;
mod skills;
mod unread;

pub use folders::{UNOPENED, folder_files, is_copied};
pub use installed::{Installed, is_marked, manifests};
pub use outline::Outline;
pub use sheets::{read_sheet, syntax_of};

use crate::agents::{Agent, McpFile, Place};
use crate::claim::{Key, Slot, Spot};
use crate::codecs::hook::Handler;
use crate::config::Config;
use crate::diagnostic::{Checked, Refusal, Remarks};
use crate::hash::Fingerprint;
use crate::ir::Definition;
use crate::lock::{Ledger, Record};
use crate::meaning::{self, Language};
use crate::snapshot::Snapshot;
use crate::wire::{Code, Diagnostic, Kind, Read, Reason, Renamed};
use crate::{label, path};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone)]
pub struct Source {
    pub id: String,
    pub kind: Kind,
    pub name: String,
    pub agent: &'static Agent,
    pub path: String,
    pub real: String,
    /// Other paths at which agents find this same file, through links.
    pub aliases: Vec<String>,
    pub hash: Fingerprint,
    /// The original script's hash of a skill, which covers the generated sidecar.
    pub inherited_hash: Option<String>,
    /// The hash that the lock has, if only a formatter has changed the source since.
    pub unformatted_hash: Option<String>,
    /// Git ignores it.
    pub is_private: bool,
    /// The source that its label names. Only a copy that has lost its record has one, or a file that began as a copy.
    pub label: Option<String>,
    pub form: Form,
    /// Its frontmatter is not valid YAML.
    pub is_loose: bool,
    pub content: Result<Definition, Refusal>,
    /// What reading it lost, for every other agent.
    pub remarks: Remarks,
}

/// How a source is stored.
#[derive(Debug, Clone)]
pub enum Form {
    Sheet(&'static Place),
    Folder,
    Servers(&'static McpFile),
    Handler(Box<Handler>),
    Prose,
    /// An element of a list in a shared file.
    Element(Key),
    /// The lines of an ignore file.
    Patterns,
}

impl Source {
    fn new(kind: Kind, name: &str, agent: &'static Agent, at: (&str, &str), form: Form, hash: Fingerprint) -> Self {
        Self {
            id: kind.id(name),
            kind,
            name: name.to_owned(),
            agent,
            path: at.0.to_owned(),
            real: at.1.to_owned(),
            aliases: Vec::new(),
            hash,
            inherited_hash: None,
            unformatted_hash: None,
            is_private: false,
            label: None,
            form,
            is_loose: false,
            content: Err(Refusal::new(Reason::BrokenSource, "its source cannot be read")),
            remarks: Remarks::default(),
        }
    }

    pub fn has_hash(&self, recorded: &str) -> bool {
        self.hash.matches(recorded)
            || [&self.inherited_hash, &self.unformatted_hash].iter().any(|own| own.as_deref() == Some(recorded))
    }

    /// The file that holds it, or a skill's manifest.
    pub fn main_file(&self, at: &str) -> String {
        if let Form::Folder = self.form { path::join(at, crate::codecs::skill::MANIFEST) } else { at.to_owned() }
    }

    /// A hash that a formatter does not change. `None` where its own hash is such a one.
    pub fn meaning(&self, snapshot: &Snapshot) -> Option<String> {
        let of_file = |real: &str, bytes| Language::of(real, &Slot::Whole)?.hash(bytes);
        let saved = || snapshot.file(&self.main_file(&self.real)).ok().flatten().map(|file| &file.bytes[..]);
        match (&self.form, &self.content) {
            (Form::Prose, _) => Language::Markdown.hash(self.prose().as_bytes()),
            (Form::Folder, Ok(Definition::Skill(skill))) => {
                let parts = skill.files.iter().map(|(name, file)| {
                    [name.clone(), of_file(name, &file.bytes).unwrap_or_else(|| crate::hash::portable(&file.bytes))]
                });
                let manifest = Language::Markdown.hash(saved()?)?;
                Some(meaning::short_hash(&parts.flatten().chain([manifest]).collect::<Vec<_>>().join("\0")))
            }
            (Form::Sheet(_) | Form::Servers(_), _) => {
                of_file(&self.real, saved().filter(|bytes| crate::hash::matches(&self.hash.portable, bytes))?)
            }
            _ => None,
        }
    }

    /// The text of instructions.
    pub fn prose(&self) -> &str {
        if let Ok(Definition::Instructions(instructions)) = &self.content { &instructions.text } else { "" }
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.path).chain(&self.aliases)
    }
}

#[derive(Default)]
pub struct Survey {
    pub sources: Vec<Source>,
    /// Files with hand-written MCP servers that another file outranks.
    pub bystanders: Vec<Source>,
    pub diagnostics: Vec<Diagnostic>,
    pub installed: Installed,
    /// The ids of definitions that are still there, but are excluded or are Lisa's.
    pub set_aside: BTreeSet<String>,
    /// Sections between our markers that the lock does not list.
    pub strays: Vec<(Spot, Record)>,
    pub renamed: Vec<Renamed>,
    /// Paths that could not be read. Nothing there counts as deleted.
    blind: BTreeSet<String>,
}

impl Survey {
    pub fn is_blind_at(&self, path: &str) -> bool {
        let is_around = || path::ancestors(path).chain([path, ""]).any(|around| self.blind.contains(around));
        let is_inside = || self.blind.range(format!("{path}/")..).next().is_some_and(|own| path::is_within(path, own));
        !self.blind.is_empty() && (is_around() || is_inside())
    }
}

struct Scanner<'a> {
    snapshot: &'a Snapshot,
    ledger: &'a Ledger,
    config: &'a Config,
    /// Only those need the hash that the original script gave a skill.
    has_hand_translations: bool,
    /// The real paths of the hook files that have been read.
    hook_files: BTreeSet<String>,
    survey: Survey,
}

pub fn survey(snapshot: &Snapshot, ledger: &Ledger, config: &Config, outline: &Outline) -> Survey {
    let has_hand_translations = ledger.iter().any(|(_, record)| record.by_hand.is_some());
    let mut scanner = Scanner {
        snapshot,
        ledger,
        config,
        has_hand_translations,
        hook_files: BTreeSet::new(),
        survey: Survey::default(),
    };
    scanner.installed();
    scanner.skills();
    [Kind::Agent, Kind::Command, Kind::Rule].into_iter().for_each(|kind| scanner.sheets(kind));
    config.further_agents().iter().for_each(|agent| scanner.modes(agent));
    scanner.mcp();
    config.scanned.iter().for_each(|agent| scanner.hooks(agent));
    outline.folders.iter().for_each(|folder| scanner.instructions(folder));
    scanner.ignore_files();
    scanner.note_what_is_unread();
    scanner.note_what_is_misspelt();
    scanner.note_what_is_absent_for_now();
    scanner.describe_sources();
    scanner.keep_private_twins_apart();
    let mut survey = scanner.survey;
    survey.blind.extend(outline.unreadable.iter().cloned());
    survey.diagnostics.extend(survey.installed.describe());
    let excluded = survey.sources.extract_if(.., |source| config.excludes_id(&source.id));
    survey.set_aside.extend(excluded.map(|source| source.id));
    survey
}

impl Scanner<'_> {
    /// Notes a problem at `path`, and gives the value if there is none.
    fn check<T>(&mut self, path: &str, result: Checked<T>) -> Option<T> {
        result
            .map_err(|diagnostic| {
                self.survey.blind.insert(path.to_owned());
                self.say(*diagnostic);
            })
            .ok()
    }

    fn say(&mut self, diagnostic: Diagnostic) {
        if !self.config.excludes_path(&diagnostic.path) {
            self.survey.diagnostics.push(diagnostic);
        }
    }

    fn is_private(&self, path: &str) -> bool {
        self.snapshot.is_private_at(path, &self.snapshot.find(path, Read::Entry).real)
    }

    /// Adds what git and the lock say of each.
    fn describe_sources(&mut self) {
        let mut sources = std::mem::take(&mut self.survey.sources);
        for source in &mut sources {
            let main = source.main_file(&source.path);
            source.is_private |= self.is_private(&main);
            if let (Form::Sheet(_) | Form::Folder, Ok(Some(file))) = (&source.form, self.snapshot.file(&main)) {
                source.label = label::source_in(&file.bytes).map(str::to_owned);
            }
            let changed = self.ledger.origins.get(&source.id).filter(|origin| !source.has_hash(&origin.hash));
            let same =
                changed.filter(|origin| origin.meaning.is_some() && origin.meaning == source.meaning(self.snapshot));
            source.unformatted_hash = same.map(|origin| origin.hash.clone());
        }
        self.survey.sources = sources;
    }

    /// Other clones lack a private file, so it must not hold up a shared definition of the same name.
    fn keep_private_twins_apart(&mut self) {
        let sources = &mut self.survey.sources;
        if sources.iter().all(|source| !source.is_private) {
            return;
        }
        let shared = sources.iter().filter(|source| !source.is_private);
        let shared: BTreeMap<String, String> = shared.map(|source| (source.id.clone(), source.path.clone())).collect();
        for twin in sources.extract_if(.., |source| source.is_private && shared.contains_key(&source.id)) {
            let message =
                format!("is ignored by git and has the same name as {}, so it is not shared", shared[&twin.id]);
            self.survey.diagnostics.push(Diagnostic::new(Code::NotShared, &twin.path, message).about(&twin.id));
        }
    }

    /// Adds sources, making one of those that are the same file. The one that is no link stands for the rest.
    fn add(&mut self, found: Vec<Source>) {
        let mut by_file: BTreeMap<String, usize> = BTreeMap::new();
        let sources = &mut self.survey.sources;
        for mut source in found {
            let Some(first) = by_file.get(&source.real).and_then(|at| sources.get_mut(*at)) else {
                by_file.insert(source.real.clone(), sources.len());
                sources.push(source);
                continue;
            };
            if source.path == source.real {
                source.aliases = std::mem::take(&mut first.aliases);
                std::mem::swap(first, &mut source);
            }
            first.aliases.push(source.path);
        }
    }
}
