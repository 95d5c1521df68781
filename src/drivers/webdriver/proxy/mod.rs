//! The adapter for clients in any language: an HTTP server in front of a driver.
//!
//! It carries commands to the [middleware](crate::engine), and holds no rule of healing.

mod bidi;
mod caller;
mod driver;
mod group;
mod guard;
mod headless;
mod relay;
mod route;
mod sessions;
mod uploads;
mod upstream;

use std::convert::Infallible;
use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::Config;
use crate::engine::Participant;
pub(crate) use driver::{Driver, DriverArgs, GRID_VARIABLE};
use guard::Guard;
pub(crate) use headless::start_headless;
use relay::Relay;
use sessions::Sessions;
pub(crate) use sessions::UNSEEN_BROWSER;
pub(crate) use upstream::Upstream;

/// How long commands under way may take to finish once the proxy is told to stop.
const GRACE: Duration = Duration::from_secs(3);

/// What the proxy accepts.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct ProxyLimits {
    /// Also answer requests for this host name, such as a container's. May be repeated
    #[arg(long, value_name = "NAME", value_parser = guard::host_name)]
    allow_host: Vec<String>,
    /// Also answer requests from web pages at this origin. May be repeated
    #[arg(long, value_name = "ORIGIN", value_parser = guard::origin)]
    allow_origin: Vec<String>,
    /// Refuse a request whose body is larger
    #[arg(long, value_name = "MEGABYTES", default_value_t = ProxyLimits::default().max_body, value_parser = clap::value_parser!(u32).range(1..))]
    max_body: u32,
    /// Follow this many browsers at once. Past that, the one idle longest is no longer healed
    #[arg(long, value_name = "COUNT", default_value_t = ProxyLimits::default().max_sessions, value_parser = clap::value_parser!(u32).range(1..))]
    max_sessions: u32,
    /// Give up on a command of locum's own after this long. The test's commands have no limit
    #[arg(long, value_name = "SECONDS", default_value_t = ProxyLimits::default().own_timeout, value_parser = clap::value_parser!(u32).range(1..))]
    own_timeout: u32,
}

impl Default for ProxyLimits {
    fn default() -> Self {
        Self {
            allow_host: Vec::new(),
            allow_origin: Vec::new(),
            max_body: 256,
            max_sessions: 128,
            own_timeout: 30,
        }
    }
}

/// Why the proxy did not start.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    /// The address is not quoted, as it may hold credentials.
    #[error("the upstream is not a usable URL ({0}); write it like http://127.0.0.1:9515")]
    Upstream(String),
    #[error("cannot set up a connection to the upstream: {0}; check the system's CA certificates")]
    Client(String),
    #[error("cannot listen on {address}: {source}; give --listen a free HOST:PORT, such as 127.0.0.1:0")]
    Listen { address: String, source: std::io::Error },
    #[error("the upstream is the proxy's own address; give --upstream the driver's, and --listen another")]
    Loop,
    #[error(
        "no driver is on the PATH; install chromedriver (on Debian, chromium-driver) or geckodriver, \
         or give --upstream the address of one that is running"
    )]
    NoDriver,
    #[error("cannot start {program}: {cause}; give --driver a program that takes --port, or use --upstream")]
    Driver { program: PathBuf, cause: String },
}

/// A proxy that has its port, and is yet to serve.
pub(crate) struct Proxy {
    listener: TcpListener,
    address: SocketAddr,
    relay: Arc<Relay>,
}

impl Proxy {
    /// Takes the port `listen`, and joins the run.
    pub async fn bind(
        listen: &str,
        upstream: Upstream,
        limits: ProxyLimits,
        config: Config,
    ) -> Result<Self, StartError> {
        let failed = |source| StartError::Listen { address: listen.to_owned(), source };
        let listener = TcpListener::bind(listen).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        if upstream.is_at(address) {
            return Err(StartError::Loop);
        }
        if !address.ip().is_loopback() {
            print_notice(format_args!(
                "warning: whoever can reach {address} can use the driver, with its credentials"
            ));
        }
        let hosts = limits.allow_host.into_iter().chain(guard::host_name(listen)).collect();
        let relay = Relay {
            guard: Guard { hosts, origins: limits.allow_origin, megabytes: limits.max_body },
            sessions: Sessions::new(Participant::join(config), limits.max_sessions as usize),
            own_timeout: Duration::from_secs(limits.own_timeout.into()),
            uploads: uploads::Uploads::new(limits.max_body),
            upstream,
        };
        Ok(Self { listener, address, relay: Arc::new(relay) })
    }

    /// Its address, for a client on this machine.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        format!("http://{address}")
    }

    /// What will tell, once it has served, why it may have seen no find.
    pub fn why_no_finds(&self) -> impl Fn() -> &'static str + use<> {
        let relay = Arc::clone(&self.relay);
        move || relay.sessions.why_no_finds()
    }

    /// Serves until `stop` gives its value. By then, all that was learned is on disk.
    pub async fn serve_until<T>(self, stop: impl Future<Output = T>) -> T {
        let mut stop = pin!(stop);
        let stopping = watch::Sender::new(());
        let mut connections = JoinSet::new();
        let value = loop {
            tokio::select! {
                value = &mut stop => break value,
                Some(_) = connections.join_next() => {}
                accepted = self.listener.accept() => match accepted {
                    Ok((stream, _)) => {
                        connections.spawn(serve(stream, Arc::clone(&self.relay), stopping.subscribe()));
                    }
                    // Out of file handles, most likely, until some connection closes.
                    Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
                },
            }
        };
        drop(self.listener);
        stopping.send_replace(());
        let _ = tokio::time::timeout(GRACE, stopping.closed()).await;
        connections.shutdown().await;
        self.relay.sessions.close_all().await;
        value
    }
}

async fn serve(stream: TcpStream, relay: Arc<Relay>, mut stopping: watch::Receiver<()>) {
    let Ok(local) = stream.local_addr() else { return };
    let _ = stream.set_nodelay(true);
    let relay = &*relay;
    let service =
        service_fn(|request| async move { Ok::<_, Infallible>(relay.answer(request, local.ip()).await) });
    let connection = http1::Builder::new().serve_connection(TokioIo::new(stream), service);
    let mut connection = pin!(connection.with_upgrades());
    // A connection fails when its client hangs up or speaks no HTTP, and nobody is left to tell.
    tokio::select! {
        _ = &mut connection => return,
        _ = stopping.changed() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

/// Writes a line to stderr. A server outlives whoever was reading that.
pub(crate) fn print_notice(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "locum: {message}");
}
