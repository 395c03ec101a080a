//! What the tests share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ludolog::{Answer, Engine, Term};

/// A stream whose text can be read while an engine holds a clone of it.
#[derive(Clone, Default)]
pub struct Captured(Arc<Mutex<Vec<u8>>>);

impl Captured {
    /// What was written since the last call.
    pub fn take(&self) -> String {
        String::from_utf8(std::mem::take(&mut self.0.lock().unwrap())).unwrap()
    }
}

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The files of a folder of the project that have this extension, in order.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    assert!(!paths.is_empty(), "{folder} has no .{extension} file");
    paths
}

/// An engine that has loaded this program without a complaint.
pub fn engine_with(program: &str) -> Engine {
    let mut prolog = Engine::new();
    let diagnostics = prolog.consult_str(program).unwrap();
    assert!(diagnostics.is_empty(), "{diagnostics:?}");
    prolog
}

/// The value of `X` in each answer, as `writeq/1` writes it.
pub fn answers(prolog: &mut Engine, goal: &str) -> Vec<String> {
    let answers = prolog.query(goal).unwrap().into_iter();
    let value = |answer: ludolog::Result<Answer>| answer?.get::<Term>("X");
    answers
        .map(|answer| value(answer).unwrap_or_else(|error| panic!("{goal}: {error}")).to_string())
        .collect()
}
