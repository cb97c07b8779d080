//! The little English that capture and search need.

mod anchors;
pub mod breaks;
pub mod capture;
mod cards;
pub mod corrections;
pub mod findings;
mod leads;
pub mod own_words;
pub mod passwords;
mod pasted;
mod phrases;
mod rules;
pub mod stated;
pub mod terms;
mod wording;

pub use anchors::anchors;
pub use wording::title_for;
