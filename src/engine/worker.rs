//! Work that is done off the test's path.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock, mpsc};

use tokio::sync::Semaphore;

use super::fault::Fault;

/// Each job holds a scene and a screenshot, so a test that runs ahead must wait.
const MOST_WAITING: usize = 8;

type Job = Box<dyn FnOnce() + Send>;

/// Starts work that would block the async runtime.
pub(super) fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = Result<T, Fault>> {
    let task = tokio::task::spawn_blocking(work);
    async { task.await.map_err(|_| Fault::Bug) }
}

/// A thread that starts with its first job, and ends with its owner.
pub(super) struct Worker {
    jobs: OnceLock<mpsc::Sender<Job>>,
    room: Arc<Semaphore>,
}

impl Default for Worker {
    fn default() -> Self {
        Self { jobs: OnceLock::new(), room: Arc::new(Semaphore::new(MOST_WAITING)) }
    }
}

impl Worker {
    pub async fn run(&self, job: impl FnOnce() + Send + 'static) {
        let place = Arc::clone(&self.room).acquire_owned().await;
        let jobs = self.jobs.get_or_init(|| {
            let (sender, jobs) = mpsc::channel::<Job>();
            // The panic hook has already told of a job that panics.
            std::thread::spawn(|| {
                jobs.into_iter().for_each(|job| drop(std::panic::catch_unwind(AssertUnwindSafe(job))))
            });
            sender
        });
        let _ = jobs.send(Box::new(move || {
            job();
            drop(place);
        }));
    }

    /// Blocks until every job so far is done.
    pub fn flush(&self) {
        let Some(jobs) = self.jobs.get() else { return };
        let (done, wait) = mpsc::channel::<()>();
        let _ = jobs.send(Box::new(move || drop(done)));
        let _ = wait.recv();
    }
}
