//! Chooses what stands in `AGENTS.md`, from what each agent would load twice or lose if everything did.
//! Only what every clone has is counted, and as a clone with CRLF endings has it.

use super::{Draft, imports};
use crate::agents::{self, Agent, Channel, SizeLimit};
use crate::base::{path, text};
use crate::edit::claim::Slot;
use crate::edit::section::Sections;
use crate::kinds::instructions::{Instructions, are_blocks};
use crate::kinds::layout::{Apart, BUDGET, Layout, RuleSections};
use crate::kinds::links::imports::Imports;
use crate::kinds::route::Context;
use crate::kinds::rule::Rule;
use crate::kinds::source::Source;
use crate::kinds::{Definition, rule};
use crate::project::config::{Config, RuleDelivery};
use std::collections::{BTreeMap, BTreeSet};

pub const FILE: &str = agents::Instructions::AGENTS_MD.file;
/// The markers, label and blank lines around a section, without its id and its source's path.
const FRAME_BYTES: usize = 128;

/// Sets the context's layout, and gives the draft that `with_instructions` makes under it.
pub fn choose(context: &Context, with_instructions: &dyn Fn(&Context) -> Draft) -> Draft {
    let Context { files, config, ledger, survey, .. } = *context;
    let audience = audience(context);
    // In the home folder no two agents share a file of instructions.
    if files.snapshot.user().is_some() {
        context.layout.replace(Layout { audience, imports: context.all_imports(), ..Layout::default() });
        return with_instructions(context);
    }
    // `--harness` must not rearrange what the other agents rely on.
    if audience.len() > config.agents.len() {
        let config = Config { agents: audience, agents_are_final: true, agents_in_file: Vec::new(), ..config.clone() };
        let wider = Context::new(files, &config, ledger, survey);
        choose(&wider, with_instructions);
        context.layout.swap(&wider.layout);
        return with_instructions(context);
    }
    let takes_sections = config.agents.iter().any(|agent| agent.rules.delivery == Channel::Section(FILE));
    let are_inline = takes_sections && config.rule_delivery != RuleDelivery::Native;
    let rule_bytes = section_sizes(context);
    let inline_rule_bytes = if are_inline { rule_bytes.0 } else { 0 };
    context.layout.replace(Layout { audience, inline_rule_bytes, imports: context.all_imports(), ..Layout::default() });
    let mut draft = with_instructions(context);
    if config.rule_delivery != RuleDelivery::AgentsMd && set_instructions_apart(context, &draft) {
        draft = with_instructions(context);
    }
    let mut sizes = Sizes::of(context, &draft);
    let room = sizes.room(context, "");
    let (rules, bytes) = rule_sections(context, &draft, rule_bytes, room);
    context.layout.borrow_mut().is_root_full = room < 0 && package_rules(context).next().is_some();
    context.layout.borrow_mut().rules = rules;
    if context.layout.borrow().imports.is_empty() {
        return draft;
    }
    sizes.add("", bytes);
    imports::place(context, &draft, sizes);
    with_instructions(context)
}

fn audience(Context { config, ledger, .. }: &Context) -> Vec<&'static Agent> {
    let held = ledger.iter().take_while(|_| !config.agents_are_final).map(|(_, record)| &record.agent[..]);
    let held: BTreeSet<&str> = held.collect();
    let is_kept = |agent: &&&Agent| config.agents_in_file.contains(agent) || held.contains(agent.id);
    let others = config.scanned.iter().filter(is_kept).filter(|agent| !config.agents.contains(agent));
    config.agents.iter().chain(others).copied().collect()
}

