//! Turns verdicts into the writer's operations, in an order that is safe to interrupt anywhere.

use super::{Finding, Verdict};
use crate::base::diagnostic::{Checked, Failure, InFile};
use crate::base::{hash, path, secrets, text};
use crate::edit::claim::{Claim, Key, Mode, Slot, SlotPath};
use crate::edit::document::{self, Document};
use crate::edit::excerpt;
use crate::lock::{self, Ledger};
use crate::project::snapshot::{File, Found, Snapshot};
use crate::project::{LOCAL_LOCK, LOCK, git};
use crate::wire::{Change, FailureCode, FileChange, Operation, Read, Span};
use bytes::Bytes;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

pub const ARCHIVE: &str = ".lisa/archive";
/// In a folder of the archive: the records of the last copies there.
pub const ARCHIVED_RECORDS: &str = ".cross-pollinate-records";
/// In the lock of the home folder: the folders that were there and empty before we wrote into them.
pub const FOUND_FOLDERS: &str = "foundFolders";
const PRIVATE: u32 = 0o600;
/// Among the containers that we created: the outermost object of a JSON file that was there, but empty.
const TOP_OBJECT: &str = "";

/// What a file is to become. No contents deletes it.
pub struct Rewrite {
    pub contents: Option<Bytes>,
    mode: Option<u32>,
    durable: bool,
}

/// Folds each file's slots into one rewrite, and notes in `next` which containers that creates.
pub fn rewrites(
    snapshot: &Snapshot,
    findings: &BTreeMap<SlotPath, Finding>,
    next: &mut Ledger,
) -> Checked<BTreeMap<String, Rewrite>> {
    let mut by_file: BTreeMap<&str, Vec<(&Slot, Option<&Claim>)>> = BTreeMap::new();
    for ((real, slot), finding) in findings.iter().filter(|(_, finding)| finding.verdict.writes()) {
        by_file.entry(real).or_default().push((slot, finding.claim.filter(|_| finding.verdict != Verdict::Remove)));
    }
    let link_ends = OnceCell::new();
    let mut rewrites = BTreeMap::new();
    for (real, edits) in by_file {
        let present = snapshot.plain_file(real);
        let rewrite = match edits[..] {
            [(Slot::Whole, claim), ..] => rewrite_whole(present, claim),
            _ => rewrite_shared(snapshot, &link_ends, real, &edits, next)?,
        };
        rewrites.insert(real.to_owned(), rewrite);
    }
    let mut created = std::mem::take(&mut next.created);
    created.retain(|(real, _)| next.in_file(real).any(|(slot, _)| *slot != Slot::Whole));
    next.created = created;
    Ok(rewrites)
}

fn rewrite_whole(present: Option<&File>, claim: Option<&Claim>) -> Rewrite {
    let saved =
        present.and_then(|file| text::decode(&file.bytes).ok()).filter(|saved| text::line_ending(saved) != "\n");
    let contents = claim.map(|claim| match (claim.mode, saved, text::decode(&claim.bytes)) {
        (Mode::Keep | Mode::Private(_), Some(_), Ok(text)) => text::clean(text).replace('\n', "\r\n").into(),
        _ => claim.bytes.clone(),
    });
    let mode = claim.and_then(|claim| match claim.mode {
        Mode::Keep => None,
        Mode::Private(limit) => Some(limit & present.map_or(0o666, |file| file.mode)),
        Mode::Copied(mode) => Some(mode),
    });
    Rewrite { contents, mode, durable: false }
}

