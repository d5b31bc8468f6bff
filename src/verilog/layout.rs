//! Fitting statements and comments to the page.

use textwrap::{Options, WordSplitter};

const COLUMNS: usize = 100;
const GLUE: char = '\u{a0}';

fn fill(text: &str, first_indent: &str, indent: &str) -> String {
    let options = Options::new(COLUMNS)
        .initial_indent(first_indent)
        .subsequent_indent(indent)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, options)
}

/// `[7:0] `, or nothing for one bit.
pub fn range(width: usize) -> String {
    if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) }
}

pub fn comment(indent: &str, text: &str) -> String {
    let prefix = format!("{indent}// ");
    let text = text.replace(" = ", &format!("{GLUE}={GLUE}"));
    let paragraph = |line| fill(line, &prefix, &prefix).replace(GLUE, " ");
    let paragraphs: Vec<_> = text.lines().map(paragraph).collect();
    paragraphs.join(&format!("\n{indent}//\n"))
}

/// `left = value;` on one line if it fits, else with a line for each outermost term.
pub fn statement(indent: &str, left: &str, value: &str) -> String {
    let line = format!("{indent}{left} {value};");
    if line.len() <= COLUMNS {
        return line;
    }
    let (inner, further) = (format!("{indent}    "), format!("{indent}        "));
    let value = format!("{value};");
    let terms = match inner.len() + value.len() <= COLUMNS {
        true => vec![&value[..]],
        false => outermost_terms(&value),
    };
    // A line may break before an operator, never after it.
    let glue = |term: String, op| term.replace(&format!("{op} "), &format!("{op}{GLUE}"));
    let glued = terms.iter().map(|&term| "|&^:".chars().fold(whole_elements(term), glue));
    let lines = glued.map(|term| fill(&term, &inner, &further).replace(GLUE, " "));
    format!("{indent}{left}\n{}", lines.collect::<Vec<_>>().join("\n"))
}

/// Keeps each short element of a concatenation on one line.
fn whole_elements(term: &str) -> String {
    let whole = |element: &str| match element.len() < COLUMNS / 2 {
        true => element.replace(' ', &GLUE.to_string()),
        false => element.to_owned(),
    };
    Vec::from_iter(term.split(", ").map(whole)).join(", ")
}

/// Cuts before each operator outside brackets.
fn outermost_terms(value: &str) -> Vec<&str> {
    let (mut terms, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, around) in value.as_bytes().windows(3).enumerate() {
        match around {
            [b'(' | b'{', ..] => depth += 1,
            [b')' | b'}', ..] => depth -= 1,
            [b' ', b'|' | b'&' | b'^' | b':', b' '] if depth == 0 => {
                terms.push(&value[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    terms.push(&value[start..]);
    terms
}
