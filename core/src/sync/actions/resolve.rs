//! `--resolve` and `--resolve-equivalent`: one side stays the source, and the others become targets.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use crate::base::diagnostic::Failure;
use crate::base::{glob, path, text};
use crate::edit::claim::{Folder, Key, Slot, whole};
use crate::kinds::instructions;
use crate::kinds::revision::Revision;
use crate::kinds::route::Collision;
use crate::kinds::source::{Form, Source};
use crate::kinds::survey::Survey;
use crate::lock::Record;
use crate::project::files::Files;
use crate::project::folders::{folder_files, is_copied};
use crate::wire::{Code, Diagnostic, Resolution};

/// Settling a collision between sources can uncover one with a person's text in a target, and that one more.
const ROUNDS: usize = 3;

impl Revision<'_> {
    pub fn resolve(&mut self, resolutions: &[Resolution], equivalent: bool) -> Result<(), Failure> {
        let mut unused: Vec<&Resolution> = resolutions.iter().collect();
        let mut in_conflict = Vec::new();
        for _ in (0..ROUNDS).filter(|_| equivalent || !resolutions.is_empty()) {
            let survey = self.survey();
            for collision in self.draft(&survey).collisions {
                let sides = collision.describe(&Files::new(&self.snapshot), &survey.sources).authored_in;
                in_conflict.push(collision.id.clone());
                let side_of = |keep: &str| {
                    let (path, agent) = (path::parse(keep), crate::agents::by_name(keep).map_or(keep, |own| own.id));
                    sides
                        .iter()
                        .position(|side| side.agent.eq_ignore_ascii_case(agent) || Some(&side.path) == path.as_ref())
                };
                let mut matching: Vec<_> =
                    resolutions.iter().filter(|own| glob::matches_text(&own.id, &collision.id)).collect();
                matching.sort_by_key(|resolution| resolution.id != collision.id);
                if let Some((resolution, kept)) =
                    matching.into_iter().filter_map(|resolution| Some((resolution, side_of(&resolution.keep)?))).next()
                {
                    unused.retain(|other| !std::ptr::eq(*other, resolution));
                    let lifted = collision.lifted_by(kept, &Files::new(&self.snapshot), &survey.sources);
                    if self.may_lift(resolution, &collision.id, &lifted) {
                        self.settle(&survey, &collision, kept, resolution.merge)?;
                    }
                } else if equivalent && collision.equivalent {
                    let rank = |at: &usize| {
                        let place = self.config.agents.iter().position(|agent| agent.id == sides[*at].agent);
                        // A skill reaches more agents than a command that says the same.
                        (survey.sources[collision.sources[*at]].kind, place.unwrap_or(usize::MAX))
                    };
                    self.settle(
                        &survey,
                        &collision,
                        (0..collision.sources.len()).min_by_key(rank).unwrap_or(0),
                        false,
                    )?;
                }
            }
        }
        for resolution @ Resolution { id, keep, .. } in unused {
            if let Some(open) = in_conflict.iter().find(|own| glob::matches_text(id, own)) {
                return Err(Failure::action(format!(
                    "no conflict {id} has a version from {keep}; to move sources there, first settle {open} or \
                     leave it out"
                )));
            }
            if !self.rehome(resolution)? {
                return Err(Failure::action(format!(
                    "no conflict {id} has a version from {keep}, and no source with that id is another agent's, so there is \
                     nothing to do; --verbose lists the ids"
                )));
            }
        }
        Ok(())
    }

    /// Names the restrictions that settling `id` lifts. Only asking for it by name may do that.
    pub fn may_lift(&mut self, resolution: &Resolution, id: &str, lifted: &[(String, Vec<String>)]) -> bool {
        let is_named = resolution.id == id;
        for (path, fields) in lifted {
            let (fields, keep) =
                (fields.iter().map(|own| format!("`{own}`")).collect::<Vec<_>>().join(", "), &resolution.keep);
            let message = match is_named {
                true => format!("restricts its agent with {fields}, and keeping {keep}'s version lifts that"),
                false => format!(
                    "restricts its agent with {fields}, which keeping {keep}'s version would lift; a wildcard \
                     leaves {id} as it is, so name that id to settle it"
                ),
            };
            self.diagnostics.push(Diagnostic::new(Code::WidenedField, path, message).about(id));
        }
        is_named || lifted.is_empty()
    }

    /// `kept` counts the collision's sources, then its occupants.
    fn settle(&mut self, survey: &Survey, collision: &Collision, kept: usize, merge: bool) -> Result<(), Failure> {
        let sources: Vec<&Source> = collision.sources.iter().map(|at| &survey.sources[*at]).collect();
        let Some(winner) = sources.get(kept).or(sources.first()) else { return Ok(()) };
        if winner.content.is_err() {
            return Err(Failure::action(format!(
                "{} is not a working definition, so it cannot be the source; fix it, or keep another version",
                winner.path
            )));
        }
        if self.config.holds_back(winner) {
            return Err(Failure::action(format!(
                "{} holds a credential, so no copy could replace the other version; take it out, or set \
                 allowLiteralSecrets",
                winner.path
            )));
        }
        if let Some((agent, (real, slot))) = kept.checked_sub(sources.len()).and_then(|at| collision.occupants.get(at))
        {
            match (&winner.form, slot.describe()) {
                (Form::Servers(_), Some(_)) => self.adopt_servers(winner, real, Some(slot))?,
                _ => {
                    let (id, agent) = (&winner.id, agent.id);
                    return Err(Failure::action(format!(
                        "{real} is not a source; to keep it, use --record {id} --agent {agent} --path {real}"
                    )));
                }
            };
        }
        for (agent, slot_path) in &collision.occupants {
            self.take_for(winner, agent.id, slot_path.clone());
        }
        sources
            .iter()
            .filter(|source| !std::ptr::eq(**source, *winner))
            .try_for_each(|loser| self.give_up(loser, winner, merge))
    }

    pub fn give_up(&mut self, loser: &Source, winner: &Source, merge: bool) -> Result<(), Failure> {
        let Source { path, real, .. } = loser;
        if let Some(why) = loser.read_only() {
            let (id, own) = (&loser.id, &winner.path);
            return Err(Failure::action(format!(
                "{id} {why}; to override it, delete the line \"Generated by cross-pollinate\" in {own}"
            )));
        }
        if Files::new(&self.snapshot).is_redirected(path, path) {
            return Err(Failure::action(format!(
                "{path} is a link to {real}, which other things may use; delete the link instead"
            )));
        }
        self.require_ours(&loser.main_file(real))?;
        self.note_source(winner);
        let record =
            Record { id: winner.id.clone(), agent: loser.agent.id.to_owned(), path: path.clone(), ..Record::default() };
        if let Some(entry) = &loser.declared_at {
            self.require_ours(&entry.0)?;
            self.take(entry.clone(), Record { path: entry.0.clone(), ..record.clone() });
        }
        match &loser.form {
            Form::Sheet(_) => self.take(whole(real), record),
            Form::Element(key) => self.take((real.clone(), Slot::Key(key.clone())), record),
            // Each is named after its file or its text, so no two collide.
            Form::Patterns | Form::Entry(_) => {}
            Form::Folder => {
                let folder = Some(Folder { path: path.clone(), hash: loser.hash.portable.clone() });
                for name in folder_files(&self.snapshot, path).files.into_keys().filter(|name| is_copied(name)) {
                    let file = path::join(real, &name);
                    if self.snapshot.plain_file(&file).is_none() {
                        return Err(Failure::action(format!(
                            "{file} is behind a link, which other things may use; delete the link first"
                        )));
                    }
                    self.take(
                        whole(&file),
                        Record { path: path::join(path, &name), folder: folder.clone(), ..record.clone() },
                    );
                }
            }
            Form::Servers(_) => self.give_up_servers(loser, winner, merge)?,
            Form::Handler(handler) => self.remove_handler(loser, handler)?,
            Form::Prose => self.give_up_prose(loser)?,
        }
        Ok(())
    }

    /// Leaves no empty file, since that would still hide another from some agents.
    fn give_up_prose(&mut self, loser: &Source) -> Result<(), Failure> {
        let real = &loser.real;
        self.edit(real, |saved| instructions::replace_text(saved, loser.prose(), ""))?;
        let rest = self.snapshot.plain_file(real).and_then(|file| text::decode_clean(&file.bytes).ok());
        let Some(rest) = rest.filter(|rest| instructions::holds_only_sections(rest)) else { return Ok(()) };
        if rest.trim().is_empty() && self.snapshot.link_ends().all(|end| end != real) {
            return self.delete_file(real);
        }
        // From now on it is like a file that we made, which goes with its last section.
        self.ledger.created.insert((real.clone(), Key::new()));
        self.emptied.insert(real.clone());
        Ok(())
    }
}
