//! What the project's slots hold now. Each shared file is parsed once.

use super::is_untouched;
use crate::claim::{Slot, Spot};
use crate::diagnostic::{Checked, InFile};
use crate::edit::document::{Actual, Document};
use crate::lock::Ledger;
use crate::meaning::Language;
use crate::scan::folder_files;
use crate::snapshot::{Found, Snapshot};
use crate::wire::{Code, Diagnostic, Read};
use crate::{path, text};
use std::cell::RefCell;
use std::collections::BTreeMap;

pub struct Files<'a> {
    pub snapshot: &'a Snapshot,
    /// By real path, and whether it was opened as Markdown.
    documents: RefCell<BTreeMap<(String, bool), Checked<Document>>>,
}

impl<'a> Files<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, documents: RefCell::default() }
    }

    pub fn real(&self, path: &str) -> String {
        self.snapshot.find(path, Read::File).real
    }

    /// Whether `target`, or anything on the way from it to the file at `path`, is a link.
    pub fn is_redirected(&self, target: &str, path: &str) -> bool {
        let around = path::parent(target);
        self.real(path) != path::join(&self.real(around), path::below(around, path).unwrap_or_default())
    }

    pub fn actual(&self, real: &str, slot: &Slot) -> Checked<Option<Actual>> {
        Ok(self.contents(real, slot)?.map(|actual| Actual { language: Language::of(real, slot), ..actual }))
    }

    fn contents(&self, real: &str, slot: &Slot) -> Checked<Option<Actual>> {
        let entry = self.snapshot.find(real, Read::File);
        if let (Slot::Whole, Found::Folder) = (slot, &entry.found) {
            return Ok(None);
        }
        let Some(file) = entry.into_file()? else { return Ok(None) };
        let is_markdown = match slot {
            Slot::Whole => return Ok(Some(Actual::of(file.bytes.clone()))),
            Slot::Unspecified => return Ok(Some(Actual::of(""))),
            slot => matches!(slot, Slot::Section(_) | Slot::Line(_)),
        };
        let open = || text::decode(&file.bytes).and_then(|text| Document::open(real, slot, text)).in_file(real);
        match self.documents.borrow_mut().entry((real.to_owned(), is_markdown)).or_insert_with(open) {
            Ok(document) => document.get(slot).in_file(real),
            Err(problem) => Err(problem.clone()),
        }
    }

    /// What a claimed slot holds, unless writing there is impossible or would go through a link to another file.
    pub fn writable(&self, ledger: &Ledger, target: &str, path: &str, (real, slot): &Spot) -> Checked<Option<Actual>> {
        let refuse = |at: &str, message| Err(Box::new(Diagnostic::new(Code::Unreadable, at, message)));
        let actual = self.actual(real, slot)?;
        if *slot == Slot::Whole && real != path && self.is_redirected(target, path) {
            return refuse(
                target,
                "is or holds a link to something else, so it is not written; remove the link to get a copy",
            );
        }
        // What we wrote in the same target goes first, so a file there may become a folder, and a folder a file.
        let gives_way = |file: &str| {
            let (record, actual) = (ledger.get(file, &Slot::Whole), self.actual(file, &Slot::Whole).ok().flatten());
            record
                .zip(actual)
                .is_some_and(|(record, actual)| record.target() == target && is_untouched(record, &actual))
        };
        let is_emptied = || {
            let inside = folder_files(self.snapshot, real).files;
            !inside.is_empty() && inside.keys().all(|name| gives_way(&path::join(real, name)))
        };
        match self.snapshot.find(real, Read::File).found {
            Found::UnderFile(file) if !gives_way(&file) => {
                refuse(&file, "is a file where a folder is needed; remove or rename it")
            }
            Found::Folder if !is_emptied() => refuse(real, "is a folder where a file is needed; remove or rename it"),
            _ => Ok(actual),
        }
    }
}
