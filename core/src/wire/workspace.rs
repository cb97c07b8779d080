use serde::{Deserialize, Serialize};

wire! {
    /// The server that a mirror's agents are to connect to.
    #[derive(Deserialize)]
    pub struct WorkspaceServer {
        /// With `home_node_id` in its query.
        pub url: String,
        pub token_variable: String,
        /// The folder is no longer a mirror, so the server is taken out.
        pub is_leaving: bool,
    }

    /// What became of one agent's config file in a mirror.
    #[derive(Serialize)]
    pub struct AgentConfig {
        pub agent: String,
        pub path: String,
        pub outcome: ConfigOutcome,
        /// Why the file was left alone.
        pub problem: Option<String>,
        /// Where the file as it was is, if a person had added to the entry that was removed.
        pub kept: Option<String>,
        /// What the agent asks of a person before it connects.
        pub approval: Option<String>,
    }

    #[derive(Copy, Serialize)]
    #[serde(rename_all = "snake_case")]
    pub enum ConfigOutcome { Written, Unchanged, Removed, LeftAlone }
}
