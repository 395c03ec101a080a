//! Marks a folder of submissions, each in an engine of its own: `cargo run --example marker [FOLDER]`.
//!
//! The exercise asks for `factorial(+N, -F)`.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io, thread};

use ludolog::{Engine, Limits, Severity};

const CASES: [(u32, u64); 3] = [(0, 1), (5, 120), (20, 2_432_902_008_176_640_000)];

fn mark(file: &Path) -> ludolog::Result<String> {
    let limits = Limits::new().time(Duration::from_secs(1)).memory(32 << 20);
    let mut prolog = Engine::builder().limits(limits).build();
    let diagnostics = prolog.consult_file(file)?;
    if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        let line = error.location.as_ref().map_or(0, |location| location.line());
        return Ok(format!("does not load: line {line}: {}", error.message));
    }
    let (goal, mut passed) = (prolog.prepare("factorial(N, F)")?, 0);
    for (n, expected) in CASES {
        let answer = prolog.run(&goal).bind("N", n).first()?;
        passed += usize::from(answer.is_some_and(|answer| answer.get::<u64>("F").ok() == Some(expected)));
    }
    Ok(format!("{passed}/{}", CASES.len()))
}

fn main() -> io::Result<()> {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/submissions");
    let folder = env::args_os().nth(1).map_or(samples, PathBuf::from);
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    for batch in files.chunks(thread::available_parallelism()?.get()) {
        thread::scope(|scope| {
            let workers: Vec<_> = batch.iter().map(|file| scope.spawn(|| mark(file))).collect();
            for (file, worker) in batch.iter().zip(workers) {
                let verdict = worker.join().expect("an engine never panics");
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                println!("{name:<16}{}", verdict.unwrap_or_else(|error| error.to_string()));
            }
        });
    }
    Ok(())
}
