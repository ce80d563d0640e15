//! Every command's name and fields. The parser checks flows against it, and the JSON Schema is made from it.

use crate::problem::{Problem, hint};
use crate::yaml::{Entry, Node, Value};

pub(super) struct Syntax {
    pub name: &'static str,
    /// It may stand alone, as in `- back`.
    pub is_bare: bool,
    /// The field that a single value fills, as in `- inputText: hello`.
    pub shorthand: Option<&'static str>,
    fields: &'static str,
}

pub(super) const COMMON: &str = "label optional";
pub(super) const SELECTOR: &str = "text id index enabled selected checked focused width height tolerance traits below above leftOf \
    rightOf containsChild containsDescendants childOf css icon image role means \
    point start end repeat delay retryTapIfNoChange waitUntilVisible waitToSettleTimeoutMs";
pub(super) const CONDITION: &str = "platform true visible notVisible";

const fn needs(name: &'static str, shorthand: &'static str, fields: &'static str) -> Syntax {
    Syntax { name, is_bare: false, shorthand: if shorthand.is_empty() { None } else { Some(shorthand) }, fields }
}

const fn bare(name: &'static str, shorthand: &'static str, fields: &'static str) -> Syntax {
    Syntax { is_bare: true, ..needs(name, shorthand, fields) }
}

pub(super) const COMMANDS: &[Syntax] = &[
    needs("tapOn", "text", SELECTOR),
    needs("doubleTapOn", "text", SELECTOR),
    needs("longPressOn", "text", SELECTOR),
    needs("assertVisible", "text", SELECTOR),
    needs("assertNotVisible", "text", SELECTOR),
    needs("copyTextFrom", "text", SELECTOR),
    needs("assertTrue", "condition", "condition"),
    needs("extendedWaitUntil", "", "visible notVisible timeout"),
    bare("waitForAnimationToEnd", "", "timeout"),
    needs("assertScreenshot", "path", "path thresholdPercentage cropOn"),
    needs("assertScreen", "name", "name ignore cropOn"),
    needs("assertWithAI", "assertion", "assertion"),
    bare("assertNoDefectsWithAI", "", ""),
    needs("extractTextWithAI", "query", "query outputVariable"),
    needs("inputText", "text", "text"),
    bare("inputRandomText", "length", "length"),
    bare("inputRandomNumber", "length", "length"),
    bare("inputRandomEmail", "", ""),
    bare("inputRandomPersonName", "", ""),
    bare("inputRandomCityName", "", ""),
    bare("inputRandomCountryName", "", ""),
    bare("inputRandomColorName", "", ""),
    bare("eraseText", "charactersToErase", "charactersToErase"),
    needs("setClipboard", "text", "text"),
    bare("pasteText", "", ""),
    needs("pressKey", "key", "key"),
    bare("back", "", ""),
    bare("hideKeyboard", "", ""),
    bare("hide keyboard", "", ""),
    bare("clearKeychain", "", ""),
    needs("action", "name", "name"),
    bare("scroll", "", ""),
    needs("swipe", "", "direction start end from duration fingers waitToSettleTimeoutMs"),
    needs(
        "scrollUntilVisible",
        "",
        "element direction timeout speed visibilityPercentage centerElement waitToSettleTimeoutMs",
    ),
    bare("launchApp", "appId", "appId clearState clearKeychain stopApp permissions arguments"),
    bare("stopApp", "appId", "appId"),
    bare("killApp", "appId", "appId"),
    bare("clearState", "appId", "appId"),
    needs("setPermissions", "", "appId permissions"),
    needs("openLink", "link", "link browser autoVerify"),
    needs("openBrowser", "link", "link"),
    needs("setSlider", "", "element value"),
    needs("pinch", "scale", "scale element"),
    needs("dragAndDrop", "", "from to"),
    needs("goal", "text", "text with allow maxSteps"),
    needs("runFlow", "file", "file commands env when"),
    needs("repeat", "", "times while commands"),
    needs("retry", "", "maxRetries file commands env"),
    needs("runScript", "file", "file env when"),
    needs("evalScript", "script", "script"),
    needs("takeScreenshot", "path", "path cropOn"),
    needs("startRecording", "path", "path"),
    bare("stopRecording", "", ""),
    needs("setLocation", "", "latitude longitude"),
    needs("travel", "", "points speed"),
    needs("addMedia", "files", "files"),
    needs("setOrientation", "orientation", "orientation"),
    needs("setAirplaneMode", "value", "value"),
    bare("toggleAirplaneMode", "", ""),
    needs("setDarkMode", "value", "value"),
    bare("toggleDarkMode", "", ""),
    bare("assertDarkMode", "", ""),
    bare("assertLightMode", "", ""),
];

impl Syntax {
    pub(super) fn fields(&self) -> impl Iterator<Item = &'static str> + Clone {
        with_common(self.fields)
    }

    /// The command's value as a map of known fields.
    pub(super) fn expand(&self, value: &Node) -> Result<Node, Problem> {
        let name = self.name;
        match (&value.value, self.shorthand) {
            (Value::Null, _) if !self.is_bare => Err(value.place.error(format!(
                "`{name}` needs a value; its fields go on the next lines, indented further than its name"
            ))),
            // Maestro lets anything stand beside inputText's text, and real flows rely on that.
            (Value::Map(_), _) if name == "inputText" => Ok(value.clone()),
            (Value::Null | Value::Map(_), _) => known_keys(value, self.fields, name).map(|()| value.clone()),
            (_, Some(field)) => Ok(single(field, value)),
            (_, None) => Err(value.place.error(format!(
                "`{name}` takes no single value; its fields are: {}",
                self.fields().collect::<Vec<_>>().join(", ")
            ))),
        }
    }
}

pub(super) fn with_common(fields: &'static str) -> impl Iterator<Item = &'static str> + Clone {
    fields.split_whitespace().chain(COMMON.split(' '))
}

pub(super) fn single(key: &str, value: &Node) -> Node {
    let entry = Entry { key: key.to_owned(), place: value.place.clone(), value: value.clone() };
    Node { place: value.place.clone(), value: Value::Map(vec![entry]), is_quoted: false }
}

pub(super) fn known_keys(map: &Node, fields: &'static str, owner: &str) -> Result<(), Problem> {
    let Some(stray) = map.entries()?.iter().find(|entry| !with_common(fields).any(|field| field == entry.key)) else {
        return Ok(());
    };
    let all = format!("it takes: {}", with_common(fields).collect::<Vec<_>>().join(", "));
    Err(stray.place.error(format!(
        "`{owner}` has no field `{}`; {}",
        stray.key,
        hint(&stray.key, with_common(fields), &all)
    )))
}
