//! `--repair-lock` after a merge or a rebase: settles the conflicts that lie in what we own.

use crate::base::diagnostic::Failure;
use crate::base::text;
use crate::edit::claim::{Key, Slot, SlotPath};
use crate::edit::data::Data;
use crate::edit::document::{self, Actual, Document};
use crate::edit::label;
use crate::edit::meaning::Language;
use crate::edit::merge::markers::{self, Side};
use crate::edit::section::{Comments, Sections};
use crate::kinds::revision::Revision;
use crate::lock::{self, Ledger, Record};
use crate::project::files::Files;
use crate::project::snapshot::File;
use crate::project::{LOCAL_LOCK, LOCK};
use crate::wire::{Code, Diagnostic};
use std::collections::BTreeSet;

const MAY_BE_EDITED: &str =
    "had a merge conflict, and is written anew. If someone had edited it by hand, that edit is in the archive";

impl Revision<'_> {
    /// Starts the ledger from whatever the locks still tell.
    pub fn salvage(&mut self) -> Result<(), Failure> {
        let listed = lock::listed(&Files::new(&self.snapshot));
        let mut settled = Vec::new();
        for real in self.snapshot.files_in_conflict() {
            settled.extend(self.settle_conflicts(&real, &listed)?);
        }
        let files = Files::new(&self.snapshot);
        match lock::load(&files) {
            Ok(ledger) => self.ledger = ledger,
            Err(_) => {
                self.ledger = lock::salvage(&listed, &files);
                self.archived.extend([LOCK, LOCAL_LOCK].map(|at| files.real(at)));
            }
        }
        // What bears our label or markers is ours even if it was edited.
        for (ledger, slot_path, record) in records(&listed) {
            let source = ledger.origins.get(&record.id).map(|origin| label::name_of(&origin.path));
            let is_marked = |actual: Actual| {
                matches!(slot_path.1, Slot::Section(_))
                    || source.as_deref().is_some_and(|own| label::source_in(&actual.bytes) == Some(own))
            };
            if !self.ledger.records.contains_key(slot_path)
                && files.actual(&slot_path.0, &slot_path.1).ok().flatten().is_some_and(is_marked)
            {
                self.ledger.add(slot_path.clone(), record.clone());
                self.ledger.keep_origin(&record.id, ledger);
            }
        }
        for (ledger, slot_path, record) in records(&listed).filter(|(_, slot_path, _)| settled.contains(slot_path)) {
            self.ledger.keep_origin(&record.id, ledger);
            self.take(slot_path.clone(), record.clone());
        }
        Ok(())
    }

    /// With the lock lost, a section between our markers is ours, whatever it holds.
    pub fn take_strays(&mut self) {
        let survey = self.survey();
        for (slot_path, record) in survey.strays.iter().cloned() {
            match survey.sources.iter().find(|source| source.id == record.id) {
                Some(source) => self.take_for(source, &record.agent, slot_path),
                None => self.take(slot_path, record),
            }
        }
    }

    /// Keeps one side of a file if the sides differ only in our slots, and gives those slots.
    fn settle_conflicts(&mut self, real: &str, listed: &[Ledger]) -> Result<Vec<SlotPath>, Failure> {
        let ours: Vec<(&Slot, &Record)> = (listed.iter().flat_map(|ledger| ledger.in_file(real)))
            .filter(|(slot, record)| record.by_hand.is_none() && **slot != Slot::Unspecified)
            .collect();
        let Some(file) = self.snapshot.plain_file(real).cloned() else { return Ok(Vec::new()) };
        let sides = markers::sides(text::decode(&file.bytes).unwrap_or_default());
        let slots: BTreeSet<&Slot> = ours.iter().map(|(slot, _)| *slot).collect();
        let held = |side: &Side, slot: &Slot| {
            let actual = match slot {
                Slot::Whole => Actual::of(side.text.clone()),
                _ => Document::open(real, slot, &side.text).ok()?.get(slot).ok()??,
            };
            Some(Actual { language: Language::of(real, slot), ..actual })
        };
        let is_proven = |side: &Side, slot: &Slot| {
            held(side, slot).is_none_or(|actual| ours.iter().any(|own| own.0 == slot && actual.is_as_recorded(own.1)))
        };
        // Git also merges copies with each other, taking one for the other renamed.
        let is_ours_whole = |side: &Side| {
            let actual = held(side, &Slot::Whole);
            let is_any_copy = |actual: Actual| {
                records(listed).any(|(_, (_, slot), own)| *slot == Slot::Whole && actual.is_as_recorded(own))
            };
            actual.is_some_and(is_any_copy) || label::source_in(side.text.as_bytes()).is_some()
        };
        // Both branches' changes to other parts of the file are in either side, so then no hash fits.
        let is_listed_by_both = ours.iter().map(|(_, own)| &own.hash).collect::<BTreeSet<_>>().len() > 1;
        let whole_sides = self.snapshot.git.sides(real).cloned();
        let are_all_ours = |texts: &[String; 3]| {
            texts[..2].iter().all(|text| is_ours_whole(&Side { text: text.clone(), hunks: Vec::new() }))
        };
        let kept = match slots.first() {
            Some(Slot::Whole) if slots.len() == 1 => {
                let is_ours = is_listed_by_both
                    || sides.iter().all(is_ours_whole)
                    || whole_sides.as_ref().is_some_and(are_all_ours);
                is_ours.then(|| sides[0].text.clone())
            }
            None | Some(Slot::Section(_) | Slot::Line(_)) => match side_with_the_prose(&sides, &slots) {
                Some(kept) => Some(sides[kept].text.clone()),
                None => whole_sides.as_ref().and_then(|whole| with_merged_prose(whole, &sides, &slots)),
            },
            Some(_) => side_with_the_settings(real, &sides, whole_sides.as_ref(), &slots, listed)
                .map(|kept| sides[kept].text.clone()),
        };
        let Some(kept) = kept else { return Ok(Vec::new()) };
        // Where git's conflicts cut across our markers, only its whole versions can be read.
        let is_cut = |side: &Side| {
            slots.iter().any(|slot| **slot != Slot::Whole && Document::open(real, slot, &side.text).is_err())
        };
        let sides = match whole_sides.filter(|_| sides.iter().any(is_cut)) {
            Some([ours, theirs, _]) => [ours, theirs].map(|text| Side { text, hunks: Vec::new() }),
            None => sides,
        };
        let differs =
            |slot: &&Slot| held(&sides[0], slot).map(|own| own.bytes) != held(&sides[1], slot).map(|own| own.bytes);
        let differing: Vec<&Slot> = slots.iter().copied().filter(differs).collect();
        if differing.iter().any(|slot| !sides.iter().all(|side| is_proven(side, slot))) {
            self.diagnostics.push(Diagnostic::new(Code::Kept, real, MAY_BE_EDITED));
        }
        self.put_file(real, File { bytes: kept.into(), ..file })?;
        Ok(differing.into_iter().map(|slot| (real.to_owned(), slot.clone())).collect())
    }
}

