//! Turns drafts into machine code, on a spare core where there is one, while the program runs on.

use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;

use super::executable::Executable;

pub static HAS_SPARE_CORE: LazyLock<bool> =
    LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));

/// Making code executable interrupts the program's core, so up to this many waiting drafts share that.
const BATCH: usize = 3;

/// Gives back the address of each draft's code, in order. Its thread ends with it, and frees the code.
pub struct Compiler {
    worker: Worker,
    finished: Receiver<Option<usize>>,
}

enum Worker {
    Here(Box<Desk>),
    Aside(Sender<Function>),
}

/// Where drafts are compiled, on either thread.
struct Desk {
    executable: Executable,
    finished: Sender<Option<usize>>,
}

impl Desk {
    fn new(isa: OwnedTargetIsa, finished: Sender<Option<usize>>) -> Desk {
        Desk { executable: Executable::new(isa), finished }
    }

    fn compile(&mut self, drafts: impl Iterator<Item = Function>) {
        let mut count = 0;
        let addresses = self.executable.define(drafts.inspect(|_| count += 1)).unwrap_or_default();
        (0..count).for_each(|index| _ = self.finished.send(addresses.get(index).copied()));
    }

    fn serve(mut self, drafts: Receiver<Function>) {
        while let Ok(first) = drafts.recv() {
            self.compile(std::iter::once(first).chain(drafts.try_iter()).take(BATCH));
        }
    }
}

impl Compiler {
    pub fn new(isa: &OwnedTargetIsa, may_work_aside: bool) -> Compiler {
        let (sender, finished) = mpsc::channel();
        let spawn = || {
            let ((queue, drafts), isa, sender) = (mpsc::channel(), isa.clone(), sender.clone());
            let thread = thread::Builder::new().name("ludolog-jit".into());
            let thread = thread.spawn(move || Desk::new(isa, sender).serve(drafts)).ok()?;
            keep_off_this_core(&thread);
            Some(Worker::Aside(queue))
        };
        let worker = may_work_aside.then(spawn).flatten();
        Compiler {
            worker: worker.unwrap_or_else(|| Worker::Here(Box::new(Desk::new(isa.clone(), sender)))),
            finished,
        }
    }

    pub fn submit(&mut self, draft: Function) {
        match &mut self.worker {
            Worker::Here(desk) => desk.compile(std::iter::once(draft)),
            Worker::Aside(queue) => _ = queue.send(draft),
        }
    }

    /// The address of the oldest draft's code, or none if it was refused, once that is known.
    pub fn take(&self) -> Option<Option<usize>> {
        self.finished.try_recv().ok()
    }
}

/// In a virtual machine, Linux would rather wake the thread on the program's core than on a sleeping one.
#[cfg(target_os = "linux")]
fn keep_off_this_core(thread: &JoinHandle<()>) {
    use std::os::unix::thread::JoinHandleExt;

    const SIZE: usize = size_of::<libc::cpu_set_t>();
    // SAFETY: the set is plain data of that size, and the handle keeps the thread's identifier valid.
    unsafe {
        let (mut cores, own) = (std::mem::zeroed(), libc::sched_getcpu() as usize);
        if own < 8 * SIZE && libc::sched_getaffinity(0, SIZE, &raw mut cores) == 0 {
            libc::CPU_CLR(own, &mut cores);
            libc::pthread_setaffinity_np(thread.as_pthread_t() as _, SIZE, &raw const cores);
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn keep_off_this_core(_: &JoinHandle<()>) {}
