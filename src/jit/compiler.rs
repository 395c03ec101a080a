//! Turns drafts into machine code, on a spare core where there is one, while the program runs on.

use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;

use super::executable::Executable;

pub static HAS_SPARE_CORE: LazyLock<bool> =
    LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));

/// Gives back the address of each draft's code, in order. Its thread ends with it, and frees the code.
pub struct Compiler {
    worker: Worker,
    finished: Receiver<Option<usize>>,
}

enum Worker {
    Here(Box<dyn FnMut(Function)>),
    Aside(Sender<Function>),
}

fn work(isa: OwnedTargetIsa, finished: Sender<Option<usize>>) -> impl FnMut(Function) {
    let mut executable = Executable::new(isa);
    move |draft| _ = finished.send(executable.define(draft))
}

impl Compiler {
    pub fn new(isa: &OwnedTargetIsa, may_work_aside: bool) -> Compiler {
        let (sender, finished) = mpsc::channel();
        let spawn = || {
            let ((queue, drafts), isa, sender) = (mpsc::channel(), isa.clone(), sender.clone());
            let thread = thread::Builder::new().name("ludolog-jit".into());
            let thread = thread.spawn(move || drafts.into_iter().for_each(work(isa, sender))).ok()?;
            keep_off_this_core(&thread);
            Some(Worker::Aside(queue))
        };
        let worker = may_work_aside.then(spawn).flatten();
        Compiler {
            worker: worker.unwrap_or_else(|| Worker::Here(Box::new(work(isa.clone(), sender)))),
            finished,
        }
    }

    pub fn submit(&mut self, draft: Function) {
        match &mut self.worker {
            Worker::Here(compile) => compile(draft),
            Worker::Aside(queue) => _ = queue.send(draft),
        }
    }

    /// What [`Executable::define`] gave for the oldest draft, if that is done.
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
