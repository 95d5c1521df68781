//! The application under test: pages from memory or from a folder, which a release replaces.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

const FRAME: &str = "<!doctype html><html lang=en><meta charset=utf-8><title>Shop</title><style>
body{font:15px 'Liberation Sans',Arial,sans-serif;margin:0;color:#212529;background:#fff}
header{background:#20262e;padding:14px 24px}header a{color:#dde;margin-right:22px}
main{padding:24px}button{font:inherit;padding:8px 16px;margin:4px;border:1px solid #889;
border-radius:5px;background:#f4f5f7}input,select{font:inherit;padding:7px;margin:4px}
td{padding:4px 22px;border-bottom:1px solid #ddd}
</style><header><a href=/home>Home</a><a href=/orders>Orders</a><a href=/help>Help</a></header>";

/// A whole page, with a header and plain styles, whose `<main>` holds `body`.
pub fn page(body: &str) -> String {
    format!("{FRAME}<main>{body}</main></html>")
}

/// A path under `fixtures/`.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// A web server on loopback. It runs on threads of its own, so it answers while a test blocks.
pub struct Site {
    address: SocketAddr,
    release: Arc<Mutex<Release>>,
}

enum Release {
    Pages(BTreeMap<String, String>),
    Folder(PathBuf),
}

impl Site {
    /// Starts with a blank page.
    pub fn start() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free port");
        let address = listener.local_addr().expect("a bound port");
        let release = Arc::new(Mutex::new(Release::Pages([("/".to_owned(), page(""))].into())));
        let served = Arc::downgrade(&release);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(release) = served.upgrade() else { return };
                std::thread::spawn(move || answer(&stream, &release));
            }
        });
        Self { address, release }
    }

    /// The address of a path, which starts with a slash.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Serves one page at every path.
    pub fn show(&self, html: impl Into<String>) {
        self.show_pages([("/", html)]);
    }

    /// Serves pages by path, and the page at "/" for any other path.
    pub fn show_pages(&self, pages: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) {
        let pages = pages.into_iter().map(|(path, html)| (path.into(), html.into())).collect();
        *self.release.lock().expect("a sound lock") = Release::Pages(pages);
    }

    /// Serves a folder, such as a [`fixture`].
    pub fn show_folder(&self, folder: impl Into<PathBuf>) {
        *self.release.lock().expect("a sound lock") = Release::Folder(folder.into());
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        // The listener wakes, finds the release gone, and ends.
        self.release = Arc::new(Mutex::new(Release::Pages(BTreeMap::new())));
        let _ = TcpStream::connect(self.address);
    }
}

impl Release {
    fn get(&self, path: &str) -> Option<Vec<u8>> {
        match self {
            Self::Pages(pages) => pages.get(path).or(pages.get("/")).map(|html| html.clone().into_bytes()),
            Self::Folder(_) if path.contains("..") => None,
            Self::Folder(folder) => {
                let file = folder.join(path.trim_start_matches('/'));
                std::fs::read(if file.is_dir() { file.join("index.html") } else { file }).ok()
            }
        }
    }
}

fn answer(mut stream: &TcpStream, release: &Mutex<Release>) -> std::io::Result<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(path) = head.first().and_then(|line| line.split([' ', '?']).nth(1)) else { return Ok(()) };
    let kind = match path.rsplit('.').next() {
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "text/html; charset=utf-8",
    };
    let found = release.lock().expect("a sound lock").get(path);
    let (status, body) = found.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\
         Cache-Control: no-store\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.into_bytes(), body].concat())
}
