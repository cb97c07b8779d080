//! The formats with keys, behind one set of edits.
//!
//! A key that starts with `list[field]` treats a top-level list of TOML or YAML as a map: its next part is the value of `field` in one
//! element.

#[cfg(test)]
mod tests;

use super::document::wrong_type;
use super::{Member, json, toml, yaml};
use crate::base::text::SyntaxError;
use serde_json::{Map, Value};
use std::collections::BTreeSet;

const ONLY_LISTS: &str = "only its lists can be edited";

type Object = Map<String, Value>;
/// An index, or none to append, and a value, or none to remove.
pub(super) type ItemChange<'a> = (Option<usize>, Option<&'a Value>);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Data {
    Json,
    Toml,
    /// Only its top-level lists can be edited.
    Yaml,
}

impl Data {
    pub fn of(path: &str) -> Self {
        match path.rsplit_once('.') {
            Some((_, "toml")) => Self::Toml,
            Some((_, "yml" | "yaml" | "roomodes")) => Self::Yaml,
            _ => Self::Json,
        }
    }

    pub fn parse(self, text: &str) -> Result<Map<String, Value>, SyntaxError> {
        match self {
            Self::Json => json::parse(text),
            Self::Toml => toml::parse(text),
            Self::Yaml => yaml::parse(text),
        }
    }

    pub fn set(self, text: &str, key: &[&str], value: &Value) -> Result<String, SyntaxError> {
        match self {
            _ if is_in_named_list(key) => self.edit_element(text, key, Some(value)),
            Self::Json => json::set(text, key, value),
            Self::Toml => toml::set(text, key, value),
            Self::Yaml => Err(SyntaxError::at(text, 0, ONLY_LISTS)),
        }
    }

    pub fn remove(self, text: &str, key: &[&str]) -> Result<String, SyntaxError> {
        match self {
            _ if is_in_named_list(key) => self.edit_element(text, key, None),
            Self::Json => json::remove(text, &plain(key)),
            Self::Toml => toml::remove(text, &plain(key)),
            Self::Yaml => yaml::list::remove_list(text, &plain(key).concat()),
        }
    }

    /// Replaces an element of the list at `key`, or with no index appends one.
    pub fn set_item(
        self,
        text: &str,
        key: &[&str],
        index: Option<usize>,
        value: &Value,
    ) -> Result<String, SyntaxError> {
        match self {
            Self::Json => json::set_item(text, key, index, value),
            Self::Toml | Self::Yaml => self.change_items(text, key, &[(index, Some(value))]),
        }
    }

    pub fn remove_item(self, text: &str, key: &[&str], index: usize) -> Result<String, SyntaxError> {
        match self {
            Self::Json => json::remove_item(text, key, index),
            Self::Toml | Self::Yaml => self.change_items(text, key, &[(Some(index), None)]),
        }
    }

    /// Fails if the list is spelled in a way that cannot be added to, so that this is known before a run writes.
    pub fn check_appendable(self, text: &str, key: &[&str]) -> Result<(), SyntaxError> {
        let element = super::nest(&["name"], "a".into());
        if self == Self::Json { Ok(()) } else { self.set_item(text, &plain(key), None, &element).map(drop) }
    }

    pub(super) fn change_members(self, text: &str, parent: &[&str], changes: &[Member]) -> Result<String, SyntaxError> {
        match (self, parent) {
            (Self::Toml | Self::Yaml, [list]) if named_list(list).is_some() => {
                let root = self.parse(text)?;
                let locate = |name| element(&root, list, name).map(|(index, _)| index);
                self.change_items(
                    text,
                    &plain(parent),
                    &changes.iter().map(|(name, value)| (locate(name), *value)).collect::<Vec<_>>(),
                )
            }
            (Self::Toml, [list, name]) if named_list(list).is_some() => {
                let index = element(&self.parse(text)?, list, name).map(|(index, _)| index);
                toml::list::replace_values(text, plain(parent)[0], index, changes)
            }
            (Self::Json, _) => json::change_members(text, parent, changes),
            (Self::Toml, _) => toml::change_members(text, parent, changes),
            (Self::Yaml, _) => Err(SyntaxError::at(text, 0, ONLY_LISTS)),
        }
    }

    pub(super) fn change_items(self, text: &str, key: &[&str], changes: &[ItemChange]) -> Result<String, SyntaxError> {
        // From the last element to the first, so that no index moves.
        let (mut descending, list) = (changes.to_vec(), key.concat());
        descending.retain(|change| *change != (None, None));
        descending.sort_by_key(|(index, _)| std::cmp::Reverse(*index));
        match self {
            Self::Json => json::change_items(text, key, changes),
            _ if descending.is_empty() => Ok(text.to_owned()),
            Self::Toml => toml::list::splice(text, &list, &descending),
            Self::Yaml => yaml::list::splice(text, &list, &descending),
        }
    }

    /// The names in an object whose replacement would take a person's comment with it.
    pub(super) fn commented_in(self, text: &str, container: &[&str]) -> BTreeSet<String> {
        match self {
            Self::Json => json::commented_in(text, container),
            Self::Toml => toml::commented_in(text, container),
            Self::Yaml => {
                let keys = self.parse(text).unwrap_or_default().into_iter().map(|(key, _)| key);
                keys.filter(|key| yaml::list::head_has_comment(text, key)).collect()
            }
        }
    }

