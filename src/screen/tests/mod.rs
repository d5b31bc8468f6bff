//! The screen game, by its keys and what it draws.

mod picture;

use super::opponent::Opponent;
use super::session::Session;
use super::table::{Phase, Table};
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

fn table<'a>(core: &'a Core, position: &[u64], first: Player) -> Table<'a> {
    let mut opponent = Opponent::Circuit(core, Game::new(core.spec(), Some(position)).unwrap());
    let turn = opponent.open(&Command::Show).unwrap();
    Table::new(Session::new(opponent, &turn, first), turn).unwrap()
}

fn press(table: &mut Table, keys: &str) {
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
        table.press(code).unwrap();
    }
}

fn drawn(table: &Table, width: u16, height: u16) -> TestBackend {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(frame, table)).unwrap();
    terminal.backend().clone()
}

#[track_caller]
fn shows(table: &Table, texts: &[&str]) {
    let screen = drawn(table, 80, 24).to_string();
    texts.iter().for_each(|text| assert!(screen.contains(text), "no `{text}` in\n{screen}"));
}

#[test]
fn a_move_is_chosen_watched_and_answered() {
    let core = core(Variant::Boardstore, 5, 4);
    let mut table = table(&core, &[3, 4, 5], Player::You);
    press(&mut table, "↓←←→");
    shows(&table, &["▸ heap 1  4  ● ● ○ ○", "0 1 0  nim-sum 2", "Take 2 from heap 1?"]);
    press(&mut table, "\n  ");
    shows(&table, &["clock 2 of 5", "3 2 5 0 sep", "0 1 0  ◂ going in", "3,2,0,0"]);
    table.tick().unwrap();
    shows(&table, &["clock 2 of 5"]);
    press(&mut table, "↑");
    shows(&table, &["Take 1 from heap 0?"]);
    shows(&table, &["sum 4, heap 2 → 1", "heap 2  1  ● · · · ·", "machine took 4 from heap 2"]);
}

#[test]
fn time_alone_brings_the_machines_move_for_every_variant() {
    for variant in [Variant::Boardstore, Variant::Replay, Variant::Witness] {
        let core = core(variant, 4, 100);
        let mut table = table(&core, &[3, 4, 6], Player::Machine);
        (0..21).for_each(|_| table.tick().unwrap());
        shows(&table, &["sum 1, heap 0 → 2", "The machine took 1 from heap 0."]);
    }
}

#[test]
fn the_rules_decide_who_has_won() {
    for (rules, verdict) in [(Rules::Normal, "You win!"), (Rules::Misere, "The machine wins.")] {
        let spec = Spec::new(Variant::Replay, 3, 2).unwrap().with_rules(rules).unwrap();
        let core = Core::new(&spec);
        let mut table = table(&core, &[0, 7], Player::You);
        assert_eq!(table.rules, rules);
        press(&mut table, "a\n");
        shows(&table, &[verdict]);
        press(&mut table, "r");
        assert_eq!(table.heaps, [0, 7]);
    }
}

#[test]
fn a_lost_game_is_explained_undone_and_won_with_hints() {
    for rules in [Rules::Normal, Rules::Misere] {
        let core = Core::new(&Spec::new(Variant::Replay, 3, 4).unwrap().with_rules(rules).unwrap());
        let mut table = table(&core, &[3, 4, 5], Player::You);
        let play_out = |table: &mut Table| {
            while !matches!(table.phase, Phase::Over(_)) {
                press(table, "i\n→");
            }
        };
        press(&mut table, "ui");
        shows(&table, &["Take 2 from heap 0?", "The nim-sum, 010,", "from 011 to 001"]);
        press(&mut table, "1\ni");
        shows(&table, &["No move wins"]);
        play_out(&mut table);
        shows(
            &table,
            &["were 3 4 5 and you took 1 from heap 0. Taking", "2 from heap 0 would have won"],
        );
        press(&mut table, &"u".repeat(12));
        shows(&table, &["no move of yours to undo"]);
        assert_eq!(table.heaps, [3, 4, 5, 0]);
        for keys in ["", "d", "nrandom\n"] {
            press(&mut table, keys);
            play_out(&mut table);
            shows(&table, &["You win!"]);
        }
    }
}

#[test]
fn digits_count_stones_and_a_refused_position_can_be_mended() {
    let core = core(Variant::Boardstore, 5, 4);
    let mut table = table(&core, &[3], Player::You);
    press(&mut table, "n1 0 32\n");
    shows(&table, &["New heaps: 1 0 32", "number too large: the most is 31"]);
    press(&mut table, "⌫0\n↑12");
    shows(&table, &["Take 12 from heap 2?"]);
    press(&mut table, "7n\t\t⎋");
    shows(&table, &["Take 7 from heap 2?"]);
    press(&mut table, "31");
    shows(&table, &["Take 1 from heap 2?", "31 is more than heap 2 has"]);
    press(&mut table, "n\t\t\n");
    assert_eq!(table.heaps, [1, 3, 5, 7]);
}

#[test]
fn the_list_of_keys_holds_the_game_until_the_next_key() {
    let core = core(Variant::Boardstore, 5, 4);
    let mut table = table(&core, &[3, 4, 5], Player::You);
    press(&mut table, "?");
    shows(&table, &["Keys", "the whole heap", "Esc goes back", "If the last stone loses"]);
    press(&mut table, "\n");
    shows(&table, &["Take 1 from heap 0?", "? help"]);
    press(&mut table, "\n?");
    (0..30).for_each(|_| table.tick().unwrap());
    assert!(matches!(table.phase, Phase::Watching { .. }));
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
        let mut table = table(&core, &position, Player::You);
        for _ in 0..1000 {
            press(&mut table, &rng.choice(&keys).unwrap().to_string());
            table.tick().unwrap();
            drawn(&table, rng.u16(..130), rng.u16(..40));
            games_ended += usize::from(matches!(table.phase, Phase::Over(_)));
        }
    }
    assert!(games_ended > 0);
}
