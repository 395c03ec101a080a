//! The `ludolog` command.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use ludolog::{Engine, Error, Limits};

/// A small, fast Prolog for game search.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Prolog files to load
    files: Vec<PathBuf>,
    /// Run GOAL after loading; may be given several times
    #[arg(short = 'g', value_name = "GOAL", allow_hyphen_values = true)]
    goals: Vec<String>,
    /// Run GOAL instead of the toplevel
    #[arg(short = 't', value_name = "GOAL")]
    toplevel: Option<String>,
    /// Print no banner
    #[arg(short, long)]
    quiet: bool,
    /// The size of the stacks, such as 512m or 2g
    #[arg(long, value_name = "SIZE", value_parser = size)]
    stack_limit: Option<usize>,
    /// Compile nothing to native code
    #[arg(long)]
    no_jit: bool,
    /// Remember no results of pure predicates
    #[arg(long)]
    no_memo: bool,
    /// Let the program read the folders of its files, and reach nothing else
    #[arg(long)]
    sandbox: bool,
    /// Stop each load and each goal after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Stop the program when it holds this much memory, such as 256m
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<usize>,
}

fn size(text: &str) -> Result<usize, &'static str> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let power = ["", "k", "m", "g"].iter().position(|unit| text[digits.len()..].eq_ignore_ascii_case(unit));
    let bytes = power.and_then(|power| digits.parse::<usize>().ok()?.checked_mul(1 << (10 * power)));
    bytes.ok_or("expected a number of bytes, or one that ends with k, m or g")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("expected seconds")
}

fn engine(arguments: &Arguments) -> Engine {
    let mut limits = Limits::new();
    limits = arguments.time_limit.map_or(limits, |time| limits.time(time));
    limits = arguments.memory_limit.map_or(limits, |bytes| limits.memory(bytes));
    let mut builder = Engine::builder()
        .input(io::stdin())
        .output(io::stdout())
        .error_output(io::stderr())
        .terminal(io::stdin().is_terminal(), io::stdout().is_terminal())
        .jit(!arguments.no_jit)
        .memo(!arguments.no_memo)
        .limits(limits)
        .on_diagnostic(|diagnostic| eprintln!("{diagnostic}"));
    if let Some(bytes) = arguments.stack_limit {
        builder = builder.stack_limit(bytes);
    }
    if !arguments.sandbox {
        return builder.allow_everything().build();
    }
    let folders =
        arguments.files.iter().filter_map(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()));
    folders.fold(builder, ludolog::Builder::allow_reading).build()
}

/// Gives the exit status.
fn run(prolog: &mut Engine, arguments: &Arguments) -> ludolog::Result<u8> {
    for file in &arguments.files {
        prolog.consult_file(file)?;
    }
    for goal in &arguments.goals {
        if !prolog.query(goal)?.holds()? {
            eprintln!("warning: the goal failed: {goal}");
            return Ok(1);
        }
    }
    let main = "current_prolog_flag(main_goal, Main)";
    let last = match &arguments.toplevel {
        _ if prolog.query(main)?.holds()? => format!("{main}, Main"),
        Some(goal) if goal != "halt" => goal.clone(),
        _ => return Ok(0),
    };
    Ok((!prolog.query(&last)?.holds()?).into())
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match run(&mut engine(&arguments), &arguments) {
        Ok(status) => status.into(),
        Err(Error::Halt(status)) => (status as u8).into(),
        Err(error) => {
            eprintln!("error: {error}");
            2.into()
        }
    }
}
