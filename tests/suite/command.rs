//! The `ludolog` command, run on pipes.

use std::fs;

use snapbox::cmd::{Command, OutputAssert};
use snapbox::{Data, IntoData};
use tempfile::TempDir;

use crate::support::files;

pub const LUDOLOG: &str = env!("CARGO_BIN_EXE_ludolog");

/// A folder whose `main.pl` has this text.
pub fn folder_with(program: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("main.pl"), program).unwrap();
    folder
}

fn run(program: &str, arguments: &[&str], input: &str) -> OutputAssert {
    let folder = folder_with(program);
    Command::new(LUDOLOG).current_dir(folder.path()).arg("main.pl").args(arguments).stdin(input).assert()
}

/// Each program of `tests/messages` has its messages beside it. `SNAPSHOTS=overwrite` rewrites them.
#[test]
fn messages() {
    for path in files("tests/messages", "pl") {
        let name = path.file_name().unwrap().to_str().unwrap();
        let mode: &[&str] = if name.starts_with("check") { &["--check"] } else { &["-t", "halt"] };
        let command = Command::new(LUDOLOG).current_dir(path.parent().unwrap()).args(mode).arg(name);
        command.assert().stdout_eq("").stderr_eq(Data::read_from(&path.with_extension("txt"), None).raw());
    }
}

#[test]
fn exit_codes() {
    for (goal, status) in
        [("true", 0), ("fail", 1), ("abort", 1), ("throw(up)", 2), ("unknown", 2), ("f(", 2), ("halt(7)", 7)]
    {
        run("", &["-g", goal, "-t", "halt"], "").code(status);
    }
    run("", &["-t", "fail"], "").code(1);
    run("broken(.", &["-g", "true"], "").code(0);
    run("broken(.", &["--on-error=status", "-g", "true"], "").code(1);
    run("", &["missing.pl"], "").code(1).stderr_eq("error: the file 'missing.pl' does not exist\n\n");
    run("", &["--stack-limit", "much"], "").code(2);
    run(":- initialization(main, main).\nmain :- print(ran).", &[], "print(read).").code(0).stdout_eq("ran");
}

#[test]
fn goals_run_in_order_until_one_fails() {
    run("", &["-g", "print(1)", "-g", "fail", "-g", "print(2)"], "")
        .stdout_eq("1")
        .stderr_eq("error: the goal failed\n  |\n1 | fail\n  | ^^^^\n\n");
}

#[test]
fn arguments_reach_the_program_as_text() {
    let program =
        ":- use_module(library(main)).\n:- initialization(main, main).\nmain(Words) :- print(Words).";
    run(program, &["--", "-g", "X), halt(3"], "").stdout_eq("['-g','X), halt(3']");
    run(program, &["7", "moves.pl"], "").stdout_eq("['7','moves.pl']");
}

#[test]
fn the_options_of_swipl_name_files_too() {
    let folder = folder_with("go :- print(ran).");
    for option in ["-s", "-l", "-f"] {
        let arguments = ["-O", "-f", "none", option, "main.pl", "-g", "go"];
        Command::new(LUDOLOG).current_dir(folder.path()).args(arguments).assert().success().stdout_eq("ran");
    }
}

#[test]
fn the_prompt_moves_between_folders() {
    run("", &["-g", "make_directory(inner), ls, cd(inner), pwd"], "")
        .stdout_eq("inner\nmain.pl\n[..]/inner/\n");
}

#[test]
fn open_files_are_written_out_at_the_end() {
    let folder = folder_with("");
    Command::new(LUDOLOG)
        .current_dir(folder.path())
        .args(["-g", "tell(log), print(kept), halt"])
        .assert()
        .success();
    assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap(), "kept");
}

#[test]
fn piped_input_gives_a_clean_transcript() {
    let input = "member(X, [1, 2, 3]). % a comment\n;\nread(Term).\nmy(\nterm).\n[user].\nfact(1).\nend_of_file.\nfact(N)";
    let output = "X = 1 ;\nX = 2 .\n\nTerm = my(term).\n\ntrue.\n\nN = 1.\n\n";
    run("", &[], input).success().stderr_eq("").stdout_eq(output);
}

#[test]
fn a_break_answers_queries_until_the_input_ends() {
    run("", &[], "X = 1, break.\nfail.\nend_of_file.\nbreak.\nhalt(3).\n")
        .code(3)
        .stdout_eq("false.\n\nX = 1.\n\n");
}

