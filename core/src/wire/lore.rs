use serde::{Deserialize, Serialize};

wire! {
    /// One `lore` command, with what the user has answered so far and the facts that only the host knows.
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    pub struct LoreRequest {
        pub command: LoreCommand,
        /// YYYY-MM-DD.
        pub today: String,
        /// Whether a person can be asked.
        pub interactive: bool,
        pub answers: LoreAnswers,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    pub enum LoreCommand {
        Init {},
        Mirror {},
        MirrorShow { file: String },
        MirrorCheck {},
        Index {},
        MirrorReset { file: String },
        Query { term: String, all: bool, limit: u32 },
        Add { layer: String, scope: Option<String>, text: String, force: bool },
        /// `proposal` is JSON text, and `head` the current commit.
        Sync { proposal: String, head: Option<String> },
        SyncStatus {},
        Compress {},
        Audit {},
        History { subject: String },
    }

    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    #[cfg_attr(feature = "generate", ts(optional_fields))]
    pub struct LoreAnswers {
        /// Takes each default, and confirms. It never takes a file over.
        pub yes: bool,
        pub take_over: Vec<String>,
        pub preserve: Vec<String>,
        pub agents: Option<Vec<String>>,
        pub scopes: Option<Vec<String>>,
        pub mirrors: Option<Vec<String>>,
        /// The numbers of the held changes to apply, from 1.
        pub accept: Option<Vec<u32>>,
        /// What git says has changed.
        pub changed_files: Option<Vec<String>>,
    }

    /// Something to find out before the command is sent again.
    #[derive(Serialize)]
    #[serde(tag = "about", rename_all = "camelCase")]
    pub enum LoreQuestion {
        TakeOver { file: String },
        Agents { choices: Vec<LoreChoice> },
        Scopes { choices: Vec<LoreChoice> },
        Mirrors { choices: Vec<LoreChoice> },
        Changes { choices: Vec<LoreChoice> },
        Reset { file: String },
        /// For git: the files changed since a commit, or with none all of them.
        ChangedFiles { since: Option<String> },
    }

    #[derive(Serialize)]
    pub struct LoreChoice {
        pub value: String,
        pub label: String,
        pub hint: String,
        pub selected: bool,
    }

    #[derive(Serialize)]
    pub struct LoreReport {
        #[serde(flatten)]
        pub result: LoreResult,
        pub mirrors: Vec<MirrorOutcome>,
        /// Where text was saved before it was replaced.
        pub archived: Vec<String>,
        pub warnings: Vec<String>,
    }

    #[derive(Serialize)]
    #[serde(tag = "command", rename_all = "camelCase", rename_all_fields = "camelCase")]
    pub enum LoreResult {
        Init { mirror_targets: Vec<String>, scopes: Vec<String> },
        Mirror,
        MirrorShow { file: String, above: String, lore: String, notes: String },
        MirrorCheck { checked: Vec<String>, problems: Vec<MirrorProblem> },
        MirrorReset,
        Index { text: String },
        Query { total: u32, entries: Vec<LoreEntry> },
        Add { change: Box<LoreChange> },
        Sync { changes: Vec<LoreChange> },
        SyncStatus { since: Option<String>, scopes: Vec<ScopeChanges> },
        Compress { entries: u32, scopes: u32 },
        Audit { entries: u32, report: String, findings: Vec<AuditFinding> },
        /// What to ask git about.
        History { entry: Option<LoreEntry>, path: String, since: Option<String> },
    }

    #[derive(Serialize)]
    pub struct MirrorOutcome {
        pub file: String,
        pub status: MirrorStatus,
    }

    #[derive(Copy, PartialEq, Serialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum MirrorStatus { Updated, Unchanged, NotTakenOver, Stale }

    #[derive(Serialize)]
    pub struct MirrorProblem {
        pub file: String,
        pub message: String,
    }

    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    pub struct LoreEntry {
        pub id: String,
        pub scope: String,
        pub text: String,
        /// `[FILE#ID]`, relative to `.lore/`; or `[.lore.md#ID]`. Text that has no id is cited by its line, as `L12`.
        pub citation: String,
        pub active: bool,
        pub added: Option<String>,
        pub verified: Option<String>,
        pub stale: Option<String>,
        pub superseded_by: Option<String>,
    }

    #[derive(Serialize)]
    pub struct LoreChange {
        /// Its place in the proposal, from 1.
        pub number: u32,
        pub effect: ChangeEffect,
        /// False if it waits for a person.
        pub applied: bool,
        pub entry: LoreEntry,
        /// The citation of the entry that it replaces.
        pub supersedes: Option<String>,
        /// The active entries that seem to say the opposite. They stay until a person retires them.
        pub opposes: Vec<LoreEntry>,
        /// If it is new and opposes none, the entry that shares most of its words.
        pub resembles: Option<LoreEntry>,
    }

    #[derive(Copy, PartialEq, Serialize)]
    #[serde(rename_all = "camelCase")]
    pub enum ChangeEffect { Added, Duplicate, Verified, Stale, Refined, Contradiction }

    #[derive(Serialize)]
    pub struct ScopeChanges {
        pub scope: String,
        pub files: Vec<String>,
    }

    #[derive(Serialize)]
    pub struct AuditFinding {
        pub kind: AuditKind,
        pub citation: String,
        pub message: String,
    }

    #[derive(Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum AuditKind { BrokenChain, WrongId, RepeatedId, MissingPath, Contradiction, Duplicate, Unverified }

    #[derive(Copy, PartialEq, Serialize)]
    #[serde(rename_all = "camelCase")]
    pub enum Opposition { Negation, Choice, Value }
}
