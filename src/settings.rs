//! The options that every command shares, from flags, the environment or the config file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer};
use tapsight_agent::{Agent, GoalOptions, Sight};
use tapsight_executor::{Capture, Device, Server};
use tapsight_models::ChatModel;
use tapsight_perception::{Accelerator, Detector, Options, Perceiver};

const MOST_SECONDS: u64 = 86_400;

#[derive(clap::Args, Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[command(next_help_heading = "Options of every command")]
pub struct Settings {
    /// The device's serial, needed when several are attached; SERIAL@HOST:PORT is one behind another adb server
    #[arg(long, alias = "udid", global = true, env = "ANDROID_SERIAL", value_name = "SERIAL")]
    pub device: Option<String>,
    /// Where frames come from: scrcpy's stream, screencap, or auto (the default) for the stream if it works
    #[arg(long, global = true, value_name = "NAME", env = "TAPSIGHT_CAPTURE")]
    #[serde(deserialize_with = "parsed")]
    pub capture: Option<Capture>,
    /// Who judges what can be touched: onnx (the default), llava, onnx+llava or heuristic
    #[arg(long, global = true, value_name = "NAME")]
    #[serde(deserialize_with = "parsed")]
    pub detector: Option<Detector>,
    /// What runs the detector: cpu (the default), or cuda, coreml or directml if ONNX Runtime has it
    #[arg(long, global = true, value_name = "NAME", env = "TAPSIGHT_ACCELERATOR")]
    #[serde(deserialize_with = "parsed")]
    pub accelerator: Option<Accelerator>,
    /// Tesseract's language for text that is not in Latin script, such as chi_sim or rus+ell
    #[arg(long, global = true, value_name = "CODE")]
    pub lang: Option<String>,
    /// A folder of networks to use instead of the built-in ones
    #[arg(long, global = true, value_name = "DIR")]
    pub models: Option<PathBuf>,
    /// The model on the server at OLLAMA_HOST [default: llava for pictures; none for goals]
    #[arg(long, global = true, value_name = "NAME")]
    pub ollama_model: Option<String>,
    /// How long the vision model may take over a frame [default: 60]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=MOST_SECONDS))]
    pub ollama_timeout: Option<u64>,
    /// An OpenAI-compatible server whose model helps with goals, such as http://localhost:8080/v1; its key is TAPSIGHT_LLM_KEY
    #[arg(long, global = true, value_name = "URL", env = "TAPSIGHT_LLM_URL", hide_env_values = true)]
    pub llm_url: Option<String>,

    /// The model's name on that server
    #[arg(long, global = true, value_name = "NAME", env = "TAPSIGHT_LLM")]
    pub llm: Option<String>,

    /// Also show that model the screen, with secrets greyed out
    #[arg(long, global = true)]
    pub llm_pictures: bool,

    /// How long that model may take over one step [default: 60]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=MOST_SECONDS))]
    pub llm_timeout: Option<u64>,

    /// How long the device may take over one command, or to come back after a drop [default: 15]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=MOST_SECONDS))]
    pub timeout: Option<u64>,
    /// Kinds of harm and their phrases, which replace those of the built-in policy that have the same name.
    #[arg(skip)]
    pub avoid: BTreeMap<String, Vec<String>>,
}

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(deserializer: D) -> Result<Option<T>, D::Error> {
    String::deserialize(deserializer)?.parse().map(Some).map_err(serde::de::Error::custom)
}

pub fn seconds(count: u64) -> Duration {
    Duration::from_secs(count.clamp(1, MOST_SECONDS))
}

/// Where what is learned lives.
pub fn data_folder() -> Result<PathBuf> {
    let named = std::env::var_os("TAPSIGHT_DATA").filter(|path| !path.is_empty()).map(PathBuf::from);
    named
        .or_else(|| Some(dirs::data_dir()?.join("tapsight")))
        .context("this user has no data folder; set TAPSIGHT_DATA")
}

