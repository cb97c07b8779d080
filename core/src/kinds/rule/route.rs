use super::{Activation, Rule};
use crate::agents::{Agent, Channel, Home, LISTED_FOLDER, MANIFEST, Place, RuleFormat};
use crate::base::diagnostic::{Refusal, Remarks};
use crate::base::{Fields, glob, hash, path, text};
use crate::edit::claim::{Claim, Slot};
use crate::edit::label::Position;
use crate::kinds::instructions::route::RootReaders;
use crate::kinds::instructions::section_file::SectionFile;
use crate::kinds::instructions::{POINTER_PREFIX, are_blocks, import_line};
use crate::kinds::layout::RuleSections;
use crate::kinds::links::Location;
use crate::kinds::route::{Context, Copy, CopyForm, Delivery, Notes, Route};
use crate::kinds::sheet::as_list;
use crate::kinds::skill::route::copy_folder;
use crate::kinds::skill::{self, Skill};
use crate::kinds::source::Source;
use crate::kinds::{audience, rule};
use crate::lock::script_generates;
use crate::project::snapshot::Found;
use crate::wire::{Code, Kind, Read};

pub const NOT_ENFORCED: &str = "is not enforced; a line tells the model when to read the rule";

pub struct RuleRoute<'a> {
    pub context: &'a Context<'a>,
    pub source: &'a Source,
    pub rule: &'a Rule,
    pub readers: &'a RootReaders,
    pub sections: RuleSections,
}

