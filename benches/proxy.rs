//! The proxy's own time and memory, against a mock driver with a page of 1,000 elements. Linux only.
//!
//! `cargo bench --bench proxy`. `LOCUM_BIN` names another build to measure.

#[path = "../tests/support/mock/mod.rs"]
pub mod mock;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use mock::{Client, LABELS, Running, Stage};

const BROWSERS: usize = 16;
const ROUNDS: usize = 10;
const COMMANDS_IN_A_ROUND: usize = 20_000;
const ABANDONED: usize = 400;
/// Pages of 16 baselines each.
const STORED_PAGES: usize = 625;

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let (project, stage) = (tempfile::tempdir().expect("a folder"), Stage::with_paragraphs(1000));
    let driver = stage.serve();
    let start = || {
        let mut locum =
            Command::new(std::env::var("LOCUM_BIN").unwrap_or(env!("CARGO_BIN_EXE_locum").into()));
        locum.args(["proxy", "--upstream", &driver.url()]).current_dir(&project);
        Running::start(locum.env("LOCUM_DIR", ".locum").env("LOCUM_MODE", "heal"))
    };
    let proxy = start();
    let tell = |stage: &str| {
        println!("{stage:<44} {:>4} MB, at most {:>4} MB", memory(&proxy, "VmRSS:"), memory(&proxy, "VmHWM:"))
    };
    let open = || (0..BROWSERS).map(|_| proxy.client().open()).collect::<Vec<_>>();
    tell("started");

    let direct = median_microseconds(Client::connect(&driver.address().to_string()).open());
    println!(
        "a command takes {direct} µs directly, and {} µs through the proxy",
        median_microseconds(proxy.client().open())
    );

    let mut browsers = open();
    together(&mut browsers, find_every_button);
    tell("16 browsers recorded 16 locators each");
    for round in 1..=ROUNDS {
        together(&mut browsers, |client| {
            for label in LABELS.iter().cycle().take(COMMANDS_IN_A_ROUND / BROWSERS / 2) {
                assert_eq!(client.find(&format!("#btn-{label}")), *label);
                client.send(&format!("POST {}/element/{label}/click", client.session), "{}");
            }
        });
        tell(&format!("{} finds and clicks", round * COMMANDS_IN_A_ROUND));
    }
    together(&mut browsers, Client::quit);

    stage.release();
    let mut browsers = open();
    together(&mut browsers, find_every_button);
    together(&mut browsers, Client::quit);
    tell("16 browsers healed 16 locators each");

    for count in 1..=ABANDONED {
        proxy.client().open().find(&format!("#button-{}", LABELS[count % LABELS.len()]));
        if count % 100 == 0 {
            tell(&format!("{count} sessions recorded and never quit"));
        }
    }
    assert_eq!(proxy.stop(), [""; 0]);

    let few = milliseconds_to_first_find(start);
    multiply(&project.path().join(".locum/learnt")).expect("room on the disk");
    let many = milliseconds_to_first_find(start);
    println!("start to first find: {few} ms, and {many} ms with 10,000 more baselines");
}

fn milliseconds_to_first_find(start: impl Fn() -> Running) -> u128 {
    let time = |_| {
        let started = Instant::now();
        let proxy = start();
        assert_eq!(proxy.client().open().find("#button-export"), "export");
        started.elapsed().as_millis()
    };
    median((0..21).map(time).collect())
}

/// Copies the recorded page's first baselines into the folders of other pages.
fn multiply(baselines: &Path) -> std::io::Result<()> {
    let recorded = std::fs::read_dir(baselines)?.next().expect("a recorded page")?.path();
    let files = std::fs::read_dir(recorded)?.flatten().map(|entry| entry.path());
    let files: Vec<_> = files.filter(|path| path.extension() == Some("json".as_ref())).take(16).collect();
    for page in 0..STORED_PAGES {
        let folder = baselines.join(format!("page-{page}"));
        std::fs::create_dir(&folder)?;
        for file in &files {
            std::fs::copy(file, folder.join(file.file_name().expect("a name")))?;
        }
    }
    Ok(())
}

fn find_every_button(client: &mut Client) {
    LABELS.iter().for_each(|label| assert_eq!(client.find(&format!("#btn-{label}")), *label));
}

fn together(browsers: &mut [Client], work: impl Fn(&mut Client) + Sync) {
    std::thread::scope(|scope| browsers.iter_mut().for_each(|client| drop(scope.spawn(|| work(client)))));
}

fn median_microseconds(mut client: Client) -> u128 {
    let title = format!("GET {}/title", client.session);
    let time = |_| {
        let started = Instant::now();
        client.send(&title, "");
        started.elapsed().as_micros()
    };
    median((0..2000).map(time).collect())
}

fn median(mut times: Vec<u128>) -> u128 {
    times.sort_unstable();
    times[times.len() / 2]
}

fn memory(proxy: &Running, field: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", proxy.id())).expect("Linux");
    let line = status.lines().find_map(|line| line.strip_prefix(field)).expect("a known field");
    line.trim().trim_end_matches(" kB").parse::<u64>().expect("a number") * 1024 / 1_000_000
}
