//! `build`, `flash` and `emulate`, as someone with a board would use them.

use crate::common::{Folder, Run, Running, in_repository};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

pub fn bitstreams(folder: &Folder, build: &str) -> Vec<String> {
    let names = fs::read_dir(folder.path(build)).unwrap().map(|entry| entry.unwrap().file_name());
    let is_bitstream = |name: &String| [".bin", ".bit", ".fs"].iter().any(|it| name.ends_with(it));
    names.map(|name| name.into_string().unwrap()).filter(is_bitstream).collect()
}

/// Writes `my.toml`: a built-in board with one edit.
pub fn own_board(folder: &Folder, board: &str, old: &str, new: &str) {
    let text = folder.nimhdl(&format!("boards {board}")).exits(0).stdout;
    assert!(text.contains(old), "{text}");
    folder.write("my.toml", text.replacen(old, new, 1));
}

#[test]
#[ignore = "needs the iCE40 tools and Verilator"]
fn replay_8_16_is_built_flashed_and_played_on_a_virtual_icestick() {
    let folder = Folder::new();
    let built = folder.json("build --board icestick --variant replay --B 8 --N 16 --position 1,2");
    assert!(built["fmax_mhz"].as_f64().unwrap() >= 12.0);
    assert!(built["logic_cells"].as_u64().unwrap() > built["flip_flops"].as_u64().unwrap());
    assert_eq!(bitstreams(&folder, "build/icestick"), ["nimhdl_top.bin"]);

    the_script_makes_the_same_bits(&folder);
    the_programmer_is_given_them(&folder);
    they_play_through_a_pseudo_terminal(&folder);

    let killed = folder.stand_in("killed", "kill -9 $PPID");
    let mut interrupted = folder.nimhdl_command("build --board icestick");
    assert_eq!(interrupted.env("YOSYS", killed).output().unwrap().status.code(), None);
    assert!(bitstreams(&folder, "build/icestick").is_empty());
    folder.nimhdl("flash --board icestick").exits(2).complains("no finished build");
}

fn the_script_makes_the_same_bits(folder: &Folder) {
    let bitstream = folder.path("build/icestick/nimhdl_top.bin");
    let first = fs::read(&bitstream).unwrap();
    fs::remove_file(&bitstream).unwrap();
    Run::of(&mut folder.command("sh", "build/icestick/rebuild.sh")).exits(0);
    assert!(first == fs::read(&bitstream).unwrap());
}

