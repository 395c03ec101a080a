//! Generated programs give the same answers, output and errors in every tier.
//!
//! `PROGRAMS=100000` runs more of them, from the seed `FIRST` on. `PEER=swipl` compares with it instead.

mod generator;

use std::io::Write;
use std::process::Command;
use std::time::Duration;

use ludolog::{Engine, Limits};

use crate::support::Captured;
use generator::Generator;

const DRIVER: &str = include_str!("driver.pl");
/// Seeds take turns. Native code leaves at each poll, so it hardly runs when the collector is forced.
const STRESSES: [[&str; 2]; 2] = [["[jit]", "[collector, memo]"], ["[jit, memo]", "[collector]"]];
/// Which fault of an expression is reported, if it has several, is left open.
const EXPRESSION_ERRORS: [&str; 3] = ["instantiation_error", "type_error(", "evaluation_error("];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// What the program prints, unless it passes the limits.
fn transcript(program: &str, stress: &str, limits: Limits) -> Option<String> {
    let output = Captured::default();
    let builder = Engine::builder().output(output.clone()).error_output(output.clone());
    let mut prolog = builder.jit(stress.contains("jit")).memo(stress.contains("memo")).build();
    prolog.consult_str(program).unwrap();
    let goal = format!("forall(member(Tier, {stress}), '$stress'(Tier)), main");
    assert!(prolog.query(&goal).unwrap().limits(limits).holds().ok()?);
    Some(output.take())
}

fn peer_transcript(peer: &str, program: &str) -> String {
    let mut file = tempfile::Builder::new().suffix(".pl").tempfile().unwrap();
    file.write_all(program.as_bytes()).unwrap();
    let output = Command::new("timeout")
        .args(["5", peer, "-q", "-g", "main", "-t", "halt"])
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
    let (count, peer) = (setting("PROGRAMS", 300), std::env::var("PEER").ok());
    let (mut compared, mut failures) = (0, Vec::new());
    for seed in setting("FIRST", 0).. {
        let program = Generator::program(seed);
        let whole = format!("{program}{DRIVER}");
        let Some(mut expected) = transcript(&whole, "[]", Limits::new().inferences(20_000).memory(8 << 20))
        else {
            continue;
        };
        let others = match &peer {
            Some(peer) => {
                expected = portable(&expected);
                vec![(peer.as_str(), portable(&peer_transcript(peer, &whole)))]
            }
            None => {
                let limits = Limits::new().time(Duration::from_secs(300));
                STRESSES[seed as usize % 2]
                    .map(|stress| (stress, transcript(&whole, stress, limits).unwrap_or_default()))
                    .into()
            }
        };
        let differences =
            others.iter().filter_map(|(tier, found)| Some((tier, difference(&expected, found)?)));
        failures.extend(
            differences.take(1).map(|(tier, how)| format!("% seed {seed}, {tier}: {how}\n{program}")),
        );
        compared += 1;
        if compared == count || failures.len() == 20 {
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
