//! Keeps what files parse to, where several scans of several passes read them.

use crate::base::Fields;
use crate::base::text::SyntaxError;
use crate::edit::data::Data;
use bytes::Bytes;
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// By path, with what it was parsed from.
type Kept<Saved, Result> = Rc<RefCell<BTreeMap<String, (Saved, Result)>>>;

#[derive(Clone, Default)]
pub struct Parsed {
    settings: Kept<String, Fields>,
    code: Kept<Bytes, Rc<dyn Any>>,
}

impl Parsed {
    /// Codex's settings hold every rule.
    pub fn settings(&self, path: &str, text: &str) -> Result<Fields, SyntaxError> {
        if let Some((_, root)) = self.settings.borrow().get(path).filter(|(earlier, _)| earlier == text) {
            return Ok(root.clone());
        }
        let root = Data::of(path).parse(text)?;
        self.settings.borrow_mut().insert(path.to_owned(), (text.to_owned(), root.clone()));
        Ok(root)
    }

    /// Every hook of a project may import the same files.
    pub fn code<T: 'static>(&self, path: &str, bytes: &Bytes, parse: impl FnOnce() -> T) -> Rc<T> {
        let is_same = |earlier: &Bytes| std::ptr::eq(&earlier[..], &bytes[..]);
        let kept = self.code.borrow().get(path).filter(|(earlier, _)| is_same(earlier)).map(|(_, own)| own.clone());
        kept.and_then(|own| own.downcast().ok()).unwrap_or_else(|| {
            let parsed = Rc::new(parse());
            self.code.borrow_mut().insert(path.to_owned(), (bytes.clone(), parsed.clone()));
            parsed
        })
    }
}
