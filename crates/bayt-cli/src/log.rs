//! What goes to standard error: logs and progress.

use std::{fmt, io, time::Duration};

use bayt_report::sanitize;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::{
    fmt::{
        FmtContext, FormatEvent, FormatFields,
        format::{Writer, debug_fn},
        time::{FormatTime, Uptime},
    },
    registry::LookupSpan,
};

/// Sends `tracing` events to standard error.
pub fn start(verbose: bool, quiet: bool) {
    let level = match (verbose, quiet) {
        (true, _) => Level::DEBUG,
        (_, true) => Level::ERROR,
        _ => Level::INFO,
    };
    tracing_subscriber::fmt()
        .with_max_level(level)
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .fmt_fields(debug_fn(|writer, _, value| write!(writer, "{value:?}")))
        .event_format(Plain(verbose.then(Uptime::default)))
        .init();
}

/// A bar of `length` steps, or else a spinner, that clears itself when dropped.
///
/// It shows only on a terminal, and not beside the lines of `--verbose`.
pub fn progress(message: &str, length: Option<u64>) -> ProgressBar {
    let template = if length.is_some() {
        "{msg} {wide_bar} {percent}% {elapsed}"
    } else {
        "{msg} {spinner} {elapsed}"
    };
    let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
    if bar.is_hidden() || !tracing::enabled!(Level::INFO) || tracing::enabled!(Level::DEBUG) {
        tracing::debug!("{message}");
        return ProgressBar::hidden();
    }
    let bar = bar
        .with_style(ProgressStyle::with_template(template).expect("the templates are valid"))
        .with_message(sanitize(message))
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}

/// Lines such as `warning: ...`, with the time since the start if there is a clock.
struct Plain(Option<Uptime>);

impl<S, N> FormatEvent<S, N> for Plain
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        if let Some(clock) = &self.0 {
            clock.format_time(&mut writer)?;
            writer.write_char(' ')?;
        }
        let mut message = String::from(match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        });
        context.format_fields(Writer::new(&mut message), event)?;
        // Messages quote the data, whose escape codes must not reach the terminal.
        message.lines().try_for_each(|line| writeln!(writer, "{}", sanitize(line)))
    }
}
