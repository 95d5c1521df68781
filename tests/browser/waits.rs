//! A miss is often the answer that a test wants: waits, absence checks and lists keep their meaning.
//!
//! A page stays in its early state until the test moves it on, so no test here races a timer.

use std::time::Duration;

use locum::Mode;
use thirtyfour::extensions::query::ElementQuery;
use thirtyfour::prelude::*;

use crate::harness::{Outcome, Rig, assert_is, page, refusal, script};

/// A query that polls a few times, and so is asked both afresh and from memory.
fn briefly(driver: &WebDriver, selector: &str) -> ElementQuery {
    driver.query(By::Css(selector)).wait(Duration::from_millis(300), Duration::from_millis(50))
}

async fn show(driver: &WebDriver, body: &str) -> Outcome {
    driver.execute("document.querySelector('main').innerHTML = arguments[0]", [body.into()]).await?;
    Ok(())
}

#[tokio::test]
async fn a_wait_for_a_state_or_a_late_element_does_not_end_early() -> Outcome {
    let pay = "<button id=pay class='btn ready'>Pay</button>";
    let waits = [
        (By::Css("#pay.ready"), "<button id=pay class=btn>Pay</button>", pay),
        (By::Css("button.ready"), "<button id=pay class='btn warming'>Pay</button>", pay),
        (By::Css("#send:enabled"), "<button id=send disabled>Send</button>", "<button id=send>Send</button>"),
        (
            By::Css("#menu[aria-expanded=true]"),
            "<button id=menu aria-expanded=false>Menu</button>",
            "<button id=menu aria-expanded=true>Menu</button>",
        ),
        (
            By::XPath("//p[text()='Upload finished']"),
            "<p id=job>Upload running</p>",
            "<p id=job>Upload finished</p>",
        ),
        (By::Id("buy"), "<button disabled aria-busy=true>Wait…</button>", "<button id=buy>Buy now</button>"),
    ];
    let rig = Rig::new();
    for mode in [Mode::Record, Mode::Heal] {
        let driver = rig.wrapped(mode).await?;
        for (name, (locator, early, late)) in ('a'..).zip(&waits) {
            driver.goto(rig.site.url(&format!("/{name}"))).await?;
            let query =
                driver.query(locator.clone()).wait(Duration::from_millis(200), Duration::from_millis(50));
            if mode == Mode::Heal {
                show(&driver, early).await?;
                assert!(query.first_opt().await?.is_none(), "the wait for {locator} ended early");
            }
            show(&driver, late).await?;
            assert_is(&driver, &query.first().await?, "main > *").await?;
        }
        driver.quit().await?;
    }
    assert_eq!(rig.project.outcomes(), [""; 0], "a later match withdraws each refusal");
    Ok(())
}

