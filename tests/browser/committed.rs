//! Which runs change the committed baselines, and what heal mode keeps apart from them.

use locum::Mode;
use thirtyfour::prelude::*;

use crate::harness::{Outcome, Rig, assert_is, page, refusal};

fn profile(save: &str, leave: &str) -> String {
    page(&format!(
        "<h1>Profile</h1><button id={save}>Save changes</button><a id={leave} href=/out>Sign out</a>"
    ))
}

async fn assert_heals(rig: &Rig, pairs: &[(&str, &str)]) -> Outcome {
    let driver = rig.wrapped(Mode::Heal).await?;
    for &(locator, truth) in pairs {
        assert_is(&driver, &driver.find(By::Css(locator)).await?, truth).await?;
    }
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_plain_run_commits_nothing_and_record_replaces_only_what_it_saw() -> Outcome {
    let rig = Rig::new();
    let is_learnt = |name| rig.project.learnt().keys().any(|it| it.to_string_lossy().contains(name));
    rig.site.show(profile("save", "leave"));
    assert_heals(&rig, &[("#save", "button"), ("#leave", "main a")]).await?;
    assert!(rig.project.baselines().is_empty() && is_learnt("save-") && is_learnt("leave-"));

    rig.record(profile("save", "leave"), &["#save"]).await?;
    assert!(!is_learnt("save-") && is_learnt("leave-"));
    let recorded = rig.project.baselines();
    rig.site.show(profile("save-button", "leave-link"));
    assert_heals(&rig, &[("#save", "button"), ("#leave", "main a"), ("h1", "h1")]).await?;
    assert!(rig.project.baselines() == recorded);
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn what_a_test_taught_is_dropped_if_it_never_reached_its_end() -> Outcome {
    let rig = Rig::new();
    rig.site.show(page("<h1>Profile</h1><button class=primary>Delete</button>"));
    let driver = rig.wrapped(Mode::Heal).await?;
    driver.find(By::Css(".primary")).await?.click().await?;
    drop(driver);
    assert!(rig.project.learnt().is_empty());

    rig.site
        .show(page("<h1>Profile</h1><button class=main>Save</button><button class=danger>Delete</button>"));
    let driver = rig.wrapped(Mode::Heal).await?;
    assert!(refusal(&driver, By::Css(".primary")).await?.contains("no baseline"));
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn recording_a_part_of_the_suite_loses_nothing_and_a_new_locator_stops_no_heal() -> Outcome {
    let rig = Rig::new();
    rig.record(profile("save", "leave"), &["#save", "#leave"]).await?;
    let recorded = rig.project.baselines();
    let news = "<footer><h2>News</h2><a href=/prices>See our new prices</a></footer>";
    rig.record(profile("save-profile", "leave-link") + news, &["#save-profile"]).await?;
    let now = rig.project.baselines();
    assert!(now.len() > recorded.len() && recorded.iter().all(|(path, bytes)| now.get(path) == Some(bytes)));
    assert_heals(&rig, &[("#save", "#save-profile"), ("#leave", "#leave-link")]).await
}

#[tokio::test]
async fn recording_with_other_rows_or_another_window_changes_no_file() -> Outcome {
    let people = |rows: &[(&str, &str)]| {
        let row = |(name, born): &(&str, &str)| {
            format!("<tr class=person><td class=name>{name}<td>{born}<td><button class=edit>Edit</button>")
        };
        page(&format!(
            "<h1>People</h1><p id=count>{} people</p><input id=search placeholder=Search><button id=add>Add a person</button>\
             <table><tr><th>Name<th>Born<th></tr>{}</table><button id=export style='float:right'>Export</button>",
            rows.len(),
            rows.iter().map(row).collect::<String>()
        ))
    };
    let first = [("Ann Lee", "1984-03-17"), ("Bob Ray", "1991-11-02"), ("Cyd Fox", "1976-07-29")];
    let other = [
        ("Dimitri Oak", "2001-01-30"),
        ("Eve Ng", "1969-12-01"),
        ("Flo Day", "1990-05-05"),
        ("Gus Li", "1955-08-14"),
    ];
    let (rig, mut recorded) = (Rig::new(), None);
    for (rows, width) in [(&first[..], 1280), (&other[..], 1280), (&first[..], 700), (&other[..1], 900)] {
        rig.site.show(people(rows));
        let driver = rig.wrapped(Mode::Record).await?;
        driver.set_window_rect(0, 0, width, 800).await?;
        driver.find(By::Css("#search")).await?.send_keys(rows[0].0).await?;
        for selector in ["#add", "#export", "table", ".person .edit"] {
            driver.find(By::Css(selector)).await?.click().await?;
        }
        for selector in ["h1", "#count", ".name"] {
            driver.find(By::Css(selector)).await?.text().await?;
        }
        driver.find_all(By::Css(".person")).await?;
        driver.quit().await?;
        let now = rig.project.baselines();
        let before = recorded.get_or_insert_with(|| now.clone());
        let changed: Vec<_> =
            now.keys().chain(before.keys()).filter(|it| now.get(*it) != before.get(*it)).collect();
        assert!(changed.is_empty(), "{rows:?} at {width}: {changed:#?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_locator_that_meant_five_elements_heals_to_each() -> Outcome {
    let steps = ["Sign up", "Choose a plan", "Enter the address", "Pay", "Print the receipt"];
    let rig = Rig::new();
    for (mode, class) in [(Mode::Record, "next"), (Mode::Heal, "next-step")] {
        let driver = rig.wrapped(mode).await?;
        for step in steps {
            rig.site.show(page(&format!("<h1>Join</h1><button class={class}>{step}</button>")));
            driver.refresh().await?;
            let found = driver.find(By::Css(".next")).await?;
            assert_is(&driver, &found, "button").await?;
            found.click().await?;
        }
        driver.quit().await?;
    }
    Ok(())
}
