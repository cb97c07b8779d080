use super::section_file::SectionFile;
use super::{FRAGMENT, Instructions, Written, import_line, import_slots};
use crate::agents::{self, Agent};
use crate::base::diagnostic::{Refusal, Remarks};
use crate::base::{path, text};
use crate::edit::claim::{Claim, Slot, SlotPath};
use crate::kinds::instructions;
use crate::kinds::layout::BUDGET;
use crate::kinds::links::Location;
use crate::kinds::route::{Context, Copy, CopyForm, Delivery, Notes, Route};
use crate::kinds::source::Source;
use crate::project::snapshot::Found;
use crate::reconcile::Wanted;
use crate::wire::{Code, Kind, Read};

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The cure for instructions that an agent loads twice.
pub const CONSOLIDATE: &str = "cross-pollinate --consolidate --write";

/// Pairs of an agent and a root instructions file whose text reaches it.
pub type RootReaders = BTreeSet<(&'static str, String)>;

pub struct InstructionsRoute<'a> {
    pub context: &'a Context<'a>,
    pub source: &'a Source,
    pub instructions: &'a Instructions,
}

/// Whether the agent loads `file` with no help from us.
fn loads(context: &Context, agent: &Agent, folder: &str, file: &str) -> bool {
    let own = &agent.instructions;
    let is_named = |name| {
        (name == own.file && own.bridge.is_none()) || own.borrowed.contains(&name) || own.other_names.contains(&name)
    };
    if !own.nested && !folder.is_empty() {
        false
    } else if !own.outranked_by.is_empty() {
        let first = context.section_file(agent, folder).file;
        let comes_with_main = first == own.file && own.root_files.contains(&file);
        comes_with_main || context.files.real(&first) == context.files.real(file)
    } else {
        (own.root_files.contains(&file) && own.bridge.is_none()) || path::below(folder, file).is_some_and(is_named)
    }
}

pub fn root_readers(context: &Context, wanted: &BTreeMap<SlotPath, Wanted>) -> RootReaders {
    let files = context.files;
    let all: BTreeSet<&str> = context
        .config
        .scanned
        .iter()
        .flat_map(|agent| agent.instructions.further_files(true).chain([agent.instructions.file]))
        .collect();
    let all: Vec<String> = all.into_iter().map(str::to_owned).collect();
    let mut readers = RootReaders::new();
    for agent in &context.config.agents {
        let own = agent.instructions.file;
        let importers: Vec<&str> = [own].into_iter().chain(agent.instructions.root_files.iter().copied()).collect();
        let imports: Vec<String> =
            importers.iter().flat_map(|file| context.written(file, &all)).flat_map(|own| own.imports.clone()).collect();
        let will_exist = importers.iter().any(|file| {
            let real = files.real(file);
            context.stays(file) || wanted.keys().any(|(path, _)| *path == real)
        });
        let real = files.real(own);
        if agent.instructions.bridge.is_some() {
            readers.insert((agent.id, context.section_file(agent, "").file));
        }
        for file in &all {
            let is_wanted = |importer: &&str| {
                import_slots(importer, file).into_iter().any(|slot| wanted.contains_key(&(files.real(importer), slot)))
            };
            let is_ours = |importer: &&str| context.ledger.has_import(&files.real(importer), importer, file);
            let will_import =
                importers.iter().any(is_wanted) || (imports.contains(file) && !importers.iter().any(is_ours));
            let falls_back = agent.instructions.fallback == Some(file) && !will_exist;
            if loads(context, agent, "", file)
                || (files.real(file) == real && loads(context, agent, "", own))
                || (agent.instructions.imports && will_import)
                || falls_back
            {
                readers.insert((agent.id, file.clone()));
            }
        }
    }
    readers
}

