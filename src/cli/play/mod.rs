//! `play`.

mod lines;

use super::flags::CoreFlags;
use crate::core::Core;
use crate::design::{Design, Request};
use crate::error::{Error, Result};
use crate::game::positions::{Limits, parse_position};
use crate::game::{Answer, Client, Command, Game, Player};
use crate::screen::{self, Opponent, Screen, Session};
use crate::support::progress;
use crate::verify::cosim::{self, Bench, Simulator};
use clap::builder::Resettable;
use std::io::{IsTerminal, stdin, stdout};
use std::path::Path;

/// Up to 31 stones in each of 8 heaps fit a window of 80 by 24.
const USUAL_SIZE: (usize, usize) = (5, 8);
/// Every answer lists every heap.
const MOST_HEAPS: usize = 1024;

const PORT_HELP: &str = "Play the board on this serial port, with the core that it was built with. \
                         With --rtl: the module's name for a port, like tok_row=push";

/// Play Nim against the simulated circuit, your own module or a board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl play
  nimhdl play --position 1,3,5,7 --first machine --rules misere
  nimhdl play --position random --plain
  nimhdl play --rtl mine.v --B 4 --N 4
  nimhdl play --port /dev/ttyUSB1")]
#[command(mut_arg("ports", |flag| flag.requires(Resettable::Reset).value_name("PORT").help(PORT_HELP)))]
pub struct Play {
    /// The heaps to start from, or `random` for some that you can win from [default: 3,4,5; with --port, the board's game as it stands]
    #[arg(long, value_name = "HEAPS", allow_hyphen_values = true)]
    position: Option<String>,
    /// Who starts each game
    #[arg(long, default_value = "you", ignore_case = true)]
    first: Player,
    /// With --rtl: the simulator that runs the module [default: verilator]
    #[arg(long, ignore_case = true, requires = "rtl")]
    simulator: Option<Simulator>,
    /// Type commands and read plain lines, as when there is no terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    core: CoreFlags,
    #[command(flatten)]
    rtl: Request,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let position = self.position.as_deref().filter(|_| !self.is_random());
        if let Some(port) = self.serial_port()? {
            let limits = Limits { bits: 64, heaps: MOST_HEAPS };
            let opening = match position {
                Some(text) => Command::New(parse_position(text, limits)?),
                None if self.first == Player::Machine => Command::New(Vec::new()),
                None => Command::Show,
            };
            return self.against(Opponent::Board(Client::open(port)?), &opening);
        }

        let (spec, position) = self.core.game(USUAL_SIZE, position)?;
        let game = Game::new(&spec, position.as_deref())?;
        if spec.heaps() > MOST_HEAPS {
            return Err(Error::Input(format!(
                "play shows up to {MOST_HEAPS} heaps: choose a smaller N, or use `nimhdl sim`"
            )));
        }
        if self.rtl.is_given() {
            let design = Design::read(&spec, &self.rtl)?;
            progress::step("compiling the simulation");
            let simulator = self.simulator.unwrap_or_else(Simulator::usual);
            let player = cosim::Player::new(Bench::build(&design, simulator)?);
            return self.against(Opponent::Module(player.into(), game), &Command::New(Vec::new()));
        }
        progress::step("building the circuit");
        self.against(Opponent::Circuit(&Core::new(&spec), game), &Command::New(Vec::new()))
    }

    /// `--port` is a board's serial port, unless there is a module to rename.
    fn serial_port(&self) -> Result<Option<&str>> {
        let cause = match (&self.rtl.ports[..], self.core.first_given()) {
            (ports, _) if ports.is_empty() || self.rtl.is_given() => return Ok(None),
            ([port], _) if port.contains('=') && !Path::new(port).exists() => {
                format!("--port {port} names a module's port: add --rtl FILE")
            }
            ([port], None) => return Ok(Some(port)),
            ([_], Some(flag)) => format!(
                "a board's --port cannot be used with {flag}: it plays the core that it was built with"
            ),
            _ => "a board has one --port; for a module's ports, add --rtl".into(),
        };
        Err(Error::Input(cause))
    }

    fn is_random(&self) -> bool {
        self.position.as_deref().is_some_and(|text| text.eq_ignore_ascii_case("random"))
    }

    fn against(&self, mut opponent: Opponent, opening: &Command) -> Result<()> {
        progress::finish();
        let mut turn = opponent.open(opening)?;
        let mut session = Session::new(opponent, &turn, self.first);
        if self.is_random() {
            turn = match session.deal()? {
                Answer::Turn(turn) => turn,
                Answer::Refused(cause) => return Err(Error::Input(cause.to_string())),
                Answer::Text(text) => return Err(Error::Tool(format!("the board answers {text}"))),
            };
        }
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        if self.plain || is_dumb || !stdin().is_terminal() || !stdout().is_terminal() {
            return lines::play(session, turn);
        }
        screen::play(Screen::new(session, turn)?)
    }
}
