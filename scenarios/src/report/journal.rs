//! What a run has done so far: a line of JSON for its plan, and one for each flow as it ends.

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{FlowResult, PICTURES, RESULTS, Report, ReportError, write_whole};
use crate::Flow;

pub(super) const FILE: &str = "journal.jsonl";
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    version: u64,
    name: String,
    shard: Option<(u64, u64)>,
    /// The name and the file of each flow, once for each time that it is to run.
    planned: Vec<(String, String)>,
}

/// A report that is being written.
pub(crate) struct Journal {
    report: Report,
    file: File,
}

fn append(file: &mut File, line: &impl Serialize) -> Result<(), Box<dyn Error>> {
    Ok(file.write_all((serde_json::to_string(line)? + "\n").as_bytes())?)
}

impl Journal {
    /// Takes the place of the folder's last run.
    pub(crate) fn start<'a>(
        name: &str,
        shard: Option<(u64, u64)>,
        flows: impl Iterator<Item = &'a Flow>,
        folder: &Path,
    ) -> Result<Self, ReportError> {
        Report::clear(folder)?;
        let planned = flows.map(|flow| (flow.name().to_owned(), flow.file().display().to_string())).collect();
        let create = || -> Result<File, Box<dyn Error>> {
            std::fs::create_dir_all(folder.join(PICTURES))?;
            let mut file = File::create(folder.join(FILE))?;
            append(&mut file, &Header { version: FORMAT, name: name.to_owned(), shard, planned }).map(|()| file)
        };
        Ok(Self { file: create().map_err(ReportError::at(folder))?, report: Report::new(name, shard, folder) })
    }

    pub(crate) fn add(&mut self, flow: FlowResult) {
        append(&mut self.file, &flow)
            .unwrap_or_else(|error| log::warn!("{}: {error}", self.report.folder.join(FILE).display()));
        self.report.flows.push(flow);
    }

    /// Writes `results.json`, which then holds all that the journal did.
    pub(crate) fn finish(self) -> Result<Report, ReportError> {
        let (report, path) = (self.report, |report: &Report, name| report.folder.join(name));
        write_whole(&path(&report, RESULTS), |file| Ok(serde_json::to_writer(file, &report)?))?;
        drop(self.file);
        std::fs::remove_file(path(&report, FILE)).map_err(ReportError::at(&path(&report, FILE)))?;
        Ok(report)
    }
}

/// The report of a run that has not ended.
pub(super) fn read(path: &Path) -> Result<Report, ReportError> {
    let bytes = std::fs::read(path).map_err(ReportError::at(path))?;
    let mut lines = bytes.split(|byte| *byte == b'\n');
    let header = serde_json::from_slice::<Header>(lines.next().unwrap_or_default());
    let header = header
        .map_err(|error| ReportError::at(path)(format!("{error}; the run was killed as it began, so run it again")))?;
    if header.version > FORMAT {
        return Err(ReportError::at(path)("a newer tapsight wrote it; upgrade this one"));
    }
    let mut report = Report::new(&header.name, header.shard, &path.with_file_name(""));
    // A line that the kill cut short leaves its flow unfinished.
    report.flows = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
    let mut ended: HashMap<String, isize> = HashMap::new();
    report.flows.iter().for_each(|flow| *ended.entry(flow.file.clone()).or_default() += 1);
    for (name, file) in header.planned {
        let left = ended.entry(file.clone()).or_default();
        *left -= 1;
        report.flows.extend(
            (*left < 0).then(|| FlowResult::lost(&name, &file, "not finished: its run was killed, or is still going")),
        );
    }
    Ok(report)
}
