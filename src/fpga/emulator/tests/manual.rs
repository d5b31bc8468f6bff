//! The edit that `docs/board.md` shows.

use super::*;

#[test]
#[ignore = "needs Verilator"]
fn the_manuals_edit_shows_the_nim_sum_on_the_leds() {
    let page = include_str!("../../../../docs/board.md");
    let diff = page.split("```diff\n").nth(1).unwrap().split("```").next().unwrap();
    let side = |other: char, hunk: &str| {
        let lines = hunk.lines().filter(|line| !line.starts_with(other));
        String::from_iter(lines.map(|line| format!("{}\n", line.get(1..).unwrap_or(""))))
    };
    let apply = |text: String, hunk: &str| text.replacen(&side('+', hunk), &side('-', hunk), 1);
    let shell = shell("icestick", &Spec::new(Variant::Boardstore, 4, 4).unwrap());
    let mut user = User::of_sources(&shell, |text| diff.split("@@\n").fold(text, apply));
    for (heaps, sum) in [("9 8", 15), ("3 4 5", 0), ("3 2", 3), ("2 4 5", 1)] {
        user.says(&format!("new {heaps}"));
        user.says("take 1 from 0");
        let lit = (0..4).filter(|bit| user.is_high(&format!("led_{bit}")));
        assert_eq!(lit.map(|bit| 1 << bit).sum::<u64>(), sum, "{heaps}");
    }
}