/// `inline` has the instructions, each copied into `AGENTS.md`. False if they stay as they are there.
fn set_instructions_apart(context: &Context, inline: &Draft) -> bool {
    let at_start = |agent| doubled_instructions(context, inline, agent, true) + doubled_rules(context, inline, agent);
    let is_past_budget = context.config.agents.iter().any(|agent| at_start(agent) > BUDGET);
    let in_all =
        |agent| doubled_instructions(context, inline, agent, false) + if is_past_budget { 0 } else { at_start(agent) };
    let are_folders_past_budget = context.config.agents.iter().any(|agent| in_all(agent) > BUDGET);
    let sizes = Sizes::of(context, inline);
    let why_apart = |(source, own): (&Source, &Instructions)| {
        let folder = &own.folder;
        let file = path::join(folder, FILE);
        let copy = (context.files.real(&file), Slot::Section(source.id.clone()));
        if copy.0 != source.real && context.routes_around_credential(source) {
            return Some((source.id.clone(), Apart::Cut));
        }
        inline.wanted.get(&copy)?;
        if sizes.room(context, folder) < 0 {
            return Some((source.id.clone(), Apart::Cut));
        }
        let mut twice = inline.duplicates.iter().filter(|own| own.logical_id == source.id).peekable();
        twice.peek()?;
        let is_too_much = match folder.is_empty() {
            true => is_past_budget || (are_blocks(&source.id) && twice.any(|own| own.agent == source.agent.id)),
            false => are_folders_past_budget && !context.stays(&file),
        };
        let delivered = inline.delivered.iter().filter(|own| context.survey.sources[own.source].id == source.id);
        let native = inline.native.iter().filter(|own| own.logical_id == source.id);
        let paths = delivered.map(|own| (own.agent.id, &own.path)).chain(native.map(|own| (&own.to[..], &own.path)));
        let mut readers = paths.filter(|(_, path)| **path == file).filter_map(|(agent, _)| agents::by_id(agent));
        let all_have_channels =
            readers.all(|agent| rule::apart::has_channel(context.config, agent, folder, &source.path));
        (is_too_much && all_have_channels).then(|| (source.id.clone(), Apart::Doubled))
    };
    let apart: BTreeMap<_, _> = shared_instructions(context).filter_map(why_apart).collect();
    let folders = shared_instructions(context).filter(|(source, _)| apart.contains_key(&source.id));
    let uncovered =
        folders.map(|(_, own)| own.folder.clone()).filter(|folder| !context.stays(&path::join(folder, FILE)));
    let uncovered = uncovered.collect();
    let mut layout = context.layout.borrow_mut();
    layout.uncovered = uncovered;
    (layout.apart, layout.is_past_budget, layout.are_folders_past_budget) =
        (apart, is_past_budget, are_folders_past_budget);
    is_past_budget || are_folders_past_budget || !layout.apart.is_empty()
}

/// The bytes that the rules' sections take with their whole texts, and with one line each.
fn section_sizes(context: &Context) -> (usize, usize) {
    let (mut whole, mut lines) = (0, 0);
    for (source, size) in shared_rules(context).map(|source| (source, source.rule_size)) {
        let frame = FRAME_BYTES + 2 * source.id.len();
        // Endings and relocated links make a text longer.
        whole += frame + if size.text > 0 { source.path.len() + size.text + size.text / 16 } else { size.line };
        lines += frame + size.line;
    }
    (whole, lines)
}

/// Also gives the bytes that they take of the `room`. `draft` has the instructions as they will be.
fn rule_sections(
    context: &Context,
    draft: &Draft,
    (whole, lines): (usize, usize),
    room: isize,
) -> (RuleSections, usize) {
    let rules: Vec<&Source> = shared_rules(context).collect();
    let first = rules.iter().filter(|own| !draft.frozen.contains(&own.id)).min_by_key(|own| own.rank);
    let first = match (context.config.rule_delivery, first) {
        (RuleDelivery::Native, _) => return (RuleSections::None, 0),
        (RuleDelivery::AgentsMd, _) | (RuleDelivery::Auto, None) => return (RuleSections::Whole, whole),
        (RuleDelivery::Auto, Some(first)) => first,
    };
    let fits = |bytes: usize| room >= bytes.try_into().unwrap_or(isize::MAX);
    let spare = spare_budget(context, draft);
    let texts: usize = rules.iter().map(|source| source.rule_size.text).sum();
    if fits(whole) && whole + texts <= spare && !context.layout.borrow().is_past_budget {
        return (RuleSections::Whole, whole);
    } else if fits(lines) && lines <= spare {
        return (RuleSections::Lines, lines);
    }
    let folder_of =
        |own: &&Source| Some(if own.standard.is_some() { path::STANDARDS } else { own.location().place?.folder });
    let mut folders = text::distinct(rules.iter().filter_map(folder_of));
    folders.sort();
    let folders: Vec<String> = folders.iter().map(|folder| text::code_span(&format!("{folder}/"))).collect();
    let line = format!(
        "This project's rules, such as {}, are in {}. Unless they are among your instructions, read those that apply.",
        text::code_span(&first.path),
        folders.join(" and ")
    );
    let bytes = section_size(&first.id, line.as_bytes());
    (RuleSections::Summary { fits: fits(bytes), owner: first.id.clone(), line }, bytes)
}