fn records(listed: &[Ledger]) -> impl Iterator<Item = (&Ledger, &SlotPath, &Record)> {
    listed.iter().flat_map(|ledger| ledger.iter().map(move |(slot_path, record)| (ledger, slot_path, record)))
}

fn comments_around(slots: &BTreeSet<&Slot>) -> Comments {
    if let Some(Slot::Section(id)) = slots.first() { Comments::around(id) } else { Comments::Html }
}

fn is_as_git_wrote_it(whole: &[String; 3], marked: &[Side; 2]) -> bool {
    let known: BTreeSet<&str> = whole.iter().flat_map(|version| version.lines()).collect();
    marked.iter().flat_map(|side| side.text.lines()).all(|line| known.contains(line))
}

/// The file with people's text merged apart from our sections. `None` if that text is in conflict itself, or if
/// someone has typed in the file since git wrote it.
fn with_merged_prose(whole: &[String; 3], marked: &[Side; 2], slots: &BTreeSet<&Slot>) -> Option<String> {
    if !is_as_git_wrote_it(whole, marked) {
        return None;
    }
    let parse = |text: &str| Sections::parse_with(text, comments_around(slots)).ok();
    let versions = [parse(&whole[0])?, parse(&whole[1])?, parse(&whole[2])?];
    let freed = handed_over(&versions);
    let with_freed = |mut sections: Sections| {
        freed.iter().for_each(|id| sections.unwrap(id));
        parse(&sections.render())
    };
    let [Some(ours), Some(theirs), Some(base)] = versions.map(with_freed) else { return None };
    let merged = diffy::merge(&base.outside(), &ours.outside(), &theirs.outside()).ok()?;
    let mut kept = if merged == ours.outside() { ours.clone() } else { parse(&merged)? };
    for sections in [&theirs, &ours] {
        sections.ids().for_each(|id| kept.set(id, sections.get(id).unwrap_or_default()));
    }
    Some(kept.render())
}

