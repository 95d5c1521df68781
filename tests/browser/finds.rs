//! Every way that thirtyfour finds an element heals through `wrap`.

use locum::Mode;
use thirtyfour::prelude::*;

use crate::harness::{Outcome, Rig, assert_is, page, refusal, script};

/// Every id, and the class of the list's items, starts with `key`.
fn account(key: &str) -> String {
    page(&format!(
        "<h1>Account</h1>
        <form id={key}-billing><h2>Billing</h2><label>Card holder <input id={key}-holder></label>
          <button type=button class={key}-save>Save</button></form>
        <form id={key}-shipping><h2>Shipping</h2><label>Street <input id={key}-street></label>
          <button type=button class={key}-save>Save</button></form>
        <p><button id={key}-export>Export my data</button> <a id={key}-terms href=/terms>Terms of use</a></p>
        <ul class=orders><li class={key}-order>Lamp<li class={key}-order>Desk<li class={key}-order>Rug</ul>"
    ))
}

/// Runs `test` on the old release, which it records, and then on the new one.
async fn across_the_release(test: impl AsyncFn(&WebDriver) -> Outcome) -> Outcome<Rig> {
    let rig = Rig::new();
    for key in ["qa", "js"] {
        rig.site.show(account(key));
        let driver = rig.wrapped(Mode::Heal).await?;
        test(&driver).await?;
        driver.quit().await?;
    }
    Ok(rig)
}

#[tokio::test]
async fn find_find_all_and_query_heal() -> Outcome {
    let rig = across_the_release(async |driver| {
        assert_is(driver, &driver.find(By::Id("qa-export")).await?, "p button").await?;
        assert_is(driver, &driver.query(By::Id("qa-terms")).single().await?, "p a").await?;
        let mut orders = Vec::new();
        for order in driver.find_all(By::ClassName("qa-order")).await? {
            orders.push(order.text().await?);
        }
        assert_eq!(orders, ["Lamp", "Desk", "Rug"]);
        Ok(())
    });
    assert_eq!(rig.await?.project.outcomes(), ["healed"; 3]);
    Ok(())
}

#[tokio::test]
async fn a_find_under_an_element_heals_inside_that_element() -> Outcome {
    let rig = across_the_release(async |driver| {
        for (form, truth) in [("qa-shipping", "form + form button"), ("qa-billing", "form button")] {
            let form = driver.find(By::Id(form)).await?;
            assert_is(driver, &form.find(By::ClassName("qa-save")).await?, truth).await?;
        }
        Ok(())
    });
    assert_eq!(rig.await?.project.outcomes(), ["healed"; 4]);
    Ok(())
}

#[derive(Clone, Component)]
struct Shipping {
    base: WebElement,
    #[by(id = "qa-street")]
    street: ElementResolver<WebElement>,
    #[by(class = "qa-save", first)]
    save: ElementResolver<WebElement>,
}

#[tokio::test]
async fn a_derived_component_heals() -> Outcome {
    let rig = across_the_release(async |driver| {
        let shipping = Shipping::from(driver.query(By::Id("qa-shipping")).single().await?);
        shipping.street.send_keys("1 High Street").await?;
        assert_eq!(script(driver, "return document.forms[1][0].value").await?, "1 High Street");
        assert_is(driver, &shipping.save.resolve().await?, "form + form button").await
    });
    assert_eq!(rig.await?.project.outcomes(), ["healed"; 3]);
    Ok(())
}

#[tokio::test]
async fn a_refusal_is_no_such_element_with_the_reason_and_is_on_disk_at_once() -> Outcome {
    let rig = Rig::new();
    rig.record(account("qa"), &["#qa-export"]).await?;
    rig.site.show(account("js").replace("<button id=js-export>Export my data</button>", ""));
    let driver = rig.wrapped(Mode::Heal).await?;

    let message = refusal(&driver, By::Css("#qa-export")).await?;
    let signal = rig.project.signal("#qa-export");
    assert_eq!(signal["outcome"], "gone");
    assert!(message.contains(signal["reason"].as_str().unwrap()), "{message}");
    assert!(driver.find_all(By::Css("#qa-export")).await?.is_empty());
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_heal_and_a_refusal_are_structured_warnings() -> Outcome {
    let rig = Rig::new();
    rig.record(account("qa"), &["#qa-export", "#qa-terms"]).await?;
    rig.site.show(account("js").replace("<button id=js-export>Export my data</button>", ""));
    // A subscriber for one thread misses events that another thread met first.
    let log = std::fs::File::create(rig.project.path().join("log"))?;
    let subscriber = tracing_subscriber::fmt().with_writer(log).with_max_level(tracing::Level::WARN).finish();
    tracing::subscriber::set_global_default(subscriber)?;

    let driver = rig.wrapped(Mode::Heal).await?;
    driver.find(By::Css("#qa-terms")).await?;
    refusal(&driver, By::Css("#qa-export")).await?;
    driver.quit().await?;

    let log = rig.project.read("log");
    let ours = log.lines().filter(|line| line.contains("test=\"finds::a_heal_and_a_refusal"));
    let [heal, refusal] = ours.collect::<Vec<_>>()[..] else { panic!("{log}") };
    for (line, locator, outcome) in [(heal, "#qa-terms", "healed"), (refusal, "#qa-export", "gone")] {
        let id = &rig.project.signal(locator)["id"];
        assert!(line.contains("WARN locum::signal"), "{line}");
        assert!(line.contains(&format!("id={id} outcome={outcome} locator=")), "{line}");
    }
    assert!(heal.contains("strategy=") && heal.contains("#js-terms"), "{heal}");
    Ok(())
}

#[tokio::test]
async fn a_miss_without_a_baseline_and_a_bad_selector_get_the_drivers_own_errors() -> Outcome {
    let rig = Rig::new();
    rig.site.show(account("js"));
    let bare = rig.bare().await?;
    let driver = locum::wrap_with(bare.clone(), rig.config(Mode::Heal)).await?;
    for selector in ["#qa-export", "button[["] {
        let ours = driver.find(By::Css(selector)).await.unwrap_err();
        let (notes, theirs): (Vec<_>, Vec<_>) =
            ours.to_string().lines().map(str::to_owned).partition(|line| line.contains("locum: "));
        assert_eq!(notes.iter().any(|note| note.contains("it has no baseline")), selector.starts_with('#'));
        assert_eq!(
            theirs.join("\n").trim_end(),
            bare.find(By::Css(selector)).await.unwrap_err().to_string().trim_end()
        );
    }
    driver.quit().await?;
    assert!(rig.project.signals().is_empty());
    Ok(())
}
