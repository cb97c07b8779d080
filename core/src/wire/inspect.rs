use super::{Diagnostic, Duplicate, Effect, Kind, Reason, RemedyOptions};
use serde::{Deserialize, Serialize};

wire! {
    /// Everything known about one id. Lines count from 1, in the files as they are now.
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    pub struct Definition {
        pub logical_id: String,
        pub kind: Kind,
        pub state: DefinitionState,
        /// Of a conflict: all sides say the same.
        pub equivalent: bool,
        /// Each side of a conflict. For an orphan, where the source was.
        pub sources: Vec<Location>,
        /// One for each agent in the harness; none for an orphan.
        pub outcomes: Vec<Outcome>,
        pub targets: Vec<Target>,
        /// The ways out of its conflict and of its edits.
        pub remedies: Vec<Remedy>,
        /// What it says about tool calls: a permission's one rule, or the tool filters of MCP servers.
        pub rules: Vec<CallRule>,
    }

    /// In Claude's syntax.
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    pub struct CallRule {
        pub effect: Effect,
        pub rule: String,
        pub except: Vec<String>,
        /// The agents that have only their own form of it, which sees through less than Claude's.
        pub weaker_in: Vec<String>,
        /// The agents whose own list holds it with Claude's meaning, which sees through less than our hook.
        pub listed_in: Vec<String>,
    }

    #[derive(Serialize)]
    pub struct Remedy {
        /// The side that it keeps, or the edited file.
        pub path: String,
        /// Follows "To", before a command.
        pub goal: String,
        /// For a button, which asks nothing more, so it says what is archived.
        pub title: String,
        pub options: RemedyOptions,
    }

    #[derive(Copy, PartialEq, Serialize)]
    #[serde(rename_all = "camelCase")]
    pub enum DefinitionState { Ok, Conflict, Orphan }

    #[derive(Serialize)]
    pub struct Location {
        pub agent: String,
        pub path: String,
        /// What to open: `path`, or a skill's `SKILL.md`. Lines count in this file.
        pub file: String,
        pub line: u32,
    }

    /// How one agent gets a definition, or why it does not.
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    pub struct Outcome {
        pub agent: String,
        pub outcome: OutcomeKind,
        pub reason: Option<Reason>,
        pub message: Option<String>,
        /// The files that it comes from, the main one first.
        pub paths: Vec<String>,
        /// False while something that we generate for it has yet to be written.
        pub is_complete: bool,
        /// A person has edited some of that, so it may no longer say what the source does.
        pub is_edited: bool,
        pub diagnostics: Vec<Diagnostic>,
    }

    #[derive(Copy, PartialEq, Serialize)]
    #[serde(rename_all = "camelCase")]
    pub enum OutcomeKind { Generated, Native, Dropped, Pending, Conflict }

    /// A file, or a part of one, that we write or wrote.
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    pub struct Target {
        pub agent: String,
        pub path: String,
        /// The source's file that it is made from.
        pub from: Option<String>,
        /// The section or key; null for a whole file.
        pub part: Option<String>,
        /// Where it starts; null if it is not there.
        pub line: Option<u32>,
        /// Of an edited target: the first line that differs from what we would write.
        pub edited_line: Option<u32>,
        pub state: TargetState,
    }

    #[derive(Copy, PartialEq, Serialize)]
    #[serde(rename_all = "camelCase")]
    pub enum TargetState { Current, Missing, Outdated, Edited, Unwanted }

    /// What there is to say about a path or an id.
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    pub struct Explanation {
        pub subject: String,
        /// Where the path really is; null for an id.
        pub path: Option<String>,
        /// The agents in the harness that get a definition from the path.
        pub read_by: Vec<String>,
        /// It has a section that `lore mirror` writes.
        pub is_mirror: bool,
        pub definitions: Vec<Definition>,
        pub duplicates: Vec<Duplicate>,
        /// Those that belong to no outcome.
        pub diagnostics: Vec<Diagnostic>,
    }

    /// A question that needs no translation.
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    pub enum Query {
        Agents {},
        /// Reads `.lore.md`. Its bytes are the step's contents.
        LoreMd {},
        /// Gives `.lore.md` this text, if it still has the hash that it was read with.
        WriteLoreMd { hash: Option<String>, text: String },
        /// Which of these paths are agent files. `links` are pairs of a link among them and its end, and
        /// `loaded` are those that some agent sends with every request.
        AgentFiles { paths: Vec<String>, links: Vec<(String, String)>, loaded: Vec<String> },
        /// Which of these files git ignores and does not track.
        Private { paths: Vec<String> },
        Sections { text: String },
        Init {
            #[cfg_attr(feature = "generate", ts(optional))]
            harness: Option<String>,
        },
    }

    #[derive(Serialize)]
    #[serde(tag = "query", rename_all = "camelCase")]
    pub enum Answer {
        Agents { agents: Vec<AgentName> },
        /// `path` has every link followed. With no file there is no hash.
        LoreMd { path: String, hash: Option<String> },
        WriteLoreMd { written: bool },
        AgentFiles { paths: Vec<String> },
        Private { paths: Vec<String> },
        Sections { parts: Vec<Part> },
        /// To the job of that name.
        Status { status: super::ProjectStatus },
        Init {
            detected: Vec<Detected>,
            /// The agents that the config names afterwards, and those of them that it did not name before.
            agents: Vec<String>,
            added: Vec<String>,
        },
    }

    #[derive(Serialize)]
    pub struct AgentName {
        pub id: String,
        pub name: String,
    }

    #[derive(Serialize)]
    pub struct Detected {
        pub id: String,
        pub name: String,
        /// What shows that it is in use.
        pub path: String,
        /// Other agents use that path too.
        pub guessed: bool,
    }

    /// A stretch of a Markdown file. Offsets count UTF-16 units, and lines count from 1.
    #[derive(Serialize)]
    pub struct Part {
        pub kind: PartKind,
        /// Of a section: the definition that it was made from.
        pub id: Option<String>,
        pub start: u32,
        pub end: u32,
        pub line: u32,
    }

    #[derive(Copy, Serialize)]
    #[serde(rename_all = "camelCase")]
    pub enum PartKind { Text, Lore, Boundary, Section }
}
