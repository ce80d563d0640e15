use std::io::{BufRead, IsTerminal, Read};
use std::sync::mpsc::{Sender, channel};

use anyhow::Result;
use tapsight_voice::{Event, Input, Microphone, Resampler, Session, Speaker, from_pcm};

use super::Outcome;
use crate::output;
use crate::settings::Settings;
use crate::speech::{self, Listening};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Source {
    Microphone,
    /// Signed 16-bit little-endian samples on standard input
    Pcm,
    /// A command on each line of standard input
    Text,
}

#[derive(clap::Args)]
pub struct Args {
    /// What to listen to [default: pcm if standard input is not a terminal, else microphone]
    #[arg(long, value_name = "SOURCE")]
    from: Option<Source>,
    /// The rate of the PCM
    #[arg(long, value_name = "HZ", default_value_t = 16_000)]
    rate: u32,
    /// Its number of channels
    #[arg(long, value_name = "N", default_value_t = 1)]
    channels: u16,
    /// Print each event as a line of JSON
    #[arg(long)]
    json: bool,
    /// Play no sounds
    #[arg(long)]
    quiet: bool,
    #[command(flatten)]
    listening: Listening,
}

fn pipe_pcm(mut resampler: Resampler, sound: &Sender<Vec<f32>>) {
    let mut bytes = Vec::new();
    while std::io::stdin().take(1024).read_to_end(&mut bytes).is_ok_and(|count| count > 0) {
        let piece = resampler.push(&from_pcm(&std::mem::take(&mut bytes)));
        if !piece.is_empty() && sound.send(piece).is_err() {
            return;
        }
    }
}

fn pipe_lines(session: &Session) {
    for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
        session.give(
            match String::from_utf8_lossy(&line).trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}') {
                key @ ("y" | "n") => Input::Answer(key == "y"),
                words => Input::Type(words.to_owned()),
            },
        );
    }
}

pub fn run(args: &Args, settings: &Settings) -> Result<Outcome> {
    let source = args.from.unwrap_or(if std::io::stdin().is_terminal() { Source::Microphone } else { Source::Pcm });
    let (resampler, agent) = (Resampler::new(args.rate, args.channels)?, settings.agent()?);
    let ear = (source != Source::Text).then(|| args.listening.recognition.ear()).transpose()?;
    let (sound, pieces) = channel();
    let from_microphone = (source == Source::Microphone).then(|| sound.clone());
    let _microphone = from_microphone
        .map(|sound| Microphone::open(move |piece| _ = piece.is_empty() || sound.send(piece).is_ok()))
        .transpose()?;
    let speaker = (!args.quiet && std::io::stderr().is_terminal()).then(Speaker::open).flatten();
    let (session, events) = Session::start(agent, speech::dictionary()?, args.listening.options(settings)?);
    speech::sync_in_the_background()?;

    let handle = session.clone();
    let mut feed = Some(move || {
        let hearing = ear.map(|ear| match source {
            Source::Microphone => handle.listen_live(ear, pieces),
            _ => handle.listen(ear, pieces),
        });
        if source == Source::Pcm {
            pipe_pcm(resampler, &sound)
        } else {
            pipe_lines(&handle)
        }
        drop(sound);
        if let Some(Ok(Err(error))) = hearing.map(std::thread::JoinHandle::join) {
            output::note(error);
        }
        handle.give(Input::End);
    });
    let mut outcome = Outcome::Interrupted;
    for event in events {
        // The first words are heard with the first screen's labels in mind.
        if let Some(feed) = feed.take_if(|_| matches!(event, Event::Screen { .. })) {
            output::note("listening; try \"what can I say\". Ctrl-C ends");
            std::thread::spawn(feed);
        }
        speaker.iter().zip(event.sound()).for_each(|(speaker, sound)| speaker.play(sound));
        if args.json {
            output::print_json(&event)?
        } else {
            speech::print(&event)?
        }
        if output::is_closed() {
            return Ok(Outcome::Done);
        }
        outcome = if matches!(event, Event::Ended) { Outcome::Done } else { outcome };
    }
    Ok(outcome)
}
