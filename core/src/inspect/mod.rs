//! What editors, the preview, `explain` and `init` need beyond a plan. The drop-in leaves it out.

mod agent_files;
mod attributes;
mod definitions;
mod explain;
mod init;
mod lines;
mod parts;

pub use definitions::Pass;

use crate::diagnostic::Failure;
use crate::plan::Planned;
use crate::snapshot::Snapshot;
use crate::wire::{AgentName, Answer, GitQuestion, Options, Query, Step};
use crate::{agents, lore};

impl Pass<'_> {
    /// Adds what the options ask for.
    pub fn add_to(&self, mut planned: Planned, options: &Options) -> Result<Planned, Failure> {
        if let Some(subject) = &options.explain {
            let definitions = self.definitions(&mut planned.plan);
            planned.extras.explanation = Some(explain::explain(subject, self.files, &planned.plan, definitions)?);
        } else if options.definitions {
            planned.extras.definitions = self.definitions(&mut planned.plan);
        }
        if options.attributes {
            planned.extras.attributes = self.attributes();
        }
        Ok(planned)
    }
}

pub fn answer(snapshot: &Snapshot, query: &Query, harness: Option<&str>) -> Result<(Step, Vec<u8>), Failure> {
    let answer = match query {
        Query::Init {} => return init::init(snapshot, harness),
        Query::Sections { text } => Answer::Sections { parts: parts::split(text)? },
        Query::AgentFiles { paths, links } => {
            snapshot.git.ask(GitQuestion::Repository);
            let mut paths = agent_files::among(paths, links);
            paths.retain(|path| !snapshot.is_private_by_outer_rules(path));
            Answer::AgentFiles { paths }
        }
        Query::LoreMd {} => Answer::LoreMd { path: lore::markdown_file::read(snapshot, lore::lore_md::PATH)?.real },
        Query::Agents {} => Answer::Agents {
            agents: agents::KNOWN
                .iter()
                .map(|agent| AgentName { id: agent.id.into(), name: agent.name.into() })
                .collect(),
        },
    };
    Ok((Step::Answer { answer, operations: Vec::new() }, Vec::new()))
}
