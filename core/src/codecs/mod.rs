//! Readers and writers between the IR and agents' formats. They take a descriptor, never an agent's name.

mod braces;
pub mod command;
pub mod hook;
pub mod instructions;
pub mod links;
pub mod mcp;
pub mod mode;
mod pointer;
pub mod rule;
mod scalars;
pub mod sheet;
pub mod sidecar;
pub mod skill;
pub mod subagent;
pub mod tools;

#[cfg(test)]
mod tests;
