//! Prints the nanoseconds that a two-label `classic` model takes to classify seven words.

use std::hint::black_box;
use std::time::Instant;

use bayt_core::{Result, Settings, Trainer};

const VOCABULARY: usize = 14_000;
const ROUNDS: usize = 200;

fn main() -> Result<()> {
    // A vocabulary the size of a poet's, in lines that vary, so that no branch can be learned.
    let word = |number: usize| format!("w{:x}", (number * 7919 % VOCABULARY).pow(2));
    let line = |number: usize| Vec::from_iter((7 * number..7 * number + 7).map(word)).join(" ");
    let lines = Vec::from_iter((0..VOCABULARY / 7).map(line));

    let mut trainer = Trainer::new(Settings::classic())?;
    trainer.extend(lines.iter().zip(["hafez", "saadi"].into_iter().cycle()))?;
    let model = trainer.finish()?;
    let mut predictor = model.predictor();

    let mut times = Vec::from_iter((0..ROUNDS).map(|_| {
        let start = Instant::now();
        for line in &lines {
            black_box(predictor.predict(black_box(line)).label());
        }
        start.elapsed()
    }));
    times.sort();
    println!("{:.1}", times[ROUNDS / 2].as_secs_f64() * 1e9 / lines.len() as f64);
    Ok(())
}
