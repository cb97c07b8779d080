//! Finds the copies that hold text which would stand nowhere in the project after the run.

use crate::agents::SIDECAR;
use crate::base::{hash, path, text};
use crate::edit::claim::{SUPPORT_FOLDER, Slot, SlotPath};
use crate::edit::label;
use crate::edit::meaning::gist;
use crate::kinds::links::imports;
use crate::kinds::source::Source;
use crate::kinds::survey::Survey;
use crate::kinds::{Definition, instructions, rule};
use crate::lock::{Ledger, Origin};
use crate::project::config::Config;
use crate::project::files::Files;
use crate::reconcile::Finding;
use crate::wire::Kind;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct LastCopies {
    pub files: BTreeSet<String>,
    /// The records of the copies whose sources are gone, by which `--restore` finds them in the archive.
    pub orphans: Ledger,
}

pub fn find(
    files: &Files,
    config: &Config,
    ledger: &Ledger,
    survey: &Survey,
    findings: &BTreeMap<SlotPath, Finding>,
) -> LastCopies {
    let mut found = LastCopies::default();
    let mut replaced: BTreeMap<&str, Vec<(&SlotPath, &Finding)>> = BTreeMap::new();
    for (slot_path, finding) in findings.iter().filter(|(_, finding)| finding.verdict.writes()) {
        let is_only_ours = matches!(slot_path.1, Slot::Line(_))
            || matches!(&slot_path.1, Slot::Section(id) if rule::package::is_root_line(id))
            || (path::is_within(SUPPORT_FOLDER, &slot_path.0) && slot_path.1 == Slot::Whole)
            || (slot_path.0.ends_with(SIDECAR) && finding.record.folder.is_none());
        if let Some(old) = ledger.get(&slot_path.0, &slot_path.1).filter(|old| !old.expendable && !is_only_ours) {
            match imports::file_in(&slot_path.1) {
                Some(file) => {
                    found.files.extend(outlives_import(files, slot_path, file, finding).then(|| slot_path.0.clone()))
                }
                None => replaced.entry(&old.id).or_default().push((slot_path, finding)),
            }
        }
    }
    if replaced.is_empty() {
        return found;
    }
    let live: BTreeMap<&str, &Source> = survey.sources.iter().map(|source| (source.id.as_str(), source)).collect();
    let hashes: BTreeSet<&str> =
        survey.sources.iter().flat_map(|own| [&own.hash.portable[..], &own.hash.raw]).collect();
    for (id, mut copies) in replaced {
        let Some(origin) = ledger.origins.get(id).filter(|origin| !hashes.contains(origin.hash.as_str())) else {
            continue;
        };
        match live.get(id) {
            Some(source) if source.has_hash(&origin.hash) => {}
            Some(source) => {
                copies.sort_by_key(|((_, slot), _)| *slot != Slot::Whole);
                found.files.extend(with_lost_lines(files, source, &copies));
            }
            None if survey.set_aside.contains(id) => {}
            // Whoever keeps the set has withdrawn it, so no one is advised to restore it.
            None if origin.is_standard() => found.files.extend(copies.iter().map(|((real, _), _)| real.clone())),
            None if is_still_there(id, origin, files, config) => {}
            None if Kind::Instructions.is_kind_of(id) && has_joined_others(files, survey, &copies) => {}
            None => {
                found.orphans.origins.insert(id.to_owned(), origin.clone());
                for (slot_path, _) in copies {
                    found.files.insert(slot_path.0.clone());
                    found.orphans.records.extend(
                        ledger.get(&slot_path.0, &slot_path.1).map(|old| (slot_path.clone(), vec![old.clone()])),
                    );
                }
            }
        }
    }
    found
}

