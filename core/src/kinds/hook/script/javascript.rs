//! What JavaScript and TypeScript import.

use super::{Reader, lists};
use crate::base::text;

const NODE_MODULES: &str = "assert buffer bun child_process console crypto events fs module os path process readline \
    stream url util";
pub(super) const JS_ENDINGS: [&str; 6] = ["", ".js", ".ts", ".cjs", "/index.js", "/index.ts"];

pub struct Imports {
    /// Without those that are built in.
    names: Vec<String>,
    pub are_computed: bool,
}

impl Imports {
    pub fn of(code: &str) -> Self {
        let is_import = |before: &str| {
            before.ends_with("require(")
                || before.ends_with("import(")
                || matches!(before.rsplit([' ', '}', '\n', ';']).next(), Some("from" | "import"))
        };
        let is_name = |name: &&str| !name.is_empty() && !name.contains(char::is_whitespace);
        let is_built_in =
            |name: &&str| name.starts_with("node:") || lists(NODE_MODULES, name.split('/').next().unwrap_or(name));
        let parts: Vec<&str> = code.split(['"', '\'', '`']).collect();
        let quoted = parts.iter().zip(&parts[1..]).filter(|(before, _)| is_import(before.trim_end()));
        let names = quoted.map(|(_, name)| *name).filter(|name| is_name(name) && !is_built_in(name));
        let is_computed = |call: &str| code.split(call).skip(1).any(|rest| !rest.trim_start().starts_with(['"', '\'']));
        Self { names: text::distinct(names), are_computed: is_computed("require(") || is_computed("import(") }
    }
}

impl Reader<'_> {
    pub(super) fn javascript(&mut self, imports: &Imports, folder: &str) {
        for name in &imports.names {
            // TypeScript names a file by the ending that it will have.
            let stem = name.strip_suffix(".js").unwrap_or(name);
            self.script.is_hidden |= !(name.starts_with('.') && self.follow(stem, folder, &JS_ENDINGS));
        }
    }
}
