//! What a client does besides finding elements works through the proxy, with a real driver.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use locum::Mode;
use serde_json::{Value, json};
use url::{Position, Url};

use crate::harness::{Browser, Outcome, Project, Rig, capabilities};

/// Sends one short message over a WebSocket, and gives the short reply.
fn converse(address: &str, message: &Value) -> Outcome<Value> {
    let url = Url::parse(address)?;
    let (host, path) = (&url[Position::BeforeHost..Position::AfterPort], url.path());
    let mut stream = BufReader::new(TcpStream::connect(host)?);
    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13";
    let head = format!(
        "GET {path} HTTP/1.1\r\nHost: {host}\r\n{upgrade}\r\nSec-WebSocket-Key: {}==\r\n\r\n",
        "A".repeat(22)
    );
    stream.get_mut().write_all(head.as_bytes())?;
    let head: Vec<_> =
        (&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    assert!(head[0].contains(" 101 "), "{head:?}");
    let text = message.to_string();
    // A text frame. Firefox refuses a mask of zeros.
    let masked: Vec<u8> = text.bytes().map(|byte| byte ^ 1).collect();
    stream.get_mut().write_all(&[&[0x81, 0x80 | text.len() as u8, 1, 1, 1, 1], &masked[..]].concat())?;
    let mut two = [0; 2];
    stream.read_exact(&mut two)?;
    let length = if two[1] == 126 {
        stream.read_exact(&mut two).map(|()| u16::from_be_bytes(two))?
    } else {
        two[1].into()
    };
    Ok(serde_json::from_reader(stream.take(length.into()))?)
}

#[tokio::test]
async fn bidi_cdp_and_vendor_commands_work_as_without_locum() -> Outcome {
    let (rig, http) = (Rig::new(), reqwest::Client::builder().no_proxy().build()?);
    let proxy = rig.proxy(Mode::Heal);
    let call = async |request: reqwest::RequestBuilder| -> Outcome<Value> {
        Ok(request.send().await?.error_for_status()?.json::<Value>().await?["value"].take())
    };
    let mut wanted = serde_json::to_value(capabilities(1.0))?;
    wanted["webSocketUrl"] = true.into();
    let request = json!({ "capabilities": { "alwaysMatch": wanted } });
    let created = call(http.post(format!("{}/session", proxy.url())).json(&request)).await?;
    let session = format!("{}/session/{}", proxy.url(), created["sessionId"].as_str().unwrap());

    let tree = json!({ "id": 1, "method": "browsingContext.getTree", "params": {} });
    assert_eq!(
        converse(created["capabilities"]["webSocketUrl"].as_str().unwrap(), &tree)?["type"],
        "success"
    );
    if Browser::chosen() == Browser::Chromium {
        // chromedriver serves BiDi on its own port, so a client may ask the proxy for it as well.
        assert_eq!(converse(&session, &tree)?["type"], "success");
        let evaluate = json!({ "cmd": "Runtime.evaluate", "params": { "expression": "6 * 7" } });
        assert_eq!(
            call(http.post(format!("{session}/goog/cdp/execute")).json(&evaluate)).await?["result"]["value"],
            42
        );
        let debugger = created["capabilities"]["goog:chromeOptions"]["debuggerAddress"].as_str().unwrap();
        let version: Value = http.get(format!("http://{debugger}/json/version")).send().await?.json().await?;
        let reply = converse(
            version["webSocketDebuggerUrl"].as_str().unwrap(),
            &json!({ "id": 2, "method": "Browser.getVersion" }),
        )?;
        assert_eq!(reply["result"]["product"], version["Browser"]);
    } else {
        assert_eq!(call(http.get(format!("{session}/moz/context"))).await?, "content");
    }
    call(http.delete(session)).await.map(drop)
}

#[test]
fn doctor_starts_the_driver_and_its_browser() {
    let (driver, browser) = match Browser::chosen() {
        Browser::Chromium => ("chromedriver", "chrome"),
        Browser::Firefox => ("geckodriver", "firefox"),
    };
    let printed = Project::new().locum(&["doctor", "--driver", driver]).success();
    assert!(printed.contains(&format!("{driver} starts {browser} ")), "{printed}");
}
