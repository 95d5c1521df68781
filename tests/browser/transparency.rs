//! A passing test stays as it was: the same answers, and the same page.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use http::Method;
use locum::Mode;
use serde_json::{Value, json};
use thirtyfour::prelude::*;

use crate::harness::{Dice, Outcome, Rig, capabilities, page, script};

const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
const STEPS: usize = 120;
const SELECTORS: [&str; 10] =
    ["#add", "#drop", "#ask", "#later", "#name", "#far", "li", "li:last-child", "#absent", "p["];

/// It notes every event and change, and each number that it draws from a seeded `Math.random`.
const APPLICATION: &str = "<input id=name><button id=add>Add</button><button id=drop>Drop</button>
<button id=ask>Ask</button><button id=later>Later</button><ul></ul><div style=height:2000px></div><a id=far href=#end>End</a>
<script>
const notes = [], list = document.querySelector('ul');
let seed = 1, timers = 0;
Math.random = () => (seed = seed * 16807 % 2147483647) / 2147483647;
const grow = () => list.insertAdjacentHTML('beforeend', `<li>Item ${Math.random()}`);
const actions = {
  add: grow,
  drop: () => list.lastChild?.remove(),
  ask: () => notes.push(confirm('Sure?')),
  later: () => { timers++; setTimeout(() => { document.title += '!'; timers--; }, 40); },
};
addEventListener('click', (event) => actions[event.target.id]?.());
for (const kind of ['click', 'input', 'change', 'keydown', 'resize'])
  addEventListener(kind, (event) => notes.push(`${kind} ${event.target.id}`), true);
new MutationObserver((changes) => notes.push(`changes ${changes.length}`))
  .observe(document.body, {subtree: true, childList: true, attributes: true});
window.state = () => timers ? null : [notes, seed, document.title, scrollY, document.activeElement.id,
  document.getElementById('name').value, list.innerHTML, Object.keys(window).filter((key) => /locum/i.test(key))];
</script>";

/// A session whose answers are put so that those of two sessions can be compared.
struct Player {
    client: reqwest::Client,
    session: String,
    /// A number for each element and window, in the order met.
    numbers: HashMap<String, usize>,
    answers: Vec<String>,
}

impl Player {
    async fn ask(&self, method: Method, path: &str, body: &Value) -> Outcome<Value> {
        let request = self.client.request(method.clone(), format!("{}/{path}", self.session));
        let request = if method == Method::POST { request.body(body.to_string()) } else { request };
        let answer = request.header("content-type", "application/json").send().await?.bytes().await?;
        Ok(serde_json::from_slice::<Value>(&answer)?["value"].take())
    }

    async fn play(&mut self, method: Method, path: &str, body: Value) -> Outcome<Value> {
        let answer = self.ask(method, path, &body).await?;
        let plain = self.plain(&answer, path.starts_with("window"));
        self.answers.push(format!(
            "{} {}: {plain}",
            path.rsplit('/').next().unwrap_or_default(),
            body["value"]
        ));
        Ok(answer)
    }

    fn plain(&mut self, value: &Value, is_handle: bool) -> Value {
        if let Some(id) =
            value[ELEMENT].as_str().or(value["handle"].as_str()).or(value.as_str().filter(|_| is_handle))
        {
            let next = self.numbers.len();
            return json!(*self.numbers.entry(id.to_owned()).or_insert(next));
        }
        match value {
            Value::Array(items) => items.iter().map(|item| self.plain(item, is_handle)).collect(),
            _ => value.get("error").unwrap_or(value).clone(),
        }
    }

    /// Notes the page's state, once its timers have run.
    async fn note_state(&mut self) -> Outcome {
        let (body, started) =
            (json!({ "script": "return window.state ? state() : 0", "args": [] }), Instant::now());
        let mut state = Value::Null;
        while state.is_null() && started.elapsed() < Duration::from_secs(30) {
            state = self.ask(Method::POST, "execute/sync", &body).await?;
        }
        let state = self.plain(&state, false);
        self.answers.push(format!("state: {state}"));
        Ok(())
    }

