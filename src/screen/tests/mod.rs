//! The screen game, by its keys and what it draws.

mod picture;

use super::opponent::Opponent;
use super::session::Session;
use super::state::{Phase, Screen};
use super::view;
use crate::core::Core;
use crate::game::{Command, Game, Player};
use crate::nim::Rules;
use crate::spec::{Spec, Variant};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode;

fn core(variant: Variant, bits: usize, heaps: usize) -> Core {
    Core::new(&Spec::new(variant, bits, heaps).unwrap())
}

fn screen<'a>(core: &'a Core, position: &[u64], first: Player) -> Screen<'a> {
    let mut opponent = Opponent::Circuit(core, Game::new(core.spec(), Some(position)).unwrap());
    let turn = opponent.open(&Command::Show).unwrap();
    Screen::new(Session::new(opponent, &turn, first), turn).unwrap()
}

fn press(screen: &mut Screen, keys: &str) {
    for key in keys.chars() {
        let code = match key {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            '⌫' => KeyCode::Backspace,
            '⎋' => KeyCode::Esc,
            '←' => KeyCode::Left,
            '→' => KeyCode::Right,
            '↑' => KeyCode::Up,
            '↓' => KeyCode::Down,
            letter => KeyCode::Char(letter),
        };
        screen.press(code).unwrap();
    }
}

fn drawn(screen: &Screen, width: u16, height: u16) -> TestBackend {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(frame, screen)).unwrap();
    terminal.backend().clone()
}

#[track_caller]
fn shows(screen: &Screen, texts: &[&str]) {
    let shown = drawn(screen, 80, 24).to_string();
    texts.iter().for_each(|text| assert!(shown.contains(text), "no `{text}` in\n{shown}"));
}

#[test]
fn a_move_is_chosen_watched_and_answered() {
    let core = core(Variant::Boardstore, 5, 4);
    let mut screen = screen(&core, &[3, 4, 5], Player::You);
    press(&mut screen, "↓←←→");
    shows(&screen, &["▸ heap 1  4  ● ● ○ ○", "0 1 0  nim-sum 2", "Take 2 from heap 1?"]);
    press(&mut screen, "\n  ");
    shows(&screen, &["clock 2 of 5", "3 2 5 0 sep", "0 1 0  ◂ going in", "3,2,0,0"]);
    screen.tick().unwrap();
    shows(&screen, &["clock 2 of 5"]);
    press(&mut screen, "↑");
    shows(&screen, &["Take 1 from heap 0?"]);
    shows(&screen, &["sum 4, heap 2 → 1", "heap 2  1  ● · · · ·", "machine took 4 from heap 2"]);
}

#[test]
fn time_alone_brings_the_machines_move_for_every_variant() {
    for variant in [Variant::Boardstore, Variant::Replay, Variant::Witness] {
        let core = core(variant, 4, 100);
        let mut screen = screen(&core, &[3, 4, 6], Player::Machine);
        (0..21).for_each(|_| screen.tick().unwrap());
        shows(&screen, &["sum 1, heap 0 → 2", "The machine took 1 from heap 0."]);
    }
}

#[test]
fn the_rules_decide_who_has_won() {
    for (rules, verdict) in [(Rules::Normal, "You win!"), (Rules::Misere, "The machine wins.")] {
        let spec = Spec::new(Variant::Replay, 3, 2).unwrap().with_rules(rules).unwrap();
        let core = Core::new(&spec);
        let mut screen = screen(&core, &[0, 7], Player::You);
        assert_eq!(screen.rules, rules);
        press(&mut screen, "a\n");
        shows(&screen, &[verdict]);
        press(&mut screen, "r");
        assert_eq!(screen.heaps, [0, 7]);
    }
}

#[test]
fn a_lost_game_is_explained_undone_and_won_with_hints() {
    for rules in [Rules::Normal, Rules::Misere] {
        let core = Core::new(&Spec::new(Variant::Replay, 3, 4).unwrap().with_rules(rules).unwrap());
        let mut screen = screen(&core, &[3, 4, 5], Player::You);
        let play_out = |screen: &mut Screen| {
            while !matches!(screen.phase, Phase::Over(_)) {
                press(screen, "i\n→");
            }
        };
        press(&mut screen, "ui");
        shows(&screen, &["Take 2 from heap 0?", "The nim-sum, 010,", "from 011 to 001"]);
        press(&mut screen, "1\ni");
        shows(&screen, &["No move wins"]);
        play_out(&mut screen);
        shows(
            &screen,
            &["were 3 4 5 and you took 1 from heap 0. Taking", "2 from heap 0 would have won"],
        );
        press(&mut screen, &"u".repeat(12));
        shows(&screen, &["no move of yours to undo"]);
        assert_eq!(screen.heaps, [3, 4, 5, 0]);
        for keys in ["", "d", "nrandom\n"] {
            press(&mut screen, keys);
            play_out(&mut screen);
            shows(&screen, &["You win!"]);
        }
    }
}

#[test]
fn digits_count_stones_and_a_refused_position_can_be_mended() {
    let core = core(Variant::Boardstore, 5, 4);
    let mut screen = screen(&core, &[3], Player::You);
    press(&mut screen, "n1 0 32\n");
    shows(&screen, &["New heaps: 1 0 32", "number too large: the most is 31"]);
    press(&mut screen, "⌫0\n↑12");
    shows(&screen, &["Take 12 from heap 2?"]);
    press(&mut screen, "7n\t\t⎋");
    shows(&screen, &["Take 7 from heap 2?"]);
    press(&mut screen, "31");
    shows(&screen, &["Take 1 from heap 2?", "31 is more than heap 2 has"]);
    press(&mut screen, "n\t\t\n");
    assert_eq!(screen.heaps, [1, 3, 5, 7]);
}

#[test]
fn the_list_of_keys_holds_the_game_until_the_next_key() {
    let core = core(Variant::Boardstore, 5, 4);
    let mut screen = screen(&core, &[3, 4, 5], Player::You);
    press(&mut screen, "?");
    shows(&screen, &["Keys", "the whole heap", "Esc goes back", "If the last stone loses"]);
    press(&mut screen, "\n");
    shows(&screen, &["Take 1 from heap 0?", "? help"]);
    press(&mut screen, "\n?");
    (0..30).for_each(|_| screen.tick().unwrap());
    assert!(matches!(screen.phase, Phase::Watching { .. }));
}

#[test]
fn no_keys_and_no_window_size_break_it() {
    let keys = Vec::from_iter("\n\n\n\t⌫⎋←←→↑↓  adginru?0159é-".chars());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut games_ended = 0;
    for (core, position) in [
        (core(Variant::Boardstore, 1, 1), vec![1]),
        (core(Variant::Witness, 64, 40), vec![u64::MAX; 40]),
        (core(Variant::Replay, 8, 5), vec![0, 200, 0, 9]),
    ] {
        let mut screen = screen(&core, &position, Player::You);
        for _ in 0..1000 {
            press(&mut screen, &rng.choice(&keys).unwrap().to_string());
            screen.tick().unwrap();
            drawn(&screen, rng.u16(..130), rng.u16(..40));
            games_ended += usize::from(matches!(screen.phase, Phase::Over(_)));
        }
    }
    assert!(games_ended > 0);
}
