//! Runs the plunit files of `tests/prolog`, each in an engine of its own. `PLUNIT=lists` picks one.

use ludolog::Engine;

use crate::support::{Captured, files};

fn run_all(is_optimised: bool) {
    let only = std::env::var_os("PLUNIT");
    let mut failures = String::new();
    for path in files("tests/prolog", "pl") {
        if only.as_deref().is_some_and(|only| path.file_stem() != Some(only)) {
            continue;
        }
        let report = Captured::default();
        let builder = Engine::builder().allow_everything().error_output(report.clone());
        let mut prolog = builder.jit(is_optimised).memo(is_optimised).build();
        let diagnostics = prolog.consult_file(&path).unwrap();
        let outcome = prolog.query("run_tests").unwrap().holds();
        let report = report.take();
        if !matches!(outcome, Ok(true)) || !diagnostics.is_empty() || report.contains("Warning: ") {
            failures.extend(diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")));
            failures += &format!("{report}{}: {outcome:?}\n", path.display());
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}

#[test]
fn with_default_settings() {
    run_all(true);
}

#[test]
fn in_the_interpreter_alone() {
    run_all(false);
}
