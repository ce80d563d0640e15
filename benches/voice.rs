//! Measures voice control on synthetic speech: accuracy, unrelated talk, learning, latency, and the dictionary's speed.
//!
//! Arguments: the cases that `scripts/voice_cases.py` wrote, then any of `accuracy`, `talk`, `learning`, `latency` and
//! `dictionary` (all by default). `MODEL` names the speech model.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;
use tapsight_agent::Agent;
use tapsight_dictionary::{Correction, Dictionary, Kind, Response, are_similar, lessons};
use tapsight_executor::{Capture, Device, Server};
use tapsight_matching::Matcher;
use tapsight_perception::Perceiver;
use tapsight_screen::{Frame, Rect};
use tapsight_simulator::{DEMO_APP, Habit, Simulator};
use tapsight_voice::{
    Context, Ear, Event, Hearing, Input, Order, RATE, Registry, Session, Status, Transcriber, normalised, read_wav,
    understand,
};

const PAUSE: Duration = Duration::from_millis(500);
const NOISY_DECIBELS: f32 = 10.0;
const LESSONS: usize = 50;

#[derive(Deserialize)]
struct Case {
    image: PathBuf,
    phrase: String,
    #[serde(rename = "box")]
    bounds: Rect,
    /// The smaller targets of its screen, which take the taps that land on them.
    inner: Vec<Rect>,
    voice: String,
    takes: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Cases {
    commands: Vec<Case>,
    talk: Vec<PathBuf>,
    /// "Tap lists" and "Go back", in each voice.
    round: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Right,
    Wrong,
    Nothing,
}

struct Bench {
    cases: Cases,
    registries: HashMap<PathBuf, Registry>,
    ear: Ear,
    matcher: Matcher,
    /// What was heard for each case's first take, clean and then with noise.
    heard: Vec<[String; 2]>,
}

fn ear() -> Result<Ear> {
    Ok(Ear::new(
        Transcriber::load(&std::env::var("MODEL").unwrap_or(tapsight_models::DEFAULT_SPEECH_MODEL.into()))?,
        PAUSE,
    ))
}

/// The recording between two silences, with roughly pink noise at this many decibels below the speech if there is a seed.
fn sound(path: &Path, seed: Option<u64>) -> Result<Vec<f32>> {
    let speech = read_wav(path)?;
    let power = |samples: &[f32]| samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32;
    let padded = [&[0.0; RATE / 2], &speech[..], &[0.0; RATE / 2]].concat();
    let Some(mut random) = seed.map(fastrand::Rng::with_seed) else { return Ok(padded) };
    let mut rows = [0.0; 6];
    let noise: Vec<f32> = (1..=padded.len())
        .map(|at| {
            rows[(at.trailing_zeros() as usize).min(5)] = random.f32() - 0.5;
            rows.iter().sum::<f32>() + random.f32() - 0.5
        })
        .collect();
    let gain = (power(&speech) / power(&noise) / 10_f32.powf(NOISY_DECIBELS / 10.0)).sqrt();
    Ok(padded.iter().zip(noise).map(|(speech, noise)| (speech + noise * gain) * 0.7).collect())
}

impl Bench {
    fn hear(&mut self, case: usize, take: usize, seed: Option<u64>) -> Result<String> {
        let case = &self.cases.commands[case];
        Ok(self.ear.recording(&sound(&case.takes[take], seed)?, &self.registries[&case.image].hint())?)
    }

    fn judge(&mut self, case: usize, heard: &str, dictionary: Option<&Dictionary>) -> Result<Verdict> {
        let case = &self.cases.commands[case];
        let understood =
            understand(heard, &self.registries[&case.image], &Context::default(), dictionary, &mut self.matcher)?;
        let lands = |point| case.bounds.contains(point) && !case.inner.iter().any(|inner| inner.contains(point));
        Ok(match understood.order() {
            Some(Order::Use(_, element)) if lands(element.point) => Verdict::Right,
            Some(_) => Verdict::Wrong,
            None => Verdict::Nothing,
        })
    }

    fn accuracy(&mut self) -> Result<()> {
        let mut tally: std::collections::BTreeMap<String, Vec<Verdict>> = Default::default();
        for at in 0..self.cases.commands.len() {
            let heard = [self.hear(at, 0, None)?, self.hear(at, 0, Some(at as u64))?];
            let (voice, written) =
                (self.cases.commands[at].voice.clone(), format!("tap {}", self.cases.commands[at].phrase));
            let as_text = self.judge(at, &written, None)?;
            tally.entry("as text".into()).or_default().push(as_text);
            for (heard, condition) in heard.iter().zip(["clean", "noisy"]) {
                let verdict = self.judge(at, heard, None)?;
                for group in [format!("{condition} {voice}"), condition.into(), "spoken, all".into()] {
                    tally.entry(group).or_default().push(verdict);
                }
                if verdict != Verdict::Right {
                    eprintln!(
                        "{} {condition} {voice}: {written:?} heard as {heard:?}{}",
                        if verdict == Verdict::Wrong { "WRONG" } else { "miss" },
                        if as_text == Verdict::Right { "" } else { " (as text too)" }
                    );
                }
            }
            self.heard.push(heard);
        }
        for (group, verdicts) in tally {
            let share = |wanted| {
                verdicts.iter().filter(|verdict| **verdict == wanted).count() as f64 * 100.0 / verdicts.len() as f64
            };
            println!(
                "{group:14} right {:.1}%  wrong {:.1}%  of {}",
                share(Verdict::Right),
                share(Verdict::Wrong),
                verdicts.len()
            );
        }
        Ok(())
    }

