//! Apps, links and the device's own settings.

use std::time::Duration;

use tapsight_agent::Action;
use tapsight_executor::{DeviceError, Extra, Switch};

use super::screens::with_ending;
use super::{Run, Stop};
use crate::language::command::{App, Argument, System, Text, Variables};
use crate::language::values::Late;
use crate::problem::Place;

const BROWSER: &str = "com.android.chrome";
const EARTH_RADIUS_METRES: f64 = 6_371_000.0;
const BETWEEN_FIXES: Duration = Duration::from_secs(1);

fn metres_between(from: [f64; 2], to: [f64; 2]) -> f64 {
    let [from, to] = [from, to].map(|place| place.map(f64::to_radians));
    let half_chord =
        ((to[0] - from[0]) / 2.0).sin().powi(2) + from[0].cos() * to[0].cos() * ((to[1] - from[1]) / 2.0).sin().powi(2);
    2.0 * EARTH_RADIUS_METRES * half_chord.sqrt().asin()
}

impl Run<'_> {
    fn pairs(&self, variables: &Variables) -> Result<Vec<(String, String)>, Stop> {
        variables.iter().map(|(name, value)| Ok((name.clone(), self.value(value)?))).collect()
    }

    pub(super) fn app(&mut self, id: Option<&Text>, command: &App) -> Result<(), Stop> {
        let package = id.map(|id| self.value(id)).transpose()?.or(self.app.clone());
        let package = package.ok_or(Stop::Broken(
            "the flow names no Android app; give `appId`, or set the variable that it uses".into(),
        ))?;
        let action = match command {
            App::Stop => Action::Stop(package),
            App::Kill => Action::Kill(package),
            App::Clear => Action::ClearData(package),
            App::Permit(permissions) => self.permit(&package, permissions).map(|()| Action::Wait)?,
            App::Launch { clear, stop, permissions, arguments } => {
                if self.value(clear)? {
                    self.agent.device().clear_data(&package)?;
                }
                self.agent.crash_watch().watch(&package);
                self.permit(&package, permissions)?;
                let extra = |(name, argument): &(String, Argument)| {
                    let text = self.value(&argument.value)?;
                    Ok((name.clone(), if argument.is_quoted { Extra::Text(text) } else { Extra::from_plain(&text) }))
                };
                let extras = arguments.iter().map(extra).collect::<Result<_, Stop>>()?;
                Action::Launch { package, restarts: self.value(stop)?, extras }
            }
        };
        self.perform(&action)?;
        if matches!(action, Action::Launch { .. }) {
            // What matters of a launch is what came up.
            self.picture_now()?;
        }
        Ok(())
    }

    fn permit(&mut self, package: &str, permissions: &Variables) -> Result<(), Stop> {
        let wish = |(name, value): (String, String)| match value.to_lowercase().as_str() {
            "allow" | "always" | "inuse" | "limited" => Ok((name, true)),
            "deny" | "never" | "unset" => Ok((name, false)),
            _ => Err(Stop::Broken(format!("the permission {name} cannot be {value:?}; write allow, deny or unset"))),
        };
        let wishes = self.pairs(permissions)?.into_iter().map(wish).collect::<Result<Vec<_>, _>>()?;
        let unknown = match self.agent.device().set_permissions(package, &wishes) {
            // Every launch allows all unless it says otherwise, and the app can still ask for what it needs.
            Err(refusal @ DeviceError::Refused(_)) if wishes == [("all".to_owned(), true)] => {
                self.recorder.warn(refusal.to_string());
                Vec::new()
            }
            outcome => outcome?,
        };
        for unknown in unknown {
            self.recorder.warn(format!("{package} asks for no permission called {unknown}"));
        }
        Ok(())
    }

    pub(super) fn system(&mut self, command: &System, place: &Place) -> Result<(), Stop> {
        let (sight, mut action) = (self.picture_now()?, Action::Wait);
        match command {
            System::OpenLink { link, in_browser, auto_verify } => {
                let handler = if self.value(in_browser)? {
                    Some(BROWSER.to_owned())
                } else {
                    self.app.clone().filter(|_| self.value(auto_verify).unwrap_or(false))
                };
                action = Action::OpenLink { link: self.value(link)?, package: handler };
            }
            System::StartRecording(path) => {
                self.stop_recording()?;
                let name = with_ending(&self.value(path)?, ".mp4");
                let path = self.output_file(&name)?;
                self.agent.device().start_recording()?;
                self.recording = Some(path);
            }
            System::StopRecording => self.stop_recording()?,
            System::Locate(latitude, longitude) => {
                let (latitude, longitude) = (self.value(latitude)?, self.value(longitude)?);
                self.agent.device().set_location(latitude, longitude)?;
            }
            System::Travel { points, metres_a_second } => {
                let points =
                    points.iter().map(|point| Ok(self.value(point)?.numbers)).collect::<Result<Vec<_>, Stop>>()?;
                self.travel(&points, self.value(metres_a_second)?.max(0.1))?;
            }
            System::AddMedia(files) => {
                for file in files {
                    let path = place.resolve(&self.value(file)?);
                    self.agent.device().add_media(&path)?;
                }
            }
            System::Rotate(rotation) => action = Action::Rotate(self.value(rotation)?.0),
            System::Airplane(wanted) => action = self.flip(Switch::AirplaneMode, wanted.as_ref())?,
            System::DarkMode(wanted) => action = self.flip(Switch::DarkMode, wanted.as_ref())?,
            System::AssertDarkMode(wanted) if self.agent.device().is_on(Switch::DarkMode)? == *wanted => return Ok(()),
            System::AssertDarkMode(wanted) => {
                return Err(Stop::Unmet(format!("the device is in {} mode", if *wanted { "light" } else { "dark" })));
            }
        }
        self.perform_on(&action, &sight).map(drop)
    }

    fn flip(&mut self, switch: Switch, wanted: Option<&Late<bool>>) -> Result<Action, Stop> {
        let on = match wanted {
            Some(wanted) => self.value(wanted)?,
            None => !self.agent.device().is_on(switch)?,
        };
        Ok(Action::Set(switch, on))
    }

    fn travel(&mut self, points: &[[f64; 2]], metres_a_second: f64) -> Result<(), Stop> {
        for (from, to) in points.iter().take(1).chain(points).zip(points) {
            let seconds = (metres_between(*from, *to) / metres_a_second).ceil().max(1.0);
            for second in 1..=seconds as u64 {
                let [latitude, longitude] =
                    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * second as f64 / seconds);
                self.agent.device().set_location(latitude, longitude)?;
                self.agent.device().clock().sleep(BETWEEN_FIXES);
                self.check_time()?;
            }
        }
        Ok(())
    }

    pub(super) fn stop_recording(&mut self) -> Result<(), Stop> {
        let Some(path) = self.recording.take() else { return Ok(()) };
        let video = self.agent.device().stop_recording()?;
        std::fs::write(&path, video).map_err(|error| Stop::Broken(format!("{}: {error}", path.display())))
    }
}