/// A person's import can make an agent load all of `AGENTS.md` twice. Whatever we add there then counts as a repeat.
fn spare_budget(context: &Context, draft: &Draft) -> usize {
    let real = context.files.real(FILE);
    let is_loaded_twice =
        shared_instructions(context).filter(|(source, _)| source.real == real).any(|(source, own)| {
            let mut twice = draft.duplicates.iter().filter(|twice| twice.logical_id == source.id);
            twice.any(|twice| twice.paths.iter().any(|path| own.imported_by.contains(path)))
        });
    if !is_loaded_twice {
        return usize::MAX;
    }
    let claims = draft.wanted.range((real.clone(), Slot::Whole)..).take_while(|((at, _), _)| *at == real);
    BUDGET.saturating_sub(claims.map(|(_, wanted)| section_size(&real, &wanted.claim.bytes)).sum())
}

fn shared_instructions<'a>(context: &Context<'a>) -> impl Iterator<Item = (&'a Source, &'a Instructions)> + use<'a> {
    context.survey.sources.iter().filter(|source| !source.is_private).filter_map(|source| {
        if let Ok(Definition::Instructions(own)) = &source.content { Some((source, own)) } else { None }
    })
}

/// Those at the root.
fn shared_rules<'a>(context: &Context<'a>) -> impl Iterator<Item = &'a Source> + use<'a> {
    let open = context.survey.sources.iter().filter(|source| source.content.is_ok() && !source.is_private);
    open.chain(&context.survey.settled)
        .filter(|source| source.rule_size.line > 0 && source.package.is_empty() && source.location().place.is_some())
}

fn package_rules<'a>(context: &Context<'a>) -> impl Iterator<Item = (&'a Source, &'a Rule)> + use<'a> {
    context.survey.sources.iter().filter(|source| !source.is_private && !source.package.is_empty()).filter_map(
        |source| {
            if let Ok(Definition::Rule(own)) = &source.content { Some((source, own)) } else { None }
        },
    )
}

/// The bytes that our copies make an agent load a second time, at the root or in all subfolders.
pub fn doubled_instructions(context: &Context, inline: &Draft, agent: &Agent, at_root: bool) -> usize {
    let is_doubled = |source: &Source, own: &Instructions| {
        let is_ours = |path: &String| !source.paths().chain(&own.imported_by).any(|other| other == path);
        let mut twice =
            inline.duplicates.iter().filter(|twice| twice.logical_id == source.id && twice.agent == agent.id);
        twice.any(|twice| twice.paths.iter().any(is_ours))
    };
    // An agent that expands an import does so in each file that has it.
    let layout = context.layout.borrow();
    let imported = |source: &Source| layout.imports.get(&source.id).filter(|_| agent.instructions.imports);
    let size = |(source, own): (&Source, &Instructions)| own.text.len() + imported(source).map_or(0, Imports::size);
    let there = shared_instructions(context).filter(|(_, own)| own.folder.is_empty() == at_root);
    there.filter(|(source, own)| is_doubled(source, own)).map(size).sum()
}