    /// The screen changes every ten sayings.
    fn talk(&mut self) -> Result<()> {
        let (mut actions, mut seconds) = (0, 0.0);
        for (at, path) in self.cases.talk.iter().enumerate() {
            let registry = &self.registries[&self.cases.commands[at / 10 * 3 % self.cases.commands.len()].image];
            let (samples, mut utterances) = ([read_wav(path)?, vec![0.0; RATE * 4 / 5]].concat(), Vec::new());
            seconds += samples.len() as f64 / RATE as f64;
            self.ear.hear(&samples, &|| registry.hint(), &mut |hearing| {
                utterances.extend(if let Hearing::Ended(words) = hearing { Some(words) } else { None })
            })?;
            for heard in utterances {
                if let Some(order) = understand(&heard, registry, &Context::default(), None, &mut self.matcher)?.order()
                {
                    eprintln!("ACTION {heard:?}: {order}");
                    actions += 1;
                }
            }
        }
        println!("unrelated talk: {actions} actions in {:.1} minutes", seconds / 60.0);
        Ok(())
    }

    /// Each voice has its own dictionary. A failure teaches if the command, said rightly, works and is similar to it.
    /// The commands that taught are then said anew, from a second take and with other noise.
    fn learning(&mut self) -> Result<()> {
        let (mut dictionaries, mut taught, mut lesson_count) = (HashMap::new(), Vec::new(), 0);
        let count = self.cases.commands.len();
        for (round, at) in (0..6).flat_map(|round| (0..count).map(move |at| (round, at))) {
            let (voice, meant) =
                (self.cases.commands[at].voice.clone(), normalised(&format!("tap {}", self.cases.commands[at].phrase)));
            let known = self.heard.get(at).and_then(|heard| heard.get(round)).cloned();
            let heard =
                known.map_or_else(|| self.hear(at, 0, (round > 0).then_some((round * count + at) as u64)), Ok)?;
            let mut dictionary = dictionaries.remove(&voice).map_or_else(Dictionary::in_memory, Ok)?;
            if self.judge(at, &heard, Some(&dictionary))? != Verdict::Right
                && self.judge(at, &meant, None)? == Verdict::Right
                && are_similar(&normalised(&heard), &meant)
            {
                dictionary.learn(&lessons(&normalised(&heard), &meant), Response::Accepted, false)?;
                taught.push(at);
                lesson_count += 1;
            }
            dictionaries.insert(voice, dictionary);
            if lesson_count == LESSONS {
                break;
            }
        }
        taught.sort_unstable();
        taught.dedup();
        let retake = |&at: &usize| {
            let Case { voice, phrase, takes, .. } = &self.cases.commands[at];
            (voice.as_str(), format!("Tap {phrase}."), takes[1].clone())
        };
        tapsight_simulator::speak(&taught.iter().map(retake).collect::<Vec<_>>(), false)?;
        let (mut before, mut after) = (0, 0);
        for (&at, seed) in
            taught.iter().flat_map(|at| [None, Some(1 << 20), Some(2 << 20), Some(3 << 20)].map(|seed| (at, seed)))
        {
            let heard = self.hear(at, 1, seed.map(|seed: u64| seed + at as u64))?;
            before += u32::from(self.judge(at, &heard, None)? != Verdict::Right);
            after +=
                u32::from(self.judge(at, &heard, dictionaries.get(&self.cases.commands[at].voice))? != Verdict::Right);
        }
        println!(
            "after {lesson_count} accepted corrections, on {} new recordings: {before} failures became {after}",
            taught.len() * 4
        );
        Ok(())
    }

    /// Plays commands in real time into a session on the simulated phone.
    fn latency(&self) -> Result<()> {
        for (name, habits, capture) in [
            ("no costs, screencap", &[][..], Capture::Screencap),
            ("real costs, screencap", &[Habit::RealCosts], Capture::Screencap),
            ("real costs, stream", &[Habit::RealCosts], Capture::Scrcpy),
        ] {
            let median = self.time_to_tap(habits, capture)?;
            println!(
                "from the end of speech until the tap has been made, {PAUSE:?} pause, {name}: median {median:.2?}"
            );
        }
        Ok(())
    }

