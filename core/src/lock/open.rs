//! Finds the records: in the two locks, on both sides of a merge conflict, and in git's history.

use super::format::LockFile;
use super::read::{is_shared, parse, read_entries};
use super::{Ledger, Unopened};
use crate::base::diagnostic::Failure;
use crate::base::{path, text};
use crate::edit::claim::Slot;
use crate::edit::merge::markers;
use crate::project::files::Files;
use crate::project::snapshot::Snapshot;
use crate::project::{LOCAL_LOCK, LOCK};
use crate::wire::{FailureCode, Read};
use std::collections::{BTreeMap, BTreeSet};

pub fn load(files: &Files) -> Result<Ledger, Failure> {
    load_except(None, files)
}

pub fn load_except(unopened: Option<&Unopened>, files: &Files) -> Result<Ledger, Failure> {
    let load_one = |at| match unopened.map(|own| own.others(at == LOCAL_LOCK)) {
        Some(others) => (others.map(|lock| read(lock.map_err(|error| error.to_string())?, files)).transpose())
            .map_err(|cause| Failure::new(FailureCode::Lock, cause)),
        None => load_file(at, files),
    };
    let mut ledger = load_one(LOCK)?.unwrap_or_default();
    match load_one(LOCAL_LOCK)? {
        Some(local) => ledger.add_local(local, files),
        None if files.snapshot.has_private_agent_files() => ledger.add_from_history(files),
        None => {}
    }
    ledger.split_edited_files(files);
    if let Some(unopened) = unopened {
        ledger.unopened = unopened.texts();
        unopened.records.iter().cloned().for_each(|(slot_path, record)| ledger.add(slot_path, record));
    }
    Ok(ledger)
}

fn load_file(at: &str, files: &Files) -> Result<Option<Ledger>, Failure> {
    let fail = |message: String| Failure::new(FailureCode::Lock, message);
    let found = files.snapshot.find(at, Read::File);
    if let Some(text) = left_in_git(at, files.snapshot) {
        return open(&text, files).map(Some).map_err(|cause| fail(format!("{at}: {cause}")));
    }
    // With conflict markers it is blocked, but has a message of its own here.
    let saved = files.snapshot.plain_file(&found.real);
    let Some(file) =
        saved.map_or_else(|| found.into_file(), |file| Ok(Some(file))).map_err(|own| fail(own.sentence()))?
    else {
        return Ok(None);
    };
    let text = text::decode_clean(&file.bytes).map_err(|error| error.message);
    text.and_then(|text| open(&text, files)).map(Some).map_err(|cause| {
        fail(format!(
            "{at}: {cause}. Nothing was changed. Restore it from git, or rebuild it with --repair-lock --write."
        ))
    })
}

/// The text of a lock that a sparse checkout leaves out.
pub fn left_in_git(at: &str, snapshot: &Snapshot) -> Option<String> {
    let is_left_out = snapshot.lacks(at) && snapshot.absent_for_now(at).is_some();
    Some(text::clean(is_left_out.then(|| snapshot.git.history(at))?.first()?).into_owned())
}

fn open(text: &str, files: &Files) -> Result<Ledger, String> {
    read(parse(text)?, files)
}

fn read(lock: LockFile, files: &Files) -> Result<Ledger, String> {
    let mut ledger = read_entries(lock.entries, files)?;
    ledger.take_proven(read_entries(lock.intent, files)?, files);
    ledger.created = lock.created.into_iter().map(|created| (created.path, created.key)).collect();
    ledger.unknown_keys = lock.unknown;
    Ok(ledger)
}

/// The records that were saved with some last copies. `None` if there are none at `at`.
pub fn open_archived(at: &str, files: &Files) -> Result<Option<Ledger>, Failure> {
    load_file(at, files)
}

fn text_at(at: &str, snapshot: &Snapshot) -> String {
    let file = snapshot.plain_file(&snapshot.find(at, Read::File).real);
    file.and_then(|file| text::decode_clean(&file.bytes).ok()).unwrap_or_default().into_owned()
}