/// The sections of the base that either branch has made a person's text, which they then are on both.
fn handed_over([ours, theirs, base]: &[Sections; 3]) -> Vec<String> {
    let before = base.outside();
    let has_freed = |side: &Sections, id: &str| {
        let was_in_section = |line: &str| base.get(id).is_some_and(|body| body.lines().any(|own| own == line));
        side.get(id).is_none() && side.outside().lines().any(|line| !before.contains(line) && was_in_section(line))
    };
    base.ids().filter(|id| has_freed(ours, id) || has_freed(theirs, id)).map(str::to_owned).collect()
}

/// The side to keep in a file with sections. `None` if people's own lines are in conflict.
fn side_with_the_prose(sides: &[Side; 2], slots: &BTreeSet<&Slot>) -> Option<usize> {
    let comments = comments_around(slots);
    // For each conflict: the person's lines, and whether any is ours.
    let sort = |side: &Side| {
        let spans: Vec<_> = Sections::parse_with(&side.text, comments).ok()?.spans().collect();
        let sort_hunk = |hunk: &std::ops::Range<usize>| {
            let (mut at, mut prose, mut has_ours) = (hunk.start, Vec::new(), false);
            for line in side.text[hunk.clone()].split_inclusive('\n') {
                let is_ours = spans.iter().any(|span| span.contains(&at))
                    || slots.contains(&Slot::Line(line.trim_end().to_owned()));
                prose.extend((!is_ours && !line.trim().is_empty()).then(|| line.trim_end().to_owned()));
                (at, has_ours) = (at + line.len(), has_ours || is_ours);
            }
            (prose, has_ours)
        };
        Some(side.hunks.iter().map(sort_hunk).collect::<Vec<_>>())
    };
    let sorted = [sort(&sides[0])?, sort(&sides[1])?];
    (0..2).find(|kept| {
        let mut pairs = sorted[*kept].iter().zip(&sorted[1 - kept]);
        pairs.all(|((prose, _), (other, has_ours))| prose == other || (other.is_empty() && *has_ours))
    })
}

/// The side to keep in a file of settings: either if they differ only in our slots, or else the one of the only branch
/// on which a person has changed the file.
fn side_with_the_settings(
    real: &str,
    sides: &[Side; 2],
    whole: Option<&[String; 3]>,
    slots: &BTreeSet<&Slot>,
    listed: &[Ledger],
) -> Option<usize> {
    let created = listed.iter().flat_map(|ledger| &ledger.created).filter(|(own, _)| own == real);
    let created: Vec<&Key> = created.map(|(_, key)| key).collect::<BTreeSet<_>>().into_iter().collect();
    let parts: Vec<&Slot> = slots.iter().copied().filter(|slot| **slot != Slot::Whole).collect();
    let rest =
        |text: &str| Language::Data(Data::of(real)).hash(document::without(real, text, &parts, &created)?.as_bytes());
    let are_alike = |one: &str, other: &str| rest(one).is_some_and(|own| Some(own) == rest(other));
    if are_alike(&sides[0].text, &sides[1].text) {
        return Some(0);
    }
    let whole = whole.filter(|whole| is_as_git_wrote_it(whole, sides))?;
    (0..2).find(|kept| are_alike(&whole[1 - kept], &whole[2]) && are_alike(&sides[*kept].text, &whole[*kept]))
}
