//! A circuit as the body of a module with parameters.

use super::expression::{Doc, Printer, Used};
use super::sheet::{Row, Sheet};
use crate::language::{
    Circuit, Clocked, Function, Int, Item, Loop, Output, Place, Register, Shape, Word,
};
use std::mem::{discriminant, replace};

const ALWAYS: &str = "always @(posedge clk)";
const GUARD: &str = "enable";

pub fn body(circuit: &Circuit, module: &str, starts_at_zero: bool) -> String {
    let mut page = Page { printer: Printer::new(module), sheet: Sheet::new(), starts_at_zero };
    page.items(&circuit.items);
    page.outputs(&circuit.outputs);
    // Only now is it known which constants and functions must stand above the logic.
    let logic = replace(&mut page.sheet, Sheet::new());
    let used = page.printer.used.clone();
    page.constants(&used);
    if circuit.items.iter().any(|item| matches!(item, Item::Loop(_))) {
        page.sheet.line(format!("genvar {};", page.printer.name(Loop::INDEX)));
    }
    used.functions.iter().for_each(|function| page.function(function));
    page.sheet.blank();
    [page.sheet.lines, logic.lines].concat().join("\n")
}

struct Page<'a> {
    printer: Printer<'a>,
    sheet: Sheet,
    starts_at_zero: bool,
}

