//! The process's contact with the outside: input, output, progress, signals, memory and
//! shell commands.

pub(crate) mod batch;
pub(crate) mod console;
mod control_group;
pub(crate) mod input;
pub(crate) mod interrupt;
pub(crate) mod job;
pub(crate) mod json_writer;
pub(crate) mod memory;
mod process_status;
