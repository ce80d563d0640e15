//! Dates, messages, and texts that do not land where they should.

use chrono::{Months, NaiveDate};

use super::*;

#[test]
fn a_calendar_is_turned_to_its_month_and_the_field_must_then_show_the_date() {
    for (shown, is_right) in [("14 March 2027", true), ("15 March 2027", false)] {
        let mut month = NaiveDate::from_ymd_opt(2027, 1, 1).unwrap();
        let (tapped, end) = pursue("enter 2027-03-14 as the date", titled("Trip", field("Date", "", 180)), |label| {
            month = month + Months::new(u32::from(label == ">"));
            match label {
                "14" => titled("Trip", field("Date", shown, 180)),
                _ => titled("Trip", field("Date", "", 180).into_iter().chain(crate::calendar::tests::drawn(month))),
            }
        });
        assert_eq!(tapped, ["Date", ">", ">", "14"]);
        assert_eq!(matches!(end, Next::Done(_)), is_right, "{end:?}");
    }
}

#[test]
fn a_calendar_that_does_not_turn_gets_no_day() {
    let january = crate::calendar::tests::drawn(NaiveDate::from_ymd_opt(2027, 1, 1).unwrap());
    let (tapped, end) = pursue("enter 2027-03-14 as the date", titled("Trip", field("Date", "", 180)), |_| {
        titled("Trip", field("Date", "", 180).into_iter().chain(january.clone()))
    });
    assert_eq!(tapped, ["Date", ">"]);
    assert!(matches!(end, Next::Stuck(_)), "{end:?}");
}

#[test]
fn a_row_opens_a_calendar_whose_dialog_is_confirmed() {
    let mut dialog = crate::calendar::tests::drawn(NaiveDate::from_ymd_opt(2027, 3, 1).unwrap());
    dialog.extend([at(Role::Button, "Cancel", 30, 600), at(Role::Button, "OK", 220, 600)]);
    let mut dialog = Screen::new(400, 900, dialog);
    dialog.overlay = Some(Rect::new(20, 260, 380, 640));
    let (tapped, end) = pursue("set the due date to March 14", titled("Task", rows(&["Due date", "Notes"])), |label| {
        if label == "OK" { titled("Task", rows(&["Due date", "Sun, Mar 14", "Notes"])) } else { dialog.clone() }
    });
    assert_eq!(tapped, ["Due date", "14", "OK"]);
    assert!(matches!(end, Next::Done(_)), "{end:?}");
}

#[test]
fn a_date_is_typed_in_the_order_that_its_field_asks_for() {
    let form = |value| titled("Trip", field("Leaves", value, 180));
    let (tapped, end) = pursue("enter March 4 2027 into Leaves", form("dd.mm.yyyy"), |label| {
        form(if label == "Leaves" { "dd.mm.yyyy" } else { "04.03.2027" })
    });
    assert_eq!(tapped, ["Leaves", "type 04.03.2027\t"]);
    assert!(matches!(end, Next::Done(_)), "{end:?}");
}

#[test]
fn a_form_is_not_sent_once_the_text_has_gone_into_another_field() {
    let form = |street| {
        let fields = field("Street", street, 200).into_iter().chain(field("Town", "Bergen", 280));
        titled("Profile", fields.chain([at(Role::Button, "Save", 10, 400)]))
    };
    let (tapped, end) = pursue("set my town to Oslo", titled("Welcome", rows(&["Profile"])), |label| {
        form(if label == "Profile" { "Quay 4" } else { "Oslo" })
    });
    assert_eq!(tapped, ["Profile", "type Oslo"]);
    assert!(matches!(&end, Next::Stuck(cause) if cause.contains("Street")), "{end:?}");
}

#[test]
fn a_question_that_comes_in_the_way_is_declined_and_the_text_typed_again() {
    let mut answers = [
        titled("Note", [text("Do you like this app?", 300, 16), at(Role::Button, "Not now", 10, 350)]),
        titled("Note", field("Topic", "", 200)),
        titled("Note", field("Topic", "Figs", 200)),
    ]
    .into_iter();
    let (tapped, end) =
        pursue("type Figs into Topic", titled("Note", field("Topic", "", 200)), |_| answers.next().unwrap());
    assert_eq!(tapped, ["type Figs", "Not now", "type Figs"]);
    assert!(matches!(end, Next::Done(_)), "{end:?}");
}

#[test]
fn a_value_is_read_beside_its_label_and_goes_to_the_field_of_that_place() {
    let page = || {
        let boxes = [300, 400].map(|top| Element::new(Role::Field, Rect::new(10, top, 390, top + 36)));
        titled("Pairing", [at(Role::Text, "Code", 10, 200), at(Role::Text, "K7 42", 220, 200)].into_iter().chain(boxes))
    };
    let (_, end) = pursue("enter the value of Code into the second field", page(), |label| {
        assert_eq!(label, "type K7 42");
        let mut typed = page();
        typed.texts.extend(text("K7 42", 410, 16).lines);
        typed
    });
    assert!(matches!(&end, Next::Done(evidence) if evidence.contains("200,418")), "{end:?}");
}

