//! The one way from a Prolog program to files, the environment and other processes.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::process::Command;

/// What the host lets a program reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grant {
    /// Reading in these folders, and nothing else.
    Folders(Vec<PathBuf>),
    Everything,
}

impl Default for Grant {
    fn default() -> Self {
        Grant::Folders(Vec::new())
    }
}

/// What a program is about to do.
#[derive(Clone, Copy)]
enum Need<'a> {
    Read(&'a Path),
    Write(&'a Path),
    Environment,
    Process,
}

/// The working directory and the variables that a program sets are its engine's own, not the process's.
#[derive(Debug, Default)]
pub struct Gate {
    grant: Grant,
    directory: Option<PathBuf>,
    variables: Vec<(String, String)>,
}

impl Gate {
    pub fn new(grant: Grant) -> Self {
        let directory = match &grant {
            Grant::Folders(folders) => folders.first().and_then(|first| std::path::absolute(first).ok()),
            Grant::Everything => None,
        };
        Gate { grant, directory, variables: Vec::new() }
    }

    /// Whether the path leads into a granted folder, once its symbolic links are followed.
    fn is_in_granted_folder(&self, path: &Path) -> bool {
        let Grant::Folders(folders) = &self.grant else { return true };
        // A file that does not exist is judged by the nearest folder that does.
        let real = || path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
        let mut granted = folders.iter().filter_map(|folder| folder.canonicalize().ok());
        granted.any(|folder| real().is_some_and(|real| real.starts_with(folder)))
    }

    fn allow(&self, need: Need) -> io::Result<()> {
        let what = match need {
            _ if self.grant == Grant::Everything => return Ok(()),
            Need::Read(path) if self.is_in_granted_folder(path) => return Ok(()),
            Need::Read(path) => format!("reading {}", path.display()),
            Need::Write(path) => format!("writing {}", path.display()),
            Need::Environment => "the environment".to_owned(),
            Need::Process => "running a command".to_owned(),
        };
        Err(io::Error::new(ErrorKind::PermissionDenied, format!("the host does not allow {what}")))
    }

    pub fn working_directory(&self) -> io::Result<PathBuf> {
        match &self.directory {
            Some(directory) => Ok(directory.clone()),
            None => self.allow(Need::Environment).and_then(|()| std::env::current_dir()),
        }
    }

    pub fn change_directory(&mut self, path: &Path) -> io::Result<()> {
        if !self.metadata(path)?.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        self.directory = Some(self.absolute(path)?);
        Ok(())
    }

    /// `path` from the root, without `.` or `..`. Symbolic links stay as they are.
    pub fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        let mut absolute = if path.is_absolute() { PathBuf::new() } else { self.working_directory()? };
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(absolute.pop()),
                _ => absolute.push(component),
            }
        }
        Ok(absolute)
    }

    fn readable(&self, path: &Path) -> io::Result<PathBuf> {
        let path = self.absolute(path)?;
        self.allow(Need::Read(&path)).map(|()| path)
    }

    fn writable(&self, path: &Path) -> io::Result<PathBuf> {
        let path = self.absolute(path)?;
        self.allow(Need::Write(&path)).map(|()| path)
    }

    pub fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        fs::metadata(self.readable(path)?)
    }

    pub fn open(&self, path: &Path) -> io::Result<File> {
        File::open(self.readable(path)?)
    }

    pub fn open_for_writing(&self, path: &Path, options: &mut OpenOptions) -> io::Result<File> {
        options.write(true).create(true).open(self.writable(path)?)
    }

    pub fn entries(&self, directory: &Path) -> io::Result<Vec<String>> {
        let names = fs::read_dir(self.readable(directory)?)?;
        names.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    pub fn remove_file(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(self.writable(path)?)
    }

    pub fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(self.writable(from)?, self.writable(to)?)
    }

    pub fn create_directory(&self, path: &Path) -> io::Result<()> {
        fs::create_dir(self.writable(path)?)
    }

    pub fn remove_directory(&self, path: &Path) -> io::Result<()> {
        fs::remove_dir(self.writable(path)?)
    }

    pub fn temporary_directory(&self) -> io::Result<PathBuf> {
        self.allow(Need::Environment).map(|()| std::env::temp_dir())
    }

    pub fn variable(&self, name: &str) -> io::Result<Option<String>> {
        self.allow(Need::Environment)?;
        let own = self.variables.iter().find(|(known, _)| known == name);
        Ok(own.map(|(_, value)| value.clone()).or_else(|| std::env::var(name).ok()))
    }

    pub fn set_variable(&mut self, name: &str, value: &str) -> io::Result<()> {
        self.allow(Need::Environment)?;
        self.variables.retain(|(known, _)| known != name);
        self.variables.push((name.to_owned(), value.to_owned()));
        Ok(())
    }

    /// Runs a command of the system's shell, and gives its exit status unless a signal ended it.
    pub fn shell(&self, command: &str) -> io::Result<Option<i32>> {
        self.allow(Need::Process)?;
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut process = Command::new(shell);
        process.args([flag, command]).current_dir(self.working_directory()?).envs(self.variables.clone());
        Ok(process.status()?.code())
    }
}
