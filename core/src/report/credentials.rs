//! Credentials that an earlier run copied into generated files.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use crate::base::secrets::{certain, has_more_than, values};
use crate::edit::claim::SlotPath;
use crate::project::files::Files;
use crate::reconcile::{Finding, Verdict};
use crate::wire::{Applied, Code, Diagnostic, Kind, Plan};
use std::collections::{BTreeMap, BTreeSet};

const REMOVED: &str = "holds a copy of a credential, which this run takes out; git's history may still hold it, so \
                       rotate the credential";
const EDITED: &str = "holds a credential and was edited, so it is left alone; take the credential out yourself, and \
                      rotate it if git's history holds it";
const HIDDEN_LABEL: &str = "credential-hidden";

type Findings<'a> = BTreeMap<SlotPath, Finding<'a>>;

/// The copies that hold a credential which their translation does not.
fn holders<'a>(files: &'a Files, findings: &'a Findings) -> impl Iterator<Item = &'a Finding<'a>> {
    let has_more = |kind, actual: &[u8], wanted: &[u8]| match kind {
        Kind::Mcp | Kind::Hook | Kind::Permission => has_more_than(actual, wanted),
        Kind::Skill | Kind::Subagent | Kind::Command | Kind::Rule | Kind::Instructions => certain(actual).is_some(),
        Kind::Ignore => false,
    };
    let holds_one = move |((real, slot), finding): &(&SlotPath, &Finding)| {
        let wanted = finding.claim.map_or(&[][..], |claim| &claim.bytes);
        matches!(finding.verdict, Verdict::Update | Verdict::Remove | Verdict::Drift)
            && (Kind::of_id(&finding.record.id).zip(files.actual(real, slot).ok().flatten()))
                .is_some_and(|(kind, actual)| has_more(kind, &actual.bytes, wanted))
    };
    findings.iter().filter(holds_one).map(|(_, finding)| finding)
}

pub fn warnings(files: &Files, findings: &Findings) -> Vec<Diagnostic> {
    let warning = |Finding { verdict, record, .. }: &Finding| {
        Diagnostic::new(Code::Credential, &record.path, if verdict.writes() { REMOVED } else { EDITED })
    };
    holders(files, findings).map(warning).collect()
}

/// A lock may hold a hook that was named after `TOKEN=value`. That name is also in the paths and keys of its copies.
pub fn hide_old_names(files: &Files, findings: &Findings, plan: &mut Plan, applied: &mut Applied, diff: &mut String) {
    if plan.orphans.is_empty() {
        return;
    }
    let holding: BTreeSet<&str> = holders(files, findings).map(|finding| finding.record.id.as_str()).collect();
    let is_random = |word: &str| word.len() >= 16 && values::is_mixed(word);
    let is_suspect = |id: &&str| holding.contains(id) || id.split('-').any(is_random);
    let suspects = plan.orphans.iter().map(|orphan| orphan.logical_id.as_str()).filter(is_suspect);
    let names: Vec<(String, String)> = suspects.filter_map(names_of).collect();
    let texts = (plan.orphans.iter_mut().flat_map(|it| it.targets.iter_mut().chain([&mut it.logical_id])))
        .chain(plan.drift.iter_mut().flat_map(|it| it.part.iter_mut().chain([&mut it.logical_id, &mut it.path])))
        .chain(plan.diagnostics.iter_mut().flat_map(|it| it.logical_id.iter_mut().chain([&mut it.path])))
        .chain(applied.files.iter_mut().map(|file| &mut file.path))
        .chain(&mut applied.gc)
        .chain(applied.restorable.iter_mut().flat_map(|restorable| &mut restorable.ids))
        .chain([diff]);
    for text in texts {
        names.iter().for_each(|(name, hidden)| *text = text.replace(name, hidden));
    }
}

/// The id as a report shows it if its name is hidden, which is how a caller then approves its removal.
pub fn hidden_id(id: &str) -> Option<String> {
    names_of(id).map(|(name, hidden)| id.replace(&name, &hidden))
}

/// For a hook that is named after its command's first word and a hash: that name, and what to show for it.
fn names_of(id: &str) -> Option<(String, String)> {
    let (_, name) = Kind::Hook.name_in(id)?.split_once('/')?;
    let (_, hash) = name.rsplit_once('-')?;
    let is_hash = hash.len() == 6 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash.then(|| (name.to_owned(), format!("{HIDDEN_LABEL}-{hash}")))
}
