//! Tells the reconciler's findings in the report's terms: emits, orphans, drift and what was cleaned up.

use crate::base::path;
use crate::base::text::distinct;
use crate::edit::claim::{Slot, SlotPath};
use crate::kinds::source::Source;
use crate::lock::Ledger;
use crate::project::snapshot::Snapshot;
use crate::reconcile::operations::Rewrite;
use crate::reconcile::{Finding, Verdict};
use crate::translate::Delivered;
use crate::wire::{Applied, Code, Diagnostic, Drift, Emit, EmitReason, Orphan};
use std::collections::{BTreeMap, BTreeSet};

type Findings<'a> = BTreeMap<SlotPath, Finding<'a>>;

/// In the order in which they were found.
pub fn sources(all: &[&Source]) -> Vec<crate::wire::Source> {
    let mut in_order = all.to_vec();
    in_order.sort_unstable_by_key(|source| source.rank);
    let describe = |source: &Source| {
        let (logical_id, path, hash) = (source.id.clone(), source.shown().to_owned(), source.hash.raw.clone());
        crate::wire::Source { logical_id, kind: source.kind, agent: source.agent.id.to_owned(), path, hash }
    };
    in_order.into_iter().map(describe).collect()
}

pub fn emits(
    delivered: &[Delivered],
    sources: &[&Source],
    before: &Ledger,
    findings: &Findings,
    is_brief: bool,
    applied: &mut Applied,
) -> Vec<Emit> {
    let mut unclaimed: BTreeMap<(&str, &str), Vec<&Finding>> = BTreeMap::new();
    for finding in findings.values().filter(|finding| finding.claim.is_none()) {
        unclaimed.entry((&finding.record.id, &finding.record.agent)).or_default().push(finding);
    }
    let mut emits = Vec::new();
    for Delivered { source, agent, slot_paths, .. } in delivered {
        let source = sources[*source];
        let own: Vec<&Finding> = slot_paths.iter().filter_map(|slot_path| findings.get(slot_path)).collect();
        let leaving = unclaimed.get(&(source.id.as_str(), agent.id)).map_or(&[][..], Vec::as_slice);
        let any = |test: fn(&Finding) -> bool| own.iter().chain(leaving).any(|finding| test(finding));
        let drifted = any(|finding| finding.verdict == Verdict::Drift);
        let writes = any(|finding| finding.verdict.writes());
        let is_by_hand = own.iter().all(|finding| finding.claim.is_none());
        let source_changed =
            !is_by_hand && before.origins.get(&source.id).is_some_and(|origin| !source.has_hash(&origin.hash));
        let is_created = |finding: &&Finding| finding.verdict == Verdict::Create;
        let is_missing = own.iter().any(|finding| is_created(finding) && (finding.was_recorded || !source_changed))
            || own.iter().filter(|finding| !finding.claim.is_some_and(|claim| claim.is_support)).all(is_created)
                && writes;
        let reason = match () {
            () if drifted => EmitReason::Drift,
            () if is_missing => EmitReason::Missing,
            () if writes || source_changed => EmitReason::SourceChanged,
            () => EmitReason::UpToDate,
        };
        if is_brief && reason == EmitReason::UpToDate {
            continue;
        }
        let index = emits.len() as u32;
        applied.skipped_drift.extend(drifted.then_some(index));
        applied.written.extend((writes || reason == EmitReason::SourceChanged).then_some(index));
        let (from, to) = (source.agent.id.to_owned(), agent.id.to_owned());
        let targets = distinct(own.iter().map(|finding| finding.record.target()));
        emits.push(Emit { logical_id: source.id.clone(), kind: source.kind, from, to, reason, drifted, targets });
    }
    emits
}

