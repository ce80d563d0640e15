//! What a scripted app lays its pages out with, and the state that Android would keep for it.

use std::collections::BTreeMap;
use std::time::Duration;

use tapsight_screen::{Element, Input, Key, Point, Rect, Role, Screen, State, TextLine};

const WIDTH: i32 = 360;
const HEIGHT: i32 = 800;
const BAR: Rect = Rect::new(0, 36, WIDTH, 84);
const KEYBOARD: Rect = Rect::new(0, 560, WIDTH, HEIGHT);
const ROW: i32 = 56;
const ICON: i32 = 40;
const DIALOG_TOP: i32 = 160;

/// The app's view of the phone. Controls stack from the top, one a row.
#[derive(Default)]
pub struct Ui {
    /// Each open page, and how far it is scrolled. The last one shows.
    stack: Vec<(String, i32)>,
    values: BTreeMap<String, String>,
    pub(crate) focus: Option<String>,
    pub(crate) logged: Vec<String>,
    pub(crate) crash_log: String,
    pub(crate) uptime: Duration,
    pass: Pass,
}

/// One run of the app's function.
#[derive(Default)]
struct Pass {
    /// The input of this run, until a control takes it.
    input: Option<Input>,
    elements: Vec<Element>,
    top: i32,
    row: Rect,
    bar_icons: i32,
    is_dialog: bool,
}

fn line(text: &str, left: i32, top: i32) -> TextLine {
    TextLine::new(text, Rect::new(left, top, (left + 7 * text.chars().count() as i32).min(WIDTH), top + 16), 1.0)
}

impl Ui {
    pub(crate) fn new() -> Self {
        let mut ui = Self::default();
        ui.launch();
        ui
    }

    pub(crate) fn launch(&mut self) {
        if self.stack.is_empty() {
            self.go("home");
        }
    }

    pub(crate) fn stop(&mut self) {
        (self.stack, self.focus) = (Vec::new(), None);
    }

    fn run(&mut self, input: Option<Input>, app: &mut dyn FnMut(&mut Self)) {
        let scrolled = self.stack.last().map(|(_, scrolled)| *scrolled);
        self.pass = Pass { input, top: BAR.bottom + 16 - scrolled.unwrap_or(0), ..Pass::default() };
        if scrolled.is_some() { app(self) } else { self.title("Launcher") }
    }

    pub(crate) fn screen(&mut self, app: &mut dyn FnMut(&mut Self)) -> Screen {
        self.run(None, app);
        let mut screen = Screen::new(WIDTH as u32, HEIGHT as u32, std::mem::take(&mut self.pass.elements));
        screen.overlay = self.pass.is_dialog.then(|| Rect::new(0, DIALOG_TOP, WIDTH, self.pass.top.min(HEIGHT)));
        screen.keyboard = self.focus.as_ref().map(|_| KEYBOARD);
        screen
    }

