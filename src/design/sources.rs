//! The user's files, and the files that they name.
//!
//! Each tool has its own rules for finding an include or a table. So nimhdl finds them, and gives
//! every tool copies in which each such name is that of another copy.

use super::text::keywords;
use super::text::tokens::{self, Kind, Token};
use super::{Macro, Request, vhdl};
use crate::error::{Error, Result};
use crate::support::files;
use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Before a name that was not found, so that no tool finds it by a rule of its own.
pub const ABSENT: &str = "nimhdl_absent/";

/// In the place of a path, for the file that holds the macros of the command line.
const MACROS: &str = "-D";

pub struct File {
    /// As the user would write it.
    pub path: PathBuf,
    /// The name and text of its copy, which has the same lines.
    pub name: String,
    pub text: String,
}

pub struct Sources {
    pub files: Vec<File>,
    /// The first files are those of the command line.
    pub given: usize,
    folders: Vec<PathBuf>,
}

/// A string that may name a file.
struct Mention {
    file: usize,
    line: usize,
    span: Range<usize>,
    /// It stands in an `include` or a `$readmemh`. Otherwise a macro or parameter may take it there.
    is_direct: bool,
}

impl File {
    pub fn mentions(&self, name: &str) -> bool {
        self.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').any(|word| word == name)
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// A link counts as where it lies, which decides what is beside it.
    fn is_at(&self, path: &Path) -> bool {
        let folder = |path: &Path| path.with_file_name(".").canonicalize().ok();
        self.path.file_name() == path.file_name() && folder(&self.path) == folder(path)
    }
}

impl Sources {
    pub fn gather(request: &Request) -> Result<Self> {
        let (folders, mut mentions) = (request.folders.clone(), VecDeque::new());
        let mut sources = Self { files: Vec::new(), given: 0, folders };
        if !request.macros.is_empty() {
            let text = request.macros.iter().map(Macro::definition).collect();
            sources.add(Path::new(MACROS), text, &mut mentions);
        }
        for path in &request.files {
            sources.open(path, &mut mentions)?;
        }
        sources.given = sources.files.len();
        vhdl::refuse(sources.files.iter().map(|file| (&*file.path, &*file.text)))?;

        let mut edits = Vec::new();
        while let Some(mention) = mentions.pop_front() {
            let written = sources.files[mention.file].text[mention.span.clone()].to_owned();
            let name = match sources.seek(&written, &mention)? {
                Some(path) => {
                    let file = sources.open(&path, &mut mentions)?;
                    sources.files[file].name.clone()
                }
                None if mention.is_direct => format!("{ABSENT}{written}"),
                None => continue,
            };
            edits.push((mention, name));
        }
        for (number, file) in sources.files.iter_mut().enumerate() {
            let own = edits.iter().filter(|(mention, _)| mention.file == number);
            let own = own.map(|(mention, name)| (mention.span.clone(), name.clone()));
            file.text = tokens::edited(&file.text, own.collect());
        }
        let is_verilog = |file: &&mut File| file.path.extension().is_none_or(|it| it != "sv");
        let verilog = Vec::from_iter(sources.files.iter_mut().filter(is_verilog));
        let names = Vec::from_iter(verilog.iter().flat_map(|file| keywords::declared(&file.text)));
        verilog.into_iter().for_each(|file| file.text = keywords::escaped(&file.text, &names));
        Ok(sources)
    }

    /// The number of the file at `path`, which is read once however often it is named.
    fn open(&mut self, path: &Path, mentions: &mut VecDeque<Mention>) -> Result<usize> {
        match self.files.iter().position(|file| file.is_at(path)) {
            Some(known) => Ok(known),
            None => {
                let text = files::read_text(path)?;
                // No tool ends a comment at a lone carriage return.
                let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
                Ok(self.add(path, text, mentions))
            }
        }
    }

    /// Direct mentions go first, so that every folder is known when the others are sought.
    fn add(&mut self, path: &Path, text: String, mentions: &mut VecDeque<Mention>) -> usize {
        let file = self.files.len();
        let tokens = tokens::of(&text, file);
        for (at, token) in tokens.iter().enumerate() {
            if token.kind != Kind::String || token.text.len() < 3 || !token.text.ends_with('"') {
                continue;
            }
            let follows = |by, words| at.checked_sub(by).is_some_and(|at| tokens[at].is(words));
            let is_direct = follows(1, "`include") || follows(2, "$readmemh $readmemb");
            let span = token.start + 1..token.span().end - 1;
            let mention = Mention { file, line: token.line, span, is_direct };
            if is_direct {
                mentions.push_front(mention);
            } else if token.text.contains('.') && !follows(2, "$dumpfile $fopen") {
                mentions.push_back(mention);
            }
        }
        self.files.push(File { path: path.into(), name: bare_name(file + 1, path), text });
        file
    }

    /// Beside the file that asks, then in each folder of `-I`, then beside the other files, then
    /// in the working folder. The order of the files never decides.
    fn seek(&self, name: &str, mention: &Mention) -> Result<Option<PathBuf>> {
        let asking = &self.files[mention.file];
        let others = &self.files[..if mention.is_direct { self.given } else { self.files.len() }];
        let others = others.iter().filter(|file| file.path != Path::new(MACROS));
        let mut places = vec![Vec::from_iter(mention.is_direct.then(|| asking.folder()))];
        places.extend(self.folders.iter().map(|folder| vec![folder.as_path()]));
        places.extend([others.map(File::folder).collect(), vec![Path::new("")]]);
        for folders in places {
            let mut found = folders.iter().map(|at| at.join(name)).filter(|path| path.is_file());
            let Some(first) = found.next() else { continue };
            let contents = |path: &Path| std::fs::read(path).ok();
            return match found.find(|other| contents(other) != contents(&first)) {
                None => Ok(Some(first)),
                Some(other) => Err(Error::Input(format!(
                    "{}:{}: \"{name}\" could be {} or {}: rename one, or write its whole path",
                    asking.path.display(),
                    mention.line,
                    first.display(),
                    other.display()
                ))),
            };
        }
        Ok(None)
    }

    /// Blanks these parts of the files, and keeps their lines.
    pub fn leave_out(&mut self, parts: &[(usize, Range<usize>)]) {
        for (file, span) in parts {
            let text = &mut self.files[*file].text;
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            let blanks = String::from_iter(text[span.clone()].bytes().map(blank));
            text.replace_range(span.clone(), &blanks);
        }
    }

    /// The number of the file whose copy has this name.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.files.iter().position(|file| file.name == name)
    }

    pub fn place(&self, token: &Token) -> String {
        format!("{}:{}", self.files[token.file].path.display(), token.line)
    }

    pub fn refusal(&self, token: &Token, cause: &str) -> Error {
        Error::Input(format!("{}: {cause}", self.place(token)))
    }

    /// A tool's message, with the user's names for the files.
    pub fn in_own_names(&self, message: &str) -> String {
        self.files.iter().fold(message.replace(ABSENT, ""), |message, file| {
            let bare = message.replace(&format!("./{}", file.name), &file.name);
            bare.replace(&file.name, &file.path.to_string_lossy())
        })
    }
}

/// A name for a copy that tools and scripts take as it is, and that still recalls the original.
fn bare_name(number: usize, path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    format!("rtl{number}_{stem:.100}.sv")
}