#[test]
fn a_message_is_sent_only_with_the_one_whom_it_is_for() {
    let draft = |lines: &[&str]| {
        let lines = (0..).zip(lines).map(|(place, line)| at(Role::Text, line, 10, 200 + 50 * place));
        Screen::new(400, 900, [icon("send", 360, 40)].into_iter().chain(lines).collect())
    };
    for (headers, steps) in [(&["To:", "Subject: Figs"][..], &["type Robin", "send"][..]), (&["Figs are ripe"], &[])] {
        let inbox = || titled("Inbox", rows(&["Lena", "Ada"]));
        let (mut tapped, _) =
            pursue("find the message by Lena and forward it to Robin", inbox(), |label| match label {
                "Lena" => Screen::new(
                    400,
                    900,
                    vec![text("Figs", 30, 24), text("Lena", 200, 16), at(Role::Button, "Forward", 10, 400)],
                ),
                "Forward" => draft(headers),
                "type Robin" => draft(&["To: Robin", "Subject: Figs"]),
                _ => inbox(),
            });
        tapped.retain(|step| step == "send" || step.starts_with("type"));
        assert_eq!(tapped, steps);
    }
}

#[test]
fn a_tab_above_a_form_does_not_save_it() {
    let form = |town| {
        let tabs = [at(Role::Button, "Check-in & Validity", 10, 170), at(Role::Button, "Texts", 220, 170)];
        titled("Profile", tabs.into_iter().chain(field("Town", town, 240)).chain(field("Street", "", 320)))
    };
    let (tapped, _) = pursue("set my town to Oslo", titled("Welcome", rows(&["Profile"])), |label| {
        form(if label == "Profile" { "" } else { "Oslo" })
    });
    assert_eq!(tapped, ["Profile", "type Oslo"]);
}

#[test]
fn a_word_that_two_fields_share_is_ambiguous_and_nothing_is_typed() {
    let form = || {
        let fields = field("Short note", "", 200).into_iter().chain(field("Long note", "", 280));
        titled("Soup", fields.chain([at(Role::Button, "Save", 10, 400)]))
    };
    let run = |goal| pursue(goal, titled("Dishes", rows(&["Soup", "Bread"])), |_| form());
    let (done, end) = run("set the note of the dish Soup to Hot");
    assert!(done == ["Soup"] && matches!(&end, Next::Stuck(why) if why.contains("ambiguous")), "{done:?} {end:?}");
    assert_eq!(run("set the long note of the dish Soup to Hot").0[1], "type Hot");
}

/// A form with one drop-down, whose list may be open.
fn dish(name: &str, size: &str, is_open: bool) -> Screen {
    let chooser = [at(Role::Text, "Portion", 10, 280), at(Role::Button, size, 10, 302), icon("dropdown", 140, 302)];
    let options = (0..).zip(["Small", "Large"]).map(|(place, option)| at(Role::Link, option, 14, 325 + 22 * place));
    let parts = field("Name", name, 200).into_iter().chain(chooser).chain(options.filter(|_| is_open));
    let mut screen = titled("New dish", parts.chain([at(Role::Button, "Save", 10, 480)]));
    screen
        .elements
        .iter_mut()
        .filter(|each| each.role == Role::Button && each.label == size)
        .for_each(|each| each.caption = Some("Portion".into()));
    screen
}

#[test]
fn a_form_is_not_sent_once_its_drop_down_shows_another_option_than_was_touched() {
    let taps = |picked: &str| {
        let home = titled("Dishes", [at(Role::Button, "Add dish", 10, 200)]);
        pursue("add a dish called Soup with the portion Large", home, |label| match label {
            "Add dish" => dish("", "None", false),
            "type Soup" | "Portion" => dish("Soup", "None", false),
            "None" | "dropdown" => dish("Soup", "None", true),
            "Large" => dish("Soup", picked, false),
            _ => titled("Dishes", rows(&["Soup"])),
        })
    };
    let (tapped, _) = taps("Large");
    assert!(tapped.ends_with(&["Large".into(), "Save".into()]), "{tapped:?}");
    let (tapped, end) = taps("Small");
    assert!(!tapped.contains(&"Save".into()) && matches!(end, Next::Stuck(_)), "{tapped:?} {end:?}");
}

#[test]
fn a_search_picks_no_option_of_a_forms_drop_down() {
    let (tapped, _) = pursue("open the pantry", dish("", "None", false), |label| dish("", "None", label == "None"));
    assert!(
        tapped.contains(&"None".into()) && !tapped.iter().any(|label| label == "Small" || label == "Large"),
        "{tapped:?}"
    );
}

#[test]
fn a_plea_to_fill_a_field_fails_the_goal_on_whatever_page_it_shows() {
    let home = titled("Dishes", [at(Role::Button, "Add dish", 10, 200)]);
    let (_, end) = pursue("add a dish called Soup", home, |label| match label {
        "Add dish" => dish("", "None", false),
        "type Soup" => dish("Soup", "None", false),
        _ => Screen::new(
            400,
            900,
            vec![text("Notes", 30, 24), text("Please fill out this field.", 200, 16), text("Soup", 300, 16)],
        ),
    });
    assert!(matches!(&end, Next::Stuck(why) if why.contains("Please fill")), "{end:?}");
}