#[tokio::test]
async fn what_has_gone_is_seen_to_be_gone() -> Outcome {
    let rig = Rig::new();
    rig.site.show(page("<div id=spinner class=box>Loading orders</div><div class=box>Loading tips</div>"));
    for mode in [Mode::Record, Mode::Heal] {
        let driver = rig.wrapped(mode).await?;
        assert!(!briefly(&driver, "#spinner").not_exists().await?);
        script(&driver, "spinner.remove()").await?;
        briefly(&driver, "#spinner").wait_until_gone().await?;
        assert!(!briefly(&driver, "#spinner").exists().await?);
        driver.quit().await?;
    }
    assert_eq!(rig.project.outcomes(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn the_next_step_is_not_this_one_though_it_looks_the_same() -> Outcome {
    let rig = Rig::new();
    rig.site.show(page("<button id=to-address>Next</button>"));
    for mode in [Mode::Record, Mode::Heal] {
        let driver = rig.wrapped(mode).await?;
        briefly(&driver, "#to-address").first().await?;
        assert!(!briefly(&driver, "#to-payment").exists().await?);
        show(&driver, "<button id=to-payment>Next</button>").await?;
        assert_is(&driver, &briefly(&driver, "#to-payment").first().await?, "#to-payment").await?;
        driver.quit().await?;
    }
    assert_eq!(rig.project.outcomes(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_renamed_element_that_comes_late_heals_under_either_kind_of_wait() -> Outcome {
    let rig = Rig::new();
    rig.record(page("<h1>Lamp</h1><button id=buy>Buy now</button>"), &["#buy"]).await?;
    rig.site.show(page("<h1>Lamp</h1>"));
    let driver = rig.wrapped(Mode::Heal).await?;

    assert!(!briefly(&driver, "#buy").exists().await?);
    show(&driver, "<h1>Lamp</h1><button id=order>Buy now</button>").await?;
    assert_is(&driver, &driver.query(By::Css("#buy")).and_clickable().single().await?, "#order").await?;

    driver.refresh().await?;
    driver.set_implicit_wait_timeout(Duration::from_secs(1)).await?;
    let arrive = "document.querySelector('main').innerHTML += '<button id=order>Buy now</button>'";
    script(&driver, &format!("setTimeout(() => {arrive}, 200)")).await?;
    assert_is(&driver, &driver.query(By::Css("#buy")).first().await?, "#order").await?;
    assert_eq!(driver.get_timeouts().await?.implicit(), Some(Duration::from_secs(1)));
    driver.quit().await?;

    let signal = rig.project.signal("#buy");
    assert_eq!(signal["outcome"], "healed");
    let name = "waits::a_renamed_element_that_comes_late_heals_under_either_kind_of_wait";
    assert!(signal["tests"].to_string().contains(name), "the runner's name for this test is not in {signal}");
    Ok(())
}

#[tokio::test]
async fn an_implicit_wait_runs_out_before_a_lookalike_is_considered() -> Outcome {
    let rig = Rig::new();
    rig.record(page("<button id=buy>Buy now</button>"), &["#buy"]).await?;
    rig.site.show(page("<button class=server-rendered>Buy now</button>"));
    let driver = rig.wrapped(Mode::Heal).await?;
    driver.set_implicit_wait_timeout(Duration::from_secs(30)).await?;
    let hydrate = "document.querySelector('main').innerHTML = '<button id=buy>Buy now</button>'";
    script(&driver, &format!("setTimeout(() => {hydrate}, 600)")).await?;
    assert_is(&driver, &driver.query(By::Css("#buy")).first().await?, "#buy").await?;
    driver.quit().await?;
    assert_eq!(rig.project.outcomes(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn one_arm_of_an_or_is_optional_and_does_not_heal_to_the_other() -> Outcome {
    let rig = Rig::new();
    let note = |kind, text| page(&format!("<p class='note {kind}'>{text}</p>"));
    for mode in [Mode::Record, Mode::Heal] {
        let config = rig.config(mode);
        for (kind, text) in [("error", "Payment declined"), ("success", "Payment accepted")] {
            rig.site.show(note(kind, text));
            let driver = locum::wrap_with(rig.bare().await?, config.clone()).await?;
            let either = driver.query(By::Css(".error")).or(By::Css(".success"));
            assert_eq!(either.first().await?.text().await?, text);
            assert_eq!(briefly(&driver, ".error").exists().await?, kind == "error");
            driver.quit().await?;
        }
    }
    assert_eq!(rig.project.outcomes(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_list_heals_whole_at_its_new_length_and_an_empty_one_stays_empty() -> Outcome {
    let list = |items: String| {
        page(&format!("<h1>Products</h1><ul class=list>{items}</ul><ul><li>Free returns</ul>"))
    };
    let cards = |class: &str, names: &[&str]| {
        list(
            names
                .iter()
                .map(|name| format!("<li class={class}><b>{name}</b> <button>Add</button>"))
                .collect(),
        )
    };
    let rig = Rig::new();
    for (html, length) in [
        (cards("card", &["Lamp", "Desk", "Sofa"]), 3),
        (list("<li class=empty>Nothing found".to_owned()), 0),
        (cards("tile", &["Desk", "Rug", "Vase", "Shelf"]), 4),
    ] {
        rig.site.show(html);
        let driver = rig.wrapped(Mode::Heal).await?;
        let found = briefly(&driver, ".card").all_from_selector().await?;
        let truth =
            driver.execute("return [...document.querySelectorAll('li:has(b)')]", []).await?.elements()?;
        assert_eq!((found.len(), found), (length, truth));
        driver.quit().await?;
    }
    assert_eq!(rig.project.outcomes(), ["healed"]);
    Ok(())
}

#[tokio::test]
async fn a_locator_that_has_matched_heals_again_only_once_a_page_is_opened() -> Outcome {
    let (old, new) =
        ("<h1>Lamp</h1><button id=buy>Buy now</button>", "<h1>Lamp</h1><button id=buy-now>Buy now</button>");
    let rig = Rig::new();
    rig.record(page(old), &["#buy"]).await?;
    rig.site.show(page(new));
    let driver = rig.wrapped(Mode::Heal).await?;
    for by_refresh in [false, true] {
        show(&driver, old).await?;
        driver.find(By::Css("#buy")).await?;
        show(&driver, new).await?;
        assert!(refusal(&driver, By::Css("#buy")).await?.contains("has matched on this page before"));
        if by_refresh {
            driver.refresh().await?
        } else {
            driver.goto(rig.site.url("/")).await?
        }
        assert_is(&driver, &driver.find(By::Css("#buy")).await?, "#buy-now").await?;
    }
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_later_poll_does_not_replace_a_better_proposal() -> Outcome {
    let files =
        |menu: &str| format!("<h1>Files</h1><div>{menu}<button id=import>Import a report</button></div>");
    let rig = Rig::new();
    rig.record(
        page(&files("<button class=export>Export the report</button>").replace("a report", "notes")),
        &[".export"],
    )
    .await?;
    // No candidate can clear this bar, so each is only proposed.
    rig.project.write("locum.toml", "gate.confidence = 2");
    rig.site.show(page(&files("")));
    let driver = rig.wrapped(Mode::Heal).await?;
    for (menu, is_proposed) in [
        ("", false),
        ("<button id=right>Export the report</button>", true),
        ("<button id=wrong>Print the report</button>", true),
        ("<a href=/a>Mail the report</a><a href=/b>Mail the report</a>", true),
        ("", true),
    ] {
        show(&driver, &files(menu)).await?;
        let message = refusal(&driver, By::Css(".export")).await?;
        assert_eq!(message.contains("use #right"), is_proposed, "{menu}: {message}");
    }
    driver.quit().await?;
    assert_eq!(rig.project.signal(".export")["proposal"]["value"], "#right");
    Ok(())
}
