use super::descriptor::*;

const SKILLS: Words = "
    automate autopilot canvas create-hook create-rule create-skill create-subagent cursor-blame loop migrate-to-skills
    review review-bugbot review-security sdk shell split-to-prs statusline update-cli-config update-cursor-settings";

static RULES: RuleSyntax = RuleSyntax {
    patterned: &[
        ("Shell", Meaning::Program),
        ("Read", Meaning::Read(Paths::Globs)),
        ("Write", Meaning::Edit(Paths::Globs)),
        ("WebFetch", Meaning::Host),
        ("Mcp", Meaning::ServerTool),
    ],
    tools: &[&[("Bash", "Shell"), ("Read", "Read"), ("Edit", "Write"), ("Write", "Write"), ("WebFetch", "WebFetch")]],
    mcp: ("mcp__", "__"),
};

static DIALECT: HookDialect = HookDialect {
    name: "cursor",
    project_variable: Some("CURSOR_PROJECT_DIR"),
    keys: &[
        ("session_id", "conversation_id"),
        ("session_id", "session_id"),
        ("tool_response_text", "tool_output"),
        ("error", "error_message"),
        ("agent_type", "subagent_type"),
        ("stops_before", "loop_count"),
    ],
    constants: &[
        ("", r#"{"workspace_roots":["$root"]}"#),
        ("Stop SubagentStop", r#"{"status":"completed"}"#),
        ("beforeReadFile", r#"{"attachments":[]}"#),
    ],
    more_tools: &[("Edit", "Delete")],
    arguments: &[
        ("Bash", "cwd", "working_directory"),
        ("Read Write Edit", "file_path", "file_path"),
        ("Read Write Edit", "file_path", "path"),
        ("Grep", "path", "path"),
        ("Grep", "path", "file_path"),
    ],
    mcp_tools: &["MCP:{tool}"],
    answers: &[
        (HookCase::Deny, "PreToolUse", r#"{"permission":"deny","user_message":"$reason","agent_message":"$reason"}"#),
        (HookCase::Allow, "PreToolUse", r#"{"permission":"allow"}"#),
        (HookCase::Deny, "UserPromptSubmit", r#"{"continue":false,"user_message":"$reason"}"#),
        (HookCase::Pass, "UserPromptSubmit", r#"{"continue":true}"#),
        (HookCase::Deny, "Stop SubagentStop", r#"{"followup_message":"$reason"}"#),
        (HookCase::Deny, "", r#"{"additional_context":"$reason"}"#),
        (HookCase::Input, "PreToolUse", r#"{"updated_input":"$input"}"#),
        (HookCase::Context, "SessionStart PostToolUse PostToolUseFailure", r#"{"additional_context":"$context"}"#),
        answer::PASS,
    ],
    ..HookDialect::PLAIN
};

const SHELL: ToolEvent = ToolEvent {
    name: "beforeShellExecution",
    event: "PreToolUse",
    tools: &["Bash"],
    keys: &[("command", "command"), ("tool_output_text", "output")],
    matched: Some("command"),
};

/// Only these events name the server.
const SERVER: ToolEvent = ToolEvent {
    name: "beforeMCPExecution",
    event: "PreToolUse",
    tools: &["mcp__.*"],
    keys: &[
        ("mcp_server_name", "mcp_server_name"),
        ("mcp_tool_name", "tool_name"),
        ("tool_input_text", "tool_input"),
        ("tool_response_text", "result_json"),
    ],
    matched: None,
};

const TOOL_EVENTS: &[ToolEvent] = &[
    SHELL,
    ToolEvent { name: "afterShellExecution", event: "PostToolUse", ..SHELL },
    SERVER,
    ToolEvent { name: "afterMCPExecution", event: "PostToolUse", ..SERVER },
    ToolEvent {
        name: "beforeReadFile",
        event: "PreToolUse",
        tools: &["Read"],
        keys: &[("file_path", "file_path"), ("file_content", "content")],
        matched: None,
    },
    ToolEvent {
        name: "afterFileEdit",
        event: "PostToolUse",
        tools: &["Edit", "Write"],
        keys: &[("file_path", "file_path"), ("edits", "edits")],
        matched: None,
    },
];

pub static AGENT: Agent = Agent {
    id: "cursor",
    name: "Cursor",
    facts: ("cursor.com/docs", "2026-11"),
    proven: &[],
    instructions: Instructions {
        borrowed: &["CLAUDE.md"],
        root_files: &[".cursorrules"],
        mirrors: &[".cursorrules", ".cursor/rules/*.mdc"],
        ..Instructions::AGENTS_MD
    },
    rules: Rules {
        home: Home { own: &[Place::nested(".cursor/rules", ".mdc")], borrowed: &[] },
        format: RuleFormat::AlwaysApply,
        delivery: Channel::Folder,
        native_delivery: Channel::Folder,
        skips_rule_with: None,
        max_length: None,
    },
    skills: Skills {
        home: Home {
            own: &[Place::nested(".cursor/skills", "")],
            borrowed: &[
                Place::nested(".agents/skills", ""),
                Place::flat(".claude/skills", ""),
                Place::flat(".codex/skills", ""),
            ],
        },
        fields: &["paths", "globs", "disable-model-invocation", "user-invocable", "icon", "color"],
        refuses: &[],
        max_name: Some(64),
        max_description: Some(1024),
        reads_sidecar: false,
        hosts_sidecar: false,
        lists_twice: false,
        built_in: SKILLS,
        confining: &[],
    },
    subagents: Subagents {
        home: Home { own: &[Place::flat(".cursor/agents", ".md")], borrowed: &[Place::flat(".claude/agents", ".md")] },
        syntax: Syntax::Markdown,
        storage: Storage::File,
        named: Naming::Optional,
        limit: ToolLimit::ReadOnly("readonly", Constant::Flag(true), "allows every tool that changes nothing", &[]),
        tools: &[],
        tool_aliases: &[],
        mcp_tool: None,
        all_mcp_tools: None,
        fields: &[("background", "is_background")],
        fixed: &[],
        max_body: None,
        needs_strict_yaml: false,
        prefers_borrowed: false,
        built_in: "bash browser explore",
        confining: &[],
        tables: &[],
    },
    commands: Commands {
        home: Home { own: &[Place::flat(".cursor/commands", ".md")], borrowed: &[] },
        placeholders: Placeholders::None,
        fields: &[],
        delivery: CommandDelivery::Folder,
        switch: None,
        built_in: SKILLS,
        tables: &[],
    },
    references: References { rules: Mention::ATTACHMENT, ..References::PLAIN },
    packages: Packages { on_touch: &[".cursor/rules", ".cursor/skills", ".agents/skills"], ..Packages::UNCONFIRMED },
    hooks: Some(&Hooks {
        files: &[".cursor/hooks.json"],
        borrowed: Some(Borrowed {
            skipped_events: &["SubagentStart", "PostToolUseFailure"],
            ..Borrowed::claudes(Matching::Renamed)
        }),
        layout: HookLayout::Flat,
        events: &[
            ("PreToolUse", "preToolUse"),
            ("PostToolUse", "postToolUse"),
            ("PostToolUseFailure", "postToolUseFailure"),
            ("UserPromptSubmit", "beforeSubmitPrompt"),
            ("SessionStart", "sessionStart"),
            ("SessionEnd", "sessionEnd"),
            ("Stop", "stop"),
            ("SubagentStart", "subagentStart"),
            ("SubagentStop", "subagentStop"),
            ("PreCompact", "preCompact"),
        ],
        tool_events: TOOL_EVENTS,
        tools: &[
            ("Bash", "Shell"),
            ("Read", "Read"),
            ("Write", "Write"),
            ("Edit", "Write"),
            ("Grep", "Grep"),
            ("WebFetch", "WebFetch"),
            ("WebSearch", "WebSearch"),
            ("Agent", "Task"),
        ],
        default_timeout_seconds: None,
        strict: Some(("failClosed", Constant::Flag(true))),
        launch: HookLaunch { shell: Shell::Enclosed, ..HookLaunch::POSIX },
        ..Hooks::speaking(&DIALECT)
    }),
    mcp: Mcp::in_files(&[McpFile {
        fields: &[
            ServerField::same("envFile"),
            ServerField::named("oauth.clientId", "auth.CLIENT_ID"),
            ServerField::named("oauth.clientSecret", "auth.CLIENT_SECRET"),
            ServerField::scopes("auth.scopes"),
        ],
        launch: Launch::Isolated,
        copied_whole: true,
        ..McpFile::new(".cursor/mcp.json", ServerShape::Untyped, Variables::Editor)
    }]),
    permissions: Permissions {
        files: &[".cursor/cli.json"],
        sets: &[
            RuleSet::List("permissions.deny", Effect::Deny, Entries::Rules(&RULES)),
            RuleSet::List("permissions.allow", Effect::Allow, Entries::Rules(&RULES)),
        ],
        takes_no_allows: Some("it is not confirmed that an allow in this agent stops at the end of one command"),
        ..Permissions::NONE
    },
    ignore_files: &[".cursorignore"],
    ignore_switch: None,
    gaps: &[],
    unread: &[
        Unread::Feature(".cursor/BUGBOT.md", "review rules"),
        Unread::Settings(".cursor/cli.json", Keys::All),
        Unread::Feature(".cursor/permissions.json", "the editor's allow rules"),
        Unread::Feature(".cursor/sandbox.json", "sandbox settings"),
        Unread::Feature(".cursor/settings.json", "settings"),
        Unread::Feature(".cursor/environment.json", "the setup of cloud agents"),
        Unread::Feature(".cursor/worktrees.json", "the setup of worktrees"),
        Unread::Feature(".cursorindexingignore", "paths that stay out of the search index"),
        Unread::Feature(".cursor-plugin", "a plugin or a list of plugins"),
    ],
};
