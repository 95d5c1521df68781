//! What `review`, `accept`, `reject` and `prune` do to the runs that follow.

use locum::Mode;
use serde_json::Value;
use thirtyfour::prelude::*;

use crate::harness::{Finished, Outcome, Rig, assert_is, page, refusal};

fn shop(buy: &str, help: &str) -> String {
    page(&format!("<button id={buy}>Buy now</button><p><a id={help} href=/faq>Read the questions</a></p>"))
}

/// A rig whose latest run has healed `#buy` and `#help`.
async fn healed() -> Outcome<Rig> {
    let rig = Rig::new();
    rig.record(shop("buy", "help"), &["#buy", "#help"]).await?;
    rig.site.show(shop("order", "faq"));
    let driver = rig.wrapped(Mode::Heal).await?;
    driver.find(By::Css("#buy")).await?;
    driver.find(By::Css("#help")).await?;
    driver.quit().await?;
    Ok(rig)
}

fn id(rig: &Rig, locator: &str) -> String {
    rig.project.signal(locator)["id"].as_str().expect("an id").to_owned()
}

fn recorded(rig: &Rig, text: &str) -> bool {
    rig.project.baselines().values().any(|bytes| String::from_utf8_lossy(bytes).contains(text))
}

#[tokio::test]
async fn an_accepted_heal_goes_on_and_a_rejected_one_is_never_made_again() -> Outcome {
    let rig = healed().await?;
    rig.project.write("answers", "what\nr\r\na\n");
    let answers = std::fs::File::open(rig.project.path().join("answers"))?;
    let shown = Finished::of(rig.project.command(&["review"]).stdin(answers)).success();
    assert!(
        shown.contains("now     button \"Buy now\"") && shown.contains("1 accepted, 1 rejected, 0 left."),
        "{shown}"
    );
    assert_eq!(rig.project.signal("#buy")["verdict"], "rejected");
    assert!(recorded(&rig, r#""id": "faq""#));

    rig.project.write("shop.js", "By.css('#buy'); By.css('#help')");
    assert!(rig.project.locum(&["fix"]).failure(0).contains("skipped #buy: its heal on / was rejected"));

    // A rejection outlasts another change of id.
    rig.site.show(shop("purchase", "faq"));
    let driver = rig.wrapped(Mode::Heal).await?;
    refusal(&driver, By::Css("#buy")).await?;
    assert_is(&driver, &driver.find(By::Css("#help")).await?, "#faq").await?;
    driver.quit().await?;
    assert_eq!(rig.project.signal("#buy")["rule"], "rejected");
    Ok(())
}

#[tokio::test]
async fn a_class_that_was_replaced_goes_on_healing_once_accepted() -> Outcome {
    let rig = Rig::new();
    rig.record(page("<button class=launch>Start</button>"), &[".launch"]).await?;
    rig.site.show(page("<button class=ignite>Start</button>"));
    for _ in 0..2 {
        let driver = rig.wrapped(Mode::Heal).await?;
        assert_is(&driver, &driver.find(By::Css(".launch")).await?, ".ignite").await?;
        driver.quit().await?;
        rig.project.locum(&["accept", "--all"]).success();
    }
    Ok(())
}

#[tokio::test]
async fn a_verdict_undoes_the_one_before() -> Outcome {
    let rig = healed().await?;
    let (project, buy) = (&rig.project, id(&rig, "#buy"));
    project.locum(&["reject", &buy]).success();
    let rejected = project.baselines();
    project.locum(&["accept", &buy]).success();
    assert!(!recorded(&rig, "rejected") && recorded(&rig, r#""id": "order""#));
    project.locum(&["reject", &buy]).success();
    assert_eq!(project.baselines(), rejected);

    project.locum(&["accept", "--all"]).success();
    assert_eq!(project.signal("#buy")["verdict"], "rejected");
    assert_eq!(project.signal("#help")["verdict"], "accepted");
    Ok(())
}

#[tokio::test]
async fn a_pointed_element_takes_the_place_of_a_heal_and_only_on_its_own_page() -> Outcome {
    let rig = healed().await?;
    let (project, buy) = (&rig.project, id(&rig, "#buy"));
    project.write("shop.js", "By.css('#buy')");
    let cases = project.files(".locum/runs").into_iter();
    let (path, case) = cases
        .filter(|(path, _)| path.extension().is_some_and(|it| it == "json"))
        .find(|(path, _)| path.to_string_lossy().contains(&format!("cases/{buy}")))
        .expect("a saved case");
    let (page, case) = (path.file_stem().unwrap().to_string_lossy(), serde_json::from_slice::<Value>(&case)?);
    let nodes = case["case"]["scene"]["nodes"].as_array().expect("a scene");
    let link = nodes.iter().position(|node| node["attributes"]["id"] == "faq").expect("the link");
    for (pointed, error) in
        [(format!("{buy}-00000000.{link}"), "another saved page"), (format!("{page}.9999"), "no locator")]
    {
        assert!(project.locum(&["judge", "--write", "--point", &pointed]).failure(2).contains(error));
    }
    assert_eq!(project.signal("#buy")["verdict"], Value::Null);

    project.locum(&["judge", "--point", &format!("{page}.{link}")]).success();
    assert_eq!(project.signal("#buy")["suggestion"]["value"], "#faq");
    project.locum(&["judge", "--write", "--right", &buy]).success();
    assert_eq!(project.read("shop.js"), "By.css('#order')");
    assert!(!recorded(&rig, "replacement"));
    Ok(())
}

#[tokio::test]
async fn a_drift_that_is_judged_right_follows_its_element_even_if_it_cannot_be_written() -> Outcome {
    let (rig, second) = (Rig::new(), "nav > a:nth-child(2)");
    let menu = |new: &str| page(&format!("<nav><a href=/a>News</a> {new} <a href=/b>Prices</a></nav>"));
    rig.record(menu(""), &[second]).await?;
    rig.site.show(menu("<a href=/c>Jobs</a>"));
    for truth in ["[href='/c']", "[href='/b']"] {
        let driver = rig.wrapped(Mode::Heal).await?;
        assert_is(&driver, &driver.find(By::Css(second)).await?, truth).await?;
        driver.quit().await?;
        let page = rig.project.locum(&["report", "--format", "html"]).success();
        assert!(!page.contains("drawn from the HTML"));
        rig.project.locum(&["judge", "--write", "--right", &id(&rig, second)]).success();
    }
    Ok(())
}

#[tokio::test]
async fn prune_shows_first_and_distrusts_a_part_of_the_suite() -> Outcome {
    let rig = Rig::new();
    let project = &rig.project;
    assert!(project.locum(&["prune", "--write"]).failure(2).contains("there is no run"));
    rig.record(shop("buy", "help"), &["#buy", "#help", "header"]).await?;
    let all = project.baselines();

    rig.record(shop("buy", "help"), &["#buy"]).await?;
    assert!(project.locum(&["prune", "--write"]).failure(2).contains("only 1 of 3"));
    rig.record(shop("buy", "help"), &["#buy", "header"]).await?;
    assert_eq!(project.locum(&["prune"]).success(), "#help on /\n");
    assert_eq!(project.baselines(), all);

    project.locum(&["prune", "--write"]).success();
    let mut kept = all.clone();
    kept.retain(|path, _| !path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("help-")));
    assert_eq!((all.len() - kept.len(), project.baselines()), (2, kept), "its file and its picture go");
    Ok(())
}

#[tokio::test]
async fn fix_waits_for_every_page_on_which_a_locator_was_recorded() -> Outcome {
    let rig = Rig::new();
    rig.site.show(shop("buy", "help"));
    let driver = rig.wrapped(Mode::Record).await?;
    driver.find(By::Css("#buy")).await?;
    driver.goto(rig.site.url("/cart")).await?;
    driver.find(By::Css("#buy")).await?;
    driver.quit().await?;

    rig.site.show(shop("order", "help"));
    let driver = rig.wrapped(Mode::Heal).await?;
    driver.find(By::Css("#buy")).await?;
    driver.quit().await?;
    rig.project.write("shop.js", "By.css('#buy')");
    assert!(rig.project.locum(&["fix", "--write"]).failure(0).contains("also recorded on /cart"));
    assert_eq!(rig.project.read("shop.js"), "By.css('#buy')");
    Ok(())
}
