//! Skills, subagents and commands.

use super::{Constant, Home, Names, Place, Syntax};

/// Names in lower case, with white space between them.
pub type Words = &'static str;

/// In `tool_aliases`, for a tool that Claude does not have.
pub const NO_EQUIVALENT: &str = "";

#[derive(Debug)]
pub struct Skills {
    pub home: Home,
    /// The frontmatter that it uses beyond the portable core.
    pub fields: &'static [&'static str],
    pub refuses: &'static [Flaw],
    pub max_name: Option<usize>,
    pub max_description: Option<usize>,
    /// It takes a skill's title and invocation policy from `agents/openai.yaml`.
    pub reads_sidecar: bool,
    /// A skill written for it gets that file beside the source too.
    pub hosts_sidecar: bool,
    /// It lists a skill once for each folder that has it.
    pub lists_twice: bool,
    /// The names at which a skill would replace something of its own.
    pub built_in: Words,
    /// Fields, each with a pattern for its value, that keep a skill to a part of this agent.
    pub confining: Names,
}

impl Skills {
    /// The folder that most agents share.
    pub const SHARED: Place = Place::flat(".agents/skills", "");
    pub const CLAUDES: Place = Place::flat(".claude/skills", "");

    /// For an agent that follows agentskills.io.
    pub const fn portable(home: Home) -> Self {
        Self {
            home,
            fields: &[],
            refuses: &[Flaw::NoName, Flaw::NoDescription],
            max_name: Some(64),
            max_description: Some(1024),
            reads_sidecar: false,
            hosts_sidecar: false,
            lists_twice: false,
            built_in: "",
            confining: &[],
        }
    }
}

#[derive(Debug)]
pub struct Subagents {
    pub home: Home,
    pub syntax: Syntax,
    pub storage: Storage,
    /// Whether it has a `name` field, and skips a file without one.
    pub named: Naming,
    pub limit: ToolLimit,
    pub tools: Names,
    /// Further names that it takes for tools, which are read and never written.
    pub tool_aliases: Names,
    /// How it spells a server's tool, from `{server}` and `{tool}`.
    pub mcp_tool: Option<&'static str>,
    /// Its name for every tool of every server.
    pub all_mcp_tools: Option<&'static str>,
    pub fields: Names,
    /// Written in every file.
    pub fixed: &'static [(&'static str, Constant)],
    pub max_body: Option<usize>,
    /// It skips a file whose frontmatter is not valid YAML.
    pub needs_strict_yaml: bool,
    /// A borrowed file outranks its own of that name.
    pub prefers_borrowed: bool,
    /// The names of the agents and modes that it comes with.
    pub built_in: Words,
    /// Fields, each with a pattern for its value, that keep a subagent to a part of this agent.
    pub confining: Names,
    pub tables: &'static [Table],
}

impl Subagents {
    /// Markdown with a `name` and a `description`, and no way to limit tools.
    pub const fn plain(home: Home) -> Self {
        Self {
            home,
            syntax: Syntax::Markdown,
            storage: Storage::File,
            named: Naming::Required,
            limit: ToolLimit::None,
            tools: &[],
            tool_aliases: &[],
            mcp_tool: None,
            all_mcp_tools: None,
            fields: &[],
            fixed: &[],
            max_body: None,
            needs_strict_yaml: false,
            prefers_borrowed: false,
            built_in: "",
            confining: &[],
            tables: &[],
        }
    }

