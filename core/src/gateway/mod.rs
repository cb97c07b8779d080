//! What of a conversation goes to the model.
//!
//! The agent sends its whole history on every turn. What we decided about it earlier comes back as marks, each tied
//! to a hash of the messages before it, so a mark never applies to another branch of the conversation.

mod activity;
mod budget;
mod distill;
mod history;
mod json;
mod layout;
mod media;
mod messages;
mod origin;
mod own_requests;
mod plan;
mod protocols;
mod redact;
mod refusal;
mod replies;
mod reply;
mod request;
mod salience;
mod step;
mod tasks;
#[cfg(test)]
mod tests;
pub(crate) mod typed;
mod wire;
mod working_state;

use crate::base::Packed;
use crate::base::diagnostic::Failure;
use crate::base::service::{packed, question};
use crate::base::text::SyntaxError;
use crate::edit::data::Data;
use crate::wire::FailureCode;
use request::Request;
use wire::WindowCall;

#[cfg(feature = "generate")]
pub use wire::declarations;

pub fn answer(json: &str, contents: &[u8]) -> Result<Packed, Failure> {
    let unreadable = || Failure::new(FailureCode::Host, "the request is not JSON with a list of messages");
    let body = || std::str::from_utf8(contents).map_err(|_| unreadable());
    match question(json)? {
        WindowCall::Identify { protocol } => {
            packed(&request::opening(protocol, body()?).ok_or_else(unreadable)?, Vec::new())
        }
        WindowCall::Plan { question } => {
            let mut request = Request::read(question.protocol, body()?).ok_or_else(unreadable)?;
            if question.anonymous {
                request.anchor_exactly();
            }
            let (plan, rewritten) = plan::plan(&request, &question).ok_or_else(unreadable)?;
            packed(&plan, rewritten.into_bytes())
        }
        WindowCall::Reply { protocol, status, secrets } => {
            packed(&reply::read(protocol, status, &String::from_utf8_lossy(contents), &secrets), Vec::new())
        }
        WindowCall::Tighten { limits, refused, refusal } => {
            packed(&refusal::tighten(limits, refused, &refusal), Vec::new())
        }
        WindowCall::Warm => {
            let (warming, request) = own_requests::warming(body()?).unzip();
            packed(&warming, request.unwrap_or_default().into_bytes())
        }
        WindowCall::Settings { path } => {
            let settings = crate::base::text::decode(contents).and_then(|text| Data::of(&path).parse(text));
            let broken = |SyntaxError { line, column, message }| {
                Failure::new(
                    FailureCode::Config,
                    format!("{path}:{line}:{column}: {message}. Mend it, since it may name the upstream."),
                )
            };
            packed(&settings.map_err(broken)?, Vec::new())
        }
    }
}