fn rewrite_shared<'a>(
    snapshot: &'a Snapshot,
    link_ends: &OnceCell<BTreeSet<&'a str>>,
    real: &str,
    edits: &[(&Slot, Option<&Claim>)],
    next: &mut Ledger,
) -> Checked<Rewrite> {
    let present = snapshot.plain_file(real);
    let claims = || edits.iter().filter_map(|(_, claim)| *claim);
    let start = match present {
        Some(file) => text::decode(&file.bytes).in_file(real)?,
        None => {
            next.created.insert((real.to_owned(), Key::new()));
            claims().next().map_or("", |claim| claim.seed)
        }
    };
    let top_object = (real.to_owned(), vec![TOP_OBJECT.to_owned()]);
    if present.is_some() && path::name(real).contains(".json") && !start.contains('{') {
        next.created.insert(top_object.clone());
    }
    let mut document = Document::open(real, edits.first().map_or(&Slot::Whole, |edit| edit.0), start).in_file(real)?;
    for (slot, claim) in edits {
        let missing = claim.map(|_| document.missing_containers(slot)).unwrap_or_default();
        next.created.extend(missing.into_iter().map(|key| (real.to_owned(), key)));
        document.put(slot, *claim).in_file(real)?;
    }
    let created: Vec<&Key> = next
        .created
        .range((real.to_owned(), Key::new())..)
        .take_while(|(path, _)| path == real)
        .map(|(_, key)| key)
        .collect();
    let mut text = document.finish(&created).in_file(real)?;
    if let Some(at) = text.find('{').filter(|at| next.created.contains(&top_object) && text[at + 1..].trim() == "}") {
        text.truncate(at);
    }
    let is_spent = created.first().is_some_and(|key| key.is_empty())
        && document::is_blank(real, &text)
        && !link_ends.get_or_init(|| snapshot.link_ends().collect()).contains(real);
    let limits = claims().filter_map(|claim| if let Mode::Private(limit) = claim.mode { Some(limit) } else { None });
    let limit = limits.chain((present.is_none() && snapshot.holds_state(real)).then_some(PRIVATE)).reduce(|a, b| a & b);
    let limit = limit.filter(|_| present.is_none() || snapshot.is_one_persons(real));
    Ok(Rewrite {
        contents: (!is_spent).then(|| text.into()),
        mode: limit.map(|limit| limit & present.map_or(0o666, |file| file.mode)),
        durable: present.is_some(),
    })
}

/// Everything that a run changes.
pub struct Changes<'a> {
    /// Files whose present contents are saved first.
    pub archived: BTreeSet<String>,
    /// The records of those that are last copies.
    pub orphans: &'a Ledger,
    /// Edits to sources, which the rewrites were planned on top of. No file deletes it.
    pub source_edits: &'a BTreeMap<String, Option<File>>,
    /// The edited files that have become ours. The lock has to say so first, since nothing else would show it.
    pub emptied: &'a BTreeSet<String>,
    pub rewrites: &'a BTreeMap<String, Rewrite>,
    pub before: &'a Ledger,
    pub after: &'a Ledger,
    pub locks: Locks,
}

impl Changes<'_> {
    /// What the run takes out of a file that holds an agent's state. `None` for any other file.
    fn replaced_in(&self, snapshot: &Snapshot, real: &str) -> Option<String> {
        let before = &snapshot.plain_file(real).filter(|_| snapshot.holds_state(real))?.bytes;
        let rewritten = self.rewrites.get(real).map(|rewrite| rewrite.contents.as_ref());
        let edited = self.source_edits.get(real).map(|file| file.as_ref().map(|file| &file.bytes));
        let after = rewritten.or(edited).unwrap_or(Some(before));
        Some(excerpt::only_in(real, before, after.map_or(&[], |bytes| bytes)))
    }

    /// The archive takes no credential from such a file, so a person's text that holds one cannot be given up.
    pub fn check_no_credential_is_lost(&self, snapshot: &Snapshot, given_up: &BTreeSet<String>) -> Result<(), Failure> {
        let holds_one = |real: &&String| {
            self.replaced_in(snapshot, real).is_some_and(|text| secrets::has_more_than(text.as_bytes(), b""))
        };
        given_up.iter().find(holds_one).map_or(Ok(()), |real| {
            Err(Failure::action(format!(
                "{real}: what this would replace holds a credential, which is never archived. Nothing was changed. \
                 Take the credential out of that entry, and run this again."
            )))
        })
    }

    /// An agent counts as installed by its folder, so in the home folder only those go that we made.
    fn was_there_before(&self, snapshot: &Snapshot, folder: &str) -> bool {
        let found = self.before.unknown_keys.get(FOUND_FOLDERS).and_then(|listed| listed.as_array());
        let is_around = |root| path::is_within(folder, &snapshot.find(root, Read::Entry).real);
        snapshot.user().is_some()
            && (found.into_iter().flatten().any(|own| own.as_str().is_some_and(|own| path::is_within(folder, own)))
                || snapshot.installed_agents().any(|(_, root)| is_around(root)))
    }
}

/// Which locks the run leaves.
#[derive(Clone, Copy, PartialEq)]
pub enum Locks {
    /// Also those that list nothing: the committed one and the local one.
    Started([bool; 2]),
    /// The local one is only read.
    CommittedOnly(bool),
    Removed,
}

/// The operations, the bytes that they refer to, and the files that they change.
pub struct Operations<'a> {
    pub(super) snapshot: &'a Snapshot,
    /// What earlier operations left at each path, and where that is in `contents`.
    written: BTreeMap<String, (Bytes, Span)>,
    pub list: Vec<Operation>,
    pub contents: Vec<u8>,
    pub files: Vec<FileChange>,
    /// The name of the archive's folder that this fills.
    pub archive: Option<String>,
    /// The opened entries of the committed lock and of the local one, as they will be written.
    pub entries: [lock::Texts; 2],
}

