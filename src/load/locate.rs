//! Finds the source that a term such as `chomp`, `'../tp/avl.pl'` or `library(lists)` names.

use std::fs::Metadata;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::library::{self, Embedded};
use super::{Loader, Problem};
use crate::builtins::{file_error, path_text, take_clause};
use crate::machine::Machine;
use crate::streams::{Gate, Grant, StreamId, decode};
use crate::term::{Cell, Result, atom};

/// Tried in order. The last two are the habits of ECLiPSe and of editors that take `.pl` for Perl.
const EXTENSIONS: [&str; 5] = [".pl", ".prolog", "", ".ecl", ".pro"];

#[derive(Clone)]
pub enum Source {
    /// A full path.
    File(PathBuf),
    /// A full path that the host gave, which needs no grant.
    HostFile(PathBuf),
    Embedded(&'static Embedded),
    Text {
        name: String,
        text: String,
    },
}

impl Source {
    pub fn chosen_by_host(path: &Path) -> Result<Source> {
        find_file(&Gate::new(Grant::Everything), None, path).map(Source::HostFile)
    }

    pub(super) fn name(&self) -> String {
        match self {
            Source::File(path) | Source::HostFile(path) => path.to_string_lossy().into_owned(),
            Source::Embedded(library) => format!("library({})", library.name),
            Source::Text { name, .. } => name.clone(),
        }
    }

    /// When it was saved, if it is a regular file, which can be read twice.
    pub(super) fn saved(&self, gate: &Gate) -> Option<SystemTime> {
        let metadata = match self {
            Source::File(path) => gate.metadata(path),
            Source::HostFile(path) => path.metadata(),
            _ => return None,
        };
        metadata.ok().filter(Metadata::is_file)?.modified().ok()
    }

    /// The text, with `\n` for each end of line, and when it was saved.
    pub(super) fn read(self, gate: &Gate) -> Result<(String, Option<SystemTime>)> {
        let name = self.name();
        let read_file = |gate: &Gate, path: &Path| -> io::Result<_> {
            let (mut file, mut bytes) = (gate.open(path)?, Vec::new());
            file.read_to_end(&mut bytes)?;
            let text = decode(bytes)?;
            if text.bytes().take(1024).any(|byte| byte == 0) {
                return Err(io::Error::new(ErrorKind::InvalidData, "it is not a text file"));
            }
            Ok((text, file.metadata()?.modified().ok()))
        };
        let read = match self {
            Source::File(path) => read_file(gate, &path),
            Source::HostFile(path) => read_file(&Gate::new(Grant::Everything), &path),
            Source::Embedded(library) => Ok((library.text.to_owned(), None)),
            Source::Text { text, .. } => Ok((text, None)),
        };
        let (text, modified) = read.map_err(|error| file_error(&error, "open", "source_sink", name))?;
        Ok((
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text },
            modified,
        ))
    }
}

/// The source that `spec` names. A library that needs no loading gives none, as does one that we lack.
pub(super) fn locate(m: &mut Machine, spec: Cell) -> Result<Option<Source>> {
    if spec == atom!("user").into() {
        return Ok(Some(Source::Text { name: "user".to_owned(), text: typed_program(m)? }));
    }
    if let Some([name]) = m.heap.matches(spec, atom!("library")) {
        let name = path_text(&m.heap, name)?;
        let found = library::find(name.trim_end_matches(".pl"));
        if found.is_none() && !library::is_built_in(&name) {
            m.complain(Problem::MissingLibrary(name));
        }
        return Ok(found.map(Source::Embedded));
    }
    let path = path_text(&m.heap, spec)?;
    if let Some(library) = embedded_sibling(m, &path) {
        return Ok(Some(Source::Embedded(library)));
    }
    let beside = loading_file(m).and_then(|file| Some(Path::new(&file).parent()?.join(&path)));
    Ok(Some(Source::File(find_file(&m.streams().gate, beside.as_deref(), path.as_ref())?)))
}

/// A file, looked for beside the one being loaded and then in the working directory.
fn find_file(gate: &Gate, beside: Option<&Path>, path: &Path) -> Result<PathBuf> {
    let mut failure = io::Error::from(ErrorKind::NotFound);
    for base in beside.into_iter().chain([path]) {
        for extension in EXTENSIONS {
            let mut candidate = base.as_os_str().to_owned();
            candidate.push(extension);
            match gate.metadata(candidate.as_ref()) {
                Ok(found) if !found.is_dir() => return Ok(gate.absolute(candidate.as_ref())?),
                Ok(_) => failure = io::Error::new(ErrorKind::IsADirectory, "it is a folder"),
                Err(error) if error.kind() == ErrorKind::PermissionDenied => failure = error,
                _ => {}
            }
        }
    }
    Err(file_error(&failure, "open", "source_sink", path.to_string_lossy().into_owned()))
}

fn loading_file(m: &Machine) -> Option<String> {
    let loading = m.state.peek::<Loader>()?.loading.last()?;
    Some(m.heap.atoms.text(loading.origin.file).to_owned())
}

fn embedded_sibling(m: &mut Machine, name: &str) -> Option<&'static Embedded> {
    let file = loading_file(m).filter(|_| m.loader().is_in_library())?;
    let folder = file.strip_prefix("library(")?.trim_end_matches(|c| c != '/');
    library::find(&format!("{folder}{name}"))
}

/// The clauses on the standard input, up to its end or to `end_of_file.`
fn typed_program(m: &mut Machine) -> Result<String> {
    let mut program = String::new();
    loop {
        let (clause, is_clause) = take_clause(m.streams(), StreamId::USER_INPUT)?;
        program.push_str(&clause);
        if !is_clause || clause.trim() == "end_of_file." {
            return Ok(program);
        }
    }
}