fn the_programmer_is_given_them(folder: &Folder) {
    let recorder = folder.stand_in("recorder", r#"printf '%s\n' "$@" > arguments"#);
    let flash = |flags: &str, variable: &str| {
        Run::of(folder.nimhdl_command(&format!("flash {flags}")).env(variable, &recorder))
    };
    let bitstream = folder.path("build/icestick/nimhdl_top.bin").canonicalize().unwrap();
    let shown = flash("--board icestick --dry-run", "ICEPROG").exits(0);
    assert!(shown.stdout.contains("nimhdl_top.bin"));
    flash("--board goboard --out build/icestick", "ICEPROG").exits(2).complains("icestick");
    assert!(!folder.path("arguments").exists());

    let flashed = flash("--board icestick -- -I A", "ICEPROG").exits(0);
    assert!(flashed.stdout.contains("picocom -b 115200 /dev/ttyUSB1"), "{}", flashed.stdout);
    assert_eq!(folder.read("arguments"), format!("-I\nA\n{}\n", bitstream.display()));
    flash("--board icestick --programmer openFPGALoader", "OPENFPGALOADER").exits(0);
    assert_eq!(folder.read("arguments"), format!("-b\nice40_generic\n{}\n", bitstream.display()));

    let mut failing = folder.nimhdl_command("flash --board icestick");
    Run::of(failing.env("ICEPROG", "false")).exits(3).complains("plugged in");

    let bits = fs::read(&bitstream).unwrap();
    fs::write(&bitstream, &bits[1..]).unwrap();
    flash("--board icestick", "ICEPROG").exits(2).complains("not the one built there");
    fs::write(&bitstream, bits).unwrap();
}

/// A virtual board, and its port. What it says goes to the file `notes`.
pub fn emulate(folder: &Folder, board: &str) -> (Running, String) {
    let mut emulate = folder.nimhdl_command(&format!("emulate --board {board}"));
    let notes = fs::File::create(folder.path("notes")).unwrap();
    let mut board = Running(emulate.stdout(Stdio::piped()).stderr(notes).spawn().unwrap());
    let port = BufReader::new(board.0.stdout.take().unwrap()).lines().next();
    (board, port.unwrap_or_else(|| panic!("{}", folder.read("notes"))).unwrap())
}

fn they_play_through_a_pseudo_terminal(folder: &Folder) {
    let (_board, port) = emulate(folder, "icestick");

    let flash = |folder: &Folder| {
        let mut flash = folder.nimhdl_command(&format!("flash --board icestick --port {port}"));
        Run::of(flash.env("ICEPROG", "true"))
    };
    assert!(flash(folder).exits(0).stdout.contains("answers with the position 1,2,0,"));

    let typed = "take 1 from 1\nt 1 16\nt 1 1\nnew 200\nt 200 0\n";
    let on_the_board = folder.typed(&format!("play --port {port}"), typed).exits(0).stdout;
    let empty = " 0".repeat(14);
    let expected = format!(
        "heaps 1 2{empty}\ni take 1 from 0\nheaps 0 1{empty}\n\
         error: illegal move: no such heap\nheaps 0 0{empty}\nyou win\n\
         heaps 200 0{empty}\nheaps 0 0{empty}\nyou win\n"
    );
    assert_eq!(on_the_board, expected);

    let second = folder.typed(&format!("play --port {port} --position 7 --first machine"), "");
    assert!(second.exits(0).stdout.ends_with("i win\n"));
    let too_large = folder.typed(&format!("play --port {port} --position 256"), "");
    too_large.exits(2).complains("number too large: the most is 255");
    let typed = format!("n 3 1\nt 1 1\nundo\nhint\nnew{}\nnew random\nhint\n", " 1".repeat(17));
    let taught = folder.typed(&format!("play --port {port}"), &typed).exits(0);
    let taught = taught.complains("were 3 1 and you took 1 from heap 1").stdout;
    assert!(taught.contains(&format!("i win\nheaps 3 1{empty}\n")), "{taught}");
    assert!(taught.contains("Take 2 from heap 0.") && taught.matches("Take ").count() == 2);
    assert!(taught.contains("too many heaps: the most is 16"), "{taught}");
    flash(folder).exits(3).complains("but this build starts from 1,2,0,");
}

#[test]
#[ignore = "needs the iCE40 tools"]
fn a_design_that_does_not_fit_says_by_how_much_and_what_would() {
    let folder = Folder::new();
    let refused = folder.nimhdl("build --board icestick --B 8 --N 16").exits(1);
    refused.complains("more than the 1280").complains("--style tuned").complains("icebreaker");
    assert!(bitstreams(&folder, "build/icestick").is_empty());
}

#[test]
#[ignore = "needs the iCE40 tools"]
fn missed_timing_fails_the_build() {
    let folder = Folder::new();
    own_board(&folder, "icesugar", "mhz = 12", "mhz = 25");
    folder.nimhdl("build --board my.toml --B 8 --N 20").exits(1).complains("misses timing");
    assert!(bitstreams(&folder, "build/my").is_empty());
}

#[test]
#[ignore = "needs the iCE40 tools"]
fn a_pin_that_the_package_lacks_is_bad_input() {
    let folder = Folder::new();
    own_board(&folder, "icestick", "pin = 21", "pin = 199");
    folder
        .nimhdl("build --board my.toml --B 1 --N 1")
        .exits(2)
        .complains("199, which the board file gives for clk");
}

#[test]
fn what_cannot_be_built_is_refused_before_any_tool_runs() {
    let folder = Folder::new();
    folder.write("open_drain.toml", include_str!("../data/cases/open_drain.toml"));
    for (file, board, old, new) in [
        ("held.toml", "icebreaker", "leds =", "held = [{ pin = 39, level = 'high' }]\nleds ="),
        ("jtag.toml", "tangnano9k", "rx = 18", "rx = 5"),
        ("numbered.toml", "basys3", "\"W5\"", "5"),
        ("my.toml", "icesugar", "active = \"low\"", "active = \"high\""),
    ] {
        own_board(&folder, board, old, new);
        folder.write(file, folder.read("my.toml"));
    }
    for (flags, cause) in [
        ("--board icestik", "icestick"),
        ("--board absent.toml", "absent.toml"),
        ("--board icestick --variant summary", "makes no move"),
        ("--board open_drain.toml", "pin 40 is an open-drain"),
        ("--board my.toml", "cannot drive an active-high LED"),
        ("--board held.toml", "pin 39 is an open-drain LED driver, which cannot drive a held pin"),
        ("--board jtag.toml", "pin 5 configures the FPGA (JTAG), and cannot be rx"),
        ("--board numbered.toml --sources-only", "pin 5 is no ball"),
        ("--board basys3", "needs Vivado"),
        ("--board basys3 --sources-only --name FDRE", "begin with FD are those of Artix-7's cells"),
        ("--board tangnano9k --name BUFG", "begin with BUFG are those of Gowin's cells"),
        ("--board icestick --B 17", "16"),
        ("--board icestick --variant replay --N 257", "256"),
        ("--board icestick --position 0,0", "no stones"),
        ("--board icestick --B 2 --position 3,4", "--B 3"),
    ] {
        let mut build = folder.nimhdl_command(&format!("build {flags}"));
        Run::of(build.env("PATH", "")).exits(2).complains(cause);
    }
    assert!(!folder.path("build").exists());
}

#[test]
fn a_build_of_format_1_is_flashed_with_no_claim_beyond_the_programmers() {
    let folder = Folder::new();
    folder.copy_in(&in_repository("tests/data/released/build"), "build/icestick");
    let flash = |programmer: &dyn AsRef<std::ffi::OsStr>| {
        Run::of(folder.nimhdl_command("flash --board icestick").env("ICEPROG", programmer))
    };
    let says = |words: &str| folder.stand_in("iceprog", &format!("printf '{words}' >&2"));

    let started = flash(&says(r"programming..\nVERIFY OK\ncdone: high\nBye.\n")).exits(0);
    let known = started.complains("VERIFY OK").stdout;
    assert!(known.contains("says that it wrote nim_boardstore_b2_n2"), "{known}");
    assert!(known.contains("has not been heard from"));
    assert!(flash(&"true").exits(0).stdout.contains("without saying that it wrote"));

    let unconfigured = in_repository("tests/data/cases/unconfigured_iceprog");
    flash(&unconfigured).exits(3).complains("the FPGA did not start");
    flash(&says(r"Usage: iceprog <input file>\n")).exits(2).complains("wrote nothing");
}

#[test]
fn dfu_utils_error_on_leaving_the_bootloader_is_no_failure() {
    let folder = Folder::new();
    folder.copy_in(&in_repository("tests/data/released/build"), "an error here");
    own_board(&folder, "icestick", "leds =", "dfu-util.device = '1d50:6146'\nleds =");
    let flash = |script: &str| {
        let flags = "flash --board my.toml --programmer dfu-util --out 'an error here'";
        Run::of(folder.nimhdl_command(flags).env("DFU_UTIL", folder.stand_in("dfu", script)))
    };
    let reset = "Resetting USB to switch back to Run-Time mode\nerror resetting after download";
    let good = flash(&format!("echo \"$@\"; echo 'Download done.\n{reset}'; exit 251")).exits(0);
    assert!(good.stdout.contains("says that it wrote"), "{}", good.stdout);
    flash("echo 'Download done.'; exit 74").exits(3).complains("dfu-util failed");
}

#[test]
fn flash_waits_for_a_port_that_appears_late_and_a_game_that_starts_later() {
    use serialport::{SerialPort, TTYPort};
    use std::io::Write;

    let folder = Folder::new();
    folder.copy_in(&in_repository("tests/data/released/build"), "build/icestick");
    let (mut board, mut port) = TTYPort::pair().unwrap();
    port.set_exclusive(false).unwrap();
    board.set_timeout(std::time::Duration::from_secs(600)).unwrap();
    let mut lines = BufReader::new(board.try_clone_native().unwrap()).split(b'\r');
    // The first line goes by while the FPGA is still loading.
    std::thread::spawn(move || {
        lines.next();
        for line in lines.map_while(Result::ok) {
            board.write_all(&[&line[..], b"\r\nheaps 3 3\r\n> "].concat()).unwrap();
        }
    });
    let mut flash = folder.nimhdl_command("flash --board icestick --port late");
    let flash = flash.env("ICEPROG", "true").stdout(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(500));
    std::os::unix::fs::symlink(port.name().unwrap(), folder.path("late")).unwrap();
    let flashed = Run::from(flash.wait_with_output().unwrap()).exits(0).stdout;
    assert!(flashed.contains("answers with the position 3,3"), "{flashed}");
}

#[test]
fn a_board_file_chooses_a_programmer_and_its_names() {
    let folder = Folder::new();
    folder.copy_in(&in_repository("tests/data/released/build"), "build/my");
    let usual = r#"programmers = ["iceprog", "openFPGALoader"]"#;
    for (lines, command) in [
        ("programmers = ['tinyprog']", "tinyprog -v -p "),
        (
            "programmers = ['dfu-util']\ndfu-util = { device = '1D50:6146', alt = 1 }",
            "dfu-util -d 1d50:6146 -a 1 -R -v -D ",
        ),
        (
            "programmers = ['openFPGALoader']\nopenFPGALoader = { board = 'a', cable = 'b' }",
            "openFPGALoader -b a -c b -v ",
        ),
    ] {
        own_board(&folder, "icestick", usual, lines);
        let shown = folder.typed("flash --board my.toml --dry-run -- -v", "").exits(0).stdout;
        assert!(shown.starts_with(command), "{shown}");
    }
    let unnamed = folder.typed("flash --board my.toml --programmer dfu-util", "");
    unnamed.exits(2).complains("needs a line in the board's file");
}

#[test]
#[ignore = "needs the iCE40 tools"]
fn a_folder_holds_one_build_that_is_whole_and_current() {
    let folder = Folder::new();
    own_board(&folder, "icestick", "D1", "D1");
    folder.copy_in(&in_repository("tests/data/released/build"), "build/my");
    folder.write("build/my/notes.v", "mine");
    let exists = |name: &str| folder.path("build/my").join(name).exists();
    let build =
        |flags: &str| folder.nimhdl_command(&format!("build --board my.toml --B 1 --N 1 {flags}"));
    let flash = || folder.nimhdl("flash --board my.toml --dry-run");

    Run::of(&mut build("")).exits(0);
    assert!(exists("notes.v") && !exists("nim_boardstore_b2_n2.v") && !exists("nimhdl_scratch"));
    folder.copy_in(&folder.path("build/my"), "first");
    for (old, new) in [("\"alive\"", "\"you_win\""), ("pin = 99,", "pin = 99, active = \"low\",")] {
        own_board(&folder, "icestick", old, new);
        flash().exits(2).complains("changed for pin 99");
    }
    own_board(&folder, "icestick", "D1", "only its name");
    flash().exits(0);
    let core = "build/my/nim_boardstore_b1_n1.v";
    folder.write(core, folder.read(core) + "// my edit\n");
    flash().exits(2).complains("nim_boardstore_b1_n1.v was edited");

    // Nothing of the last build may stand in for what a tool did not write.
    Run::of(build("--rules misere").env("YOSYS", "true")).exits(3).complains("without writing");
    flash().exits(2).complains("no finished build");
    assert!(folder.path(core).exists() && exists("nim_boardstore_b1_n1_misere.v"));
    // These steps hand on what they made the first time, which is quicker.
    let again = "case $1 in -V | --version) exit ;; esac\n\
                 cp ../../first/nimhdl_top*.json ../../first/*.asc ../../first/nextpnr-report.json .";
    let again = folder.stand_in("again", again);
    let with_packer = |script: &str| {
        let tools = [("YOSYS", &again), ("NEXTPNR_ICE40", &again)];
        Run::of(build("").envs(tools).env("ICEPACK", folder.stand_in("packer", script)))
    };
    for (script, cause) in [(": > \"$2\"", "without writing"), ("echo cut > \"$2\"", "no whole")] {
        with_packer(script).exits(3).complains(cause);
        assert!(bitstreams(&folder, "build/my").is_empty());
    }
    assert!(!exists("nim_boardstore_b1_n1_misere.v"));
    let report = "first/nextpnr-report.json";
    folder.write(report, folder.read(report).replace("ICESTORM_RAM", "RAM"));
    with_packer("").exits(3).complains("does not count ICESTORM_RAM");

    assert_eq!(folder.read("build/my/notes.v"), "mine");
}
