//! Times the planner's decisions on a map of 5,000 made-up screens.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use tapsight_agent::GoalOptions;
use tapsight_matching::Matcher;
use tapsight_planner::{AppMap, Control, Effect, Move, Next, Observation, Pursuit};
use tapsight_screen::{Element, Rect, Role, Screen};

const SCREENS: usize = 5000;
const ROWS: usize = 10;

/// Three made-up words that no other number has.
fn name(number: usize) -> String {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let mut word = || {
        (0..3)
            .flat_map(|_| [random.choice(*b"bdfgklmnprstv"), random.choice(*b"aiou")])
            .flatten()
            .map(char::from)
            .collect::<String>()
    };
    format!("{} {} {}", word(), word(), word())
}

/// The screens form a tree: the rows of screen n open the screens from 10 n + 1 on.
fn screen(number: usize) -> Screen {
    let title = Element::new(Role::Text, Rect::new(150, 100, 600, 160)).labelled(&name(number));
    let row = |at: usize| {
        Element::new(Role::Row, Rect::new(0, 320 + 150 * at as i32, 1080, 470 + 150 * at as i32))
            .labelled(&name(number * ROWS + at + 1))
    };
    Screen::new(1080, 2400, [title].into_iter().chain((0..ROWS).map(row)).collect())
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut errand = GoalOptions::default();
    errand.maps = Some(folder.path().into());
    let mut map: AppMap = errand.map("app")?;
    let pages: Vec<_> = (0..SCREENS).map(|number| map.place(&screen(number))).collect::<Result<_, _>>()?;
    for (child, &page) in pages.iter().enumerate().skip(1) {
        let (parent, row) = ((child - 1) / ROWS, (child - 1) % ROWS);
        map.connect(pages[parent], &Move::Tap(Control::all_of(&screen(parent))[row + 1].key()), Some(page))?;
    }
    let (mut matcher, mut times, mut loading) = (Matcher::default(), Vec::new(), Duration::ZERO);
    errand.policy.harm_in("load embedder", &mut matcher);
    for target in (2000..SCREENS).step_by(150) {
        let start = Instant::now();
        let mut pursuit =
            Pursuit::new(&format!("open {}", name(target)).parse()?, errand.brief("app"), errand.map("app")?);
        loading = start.elapsed();
        let (mut at, mut effect) = (0, Effect::NotTaken);
        loop {
            let (shown, start) = (screen(at), Instant::now());
            let next = pursuit.next(&Observation::new(&shown, effect), &mut matcher)?;
            times.push(start.elapsed());
            let label = match next {
                Next::Done(_) if at == target => break,
                Next::Take(ref decision) => decision.step.control().map(|control| control.label.clone()),
                _ => None,
            };
            let Some(child) = (1..=ROWS).map(|row| at * ROWS + row).find(|&child| Some(name(child)) == label) else {
                bail!("it strayed: {next:?}")
            };
            (at, effect) = (child, Effect::Changed);
        }
    }
    times.sort();
    let (median, slowest) = (times[times.len() / 2], times[times.len() - 1]);
    println!(
        "deciding a step on a map of {} screens: median {median:.1?}, slowest {slowest:.1?} of {}; opening the map {loading:.0?}",
        map.pages().len(),
        times.len()
    );
    Ok(())
}