impl<'a> Operations<'a> {
    pub fn empty(snapshot: &'a Snapshot) -> Self {
        Self {
            snapshot,
            written: BTreeMap::new(),
            list: Vec::new(),
            contents: Vec::new(),
            files: Vec::new(),
            archive: None,
            entries: Default::default(),
        }
    }

    /// Deletes what a killed writer left in the folders that have been looked at.
    pub fn clear_temporaries(&mut self) -> Result<(), Failure> {
        self.snapshot.files().filter(|(real, _)| path::is_temporary(real)).try_for_each(|(real, _)| self.delete(real))
    }

    /// `snapshot` is the project as it really is, without the source edits.
    pub fn new(snapshot: &'a Snapshot, changes: &Changes) -> Result<Self, Failure> {
        let mut operations = Self::empty(snapshot);
        // Growing it would copy it, and room that stays unused costs nothing.
        let bytes: usize = changes.rewrites.values().filter_map(|rewrite| Some(rewrite.contents.as_ref()?.len())).sum();
        let lock = snapshot.plain_file(LOCK).map_or(0, |file| file.bytes.len());
        let for_locks_and_memo = lock.saturating_mul(5).max(bytes / 2).max(4 << 20);
        operations.contents.reserve(bytes.saturating_add(for_locks_and_memo));
        operations.clear_temporaries()?;
        operations.archive(changes)?;
        let is_replaced = |real: &String| changes.rewrites.get(real).is_some_and(|own| own.contents.is_some());
        let (emptied_sources, edited_sources): (Vec<_>, Vec<_>) = (changes.source_edits.iter())
            .filter(|(real, file)| file.is_some() || !is_replaced(real))
            .partition(|(real, _)| changes.emptied.contains(*real));
        edited_sources.into_iter().try_for_each(|(real, file)| operations.edit_source(real, file.as_ref()))?;
        let locks = [(LOCK, false), (LOCAL_LOCK, true)].map(|(at, is_local)| {
            (at, changes.before.part(is_local, snapshot), changes.after.part(is_local, snapshot))
        });
        // Unless a formatter or another release wrote the lock, its text tells whether it is current.
        let may_be_reformatted =
            |before: &Ledger, after: &Ledger| changes.rewrites.is_empty() || before.records == after.records;
        let kept = if let Locks::CommittedOnly(_) = changes.locks { &locks[..1] } else { &locks[..] };
        for (at, before, after) in kept.iter().filter(|_| !changes.rewrites.is_empty()) {
            // A record that moves to the other lock stays in this one until that is written.
            if before.records != after.records || (*at == LOCK && snapshot.exists(at)) {
                operations.write_lock(at, before.render_intending(after), may_be_reformatted(before, after))?;
            }
        }
        emptied_sources.into_iter().try_for_each(|(real, file)| operations.edit_source(real, file.as_ref()))?;
        // Deletions go first, so that a rename that only changes letter case works on every file system.
        let (deleted, written): (Vec<_>, Vec<_>) =
            changes.rewrites.iter().partition(|(_, rewrite)| rewrite.contents.is_none());
        deleted.iter().try_for_each(|(real, rewrite)| operations.change(real, rewrite))?;
        let link_ends: BTreeSet<&str> = snapshot.link_ends().collect();
        let refilled: BTreeSet<&str> = written.iter().flat_map(|(real, _)| path::ancestors(real)).collect();
        let emptied: BTreeSet<&str> = deleted.iter().flat_map(|(real, _)| path::ancestors(real)).collect();
        let prunes =
            emptied.into_iter().rev().filter(|folder| !link_ends.contains(folder) && !refilled.contains(folder));
        let prunes = prunes.filter(|folder| !changes.was_there_before(snapshot, folder));
        operations.list.extend(prunes.map(|folder| Operation::Prune { path: folder.to_owned() }));
        written.iter().try_for_each(|(real, rewrite)| operations.change(real, rewrite))?;
        let are_started = match changes.locks {
            Locks::Started(are_started) => are_started,
            Locks::CommittedOnly(is_started) => [is_started, false],
            Locks::Removed => return operations.remove_locks().map(|()| operations),
        };
        let mut last: Vec<_> = kept.iter().zip(are_started).collect();
        // The lock that gains a record goes first.
        let gains_local = |(slot_path, record): (&SlotPath, &lock::Record)| {
            record.is_local && !locks[1].1.records.contains_key(slot_path)
        };
        if changes.after.iter().any(gains_local) {
            last.reverse();
        }
        for ((at, before, after), is_started) in last {
            if is_started || !after.is_empty() || snapshot.exists(at) {
                let texts = after.texts();
                operations.write_lock(at, after.render_around(&texts), may_be_reformatted(before, after))?;
                operations.entries[usize::from(*at == LOCAL_LOCK)] = texts;
            }
        }
        Ok(operations)
    }

