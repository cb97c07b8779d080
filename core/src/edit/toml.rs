//! TOML, edited in place. `toml_edit` only reads: printing through it would normalise a person's text.

pub mod list;
mod outline;
mod print;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::{Member, lines};
use crate::base::text::SyntaxError;
use outline::Outline;
pub use read::parse;

/// A new file: plain values first, then a table for each object. TOML has no null, so nulls are left out.
pub fn render(table: &Map<String, Value>) -> String {
    let mut out = String::new();
    for (name, value) in table.iter().filter(|(_, value)| !value.is_object() && !value.is_null()) {
        out += &(print::pair(&[name], value, "\n") + "\n");
    }
    for (name, value) in table {
        if let Value::Object(members) = value {
            lines::append_block(&mut out, &print::table(&[name], members, "\n"), "\n");
        }
    }
    out
}

/// Sets the value at `key`, where it is already spelled if it exists. TOML has no null, so null removes the key.
pub fn set(text: &str, key: &[&str], value: &Value) -> Result<String, SyntaxError> {
    let (name, parent) = key.split_last().ok_or_else(|| cannot_edit(text))?;
    change_members(text, parent, &[(name, Some(value).filter(|value| !value.is_null()))])
}

/// Removes `key` in all its spellings. Comments above a header and after the last value stay.
pub fn remove(text: &str, key: &[&str]) -> Result<String, SyntaxError> {
    set(text, key, &Value::Null)
}

/// Sets or removes members of the table at `parent`, and checks the result by reading it back.
pub fn change_members(text: &str, parent: &[&str], changes: &[Member]) -> Result<String, SyntaxError> {
    let (bom, text) = lines::split_bom(text);
    let mut expected = parse(text)?;
    if changes.iter().all(|(name, value)| value.is_none() && find(&expected, &[parent, &[name]].concat()).is_none()) {
        return Ok([bom, text].concat());
    }
    let has_parent = parent.is_empty() || find(&expected, parent).is_some();
    let table = parent
        .iter()
        .try_fold(&mut expected, |table, name| table.entry(*name).or_insert_with(|| Map::new().into()).as_object_mut());
    let table = table.ok_or_else(|| SyntaxError::at(text, 0, "a key that must hold a table holds another value"))?;
    for (name, value) in changes {
        match value {
            Some(value) => table.insert(name.to_string(), without_nulls(value)),
            None => table.remove(*name),
        };
    }
    prune(&mut expected, parent);

    let in_place = write::change(text, parent, changes, has_parent);
    // Dotted keys cannot extend a table that only the headers of its sub-tables define; a header of its own can.
    let under_header = || {
        let members = changes.iter().filter_map(|(name, value)| Some((name.to_string(), (*value)?.clone())));
        write::append_table(text, parent, &members.collect())
    };
    let is_right = |edited: &String| {
        parse(edited).is_ok_and(|mut found| {
            prune(&mut found, parent);
            found == expected
        })
    };
    let edited = Some(in_place).filter(is_right).or_else(|| Some(under_header()).filter(is_right));
    Ok(bom.to_string() + &edited.ok_or_else(|| cannot_edit(text))?)
}

/// The members of a table that cannot be replaced or removed without a comment. Takes valid TOML.
pub fn commented_in(text: &str, parent: &[&str]) -> BTreeSet<String> {
    if !text.contains('#') {
        return BTreeSet::new();
    }
    let text = lines::split_bom(text).1;
    let outline = Outline::new(text);
    let has_comment = |span| outline::has_comment(&text[span]);
    if let Some(inline) = outline.inline_at(parent) {
        let commented = inline.pairs.iter().filter(|pair| has_comment(pair.span.clone()));
        return commented.filter_map(|pair| inline.name_of(pair)).map(str::to_owned).collect();
    }
    let members = outline.members(parent).into_iter();
    members.filter(|(_, all)| all.iter().any(|own| has_comment(own.span()))).map(|(name, _)| name.to_owned()).collect()
}

fn cannot_edit(text: &str) -> SyntaxError {
    SyntaxError::at(text, 0, "this key cannot be edited without changing other settings")
}

fn find<'a>(table: &'a Map<String, Value>, key: &[&str]) -> Option<&'a Value> {
    let (name, below) = key.split_first()?;
    below.iter().try_fold(table.get(*name)?, |value, name| value.get(name))
}

/// Drops the empty tables on the way to `key`: one without a header of its own vanishes with its last key.
fn prune(table: &mut Map<String, Value>, key: &[&str]) {
    let Some((name, below)) = key.split_first() else { return };
    let Some(Value::Object(child)) = table.get_mut(*name) else { return };
    prune(child, below);
    if child.is_empty() {
        table.remove(*name);
    }
}

fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().filter(|item| !item.is_null()).map(without_nulls).collect(),
        Value::Object(members) => {
            let present = members.iter().filter(|(_, member)| !member.is_null());
            Value::Object(present.map(|(name, member)| (name.clone(), without_nulls(member))).collect())
        }
        Value::Number(number) if !number.is_i64() => number.as_f64().into(),
        _ => value.clone(),
    }
}

/// Tells where a key is first named.
#[cfg(feature = "inspect")]
pub fn locator(text: &str) -> Option<super::Locator> {
    let document = toml_edit::Document::parse(text.to_owned()).ok()?;
    Some(Box::new(move |key, _| {
        let (name, parents) = key.split_last()?;
        let table = parents.iter().try_fold(document.as_item(), |item, name| item.get(name))?.as_table_like()?;
        Some(table.key(name)?.span()?.start)
    }))
}
