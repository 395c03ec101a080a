//! Times our own programs beside `swipl -O` and `gplc`, where they are installed, and checks that the
//! answers agree.
//!
//! `cargo bench --bench peers` runs everything; a word after `--` keeps the rows whose name holds it.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

const RUNS: usize = 3;
const LUDOLOG: &str = env!("CARGO_BIN_EXE_ludolog");

/// Times `work/1`, and prints its answer. It goes by the wall clock, since SWI-Prolog's `runtime` leaves out
/// its collections.
const DRIVER: &str = "
wall_clock(Now) :- catch(statistics(walltime, [Now|_]), _, statistics(real_time, [Now|_])).
measure :- wall_clock(Start), work(Answer), !, wall_clock(End), Time is End-Start,
    nl, write('milliseconds '), write(Time), nl, write('answer '), writeq(Answer), nl,
    catch(print_status, _, true).
print_status :- open('/proc/self/status', read, In), repeat, get_char(In, Char),
    ( Char == end_of_file -> ! ; put_char(Char), fail ).
";

#[derive(Clone, Copy)]
enum System {
    Ludolog(&'static [&'static str]),
    Swipl,
    Gplc,
}

struct Run {
    milliseconds: f64,
    answer: String,
    /// Known on Linux alone.
    peak_megabytes: Option<f64>,
}

impl System {
    fn command(self, program: &str, folder: &Path) -> Option<Command> {
        let (source, executable) = (folder.join("work.pl"), folder.join("work"));
        let start = if let System::Gplc = self { ":- initialization((measure, halt))." } else { "" };
        std::fs::write(&source, format!("{program}\n{DRIVER}{start}\n")).expect("a scratch file");
        let (name, options) = match self {
            System::Ludolog(options) => (LUDOLOG, options),
            System::Swipl => ("swipl", &["-O"][..]),
            System::Gplc => {
                Command::new("gplc")
                    .arg("--no-top-level")
                    .arg("-o")
                    .args([&executable, &source])
                    .output()
                    .ok()?;
                let mut command = Command::new(executable);
                command
                    .envs(["GLOBALSZ", "LOCALSZ", "TRAILSZ"].map(|stack| (stack, "400000")))
                    .env("MAX_ATOM", "1000000");
                return Some(command);
            }
        };
        let mut command = Command::new(name);
        command.args(options).args(["-q", "-g", "measure", "-t", "halt"]).arg(source);
        Some(command)
    }

    /// The best of a few runs, unless the system is missing or gives no answer.
    fn run(self, program: &str) -> Option<Run> {
        let folder = tempfile::tempdir().expect("a scratch folder");
        let mut command = self.command(program, folder.path())?;
        let run = |_| {
            let output = String::from_utf8(command.stdin(Stdio::null()).output().ok()?.stdout).ok()?;
            let field = |name: &str| output.lines().find_map(|line| line.strip_prefix(name));
            let kilobytes =
                field("VmHWM:").and_then(|size| size.trim_end_matches("kB").trim().parse::<f64>().ok());
            Some(Run {
                milliseconds: field("milliseconds ")?.parse::<f64>().ok()?.max(1.0),
                answer: field("answer ")?.to_owned(),
                peak_megabytes: kilobytes.map(|size| size / 1024.0),
            })
        };
        (0..RUNS).map_while(run).min_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds))
    }
}

/// A table whose first column is compared with the best of the peers, which are the last.
struct Table {
    systems: Vec<(&'static str, System)>,
    ratios: Vec<f64>,
    agrees: bool,
}

impl Table {
    fn new(title: &str, systems: &[(&'static str, System)]) -> Table {
        let names: String = systems.iter().map(|(name, _)| format!("{name:>18}")).collect();
        println!("\n{title:24}{names}{:>10}", "ratio");
        Table { systems: systems.to_vec(), ratios: Vec::new(), agrees: true }
    }

    fn row(&mut self, name: &str, program: &str) {
        if std::env::args().skip(1).any(|word| !word.starts_with('-') && !name.contains(&word)) {
            return;
        }
        let runs: Vec<Option<Run>> = self.systems.iter().map(|(_, system)| system.run(program)).collect();
        let cell = |run: &Option<Run>| match run {
            Some(Run { milliseconds, peak_megabytes: Some(peak), .. }) => {
                format!("{milliseconds:>8} ms {peak:>3.0} MB")
            }
            Some(run) => format!("{:>15} ms", run.milliseconds),
            None => format!("{:>18}", "-"),
        };
        let peers =
            self.systems.iter().zip(&runs).filter(|((_, system), _)| !matches!(system, System::Ludolog(_)));
        let best = peers.filter_map(|(_, run)| Some(run.as_ref()?.milliseconds)).reduce(f64::min);
        let ratio = best.zip(runs[0].as_ref()).map(|(best, own)| best / own.milliseconds);
        let agrees =
            runs[0].as_ref().is_some_and(|own| runs.iter().flatten().all(|run| run.answer == own.answer));
        println!(
            "{name:24}{}{:>10}{}",
            runs.iter().map(cell).collect::<String>(),
            ratio.map_or(String::new(), |ratio| format!("{ratio:.1}x")),
            if agrees { "" } else { "  the answers differ" }
        );
        self.ratios.extend(ratio);
        self.agrees &= agrees;
    }

    fn finish(self) -> bool {
        if let Some(worst) = self.ratios.iter().copied().reduce(f64::min) {
            let mean =
                (self.ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / self.ratios.len() as f64).exp();
            println!("geometric mean {mean:.2}x, worst {worst:.2}x");
        }
        self.agrees
    }
}

const NO_MEMO: (&str, System) = ("memo off", System::Ludolog(&["--no-memo"]));
const SWIPL: (&str, System) = ("swipl -O", System::Swipl);

fn programs(benches: &Path) -> bool {
    let memo = ("memo on", System::Ludolog(&[]));
    let interpreter = ("interpreter", System::Ludolog(&["--no-memo", "--no-jit"]));
    let mut table = Table::new("Programs", &[NO_MEMO, memo, interpreter, SWIPL, ("gplc", System::Gplc)]);
    let entries = benches.join("programs").read_dir().expect("the programs' folder");
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    for path in paths {
        let text = std::fs::read_to_string(&path).expect("a program");
        table.row(
            &path.file_stem().unwrap_or_default().to_string_lossy(),
            &format!("{text}\nwork(A) :- answer(A)."),
        );
    }
    table.finish()
}

fn families(benches: &Path) -> bool {
    let text = std::fs::read_to_string(benches.join("families.pl")).expect("the families' jobs");
    let mut table = Table::new("Builtins", &[NO_MEMO, SWIPL]);
    for (name, _) in text.lines().filter_map(|line| line.strip_prefix("family(")?.split_once(',')) {
        let small = format!(
            "work(As) :- family({name}, N), M is N//100, findall(A, (between(1, 100, _), once(job({name}, M, A))), As)."
        );
        table.row(&format!("{name}, small"), &format!("{text}\n{small}"));
        table.row(
            &format!("{name}, large"),
            &format!("{text}\nwork(A) :- family({name}, N), job({name}, N, A)."),
        );
    }
    table.finish()
}

fn main() -> ExitCode {
    let benches = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches");
    if programs(&benches) & families(&benches) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
