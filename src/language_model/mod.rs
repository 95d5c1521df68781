//! A text model behind an OpenAI-compatible server. It can only pick from a list, or say that nothing fits.

mod reply;
mod request;

use std::fmt;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use http::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue, RETRY_AFTER};
use locum_strategies::settings::Model;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use self::reply::{NoChoice, choice_in, error_in};
use self::request::Dialect;
use crate::http_client::{cause, client_for};
use crate::text::visible;

const ATTEMPTS: u32 = 3;
/// The longest pause before another attempt, whatever the server asks for.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
const MOST_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ModelError {
    #[error(
        "model.url {0}; give the address of an OpenAI-compatible server, such as http://127.0.0.1:8080/v1"
    )]
    Address(&'static str),
    #[error("model.key_env names a variable that holds no usable key; set it, or leave key_env out")]
    Key,
    #[error(
        "the model's server refused the request with HTTP {status}: {said}; check url, name and key_env under [model]"
    )]
    Refused { status: u16, said: String },
    #[error(
        "the model gave no usable answer in {ATTEMPTS} attempts: {0}; check its server, or model.timeout_seconds"
    )]
    NoAnswer(String),
}

/// What an answer took, over all its attempts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Usage {
    /// As the server gives it, which is more exact than the name that was asked for.
    pub id: String,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    pub dollars: f64,
}

impl fmt::Display for Usage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tokens = self.prompt_tokens.saturating_add(self.completion_tokens);
        write!(out, "{} ({tokens} tokens, ${:.4})", self.id, self.dollars)
    }
}

pub(crate) struct LanguageModel {
    client: reqwest::Client,
    url: Url,
    key: Option<HeaderValue>,
    settings: Model,
    dialect: Mutex<Dialect>,
}

/// An attempt that may go better if it is repeated, after the pause that the server asks for.
struct Setback(String, Option<Duration>);

impl LanguageModel {
    /// The model that the settings name, if they name one.
    pub fn of(settings: &Model) -> Result<Option<Self>, ModelError> {
        if settings.url.is_empty() {
            return Ok(None);
        }
        let mut url = Url::parse(&settings.url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or(ModelError::Address("is no http:// or https:// address"))?;
        if url.password().is_some() {
            return Err(ModelError::Address(
                "has a password in it, which belongs in the variable that key_env names",
            ));
        }
        let base = url.path().trim_end_matches('/').trim_end_matches("/chat/completions").to_owned();
        url.set_path(&format!("{}/chat/completions", if base.is_empty() { "/v1" } else { &base }));
        let key = |name: &String| {
            let key = std::env::var(name).ok().filter(|key| !key.trim().is_empty()).ok_or(ModelError::Key)?;
            HeaderValue::try_from(format!("Bearer {}", key.trim())).map_err(|_| ModelError::Key)
        };
        let key = Some(&settings.key_env).filter(|name| !name.is_empty()).map(key).transpose()?;
        let client = client_for(&url).timeout(Duration::from_secs(settings.timeout_seconds)).build();
        Ok(Some(Self {
            client: client.map_err(|error| ModelError::NoAnswer(cause(error)))?,
            url,
            key,
            settings: settings.clone(),
            dialect: Mutex::default(),
        }))
    }

    /// The index of the choice that answers a question, unless the model says that none does.
    pub async fn pick(&self, question: &str, choices: &[&str]) -> Result<(Option<usize>, Usage), ModelError> {
        let mut dialect = *self.dialect.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut usage, mut attempt) = (Usage { id: self.settings.name.clone(), ..Usage::default() }, 1);
        loop {
            let asked = self.ask(&dialect.request(&self.settings.name, question, choices)).await;
            if let Err(ModelError::Refused { said, .. }) = &asked
                && let Some(other) = dialect.avoiding(said)
            {
                dialect = other;
                continue;
            }
            let picked = asked?.and_then(|answer| {
                self.count(&answer, &mut usage);
                choice_in(&answer, choices.len()).map_err(|cause| {
                    if cause == NoChoice::CutOff {
                        dialect = dialect.with_more_room();
                    }
                    Setback(cause.to_string(), None)
                })
            });
            match picked {
                Ok(picked) => {
                    *self.dialect.lock().unwrap_or_else(PoisonError::into_inner) = dialect;
                    return Ok((picked, usage));
                }
                Err(Setback(cause, _)) if attempt == ATTEMPTS => return Err(ModelError::NoAnswer(cause)),
                Err(Setback(_, pause)) => {
                    tokio::time::sleep(
                        pause.unwrap_or(Duration::from_millis(500) * attempt).min(LONGEST_PAUSE),
                    )
                    .await
                }
            }
            attempt += 1;
        }
    }

    async fn ask(&self, request: &Value) -> Result<Result<Value, Setback>, ModelError> {
        let mut post = self
            .client
            .post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .body(request.to_string());
        if let Some(key) = &self.key {
            post = post.header(AUTHORIZATION, key);
        }
        let exchange = async {
            let mut response = post.send().await?;
            let pause =
                response.headers().get(RETRY_AFTER).and_then(|seconds| seconds.to_str().ok()?.parse().ok());
            let mut body = Vec::new();
            while let Some(chunk) = response.chunk().await?.filter(|_| body.len() < MOST_BYTES) {
                body.extend(chunk);
            }
            Ok((
                response.status().as_u16(),
                pause.map(Duration::from_secs),
                serde_json::from_slice::<Value>(&body).unwrap_or_default(),
            ))
        };
        let (status, pause, answer) = match exchange.await {
            Err::<_, reqwest::Error>(error) if error.is_timeout() => {
                return Ok(Err(Setback(format!("no answer in {} s", self.settings.timeout_seconds), None)));
            }
            Err(error) => return Ok(Err(Setback(cause(error), None))),
            Ok(exchanged) => exchanged,
        };
        let Some((status, said)) = error_in(status, &answer) else { return Ok(Ok(answer)) };
        let said = format!("{:.200}", visible(&self.without_key(said)));
        match status {
            408 | 429 | 500.. => Ok(Err(Setback(format!("HTTP {status}: {said}"), pause))),
            // A server may quote a part of the key that it refuses.
            401 | 403 => Err(ModelError::Refused { status, said: "no access".into() }),
            _ => Err(ModelError::Refused { status, said }),
        }
    }

    fn without_key(&self, said: &str) -> String {
        let key = self.key.as_ref().and_then(|header| header.to_str().ok()?.strip_prefix("Bearer "));
        key.map_or_else(|| said.to_owned(), |key| said.replace(key, "the key"))
    }

    fn count(&self, answer: &Value, usage: &mut Usage) {
        let [prompt, completion] = ["prompt_tokens", "completion_tokens"]
            .map(|name| answer["usage"][name].as_u64().unwrap_or_default());
        let by_price =
            (prompt as f64 + completion as f64) * f64::from(self.settings.dollars_per_million_tokens) / 1e6;
        usage.prompt_tokens = usage.prompt_tokens.saturating_add(prompt);
        usage.completion_tokens = usage.completion_tokens.saturating_add(completion);
        usage.dollars += answer["usage"]["cost"].as_f64().filter(|cost| *cost >= 0.0).unwrap_or(by_price);
        if let Some(id) = answer["model"].as_str().filter(|id| !id.is_empty()) {
            usage.id = format!("{:.200}", visible(id));
        }
    }
}
