use super::borrowed::{self, Misreading};
use super::script::Script;
use super::write::{Destination, parsed};
use super::{Hook, TOOL_EVENTS};
use crate::agents::{Agent, Borrowed, Hooks, Matching, own_names};
use crate::base::diagnostic::{Refusal, Remark, Remarks};
use crate::base::{path, text};
use crate::edit::claim::Claim;
use crate::kinds::route::{Context, Copy, CopyForm, Delivery, Notes, Route};
use crate::kinds::sheet::fields;
use crate::kinds::source::Source;
use crate::kinds::{Definition, hook};
use crate::wire::{Code, Reason};
use serde_json::Value;
use std::cell::OnceCell;

const IN_EDITOR: &str = "in VS Code's Local agent";

pub struct HookRoute<'a> {
    context: &'a Context<'a>,
    source: &'a Source,
    hook: &'a Hook,
    script: OnceCell<Script>,
}

/// Asks for the hooks' code. Each import shows only once its importer has come, which is too often to translate it all.
pub fn ask_ahead(context: &Context) {
    let own = context.config.agents.iter().filter_map(|agent| agent.hooks);
    let formats: Vec<&Hooks> = own.flat_map(|own| [own].into_iter().chain(own.editor)).collect();
    for source in &context.survey.sources {
        let Ok(Definition::Hook(hook)) = &source.content else { continue };
        let route = HookRoute::new(context, source, hook);
        if formats.iter().any(|format| route.may_be_misread(format)) {
            route.script();
        }
    }
}

impl<'a> HookRoute<'a> {
    pub fn new(context: &'a Context<'a>, source: &'a Source, hook: &'a Hook) -> Self {
        Self { context, source, hook, script: OnceCell::new() }
    }

    /// How the agent runs this hook from another agent's file at `path`, if it does.
    fn borrowing(&self, format: &Hooks, path: &str) -> Option<Borrowed> {
        let event = self.hook.event.filter(|event| own_names(format.events, event).next().is_some())?;
        // A variable moves a person's file for its own agent only.
        let is_in_place = || self.context.files.snapshot.user().is_none_or(|user| user.located(path) == path);
        format.borrowed.filter(|own| own.file == path && !own.skipped_events.contains(&event) && is_in_place())
    }

    /// The same for the person's own hook. Our copy in such a file does nothing there.
    fn borrowing_source(&self, format: &Hooks) -> Option<Borrowed> {
        self.source.paths().find_map(|path| self.borrowing(format, path))
    }

    fn script(&self) -> &Script {
        let (snapshot, command) = (self.context.files.snapshot, self.hook.command.as_deref().unwrap_or_default());
        let is_private = self.source.is_private || snapshot.user().is_some();
        self.script.get_or_init(|| Script::of(command, snapshot, &self.context.found_code, is_private))
    }

    fn may_be_misread(&self, format: &Hooks) -> bool {
        let is_on = |(file, key): (&str, &str)| {
            parsed(self.context, file).is_some_and(|settings| settings.get(key) == Some(&true.into()))
        };
        let is_about_tools = self.hook.event.is_some_and(|event| TOOL_EVENTS.contains(&event));
        let borrowed = self.borrowing_source(format).filter(|_| is_about_tools && self.hook.enabled);
        borrowed.is_some_and(|own| own.switch.is_none_or(is_on))
    }

    /// The calls at which the hook does not do its work, where an agent runs the source as it is.
    fn misreading(&self, format: &Hooks) -> Option<Misreading> {
        self.may_be_misread(format).then(|| self.script().misreads(self.hook, format))?
    }

    fn write(&self, format: &'static Hooks, remarks: &mut Remarks) -> Result<Vec<Claim>, Refusal> {
        let found: Vec<_> = [format].into_iter().chain(format.editor).filter_map(|own| self.misreading(own)).collect();
        // No call is left to a run that a guard is known to misread.
        let is_blind = self.hook.is_guard() && found.iter().any(|own| own.is_certain);
        let is_beside = self.borrowing_source(format).is_some() && !is_blind;
        let misread = text::distinct(found.iter().flat_map(|own| own.tools.iter().copied())).join(",");
        let mut to = Destination { is_beside, misread, ..Destination::in_project(self.context, format) };
        // The hook's own agent may run that file too, whether or not it is among the project's.
        to.has_guests |= self.source.agent.hooks.and_then(|own| own.borrowed).is_some_and(|own| own.file == to.file);
        let claims = hook::write(self.hook, &self.source.id, self.source.agent.hooks.unwrap_or(format), &to, remarks)?;
        let mut carried = self.hook.other.clone();
        carried.retain(|key, _| key == "if" || format.fields.contains(&key.as_str()));
        carried.extend(fields([
            ("command", self.hook.command.clone().into()),
            ("matcher", self.hook.written_matcher.clone().into()),
        ]));
        self.context.config.check_shareable(&carried)?;
        Ok(claims)
    }

