//! Tests of the public API, a module to a topic.

mod corpora;
mod degenerate;
mod explanations;
mod files;
mod merging;
mod mutation;
mod pools;
mod released;
mod scripts;
mod sklearn;
mod support;
mod textbook;
mod training;
