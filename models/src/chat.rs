//! A language model behind an OpenAI-compatible server, held to JSON and a deadline.

use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use url::Url;

use crate::ModelError;
use crate::http::{Failure, post_json};

const KEY_VARIABLE: &str = "TAPSIGHT_LLM_KEY";
const MAX_TRIES: u32 = 4;
/// Room for a model that thinks before it answers, and a stop for one that never ends.
const MAX_TOKENS: u32 = 4096;

/// One model on a server that has `/chat/completions`: Ollama, llama.cpp, vLLM or a hosted one.
#[derive(Clone)]
pub struct ChatModel {
    endpoint: Url,
    model: String,
    key: Option<String>,
    timeout: Duration,
}

impl std::fmt::Debug for ChatModel {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(to, "ChatModel({:?} at {})", self.model, self.server())
    }
}

impl ChatModel {
    /// Does not connect yet. `url` is the API's root, as in `http://localhost:8080/v1`; a bare host gets `/v1`. The key
    /// is taken from `TAPSIGHT_LLM_KEY`. Each question fails once it has taken `timeout`, retries included.
    pub fn new(url: &str, model: &str, timeout: Duration) -> Result<Self, ModelError> {
        let endpoint = Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut endpoint = endpoint
            .ok_or(ModelError::Chat("--llm-url is no address; give one like http://localhost:8080/v1".into()))?;
        let root = endpoint.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        endpoint.set_path(&format!("{}/chat/completions", if root.is_empty() { "/v1" } else { root }));
        let key = std::env::var(KEY_VARIABLE).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        Ok(Self { endpoint, model: model.to_owned(), key, timeout })
    }

    /// Without any password or query, which may be a key.
    fn server(&self) -> String {
        self.endpoint.origin().ascii_serialization()
    }

    /// The JSON object in the model's answer to a prompt and perhaps a JPEG picture, or `None` if there is none. The
    /// caller must still check its sense.
    pub fn ask(&self, prompt: &str, jpeg: Option<&[u8]>, schema: Value) -> Result<Option<Value>, ModelError> {
        let content = jpeg.map_or(json!(prompt), |jpeg| {
            let picture = json!({"url": format!("data:image/jpeg;base64,{}", STANDARD.encode(jpeg))});
            json!([{"type": "text", "text": prompt}, {"type": "image_url", "image_url": picture}])
        });
        let plain = json!({"model": self.model, "messages": [{"role": "user", "content": content}]});
        let mut request = plain.clone();
        request["response_format"] =
            json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": schema}});
        (request["temperature"], request["max_tokens"]) = (json!(0), json!(MAX_TOKENS));
        let (start, mut tries) = (Instant::now(), 0);
        let left = || self.timeout.saturating_sub(start.elapsed());
        let failure = loop {
            tries += 1;
            match post_json(self.endpoint.as_str(), self.key.as_deref(), &request, left()) {
                Ok(reply) => return Ok(reply["choices"][0]["message"]["content"].as_str().and_then(last_object)),
                // Some servers know no schemas, and some thinking models take no temperature.
                Err(Failure::Refused { status: 400 | 422, .. }) if request != plain => request = plain.clone(),
                Err(failure @ Failure::Refused { status: 429 | 500.., retry_after, .. }) => {
                    let pause = retry_after.unwrap_or(Duration::from_millis(250 << tries));
                    if tries >= MAX_TRIES || pause >= left() {
                        break failure;
                    }
                    std::thread::sleep(pause);
                }
                Err(failure) => break failure,
            }
        };
        let advice = match &failure {
            Failure::TimedOut => "raise --llm-timeout or choose a smaller model".into(),
            Failure::Refused { status: 401 | 403, .. } => format!("put its key in {KEY_VARIABLE}"),
            Failure::Refused { status: 429, .. } => "wait for its rate limit".into(),
            _ => "check --llm-url and --llm".to_owned(),
        };
        Err(ModelError::Chat(format!("the language model at {} failed ({failure}); {advice}", self.server())))
    }
}

/// The last JSON object of a text, after any thinking. It may stand in prose or in a code fence.
fn last_object(text: &str) -> Option<Value> {
    let mut rest = text.rsplit("</think>").next().filter(|answer| !answer.contains("<think>"))?;
    let mut last = None;
    while let Some(start) = rest.find('{') {
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let object = values.next().and_then(Result::ok);
        rest = &rest[start + if object.is_some() { values.byte_offset() } else { 1 }..];
        last = object.or(last);
    }
    last
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_found_after_thinking_prose_and_fences() {
        for (text, number) in [
            (r#"{"number": 2}"#, Some(2)),
            ("<think>Maybe {\"number\": 1}?</think>\n```json\n{\"number\": 3, \"why\": {\"a\": 1}}\n```", Some(3)),
            (r#"In the form {number}, I say {"number": 4}."#, Some(4)),
            (r#"<think>It was cut off at {"number": 1}"#, None),
            ("The second one", None),
        ] {
            assert_eq!(last_object(text).and_then(|object| object["number"].as_u64()), number, "{text}");
        }
    }

    #[test]
    fn an_address_may_be_the_host_the_root_or_the_endpoint() {
        for url in ["http://localhost:8080", "http://localhost:8080/v1/", " http://localhost:8080/v1/chat/completions"]
        {
            assert_eq!(
                ChatModel::new(url, "", Duration::ZERO).unwrap().endpoint.as_str(),
                "http://localhost:8080/v1/chat/completions"
            );
        }
        assert!(ChatModel::new("localhost:8080", "", Duration::ZERO).is_err());
    }
}