pub fn orphans(before: &Ledger, is_orphan: impl Fn(&str) -> bool) -> Vec<Orphan> {
    let mut targets: BTreeMap<&str, Vec<(&Slot, &str)>> =
        before.origins.keys().filter(|id| is_orphan(id)).map(|id| (id.as_str(), Vec::new())).collect();
    for ((_, slot), record) in before.iter() {
        if let Some(paths) = targets.get_mut(record.id.as_str()) {
            paths.push((slot, record.target()));
        }
    }
    let describe = |(id, mut paths): (&str, Vec<(&Slot, &str)>)| {
        paths.sort_by_key(|(slot, _)| **slot != Slot::Whole);
        Orphan { logical_id: id.to_owned(), targets: distinct(paths.into_iter().map(|(_, path)| path)) }
    };
    targets.into_iter().map(describe).collect()
}

pub fn drift(findings: &Findings, live: &BTreeMap<&str, &Source>) -> Vec<Drift> {
    let describe = |((_, slot), Finding { record, .. }): (&SlotPath, &Finding)| Drift {
        logical_id: record.id.clone(),
        agent: record.agent.clone(),
        path: record.path.clone(),
        part: slot.describe(),
        read_only: live.get(&record.id[..]).is_some_and(|source| !source.can_adopt()),
    };
    findings.iter().filter(|(_, finding)| finding.verdict == Verdict::Drift).map(describe).collect()
}

/// The targets that are deleted, with a folder named once if all of it goes.
pub fn collected(findings: &Findings, rewrites: &BTreeMap<String, Rewrite>) -> Vec<String> {
    let staying: BTreeSet<&str> =
        findings.values().filter(|finding| finding.claim.is_some()).map(|finding| finding.record.target()).collect();
    let is_deleted = |real: &String| rewrites.get(real).is_some_and(|rewrite| rewrite.contents.is_none());
    let mut removed: Vec<_> =
        findings.iter().filter(|((real, _), finding)| finding.verdict == Verdict::Remove && is_deleted(real)).collect();
    removed.sort_by_key(|((_, slot), finding)| (&finding.record.id, *slot != Slot::Whole));
    let records = removed.into_iter().map(|(_, finding)| &finding.record);
    distinct(records.map(|record| if staying.contains(record.target()) { &record.path } else { record.target() }))
}

/// Warns of each copy of private text that lies where git does not ignore it.
pub fn leaks(snapshot: &Snapshot, live: &BTreeMap<&str, &Source>, findings: &Findings) -> Vec<Diagnostic> {
    let mut said = Vec::new();
    for ((real, slot), Finding { verdict, record, was_recorded, .. }) in
        findings.iter().filter(|(_, own)| own.claim.is_none())
    {
        let Some(source) = live.get(record.id.as_str()).filter(|_| *was_recorded && record.by_hand.is_none()) else {
            continue;
        };
        let original = record
            .folder
            .as_ref()
            .and_then(|folder| Some(path::join(&source.real, path::below(&folder.path, &record.path)?)));
        let is_kept_back = |own: &String| snapshot.exists(own) && (path::is_personal(own) || snapshot.is_private(own));
        let has_text = !matches!(slot, Slot::Line(_)) && !path::is_within(crate::edit::claim::SUPPORT_FOLDER, real);
        let fate = match verdict {
            Verdict::Remove => "is removed",
            Verdict::Drift => "was edited, so it stays until you --discard it",
            _ => continue,
        };
        if has_text && (source.is_private || original.filter(is_kept_back).is_some()) && !snapshot.is_private(real) {
            let message = format!(
                "has a copy of private text from {}, which {fate}. If it was ever committed, git's history still holds it",
                source.path
            );
            said.push(Diagnostic::new(Code::Leaked, record.target(), message).about(&record.id));
        }
    }
    said
}

/// Without the repeats.
pub fn said_once(mut all: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = BTreeSet::new();
    let is_first = all.iter().map(|said| seen.insert((&said.logical_id, &said.agent, &said.path, &said.message)));
    let mut is_first = is_first.collect::<Vec<_>>().into_iter();
    all.retain(|_| is_first.next() == Some(true));
    all
}