    async fn step(&mut self, dice: &mut Dice, address: &str, windows: &[Value]) -> Outcome {
        let locator = json!({ "using": "css selector", "value": dice.pick(&SELECTORS) });
        match dice.below(14) {
            0 => drop(self.play(Method::POST, "url", json!({ "url": address })).await?),
            1 => drop(self.play(Method::POST, "frame", json!({ "id": 0 })).await?),
            2 => drop(self.play(Method::POST, "frame", json!({ "id": null })).await?),
            3 => drop(self.play(Method::POST, "window", json!({ "handle": windows[dice.below(2)] })).await?),
            4 => self.note_state().await?,
            5 | 6 => drop(self.play(Method::POST, "elements", locator).await?),
            _ => {
                let found = self.play(Method::POST, "element", locator.clone()).await?;
                let (verb, answer) =
                    (dice.pick(&["click", "click", "text", "value"]), dice.pick(&["accept", "dismiss"]));
                let Some(id) = found[ELEMENT].as_str() else { return Ok(()) };
                let method = if verb == "text" { Method::GET } else { Method::POST };
                let verb = if verb == "value" && locator["value"] != "#name" { "click" } else { verb };
                self.play(method, &format!("element/{id}/{verb}"), json!({ "text": "Some words" })).await?;
                if locator["value"] == "#ask" {
                    self.play(Method::GET, "alert/text", Value::Null).await?;
                    self.play(Method::POST, &format!("alert/{answer}"), json!({})).await?;
                }
            }
        }
        Ok(())
    }
}

async fn answers(rig: &Rig, server: &str, seed: u64) -> Outcome<Vec<String>> {
    let (driver, address) = (rig.connect(server, capabilities(1.0)).await?, rig.site.url("/"));
    let session = format!("{}/session/{}", server.trim_end_matches('/'), driver.session_id());
    let mut player =
        Player { client: reqwest::Client::new(), session, numbers: HashMap::new(), answers: Vec::new() };
    let first = player.play(Method::GET, "window", Value::Null).await?;
    let second = player.play(Method::POST, "window/new", json!({ "type": "window" })).await?["handle"].take();
    let (windows, mut dice) = ([second, first], Dice(seed));
    for window in &windows {
        player.play(Method::POST, "window", json!({ "handle": window })).await?;
        player.play(Method::POST, "url", json!({ "url": address })).await?;
    }
    for _ in 0..STEPS {
        player.step(&mut dice, &address, &windows).await?;
    }
    player.note_state().await?;
    driver.quit().await?;
    Ok(player.answers)
}

#[tokio::test]
async fn random_commands_get_the_same_answers_and_leave_the_same_page() -> Outcome {
    for seed in 1..=2 {
        let rig = Rig::new();
        let framed = page(&format!("<iframe src=/inner width=700 height=300></iframe>{APPLICATION}"));
        rig.site.show_pages([("/", framed), ("/inner", page(APPLICATION))]);
        let bare = answers(&rig, rig.driver.url(), seed).await?;
        assert!(bare.iter().any(|answer| answer.contains("Sure?")), "seed {seed} opens no dialog");
        for mode in [Mode::Record, Mode::Heal] {
            let proxy = rig.proxy(mode);
            let proxied = answers(&rig, proxy.url(), seed).await?;
            let differing = bare.iter().zip(&proxied).enumerate().find(|(_, (one, other))| one != other);
            assert_eq!((differing, proxied.len()), (None, bare.len()), "seed {seed}, {mode:?}");
        }
        assert!(!rig.project.baselines().is_empty());
    }
    Ok(())
}

#[tokio::test]
async fn a_healed_list_of_one_grows_with_the_page() -> Outcome {
    let rig = Rig::new();
    let list = |class: &str, names: &[&str]| {
        let items: String = names.iter().map(|name| format!("<li class={class}>{name}")).collect();
        page(&format!("<h1>Basket</h1><ul>{items}</ul>"))
    };
    rig.site.show(list("item", &["Tea", "Rice"]));
    let driver = rig.wrapped(Mode::Record).await?;
    driver.find_all(By::Css(".item")).await?;
    driver.quit().await?;
    rig.site.show(list("entry", &["Tea"]));
    let driver = rig.wrapped(Mode::Heal).await?;
    assert_eq!(driver.find_all(By::Css(".item")).await?.len(), 1);
    script(&driver, "document.querySelector('ul').insertAdjacentHTML('beforeend', '<li class=entry>Rice')")
        .await?;
    assert_eq!(driver.find_all(By::Css(".item")).await?.len(), 2);
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_miss_that_locum_leaves_alone_says_why() -> Outcome {
    let rig = Rig::new();
    rig.site.show(page("<h1>Basket</h1><p class=busy>Loading</p>"));
    let driver = rig.wrapped(Mode::Heal).await?;
    assert!(crate::harness::refusal(&driver, By::Css("#pay")).await?.contains("it has no baseline"));
    driver.find(By::Css(".busy")).await?;
    script(&driver, "document.querySelector('.busy').remove()").await?;
    assert!(
        crate::harness::refusal(&driver, By::Css(".busy")).await?.contains("has matched on this page before")
    );
    Ok(driver.quit().await?)
}
