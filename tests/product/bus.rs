//! The wrappers for AXI4-Stream, Wishbone and AXI4-Lite, and the checks that they are held to.

use crate::common::{Folder, every_core};
use nimhdl::{Bus, Core, PowerUp, Spec, Variant};

const BUSES: [&str; 3] = ["axis", "wishbone", "axi-lite"];
const PAGE: &str = include_str!("../../docs/buses.md");

/// Writes the core `nim` and its wrapper, and returns the flags that take those files.
fn wrapped(folder: &Folder, flags: &str, bus: &str) -> String {
    folder.generate(&format!("{flags} --name nim --bus {bus}"));
    format!("{flags} --name nim --bus {bus} --rtl nim.v {}", wrapper(bus))
}

fn wrapper(bus: &str) -> String {
    format!("nim_{}.v", bus.replace('-', "_"))
}

fn plant(folder: &Folder, bus: &str, old: &str, new: &str) {
    let text = folder.read(&wrapper(bus));
    assert_eq!(text.matches(old).count(), 1, "{old}");
    folder.write(&wrapper(bus), text.replace(old, new));
}

#[test]
fn what_a_bus_cannot_carry_is_refused_with_the_way_out() {
    let folder = Folder::new();
    for (command, way_out) in [
        ("gen --variant replay --bus axis", "boardstore, or witness"),
        ("cosim --variant summary --bus wishbone", "boardstore, or witness"),
        ("synth --B 33 --bus axi-lite", "choose the bus axis"),
        ("prove --lean --bus axis", "--bus"),
        ("cosim --bus axis --tokens sep", "--tokens"),
    ] {
        folder.nimhdl(command).exits(2).complains(way_out);
    }
    assert!(!folder.path("rtl-out").exists());

    let flags = wrapped(&folder, "--B 2 --N 2", "axis");
    folder.nimhdl(&format!("prove {flags} --port tok_row=push")).exits(2).complains("--port");
    let alone = flags.replace(" nim_axis.v", "");
    folder.nimhdl(&format!("prove {alone}")).exits(2).complains("no module `nim_axis`");
}

#[test]
fn the_library_writes_what_gen_does_and_the_core_is_the_same_with_any_bus() {
    let (by_library, by_gen) = (Folder::new(), Folder::new());
    let spec = Spec::new(Variant::Witness, 5, 6).unwrap().with_power_up(PowerUp::Reset);
    let spec = spec.with_name("nim").unwrap().with_timescale("1ns/1ps").unwrap();
    let bare = Core::new(&spec).check().unwrap().verilog();
    let core = Core::new(&spec.with_bus(Bus::Wishbone).unwrap());
    assert_eq!(core.check().unwrap().write(by_library.path(".")).unwrap().len(), 3);

    wrapped(
        &by_gen,
        "--variant witness --B 5 --N 6 --power-up reset --timescale 1ns/1ps",
        "wishbone",
    );
    for file in ["nim.v", "nim_wishbone.v", "nim.h"] {
        assert_eq!(by_library.read(file), by_gen.read(file));
    }
    assert_eq!(by_gen.read("nim.v"), bare);
    let wrapper = by_gen.read("nim_wishbone.v");
    assert!(wrapper.starts_with("`timescale 1ns/1ps\n") && !wrapper.contains("  initial "));
}

#[test]
#[ignore = "needs Verilator"]
fn every_wrapper_is_one_page_and_passes_lint_at_any_size() {
    for bus in BUSES {
        let folder = Folder::new();
        for (core, sizes) in [
            ("--variant witness --rules misere", &["", "-GB=1 -GN=1", "-GB=32 -GN=256"][..]),
            ("--power-up reset --B 9 --N 3", &["", "-GB=1 -GN=1"]),
            ("--style threshold --B 2 --N 2", &[""]),
        ] {
            wrapped(&folder, core, bus);
            for size in sizes {
                let lint = format!("--lint-only -Wall {size} nim.v {}", wrapper(bus));
                assert_eq!(folder.tool("verilator", &lint).exits(0).stderr, "");
            }
            let text = folder.read(&wrapper(bus));
            assert!(
                text.lines().count() <= 200 && text.lines().all(|line| line.len() <= 100),
                "{text}"
            );
        }
    }
}

#[test]
#[ignore = "needs Icarus"]
fn one_clock_of_reset_brings_every_wrapped_core_out_of_unknown_contents() {
    let is_carried = |core: &String| core.contains("boardstore") || core.contains("witness");
    let folder = Folder::new();
    for (core, bus) in every_core().into_iter().filter(is_carried).zip(BUSES.iter().cycle()) {
        let flags = format!("{core} --bus {bus} --B 3 --N 3 --power-up reset");
        let report = folder.json(&format!("cosim {flags} --simulator icarus --cycles 1000"));
        let reached = report["reached"].as_object().unwrap();
        assert!(
            reached.len() == 5 && reached.values().all(|count| count != 0),
            "{flags}: {report}"
        );
    }
    folder.json("cosim --variant witness --B 64 --N 1 --bus axis --simulator icarus --cycles 300");
}

