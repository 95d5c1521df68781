//! Following a page's requests through a DevTools socket of its own.
//!
//! It has its own thread, as a paused request must be answered while the test's command waits for the page.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use super::socket::{Incoming, Socket};
use crate::drivers::document::requests::{self, LONGEST_FLUSH};
use crate::engine::{Fault, Traffic, Watch};

const LONGEST_START: Duration = Duration::from_secs(5);

/// It watches until it is dropped.
pub(super) struct Watcher(mpsc::UnboundedSender<oneshot::Sender<()>>);

impl Watcher {
    pub async fn start(address: String, window: String, traffic: Arc<Traffic>, watch: Watch) -> Option<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?;
        let ((flushes, asked), (ready, is_ready)) = (mpsc::unbounded_channel(), oneshot::channel());
        let run = async move {
            let mut socket = Socket::open(&address, window).await?;
            enable(&mut socket, watch).await?;
            let _ = ready.send(());
            follow(socket, &traffic, asked).await
        };
        std::thread::spawn(move || {
            runtime.block_on(run).inspect_err(|fault| tracing::debug!("{fault}")).is_ok()
        });
        tokio::time::timeout(LONGEST_START, is_ready).await.ok()?.ok().map(|()| Self(flushes))
    }

    /// Waits until all that the page has sent so far is known. Says whether it is still watching.
    pub async fn flush(&self) -> bool {
        let (done, is_done) = oneshot::channel();
        let _ = self.0.send(done);
        !matches!(tokio::time::timeout(LONGEST_FLUSH, is_done).await, Ok(Err(_)))
    }
}

async fn enable(socket: &mut Socket, watch: Watch) -> Result<(), Fault> {
    for (method, parameters) in requests::starting(watch) {
        let id = socket.post(method, &parameters).await?;
        socket.answer(id).await?.ok_or_else(|| Fault::Transport(format!("the browser refused {method}")))?;
    }
    Ok(())
}

async fn follow(
    mut socket: Socket,
    traffic: &Traffic,
    mut asked: mpsc::UnboundedReceiver<oneshot::Sender<()>>,
) -> Result<(), Fault> {
    let mut flushes = HashMap::new();
    loop {
        let Incoming { id, method, params, .. } = tokio::select! {
            incoming = socket.next() => incoming?,
            done = asked.recv() => {
                let Some(done) = done else { return Ok(()) };
                let (command, parameters) = requests::flushing();
                flushes.insert(socket.post(command, &parameters).await?, done);
                continue;
            }
        };
        if let Some(done) = id.and_then(|id| flushes.remove(&id)) {
            let _ = done.send(());
        } else if let Some((command, parameters)) =
            requests::follow(&method, &params, &socket.target, traffic)
        {
            socket.post(command, &parameters).await?;
        }
    }
}
