use super::*;

const SMALLEST: &str = r#"
device = "up5k"
package = "sg48"
clock = { pin = 35, mhz = 12 }
serial = { rx = 6, tx = 9 }
"#;

#[test]
fn the_boards_with_buttons_show_four_heaps_of_four_bits_or_more() {
    for board in Board::built_in().filter(|board| board.buttons.is_some()) {
        let heaps = if board.name == "goboard" { 16 } else { 4 };
        assert_eq!(board.panel(), Some(Limits { bits: 4, heaps }), "{}", board.name);
    }
}

#[test]
fn every_built_in_board_shows_life_and_both_winners() {
    for board in Board::built_in() {
        board.check_pins().unwrap();
        for role in [Role::Alive, Role::YouWin, Role::MachineWins] {
            assert!(board.led_for(role).is_some(), "{}: {role:?}", board.name);
        }
    }
}

#[test]
fn other_spellings_give_the_same_board() {
    let clean = Board::parse("b", SMALLEST).unwrap();
    for (from, to) in [
        ("\n", "\r\n"),
        ("35", "\"35\""),
        ("= 6", "= '06'"),
        ("12", "12.0"),
        ("sg48", "SG48"),
        ("up5k", "UP5K"),
        (" ", "\u{a0}"),
    ] {
        assert_eq!(Board::parse("b", &SMALLEST.replace(from, to)), Ok(clean.clone()), "{to}");
    }
}

#[test]
fn a_fault_is_named() {
    let buttons = "9 }\n[buttons]\nnext.pin = 1\ntake.pin = 2\ndone.pin = 3\nnew.pin = 4\n#";
    for (from, to, cause) in [
        ("up5k", "hx4k", "tq144:4k"),
        ("sg48", "tq144", "choose one of sg48, uwg30"),
        ("sg48", "sg48; rm x", "no package"),
        ("35", "\"35\\nset_io x 1\"", "no pin"),
        ("35", "-1", "no pin"),
        ("35", "6", "pin 6 is both clk and rx"),
        ("12", "12000000", "in MHz"),
        ("12", "nan", "in MHz"),
        ("12", "3.5", "error of 1.3%"),
        ("tx", "txd", "unknown field `txd`"),
        ("package", "# package", "missing field `package`"),
        ("9 }", "9 }\nleds = [{ pin = 1, shows = ['won'] }]", "cannot show \"won\""),
        ("9 }", "9 }\ndigits = { heap = [1], size = [2] }", "seven pins"),
        ("9 }", "9 }\nprogrammers = []", "is empty"),
        ("9 }", "9 }\nprogrammers = ['sh -c true']", "unknown variant"),
        ("9 }", "9 }\nopenFPGALoader.board = '--reset'", "no name"),
        ("9 }", "9 }\nopenFPGALoader.cable = 'a b'", "no name"),
        ("9 }", "9 }\ndfu-util.device = '1d50'", "no USB device"),
        ("9 }", "9 }\nheld = [{ pin = 9, level = 'low' }]", "pin 9 is both held_0 and tx"),
        ("9 }", "9 }\nheld = [{ pin = 1 }]", "missing field `level`"),
        ("9 }", "9 }\nstandards.LVCMOS18 = [7]", "no use for it"),
        ("9 }", "9 }\nstandards = { LVCMOS18 = [6], LVCMOS25 = [6] }", "pin 6 twice"),
        ("9 }", buttons, "something to show"),
    ] {
        let error = Board::parse("b", &SMALLEST.replace(from, to)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

/// Constraint files and the records of finished builds hold these words.
#[test]
fn values_keep_their_spelling() {
    let text = "leds = [{ pin = 1, active = 'low', shows = ['you_win', 'heap_1', 'size_0'] }]\n\
                held = [{ pin = 2, level = 'pull-up' }]";
    let behaviour = Board::parse("b", &format!("{SMALLEST}{text}")).unwrap().pin_behaviour();
    assert_eq!(Vec::from_iter(behaviour.values()), ["pullup", "low heap_1 size_0 you_win"]);
    assert_eq!(Standard::Lvcmos18.to_string(), "LVCMOS18");
}
