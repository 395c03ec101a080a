//! Generated programs give the same answers, output and errors in every tier.
//!
//! `PROGRAMS=100000` runs more of them, from the seed `FIRST` on. `PEER=swipl` compares with it instead.

mod generator;

use std::io::Write;
use std::process::Command;
use std::time::Duration;

use ludolog::{Engine, Limits};

use crate::support::Captured;
use generator::{BATCH, Generator};

const DRIVER: &str = include_str!("driver.pl");

/// Batches take turns. Native code leaves at each poll, so it hardly runs when the collector is forced.
const STRESSES: [[&str; 2]; 2] = [["[jit]", "[collector, memo]"], ["[jit, memo]", "[collector]"]];
/// Which fault of an expression is reported, if it has several, is left open.
const EXPRESSION_ERRORS: [&str; 3] = ["instantiation_error", "type_error(", "evaluation_error("];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// What each program prints, unless it passes the limits. They share an engine, and so its native code.
fn transcripts(seeds: &[u64], stress: &str, limits: Limits) -> Vec<Option<String>> {
    let output = Captured::default();
    let builder = Engine::builder().output(output.clone()).error_output(output.clone());
    let mut prolog = builder.jit(stress.contains("jit")).memo(stress.contains("memo")).build();
    prolog.consult_str(DRIVER).unwrap();
    for &seed in seeds {
        prolog.consult_str(&format!(":- module(m{seed}, []).\n{}", Generator::program(seed))).unwrap();
    }
    assert!(
        prolog.query(&format!("forall(member(Tier, {stress}), '$stress'(Tier))")).unwrap().holds().unwrap()
    );
    let run = |seed: &u64| {
        let outcome =
            prolog.query(&format!("flag(count, _, 0), main(m{seed})")).unwrap().limits(limits).holds();
        outcome.is_ok_and(|holds| holds).then_some(output.take())
    };
    seeds.iter().map(run).collect()
}

fn peer_transcript(peer: &str, seed: u64) -> String {
    let mut file = tempfile::Builder::new().suffix(".pl").tempfile().unwrap();
    write!(file, "{}{DRIVER}", Generator::program(seed)).unwrap();
    let output = Command::new("timeout")
        .args(["5", peer, "-q", "-g", "main(user)", "-t", "halt"])
        .arg(file.path())
        .output()
        .unwrap();
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Indexing differs from one Prolog to the next, and so do the choice points, and when a cleanup runs.
fn portable(transcript: &str) -> String {
    let kept = transcript.split_inclusive('\n').filter(|line| !line.starts_with('%') && *line != "cleanup\n");
    kept.map(|line| {
        if EXPRESSION_ERRORS.iter().any(|error| line.starts_with(error)) { "bad expression\n" } else { line }
    })
    .collect()
}

fn difference(expected: &str, found: &str) -> Option<String> {
    let line = expected.lines().zip(found.lines()).take_while(|(a, b)| a == b).count();
    let [wanted, got] = [expected, found].map(|text| text.lines().nth(line));
    (expected != found).then(|| format!("line {line} is {got:?}, and {wanted:?} in the interpreter"))
}

#[test]
fn generated_programs_agree() {
    let (count, peer) = (setting("PROGRAMS", 600) as usize, std::env::var("PEER").ok());
    let (mut compared, mut failures) = (0, Vec::new());
    for (first, stresses) in (setting("FIRST", 0)..).step_by(BATCH).zip(STRESSES.iter().cycle()) {
        let batch: Vec<u64> = (first..).take(BATCH).collect();
        let plain = transcripts(&batch, "[]", Limits::new().inferences(20_000).memory(8 << 20));
        let ended = batch.into_iter().zip(plain).filter_map(|(seed, transcript)| Some((seed, transcript?)));
        let (seeds, expected): (Vec<u64>, Vec<String>) = ended.unzip();
        let mut check = |seed: u64, tier: &str, expected: &str, found: &str| {
            let report = |how| format!("% seed {seed}, {tier}: {how}\n{}", Generator::program(seed));
            failures.extend(difference(expected, found).map(report));
        };
        if let Some(peer) = &peer {
            for (&seed, expected) in seeds.iter().zip(&expected) {
                check(seed, peer, &portable(expected), &portable(&peer_transcript(peer, seed)));
            }
        }
        for stress in stresses.iter().filter(|_| peer.is_none()) {
            let found = transcripts(&seeds, stress, Limits::new().time(Duration::from_secs(300)));
            for ((&seed, expected), found) in seeds.iter().zip(&expected).zip(found) {
                check(seed, stress, expected, &found.unwrap_or_default());
            }
        }
        compared += seeds.len();
        if compared >= count || failures.len() >= 20 {
            break;
        }
    }
    assert!(
        failures.is_empty(),
        "{} of {compared} programs differ:\n{}",
        failures.len(),
        failures.join("\n")
    );
}
