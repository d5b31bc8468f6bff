use super::Programmer::*;
use super::*;

#[test]
fn a_programmers_output_is_read_as_its_source_means_it() {
    let failed = |line: &str| &*format!("failed ({line})").leak();
    let (started, written) = ("wrote it, and that the FPGA started.", "says that it wrote it.");
    let (not_started, unclear) = ("the FPGA did not start", "ended without saying");
    let iceprog = "init..\ncdone: high\nreset..\ncdone: low\nprogramming..\nVERIFY OK\n";
    let icesprog = "write flash (104090 (0x1969a) Bytes)\r\nwrite 0x00000000\r\n";
    let loader = "Parse file DONE\nErasing: [====] 100.00%\nDone\n";
    let register = "displayReadReg 00004425\n\tCRC Error\n\tID Verify Failed\n";
    for (programmer, start, end, account) in [
        (Iceprog, iceprog, "cdone: high\nBye.\n", started),
        (Iceprog, iceprog, "cdone: low\nBye.\n", not_started),
        (Iceprog, "init..\ncdone: high\nreading..\n", "cdone: high\nBye.\n", unclear),
        (Iceprog, "Simple programming tool\n", "Usage: iceprog [-b|-n|-c] <input file>", "usage"),
        (Iceprog, "", "", unclear),
        (Icesprog, icesprog, "done\n", written),
        (
            Icesprog,
            icesprog,
            " icelink_ram_write 0x0 failed.\ndone\n",
            failed("icelink_ram_write 0x0 failed."),
        ),
        (Icesprog, "", "iCELink open fail!\n", failed("iCELink open fail!")),
        (Icesprog, "probe chip\n", "done\n", unclear),
        (OpenFpgaLoader, loader, "Wait for CDONE DONE\n", started),
        (OpenFpgaLoader, loader, "Wait for CDONE FAIL\n", not_started),
        (OpenFpgaLoader, loader, "Fail\nWait for CDONE DONE\n", failed("Fail")),
        (OpenFpgaLoader, "", "Parse file FAIL\n", failed("Parse file FAIL")),
        (OpenFpgaLoader, "Loading: [====] 100.00%\n", "Disable configuration: DONE\n", written),
        (OpenFpgaLoader, "Load SRAM: [====] 100.00%\n", "CRC check: Success\n", written),
        (OpenFpgaLoader, "Flash SRAM: 100.00%\n", "CRC check : FAIL", failed("CRC check : FAIL")),
        (OpenFpgaLoader, register, "Writing: [====] 100.00%\nDone\n", written),
        (OpenFpgaLoader, register, "Error: no flash\n", failed("Error: no flash")),
        (
            OpenFpgaLoader,
            "POR should be set, aborting\n",
            "",
            failed("POR should be set, aborting"),
        ),
        (OpenFpgaLoader, "Erasing: [====] 100.00%\n", "Writing: [== ] 50.00%", unclear),
        (DfuUtil, "status(0) = No error condition is present\n", "Download done.\n", written),
        (DfuUtil, "", "Error during download\n", failed("Error during download")),
        (Tinyprog, "    Programming at addr 028000\n", "    Success!\n", written),
        (Tinyprog, "    Programming at addr 028000\n", "    Failure!\n", failed("Failure!")),
    ] {
        let said = reported(programmer, &format!("{start}{end}"), "it");
        assert_eq!(said.is_ok(), [started, written, unclear].contains(&account), "{end}");
        assert!(said.unwrap_or_else(|error| error.to_string()).contains(account), "{end}");
    }
}
