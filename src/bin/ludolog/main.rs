//! The `ludolog` command.

mod editor;
mod prompt;
mod screen;

use std::io::{self, IsTerminal, Write};
use std::path::{self, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::Parser;
use ludolog::{Builder, Diagnostic, Engine, Error, Limits, Severity, Term, Toplevel};

use screen::Screen;

const GAMES: [&str; 8] =
    ["allumettes", "chomp", "hex", "morpion", "nim", "nim12", "puissance4", "soustractif"];

static HAS_REPORTED_ERROR: AtomicBool = AtomicBool::new(false);

/// A small, fast Prolog for game search.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Prolog files to load, then arguments for the program
    files: Vec<PathBuf>,
    /// Load FILE before the others
    #[arg(short = 's', short_aliases = ['l', 'f'], value_name = "FILE")]
    scripts: Vec<PathBuf>,
    /// Run GOAL after loading; may be given several times
    #[arg(short = 'g', value_name = "GOAL", allow_hyphen_values = true)]
    goals: Vec<String>,
    /// Run GOAL instead of the toplevel
    #[arg(short = 't', value_name = "GOAL")]
    toplevel: Option<String>,
    /// Print no banner
    #[arg(short, long)]
    quiet: bool,
    /// With `status`, end with status 1 if any error was reported
    #[arg(long, value_name = "ACTION", value_parser = ["print", "status"], default_value = "print")]
    on_error: String,
    /// Does nothing, since arithmetic is always compiled
    #[arg(short = 'O', hide = true)]
    _optimise: bool,
    /// Report what is wrong in the files without running them
    #[arg(long, requires = "files", conflicts_with_all = ["goals", "toplevel", "play"])]
    check: bool,
    /// Play a game against the machine
    #[arg(long, value_name = "GAME", value_parser = GAMES, conflicts_with = "toplevel")]
    play: Option<String>,
    /// The size of the stacks, such as 512m [default: 1g]
    #[arg(long, alias = "stack_limit", value_name = "SIZE", value_parser = size)]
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
    /// What the program finds in the flag `argv`
    #[arg(last = true, value_name = "ARGUMENTS")]
    argv: Vec<String>,
}

