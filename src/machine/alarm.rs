//! Makes the machine poll at a deadline. Counting inferences is not enough, since each may be a long builtin.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Instant;

use super::{Machine, Signal};

/// The thread only waits.
const STACK_BYTES: usize = 64 << 10;

/// A thread that raises the signal at the latest deadline it was sent, and ends with the machine.
struct Alarm {
    deadlines: Sender<Instant>,
    latest: Option<Instant>,
}

impl Alarm {
    fn start(signal: Arc<Signal>) -> Alarm {
        let (deadlines, received) = mpsc::channel();
        // Where threads are refused, the ordinary polls still notice a deadline.
        let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || ring(&signal, &received));
        Alarm { deadlines, latest: None }
    }
}

fn ring(signal: &Signal, deadlines: &Receiver<Instant>) {
    let mut next = deadlines.recv().ok();
    while let Some(deadline) = next {
        next = match deadlines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Err(RecvTimeoutError::Timeout) => {
                signal.raise();
                deadlines.recv().ok()
            }
            received => received.ok(),
        };
    }
}

impl Machine {
    /// Has the poll hooks run at this time or before. A hook that still needs it then asks again.
    pub fn poll_by(&mut self, deadline: Instant) {
        let alarm = self.state.get_or_insert_with(|| Alarm::start(self.signal.clone()));
        if alarm.latest.is_none_or(|latest| deadline < latest || latest <= Instant::now()) {
            alarm.latest = Some(deadline);
            let _ = alarm.deadlines.send(deadline);
        }
    }
}
