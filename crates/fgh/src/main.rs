//! The `fgh` command. It reads, calls the libraries and prints; it holds no algorithm.
//!
//! A module uses only those above it in this list.
//!
//! | Module | Holds |
//! | --- | --- |
//! | `status` | the exit codes |
//! | `io` | input, output, progress, signals, memory, shell commands, and batches that keep their order |
//! | `options` | the groups of options that commands share |
//! | `json`, `report` | the fields and the words that their results share |
//! | `units` | the lines that go to workers and come back |
//! | `picture` | `--svg` |
//! | `commands` | one module for each subcommand |

mod commands;
mod io;
mod json;
mod options;
mod picture;
mod report;
mod status;
mod units;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{blocks, graph, grid, judge, puzzle, rotation, tables, tiles, work};
use crate::io::{console, interrupt, memory};
use crate::status::Status;

/// Provably shortest solutions to puzzles, maps and networks.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  fgh tiles solve '8 6 7/2 5 4/3 0 1'
  fgh puzzle solve 3x3x3 \"R U R' U R U2 R'\"
  fgh graph paths roads.csv --from Aix --to Gap -k 3
  fgh grid path maze.txt --svg maze.svg

Exit codes: 0 answered, 1 no solution, 2 bad input, 3 stopped by a limit, 130 interrupted,
143 terminated.";

#[derive(Subcommand)]
enum Command {
    /// Sliding-tile puzzles, from 2 by 2 to 100 by 100
    #[command(subcommand, after_help = "Example:\n  fgh tiles solve '8 6 7/2 5 4/3 0 1'")]
    Tiles(tiles::Command),
    /// Rubik's cube, and any twisty puzzle from its file
    #[command(subcommand, after_help = "Example:\n  fgh puzzle solve 3x3x3 \"R U R' U R U2 R'\"")]
    Puzzle(puzzle::Command),
    /// The stored tables of sliding tiles and twisty puzzles
    #[command(subcommand, after_help = "Example:\n  fgh tables build --size 4x4")]
    Tables(tables::Command),
    /// Search the units that 'tiles solve --workers' sends, from standard input
    Work(work::Command),
    /// The k shortest routes and the distances in a network
    #[command(
        subcommand,
        after_help = "Example:\n  fgh graph paths roads.csv --from Aix --to Gap -k 3"
    )]
    Graph(Box<graph::Command>),
    /// Shortest paths in mazes and on game maps
    #[command(subcommand, after_help = "Example:\n  fgh grid path maze.txt --svg maze.svg")]
    Grid(grid::Command),
    /// The Rotation Game
    Rotation(rotation::Command),
    /// Rush Hour and Unblock Me
    Blocks(blocks::Command),
    /// Answer in an online judge's exact format, from standard input
    Judge(judge::Command),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  fgh completions bash > ~/.local/share/bash-completion/completions/fgh"
    )]
    Completions { shell: clap_complete::Shell },
}

fn main() {
    memory::share_arena_if_limited();
    let command = Cli::parse().command;
    interrupt::listen();
    let result = run(command);
    let status = interrupt::status().unwrap_or_else(|| status_of(result));
    console::exit(status)
}

/// Reports an error, if it is one to report.
fn status_of(result: Result<Status>) -> Status {
    match result {
        Ok(status) => status,
        // The reader has all that it wants, as in `fgh ... | head`.
        Err(error) if console::is_closed_pipe(&error) => Status::Answered,
        // This is reported on the way out.
        Err(_) if console::has_failed() => Status::Invalid,
        Err(error) => {
            console::note(format_args!("error: {error:#}"));
            Status::Invalid
        }
    }
}

fn run(command: Command) -> Result<Status> {
    let status = match command {
        Command::Tiles(command) => command.run(),
        Command::Puzzle(command) => command.run(),
        Command::Tables(command) => command.run(),
        Command::Work(command) => command.run(),
        Command::Graph(command) => command.run(),
        Command::Grid(command) => command.run(),
        Command::Rotation(command) => command.run(),
        Command::Blocks(command) => command.run(),
        Command::Judge(command) => command.run(),
        Command::Completions { shell } => print_completions(shell),
    }?;
    // Results that cannot be written, as on a full disk, are a failure too.
    console::flush()?;
    Ok(status)
}

fn print_completions(shell: clap_complete::Shell) -> Result<Status> {
    // The generator panics if a write fails, so it does not get standard output itself.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "fgh", &mut script);
    console::print(script)?;
    Ok(Status::Answered)
}
