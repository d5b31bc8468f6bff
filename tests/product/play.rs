//! `play` from outside: in plain lines, on a terminal, and against stand-in boards.

use crate::common::{Folder, Running};
use serialport::{SerialPort, TTYPort};
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

#[test]
fn without_a_terminal_or_any_tool_it_plays_in_lines() {
    let game = |typed: &str| Folder::new().typed("play --N 3 --position 3,4,6", typed).exits(0);
    let clean = game("go\nt 9 0\ntake 6 from 2\nt 2 0\nquit\ngo\n").stdout;
    assert_eq!(
        clean,
        "heaps 3 4 6\ni take 1 from 0\nheaps 2 4 6\nerror: illegal move: heap 0 has 2\n\
         i take 2 from 1\nheaps 2 2 0\ni take 2 from 1\nheaps 0 0 0\ni win\n"
    );
    assert_eq!(game("\u{feff}GO\r\nt 9,0\r\nTake 6 from 2\r\nt 2 0").stdout, clean);
    assert_eq!(game("go\rt 9 0\rtake 6 from 2\rt 2 0\r").stdout, clean);
}

#[test]
fn the_machine_may_start_every_game_and_the_rules_name_the_winner() {
    let played = Folder::new().typed("play --N 1 --first machine --rules misere", "t 1 0\nn 1\n");
    assert_eq!(
        played.exits(0).stdout,
        "heaps 3\ni take 2 from 0\nheaps 1\nheaps 0\ni win\nheaps 1\ni take 1 from 0\nheaps 0\nyou win\n"
    );
}

