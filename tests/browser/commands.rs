//! What locum costs, counted in the commands that reach the driver.

use locum::Mode;
use thirtyfour::prelude::*;

use crate::harness::{Browser, Counter, Outcome, Rig, capabilities, page};

/// The most bytes, asked and answered, of a script that counts as small.
const SMALL: usize = 8 * 1024;

async fn counted(rig: &Rig, mode: Mode) -> Outcome<(WebDriver, Counter)> {
    counted_by(Counter::default(), rig, mode).await
}

/// The commands since the last call, without the questions about a dialog that a slow page brings.
fn work(counter: &Counter) -> Vec<String> {
    counter.take_names().into_iter().filter(|name| name != "alert").collect()
}

async fn counted_by(counter: Counter, rig: &Rig, mode: Mode) -> Outcome<(WebDriver, Counter)> {
    let open = |wanted| WebDriver::builder(rig.driver.url(), wanted).client(counter.clone());
    let driver = locum::start_with(capabilities(1.0), open, rig.config(mode)).await?;
    driver.goto(rig.site.url("/")).await?;
    counter.take();
    Ok((driver, counter))
}

/// Three controls above a table. Their ids start with `key`.
fn orders(key: &str, rows: usize) -> String {
    let row = |row| format!("<tr class=order><td><a href=/orders/{row}>Order {row}</a><td>Open");
    page(&format!(
        "<label>Customer <input id={key}-customer></label><button id={key}-filter>Filter</button>
        <button id={key}-export>Export</button><table>{}</table>",
        (0..rows).map(row).collect::<String>()
    ))
}

const CONTROLS: [&str; 3] = ["#qa-customer", "#qa-filter", "#qa-export"];

#[tokio::test]
async fn a_passing_find_with_a_baseline_adds_at_most_one_small_script_and_other_commands_add_none() -> Outcome
{
    let rig = Rig::new();
    rig.record(orders("qa", 300), &CONTROLS).await?;
    let (driver, counter) = counted(&rig, Mode::Heal).await?;
    for control in CONTROLS.repeat(2) {
        let element = driver.find(By::Css(control)).await?;
        match &counter.take()[..] {
            [find] => assert_eq!(find.name, "element"),
            [_, script] => {
                assert!(["sync", "execute"].contains(&&*script.name) && script.bytes <= SMALL, "{script:?}")
            }
            sent => panic!("finding {control} sent {sent:?}"),
        }
        element.click().await?;
        element.text().await?;
        assert_eq!(counter.take_names(), ["click", "text"]);
    }
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_plural_find_adds_as_many_commands_for_a_thousand_elements_as_for_ten() -> Outcome {
    let rig = Rig::new();
    let mut costs = Vec::new();
    for class in ["order", "order", "purchase"] {
        let rows = |rows| orders("qa", rows).replace("class=order", &format!("class={class}"));
        rig.site.show_pages([("/few", rows(10)), ("/many", rows(1000))]);
        let (driver, counter) = counted(&rig, Mode::Heal).await?;
        let mut cost = Vec::new();
        for (path, length) in [("/few", 10), ("/many", 1000)] {
            driver.goto(rig.site.url(path)).await?;
            counter.take();
            assert_eq!(driver.find_all(By::Css(".order")).await?.len(), length);
            cost.push(work(&counter));
        }
        assert!(cost[1].len() <= cost[0].len(), "{cost:?}");
        costs.push(cost[1].len());
        driver.quit().await?;
    }
    let [recording, passing, healing] = costs[..] else { panic!("{costs:?}") };
    assert!(recording <= 6 && passing <= 2 && healing <= 8, "{costs:?}");
    Ok(())
}

#[tokio::test]
async fn a_heal_takes_at_most_one_screenshot_and_repeating_it_takes_none() -> Outcome {
    let rig = Rig::new();
    rig.record(orders("qa", 20), &CONTROLS).await?;
    rig.site.show(orders("js", 20));
    let (driver, counter) = counted(&rig, Mode::Heal).await?;

    let healed = driver.find(By::Css("#qa-export")).await?;
    let first = work(&counter);
    assert!(first.iter().filter(|name| *name == "screenshot").count() <= 1, "{first:?}");

    assert_eq!(driver.find(By::Css("#qa-export")).await?, healed);
    let again = work(&counter);
    assert!(again.len() <= 3 && !again.contains(&"screenshot".to_owned()), "{again:?}");
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn turned_off_or_paused_it_adds_no_command() -> Outcome {
    let rig = Rig::new();
    rig.site.show(orders("qa", 20));
    for mode in [Mode::Off, Mode::Heal] {
        let (driver, counter) = counted(&rig, mode).await?;
        locum::pause(&driver).await?;
        if mode == Mode::Off {
            locum::resume(&driver).await?;
        }
        driver.find(By::Css("#qa-export")).await?;
        assert!(driver.find_all(By::Css("#absent")).await?.is_empty());
        assert_eq!(counter.take_names(), ["element", "elements"], "{mode:?}");
        driver.quit().await?;
    }
    Ok(())
}

#[tokio::test]
async fn with_a_side_channel_the_driver_gets_only_the_tests_own_commands() -> Outcome {
    let rig = Rig::new();
    for (key, mode) in [("qa", Mode::Record), ("qa", Mode::Heal), ("js", Mode::Heal)] {
        rig.site.show(orders(key, 20));
        let (driver, counter) = counted_by(Counter::with_side_channel(), &rig, mode).await?;
        driver.find(By::Css("#qa-export")).await?;
        let sent = work(&counter);
        assert_eq!(sent == ["element"], Browser::chosen() != Browser::Firefox, "{key}, {mode:?}: {sent:?}");
        driver.quit().await?;
    }
    Ok(())
}