    fn time_to_tap(&self, habits: &[Habit], capture: Capture) -> Result<Duration> {
        let phone = Simulator::start(&Path::new(env!("CARGO_BIN_EXE_tapsight")).with_file_name("tapsight-simulator"))?;
        phone.reset(DEMO_APP)?;
        phone.evaluate("state.user = 'ada@example.com'; show()")?;
        phone.set_habits(habits)?;
        let agent = Agent::new(
            Device::connect_with(Server::at("127.0.0.1", phone.leads.adb_port), None, capture)?,
            Perceiver::new(&Default::default())?,
        )?;
        let ((session, events), (microphone, pieces)) =
            (Session::start(agent, Dictionary::in_memory()?, Default::default()), std::sync::mpsc::channel());
        session.listen(ear()?, pieces);
        events.iter().find(|event| matches!(event, Event::Screen { .. }));
        let mut times = Vec::new();
        for (at, path) in self.cases.round.iter().cycle().take(14).enumerate() {
            let samples = [sound(path, None)?, vec![0.0; RATE]].concat();
            let (end, start, microphone) = (
                samples.iter().rposition(|sample| sample.abs() > 0.02).context("silence")?,
                Instant::now(),
                microphone.clone(),
            );
            let after = move |samples: usize| start + Duration::from_secs_f64(samples as f64 / RATE as f64);
            let player = std::thread::spawn(move || {
                for (count, piece) in (1..).zip(samples.chunks(256)) {
                    std::thread::sleep(after(count * 256).saturating_duration_since(Instant::now()));
                    microphone.send(piece.to_vec()).ok();
                }
            });
            let next_status = || {
                std::iter::from_fn(|| events.recv_timeout(Duration::from_secs(20)).ok())
                    .find_map(|event| if let Event::Command { status, .. } = event { Some(status) } else { None })
            };
            ensure!(next_status() == Some(Status::Sent), "{} was not understood", path.display());
            times.extend((at % 2 == 0).then(|| after(end).elapsed()));
            ensure!(next_status() == Some(Status::Done) && player.join().is_ok());
        }
        session.give(Input::End);
        events.iter().for_each(drop);
        times.sort();
        Ok(times[times.len() / 2])
    }

    fn dictionary(&self) -> Result<()> {
        let word = |number: usize| {
            fastrand::Rng::with_seed(number as u64).choose_multiple('a'..='z', 8).into_iter().collect::<String>()
        };
        let (folder, attempts): (_, Vec<_>) =
            (tempfile::tempdir()?, (0..1000).map(|number| format!("tap {}", word(number))).collect());
        let mut dictionary = Dictionary::open(&folder.path().join("dictionary.sqlite"))?;
        dictionary.learn(
            &(0..100_000)
                .map(|number| Correction::new(Kind::Word, &word(number), &word(number + 1)))
                .collect::<Vec<_>>(),
            Response::Accepted,
            false,
        )?;
        let start = Instant::now();
        let similar = attempts.iter().filter(|attempt| are_similar(attempt, &attempts[0])).count();
        println!("comparing with 1,000 attempts: {:.1?} ({similar} similar)", start.elapsed());
        let start = Instant::now();
        let rewrites = dictionary.rewrites(&format!("send {} to {} 7", word(5), word(70_000)))?;
        println!("looking up in {} entries: {:.1?} ({} rewrites)", 100_000, start.elapsed(), rewrites.len());
        let (screens, start): (Vec<_>, _) =
            (self.registries.values().map(|registry| registry.screen().clone()).collect(), Instant::now());
        let commands: usize = screens.into_iter().map(|screen| Registry::of(screen).commands().len()).sum();
        println!(
            "making a screen's commands: {:.0?} ({commands} for {} screens)",
            start.elapsed() / self.registries.len() as u32,
            self.registries.len()
        );
        Ok(())
    }
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let (file, parts) = arguments.split_first().context("name the file of cases; `make bench` makes it")?;
    let (mut cases, mut perceiver): (Cases, _) =
        (serde_json::from_slice(&std::fs::read(file)?)?, Perceiver::new(&Default::default())?);
    cases.commands.truncate(std::env::var("CASES").map_or(Ok(usize::MAX), |count| count.parse())?);
    let mut registries = HashMap::new();
    for image in cases.commands.iter().map(|case| &case.image) {
        registries.insert(image.clone(), Registry::of(perceiver.see(&Frame::open(image)?)?));
    }
    let mut bench = Bench { cases, registries, ear: ear()?, matcher: Matcher::default(), heard: Vec::new() };
    println!("voice, with synthetic speech from Piper; noise is pink, {NOISY_DECIBELS} dB below the speech");
    for part in ["accuracy", "talk", "learning", "latency", "dictionary"]
        .into_iter()
        .filter(|part| parts.is_empty() || parts.iter().any(|named| named == part))
    {
        match part {
            "accuracy" => bench.accuracy(),
            "talk" => bench.talk(),
            "learning" => bench.learning(),
            "latency" => bench.latency(),
            _ => bench.dictionary(),
        }?;
    }
    Ok(())
}
