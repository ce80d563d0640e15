//! The planner and the explorer in made-up apps, where each row leads to some screen.

use proptest::prelude::*;
use proptest::sample::select;
use tapsight_matching::Matcher;
use tapsight_screen::{Element, Rect, Role, Screen};

use crate::*;

/// Each screen's rows, and where each leads. The last screen is in another app.
type App = Vec<Vec<(&'static str, Role, usize)>>;

const TITLES: [&str; 6] = ["Home", "Garden", "Kitchen", "Cellar", "Attic", "Elsewhere"];

fn screen(app: &App, at: usize) -> Screen {
    let row = |(place, &(label, role, _)): (i32, &(&str, Role, usize))| {
        Element::new(role, Rect::new(0, 200 + 60 * place, 400, 250 + 60 * place)).labelled(label)
    };
    let title = Element::new(Role::Text, Rect::new(50, 30, 200, 60)).labelled(TITLES[at]);
    Screen::new(400, 900, [title].into_iter().chain((0..).zip(&app[at]).map(row)).collect())
}

fn brief() -> Brief {
    Brief::new("app", Policy::default().avoiding([("destroy".to_owned(), vec!["erase".to_owned()])]))
}

/// The labels that were tapped, the screen at the end, and how it ended.
fn play(app: &App, mut next: impl FnMut(&Observation, &mut Matcher) -> Next) -> (Vec<String>, usize, Next) {
    let (mut stack, mut effect, mut tapped) = (vec![0], Effect::NotTaken, Vec::new());
    for _ in 0..3000 {
        let (at, before) = (stack.last().copied().unwrap_or(5), stack.clone());
        let shown = screen(app, at);
        let mut seen = Observation::new(&shown, effect);
        seen.package = Some(if stack.is_empty() {
            "launcher"
        } else if at == 5 {
            "other"
        } else {
            "app"
        });
        let decision = match next(&seen, &mut Matcher::without_meaning()) {
            Next::Take(decision) => decision,
            end => return (tapped, at, end),
        };
        match decision.step {
            Step::Tap(control) => {
                let row = usize::try_from((control.point.y - 200).div_euclid(60)).ok().and_then(|row| app[at].get(row));
                stack.extend(row.map(|row| row.2).filter(|to| *to != at));
                tapped.push(control.label);
            }
            Step::Back => _ = stack.pop(),
            Step::Restart | Step::Resume => stack = vec![0],
            _ => {}
        }
        effect = if stack.last() == before.last() { Effect::Unchanged } else { Effect::Changed };
    }
    panic!("it loops: {:?}", &tapped[tapped.len().saturating_sub(9)..]);
}

fn pursue(app: &App, goal: &str, map: AppMap) -> (Vec<String>, usize, Next) {
    let mut pursuit = Pursuit::new(&goal.parse().unwrap(), brief(), map);
    play(app, |seen, matcher| pursuit.next(seen, matcher).unwrap())
}

fn any_app() -> impl Strategy<Value = App> {
    let labels =
        select(&["More", "OK", "Cancel", "Erase all", "Apples", "Pears", "Plums 1", "Plums 2", "back", ""][..]);
    let roles = select(&[Role::Row, Role::Row, Role::Button, Role::Tab, Role::Switch, Role::Field, Role::Text][..]);
    prop::collection::vec(prop::collection::vec((labels, roles, 0..6_usize), 0..5), 6)
}

proptest! {
    #[test]
    fn any_pursuit_ends_does_no_harm_and_claims_only_what_shows(app in any_app(), goal in select(&["open the attic", "feed the zebra", "turn on zebras"][..])) {
        let (tapped, at, end) = pursue(&app, goal, AppMap::in_memory().unwrap());
        prop_assert!(!tapped.contains(&"Erase all".into()));
        prop_assert!(!matches!(end, Next::Done(_)) || (at == 4 && goal.contains("attic")), "{end:?}");
    }

    #[test]
    fn any_exploration_ends_and_does_no_harm(app in any_app(), seed: u64) {
        let mut explorer = Explorer::new(brief(), AppMap::in_memory().unwrap(), Record::default(), seed);
        prop_assert!(!play(&app, |seen, matcher| explorer.next(seen, matcher).unwrap()).0.contains(&"Erase all".into()));
    }
}

#[test]
fn a_saved_map_gives_the_shortest_route_and_forgets_a_step_that_has_died() {
    let row = |label, to| (label, Role::Row, to);
    let mut app = vec![
        vec![row("Apples", 1), row("Pears", 3)],
        vec![row("Figs", 2)],
        vec![row("Limes", 3)],
        vec![row("Attic", 4)],
        vec![row("Dust", 4)],
        vec![],
    ];
    let folder = tempfile::tempdir().unwrap();
    let map = || AppMap::open(folder.path(), "../app").unwrap();
    let mut explorer = Explorer::new(brief(), map(), Record::default(), 0);
    play(&app, |seen, matcher| explorer.next(seen, matcher).unwrap());
    assert_eq!(pursue(&app, "open the attic", map()).0, ["Pears", "Attic"]);
    app[0][1].2 = 0;
    assert_eq!(pursue(&app, "open the attic", map()).0, ["Pears", "Apples", "Figs", "Limes", "Attic"]);
    assert_eq!(pursue(&app, "open the attic", map()).0, ["Apples", "Figs", "Limes", "Attic"]);

    rusqlite::Connection::open(folder.path().join("..-app.sqlite"))
        .unwrap()
        .execute_batch("PRAGMA user_version = 2")
        .unwrap();
    assert!(AppMap::open(folder.path(), "../app").err().unwrap().to_string().contains("newer tapsight"));
}

#[test]
fn the_explorer_opens_a_list_of_languages_and_chooses_none() {
    let row = |label, to| (label, Role::Row, to);
    let mut app = vec![vec![row("Language", 1), row("Pears", 2)], vec![row("Deutsch", 0), row("English", 0)]];
    app.resize(6, vec![row("Plums", 2)]);
    let mut explorer = Explorer::new(brief(), AppMap::in_memory().unwrap(), Record::default(), 0);
    let tapped = play(&app, |seen, matcher| explorer.next(seen, matcher).unwrap()).0;
    let has = |label: &str| tapped.contains(&label.into());
    assert!(has("Language") && has("Plums") && !has("Deutsch") && !has("English"), "{tapped:?}");
}

#[test]
fn an_ok_is_judged_by_its_dialog_and_a_permission_is_granted() {
    let dialog = |text: &str, button: &str| {
        let place = |role, label, top| Element::new(role, Rect::new(50, top, 350, top + 40)).labelled(label);
        let mut screen = Screen::new(
            400,
            900,
            vec![
                place(Role::Text, text, 300),
                place(Role::Button, "Don't allow", 350),
                place(Role::Button, button, 400),
            ],
        );
        screen.overlay = Some(Rect::new(40, 280, 360, 460));
        screen
    };
    let (matcher, policy) = (&mut Matcher::without_meaning(), brief().policy);
    let mut harm = |screen: Screen| policy.harm(&Control::all_of(&screen)[2], &screen, matcher).map(str::to_owned);
    assert_eq!(
        [harm(dialog("Your notes will be erased.", "OK")), harm(dialog("Your notes are safe.", "OK"))],
        [Some("destroy".into()), None]
    );

    let prompt = dialog("Allow App to take pictures?", "While using the app");
    let mut seen = Observation::new(&prompt, Effect::NotTaken);
    seen.package = Some("com.google.android.permissioncontroller");
    let next = Pursuit::new(&"open the attic".parse().unwrap(), brief(), AppMap::in_memory().unwrap())
        .next(&seen, matcher)
        .unwrap();
    assert!(matches!(next, Next::Take(decision) if decision.step.to_string().contains("While using")));
}

#[test]
fn a_toggle_that_is_no_longer_seen_as_one_proves_nothing() {
    let shown = |role| screen(&vec![vec![("Zebras", role, 0)]], 0);
    let (mut pursuit, mut matcher) = (
        Pursuit::new(&"turn on zebras".parse().unwrap(), brief(), AppMap::in_memory().unwrap()),
        Matcher::without_meaning(),
    );
    let first = pursuit.next(&Observation::new(&shown(Role::Switch), Effect::NotTaken), &mut matcher).unwrap();
    assert!(matches!(&first, Next::Take(decision) if matches!(decision.step, Step::Tap(_))), "{first:?}");
    let mut after = shown(Role::Row);
    after.elements[1].state.push(tapsight_screen::State::Selected);
    let mut answers = (0..30).map(|_| pursuit.next(&Observation::new(&after, Effect::Changed), &mut matcher).unwrap());
    let end = answers.find(|next| !matches!(next, Next::Take(_))).unwrap();
    assert!(matches!(&end, Next::Stuck(cause) if cause.contains("can no longer be seen")), "{end:?}");
}

#[test]
fn text_that_says_the_whole_wish_outranks_a_title_that_says_part() {
    let app = vec![vec![("Garden", Role::Row, 1)], vec![("All gardens", Role::Text, 2)], vec![("Figs", Role::Text, 2)]];
    assert_eq!(pursue(&app, "open all gardens", AppMap::in_memory().unwrap()).0, ["Garden", "All gardens"]);
}

#[test]
fn a_search_gives_no_command_that_the_goal_does_not_speak_of() {
    let row = |label, to| (label, Role::Row, to);
    let home = vec![row("Copy all figs to the attic", 0), row("Reset", 0), row("Limes", 1)];
    let app = vec![home, vec![row("Attic", 4)], vec![], vec![], vec![row("Dust", 4)], vec![]];
    assert_eq!(pursue(&app, "open the attic", AppMap::in_memory().unwrap()).0, ["Limes", "Attic"]);
}

#[test]
fn a_settings_name_that_stays_in_its_place_has_chosen_nothing() {
    let name = ("Dark theme", Role::Text, 1);
    let page =
        |labels: [&'static str; 3]| [name].into_iter().chain(labels.map(|label| (label, Role::Text, 1))).collect();
    let app = vec![page(["Figs", "Limes", "Pears"]), page(["Dust", "Boxes", "Lamps"]), vec![], vec![], vec![], vec![]];
    let (tapped, _, end) = pursue(&app, "switch to the dark theme", AppMap::in_memory().unwrap());
    assert!(tapped[0] == "Dark theme" && matches!(end, Next::Stuck(_)), "{tapped:?} {end:?}");
}

#[test]
fn a_list_of_the_right_kind_is_not_yet_the_item() {
    let row = |label, to| (label, Role::Row, to);
    let app =
        vec![vec![("Albums", Role::Tab, 2)], vec![], vec![row("summer", 3), row("winter", 4)], vec![], vec![], vec![]];
    assert_eq!(pursue(&app, "open the summer album", AppMap::in_memory().unwrap()).0, ["Albums", "summer"]);
}

#[test]
fn a_field_is_not_overwritten_on_another_items_page() {
    let types = |owner: &str| {
        let shown = screen(&vec![vec![], vec![("Email", Role::Field, 1), ("Phone", Role::Field, 1)]], 1);
        let goal = format!("change the email of {owner} to ada@example.com").parse().unwrap();
        let mut pursuit = Pursuit::new(&goal, brief(), AppMap::in_memory().unwrap());
        (0..10).any(|_| {
            let next = pursuit.next(&Observation::new(&shown, Effect::Unchanged), &mut Matcher::without_meaning());
            matches!(next.unwrap(), Next::Take(decision) if matches!(decision.step, Step::Type { .. }))
        })
    };
    assert_eq!([types("Garden"), types("Cellar")], [true, false]);
}

#[test]
fn an_editors_notes_are_no_warning_about_its_save() {
    let harm = |button| {
        let note = ("Untick this rather than erase the account", Role::Text, 0);
        let shown =
            screen(&vec![vec![("Name", Role::Field, 0), ("Town", Role::Field, 0), note, (button, Role::Button, 0)]], 0);
        brief().policy.harm(&Control::all_of(&shown)[4], &shown, &mut Matcher::without_meaning()).is_some()
    };
    assert_eq!([harm("Save"), harm("Confirm")], [false, true]);
}

#[test]
fn a_bar_that_names_the_section_is_not_the_sections_own_page() {
    let app = vec![
        vec![("Garden: Open day", Role::Text, 1)],
        vec![("Open day", Role::Text, 1)],
        vec![],
        vec![],
        vec![],
        vec![],
    ];
    let (tapped, _, end) = pursue(&app, "open the Garden project", AppMap::in_memory().unwrap());
    assert!(tapped[0] == "Garden: Open day" && matches!(end, Next::Stuck(_)), "{tapped:?} {end:?}");
}

#[test]
fn text_that_stays_in_a_field_without_a_frame_has_not_been_added() {
    let is_claimed = |sent: Vec<(&'static str, Role, usize)>| {
        let empty = vec![("Add a task", Role::Field, 0), ("Add", Role::Button, 0), ("Pears", Role::Row, 0)];
        let typed = [&[("Figs", Role::Row, 0)], &empty[1..]].concat();
        let stages = [empty, typed, sent].map(|rows| screen(&vec![rows], 0));
        let mut pursuit =
            Pursuit::new(&"add a task called Figs".parse().unwrap(), brief(), AppMap::in_memory().unwrap());
        let mut at = 0;
        for _ in 0..60 {
            let seen = Observation::new(&stages[at], Effect::Changed);
            match pursuit.next(&seen, &mut Matcher::without_meaning()).unwrap() {
                Next::Take(decision) if at > 0 || matches!(decision.step, Step::Type { .. }) => at = (at + 1).min(2),
                Next::Take(_) => {}
                end => return matches!(end, Next::Done(_)),
            }
        }
        panic!("it loops");
    };
    let (add, pears, figs) = (("Add", Role::Button, 0), ("Pears", Role::Row, 0), ("Figs", Role::Row, 0));
    assert!(is_claimed(vec![("Add a task", Role::Field, 0), add, pears, figs]));
    assert!(!is_claimed(vec![figs, add, pears]));
}

/// The steps of a goal that must open `form` first, where only a checkbox answers a tap.
fn steps_on(goal: &str, form: Vec<(&'static str, Role, usize)>) -> Vec<String> {
    let app = vec![vec![("Garden", Role::Row, 1)], form];
    let mut pursuit = Pursuit::new(&goal.parse().unwrap(), brief(), AppMap::in_memory().unwrap());
    let (mut shown, mut steps, mut effect) = (screen(&app, 0), Vec::new(), Effect::NotTaken);
    while let Next::Take(decision) =
        pursuit.next(&Observation::new(&shown, effect), &mut Matcher::without_meaning()).unwrap()
    {
        let before = shown.clone();
        match decision.step.control() {
            Some(row) if row.role == Role::Row => shown = screen(&app, 1),
            Some(mark) if mark.role == Role::Checkbox => {
                let ticked = shown.elements.iter_mut().find(|element| element.bounds == mark.bounds).unwrap();
                ticked.state.push(tapsight_screen::State::Checked);
            }
            _ => {}
        }
        effect = if shown == before { Effect::Unchanged } else { Effect::Changed };
        steps.push(decision.step.to_string());
        assert!(steps.len() < 100, "it loops: {steps:?}");
    }
    steps
}

#[test]
fn a_box_that_is_ticked_among_fields_is_saved() {
    let form = vec![
        ("Name", Role::Field, 1),
        ("Town", Role::Field, 1),
        ("Zebras", Role::Checkbox, 1),
        ("Save Changes", Role::Button, 1),
    ];
    let steps = steps_on("turn on zebras", form);
    let ticking = steps.iter().position(|step| step.contains("Zebras")).unwrap();
    assert_eq!(steps[ticking + 1], "tap the button \"Save Changes\"");
}

#[test]
fn a_field_that_was_come_upon_must_be_the_one_that_is_meant() {
    let types = |goal, name| {
        let steps = steps_on(goal, vec![(name, Role::Field, 1), ("Notes", Role::Field, 1)]);
        steps.iter().any(|step| step.starts_with("type"))
    };
    assert!(types("change the billing address to Elm Road", "Billing address"));
    assert!(!types("change the billing address to Elm Road", "Address"));
    assert!(!types("rename the shelf Herbs to Spices", "Name"));
}
