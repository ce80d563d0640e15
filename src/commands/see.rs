use std::path::PathBuf;
use std::sync::mpsc::sync_channel;

use anyhow::{Context, Result, ensure};
use tapsight_screen::{Affordance, Colour, Element, Frame, Role, Screen, draw_numbered, one_line};

use super::{Outcome, is_same_file, open_screenshot};
use crate::output;
use crate::settings::Settings;

const WIDEST_LABEL: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    /// PNG, JPEG or WebP screenshots; without any, the device's screen
    images: Vec<PathBuf>,
    /// Print one line of JSON for each image
    #[arg(long)]
    json: bool,
    /// Save the picture with its elements boxed and numbered
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
}

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    if let Some(drawing) = &args.draw {
        ensure!(args.images.len() <= 1, "--draw makes one picture; give it one image");
        ensure!(
            !args.images.iter().any(|image| is_same_file(image, drawing)),
            "--draw would overwrite the image itself; name another file"
        );
    }
    if args.images.is_empty() {
        let sight = settings.look()?;
        return show(&args, &sight.frame, &sight.screen).map(|()| Outcome::Done);
    }
    std::thread::scope(|scope| {
        // The next image is decoded while this one is seen.
        let (sender, decoded) = sync_channel(0);
        let images = &args.images;
        scope.spawn(move || images.iter().try_for_each(|path| sender.send((path, open_screenshot(path)))).is_ok());
        let (mut perceiver, mut outcome) = (settings.perceiver()?, Outcome::Done);
        for (path, frame) in decoded {
            match frame {
                Ok(frame) => {
                    if images.len() > 1 && !args.json {
                        output::print(format_args!("\n{}", path.display()))?;
                    }
                    show(&args, &frame, &perceiver.see(&frame)?)?;
                }
                // One bad file does not cost the others, and `null` keeps the lines in step with the images.
                Err(error) => {
                    output::report(&error);
                    outcome = Outcome::Unusable;
                    if args.json && images.len() > 1 {
                        output::print("null")?;
                    }
                }
            }
        }
        Ok(outcome)
    })
}

/// The frame with its elements boxed and numbered.
pub fn drawn(frame: &Frame, screen: &Screen) -> Frame {
    // Areas come last in the list, and must not cover the tags of what lies in them.
    draw_numbered(
        frame,
        screen.elements.iter().enumerate().rev().map(|(at, element)| (at + 1, element.bounds, colour(element))),
    )
}

fn show(args: &Args, frame: &Frame, screen: &Screen) -> Result<()> {
    if let Some(path) = &args.draw {
        drawn(frame, screen).save(path).with_context(|| path.display().to_string())?;
    }
    if args.json {
        return output::print_json(screen);
    }
    let heading = ["#", "ROLE", "LABEL", "STATE", "AFFORDS", "POINT", "SURE"].map(String::from);
    let rows: Vec<_> = [heading].into_iter().chain((1..).zip(&screen.elements).map(row)).collect();
    output::print_table(&rows)?;
    if screen.texts.iter().any(|line| line.text.contains('\u{fffd}')) {
        output::note("\u{fffd} stands for a word in another script; name its language with --lang to read it");
    }
    Ok(())
}

fn row((number, element): (usize, &Element)) -> [String; 7] {
    let mut label = one_line(&element.label);
    if let Some((cut, _)) = label.char_indices().nth(WIDEST_LABEL) {
        label.replace_range(cut.., "…");
    }
    let value = element.value.map(|value| format!("{:.0}%", value * 100.0));
    [
        number.to_string(),
        element.role.to_string(),
        label,
        element.state.iter().map(ToString::to_string).chain(value).collect::<Vec<_>>().join(" "),
        element.affordances.iter().map(|affordance| affordance.name()).collect::<Vec<_>>().join(" "),
        format!("{},{}", element.point.x, element.point.y),
        format!("{:.2}", element.confidence),
    ]
}

fn colour(element: &Element) -> Colour {
    Colour(match element.role {
        Role::Field => [0, 90, 220],
        Role::Region => [200, 110, 0],
        role if role.is_toggle() => [150, 30, 200],
        _ if element.affords(Affordance::Tap) => [215, 20, 60],
        _ => [0, 130, 90],
    })
}
