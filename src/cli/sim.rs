//! `sim`.

use super::flags::{self, CoreFlags};
use super::report;
use crate::core::Core;
use crate::error::{Error, Result};
use crate::game::position_file::PositionFile;
use crate::game::positions::{Limits, parse_position};
use crate::nim::{Kind, Output, Token};
use crate::spec::Spec;
use crate::support::files;
use crate::trace::{Waves, state};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use std::{iter, result};

/// The limit on registers × clocks, since a trace is held in memory.
const MOST_TRACED_VALUES: usize = 1 << 22;

/// Run the circuit, and show its registers and outputs on each clock
#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("stimulus").required(true)),
    after_help = "\
Examples:
  nimhdl sim --B 3 --N 3 --tokens \"reset 3 4 6 sep\"
  nimhdl sim --variant replay --B 3 --N 3 --position 3,4,6 --vcd game.vcd
  nimhdl sim --file positions.csv --json"
)]
pub struct Sim {
    /// One token per clock: a number for a row, sep, reset, idle or idle:<data>
    #[arg(long, group = "stimulus", allow_hyphen_values = true)]
    tokens: Option<String>,
    /// The heaps of one position; those left out are empty
    #[arg(long, group = "stimulus", value_name = "HEAPS", allow_hyphen_values = true)]
    position: Option<String>,
    /// One position per line, each answered with its sum and move; - is standard input
    #[arg(long, group = "stimulus")]
    file: Option<PathBuf>,
    /// Play every number in the file, even those that look like row numbers or counts
    #[arg(long, requires = "file")]
    all_heaps: bool,
    /// Also write the waves, for GTKWave
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    core: CoreFlags,
}

impl Sim {
    pub fn run(self) -> Result<()> {
        let spec = self.core.spec()?;
        files::check_apart(&self.vcd, self.file.as_slice())?;
        let tokens = match (&self.tokens, &self.position, &self.file) {
            (Some(text), ..) => flags::tokens(text, &spec)?,
            (_, Some(text), _) => {
                let position = parse_position(text, Limits::of(&spec))?;
                spec.opening().into_iter().chain(spec.tokens_for(&position)).collect()
            }
            (.., Some(file)) => return self.answer_file(&spec, file),
            _ => unreachable!("clap requires one of the three"),
        };
        self.trace(&Core::new(&spec), &drained(&spec, tokens))
    }

    fn trace(&self, core: &Core, tokens: &[Token]) -> Result<()> {
        check_trace_length(core, tokens.len())?;
        self.write_waves(core, tokens)?;
        let (spec, mut simulation) = (core.spec(), core.simulator());
        let names = state::grouped(&simulation).into_iter().map(|(name, _)| name);
        let heading = ["clock", "token"].into_iter().chain(names).chain(["output"]);
        let (mut rows, mut steps) = (vec![Vec::from_iter(heading.map(String::from))], Vec::new());
        for (clock, &token) in tokens.iter().enumerate() {
            let output = simulation.step(token)?;
            let state = state::grouped(&simulation).into_iter();
            if self.json {
                let state: Map<_, _> =
                    state.map(|(name, value)| (name.into(), json!(value))).collect();
                let output = output_json(spec, &output);
                steps.push(json!({"token": token.to_string(), "state": state, "output": output}));
            } else {
                let mut row = vec![clock.to_string(), token.to_string()];
                row.extend(state.map(|(_, value)| value.to_string()));
                row.push(state::outputs(&output));
                rows.push(row);
            }
        }
        match self.json {
            true => report::json(&json!({"name": spec.name(), "steps": steps})),
            false => report::table(&rows),
        }
    }

