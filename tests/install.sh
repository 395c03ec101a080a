#!/bin/sh
# Installs the committed ludolog from its package and from git, and builds a crate that depends on it,
# all outside the checkout. With --debug, it builds faster.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$work/target}"

try_command() {
    mkdir "$1/elsewhere"
    cd "$1/elsewhere"
    cat > nim.pl <<'PROGRAM'
wins(N) :- member(Taken, [1, 2, 3]), Left is N-Taken, Left >= 0, \+ wins(Left).
PROGRAM
    test "$(../bin/ludolog -g 'include(wins, [19, 20, 21], Won), print(Won)' -t halt nim.pl)" = '[19,21]'
    ../bin/ludolog --play nim < /dev/null > game.txt
    test -s game.txt
}

git clone --quiet "$root" "$work/clone"
cd "$work/clone"
cargo package --quiet --no-verify
mkdir "$work/package"
version=$(cargo pkgid | sed 's/.*[#@]//')
tar -xzf "$CARGO_TARGET_DIR/package/ludolog-$version.crate" -C "$work/package" --strip-components 1

cargo install --quiet --locked "$@" --root "$work/from-package" --path "$work/package"
cargo install --quiet --locked "$@" --root "$work/from-git" --git "file://$work/clone"

cargo new --quiet --vcs none "$work/dependent"
cd "$work/dependent"
cargo add --quiet --path "$work/package" --no-default-features
cat > src/main.rs <<'PROGRAM'
fn main() -> ludolog::Result<()> {
    assert!(ludolog::Engine::new().query("numlist(1, 4, L), sum_list(L, 10)")?.holds()?);
    Ok(())
}
PROGRAM
cargo run --quiet
cargo tree > dependencies.txt
if grep -E 'cranelift|rustyline|clap' dependencies.txt; then
    echo 'the library alone must not depend on these' >&2
    exit 1
fi

rm -rf "$work/clone" "$work/package"
try_command "$work/from-package"
try_command "$work/from-git"
echo 'both installs and the dependent crate work'
