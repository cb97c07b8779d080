//! What Python imports.

use super::{MAX_NESTING, Reader, lists};
use crate::base::path;

const PYTHON_MODULES: &str = "__future__ abc argparse ast base64 collections contextlib dataclasses datetime enum \
    fcntl fnmatch functools glob hashlib io itertools json logging math os pathlib platform random re shlex shutil \
    signal string subprocess sys tempfile textwrap time tomllib traceback typing unicodedata urllib uuid";

pub struct Imports {
    /// The folders that it puts on the search path.
    search_path: Vec<String>,
    /// Each with the names that are taken from it.
    modules: Vec<(String, Vec<String>)>,
}

impl Imports {
    pub fn of(code: &str) -> Self {
        let extending = code.lines().filter(|line| line.contains("sys.path"));
        let folders = extending.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2).chain(["..", ""]));
        let names = |list: &str| -> Vec<String> {
            let first_words =
                list.split(',').filter_map(|own| own.trim_start_matches([' ', '(']).split_whitespace().next());
            first_words.map(str::to_owned).collect()
        };
        let (mut modules, mut rest) = (Vec::new(), code);
        while let Some(line) = rest.split_inclusive('\n').next() {
            let line =
                if line.trim_end().ends_with("import (") { rest.split(')').next().unwrap_or(line) } else { line };
            rest = &rest[line.len()..];
            let line = line.trim_start();
            if let Some((module, list)) = line.strip_prefix("from ").and_then(|own| own.split_once(" import ")) {
                modules.extend((!module.contains(' ')).then(|| (module.to_owned(), names(list))));
            } else if let Some(list) = line.strip_prefix("import ") {
                modules.extend(names(list).into_iter().map(|module| (module, Vec::new())));
            }
        }
        Self { search_path: folders.map(str::to_owned).collect(), modules }
    }
}

impl Reader<'_> {
    pub(super) fn python(&mut self, imports: &Imports, folder: &str) {
        let resolved = |own| [folder, path::parent(folder)].map(|start| path::resolve(start, own));
        let starts = imports.search_path.iter().flat_map(|own| resolved(own)).flatten();
        self.folders.extend(starts.take(MAX_NESTING.saturating_sub(self.folders.len())));
        for (module, names) in &imports.modules {
            self.script.is_hidden |= !self.module(module, folder, names);
        }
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
