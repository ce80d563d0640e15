//! Gives the loader flows of its own commands with ill-fitting values, and then damages them.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::Loader;
use super::table::COMMANDS;

#[rustfmt::skip]
const VALUES: [&str; 24] = [
    "", "a", "-1", "1e400", "NaN", "99999999999999999999", "0.5", "true", "null", "[]", "{}", "[a, [b]]", "{text: a}", "\"50%,é\"",
    "\"-5%,1e9%\"", "\"${\"", "${a}", "&x [*x]", "*y", "!!binary a", "|\n      a", "[{back: }]", "{visible: {below: []}}", "flow.yaml",
];

fn command() -> impl Strategy<Value = String> {
    (any::<Index>(), prop::collection::vec((any::<Index>(), select(&VALUES[..])), 0..4), select(&VALUES[..])).prop_map(
        |(command, fields, lone)| {
            let (syntax, lone) = (command.get(COMMANDS), if fields.is_empty() { lone } else { "" });
            let names: Vec<_> = syntax.fields().collect();
            let fields: String =
                fields.iter().map(|(name, value)| format!("    {}: {value}\n", name.get(&names))).collect();
            format!("- {}: {lone}\n{fields}", syntax.name)
        },
    )
}

proptest! {
    #[test]
    fn a_flow_loads_or_has_an_error_with_a_line_in_the_file(
        commands in prop::collection::vec(command(), 0..4),
        wounds in prop::collection::vec((any::<Index>(), any::<u8>()), 0..2),
    ) {
        let (folder, mut loader) = (tempfile::tempdir().unwrap(), Loader::default());
        let mut bytes = format!("appId: a\n---\n{}", commands.concat()).into_bytes();
        wounds.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        std::fs::write(folder.path().join("flow.yaml"), &bytes).unwrap();
        prop_assert!(loader.load(&folder.path().join("flow.yaml")).is_some() || loader.has_errors());
        let lines = bytes.split(|byte| b"\r\n".contains(byte)).count() + 1;
        prop_assert!(loader.problems().all(|problem| problem.place.line <= lines));
    }
}
