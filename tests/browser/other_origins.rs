//! What locum cannot read is unknown, and no proof that a class has gone from the release.

use locum::Mode;
use serde_json::Value;
use thirtyfour::prelude::*;

use crate::harness::{Browser, Outcome, Rig, Site, page};

#[tokio::test]
async fn a_style_sheet_or_a_script_of_another_origin_counts_against_a_heal() -> Outcome {
    let (rig, elsewhere) = (Rig::new(), Site::start());
    elsewhere.show_pages([("/a.css", ".paid { color: green }"), ("/a.js", "const done = 'paid';")]);
    let order = |class: &str| format!("<h1>Order</h1><button class={class}>Show the receipt</button>");
    rig.record(page(&order("paid")), &[".paid"]).await?;
    let sheet = format!("<link rel=stylesheet href={}>", elsewhere.url("/a.css"));
    let script = format!("<script src={}></script>", elsewhere.url("/a.js"));
    for (loaded, doubt) in [("", None), (&sheet, Some("still_styled")), (&script, Some("still_scripted"))] {
        // Only Chromium gives a script's file out.
        if doubt == Some("still_scripted") && Browser::chosen() != Browser::Chromium {
            continue;
        }
        rig.site.show(page(&(order("paid-button") + loaded)));
        let driver = rig.wrapped(Mode::Heal).await?;
        driver.find(By::Css(".paid")).await.ok();
        driver.quit().await?;
        let id = rig.project.signal(".paid")["id"].as_str().expect("an id").to_owned();
        let explained: Value =
            serde_json::from_str(&rig.project.locum(&["explain", &id, "--format", "json"]).success())?;
        let doubts = &explained["decision"]["candidates"][0]["evidence"]["doubts"];
        for name in ["still_styled", "still_scripted"] {
            assert_eq!(doubts.get(name).is_some(), doubt == Some(name), "{loaded}: {explained:#}");
        }
    }
    Ok(())
}