/// Each entry that can be read from either lock, on either side of a merge conflict, as a ledger of its own.
pub fn listed(files: &Files) -> Vec<Ledger> {
    let mut ledgers = Vec::new();
    let sides_of = |at: &'static str| {
        let text = text_at(at, files.snapshot);
        // Git merges by line, and may have put one side's targets under another id. Its own versions are whole.
        let whole = markers::find(text.as_bytes()).and_then(|_| files.snapshot.git.sides(&files.real(at)));
        let whole = whole.map(|[ours, theirs, _]| [ours, theirs].map(|side| text::clean(side).into_owned()));
        whole.unwrap_or_else(|| markers::sides(&text).map(|side| side.text)).map(|side| (at, side))
    };
    for (at, side) in [LOCK, LOCAL_LOCK].into_iter().flat_map(sides_of) {
        let Ok(lock) = parse(&side) else { continue };
        for (id, entry) in lock.entries.into_iter().chain(lock.intent) {
            if let Ok(mut ledger) = read_entries(BTreeMap::from([(id, entry)]), files) {
                // Git merges by line, and may have put one side's whole targets under the other's `regions`.
                ledger.retain(|(_, slot), record| {
                    record.is_local = at == LOCAL_LOCK;
                    *slot != Slot::Unspecified || is_shared(&record.agent, &record.path)
                });
                ledgers.push(ledger);
            }
        }
        let created = lock.created.into_iter().map(|created| (created.path, created.key)).collect();
        let unknown_keys = if at == LOCK { lock.unknown } else { Default::default() };
        ledgers.push(Ledger { created, unknown_keys, ..Ledger::default() });
    }
    ledgers
}

/// Those of the `listed` records whose hashes prove a slot to be ours.
pub fn salvage(listed: &[Ledger], files: &Files) -> Ledger {
    let mut proven = Ledger::default();
    for ledger in listed {
        proven.created.extend(ledger.created.iter().cloned());
        proven.unknown_keys.extend(ledger.unknown_keys.clone());
        proven.take_proven(ledger.clone(), files);
    }
    proven
}

/// The files that the committed lock names as sources or targets.
pub fn committed_paths(snapshot: &Snapshot) -> BTreeSet<String> {
    let mut paths = Vec::new();
    let [side, _] = markers::sides(&text_at(LOCK, snapshot));
    for entry in parse(&side.text).into_iter().flat_map(|lock| lock.entries.into_values()) {
        let source = entry.source.path;
        paths.extend(entry.targets.into_iter().chain(entry.regions).chain(entry.files).map(|target| target.path));
        paths.extend(entry.folders.iter().flat_map(|own| own.files.keys().map(|name| path::join(&own.path, name))));
        paths.extend([path::join(&source, crate::agents::MANIFEST), source]);
    }
    paths.iter().filter_map(|typed| path::parse(typed)).collect()
}

impl Ledger {
    fn add_local(&mut self, mut local: Self, files: &Files) {
        local.retain(|(real, slot), record| {
            record.is_local = true;
            // A file that was pulled over an ignored one may be ours whole where that was in part, or the reverse.
            let is_other_form = |(own, _): (&Slot, _)| (*own == Slot::Whole) != (*slot == Slot::Whole);
            !self.in_file(real).any(is_other_form) || files.snapshot.is_private(real)
        });
        self.created.append(&mut local.created);
        for (id, origin) in local.origins {
            self.origins.entry(id).or_insert(origin);
        }
        for (slot_path, mut records) in local.records {
            let present = self.records.entry(slot_path.clone()).or_default();
            // Git may have put another clone's file in the place of one that it ignored here.
            let actual = files.actual(&slot_path.0, &slot_path.1).ok().flatten().filter(|_| !present.is_empty());
            if actual.is_some_and(|actual| present.iter().any(|record| actual.is_as_recorded(record))) {
                records.retain(|record| present.iter().all(|own| own.id != record.id && own.hash == record.hash));
            } else if files.snapshot.is_private(&slot_path.0) {
                present.clear();
            }
            present.append(&mut records);
        }
    }

    /// The original script lists ignored copies in the committed lock, and a pull changes that lock but not them.
    fn add_from_history(&mut self, files: &Files) {
        for version in files.snapshot.git.history(LOCK) {
            let Ok(mut earlier) = parse(&text::clean(version)).and_then(|lock| read_entries(lock.entries, files))
            else {
                continue;
            };
            earlier.retain(|(real, slot), _| {
                let actual = files.actual(real, slot).ok().flatten();
                let is_unproven = |actual: &crate::edit::document::Actual| {
                    !self.get(real, slot).is_some_and(|record| actual.is_as_recorded(record))
                };
                actual.as_ref().is_some_and(is_unproven) && files.snapshot.is_private(real)
            });
            self.take_proven(earlier, files);
        }
    }
}
