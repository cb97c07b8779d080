//! A planning pass told definition by definition: its sources, each agent's outcome, and its targets.

use super::lines::{Lines, shared_lines};
use super::{call_rules, remedies};
use crate::agents::MANIFEST;
use crate::base::path;
use crate::edit::claim::{Slot, SlotPath};
use crate::kinds::route::Collision;
use crate::kinds::source::Source;
use crate::lock::{Ledger, Record};
use crate::project::config::Config;
use crate::project::files::Files;
use crate::project::snapshot::Found;
use crate::reconcile::{Finding, Verdict};
use crate::translate::Delivered;
use crate::wire::{
    Definition, DefinitionState, Diagnostic, Kind, Location, Outcome, OutcomeKind, Plan, Read, Target, TargetState,
};
use std::collections::BTreeMap;

/// What a pass knows beyond its report.
pub struct Pass<'a> {
    pub files: &'a Files<'a>,
    pub config: &'a Config,
    /// Why each excluded or overridden definition is no source.
    pub left_out: &'a [Diagnostic],
    pub ledger: &'a Ledger,
    pub sources: &'a [&'a Source],
    pub delivered: &'a [Delivered],
    pub collisions: &'a [Collision],
    pub findings: &'a BTreeMap<SlotPath, Finding<'a>>,
}

/// In the order in which they were added.
#[derive(Default)]
struct Table {
    rows: Vec<Definition>,
    by_id: BTreeMap<String, usize>,
}

impl Table {
    fn row(&mut self, id: &str, kind: Kind) -> &mut Definition {
        let at = *self.by_id.entry(id.to_owned()).or_insert(self.rows.len());
        if at == self.rows.len() {
            let (sources, outcomes, targets, remedies, rules) = Default::default();
            let (logical_id, state) = (id.to_owned(), DefinitionState::Ok);
            self.rows.push(Definition {
                logical_id,
                kind,
                state,
                equivalent: false,
                sources,
                outcomes,
                targets,
                remedies,
                rules,
            });
        }
        &mut self.rows[at]
    }

    fn known(&mut self, id: &str) -> Option<&mut Definition> {
        self.rows.get_mut(*self.by_id.get(id)?)
    }
}

fn outcome(agent: &str, outcome: OutcomeKind, paths: Vec<String>) -> Outcome {
    Outcome {
        agent: agent.to_owned(),
        outcome,
        reason: None,
        message: None,
        paths,
        is_complete: true,
        is_edited: false,
        diagnostics: Vec::new(),
    }
}

