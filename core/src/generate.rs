//! The committed files that are made from this crate: the TypeScript types and the support table.

mod support;

use crate::services::{knowledge, window, workspace};
use crate::wire::*;

/// The TypeScript file that declares these types.
macro_rules! declare {
    ($($name:ident)*) => {
        $crate::generate::typescript(&[$($crate::generate::declaration::<$name>()),*])
    };
}
pub(crate) use declare;

/// Each file's path from the repository's root, and its contents.
pub fn files() -> [(&'static str, String); 5] {
    [
        ("npm/src/generated/wire.ts", types()),
        ("npm/src/generated/knowledge.ts", knowledge::declarations()),
        ("npm/src/generated/window.ts", window::declarations()),
        ("npm/src/generated/workspace.ts", workspace::declarations()),
        ("docs/support.md", support::table()),
    ]
}

fn types() -> String {
    declare!(
        Options Eject Resolution HandTranslation Approved
        GitQuestion GitAnswer Repository Tracked
        Step FailureCode Request Read Answers Entry EntryKind Operation Span
        Kind Plan Source Emit EmitReason Native Untranslated Reason Conflict Side Orphan Drift Duplicate
        Diagnostic Severity Code Renamed Applied Restorable FileChange Change
        Extras Definition DefinitionState Location Outcome OutcomeKind Target TargetState Explanation
        Query Answer AgentName Detected Part PartKind
        LoreRequest LoreCommand LoreAnswers LoreQuestion LoreChoice LoreReport LoreResult MirrorOutcome MirrorStatus
        MirrorProblem LoreEntry LoreChange ChangeEffect ScopeChanges AuditFinding AuditKind
        WorkspaceServer AgentConfig ConfigOutcome
    )
}

pub(crate) fn declaration<Type: ts_rs::TS>() -> String {
    let config = ts_rs::Config::default().with_large_int("number");
    format!("{}export {}\n", Type::docs().unwrap_or_default(), Type::decl(&config))
}

pub(crate) fn typescript(declarations: &[String]) -> String {
    let lines: Vec<String> = declarations.join("\n").lines().map(|line| format!("{}\n", line.trim_end())).collect();
    format!("// Generated from the core by `npm run generate`.\n\n{}", lines.concat())
}
