//! Plans how to keep every coding agent in a project on the same page.
//!
//! A [`Planner`] asks its host for files in batches and ends with a report and a list of operations. It touches
//! nothing itself. `docs/architecture.md` describes the stages.

// First, for its macro.
#[macro_use]
pub mod wire;

mod actions;
mod agents;
mod claim;
mod codecs;
mod config;
mod diagnostic;
mod diff;
mod edit;
mod git;
mod glob;
mod hash;
#[cfg(feature = "inspect")]
mod inspect;
mod ir;
mod label;
mod last_copy;
mod limits;
mod lock;
#[cfg(feature = "lore")]
mod lore;
mod markdown;
mod meaning;
mod merge;
mod names;
mod operations;
mod outcomes;
mod path;
mod plan;
mod planner;
#[cfg(any(feature = "fuzz", all(test, feature = "services")))]
#[path = "../fuzz/properties/mod.rs"]
pub mod properties;
mod reconcile;
mod scan;
mod secrets;
#[cfg(feature = "services")]
pub mod services;
mod snapshot;
mod text;
mod translate;

#[cfg(feature = "generate")]
pub mod generate;

pub use planner::{Packed, Planner};
pub use wire::Options;