impl Page<'_> {
    fn declaration(&mut self, keyword: &str, place: Place, value: Option<Doc>) -> Row {
        let head = format!("{keyword} {}", self.printer.range(place.width));
        Row { head, name: self.printer.name(place.name), value, meaning: None }
    }

    fn number(&mut self, name: &'static str, value: Int) -> Row {
        let value = Doc::text(self.printer.int(value));
        self.declaration("localparam", Place::whole(name, Int::ONE), Some(value))
    }

    fn assignment(&mut self, head: &str, place: Place, value: Word) -> Row {
        let (name, value) = (self.printer.place(place), Some(self.printer.word(value)));
        Row { head: head.into(), name, value, meaning: None }
    }

    fn items(&mut self, items: &[Item]) {
        for run in items.chunk_by(|a, b| discriminant(a) == discriminant(b)) {
            let (mut rows, mut registers) = (Vec::new(), Vec::new());
            for item in run {
                match *item {
                    Item::Register(Register { place, meaning, .. }) => {
                        rows.push(Row {
                            meaning: Some(meaning),
                            ..self.declaration("reg", place, None)
                        });
                        registers.push(place);
                    }
                    Item::Wire(place, value) => {
                        let value = value.map(|value| self.printer.word(value));
                        rows.push(self.declaration("wire", place, value));
                    }
                    Item::Assign(place, value) => {
                        rows.push(self.assignment("assign ", place, value))
                    }
                    Item::Number(name, value) => rows.push(self.number(name, value)),
                    Item::Comment(text) => self.sheet.comment(text),
                    Item::Clocked(ref clocked) => self.clocked(clocked),
                    Item::Loop(ref each) => self.generate(each),
                }
            }
            self.sheet.rows("=", rows);
            // Newer Verilators warn of an initial value in the declaration.
            if self.starts_at_zero && !registers.is_empty() {
                let all = self.together(registers);
                self.sheet.line(format!("initial {all} = 0;"));
            }
        }
    }

    fn counting(&mut self, index: &str, count: Int) -> String {
        let (index, count) = (self.printer.name(index), self.printer.int(count));
        format!("for ({index} = 0; {index} < {count}; {index} = {index} + 1)")
    }

    fn together(&mut self, places: impl IntoIterator<Item = Place>) -> String {
        let names = Vec::from_iter(places.into_iter().map(|place| self.printer.place(place)));
        if let [name] = &names[..] { name.clone() } else { format!("{{{}}}", names.join(", ")) }
    }

    fn generate(&mut self, Loop { label, count, body }: &Loop) {
        let counting = self.counting(Loop::INDEX, *count);
        self.sheet.line(format!("generate {counting} begin : {}", self.printer.name(label)));
        self.sheet.indent();
        self.items(body);
        self.sheet.outdent();
        self.sheet.line("end endgenerate");
    }

    fn clocked(&mut self, Clocked { loads, enable, reset, .. }: &Clocked) {
        let [reset, enable] = [reset, enable].map(|control| {
            control.map(|word| format!(" if ({})", self.printer.word(word).pretty(usize::MAX)))
        });
        let enable = enable.unwrap_or_default();
        let Some(reset) = reset else { return self.loads(&format!("{ALWAYS}{enable}"), loads) };
        let all = self.together(loads.iter().map(|&(place, _)| place));
        self.sheet.line(ALWAYS);
        self.sheet.indent();
        self.sheet.line(format!("{} {all} <= 0;", reset.trim_start()));
        self.loads(&format!("else{enable}"), loads);
        self.sheet.outdent();
    }

    fn loads(&mut self, opening: &str, loads: &[(Place, Word)]) {
        if let [(place, value)] = *loads {
            return self.sheet.after(
                opening,
                self.printer.place(place),
                "<=",
                self.printer.word(value),
            );
        }
        let rows = loads.iter().map(|&(place, value)| self.assignment("", place, value)).collect();
        self.sheet.line(format!("{opening} begin"));
        self.sheet.indent();
        self.sheet.rows("<=", rows);
        self.sheet.outdent();
        self.sheet.line("end");
    }

    fn outputs(&mut self, outputs: &[Output]) {
        let row = |&Output { port, value, only_with }| {
            let value = match (only_with, value) {
                (None, _) => value,
                (Some(input), Word::Bit(true)) => input.into(),
                (Some(input), _) => input & value,
            };
            self.assignment("assign ", Place::of(port), value)
        };
        let rows = outputs.iter().map(row).collect();
        self.sheet.blank();
        self.sheet.rows("=", rows);
    }

    fn constants(&mut self, used: &Used) {
        let number =
            |&(name, value, meaning)| Row { meaning: Some(meaning), ..self.number(name, value) };
        let rows = used.numbers.iter().map(number).collect();
        self.sheet.rows("=", rows);
        // With no range, a constant would have 32 bits.
        let constant = |(place, value): &(Place, Doc)| {
            let keyword = if place.width == Int::ONE { "localparam [0:0]" } else { "localparam" };
            self.declaration(keyword, *place, Some(value.clone()))
        };
        let rows = used.constants.iter().map(constant).collect();
        self.sheet.rows("=", rows);
    }

    fn function(&mut self, function: &Function) {
        let guard = function.is_guarded.then_some(Place::whole(GUARD, Int::ONE));
        let input = |&input: &Place| {
            format!("input {}{}", self.printer.range(input.width), self.printer.name(input.name))
        };
        let inputs = Vec::from_iter(guard.iter().chain(&function.inputs).map(input)).join(", ");
        let whole = Place::whole(function.name, function.width());
        let (name, range) = (self.printer.place(whole), self.printer.range(whole.width));
        self.sheet.blank();
        self.sheet.line(format!("function {range}{name}({inputs});"));
        self.sheet.remark(function.meaning);
        self.sheet.indent();
        if function.shape != Shape::Plain {
            self.sheet.line(format!("integer {};", self.printer.name(Function::INDEX)));
        }
        if function.is_guarded {
            self.sheet.line(format!("if (~{}) {name} = 0;", self.printer.name(GUARD)));
        }
        let otherwise = if function.is_guarded { "else " } else { "" };
        let (counting, body) = (self.counting(Function::INDEX, function.turns()), function.body);
        match function.shape {
            Shape::Plain => {
                let row = self.assignment(otherwise, whole, body);
                self.sheet.rows("=", vec![row]);
            }
            Shape::PerBit(_) => {
                let part = whole.element(Int::Variable(Function::INDEX), body.width());
                let (part, value) = (self.printer.place(part), self.printer.word(body));
                self.sheet.after(&format!("{otherwise}{counting}"), part, "=", value);
            }
            Shape::OrOver(_) => {
                let term = Doc::text(format!("{name} | ")).append(self.printer.operand(body));
                self.sheet.line(format!("{otherwise}begin"));
                self.sheet.indent();
                self.sheet.line(format!("{name} = 0;"));
                self.sheet.after(&counting, name, "=", term);
                self.sheet.outdent();
                self.sheet.line("end");
            }
        }
        self.sheet.outdent();
        self.sheet.line("endfunction");
    }
}
