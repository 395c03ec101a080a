//! The build script: lists the Prolog sources that the crate embeds.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // Cargo runs this in the crate's folder. Relative paths stay right when that folder moves.
    let (root, out) = (Path::new("prolog"), PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")));
    println!("cargo::rerun-if-changed=prolog");
    let mut entries = String::new();
    list(&root.join("library"), "", &mut entries)?;
    list(&root.join("games"), "games/", &mut entries)?;
    fs::write(out.join("embedded.rs"), format!("&[\n{entries}]"))
}

fn list(folder: &Path, prefix: &str, entries: &mut String) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        let name = format!("{prefix}{}", path.file_stem().unwrap_or_default().display());
        if path.is_dir() {
            list(&path, &format!("{name}/"), entries)?;
        } else if path.extension().is_some_and(|extension| extension == "pl") {
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?})"#);
            let _ = writeln!(entries, "Embedded {{ name: {name:?}, text: include_str!({path}) }},");
        }
    }
    Ok(())
}
