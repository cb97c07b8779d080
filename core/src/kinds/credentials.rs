//! Prose that holds a live credential is not copied. A line that only points to it still is.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::Definition;
use super::route::Context;
use super::source::Source;
use crate::base::diagnostic::Refusal;
use crate::base::{path, secrets};
use crate::edit::claim::Claim;
use crate::project::config::Config;
use crate::project::snapshot::Snapshot;
use crate::wire::{Kind, Reason};

impl Config {
    /// Whether its text holds a credential that may not be copied.
    pub fn holds_back(&self, source: &Source) -> bool {
        use Definition::{Command, Hook, Ignore, Instructions, Mcp, Permission, Rule, Skill, Subagent};
        let holds_one = |bytes: &[u8]| secrets::certain(bytes).is_some();
        !self.allow_literal_secrets
            && match &source.content {
                Ok(Skill(skill)) => {
                    holds_one(skill.manifest.as_bytes()) || skill.files.values().any(|file| holds_one(&file.bytes))
                }
                Ok(Subagent(_) | Command(_) | Rule(_)) => holds_one(source.body().as_bytes()),
                Ok(Instructions(own)) => holds_one(own.text.as_bytes()),
                Ok(Mcp(_) | Hook(_) | Ignore(_) | Permission(_)) | Err(_) => false,
            }
    }

    /// Whether its copies have to be searched. A skill's many files are searched once, and not for each agent.
    pub fn may_spread_credential(&self, source: &Source) -> bool {
        let has_fields = [Kind::Subagent, Kind::Command, Kind::Rule].contains(&source.kind);
        if has_fields { !self.allow_literal_secrets } else { self.holds_back(source) }
    }
}

impl Context<'_> {
    /// Whether instructions have to reach agents without a copy, since a shared file may come to hide their own.
    pub fn routes_around_credential(&self, source: &Source) -> bool {
        let is_prose = |other: &&Source| [Kind::Rule, Kind::Instructions].contains(&other.kind);
        let mut prose = self.survey.sources.iter().chain(&self.survey.settled).filter(is_prose);
        self.config.holds_back(source) && prose.any(|other| other.id != source.id && !other.is_private)
    }
}

pub fn check(claim: &Claim, source: &Source, snapshot: &Snapshot) -> Result<(), Refusal> {
    let Some(what) = secrets::certain(&claim.bytes) else { return Ok(()) };
    let name = claim.folder.as_ref().and_then(|folder| path::below(&folder.path, &claim.path));
    let saved = snapshot.source_file(&name.map_or_else(|| source.real.clone(), |name| path::join(&source.real, name)));
    let line = saved.ok().flatten().and_then(|file| secrets::line_of_certain(&file.bytes));
    let (file, place) = (name.unwrap_or("text"), line.map(|line| format!(" on line {line}")).unwrap_or_default());
    let message = format!("its {file} holds {what}{place}; take that out, or set crossPollinate.allowLiteralSecrets");
    Err(Refusal::new(Reason::LiteralSecret, message))
}
