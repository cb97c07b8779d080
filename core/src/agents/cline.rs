use super::descriptor::*;
use crate::wire::Kind;

/// In older projects, and as a lore mirror, this is a file.
const RULES: &str = ".clinerules";

pub static AGENT: Agent = Agent {
    id: "cline",
    name: "Cline",
    facts: ("cline/cline docs/customization, and runs of the CLI 3.0.76", "2026-12-25"),
    proven: &[Kind::Instructions, Kind::Rule, Kind::Skill, Kind::Subagent, Kind::Command],
    instructions: Instructions { root_files: &[RULES], nested: false, mirrors: &[RULES], ..Instructions::AGENTS_MD },
    rules: Rules::in_folder(
        Home::own(&[
            Place::flat(RULES, ".md"),
            Place::nested(RULES, ".md").except(&["workflows", "hooks", "skills"]),
            Place::flat(RULES, ".txt"),
            Place::flat(".cline/rules", ".md"),
        ]),
        RuleFormat::PlainPaths,
    ),
    skills: Skills::portable(Home {
        own: &[Place::flat(".cline/skills", ""), Place::flat(".clinerules/skills", "")],
        borrowed: &[Skills::CLAUDES, Skills::SHARED],
    }),
    subagents: Subagents {
        limit: ToolLimit::List(ToolList::TOOLS),
        // It gives a model one of the two tools for edits.
        tools: &[
            ("Bash", "run_commands"),
            ("Read", "read_files"),
            ("Edit", "editor"),
            ("Edit", "apply_patch"),
            ("Write", "editor"),
            ("Write", "apply_patch"),
            ("Grep", "search_codebase"),
            ("Glob", "search_codebase"),
            ("WebFetch", "fetch_web_content"),
            ("Skill", "skills"),
        ],
        tool_aliases: &[
            ("Bash", "execute_command"),
            ("Read", "read_file"),
            ("Edit", "replace_in_file"),
            ("Edit", "apply_diff"),
            ("Write", "write_to_file"),
            ("Grep", "search_files"),
            ("Grep", "list_code_definition_names"),
            ("Glob", "list_files"),
            ("Skill", "use_skill"),
        ],
        ..Subagents::plain(Home::own(&[Place::flat(".cline/agents", ".yaml")]))
    },
    commands: Commands {
        fields: &[],
        built_in: "compact deep-planning explain-changes newrule newtask reportbug smol",
        ..Commands::in_folder(Home::own(&[Place::flat(".clinerules/workflows", ".md")]), Placeholders::None)
    },
    references: References::PLAIN,
    packages: Packages::UNCONFIRMED,
    hooks: None,
    mcp: Mcp::in_files(&[]),
    permissions: Permissions::NONE,
    ignore_files: &[".clineignore"],
    ignore_switch: None,
    gaps: &[
        Gap::lacks(Kind::Hook, "this agent's hooks are one executable for each event, and do not run in all its modes"),
        Gap::lacks(Kind::Mcp, "this agent has no MCP servers in a project"),
    ],
    unread: &[Unread::Definitions(".clinerules/hooks")],
};
