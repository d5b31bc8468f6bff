//! Cells and clock against N and against B.

use super::{BY_BITS, BY_HEAPS, DESIGNS, Design, Figures, Results, Size};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::error::Error;
use std::ops::Range;

type Drawn = Result<(), Box<dyn Error>>;

/// A colour for each style; replay's lines are thin.
fn pen(design: Design) -> ShapeStyle {
    let colour = match (design.variant, design.style) {
        ("witness", _) => RGBColor(0, 158, 115),
        (_, "baseline") => RGBColor(110, 110, 110),
        (_, "certified") => RGBColor(0, 114, 178),
        _ => RGBColor(213, 94, 0),
    };
    colour.stroke_width(if design.variant == "replay" { 1 } else { 3 })
}

struct Axis<T> {
    label: &'static str,
    of: fn(T) -> f64,
    range: Range<f64>,
    ticks: &'static [f64],
}

fn panel(
    area: &DrawingArea<SVGBackend, Shift>,
    results: &Results,
    sizes: &[Size],
    x: &Axis<Size>,
    y: &Axis<Figures>,
) -> Drawn {
    let mut chart = ChartBuilder::on(area)
        .margin(14)
        .x_label_area_size(40)
        .y_label_area_size(56)
        .build_cartesian_2d(
        x.range.clone().log_scale().with_key_points(x.ticks.to_vec()),
        y.range.clone().log_scale().with_key_points(y.ticks.to_vec()),
    )?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .label_style(("sans-serif", 15))
        .x_label_formatter(&f64::to_string)
        .y_label_formatter(&f64::to_string)
        .x_desc(x.label)
        .y_desc(y.label)
        .draw()?;
    for design in DESIGNS {
        let point = |&size| Some(((x.of)(size), (y.of)(results.get(design, size)?)));
        chart.draw_series(LineSeries::new(sizes.iter().filter_map(point), pen(design)))?;
    }
    Ok(())
}

pub fn draw(results: &Results, path: &str) -> Drawn {
    let page = SVGBackend::new(path, (900, 680)).into_drawing_area();
    page.fill(&WHITE)?;
    let (legend, panels) = page.split_vertically(60);
    for (at, design) in (0..).zip(DESIGNS) {
        let (x, y) = (70 + 210 * (at % 4), 22 + 24 * (at / 4));
        legend.draw(&PathElement::new([(x, y), (x + 30, y)], pen(design)))?;
        legend.draw(&Text::new(design.label(), (x + 38, y - 6), ("sans-serif", 16)))?;
    }
    let heaps = Axis {
        label: "N, with B = 8",
        of: |size: Size| size.1 as f64,
        range: 4.0..1100.0,
        ticks: &[4.0, 16.0, 64.0, 256.0, 1024.0],
    };
    let bits = Axis {
        label: "B, with N = 16",
        of: |size: Size| size.0 as f64,
        range: 4.0..33.0,
        ticks: &[4.0, 8.0, 16.0, 32.0],
    };
    let cells = Axis {
        label: "logic cells",
        of: |f: Figures| f.logic_cells as f64,
        range: 40.0..5000.0,
        ticks: &[100.0, 300.0, 1000.0, 3000.0],
    };
    let clock = Axis {
        label: "MHz",
        of: |f: Figures| f.fmax_mhz,
        range: 12.0..450.0,
        ticks: &[25.0, 50.0, 100.0, 200.0, 400.0],
    };
    for (row, y) in panels.split_evenly((2, 2)).chunks(2).zip([cells, clock]) {
        panel(&row[0], results, &BY_HEAPS, &heaps, &y)?;
        panel(&row[1], results, &BY_BITS, &bits, &y)?;
    }
    Ok(page.present()?)
}
