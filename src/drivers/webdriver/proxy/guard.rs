//! Which requests the proxy takes.
//!
//! Whoever reaches a driver controls a browser, and the proxy hides the caller from the driver's
//! own checks. So it makes them itself: a web page must not get in, directly or by DNS rebinding.

use std::net::IpAddr;
use std::time::Duration;

use bytes::Bytes;
use http::HeaderMap;
use http::header::{HOST, ORIGIN};
use http::uri::Authority;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};
use url::Url;

use crate::drivers::webdriver::wire::Answer;
use crate::http_client::is_loopback;

/// How long a refused body is read and thrown away. Most clients read no answer until theirs is sent.
const DRAIN: Duration = Duration::from_secs(5);

pub(super) struct Guard {
    pub hosts: Vec<String>,
    pub origins: Vec<String>,
    pub megabytes: u32,
}

impl Guard {
    /// `local` is the address at which the request arrived.
    pub fn admit(&self, headers: &HeaderMap, local: IpAddr) -> Result<(), Answer> {
        let texts = |name| headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default());
        let refuse = |what: &str, value: &str| {
            let message = format!(
                "locum proxy refuses the {what} {value:?}; if it is yours, start the proxy with --allow-{what}"
            );
            Err(Answer::failure(403, "unknown error", &message))
        };
        if let Some(host) = texts(HOST).find(|host| !self.is_own(host, local)) {
            return refuse("host", host);
        }
        // WebSocket clients give the address that they call as their origin.
        let is_allowed = |origin: &str| {
            self.origins.iter().any(|allowed| allowed == origin)
                || texts(HOST).any(|host| origin.strip_prefix("http://") == Some(host))
        };
        texts(ORIGIN).find(|origin| !is_allowed(origin)).map_or(Ok(()), |origin| refuse("origin", origin))
    }

    fn is_own(&self, host: &str, local: IpAddr) -> bool {
        let is_here = |ip: IpAddr| ip.is_unspecified() || ip == local.to_canonical();
        host_name(host).is_ok_and(|name| {
            is_loopback(&name) || self.hosts.contains(&name) || ip(&name).is_some_and(is_here)
        })
    }

    /// A request's whole body, within the bound.
    pub async fn read(&self, mut body: Incoming) -> Result<Bytes, Answer> {
        let most = (self.megabytes as usize).saturating_mul(1_000_000);
        if body.size_hint().lower() <= most as u64 {
            match Limited::new(&mut body, most).collect().await {
                Ok(collected) => return Ok(collected.to_bytes()),
                Err(error) if error.is::<LengthLimitError>() => {}
                Err(error) => {
                    let message = format!("locum proxy could not read the request: {error}");
                    return Err(Answer::failure(400, "invalid argument", &message));
                }
            }
        }
        tokio::spawn(tokio::time::timeout(
            DRAIN,
            async move { while let Some(Ok(_)) = body.frame().await {} },
        ));
        let message = format!("locum proxy takes bodies of up to {} MB; raise --max-body", self.megabytes);
        Err(Answer::failure(413, "invalid argument", &message))
    }
}

fn ip(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

/// The name in `NAME` or `NAME:PORT`, in lower case.
pub(super) fn host_name(text: &str) -> Result<String, &'static str> {
    let authority = text.parse::<Authority>().ok().filter(|_| !text.contains(['@', '*']));
    Ok(authority.ok_or("write one host name, such as locum.internal")?.host().to_ascii_lowercase())
}

/// An origin as a browser writes it.
pub(super) fn origin(text: &str) -> Result<String, &'static str> {
    let origin = Url::parse(text).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
    Ok(origin.ok_or("write one origin, such as http://localhost:3000")?.ascii_serialization())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_names_and_allowed_origins_get_in() {
        let guard = Guard {
            hosts: vec![host_name("Locum.test:1").unwrap()],
            origins: vec![origin("https://IDE.test:443/").unwrap()],
            megabytes: 1,
        };
        for (host, origin, admitted) in [
            ("127.0.0.1:4455", None, true),
            ("LOCALHOST", None, true),
            ("[::1]:4455", None, true),
            ("192.0.2.7:4455", None, true),
            ("locum.test:4455", None, true),
            ("192.0.2.8:4455", None, false),
            ("localhost.other.test", None, false),
            ("other.test@localhost", None, false),
            ("", None, false),
            ("localhost:4455", Some("https://ide.test"), true),
            ("localhost:4455", Some("http://localhost:4455"), true),
            ("localhost:4455", Some("http://localhost:3000"), false),
            ("localhost:4455", Some("null"), false),
            ("other.test", Some("http://other.test"), false),
        ] {
            let mut headers = HeaderMap::from_iter([(HOST, host.parse().unwrap())]);
            headers.extend(origin.map(|origin| (ORIGIN, origin.parse().unwrap())));
            let local = "::ffff:192.0.2.7".parse().unwrap();
            assert_eq!(guard.admit(&headers, local).is_ok(), admitted, "{host} {origin:?}");
        }
    }
}