    /// The format of a further copy that an agent needs although `served_by` serves it: its own, or its editor's.
    fn lacking(&self, agent: &Agent, served_by: &Copy) -> Option<&'static Hooks> {
        let format = agent.hooks.filter(|_| self.hook.enabled)?;
        let is_missed = self.borrowing_source(format).is_some() && borrowed::needs_copy(self.hook, format);
        if is_missed || self.misreading(format).is_some() {
            return Some(format);
        }
        let runs_it = |editor: &Hooks| {
            self.source.paths().chain([&served_by.path]).any(|file| editor.folder == Some(path::parent(file)))
        };
        format.editor.filter(|editor| !runs_it(editor))
    }

    /// All of it or nothing, since a guard without its runtime would block every call.
    fn further_copy(&self, format: &'static Hooks, remarks: &mut Remarks) -> Result<Vec<Claim>, Refusal> {
        let claims = self.write(format, remarks)?;
        let Context { config, files, .. } = self.context;
        for Claim { path, .. } in &claims {
            if config.excludes_path(path) {
                return Err(Refusal::new(Reason::Excluded, format!("{path} is excluded")));
            }
            if self.source.is_private && !files.snapshot.is_private(&files.real(path)) {
                return Err(Refusal::new(Reason::Private, format!("git ignores it, and does not ignore {path}")));
            }
        }
        Ok(claims)
    }

    fn inspect_further_copy(&self, agent: &Agent, served_by: &Copy, remarks: &mut Remarks) {
        let Some(format) = self.lacking(agent, served_by) else { return };
        let is_for_editor = agent.hooks.is_some_and(|own| own.dialect != format.dialect);
        let mut said = Remarks::default();
        match self.further_copy(format, &mut said) {
            Ok(_) => {
                for Remark { code, field, message } in said.0 {
                    let message = if is_for_editor { format!("{message} ({IN_EDITOR})") } else { message };
                    remarks.say(code, field.as_deref(), message);
                }
            }
            Err(why) if is_for_editor => {
                remarks.lost_because("hook", &format!("does not run {IN_EDITOR}: {}", why.message));
            }
            Err(why) => {
                let harm = if self.hook.is_guard() { "is not protected" } else { "may not run it" };
                remarks.say(
                    Code::NotLoaded,
                    None,
                    format!("{harm} at every call, since it needs a copy: {}", why.message),
                );
            }
        }
    }

    /// Says where the editor runs a person's guard with a payload that it was not written for.
    fn inspect_editor(&self, editor: &Hooks, remarks: &mut Remarks) {
        let is_in_its_folder = self.source.paths().any(|file| editor.folder == Some(path::parent(file)));
        if self.hook.is_guard() && is_in_its_folder && !self.script().knows_claudes_keys() {
            let why = "it sends `tool_name` and `tool_input`, with its own names such as `run_in_terminal`";
            remarks.say(Code::WidenedField, Some("hook"), format!("is not protected {IN_EDITOR}: {why}"));
        }
    }

    /// Says how the agent's own run of the source differs from Claude's.
    fn inspect_borrowed(&self, format: &Hooks, borrowed: Borrowed, remarks: &mut Remarks) {
        let hook = self.hook;
        if format.refuses_empty_matcher && self.has_empty_matcher(borrowed.file) {
            let message = format!(
                "no hook in {} runs while one has an empty `matcher`; remove that key or write \"*\"",
                borrowed.file
            );
            remarks.say(Code::NotLoaded, Some("matcher"), message);
        }
        let blocks_at = |hooks: &Hooks| hook.event.is_some_and(|event| !hooks.cannot_block.contains(&event));
        if self.source.agent.hooks.is_some_and(blocks_at) && !blocks_at(format) {
            remarks.widened("block", "has no effect at this event: the hook runs, but cannot stop anything");
        }
        let misreading = self.misreading(format);
        if let Some(Misreading { sought, sent, is_certain, .. }) = misreading {
            let looks =
                if is_certain { "the script looks" } else { "code that is not in the project's files may look" };
            let why =
                format!("this agent runs {} itself and sends `{sent}`, but {looks} for `{sought}`", borrowed.file);
            remarks.widened("hook", &format!("runs a second time, through a copy, because {why}"));
        }
        if borrowed.matching == Matching::OwnNames && hook.written_matcher.is_some() {
            return;
        }
        let names_server = hook.written_matcher.as_ref().is_some_and(|matcher| matcher.contains("mcp__"));
        let is_run_by_copy = names_server && matches!(borrowed.matching, Matching::BothNames | Matching::Aliased);
        if hook.condition().is_some() && !is_run_by_copy {
            remarks.widened("if", "is ignored, so the hook runs for every call that its matcher takes");
        }
        if names_server && borrowed.matching == Matching::Renamed {
            remarks.widened("matcher", "loses its server, so the hook runs for such tools of every server");
        }
        if misreading.is_none() && borrowed::names_files(hook) && !(borrowed.sees_new_input && hook.is_guard()) {
            remarks.lost_because("tool_input", "has this agent's own keys, which may differ from Claude's `file_path`");
        }
        let is_unseen = |tool: &&String| !tool.starts_with("mcp__") && own_names(format.tools, tool).next().is_none();
        for tool in hook.tools.iter().flatten().filter(is_unseen).filter(|_| borrowed.matching == Matching::Renamed) {
            remarks.lost_because("matcher", &format!("names {tool}, which this agent's hooks never see"));
        }
    }

    fn has_empty_matcher(&self, path: &str) -> bool {
        *self
            .context
            .empty_matchers
            .borrow_mut()
            .entry(path.to_owned())
            .or_insert_with(|| self.find_empty_matcher(path))
    }

    fn find_empty_matcher(&self, path: &str) -> bool {
        let root = parsed(self.context, path).unwrap_or_default();
        let events = root.get("hooks").and_then(Value::as_object).into_iter().flat_map(|events| events.values());
        events
            .filter_map(Value::as_array)
            .flatten()
            .any(|group| group.get("matcher").is_some_and(|matcher| matcher == ""))
    }
}