impl Context<'_> {
    /// What the instructions file at `file` holds now.
    pub fn written(&self, file: &str, siblings: &[String]) -> Option<Rc<Written>> {
        let read = || instructions::written_at(self.files.snapshot, file, siblings).map(Rc::new);
        let key = [&[file.to_owned()], siblings].concat();
        self.instruction_files.borrow_mut().entry(key).or_insert_with(read).clone()
    }
}

impl InstructionsRoute<'_> {
    /// Where an agent that takes imports gets the text: in a file that no other agent loads, if that matters.
    fn place_for(&self, agent: &Agent) -> String {
        let (Context { files, config, ledger, survey, .. }, main) = (self.context, self.own_file(agent));
        let snapshot = files.snapshot;
        // Each person's own ignore rules must not decide what the team commits.
        let is_private = |real: &str| {
            snapshot.is_private(real) && (self.source.is_private || !snapshot.is_private_by_outer_rules(real))
        };
        let is_usable = |file: &&&str| {
            let real = files.real(file);
            let is_as_shared = |real: &str| is_private(real) == self.source.is_private;
            real == **file
                && (is_as_shared(&real) || !is_as_shared(&files.real(&main)))
                && !(config.excludes_path(file) || survey.installed.may_hold(&real))
                && snapshot.other_repository(&real).is_none()
                && matches!(snapshot.find(file, Read::File).found, Found::File(_) | Found::Absent)
        };
        // A teammate's run would commit the main file, and git would then replace this person's own.
        let is_main_at_risk = !self.source.is_private && snapshot.is_private_here_alone(&files.real(&main));
        let is_wanted = |file: &&&str| {
            self.is_loaded_again_through(&main)
                || ledger.has_import(file, file, &self.source.path)
                || ledger.get(file, &Slot::Section(self.source.id.clone())).is_some()
                || (is_main_at_risk && !snapshot.is_private(file))
        };
        let own = agent
            .instructions
            .root_files
            .iter()
            .filter(|_| self.instructions.folder.is_empty() && (is_main_at_risk || !self.marks_text_in(&main)));
        own.filter(is_wanted).find(is_usable).map_or(main, |file| (*file).to_owned())
    }

    /// Our import stays beside a person's text, which it marks as meant for that file's agent alone.
    fn marks_text_in(&self, file: &str) -> bool {
        let written = || self.context.written(file, std::slice::from_ref(&self.source.path));
        self.context.ledger.has_import(&self.context.files.real(file), file, &self.source.path)
            && written().is_some_and(|own| !own.text.is_empty())
    }

    /// Whether an import in the file at `importer` is, or will be, in the form that only some agents expand.
    fn has_fragment(&self, importer: &String) -> bool {
        let (Self { context, source, instructions }, own) = (self, std::slice::from_ref(&self.source.path));
        if instructions.imported_by.contains(importer) {
            return context.written(importer, own).is_some_and(|own| own.imports_with_fragment.contains(&source.path));
        }
        // Our sections count as they would be, since those in the file depend on this answer.
        let size = || context.written(&source.path, &[]).map_or(0, |own| own.size);
        let is_too_much = || {
            let layout = context.layout.borrow();
            match instructions.folder.is_empty() {
                _ if layout.imports.contains_key(&source.id) => true,
                true => layout.is_past_budget || size() + layout.inline_rule_bytes > BUDGET,
                false => layout.is_past_budget || layout.are_folders_past_budget,
            }
        };
        let [_, narrow] = import_slots(importer, &source.path);
        // An earlier run may have had more agents than this one knows of.
        let is_kept =
            !context.config.agents_are_final && context.ledger.get(&context.files.real(importer), &narrow).is_some();
        let takes_fragments = |agent: &&Agent| {
            agent.instructions.imports_with_fragment && path::name(importer) == agent.instructions.file
        };
        is_kept
            || (agents::FLEET.iter().any(takes_fragments) && self.is_loaded_again_through(importer) && is_too_much())
    }

    /// Whether an agent that loads the source would also expand a plain import in the file at `importer`.
    fn is_loaded_again_through(&self, importer: &str) -> bool {
        let Self { context, source, instructions: Instructions { folder, .. } } = self;
        let loads_both =
            |agent: &&Agent| [importer, &source.path].iter().all(|file| loads(context, agent, folder, file));
        context.layout.borrow().audience.iter().filter(|agent| agent.instructions.imports).any(loads_both)
    }

    fn expands_import_in(&self, agent: &Agent, importer: &String) -> bool {
        agent.instructions.imports
            && !self.instructions.pointed_to_by.contains(importer)
            && (agent.instructions.imports_with_fragment || !self.has_fragment(importer))
    }

    fn own_file(&self, agent: &Agent) -> String {
        path::join(&self.instructions.folder, agent.instructions.file)
    }

    /// For an agent that looks only at the root: a line there that says when to read the source.
    fn as_pointer(&self, agent: &Agent, remarks: &mut Remarks) -> Delivery {
        remarks.lost_because("folder", "is not enforced; a line at the root tells the model when to read the file");
        let (folder, file) =
            (text::code_span(&format!("{}/", self.instructions.folder)), text::code_span(&self.source.path));
        let line = format!("Before you work on files in {folder}, read {file} and follow it.");
        let SectionFile { file, bridge } = self.context.section_file(agent, "");
        let claim = Claim::text(&file, Slot::Section([instructions::POINTER_PREFIX, &self.source.id].concat()), line);
        Delivery {
            claims: [claim].into_iter().chain(bridge).collect(),
            copy: Copy { path: file, form: CopyForm::Reference },
        }
    }
}

