//! Crashes and ANRs in `logcat -v time`.

const MOST_LOG_LINES: usize = 200;

/// An app's crash, or its failure to respond.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Crash {
    /// The app.
    pub package: String,
    /// It did not respond, rather than crash.
    pub is_anr: bool,
    /// The exception, signal or reason.
    pub cause: String,
    /// Its lines of the log.
    pub log: String,
    /// The line that names the app, with its time and process.
    identity: String,
}

/// Two readings of one crash are equal, even if its stack had not all been logged at the first.
impl PartialEq for Crash {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Eq for Crash {}

impl std::hash::Hash for Crash {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.identity.hash(state);
    }
}

impl std::fmt::Display for Crash {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(to, "{} {}: {}", self.package, if self.is_anr { "stopped responding" } else { "crashed" }, self.cause)
    }
}

struct Line<'a> {
    whole: &'a str,
    /// The level, tag and process, which the lines of one crash share.
    source: &'a str,
    message: &'a str,
}

// 12-25 09:30:00.000 E/AndroidRuntime(28715): Process: com.example.app, PID: 28715
fn line(whole: &str) -> Option<Line<'_>> {
    let (source, message) = whole.splitn(3, ' ').nth(2)?.split_once("): ")?;
    Some(Line { whole, source, message })
}

/// The process that a line blames, and whether for an ANR. libc's own line cuts the name short, so it is not used.
fn blamed<'a>(line: &Line<'a>) -> Option<(&'a str, bool)> {
    let (name, is_anr) = match line.source.get(2..)?.split('(').next()?.trim() {
        "AndroidRuntime" => (line.message.strip_prefix("Process: ")?, false),
        "DEBUG" => (line.message.split_once(">>> ")?.1, false),
        "ActivityManager" => (line.message.strip_prefix("ANR in ")?, true),
        _ => return None,
    };
    Some((name.split([' ', ',', ':']).next()?, is_anr))
}

pub(crate) fn crashes(log: &str) -> Vec<Crash> {
    let lines: Vec<_> = log.lines().filter_map(line).collect();
    let crash = |(at, first): (usize, &Line)| {
        let (package, is_anr) = blamed(first)?;
        let same_source = lines[at + 1..].iter().take(5 * MOST_LOG_LINES).filter(|line| line.source == first.source);
        let rest: Vec<_> = same_source.take_while(|line| blamed(line).is_none()).take(MOST_LOG_LINES).collect();
        let stated =
            rest.iter().find(|line| line.message.starts_with("Reason: ") || line.message.starts_with("signal "));
        Some(Crash {
            package: tapsight_screen::one_line(package),
            is_anr,
            cause: tapsight_screen::one_line(
                stated.or(rest.first()).map_or("", |line| line.message.trim_start_matches("Reason: ")),
            ),
            log: [first].into_iter().chain(rest).map(|line| line.whole).collect::<Vec<_>>().join("\n"),
            identity: first.whole.to_owned(),
        })
    };
    lines.iter().enumerate().filter_map(crash).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const LOG: [&str; 9] = [
        "E/AndroidRuntime(  71): FATAL EXCEPTION: main",
        "E/AndroidRuntime(  71): Process: a.java:remote, PID: 71",
        "E/AndroidRuntime(  71): java.lang.Error: no",
        "F/libc    (  80): Fatal signal 11 (SIGSEGV) in tid 81 (js), pid 80 (a.nativ)",
        "F/DEBUG   (  90): pid: 80, tid: 81, name: js  >>> a.native <<<",
        "F/DEBUG   (  90): signal 11 (SIGSEGV)",
        "E/ActivityManager(   5): ANR in a.slow (a.slow/.Main)",
        "E/ActivityManager(   5): PID: 99",
        "E/ActivityManager(   5): Reason: Input dispatching timed out",
    ];

    proptest! {
        #[test]
        fn each_kind_is_found_among_other_lines(noise in "[ -~]{0,40}") {
            let log: String = LOG.iter().map(|line| format!("12-25 09:30:00.000 {line}\r\n12-25 09:30:00.000 I/Other(1): {noise}\n{noise}\n")).collect();
            prop_assert_eq!(crashes(&log).iter().map(Crash::to_string).collect::<Vec<_>>(), [
                "a.java crashed: java.lang.Error: no",
                "a.native crashed: signal 11 (SIGSEGV)",
                "a.slow stopped responding: Input dispatching timed out",
            ]);
        }
    }
}
