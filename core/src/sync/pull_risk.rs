//! Finds the ignored files that git would replace on a pull, so that a run can archive them and warn.

use crate::base::path;
use crate::edit::claim::{Key, Slot};
use crate::kinds::source::Source;
use crate::kinds::survey::Survey;
use crate::lock::Ledger;
use crate::project::snapshot::Snapshot;
use crate::wire::{Code, Diagnostic, Kind};
use std::collections::BTreeSet;

/// A person's files that only this clone ignores, and that a teammate's run would create and commit.
pub fn find<'a>(snapshot: &Snapshot, survey: &'a Survey, next: &'a Ledger) -> BTreeSet<&'a String> {
    let all = survey.sources.iter().chain(&survey.settled);
    let private: BTreeSet<&str> = all.clone().filter(|own| own.is_private).map(|own| own.id.as_str()).collect();
    let parts =
        next.iter().filter(|((_, slot), own)| own.is_local && *slot != Slot::Whole && !private.contains(&own.id[..]));
    let mut files: BTreeSet<&String> = parts.map(|((real, _), _)| real).collect();
    files.retain(|real| !next.created.contains(&((*real).clone(), Key::new())));
    // That happens to a main file of instructions as soon as the team writes any.
    let is_main =
        |own: &&Source| own.kind == Kind::Instructions && path::name(&own.path) == own.agent.instructions.file;
    if all.clone().any(|own| !own.is_private) {
        files.extend(all.filter(is_main).map(|own| &own.real));
    }
    files.retain(|real| snapshot.is_private_here_alone(real));
    files
}

pub fn warning(real: &str) -> Diagnostic {
    let message = "is ignored in this clone alone, so a teammate's run may create it. If they commit that \
                   file, git replaces yours without asking. Keep your own text elsewhere, or ignore it in .gitignore";
    Diagnostic::new(Code::Kept, real, message)
}