    pub(crate) fn take(&mut self, input: &Input, app: &mut dyn FnMut(&mut Self)) {
        match (input, self.focus.clone()) {
            (Input::Press(keys), _) if keys.len() > 1 => {
                keys.iter().for_each(|key| self.take(&Input::Press(vec![*key]), app))
            }
            (Input::Press(keys), Some(_)) if keys[..] == [Key::BACK] => self.focus = None,
            (Input::Press(keys), None) if keys[..] == [Key::BACK] => self.back(),
            (Input::Press(keys), _) if keys[..] == [Key::HOME] => self.stop(),
            (Input::Press(keys), Some(field)) if keys[..] == [Key::BACKSPACE] => {
                _ = self.values.entry(field).or_default().pop()
            }
            (Input::Type(text), Some(field)) => self.values.entry(field).or_default().push_str(text),
            (Input::Swipe { from, to, .. }, _) if from != to => {
                self.run(None, app);
                let hidden = if self.pass.is_dialog { 0 } else { self.pass.top - HEIGHT };
                self.stack
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, scrolled)| *scrolled = (*scrolled + (from.y - to.y).min(hidden.max(0))).max(0));
            }
            (&Input::Swipe { from, .. }, _) => self.run(Some(Input::LongPress(from)), app),
            _ => self.run(Some(input.clone()), app),
        }
    }

    /// The page that shows. The app starts on `home`.
    pub fn page(&self) -> String {
        self.stack.last().map(|(page, _)| page.clone()).unwrap_or_default()
    }

    /// Opens a page over this one.
    pub fn go(&mut self, page: &str) {
        self.focus = None;
        self.stack.push((page.to_owned(), 0));
    }

    /// Returns to the page beneath.
    pub fn back(&mut self) {
        self.focus = None;
        self.stack.pop();
    }

    /// Notes something for the test to check.
    pub fn log(&mut self, line: &str) {
        self.logged.push(line.to_owned());
    }

    /// Ends the app with this exception in the crash log.
    pub fn crash(&mut self, exception: &str) {
        let source = format!("01-01 00:00:00.000 E/AndroidRuntime({}):", self.crash_log.len());
        self.crash_log += &format!("{source} Process: {}, PID: 1\n{source} {exception}\n", crate::APP);
        self.stop();
    }

    /// The time on the phone's clock.
    pub fn uptime(&self) -> Duration {
        self.uptime
    }

    /// What a field, toggle, radio group or slider holds. A toggle holds "on" or nothing.
    pub fn value(&self, name: &str) -> String {
        self.values.get(name).cloned().unwrap_or_default()
    }

    /// Changes that.
    pub fn set(&mut self, name: &str, value: &str) {
        self.values.insert(name.to_owned(), value.to_owned());
    }

    /// Shows an element, unless it is scrolled away or under the keyboard, and gives the point at which it is tapped.
    fn place(&mut self, element: Element) -> Option<Point> {
        let (bounds, bottom) = (element.bounds, if self.focus.is_some() { KEYBOARD.top } else { HEIGHT });
        let is_shown =
            bounds.bottom <= bottom && (bounds.top >= BAR.bottom || bounds.top == BAR.top && self.pass.row.is_empty());
        self.pass.elements.extend(is_shown.then_some(element));
        let is_hit = |input: &mut Input| matches!(input, Input::Tap(at) if is_shown && bounds.contains(*at));
        self.pass.input.take_if(is_hit).and_then(|input| if let Input::Tap(at) = input { Some(at) } else { None })
    }

    fn next_row(&mut self, role: Role, texts: &[&str], left: i32, right: i32) -> Element {
        self.pass.row = Rect::new(0, self.pass.top, WIDTH, self.pass.top + ROW);
        self.pass.top += ROW;
        let mut element = Element::new(role, Rect { left, right, ..self.pass.row }.grown(0, -2));
        let shown = texts.iter().filter(|text| !text.is_empty());
        element.lines =
            (0..).zip(shown).map(|(at, text)| line(text, left + 16, self.pass.row.top + 12 + 20 * at)).collect();
        element.label = texts[0].to_owned();
        element
    }

    /// The page's title. It and the bar's icons come before the rows.
    pub fn title(&mut self, text: &str) {
        let mut title = Element::new(Role::Text, Rect { left: 56, right: 220, ..BAR }).labelled(text);
        title.lines[0].bounds = title.bounds.grown(0, -10);
        self.pass.elements.push(title);
    }

    /// An icon of this shape at the right of the bar.
    pub fn bar_icon(&mut self, shape: &str) -> bool {
        self.pass.bar_icons += 1;
        self.icon_at(
            shape,
            Rect { left: WIDTH - ICON * self.pass.bar_icons, right: WIDTH - ICON * (self.pass.bar_icons - 1), ..BAR },
        )
    }

    /// An icon at the end of the last row. The row must leave room, as [`Ui::item`] does.
    pub fn icon(&mut self, shape: &str) -> bool {
        self.pass.row.right -= ICON;
        self.icon_at(
            shape,
            Rect { left: self.pass.row.right, right: self.pass.row.right + ICON, ..self.pass.row }.grown(0, -8),
        )
    }

    fn icon_at(&mut self, shape: &str, bounds: Rect) -> bool {
        let mut icon = Element::new(Role::Icon, bounds);
        (icon.label, icon.icon) = (shape.to_owned(), Some(shape.to_owned()));
        self.place(icon).is_some()
    }

    /// Makes this page a dialog with this heading, or with none a menu.
    pub fn dialog(&mut self, heading: &str) {
        (self.pass.is_dialog, self.pass.top) = (true, DIALOG_TOP);
        if !heading.is_empty() {
            self.text(heading);
        }
    }

    /// Plain text.
    pub fn text(&mut self, text: &str) {
        let mut element = self.next_row(Role::Text, &[text], 0, WIDTH);
        element.bounds = element.lines[0].bounds;
        element.point = element.bounds.centre();
        self.place(element);
    }

    /// A row, with a second line unless `detail` is empty.
    pub fn row(&mut self, label: &str, detail: &str) -> bool {
        let row = self.next_row(Role::Row, &[label, detail], 0, WIDTH);
        self.place(row).is_some()
    }

    /// A row that leaves room for two icons.
    pub fn item(&mut self, label: &str) -> bool {
        let row = self.next_row(Role::Row, &[label], 0, WIDTH - 2 * ICON);
        self.place(row).is_some()
    }

    /// Whether the last row is touched and held.
    pub fn is_held(&self) -> bool {
        matches!(self.pass.input, Some(Input::LongPress(at)) if self.pass.row.contains(at))
    }

    /// Whether Enter is pressed in a field.
    pub fn is_entered(&self) -> bool {
        self.focus.is_some() && self.pass.input == Some(Input::Press(vec![Key::ENTER]))
    }

    /// A button.
    pub fn button(&mut self, label: &str) -> bool {
        let button = self.next_row(Role::Button, &[label], 16, 200);
        self.place(button).is_some()
    }

    fn toggle(&mut self, role: Role, label: &str, is_on: bool) -> bool {
        let mut toggle = self.next_row(role, &[label], 0, WIDTH - 2 * ICON);
        toggle.state.extend(is_on.then_some(State::Checked));
        self.place(toggle).is_some()
    }

    fn flip(&mut self, role: Role, label: &str) {
        let is_on = self.value(label) == "on";
        if self.toggle(role, label, is_on) {
            self.set(label, if is_on { "" } else { "on" });
        }
    }

    /// A switch, whose value goes by its label.
    pub fn switch(&mut self, label: &str) {
        self.flip(Role::Switch, label);
    }

    /// A checkbox, likewise.
    pub fn checkbox(&mut self, label: &str) {
        self.flip(Role::Checkbox, label);
    }

    /// A checkbox with its text well to its right. A tap on the box flips it; this says whether the text is tapped.
    pub fn task(&mut self, label: &str) -> bool {
        let (mut task, is_on) = (self.next_row(Role::Checkbox, &[label], 0, WIDTH), self.value(label) == "on");
        (task.point.x, task.lines[0]) = (ICON / 2, line(label, 2 * ICON, task.lines[0].bounds.top));
        task.state.extend(is_on.then_some(State::Checked));
        let tap = self.place(task);
        if tap.is_some_and(|at| at.x < ICON) {
            self.set(label, if is_on { "" } else { "on" });
        }
        tap.is_some_and(|at| at.x >= ICON)
    }

    /// A radio button, whose label becomes its group's value.
    pub fn radio(&mut self, group: &str, label: &str) -> bool {
        let is_tapped = self.toggle(Role::Radio, label, self.value(group) == label);
        if is_tapped {
            self.set(group, label);
        }
        is_tapped
    }

    /// A text field, whose value goes by its name.
    pub fn field(&mut self, name: &str) {
        self.field_showing(name, &self.value(name));
    }

    /// A text field that shows this instead of its value, such as dots or a misreading.
    pub fn field_showing(&mut self, name: &str, shown: &str) {
        let mut field = self.next_row(Role::Field, &[if shown.is_empty() { name } else { shown }], 16, WIDTH - 16);
        field.caption = Some(name.to_owned());
        if self.place(field).is_some() {
            self.focus = Some(name.to_owned());
        }
    }

    /// A field in which nothing can be read, as when its text is selected.
    pub fn unread_field(&mut self, name: &str) {
        self.field(name);
        self.pass.elements.last_mut().into_iter().for_each(|field| field.lines.clear());
    }

    /// A field without a frame, which looks like a row with its hint after its name.
    pub fn inline_field(&mut self, name: &str, hint: &str) {
        let (mut row, value) = (self.next_row(Role::Row, &[name], 0, WIDTH), self.value(name));
        row.lines.push(line(if value.is_empty() { hint } else { &value }, WIDTH / 3, row.lines[0].bounds.top));
        if self.place(row).is_some_and(|at| at.x >= WIDTH / 3) {
            self.focus = Some(name.to_owned());
        }
    }

    /// A name, and its number between a minus and a plus.
    pub fn stepper(&mut self, name: &str) {
        self.text(name);
        let (number, row) = (self.value(name).parse().unwrap_or(1), self.pass.row.grown(0, -8));
        let cell = |from_the_end: i32| Rect {
            left: WIDTH - ICON * from_the_end,
            right: WIDTH - ICON * (from_the_end - 1),
            ..row
        };
        let change = i32::from(self.icon_at("add", cell(1))) - i32::from(self.icon_at("minus", cell(3)));
        self.place(Element::new(Role::Text, cell(2)).labelled(&number.to_string()));
        self.set(name, &(number + change).to_string());
    }

    /// A bar of tabs at the bottom, each of which opens the page of its name. It comes after the rows.
    pub fn tabs(&mut self, pages: &[&str]) {
        let width = WIDTH / pages.len() as i32;
        for (left, page) in (0..).step_by(width as usize).zip(pages) {
            let mut tab = Element::new(Role::Tab, Rect::new(left, HEIGHT - ROW, left + width, HEIGHT)).labelled(page);
            tab.state.extend((self.page() == *page).then_some(State::Selected));
            if self.place(tab).is_some() {
                self.go(page);
            }
        }
    }

    /// A field that shows dots.
    pub fn password(&mut self, name: &str) {
        self.field_showing(name, &"•".repeat(self.value(name).chars().count()));
    }
}