    fn answer_file(&self, spec: &Spec, path: &Path) -> Result<()> {
        let source = if path == "-" { "standard input".into() } else { path.to_string_lossy() };
        let text = files::read_text(path)?;
        let file = &PositionFile::parse(&source, &text, Limits::of(spec), self.all_heaps)?;
        for line in file.text_lines() {
            report::note(format_args!("note: line {line} is taken for a title or for headings"));
        }
        let core = &Core::new(spec);
        if self.vcd.is_some() {
            let rows: usize = file.positions().map(|position| spec.rows_for(&position) + 1).sum();
            check_trace_length(core, spec.passes() * rows)?;
            let tokens = file.positions().flat_map(|it| Vec::from_iter(spec.tokens_for(&it)));
            let tokens = drained(spec, spec.opening().into_iter().chain(tokens).collect());
            self.write_waves(core, &tokens)?;
        }

        if self.json {
            return report::json(&AnsweredFile { name: spec.name(), decisions: (core, file) });
        }
        let heading = ["heaps", "output"].map(String::from);
        let widths = file.positions().map(|position| state::list(&position).len());
        let width = widths.fold(heading[0].len(), usize::max);
        let answers = core.answers(file.positions());
        let row =
            |(position, answer): (Vec<u64>, _)| [state::list(&position), state::outputs(&answer)];
        report::columns(&[width, 0], iter::once(heading).chain(answers.map(row)))
    }

    fn write_waves(&self, core: &Core, tokens: &[Token]) -> Result<()> {
        let Some(path) = &self.vcd else { return Ok(()) };
        let (spec, mut simulation) = (core.spec(), core.simulator());
        let interface = spec.interface();
        let ports = interface.outputs().map(|port| (port.name().into(), interface.width(port)));
        let registers = core.netlist().registers.iter().map(|r| (r.name.clone(), r.bits.len()));
        let mut waves = Waves::of_core(spec, ports.chain(registers));
        // A last idle clock shows the registers after the last token.
        for &token in tokens.iter().chain([&Token::IDLE]) {
            let before = Vec::from_iter(simulation.registers().map(|(_, value)| value));
            simulation.step(token)?;
            let ports = interface.outputs().map(|port| simulation.port(port));
            waves.token(token, ports.chain(before).map(Some));
        }
        super::waves::write(path, &waves.finish())
    }
}

#[derive(Serialize)]
struct AnsweredFile<'a> {
    name: String,
    #[serde(serialize_with = "answers")]
    decisions: (&'a Core, &'a PositionFile<'a>),
}

/// They are worked out as they are printed, so a long file takes no memory for them.
fn answers<S: Serializer>(
    &(core, file): &(&Core, &PositionFile),
    to: S,
) -> result::Result<S::Ok, S::Error> {
    to.collect_seq(core.answers(file.positions()).map(|(mut heaps, answer)| {
        heaps.resize(core.spec().rows_for(&heaps), 0);
        json!({"heaps": heaps, "sum": answer.sum, "move": answer.decision})
    }))
}

fn check_trace_length(core: &Core, clocks: usize) -> Result<()> {
    let most = MOST_TRACED_VALUES / core.netlist().registers.len();
    if clocks > most {
        return Err(Error::Input(format!(
            "a trace of this core holds at most {most} clocks, and this one has {clocks}: \
             for the answers alone, use --file without --vcd"
        )));
    }
    Ok(())
}

/// Adds the idle clocks that the last separator's result needs to leave the pipeline.
fn drained(spec: &Spec, mut tokens: Vec<Token>) -> Vec<Token> {
    if let Some(last) = tokens.iter().rposition(|token| token.kind == Kind::Sep) {
        tokens.resize(tokens.len().max(last + 1 + spec.latency()), Token::IDLE);
    }
    tokens
}

fn output_json(spec: &Spec, output: &Output) -> Option<Value> {
    let mut strobed = Map::new();
    if let Some(sum) = output.sum {
        strobed.insert("sum".into(), json!(sum));
        strobed.extend(spec.interface().has_diff.then(|| ("diff".into(), json!(output.diff))));
    }
    strobed.extend(output.decision.map(|decision| ("move".into(), json!(decision))));
    (!strobed.is_empty()).then(|| strobed.into())
}
