//! Numbers and words as Verilog. Printing one notes the constants and functions that it uses.

use super::layout::local_name;
use crate::language::{Arithmetic, Function, Int, Logic, Place, Word, repeat};
use Binding::{Choice, Negation, Operator, Primary};
use pretty::RcDoc;

/// Text with the places where it may break.
pub type Doc = RcDoc<'static>;

/// What must be declared for the expressions so far, each after what it uses itself.
#[derive(Clone, Default)]
pub struct Used {
    /// Name, value and meaning.
    pub numbers: Vec<(&'static str, Int, &'static str)>,
    pub constants: Vec<(Place, Doc)>,
    pub functions: Vec<&'static Function>,
}

pub struct Printer<'a> {
    module: &'a str,
    pub used: Used,
}

fn text(text: impl Into<String>) -> Doc {
    Doc::text(text.into())
}

/// Lines that it breaks into start under its first character.
fn aligned(doc: Doc) -> Doc {
    pretty::DocBuilder(&pretty::RcAllocator, doc.group().into()).align().into_doc()
}

fn between(open: impl Into<String>, doc: Doc, close: &str) -> Doc {
    text(open).append(aligned(doc)).append(text(close))
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a str) -> Self {
        Self { module, used: Used::default() }
    }

    pub fn name(&self, name: &str) -> String {
        local_name(name, self.module)
    }

    fn constant(&mut self, name: &'static str, width: Int, value: Doc) -> Doc {
        let place = Place::whole(name, width);
        self.range(width);
        if self.used.constants.iter().all(|(used, _)| *used != place) {
            self.used.constants.push((place, value));
        }
        text(self.name(name))
    }

    fn function(&mut self, function: &'static Function) -> String {
        if !self.used.functions.contains(&function) {
            // Printed here only to note what they use.
            let widths = function.inputs.iter().map(|input| input.width);
            widths.chain([function.width(), function.turns()]).for_each(|int| _ = self.int(int));
            self.word(function.body);
            self.used.functions.push(function);
        }
        self.name(function.name)
    }

    pub fn int(&mut self, int: Int) -> String {
        match int {
            Int::Number(number) => number.to_string(),
            Int::Variable(name) => self.name(name),
            Int::Named { name, value, meaning } => {
                if !self.used.numbers.contains(&(name, *value, meaning)) {
                    self.int(*value);
                    self.used.numbers.push((name, *value, meaning));
                }
                self.name(name)
            }
            Int::Clog2(count) => format!("$clog2({})", self.int(*count)),
            Int::Min(a, b) => {
                format!("{0} < {1} ? {0} : {1}", self.int(*a), self.int(*b))
            }
            Int::Apply(operator, a, b) => {
                let (symbol, binding) = arithmetic(operator);
                format!(
                    "{}{symbol}{}",
                    self.int_operand(*a, binding),
                    self.int_operand(*b, binding + 1)
                )
            }
        }
    }

    /// In parentheses if it binds less tightly than `least`.
    fn int_operand(&mut self, int: Int, least: u8) -> String {
        match int {
            Int::Apply(operator, ..) if arithmetic(operator).1 < least => {
                format!("({})", self.int(int))
            }
            _ => self.int(int),
        }
    }

    /// Within square brackets, numbers are written without spaces.
    fn compact(&mut self, int: Int) -> String {
        self.int(int).replace(' ', "")
    }

    /// `[B-1:0] `, or nothing for one bit.
    pub fn range(&mut self, width: Int) -> String {
        match width {
            Int::ONE => String::new(),
            Int::Number(width) => format!("[{}:0] ", width - 1),
            Int::Apply(Arithmetic::Add, &highest, &Int::ONE) => {
                format!("[{}:0] ", self.compact(highest))
            }
            _ => format!("[{}:0] ", self.compact(width - 1)),
        }
    }

    pub fn place(&mut self, Place { name, lowest, width }: Place) -> String {
        let name = self.name(name);
        match (lowest, width) {
            (None, _) => name,
            (Some(lowest), Int::ONE) => format!("{name}[{}]", self.compact(lowest)),
            (Some(lowest), _) => {
                format!("{name}[{}+:{}]", self.compact(lowest), self.compact(width))
            }
        }
    }

    pub fn word(&mut self, word: Word) -> Doc {
        aligned(self.ungrouped(word))
    }

    fn ungrouped(&mut self, word: Word) -> Doc {
        match word {
            Word::Read(place) => text(self.place(place)),
            Word::Bit(value) => text(format!("1'b{}", u8::from(value))),
            Word::Number { name, width, value } => {
                self.constant(name, width, Doc::as_string(value))
            }
            Word::Constant { name, value } => {
                let printed = self.word(*value);
                self.constant(name, value.width(), printed)
            }
            Word::Index { index, width } => {
                text(format!("{}[{}:0]", self.int(index), self.compact(width - 1)))
            }
            Word::Less(a, b) => text(format!("({} < {})", self.int(a), self.int(b))),
            Word::Not(Word::Any(word)) => text("~|").append(self.enclosed(**word, Primary)),
            Word::Not(word) => text("~").append(self.enclosed(*word, Primary)),
            Word::Any(word) => text("|").append(self.enclosed(*word, Primary)),
            Word::Apply(logic, a, b) => {
                let symbol = match logic {
                    Logic::And => "& ",
                    Logic::Or => "| ",
                    Logic::Xor => "^ ",
                };
                let [a, b] = [a, b].map(|&side| match side {
                    Word::Apply(inner, ..) if inner == logic => self.ungrouped(side),
                    _ => self.operand(side),
                });
                a.append(Doc::line()).append(symbol).append(b)
            }
            Word::Equal(a, b) => self.operand(*a).append(" == ").append(self.operand(*b)),
            Word::Mux(&[condition, high, low]) => {
                let chosen =
                    self.operand(condition).append(" ? ").append(self.enclosed(high, Operator));
                let otherwise = match low {
                    Word::Mux(_) => self.ungrouped(low),
                    _ => self.word(low),
                };
                chosen.append(Doc::line()).append(": ").append(otherwise)
            }
            Word::Guarded(&guard, &Word::Call(function, arguments)) if function.is_guarded => {
                let arguments = self.list(&[&[guard], arguments].concat());
                between(self.function(function) + "(", arguments, ")")
            }
            Word::Guarded(&guard, &word) => {
                let zero = self.word(repeat(word.width(), Word::Bit(false)));
                let arms =
                    [text("? ").append(self.enclosed(word, Operator)), text(": ").append(zero)];
                Doc::intersperse([self.operand(guard)].into_iter().chain(arms), Doc::line())
            }
            Word::ShiftLeft(word, places) => self.shift(*word, "<<", places),
            Word::ShiftRight(word, places) => self.shift(*word, ">>", places),
            Word::Repeat(count, word) => {
                between(format!("{{{}{{", self.compact(count)), self.word(*word), "}}")
            }
            Word::Concat(high, low) => between("{", self.list(&[*high, *low]), "}"),
            Word::Call(function, arguments) => {
                let arguments = self.list(arguments);
                between(self.function(function) + "(", arguments, ")")
            }
        }
    }

    fn shift(&mut self, word: Word, symbol: &str, places: Int) -> Doc {
        self.operand(word).append(format!(" {symbol} {}", self.int_operand(places, 1)))
    }

    fn list(&mut self, words: &[Word]) -> Doc {
        Doc::intersperse(words.iter().map(|&word| self.word(word)), text(",").append(Doc::line()))
    }

    /// In parentheses if it binds more loosely than `loosest`.
    fn enclosed(&mut self, word: Word, loosest: Binding) -> Doc {
        if binding(word) > loosest { between("(", self.word(word), ")") } else { self.word(word) }
    }

    /// Different operators are always parenthesised, so no reader needs Verilog's precedence.
    pub fn operand(&mut self, word: Word) -> Doc {
        self.enclosed(word, Negation)
    }
}

/// From the tightest to the loosest.
#[derive(PartialEq, PartialOrd)]
enum Binding {
    Primary,
    Negation,
    Operator,
    Choice,
}

fn binding(word: Word) -> Binding {
    use Word::*;
    match word {
        Guarded(_, Call(function, _)) if function.is_guarded => Primary,
        Mux(_) | Guarded(..) => Choice,
        Apply(..) | Any(_) | Equal(..) | ShiftLeft(..) | ShiftRight(..) => Operator,
        Not(_) => Negation,
        _ => Primary,
    }
}

/// Its symbol, and how tightly it binds.
fn arithmetic(operator: Arithmetic) -> (&'static str, u8) {
    match operator {
        Arithmetic::Add => (" + ", 0),
        Arithmetic::Sub => (" - ", 0),
        Arithmetic::Mul => ("*", 1),
        Arithmetic::Div => ("/", 1),
        Arithmetic::Rem => ("%", 1),
    }
}
