//! The items at the root of the `locum` crate, as 0.1.0 had them.

use std::fmt::Debug;
use std::path::Path;

use locum::{Config, ConfigBuilder, Error, Mode, Override, Settings};
use serde::Serialize;
use serde::de::DeserializeOwned;
use thirtyfour::prelude::*;

use crate::harness::{Outcome, Project, Rig, assert_is, page, refusal};

/// Compiles only for a type that can be printed, cloned and shared between threads.
pub fn is_shareable<T: Clone + Debug + Send + Sync + Unpin + 'static>() {}

/// Compiles only for an error that `?` can box.
pub fn is_error<T: std::error::Error + Send + Sync + 'static>() {}

/// Writes a value as JSON, and reads it back.
#[track_caller]
pub fn assert_round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let json = serde_json::to_string(value).expect("JSON");
    assert_eq!(&serde_json::from_str::<T>(&json).expect("its own JSON"), value);
}

#[test]
fn the_types_keep_their_traits() {
    fn is_copy_and_eq<T: Copy + Eq>() {}
    is_shareable::<(Config, ConfigBuilder, Override, Settings, Mode)>();
    is_copy_and_eq::<Mode>();
    is_error::<Error>();
    assert_round_trip(&Settings::default());
    let modes = [Mode::Heal, Mode::Strict, Mode::Record, Mode::Off];
    assert_eq!(serde_json::json!(modes), serde_json::json!(["heal", "strict", "record", "off"]));
    assert_round_trip(&modes);
}

#[test]
fn the_builder_lays_each_call_over_the_last() -> Result<(), Error> {
    let project = Project::new();
    project.write("locum.toml", "runs.keep = 2\n[profiles.ci]\ngate.margin = 0.3\ngate.rivals = 3");
    let config = ConfigBuilder::default()
        .project()
        .file(project.path().join("locum.toml"))
        .profile("ci")
        .toml("gate.budget_ms = 4")
        .dir(project.dir())
        .run("nightly")
        .mode(Mode::Strict)
        .set("runs.scenes_megabytes", 5)
        .set("attributes.test_ids", vec!["data-e2e"])
        .with_override(Override::page("/checkout*").set("gate.confidence", 0.8))
        .with_override(Override::locator("#pay").on_page("/cart").set("mode", "off"))
        .build()?;
    let (dir, settings): (&Path, &Settings) = (config.dir(), config.settings());
    assert_eq!((dir, settings.mode), (&*project.dir(), Mode::Strict));
    let (gate, runs) = (&settings.gate, &settings.runs);
    assert_eq!((runs.keep, gate.margin, gate.budget_ms, runs.scenes_megabytes), (2, 0.3, 4, 5));
    assert_eq!(Config::load()?.settings(), Config::builder().project().build()?.settings());
    Ok(())
}

#[test]
fn settings_can_be_changed_field_by_field() -> Outcome {
    let mut settings = Settings::default();
    settings.strategies.ocr.weight = 0.0;
    settings.redact.patterns = vec![r"\d+".to_owned()].try_into()?;
    let config = Config::builder().settings(&settings).build()?;
    assert_eq!(config.settings(), &settings);
    assert!(config.settings().redact.patterns.is_match("card 4242"));
    assert_eq!(config.settings().redact.patterns.replace_all("card 4242", "*"), "card *");
    Ok(())
}

#[test]
fn an_error_can_be_taken_apart() {
    let describe = |error: Error| match error {
        Error::Settings(message) => message,
        Error::File { path, source, .. } => format!("{}: {:?}", path.display(), source.kind()),
        Error::Damaged { path, cause, .. } => format!("{}: {}", path.display(), cause.as_str()),
        Error::Newer { path, version, .. } => format!("{}: {}", path.display(), u32::to_string(&version)),
        _ => String::new(),
    };
    assert!(describe(Config::builder().set("gate.margn", 1).build().unwrap_err()).contains("gate.margn"));
}

/// `wrap` would write in this repository, so only its signature is held here. `examples/heal.rs` runs it.
fn _wrap(driver: WebDriver) -> impl Future<Output = WebDriverResult<WebDriver>> + Send {
    locum::wrap(driver)
}

#[tokio::test]
async fn a_wrapped_driver_heals_unless_it_is_paused() -> Outcome {
    let rig = Rig::new();
    rig.record(page("<button id=save>Save</button>"), &["#save"]).await?;
    rig.site.show(page("<button id=save-button>Save</button>"));
    let wrapping = tokio::spawn(locum::wrap_with(rig.bare().await?, rig.config(Mode::Heal)));
    let driver: WebDriver = wrapping.await??;
    let paused: WebDriverResult<()> = locum::pause(&driver).await;
    paused?;
    refusal(&driver, By::Css("#save")).await?;
    locum::resume(&driver).await?;
    assert_is(&driver, &driver.find(By::Css("#save")).await?, "#save-button").await?;
    Ok(driver.quit().await?)
}
