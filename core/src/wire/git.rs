use serde::{Deserialize, Serialize};

wire! {
    /// What only git can tell. A host that cannot ask git leaves these unanswered.
    #[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
    #[serde(tag = "ask", rename_all = "camelCase")]
    pub enum GitQuestion {
        Repository,
        /// The tracked files at or under a path.
        Index { path: String },
        /// What a file held before, newest first.
        History { path: String },
        /// What a file holds on each side of a merge, a rebase or the like that is going on.
        Sides { path: String },
    }

    #[derive(Deserialize)]
    #[serde(tag = "ask", rename_all = "camelCase")]
    pub enum GitAnswer {
        Repository { repository: Repository },
        Index { files: Vec<(String, Tracked)> },
        History { path: String, versions: Vec<String> },
        /// Ours, theirs, and what both started from. A side that lacks the file is empty.
        Sides { path: String, versions: [String; 3] },
    }

    /// The repository around the project.
    #[derive(Default, Hash, Deserialize)]
    #[serde(rename_all = "camelCase")]
    pub struct Repository {
        /// The way from its top to the project's root.
        pub prefix: String,
        /// Ignore files that lie outside the project, weakest first: each one's folder, from the top, and its text.
        pub ignore_files: Vec<(String, String)>,
        /// The text of its `.gitmodules`.
        pub modules: String,
        pub ignores_case: bool,
        pub is_sparse: bool,
        /// Git is missing or refuses, so only files have been read, and no further question would be answered.
        #[cfg_attr(feature = "generate", ts(optional))]
        pub is_without_git: Option<bool>,
        /// The index was read, but the person's own ignore file could not be, as in a browser.
        #[cfg_attr(feature = "generate", ts(optional))]
        pub lacks_personal_patterns: Option<bool>,
    }

    #[derive(Copy, PartialEq, Deserialize)]
    #[serde(rename_all = "camelCase")]
    pub enum Tracked {
        CheckedOut,
        /// Left out of a sparse checkout.
        Skipped,
    }
}
