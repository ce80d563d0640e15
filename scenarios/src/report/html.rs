//! One page with no script and no outside file.

use std::collections::BTreeSet;
use std::error::Error;
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::{PICTURES, Report, is_picture_name};

pub(super) fn write(report: &Report, file: &mut dyn Write) -> Result<(), Box<dyn Error>> {
    let mut templates = minijinja::Environment::new();
    // The name's ending turns escaping on.
    templates.add_template("report.html", include_str!("report.html"))?;
    let mut flows: Vec<_> = report.flows.iter().collect();
    flows.sort_by_key(|flow| flow.verdict.is_pass());
    let page = json!({"name": report.name, "summary": report.summary(), "passed": report.passed(), "flows": flows});
    file.write_all(templates.get_template("report.html")?.render(minijinja::value::Serde(&page))?.as_bytes())?;

    // Each picture is a style, so that one that many steps share is embedded once and none is held in memory.
    let steps =
        flows.iter().flat_map(|flow| flow.earlier_tries.iter().chain([*flow])).flat_map(|attempt| &attempt.steps);
    let names: BTreeSet<&String> =
        steps.flat_map(|step| step.picture.iter().chain(step.evidence.iter().map(|(_, name)| name))).collect();
    for name in names.into_iter().filter(|name| is_picture_name(name)) {
        let Some(bytes) = report.sources.iter().find_map(|folder| std::fs::read(folder.join(PICTURES).join(name)).ok())
        else {
            continue;
        };
        let (width, height) = image::ImageReader::with_format(std::io::Cursor::new(&bytes), image::ImageFormat::Jpeg)
            .into_dimensions()?;
        let picture = STANDARD.encode(bytes);
        writeln!(
            file,
            "<style>[data-picture=\"{name}\"]{{aspect-ratio:{width}/{height};background-image:url(data:image/jpeg;base64,{picture})}}</style>"
        )?;
    }
    Ok(())
}
