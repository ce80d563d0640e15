//! One list item to one step, with Maestro's defaults.

use std::time::Duration;

use super::command::Touch;
use tapsight_screen::{Direction, Key};

use super::Loader;
use super::command::{
    App, Body, Check, Command, Condition, Control, Gesture, Keyboard, Random, ScrollTo, Step, System, Text, Variables,
};
use super::selector::Written;
use super::table::{COMMANDS, CONDITION, known_keys};
use super::values::{Late, Pair, Scalar};
use super::warnings::warnings;
use crate::problem::{Problem, hint};
use crate::yaml::{Node, Value};

const LONGEST_TITLE: usize = 200;

/// A command's fields.
struct Fields<'a> {
    name: &'a str,
    map: Node,
}

impl Fields<'_> {
    fn needed(&self, key: &str) -> Result<&Node, Problem> {
        self.map.get(key).ok_or_else(|| self.map.place.error(format!("`{}` needs `{key}`", self.name)))
    }

    fn value<T: Scalar>(&self, key: &str) -> Result<Late<T>, Problem> {
        Late::parse(self.needed(key)?)
    }

    fn maybe<T: Scalar>(&self, key: &str) -> Result<Option<Late<T>>, Problem> {
        self.map.get(key).map(Late::parse).transpose()
    }

    fn or<T: Scalar>(&self, key: &str, default: T) -> Result<Late<T>, Problem> {
        Ok(self.maybe(key)?.unwrap_or(Late::Known(default)))
    }

    fn millis(&self, key: &str, default: u64) -> Result<Late<Duration>, Problem> {
        self.or(key, Duration::from_millis(default))
    }

    fn list<T: Scalar>(&self, key: &str) -> Result<Vec<Late<T>>, Problem> {
        self.needed(key)?.items().iter().map(Late::parse).collect()
    }

    fn selector(&self, key: &str) -> Result<Option<Written>, Problem> {
        self.map.get(key).map(Written::parse).transpose()
    }

    fn condition(&self, key: &str) -> Result<Condition, Problem> {
        let Some(map) = self.map.get(key) else { return Ok(Condition::default()) };
        known_keys(map, CONDITION, key)?;
        let parts = Fields { name: key, map: map.clone() };
        Ok(Condition {
            platform: parts.maybe("platform")?,
            script: parts.maybe("true")?,
            visible: parts.selector("visible")?,
            not_visible: parts.selector("notVisible")?,
        })
    }
}

pub(super) fn variables(node: Option<&Node>) -> Result<Variables, Problem> {
    let entries = node.map_or(Ok(&[][..]), Node::entries)?;
    let value =
        |node: &Node| if node.value == Value::Null { Ok(Late::Known(String::new())) } else { Late::parse(node) };
    entries.iter().map(|entry| Ok((entry.key.clone(), value(&entry.value)?))).collect()
}

fn arguments(node: Option<&Node>) -> Result<Vec<(String, super::command::Argument)>, Problem> {
    let is_quoted = |name: &str| node.and_then(|node| node.get(name)).is_some_and(|value| value.is_quoted);
    let typed =
        |(name, value): (String, Text)| (name.clone(), super::command::Argument { value, is_quoted: is_quoted(&name) });
    Ok(variables(node)?.into_iter().map(typed).collect())
}

fn goal(fields: &Fields) -> Result<super::command::Goal, Problem> {
    let sentence: Text = fields.value("text")?;
    if let Late::Known(sentence) = &sentence {
        sentence.parse::<tapsight_planner::Goal>().map_err(|error| fields.map.place.error(error.to_string()))?;
    }
    let allowed = fields.map.get("allow").map_or(Ok(Vec::new()), |_| fields.list("allow"))?;
    let (values, most_steps) = (variables(fields.map.get("with"))?, fields.maybe("maxSteps")?);
    Ok(super::command::Goal { sentence, values, allowed, most_steps })
}

/// A node on one line, without the fields that hold further steps or that may hold secrets.
fn summary(node: &Node) -> String {
    match &node.value {
        Value::Null => String::new(),
        Value::Text(text) => text.clone(),
        Value::List(items) => format!("[{}]", items.iter().map(summary).collect::<Vec<_>>().join(", ")),
        Value::Map(entries) => {
            let shown =
                entries.iter().filter(|entry| !["commands", "env", "arguments", "with"].contains(&entry.key.as_str()));
            let pairs: Vec<_> = shown.map(|entry| format!("{}: {}", entry.key, summary(&entry.value))).collect();
            if pairs.is_empty() { String::new() } else { format!("{{{}}}", pairs.join(", ")) }
        }
    }
}

