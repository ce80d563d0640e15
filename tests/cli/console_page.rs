//! The console's page in Chromium, over the fake phone.

use serde_json::json;
use tapsight_console::Console;
use tapsight_dictionary::{Correction, Dictionary, Kind, Response};
use tapsight_fake::{FakePhone, Ui};
use tapsight_screen::Input as Touch;
use tapsight_voice::{Input, Options, Session};

use crate::page::{Page, moments};

fn notes(ui: &mut Ui) {
    ui.title("Notes");
    ui.field("Title");
    if ui.button("Delete account") {
        ui.log("account deleted");
    }
    for name in ["Rent", "Groceries", "Travel"] {
        if ui.item(name) {
            ui.log(&format!("opened {name}"));
        }
        if ui.icon("edit") {
            ui.log(&format!("edited {name}"));
        }
    }
}

struct Desk {
    phone: FakePhone,
    page: Page,
    session: Session,
    dictionary: Dictionary,
    _folder: tempfile::TempDir,
}

impl Desk {
    fn new() -> Self {
        let (phone, folder, mut options) = (FakePhone::new(notes), tempfile::tempdir().unwrap(), Options::default());
        let open = || Dictionary::open(&folder.path().join("dictionary.sqlite")).unwrap();
        let (mut dictionary, pages_own, console) = (open(), open(), Console::bind(0).unwrap());
        let lessons = ["one", "two", "three"].map(|word| Correction::new(Kind::Word, &format!("{word}ish"), word));
        dictionary.learn(&lessons, Response::Accepted, false).unwrap();
        (options.prompt_time, options.threshold) = (std::time::Duration::from_secs(120), 0.95);
        let ((session, events), url) = (Session::start(phone.agent(), open(), options), console.url());
        let served = session.clone();
        std::thread::spawn(move || console.serve(served, events, std::sync::mpsc::channel().0, pages_own));
        let mut page = Page::open(&url);
        page.shows("#commands", "tap travel");
        Self { phone, page, session, dictionary, _folder: folder }
    }

    #[track_caller]
    fn ends(&mut self, status: &str, text: &str) -> &mut Page {
        self.page.shows(&format!("#bubbles > .{status}:first-child"), text)
    }

    #[track_caller]
    fn enter(&mut self, words: &str, status: &str) -> &mut Page {
        self.page.fill("#text", words);
        self.ends(status, words.split(' ').next().unwrap())
    }

    /// Where the mirror shows the middle of a row, counted from 0.
    fn row(&mut self, row: u32) -> [f64; 2] {
        let down = f64::from(128 + 56 * row) / 800.0;
        let script =
            format!("(box => [box.x + box.width / 3, box.y + box.height * {down}])(picture.getBoundingClientRect())");
        serde_json::from_value(self.page.js(&script)).unwrap()
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.session.give(Input::Answer(false));
        self.session.give(Input::End);
    }
}

const AT_REST: &str =
    "[notice.innerText, transcript.innerText, draft.hidden, document.querySelector('.answers button')].join()
    == 'Connected,Speak, or type a command.,true,'";

#[test]
fn in_turtle_mode_what_is_typed_or_clicked_waits_and_nothing_old_stays() {
    let mut desk = Desk::new();
    desk.page
        .click("[value=turtle]")
        .shows("#submit", "Review")
        .fill("#text", "tap rent")
        .shows("#transcript", "waits");
    desk.page.fill("#draft-text", "tap travel");
    desk.ends("done", "Travel").until(AT_REST);
    assert_eq!(desk.phone.log(), ["opened Travel"]);
    let (groceries, drafted) = (desk.row(3), "document.getElementById('draft-text').value == 'tap groceries'");
    desk.page.click_at(groceries, json!({})).until(drafted).click("#cancel").until("draft.hidden");
    assert_eq!(desk.phone.log().len(), 1);
    desk.page.click_at(groceries, json!({})).until(drafted).click("#draft .primary");
    desk.ends("done", "Groceries").click("[value=rabbit]").shows("#submit", "Send");
    desk.page.fill("#text", "stop listening").shows("#transcript", "Asleep").fill("#text", "start listening");
    desk.enter("tap delete account", "confirming").click(".answers button:last-child");
    desk.ends("cancelled", "cancelled").until(AT_REST);
    assert_eq!(desk.phone.log().len(), 2);
}

#[test]
fn a_double_click_is_one_action() {
    let mut desk = Desk::new();
    let remove = desk.page.place("#entries button");
    desk.page
        .click_at(remove, json!({}))
        .until("entries.children.length == 2")
        .click_at(remove, json!({"clickCount": 2}));
    let confirm = desk.enter("tap delete account", "confirming").place(".answers button");
    desk.page.click_at(confirm, json!({"clickCount": 2}));
    let rent = desk.row(2);
    desk.page.click_at(rent, json!({})).click_at(rent, json!({"clickCount": 2}));
    desk.enter("forget nothing", "failed");
    assert_eq!((desk.phone.log(), desk.dictionary.entries().unwrap().len()), (vec!["opened Rent".into()], 2));
}