    fn remove_locks(&mut self) -> Result<(), Failure> {
        let ignore_file = path::join(path::parent(LOCAL_LOCK), git::IGNORE_FILE);
        for at in [LOCAL_LOCK, &ignore_file, LOCK] {
            let real = self.own_path(at)?;
            if self.present(&real).is_some() {
                self.change(&real, &Rewrite { contents: None, mode: None, durable: false })?;
                self.list.push(Operation::Prune { path: path::parent(&real).to_owned() });
            }
        }
        Ok(())
    }

    /// The changes to the project's own files, which leaves out the lock and the archive.
    pub fn diff(&self) -> String {
        let modes: BTreeMap<&str, u32> = (self.list.iter())
            .filter_map(|operation| match operation {
                Operation::Write { path, mode, .. } => Some((path.as_str(), (*mode)?)),
                _ => None,
            })
            .collect();
        let describe = |FileChange { path, change, .. }: &FileChange| {
            let before = self.snapshot.plain_file(path);
            let after = self.written.get(path).filter(|_| *change != Change::Removed);
            let old_mode = before.map_or(0, |file| file.mode);
            let is_executable =
                [old_mode, *modes.get(path.as_str()).unwrap_or(&old_mode)].map(|mode| mode & 0o100 != 0);
            let (before, after) = (before.map(|file| &file.bytes[..]), after.map(|(bytes, _)| &bytes[..]));
            if !self.snapshot.holds_state(path) {
                return crate::base::diff::unified(path, before, after, is_executable);
            }
            let [old, new] = [(before, after), (after, before)]
                .map(|(own, other)| Some(excerpt::only_in(path, own?, other.unwrap_or_default()).into_bytes()));
            crate::base::diff::unified(path, old.as_deref(), new.as_deref(), is_executable)
        };
        self.files.iter().filter(|file| file.change != Change::Archived).map(describe).collect()
    }

    pub(super) fn present(&self, real: &str) -> Option<Bytes> {
        let written = self.written.get(real).map(|(bytes, _)| bytes);
        written.or_else(|| self.snapshot.plain_file(real).map(|file| &file.bytes)).cloned()
    }

    /// What the writer must find at `real`.
    fn expected(&mut self, real: &str) -> Result<Option<Span>, Failure> {
        match self.written.get(real) {
            Some((_, span)) => Ok(Some(*span)),
            None => self.snapshot.plain_file(real).map(|file| self.pack(&file.bytes)).transpose(),
        }
    }

    fn pack(&mut self, bytes: &[u8]) -> Result<Span, Failure> {
        let start = self.contents.len();
        let span =
            u32::try_from(start).ok().zip(u32::try_from(start + bytes.len()).ok()).map(|(start, end)| Span(start, end));
        self.contents.extend_from_slice(bytes);
        span.ok_or_else(|| {
            Failure::new(FailureCode::Host, "this run would write more than 4 GiB; exclude the largest skills")
        })
    }

    pub(super) fn write(
        &mut self,
        real: &str,
        contents: Bytes,
        mode: Option<u32>,
        durable: bool,
    ) -> Result<(), Failure> {
        let expect = self.expected(real)?;
        let span = self.pack(&contents)?;
        self.written.insert(real.to_owned(), (contents, span));
        let links = self.snapshot.hard_links_to(real);
        let lock = self.snapshot.lock_folder_of(real);
        self.list.push(Operation::Write { path: real.to_owned(), expect, contents: span, mode, durable, links, lock });
        Ok(())
    }

    pub(super) fn delete(&mut self, real: &str) -> Result<(), Failure> {
        let expect = self.pack(&self.present(real).unwrap_or_default())?;
        self.list.push(Operation::Delete { path: real.to_owned(), expect });
        Ok(())
    }

    fn edit_source(&mut self, real: &str, file: Option<&File>) -> Result<(), Failure> {
        let (contents, mode) = (file.map(|own| own.bytes.clone()), file.map(|own| own.mode));
        self.change(real, &Rewrite { contents, mode, durable: true })
    }

