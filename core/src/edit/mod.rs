//! Editors that change one slot of a file and leave every other byte as it was.

pub mod claim;
mod comma_list;
pub mod data;
mod data_file;
pub mod document;
pub mod excerpt;
pub(crate) mod fence;
pub mod frontmatter;
mod items;
pub mod json;
pub mod label;
mod lines;
pub mod markdown;
pub mod meaning;
pub mod merge;
pub mod mirror;
pub mod section;
pub(crate) mod splice;
pub mod toml;
pub mod yaml;

use serde_json::{Map, Value};

/// Bounds every recursion, so that no input can overflow the stack.
const MAX_DEPTH: usize = 64;
const TOO_DEEP: &str = "nested more than 64 levels deep";

/// A name in an object or table, and its new value. No value removes it.
pub type Member<'a> = (&'a str, Option<&'a Value>);

/// `value` inside one object for each part of `key`.
fn nest(key: &[&str], value: Value) -> Value {
    key.iter().rev().fold(value, |inner, name| Value::Object(Map::from_iter([(name.to_string(), inner)])))
}

/// Gives the offset of a key, and of positions below it, in a file that has been parsed once.
#[cfg(feature = "inspect")]
pub type Locator = Box<dyn Fn(&[&str], &[usize]) -> Option<usize>>;
