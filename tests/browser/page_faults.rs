//! Pages that get in locum's way. It heals them, or leaves the driver's answer and says why.

use std::sync::{Arc, Mutex};

use bytes::Bytes;
use http::{Request, Response};
use locum::Mode;
use serde_json::json;
use thirtyfour::error::WebDriverResult;
use thirtyfour::prelude::*;
use thirtyfour::session::http::{Body, HttpClient};

use crate::harness::{
    Outcome, Rig, Server, Site, assert_is, capabilities, page, refusal, script, without_side_channel,
};

/// A form whose button has the id `save` in the old release, and none in the new.
fn form(is_old: bool) -> String {
    let id = if is_old { "id=save" } else { "" };
    format!(
        "<form><h1>Profile</h1><label>Name <input name=who></label><button {id} name=go>Save profile</button></form>"
    )
}

/// Shows each page at its own path, and runs one browser through the proxy.
async fn browse(rig: &Rig, mode: Mode, pages: &[(&str, &str)]) -> Outcome<(WebDriver, Server)> {
    let with_form =
        |&(path, extra): &(&str, &str)| (path.to_owned(), page(&(form(mode == Mode::Record) + extra)));
    rig.site.show_pages(pages.iter().map(with_form).chain([("/".to_owned(), page(""))]));
    let proxy = rig.proxy(mode);
    Ok((rig.connect(proxy.url(), capabilities(1.0)).await?, proxy))
}

async fn warnings(driver: WebDriver, mut proxy: Server) -> Outcome<Vec<String>> {
    driver.quit().await?;
    assert!(proxy.stop().success());
    Ok(proxy
        .output()
        .lines()
        .filter(|line| line.contains("warning") || line.contains("panicked"))
        .map(str::to_owned)
        .collect())
}

#[tokio::test]
async fn strict_policies_patched_built_ins_and_lone_surrogates_do_not_stop_a_heal() -> Outcome {
    let pages = [
        (
            "/policy",
            r#"<script>addEventListener('securitypolicyviolation', () => document.title = 'violated');
            document.head.insertAdjacentHTML('beforeend', `<meta http-equiv=Content-Security-Policy
            content="default-src 'none'; img-src 'self'; require-trusted-types-for 'script'">`)</script>"#,
        ),
        ("/to-json", "<script>Array.prototype.toJSON = function () { return `[${this.length}]` }</script>"),
        ("/frozen", "<script>Math.random = () => 0.5; Date.now = () => 0; setTimeout = () => 0</script>"),
        (
            "/shadowed",
            "<script>const capture = 1, check = 2, resolve = 3; var parent = null, Node = 4</script>",
        ),
        (
            "/surrogates",
            r"<p></p><script>const p = document.querySelector('p'), half = '\ud83d';
            p.textContent = 'x'.repeat(399) + '😀'; p.title = '\udc00'; document.querySelector('h1').append(half);
            document.querySelector('button').append(half); document.querySelector('button').title = half</script>",
        ),
    ];
    let rig = Rig::new();
    for mode in [Mode::Record, Mode::Heal] {
        let (driver, proxy) = browse(&rig, mode, &pages).await?;
        for (path, _) in pages {
            driver.goto(rig.site.url(path)).await?;
            let found = driver.find(By::Css("#save")).await.map_err(|error| format!("{path}: {error}"))?;
            assert_eq!(found.attr("name").await?.as_deref(), Some("go"), "{path}");
            assert_eq!(driver.title().await?, "Shop");
        }
        assert_eq!(warnings(driver, proxy).await?, [""; 0]);
    }
    assert_eq!(rig.project.outcomes(), ["healed"; 5]);
    Ok(())
}

#[tokio::test]
async fn a_page_that_breaks_locums_script_keeps_the_drivers_answers_with_one_warning() -> Outcome {
    let rig = Rig::new();
    rig.record(page(&form(true)), &["#save"]).await?;
    let (driver, proxy) = browse(&rig, Mode::Heal, &[]).await?;
    rig.site.show(page(
        &(form(false) + "<script>Element.prototype.getAttributeNames = () => { throw Error('no') }</script>"),
    ));
    driver.refresh().await?;
    for _ in 0..2 {
        refusal(&driver, By::Css("#save")).await?;
        assert_is(&driver, &driver.find(By::Css("[name=who]")).await?, "input").await?;
    }
    let warnings = warnings(driver, proxy).await?;
    assert!(matches!(&warnings[..], [one] if one.contains("javascript error")), "{warnings:?}");
    Ok(())
}

#[tokio::test]
async fn a_frame_of_another_origin_heals_inside_and_outside() -> Outcome {
    let (rig, other) = (Rig::new(), Site::start());
    let frame = format!("<iframe width=700 height=400 src='{}'></iframe>", other.url("/widget"));
    for mode in [Mode::Record, Mode::Heal] {
        other.show(page(&form(mode == Mode::Record)));
        let (driver, proxy) = browse(&rig, mode, &[("/host", &frame)]).await?;
        driver.goto(rig.site.url("/host")).await?;
        assert_is(&driver, &driver.find(By::Css("#save")).await?, "button").await?;
        driver.enter_frame(0).await?;
        assert_is(&driver, &driver.find(By::Css("#save")).await?, "button").await?;
        assert_eq!(script(&driver, "return location.pathname").await?, "/widget");
        assert_eq!(warnings(driver, proxy).await?, [""; 0]);
    }
    assert_eq!(rig.project.outcomes(), ["healed"; 2]);
    Ok(())
}

