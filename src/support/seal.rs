//! A seal is a checksum inside a file, by which nimhdl knows that it wrote the file and that nobody
//! has edited it. It needs no record elsewhere, so it holds after a copy or a `git clone`.

/// `text` with a seal as its last line, in the syntax of files with this `extension`. It is
/// unchanged if it has a seal already, or if that syntax has no place for one.
pub fn sealed(text: &str, extension: &str) -> String {
    let body = if text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") };
    match last_line(&body, extension) {
        Some(line) if !is_intact(text.as_bytes()) => body + &line,
        _ => text.into(),
    }
}

/// Whether a file has a seal, and is as it was when it was sealed.
pub fn is_intact(bytes: &[u8]) -> bool {
    let text = str::from_utf8(bytes).unwrap_or_default();
    let (body, line) =
        text.split_at(text.trim_end_matches('\n').rfind('\n').map_or(0, |at| at + 1));
    ["v", "sh", "lean", "md", "vcd", "json"]
        .into_iter()
        .any(|extension| last_line(body, extension).is_some_and(|seal| seal == line))
}

fn last_line(body: &str, extension: &str) -> Option<String> {
    let sum = crc32fast::hash(body.as_bytes());
    let words = format!("Checksum {sum:08x}, by which nimhdl tells whether this file was edited.");
    Some(match extension {
        "v" | "sv" | "h" => format!("// {words}\n"),
        "sh" | "core" | "sby" | "toml" => format!("# {words}\n"),
        "lean" => format!("-- {words}\n"),
        "md" => format!("<!-- {words} -->\n"),
        "vcd" => format!("$comment {words} $end\n"),
        // These have no comments, but their readers skip blanks.
        "json" | "txt" => format!("{sum:032b}\n").replace('0', " ").replace('1', "\t"),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_edit_breaks_a_seal() {
        for extension in ["v", "core", "lean", "json", "md", "vcd"] {
            let text = sealed("{\"a\":1}", extension);
            assert!(is_intact(text.as_bytes()) && sealed(&text, extension) == text);
            for at in 0..=text.len() {
                let edited = format!("{}0{}", &text[..at], &text[at..]);
                assert!(!is_intact(edited.as_bytes()), "{edited}");
            }
            let edited = text.replacen('a', "b", 1);
            assert!(is_intact(sealed(&edited, extension).as_bytes()));
        }
    }
}
