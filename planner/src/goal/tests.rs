use proptest::prelude::*;

use super::*;

fn read(sentence: &str) -> Vec<String> {
    let entry = |entry: &Entry| format!("{}={}", entry.name, entry.value);
    let brief = |(_, intent): &(String, Intent)| match intent {
        Intent::Touch(gesture, phrase) => format!("{gesture:?} {phrase}"),
        Intent::Wish(wish) => {
            let entries: String = wish.entries.iter().map(|each| format!(" [{}]", entry(each))).collect();
            format!(
                "{:?} {}{entries}{}",
                wish.kind,
                wish.say(wish.content()),
                if wish.must_finish { " and save" } else { "" }
            )
        }
        Intent::Fill(each, is_for_all) => format!("Fill {}{}", entry(each), if *is_for_all { " all" } else { "" }),
        Intent::Permit(grants, _) => format!("Permit {grants}"),
        other => format!("{other:?}"),
    };
    sentence.parse::<Goal>().unwrap().intents.iter().map(brief).collect()
}

fn wish(sentence: &str) -> Wish {
    match sentence.parse::<Goal>().unwrap().intents.remove(0).1 {
        Intent::Wish(wish) => *wish,
        other => panic!("{other:?}"),
    }
}

#[test]
fn sentences_are_read_as_their_intents() {
    let cases: &[(&str, &[&str])] = &[
        ("Please open Sound and display.", &["Open sound display"]),
        ("go to the settings page, then turn Wi-Fi off", &["Open settings", "Toggle wi fi off"]),
        ("pick Celsius as the unit", &["Choose unit celsius [unit=Celsius]"]),
        ("select red, green and blue and save", &["Choose red", "Choose green", "Choose blue and save"]),
        (r#"type "a, then b" into "Note" and press Save"#, &["Fill Note=a, then b", "Tap Save"]),
        (r#"enter the city "Oslo" and the zip "0150" in the fields"#, &["Fill city=Oslo", "Fill zip=0150"]),
        ("enter 'it's' into both boxes; press enter", &["Fill =it's all", "Plain(Enter)"]),
        ("type hello there into the message field", &["Fill message=hello there"]),
        (r#"sign in as "ada" with password "x y""#, &["Do ada password x y [=ada] [password=x y]"]),
        (r#"dismiss it by tapping on the link "Later""#, &["Tap \"Later\" link"]),
        ("select the second picture", &["Tap the second picture"]),
        ("change the fee from 5 to 10", &["Choose fee 10 [the fee=10]"]),
        ("set the town to Oslo in my account", &["Choose town account oslo [the town=Oslo]"]),
        ("set the town to Oslo in the weather settings", &["Choose town weather settings oslo [the town=Oslo]"]),
        ("set the motto to Walk in the park", &["Choose motto walk park [the motto=Walk in the park]"]),
        ("go to the form for a new guest", &["Add guest"]),
        ("open the new message", &["Open new message"]),
        ("go to the form for a new shopping list", &["Add shopping list"]),
        ("open Settings > Display -> Theme", &["Tap Settings", "Tap Display", "Open theme"]),
        ("type \"Ada\" in capital letters into Name", &["Fill Name=ADA"]),
        ("scroll to the bottom of the page", &["ScrollToEnd(Down)"]),
        ("look through the list and tap the file named \"Notes\"", &["Tap \"Notes\""]),
        ("make the note Ideas private", &["Toggle private note ideas"]),
        ("deny the permission", &["Permit false"]),
        ("tap the trash icon to delete it", &["Tap the trash icon"]),
        ("In the settings, turn on Wi-Fi", &["Open settings", "Toggle wi fi"]),
        ("look up Ada in the contacts using search", &["Open contacts", "Search ada [search=Ada]"]),
        ("my alarm should be deleted", &["Delete alarm"]),
        ("go to the list of scenes, I want to run one", &["Open scenes"]),
        ("select the share icon", &["Tap the share icon"]),
        ("We used up the flour, take it off the list", &["Delete flour list"]),
        ("I have paid my phone bill today, tick it off", &["Toggle phone bill off"]),
        ("My swim was really 40 minutes. Please correct it", &["Choose swim 40 minutes [my swim=40 minutes]"]),
        ("make the pause 30 seconds", &["Choose pause 30 seconds [the pause=30 seconds]"]),
        ("lower the limit to 200", &["Choose limit 200 [the limit=200]"]),
        ("open the bin and bring back Notes", &["Open bin", "Do notes [=Notes]"]),
        ("record a 12 euro fare called Bus", &["Add 12 euro fare called bus [euro fare=Bus] [amount=12]"]),
    ];
    for (sentence, intents) in cases {
        assert_eq!(read(sentence), *intents, "{sentence}");
    }
}

#[test]
fn politeness_reasons_and_the_apps_name_are_no_part_of_a_goal() {
    for sentence in [
        "I'd like to open my orders, please.",
        "In the Corner Shop app, can you open my orders?",
        "open my orders in the shop app so that I can pay",
        "I am waiting for a parcel, so open my orders",
    ] {
        assert_eq!(read(sentence), ["Open orders"], "{sentence}");
    }
}

#[test]
fn values_need_no_quotes() {
    for (sentence, values) in [
        ("create a list named weekend food", &["weekend food"][..]),
        ("add the task Go to gym to my list", &["Go to gym"]),
        ("add milk to the list", &["milk"]),
        ("put oat milk on Groceries", &["oat milk", "Groceries"]),
        ("new contact Ada King,phone 555 0100", &["Ada King", "555 0100"]),
        ("rename Trip to Oslo to Trip to Rome", &["Trip to Rome"]),
        ("search the recipes for lemon tart", &["lemon tart"]),
        ("add an account", &[]),
    ] {
        assert_eq!(
            wish(sentence).entries.iter().map(|entry| entry.value.as_str()).collect::<Vec<_>>(),
            values,
            "{sentence}"
        );
    }
}

#[test]
fn an_items_setting_is_told_from_the_item_and_a_new_name_from_the_way() {
    let of_an_item = wish("set the weight of the parcel Old books to 4");
    assert!(of_an_item.is_of_the_item && of_an_item.say(of_an_item.item) == "parcel old books");
    assert!(!wish("set the size of the font to 14").is_of_the_item);
    let of_two_words = wish("delete the shopping list Weekend");
    assert_eq!(of_two_words.say(of_two_words.item_kinds), "shopping list");
    let new = wish("add a list called Garden tools");
    assert_eq!(new.say(new.new_words()), "garden tools");
}

#[test]
fn it_is_what_the_step_before_named() {
    assert_eq!(read("add a task \"Buy milk\" and mark it as done")[1], "Toggle buy milk done");
    assert_eq!(read("open the note Ideas and delete it")[1], "Delete ideas");
}

#[test]
fn a_toggle_is_wanted_by_the_sense_of_both_the_goal_and_its_label() {
    for (sentence, label, is_on) in [
        ("don't show previews", "Show previews", false),
        ("hide previews", "Show previews", false),
        ("hide previews", "Hide previews", true),
        ("turn off hide previews", "Hide previews", false),
        ("show previews", "Hide previews", false),
        ("turn on do not disturb", "Do not disturb", true),
        ("disable closing on exit", "Close on exit", false),
        ("tick Send no news", "Send no news", true),
    ] {
        assert_eq!(wish(sentence).wants_on(label, false), is_on, "{sentence}: {label}");
    }
}

#[test]
fn the_item_is_told_from_its_setting_its_kind_and_a_text_for_it() {
    for (sentence, item, kind) in [
        ("change the colour of Jars to Green", "jars", ""),
        ("reply \"Yes please\" to the note Ideas", "note ideas", "note"),
        ("subscribe to the list Chores", "list chores", "list"),
        ("send to Robin the note Ideas", "note ideas", "note"),
        ("add a shelf \"Old tins\"", "shelf old tins", "shelf"),
    ] {
        let wish = wish(sentence);
        assert_eq!([wish.say(wish.item), wish.say(wish.item_kinds)], [item, kind], "{sentence}");
    }
}

#[test]
fn a_rows_checkbox_stands_for_done_and_for_no_other_state() {
    assert!(wish("mark the task Rent as not done").may_tick_a_row());
    assert!(!wish("mark the shelf Jars as not available").may_tick_a_row());
}

#[test]
fn what_is_no_goal_is_refused_and_what_is_unclear_says_why() {
    assert_eq!(" , . then".parse::<Goal>(), Err(GoalError::Empty));
    assert_eq!("type \"abc".parse::<Goal>(), Err(GoalError::OpenQuote));
    assert_eq!("a ".repeat(MAX_GOAL_CHARS).parse::<Goal>(), Err(GoalError::TooLong));
    for (sentence, cause) in [
        ("open lists and rename Rent", "new name"),
        ("set Amount to", "value is missing"),
        ("type the number of pages into Size", "describes a text"),
        ("enter a town that starts with \"B\"", "describes a text"),
        ("if it rains, stay in", "condition"),
    ] {
        assert!(sentence.parse::<Goal>().unwrap().unclear_part().unwrap().contains(cause), "{sentence}");
    }
}

proptest! {
    #[test]
    fn a_quoted_value_is_typed_as_it_stands(value in "[^\"]{0,40}") {
        prop_assert_eq!(read(&format!("type \"{value}\" into Name")), [format!("Fill Name={value}")]);
    }

    #[test]
    fn any_run_of_its_own_words_is_read_or_refused(
        sentence in "((tap|type|set|select|fill|turn|sign|search|add|rename|delete|mark|open|do not|for|on|to|as|in|app|it|so|I|from|named|with|and|then|by|clicking|the|a|X|\"é\"|'|“|,|:|\\.|\\PC) ?){0,14}"
    ) {
        if let Ok(goal) = sentence.parse::<Goal>() {
            prop_assert!(goal.intents.iter().all(|(said, _)| !said.is_empty()));
        }
    }
}
