//! Tapping and typing by look, on a form that is one canvas.

use locum::Mode;
use locum::screen::{ScreenError, ScreenQueryable, Target};
use serde_json::json;
use thirtyfour::prelude::*;

use crate::harness::{Outcome, Rig, capabilities, fixture, script, send};

async fn form(rig: &Rig, server: &str, ratio: f32) -> Outcome<WebDriver> {
    rig.site.show_folder(fixture("canvas"));
    let driver = rig.connect(server, capabilities(ratio)).await?;
    driver.set_window_rect(0, 0, 800, 620).await?;
    driver.goto(rig.site.url("/form.html")).await?;
    Ok(driver)
}

#[tokio::test]
async fn a_canvas_form_is_filled_in_and_sent_by_look() -> Outcome {
    let rig = Rig::new();
    let driver = form(&rig, rig.driver.url(), 1.0).await?;
    let control = |class| driver.on_screen(Target::control(class)).nowait();
    control("field").below("Name").send_keys("Ann").await?;
    control("field").below("Name").send_keys(" Leeds").await?;
    control("field").below("Email").send_keys("ann@example.orgg" + Key::Backspace).await?;
    control("checkbox").left_of("Parking").click().await?;
    driver.on_screen(Target::icon("search")).click().await?;
    control("button").near("Breakfast").click().await?;
    let sent = json!({ "Name": "Ann Leeds", "Email": "ann@example.org", "City": "", "Breakfast": false, "Parking": true });
    assert_eq!(script(&driver, "return form").await?, json!({ "sent": sent, "hits": ["search"] }));

    assert!(
        matches!(control("checkbox").click().await, Err(ScreenError::Ambiguous { places, .. }) if places.len() == 2)
    );
    assert!(matches!(control("radio").click().await, Err(ScreenError::NotFound { .. })));
    assert!(matches!(control("field").below("Book a room").click().await, Err(ScreenError::NotFound { .. })));
    for (target, known) in [(Target::control("feild"), "field"), (Target::icon("bin"), "delete")] {
        let error = driver.on_screen(target).wait_until_absent().await.expect_err("an unknown name");
        assert!(matches!(&error, ScreenError::Invalid(message) if message.contains(known)), "{error}");
    }
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn the_proxy_finds_controls_and_icons_and_types_on_a_dense_screen() -> Outcome {
    let rig = Rig::new();
    let proxy = rig.proxy(Mode::Heal);
    let driver = form(&rig, proxy.url(), 2.0).await?;
    let find = async |using, value: String| {
        send(&driver, "element", json!({ "using": using, "value": value })).await
    };
    let element = |reference| WebElement::from_json(reference, driver.handle().clone());

    let city = json!({ "control": "field", "below": "City" }).to_string();
    element(find("-locum control", city).await?)?.send_keys("York").await?;
    element(find("-locum icon", "delete".into()).await?)?.click().await?;
    assert_eq!(
        script(&driver, "return window.eval('[fields[2].text, ...form.hits]')").await?,
        json!(["York", "delete"])
    );
    assert_eq!(find("-locum control", "field".into()).await?["error"], "invalid selector");
    assert_eq!(find("-locum icon", "print".into()).await?["error"], "no such element");
    Ok(driver.quit().await?)
}
