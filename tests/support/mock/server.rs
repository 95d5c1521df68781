//! An upstream on loopback that does as a test says.

use std::io::{BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::Message;

/// What the upstream does with a request.
#[derive(Clone)]
pub enum Reply {
    /// Sends these bytes, and waits for the next request. With none, it hangs.
    Send(Vec<u8>),
    /// Sends these bytes, and hangs up.
    Drop(Vec<u8>),
    /// Sends these bytes, then sends back all that it receives.
    Echo(Vec<u8>),
}

impl Reply {
    /// A response. Each of `headers` ends with CRLF.
    pub fn http(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Self {
        let head = format!("HTTP/1.1 {status} X\r\n{headers}Content-Length: {}\r\n\r\n", body.as_ref().len());
        Self::Send([head.as_bytes(), body.as_ref()].concat())
    }

    /// A WebDriver answer.
    pub fn value(status: u16, value: Value) -> Self {
        Self::http(status, "Content-Type: application/json\r\n", json!({ "value": value }).to_string())
    }
}

type Handler = dyn Fn(&Message) -> Reply + Send + Sync;

/// A running upstream.
pub struct Mock {
    address: SocketAddr,
    connections: Arc<AtomicUsize>,
}

impl Mock {
    /// Serves HTTP.
    pub fn start(handler: impl Fn(&Message) -> Reply + Send + Sync + 'static) -> Self {
        Self::start_over(|stream| stream, handler)
    }

    /// Serves HTTP over another layer, such as TLS.
    pub fn start_over<S: Read + Write + Send + 'static>(
        layer: impl Fn(TcpStream) -> S + Send + 'static,
        handler: impl Fn(&Message) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free port");
        let mock =
            Self { address: listener.local_addr().expect("a bound port"), connections: Arc::default() };
        let (connections, handler) = (Arc::clone(&mock.connections), Arc::new(handler));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                connections.fetch_add(1, Ordering::Relaxed);
                let (stream, handler) = (layer(stream), Arc::clone(&handler));
                std::thread::spawn(move || serve(stream, &*handler));
            }
        });
        mock
    }

    /// Its host and port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Its address, without a last slash.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// How many connections it has accepted.
    pub fn connections(&self) -> usize {
        self.connections.load(Ordering::Relaxed)
    }
}

fn serve(stream: impl Read + Write, handler: &Handler) -> std::io::Result<()> {
    let mut stream = BufReader::new(stream);
    while let Some(request) = Message::read(&mut stream) {
        match handler(&request) {
            Reply::Send(bytes) => stream.get_mut().write_all(&bytes)?,
            Reply::Drop(bytes) => return stream.get_mut().write_all(&bytes),
            Reply::Echo(bytes) => {
                stream.get_mut().write_all(&bytes)?;
                let mut buffer = [0; 4096];
                while let length @ 1.. = stream.read(&mut buffer)? {
                    stream.get_mut().write_all(&buffer[..length])?;
                }
            }
        }
    }
    Ok(())
}
