//! A phone for each test, screenshots that all share, and checks on a finished command.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use tapsight_executor::{Device, Server};
use tapsight_scenarios::Report;
use tapsight_screen::Screen;
use tapsight_simulator::{DEMO_APP, Faults, Simulator};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_tapsight");

/// Controls that look like rows and plain text, but for a mark or an underline.
const PLAIN_FORM: &str = "<style>main p {display: flex; align-items: center; gap: 12px; height: 48px; margin: 8px 16px}
    main p input {all: revert; width: 18px; height: 18px}</style>
    <p><input type=checkbox checked>Repeat the alarm every morning<p><input type=checkbox>Vibrate while it is ringing
    <p><input type=radio checked>Gentle<p><input type=radio>Loud
    <p>Minutes<span style='margin-left: 60px; width: 140px; border-bottom: 1px solid #555; padding: 2px; text-align: right'>45</span>";

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, 0, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.status == 0 && self.stdout.contains(text), "no {text:?} in {self:#?}");
        self
    }

    /// It ends with this status and a single message, which holds `text`.
    #[track_caller]
    pub fn fails(self, status: i32, text: &str) -> Self {
        let messages =
            self.stderr.lines().filter(|line| line.starts_with("tapsight: ") || line.starts_with("error: ")).count();
        assert!(
            self.status == status && messages == 1 && self.stderr.contains(text),
            "not {status} with {text:?}: {self:#?}"
        );
        self
    }

    /// A flow failed, and the results say `text`.
    #[track_caller]
    pub fn reports(self, text: &str) -> Self {
        assert!(self.status == 1 && self.stdout.contains(text), "no failure with {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.succeeds().stdout).unwrap()
    }

    #[track_caller]
    pub fn screen(self) -> Screen {
        serde_json::from_value(self.json()).unwrap()
    }
}

/// The binary, cut off from the user's config and from any adb server that a test did not start.
pub fn command() -> Command {
    let mut command = Command::new(PROGRAM);
    command
        .env("TAPSIGHT_CONFIG", "/dev/null")
        .env("ADB_SERVER_SOCKET", "none")
        .env("TAPSIGHT_CAPTURE", "screencap")
        .env("OLLAMA_HOST", "no host")
        .env("TAPSIGHT_DATA", scratch("data"))
        .env_remove("ANDROID_SERIAL");
    command
}

pub fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn tapsight(arguments: &[&str]) -> Ran {
    finish(command().args(arguments))
}

/// A phone, and the folder for what is learned on it.
pub struct Phone(pub Simulator, pub tempfile::TempDir);

impl Phone {
    pub fn new() -> Self {
        Self(
            Simulator::start(&Path::new(PROGRAM).with_file_name("tapsight-simulator")).unwrap(),
            tempfile::tempdir().unwrap(),
        )
    }

    /// With the demo app at this page.
    pub fn at(page: &str) -> Self {
        let phone = Self::new();
        phone.0.reset(DEMO_APP).unwrap();
        if page != "signin" {
            phone.go(page);
        }
        phone
    }

    /// Opens a page afresh. A toast that was left over would hide the next one with the same words.
    pub fn go(&self, page: &str) {
        self.js("document.querySelector('output').hidden = true");
        self.js(&format!("state.user = 'ada@example.com'; location.hash = '{page}'; show()"));
    }

    /// Puts this HTML in the place of the demo app's page. `hit(name)` adds to the list `hits`.
    pub fn show(&self, html: &str) -> &Self {
        self.js(&format!("globalThis.hits = []; globalThis.hit = name => hits.push(name); document.querySelector('main').innerHTML = {}; 0", Value::from(format!("<section>{html}</section>"))));
        self
    }

    pub fn with(self, faults: Faults) -> Self {
        self.0.set_faults(faults).unwrap();
        self
    }

    pub fn command(&self) -> Command {
        let mut command = command();
        command.env_remove("ADB_SERVER_SOCKET").env("TAPSIGHT_DATA", self.1.path()).envs(self.0.leads.environment());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        finish(self.command().args(arguments))
    }

    #[track_caller]
    pub fn js(&self, script: &str) -> Value {
        self.0.evaluate(script).unwrap()
    }

    pub fn device(&self) -> Device {
        Device::connect(Server::at("127.0.0.1", self.0.leads.adb_port), Some(&self.0.leads.serial)).unwrap()
    }

    pub fn shell(&self, line: &str) -> String {
        self.device().run(line).unwrap().text().trim().to_owned()
    }

    /// Waits for a script to come true in the app.
    #[track_caller]
    pub fn until(&self, script: &str) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !self.0.evaluate(script).is_ok_and(|value| value == true) {
            assert!(Instant::now() < deadline, "never true: {script}");
            std::thread::sleep(Duration::from_millis(200));
        }
    }
}

/// A folder of flows for the demo app, in which `tapsight test` is run.
pub struct Workspace(pub tempfile::TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("my flows").tempdir().unwrap())
    }

    pub fn file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        self
    }

    /// The commands start at line 3.
    pub fn flow(self, name: &str, commands: &str) -> Self {
        self.file(name, format!("appId: {DEMO_APP}\n---\n{}\n", commands.trim_start_matches('\n')))
    }

    pub fn test(&self, phone: &Phone, arguments: &[&str]) -> Ran {
        finish(phone.command().current_dir(self.0.path()).arg("test").args(arguments))
    }

    pub fn offline(&self, arguments: &[&str]) -> Ran {
        finish(command().current_dir(self.0.path()).args(arguments))
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.0.path().join(name)).unwrap()).into_owned()
    }

    pub fn report(&self) -> Report {
        Report::open(&self.0.path().join("tapsight-results")).unwrap()
    }
}

