#![cfg_attr(feature = "generate", expect(clippy::disallowed_types, reason = "the derived export code names paths"))]

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

wire! {
    /// Each call comes with the body of a request, a reply or a file.
    #[derive(Deserialize)]
    #[serde(tag = "call", rename_all = "camelCase", rename_all_fields = "camelCase")]
    pub enum WindowCall {
        /// Answers with an `Opening`.
        Identify { protocol: Protocol },
        /// Answers with a `WindowPlan`, and with the new body if it is `changed`.
        Plan { question: Box<PlanQuestion> },
        /// Answers with a `ModelReply`.
        Reply { protocol: Protocol, status: u16, secrets: Vec<String> },
        /// Answers with the `Limits` that hold after a request of this size was refused.
        Tighten { limits: Limits, refused: Load, refusal: Refusal },
        /// Answers with a `Warming` or null, and with the body that refreshes the request's cache.
        Warm,
        /// Answers with what an agent's TOML or JSON settings hold.
        Settings { path: String },
    }

    #[derive(Copy, PartialEq, Deserialize)]
    #[serde(rename_all = "camelCase")]
    pub enum Protocol {
        Anthropic,
        Chat,
        Responses,
    }

    /// What tells a conversation apart when its agent sends no session id.
    #[derive(Serialize)]
    pub struct Opening {
        pub fingerprint: String,
        /// The earlier response whose history the server holds.
        pub continues: Option<String>,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    pub struct PlanQuestion {
        pub protocol: Protocol,
        pub caller: Caller,
        /// The client sends no session id, so another session may share these marks.
        #[serde(default)]
        pub anonymous: bool,
        /// The user's choice, in place of the model's own.
        pub window: Option<usize>,
        pub told: AgentWindows,
        /// The request's `anthropic-beta` header.
        pub betas: String,
        /// What the upstream's refusals showed, by model.
        pub limits: BTreeMap<String, Limits>,
        /// The API's token count over our estimate.
        pub scale: f64,
        /// The anchor up to which history has the turns.
        pub seen: Option<String>,
        /// Oldest first.
        pub marks: Vec<Mark>,
        /// The model that writes observations.
        pub observer: Option<String>,
        /// The request's own credentials, to redact wherever they turn up.
        pub secrets: Vec<String>,
    }

    /// What the agent's settings say of windows.
    #[derive(Default, Deserialize)]
    pub struct AgentWindows {
        pub models: BTreeMap<String, usize>,
        /// For a model that is neither listed nor one of Anthropic's.
        pub others: Option<usize>,
        /// No model's is larger.
        pub most: Option<usize>,
    }

    /// The size of a request.
    #[derive(Copy, Serialize, Deserialize)]
    pub struct Load {
        pub tokens: usize,
        pub bytes: usize,
        /// Images and files.
        pub media: usize,
    }

    #[derive(Copy, Default, Serialize, Deserialize)]
    pub struct Limits {
        pub tokens: Option<usize>,
        pub bytes: Option<usize>,
        pub media: Option<usize>,
    }

    /// What the headers say of a request.
    #[derive(Copy, PartialEq, Deserialize)]
    #[serde(rename_all = "camelCase")]
    pub enum Caller {
        Person,
        /// A person, unless the request has no tools: this agent sends those for titles and summaries.
        PersonIfTools,
        Subagent,
        Aside,
    }

    /// Something decided earlier. It holds for each request whose messages lead up to `anchor`.
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind", rename_all = "camelCase")]
    pub enum Mark {
        Step { anchor: String, step: WindowStep },
        /// Knowledge that was shown with a user's message.
        Note { anchor: String, text: String },
        /// What the observer wrote of the turns before.
        Observation { anchor: String, text: String },
        /// The API refused the thinking blocks before this point.
        StaleReasoning { anchor: String },
    }

    /// One rewrite of the prefix, repeated exactly until the next.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "camelCase")]
    pub struct WindowStep {
        pub layer: WindowLayer,
        /// The messages from the model's first turn up to this one are distilled.
        pub cut: usize,
        /// Those among them that stay.
        pub pinned: Vec<usize>,
        pub digest: String,
        pub stubs: Vec<Stub>,
        /// Images and files are left out before this message, and before this one of its own.
        #[serde(default)]
        pub media_from: (usize, usize),
    }

    /// Text in place of a message's `nth` tool result or words.
    #[derive(Serialize, Deserialize)]
    pub struct Stub {
        pub item: usize,
        pub nth: usize,
        pub text: String,
    }

    #[derive(Copy, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "camelCase")]
    pub enum WindowLayer {
        Passthrough,
        Distilled,
        Stripped,
        Emergency,
    }

    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    pub struct WindowPlan {
        pub changed: bool,
        pub layer: WindowLayer,
        pub model: String,
        pub window: usize,
        /// Calibrated tokens, before and after.
        pub sent: usize,
        pub forwarded: usize,
        /// How many images and files are forwarded.
        pub media: usize,
        /// `forwarded` before calibration; null if the API counts more than the request holds.
        pub estimate: Option<usize>,
        /// A title or a summary, which is no part of the conversation.
        pub aside: bool,
        /// Where the agent says that it works.
        pub directory: Option<String>,
        /// The end of the model's latest turn.
        pub anchor: String,
        pub new_step: Option<Mark>,
        pub turns: Vec<HistoryTurn>,
        /// The user's new message, if no note goes with it yet.
        pub prompt: Option<Anchored>,
        /// The body of a request to the observer, if one is due.
        pub observe: Option<Anchored>,
    }

    #[derive(Serialize)]
    pub struct Anchored {
        pub anchor: String,
        pub text: String,
    }

    #[derive(Serialize)]
    pub struct HistoryTurn {
        /// From the content alone. Its start is the reference for recall.
        pub id: String,
        pub role: HistoryRole,
        /// The tool that was called or that answered.
        pub tool: String,
        /// Redacted.
        pub text: String,
        /// From before the latest turn, so perhaps copied from another conversation.
        pub replayed: bool,
    }

    #[derive(Copy, PartialEq, Serialize)]
    #[serde(rename_all = "camelCase")]
    pub enum HistoryRole {
        /// Only a person's own words.
        User,
        Assistant,
        Call,
        Tool,
        /// What an agent adds in the user's name.
        Context,
    }

    #[derive(Default, Serialize)]
    #[serde(rename_all = "camelCase")]
    pub struct ModelReply {
        pub id: Option<String>,
        /// Whether it has got past announcing itself.
        pub begun: bool,
        /// Includes `cached`.
        pub input: Option<usize>,
        pub cached: Option<usize>,
        pub output: Option<usize>,
        /// The size of the request alone, without what the server's own tools added.
        pub prompt_tokens: Option<usize>,
        pub turns: Vec<HistoryTurn>,
        pub refusal: Option<Refusal>,
    }

    /// An error that a different request would avoid.
    #[derive(PartialEq, Serialize, Deserialize)]
    #[serde(tag = "cause", rename_all = "camelCase")]
    pub enum Refusal {
        TooLong { tokens: Option<usize>, limit: Option<usize> },
        /// The account does not pay for more than the standard window.
        LongContext,
        TooLarge,
        TooManyImages,
        StaleReasoning,
    }

    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    pub struct Warming {
        pub lifetime_minutes: usize,
    }
}

#[cfg(feature = "generate")]
pub fn declarations() -> String {
    crate::wire::typescript::declare!(
        WindowCall Protocol Opening PlanQuestion Caller Mark WindowStep Stub WindowLayer WindowPlan Anchored
        HistoryTurn HistoryRole ModelReply Refusal Warming AgentWindows Load Limits
    )
}
