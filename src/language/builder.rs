//! Writing a circuit down, from the top of its page to the bottom.

use super::{Circuit, Clocked, Elements, Int, Item, Loop, Output, Place, Register, Word};
use crate::interface::Port;

impl Circuit {
    pub fn comment(&mut self, text: &'static str) {
        self.items.push(Item::Comment(text));
    }

    pub fn number(&mut self, name: &'static str, value: Int) -> Int {
        self.items.push(Item::Number(name, value));
        Int::Variable(name)
    }

    pub fn register(&mut self, name: &'static str, width: Int, meaning: &'static str) -> Place {
        let place = Place::whole(name, width);
        self.items.push(Item::Register(Register {
            place,
            meaning,
            elements: None,
            is_kept: false,
        }));
        place
    }

    pub fn flag(&mut self, name: &'static str, meaning: &'static str) -> Place {
        self.register(name, Int::ONE, meaning)
    }

    fn last_register(&mut self) -> &mut Register {
        match self.items.last_mut() {
            Some(Item::Register(register)) => register,
            _ => unreachable!("a register is declared just before"),
        }
    }

    /// Has traces show the register that was declared last as words of `width` bits.
    pub fn shown_as(&mut self, width: Int, name: fn(usize) -> String) {
        self.last_register().elements = Some(Elements { width, name });
    }

    pub fn kept_if_unread(&mut self) {
        self.last_register().is_kept = true;
    }

    pub fn wire(&mut self, name: &'static str, value: impl Into<Word>) -> Place {
        let value = value.into();
        let place = Place::whole(name, value.width());
        self.items.push(Item::Wire(place, Some(value)));
        place
    }

    /// A wire whose pieces `assign` will drive.
    pub fn bus(&mut self, name: &'static str, width: Int) -> Place {
        let place = Place::whole(name, width);
        self.items.push(Item::Wire(place, None));
        place
    }

    pub fn assign(&mut self, place: Place, value: impl Into<Word>) {
        self.items.push(Item::Assign(place, value.into()));
    }

    /// Gives registers their next values.
    pub fn clocked(&mut self, loads: impl Into<Vec<(Place, Word)>>) -> &mut Clocked {
        let clocked =
            Clocked { loads: loads.into(), enable: None, reset: None, is_multiplexed: false };
        let Item::Clocked(clocked) = self.items.push_mut(Item::Clocked(clocked)) else {
            unreachable!("it was just pushed");
        };
        clocked
    }

    pub fn each(&mut self, label: &'static str, count: Int, write: impl FnOnce(&mut Self, Int)) {
        let mut body = Self::default();
        write(&mut body, Int::Variable(Loop::INDEX));
        self.items.push(Item::Loop(Loop { label, count, body: body.items }));
    }

    pub fn output(&mut self, port: Port, value: impl Into<Word>) -> &mut Output {
        let at = self.outputs.partition_point(|output| output.port < port);
        self.outputs.insert_mut(at, Output { port, value: value.into(), only_with: None })
    }
}

impl Clocked {
    pub fn when(&mut self, enable: impl Into<Word>) -> &mut Self {
        self.enable = Some(enable.into());
        self
    }

    pub fn cleared_by(&mut self, reset: impl Into<Word>) -> &mut Self {
        self.reset = Some(reset.into());
        self
    }
}
