//! Instructions: the text that a person wrote in a folder's `AGENTS.md` or the like.

mod blocks;
mod carry_back;
mod codec;
mod files;
mod import;
mod pointer;
pub mod route;
pub mod scan;
pub mod section_file;

pub use blocks::are_blocks;
pub use codec::*;
pub use files::{main_name, shared_file_for, written_at};
pub use import::{FRAGMENT, import_line, import_slots, imported_by};

#[derive(Debug, Clone, PartialEq)]
pub struct Instructions {
    /// The folder that they apply to.
    pub folder: String,
    pub text: String,
    /// Other instruction files of the folder that a person made import the source.
    pub imported_by: Vec<String>,
    /// Those of them that only point to it, in words.
    pub pointed_to_by: Vec<String>,
    /// An import of its file would bring in nothing that the importing agent has already.
    pub is_importable: bool,
}