impl Loader {
    /// The steps that parse. The rest are noted as problems, so that one run reports them all.
    pub(super) fn steps(&mut self, list: Option<&Node>) -> Vec<Step> {
        let parsed: Vec<_> = list.map_or(&[][..], Node::items).iter().map(|item| self.step(item)).collect();
        parsed.into_iter().filter_map(|step| step.map_err(|problem| self.note(problem)).ok()).collect()
    }

    fn step(&mut self, item: &Node) -> Result<Step, Problem> {
        let nothing = Node { place: item.place.clone(), value: Value::Null, is_quoted: false };
        let (name, value) = match &item.value {
            Value::Text(name) => (name.as_str(), &nothing),
            Value::Map(entries) if entries.len() == 1 => (entries[0].key.as_str(), &entries[0].value),
            Value::Map(entries) if entries.len() > 1 => {
                let (command, stray) = (&entries[0].key, &entries[1]);
                return Err(stray.place.error(format!(
                    "`{}` stands beside `{command}`; indent it further to make it a field, or start it with `- `",
                    stray.key
                )));
            }
            _ => return Err(item.place.error("a command is missing here, as in `- tapOn: Sign in`")),
        };
        let Some(syntax) = COMMANDS.iter().find(|syntax| syntax.name == name) else {
            let advice =
                hint(name, COMMANDS.iter().map(|syntax| syntax.name), "`tapsight check --schema` lists the commands");
            return Err(item.place.error(format!("`{name}` is no command; {advice}")));
        };
        let fields = Fields { name, map: Node { place: item.place.clone(), ..syntax.expand(value)? } };
        if name == "action" {
            return self.step(fields.needed("name")?);
        }
        if syntax.fields().any(|field| field == "childOf")
            && !Written::is_given(&fields.map)
            && fields.map.get("point").is_none()
        {
            let advice = "give it a `text`, an `id` or the like";
            if !name.starts_with("assert") {
                return Err(item.place.error(format!("`{name}` names no element; {advice}")));
            }
            self.note(
                item.place.warning(format!("`{name}` names no element, so anything on the screen fits it; {advice}")),
            );
        }
        warnings(&fields.map, syntax.fields().any(|field| field == "childOf"))
            .into_iter()
            .for_each(|warning| self.note(warning));
        let in_a_selector = |key| fields.map.get(key)?.get("optional");
        let optional = fields
            .map
            .get("optional")
            .or_else(|| ["element", "from", "to", "visible", "notVisible"].into_iter().find_map(in_a_selector));
        let title = fields.map.get("label").map_or_else(|| format!("{name} {}", summary(value)), summary);
        Ok(Step {
            place: item.place.clone(),
            title: tapsight_screen::one_line(&title).chars().take(LONGEST_TITLE).collect(),
            is_optional: optional.map_or(Ok(Late::Known(name.ends_with("WithAI"))), Late::parse)?,
            settle: fields.maybe("waitToSettleTimeoutMs")?,
            command: self.command(&fields)?,
        })
    }

    fn command(&mut self, fields: &Fields) -> Result<Command, Problem> {
        if fields.name == "goal" {
            return goal(fields).map(Command::Goal);
        }
        let simple = gesture(fields)?.map(|gesture| Command::Gesture(Box::new(gesture)));
        let simple = simple
            .or(keyboard(fields)?.map(Command::Keyboard))
            .or(check(fields)?.map(|check| Command::Check(Box::new(check))));
        let app_id = fields.maybe("appId")?;
        let simple =
            simple.or(app(fields)?.map(|app| Command::App(app_id, app))).or(self.system(fields)?.map(Command::System));
        Ok(simple
            .or(self.control(fields)?.map(|control| Command::Control(Box::new(control))))
            .unwrap_or(Command::NotForAndroid))
    }

    fn warn_if_missing(&mut self, fields: &Fields, file: &Text, what: &str) {
        if let Late::Known(name) = file
            && !fields.map.place.resolve(name).is_file()
        {
            self.note(
                fields.map.place.warning(format!("the {what} {name} is missing, so this step fails if it is reached")),
            );
        }
    }

