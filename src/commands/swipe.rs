use std::time::Duration;

use anyhow::Result;
use tapsight_agent::{Action, StepOptions};
use tapsight_executor::swipe_within;
use tapsight_screen::{Direction, Input, Point};

use super::Outcome;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// The way the finger moves: up, down, left or right
    #[arg(required_unless_present = "from", conflicts_with_all = ["from", "to", "duration"])]
    direction: Option<Direction>,
    /// Where the finger lands, in the screenshot's pixels
    #[arg(long, value_name = "X,Y", requires = "to", value_parser = point)]
    from: Option<Point>,
    /// Where it lifts
    #[arg(long, value_name = "X,Y", value_parser = point)]
    to: Option<Point>,
    /// How long the stroke from --from to --to takes
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..=60_000))]
    duration: u64,
    /// How many fingers move side by side; two need scrcpy
    #[arg(long, value_name = "COUNT", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=2))]
    fingers: u8,
}

fn point(text: &str) -> Result<Point, &'static str> {
    let parsed =
        text.split_once(',').and_then(|(x, y)| Some(Point::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    parsed.ok_or("give two whole numbers, as in 540,1200")
}

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    let mut agent = settings.agent()?;
    if args.fingers == 2 {
        let sight = agent.glance()?;
        let (screen, duration) = (sight.frame.bounds(), Duration::from_millis(args.duration));
        let ends = match args.direction.map(|direction| swipe_within(screen, direction)) {
            Some(Input::Swipe { from, to, .. }) => Some((from, to)),
            _ => args.from.zip(args.to),
        };
        if let Some((from, to)) = ends {
            agent.perform_with(&Action::two_finger_stroke(from, to, duration, screen)?, &StepOptions::on(&sight))?;
        }
    } else if let Some(direction) = args.direction {
        agent.swipe(direction)?;
    } else if let Some((from, to)) = args.from.zip(args.to) {
        agent.perform(&Action::Stroke { from, to, duration: Duration::from_millis(args.duration) })?;
    }
    Ok(Outcome::Done)
}