impl Arguments {
    /// Leaves in `files` all that is to be loaded, and in `argv` all that is for the program.
    fn sorted_out(mut self) -> Arguments {
        let first = self.files.first().and_then(|file| file.extension());
        let is_program = |file: &&PathBuf| {
            self.check || file.extension().is_some_and(|it| it == "pl" || Some(it) == first)
        };
        let programs = 1 + self.files.iter().skip(1).take_while(is_program).count();
        let words = self.files.split_off(programs.min(self.files.len()));
        self.argv.splice(..0, words.iter().map(|word| word.display().to_string()));
        // `-f none` asks SWI-Prolog to load no personal file.
        self.files.splice(..0, self.scripts.drain(..).filter(|file| file != "none"));
        self
    }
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

fn report(diagnostic: &Diagnostic, mut stream: impl Write) {
    HAS_REPORTED_ERROR.fetch_or(diagnostic.severity == Severity::Error, Ordering::Relaxed);
    // There is nowhere left to say that the standard error is closed.
    let _ =
        stream.write_all(format!("{}\n\n", diagnostic.render(console::colors_enabled_stderr())).as_bytes());
}

/// `screen` is there when a person both types and watches.
fn engine(arguments: &Arguments, screen: Option<&Screen>) -> Engine {
    let mut limits = Limits::new();
    limits = arguments.time_limit.map_or(limits, |time| limits.time(time));
    limits = arguments.memory_limit.map_or(limits, |bytes| limits.memory(bytes));
    let mut builder = Engine::builder()
        .terminal(io::stdin().is_terminal(), io::stdout().is_terminal())
        .jit(!arguments.no_jit)
        .memo(!arguments.no_memo)
        .limits(limits);
    builder = match screen.cloned() {
        Some(screen) => builder
            .input(screen.input())
            .output(screen.output(io::stdout()))
            .error_output(screen.output(io::stderr()))
            .on_diagnostic(move |diagnostic| report(&diagnostic, screen.output(io::stderr()))),
        None => builder
            .input(io::stdin())
            .output(io::stdout())
            .error_output(io::stderr())
            .on_diagnostic(|diagnostic| report(&diagnostic, io::stderr())),
    };
    if let Some(bytes) = arguments.stack_limit {
        builder = builder.stack_limit(bytes);
    }
    if !arguments.sandbox {
        return builder.allow_everything().build();
    }
    let folders =
        arguments.files.iter().filter_map(|file| Some(path::absolute(file).ok()?.parent()?.to_owned()));
    folders.fold(builder, Builder::allow_reading).build()
}

/// Why the command ends early. The user has been told.
struct Exit(u8);

impl From<Error> for Exit {
    fn from(error: Error) -> Exit {
        Exit(match error {
            Error::Halt(status) => status as u8,
            Error::Interrupted => prompt::INTERRUPTED,
            Error::Exception { term, .. } if term == Term::atom("$aborted") => 1,
            _ => 2,
        })
    }
}

/// For an error that the toplevel has not reported.
fn complain(error: Error) -> Exit {
    if matches!(error, Error::Halt(_) | Error::Interrupted) {
        return error.into();
    }
    report(&Diagnostic::error(error.to_string()), io::stderr());
    Exit(if matches!(error, Error::Limit(_)) { 2 } else { 1 })
}

fn prove(toplevel: &mut Toplevel, goal: &str) -> Result<(), Exit> {
    toplevel.prove(goal)?.ok_or(Exit(1))
}

fn run(toplevel: &mut Toplevel, arguments: &Arguments, screen: Option<Screen>) -> Result<(), Exit> {
    if arguments.check {
        return toplevel.check(&arguments.files).map_err(complain);
    }
    if let Some(screen) = screen.clone() {
        screen.interrupt_with(toplevel.engine().interrupter());
        toplevel.on_key(move || screen.key());
    }
    if !arguments.argv.is_empty() {
        let words = Term::list(arguments.argv.iter().map(Term::atom));
        let setting = toplevel.engine().query("set_prolog_flag(argv, Words)");
        setting.and_then(|query| query.bind("Words", words).holds()).map_err(complain)?;
    }
    for file in &arguments.files {
        toplevel.engine().consult_file(file).map_err(complain)?;
    }
    arguments.goals.iter().try_for_each(|goal| prove(toplevel, goal))?;
    if let Some(game) = &arguments.play {
        return prove(toplevel, &format!("use_module(library(games/{game})), play"));
    }
    if toplevel.has_main() {
        return prove(toplevel, "current_prolog_flag(main_goal, Main), Main");
    }
    match (arguments.toplevel.as_deref(), screen) {
        (None | Some("prolog"), Some(screen)) => {
            if !arguments.quiet {
                let version = env!("CARGO_PKG_VERSION");
                let _ = writeln!(
                    io::stderr(),
                    "ludolog {version}. Type `help.` to start, and `halt.` to leave.\n"
                );
            }
            prompt::converse(toplevel, &screen).map_err(complain)
        }
        (None | Some("prolog"), None) => prompt::transcribe(toplevel).map_err(complain),
        (Some(goal), _) => prove(toplevel, goal),
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse().sorted_out();
    let screen = (io::stdin().is_terminal() && io::stdout().is_terminal()).then(Screen::default);
    let mut toplevel = Toplevel::new(engine(&arguments, screen.as_ref()));
    let Exit(status) = run(&mut toplevel, &arguments, screen).err().unwrap_or(Exit(0));
    let errors_count = arguments.check || arguments.on_error == "status";
    let status = status.max((errors_count && HAS_REPORTED_ERROR.load(Ordering::Relaxed)).into());
    toplevel.finish().map_or_else(|error| complain(error).0, |()| status).into()
}
