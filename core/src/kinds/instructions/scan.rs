use super::blocks::{BLOCKS_SUFFIX, Block};
use super::{Instructions, POINTER_PREFIX, Written, main_name};
use crate::agents::{self, Agent};
use crate::base::diagnostic::InFile;
use crate::base::hash::{self, Fingerprint};
use crate::base::{path, text};
use crate::edit::claim::Slot;
use crate::kinds::Definition;
use crate::kinds::instructions;
use crate::kinds::source::{Form, Source};
use crate::kinds::survey::Scanner;
use crate::lock::Record;
use crate::project::snapshot::Found;
use crate::wire::{Code, Diagnostic, Kind, Read};

struct Candidate {
    agent: &'static Agent,
    path: String,
    real: String,
    /// One of the files that any folder may have, as opposed to an agent's further file at the root.
    is_main: bool,
    written: Written,
}

impl Candidate {
    fn imports(&self, other: &Self) -> bool {
        other.real != self.real && self.written.imports.contains(&other.path)
    }
}

/// The instructions files of one folder.
struct Folder<'f> {
    path: &'f str,
    files: &'f [Candidate],
    main_id: String,
}

impl<'f> Folder<'f> {
    /// One name for each file, however many links lead to it.
    fn distinct_files(&self) -> impl Iterator<Item = &'f Candidate> + Clone {
        self.files.iter().filter(|file| {
            let mut same = self.files.iter().filter(|other| other.real == file.real);
            let first = same.clone().find(|other| other.path == other.real).or_else(|| same.next());
            first.is_some_and(|first| first.path == file.path)
        })
    }

    fn is_main(&self, file: &Candidate) -> bool {
        self.files.iter().any(|other| other.real == file.real && other.is_main)
    }

    /// The main text, or the line that stands for it.
    fn holds_copy(&self, file: &Candidate) -> bool {
        file.written.sections.iter().any(|id| id.trim_start_matches(POINTER_PREFIX) == self.main_id)
    }

    fn refers(&self, file: &Candidate, other: &Candidate) -> bool {
        let points = other.real != file.real
            && file.written.pointers.contains(&other.path)
            && (file.written.text.is_empty() || (file.written.text != other.written.text && !self.holds_copy(other)));
        file.imports(other) || (points && !other.imports(file))
    }

    /// The other main files, or for a further file all of them.
    fn mains_beside(&self, file: &Candidate) -> impl Iterator<Item = &'f Candidate> + Clone {
        self.distinct_files().filter(|other| other.real != file.real && self.is_main(other))
    }
}

