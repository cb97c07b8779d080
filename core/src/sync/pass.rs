//! One whole planning pass over a snapshot: lock, sources, the user's actions, claims, verdicts, operations.

use super::memo::{self, Passed, Recall, Replay};
use super::standing::{Standings, withhold};
use super::{actions, last_copy, pull_risk, records, user};
use crate::base::diagnostic::{Failure, Refusal};
use crate::kinds::hook;
use crate::kinds::revision::Revision;
use crate::kinds::route::Context;
use crate::kinds::source::Source;
use crate::lock::{Ledger, Record};
use crate::project::config::Config;
use crate::project::files::Files;
use crate::project::instruction_folders::InstructionFolders;
use crate::project::names;
use crate::project::snapshot::Snapshot;
use crate::reconcile::operations::{self, Changes, Locks, Operations};
use crate::reconcile::{Finding, Unclaimed, reconcile};
use crate::report::{credentials, limits, outcomes, problems};
use crate::translate::{Draft, translate_among};
use crate::wire::{Applied, Code, Diagnostic, Extras, Operation, Options, Plan, Reason, Restorable};
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

pub struct Planned {
    pub plan: Plan,
    pub applied: Applied,
    pub operations: Vec<Operation>,
    pub contents: Vec<u8>,
    pub extras: Extras,
}

/// `None` means that the snapshot has noted requests or the memo is in doubt, and the pass must be repeated.
pub fn plan(
    snapshot: &Snapshot,
    config: &Config,
    outline: &InstructionFolders,
    options: &Options,
    recall: &Recall,
) -> Result<Option<Planned>, Failure> {
    let unopened = recall.unopened();
    let mut project = Revision { unopened: unopened.as_ref(), ..Revision::new(snapshot, config, outline) };
    for real in &options.read_only {
        let message = "cannot be written, because its folder is read-only; make that writable, or exclude it";
        project.diagnostics.push(Diagnostic::new(Code::Unreadable, real, message));
        project.unportable.insert(real.clone(), Refusal::new(Reason::BlockedTarget, format!("{real} {message}")));
    }
    let planned =
        actions::perform(&mut project, options).and_then(|()| settle(snapshot, &mut project, options, recall));
    snapshot.want(project.snapshot.take_requests());
    snapshot.git.want_all_of(&project.snapshot.git);
    planned
}