#[test]
#[ignore = "needs Verilator and Icarus"]
fn cosim_fails_a_wrong_wrapper_with_its_waves() {
    for (bus, simulator, old, new, cause) in [
        ("axis", "verilator", "has_room = ~has_front", "has_room = 1", "the answer is wrong"),
        ("wishbone", "icarus", " && |lanes", "", "the answer is wrong"),
        ("axi-lite", "icarus", "(responds & ~s_axi_bready)", "0", "has stopped answering"),
    ] {
        let folder = Folder::new();
        let flags = wrapped(&folder, "--B 3 --N 2", bus);
        let cosim = format!("cosim {flags} --simulator {simulator} --cycles 2000 --vcd it.vcd");
        folder.nimhdl(&cosim).exits(0);
        plant(&folder, bus, old, new);
        folder.nimhdl(&cosim).exits(1).complains(cause).complains("it.vcd");
        assert!(folder.read("it.vcd").contains("tok_sep"));
    }
}

#[test]
#[ignore = "needs Yosys"]
fn the_wrappers_are_proved() {
    for flags in [
        "--bus axis --variant witness --B 2 --N 1",
        "--bus axis --variant witness --B 8 --N 3 --power-up reset",
        "--bus axi-lite --variant witness --B 1 --N 300",
        "--bus axis --B 2 --N 2 --style threshold --rules misere",
        "--bus wishbone --variant witness --B 2 --N 3 --power-up reset",
        "--bus axi-lite --B 3 --N 1 --style tuned",
    ] {
        let report = Folder::new().json(&format!("prove {flags}"));
        let all = |list: &str, result| {
            let list = report["wrapper"][list].as_array().unwrap();
            list.len() >= 3 && list.iter().all(|entry| entry["result"] == result)
        };
        assert!(all("properties", "proved") && all("covers", "reached"), "{flags}: {report}");
    }
}

/// Each fault is the text that it replaces, its own, and the property that it breaks.
fn assert_refuted(core: &str, bus: &str, faults: &[(&str, &str, &str)]) {
    for &(old, new, property) in faults {
        let folder = Folder::new();
        let flags = wrapped(&folder, core, bus);
        plant(&folder, bus, old, new);
        let run = folder.nimhdl(&format!("prove {flags} --json")).exits(1);
        assert_eq!([&run.json()["result"], &run.json()["blame"]], ["refuted", property]);
        assert_eq!(run.json()["warnings"], serde_json::json!([]));
        // That property is read off the netlist, and has no waves.
        assert_eq!(run.json()["vcd"].is_null(), property == "registered");
        run.complains(&format!("breaks the property `{property}`"));
    }
}

#[test]
#[ignore = "needs Yosys"]
fn faults_in_the_stream_wrapper_are_refuted() {
    assert_refuted(
        "--variant witness --B 2 --N 2",
        "axis",
        &[
            ("closing ? {B{1'b0}} : heap", "heap", "position"),
            ("has_room = ~booked[SLOTS-1]", "has_room = 1", "answer"),
            ("N > LATENCY ? 1 : 2", "1", "progress"),
            ("restart ? {LATENCY{1'b0}} : ", "", "answer"),
            (
                "if (restart) {booked, has_front, has_back}",
                "if (restart) {booked, has_back}",
                "handshake",
            ),
            (
                "s_axis_tready = ready",
                "s_axis_tready = ready & (aresetn | s_axis_tlast)",
                "progress",
            ),
            ("m_axis_tlast  = 1'b1", "m_axis_tlast = has_front | s_axis_tlast", "registered"),
        ],
    );
}

#[test]
#[ignore = "needs Yosys"]
fn faults_in_the_register_wrappers_are_refuted() {
    assert_refuted(
        "--B 2 --N 2",
        "wishbone",
        &[
            ("selected & acted;", "acted;", "handshake"),
            ("acts & wb_we_i", "selected & wb_we_i", "position"),
            ("|(word >> B)", "|word[30:B]", "answer"),
        ],
    );
    assert_refuted(
        "--B 2 --N 2",
        "axi-lite",
        &[
            (" & ~responds;", ";", "handshake"),
            ("if (~has_read) word_read", "word_read", "answer"),
            ("s_axi_wvalid & ~accepts", "s_axi_wvalid & s_axi_bready & ~accepts", "progress"),
        ],
    );
}

#[test]
#[ignore = "needs Yosys"]
fn a_fault_in_the_middle_of_a_position_is_not_skipped() {
    let fault = (
        "heap          = s_axis_tdata[B-1:0]",
        "heap = s_axis_tdata[B-1:0] | rows == 6",
        "position",
    );
    assert_refuted("--B 1 --N 12", "axis", &[fault]);
}

#[test]
#[ignore = "needs Yosys"]
fn the_core_is_proved_as_the_wrapper_holds_it() {
    let folder = Folder::new();
    let flags = wrapped(&folder, "--B 2 --N 3", "axis");
    let prove = format!("prove {flags}");
    folder.nimhdl(&prove.replace("--N 3", "--N 2 --param N=2")).exits(0);
    plant(&folder, "axis", ".N(N)", ".N(2)");
    folder.nimhdl(&prove).exits(1).complains("nim breaks the property");
    plant(&folder, "axis", ".clk(aclk)", ".clk(s_axis_tlast)");
    folder.nimhdl(&prove).exits(2).complains("clock");
}

