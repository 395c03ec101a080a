//! Lets long work give way to a signal, such as Ctrl-C or a deadline.
//!
//! Under [`unless_raised`], a loop that calls [`give_way`] is left by unwinding, so the code between them
//! passes no result along and pays nothing. Anywhere else it runs to its end.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use cpu_time::ThreadTime;

/// How often a thread that waits for its worker looks at the signal.
const NAP: Duration = Duration::from_millis(2);

static NEVER: AtomicBool = AtomicBool::new(false);

type Job = Box<dyn FnOnce() + Send>;

thread_local! {
    static SIGNAL: Cell<*const AtomicBool> = const { Cell::new(&NEVER) };
    static TIME_ASIDE: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    /// It takes one job at a time, so abandoned ones cannot pile up.
    static WORKER: SyncSender<Job> = {
        let (worker, jobs) = mpsc::sync_channel::<Job>(0);
        let _ = thread::Builder::new().spawn(move || jobs.into_iter().for_each(|job| job()));
        worker
    };
}

struct GaveWay;

/// The result of `work`, unless it gives way to the signal.
///
/// # Safety
/// The signal must outlive the call.
#[inline(always)]
pub unsafe fn unless_raised<T>(signal: *const AtomicBool, work: impl FnOnce() -> T) -> Option<T> {
    if cfg!(panic = "unwind") {
        SIGNAL.set(signal);
    }
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    ignore();
    outcome.map_err(|cause| cause.is::<GaveWay>() || panic::resume_unwind(cause)).ok()
}

/// Has the work under way run to its end, because it is about to do what cannot be done twice.
#[inline(always)]
pub fn ignore() {
    SIGNAL.set(&NEVER);
}

/// Whether [`give_way`] would leave, for a loop that has to tidy up first.
#[inline(always)]
pub fn is_raised() -> bool {
    // SAFETY: it is `NEVER`, or the signal of a call to `unless_raised` that has not returned.
    unsafe { &*SIGNAL.get() }.load(Ordering::Relaxed)
}

#[inline(always)]
pub fn give_way() {
    #[cold]
    #[inline(never)]
    fn leave() -> ! {
        panic::resume_unwind(Box::new(GaveWay))
    }
    if is_raised() {
        leave();
    }
}

/// Runs work that has no place to give way, such as a library's. If it is long, it runs on another thread,
/// which a signal leaves to finish alone.
#[inline(always)]
pub fn aside<T: Send + 'static>(is_long: bool, work: impl FnOnce() -> T + Send + 'static) -> T {
    if is_long && !std::ptr::eq(SIGNAL.get(), &NEVER) { on_worker(Box::new(work)) } else { work() }
}

#[cold]
fn on_worker<T: Send + 'static>(work: Box<dyn FnOnce() -> T + Send>) -> T {
    let (sender, outcome) = mpsc::channel();
    let mut job: Job = Box::new(move || {
        let started = ThreadTime::now();
        _ = sender.send((work(), started.elapsed()));
    });
    loop {
        give_way();
        match WORKER.with(|worker| worker.try_send(job)) {
            Ok(()) => break,
            // Threads are refused.
            Err(TrySendError::Disconnected(job)) => break job(),
            Err(TrySendError::Full(unsent)) => job = unsent,
        }
        thread::sleep(NAP);
    }
    loop {
        match outcome.recv_timeout(NAP) {
            Err(RecvTimeoutError::Timeout) => give_way(),
            received => {
                let (result, time) = received.expect("a job that ends");
                TIME_ASIDE.set(TIME_ASIDE.get() + time);
                return result;
            }
        }
    }
}

/// The processor time of this thread, with that of the work it has had done [`aside`].
pub fn cpu_time() -> Duration {
    ThreadTime::now().as_duration() + TIME_ASIDE.get()
}
