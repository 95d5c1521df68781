//! `explain`, `replay` and `tune`, on decisions that were made in a real browser.

use locum::Mode;
use serde_json::Value;
use thirtyfour::prelude::*;

use crate::harness::{Outcome, Project, Rig, capabilities, page};

/// Asks for each selector through the real proxy. A miss is not an error here.
async fn visit(rig: &Rig, mode: Mode, html: &str, selectors: &[impl AsRef<str>]) -> Outcome {
    rig.site.show(page(html));
    let proxy = rig.proxy(mode);
    let driver = rig.connect(proxy.url(), capabilities(1.0)).await?;
    for selector in selectors {
        driver.find_all(By::Css(selector.as_ref())).await?;
    }
    Ok(driver.quit().await?)
}

fn json(project: &Project, arguments: &[&str]) -> Value {
    serde_json::from_str(&project.locum(&[arguments, &["--format", "json"]].concat()).success())
        .expect("JSON")
}

/// Each of the first four links heals one of the first four. Of the others one is gone, one has a twin and one is a list.
const SELECTORS: [&str; 7] = ["#stays", "#moves", "#restyled", "#far", "#removed", "#doubled", ".fruit"];

fn release(new: bool) -> String {
    let pick = |old: &'static str, changed: &'static str| if new { changed } else { old };
    let button = |id: &str, label: &str, style: &str| {
        let id = if new { format!("id={id}_button") } else { format!("id={id}") };
        format!("<button {id} style='position:absolute;font-size:18px;{style}'>{label}</button>")
    };
    let class = pick("fruit", "produce");
    [
        button("stays", "Save draft", "left:20px;top:20px"),
        button("moves", "Publish", pick("left:200px;top:20px", "left:200px;top:90px")),
        button("restyled", "Preview", pick("left:400px;top:20px", "left:400px;top:90px;font:bold 30px serif")),
        button("far", "Archive", pick("left:20px;top:160px", "left:20px;top:3000px")),
        button("removed", "Delete", "left:200px;top:160px").repeat(usize::from(!new)),
        button("doubled", "Share", "left:400px;top:3000px").repeat(1 + usize::from(new)),
        format!("<ul style='margin-top:240px'><li class={class}>Apple<li class={class}>Pear<li class={class}>Plum</ul>"),
    ]
    .concat()
}

#[tokio::test]
async fn live_decisions_replay_exactly_and_each_link_weight_changes_one() -> Outcome {
    let rig = Rig::new();
    let project = &rig.project;
    visit(&rig, Mode::Record, &release(false), &SELECTORS).await?;
    visit(&rig, Mode::Heal, &release(true), &SELECTORS).await?;

    let same = json(project, &["replay", "--all"]);
    assert_eq!((&same["replayed"], &same["identical"]), (&7.into(), &7.into()), "{same:#}");
    assert_eq!(project.locum(&["replay"]).success(), "Replayed 7 decisions: none changed.\n");

    for (link, selector) in locum_strategies::chain::links()
        .zip(SELECTORS)
        .take(4)
        .filter(|(link, _)| link.missing_feature.is_none())
    {
        let link = link.name.to_string();
        let signal = project.signal(selector);
        assert_eq!(signal["strategy"], link, "{signal:#}");
        let off = json(project, &["replay", "--set", &format!("strategies.{link}.weight=0")]);
        let change = off["changes"].as_array().unwrap().iter().find(|change| change["id"] == signal["id"]);
        assert_ne!(change.expect(&link)["after"]["strategy"], link);
    }

    let id = |selector| project.signal(selector)["id"].as_str().unwrap().to_owned();
    let text = project.locum(&["explain", &id("#far")[..6]]).success();
    assert!(text.contains("healed by lcs to button \"Archive\"") && text.contains("chosen"), "{text}");
    let lever = text.lines().find_map(|line| line.trim().strip_prefix("gate.confidence = ")).expect(&text);
    project.write(
        "locum.toml",
        format!("[[overrides]]\nlocator = '#far'\ngate.confidence = {}", lever.split(' ').next().unwrap()),
    );
    let text = project.locum(&["replay"]).success();
    assert!(text.contains("now  gone (") && text.ends_with("1 changed (1 in outcome).\n"), "{text}");

    let twins = json(project, &["explain", &id("#doubled")]);
    assert_eq!(twins["decision"]["outcome"], "ambiguous");
    assert!(twins["decision"]["candidates"].as_array().unwrap()[..2].iter().all(|one| one["veto"].is_null()));

    // Where the time budget ran out is saved too.
    project.write("locum.toml", "gate.budget_ms = 0");
    visit(&rig, Mode::Heal, &release(true), &SELECTORS[..2]).await?;
    assert_eq!(project.signal("#stays")["strategy"], "lcs");
    assert_eq!(json(project, &["replay", "--all"])["identical"], 2);
    Ok(())
}

#[tokio::test]
async fn tune_mends_bad_weights_from_accepted_heals_and_keeps_the_comments() -> Outcome {
    let names = "apple bread cheese dates eggs flour grapes honey jam kale lemon milk nuts olives pasta \
                 quince rice salt tea vinegar walnut";
    let links = |with_ids: bool| -> String {
        let link =
            |name| format!("<a {}={name} href=/{name}>{name}</a> ", if with_ids { "id" } else { "class" });
        format!("<nav style='margin-top:3000px'>{}</nav>", names.split(' ').map(link).collect::<String>())
    };
    let selectors: Vec<_> = names.split(' ').map(|name| format!("#{name}")).collect();
    let rig = Rig::new();
    let project = &rig.project;
    visit(&rig, Mode::Record, &links(true), &selectors).await?;
    visit(&rig, Mode::Heal, &links(false), &selectors).await?;
    project.locum(&["accept", "--all"]).success();

    let bad = "# Ours.\r\n[strategies.lcs]\r\nweight = 0.01 # A slip.\r\n";
    project.write("locum.toml", bad);
    assert_eq!(json(project, &["replay"])["changes"].as_array().unwrap().len(), 21);
    let study = json(project, &["tune"]);
    let held_out = &study["held_out"];
    assert_eq!(
        (&held_out["before"]["healed"], &held_out["after"]["healed"]),
        (&0.into(), &7.into()),
        "{study:#}"
    );
    assert_eq!(project.read("locum.toml"), bad);

    assert!(project.locum(&["tune", "--write"]).success().contains("strategies.lcs.weight  0.01 -> "));
    assert_eq!(project.read("locum.toml"), bad.replace("0.01", &study["changes"][0]["to"].to_string()));
    assert!(project.locum(&["replay"]).success().ends_with("none changed.\n"));
    assert!(project.locum(&["tune"]).success().contains("Keep the settings."));
    Ok(())
}
