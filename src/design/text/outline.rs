//! Modules, by their declarations and processes.

use super::process::{self, DECLARATORS, Names, Process, Trigger, declared};
use super::tokens::{Kind, Token, bracket_length, length_through};
use std::collections::{BTreeMap, HashMap};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    Inout,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Default)]
pub struct Module<'a> {
    pub tokens: &'a [Token<'a>],
    pub ports: Vec<(Token<'a>, Direction)>,
    /// Its wires and variables.
    pub signals: Names<'a>,
    /// Its blocks and continuous assignments.
    pub processes: Vec<Process<'a>>,
    /// Its functions and tasks, by name.
    pub functions: BTreeMap<&'a str, Process<'a>>,
    /// The names that its instances are given.
    pub connected: Names<'a>,
    /// The left sides of the continuous assignments that no generate block makes conditional.
    pub driven: Vec<&'a [Token<'a>]>,
    /// A macro stands where it could declare something.
    pub has_macro_items: bool,
}

/// A module's tokens, from `module` to `endmodule`.
pub struct Definition<'a>(pub &'a [Token<'a>]);

impl<'a> Definition<'a> {
    pub fn all_in(tokens: &'a [Token<'a>]) -> Vec<Self> {
        let definition = |tokens: &'a [Token<'a>]| {
            let start = tokens.iter().position(|token| token.is("module macromodule"))?;
            (start + 2 < tokens.len()).then(|| Self(&tokens[start..]))
        };
        tokens.split_inclusive(|token| token.is("endmodule")).filter_map(definition).collect()
    }

    pub fn name(&self) -> Token<'a> {
        self.0[1]
    }

    pub fn body(&self) -> &'a [Token<'a>] {
        &self.0[2..self.0.len() - 1]
    }
}

/// The module `top`, and then those that it may hold.
pub fn modules_under<'a>(top: &str, definitions: &[Definition<'a>]) -> Vec<Module<'a>> {
    let mut unused: HashMap<_, _> =
        definitions.iter().map(|it| (it.name().text, it.body())).collect();
    let (mut used, mut modules) = (Vec::from_iter(unused.remove(top)), Vec::new());
    while let Some(tokens) = used.pop() {
        used.extend(tokens.iter().filter_map(|token| unused.remove(token.text)));
        modules.push(Module::of(tokens));
    }
    modules
}

impl<'a> Module<'a> {
    pub fn of(tokens: &'a [Token<'a>]) -> Self {
        let mut module = Self { tokens, ..Self::default() };
        let header = length_through(tokens, ";");
        (0..header).for_each(|at| module.note_ports(&tokens[at..]));
        module.note_macros(&tokens[..header]);

        let (mut at, mut depth) = (header, 0);
        while let Some(token) = tokens.get(at) {
            depth += process::block_nesting(token);
            at += module.item(&tokens[at..], depth == 0 && !tokens[at - 1].is(") else"));
        }
        let written = module.processes.iter().flat_map(|it| it.blocking.iter().chain(&it.deferred));
        module.signals.extend(written.chain(module.ports.iter().map(|it| &it.0)).map(|it| it.text));
        module
    }

    /// Notes the item that `tokens` begin with, and returns its length.
    fn item(&mut self, tokens: &'a [Token<'a>], is_unconditional: bool) -> usize {
        let first = tokens[0];
        let length = match first.text {
            "function" | "task" => length_through(tokens, "endfunction endtask"),
            "always" | "always_ff" | "always_comb" | "always_latch" | "initial" => {
                1 + process::statement_length(&tokens[1..])
            }
            "if" | "for" | "case" => return 1 + bracket_length(&tokens[1..]),
            "assign" | "parameter" | "localparam" | "genvar" => length_through(tokens, ";"),
            _ if first.is(DECLARATORS) => length_through(tokens, ";"),
            _ => bracket_length(tokens),
        };
        let item = &tokens[..length];
        match first.text {
            "function" | "task" => {
                let name = item[..length_through(item, "( ;")].iter().nth_back(1).unwrap_or(&first);
                self.functions.insert(name.text, Process::new(first, Trigger::Other, item));
            }
            "always" | "always_ff" | "always_comb" | "always_latch" => {
                self.processes.push(Process::always(item));
            }
            "initial" | "parameter" | "localparam" | "genvar" => {}
            "assign" | "wire" | "tri" => {
                self.note_declaration(item);
                self.processes.push(Process::new(first, Trigger::Mentioned, &item[1..]));
                if is_unconditional {
                    self.note_driven(&item[1..]);
                }
            }
            _ if first.is(DECLARATORS) => self.note_declaration(item),
            _ => {
                self.has_macro_items |= first.kind == Kind::Directive;
                let wired = item.windows(2).filter(|pair| !pair[0].is("."));
                self.connected.extend(wired.map(|pair| pair[1].text));
            }
        }
        length
    }

    fn note_declaration(&mut self, item: &[Token<'a>]) {
        if !item[0].is("assign") {
            self.signals.extend(declared(item).iter().map(|name| name.text));
        }
        if item[0].is("input output inout") {
            self.note_ports(item);
            self.note_macros(item);
        }
    }

    fn note_ports(&mut self, tokens: &[Token<'a>]) {
        let direction = match tokens[0].text {
            "input" => Direction::Input,
            "output" => Direction::Output,
            "inout" => Direction::Inout,
            _ => return,
        };
        self.ports.extend(declared(tokens).into_iter().map(|name| (name, direction)));
    }

    /// A macro in a range or a value declares nothing.
    fn note_macros(&mut self, tokens: &[Token]) {
        let mut in_range = false;
        for (at, token) in tokens.iter().enumerate() {
            in_range = token.is("[") || in_range && !token.is("]");
            let is_value = in_range || at > 0 && tokens[at - 1].is("=");
            self.has_macro_items |= token.kind == Kind::Directive && !is_value;
        }
    }

    /// From `a = x, b[0] = y;`, after any range that a declaration begins with.
    fn note_driven(&mut self, tokens: &'a [Token<'a>]) {
        let (mut at, mut start) = (0, 0);
        while let Some(token) = tokens.get(at) {
            if token.is("=") {
                self.driven.extend(Some(&tokens[start..at]).filter(|side| !side.is_empty()));
            }
            let is_before_name = token.is(",") || at == start && token.is("[ signed");
            at += bracket_length(&tokens[at..]);
            start = if is_before_name { at } else { start };
        }
    }
}
