//! Seeded circuits that mean nothing, but use every construct of the language.

use super::*;
use crate::interface::Interface;
use fastrand::Rng;

/// What an expression may read.
#[derive(Clone)]
struct Scope {
    signals: Vec<Place>,
    index: Option<Int>,
}

struct Writer {
    rng: Rng,
    names: usize,
}

pub fn circuit(interface: Interface, seed: u64) -> Circuit {
    let (mut c, mut w) = (Circuit::default(), Writer { rng: Rng::with_seed(seed), names: 0 });
    let mut scope = Scope { signals: Port::TOKEN.map(Place::of).into(), index: None };
    let registers = [(); 3].map(|()| c.register(w.name(), w.width(), "at random"));
    let array = c.register(w.name(), N * B, "an array");
    c.shown_as(B, |i| format!("element{i}"));
    scope.signals.extend(registers.into_iter().chain([array]));
    for _ in 0..2 {
        let width = w.width();
        scope.signals.push(c.wire(w.name(), w.word(width, 3, &scope)));
    }
    let bus = c.bus(w.name(), N * R);
    c.each(w.name(), N, |c, i| {
        let mut inner = Scope { index: Some(c.number(w.name(), (i + 1).min(B))), ..scope.clone() };
        let local = c.register(w.name(), R, "one per turn");
        c.shown_as(R, |i| format!("local{i}"));
        inner.signals.push(local);
        w.clock(c, &[local, array.element(i, B)], &inner);
        inner.index = Some(i);
        c.assign(bus.element(i, R), w.word(R, 2, &inner) ^ local);
    });
    scope.signals.push(bus);
    w.clock(&mut c, &registers[..1], &scope);
    w.clock(&mut c, &registers[1..], &scope);
    for port in interface.outputs() {
        let output = c.output(port, w.word(Place::of(port).width, 4, &scope));
        if port == Port::SumValid {
            output.only_with = Some(Place::of(Port::Sep));
        }
    }
    c
}

impl Writer {
    fn name(&mut self) -> &'static str {
        self.names += 1;
        format!("n{}", self.names).leak()
    }

    fn width(&mut self) -> Int {
        [Int::ONE, B, R, N, B + R][self.rng.usize(..5)]
    }

    fn int(&mut self, scope: &Scope) -> Int {
        let x = scope.index.filter(|_| self.rng.bool()).unwrap_or(N);
        let ints = [
            x,
            x + 1,
            x + B - (x + 1) % B,
            (x + 2) / 2 * 3,
            x * (B / 2),
            (x + 1).clog2(),
            0.into(),
        ];
        ints[self.rng.usize(..ints.len())]
    }

    fn clock(&mut self, c: &mut Circuit, places: &[Place], scope: &Scope) {
        let loads = places.iter().map(|&place| (place, self.word(place.width, 3, scope)));
        let clocked = c.clocked(Vec::from_iter(loads));
        clocked.is_multiplexed = self.rng.bool();
        clocked.enable = self.rng.bool().then(|| self.word(Int::ONE, 1, scope));
        clocked.reset = self.rng.bool().then(|| self.word(Int::ONE, 1, scope));
    }

    fn leaf(&mut self, width: Int, scope: &Scope) -> Word {
        let signal = scope.signals[self.rng.usize(..scope.signals.len())];
        let fitting = Vec::from_iter(scope.signals.iter().filter(|signal| signal.width == width));
        match (self.rng.u8(..10), scope.index) {
            (0, _) => number(self.name(), width, self.rng.usize(..2)),
            (1, _) => constant(self.name(), !(repeat(width, Word::Bit(true)) << 1)),
            (2, Some(index)) => index.low_bits(width),
            (3, _) if width == Int::ONE => self.int(scope).is_below(self.int(scope)),
            _ if signal.width == N * width => signal.element(self.int(scope) % N, width).into(),
            (4.., _) if !fitting.is_empty() => (*fitting[self.rng.usize(..fitting.len())]).into(),
            _ if signal.width == Int::ONE => repeat(width, signal),
            _ => repeat(width, signal.bit(self.int(scope) % signal.width)),
        }
    }

    fn word(&mut self, width: Int, depth: usize, scope: &Scope) -> Word {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(width, scope) };
        let (other, choice) = (self.width(), self.rng.u8(..16));
        let mut part = |width| self.word(width, depth, scope);
        match choice {
            0 => !part(width),
            1 => part(width) & part(width),
            2 => part(Int::ONE) | part(width),
            3 => mux(part(Int::ONE), part(width), part(width)),
            4 => part(width) << self.int(scope),
            5 => part(width) >> self.int(scope),
            6 if width == B + R => concat(part(R), part(B)),
            6 => any(part(other)) | part(width),
            7 => none(part(other)) & part(width),
            8 if width == Int::ONE => equal(part(other), number(self.name(), other, 1)),
            11 => guarded(part(Int::ONE), part(width)),
            9..=13 => {
                let (arguments, about) = ([("v", part(other))], (self.name(), "at random"));
                let (shape, part) = match choice {
                    9 => (Shape::OrOver(N), width),
                    10 if width != Int::ONE => (Shape::PerBit(width), Int::ONE),
                    12 => (Shape::PerBit(2 * other), other),
                    _ => (Shape::Plain, width),
                };
                let mut call = call(about, shape, arguments, |[v], k| {
                    let index = (shape != Shape::Plain).then_some(k);
                    self.word(part, depth, &Scope { signals: vec![v], index })
                });
                if self.rng.bool() {
                    call = guarded_call(self.leaf(Int::ONE, scope), call);
                }
                if choice == 12 { repeat(width, any(call >> self.int(scope))) } else { call }
            }
            _ => part(width) ^ part(width),
        }
    }
}
