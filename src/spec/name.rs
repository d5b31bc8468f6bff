//! Names that every Verilog and SystemVerilog tool accepts.

use crate::error::{Error, Result};
use crate::interface::Port;

/// Verilator shortens longer names, and the module would no longer match its file.
const LONGEST: usize = 100;

/// The keywords of IEEE 1364-2005 and 1800-2017, and the words that Icarus and Verilator add.
const RESERVED: &str = "\
    accept_on alias always always_comb always_ff always_latch and assert assign assume automatic \
    before begin bind bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell \
    chandle checker class clocking cmos config const constraint context continue cover covergroup \
    coverpoint cross deassign default defparam design disable dist do edge else end endcase \
    endchecker endclass endclocking endconfig endfunction endgenerate endgroup endinterface \
    endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable \
    endtask enum event eventually expect export extends extern final first_match for force \
    foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff ifnone \
    ignore_bins illegal_bins implements implies import incdir include initial inout input inside \
    instance int integer interconnect interface intersect join join_any join_none large let \
    liblist library local localparam logic longint macromodule mailbox matches medium modport \
    module nand negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or \
    output package packed parameter pmos posedge primitive priority process program property \
    protected pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc \
    randcase randsequence rcmos real realtime ref reg reject_on release repeat restrict return \
    rnmos rpmos rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with \
    scalared semaphore sequence shortint shortreal showcancelled signed small soft solve specify \
    specparam static std string strong strong0 strong1 struct super supply0 supply1 \
    sync_accept_on sync_reject_on table tagged task this throughout time timeprecision timeunit \
    tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union unique unique0 \
    unsigned until until_with untyped use uwire var vectored virtual void wait wait_order wand \
    weak weak0 weak1 while wildcard wire with within wone wor wreal xnor xor";

fn refuse(name: &str, cause: &str) -> Result<()> {
    let name = name.escape_debug();
    Err(Error::Input(format!("the name `{name}` {cause}")))
}

pub fn is_keyword(name: &str) -> bool {
    RESERVED.split(' ').any(|word| word == name)
}

/// Passes only text that is safe in Verilog, in a tool's script and as a file name.
pub fn check_identifier(name: &str) -> Result<()> {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if !starts_well || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        let fix = "use ASCII letters, digits and _, and no digit first";
        refuse(name, &format!("is no Verilog identifier: {fix}"))
    } else if name.len() > LONGEST {
        refuse(name, &format!("is too long: use at most {LONGEST} characters"))
    } else if is_keyword(name) {
        refuse(name, "is a Verilog or SystemVerilog keyword: choose another")
    } else {
        Ok(())
    }
}

pub fn check_module_name(name: &str) -> Result<()> {
    if Port::ALL.iter().any(|port| port.name() == name) {
        refuse(name, "is one of the core's ports: choose another")
    } else if name.starts_with("SB_") || name.starts_with("ICESTORM_") {
        refuse(name, "could clash with an iCE40 primitive: choose another")
    } else {
        check_identifier(name)
    }
}
