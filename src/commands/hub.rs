use std::num::NonZeroU32;

use anyhow::Result;
use tapsight_hub::{HubError, Store};

use super::Outcome;
use crate::output;
use crate::settings::data_folder;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// A SQLite file, or a postgres:// URL [default: hub.sqlite in the data folder]
    #[arg(long, global = true, value_name = "FILE|URL", env = "TAPSIGHT_HUB_DATABASE", hide_env_values = true)]
    database: Option<String>,
    /// The address to serve at
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7430")]
    listen: String,
    /// The most requests a second from one account
    #[arg(long, value_name = "N", default_value = "20")]
    rate: NonZeroU32,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make an account, and print its token
    Add {
        name: String,
        /// Do not grant it sync yet
        #[arg(long)]
        no_sync: bool,
    },
    /// Replace an account's token, and print the new one
    Renew { name: String },
    /// Let an account sync
    Grant { name: String },
    /// Stop an account from syncing
    Revoke { name: String },
    /// List the accounts
    Accounts,
    /// List the words that accounts have verified, with their counts
    Candidates {
        /// Only those that this many accounts hold
        #[arg(long, value_name = "N", default_value_t = 1)]
        least: i64,
    },
    /// Keep a word from being global
    Withdraw {
        original: String,
        correction: String,
        /// Lift that bar instead
        #[arg(long)]
        undo: bool,
    },
}

async fn obey(args: &Args, store: Store) -> Result<()> {
    match &args.command {
        None => {
            let listener = tokio::net::TcpListener::bind(&args.listen).await.map_err(HubError::from)?;
            output::print(format_args!("http://{}", listener.local_addr()?))?;
            tapsight_hub::serve(store, listener, args.rate).await?;
        }
        Some(Command::Add { name, no_sync }) => output::print(store.add_account(name, !no_sync).await?)?,
        Some(Command::Renew { name }) => output::print(store.renew_token(name).await?)?,
        Some(Command::Grant { name }) => store.allow_sync(name, true).await?,
        Some(Command::Revoke { name }) => store.allow_sync(name, false).await?,
        Some(Command::Withdraw { original, correction, undo }) => store.withdraw(original, correction, !undo).await?,
        Some(Command::Accounts) => {
            let rows =
                store.accounts().await?.into_iter().map(|each| {
                    [each.name, if each.may_sync { "yes" } else { "no" }.into(), each.corrections.to_string()]
                });
            output::print_table(
                &[["NAME", "SYNCS", "CORRECTIONS"].map(String::from)].into_iter().chain(rows).collect::<Vec<_>>(),
            )?;
        }
        Some(Command::Candidates { least }) => {
            let rows = store.candidates(*least).await?.into_iter().map(|word| {
                let state = if word.is_withdrawn {
                    "withdrawn"
                } else if word.is_global {
                    "global"
                } else {
                    "candidate"
                };
                [word.original, word.correction, word.accounts.to_string(), state.into()]
            });
            output::print_table(
                &[["HEARD", "MEANT", "ACCOUNTS", "STATE"].map(String::from)]
                    .into_iter()
                    .chain(rows)
                    .collect::<Vec<_>>(),
            )?;
        }
    }
    Ok(())
}

pub fn run(args: &Args, _: &crate::settings::Settings) -> Result<Outcome> {
    let usual = || {
        std::fs::create_dir_all(data_folder()?)?;
        anyhow::Ok(data_folder()?.join("hub.sqlite").to_string_lossy().into_owned())
    };
    let database = args.database.clone().map_or_else(usual, Ok)?;
    tokio::runtime::Runtime::new()?.block_on(async { obey(args, Store::open(&database).await?).await })?;
    Ok(Outcome::Done)
}
