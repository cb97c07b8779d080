//! What JavaScript and TypeScript import.

use super::{Reader, lists};

const NODE_MODULES: &str = "assert buffer bun child_process console crypto events fs module os path process readline \
    stream url util";
pub(super) const JS_ENDINGS: [&str; 6] = ["", ".js", ".ts", ".cjs", "/index.js", "/index.ts"];

impl Reader<'_> {
    pub(super) fn javascript(&mut self, code: &str, folder: &str) {
        let parts: Vec<&str> = code.split(['"', '\'', '`']).collect();
        for (before, name) in parts.iter().zip(&parts[1..]) {
            let before = before.trim_end();
            let is_call = before.ends_with("require(") || before.ends_with("import(");
            let is_statement = matches!(before.rsplit([' ', '}', '\n', ';']).next(), Some("from" | "import"));
            if (is_call || is_statement) && !name.contains(char::is_whitespace) && !name.is_empty() {
                let is_built_in =
                    name.starts_with("node:") || lists(NODE_MODULES, name.split('/').next().unwrap_or(name));
                // TypeScript names a file by the ending that it will have.
                let stem = name.strip_suffix(".js").unwrap_or(name);
                self.script.is_hidden |=
                    !(is_built_in || (name.starts_with('.') && self.follow(stem, folder, &JS_ENDINGS)));
            }
        }
        let is_computed = |call: &str| code.split(call).skip(1).any(|rest| !rest.trim_start().starts_with(['"', '\'']));
        self.started(code, folder, is_computed("require(") || is_computed("import("));
    }
}