impl RuleRoute<'_> {
    fn channel(&self, agent: &Agent) -> Channel {
        let rules = &agent.rules;
        if self.context.wants_sources && !rules.home.own.is_empty() {
            return Channel::Folder;
        }
        let is_by_config =
            matches!(rules.native_delivery, Channel::ConfigText(_) | Channel::ConfigList(_) | Channel::Import(_));
        match self.sections {
            RuleSections::Whole => rules.delivery,
            // The line that stands there anyway is all that such a channel could give.
            RuleSections::Lines if is_by_config && !self.is_always() => rules.delivery,
            RuleSections::Lines | RuleSections::Summary { .. } | RuleSections::None => rules.native_delivery,
        }
    }

    fn is_always(&self) -> bool {
        self.rule.activation == Activation::Always
    }

    /// Instructions that travel as a rule are named after their file.
    fn name(&self) -> String {
        let Source { kind, name, path, .. } = self.source;
        if *kind == Kind::Rule {
            return name.clone();
        }
        let (folder, file) =
            (path::parent(path), text::slug(path::name(if name.starts_with(path) { name } else { path })));
        // A slug has no two dashes in a row, and the digest tells apart the folders that have one slug.
        let of_folder = |own: &str| match text::slug(own) {
            slug if slug == own.trim_start_matches('.').to_lowercase() => slug,
            slug => format!("{slug}-{}", &hash::raw(own.as_bytes())[..6]),
        };
        path::components(folder).map(of_folder).chain([file]).collect::<Vec<_>>().join("--")
    }

    fn pointer(&self) -> String {
        rule::pointer(self.rule, &self.source.name, &self.context.files.snapshot.spelled(&self.source.path))
    }

    /// A line's id is not that of instructions, whose section may turn into their source.
    fn id_of_line(&self) -> String {
        [if self.source.kind == Kind::Rule { "" } else { POINTER_PREFIX }, &self.source.id].concat()
    }

    /// What `AGENTS.md` says of the rule in place of its text.
    fn stand_in(&self) -> Option<String> {
        match &self.sections {
            RuleSections::Summary { owner, line, .. } => (*owner == self.source.id).then(|| line.clone()),
            RuleSections::Whole | RuleSections::Lines | RuleSections::None => Some(self.pointer()),
        }
    }

    fn body_at(&self, path: &str, place: Option<&Place>) -> String {
        self.context.body_at(self.source, &self.rule.body, Location { path, place })
    }

    /// `skipped_by` is an agent that reads the same folder, and must not load this file.
    pub fn as_file(
        &self,
        agent: &Agent,
        skipped_by: Option<&Agent>,
        remarks: &mut Remarks,
    ) -> Result<Delivery, Refusal> {
        let format = agent.rules.format;
        let Some(place) = agent.rules.home.own.first().filter(|_| rule::can_express(format, &self.rule.activation))
        else {
            return self.as_skill_folder(agent, remarks);
        };
        let path = place.path_in(&self.source.package, &self.name());
        let moved = Rule { body: self.body_at(&path, Some(place)), ..self.rule.clone() };
        let mut sheet = rule::write(&moved, &self.name(), format, remarks)?;
        let author = self.source.agent;
        let author_reads_copy = self.source.kind == Kind::Rule
            && (self.source.standard.is_none() || self.context.is_copied_for_author(self.source))
            && author.rules.home.borrowed.contains(place);
        let can_skip =
            |other: &&Agent| other.rules.skips_rule_with.is_some() && other.rules.home.borrowed.contains(place);
        let barred = self.context.barred_from(self.source).find(can_skip);
        let skipped_by =
            skipped_by.or(author_reads_copy.then_some(author)).or(barred).filter(|_| !self.context.wants_sources);
        if let Some((key, value)) = skipped_by.and_then(|reader| reader.rules.skips_rule_with) {
            sheet.fields.insert(key.to_owned(), value.into());
        }
        let text = sheet.render(rule::syntax(format));
        if let Some(limit) = agent.instructions.limit.filter(|limit| text.len() > limit.bytes) {
            remarks.say(
                Code::OverLimit,
                None,
                format!("{path} has {} bytes and is cut at {}; split the rule", text.len(), limit.bytes),
            );
        }
        if let Some((limit, length)) =
            agent.rules.max_length.map(|limit| (limit, text.chars().count())).filter(|(limit, length)| length > limit)
        {
            remarks.say(Code::OverLimit, None, format!("{path} has {length} characters and the limit is {limit}"));
        }
        Ok(Delivery { claims: vec![Claim::file(&path, text)], copy: Copy { path, form: CopyForm::Translation } })
    }

    fn as_skill(&self, folder: &str) -> Skill {
        let body = self.body_at(&path::join(folder, MANIFEST), None);
        let (description, is_manual) =
            (rule::description(self.rule, &self.source.name), self.rule.activation == Activation::Manual);
        skill::stand_in(path::name(folder), description, &body, is_manual, Fields::new())
    }

    fn as_skill_folder(&self, agent: &Agent, remarks: &mut Remarks) -> Result<Delivery, Refusal> {
        let name = self.context.stand_in_name(self.source, agent, remarks);
        let folder = self.context.skill_folder(self.source, &name, agent)?;
        self.rule.other.keys().for_each(|key| remarks.lost(key));
        remarks.lost_because("activation", "has no equivalent among this agent's rules, so the rule becomes a skill");
        Ok(copy_folder(&self.as_skill(&folder), folder))
    }

    /// The whole rule, or a line that points to it. `slot` makes the slot for a section's id.
    fn as_text(
        &self,
        path: &str,
        slot: &dyn Fn(String) -> Slot,
        line: Option<String>,
        remarks: &mut Remarks,
    ) -> Delivery {
        self.rule.other.keys().for_each(|key| remarks.lost(key));
        let Some(line) = line.or_else(|| (!self.is_always()).then(|| self.pointer())) else {
            rule::report_description(self.rule, &self.source.name, remarks);
            let slot = slot(self.source.id.clone());
            // The model reads a string in a config as if it were at the root.
            let read_at = if let Slot::SectionInKey(..) = slot { "" } else { path };
            let claim = Claim::text(path, slot, text::trim_block(&self.body_at(read_at, None)).to_owned());
            return Delivery { claims: vec![claim], copy: Copy { path: path.to_owned(), form: CopyForm::Section } };
        };
        match self.rule.activation {
            Activation::Always => {
                remarks.lost_because("text", "is read only if the model follows a line that points to it")
            }
            Activation::Scoped(_) => remarks.lost_because("paths", NOT_ENFORCED),
            Activation::OnRequest | Activation::Manual => remarks.lost_because("activation", NOT_ENFORCED),
        }
        let claims = vec![Claim::text(path, slot(self.id_of_line()), line)];
        Delivery { claims, copy: Copy { path: path.to_owned(), form: CopyForm::Reference } }
    }

    /// A section of the file at `path`, or of the one that has to stand in for it.
    fn as_section(&self, agent: &Agent, path: &str, remarks: &mut Remarks) -> Delivery {
        let SectionFile { file, bridge } = match path == agent.instructions.file || self.context.would_outrank(path) {
            true => self.context.section_file(agent, ""),
            false => SectionFile { file: path.to_owned(), bridge: None },
        };
        let is_shortened =
            file == agent.instructions.file && !matches!(self.sections, RuleSections::Whole | RuleSections::None);
        let line = is_shortened.then(|| self.stand_in());
        let mut delivery = self.as_text(&file, &Slot::Section, line.clone().map(Option::unwrap_or_default), remarks);
        // Another rule's section speaks for this one.
        delivery.claims.retain(|_| line != Some(None));
        delivery.claims.extend(bridge);
        delivery
    }

    fn as_import(&self, file: &str, remarks: &mut Remarks) -> Delivery {
        let Source { kind, path, id, .. } = self.source;
        if !self.is_always()
            || path.contains(|c: char| c.is_whitespace() || c == '#')
            || are_blocks(id)
            || self.source.standard.is_some()
        {
            return self.as_text(file, &Slot::Section, None, remarks);
        }
        if *kind == Kind::Rule {
            self.rule.other.keys().for_each(|key| remarks.lost(key));
        }
        let claims = vec![Claim::text(file, Slot::Section(self.id_of_line()), import_line(file, path))];
        Delivery { claims, copy: Copy { path: path.clone(), form: CopyForm::Reference } }
    }

    fn as_listing(&self, agent: &Agent, key: &str, remarks: &mut Remarks) -> Result<Delivery, Refusal> {
        let needs_no_copy = || self.source.kind == Kind::Rule || self.context.config.holds_back(self.source);
        let mut delivery = match self.rule.activation {
            Activation::OnRequest | Activation::Manual => return self.as_skill_folder(agent, remarks),
            Activation::Always if self.source.standard.is_none() && needs_no_copy() => {
                Delivery { claims: Vec::new(), copy: Copy { path: self.source.path.clone(), form: CopyForm::Section } }
            }
            // A file of instructions may hold more than this source.
            Activation::Always | Activation::Scoped(_) => {
                let file = Place::nested(LISTED_FOLDER, ".md").path_of(&self.name());
                let mut delivery = self.as_text(&file, &|_| Slot::Whole, None, remarks);
                delivery.claims =
                    delivery.claims.iter().map(|own| Claim::file(&file, [&own.bytes[..], b"\n"].concat())).collect();
                delivery
            }
        };
        let config = self.context.config_file(agent)?.path;
        let listed = std::mem::replace(&mut delivery.copy.path, config.to_owned());
        delivery.claims.extend(self.context.listing(config, key, &listed));
        Ok(delivery)
    }
}

