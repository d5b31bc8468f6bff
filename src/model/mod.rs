//! The controllers at word level, as plain as the paper. They share no logic with the circuits.

mod boardstore;
mod misere;
mod oracle;
mod protocol;
mod replay;
mod summary;
#[cfg(test)]
mod tests;
mod witness;

pub use oracle::Oracle;
pub use protocol::{Breach, Protocol};

use crate::nim::{Decision, Kind, Move, Output, Rules, Token, nim_sum};
use crate::spec::{Spec, Variant};
use boardstore::Boardstore;
use misere::BigHeaps;
use replay::Replay;
use summary::Summary;
use witness::Witness;

/// The first heap that `target` makes smaller; failing that, one stone from the first nonempty heap.
fn move_for(heaps: &[u64], target: u64) -> Option<Move> {
    let first = |test: &dyn Fn(u64) -> bool| heaps.iter().position(|&x| test(x));
    let (heap, size) = match first(&|x| x ^ target < x) {
        Some(heap) => (heap, heaps[heap] ^ target),
        None => first(&|x| x > 0).map(|heap| (heap, heaps[heap] - 1))?,
    };
    Some(Move { heap, size })
}

/// What every controller answers to a whole position.
pub fn decide(heaps: &[u64], rules: Rules) -> Decision {
    let normal = move_for(heaps, nim_sum(heaps)).into();
    match rules {
        Rules::Normal => normal,
        Rules::Misere => BigHeaps::among(heaps).adjust(normal),
    }
}

#[derive(Clone)]
enum Controller {
    Boardstore(Boardstore),
    Replay(Replay),
    Summary(Summary),
    Witness(Witness),
}

macro_rules! with_controller {
    ($any:expr, $controller:ident => $action:expr) => {
        match $any {
            Controller::Boardstore($controller) => $action,
            Controller::Replay($controller) => $action,
            Controller::Summary($controller) => $action,
            Controller::Witness($controller) => $action,
        }
    };
}

/// A controller under a rule set, with no latency.
#[derive(Clone)]
pub struct Model {
    controller: Controller,
    big_heaps: Option<BigHeaps>,
}

impl Model {
    pub fn new(spec: &Spec) -> Self {
        let controller = match spec.variant() {
            Variant::Boardstore => Controller::Boardstore(Boardstore::new(spec)),
            Variant::Replay => Controller::Replay(Replay::new(spec)),
            Variant::Summary => Controller::Summary(Summary::default()),
            Variant::Witness => Controller::Witness(Witness::default()),
        };
        let big_heaps = (spec.rules() == Rules::Misere).then(BigHeaps::default);
        Self { controller, big_heaps }
    }

    #[inline(always)]
    pub fn step(&mut self, token: Token) -> Output {
        let mut output = Output::default();
        with_controller!(&mut self.controller, controller => match token.kind {
            // Tested first, since nearly every token is a row.
            _ if token.kind == Kind::Row => controller.row(token.data),
            Kind::Idle | Kind::Row => {}
            Kind::Sep => output = controller.sep(),
            Kind::Reset | Kind::ResetWithRow | Kind::ResetWithSep => controller.reset(),
        });
        if let Some(big_heaps) = &mut self.big_heaps {
            output.decision = output.decision.map(|normal| big_heaps.adjust(normal));
            big_heaps.step(token);
        }
        output
    }

    /// A `step` for each of these rows. None has an output.
    #[inline]
    pub fn rows(&mut self, rows: impl Iterator<Item = u64>) {
        with_controller!(&mut self.controller, controller => for x in rows {
            controller.row(x);
            if let Some(big_heaps) = &mut self.big_heaps {
                big_heaps.step(Token::row(x));
            }
        });
    }

    /// Fills `all` with the registers, in the paper's order. Witness is not the paper's, and has none.
    #[inline]
    pub fn copy_registers(&self, all: &mut [u64]) {
        match &self.controller {
            Controller::Boardstore(controller) => controller.copy_registers(all),
            Controller::Replay(controller) => {
                all.copy_from_slice(controller.registers().as_flattened())
            }
            Controller::Summary(controller) => all.copy_from_slice(&controller.registers()),
            Controller::Witness(_) => {}
        }
    }
}
