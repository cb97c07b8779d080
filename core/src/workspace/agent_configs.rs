//! Puts the workspace server into a mirror's agent configs, beside whatever they hold, and takes it out again.

use crate::agents::{self, McpFile};
use crate::base::diagnostic::{Failure, InFile, Remarks};
use crate::base::{path, text};
use crate::edit::claim::{Claim, Key, Slot};
use crate::edit::data::{Data, lookup};
use crate::kinds::mcp::{Server, servers_in, write_server};
use crate::project::snapshot::Snapshot;
use crate::reconcile::Verdict;
use crate::reconcile::operations::Operations;
use crate::wire::{AgentConfig, ConfigOutcome, Read, Step, WorkspaceServer};
use serde_json::{Value, json};

const NAME: &str = "portuni";
/// Tells our entry from a person's server of the same name.
const MARK: &str = "home_node_id=";
const KEPT: &str = ".portuni/kept";

pub fn connect_agents(snapshot: &Snapshot, wanted: &WorkspaceServer) -> Result<(Step, Vec<u8>), Failure> {
    let mut operations = Operations::empty(snapshot);
    let mut configs = Vec::new();
    for agent in agents::WORKSPACE_CLIENTS {
        let Some(file) = agent.mcp.files.first() else { continue };
        // Asking shows what a killed run left in the folder.
        snapshot.find(path::parent(file.path), Read::Outline);
        let settled = match wanted.is_leaving {
            true => disconnect(snapshot, &mut operations, file, wanted),
            false => connect(snapshot, &mut operations, file, wanted).map(|outcome| (outcome, None)),
        };
        let (outcome, kept) = settled.as_ref().map_or((ConfigOutcome::LeftAlone, None), Clone::clone);
        configs.push(AgentConfig {
            agent: agent.id.to_owned(),
            path: file.path.to_owned(),
            outcome,
            kept,
            problem: settled.err().map(|failure| failure.message),
            approval: agent.mcp.approval.map(|approval| format!("{} {approval}", agent.name)),
        });
    }
    operations.clear_temporaries()?;
    Ok((Step::Connected { configs, operations: operations.list }, operations.contents))
}

fn connect(
    snapshot: &Snapshot,
    operations: &mut Operations,
    file: &McpFile,
    wanted: &WorkspaceServer,
) -> Result<ConfigOutcome, Failure> {
    match operations.settle(&claim(snapshot, file, wanted)?)? {
        Verdict::Occupied => {
            Err(Failure::action(format!("{}: has another server named {NAME}; rename or remove it", file.path)))
        }
        Verdict::Keep => Ok(ConfigOutcome::Unchanged),
        _ => Ok(ConfigOutcome::Written),
    }
}

/// Only an entry for this very node goes, whatever its port. It goes whole, since agents refuse one with no address.
fn disconnect(
    snapshot: &Snapshot,
    operations: &mut Operations,
    file: &McpFile,
    wanted: &WorkspaceServer,
) -> Result<(ConfigOutcome, Option<String>), Failure> {
    let (key, url) = find(snapshot, file)?;
    let Some(url) = url.filter(|url| node_in(url) == node_in(&wanted.url)) else {
        return Ok((ConfigOutcome::Unchanged, None));
    };
    let written = entry(file, &WorkspaceServer { url, ..wanted.clone() })?;
    let kept = operations.withdraw(&Claim::value(file.path, Slot::Key(key), written), KEPT)?;
    Ok((ConfigOutcome::Removed, kept))
}

fn node_in(url: &str) -> Option<&str> {
    url.split_once(MARK)?.1.split('&').next()
}

/// Where our entry belongs, and its address if it is there.
fn find(snapshot: &Snapshot, file: &McpFile) -> Result<(Key, Option<String>), Failure> {
    let path = file.path;
    let saved = snapshot.file(path)?.map_or(Ok(""), |own| text::decode(&own.bytes)).in_file(path)?;
    let root = Data::of(path).parse(saved).in_file(path)?;
    let servers = servers_in(&root, saved, file).in_file(path)?;
    // A list of servers would hide those of a file that has them at its top.
    let is_bare = servers.iter().any(|(key, _)| key.len() == 1);
    let key = if is_bare { vec![NAME.to_owned()] } else { vec![file.key.to_owned(), NAME.to_owned()] };
    let url = lookup(&root, &address_in(&key)).and_then(Value::as_str).filter(|url| url.contains(MARK));
    Ok((key, url.map(str::to_owned)))
}

fn address_in(entry: &[String]) -> Key {
    [entry, &["url".to_owned()]].concat()
}

/// Of an entry that is ours only the address is claimed, so what a person has added to it stays.
fn claim(snapshot: &Snapshot, file: &McpFile, wanted: &WorkspaceServer) -> Result<Claim, Failure> {
    Ok(match find(snapshot, file)? {
        (key, Some(_)) => {
            Claim::value(file.path, Slot::Key(address_in(&key)), wanted.url.as_str().into()).regenerated()
        }
        (key, None) => Claim::value(file.path, Slot::Key(key), entry(file, wanted)?),
    })
}

fn entry(file: &McpFile, WorkspaceServer { url, token_variable, .. }: &WorkspaceServer) -> Result<Value, Failure> {
    let headers = json!({ "Authorization": format!("Bearer ${{{token_variable}}}") });
    let fields = crate::kinds::sheet::fields([("url", url.as_str().into()), ("headers", headers)]);
    let server = Server { name: NAME.to_owned(), fields, refusal: None, is_wrapped: false };
    let written = write_server(&server, file, false, &mut Remarks::default());
    written.map(Value::from).map_err(|refusal| Failure::action(refusal.message))
}
