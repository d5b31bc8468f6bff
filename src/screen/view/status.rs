//! What has just happened, what comes next, and the keys for it.

use super::{MACHINES, YOURS};
use crate::game::{Player, Taking};
use crate::screen::state::{Phase, Screen};
use ratatui::prelude::*;

/// The most important come first, since a short window cuts off the last.
pub fn lines(screen: &Screen, width: usize) -> Vec<Line<'static>> {
    let mut lines = vec![next(screen, width), last(screen, width)];
    let advice = screen.advice.iter().flat_map(|text| textwrap::wrap(text, width - 2));
    lines.extend(advice.map(|line| format!(" {line}").magenta().into()));
    let mut line = Line::default();
    for (key, job) in keys(screen) {
        if line.width() + key.chars().count() + job.len() + 2 > width {
            lines.push(std::mem::take(&mut line));
        }
        line.extend([format!(" {key} ").bold(), format!("{job} ").dim()]);
    }
    lines.push(line);
    lines
}

fn next(screen: &Screen, width: usize) -> Line<'static> {
    if let Some(text) = &screen.prompt {
        let label = " New heaps: ";
        let hidden = text.chars().count().saturating_sub(width - label.len() - 1);
        let end = String::from_iter(text.chars().skip(hidden));
        return Line::from_iter([label.fg(YOURS), end.into(), " ".reversed()]);
    }
    let Taking { stones, heap } = screen.choice;
    Line::from(match screen.phase {
        Phase::Choosing => format!(" Take {stones} from heap {heap}?").fg(YOURS),
        Phase::Watching { .. } => " The core reads the heaps…".fg(MACHINES),
        Phase::Over(Player::You) => " You win!".green().bold(),
        Phase::Over(Player::Machine) => " The machine wins.".fg(MACHINES).bold(),
    })
}

fn last(screen: &Screen, width: usize) -> Line<'static> {
    if let Some(cause) = &screen.refusal {
        return format!(" Refused: {cause}.").red().into();
    }
    let moves = [("You", screen.you_took), ("The machine", screen.machine_took)];
    let mut line = Line::from_iter(moves.into_iter().filter_map(|(who, taking)| {
        taking.map(|Taking { stones, heap }| format!(" {who} took {stones} from heap {heap}."))
    }));
    if line.width() > width && line.spans.len() > 1 {
        line.spans.remove(0);
    }
    line
}

fn keys(screen: &Screen) -> Vec<(&'static str, &'static str)> {
    if screen.prompt.is_some() {
        return vec![("3 4 5", "heaps"), ("Tab", "suggest"), ("Enter", "play"), ("Esc", "back")];
    }
    let mut keys = Vec::new();
    if let Phase::Watching { .. } = screen.phase {
        return vec![("Space", "one clock at a time"), ("Enter", "skip"), ("q", "quit")];
    } else if let Phase::Choosing = screen.phase {
        keys.extend([("↑↓", "heap"), ("←→ 0-9", "stones"), ("Enter", "take"), ("i", "hint")]);
    }
    match screen.is_fresh() {
        true => keys.push(("g", "machine starts")),
        false => keys.extend([("u", "undo"), ("r", "restart")]),
    }
    keys.extend([("n", "new heaps"), ("d", "random heaps"), ("?", "help"), ("q", "quit")]);
    keys
}
