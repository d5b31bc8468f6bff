//! The product as its users meet it. One binary, so that no core waits for a file's slowest test.

#![cfg(feature = "cli")]
#![cfg_attr(not(unix), allow(dead_code, reason = "some helpers serve only the tests for Unix"))]

#[cfg(unix)]
mod bitstream;
#[cfg(unix)]
mod board;
#[cfg(unix)]
mod build_folder;
mod bundle;
mod bus;
mod class;
mod cli;
mod common;
mod cosim;
mod docs;
#[cfg(unix)]
mod families;
mod kinds;
mod lean;
mod marking;
mod own_games;
mod own_modules;
#[cfg(unix)]
mod play;
mod ports;
mod power_up;
mod prove;
mod sim;
mod starter;
mod threshold;
#[cfg(target_os = "linux")]
mod tools;
mod verdicts;
mod verilog;
mod written_files;