#[test]
fn typed_clauses_keep_their_source() {
    let input = "[user].\nfirst :- missing.\nend_of_file.\n[user].\nsecond(clause).\nend_of_file.\nfirst.\n";
    run("", &[], input).stderr_eq("error: unknown procedure missing/0\n...\n1 | first :- missing.\n...");
}

#[test]
fn the_toplevel_goes_on_after_runaway_recursion() {
    run("loop :- loop, nl.", &["--stack-limit", "4m"], "loop.\nX = alive.\n")
        .stderr_eq("error: stack overflow: the limit of 4 MiB is reached\n...")
        .stdout_eq("X = alive.\n\n");
}

#[test]
fn limits_cannot_be_caught() {
    let program =
        "spin :- catch((repeat, fail), _, true).\nhoard :- catch((repeat, assertz(kept), fail), _, true).";
    run(program, &["--time-limit", "0.05", "-g", "spin"], "")
        .code(2)
        .stderr_eq("error: the time limit is reached\n\n");
    run(program, &["--memory-limit", "8m", "-g", "hoard"], "")
        .code(2)
        .stderr_eq("error: the memory limit is reached\n\n");
}

#[test]
fn the_sandbox_reads_only() {
    let folder = folder_with("fact(1).");
    let sandboxed =
        |goal| Command::new(LUDOLOG).current_dir(folder.path()).args(["--sandbox", "main.pl", "-g", goal]);
    sandboxed("see('main.pl'), read(fact(1))").assert().success();
    sandboxed("tell(log)").assert().code(2);
    assert!(!folder.path().join("log").exists());
}

#[test]
fn check_fails_on_errors_alone() {
    run("first([Head|Tail], Head).\n:- print(ran), halt(3).", &["--check"], "").code(0).stdout_eq("");
    run("main :- missing.", &["--check"], "").code(1);
}

#[test]
fn the_games_pass_the_check() {
    for game in files("prolog/games", "pl") {
        Command::new(LUDOLOG).arg("--check").arg(game).assert().success().stderr_eq("");
    }
}

#[test]
fn the_searches_of_a_game_can_be_compared() {
    for game in ["carres", "hex", "rubik"] {
        let goal = format!("use_module(library(games/{game})), comparaison");
        run("", &["-g", &goal], "").success().stdout_eq("...\nThe answers agree.\n");
    }
}

#[test]
fn every_game_can_be_played_to_its_end() {
    for game in ["allumettes", "chomp", "morpion", "nim", "nim12", "soustractif"] {
        let input = "nonsense\nhint\nundo\n".to_owned() + &"swap\n".repeat(30);
        let played =
            Command::new(LUDOLOG).args(["--play", game]).stdin(input).assert().success().stderr_eq("");
        let output = String::from_utf8_lossy(&played.get_output().stdout).into_owned();
        assert!(output.contains("That is not a legal move") && output.contains("I would play"), "{output}");
        assert!(
            ["I win.\n", "You win!\n", "It is a draw.\n"].iter().any(|end| output.ends_with(end)),
            "{output}"
        );
    }
}

#[test]
fn moves_can_be_taken_back() {
    for (game, first_move) in [("puissance4", "4"), ("hex", "c3")] {
        let played = Command::new(LUDOLOG)
            .args(["--play", game])
            .stdin(format!("{first_move}\nundo\nquit\n"))
            .assert();
        let output = String::from_utf8_lossy(&played.success().get_output().stdout).into_owned();
        let turns: Vec<&str> = output.split("Your move: ").collect();
        assert!(turns[1].contains("I play") && turns[0].ends_with(turns[2]), "{output}");
    }
}

#[test]
fn the_tutorial_is_true() {
    let tutorial = include_str!("../../docs/tutorial.md");
    let blocks =
        |kind| tutorial.split("```").filter_map(|block| block.strip_prefix(kind)).collect::<String>();
    let transcript = blocks("text\n");
    let lines = transcript.split_inclusive('\n');
    let queries: String = lines.clone().filter_map(|line| line.strip_prefix("?- ")).collect();
    let answers: String = lines.filter(|line| !line.starts_with("?- ")).collect();
    run(&blocks("prolog\n"), &[], &queries).stderr_eq("").stdout_eq(answers.replace(".\n", ".\n\n").raw());
}