impl Context<'_> {
    /// Whether the folder that targets go to is a file, or lies under one.
    pub fn is_a_file(&self, home: &Home) -> bool {
        let found = home.own.first().map(|place| self.files.snapshot.find(place.folder, Read::File).found);
        matches!(found, Some(Found::File(_) | Found::UnderFile(_)))
    }

    /// What puts `file` into the list at `key`, unless a person has listed it.
    pub fn listing(&self, config: &str, key: &str, file: &str) -> Option<Claim> {
        let (real, entry) = (self.files.real(config), glob::pattern_for(file));
        let claim = Claim::value(config, Slot::Item(vec![key.to_owned()], entry.clone()), entry.into());
        (self.ledger.get(&real, &claim.slot).is_some() || !self.lists(&real, key, file)).then_some(claim)
    }

    /// Whether a pattern in the list at `key` takes in `path`.
    pub fn lists(&self, real: &str, key: &str, path: &str) -> bool {
        let by_hand = || {
            let list = self.files.actual(real, &Slot::Key(vec![key.to_owned()])).ok().flatten();
            let mut patterns = list.and_then(|list| list.value).as_ref().map(as_list).unwrap_or_default();
            patterns.retain(|own| self.ledger.get(real, &Slot::Item(vec![key.to_owned()], own.clone())).is_none());
            patterns
        };
        let mut listings = self.hand_listings.borrow_mut();
        let patterns = listings.entry(real.to_owned()).or_insert_with(by_hand);
        patterns.iter().any(|pattern| glob::matches_path(pattern.trim_start_matches("./"), path))
    }
}

