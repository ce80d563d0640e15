use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use tapsight_matching::Matcher;
use tapsight_screen::Element;
use tapsight_voice::{
    Certainty, Context, Event, Hint, Input, MOST_UTTERANCE_CHARACTERS, Order, Session, Status, clauses, read_wav,
    understand,
};

use super::Outcome;
use crate::output;
use crate::settings::Settings;
use crate::speech::{self, Recognition};

#[derive(clap::Args)]
pub struct Args {
    /// Such as "tap sign in", or "open settings and then scroll down"
    #[arg(required_unless_present = "wav")]
    text: Vec<String>,
    /// A recording of it instead, at any usual rate and number of channels
    #[arg(long, value_name = "FILE", conflicts_with = "text")]
    wav: Option<PathBuf>,
    /// Only show what it matches in this screenshot
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Print one line of JSON for each command
    #[arg(long)]
    json: bool,
    /// Confirm a destructive command
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    recognition: Recognition,
}

fn print_json(
    heard: &str,
    outcome: Certainty,
    element: Option<&Element>,
    detail: &str,
    choices: &[String],
) -> Result<()> {
    output::print_json(
        &json!({"heard": heard, "outcome": outcome, "element": element, "detail": detail, "choices": choices}),
    )
}

pub fn run(args: &Args, settings: &Settings) -> Result<Outcome> {
    let text = args.text.join(" ");
    ensure!(
        text.chars().count() <= MOST_UTTERANCE_CHARACTERS,
        "a command has at most {MOST_UTTERANCE_CHARACTERS} characters; say it in parts"
    );
    let recording = args.wav.as_deref().map(read_wav).transpose()?;
    let words = |hint: Hint| {
        recording
            .as_ref()
            .map_or(Ok(text.clone()), |samples| anyhow::Ok(args.recognition.ear()?.recording(samples, &hint)?))
    };
    match &args.image {
        Some(image) => {
            let registry = super::list_commands::registry(Some(image), settings)?;
            show_match(args, &words(registry.hint())?, &registry)
        }
        None => carry_out(args, settings, &words),
    }
}

fn show_match(args: &Args, heard: &str, registry: &tapsight_voice::Registry) -> Result<Outcome> {
    let (mut context, dictionary) = (Context::default(), speech::dictionary()?);
    (context.threshold, context.is_typed) = (args.recognition.threshold, args.wav.is_none());
    let (mut matcher, mut outcome) = (Matcher::default(), Outcome::Done);
    for heard in Some(clauses(heard)).filter(|clauses| !clauses.is_empty()).unwrap_or(vec![String::new()]) {
        let understood = understand(&heard, registry, &context, Some(&dictionary), &mut matcher)?;
        let choices: Vec<_> = understood
            .orders
            .iter()
            .filter(|_| understood.order().is_none())
            .map(|order| order.as_choice(registry.screen()))
            .collect();
        let detail = understood.order().map_or(
            if choices.is_empty() { "nothing on the screen matches" } else { "it is ambiguous" }.into(),
            ToString::to_string,
        );
        match args.json {
            true => print_json(
                &heard,
                understood.certainty,
                understood.order().and_then(Order::element),
                &detail,
                &choices,
            )?,
            false => output::print(format_args!(
                "{heard:?}: {detail}{}",
                (1..).zip(&choices).map(|(at, choice)| format!("\n  {at}. {choice}")).collect::<String>()
            ))?,
        }
        outcome = if understood.order().is_some() { outcome } else { Outcome::NotFound };
    }
    Ok(outcome)
}

fn carry_out(args: &Args, settings: &Settings, words: &dyn Fn(Hint) -> Result<String>) -> Result<Outcome> {
    let (session, events) =
        Session::start(settings.agent()?, speech::dictionary()?, args.recognition.options(settings)?);
    let (mut outcome, mut left) = (Outcome::Done, None);
    for event in events {
        match &event {
            Event::Notice { text, is_trouble: true } if left.is_none() && text != tapsight_voice::BLACK_SCREEN => {
                anyhow::bail!("{text}")
            }
            Event::Screen { .. } if left.is_none() => {
                let heard = words(session.hint())?;
                left = Some(clauses(&heard).len());
                if !heard.contains(char::is_alphanumeric) {
                    return show_match(args, "", &Default::default());
                }
                session.give(if args.wav.is_some() { Input::Say(heard) } else { Input::Send(heard) });
            }
            Event::Command { status: Status::Sent, .. } => {}
            Event::Command { status: Status::Confirming, .. } if args.yes => {
                session.give(Input::Send("confirm".into()))
            }
            Event::Command { status: Status::Confirming | Status::Choosing, .. }
                if std::io::stdin().is_terminal() && !args.json =>
            {
                speech::print(&event)?;
                let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
                let is_an_answer =
                    answer.trim().parse::<usize>().is_ok() || ["confirm", "yes"].contains(&answer.trim());
                session.give(Input::Send(if is_an_answer { answer } else { "cancel".into() }));
            }
            Event::Command { heard, status, outcome: certainty, detail, element, choices, .. } => {
                if args.json {
                    print_json(heard, *certainty, element.as_deref(), detail, choices)?
                } else {
                    speech::print(&event)?
                }
                if *status == Status::Confirming {
                    output::note("nothing was touched; add --yes to confirm");
                }
                left = left.map(|left| if *status == Status::Done { left.saturating_sub(1) } else { 0 });
                outcome = if *status == Status::Done { outcome } else { Outcome::NotFound };
            }
            // "Stop" and its like are for a session, and end this one.
            Event::Notice { is_trouble: false, .. } => left = Some(0),
            _ if !args.json => speech::print(&event)?,
            _ => {}
        }
        if left == Some(0) {
            session.give(Input::End);
        }
    }
    Ok(if left == Some(0) { outcome } else { Outcome::Interrupted })
}