impl Pass<'_> {
    /// Also gives each of the plan's diagnostics about a source its line.
    pub fn definitions(&self, plan: &mut Plan) -> Vec<Definition> {
        let lines = Lines::new(self.files.snapshot);
        let mut table = Table::default();
        let mut in_order = self.sources.to_vec();
        in_order.sort_by_key(|source| source.rank);
        for source in in_order {
            table.row(&source.id, source.kind).sources.push(self.location(
                source.agent.id,
                &source.path,
                lines.of_source(source),
            ));
        }
        self.add_conflicts(&mut table, plan, &lines);
        self.add_outcomes(&mut table, plan, &lines);
        for id in plan.orphans.iter().map(|orphan| &orphan.logical_id) {
            let Some((kind, origin)) = Kind::of_id(id).zip(self.ledger.origins.get(id)) else { continue };
            let row = table.row(id, kind);
            (row.state, row.sources) =
                (DefinitionState::Orphan, vec![self.location(&origin.agent, &origin.path, None)]);
        }
        self.add_targets(&mut table, &lines);
        for source in self.sources {
            table.known(&source.id).into_iter().for_each(|row| row.rules = call_rules::of(source, &row.outcomes));
        }
        remedies::add_for_edits(&mut table.rows);
        for source in self.sources.iter().filter(|source| !source.can_adopt()) {
            let remedies = table.known(&source.id).into_iter().map(|row| &mut row.remedies);
            remedies.for_each(|all| all.retain(|own| !matches!(own.options, crate::wire::RemedyOptions::Adopt(_))));
        }

        let sources: BTreeMap<_, _> =
            self.sources.iter().map(|source| ((&source.id, source.shown()), source)).collect();
        for said in &mut plan.diagnostics {
            let Some(id) = said.logical_id.clone() else { continue };
            if let Some(source) = sources.get(&(&id, &said.path[..])).filter(|_| said.line.is_none()) {
                (said.line, said.column) = (self.line_of(said, source, &lines), Some(1));
            }
            let outcomes = table.known(&id).into_iter().flat_map(|row| &mut row.outcomes);
            outcomes
                .filter(|own| said.agent.as_ref() == Some(&own.agent))
                .for_each(|own| own.diagnostics.push(said.clone()));
        }
        table.rows
    }

    /// The file to open for `path`, which may be a skill's folder.
    fn main_file(&self, path: &str) -> String {
        let manifest = path::join(path, MANIFEST);
        let is_folder = matches!(self.files.snapshot.find(path, Read::Entry).found, Found::Folder);
        if is_folder || self.findings.contains_key(&(manifest.clone(), Slot::Whole)) {
            manifest
        } else {
            path.to_owned()
        }
    }

    fn location(&self, agent: &str, path: &str, line: Option<u32>) -> Location {
        let snapshot = self.files.snapshot;
        let is_skill =
            || snapshot.in_set(path).is_some_and(|(set, inner)| set.snapshot.exists(&path::join(inner, MANIFEST)));
        let file = if is_skill() { path::join(path, MANIFEST) } else { self.main_file(path) };
        Location {
            agent: agent.to_owned(),
            path: snapshot.shown(path),
            file: snapshot.shown(&file),
            line: line.unwrap_or(1),
        }
    }

    fn add_conflicts(&self, table: &mut Table, plan: &Plan, lines: &Lines) {
        for Collision { id, sources, occupants, equivalent } in self.collisions {
            let Some(source) = sources.first().map(|at| &self.sources[*at]) else { continue };
            let row = table.row(id, source.kind);
            let server = id.strip_prefix(&source.id).and_then(|rest| rest.strip_prefix('#'));
            row.sources
                .extend(server.map(|name| self.location(source.agent.id, &source.path, lines.of_server(source, name))));
            row.sources.extend(
                occupants.iter().map(|(agent, (path, slot))| self.location(agent.id, path, lines.of_slot(path, slot))),
            );
            (row.state, row.equivalent) = (DefinitionState::Conflict, *equivalent);
            // A person's text that only stands where a target would go is no source. A server can become one.
            row.remedies =
                remedies::for_conflict(row, if server.is_some() { row.sources.len() } else { sources.len() });
            let is_affected = |agent: &&String| server.is_none() || occupants.iter().any(|(own, _)| own.id == *agent);
            for agent in plan.target_agents.iter().filter(is_affected) {
                let own =
                    row.sources.iter().filter(|side| side.agent == *agent).map(|side| side.file.clone()).collect();
                row.outcomes.push(outcome(agent, OutcomeKind::Conflict, own));
            }
        }
    }

    fn add_outcomes(&self, table: &mut Table, plan: &Plan, lines: &Lines) {
        for Delivered { source, agent, path, slot_paths, shared_slots } in self.delivered {
            let mut paths = vec![self.main_file(path)];
            for file in slot_paths.iter().filter_map(|slot_path| Some(&self.findings.get(slot_path)?.record.path)) {
                if *file != paths[0] && Some(file) != paths.last() {
                    paths.push(file.clone());
                }
            }
            let source = &self.sources[*source];
            let findings = slot_paths.iter().chain(shared_slots).filter_map(|own| self.findings.get(own));
            let has = |verdict| findings.clone().any(|own| own.verdict == verdict);
            let (is_complete, is_edited) = (!has(Verdict::Create), has(Verdict::Drift));
            let generated = Outcome { is_complete, is_edited, ..outcome(agent.id, OutcomeKind::Generated, paths) };
            table.row(&source.id, source.kind).outcomes.push(generated);
        }
        for item in &plan.native {
            let paths = vec![self.main_file(&item.path)];
            table.row(&item.logical_id, item.kind).outcomes.push(outcome(&item.to, OutcomeKind::Native, paths));
        }
        let refused = [(&plan.dropped, OutcomeKind::Dropped), (&plan.pending, OutcomeKind::Pending)];
        for (item, kind) in refused.into_iter().flat_map(|(items, kind)| items.iter().map(move |item| (item, kind))) {
            let row = table.row(&item.logical_id, item.kind);
            if let (true, Some((id, name))) = (row.sources.is_empty(), item.logical_id.split_once('#')) {
                let source = self.sources.iter().find(|source| source.id == id);
                row.sources
                    .extend(source.map(|own| self.location(own.agent.id, &own.path, lines.of_server(own, name))));
            }
            let (reason, message) = (Some(item.reason), Some(item.message.clone()));
            row.outcomes.push(Outcome { reason, message, ..outcome(&item.to, kind, Vec::new()) });
        }
        complete_servers(table);
        for row in &mut table.rows {
            row.outcomes.sort_by_key(|own| plan.target_agents.iter().position(|agent| *agent == own.agent));
        }
    }

    fn add_targets(&self, table: &mut Table, lines: &Lines) {
        for ((real, slot), Finding { verdict, claim, record, .. }) in self.findings {
            let state = match verdict {
                Verdict::Keep => TargetState::Current,
                Verdict::Create => TargetState::Missing,
                Verdict::Update => TargetState::Outdated,
                Verdict::Drift => TargetState::Edited,
                Verdict::Remove => TargetState::Unwanted,
                Verdict::Forget | Verdict::Occupied => continue,
            };
            let line = match slot {
                _ if state == TargetState::Missing => None,
                Slot::Whole => Some(1),
                _ => lines.of_slot(real, slot),
            };
            let edited_line = line.filter(|_| state == TargetState::Edited).map(|line| {
                let versions = self.files.actual(real, slot).ok().flatten().zip(*claim);
                match (slot, versions) {
                    (Slot::Whole, Some((actual, claim))) => line + shared_lines(&actual.bytes, &claim.bytes),
                    (Slot::Section(_), Some((actual, claim))) => {
                        lines.of_body(real, line) + shared_lines(&actual.bytes, &claim.bytes)
                    }
                    _ => line,
                }
            });
            let Some(row) = table.known(&record.id) else { continue };
            let (agent, path, from) = (record.agent.clone(), record.path.clone(), origin(row, record));
            row.targets.push(Target { agent, path, from, part: slot.describe(), line, edited_line, state });
        }
        // The records of a definition in conflict, or of an agent outside the harness, are held unchecked.
        for ((real, slot), record) in self.ledger.iter().filter(|(slot_path, _)| !self.findings.contains_key(slot_path))
        {
            let Some((row, actual)) = table.known(&record.id).zip(self.files.actual(real, slot).ok().flatten()) else {
                continue;
            };
            let state =
                if crate::lock::is_untouched(record, &actual) { TargetState::Current } else { TargetState::Edited };
            let (agent, path, line) = (record.agent.clone(), record.path.clone(), lines.of_slot(real, slot));
            let edited_line = line.filter(|_| state == TargetState::Edited);
            row.targets.push(Target {
                agent,
                path,
                from: origin(row, record),
                part: slot.describe(),
                line,
                edited_line,
                state,
            });
        }
    }

    fn line_of(&self, said: &Diagnostic, source: &Source, lines: &Lines) -> Option<u32> {
        let servers = crate::kinds::mcp::servers_of(source);
        // Remarks about one server start with its name.
        let is_named = |name: &&String| {
            let rest = said.message.strip_prefix("server ").and_then(|rest| rest.strip_prefix(name.as_str()));
            rest.is_some_and(|rest| rest.starts_with([':', ' ']))
        };
        let server = servers.iter().map(|server| &server.name).find(is_named);
        let start =
            server.and_then(|name| lines.of_server(source, name)).or_else(|| lines.of_source(source)).unwrap_or(1);
        let field =
            said.field.as_ref().and_then(|field| lines.of_field(source, &self.main_file(&source.path), field, start));
        field.or(Some(start))
    }
}

/// In a copy of a folder, each file comes from its namesake.
fn origin(row: &Definition, record: &Record) -> Option<String> {
    let Location { path: source, file, .. } = row.sources.first()?;
    let name = record.folder.as_ref().and_then(|folder| path::below(&folder.path, &record.path));
    Some(name.filter(|_| source != file).map_or_else(|| file.clone(), |name| path::join(source, name)))
}

/// A server that is listed apart reaches the remaining agents with the rest of its file.
fn complete_servers(table: &mut Table) {
    for at in 0..table.rows.len() {
        let whole = table.rows[at].logical_id.split_once('#').filter(|_| table.rows[at].kind == Kind::Mcp);
        let Some(whole) = whole.and_then(|(id, _)| table.by_id.get(id)) else { continue };
        let mut others = table.rows[*whole].outcomes.clone();
        others.retain(|other| table.rows[at].outcomes.iter().all(|own| own.agent != other.agent));
        table.rows[at].outcomes.extend(others);
    }
}