pub fn doubled_rules(context: &Context, inline: &Draft, agent: &Agent) -> usize {
    let config = context.config;
    if config.rule_delivery != RuleDelivery::Auto || !inline.readers.contains(&(agent.id, FILE.to_owned())) {
        return 0;
    }
    let has_own_copy = matches!(agent.rules.delivery, Channel::Folder | Channel::FolderIfScoped(_));
    let is_doubled = |source: &&Source| {
        let reads = |agent: &Agent| source.paths().any(|path| agent.rules.home.reads(path));
        let needs_section = |other: &&Agent| other.rules.delivery == Channel::Section(FILE) && !reads(other);
        (has_own_copy || reads(agent)) && config.agents.iter().any(needs_section)
    };
    shared_rules(context).filter(is_doubled).map(|source| source.rule_size.text).sum()
}

fn with_crlf(bytes: &[u8]) -> usize {
    let bytes = text::with_lf(bytes);
    bytes.len() + bytes.iter().filter(|byte| **byte == b'\n').count()
}

pub fn section_size(id: &str, bytes: &[u8]) -> usize {
    FRAME_BYTES + 2 * id.len() + with_crlf(bytes)
}

/// The size of each folder's `AGENTS.md`, at first with the instructions that a draft puts there, and of rules only the
/// packages'.
pub struct Sizes(BTreeMap<String, usize>);

impl Sizes {
    fn of(context: &Context, draft: &Draft) -> Self {
        let size = |folder: &str| {
            let real = context.files.real(&path::join(folder, FILE));
            let saved = context.files.snapshot.plain_file(&real).and_then(|file| text::decode(&file.bytes).ok());
            let own = saved.and_then(|saved| Sections::parse(saved).ok()).map(|sections| sections.outside());
            let claims = draft.wanted.range((real.clone(), Slot::Whole)..).take_while(|((at, _), _)| *at == real);
            let ours = claims.map(|(_, wanted)| section_size(&real, &wanted.claim.bytes));
            with_crlf(own.unwrap_or_default().trim().as_bytes()) + ours.sum::<usize>()
        };
        let has_limits = context.config.agents.iter().any(|agent| agent.instructions.limit.is_some());
        let folders = shared_instructions(context).map(|(_, own)| &own.folder[..]).chain([""]).filter(|_| has_limits);
        let mut sizes: BTreeMap<String, usize> = folders.map(|folder| (folder.to_owned(), size(folder))).collect();
        let mut add = |folder: &str, id: &str, line: &str| {
            *sizes.entry(folder.to_owned()).or_insert_with(|| size(folder)) += FRAME_BYTES + 2 * id.len() + line.len();
        };
        let (layout, mut led_to) = (context.layout.borrow(), BTreeSet::new());
        for (source, own) in package_rules(context).filter(|_| has_limits) {
            let folder = layout.folder_for_lines(&source.package);
            add(folder, &source.id, &rule::package::line(context, source, own));
            if !folder.is_empty() && led_to.insert(folder) {
                let (id, line) = rule::package::root_line(folder, &path::join(folder, FILE));
                add("", &id, &line);
            }
        }
        Self(sizes)
    }

    pub fn add(&mut self, folder: &str, bytes: usize) {
        *self.0.entry(folder.to_owned()).or_default() += bytes;
    }

    /// How many more bytes the file in `folder` can take before an agent cuts it, or one below it.
    pub fn room(&self, context: &Context, folder: &str) -> isize {
        let size = |folder: &str| self.0.get(folder).copied().unwrap_or_default();
        let chain =
            |end: &str| path::ancestors(end).chain([end, ""]).collect::<BTreeSet<_>>().into_iter().map(size).sum();
        let longest =
            || self.0.keys().filter(|end| path::is_within(folder, end)).map(|end| chain(end)).max().unwrap_or_default();
        let room = |limit: SizeLimit| {
            let used: usize = if limit.cumulative { longest() } else { size(folder) };
            isize::try_from(limit.bytes).unwrap_or(isize::MAX).saturating_sub_unsigned(used)
        };
        let limits = context.config.agents.iter().filter_map(|agent| context.files.size_limit(agent));
        limits.map(room).min().unwrap_or(isize::MAX)
    }
}
