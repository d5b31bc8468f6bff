//! The user's files, and the files that they name.
//!
//! Each tool has its own rules for finding an include or a table. So nimhdl finds them, and gives
//! every tool copies in which each such name is that of another copy.

use super::edits;
use super::tokens::{self, Kind, Token};
use super::{Request, vhdl};
use crate::error::{Error, Result};
use crate::support::files;
use itertools::Itertools;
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
        if !request.definitions.is_empty() {
            sources.add(Path::new(MACROS), request.definitions.concat(), &mut mentions);
        }
        for (path, text) in in_reading_order(&request.rtl)? {
            if !sources.files.iter().any(|file| file.is_at(&path)) {
                sources.add(&path, text, &mut mentions);
            }
        }
        sources.given = sources.files.len();
        vhdl::refuse(sources.files.iter().map(|file| (&*file.path, &*file.text)))?;

        let mut renamings = Vec::new();
        while let Some(mention) = mentions.pop_front() {
            let written = sources.files[mention.file].text[mention.span.clone()].to_owned();
            let name = match sources.seek(&written, &mention)? {
                Some(path) => sources.open(&path, &mut mentions)?,
                None if mention.is_direct => format!("{ABSENT}{written}"),
                None => continue,
            };
            renamings.push((mention, name));
        }
        for (number, file) in sources.files.iter_mut().enumerate() {
            let own = renamings.iter().filter(|(mention, _)| mention.file == number);
            let own = own.map(|(mention, name)| (mention.span.clone(), name.clone()));
            file.text = tokens::edited(&file.text, own.collect());
        }
        let is_verilog = |file: &&mut File| file.path.extension().is_none_or(|it| it != "sv");
        let verilog = Vec::from_iter(sources.files.iter_mut().filter(is_verilog));
        let names =
            Vec::from_iter(verilog.iter().flat_map(|file| edits::keywords_declared(&file.text)));
        verilog.into_iter().for_each(|file| file.text = edits::with_escaped(&names, &file.text));
        Ok(sources)
    }

    /// The name of the copy of `path`, which is read once however often it is named.
    fn open(&mut self, path: &Path, mentions: &mut VecDeque<Mention>) -> Result<String> {
        match self.files.iter().find(|file| file.is_at(path)) {
            Some(known) => Ok(known.name.clone()),
            None => Ok(self.add(path, read(path)?, mentions)),
        }
    }

    /// Direct mentions go first, so that every folder is known when the others are sought.
    fn add(&mut self, path: &Path, text: String, mentions: &mut VecDeque<Mention>) -> String {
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
        let name = bare_name(file + 1, path);
        self.files.push(File { path: path.into(), name: name.clone(), text });
        name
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
            text.replace_range(span.clone(), &tokens::blank(&text[span.clone()]));
        }
    }

    /// The number of the file whose copy has this name.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.files.iter().position(|file| file.name == name)
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().map(|file| file.path.clone()).filter(|path| path != Path::new(MACROS))
    }

    /// Those of every file in turn, whatever `ifdef` says.
    pub fn tokens(&self) -> impl Iterator<Item = Token<'_>> {
        self.files.iter().enumerate().flat_map(|(number, file)| tokens::of(&file.text, number))
    }
}

fn read(path: &Path) -> Result<String> {
    let text = files::read_text(path)?;
    // No tool ends a comment at a lone carriage return.
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

/// The files of `--rtl` with their texts. Packages come first, as the simulators need them.
fn in_reading_order(given: &[PathBuf]) -> Result<Vec<(PathBuf, String)>> {
    let has = |text: &str, word| tokens::of(text, 0).iter().any(|token| token.is(word));
    let mut all = Vec::new();
    for path in given {
        let paths = if path.is_dir() { verilog_in(path)? } else { vec![path.clone()] };
        let texts = paths.into_iter().map(|path| read(&path).map(|text| (path, text)));
        let mut texts: Vec<_> = texts.collect::<Result<_>>()?;
        // In a folder, a file of macros comes before the modules that use them.
        texts.sort_by_cached_key(|(_, text)| (has(text, "module"), !has(text, "`define")));
        all.extend(texts);
    }
    all.sort_by_cached_key(|(_, text)| has(text, "module") || !has(text, "package"));
    Ok(all)
}

/// Headers are left to the files that include them, and hidden files are an editor's or an archiver's.
fn verilog_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let name = folder.display();
    let entries =
        folder.read_dir().map_err(|cause| Error::Input(format!("cannot read {name}: {cause}")))?;
    let visible = entries.flatten().filter(|it| !it.file_name().to_string_lossy().starts_with('.'));
    let paths = visible.map(|entry| entry.path()).filter(|path| path.is_file()).sorted();
    let ending_in = |endings: [&str; 2]| {
        let ending = |path: &Path| path.extension().unwrap_or_default().to_ascii_lowercase();
        let matching = paths.clone().filter(|path| endings.iter().any(|it| ending(path) == *it));
        Some(Vec::from_iter(matching)).filter(|found| !found.is_empty())
    };
    // VHDL goes on to its own refusal, which says how to translate it.
    ending_in(["v", "sv"]).or_else(|| ending_in(["vhd", "vhdl"])).ok_or_else(|| {
        Error::Input(format!("{name} holds no .v or .sv file: give --rtl the folder that does"))
    })
}

/// A name for a copy that tools and scripts take as it is, and that still recalls the original.
fn bare_name(number: usize, path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    format!("rtl{number}_{stem:.100}.sv")
}