    /// The same for the elements of a list: their names if it has them, and otherwise their positions.
    pub(super) fn commented_elements(self, text: &str, key: &[&str], elements: &[Value]) -> BTreeSet<String> {
        let list = plain(key).concat();
        let have_comments = match self {
            Self::Json => return json::commented_in(text, key),
            Self::Toml => toml::list::comments_in(text, &list, elements.len()),
            Self::Yaml => yaml::list::comments_in(text, &list, elements),
        };
        let field = key.first().and_then(|first| named_list(first)).map(|(_, field)| field);
        let name =
            |at: usize| field.and_then(|field| elements[at].get(field)?.as_str()).map_or(at.to_string(), str::to_owned);
        (0..elements.len()).filter(|at| have_comments.get(*at) == Some(&true)).map(name).collect()
    }

    /// Sets or removes an element of a named list, or a key inside one.
    fn edit_element(self, text: &str, key: &[&str], value: Option<&Value>) -> Result<String, SyntaxError> {
        let (root, list) = (self.parse(text)?, plain(&key[..1]));
        let has_comment = |index: usize| {
            let elements = root.get(list[0]).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
            self.commented_elements(text, &list, elements).contains(&index.to_string())
        };
        match (element(&root, key[0], key[1]), &key[2..], value) {
            (found, [], Some(value)) => self.set_item(text, &list, found.map(|(index, _)| index), value),
            (Some((index, _)), [], None) => self.remove_item(text, &list, index),
            (Some((index, old)), inner, _) if !has_comment(index) => {
                let old = json::pretty(old);
                let new = value.map_or_else(|| json::remove(&old, inner), |value| json::set(&old, inner, value))?;
                self.set_item(text, &list, Some(index), &json::parse(&new)?.into())
            }
            (Some(_), ..) => {
                Err(SyntaxError::at(text, 0, "an entry with a comment cannot be rewritten; edit it by hand"))
            }
            (None, ..) => Ok(text.to_owned()),
        }
    }
}

/// The list and the field in `list[field]`.
pub fn named_list(part: &str) -> Option<(&str, &str)> {
    part.strip_suffix(']')?.split_once('[')
}

fn is_in_named_list(key: &[&str]) -> bool {
    key.len() > 1 && named_list(key[0]).is_some()
}

/// The key as the file spells it.
pub(super) fn plain<'a>(key: &[&'a str]) -> Vec<&'a str> {
    let first = key.first().map(|first| named_list(first).map_or(*first, |(list, _)| list));
    first.into_iter().chain(key.iter().skip(1).copied()).collect()
}

fn element<'a>(root: &'a Map<String, Value>, first: &str, name: &str) -> Option<(usize, &'a Value)> {
    let (list, field) = named_list(first)?;
    root.get(list)?.as_array()?.iter().enumerate().find(|(_, own)| own.get(field).is_some_and(|own| own == name))
}

/// Each element of the list `list[field]`, with its name.
pub fn named_elements<'a>(
    root: &'a Map<String, Value>,
    text: &str,
    first: &str,
) -> Result<Vec<(&'a str, &'a Object)>, SyntaxError> {
    let (list, field) = named_list(first).unwrap_or((first, "name"));
    let misshapen =
        || wrong_type(text, &[list.to_owned()], &format!("a list of entries that each have their own `{field}`"));
    let Some(elements) = root.get(list).filter(|elements| !elements.is_null()) else { return Ok(Vec::new()) };
    let mut named: Vec<(&str, _)> = Vec::new();
    for own in elements.as_array().ok_or_else(misshapen)? {
        let name = own.get(field).and_then(Value::as_str).filter(|name| named.iter().all(|other| other.0 != *name));
        named.push(name.zip(own.as_object()).ok_or_else(misshapen)?);
    }
    Ok(named)
}

pub fn borrowed(key: &[String]) -> Vec<&str> {
    key.iter().map(String::as_str).collect()
}

pub fn lookup<'a>(root: &'a Map<String, Value>, key: &[String]) -> Option<&'a Value> {
    let (first, rest) = key.split_first()?;
    let (start, rest) = match (named_list(first), rest) {
        (None, _) => (root.get(first)?, rest),
        (Some((list, _)), []) => (root.get(list)?, rest),
        (Some(_), [name, rest @ ..]) => (element(root, first, name)?.1, rest),
    };
    rest.iter().try_fold(start, |value, name| value.get(name))
}

/// `root` with one element of its top-level list replaced, appended or removed: what an edit must read back as.
pub(super) fn spliced(
    mut root: Map<String, Value>,
    list: &str,
    index: Option<usize>,
    value: Option<&Value>,
) -> Map<String, Value> {
    let mut elements = root.get_mut(list).and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default();
    let range = index.filter(|at| *at < elements.len()).map_or(elements.len()..elements.len(), |at| at..at + 1);
    elements.splice(range, value.cloned());
    root.insert(list.to_owned(), elements.into());
    without_empty_list(root, list)
}

/// A list with no elements may be spelled as a key with no value, or not at all.
pub(super) fn without_empty_list(mut root: Map<String, Value>, list: &str) -> Map<String, Value> {
    root.retain(|key, value| key != list || !(value.is_null() || value.as_array().is_some_and(Vec::is_empty)));
    root
}
