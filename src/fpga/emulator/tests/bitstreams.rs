//! Whole games against finished builds, by their serial pins and their buttons.

use super::*;
use crate::spec::Style;

const NUMERALS: [&str; 16] = [
    "abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg",
    "abcefg", "cdefg", "adef", "bcdeg", "adefg", "aefg",
];

fn spec(variant: Variant, bits: usize, heaps: usize) -> Spec {
    Spec::new(variant, bits, heaps).unwrap()
}

fn plays(board: &str, spec: &Spec) -> User {
    let mut user = User::of_build(&shell(board, spec));
    // The heartbeat begins lit, unless its LED shows a number too.
    assert!(user.is_lit(Role::Alive) || board == "icebreaker");
    user.wins_and_loses();
    user
}

impl User {
    /// Each edge bounces for 3 ms, and the next follows after 15 ms more.
    fn presses(&mut self, job: &str, rng: &mut Rng) {
        let [inputs, _] = chip::ports(&self.board);
        let bit = inputs.iter().position(|port| *port == format!("button_{job}")).unwrap();
        for _edge in 0..2 {
            for _bounce in 0..7 {
                self.emulated.chip.inputs ^= 1 << bit;
                self.emulated.wait(rng.usize(1..10)).unwrap();
            }
            self.emulated.wait(170).unwrap();
        }
    }

    /// The chosen heap and its stones.
    fn panel(&self) -> (usize, u64) {
        let Some(digits) = &self.board.digits else {
            let number = |role: fn(u8) -> Role, bits| {
                (0..bits).map(|bit| usize::from(self.is_lit(role(bit))) << bit).sum::<usize>()
            };
            return (number(Role::HeapBit, 2), number(Role::SizeBit, 4) as u64);
        };
        let numeral = |digit: &str| {
            let lit = ('a'..='g').filter(|segment| {
                self.is_high(&format!("{digit}_digit_{segment}")) == (digits.active == Active::High)
            });
            let lit = String::from_iter(lit);
            NUMERALS.iter().position(|numeral| *numeral == lit).unwrap()
        };
        (numeral("heap"), numeral("size") as u64)
    }

    /// What a button did reaches the terminal too.
    fn ends_with_button(&mut self, job: &str, like: &Command, rng: &mut Rng) -> Answer {
        self.presses(job, rng);
        let answer = self.expect(&like.to_string());
        assert_eq!(self.read(), format!("\n{answer}\n> "));
        answer
    }

    fn moves_by_buttons(&mut self, taking: Taking, rng: &mut Rng) -> Option<Player> {
        for _ in 0..4 {
            if self.panel().0 != taking.heap {
                self.presses("next", rng);
                assert_ne!(self.panel().1, 0, "empty heaps are skipped");
            }
        }
        for taken in 1..=taking.stones {
            self.presses("take", rng);
            assert_eq!(self.panel(), (taking.heap, self.game.heaps[taking.heap] - taken));
        }
        let Answer::Turn(turn) = self.ends_with_button("done", &Command::Take(taking), rng) else {
            panic!("a legal move was refused");
        };
        if let (Some(Taking { heap, .. }), None) = (turn.machine_took, turn.winner) {
            assert_eq!(self.panel(), (heap, turn.heaps[heap]));
        }
        turn.winner
    }

    fn plays_by_buttons(&mut self) {
        let rng = &mut Rng::with_seed(5);
        self.ends_with_button("new", &Command::New(vec![]), rng);
        assert_eq!(self.panel(), (0, 3));
        let winner = std::iter::repeat_with(|| self.moves_by_buttons(self.best_move(), rng));
        assert_eq!(winner.flatten().next(), Some(Player::You));
        assert_eq!(self.winner_by_the_lights(), Some(Player::You));

        // One game from both sides. A press too many takes no stone, and a new heap gives them back.
        self.says("new 1 0 1 14");
        self.ends_with_button("done", &Command::Go, rng);
        self.presses("next", rng);
        self.presses("take", rng);
        self.presses("take", rng);
        assert_eq!(self.panel(), (0, 0));
        self.presses("next", rng);
        assert_eq!(self.panel(), (2, 1));
        assert_eq!(
            self.moves_by_buttons(Taking { stones: 1, heap: 0 }, rng),
            Some(Player::Machine)
        );
        assert_eq!(self.winner_by_the_lights(), Some(Player::Machine));
    }
}

#[test]
#[ignore = "needs the iCE40 tools and Verilator"]
fn certified_boardstore_4_4_plays_on_the_icebreaker_by_terminal_and_buttons() {
    plays("icebreaker", &spec(Variant::Boardstore, 4, 4)).plays_by_buttons();
}

#[test]
#[ignore = "needs the iCE40 tools and Verilator"]
fn certified_boardstore_4_4_plays_on_the_go_board_by_terminal_and_buttons() {
    plays("goboard", &spec(Variant::Boardstore, 4, 4)).plays_by_buttons();
}

#[test]
#[ignore = "needs the iCE40 tools and Verilator"]
fn certified_boardstore_8_16_plays_on_the_icebreaker() {
    let mut user = plays("icebreaker", &spec(Variant::Boardstore, 8, 16));
    user.says("new 255 1 2 3 4 5 6 7 8 9 10 11 12 13 100 200");
    user.says("go");
}

#[test]
#[ignore = "needs the iCE40 tools and Verilator"]
fn witness_plays_on_an_icesugar_at_a_quarter_of_100_mhz() {
    let shell = shell_at(100.0, "icesugar", &spec(Variant::Witness, 3, 3));
    assert_eq!(shell.board.game_clock().mhz(), 25.0);
    let mut user = User::of_build(&shell);
    assert!(user.is_lit(Role::Alive));
    for (start, last, winner) in
        [("n 0 2", "t 2 1", Player::You), ("n 0 0 5", "g", Player::Machine)]
    {
        user.says(start);
        user.says(last);
        assert_eq!(user.winner_by_the_lights(), Some(winner));
    }
}

#[test]
#[ignore = "needs the iCE40 tools and Verilator"]
fn tuned_misere_boardstore_8_16_plays_on_the_hx8k_breakout() {
    let tuned = spec(Variant::Boardstore, 8, 16).with_style(Style::Tuned).unwrap();
    plays("hx8k-breakout", &tuned.with_rules(Rules::Misere).unwrap());
}

mod with_yowasp {
    use super::*;

    #[test]
    #[ignore = "needs the ECP5 tools and Verilator"]
    fn certified_boardstore_4_4_plays_on_the_ulx3s() {
        let mut user = plays("ulx3s-12f", &spec(Variant::Boardstore, 4, 4));
        user.ends_with_button("new", &Command::New(vec![]), &mut Rng::with_seed(5));
        assert_eq!(user.panel(), (0, 3));
    }

    #[test]
    #[ignore = "needs the Gowin tools and Verilator"]
    fn replay_10_4_plays_on_the_tang_nano_9k() {
        let mut user = plays("tangnano9k", &spec(Variant::Replay, 10, 4));
        user.says("new 1023 512 7");
        user.says("go");
    }
}