/// Runs one flow of these commands.
pub fn play(phone: &Phone, commands: &str) -> Ran {
    Workspace::new().flow("flow.yaml", commands).test(phone, &["flow.yaml"])
}

pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

pub fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

const MENU_OVER_A_CARD: &str = "<div style='position:fixed;inset:0;z-index:9;background:#fff;color:#000;font:300 16px Roboto'>\
    <div style='background:#2a4c7d;color:#95a6be;padding:60px 16px 8px;line-height:40px'>Baking<br>Cooking<br>Brewing<br>Pickling<br>Smoking</div>\
    <h2 style='margin:40px 16px'>Kitchen</h2><div style='margin:16px;padding:20px;border:1px solid #ccc;border-radius:4px;height:380px;\
    line-height:36px'><b>This week</b><br>Monday<br>Tuesday<br>Wednesday</div></div>";

/// The path of a screenshot of the demo app, taken once in each run of the tests.
pub fn screenshot(name: &str) -> String {
    static TAKEN: OnceLock<()> = OnceLock::new();
    TAKEN.get_or_init(|| {
        let phone = Phone::at("signin");
        #[allow(clippy::disallowed_methods, reason = "the pictures must not depend on the agent that is tested on them")]
let take =
            |name: &str| phone.device().settle(None).unwrap().frame.save(scratch(&format!("{name}.png"))).unwrap();
        take("signin");
        phone.js("document.getElementById('email').focus()");
        take("keyboard");
        for page in ["home", "settings", "profile", "game", "diagnostics", "lists"] {
            phone.go(page);
            take(page);
        }
        phone.go("settings");
        phone.js("document.querySelector('main input').checked = true");
        take("settings-toggled");
        phone.go("lists");
        phone.js("document.querySelector('[aria-label=Delete]').click()");
        take("dialog");
        phone.js("document.querySelector('dialog').close()");
        phone.go("orders");
        take("orders");
        // A whole number of device pixels, as a phone scrolls.
        phone.js("document.querySelector('main').scrollTop = 500 / devicePixelRatio");
        take("orders-scrolled");
        phone.js("state.lists = ['Déjà vu à Zürich', 'Señor 1.234,56 €', 'Total £19.99', 'Настройки профиля', '取消', '通知设置']");
        phone.go("lists");
        take("scripts");
        phone.js(&format!("document.querySelector('main').innerHTML = `{PLAIN_FORM}`"));
        take("form");
        phone.js(r"document.querySelector('main').innerHTML = [[140, 0], [96, 7], [120, 48]]
            .map(([size, count]) => `<center style='font-size: ${size}px; line-height: 1.3'>${count}</center>`).join('')");
        take("counters");
phone.js(&format!("document.body.insertAdjacentHTML('beforeend', `{MENU_OVER_A_CARD}`)"));
take("card");
phone.js("document.body.lastElementChild.remove()");
        phone.go("home");
        phone.shell("settings put system accelerometer_rotation 0; settings put system user_rotation 1");
        take("landscape");
    });
    text(&scratch(&format!("{name}.png"))).to_owned()
}

pub fn seen(name: &str) -> Screen {
    tapsight(&["see", "--json", &screenshot(name)]).screen()
}

pub fn says(screen: &Screen, wanted: &str) -> bool {
    screen.live_texts().any(|line| line.text == wanted)
}

/// A server that printed its address as its first line. It is killed when this is dropped.
pub struct Served {
    pub url: String,
    process: std::process::Child,
}

impl Served {
    pub fn start(command: &mut Command) -> Self {
        let (mut process, mut url) = (command.stdout(std::process::Stdio::piped()).spawn().unwrap(), String::new());
        std::io::BufRead::read_line(&mut std::io::BufReader::new(process.stdout.as_mut().unwrap()), &mut url).unwrap();
        assert!(url.starts_with("http://127.0.0.1:"), "it did not start");
        Self { url: url.trim().to_owned(), process }
    }

    pub fn kill(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The bytes of every file under a folder, as text.
pub fn all_text_in(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| all_text_in(&entry.unwrap().path())).collect(),
        Err(_) => String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned(),
    }
}

/// The address of a stand-in for Ollama that answers each prompt like this.
pub fn stand_in_model(answer: fn(&str) -> Value) -> String {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let address = server.server_addr().to_string();
    std::thread::spawn(move || {
        for mut request in server.incoming_requests() {
            let asked: Value = serde_json::from_reader(request.as_reader()).unwrap();
            let response = answer(asked["prompt"].as_str().unwrap()).to_string();
            let reply = serde_json::json!({"model": "any", "created_at": "", "response": response, "done": true});
            request.respond(tiny_http::Response::from_string(reply.to_string())).ok();
        }
    });
    address
}

/// A synthetic voice saying each text, with this many seconds of silence after each.
pub fn speech(texts: &[&str], pause: f32) -> Vec<f32> {
    let lines: Vec<_> =
        texts.iter().map(|&words| ("john", words.to_owned(), scratch(&format!("speech/{words}.wav")))).collect();
    tapsight_simulator::speak(&lines, true).unwrap();
    let said = lines.iter().map(|(.., path)| tapsight_voice::read_wav(path).unwrap());
    said.flat_map(|samples| [samples, vec![0.0; (pause * 16_000.0) as usize]].concat()).collect()
}

pub fn write_wav(name: &str, samples: &[f32], sample_rate: u32, channels: u16) -> PathBuf {
    let spec = hound::WavSpec { channels, sample_rate, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut wav = hound::WavWriter::create(scratch(name), spec).unwrap();
    samples.iter().for_each(|sample| wav.write_sample((sample * 32767.0) as i16).unwrap());
    wav.finalize().unwrap();
    scratch(name)
}
