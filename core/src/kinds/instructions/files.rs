//! Where a folder's instructions stand, and what a file of them holds.

use super::Written;
use crate::agents;
use crate::base::{path, text};
use crate::project::snapshot::Snapshot;

/// The name of the source that a folder's main text is.
pub fn main_name(folder: &str) -> &str {
    if folder.is_empty() { "." } else { folder }
}

/// The folder that `file` speaks for. An agent's own folder, such as `.claude`, speaks for the root.
pub(super) fn folder_of(file: &str) -> &str {
    Some(path::parent(file)).filter(|own| !own.starts_with('.')).unwrap_or_default()
}

/// The `AGENTS.md` that applies to the same folder as `file`.
pub fn shared_file_for(file: &str) -> String {
    path::join(folder_of(file), agents::Instructions::AGENTS_MD.file)
}

/// `None` if the file is absent or broken, which the scan reports.
pub fn written_at(snapshot: &Snapshot, file: &str, siblings: &[String]) -> Option<Written> {
    super::read(text::decode(&snapshot.file(file).ok()??.bytes).ok()?, file, siblings).ok()
}
