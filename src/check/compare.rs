//! One clock of the circuit beside one step of the model, in every lane.

use super::Coverage;
use crate::design::{Core, Lanes};
use crate::model::{Model, Oracle};
use crate::nim::{Output, Token};
use crate::spec::{Difference, Port};

pub struct Comparison<'a, const W: usize> {
    core: &'a Core,
    pub lanes: Lanes<'a, W>,
    oracles: Vec<Oracle>,
    tokens: Vec<Token>,
    pub coverage: Coverage,
}

impl<'a, const W: usize> Comparison<'a, W> {
    pub fn new(core: &'a Core, lanes: usize) -> Self {
        Self {
            core,
            lanes: Lanes::new(core),
            oracles: vec![Oracle::new(core.spec()); lanes],
            tokens: vec![Token::IDLE; lanes],
            coverage: Coverage::default(),
        }
    }

    /// Fails with the first lane that differs.
    pub fn clock(
        &mut self,
        mut token_for: impl FnMut(usize) -> Token,
    ) -> Result<(), (usize, Difference)> {
        let spec = self.core.spec();
        for (lane, token) in self.tokens.iter_mut().enumerate() {
            *token = token_for(lane);
            self.lanes.feed(lane, *token);
        }
        self.lanes.simulator.clock();
        let with_registers = spec.is_certified();
        if with_registers {
            self.lanes.simulator.sample_registers();
        }

        for (lane, &token) in self.tokens.iter().enumerate() {
            let expected = self.oracles[lane].step(token);
            self.coverage.count(token, expected.as_ref());
            let port = |port| self.lanes.port(lane, port);
            // On most clocks nothing is strobed, and the strobes are all there is to compare.
            let quiet = port(Port::SumValid) | port(Port::MoveValid) == 0;
            if let Some(expected) = expected.filter(|due| !quiet || *due != Output::default())
                && let Some(difference) = spec.first_difference(&expected, |p| Some(port(p)))
            {
                return Err((lane, difference));
            }
            if with_registers {
                let model = self.oracles[lane].model();
                self.compare_registers(lane, model).map_err(|difference| (lane, difference))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn compare_registers(&self, lane: usize, model: &Model) -> Result<(), Difference> {
        let (fields, frame) = (&self.core.program().registers, &self.lanes.simulator.registers);
        let (mut register, mut wrong) = (0, None);
        model.visit_registers(|values| {
            for (&expected, &field) in values.iter().zip(&fields[register..]) {
                let actual = frame.get(field, lane);
                if actual != expected {
                    wrong.get_or_insert((register, expected, actual));
                }
                register += 1;
            }
        });
        debug_assert_eq!(register, fields.len(), "the model has every register");
        wrong.map_or(Ok(()), |(register, expected, actual)| {
            Err(Difference {
                signal: format!("the register {}", self.core.netlist().registers[register].name),
                expected,
                actual: Some(actual),
            })
        })
    }
}