    pub const NONE: Self = Self::plain(Home::NONE);
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Storage {
    File,
    /// A file too, but a source's body may be another file, in `prompts`, which the field `key` names.
    BodyApart {
        key: &'static str,
        prompts: &'static Place,
    },
    /// An element of the list `key` in a shared file.
    Mode {
        file: &'static str,
        key: &'static str,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Naming {
    Required,
    Optional,
    ByPath,
}

/// How a subagent's tools are restricted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ToolLimit {
    /// `tools` and `disallowedTools`, in Claude's names.
    AllowAndDeny,
    List(ToolList),
    /// A switch: its key and value, and what it still allows. Then the flags under `features` that take a tool away,
    /// each with Claude's tools that need it.
    ReadOnly(&'static str, Constant, &'static str, Names),
    /// A `permission` map.
    Permissions,
    None,
}

impl ToolLimit {
    /// The field that says which tools are allowed.
    pub fn key(self) -> &'static str {
        match self {
            Self::List(ToolList { key, .. }) | Self::ReadOnly(key, ..) => key,
            Self::Permissions => "permission",
            Self::AllowAndDeny | Self::None => "tools",
        }
    }
}

/// A list of allowed tools, in the agent's own names.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ToolList {
    pub key: &'static str,
    /// The key of a list of denied ones.
    pub deny_key: Option<&'static str>,
    pub absent_is_read_only: bool,
    pub empty_is_all: bool,
    /// The list that allows every tool, for an agent that needs one.
    pub all: &'static [&'static str],
}

impl ToolList {
    pub const TOOLS: Self =
        Self { key: "tools", deny_key: None, absent_is_read_only: false, empty_is_all: false, all: &[] };
}

#[derive(Debug)]
pub struct Commands {
    pub home: Home,
    pub placeholders: Placeholders,
    pub fields: Names,
    pub delivery: CommandDelivery,
    /// A flag without which a file is no command. Such a file needs a `name` too.
    pub switch: Option<&'static str>,
    /// The names of the commands that it comes with.
    pub built_in: Words,
    pub tables: &'static [Table],
}

/// A table of definitions by name, in the files that hold the agent's MCP servers. It is read and never written.
#[derive(Debug)]
pub struct Table {
    pub key: &'static str,
    pub body: EntryBody,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum EntryBody {
    /// The text is in this field, where `{file:PATH}` stands for a file's.
    Text(&'static str),
    /// This field names a file in the syntax of the kind, whose fields outrank the entry's.
    File(&'static str),
}

impl Commands {
    /// For an agent that has only skills.
    pub const NONE: Self = Self {
        home: Home::NONE,
        placeholders: Placeholders::None,
        fields: &[],
        delivery: CommandDelivery::SkillIfAsked,
        switch: None,
        built_in: "",
        tables: &[],
    };

    /// Files with a `description`.
    pub const fn in_folder(home: Home, placeholders: Placeholders) -> Self {
        let fields = &[("description", "description")];
        Self { home, placeholders, fields, delivery: CommandDelivery::Folder, ..Self::NONE }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Placeholders {
    /// `$ARGUMENTS`, `$0` for the first, and `` !`command` ``.
    FromZero,
    /// The same, with `$1` for the first.
    FromOne,
    /// `$ARGUMENTS` and numbers that count from `first`. No command is run.
    Numbered {
        first: usize,
    },
    /// `$ARGUMENTS` alone.
    AllOnly,
    /// `{{args}}`, `!{command}` and `@{file}`.
    Braces,
    /// Any `$name`, which the user must then give, and `$prompt` for free text.
    Named,
    /// `${input:name}`.
    Inputs,
    None,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CommandDelivery {
    Folder,
    Skill,
    /// A skill too. Its own folder is loaded only inside an editor, which gets a file there where it has no skill.
    SkillAndEditorFolder,
    /// A skill under `commandsAsSkills`, and otherwise nothing.
    SkillIfAsked,
}

/// The file that makes a folder a skill.
pub const MANIFEST: &str = "SKILL.md";
/// In a skill's folder: how the agents that read it show and invoke the skill.
pub const SIDECAR: &str = "agents/openai.yaml";

/// Something that Claude accepts in a skill and another agent may not.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flaw {
    /// Invalid, or with a value of the wrong type, as in `argument-hint: [file]`.
    LooseYaml,
    NoName,
    NoDescription,
    ByteOrderMark,
    LinkedManifest,
}