#[test]
fn in_lines_it_hints_undoes_and_names_the_losing_move() {
    let typed = "undo\nhint\nt 1 0\nHint\nt 1 1\nhint\nu\ngo\nu\nt 1 99999999999999999999\nh\n";
    let played = Folder::new().typed("play --N 2 --position 2,3", typed).exits(0);
    let (game, help) = played.stdout.split_once("new 3 4 6").unwrap();
    assert!(help.contains("\nundo ") && help.contains("To win, write the heaps in binary"));
    insta::assert_snapshot!(game, @r"
    heaps 2 3
    error: no move of yours to undo
    heap 0    10
    heap 1    11
    nim-sum   01
    Take 1 from heap 1. The nim-sum, 01, has a 1 under each binary column with an
    odd number of ones. Changing heap 1 from 11 to 10 makes them all even.
    i take 2 from 1
    heaps 1 1
    heap 0    1
    heap 1    1
    nim-sum   0
    No move wins against perfect play: every binary column has an even number of
    ones, and any move spoils that.
    i take 1 from 0
    heaps 0 0
    i win
    error: game over, try new
    heaps 1 1
    error: go must come first
    heaps 2 3
    error: illegal move: the heaps are numbered 0 to 1
    ");
    let lost = Folder::new().typed("play --N 2 --position 1,3", "t 1 0\n\n").exits(0);
    assert_eq!(lost.stdout, "heaps 1 3\ni take 3 from 1\nheaps 0 0\ni win\nheaps 0 0\ni win\n");
    assert_eq!(lost.stderr.matches("were 1 3 and you took 1 from heap 0").count(), 1);
    let hopeless = Folder::new().typed("play --position 1,1", "t 1 0\n");
    hopeless.complains("lost from the start");
    let impossible = Folder::new().typed("play --N 1 --first machine --position random", "");
    impossible.exits(2).complains("no game of this size");
}

#[test]
fn it_stops_when_nobody_reads() {
    let folder = Folder::new();
    let mut play = folder.nimhdl_command("play");
    let mut play = Running(play.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    drop(play.0.stdout.take());
    let mut typed = play.0.stdin.take().unwrap();
    assert!((0..1_000_000).any(|_| typed.write_all(b"\n").is_err()));
}

#[test]
fn what_cannot_be_played_is_refused() {
    let folder = Folder::new();
    folder.typed("play --variant summary", "").exits(2).complains("makes no move");
    folder.typed("play --position 3,-4", "").exits(2).complains("negative");
    folder.typed("play --variant replay --N 1025", "").exits(2).complains("1024");
    folder.typed("play --port absent --B 3", "").exits(2).complains("cannot be used with");
    folder.typed("play --port absent", "").exits(3).complains("cannot open absent");
    folder.typed("play", &"1".repeat(70_000)).exits(2).complains("longer than");
}

/// A game started while another test opens its line would inherit that, and keep it plugged in.
static ONE_LINE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// A pseudo-terminal: our end, and the path of the other, which stays open.
fn line() -> (TTYPort, String, TTYPort) {
    let (inheritable, mut theirs) = TTYPort::pair().unwrap();
    let mut ours = inheritable.try_clone_native().unwrap();
    ours.set_timeout(Duration::from_secs(60)).unwrap();
    theirs.set_exclusive(false).unwrap();
    (ours, theirs.name().unwrap(), theirs)
}

fn read_until(port: &mut TTYPort, end: &str) -> String {
    let mut bytes = Vec::new();
    while !bytes.ends_with(end.as_bytes()) {
        let mut byte = [0];
        let outcome = port.read_exact(&mut byte);
        outcome.unwrap_or_else(|cause| panic!("{cause} after {}", String::from_utf8_lossy(&bytes)));
        bytes.extend(byte);
    }
    String::from_utf8_lossy(&bytes).into()
}

/// Gives these answers late and in pieces, as a USB adapter may, and is then unplugged.
fn slow_board(answers: &'static [&str]) -> String {
    let (mut board, path, held_open) = line();
    board.write_all(b"\xff\xfeheaps 9 9\r\n> left over").unwrap();
    thread::spawn(move || {
        for answer in answers {
            let reply = format!("{}\n{answer}\r\n> ", read_until(&mut board, "\r"));
            for piece in reply.as_bytes().chunks(7) {
                thread::sleep(Duration::from_millis(50));
                board.write_all(piece).unwrap();
            }
        }
        read_until(&mut board, "\r");
        drop(held_open);
    });
    path
}

#[test]
fn a_slow_board_is_waited_for_and_an_unplugged_one_is_reported() {
    let _alone = ONE_LINE_AT_A_TIME.lock();
    let port = slow_board(&["error: unknown", "heaps 1 2", "i take 1 from 0\r\nheaps 0 1"]);
    let played = Folder::new().typed(&format!("play --port {port}"), "t 1 1\nt 1 1\n");
    let played = played.exits(3).complains("lost the board");
    assert_eq!(played.stdout, "heaps 1 2\ni take 1 from 0\nheaps 0 1\n");
}

#[test]
fn a_port_with_no_game_is_reported() {
    let _alone = ONE_LINE_AT_A_TIME.lock();
    let (_silent, port, _held_open) = line();
    Folder::new().typed(&format!("play --port {port}"), "").exits(3).complains("no game answers");
}

#[test]
#[cfg(target_os = "linux")]
fn a_port_that_is_in_use_is_reported_as_such() {
    let _alone = ONE_LINE_AT_A_TIME.lock();
    let (folder, (_ours, theirs)) = (Folder::new(), TTYPort::pair().unwrap());
    // As picocom holds it.
    let terminal_program = File::open(theirs.name().unwrap()).unwrap();
    terminal_program.lock().unwrap();
    let play = format!("play --port {}", theirs.name().unwrap());
    folder.typed(&play, "").exits(3).complains("is in use");

    let play = format!("play --port {}", slow_board(&["error: unknown", "heaps 1 2"]));
    let mut first = folder.nimhdl_command(&play);
    let mut first = Running(first.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    first.0.stdout.as_mut().unwrap().read_exact(&mut [0; "heaps".len()]).unwrap();
    folder.typed(&play, "").exits(3).complains("is in use");
}

const ENTER_SCREEN: &str = "\x1b[?1049h";
const LEAVE_SCREEN: &str = "\x1b[?1049l";

fn signal(play: &Running, name: &str) {
    Command::new("sh").args(["-c", &format!("kill -{name} {}", play.0.id())]).status().unwrap();
}

/// Does `act` once the screen is up, and returns the exit status once it has been put back.
fn on_a_terminal(arguments: &str, act: impl Fn(&mut TTYPort, &Running)) -> Option<i32> {
    let (folder, (mut terminal, path, _held_open)) = (Folder::new(), line());
    let end = || File::options().read(true).write(true).open(&path).unwrap();
    let mut play = folder.nimhdl_command(arguments);
    play.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end()).process_group(0);
    let mut play = Running(play.spawn().unwrap());
    read_until(&mut terminal, ENTER_SCREEN);
    act(&mut terminal, &play);
    read_until(&mut terminal, LEAVE_SCREEN);
    play.0.wait().unwrap().code()
}

fn typing(keys: &str) -> impl Fn(&mut TTYPort, &Running) {
    |terminal, _| terminal.write_all(keys.as_bytes()).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_z_gives_the_terminal_back_until_the_game_goes_on() {
    let _alone = ONE_LINE_AT_A_TIME.lock();
    let status = on_a_terminal("play", |terminal, play| {
        terminal.write_all(b"\x1a").unwrap();
        read_until(terminal, LEAVE_SCREEN);
        let state = || std::fs::read_to_string(format!("/proc/{}/stat", play.0.id())).unwrap();
        let is_stopped = |_| (thread::sleep(Duration::from_millis(10)), state().contains(") T ")).1;
        assert!((0..60_000).any(is_stopped));
        signal(play, "CONT");
        read_until(terminal, ENTER_SCREEN);
        terminal.write_all(b"q").unwrap();
    });
    assert_eq!(status, Some(0));
}

#[test]
fn the_terminal_is_put_back_after_ctrl_c_a_signal_and_a_lost_board() {
    let _alone = ONE_LINE_AT_A_TIME.lock();
    assert_eq!(on_a_terminal("play", typing("\r\x03")), Some(0));
    assert_eq!(on_a_terminal("play", |_, play| signal(play, "TERM")), Some(0));
    let port = slow_board(&["error: unknown", "heaps 1 2", "the last stone wins"]);
    assert_eq!(on_a_terminal(&format!("play --port {port}"), typing("\r")), Some(3));
}
