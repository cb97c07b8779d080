//! What Python imports.

use super::{MAX_NESTING, Reader, lists};
use crate::base::path;

const PYTHON_MODULES: &str = "__future__ abc argparse ast base64 collections contextlib dataclasses datetime enum \
    fcntl fnmatch functools glob hashlib io itertools json logging math os pathlib platform random re shlex shutil \
    signal string subprocess sys tempfile textwrap time tomllib traceback typing unicodedata urllib uuid";

impl Reader<'_> {
    pub(super) fn python(&mut self, code: &str, folder: &str) {
        // Scripts put these on the search path.
        for line in code.lines().filter(|line| line.contains("sys.path")) {
            let named = line.split(['"', '\'']).skip(1).step_by(2).chain(["..", ""]);
            let starts = named.flat_map(|own| [folder, path::parent(folder)].map(|start| path::resolve(start, own)));
            self.folders.extend(starts.flatten().take(MAX_NESTING.saturating_sub(self.folders.len())));
        }
        let mut rest = code;
        while let Some(line) = rest.split_inclusive('\n').next() {
            let line =
                if line.trim_end().ends_with("import (") { rest.split(')').next().unwrap_or(line) } else { line };
            rest = &rest[line.len()..];
            let names = |list: &'_ str| -> Vec<String> {
                let first_words =
                    list.split(',').filter_map(|own| own.trim_start_matches([' ', '(']).split_whitespace().next());
                first_words.map(str::to_owned).collect()
            };
            let line = line.trim_start();
            if let Some((module, list)) = line.strip_prefix("from ").and_then(|own| own.split_once(" import ")) {
                self.script.is_hidden |= !module.contains(' ') && !self.module(module, folder, &names(list));
            } else if let Some(list) = line.strip_prefix("import ") {
                names(list).iter().for_each(|module| self.script.is_hidden |= !self.module(module, folder, &[]));
            }
        }
        self.started(code, folder, false);
    }

    /// Each of `names` may be a module inside that one.
    pub(super) fn module(&mut self, module: &str, folder: &str, names: &[String]) -> bool {
        if lists(PYTHON_MODULES, module.split('.').next().unwrap_or(module)) {
            return true;
        }
        let name = module.trim_start_matches('.');
        let stem =
            ["./", &"../".repeat((module.len() - name.len()).saturating_sub(1)), &name.replace('.', "/")].concat();
        let is_found = self.follow(&stem, folder, &[".py", "/__init__.py", "/__main__.py"]);
        let may_hold_modules = !is_found || self.seen.iter().any(|own| own.ends_with("__init__.py"));
        let inner =
            names.iter().filter(|own| may_hold_modules && self.follow(&format!("{stem}/{own}.py"), folder, &[""]));
        inner.count() > 0 || is_found
    }
}
