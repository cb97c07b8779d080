//! `--restore`: brings last copies back from the archive, as sources.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use crate::agents::{self, Agent, Placeholders, ToolLimit};
use crate::base::diagnostic::{Failure, InFile, Remarks};
use crate::base::{path, text};
use crate::edit::claim::{Claim, Mode, Slot, SlotPath};
use crate::edit::document::Actual;
use crate::edit::{json, label};
use crate::kinds::links::Location;
use crate::kinds::mcp::{read_server, servers_in};
use crate::kinds::revision::Revision;
use crate::kinds::rule::{self, Rule};
use crate::kinds::sheet::Sheet;
use crate::kinds::sheet_scan::SheetReader;
use crate::kinds::{Definition, command, hook, instructions, permission, subagent};
use crate::lock::{self, Origin, Record};
use crate::project::files::Files;
use crate::reconcile::operations::{ARCHIVE, ARCHIVED_RECORDS};
use crate::wire::{Code, Diagnostic, Kind, Read};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// One slot of a copy.
pub struct Saved {
    slot_path: SlotPath,
    record: Record,
    pub actual: Actual,
    mode: u32,
}

impl Saved {
    pub fn in_project(files: &Files, slot_path: &SlotPath, record: &Record) -> Option<Self> {
        Self::below("", files, slot_path, record).ok()?
    }

    /// As it stands in a `folder` that is laid out like the project.
    fn below(folder: &str, files: &Files, slot_path: &SlotPath, record: &Record) -> Result<Option<Self>, Failure> {
        let at = path::join(folder, &slot_path.0);
        let found = files.actual(&at, &slot_path.1)?.zip(files.snapshot.plain_file(&at));
        let (slot_path, record) = (slot_path.clone(), record.clone());
        Ok(found.map(|(actual, file)| Self { slot_path, record, actual, mode: file.mode }))
    }

    /// Whether it has the text of instructions, in a place that is no file of instructions.
    pub fn is_text_apart(&self, origin: &Origin) -> bool {
        matches!(self.slot_path.1, Slot::Whole | Slot::SectionInKey(..))
            && !is_pointer(std::slice::from_ref(self), origin)
    }
}