    fn system(&mut self, fields: &Fields) -> Result<Option<System>, Problem> {
        Ok(Some(match fields.name {
            "openLink" | "openBrowser" => System::OpenLink {
                link: fields.value("link")?,
                in_browser: fields.or("browser", false)?,
                auto_verify: fields.or("autoVerify", false)?,
            },
            "startRecording" => System::StartRecording(fields.value("path")?),
            "stopRecording" => System::StopRecording,
            "setLocation" => System::Locate(fields.value("latitude")?, fields.value("longitude")?),
            "travel" => System::Travel { points: fields.list("points")?, metres_a_second: fields.or("speed", 4.0)? },
            "addMedia" => {
                let files = fields.list("files")?;
                files.iter().for_each(|file| self.warn_if_missing(fields, file, "file"));
                System::AddMedia(files)
            }
            "setOrientation" => System::Rotate(fields.value("orientation")?),
            "setAirplaneMode" => System::Airplane(Some(fields.value("value")?)),
            "toggleAirplaneMode" => System::Airplane(None),
            "setDarkMode" => System::DarkMode(Some(fields.value("value")?)),
            "toggleDarkMode" => System::DarkMode(None),
            "assertDarkMode" | "assertLightMode" => System::AssertDarkMode(fields.name == "assertDarkMode"),
            _ => return Ok(None),
        }))
    }

    fn control(&mut self, fields: &Fields) -> Result<Option<Control>, Problem> {
        let env = || variables(fields.map.get("env"));
        Ok(Some(match fields.name {
            "runFlow" => Control::Run { body: self.body(fields)?, env: env()?, when: fields.condition("when")? },
            "retry" => Control::Retry { retries: fields.or("maxRetries", 1)?, body: self.body(fields)?, env: env()? },
            "repeat" => Control::Repeat {
                times: fields.maybe("times")?,
                while_: fields.condition("while")?,
                steps: self.steps(Some(fields.needed("commands")?)),
            },
            "evalScript" => Control::Evaluate(fields.value("script")?),
            "runScript" => {
                let file = fields.value("file")?;
                self.warn_if_missing(fields, &file, "script");
                Control::RunScript { file, env: env()?, when: fields.condition("when")? }
            }
            _ => return Ok(None),
        }))
    }

    fn body(&mut self, fields: &Fields) -> Result<Body, Problem> {
        let place = &fields.map.place;
        match (fields.maybe::<String>("file")?, fields.map.get("commands")) {
            (Some(Late::Known(file)), None) => self.include(&place.resolve(&file), place).map(Body::Flow),
            (Some(template), None) => Ok(Body::Named(template)),
            (None, Some(commands)) => Ok(Body::Steps(self.steps(Some(commands)))),
            _ => Err(place.error(format!("`{}` needs either `file` or `commands`", fields.name))),
        }
    }
}

fn gesture(fields: &Fields) -> Result<Option<Gesture>, Problem> {
    let touch = |touch| {
        let at = fields.maybe("point")?;
        let on = (at.is_none() || Written::is_given(&fields.map)).then(|| Written::parse(&fields.map)).transpose()?;
        Ok(Gesture::Touch {
            touch,
            on,
            at,
            times: fields.or("repeat", 1)?,
            delay: fields.millis("delay", 100)?,
            again_if_unchanged: fields.or("retryTapIfNoChange", false)?,
        })
    };
    let (duration, fingers) = (fields.millis("duration", 400)?, fields.or("fingers", super::values::Fingers::One)?);
    Ok(Some(match fields.name {
        "tapOn" => touch(Touch::Tap)?,
        "doubleTapOn" => touch(Touch::DoubleTap)?,
        "longPressOn" => touch(Touch::LongPress)?,
        "scroll" => Gesture::Stroke {
            start: Late::Known(Pair::percent(50.0, 50.0)),
            end: Late::Known(Pair::percent(50.0, 10.0)),
            fingers,
            duration,
        },
        "swipe" => match fields.maybe("start")? {
            Some(_) if fields.map.get("direction").is_some() => {
                return Err(fields.map.place.error("`swipe` takes `direction`, or `start` and `end`, not both"));
            }
            Some(start) => Gesture::Stroke { start, end: fields.value("end")?, fingers, duration },
            None => Gesture::Swipe {
                from: fields.selector("from")?,
                at: fields.map.get("from").and_then(|from| from.get("point")).map(Late::parse).transpose()?,
                finger: fields.value("direction")?,
                fingers,
                duration,
            },
        },
        "pinch" => Gesture::Pinch { on: fields.selector("element")?, scale: fields.value("scale")? },
        "dragAndDrop" => {
            Gesture::Drag { from: Written::parse(fields.needed("from")?)?, to: Written::parse(fields.needed("to")?)? }
        }
        "setSlider" => {
            Gesture::Slide { slider: Written::parse(fields.needed("element")?)?, value: fields.value("value")? }
        }
        "scrollUntilVisible" => Gesture::ScrollTo(ScrollTo {
            element: Written::parse(fields.needed("element")?)?,
            toward: fields.or("direction", Direction::Down)?,
            timeout: fields.millis("timeout", 20_000)?,
            speed: fields.or("speed", 40)?,
            visible_percent: fields.or("visibilityPercentage", 100)?,
            centre: fields.or("centerElement", false)?,
        }),
        _ => return Ok(None),
    }))
}

