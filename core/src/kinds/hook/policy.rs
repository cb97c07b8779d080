//! The hook through which the runtime enforces the policy file.

use super::options::{Options, Role};
use super::runtime;
use super::write::{Destination, Reach, copies};
use crate::agents::{Agent, HookCase, Hooks};
use crate::base::Fields;
use crate::base::diagnostic::{Refusal, Remarks};
use crate::edit::claim::Claim;
use crate::kinds::route::Context;
use crate::wire::Code;

pub const POLICY_PATH: &str = ".lisa/hooks/policy.json";

const ROLE: Role =
    Role { id: "policy", event: "PreToolUse", timeout_seconds: 30, is_guard: true, is_beside: false, misread: "" };

/// The one hook or plugin that sees every call of this agent's, in its editor too, and the files that it needs.
/// The claims are the same for every rule, so they merge. The first names the file that holds the hook.
pub fn policy_hook(context: &Context, agent: &'static Agent, remarks: &mut Remarks) -> Result<Vec<Claim>, Refusal> {
    let format = agent.hooks.ok_or_else(|| Refusal::unsupported("it has no hooks that could enforce the rule"))?;
    if let Some(approval) = format.approval {
        remarks.say(Code::NeedsApproval, None, approval);
    }
    Ok(context.policy_hooks.borrow_mut().entry(agent.id).or_insert_with(|| claims(context, format)).clone())
}

fn claims(context: &Context, format: &'static Hooks) -> Vec<Claim> {
    let (options, to) = (Options::new(&ROLE, format, None), Destination::in_project(context, format));
    let reach = Reach { matcher: None, takes_servers: true };
    let hooks = copies(&ROLE, &options, &to, reach, (Some(ROLE.timeout_seconds), Fields::new()), false);
    let files = runtime::runtime(format, None).into_iter().chain([runtime::evaluator()]);
    let claims = hooks.into_iter().chain(files).chain(runtime::server_list(format, &context.server_names));
    claims.map(|claim| Claim { is_support: true, ..claim }).collect()
}

/// Whether its hooks can make it ask the user before a call.
pub fn can_ask(agent: &Agent) -> bool {
    agent.hooks.is_some_and(|hooks| hooks.dialect.before_call(HookCase::Ask).is_some())
}