impl Revision<'_> {
    /// Takes the name of a folder in the archive, or its path.
    pub fn restore(&mut self, typed: &str) -> Result<(), Failure> {
        let unknown = || {
            Failure::action(format!(
                "{ARCHIVE} has no deleted definition under the name {typed}; copy other files back by hand"
            ))
        };
        let name = path::parse(typed).ok_or_else(unknown)?;
        let folder = path::join(ARCHIVE, path::name(&name));
        self.snapshot.find(&folder, Read::Tree);
        let files = Files::new(&self.snapshot);
        let archived = lock::open_archived(&path::join(&folder, ARCHIVED_RECORDS), &files)?.ok_or_else(unknown)?;
        let mut copies: BTreeMap<&str, BTreeMap<&str, Vec<Saved>>> = BTreeMap::new();
        for (slot_path, record) in archived.iter() {
            if let Some(saved) = Saved::below(&folder, &files, slot_path, record)? {
                copies.entry(&record.id).or_default().entry(record.target()).or_default().push(saved);
            }
        }
        let survey = self.survey();
        for (id, origin) in archived.origins.iter().filter(|(id, _)| survey.sources.iter().all(|own| own.id != **id)) {
            if Kind::Permission.is_kind_of(id) {
                self.restore_rule(id, origin)?;
                continue;
            }
            let usable = copies
                .remove(id.as_str())
                .into_iter()
                .flat_map(BTreeMap::into_values)
                .filter(|copy| !is_pointer(copy, origin));
            match usable.min_by_key(|copy| self.rank(copy)) {
                Some(copy) => {
                    // A hook's copy may stand under two events.
                    let slots = if Kind::Hook.is_kind_of(id) { 1 } else { copy.len() };
                    copy.iter().take(slots).try_for_each(|saved| self.bring_back(saved, origin))?;
                    let is_translated = Kind::of_id(id).is_some_and(may_lose_settings);
                    if let Some(Saved { record, .. }) = copy.first().filter(|_| is_translated) {
                        let message = format!(
                            "is now the source of {id}; a setting that only {} could hold is not in it",
                            origin.path
                        );
                        self.diagnostics.push(Diagnostic::new(Code::Kept, &record.path, message).about(id));
                    }
                }
                None => {
                    let message =
                        "cannot be restored, since its copies only pointed to it; look for it in git's history";
                    self.diagnostics.push(Diagnostic::new(Code::Kept, &origin.path, message).about(id));
                }
            }
        }
        Ok(())
    }

    fn restore_rule(&mut self, id: &str, origin: &Origin) -> Result<(), Failure> {
        let Some(claim) = permission::restored(id) else {
            let message = "cannot be restored, since the rule had exceptions; the archive's policy.json lists them";
            self.diagnostics.push(Diagnostic::new(Code::Kept, &origin.path, message).about(id));
            return Ok(());
        };
        self.ledger.records.remove(&(Files::new(&self.snapshot).real(&claim.path), claim.slot.clone()));
        self.put_claim(&claim)
    }

    /// Copies that keep the most of their source come first.
    fn rank(&self, copy: &[Saved]) -> impl Ord + use<> {
        copy.first().map(|Saved { slot_path, record, actual, .. }| {
            let is_a = |kind: Kind| kind.is_kind_of(&record.id);
            let agent = self.snapshot.agent(&record.agent);
            let limit = agent.map(|agent| agent.subagents.limit).filter(|_| is_a(Kind::Subagent));
            let is_renamed = !record.path.contains(record.id.split_once(':').map_or("", |(_, name)| name));
            let has_placeholders = agent
                .is_some_and(|own| !matches!(own.commands.placeholders, Placeholders::None | Placeholders::Inputs));
            let richness = Kind::of_id(&record.id).map(|kind| match kind {
                Kind::Mcp => copy
                    .iter()
                    .flat_map(|saved| servers_in_copy(saved, agent))
                    .fold((0, 0), |sum, own| (sum.0 + 1, sum.1 + own)),
                Kind::Command => {
                    let sheet = text::decode_clean(&actual.bytes)
                        .and_then(|own| Sheet::parse(&own, command::syntax(&record.path)));
                    (usize::from(has_placeholders) + usize::from(!is_renamed), sheet.map_or(0, |own| own.fields.len()))
                }
                Kind::Subagent => {
                    (agent.and_then(|agent| server_tools_in(actual, agent, &record.path)).unwrap_or(0), 0)
                }
                Kind::Skill | Kind::Rule | Kind::Hook | Kind::Instructions | Kind::Ignore | Kind::Permission => (0, 0),
            });
            let is_stand_in = record.folder.is_some() && !is_a(Kind::Skill);
            let place = self.config.agents.iter().position(|agent| agent.id == record.agent).unwrap_or(usize::MAX);
            let loses_limits = matches!(limit, Some(ToolLimit::None | ToolLimit::ReadOnly(..)));
            (
                is_stand_in && is_a(Kind::Command),
                Reverse(richness),
                slot_path.1 != Slot::Whole,
                is_stand_in,
                loses_limits,
                place,
                Reverse(actual.bytes.len()),
            )
        })
    }

    pub fn bring_back(
        &mut self,
        saved @ Saved { slot_path, record, actual, mode }: &Saved,
        origin: &Origin,
    ) -> Result<(), Failure> {
        let text = text::decode(&actual.bytes).map(|text| label::strip(text).into_owned());
        let author = self.snapshot.agent(&origin.agent);
        let mut claim = Claim {
            slot: slot_path.1.clone(),
            value: actual.value.clone(),
            ..Claim::file(&record.path, actual.bytes.clone())
        };
        if Kind::Hook.is_kind_of(&record.id) {
            let formats =
                self.snapshot.agent(&record.agent).and_then(|agent| agent.hooks).zip(author.and_then(|own| own.hooks));
            let original =
                formats.and_then(|(copy, own)| hook::original(&actual.bytes, slot_path, copy, &origin.path, own));
            claim = original
                .ok_or_else(|| Failure::action(format!("{} cannot be read back from {}", record.id, record.path)))?;
        } else if let Slot::Section(_) | Slot::SectionInKey(..) = slot_path.1 {
            return self.bring_back_text(&text::clean(&text.in_file(&record.path)?), saved, origin);
        } else if Kind::Instructions.is_kind_of(&record.id) {
            let body = instructions::body_of_rule(&text::clean(&text.in_file(&record.path)?)).in_file(&record.path)?;
            return self.bring_back_text(&body, saved, origin);
        } else if slot_path.1 == Slot::Whole {
            claim = Claim { mode: Mode::Copied(*mode), bytes: text.map_or(claim.bytes, Into::into), ..claim };
        }
        let files = Files::new(&self.snapshot);
        if files.actual(&files.real(&claim.path), &claim.slot)?.is_some_and(|present| present.bytes != claim.bytes) {
            return Err(Failure::action(format!(
                "{} is in the way of {}; move it, then restore again",
                claim.path, record.id
            )));
        }
        self.outline.to_mut().add_package(path::split_package(&claim.path).0);
        self.put_claim(&claim)?;
        self.stop_skipping(&slot_path.0, record, &origin.agent)
    }

    /// A section goes back to its source's place while that agent takes part, and else into the file that held it.
    fn bring_back_text(&mut self, body: &str, saved: &Saved, origin: &Origin) -> Result<(), Failure> {
        let record = &saved.record;
        // The model reads a string in a config as if it were at the root.
        let from = Location::at(if let Slot::SectionInKey(..) = saved.slot_path.1 { "" } else { &record.path });
        let moved_to = |to: &str| {
            self.snapshot.relocated(body, from, Location::at(to), &|end| self.snapshot.is_in_every_clone(end))
        };
        let author = self
            .snapshot
            .agent(&origin.agent)
            .filter(|own| self.config.agents.contains(own) && self.snapshot.lacks(&origin.path));
        if let (Some(name), Some(author)) = (Kind::Rule.name_in(&record.id), author) {
            let body = moved_to(&origin.path) + "\n";
            let sheet = rule::write(&Rule::always(body), name, author.rules.format, &mut Remarks::default());
            let text =
                sheet.map_err(|refusal| Failure::action(refusal.message))?.render(rule::syntax(author.rules.format));
            return self.put_claim(&Claim::file(&origin.path, text));
        }
        let is_prose = agents::is_instructions_file(&record.path) || Kind::Ignore.is_kind_of(&record.id);
        let main = instructions::shared_file_for(&origin.path);
        let file = if is_prose { &record.path } else { &main };
        let body = &if is_prose { body.to_owned() } else { moved_to(file) };
        let real = Files::new(&self.snapshot).real(file);
        let saved = self.snapshot.file(&real)?.map_or(Ok(""), |own| text::decode(&own.bytes)).in_file(&real)?;
        let own = instructions::read(saved, &real, &[]).in_file(&real)?.text;
        if own.contains(body) {
            return Ok(());
        }
        let restored =
            instructions::replace_text(saved, &own, text::trim_block(&format!("{own}\n\n{body}"))).in_file(&real)?;
        // The search for instructions found none here.
        let (folder, known) = (path::parent(file).to_owned(), &mut self.outline.to_mut().folders);
        if let (Err(at), false) = (known.binary_search(&folder), folder.starts_with('.')) {
            known.insert(at, folder);
        }
        self.put_claim(&Claim::file(real, restored))
    }
}

