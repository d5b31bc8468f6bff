//! The serial game, on the shell's sources.

use super::*;
use crate::spec::{PowerUp, Style};
use std::result::Result;

fn spec(variant: Variant, bits: usize, heaps: usize) -> Spec {
    Spec::new(variant, bits, heaps).unwrap()
}

/// The slowest clock is the quickest to simulate.
fn user(spec: &Spec) -> User {
    User::of_sources(&shell_at(3.0, "icestick", spec), |text| text)
}

/// Mostly legal, often nearly so, and sometimes with a slip of the finger.
fn some_line(user: &User, spec: &Spec, rng: &mut Rng) -> String {
    let (heaps, most) = (&user.game.heaps, spec.largest_heap());
    let size = |rng: &mut Rng| match rng.u8(..20) {
        0 => (most + 1) << rng.u8(..40),
        1..4 => most,
        4..10 => rng.u64(..=most),
        _ => rng.u64(..=most.min(2)),
    };
    let stocked = Vec::from_iter((0..heaps.len()).filter(|&heap| heaps[heap] > 0));
    let line = match (rng.u8(..16), rng.choice(stocked)) {
        (0, _) => rng.choice(["", " ", "?", "Help", "h", "n", "NEW ,"]).unwrap().into(),
        (1, _) => rng.choice(["go", "G"]).unwrap().into(),
        (2, _) => format!("t {} {}", size(rng), rng.usize(..heaps.len() + 2) << (8 * rng.u8(..2))),
        (3..6, _) | (_, None) => {
            let count = if rng.bool() { heaps.len() + rng.usize(..2) } else { rng.usize(..4) };
            let sizes = Vec::from_iter((0..count).map(|_| size(rng).min(9 * most + 9).to_string()));
            format!("new {}", sizes.join(rng.choice([" ", ","]).unwrap()))
        }
        (_, Some(heap)) => {
            let stones = if rng.bool() { heaps[heap] } else { rng.u64(1..=heaps[heap]) };
            let forms = ["take # from @", "T#, @", " ta 0#f @", "Take # from heap @?", "t # HE@ ?"];
            let form = rng.choice(forms).unwrap();
            form.replace('#', &stones.to_string()).replace('@', &heap.to_string())
        }
    };
    let mut keys = line.into_bytes();
    if rng.u8(..5) == 0 {
        keys.insert(rng.usize(..=keys.len()), rng.u8(b' '..=b'~'));
    }
    String::from_utf8(keys).unwrap()
}

fn follows_the_rust_game(user: &mut User, spec: &Spec, lines: usize) -> Result<(), String> {
    let mut rng = Rng::with_seed(7);
    (0..lines).try_for_each(|_| user.is_answered_right(&some_line(user, spec, &mut rng)).map(drop))
}

#[test]
#[ignore = "needs Verilator"]
fn the_shell_follows_the_rust_game_around_every_kind_of_core() {
    let misere = |spec: Spec| spec.with_rules(Rules::Misere).unwrap();
    for spec in [
        spec(Variant::Boardstore, 1, 1),
        misere(spec(Variant::Witness, 2, 11)).with_power_up(PowerUp::Reset),
        misere(spec(Variant::Replay, 3, 3).with_style(Style::Threshold).unwrap()),
        spec(Variant::Boardstore, 10, 2).with_style(Style::Tuned).unwrap(),
    ] {
        follows_the_rust_game(&mut user(&spec), &spec, 400).unwrap();
    }
}

#[test]
#[ignore = "needs Verilator"]
fn a_shell_with_a_planted_fault_does_not() {
    let spec = spec(Variant::Boardstore, 3, 3);
    let planted = |text: String| text.replace("amount != 0 && !rest[B]", "amount != 0 || !rest[B]");
    let mut user = User::of_sources(&shell_at(3.0, "icestick", &spec), planted);
    assert!(follows_the_rust_game(&mut user, &spec, 400).is_err());
}

#[test]
#[ignore = "needs Verilator"]
fn the_largest_game_fits_a_line_even_from_a_host_that_is_2_percent_off() {
    let largest = shell("icestick", &spec(Variant::Replay, 16, 256));
    let mut user = User::of_sources(&largest, |text| text);
    for speed in [0.98, 1.02] {
        user.emulated.clocks_per_bit = user.board.clock.mhz.exactly_per_bit() / speed;
        let answer = user.says(&format!("new {}", ["65535"; 256].join(", ")));
        assert!(matches!(answer, Answer::Turn(turn) if turn.heaps == [65535; 256]));
        for line in ["take 55535 from 255", "t 1 256", "t 65536 1", "n 1000 10009 90 7", "go"] {
            user.says(line);
        }
    }
}

