//! A JSON, TOML or YAML file as a set of slots. Edits are only noted, and applied container by container at the end.

use super::Member;
use super::claim::{Key, Slot};
use super::data::{Data, borrowed, lookup, named_list, plain};
use super::document::{Actual, wrong_type};
use super::items::Items;
use super::section::Sections;
use crate::base::hash;
use crate::base::text::SyntaxError;
use serde_json::{Map, Value};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

/// For each container, names or tags and their new values. No value removes.
type Edits = BTreeMap<Key, Vec<(String, Option<Value>)>>;

pub struct DataFile {
    format: Data,
    text: String,
    root: Map<String, Value>,
    strings: BTreeMap<Key, Sections>,
    lists: BTreeMap<Key, Items>,
    commented: BTreeMap<Key, BTreeSet<String>>,
    /// The lists that are known to take another element.
    appendable: BTreeSet<Key>,
    member_edits: Edits,
    item_edits: Edits,
}

impl DataFile {
    /// `root` is what `text` parses to.
    pub fn new(format: Data, text: &str, root: Map<String, Value>) -> Self {
        let (strings, lists, commented, appendable, member_edits, item_edits) = Default::default();
        Self { format, text: text.to_owned(), root, strings, lists, commented, appendable, member_edits, item_edits }
    }

    pub fn get(&mut self, slot: &Slot) -> Result<Option<Actual>, SyntaxError> {
        self.check_containers(slot)?;
        let found = match slot {
            Slot::Key(key) => {
                key.split_last().and_then(|(name, parent)| Some((parent, name.clone(), lookup(&self.root, key)?)))
            }
            Slot::Item(key, tag) => {
                let list = lookup(&self.root, key);
                let index = self.lists.entry(key.clone()).or_insert_with(|| Items::of(list)).find(tag);
                index.and_then(|index| Some((&key[..], index.to_string(), list?.get(index)?)))
            }
            Slot::SectionInKey(key, id) => {
                return Ok(self.sections_in(key)?.get(id).map(|body| Actual::of(body.to_owned())));
            }
            _ => None,
        };
        if let (None, Some(list)) = (&found, list_of(slot))
            && self.appendable.insert(list.to_vec())
            && let Err(problem) = self.format.check_appendable(&self.text, &borrowed(list))
        {
            self.appendable.remove(list);
            return Err(problem);
        }
        Ok(found.map(|(container, name, value)| {
            let find_comments = || match lookup(&self.root, container) {
                Some(Value::Array(elements)) => {
                    self.format.commented_elements(&self.text, &borrowed(container), elements)
                }
                _ => self.format.commented_in(&self.text, &borrowed(container)),
            };
            let commented = !value.is_string()
                && self.commented.entry(container.to_vec()).or_insert_with(find_comments).contains(&name);
            Actual { bytes: hash::canonical(value).into(), value: Some(value.clone()), commented, language: None }
        }))
    }

    pub fn missing_containers(&self, slot: &Slot) -> Vec<Key> {
        containers(slot).filter(|key| lookup(&self.root, key).is_none()).map(<[String]>::to_vec).collect()
    }

    pub fn put_member(&mut self, key: &[String], value: Option<Value>) {
        if let Some((name, parent)) = key.split_last() {
            self.member_edits.entry(parent.to_vec()).or_default().push((name.clone(), value));
        }
    }

    pub fn put_item(&mut self, key: &Key, tag: &str, value: Option<Value>) {
        self.item_edits.entry(key.clone()).or_default().push((tag.to_owned(), value));
    }

    pub fn sections_in(&mut self, key: &Key) -> Result<&mut Sections, SyntaxError> {
        Ok(match self.strings.entry(key.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Sections::parse(string_at(&self.root, key))?),
        })
    }

    pub fn finish(self, created: &[&Key]) -> Result<String, SyntaxError> {
        let Self { format, mut text, root, .. } = self;
        for (parent, edits) in &self.member_edits {
            let changes: Vec<Member> = edits.iter().map(|(name, value)| (name.as_str(), value.as_ref())).collect();
            text = format.change_members(&text, &borrowed(parent), &changes)?;
        }
        for (key, edits) in &self.item_edits {
            let items = Items::of(lookup(&format.parse(&text)?, key));
            let changes: Vec<_> = edits.iter().map(|(tag, value)| (items.find(tag), value.as_ref())).collect();
            text = format.change_items(&text, &borrowed(key), &changes)?;
        }
        for (key, sections) in &self.strings {
            let rendered = sections.render();
            if string_at(&root, key) != rendered {
                text = format.set(&text, &borrowed(key), &rendered.into())?;
            }
        }
        for key in created.iter().rev() {
            let spelled = plain(&borrowed(key));
            let Some((name, parent)) = spelled.split_last() else { continue };
            let is_empty = lookup(&format.parse(&text)?, key).is_some_and(is_empty);
            if is_empty && !format.commented_in(&text, parent).contains(*name) {
                text = format.remove(&text, &borrowed(key))?;
            }
        }
        Ok(text)
    }

    fn check_containers(&self, slot: &Slot) -> Result<(), SyntaxError> {
        for key in containers(slot) {
            let (expected, fits): (_, fn(&Value) -> bool) = match slot {
                _ if list_of(slot) == Some(key) => ("a list", Value::is_array),
                Slot::SectionInKey(own, _) if own == key => ("a string", Value::is_string),
                _ => ("an object", Value::is_object),
            };
            // In YAML, a key with no value is how an empty list is left.
            let is_set = |value: &&Value| self.format != Data::Yaml || !value.is_null();
            if lookup(&self.root, key).filter(is_set).is_some_and(|value| !fits(value)) {
                return Err(wrong_type(&self.text, key, expected));
            }
        }
        Ok(())
    }
}

/// The objects and lists that have to exist for a slot to be set, outermost first.
pub fn containers(slot: &Slot) -> impl Iterator<Item = &[String]> {
    let innermost: &[String] = match slot {
        Slot::Key(key) => &key[..key.len().saturating_sub(1)],
        Slot::Item(key, _) | Slot::SectionInKey(key, _) => key,
        _ => &[],
    };
    (1..=innermost.len()).map(move |length| &innermost[..length])
}

/// The list that a slot is an element of.
fn list_of(slot: &Slot) -> Option<&[String]> {
    match slot {
        Slot::Item(key, _) => Some(key),
        Slot::Key(key) => key.get(..1).filter(|first| named_list(&first[0]).is_some()),
        _ => None,
    }
}

fn string_at<'a>(root: &'a Map<String, Value>, key: &[String]) -> &'a str {
    lookup(root, key).and_then(Value::as_str).unwrap_or("")
}

fn is_empty(value: &Value) -> bool {
    value.as_object().is_some_and(Map::is_empty)
        || value.as_array().is_some_and(Vec::is_empty)
        || value == ""
        || value.is_null()
}
