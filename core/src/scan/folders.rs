//! Walks folders, following links that stay in the project and entering no folder twice.

use super::Scanner;
use crate::codecs::skill::MANIFEST;
use crate::snapshot::{File, Found, Resolved, Snapshot};
use crate::wire::{Diagnostic, Read};
use crate::{git, path};
use std::collections::{BTreeMap, BTreeSet};

/// Folders that tools fill. They are read only where git does not ignore them.
pub const UNOPENED: [&str; 3] = [git::FOLDER, git::PACKAGES_FOLDER, ".venv"];

#[derive(Default)]
pub struct FolderFiles {
    /// By path inside the folder.
    pub files: BTreeMap<String, File>,
    /// The files and subfolders that are left out because git ignores them.
    pub ignored: Vec<String>,
    pub problems: Vec<Diagnostic>,
}

/// Whether a file in a skill goes into its copies.
pub fn is_copied(name: &str) -> bool {
    !path::is_litter(name) && !path::is_personal(name)
}

/// Every file in a folder, at any depth. What git ignores is no part of a skill, unless the whole skill is private.
pub fn folder_files(snapshot: &Snapshot, folder: &str) -> FolderFiles {
    let mut found = FolderFiles::default();
    let root = snapshot.find(folder, Read::Tree).real;
    let is_shared = !snapshot.is_private(&path::join(&root, MANIFEST));
    let mut followed = BTreeSet::new();
    let mut open = vec![(String::new(), root)];
    while let Some((inner, real)) = open.pop() {
        for name in snapshot.children(&real) {
            let (inner, place) = (path::join(&inner, name), path::join(&real, name));
            let is_private = || match snapshot.is_plain_folder(&place) {
                true => snapshot.is_private_folder(&place),
                false => snapshot.is_private(&place),
            };
            if name == git::FOLDER || ((is_shared || UNOPENED.contains(&name)) && is_private()) {
                found.ignored.push(inner);
                continue;
            }
            // Inside a skill, only the manifest is looked at closely enough to be taken for the stub of a link.
            if let Some(file) = snapshot.plain_file(&place).filter(|_| inner != MANIFEST) {
                found.problems.extend(snapshot.conflict_in(&place).filter(|_| is_copied(&inner)));
                found.files.insert(inner, file.clone());
                continue;
            }
            let Resolved { real: end, found: entry } = snapshot.find(&place, Read::Tree);
            match entry {
                Found::File(_) if is_shared && inner != MANIFEST && snapshot.is_private(&end) => {
                    found.ignored.push(inner)
                }
                Found::File(file) if end == place || !path::is_personal(&end) => {
                    drop(found.files.insert(inner, file.clone()))
                }
                Found::Folder if end == place || (!path::is_within(&end, &place) && followed.insert(end.clone())) => {
                    open.push((inner, end))
                }
                Found::Blocked(problem) if is_copied(&inner) => found.problems.push(*problem),
                _ => {}
            }
        }
    }
    found
}

impl<'a> Scanner<'a> {
    /// Offers each entry under `folder` to `visit`, in byte order, and enters a subfolder if that returns true.
    pub(super) fn walk(&mut self, folder: &str, visit: &mut dyn FnMut(&mut Self, &str, Resolved<'a>) -> bool) {
        let snapshot = self.snapshot;
        let root = snapshot.find(folder, Read::Tree).real;
        let mut entered = BTreeSet::new();
        let mut open = vec![folder.to_owned()];
        while let Some(at) = open.pop() {
            if path::is_litter(&at) || path::is_personal(&at) || self.config.excludes_path(&at) {
                continue;
            }
            let is_unopened = UNOPENED.contains(&path::name(&at));
            if is_unopened || self.survey.installed.may_hold(&snapshot.find(&at, Read::Entry).real) {
                continue;
            }
            let entry = snapshot.find(&at, Read::Tree);
            if let Found::Blocked(problem) = entry.found {
                self.check::<()>(&at, Err(problem));
                continue;
            }
            let (real, is_folder) = (entry.real.clone(), matches!(entry.found, Found::Folder));
            let wants_inside = at == folder || visit(self, &at, entry);
            // A link to another part of this folder, or to one around it, leads to nothing new.
            let is_in_place = || real == path::join(&root, path::below(folder, &at).unwrap_or_default());
            let leads_elsewhere = || !path::is_within(&root, &real) && !path::is_within(&real, &root);
            if is_folder && wants_inside && (is_in_place() || leads_elsewhere()) && entered.insert(real.clone()) {
                open.extend(snapshot.children(&real).into_iter().rev().map(|name| path::join(&at, name)));
            }
        }
    }
}