fn keyboard(fields: &Fields) -> Result<Option<Keyboard>, Problem> {
    let random = |kind| Ok(Keyboard::TypeRandom(kind, fields.or("length", 8)?));
    Ok(Some(match fields.name {
        "inputText" => Keyboard::Type(fields.value("text")?),
        "inputRandomText" => random(Random::Text)?,
        "inputRandomNumber" => random(Random::Number)?,
        "inputRandomEmail" => random(Random::Email)?,
        "inputRandomPersonName" => random(Random::Person)?,
        "inputRandomCityName" => random(Random::City)?,
        "inputRandomCountryName" => random(Random::Country)?,
        "inputRandomColorName" => random(Random::Colour)?,
        "eraseText" => Keyboard::Erase(fields.or("charactersToErase", 50)?),
        "pressKey" => Keyboard::Press(fields.value("key")?),
        "back" => Keyboard::Press(Late::Known(Key::BACK)),
        "hideKeyboard" | "hide keyboard" => Keyboard::Hide,
        "copyTextFrom" => Keyboard::Copy(Written::parse(&fields.map)?),
        "setClipboard" => Keyboard::SetClipboard(fields.value("text")?),
        "pasteText" => Keyboard::Paste,
        _ => return Ok(None),
    }))
}

fn check(fields: &Fields) -> Result<Option<Check>, Problem> {
    let anything = Condition::default();
    Ok(Some(match fields.name {
        "assertVisible" => Check::Holds(Condition { visible: Some(Written::parse(&fields.map)?), ..anything }, None),
        "assertNotVisible" => {
            Check::Holds(Condition { not_visible: Some(Written::parse(&fields.map)?), ..anything }, None)
        }
        "assertTrue" => Check::Holds(Condition { script: Some(fields.value("condition")?), ..anything }, None),
        "extendedWaitUntil" => match (fields.selector("visible")?, fields.selector("notVisible")?) {
            (None, None) => return Err(fields.map.place.error("`extendedWaitUntil` needs `visible` or `notVisible`")),
            (visible, not_visible) => {
                Check::Holds(Condition { visible, not_visible, ..anything }, fields.maybe("timeout")?)
            }
        },
        "waitForAnimationToEnd" => Check::AnimationEnds(fields.millis("timeout", 15_000)?),
        "assertScreenshot" => Check::LooksLike {
            path: fields.value("path")?,
            percent: fields.or("thresholdPercentage", 95.0)?,
            crop: fields.selector("cropOn")?,
        },
        "assertScreen" => Check::MatchesBaseline {
            name: fields.value("name")?,
            ignored: fields
                .map
                .get("ignore")
                .map_or(&[][..], Node::items)
                .iter()
                .map(Written::parse)
                .collect::<Result<_, _>>()?,
            crop: fields.selector("cropOn")?,
        },
        "takeScreenshot" => Check::SaveScreenshot { path: fields.value("path")?, crop: fields.selector("cropOn")? },
        "assertWithAI" => Check::ModelAgrees(fields.value("assertion")?),
        "assertNoDefectsWithAI" => Check::ModelSeesNoDefects,
        "extractTextWithAI" => Check::ModelReads {
            query: fields.value("query")?,
            into: fields.map.get("outputVariable").map_or(Ok("aiOutput"), Node::text)?.to_owned(),
        },
        _ => return Ok(None),
    }))
}

fn app(fields: &Fields) -> Result<Option<App>, Problem> {
    Ok(Some(match fields.name {
        "launchApp" => App::Launch {
            clear: fields.or("clearState", false)?,
            stop: fields.or("stopApp", true)?,
            permissions: fields
                .map
                .get("permissions")
                .map_or_else(|| Ok(vec![("all".into(), Late::Known("allow".into()))]), |node| variables(Some(node)))?,
            arguments: arguments(fields.map.get("arguments"))?,
        },
        "stopApp" => App::Stop,
        "killApp" => App::Kill,
        "clearState" => App::Clear,
        "setPermissions" => App::Permit(variables(Some(fields.needed("permissions")?))?),
        _ => return Ok(None),
    }))
}
