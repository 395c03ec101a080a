//! A program, a native and a query: `cargo run --example start`.

use ludolog::{Engine, Native};

fn main() -> ludolog::Result<()> {
    let mut prolog = Engine::new();
    prolog.consult_str("exit(hall, cellar). exit(hall, garden).")?;
    prolog.define("roll", Native::function(|sides: u32| Ok(fastrand::u32(1..=sides))))?;
    for answer in prolog.query("exit(From, To), roll(6, Cost)")?.bind("From", "hall") {
        let answer = answer?;
        let (to, cost): (String, u32) = (answer.get("To")?, answer.get("Cost")?);
        println!("{to} costs {cost}");
    }
    Ok(())
}
