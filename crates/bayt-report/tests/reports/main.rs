//! Every report, rendered from small made-up results.

mod content;
mod fixtures;
mod safety;