fn settle(
    on_disk: &Snapshot,
    project: &mut Revision,
    options: &Options,
    recall: &Recall,
) -> Result<Option<Planned>, Failure> {
    let mut survey = project.survey();
    recall.describe(on_disk, &mut survey.settled);
    let Revision { snapshot, config, ledger, outline, .. } = &*project;
    if snapshot.has_requests() {
        return Ok(None);
    }
    let files = Files::new(snapshot);
    snapshot.user().map_or(Ok(()), |scope| user::check_variables(snapshot, scope, ledger))?;
    let mut context = Context::new(&files, config, ledger, &survey);
    context.unportable = project.unportable.clone();
    if options.eject.is_none() {
        hook::route::ask_ahead(&context);
    }
    if snapshot.has_requests() {
        return Ok(None);
    }
    let replay = Replay::new(recall, &survey, snapshot, options.brief);
    let mut draft = match options.eject {
        Some(_) => Draft::default(),
        None => translate_among(&context, &mut |rank, draft| replay.catch_up(rank, draft)),
    };
    snapshot.ask_git_ahead(draft.wanted.keys().map(|(real, _)| real.as_str()));
    if !snapshot.has_requests() {
        recall.check_against(&context, &draft);
    }
    if snapshot.has_requests() || recall.has_doubts() {
        return Ok(None);
    }
    let settled = replay.ids();
    // A name that was refused in the approved plan must be refused again, or other agents would count on that file.
    let claimed: BTreeSet<String> =
        options.approved.iter().flat_map(|_| draft.wanted.keys()).map(|(real, _)| real.clone()).collect();
    let withheld =
        options.approved.as_ref().map(|approved| withhold(approved, &survey, &mut draft)).unwrap_or_default();
    let live: BTreeMap<&str, &Source> = survey.sources.iter().map(|source| (source.id.as_str(), source)).collect();
    let is_orphan = |id: &str| {
        !live.contains_key(id)
            && !settled.contains(id)
            && !ledger.origins.get(id).is_some_and(|origin| survey.is_unread_at(&origin.path))
    };
    let standings = Standings::new(&context, options, &draft, (&live, &withheld), &is_orphan);
    let standing = |record: &Record| standings.of(record);
    let read_only: BTreeSet<&str> = options.read_only.iter().map(String::as_str).collect();
    let is_out_of_reach = |real: &str| {
        read_only.contains(real)
            || (options.tracked_only && snapshot.is_private(real))
            || (snapshot.plain_file(real).is_none() && snapshot.lacks(real) && snapshot.absent_for_now(real).is_some())
    };
    let mut strays = survey.strays.clone();
    strays.retain(|(_, record)| live.contains_key(record.id.as_str()) || is_orphan(&record.id));
    let unclaimed = Unclaimed { standing: &standing, is_out_of_reach: &is_out_of_reach, strays: &strays };
    let reconciled = reconcile(&files, ledger, &draft.wanted, &unclaimed);
    let mut findings = reconciled.findings;

    let (created, unknown_keys) = (ledger.created.clone(), ledger.unknown_keys.clone());
    let unopened = ledger.unopened.clone();
    let mut next = Ledger { origins: BTreeMap::new(), records: reconciled.records, created, unopened, unknown_keys };
    replay.add_findings(&mut findings, &mut next);
    let rewrites = operations::rewrites(snapshot, &findings, &mut next)?;
    let written = rewrites.iter().filter(|(_, rewrite)| rewrite.contents.is_some()).map(|(real, _)| real.as_str());
    let is_deleted = |real: &str| rewrites.get(real).is_some_and(|rewrite| rewrite.contents.is_none());
    let held_back = claimed.iter().map(String::as_str).filter(|real| !rewrites.contains_key(*real));
    let unportable = names::unportable(snapshot, written.chain(held_back), &is_deleted);
    if !unportable.is_empty() {
        // Only now is it known which names are given up. A refused file is never claimed again, so this ends.
        recall.doubt_around(snapshot, unportable.keys().map(String::as_str));
        project.unportable.extend(unportable);
        return settle(on_disk, project, options, recall);
    }
    snapshot.user().into_iter().for_each(|scope| user::remember(snapshot, scope, &rewrites, &mut next));
    let is_current = |id: &str| !draft.frozen.contains(id) && withheld.iter().all(|(other, _)| other != id);
    records::record_sources(snapshot, ledger, &live, &is_current, (&findings, &rewrites), &mut next);
    records::choose_locks(snapshot, &live, &findings, &mut next);

    // A hand translation was a person's work, and what a repair takes for ours is only inferred to be.
    let is_worth_saving = |finding: &Finding| finding.record.by_hand.is_some() || options.repair_lock;
    let replaced = findings.iter().filter(|(_, finding)| finding.verdict.writes() && is_worth_saving(finding));
    let last = last_copy::find(&files, config, ledger, &survey, &findings);
    let at_risk = pull_risk::find(snapshot, &survey, &next);
    let to_save =
        replaced.map(|((real, _), _)| real).chain(at_risk.iter().copied().filter(|real| rewrites.contains_key(*real)));
    let archived = project.archived.iter().chain(to_save).chain(&last.files).cloned().collect();
    let has_shared_source = !settled.is_empty() || live.values().any(|source| !source.is_private);
    let locks = match options.eject {
        Some(_) if next.records.is_empty() => Locks::Removed,
        _ if options.tracked_only => Locks::CommittedOnly(has_shared_source),
        _ => Locks::Started([has_shared_source, snapshot.git.can_be_asked() && snapshot.has_private_agent_files()]),
    };
    let (source_edits, emptied, orphans) = (&project.source_edits, &project.emptied, &last.orphans);
    let changes =
        Changes { archived, orphans, source_edits, emptied, rewrites: &rewrites, before: ledger, after: &next, locks };
    changes.check_no_credential_is_lost(on_disk, &project.archived)?;
    let mut operations = Operations::new(on_disk, &changes)?;
    let mut extras = Extras::default();
    if options.diff {
        extras.diff = operations.diff();
    }

    let ids: Vec<String> = orphans.origins.keys().cloned().collect();
    let restorable = operations.archive.take().filter(|_| !ids.is_empty()).map(|archive| Restorable { archive, ids });
    let gc = outcomes::collected(&findings, &rewrites);
    let mut applied = Applied { gc, files: take(&mut operations.files), restorable, ..Applied::default() };
    let leaks = outcomes::leaks(snapshot, &live, &findings);
    let spread = if config.allow_literal_secrets { Vec::new() } else { credentials::warnings(&files, &findings) };
    let before = [project.diagnostics.clone(), survey.diagnostics.clone()].concat();
    let at_risk = at_risk.into_iter().map(|real| pull_risk::warning(real)).collect();
    let after = [reconciled.diagnostics, leaks, spread, at_risk].concat();
    let remarked = before.iter().chain(&after).filter_map(|said| said.logical_id.clone());
    let remarked = remarked.chain(withheld.iter().map(|(id, _)| id.clone())).collect();
    let said = [before, take(&mut draft.diagnostics), after];
    let sources = replay.add_sources(&survey.sources, &mut draft.delivered);
    let mut plan = Plan {
        harness: config.harness.clone(),
        target_agents: config.agents.iter().map(|agent| agent.id.to_owned()).collect(),
        sources: outcomes::sources(&sources),
        emits: outcomes::emits(&draft.delivered, &sources, ledger, &findings, options.brief, &mut applied),
        conflicts: draft.collisions.iter().map(|collision| collision.describe(&files, &survey.sources)).collect(),
        orphans: outcomes::orphans(ledger, is_orphan),
        drift: outcomes::drift(&findings, &live),
        pending: take(&mut draft.pending),
        native: take(&mut draft.native),
        dropped: take(&mut draft.dropped),
        duplicates: take(&mut draft.duplicates),
        renamed: survey.renamed.clone(),
        diagnostics: outcomes::said_once(
            said.into_iter().flatten().chain(limits::check(&files, config, &outline.folders, &rewrites)).collect(),
        ),
    };
    credentials::hide_old_names(&files, &findings, &mut plan, &mut applied, &mut extras.diff);
    #[cfg(feature = "inspect")]
    {
        let (sources, delivered, collisions) = (&sources, &draft.delivered, &draft.collisions);
        crate::report::inspect::Pass {
            files: &files,
            config,
            left_out: &survey.left_out,
            ledger,
            sources,
            delivered,
            collisions,
            findings: &findings,
        }
        .add_to(&mut plan, &mut extras, options)?;
    }
    let source_path = |id: &str| live.get(id).map(|source| source.shown());
    extras.advice = problems::advice(&plan, &applied, &operations.list, &source_path);
    snapshot.user().into_iter().for_each(|scope| user::with_whole_paths(scope, &mut extras.advice));
    if let Some(state) = options.remember.filter(|_| options.is_plain() && project.source_edits.is_empty()) {
        let entries = &operations.entries;
        let passed = Passed {
            context: &context,
            outline,
            draft: &draft,
            findings: &findings,
            next: &next,
            entries,
            plan: &plan,
            remarked,
        };
        extras.memo = memo::keep(recall, &passed, options, state, &mut operations.contents);
    }
    if options.brief {
        plan.native.clear();
    }
    Ok(Some(Planned { plan, applied, operations: operations.list, contents: operations.contents, extras }))
}