#[test]
#[ignore = "needs a C and a C++ compiler"]
fn the_header_compiles_clean_and_returns_when_nothing_answers() {
    let folder = Folder::new();
    wrapped(&folder, "--B 3 --N 3", "wishbone");
    let example = PAGE.split("```c\n").nth(1).unwrap().split("```").next().unwrap();
    let main = "int main(void) {
        uint32_t zeros[8] = {0}, ones[8] = {~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u};
        struct nim_answer answer;
        return nim_move(zeros, ones, 2, &answer) != NIM_SILENT
            || nim_move(ones, zeros, 2, &answer) != NIM_SILENT;
    }";
    folder.write("main.c", format!("{example}{main}\n"));
    folder.write("game.c", include_str!("../data/consumers/game.c"));
    let strict = "-Wall -Wextra -Wconversion -Wshadow -pedantic -Werror";
    folder.tool("gcc", &format!("-std=c99 {strict} -fsyntax-only game.c")).exits(0);
    folder.tool("g++", &format!("-std=c++11 {strict} -fsyntax-only -x c++ main.c")).exits(0);
    folder.tool("gcc", &format!("-std=c99 {strict} -o main main.c")).exits(0);
    folder.tool(folder.path("main").to_str().unwrap(), "").exits(0);
}

#[test]
#[ignore = "needs Icarus"]
fn a_bundle_tests_its_wrapper_without_nimhdl() {
    for bus in BUSES {
        let folder = Folder::new();
        wrapped(&folder, "--variant witness --B 4 --N 3 --bundle --timescale 1ns/1ps", bus);
        let datasheet = folder.read("nim.md");
        assert_eq!(datasheet.contains("| 0x10 | `STATUS` |"), bus != "axis");
        let command = datasheet.lines().find_map(|line| line.strip_prefix("iverilog ")).unwrap();
        let simulate = || {
            folder.tool("iverilog", command.split(" && ").next().unwrap()).exits(0);
            folder.tool("vvp", "-n tb")
        };
        assert!(simulate().exits(0).stdout.contains("PASS"));
        plant(&folder, bus, "& move_size;", "& ~move_size;");
        assert!(simulate().exits(1).stdout.contains("FAIL"));
    }
}

#[test]
#[ignore = "needs the iCE40 tools"]
fn synth_counts_the_wrapper() {
    let report = Folder::new().json("synth --B 1 --N 1 --style tuned --bus wishbone");
    assert_eq!(report["name"], "nim_boardstore_b1_n1_tuned_wishbone");
    // Every bit of a write is registered at its port, and is looked at.
    assert!(report["flip_flops"].as_u64().unwrap() > 32, "{report}");
}

#[test]
#[ignore = "needs Icarus"]
fn the_manuals_timing_diagram_is_what_the_wrapper_does() {
    let mut clocks = vec![(String::new(), String::new()); 13];
    for line in
        PAGE.lines().filter(|line| line.starts_with("s_axis_") || line.starts_with("m_axis_"))
    {
        let (port, wave) = line.split_at(15);
        let cells = Vec::from_iter(wave.chars());
        assert_eq!(cells.len(), 4 * clocks.len());
        for (cell, (drives, checks)) in cells.chunks(4).zip(&mut clocks) {
            let value = match cell[2] {
                '-' => continue,
                '_' => "0".into(),
                '‾' => "1".into(),
                digit @ '0'..='9' => digit.to_string(),
                label => {
                    format!("'h{}", &PAGE.split(&format!("{label} is `")).nth(1).unwrap()[..8])
                }
            };
            match port.starts_with("s_") != port.contains("ready") {
                true => *drives += &format!("{port} = {value}; "),
                false => *checks += &format!("if ({port} !== {value}) $fatal; "),
            }
        }
    }
    let clock = |(drives, checks)| format!("{drives} #1 {checks} aclk = 1; #1 aclk = 0;\n");
    let folder = Folder::new();
    wrapped(&folder, "--variant witness --B 3 --N 3", "axis");
    let bench = "module bench;
        reg aclk = 0, aresetn = 1, s_axis_tvalid, s_axis_tlast, m_axis_tready;
        reg [7:0] s_axis_tdata;
        wire s_axis_tready, m_axis_tvalid, m_axis_tlast;
        wire [31:0] m_axis_tdata;
        nim_axis wrapper (.*);";
    let script = String::from_iter(clocks.into_iter().map(clock));
    assert!(script.contains("m_axis_tdata    !== 'h01050000"));
    folder.write("bench.v", format!("{bench} initial begin {script} end endmodule"));
    folder.tool("iverilog", "-g2012 nim.v nim_axis.v bench.v").exits(0);
    folder.tool("vvp", "-n a.out").exits(0);
}
