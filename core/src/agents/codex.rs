use super::Flaw;
use super::descriptor::*;
use crate::wire::Kind;

const CONFIG: McpFile = McpFile {
    key: "mcp_servers",
    fields: &[
        ServerField::same("cwd").of(Unit::PathFromStart),
        ServerField::seconds("timeout", "tool_timeout_sec"),
        ServerField::seconds("listingTimeout", "startup_timeout_sec"),
        ServerField::named("listingTimeout", "startup_timeout_ms"),
        ServerField::named("includeTools", "enabled_tools"),
        ServerField::named("disabledTools", "disabled_tools"),
        ServerField::named("headersHelper", "http_headers_helper"),
        ServerField::named("oauth.clientId", "oauth.client_id"),
        ServerField::named("oauth.clientSecret", "oauth.client_secret"),
        ServerField::named("oauth.callbackPort", "oauth.callback_port"),
        ServerField::scopes("scopes"),
        ServerField::named("oauth.resource", "oauth_resource"),
    ],
    launch: Launch::Isolated,
    demand: Demand::PlainName,
    ..McpFile::new(".codex/config.toml", ServerShape::NamedVariables, Variables::None)
};

static DIALECT: HookDialect = HookDialect {
    name: "codex",
    is_like_claudes: true,
    folder: None,
    more_tools: &[("Read", "view_image"), ("Agent", "spawn_agent")],
    arguments: &[("Read", "file_path", "path")],
    patch_tool: Some("apply_patch"),
    mcp_drops_hyphens: true,
    answers: &[
        answer::DENY,
        answer::DENY_REQUEST,
        answer::ALLOW_REQUEST,
        answer::BLOCK,
        // It takes "allow" only with new input and new input only with "allow", and still asks as usual.
        (
            HookCase::Input,
            "PreToolUse",
            r#"{"hookSpecificOutput":{"hookEventName":"$event","permissionDecision":"allow","updatedInput":"$input"}}"#,
        ),
        answer::CONTEXT,
        answer::NOTICE,
        answer::PASS,
    ],
    ..HookDialect::CLAUDES
};

pub static AGENT: Agent = Agent {
    id: "codex",
    name: "Codex",
    facts: ("developers.openai.com/codex, openai/codex, and runs of 0.177.3", "2026-11"),
    proven: &[Kind::Instructions, Kind::Rule, Kind::Skill, Kind::Subagent, Kind::Command, Kind::Hook, Kind::Mcp],
    instructions: Instructions {
        overridden_by: Some("AGENTS.override.md"),
        limit: Some(SizeLimit { bytes: 32_768, cumulative: true, key: Some("project_doc_max_bytes") }),
        fallback_key: Some("project_doc_fallback_filenames"),
        ..Instructions::AGENTS_MD
    },
    rules: Rules {
        home: Home::NONE,
        format: RuleFormat::Paths,
        delivery: Channel::Section("AGENTS.md"),
        native_delivery: Channel::ConfigText("developer_instructions"),
        skips_rule_with: None,
        max_length: None,
    },
    skills: Skills {
        home: Home { own: &[Place::nested(".agents/skills", ""), Place::nested(".codex/skills", "")], borrowed: &[] },
        fields: &[],
        refuses: &[Flaw::NoDescription, Flaw::ByteOrderMark, Flaw::LinkedManifest],
        max_name: Some(64),
        max_description: Some(1024),
        reads_sidecar: true,
        hosts_sidecar: false,
        lists_twice: true,
        built_in: "imagegen openai-docs skill-creator skill-installer",
        confining: &[],
    },
    subagents: Subagents {
        home: Home { own: &[Place::nested(".codex/agents", ".toml")], borrowed: &[] },
        syntax: Syntax::Toml("developer_instructions"),
        storage: Storage::File,
        named: Naming::Required,
        limit: ToolLimit::ReadOnly(
            "sandbox_mode",
            Constant::Text("read-only"),
            "does not hold when the parent session may write",
            // A role can switch off nothing else: not patches, web search or an MCP server. It reads through the shell.
            &[("shell_tool", "Bash Read Grep Glob Skill"), ("apps", "mcp__")],
        ),
        tools: &[],
        tool_aliases: &[],
        mcp_tool: None,
        all_mcp_tools: None,
        fields: &[("effort", "model_reasoning_effort")],
        fixed: &[],
        max_body: None,
        needs_strict_yaml: false,
        prefers_borrowed: false,
        built_in: "default explorer worker",
        confining: &[],
        tables: &[Table { key: "agents", body: EntryBody::File("config_file") }],
    },
    commands: Commands {
        home: Home::NONE,
        placeholders: Placeholders::None,
        fields: &[],
        delivery: CommandDelivery::SkillIfAsked,
        switch: None,
        built_in: "",
        tables: &[],
    },
    references: References::PLAIN,
    packages: Packages {
        on_start: &[".agents/skills", ".codex/skills", ".codex/agents"],
        needs_root_line: true,
        ..Packages::UNCONFIRMED
    },
    hooks: Some(&Hooks {
        files: &[".codex/hooks.json", ".codex/config.toml"],
        // All but the last two of Claude's.
        events: super::claude::EVENTS.split_at(11).0,
        cannot_block: &["SubagentStart"],
        tools: &[
            ("Bash", "Bash"),
            ("Edit", "apply_patch"),
            ("Write", "apply_patch"),
            ("Agent", "Agent"),
            ("TodoWrite", "update_plan"),
        ],
        default_timeout_seconds: Some(600),
        fields: &["async", "statusMessage"],
        // Hooks start in the session's folder, and no variable names the project's.
        launch: HookLaunch {
            path: None,
            windows_key: Some("commandWindows"),
            windows_may_be_cmd: true,
            ..HookLaunch::POSIX
        },
        approval: Some(
            "skips a hook until the project is trusted and the hook is approved in /hooks, again after each change",
        ),
        ..Hooks::speaking(&DIALECT)
    }),
    mcp: Mcp { approval: Some("reads .codex/config.toml only in a trusted project"), ..Mcp::in_files(&[CONFIG]) },
    permissions: Permissions {
        files: &[CONFIG.path],
        sets: &[RuleSet::Profile("default_permissions", "permissions")],
        script: Some(".codex/rules/cross-pollinate.rules"),
        takes_no_allows: Some("in this agent, an allowed command would run outside the sandbox"),
        approval: Some("reads .codex/rules only in a trusted project"),
        ..Permissions::NONE
    },
    ignore_files: &[],
    ignore_switch: None,
    gaps: &[Gap::NO_IGNORE_FILE],
    unread: &[
        Unread::Settings(".codex/config.toml", Keys::All),
        Unread::Feature(".agents/plugins/marketplace.json", "a list of plugins"),
        Unread::Feature(".codex-plugin", "a plugin"),
    ],
};
