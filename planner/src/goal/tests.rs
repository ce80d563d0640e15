use proptest::prelude::*;

use super::*;

fn read(sentence: &str) -> Vec<String> {
    let entry = |entry: &Entry| format!("{}={}", entry.name, entry.value);
    let brief = |(_, intent): &(String, Intent)| match intent {
        Intent::Touch(gesture, phrase) => format!("{gesture:?} {phrase}"),
        Intent::Seek(wish) => {
            let entries: String = wish.entries.iter().map(|each| format!(" {}", entry(each))).collect();
            format!("{:?} {} [{}]{entries}", wish.manner, wish.terms.needed.join(" "), wish.core)
        }
        Intent::Fill(each, is_for_all) => format!("Fill {}{}", entry(each), if *is_for_all { " all" } else { "" }),
        other => format!("{other:?}"),
    };
    sentence.parse::<Goal>().unwrap().intents.iter().map(brief).collect()
}

#[test]
fn sentences_are_read_as_their_steps() {
    let cases: [(&str, &[&str]); 12] = [
        ("Please open Sound and display.", &["Reach sound display []"]),
        ("go to settings, then turn Wi-Fi off", &["Reach settings []", "Set(Some(false)) wi fi []"]),
        ("switch to the dark theme", &["Choose dark theme [dark]"]),
        ("pick Celsius as the unit", &["Choose celsius unit [Celsius]"]),
        (
            "select red, green and blue and save",
            &["Choose red [red]", "Choose green [green]", "Choose blue [blue]", "Do save [save]"],
        ),
        (r#"type "a, then b" into "Note" and press Save"#, &["Fill Note=a, then b", "Tap Save"]),
        (r#"enter the city "Oslo" and the zip "0150" in the fields"#, &["Fill city=Oslo", "Fill zip=0150"]),
        ("enter 'it's' into both boxes; press enter", &["Fill =it's all", "Plain(Enter)"]),
        ("type hello there into the message field", &["Fill message=hello there"]),
        (r#"create a list named "Food""#, &["Do create [create] =Food"]),
        (r#"sign in as "ada" with password "x y""#, &["Do signin [signin] =ada password=x y"]),
        (r#"dismiss it by tapping on the link "Later""#, &["Tap \"Later\" link"]),
    ];
    for (sentence, steps) in cases {
        assert_eq!(read(sentence), steps, "{sentence}");
    }
}

#[test]
fn what_is_no_goal_is_refused() {
    assert_eq!(" , . then".parse::<Goal>(), Err(GoalError::Empty));
    assert_eq!("type \"abc".parse::<Goal>(), Err(GoalError::OpenQuote));
    assert_eq!("a ".repeat(MOST_GOAL_CHARACTERS).parse::<Goal>(), Err(GoalError::TooLong));
}

proptest! {
    #[test]
    fn a_quoted_value_is_typed_as_it_stands(value in "[^\"]{0,40}") {
        prop_assert_eq!(read(&format!("type \"{value}\" into Name")), [format!("Fill Name={value}")]);
    }

    #[test]
    fn any_run_of_its_own_words_is_read_or_refused(
        sentence in "((tap|type|set|select|fill|turn|sign|search for|on|to|as|with|and|then|by|clicking|the|\"é\"|'|“|,|\\.|\\PC) ?){0,14}"
    ) {
        if let Ok(goal) = sentence.parse::<Goal>() {
            prop_assert!(goal.intents.iter().all(|(said, _)| !said.is_empty()));
        }
    }
}
