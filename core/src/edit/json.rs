//! JSON with comments and trailing commas, edited in place.

mod batch;
mod print;
mod syntax;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::{lines, nest, splice};
use crate::base::text::SyntaxError;
pub use batch::{change_items, change_members};
use print::Layout;
use syntax::{Container, Node};

const NOT_AN_OBJECT: &str = "expected an object here";
const NOT_AN_ARRAY: &str = "expected an array here";

/// Text that holds no value is an empty object. A repeated key keeps its first place and its last value.
pub fn parse(text: &str) -> Result<Map<String, Value>, SyntaxError> {
    Ok(match syntax::parse(text)?.root.map(Node::into_value) {
        Some(Value::Object(map)) => map,
        _ => Map::new(),
    })
}

/// The bytes of JavaScript's `JSON.stringify(value, null, 2)`, and a newline.
pub fn pretty(value: &Value) -> String {
    print::value(value, Some(Layout { eol: "\n", indent: "", unit: "  " })) + "\n"
}

/// Sets the value at `key`, creating the objects above it.
pub fn set(text: &str, key: &[&str], value: &Value) -> Result<String, SyntaxError> {
    let Some(root) = syntax::parse(text)?.root else { return first_value(text, &nest(key, value.clone())) };
    let editor = Editor::new(text, &root);
    match root.descend(key) {
        (node, []) if !key.is_empty() || value.is_object() => {
            Ok(splice::apply(text, vec![editor.replacement(node, value)]))
        }
        (node, missing) => editor.add_member(node, missing, value.clone()),
    }
}

/// Removes `key`, however often it is repeated. Its parents and the comments beside it stay.
pub fn remove(text: &str, key: &[&str]) -> Result<String, SyntaxError> {
    key.split_last().map_or_else(|| Ok(text.to_owned()), |(name, parent)| change_members(text, parent, &[(name, None)]))
}

/// Replaces an element of the array at `key`. Without an index it appends, creating the array if need be.
pub fn set_item(text: &str, key: &[&str], index: Option<usize>, value: &Value) -> Result<String, SyntaxError> {
    change_items(text, key, &[(index, Some(value))])
}

/// Removes an element of the array at `key`, if there is one. The array stays.
pub fn remove_item(text: &str, key: &[&str], index: usize) -> Result<String, SyntaxError> {
    change_items(text, key, &[(Some(index), None)])
}

pub fn has_comment(text: &str) -> bool {
    syntax::parse(text).is_ok_and(|tree| tree.has_comment_in(&(0..text.len())))
}

/// The names in an object, or positions in an array, that have text which their value does not show: a comment, or a
/// repeat of the key.
pub fn commented_in(text: &str, key: &[&str]) -> BTreeSet<String> {
    let Ok(tree) = syntax::parse(text) else { return BTreeSet::new() };
    let Some(container) = tree.find(key).and_then(|node| node.object().or(node.array())) else {
        return BTreeSet::new();
    };
    let mut seen = BTreeSet::new();
    let named = container.list.items.iter().enumerate().filter_map(|(index, item)| {
        let name = container.names.get(index);
        let is_repeat = name.is_some_and(|name| !seen.insert(name));
        (is_repeat || tree.has_comment_in(&item.span)).then(|| name.cloned().unwrap_or_else(|| index.to_string()))
    });
    named.collect()
}

/// Puts `root` in a text that holds at most comments.
fn first_value(text: &str, root: &Value) -> Result<String, SyntaxError> {
    if !root.is_object() {
        return Err(SyntaxError::at(text, 0, NOT_AN_OBJECT));
    }
    let (bom, comments) = lines::split_bom(text);
    let eol = lines::ending(text);
    let gap = if comments.is_empty() || comments.ends_with('\n') { "" } else { eol };
    Ok([bom, comments, gap, &pretty(root).replace('\n', eol)].concat())
}

/// Writes values in the style of the file.
struct Editor<'a> {
    text: &'a str,
    eol: &'a str,
    /// One level of indentation; `None` in a file that is written on one line.
    unit: Option<&'a str>,
}

impl<'a> Editor<'a> {
    fn new(text: &'a str, root: &Node) -> Self {
        let items = root.object().map_or(&[][..], |object| &object.list.items);
        let is_one_line = !items.is_empty() && !text[root.span.clone()].contains('\n');
        let indent = items.last().map(|item| lines::indentation(text, item.span.start));
        Self {
            text,
            eol: lines::ending(text),
            unit: (!is_one_line).then(|| indent.filter(|indent| !indent.is_empty()).unwrap_or("  ")),
        }
    }

    fn print(&self, value: &Value, indent: Option<&str>) -> String {
        print::value(value, indent.zip(self.unit).map(|(indent, unit)| Layout { eol: self.eol, indent, unit }))
    }

    fn replacement(&self, node: &Node, value: &Value) -> splice::Edit {
        (node.span.clone(), self.print(value, self.unit.map(|_| lines::indentation(self.text, node.span.start))))
    }

    fn append(&self, container: &Container, labelled: &[(String, &Value)]) -> String {
        container.list.append(self.text, self.unit, &|indent| {
            labelled.iter().map(|(label, value)| label.clone() + &self.print(value, indent)).collect()
        })
    }

    fn add_member(&self, parent: &Node, key: &[&str], value: Value) -> Result<String, SyntaxError> {
        let Some((object, (name, below))) = parent.object().zip(key.split_first()) else {
            return Err(SyntaxError::at(self.text, parent.span.start, NOT_AN_OBJECT));
        };
        Ok(self.append(object, &[(print::label(name), &nest(below, value))]))
    }
}

/// Tells where the value at a key starts. The positions lead on into its list, and from there into a group's `hooks`.
#[cfg(feature = "inspect")]
pub fn locator(text: &str) -> Option<super::Locator> {
    let tree = syntax::parse(text).ok()?;
    Some(Box::new(move |key, positions| {
        let element =
            positions.iter().try_fold(tree.find(key)?, |node, at| node.descend(&["hooks"]).0.array()?.values.get(*at));
        Some(element?.span.start)
    }))
}