impl Settings {
    pub fn goal_options(&self) -> Result<GoalOptions> {
        let mut options = GoalOptions::default();
        options.policy = options.policy.avoiding(self.avoid.clone());
        (options.maps, options.language_model) = (Some(data_folder()?.join("maps")), self.ollama_model.clone());
        options.model_timeout = self.llm_timeout.or(self.ollama_timeout).map_or(options.model_timeout, seconds);
        ensure!(
            self.llm.is_none() || self.llm_url.is_some(),
            "--llm needs its server; give --llm-url, such as http://localhost:11434/v1"
        );
        let model = |url: &String| ChatModel::new(url, self.llm.as_deref().unwrap_or_default(), options.model_timeout);
        (options.llm, options.llm_sees_pictures) = (self.llm_url.as_ref().map(model).transpose()?, self.llm_pictures);
        Ok(options)
    }

    pub fn with_defaults(self, defaults: Self) -> Self {
        Self {
            device: self.device.filter(|serial| !serial.is_empty()).or(defaults.device),
            capture: self.capture.or(defaults.capture),
            detector: self.detector.or(defaults.detector),
            accelerator: self.accelerator.or(defaults.accelerator),
            lang: self.lang.or(defaults.lang),
            models: self.models.or(defaults.models),
            ollama_model: self.ollama_model.or(defaults.ollama_model),
            ollama_timeout: self.ollama_timeout.or(defaults.ollama_timeout),
            llm_url: self.llm_url.or(defaults.llm_url),
            llm: self.llm.or(defaults.llm),
            llm_pictures: self.llm_pictures || defaults.llm_pictures,
            llm_timeout: self.llm_timeout.or(defaults.llm_timeout),
            timeout: self.timeout.or(defaults.timeout),
            avoid: defaults.avoid,
        }
    }

    pub fn perceiver(&self) -> Result<Perceiver> {
        let mut options = Options::default();
        options.detector = self.detector.unwrap_or(options.detector);
        options.accelerator = self.accelerator.unwrap_or_default();
        options.ollama_model = self.ollama_model.clone().unwrap_or(options.ollama_model);
        options.ollama_timeout = self.ollama_timeout.map_or(options.ollama_timeout, seconds);
        (options.language, options.models) = (self.lang.clone(), self.models.clone());
        Ok(Perceiver::new(&options)?)
    }

    /// A serial may end in `@HOST:PORT`, for a device behind another adb server.
    fn connect_to(&self, name: Option<&str>) -> Result<Device> {
        let remote = name.and_then(|name| {
            let (serial, server) = name.rsplit_once('@')?;
            let (host, port) = server.rsplit_once(':')?;
            Some((Server::at(host, port.parse().ok()?), Some(serial).filter(|serial| !serial.is_empty())))
        });
        let (server, serial) = remote.map_or_else(|| Server::from_env().map(|server| (server, name)), Ok)?;
        let mut device = Device::connect_with(server, serial, self.capture.unwrap_or_default())?;
        device.timeouts.command = self.timeout.map_or(device.timeouts.command, seconds);
        Ok(device)
    }

    pub fn connect(&self) -> Result<Device> {
        self.connect_to(self.device.as_deref())
    }

    pub fn agent_on(&self, name: Option<&str>) -> Result<Agent> {
        let agent = Agent::new(self.connect_to(name)?, self.perceiver()?)?;
        crate::USES_A_DEVICE.store(true, Ordering::Relaxed);
        Ok(agent)
    }

    /// The device's still screen, for a command that only looks. One look is over before a stream would have started.
    pub fn look(&self) -> Result<Sight> {
        let mut agent = self.agent()?;
        agent.device().wants_exact_frames = self.capture != Some(Capture::Scrcpy);
        Ok(agent.look()?)
    }

    pub fn agent(&self) -> Result<Agent> {
        self.agent_on(self.device.as_deref())
    }
}
