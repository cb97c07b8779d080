//! Claims that no lock records: those of lore, the workspace and `init`. Their files are all ones that people write in.

use super::operations::Operations;
use super::{Verdict, judge};
use crate::base::diagnostic::{Failure, InFile};
use crate::base::text;
use crate::edit::claim::{Claim, Slot};
use crate::edit::document::{Actual, Document};

impl Operations<'_> {
    /// Judges a claim against what the earlier operations leave, and adds the write that the verdict calls for.
    pub fn settle(&mut self, claim: &Claim) -> Result<Verdict, Failure> {
        let Claim { path, slot, .. } = claim;
        let real = self.own_path(path)?;
        let present = self.present(&real);
        let (actual, document) = if *slot == Slot::Whole {
            (present.map(Actual::of), None)
        } else {
            let saved = text::decode(present.as_deref().unwrap_or_default()).in_file(path)?;
            let mut document = Document::open(path, slot, saved).in_file(path)?;
            (document.get(slot).in_file(path)?, Some(document))
        };
        let verdict = judge(Some(claim), None, actual.as_ref());
        if verdict.writes() {
            let edited = document.map(|mut own| own.put(slot, Some(claim)).and_then(|()| own.finish(&[])));
            let contents = edited.transpose().in_file(path)?.map_or_else(|| claim.bytes.clone(), Into::into);
            self.write(&real, contents, None, true)?;
        }
        Ok(verdict)
    }

    /// Empties a claim's slot, and removes a file that the claim alone has made. If the slot holds anything else, the
    /// file is first copied into `keep_in`, and the copy's path is given.
    #[cfg(feature = "services")]
    pub fn withdraw(&mut self, claim: &Claim, keep_in: &str) -> Result<Option<String>, Failure> {
        use crate::base::{hash, path};
        let Claim { path, slot, .. } = claim;
        let real = self.own_path(path)?;
        let Some(file) = self.snapshot.plain_file(&real) else { return Ok(None) };
        let saved = text::decode(&file.bytes).in_file(path)?;
        let edit = |text: &str, claim: Option<&Claim>| {
            let mut document = Document::open(path, slot, text)?;
            document.put(slot, claim).and_then(|()| document.finish(&[]))
        };
        if real == *path && text::clean(saved) == edit(claim.seed, Some(claim)).in_file(path)? {
            self.delete(&real)?;
            let folder = Some(path::parent(&real)).filter(|folder| !folder.is_empty());
            self.list.extend(folder.map(|folder| crate::wire::Operation::Prune { path: folder.to_owned() }));
            return Ok(None);
        }
        let rest = edit(saved, None).in_file(path)?;
        let actual = Document::open(path, slot, saved).and_then(|mut own| own.get(slot)).in_file(path)?;
        let mut kept = None;
        if actual.is_some_and(|own| own.commented || own.bytes != claim.bytes) {
            let copy = self.own_path(&format!("{keep_in}/{}/{path}", &hash::raw(&file.bytes)[..12]))?;
            self.write(&copy, file.bytes.clone(), Some(file.mode), true)?;
            kept = Some(copy);
        }
        self.write(&real, rest.into(), None, true).map(|()| kept)
    }
}
