//! `--repair-lock`: finds the targets that a lost record no longer lists.

use crate::agents::{self, SIDECAR};
use crate::base::{hash, path, text};
use crate::edit::claim::{Key, Slot, SlotPath, whole};
use crate::edit::document;
use crate::edit::meaning::Language;
use crate::kinds::Definition;
use crate::kinds::layout::{Apart, Layout, RuleSections};
use crate::kinds::revision::Revision;
use crate::kinds::route::Context;
use crate::kinds::skill::sidecar;
use crate::kinds::source::Source;
use crate::lock::Record;
use crate::project::files::Files;
use crate::translate::translate_alone;
use crate::wire::Kind;
use std::collections::BTreeSet;

impl Revision<'_> {
    /// Records every target that is what one of the chosen sources translates to.
    pub fn claim_what_translation_proves(&mut self, is_chosen: &dyn Fn(&Source) -> bool) {
        let mut survey = self.survey();
        // Skills go last, since a rule or a command may be what one was made from.
        survey.sources.sort_by_key(|source| (source.label.is_some(), source.kind == Kind::Skill));
        let files = Files::new(&self.snapshot);
        let context = Context::new(&files, self.config, &self.ledger, &survey).assuming_targets_are_ours();
        let mut proven: Vec<(&Source, SlotPath, Record)> = Vec::new();
        // Two files can each be the other's translation. The first stays the source.
        let mut generated: BTreeSet<String> = BTreeSet::new();
        let mut with_our_keys: BTreeSet<String> = BTreeSet::new();
        for (at, source) in survey.sources.iter().enumerate().filter(|(_, source)| is_chosen(source)) {
            if generated.contains(&source.real) || (source.kind == Kind::Mcp && with_our_keys.contains(&source.real)) {
                continue;
            }
            let inline = proven_targets(&context, at);
            let apart = proven_apart(&context, at, &inline);
            for (slot_path, record) in inline.into_iter().chain(apart).chain(proven_sidecar(source)) {
                generated.extend((slot_path.1 == Slot::Whole).then(|| files.real(record.target())));
                with_our_keys.extend(matches!(slot_path.1, Slot::Key(_)).then(|| slot_path.0.clone()));
                proven.push((source, slot_path, record));
            }
        }
        for (source, slot_path, record) in proven {
            // Git merges by line, and may have listed a target under another id, where it reads as a hand translation.
            let is_misfiled = |old: &Record| old.by_hand.is_some() && old.id != record.id;
            if self.ledger.get(&slot_path.0, &slot_path.1).is_some_and(is_misfiled) {
                self.ledger.records.remove(&slot_path);
            }
            let is_owned_otherwise =
                self.ledger.in_file(&slot_path.0).any(|(slot, _)| *slot == Slot::Whole || slot_path.1 == Slot::Whole);
            if !is_owned_otherwise && !self.ledger.records.contains_key(&slot_path) {
                self.note_source(source);
                self.ledger.add(slot_path, record);
            }
        }
    }

    /// A file that holds nothing but our slots is one that we created, and so goes with the last of them.
    pub fn recall_created_files(&mut self) {
        let shared = self.ledger.records.keys().filter(|(_, slot)| *slot != Slot::Whole);
        let created_in = |real: &String| {
            let slots: Vec<&Slot> = self.ledger.in_file(real).map(|(slot, _)| slot).collect();
            let containers = slots.iter().flat_map(|slot| document::containers(slot)).map(<[String]>::to_vec);
            let created: BTreeSet<Key> = containers.chain([Key::new()]).collect();
            let saved = text::decode(&self.snapshot.plain_file(real)?.bytes).ok()?;
            let rest = document::without(real, saved, &slots, &Vec::from_iter(&created))?;
            document::is_blank(real, &rest)
                .then(|| created.into_iter().map(|key| (real.clone(), key)).collect::<Vec<_>>())
        };
        let files: BTreeSet<&String> = shared.map(|(real, _)| real).collect();
        let created: Vec<_> = files.into_iter().filter_map(created_in).flatten().collect();
        self.ledger.created.extend(created);
    }
}

/// A folder counts only if every file in it matches.
fn proven_targets(context: &Context, at: usize) -> Vec<(SlotPath, Record)> {
    let (mut proven, mut unproven_folders) = (Vec::new(), BTreeSet::new());
    for (slot_path, wanted) in translate_alone(context, at).wanted {
        let (Some((id, agent)), claim) = (wanted.owners.into_iter().next(), wanted.claim) else { continue };
        let (path, hash, folder) = (claim.path.clone(), hash::portable(&claim.bytes), claim.folder.clone());
        let meaning = Language::of(&slot_path.0, &slot_path.1).and_then(|language| language.hash(&claim.bytes));
        let record = Record { id, agent: agent.to_owned(), path, hash, meaning, folder, ..Record::default() };
        if context
            .files
            .actual(&slot_path.0, &slot_path.1)
            .ok()
            .flatten()
            .is_some_and(|actual| actual.is_as_recorded(&record))
        {
            proven.push((slot_path, record));
        } else {
            unproven_folders.extend(claim.folder.map(|folder| folder.path));
        }
    }
    proven.retain(|(_, record)| !unproven_folders.contains(record.target()));
    proven
}

/// The copies that a text has when it does not stand in `AGENTS.md`.
fn proven_apart(context: &Context, at: usize, inline: &[(SlotPath, Record)]) -> Vec<(SlotPath, Record)> {
    let source = &context.survey.sources[at];
    let apart = |why| Layout { apart: [(source.id.clone(), why)].into(), ..Layout::default() };
    let layouts = match source.kind {
        Kind::Instructions => vec![apart(Apart::Doubled), apart(Apart::Cut)],
        Kind::Rule => vec![Layout { rules: RuleSections::None, ..Layout::default() }],
        _ => Vec::new(),
    };
    let under = |layout: Layout| {
        let before = context.layout.replace(layout);
        let mut proven = proven_targets(context, at);
        context.layout.replace(before);
        proven.retain(|(slot_path, _)| inline.iter().all(|(known, _)| known != slot_path));
        // A path in a list of files may be a person's, unless a whole copy shows that this was the layout.
        let has_copy = proven.iter().any(|((_, slot), _)| matches!(slot, Slot::Whole | Slot::SectionInKey(..)));
        if has_copy { proven } else { Vec::new() }
    };
    layouts.into_iter().flat_map(under).collect()
}

/// With no record, the sidecar beside a source reads as part of that source.
fn proven_sidecar(source: &Source) -> Option<(SlotPath, Record)> {
    let Ok(Definition::Skill(skill)) = &source.content else { return None };
    let bytes = &skill.files.get(SIDECAR).filter(|_| source.agent.skills.hosts_sidecar)?.bytes;
    let (hash, language) = (hash::portable(bytes), Language::of(SIDECAR, &Slot::Whole)?);
    let reader = agents::FLEET.iter().find(|agent| agent.skills.reads_sidecar)?;
    let (id, path) = (source.id.clone(), path::join(&source.path, SIDECAR));
    let record = Record { id, agent: reader.id.to_owned(), path, hash, ..Record::default() };
    language
        .says_the_same(bytes, sidecar::generate(skill).as_bytes())
        .then(|| (whole(&path::join(&source.real, SIDECAR)), record))
}