/// Whether the section with the text of an imported file has lines that neither will have.
fn outlives_import(files: &Files, (real, slot): &SlotPath, file: &str, finding: &Finding) -> bool {
    let mut kept = files.snapshot.file(file).ok().flatten().map(|own| lines(&own.bytes)).unwrap_or_default();
    kept.extend(finding.claim.into_iter().flat_map(|claim| lines(&claim.bytes)));
    let actual = files.actual(real, slot).ok().flatten().filter(|own| label::source_in(&own.bytes).is_some());
    actual.is_some_and(|own| !lines(&own.bytes).is_subset(&kept))
}

/// Whether the source is only no longer taken for one.
fn is_still_there(id: &str, origin: &Origin, files: &Files, config: &Config) -> bool {
    let main = origin.main_file(id);
    let Ok(Some(file)) = files.snapshot.file(&main) else { return false };
    let prose = || instructions::written_at(files.snapshot, &main, &[]);
    config.excludes_path(&origin.path)
        || hash::matches(&origin.hash, &file.bytes)
        || (Kind::Skill.is_kind_of(id) && !files.is_redirected(&origin.path, &main))
        || (Kind::Instructions.is_kind_of(id)
            && prose().is_some_and(|own| hash::matches(&origin.hash, own.text.as_bytes())))
}

/// Whether all the text of instructions now stands in another source of instructions.
fn has_joined_others(files: &Files, survey: &Survey, copies: &[(&SlotPath, &Finding)]) -> bool {
    let sections = copies.iter().filter(|((_, slot), _)| matches!(slot, Slot::Section(_) | Slot::SectionInKey(..)));
    let mut texts = sections.filter_map(|((real, slot), _)| Some(lines(&files.actual(real, slot).ok()??.bytes)));
    let others = survey.sources.iter().filter(|own| own.kind == Kind::Instructions && !own.is_private);
    let others: Vec<_> = others.map(|own| lines(own.prose().as_bytes())).collect();
    texts.any(|text| !text.is_empty() && others.iter().any(|other| text.is_subset(other)))
}

fn lines(bytes: &[u8]) -> BTreeSet<String> {
    match text::decode_clean(bytes) {
        Ok(text) => label::strip(&text).lines().map(gist).filter(|line| !line.is_empty()).collect(),
        Err(_) => [hash::raw(bytes)].into(),
    }
}

/// As few of a changed source's copies as hold all that it no longer says.
fn with_lost_lines(files: &Files, source: &Source, copies: &[(&SlotPath, &Finding)]) -> Vec<String> {
    let mut kept = BTreeSet::new();
    kept.extend(
        files
            .snapshot
            .source_file(&source.main_file(&source.real))
            .ok()
            .flatten()
            .into_iter()
            .flat_map(|own| lines(&own.bytes)),
    );
    if let Ok(Definition::Skill(skill)) = &source.content {
        kept.extend(skill.files.values().flat_map(|file| lines(&file.bytes)));
    }
    kept.extend(copies.iter().filter_map(|(_, finding)| finding.claim).flat_map(|claim| lines(&claim.bytes)));
    let mut holders = Vec::new();
    for ((real, slot), finding) in copies {
        let Ok(Some(actual)) = files.actual(real, slot) else { continue };
        // A setting is one line, which any addition changes.
        let only_grew = actual
            .value
            .as_ref()
            .zip(finding.claim.and_then(|claim| claim.value.as_ref()))
            .is_some_and(|(old, new)| is_part_of(old, new));
        let before = kept.len();
        kept.extend(lines(&actual.bytes).into_iter().filter(|_| !only_grew));
        holders.extend((kept.len() > before).then(|| real.clone()));
    }
    holders
}

fn is_part_of(old: &serde_json::Value, new: &serde_json::Value) -> bool {
    match (old.as_object(), old.as_array().zip(new.as_array())) {
        (Some(fields), _) => fields.iter().all(|(key, own)| new.get(key).is_some_and(|new| is_part_of(own, new))),
        (_, Some((old, new))) => old.iter().all(|own| new.contains(own)),
        _ => old == new,
    }
}