impl Route for InstructionsRoute<'_> {
    fn borrows(&self, agent: &Agent) -> usize {
        agent.instructions.borrowed.len()
    }

    fn serves_author(&self) -> bool {
        self.source.paths().any(|path| loads(self.context, self.source.agent, &self.instructions.folder, path))
    }

    fn existing(&self) -> Vec<Copy> {
        self.instructions
            .imported_by
            .iter()
            .filter(|_| !self.context.wants_sources)
            .map(|path| Copy { path: path.clone(), form: CopyForm::Reference })
            .collect()
    }

    fn is_served(&self, agent: &Agent, copy: &Copy) -> bool {
        let gets_text = copy.form != CopyForm::Reference
            || copy.path == self.own_file(agent)
            || self.expands_import_in(agent, &copy.path);
        gets_text && loads(self.context, agent, &self.instructions.folder, &copy.path)
    }

    fn deliver(&self, agent: &'static Agent, copies: &[Copy], notes: &mut Notes) -> Result<Delivery, Refusal> {
        let Instructions { folder, .. } = self.instructions;
        if !agent.instructions.nested && !folder.is_empty() {
            return Ok(self.as_pointer(agent, &mut notes.remarks));
        }
        let SectionFile { file, bridge } = self.context.section_file(agent, folder);
        let is_source = self.context.files.real(&file) == self.source.real;
        if agent.instructions.bridge.is_some() {
            let imports_source =
                |copy: &&Copy| copy.form == CopyForm::Reference && copy.path == file && agent.instructions.imports;
            let present = if is_source { copies.first() } else { copies.iter().find(imports_source) };
            if let Some(copy) = present {
                return Ok(Delivery { claims: Vec::from_iter(bridge), copy: copy.clone() });
            }
        } else if is_source {
            return Err(Refusal::unsupported("its own file is the source"));
        }
        let readers = agents::FLEET.iter().filter(|other| other.instructions.file == agent.instructions.file);
        // A personal file also holds its agent's sections of rules, which an import would bring along.
        let takes_imports = self.context.files.snapshot.user().is_none()
            && readers.chain([&agent]).all(|reader| reader.instructions.imports)
            && !self.context.wants_sources;
        let file = if takes_imports { self.place_for(agent) } else { file };
        if takes_imports && (self.instructions.is_importable || self.marks_text_in(&file)) {
            let line = import_line(&file, &self.source.path) + if self.has_fragment(&file) { FRAGMENT } else { "" };
            // A file's blocks come with the import of its text.
            let is_support = super::are_blocks(&self.source.id);
            let claim = Claim { is_support, ..Claim::text(&file, Slot::Line(line.clone()), line) };
            return Ok(Delivery { claims: vec![claim], copy: Copy { path: file, form: CopyForm::Reference } });
        }
        let text = match path::parent(&self.source.path) == path::parent(&file) {
            true => self.instructions.text.clone(),
            false => self.context.body_at(self.source, &self.instructions.text, Location::at(&file)),
        };
        let claim = Claim::text(&file, Slot::Section(self.source.id.clone()), text);
        Ok(Delivery {
            claims: [claim].into_iter().chain(bridge).collect(),
            copy: Copy { path: file, form: CopyForm::Section },
        })
    }

    fn inspect(&self, agent: &Agent, copy: &Copy, remarks: &mut Remarks) {
        if let Some(approval) = agent.instructions.approval.filter(|_| self.instructions.folder.is_empty()) {
            remarks.say(Code::NeedsApproval, None, approval);
        }
        let is_import =
            copy.form == CopyForm::Reference && (agent.instructions.nested || self.instructions.folder.is_empty());
        if is_import && self.instructions.pointed_to_by.contains(&copy.path) {
            let cure = match agent.instructions.imports {
                true => format!("write {} there to load it", import_line(&copy.path, &self.source.path)),
                false => "remove that line to get a copy".to_owned(),
            };
            remarks.lost_because(
                "text",
                &format!("is read only if the model follows the pointer in {}; {cure}", copy.path),
            );
        } else if is_import && !agent.instructions.imports {
            let message = format!(
                "is imported by {}, but imports are not expanded here; remove that line to get a copy",
                copy.path
            );
            remarks.say(Code::NotLoaded, None, message);
        }
    }

    fn doubles(&self, agent: &Agent, copy: &Copy) -> Option<&'static str> {
        let folder = &self.instructions.folder;
        let siblings = [copy.path.clone(), self.source.path.clone()];
        let written = |file: &str| self.context.written(file, &siblings);
        let is_loaded = loads(self.context, agent, folder, &copy.path);
        let adds_text = match copy.form {
            CopyForm::Source => is_loaded && copy.path == self.source.path,
            _ if !agent.instructions.nested && !folder.is_empty() => false,
            _ if self.instructions.pointed_to_by.contains(&copy.path) => false,
            CopyForm::Reference => is_loaded && self.expands_import_in(agent, &copy.path),
            _ => {
                // An import of ours goes in this run if its file has gained a copy.
                let own_file = self.own_file(agent);
                let is_ours =
                    || self.context.ledger.has_import(&self.context.files.real(&own_file), &own_file, &copy.path);
                let imports = || written(&own_file).is_some_and(|own| own.imports.contains(&copy.path)) && !is_ours();
                is_loaded || (agent.instructions.imports && imports())
            }
        };
        let is_private = |file: &str| self.context.files.snapshot.is_private(&self.context.files.real(file));
        let main = path::join(folder, agents::Instructions::AGENTS_MD.file);
        // Consolidating leaves alone a text that has a place of its own.
        let main_id = Kind::Instructions.id(instructions::main_name(folder));
        let is_beside_long_text = || self.context.layout.borrow().apart.contains_key(&main_id);
        adds_text.then(|| match copy.form {
            CopyForm::Section if super::are_blocks(&self.source.id) => {
                "have the block's tool write it into AGENTS.md alone"
            }
            _ if self.context.files.snapshot.user().is_some() => "remove the import, since this agent gets a copy",
            _ if is_private(&main) && !self.source.is_private => {
                "stop ignoring AGENTS.md in git, so that the text can move there"
            }
            CopyForm::Section if self.source.path == main && is_beside_long_text() => {
                "move the paragraphs that were added to AGENTS.md into CLAUDE.md"
            }
            _ => CONSOLIDATE,
        })
    }
}
