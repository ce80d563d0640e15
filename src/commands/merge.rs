use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tapsight_scenarios::{Report, Verdict};
use tapsight_screen::one_line;

use super::Outcome;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The results folders
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    reports: Reports,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Junit,
    #[value(alias = "html-detailed")]
    Html,
    Noop,
}

/// Which report is wanted, and where.
#[derive(clap::Args)]
pub struct Reports {
    /// The report to write [default: html, or junit for an --output that ends in .xml]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Its file [default: report.xml or report.html]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Reports {
    /// Writes the report, and gives its path. One that nobody asked for goes into `folder`.
    fn write(&self, report: &Report, folder: &Path) -> Result<Option<PathBuf>> {
        let is_xml = self
            .output
            .as_ref()
            .and_then(|path| path.extension())
            .is_some_and(|ending| ending.eq_ignore_ascii_case("xml"));
        let folder = if self.format.is_some() { Path::new("") } else { folder };
        let path = |name| self.output.clone().unwrap_or_else(|| folder.join(name));
        Ok(match self.format.unwrap_or(if is_xml { Format::Junit } else { Format::Html }) {
            Format::Junit => Some(report.write_junit(&path("report.xml")).map(|()| path("report.xml"))?),
            Format::Html => Some(report.write_html(&path("report.html")).map(|()| path("report.html"))?),
            Format::Noop => None,
        })
    }

    /// Writes the report, prints the summary, and gives the status that the flows have earned.
    pub fn conclude(&self, report: &Report, folder: &Path) -> Result<Outcome> {
        let path = self.write(report, folder)?;
        output::print(report.summary())?;
        path.iter().try_for_each(|path| output::print(format_args!("The report is {}", path.display())))?;
        Ok(if report.passed() { Outcome::Done } else { Outcome::NotFound })
    }
}

pub fn run(args: &Args) -> Result<Outcome> {
    let reports = args.folders.iter().map(|folder| Report::open(folder)).collect::<Result<Vec<_>, _>>()?;
    let whole = reports.into_iter().reduce(Report::merged).context("name a results folder")?.with_missing_shards();
    ensure!(
        !whole.flows.is_empty(),
        "these results hold no flow, so they are no pass; check the folders, and how their runs ended"
    );
    for flow in whole.flows.iter().filter(|flow| flow.verdict == Verdict::Error) {
        output::print(format_args!(
            "ERROR: {}: {}",
            one_line(&flow.name),
            one_line(flow.failure.as_deref().unwrap_or_default())
        ))?;
    }
    args.reports.conclude(&whole, Path::new(""))
}