impl Scanner<'_> {
    pub fn instructions(&mut self, path: &str) {
        let mut files = self.instruction_files(path);
        self.note_strays(&files);
        self.note_dead_pointers(&files);
        self.pass_over_private_text(&mut files);
        let folder = Folder { path, files: &files, main_id: Kind::Instructions.id(main_name(path)) };
        let with_text: Vec<&Candidate> = folder.distinct_files().filter(|file| !file.written.text.is_empty()).collect();
        let mut shared: Vec<(&Candidate, String, String)> = Vec::new();
        for (at, file) in with_text.iter().enumerate() {
            match self.name_of_text(&folder, &with_text, at) {
                Ok(name) => shared.push((file, name.to_owned(), file.written.text.clone())),
                Err(Some(why)) => self.say(Diagnostic::new(Code::NotShared, &file.path, why)),
                Err(None) => {}
            }
        }
        let has_source =
            |shared: &[(&Candidate, _, _)], file: &Candidate| shared.iter().any(|own| own.0.real == file.real);
        for file in folder.distinct_files() {
            let text = self.unmatched_blocks(&folder, file, has_source(&shared, file));
            shared.extend((!text.is_empty()).then(|| (file, [&file.path, BLOCKS_SUFFIX].concat(), text)));
        }
        for (file, name, text) in &shared {
            // Where several files have something to say, each may hold a copy of it or the same block.
            let says_something = |other: &Candidate| !other.written.blocks.is_empty() || has_source(&shared, other);
            let is_only_main = !folder.is_main(file) || !folder.mains_beside(file).any(says_something);
            let is_joined = |other: &Candidate| other.real == file.real || file.imports(other) || other.imports(file);
            let is_importable = is_only_main && shared.iter().all(|(other, ..)| is_joined(other));
            self.add_instructions(&folder, file, name, text, is_importable);
        }
    }

    /// The name of the source that a file's own text is, or else what to say about that text.
    fn name_of_text<'f>(
        &self,
        folder: &Folder<'f>,
        with_text: &[&'f Candidate],
        at: usize,
    ) -> Result<&'f str, Option<String>> {
        let file = with_text[at];
        // A file that imports another only adds what is meant for its own agent.
        let defers = |(other_at, other): &(usize, &&Candidate)| {
            folder.is_main(other) && folder.refers(file, other) && (*other_at > at || !folder.refers(other, file))
        };
        let is_by_hand = |to: &&String| !self.ledger.has_import(&file.real, &file.path, to);
        if let Some((_, other)) = with_text.iter().enumerate().find(defers) {
            // Whoever typed the import meant to keep the rest for one agent.
            let is_meant = file.imports(other) && is_by_hand(&&other.path);
            let cure = format!("move what all need into {}", other.path);
            return Err(
                (!is_meant).then(|| format!("has text that reaches only the agents that read this file; {cure}"))
            );
        }
        let is_blank_main = |to: &&String| {
            self.snapshot.fleet().iter().any(|agent| path::join(folder.path, agent.instructions.file) == **to)
                && folder.files.iter().all(|other| other.path != **to || other.written.text.is_empty())
        };
        if let Some(blank) = file.written.imports.iter().filter(is_blank_main).find(is_by_hand) {
            let why =
                format!("imports {blank}, so its own text is not shared; move what all agents need into that file");
            return Err(Some(why));
        }
        if folder.is_main(file) {
            let is_copied_here = |other: &&Candidate| {
                other.real != file.real
                    && folder.is_main(other)
                    && !folder.holds_copy(other)
                    && !folder.refers(other, file)
            };
            let is_addition = folder.holds_copy(file) && with_text.iter().any(is_copied_here);
            return Ok(if is_addition { &file.path } else { main_name(folder.path) });
        }
        // Creating its agent's main file would hide it, so its text has to go there too.
        let own = &file.agent.instructions;
        let is_displaced = own.displaced.contains(&file.path.as_str());
        let would_be_hidden = is_displaced && with_text.iter().all(|other| other.path != own.file);
        let id = Kind::Instructions.id(&file.path);
        let is_source_already = self.ledger.origins.contains_key(&id)
            || folder.files.iter().any(|other| other.written.sections.contains(&id));
        // What a shared text imports is part of it.
        let is_imported = with_text.iter().filter(|main| folder.is_main(main) && main.imports(file)).any(|main| {
            !self.ledger.has_import(&main.real, &main.path, &file.path)
                && !folder.mains_beside(main).any(|other| folder.refers(main, other))
        });
        if would_be_hidden || is_source_already || is_imported || !with_text.iter().any(|other| folder.is_main(other)) {
            return Ok(&file.path);
        }
        let reach = match is_displaced {
            true => format!("is hidden from {} by {}", file.agent.name, own.file),
            false => format!("reaches only {}", file.agent.name),
        };
        Err(Some(format!("{reach}; move what all agents need into the main instructions file")))
    }

    /// The text of the blocks that the main files lack. Says so of those that are not shared.
    fn unmatched_blocks(&mut self, folder: &Folder, file: &Candidate, is_source: bool) -> String {
        let others =
            || folder.mains_beside(file).flat_map(|other| other.written.blocks.iter().map(move |own| (other, own)));
        let mut unmatched: Vec<&str> = Vec::new();
        for block in &file.written.blocks {
            let why = match others().find(|(_, own): &(_, &Block)| block.is_matched_by(own)) {
                None if is_source || folder.is_main(file) => {
                    unmatched.push(&block.text);
                    continue;
                }
                None => format!("reaches only {}; have its tool write it into a main file", file.agent.name),
                Some((other, _)) if !others().any(|(_, own)| block.says_the_same(own)) => {
                    format!("differs from the one in {}, so each agent gets the one in its own file", other.path)
                }
                Some(_) => continue,
            };
            let message = format!("has a block `{}` that {why}", block.name.join(" "));
            self.say(Diagnostic::new(Code::NotShared, &file.path, message));
        }
        unmatched.join("\n\n")
    }

    fn add_instructions(&mut self, folder: &Folder, file: &Candidate, name: &str, text: &str, is_importable: bool) {
        let hash = Fingerprint::of_file(text.as_bytes());
        let mut source = Source::new(Kind::Instructions, name, file.agent, (&file.path, &file.real), Form::Prose, hash);
        let others = folder.files.iter().filter(|other| other.path != file.path);
        source.aliases =
            others.clone().filter(|other| other.real == file.real).map(|other| other.path.clone()).collect();
        let is_addition = folder.is_main(file) && name == file.path;
        let is_ours = |other: &Candidate| self.ledger.has_import(&other.real, &other.path, &file.path);
        let referrers = others.filter(|other| !is_addition && folder.refers(other, file) && !is_ours(other));
        source.content = Ok(Definition::Instructions(Instructions {
            folder: folder.path.to_owned(),
            text: text.to_owned(),
            imported_by: referrers.clone().map(|other| other.path.clone()).collect(),
            pointed_to_by: referrers.filter(|other| !other.imports(file)).map(|other| other.path.clone()).collect(),
            is_importable,
        }));
        self.survey.sources.push(source);
    }

    fn note_strays(&mut self, files: &[Candidate]) {
        for file in files {
            for section in &file.written.sections {
                let slot = Slot::Section(section.clone());
                if self.ledger.get(&file.real, &slot).is_none() {
                    let id = section.strip_prefix(POINTER_PREFIX).unwrap_or(section).to_owned();
                    let (agent, path) = (file.agent.id.to_owned(), file.path.clone());
                    let record = Record { id, agent, path, hash: hash::raw(b""), ..Record::default() };
                    self.survey.strays.push(((file.real.clone(), slot), record));
                }
            }
        }
    }

    fn note_dead_pointers(&mut self, files: &[Candidate]) {
        if files.iter().any(|file| !file.written.text.is_empty()) {
            return;
        }
        for file in files {
            if let Some(end) = file.written.pointers.iter().find(|end| self.snapshot.lacks(end)) {
                let message = format!("only points to {end}, which does not exist; write the instructions there");
                self.say(Diagnostic::new(Code::NotLoaded, &file.path, message));
            }
        }
    }

    /// Other clones lack a private file, so beside a shared one it must not decide what is written.
    fn pass_over_private_text(&mut self, files: &mut [Candidate]) {
        let with_text =
            files.iter_mut().filter(|file| !file.written.text.is_empty() || !file.written.blocks.is_empty());
        let (private, shared): (Vec<_>, Vec<_>) = with_text.partition(|file| self.is_private(&file.path));
        for file in private.into_iter().filter(|_| !shared.is_empty()) {
            file.written.text.clear();
            file.written.blocks.clear();
        }
    }

    fn instruction_files(&mut self, folder: &str) -> Vec<Candidate> {
        let agents = match self.snapshot.user() {
            Some(_) => self.snapshot.installed_agents().map(|(agent, _)| agent).collect(),
            None => self.snapshot.fleet(),
        };
        let with_a_file = agents.into_iter().filter(|agent| !agent.instructions.file.is_empty());
        let main = with_a_file.map(|agent| (agent, path::join(folder, agent.instructions.file), true));
        let further = self.config.scanned.iter().flat_map(|&agent| {
            let names = agent.instructions.further_files(folder.is_empty());
            names.map(move |name| (agent, path::join(folder, name), false))
        });
        let mut wanted: Vec<(&'static Agent, String, bool)> = Vec::new();
        for file in main.chain(further) {
            match wanted.iter_mut().find(|known| known.1 == file.1) {
                // A file that the fleet reads too is more likely written for an agent that someone named.
                Some(known) if !file.2 => known.0 = file.0,
                None if !self.config.excludes_path(&file.1) => wanted.push(file),
                _ => {}
            }
        }
        let siblings: Vec<String> = wanted.iter().map(|file| file.1.clone()).collect();
        for near in self.snapshot.children(folder).into_iter().map(|name| path::join(folder, name)) {
            if let Some(right) = siblings.iter().find(|path| path.eq_ignore_ascii_case(&near) && **path != near) {
                let message =
                    format!("is skipped, because agents look for {} in exactly that letter case", path::name(right));
                self.say(Diagnostic::new(Code::NotLoaded, &near, message));
            }
        }
        let read = |(agent, path, is_main): (&'static Agent, String, bool)| {
            let entry = self.snapshot.find(&path, Read::File);
            let real = entry.real.clone();
            if matches!(entry.found, Found::Folder) && agents::definition_folders(agent).any(|own| own == path) {
                return None;
            }
            let file = self
                .check(&path, entry.into_file())?
                .filter(|_| !path::is_personal(&real) && !self.survey.installed.may_hold(&real))?;
            let written = text::decode(&file.bytes).and_then(|text| instructions::read(text, &path, &siblings));
            let written = self.check(&path, written.in_file(&real))?;
            Some(Candidate { agent, path, real, is_main, written })
        };
        wanted.into_iter().filter_map(read).collect()
    }
}
