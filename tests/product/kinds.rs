//! The kinds of core, for the tests and the benchmarks.

use clap::ValueEnum;
use nimhdl::{Rules, Spec, Style, Variant};

/// Every variant, style and rule set, as what follows `--variant`.
pub fn kinds() -> Vec<String> {
    let mut kinds = Vec::new();
    for &style in Style::value_variants() {
        for &variant in Variant::value_variants() {
            for &rules in Rules::value_variants() {
                let spec = Spec::new(variant, 1, 1).and_then(|spec| spec.with_style(style));
                if spec.and_then(|spec| spec.with_rules(rules)).is_ok() {
                    kinds.push(format!("{variant} --style {style} --rules {rules}"));
                }
            }
        }
    }
    kinds
}
