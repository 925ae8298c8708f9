//! Tests of the public API, a module to a topic.

mod authors;
mod copies;
mod corpora;
mod degenerate;
mod editions;
mod evidence;
mod explanations;
mod files;
mod held_out;
mod merging;
mod messy;
mod mutation;
mod others;
mod pools;
mod released;
mod scan;
mod scripts;
mod shapes;
mod sklearn;
mod support;
mod textbook;
mod training;
mod typicality;
