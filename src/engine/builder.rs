//! The settings of a new engine.

use std::io::{Read, Write};
use std::path::PathBuf;

use super::{Diagnostic, Engine, Limits, diagnostic, limits};
use crate::builtins::{self, Flags};
use crate::load;
use crate::machine::Machine;
use crate::streams::{Console, Gate, Grant, Streams};
use crate::term::Heap;

/// Makes an [`Engine`]. Whatever is not granted here, its programs cannot reach.
///
/// ```
/// use std::time::Duration;
/// use ludolog::{Engine, Limits};
///
/// let prolog = Engine::builder()
///     .output(std::io::stdout())
///     .allow_reading("rules")
///     .limits(Limits::new().time(Duration::from_secs(2)))
///     .build();
/// ```
#[derive(Default)]
#[must_use]
pub struct Builder {
    console: Console,
    grant: Grant,
    limits: Limits,
    stack_limit: Option<usize>,
    without_jit: bool,
    without_memo: bool,
    listener: Option<diagnostic::Listener>,
}

impl Builder {
    /// What `read/1` and its kin read. By default, nothing.
    pub fn input(mut self, input: impl Read + Send + 'static) -> Builder {
        self.console.input = Box::new(input);
        self
    }

    /// Where `write/1` and its kin write. By default, nowhere.
    pub fn output(mut self, output: impl Write + Send + 'static) -> Builder {
        self.console.output = Box::new(output);
        self
    }

    /// Where the stream `user_error` goes. By default, nowhere.
    pub fn error_output(mut self, output: impl Write + Send + 'static) -> Builder {
        self.console.error = Box::new(output);
        self
    }

    /// Says whether a person types the input, and whether one watches the output. The first shows prompts;
    /// the second sends the output line by line and allows colour.
    pub fn terminal(mut self, input: bool, output: bool) -> Builder {
        (self.console.input_is_terminal, self.console.output_is_terminal) = (input, output);
        self
    }

    /// Lets programs read the files in a folder and below it. The first is their working directory.
    pub fn allow_reading(mut self, folder: impl Into<PathBuf>) -> Builder {
        if let Grant::Folders(folders) = &mut self.grant {
            folders.push(folder.into());
        }
        self
    }

    /// Lets programs read and write any file, see the environment and run commands.
    pub fn allow_everything(mut self) -> Builder {
        self.grant = Grant::Everything;
        self
    }

    /// The limits of each query and consult. By default, none.
    pub fn limits(mut self, limits: Limits) -> Builder {
        self.limits = limits;
        self
    }

    /// The size of the stacks at which recursion raises a resource error that a program can catch. By
    /// default, 1 GiB.
    pub fn stack_limit(mut self, bytes: usize) -> Builder {
        self.stack_limit = Some(bytes);
        self
    }

    /// Whether hot predicates are compiled to native code, where the `jit` feature is on. By default, yes.
    pub fn jit(mut self, on: bool) -> Builder {
        self.without_jit = !on;
        self
    }

    /// Whether pure recursive predicates remember their results. By default, yes.
    pub fn memo(mut self, on: bool) -> Builder {
        self.without_memo = !on;
        self
    }

    /// Hands each error and warning of a load to `listener` as it is met, rather than returning it. This
    /// includes those of the files that a query loads.
    pub fn on_diagnostic(mut self, listener: impl FnMut(Diagnostic) + Send + 'static) -> Builder {
        self.listener = Some(Box::new(listener));
        self
    }

    /// Makes the engine.
    pub fn build(self) -> Engine {
        let mut machine = Machine::new();
        let m = &mut *machine;
        builtins::install(m);
        super::native::install(m);
        load::install(m, diagnostic::report);
        crate::games::register(m);
        crate::memo::install(m);
        #[cfg(feature = "jit")]
        crate::jit::install(m);
        limits::install(m);
        m.hooks.mark_atoms.push(super::query::mark_atoms);
        diagnostic::listen(m, self.listener);
        m.state.get::<Flags>().is_stack_limit_capped = self.grant != Grant::Everything;
        *m.streams() = Streams::new(self.console, Gate::new(self.grant));
        (m.settings.jit, m.settings.memo) = (!self.without_jit, !self.without_memo);
        if let Some(bytes) = self.stack_limit {
            m.heap.limit = (bytes as u64).min(Heap::MAX_LIMIT) as usize;
        }
        Engine { machine, limits: self.limits, texts: 0 }
    }
}
