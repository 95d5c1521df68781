//! The ordinary changes of a release heal, and each suggestion matches that element alone.

use locum::Mode;
use thirtyfour::prelude::*;

use crate::harness::{Outcome, Rig, assert_is, capabilities, page, script, start_browser};

struct Change {
    path: &'static str,
    before: &'static str,
    after: &'static str,
    locator: By,
    /// A selector for the right element after the change.
    truth: &'static str,
}

fn changes() -> [Change; 7] {
    [
        Change {
            path: "/new-id",
            before: "<h1>Basket</h1><button id=order>Place order</button><button>Keep shopping</button>",
            after: "<h1>Basket</h1><button id=ember88>Place order</button><button>Keep shopping</button>",
            locator: By::Id("order"),
            truth: "#ember88",
        },
        Change {
            path: "/new-tag",
            before: "<h1>Invoice</h1><button id=print class=action>Print invoice</button><a href=/all>All</a>",
            after: "<h1>Invoice</h1><a href=/print class=action>Print invoice</a> <a href=/all>All</a>",
            locator: By::Css("button#print"),
            truth: ".action",
        },
        Change {
            path: "/capitals",
            before: "<form action=/join><h1>Join us</h1><input name=mail>
                <button id=register type=submit class=main>Register</button><a href=/why>Why join?</a></form>",
            after: "<form action=/join><h1>Join us</h1><input name=mail>
                <button type=submit class=main>REGISTER</button><a href=/why>Why join?</a></form>",
            locator: By::Id("register"),
            truth: ".main",
        },
        Change {
            path: "/apostrophe",
            before: "<button>Don't ask again</button><button>Remind me</button>",
            after: "<button>Don’t ask again</button><button>Remind me</button>",
            locator: By::XPath("//button[text()=\"Don't ask again\"]"),
            truth: "button",
        },
        Change {
            path: "/line-break",
            before: "<a href=/track>Track your parcel</a> <a href=/return>Return an item</a>",
            after: "<a href=/track>Track your<br>parcel</a> <a href=/return>Return an item</a>",
            locator: By::LinkText("Track your parcel"),
            truth: "main a",
        },
        Change {
            path: "/dark",
            before: "<div><button>Reply</button><button>Forward</button></div>",
            after: "<style>body{background:#121212;color:#eee}button{background:#2c2c2c;color:#eee;border:0}</style>
                <section><menu><button>Forward</button><button>Reply</button></menu></section>",
            locator: By::XPath("/html/body/main/div/button[2]"),
            truth: "menu button",
        },
        Change {
            path: "/below-the-fold",
            before: "<section><h2>Stay in touch</h2><button id=follow name=follow>Follow us</button></section>",
            after: "<section><h2>Offers</h2><button>See offers</button></section><div style='height:3000px'></div>
                <section><h2>Stay in touch</h2><button class=last name=follow>Follow us</button></section>",
            locator: By::Id("follow"),
            truth: ".last",
        },
    ]
}

/// Records every page at a pixel ratio of 1, and heals it at `pixel_ratio`.
async fn heal_every_change(pixel_ratio: f32) -> Outcome {
    let rig = Rig::new();
    rig.site.show_pages(changes().map(|change| (change.path, page(change.before))));
    let driver = rig.wrapped(Mode::Record).await?;
    for change in changes() {
        driver.goto(rig.site.url(change.path)).await?;
        driver.find(change.locator).await?;
    }
    driver.quit().await?;
    let recorded = rig.project.baselines();

    rig.site.show_pages(changes().map(|change| (change.path, page(change.after))));
    let bare = start_browser(rig.driver.url(), capabilities(pixel_ratio)).await?;
    let driver = locum::wrap_with(bare.clone(), rig.config(Mode::Heal)).await?;
    for change in changes() {
        driver.goto(rig.site.url(change.path)).await?;
        assert!(bare.find_all(change.locator.clone()).await?.is_empty(), "{} did not break", change.path);
        let element = driver.find(change.locator).await?;
        assert_is(&bare, &element, change.truth).await?;
        assert_eq!(script(&bare, "return scrollY").await?, 0, "healing scrolled {}", change.path);

        let signals = rig.project.signals();
        let signal = signals.iter().find(|signal| signal["page"] == change.path).expect("a signal on disk");
        let value = signal["suggestion"]["value"].as_str().expect("a suggestion");
        let suggested = match signal["suggestion"]["using"].as_str() {
            Some("css selector") => By::Css(value),
            Some("xpath") => By::XPath(value),
            Some("link text") => By::LinkText(value),
            other => panic!("no WebDriver locator uses {other:?}"),
        };
        assert_eq!(bare.find_all(suggested).await?, [element], "{signal}");
    }
    driver.quit().await?;
    assert_eq!(rig.project.outcomes(), ["healed"; 7]);
    assert!(rig.project.baselines() == recorded, "a heal changed a baseline");
    Ok(())
}

#[tokio::test]
async fn they_heal_at_the_recorded_pixel_ratio() -> Outcome {
    heal_every_change(1.0).await
}

#[tokio::test]
async fn they_heal_at_another_pixel_ratio() -> Outcome {
    heal_every_change(2.0).await
}
