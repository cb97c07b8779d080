//! Questions that editors, the preview and `init` ask about a project. The drop-in leaves them out.

mod agent_files;
mod init;
mod lore_md;
mod parts;
pub mod status;

use crate::agents;
use crate::base::diagnostic::Failure;
use crate::project::snapshot::Snapshot;
use crate::project::{LOCAL_LOCK, LOCK};
use crate::wire::{AgentName, Answer, GitQuestion, Query, Read, Step};

pub fn answer(snapshot: &Snapshot, query: &Query) -> Result<(Step, Vec<u8>), Failure> {
    let answer = match query {
        Query::Init { harness } => return init::init(snapshot, harness.as_deref()),
        Query::Sections { text } => Answer::Sections { parts: parts::split(text)? },
        Query::AgentFiles { paths, links, loaded } => {
            snapshot.git.ask(GitQuestion::Repository);
            let mut paths = agent_files::among(paths, links, loaded);
            paths.retain(|path| !snapshot.is_private_by_outer_rules(path));
            Answer::AgentFiles { paths }
        }
        Query::Private { paths } => {
            snapshot.git.ask(GitQuestion::Repository);
            // Where git cannot be asked, the locks say what it tracks and what it ignored last time.
            for lock in [LOCK, LOCAL_LOCK] {
                snapshot.find(lock, Read::File);
            }
            Answer::Private { paths: paths.iter().filter(|path| snapshot.is_private(path)).cloned().collect() }
        }
        Query::LoreMd {} => return lore_md::read(snapshot),
        Query::WriteLoreMd { hash, text } => return lore_md::write(snapshot, hash.as_deref(), text),
        Query::Agents {} => Answer::Agents {
            agents: agents::KNOWN
                .iter()
                .map(|agent| AgentName { id: agent.id.into(), name: agent.name.into() })
                .collect(),
        },
    };
    Ok((Step::Answer { answer, operations: Vec::new() }, Vec::new()))
}
