//! Words that are spelled or embedded alike and yet mean the reverse.

const NEGATIONS: [&str; 9] = ["no", "not", "dont", "never", "without", "cannot", "cant", "stop", "cancel"];
const REVERSING_PREFIXES: [&str; 7] = ["un", "dis", "de", "non", "in", "im", "re"];
/// Each line is a set of choices that exclude one another. Within a choice, `/` parts its synonyms.
const RIVALS: &str = "\
in/login/signin/logon out/logout/signout/off up/signup/register
on/enable/enabled/activate off/disable/disabled/deactivate
up/increase/raise/more/higher/louder/plus/upvote down/decrease/lower/less/fewer/quieter/minus/downvote
next/forward/newer/after/tomorrow previous/back/older/before/last/yesterday
yes/ok/accept/allow/agree/approve/confirm no/decline/deny/reject/refuse/block
open/show/expand/maximize close/hide/collapse/minimize
add/new/create/make delete/remove/erase/discard/trash edit/modify/change/rename view/see save/keep
start/begin/play/resume stop/end/finish pause
import/download/restore export/upload/backup
dark/night/black light/day/white
left right
top/first/highest/max/maximum bottom/last/lowest/min/minimum
large/larger/big/bigger small/smaller
ascending/oldest descending/newest
buy/income/deposit/credit sell/expense/withdraw/debit
send/sent/outgoing/outbox receive/received/incoming/inbox
public private
copy paste cut
undo redo
join/enter leave/exit
all none
always once never
am pm
male/man/men female/woman/women
daily/day/days weekly/week/weeks monthly/month/months yearly/annual/year/years hour/hours minute/minutes second/seconds
monday tuesday wednesday thursday friday saturday sunday
january february march april may june july august september october november december
one two three four five six seven eight nine ten
north south east west
red green blue yellow orange purple pink";

pub(crate) fn is_negation(word: &str) -> bool {
    NEGATIONS.contains(&word)
}

pub(crate) fn are_opposite_words(a: &str, b: &str) -> bool {
    let is_prefixed = |long: &str, short: &str| {
        short.len() > 2 && long.strip_suffix(short).is_some_and(|prefix| REVERSING_PREFIXES.contains(&prefix))
    };
    let are_rivals = |line: &str| {
        let choice = |word: &str| line.split(' ').position(|choice| choice.split('/').any(|synonym| synonym == word));
        choice(a).zip(choice(b)).is_some_and(|(a, b)| a != b)
    };
    is_prefixed(a, b) || is_prefixed(b, a) || RIVALS.lines().any(are_rivals)
}

/// Whether two words name the same one of some choices that exclude one another, as "dark" and "night" do.
pub fn are_one_choice(a: &str, b: &str) -> bool {
    RIVALS.split_whitespace().any(|choice| [a, b].iter().all(|word| choice.split('/').any(|synonym| synonym == *word)))
}

/// Whether two texts differ by a negation or by a pair of opposites.
pub fn are_opposed(a: &str, b: &str) -> bool {
    have_opposed_words(&crate::words(a), &crate::words(b))
}

pub(crate) fn have_opposed_words(a: &[String], b: &[String]) -> bool {
    let only = |these: &[String], others: &[String]| {
        these.iter().filter(|word| !others.contains(word)).cloned().collect::<Vec<_>>()
    };
    let (a, b) = (only(a, b), only(b, a));
    let is_negated = |words: &[String]| words.iter().any(|word| is_negation(word));
    is_negated(&a) != is_negated(&b) || a.iter().any(|a| b.iter().any(|b| are_opposite_words(a, b)))
}
