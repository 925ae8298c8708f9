//! A spam filter that holds back doubtful messages, and learns from the ones that people report.
//!
//! ```text
//! cargo run -p bayt-core --example spam
//! ```

use bayt_core::{Model, Settings, Trainer};

const MESSAGES: [(&str, &str); 8] = [
    ("win a free prize now", "spam"),
    ("claim your free cash today", "spam"),
    ("cheap loans with no checks", "spam"),
    ("you have won a prize so call now", "spam"),
    ("are we still on for lunch", "ham"),
    ("the meeting has moved to noon", "ham"),
    ("call me when you get home", "ham"),
    ("thanks for the notes from the meeting", "ham"),
];

const INBOX: [&str; 3] =
    ["claim a free prize", "lunch after the meeting", "verify wallet password"];

fn main() -> bayt_core::Result<()> {
    // The classic preset keeps its counts, so it can learn more without the old messages.
    let mut trainer = Trainer::new(Settings::classic())?;
    trainer.extend(MESSAGES)?;
    let model = trainer.finish()?;
    sort_inbox(&model);

    println!("\nAfter one report:");
    let mut trainer = Trainer::resume(&model.counts()?)?;
    trainer.add("please verify your wallet password", "spam")?;
    sort_inbox(&trainer.finish()?);
    Ok(())
}

fn sort_inbox(model: &Model) {
    let mut predictor = model.predictor();
    for message in INBOX {
        let prediction = predictor.predict(message);
        let sure = !prediction.is_prior() && prediction.probability() >= 0.9;
        println!("{:6}  {message}", if sure { prediction.label() } else { "review" });
    }
}