#[test]
#[ignore = "needs Verilator"]
fn rough_input_never_changes_the_position() {
    let mut user = user(&spec(Variant::Boardstore, 4, 3));
    let (prompt, position) = ("\n> ", "\nheaps 3 4 5\n> ");

    assert_eq!(user.types("\r\n\n\r\r\n"), position.repeat(4));
    assert_eq!(user.types("\x08nx\x7f\x08\x08\r"), format!("nx\x08 \x08\x08 \x08{position}"));
    assert_eq!(user.types("n\t3 4 6\x085\n"), format!("n 3 4 6\x08 \x085{position}"));
    for (line, cause) in [
        ("nope", "unknown"),
        ("t -1 0", "unknown"),
        ("t 1.5 0", "unknown"),
        ("t 1? 0", "unknown"),
        ("t 1 0?1", "unknown"),
        ("t 1 help 0", "unknown"),
        ("t 1 heaps 0", "unknown"),
        ("t heap 1 0", "unknown"),
        ("n 1?", "unknown"),
        ("\x1b[A", "unknown"),
        ("t 1\0 0", "unknown"),
        ("n 1 é", "unknown"),
        ("t 17 0", "too large"),
        ("n 1 18446744073709551617", "too large"),
        ("n 1 1 1 0", "too many"),
        ("n 0 0", "no stones"),
        ("t 0 0", "illegal move: take at least one stone"),
        ("t 4 0", "illegal move: too few stones"),
        ("t 1 3", "illegal move: no such heap"),
        ("t 1 4", "illegal move: no such heap"),
        ("t 1 99", "illegal move: no such heap"),
        (&format!("t 1 0{}", " ".repeat(300)), "too long"),
        (&format!("t 1 0{}{}", "0".repeat(300), "\x7f".repeat(20)), "too long"),
    ] {
        let shown = user.types(format!("{line}\r"));
        let answer = shown.strip_suffix(prompt).and_then(|shown| shown.split_once("\nerror: "));
        assert!(answer.is_some_and(|(_, said)| said.contains(cause)), "{line:?}: {shown:?}");
        assert_eq!(user.types("\r"), position);
    }

    // A glitch is no byte. A break is one, and so is a digit with no stop bit.
    user.emulated.drive([(false, 0.3), (true, 20.0)].into_iter()).unwrap();
    assert_eq!(user.types("\r"), position);
    let digit_one = [0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1].map(|level| (level == 1, 1.0));
    for noise in [&[(false, 500.0), (true, 1.0)][..], &digit_one] {
        user.types("t 1 ");
        user.emulated.drive(noise.iter().copied()).unwrap();
        assert!(user.types("\r").starts_with("#\nerror: unknown"));
    }
    let mut rng = Rng::with_seed(3);
    user.emulated.send(&Vec::from_iter((0..2000).map(|_| rng.u8(..)))).unwrap();
    user.emulated.wait(100).unwrap();
    user.read();
    user.types("#\r");
    assert_eq!(user.types("\r"), position);
}

#[test]
#[ignore = "needs Verilator"]
fn a_pasted_game_is_played_as_far_as_it_fits_and_the_rest_is_refused() {
    let mut user = user(&spec(Variant::Replay, 8, 4));
    for (moves, lost) in [(25, false), (120, true), (400, true)] {
        let mut lines = vec!["new 255 250 245 240".to_owned()];
        lines.extend((0..moves).map(|turn| format!("take {} from {}", 1 + turn % 12, turn % 4)));
        let mut shown = user.types(lines.join("\r\n") + "\r\n");
        user.emulated.wait(70).unwrap();
        shown += &user.read();

        let mut replies = Vec::from_iter(shown.split_terminator("\n> "));
        if lost {
            assert!(replies.pop().unwrap().ends_with("\nerror: lost input"));
        }
        assert_eq!(replies.len() < lines.len(), lost);
        for (reply, line) in replies.iter().zip(&lines) {
            match user.expect(line) {
                Answer::Refused(_) => assert!(reply.starts_with(&format!("{line}\nerror: "))),
                answer => assert_eq!(*reply, format!("{line}\n{answer}")),
            }
        }
        user.says("");
    }
}

#[test]
#[ignore = "needs Verilator"]
fn one_led_shows_life_and_both_winners() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("one.toml");
    let board = "device = 'hx1k'\npackage = 'tq144'\nclock = { pin = 21, mhz = 3 }\n\
                 serial = { rx = 9, tx = 8 }\n\
                 leds = [{ pin = 99, shows = ['alive', 'you_win', 'machine_wins'] }]";
    std::fs::write(&file, board).unwrap();
    let shell = shell(file.to_str().unwrap(), &spec(Variant::Boardstore, 1, 1));
    let mut user = User::of_sources(&shell, |text| text);
    let mut flashes_after = |line: &str| {
        user.says("new");
        user.says(line);
        // 1.7 s.
        let lit = Vec::from_iter((0..100).map(|_| {
            user.emulated.wait(200).unwrap();
            user.is_lit(Role::Alive)
        }));
        lit.chunk_by(PartialEq::eq).filter(|run| run[0]).map(<[_]>::len).collect::<Vec<_>>()
    };
    assert!(matches!(flashes_after("")[..], [_] | [_, _] if !flashes_after("").contains(&100)));
    assert_eq!(flashes_after("t 1 0"), [100]);
    assert!(flashes_after("go").len() > 6);
}

#[test]
#[ignore = "needs Verilator"]
fn the_game_waits_20_microseconds_for_its_block_ram() {
    let shell = shell("icestick", &spec(Variant::Boardstore, 1, 1));
    let mut board = unpowered(&shell, &core_of(&shell), |text| text);
    let mut tx_edges = |microseconds: u64| board.chip.run(&[(true, 12 * microseconds)]).unwrap();
    assert_eq!(tx_edges(20), []);
    assert_ne!(tx_edges(60), []);
}

#[cfg(unix)]
#[test]
#[ignore = "needs Verilator"]
fn a_line_typed_before_the_first_clock_is_received() {
    use std::io::{BufRead, BufReader};

    let shell = shell("icestick", &spec(Variant::Boardstore, 1, 1));
    let board = unpowered(&shell, &core_of(&shell), |text| text);
    let (send, opened) = std::sync::mpsc::channel();
    let type_a_line = move |path: &str| {
        let port = serialport::new(path, crate::game::BAUD);
        let mut port = port.timeout(std::time::Duration::from_secs(600)).open().unwrap();
        port.write_all(b"new 1\r").unwrap();
        send.send(port).unwrap();
        Ok(())
    };
    std::thread::spawn(move || terminal::serve(board, type_a_line));
    let port = opened.recv().unwrap();
    // The greeting has two lines.
    let echo = BufReader::new(port).lines().nth(2).unwrap().unwrap();
    assert_eq!(echo, "> new 1");
}
