//! What nimhdl is doing, on standard error. A terminal shows a spinner. A log gets a line for each
//! step, once the work has proved long.

use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::Duration;

const LONG: Duration = Duration::from_secs(2);

static SPINNER: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
    ProgressBar::new_spinner().with_style(style.expect("a valid template"))
});

pub fn step(doing: &str) {
    if SPINNER.is_finished() || SPINNER.message() == doing {
        return;
    }
    SPINNER.set_message(doing.to_owned());
    if !SPINNER.is_hidden() {
        SPINNER.enable_steady_tick(Duration::from_millis(100));
    } else if SPINNER.elapsed() > LONG {
        note(doing);
    }
}

/// Clears the spinner for good, and returns the last step, which is empty if there was none.
pub fn finish() -> String {
    SPINNER.finish_and_clear();
    SPINNER.message()
}

pub fn note(text: impl Display) {
    let _ = SPINNER.suspend(|| writeln!(io::stderr(), "{text}"));
}

pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}
