use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tapsight_dictionary::{Account, Dictionary, Entry, Response};

use super::Outcome;
use crate::{output, speech};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the list or the statistics as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the corrections, the newest first (the default)
    List,
    /// Remove what was learned for a word or phrase
    Remove {
        /// What was heard
        original: String,
        /// Only this correction of it
        correction: Option<String>,
    },
    /// Write every entry as JSON, to a file or to standard output
    Export { file: Option<PathBuf> },
    /// Add the entries of an export
    Import { file: PathBuf },
    /// Show prompts, answers, response times and commands rescued
    Stats,
    /// Sync with the hub now, or turn sync on or off
    Sync {
        #[command(subcommand)]
        command: Option<Sync>,
    },
}

#[derive(clap::Subcommand)]
enum Sync {
    /// Show what would leave this machine, ask for consent, and upload it
    On {
        /// The hub's address
        #[arg(long, value_name = "URL")]
        hub: String,
        /// Your account's token
        #[arg(long, env = "TAPSIGHT_HUB_TOKEN", hide_env_values = true)]
        token: String,
        /// Consent without being asked
        #[arg(long, short)]
        yes: bool,
    },
    /// Stop syncing; the hub keeps what it has
    Off,
    /// Say whether sync is on, and how many changes wait
    Status,
    /// Erase all that the hub holds of yours, and stop syncing
    Erase,
}

fn table(entries: &[Entry]) -> Result<()> {
    let row = |entry: &Entry| {
        let (texts, trust) = (entry.correction.clone(), if entry.verified { "verified" } else { "hypothetical" });
        [
            texts.original,
            texts.correction,
            texts.kind.name().into(),
            entry.response.name().into(),
            trust.into(),
            format!("{:.2}", entry.confidence),
            entry.uses.to_string(),
        ]
    };
    let heading = ["HEARD", "MEANT", "KIND", "RESPONSE", "TRUST", "SURE", "USES"].map(String::from);
    Ok(output::print_table(&[heading].into_iter().chain(entries.iter().map(row)).collect::<Vec<_>>())?)
}

fn import(dictionary: &mut Dictionary, file: &Path) -> Result<usize> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    Ok(dictionary.import_from(decoder.strip_bom(true).build(std::fs::File::open(file)?))?)
}

pub fn run(args: &Args, _: &crate::settings::Settings) -> Result<Outcome> {
    let mut dictionary = speech::dictionary()?;
    match args.command.as_ref().unwrap_or(&Command::List) {
        Command::List if args.json => dictionary.entries()?.iter().try_for_each(output::print_json)?,
        Command::List => table(&dictionary.entries()?)?,
        Command::Remove { original, correction } => match dictionary.remove(original, correction.as_deref())? {
            0 => {
                output::note(format_args!(
                    "nothing was learned for {original:?}; `tapsight dictionary` lists what was"
                ));
                return Ok(Outcome::NotFound);
            }
            count => output::print(format_args!("removed {count}"))?,
        },
        Command::Export { file: Some(file) } => output::save(file, dictionary.export()?)?,
        Command::Export { file: None } => output::print(dictionary.export()?)?,
        Command::Import { file } => output::print(format_args!(
            "imported {}",
            import(&mut dictionary, file).with_context(|| file.display().to_string())?
        ))?,
        Command::Stats if args.json => output::print_json(&dictionary.statistics()?)?,
        Command::Stats => {
            let all = dictionary.statistics()?;
            let counts = [
                ("prompts", all.prompts),
                ("accepted", all.accepted),
                ("rejected", all.rejected),
                ("ignored", all.ignored),
                ("commands rescued", all.rescued),
            ];
            let time =
                ["median response".into(), all.median_response_ms.map_or("-".into(), |millis| format!("{millis} ms"))];
            output::print_table(
                &counts
                    .map(|(name, count)| [name.to_owned(), count.to_string()])
                    .into_iter()
                    .chain([time])
                    .collect::<Vec<_>>(),
            )?;
        }
        Command::Sync { command } => return sync(&mut dictionary, command.as_ref()),
    }
    Ok(Outcome::Done)
}

fn consents(dictionary: &Dictionary, account: &Account, yes: bool) -> Result<bool> {
    let mut shared = dictionary.entries()?;
    shared.retain(|entry| entry.verified && entry.response == Response::Accepted);
    output::print(format_args!(
        "Sync sends to {} the two texts of each correction that you have accepted and that was verified on a physical phone, \
         now and from now on.\nIt never sends audio, screenshots or dictated text. The hub's administrator can see the texts, and a \
         word that five accounts share reaches everyone.\nThese {} would go now:",
        account.hub(),
        shared.len()
    ))?;
    table(&shared)?;
    if account.hub().starts_with("http:") {
        log::warn!("this address is not encrypted; use https for a hub on another machine");
    }
    if !yes {
        ensure!(
            std::io::stdin().is_terminal(),
            "sync stays off until you consent; run this in a terminal, or add --yes"
        );
        output::progress("Turn sync on? [y/N]");
    }
    Ok(yes
        || std::io::stdin()
            .lines()
            .next()
            .transpose()?
            .is_some_and(|answer| ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())))
}

fn sync(dictionary: &mut Dictionary, command: Option<&Sync>) -> Result<Outcome> {
    match command {
        Some(Sync::On { hub, token, yes }) => {
            let account = Account::new(hub, token)?;
            if !consents(dictionary, &account, *yes)? {
                output::note("sync stays off");
                return Ok(Outcome::NotFound);
            }
            account.check()?;
            dictionary.turn_sync_on(&account)?;
            return sync(dictionary, None);
        }
        Some(Sync::Off) => dictionary.turn_sync_off()?,
        Some(Sync::Erase) => {
            dictionary.erase_from_hub().map(|()| output::print("the hub has erased all of yours"))??
        }
        Some(Sync::Status) => {}
        None => dictionary
            .sync()
            .map(|synced| output::print(format_args!("sent {}, received {}", synced.sent, synced.received)))??,
    }
    match dictionary.account()? {
        Some(account) => output::print(format_args!(
            "sync is on with {}; changes waiting: {}",
            account.hub(),
            dictionary.waiting()?
        ))?,
        None => output::print("sync is off")?,
    }
    Ok(Outcome::Done)
}
