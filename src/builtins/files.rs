//! Files, folders, the environment and commands, as far as the host grants them.

use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::io::file_error;
use super::text::{Text, path_text, unify_text};
use crate::machine::{Arg, Machine, builtins};
use crate::streams::Gate;
use crate::syntax::TextAs;
use crate::term::{Cell, Result};

builtins! {
    /// exists_file(+File) is semidet.
    /// File exists, and is not a folder.
    impure det "exists_file"(m, file: PathBuf) { Ok(found(m, &file)?.is_some_and(|found| !found.is_dir())) }

    /// exists_directory(+Folder) is semidet.
    /// Folder exists.
    impure det "exists_directory"(m, folder: PathBuf) { Ok(found(m, &folder)?.is_some_and(|found| found.is_dir())) }

    /// size_file(+File, -Bytes) is det.
    /// File holds this many bytes.
    impure det "size_file"(m, file: PathBuf, bytes: Cell) {
        let size = on(m, &file, "inspect", |gate, file| gate.metadata(file))?.len();
        Ok(m.heap.unify(bytes, Cell::int(size as i64)))
    }

    /// time_file(+File, -Seconds) is det.
    /// File was last saved at this time, as get_time/1 counts it.
    impure det "time_file"(m, file: PathBuf, seconds: Cell) {
        let saved = on(m, &file, "inspect", |gate, file| gate.metadata(file)?.modified())?;
        let saved = m.heap.float(saved.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64());
        Ok(m.heap.unify(seconds, saved))
    }

    /// delete_file(+File) is det.
    /// Removes File.
    impure det "delete_file"(m, file: PathBuf) { on(m, &file, "delete", |gate, file| gate.remove_file(file).map(|()| true)) }

    /// rename_file(+Old, +New) is det.
    /// Gives a file another path.
    impure det "rename_file"(m, old: PathBuf, new: PathBuf) {
        on(m, &old, "rename", |gate, old| gate.rename(old, &new).map(|()| true))
    }

    /// make_directory(+Folder) is det.
    /// Makes a folder.
    impure det "make_directory"(m, folder: PathBuf) {
        on(m, &folder, "create", |gate, folder| gate.create_directory(folder).map(|()| true))
    }

    /// delete_directory(+Folder) is det.
    /// Removes an empty folder.
    impure det "delete_directory"(m, folder: PathBuf) {
        on(m, &folder, "delete", |gate, folder| gate.remove_directory(folder).map(|()| true))
    }

    /// directory_files(+Folder, -Names) is det.
    /// Names are those in Folder, after `.` and `..`.
    impure det "directory_files"(m, folder: PathBuf, names: Cell) {
        let mut entries = on(m, &folder, "open", |gate, folder| gate.entries(folder))?;
        entries.sort();
        let entries = [".", ".."].into_iter().chain(entries.iter().map(String::as_str));
        let entries: Vec<Cell> = entries.map(|name| m.heap.atom(name)).collect();
        let entries = m.heap.list(&entries);
        Ok(m.heap.unify(names, entries))
    }

    /// working_directory(-Old, +New) is semidet.
    /// Reads and sets the folder from which this engine's relative paths start.
    impure det "working_directory"(m, old: Cell, new: Cell) {
        let current = m.streams().gate.working_directory()?.join("");
        if !unify_path(m, old, &current) {
            return Ok(false);
        }
        let new = PathBuf::read(m, new)?;
        on(m, &new, "enter", |gate, new| gate.change_directory(new).map(|()| true))
    }

    /// absolute_file_name(+File, -Path) is det.
    /// Path leads to File from the root.
    impure det "absolute_file_name"(m, file: PathBuf, path: Cell) {
        let absolute = m.streams().gate.absolute(&file)?;
        Ok(unify_path(m, path, &absolute))
    }

    /// is_absolute_file_name(+File) is semidet.
    /// File is a path from the root.
    pure det "is_absolute_file_name"(_m, file: PathBuf) { Ok(file.is_absolute()) }

    /// file_base_name(+File, -Name) is det.
    /// Name is the last part of the path File.
    pure det "file_base_name"(m, file: PathBuf, name: Cell) {
        Ok(unify_path(m, name, file.file_name().map_or(&file, Path::new)))
    }

    /// file_directory_name(+File, -Folder) is det.
    /// Folder is the path File without its last part.
    pure det "file_directory_name"(m, file: PathBuf, folder: Cell) {
        let parent = file.parent().unwrap_or(&file);
        Ok(unify_path(m, folder, if parent.as_os_str().is_empty() { Path::new(".") } else { parent }))
    }

    /// tmp_file(+Base, -Path) is det.
    /// Path is a new name in the folder for temporary files.
    impure det "tmp_file"(m, base: Text, path: Cell) {
        let name = format!("ludolog_{}_{:016x}", &*base, fastrand::u64(..));
        let made = m.streams().gate.temporary_directory()?.join(name);
        Ok(unify_path(m, path, &made))
    }

    /// getenv(+Name, -Value) is semidet.
    /// The environment gives Name this Value.
    impure det "getenv"(m, name: Text, value: Cell) {
        let found = m.streams().gate.variable(&name)?;
        Ok(found.is_some_and(|found| unify_text(&mut m.heap, value, &found, TextAs::Atom)))
    }

    /// setenv(+Name, +Value) is det.
    /// Sets a variable for this engine and for the commands that it runs.
    impure det "setenv"(m, name: Text, value: Text) { Ok(m.streams().gate.set_variable(&name, &value).map(|()| true)?) }

    /// shell(+Command) is semidet.
    /// Runs a command of the system's shell, which must end with status 0.
    impure det "shell"(m, command: Text) { Ok(shell(m, &command)? == 0) }

    /// shell(+Command, -Status) is det.
    /// Runs a command of the system's shell, which ends with Status.
    impure det "shell"(m, command: Text, status: Cell) {
        let ended = shell(m, &command)?;
        Ok(m.heap.unify(status, Cell::int(ended.into())))
    }
}

impl Arg for PathBuf {
    fn read(m: &mut Machine, cell: Cell) -> Result<PathBuf> {
        path_text(&m.heap, cell).map(PathBuf::from)
    }
}

/// Does something to a file, which its error then names.
fn on<T>(
    m: &mut Machine,
    path: &Path,
    action: &'static str,
    perform: impl FnOnce(&mut Gate, &Path) -> io::Result<T>,
) -> Result<T> {
    perform(&mut m.streams().gate, path)
        .map_err(|error| file_error(&error, action, "file", path.to_string_lossy().into_owned()))
}

fn found(m: &mut Machine, path: &Path) -> Result<Option<Metadata>> {
    on(m, path, "inspect", |gate, path| match gate.metadata(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(error),
        found => Ok(found.ok()),
    })
}

fn unify_path(m: &mut Machine, term: Cell, path: &Path) -> bool {
    unify_text(&mut m.heap, term, &path.to_string_lossy(), TextAs::Atom)
}

fn shell(m: &mut Machine, command: &str) -> Result<i32> {
    m.streams().flush_all()?;
    Ok(m.streams().gate.shell(command)?.unwrap_or(1))
}
