//! Times `locum::wrap` against the bare driver. Every figure is a ratio from one browser, taken in turns.
//!
//! `tests/acceptance/README.md` defines the figures, which `run_speed.py` gives for the proxy.

#[path = "../tests/browser/harness/mod.rs"]
pub mod harness;

use std::collections::BTreeMap;
use std::time::Instant;

use clap::Parser;
use harness::{Outcome, Rig, capabilities, page};
use locum::Mode;
use thirtyfour::prelude::*;

const FIELDS: [&str; 6] = ["Name", "Street", "City", "Postcode", "Phone", "Company"];
const ACTIONS: [&str; 4] = ["Validate", "Preview", "Export", "Archive"];

type Ratios = BTreeMap<&'static str, f64>;

#[derive(Parser)]
struct Options {
    /// Table rows, ten elements each.
    #[arg(long, default_value_t = 100)]
    rows: usize,
    /// How often to measure. Each figure is the median.
    #[arg(long, default_value_t = 1, default_value_if("bench", "true", "11"))]
    rounds: usize,
    /// `cargo bench` passes this, and `cargo test` does not.
    #[arg(long, hide = true)]
    bench: bool,
}

/// A form above a table. Its ids start with `key`.
fn orders(rows: usize, key: &str, actions: &[&str]) -> String {
    let fields = FIELDS.map(|name| format!("<label>{name} <input id={key}-{name}></label>")).concat();
    let button = |name| {
        format!("<button id={key}-{name} onclick='note.textContent = \"{name} done\"'>{name}</button>")
    };
    let row = |row| {
        format!(
            "<tr><td><input type=checkbox></td><td><a href=/orders/{row}>Order {row}</a></td>\
             <td><span class=badge>Open</span></td><td>{}.50</td><td><button>Edit</button></td></tr>",
            row * 7 % 90
        )
    };
    let (buttons, table): (String, String) =
        (actions.iter().map(button).collect(), (0..rows).map(row).collect());
    page(&format!("<h1>Orders</h1>{fields}<p>{buttons}</p><p id=note>Ready</p><table>{table}</table>"))
}

async fn find(driver: &WebDriver, key: &str, name: &str) -> WebDriverResult<WebElement> {
    driver.find(By::Css(format!("#{key}-{name}"))).await
}

/// Opens a page, fills six fields, presses four buttons, reads the result of each, and leaves.
async fn flow(driver: &WebDriver, address: &str) -> Outcome {
    driver.goto(address).await?;
    for name in FIELDS {
        find(driver, "old", name).await?.send_keys("Sample text").await?;
    }
    for name in ACTIONS {
        find(driver, "old", name).await?.click().await?;
        assert_eq!(driver.find(By::Css("#note")).await?.text().await?, format!("{name} done"));
    }
    Ok(driver.goto("about:blank").await?)
}

async fn seconds<T, E>(work: impl Future<Output = Result<T, E>>) -> Result<f64, E> {
    let started = Instant::now();
    work.await?;
    Ok(started.elapsed().as_secs_f64())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

async fn usual_seconds<T, E>(work: impl AsyncFn() -> Result<T, E>) -> Result<f64, E> {
    let mut times = Vec::new();
    for _ in 0..7 {
        times.push(seconds(work()).await?);
    }
    Ok(median(times))
}

/// One browser, without locum and through it.
async fn clients(rig: &Rig, mode: Mode) -> Outcome<(WebDriver, WebDriver)> {
    let bare = WebDriver::new(rig.driver.url(), capabilities(1.0)).await?;
    bare.goto(rig.site.url("/")).await?;
    Ok((bare.clone(), locum::wrap_with(bare, rig.config(mode)).await?))
}

async fn passing(rig: &Rig, rows: usize) -> Outcome<Ratios> {
    let (mut ratios, address) = (Ratios::new(), rig.site.url("/"));
    rig.site.show(orders(rows, "old", &ACTIONS));
    for (figure, mode) in [("recording_flow", Mode::Record), ("green_flow", Mode::Heal)] {
        let (bare, through) = clients(rig, mode).await?;
        flow(&bare, &address).await?;
        let before = seconds(flow(&bare, &address)).await?;
        let ours = seconds(flow(&through, &address)).await?;
        let after = seconds(flow(&bare, &address)).await?;
        ratios.extend([(figure, 2.0 * ours / (before + after)), ("noise", after / before)]);
        through.quit().await?;
    }
    Ok(ratios)
}

/// Every id is new, and the last button is gone.
async fn broken(rig: &Rig, rows: usize) -> Outcome<Ratios> {
    let [kept @ .., removed] = ACTIONS;
    rig.site.show(orders(rows, "new", &kept));
    let (bare, through) = clients(rig, Mode::Heal).await?;
    let screenshot = usual_seconds(async || bare.screenshot_as_png_base64().await).await?;
    let mut heals = Vec::new();
    for name in FIELDS.into_iter().chain(kept) {
        through.goto(rig.site.url("/")).await?;
        heals.push(seconds(find(&through, "old", name)).await?);
        assert_eq!(find(&through, "old", name).await?, find(&bare, "new", name).await?, "wrong element");
    }
    let miss = async |driver| match find(driver, "old", removed).await {
        Ok(_) => Err("the removed button was healed to another"),
        Err(_) => Ok(()),
    };
    miss(&through).await?;
    let repeated_miss = usual_seconds(async || miss(&through).await).await?
        / usual_seconds(async || miss(&bare).await).await?;
    let repeated_heal = usual_seconds(async || find(&through, "old", FIELDS[0]).await).await?
        / usual_seconds(async || find(&bare, "new", FIELDS[0]).await).await?;
    through.quit().await?;
    let first_heal = median(heals) / screenshot;
    Ok([("first_heal", first_heal), ("repeated_heal", repeated_heal), ("repeated_miss", repeated_miss)]
        .into())
}

#[tokio::main]
async fn main() -> Outcome {
    let options = Options::parse();
    let mut figures = BTreeMap::<_, Vec<_>>::new();
    for _ in 0..options.rounds {
        let rig = Rig::new();
        let ratios = passing(&rig, options.rows).await?;
        for (name, ratio) in ratios.into_iter().chain(broken(&rig, options.rows).await?) {
            figures.entry(name).or_default().push(ratio);
        }
    }
    let mut medians = Ratios::new();
    for (name, mut ratios) in figures {
        ratios.sort_by(f64::total_cmp);
        println!("{name:15} {:6.2} to {:6.2}", ratios[0], ratios[ratios.len() - 1]);
        medians.insert(name, (median(ratios) * 100.0).round() / 100.0);
    }
    println!("{}", serde_json::json!(medians));
    Ok(())
}