impl Route for HookRoute<'_> {
    fn borrows(&self, agent: &Agent) -> usize {
        usize::from(agent.hooks.is_some_and(|hooks| hooks.borrowed.is_some()))
    }

    fn is_served(&self, agent: &Agent, copy: &Copy) -> bool {
        let Some(format) = agent.hooks else { return false };
        let runs_source = || copy.form == CopyForm::Source && self.borrowing(format, &copy.path).is_some();
        format.shared_files().any(|file| file == copy.path) || runs_source()
    }

    fn deliver(&self, agent: &'static Agent, _: &[Copy], notes: &mut Notes) -> Result<Delivery, Refusal> {
        let format = agent.hooks.ok_or_else(|| Refusal::unsupported("this agent has no hooks"))?;
        let claims = self.write(format, &mut notes.remarks)?;
        let path = claims.first().map(|claim| claim.path.clone()).unwrap_or_default();
        if let Some(approval) = format.approval {
            notes.remarks.say(Code::NeedsApproval, None, approval);
        }
        Ok(Delivery { claims, copy: Copy { path, form: CopyForm::Translation } })
    }

    fn editor_copies(&self, agent: &Agent, served_by: &Copy, _: &[Copy]) -> Vec<Claim> {
        let claims = self.lacking(agent, served_by).map(|format| self.further_copy(format, &mut Remarks::default()));
        claims.and_then(Result::ok).unwrap_or_default()
    }

    fn inspect(&self, agent: &Agent, copy: &Copy, remarks: &mut Remarks) {
        let Some(format) = agent.hooks else { return };
        self.inspect_further_copy(agent, copy, remarks);
        format.editor.into_iter().for_each(|editor| self.inspect_editor(editor, remarks));
        if let Some(borrowed) = self.borrowing_source(format) {
            self.inspect_borrowed(format, borrowed, remarks);
        }
    }
}
