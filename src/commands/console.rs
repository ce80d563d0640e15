use std::time::Duration;

use anyhow::Result;
use tapsight_console::Console;
use tapsight_voice::Session;

use super::Outcome;
use crate::output;
use crate::settings::{Settings, data_folder};
use crate::speech::{self, Listening};

/// The page shows "Command sent" for this long before an offer to learn.
const SENT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// The port on loopback; 0 takes any free one. A browser remembers its microphone permission by port
    #[arg(long, value_name = "N", default_value_t = 7420)]
    port: u16,
    /// Have the page speak outcomes and questions
    #[arg(long)]
    speak: bool,
    /// Replace the token that is kept from one start to the next
    #[arg(long)]
    new_token: bool,
    #[command(flatten)]
    listening: Listening,
}

pub fn run(args: &Args, settings: &Settings) -> Result<Outcome> {
    let console = Console::bind(args.port)?.keeping_token(&data_folder()?.join("console.json"), args.new_token)?;
    let (agent, mut options) = (settings.agent()?, args.listening.options(settings)?);
    (options.prompt_delay, options.speaks) = (SENT_TIME, args.speak);
    let ((session, events), (sound, pieces)) =
        (Session::start(agent, speech::dictionary()?, options), std::sync::mpsc::channel());
    let listener = session.clone();
    if let Err(error) = args.listening.recognition.ear().map(move |ear| listener.listen_live(ear, pieces)) {
        log::warn!("{error}. The console takes typed commands only");
    }
    speech::sync_in_the_background()?;
    output::print(console.url())?;
    output::note("open that address in a browser; Ctrl-C ends");
    console.serve(session, events, sound, speech::dictionary()?)?;
    Ok(Outcome::Interrupted)
}
