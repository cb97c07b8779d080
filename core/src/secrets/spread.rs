//! Credentials that an earlier run copied into generated files.

use super::names::{self, Meaning};
use super::{has_more_than, values};
use crate::claim::Spot;
use crate::reconcile::{Files, Finding, Verdict};
use crate::wire::{Applied, Code, Diagnostic, Kind, Plan};
use std::collections::BTreeMap;

const REMOVED: &str = "holds a copy of a credential, which this run takes out; git's history may still hold it, so \
                       rotate the credential";
const EDITED: &str = "holds a credential and was edited, so it is left alone; take the credential out yourself, and \
                      rotate it if git's history holds it";

/// One for each server's or hook's file that holds a credential which its translation does not.
pub fn warnings(files: &Files, findings: &BTreeMap<Spot, Finding>) -> Vec<Diagnostic> {
    let kinds = [Kind::Mcp.id(""), Kind::Hook.id("")];
    let warning = |((real, slot), Finding { verdict, claim, record, .. }): (&Spot, &Finding)| {
        let message = match verdict {
            _ if !kinds.iter().any(|kind| record.id.starts_with(kind)) => return None,
            Verdict::Update | Verdict::Remove => REMOVED,
            Verdict::Drift => EDITED,
            _ => return None,
        };
        let actual = files.actual(real, slot).ok()??;
        has_more_than(&actual.bytes, claim.map_or(&[], |claim| &claim.bytes))
            .then(|| Diagnostic::new(Code::Credential, &record.path, message))
    };
    findings.iter().filter_map(warning).collect()
}

/// A lock may hold a hook that was named after `TOKEN=value`. That name is also in the paths and keys of its copies.
pub fn hide_old_names(plan: &mut Plan, applied: &mut Applied, diff: &mut String) {
    let hook = Kind::Hook.id("");
    let gone = plan.orphans.iter().map(|orphan| &orphan.logical_id).filter(|id| id.starts_with(&hook));
    let labels = gone.filter_map(|id| Some(id.split_once('/')?.1.rsplit_once('-')?.0));
    let labels: Vec<String> = labels.filter(|label| may_hold_one(label)).map(str::to_owned).collect();
    let texts = (plan.orphans.iter_mut().flat_map(|it| it.targets.iter_mut().chain([&mut it.logical_id])))
        .chain(plan.drift.iter_mut().flat_map(|it| it.part.iter_mut().chain([&mut it.logical_id, &mut it.path])))
        .chain(plan.diagnostics.iter_mut().flat_map(|it| it.logical_id.iter_mut().chain([&mut it.path])))
        .chain(applied.files.iter_mut().map(|file| &mut file.path))
        .chain(&mut applied.gc)
        .chain([diff]);
    for text in texts {
        labels.iter().for_each(|label| *text = text.replace(label, "credential-hidden"));
    }
}

/// A label is in lower case, with hyphens for all punctuation.
fn may_hold_one(label: &str) -> bool {
    let is_name = |(at, _)| matches!(names::meaning(&label[..at]), Meaning::Password | Meaning::Secret);
    label.match_indices('-').take(16).any(is_name)
        || label.split('-').any(|word| word.len() >= 12 && values::is_mixed(word))
}
