//! A translation run: the pass over the project, and the actions that come before it.

mod actions;
mod last_copy;
mod memo;
pub mod pass;
mod pull_risk;
mod records;
pub mod rounds;
mod standing;
mod user;
