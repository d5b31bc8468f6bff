//! The proof of the referee. `sim/formal/referee.v` states the properties.

use super::RTL;
use crate::tools::abc::{Abc, Status};
use crate::tools::{Tool, Workspace};
use std::time::{Duration, Instant};

const PROPERTIES: [&str; 6] =
    ["stream_ok", "moves_ok", "position_ok", "reply_ok", "winner_ok", "answered_ok"];
const COVERS: usize = 7;

macro_rules! formal {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../sim/formal/", $name)))),*] };
}

/// A folder with the proof's files, and with one piece of the shell's text replaced.
fn sources(fault: Option<(&str, &str)>) -> Workspace {
    let workspace = Workspace::temporary().unwrap();
    let mut planted = 0;
    for (name, text) in RTL {
        let text = fault.map_or(text.into(), |(right, wrong)| {
            planted += text.matches(right).count();
            text.replace(right, wrong)
        });
        workspace.write(name, text).unwrap();
    }
    assert_eq!(planted, usize::from(fault.is_some()), "{fault:?}");
    for (name, text) in formal!("referee.v", "referee_invariant.vh", "referee_ram.v", "referee.ys")
    {
        workspace.write(name, text).unwrap();
    }
    workspace
}

/// Whether Yosys runs `commands` on the prepared design. It fails only for a failed proof.
fn yosys(workspace: &Workspace, parameters: &str, commands: &str) -> bool {
    let settings = parameters.split(' ').map(|it| format!(" -set {}", it.replace('=', " ")));
    let script = format!(
        "read_verilog -defer referee.v; chparam{} $abstract\\referee_properties; \
         script referee.ys; {commands}",
        String::from_iter(settings)
    );
    let yosys = Tool::YOSYS.find().unwrap();
    let run = workspace.job(&yosys, &["-q", "-p", &script], "yosys.log").finish().unwrap();
    run.inspect_err(|run| assert!(run.said.contains("proof did fail"), "{}", run.said)).is_ok()
}

/// By induction over one clock, so for runs of any length.
fn is_proved(workspace: &Workspace, parameters: &str) -> bool {
    let goals = String::from_iter(PROPERTIES.map(|property| format!(" -prove {property} 1")));
    let proof =
        format!("sat -verify -tempinduct -maxsteps 1 -set assumed 1 -prove invariant 1{goals}");
    yosys(workspace, parameters, &proof)
}

/// Writes `run.aig`, with these outputs and then `assumed`.
fn write_circuit(workspace: &Workspace, parameters: &str, outputs: &str) {
    let commands = format!(
        "delete -output o:* o:{outputs} o:assumed %u %d; opt_clean; dffunmap; aigmap; techmap; \
         setundef -zero; aigmap; write_aiger -zinit run.aig"
    );
    assert!(yosys(workspace, parameters, &commands));
}

/// Whether a run from power-up keeps the assumptions and raises the output that `choice` leaves.
fn is_reached(workspace: &Workspace, choice: &str) -> bool {
    let (program, limit) = (Tool::YOSYS_ABC.find().unwrap(), Duration::from_secs(3600));
    let abc = Abc { program: &program, workspace, deadline: Instant::now() + limit };
    let status = abc.status("abc", &format!("read run.aig; {choice}; bmc3 -F 60"), limit);
    matches!(status.unwrap(), Status::Satisfiable(_))
}

#[test]
#[ignore = "needs Yosys"]
fn the_referee_is_proved() {
    let workspace = sources(None);
    for (bits, heaps) in [(1, 1), (5, 7), (8, 16), (16, 256)] {
        // Any two of these four settings meet in all of their combinations.
        for [passes, wary, misere, buttons] in
            [[1, 0, 0, 1], [1, 1, 1, 0], [2, 0, 1, 1], [2, 1, 0, 1], [2, 0, 0, 0]]
        {
            let parameters = format!(
                "B={bits} N={heaps} PASSES={passes} WARY={wary} MISERE={misere} BUTTONS={buttons}"
            );
            assert!(is_proved(&workspace, &parameters), "{parameters}");
        }
    }
}

#[test]
#[ignore = "needs Yosys"]
fn every_cover_is_reached() {
    let workspace = sources(None);
    // The last cover is a forfeit, which a core that keeps the rules never earns.
    for (parameters, covers) in [("WARY=1", COVERS), ("PASSES=2 MISERE=1", COVERS - 1)] {
        write_circuit(&workspace, parameters, "saw_*");
        for cover in 0..covers {
            let choice = format!("constr -N 1; fold -c; cone -s -O {cover}");
            assert!(is_reached(&workspace, &choice), "{parameters}: cover {cover}");
        }
    }
}

#[test]
#[ignore = "needs Yosys"]
fn each_planted_fault_fails_the_proof_and_has_a_counterexample() {
    for (property, parameters, right, wrong) in [
        (
            "stream_ok",
            "PASSES=2",
            "tok_row = state == ROWS && fetched",
            "tok_row = state == ROWS && !fetched",
        ),
        ("stream_ok", "N=2", "state == APPLY && legal))", "state == APPLY && !legal))"),
        ("moves_ok", "N=2", "amount != 0 && !rest[B]", "!rest[B]"),
        ("moves_ok", "N=3", "number} >= N[", "number} > N["),
        ("moves_ok", "WARY=1 N=3", "WARY != 0 && move_astray", "1'b0"),
        ("position_ok", "N=2", "heaps[{DRAFT, draft_count", "heaps[{LIVE, draft_count"),
        ("position_ok", "N=2", "scan} >= draft_count", "scan} > draft_count"),
        ("reply_ok", "N=2", "granted ? marked :", "granted ? size :"),
        (
            "winner_ok",
            "MISERE=1",
            "machine_moved <= reply == MOVED",
            "machine_moved <= reply != MOVED",
        ),
        ("winner_ok", "WARY=1", "WARY != 0 ? has_stones : move_found", "move_found"),
        ("answered_ok", "N=2", "&& idle && !key_valid", "&& !key_valid"),
        ("answered_ok", "LATENCY=1", "default: finish(request);", "default: ;"),
    ] {
        let workspace = sources(Some((right, wrong)));
        assert!(!is_proved(&workspace, parameters), "{wrong}");
        write_circuit(&workspace, parameters, property);
        assert!(is_reached(&workspace, "strash -i; constr -N 1; fold"), "{property}: {wrong}");
    }
}
