use super::*;
use crate::tools::{Tool, Workspace};

/// Outputs and inputs with a pull-up, on pins whose switches are in every kind of place.
#[test]
#[ignore = "needs the iCE40 tools"]
fn the_settings_are_those_that_nextpnr_makes_and_each_flipped_bit_is_found() {
    for (device, package, pins) in [
        ("hx1k", "tq144", [21, 9, 8, 49, 50, 52, 56, 115, 118, 96, 98, 99].map(|n| n.to_string())),
        ("up5k", "sg48", [35, 6, 9, 39, 40, 41, 2, 3, 4, 10, 11, 12].map(|n| n.to_string())),
        (
            "hx8k",
            "ct256",
            ["J3", "B10", "B12", "B5", "B4", "A2", "A1", "C5", "C4", "B3", "C3", "T1"]
                .map(String::from),
        ),
    ] {
        let workspace = Workspace::temporary().unwrap();
        let [clk, rx, tx, rest @ ..] = &pins;
        let level = |at: usize| if at == 8 { "pull-up" } else { "low" };
        let held = rest.iter().enumerate();
        let held = held.map(|(at, pin)| format!("{{ pin = '{pin}', level = '{}' }},", level(at)));
        let file = format!(
            "device = '{device}'\npackage = '{package}'\nclock = {{ pin = '{clk}', mhz = 12 }}\n\
             serial = {{ rx = '{rx}', tx = '{tx}' }}\nheld = [{}]",
            String::from_iter(held)
        );
        workspace.write("board.toml", file).unwrap();
        let board = Board::find(&workspace.path("board.toml")).unwrap();
        workspace.write("top.pcf", (board.device.family.constraints)(&board.target())).unwrap();
        let outputs = String::from_iter((0..8).map(|at| format!(", held_{at}")));
        let verilog = format!(
            "module top (input clk, rx, held_8, output reg tx{outputs});\n\
             always @(posedge clk) {{tx{outputs}}} <= {{9{{rx}}}}; endmodule"
        );
        workspace.write("top.v", verilog).unwrap();
        let run = |tool: Tool, arguments: &str| {
            let arguments = Vec::from_iter(arguments.split(' '));
            workspace.job(&tool.find().unwrap(), &arguments, "log").run().unwrap();
        };
        run(Tool::YOSYS, "-p synth_ice40 -o top.json top.v");
        let files = "--json top.json --pcf top.pcf --asc top.asc --write nimhdl_top.routed.json";
        run(Tool::NEXTPNR_ICE40, &format!("--{device} --package {package} {files}"));

        let placed = routed::read(&workspace.path("")).unwrap();
        let layout = workspace.read("top.asc").unwrap();
        check(&board, &placed, &layout).expect(device);
        let mut bits = [&PIN_TYPE[..], &[LVDS, PULL_UP_OFF]].concat();
        if device == "up5k" {
            bits.extend(STRONG_PULL_UPS.into_iter().chain([WEAK_PULL_UP_OFF]));
        }
        for (tile, _) in layout.match_indices(".io_tile").step_by(7) {
            for (row, column) in bits.concat() {
                let at = tile + layout[tile..].find('\n').unwrap() + 1 + 19 * row + column;
                let mut flipped = layout.clone();
                flipped.replace_range(at..=at, if &layout[at..=at] == "0" { "1" } else { "0" });
                assert!(matches!(check(&board, &placed, &flipped), Err(Error::Failed(_))));
            }
        }
    }
}
