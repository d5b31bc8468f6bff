//! The README's picture, drawn from the real screen.

use super::*;
use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

const CELL: (u16, u16) = (9, 19);
const BACKGROUND: &str = "#1d2027";

fn colour(cell: &Cell) -> &'static str {
    match cell.fg {
        Color::Yellow => "#f0c674",
        Color::Cyan => "#6fd3de",
        Color::Magenta => "#e48ce4",
        _ if cell.modifier.contains(Modifier::DIM) => "#8a909c",
        _ => "#e6e6e6",
    }
}

/// Each character is placed by itself, so that any monospaced font lines up.
fn svg(screen: &Screen, columns: u16, rows: u16) -> String {
    let (width, height) = ((columns + 2) * CELL.0, (rows + 1) * CELL.1);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         font-family='DejaVu Sans Mono, Menlo, Consolas, monospace' font-size='15'>\n\
         <rect width='{width}' height='{height}' rx='8' fill='{BACKGROUND}'/>\n"
    );
    let shown = drawn(screen, columns, rows);
    for (row, cells) in (1..).zip(shown.buffer().content().chunks(columns.into())) {
        let inked = Vec::from_iter((1..).zip(cells).filter(|(_, cell)| cell.symbol() != " "));
        for run in inked.chunk_by(|(_, a), (_, b)| a.style() == b.style()) {
            let (cell, y) = (run[0].1, row * CELL.1 + 5);
            let text = |(column, cell): &(u16, &Cell)| {
                format!("<text x='{}' y='{y}'>{}</text>", column * CELL.0, cell.symbol())
            };
            let style = match cell.modifier {
                marks if marks.contains(Modifier::REVERSED) => " text-decoration='underline'",
                marks if marks.contains(Modifier::BOLD) => " font-weight='bold'",
                _ => "",
            };
            let texts = String::from_iter(run.iter().map(text));
            svg += &format!("<g fill='{}'{style}>{texts}</g>\n", colour(cell));
        }
    }
    svg + "</svg>\n"
}

#[test]
fn the_readmes_picture_is_current() {
    let core = core(Variant::Boardstore, 5, 8);
    let mut screen = screen(&core, &[9, 14, 6, 11], Player::Machine);
    press(&mut screen, "\n↓↓↓3");
    let (picture, path) =
        (svg(&screen, 80, 19), concat!(env!("CARGO_MANIFEST_DIR"), "/docs/play.svg"));
    if std::env::var_os("REDRAW").is_some() {
        std::fs::write(path, &picture).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == picture, "run this test with REDRAW=1");
}