impl Route for RuleRoute<'_> {
    fn borrows(&self, agent: &Agent) -> usize {
        agent.rules.home.borrowed.len() + usize::from(matches!(agent.rules.delivery, Channel::SectionOrFolder(_)))
    }

    fn is_served(&self, agent: &Agent, copy: &Copy) -> bool {
        let lacks_modes = !rule::can_express(agent.rules.format, &self.rule.activation)
            && !matches!(self.channel(agent), Channel::Section(_));
        let is_merged_by_hand = copy.form == CopyForm::Translation
            && matches!(self.channel(agent), Channel::Section(path) if path == copy.path);
        let is_in_section = copy.form == CopyForm::Section
            && matches!(agent.rules.delivery, Channel::SectionOrFolder(path) if path == copy.path);
        is_merged_by_hand
            || is_in_section
            || (agent.rules.home.reads(&copy.path) && audience::check_is_not_skipped(self.rule, agent).is_ok())
            || (lacks_modes && agent.skills.home.reads(&copy.path))
    }

    fn deliver(&self, agent: &'static Agent, _: &[Copy], notes: &mut Notes) -> Result<Delivery, Refusal> {
        audience::check_is_not_skipped(self.rule, agent)?;
        let remarks = &mut notes.remarks;
        match (self.channel(agent), &self.rule.activation) {
            (Channel::SectionOrFolder(path), _) if self.context.is_a_file(&agent.rules.home) => {
                Ok(self.as_section(agent, path, remarks))
            }
            (Channel::Folder | Channel::SectionOrFolder(_), _)
            | (Channel::FolderIfScoped(_), Activation::Scoped(_)) => self.as_file(agent, None, remarks),
            (Channel::Section(path) | Channel::FolderIfScoped(path), _) => Ok(self.as_section(agent, path, remarks)),
            (Channel::ConfigText(key), _) => {
                let slot = |id| Slot::SectionInKey(vec![key.to_owned()], id);
                Ok(self.as_text(self.context.config_file(agent)?.path, &slot, None, remarks))
            }
            (Channel::Import(file), _) => Ok(self.as_import(file, remarks)),
            (Channel::ConfigList(key), _) => self.as_listing(agent, key, remarks),
        }
    }

    /// For readers of `AGENTS.md` that lack the agent's own channel, such as its hosted version.
    fn extras(&self, agent: &Agent) -> Vec<Claim> {
        let has_room = matches!(self.sections, RuleSections::Lines | RuleSections::Summary { fits: true, .. });
        match agent.rules.delivery {
            channel @ Channel::Section(file) if has_room && self.channel(agent) != channel => {
                Vec::from_iter(self.stand_in().map(|line| Claim::text(file, Slot::Section(self.id_of_line()), line)))
            }
            _ => Vec::new(),
        }
    }

    fn inspect(&self, agent: &Agent, copy: &Copy, remarks: &mut Remarks) {
        if agent.skills.home.reads(&copy.path) {
            skill::inspect(&self.as_skill(&copy.path), &copy.path, &agent.skills, remarks);
        }
        let is_borrowed = agent.rules.home.borrowed.iter().any(|place| place.name_of(&copy.path).is_some());
        if is_borrowed && agent.rules.format == RuleFormat::ApplyTo && rule::has_negation(self.rule) {
            remarks.widened("paths", "has a negated pattern, which makes the rule apply to every other file");
        }
        if is_borrowed && agent.rules.format == RuleFormat::Plain && !self.is_always() {
            remarks.widened("activation", &format!("is ignored in {}, so the rule always applies", copy.path));
        }
        if copy.form == CopyForm::Section && matches!(agent.rules.delivery, Channel::SectionOrFolder(_)) {
            self.rule.other.keys().for_each(|key| remarks.lost(key));
        }
        let is_linked = copy.form == CopyForm::Source
            && self.source.aliases.contains(&copy.path)
            && !self.source.is_installed
            && agent.rules.home.own.iter().any(|place| place.name_of(&copy.path).is_some());
        if is_linked && agent.rules.format != self.source.agent.rules.format {
            let message = format!("is shared through the link {}, so its frontmatter is not translated", copy.path);
            remarks.say(Code::Ambiguous, Some("activation"), message);
        }
    }

    fn doubles(&self, agent: &Agent, copy: &Copy) -> Option<&'static str> {
        match copy.form {
            CopyForm::Section => {
                let cure = match self.sections {
                    RuleSections::Whole => "set crossPollinate.ruleDelivery to \"native\"",
                    _ => "write the rule in .claude/rules",
                };
                self.readers.contains(&(agent.id, copy.path.clone())).then_some(cure)
            }
            CopyForm::Reference => None,
            _ if audience::check_is_not_skipped(self.rule, agent).is_err() => None,
            _ if agent.skills.home.reads(&copy.path) => Some("write it as a skill instead of a rule"),
            CopyForm::Translation if agent == self.source.agent && agent.rules.skips_rule_with.is_some() => None,
            _ => agent.rules.home.reads(&copy.path).then_some("write the rule in .claude/rules"),
        }
    }
}

/// None in a file whose bytes are the original script's, which it would put back.
pub fn label_position(rule: &Rule, source: &Source, target: &str) -> Option<Position> {
    let is_the_scripts = rule.activation == Activation::Always
        && source.standard.is_none()
        && script_generates(&source.id, &source.path, target);
    (!is_the_scripts).then_some(Position::AboveBody)
}
