//! Benchmarks write their own tables into the docs.

use std::fs;

/// Prints `tables`, and puts them between the two markers that `page` has for this benchmark.
pub fn publish(page: &str, tables: &str) {
    println!("{tables}");
    let marker = format!("<!-- cargo bench --bench {} -->\n", env!("CARGO_CRATE_NAME"));
    let text = fs::read_to_string(page).unwrap();
    let [before, _, after] = text.split(&marker).collect::<Vec<_>>()[..] else {
        panic!("{page} needs two lines {marker}")
    };
    fs::write(page, [before, &format!("\n{tables}\n"), after].join(&marker)).unwrap();
}
