//! A board's clock, and the intervals that the shell derives from it.

use crate::game::BAUD;
use derive_more::Display;
use serde::{Deserialize, Serialize};

/// A frequency from which the baud rate can be divided.
#[derive(Clone, Copy, Debug, Display, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
#[display("{_0} MHz")]
pub struct Clock(f64);

/// A UART tolerates rates that differ by about 4.5%. Most of that margin is left to the host.
const MOST_BAUD_ERROR: f64 = 0.01;

impl TryFrom<f64> for Clock {
    type Error = String;

    fn try_from(mhz: f64) -> Result<Self, String> {
        // Below 3 MHz, the UART cannot find the middle of a bit.
        if !(3.0..=100.0).contains(&mhz) {
            return Err(format!("the clock is {mhz} MHz: give it in MHz, from 3 to 100"));
        }
        let clock = Self(mhz);
        let error = (clock.exactly_per_bit() / clock.per_bit() as f64 - 1.0).abs();
        if error > MOST_BAUD_ERROR {
            return Err(format!(
                "{clock} divides to {BAUD} baud with an error of {:.1}%, and {}% is the most: \
                 use another clock; any from 6 MHz will do",
                100.0 * error,
                100.0 * MOST_BAUD_ERROR
            ));
        }
        Ok(clock)
    }
}

impl Clock {
    pub fn mhz(self) -> f64 {
        self.0
    }

    pub fn halved(self, times: u32) -> Self {
        Self(self.0 / f64::from(1 << times))
    }

    pub fn exactly_per_bit(self) -> f64 {
        self.0 * 1e6 / f64::from(BAUD)
    }

    pub fn per_bit(self) -> u64 {
        self.exactly_per_bit().round() as u64
    }
}