#[test]
fn choices_name_their_rows_and_typed_text_keeps_its_full_stop() {
    let mut desk = Desk::new();
    desk.enter("tap edit", "choosing").shows(".answers", "2. Groceries: tap the icon").reload();
    desk.page.shows(".answers", "3. Travel").fill("#text", "groceries");
    desk.ends("done", "edit");
    desk.enter("focus title", "done");
    desk.enter("type Pay  the rent.", "done");
    assert_eq!(
        (desk.phone.log(), desk.phone.value("Title")),
        (vec!["edited Groceries".into()], "Pay  the rent.".into())
    );
    desk.enter("<b>tap</b> nothing", "unmatched");
}

#[test]
fn the_mirror_takes_a_swipe_a_hold_a_drag_and_the_wheel() {
    let mut desk = Desk::new();
    let [from, to] = [desk.row(4), desk.row(2)];
    let at = moments();
    desk.page.mouse("mousePressed", from, at(0.0)).mouse("mouseMoved", to, at(0.1)).mouse("mouseReleased", to, at(0.3));
    desk.page.mouse("mousePressed", from, at(1.0)).mouse("mouseReleased", from, at(1.8));
    desk.page.mouse("mousePressed", from, at(2.0)).mouse("mouseMoved", to, at(2.7)).mouse("mouseReleased", to, at(3.0));
    desk.page.mouse("mouseWheel", from, json!({"button": "none", "deltaX": 0, "deltaY": 120}));
    desk.ends("done", "scroll down");
    let inputs = desk.phone.inputs();
    let is_upward = |touch: &Touch| matches!(touch, Touch::Swipe { from, to, .. } if to.y < from.y);
    assert!(
        matches!(&inputs[..], [swipe, Touch::LongPress(_), Touch::Drag { .. }, scroll] if is_upward(swipe) && is_upward(scroll)),
        "{inputs:?}"
    );
}

#[test]
fn steps_are_edited_played_and_removed_in_place() {
    let mut desk = Desk::new();
    desk.page.click("#record");
    desk.enter("tap rent", "done").fill("#steps li:last-child textarea", "tapOnn: Travel");
    desk.ends("failed", "did you mean `tapOn`?").fill("#steps li:last-child textarea", "tapOn: Travel");
    desk.ends("done", "replace step 2").click("[aria-label='Play step 2']");
    desk.ends("done", "played").click("[aria-label='Remove step 1']").until("steps.children.length == 1");
    assert_eq!(desk.phone.log(), ["opened Rent", "opened Travel"]);
    assert!(
        desk.page.js("document.querySelector('pre').textContent").as_str().unwrap().ends_with("---\n- tapOn: Travel\n")
    );
}

#[test]
fn at_a_phones_width_the_mirror_the_command_and_a_prompt_are_all_in_reach() {
    let mut desk = Desk::new();
    let in_reach = |selector: &str| {
        format!(
            "(each => (box => [box.top + 2, box.bottom - 2].every(y => each.contains(document.elementFromPoint(box.x + box.width / 2, y))))(each.getBoundingClientRect()))(document.querySelector({selector:?}))"
        )
    };
    desk.page.resize(360, 640);
    desk.enter("tap delete account", "confirming");
    for selector in ["#screen", "#text", ".answers button"] {
        desk.page.until(&in_reach(selector));
    }
    desk.page.is_accessible("question").resize(360, 640);
    desk.enter("tap gravel", "unmatched");
    desk.page.js("var corners = new Set(); new MutationObserver(() => corners.add(document.querySelector('.corner').innerText.slice(0, 12))).observe(bubbles, {childList: true, subtree: true})");
    desk.enter("tap travel", "done").until(&in_reach(".prompt button")).is_accessible("offer");
    assert_eq!(desk.page.js("[...corners].at(-2)"), "Command sent");
    desk.page.press("KeyY", 1).shows("#entries", "gravel → travel");
}

#[test]
fn it_speaks_outcomes_and_questions_and_says_when_the_microphone_is_refused() {
    let mut desk = Desk::new();
    desk.page.js(
        "var said = []; speechSynthesis.getVoices = () => []; speechSynthesis.speak = (each) => said.push(each.text)",
    );
    desk.enter("tap rent", "done");
    desk.enter("speak outcomes", "done").until("speak.ariaPressed == 'true'");
    desk.enter("tap delete account", "confirming").click("#speak").until("speak.ariaPressed == 'false'");
    desk.enter("tap travel", "done");
    let asked = "tap the button \"Delete account\"? That is marked \"destroy\". Say \"confirm\" or \"cancel\"";
    assert_eq!(desk.page.js("said"), json!(["Done: speak outcomes", asked]));

    desk.page.js("navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotAllowedError'))");
    desk.page.click("#microphone").shows("#hearing", "refused");
}
