//! The few commands that settle all of a plan's problems.

use crate::base::text;
use crate::kinds::mcp;
use crate::wire::{Advice, Code, Conflict, Kind, NextStep, Plan, RemedyOptions, Renamed, Resolution, Restorable, Side};
use std::cmp::Reverse;

/// The most files or conflicts that a suggested command names one by one.
const MAX_NAMED: usize = 3;
pub const IN_THE_ROOT: &str = "in the project's root, ";

/// Only whole files of servers can be merged.
pub fn can_merge(id: &str, is_equivalent: bool) -> bool {
    !is_equivalent && id == Kind::Mcp.id(mcp::NAME)
}

/// The advice without its problems.
pub fn next_steps(plan: &Plan, restorable: Option<&Restorable>) -> Advice {
    let run = |words: String, options| NextStep::Run { words, options };
    let restore = restorable.map(|Restorable { archive, ids }| {
        let gone = format!("the source of {} is gone, so the last copies go to the archive", first_of(ids));
        run(format!("{gone}; to get them back as sources"), RemedyOptions::Restore(vec![archive.clone()]))
    });
    let mut steps = Vec::new();
    if plan.diagnostics.iter().any(|said| said.code == Code::MergeConflict) {
        let words = "edit the merge conflicts out of what people wrote; then, to settle those in what was generated";
        steps.push(run(words.into(), RemedyOptions::RepairLock(true)));
    }
    for Renamed { copy, from, to, .. } in &plan.renamed {
        let words = format!("{copy} is a renamed copy; {IN_THE_ROOT}rename its source to match");
        steps.push(NextStep::Move { words, from: from.clone(), to: to.clone() });
    }
    if let equivalent @ 1.. = plan.conflicts.iter().filter(|conflict| conflict.equivalent).count() {
        let words = format!("settle the conflicts whose versions say the same ({equivalent})");
        steps.push(run(words, RemedyOptions::ResolveEquivalent(true)));
    }
    steps.extend(by_suggested_agent(plan).iter().map(|(agent, conflicts)| keep_all_of(agent, conflicts)));
    let [edited, read_only] = [false, true].map(|read_only| {
        let mut paths =
            text::distinct(plan.drift.iter().filter(|edit| edit.read_only == read_only).map(|edit| &edit.path));
        paths.truncate(MAX_NAMED);
        paths
    });
    if !read_only.is_empty() {
        let words = "these come from a package, so make the edits there, and give them up here";
        steps.push(run(words.into(), RemedyOptions::Discard(read_only)));
    }
    if !edited.is_empty() {
        steps.push(run("carry the edits into their sources".into(), RemedyOptions::Adopt(edited.clone())));
        steps.push(run("or give them up".into(), RemedyOptions::Discard(edited)));
    }
    Advice { restore, next_steps: steps, ..Advice::default() }
}

/// The conflicts whose sides differ, each under the agent whose side is the strictest, or else the first in the harness.
fn by_suggested_agent(plan: &Plan) -> Vec<(&str, Vec<&Conflict>)> {
    let rank = |agent: &str| plan.target_agents.iter().position(|own| own == agent).unwrap_or(usize::MAX);
    let mut groups: Vec<(&str, Vec<&Conflict>)> = Vec::new();
    for conflict in plan.conflicts.iter().filter(|conflict| !conflict.equivalent) {
        let best = conflict.authored_in.iter().min_by_key(|side| (Reverse(side.restrictions.len()), rank(&side.agent)));
        let Some(Side { agent, .. }) = best else { continue };
        match groups.iter_mut().find(|(own, _)| own == agent) {
            Some((_, conflicts)) => conflicts.push(conflict),
            None => {
                groups.insert(groups.partition_point(|(own, _)| rank(own) <= rank(agent)), (agent, vec![conflict]));
            }
        }
    }
    groups
}

fn keep_all_of(agent: &str, conflicts: &[&Conflict]) -> NextStep {
    let agents = conflicts.iter().flat_map(|conflict| &conflict.authored_in).map(|side| &side.agent);
    let others = text::distinct(agents.filter(|other| *other != agent));
    let instead = if others.is_empty() { "PATH".into() } else { others.join(" or ") };
    // A wildcard passes over a conflict in which it would lift a restriction.
    let is_restricted = |conflict: &Conflict| conflict.authored_in.iter().any(|side| !side.restrictions.is_empty());
    let is_many = conflicts.iter().filter(|conflict| !is_restricted(conflict)).count() > MAX_NAMED;
    let named = conflicts.iter().filter(|conflict| !is_many || is_restricted(conflict));
    let ids = is_many.then_some("*").into_iter().chain(named.map(|conflict| conflict.logical_id.as_str()));
    let merge = conflicts.iter().any(|conflict| can_merge(&conflict.logical_id, conflict.equivalent));
    NextStep::Run {
        words: format!("compare the versions, then keep {agent}'s, or use --keep {instead}; the rest is archived"),
        options: RemedyOptions::Resolve(
            ids.map(|id| Resolution { id: id.into(), keep: agent.into(), merge }).collect(),
        ),
    }
}

/// `a`, or `a and 4 more`.
fn first_of(items: &[String]) -> String {
    match items {
        [first, rest @ ..] if !rest.is_empty() => format!("{first} and {} more", rest.len()),
        _ => items.concat(),
    }
}