    fn change(&mut self, real: &str, rewrite: &Rewrite) -> Result<(), Failure> {
        let change = match (&rewrite.contents, self.present(real)) {
            (None, _) => Change::Removed,
            (_, Some(_)) => Change::Updated,
            (_, None) => Change::Created,
        };
        if !self.written.contains_key(real) || change == Change::Removed {
            self.files.push(FileChange { path: real.to_owned(), change, ignored: self.snapshot.is_private(real) });
        }
        match rewrite.contents.clone() {
            Some(contents) => self.write(real, contents, rewrite.mode, rewrite.durable),
            None => self.delete(real),
        }
    }

    /// Where one of our own files really is.
    pub(super) fn own_path(&self, path: &str) -> Result<String, Failure> {
        let entry = self.snapshot.find(path, Read::File);
        if let Found::UnderFile(file) = &entry.found {
            return Err(Failure::new(
                FailureCode::Lock,
                format!("{file}: is a file where a folder is needed; remove or rename it"),
            ));
        }
        let real = entry.real.clone();
        if self.snapshot.plain_file(&real).is_none() {
            entry.into_file()?;
        }
        Ok(real)
    }

    /// Makes git ignore one of our folders, without touching the project's own patterns.
    fn hide(&mut self, folder: &str) -> Result<(), Failure> {
        let ignore_file = self.own_path(&path::join(folder, git::IGNORE_FILE))?;
        if self.present(&ignore_file).is_some() {
            return Ok(());
        }
        self.write(&ignore_file, "*\n".into(), None, true)
    }

    fn write_lock(&mut self, at: &str, bytes: Bytes, may_be_reformatted: bool) -> Result<(), Failure> {
        let rendered = text::decode(&bytes).unwrap_or_default();
        if at == LOCAL_LOCK {
            self.hide(path::parent(at))?;
        }
        let real = self.own_path(at)?;
        let present = self.present(&real).unwrap_or_default();
        let saved = text::decode(&present).unwrap_or_default();
        let cleaned = text::clean(saved);
        if let Some(in_git) = lock::left_in_git(at, self.snapshot) {
            let message = format!(
                "{at}: has to change, but lies outside the sparse checkout. Run: git sparse-checkout add {}",
                path::parent(at)
            );
            return if lock::contents(&in_git) == lock::contents(rendered) {
                Ok(())
            } else {
                Err(Failure::new(FailureCode::Lock, message))
            };
        }
        if cleaned == rendered || (may_be_reformatted && lock::contents(&cleaned) == lock::contents(rendered)) {
            return Ok(());
        }
        let ending = text::line_ending(saved);
        self.write(
            &real,
            if ending == "\n" { bytes.clone() } else { rendered.replace('\n', ending).into() },
            None,
            true,
        )
    }

    /// The folder is named after what it holds, so it never replaces an earlier one.
    fn archive(&mut self, changes: &Changes) -> Result<(), Failure> {
        let (snapshot, orphans) = (self.snapshot, changes.orphans);
        let records = File { bytes: orphans.render(), mode: 0o644 };
        let to_save = |real: &str| match changes.replaced_in(snapshot, real) {
            Some(part) => (!part.is_empty()).then(|| File { bytes: secrets::mask(&part).into(), mode: PRIVATE }),
            None => snapshot.plain_file(real).cloned(),
        };
        let mut saved: Vec<(&str, File)> =
            changes.archived.iter().filter_map(|real| Some((real.as_str(), to_save(real)?))).collect();
        if saved.is_empty() {
            return Ok(());
        }
        saved.extend((!orphans.records.is_empty()).then_some((ARCHIVED_RECORDS, records)));
        let name = hash::Fingerprint::of_folder(saved.iter().map(|(real, file)| (*real, &file.bytes[..]))).raw;
        snapshot.find(&path::join(ARCHIVE, &name[..12]), Read::Tree);
        // What is archived may have been kept out of git by its own path.
        self.hide(ARCHIVE)?;
        self.archive = Some(name[..12].to_owned());
        for (real, file) in saved {
            let mut copy = self.own_path(&format!("{ARCHIVE}/{}/{real}", &name[..12]))?;
            while self.present(&copy).is_some_and(|earlier| earlier != file.bytes) {
                copy = self.own_path(&format!("{copy}~"))?;
            }
            if self.present(&copy).is_none() {
                self.write(&copy, file.bytes.clone(), Some(file.mode), true)?;
            }
            if real == ARCHIVED_RECORDS {
                continue;
            }
            self.files.push(FileChange { path: copy, change: Change::Archived, ignored: false });
        }
        Ok(())
    }
}