#[tokio::test]
async fn past_the_limits_of_size_and_depth_it_declines_and_says_why() -> Outcome {
    let hidden = "<div hidden></div><script>let box = document.querySelector('[hidden]');";
    let wide = format!("{hidden} box.innerHTML = '<i></i>'.repeat(100000)</script>");
    let deep = format!(
        "{hidden} for (let n = 0; n < 5000; n++) box = box.appendChild(document.createElement('b'))</script>"
    );
    let rig = Rig::new();
    let (driver, proxy) = browse(&rig, Mode::Record, &[("/wide", ""), ("/deep", "")]).await?;
    for path in ["/wide", "/deep"] {
        driver.goto(rig.site.url(path)).await?;
        driver.find(By::Css("#save")).await?;
        driver.find(By::Tag("form")).await?.find(By::Css("#save")).await?;
    }
    assert_eq!(warnings(driver, proxy).await?, [""; 0]);
    let (driver, proxy) = browse(&rig, Mode::Heal, &[("/wide", &wide), ("/deep", &deep)]).await?;
    for path in ["/wide", "/deep"] {
        driver.goto(rig.site.url(path)).await?;
        refusal(&driver, By::Css("#save")).await?;
        assert_is(&driver, &driver.find(By::Css("[name=who]")).await?, "input").await?;
        // The limits hold for what is searched, so a find under a smaller parent still heals.
        assert_is(&driver, &driver.find(By::Tag("form")).await?.find(By::Css("#save")).await?, "button")
            .await?;
    }
    let warnings = warnings(driver, proxy).await?;
    let says_why = matches!(&warnings[..], [wide, deep] if wide.contains("50000 elements") && deep.contains("1000 levels"));
    assert!(says_why, "{warnings:?}");
    Ok(())
}

/// Opens another page just before one of the commands to come.
#[derive(Clone, Default)]
struct Navigator {
    client: reqwest::Client,
    /// How many commands to let pass, and where to go then.
    plan: Arc<Mutex<Option<(usize, String)>>>,
}

#[async_trait::async_trait]
impl HttpClient for Navigator {
    async fn send(&self, request: Request<Body<'_>>) -> WebDriverResult<Response<Bytes>> {
        let is_due = |(left, _): &mut (usize, String)| std::mem::replace(left, left.saturating_sub(1)) == 0;
        let due = self.plan.lock().expect("a sound lock").take_if(is_due);
        if let Some((_, url)) = due {
            let uri = request.uri().to_string();
            let session = uri.split('/').take(5).collect::<Vec<_>>().join("/");
            let moved = self.client.post(session + "/url").json(&json!({ "url": url })).send().await?;
            assert!(moved.status().is_success());
        }
        self.client.send(request).await.map(without_side_channel)
    }

    async fn new(&self) -> Arc<dyn HttpClient> {
        Arc::new(Self::default())
    }
}

#[tokio::test]
async fn navigation_between_any_two_of_its_commands_never_gives_the_next_pages_element() -> Outcome {
    let (rig, navigator) = (Rig::new(), Navigator::default());
    for mode in [Mode::Record, Mode::Heal] {
        let next = page(&(form(false) + "<style>button { background: red }</style>"));
        rig.site.show_pages([("/", page(&form(mode == Mode::Record))), ("/next", next)]);
        let driver =
            WebDriver::builder(rig.driver.url(), capabilities(1.0)).client(navigator.clone()).await?;
        let driver = locum::wrap_with(driver, rig.config(mode)).await?;
        for passing in 1.. {
            // Each turn has a page of its own, so that each is recorded and healed afresh.
            let first = rig.site.url(&format!("/step-{}", char::from(b'a' + u8::try_from(passing)?)));
            driver.goto(&first).await?;
            if mode == Mode::Heal {
                driver.goto(rig.site.url("/")).await?;
            }
            *navigator.plan.lock().unwrap() = Some((passing, rig.site.url("/next")));
            let found = driver.find_all(By::Css("#save")).await?;
            if navigator.plan.lock().unwrap().take().is_some() {
                assert!(passing > 3 && found.len() == 1, "undisturbed after {passing} commands: {found:?}");
                break;
            }
            assert_eq!(found.len(), usize::from(mode == Mode::Record), "{mode:?}, after {passing} commands");
        }
        driver.goto(rig.site.url("/")).await?;
        driver.find(By::Css("#save")).await?;
        driver.quit().await?;
    }
    for (path, bytes) in rig.project.baselines() {
        assert!(!path.to_string_lossy().contains("next"), "{}", path.display());
        let picture = image::load_from_memory(&bytes).unwrap_or_default().into_rgb8();
        assert!(
            picture.pixels().all(|pixel| pixel.0 != [255, 0, 0]),
            "{} shows the next page",
            path.display()
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_find_of_what_no_scene_describes_is_no_cause_for_a_warning() -> Outcome {
    let rig = Rig::new();
    let (driver, proxy) = browse(&rig, Mode::Record, &[]).await?;
    for tag in ["html", "title"] {
        driver.find(By::Tag(tag)).await?;
    }
    driver.find(By::Tag("main")).await?.find(By::XPath("..")).await?;
    assert_eq!(warnings(driver, proxy).await?, [""; 0]);
    Ok(())
}
