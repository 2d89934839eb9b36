//! One module for each command.

pub(crate) mod demo;
pub(crate) mod distill;
pub(crate) mod list;
pub(crate) mod show;