/// Whether a copy that becomes the source may lack a setting that the old one had.
fn may_lose_settings(kind: Kind) -> bool {
    match kind {
        Kind::Subagent | Kind::Command | Kind::Mcp => true,
        Kind::Skill | Kind::Rule | Kind::Hook | Kind::Instructions | Kind::Ignore | Kind::Permission => false,
    }
}

/// How many tools of MCP servers a subagent's copy names, which not every agent can.
fn server_tools_in(copy: &Actual, agent: &Agent, at: &str) -> Option<usize> {
    let SheetReader { syntax, read, .. } = subagent::scan::READER;
    let sheet = Sheet::parse(&text::decode_clean(&copy.bytes).ok()?, syntax(agent, at)).ok()?;
    let Definition::Subagent(own) = read(sheet, path::name(at), agent, &mut Remarks::default()).ok()? else {
        return None;
    };
    Some(own.tools.iter().flatten().chain(&own.disallowed_tools).filter(|tool| tool.starts_with("mcp__")).count())
}

/// How many settings each server in a slot has.
fn servers_in_copy(Saved { slot_path, record, actual, .. }: &Saved, agent: Option<&Agent>) -> Vec<usize> {
    let format = agent.and_then(|agent| agent.mcp.files.iter().find(|own| own.path == record.path));
    let root = text::decode(&actual.bytes).and_then(json::parse).unwrap_or_default();
    let written = match (format, &slot_path.1) {
        (Some(format), Slot::Whole) => {
            servers_in(&root, "", format).unwrap_or_default().into_iter().map(|own| own.1).collect()
        }
        _ => vec![&root],
    };
    written.into_iter().filter_map(|own| Some(read_server("", own, format?).meaning().len())).collect()
}

fn is_pointer(copy: &[Saved], origin: &Origin) -> bool {
    copy.iter().all(|Saved { slot_path, actual, .. }| {
        let is_listing =
            matches!(slot_path.1, Slot::Item(..)) && actual.value.as_ref().is_some_and(|own| own.is_string());
        is_listing || label::only_points(&String::from_utf8_lossy(&actual.bytes), &origin.path)
    })
}
