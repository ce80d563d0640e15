//! How much a control promises for a wish.

use tapsight_matching::{Matcher, words};
use tapsight_models::icon_names;
use tapsight_screen::{Role, State};

use crate::Control;
use crate::goal::{Manner, Wish};
use crate::terms::{Cover, Fit, Terms, is_in, units};

/// The shapes that hold more of an app. Their names in the icon sets also know them when they are written out.
const OPENERS: [&str; 3] = ["menu", "more", "settings"];
/// Shapes that only show something. Any other may change something, and is touched only if it fits the wish.
const VIEWERS: &str = "person info help tune filter sort folder list grid history search home people dropdown chevron bell \
    calendar chart pie trend palette wrench layers book compass forward add edit tag wallet bank inbox";
/// A label that opens with one of these is a command, which may act at once.
const COMMANDS: &str = "set copy duplicate apply reset clear mark move restore undo redo";

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rank {
    pub value: f32,
    pub fit: Fit,
    /// What its label, the text beside it and the way to it supply together.
    pub cover: Cover,
    /// Its label is about the wish and little else, and has the wish's core.
    pub is_apt: bool,
    /// Touching it would meet the wish.
    pub is_final: bool,
    /// It has something to do with the wish, or opens a menu.
    pub is_lead: bool,
}

fn synonyms(shape: &str) -> &'static [&'static str] {
    icon_names().iter().find(|icon| icon.name == shape).map_or(&[], |icon| &icon.synonyms)
}

fn is_named(shape: &str, control: &Control) -> bool {
    let label = words(&control.label).join(" ");
    label == shape || (synonyms(shape).contains(&label.as_str()) && label != "open")
}

pub(super) fn is_opener(control: &Control) -> bool {
    OPENERS.iter().any(|shape| is_named(shape, control))
}

/// Whether these words are a name of the cross that closes things.
pub(super) fn names_the_cross(phrase: &str) -> bool {
    let said = words(phrase).into_iter().filter(|word| !is_in("the button icon", word)).collect::<Vec<_>>().join(" ");
    is_in("close x cross", &said)
}

/// Whether a text is about the words that it has of the goal, and not about something else that mentions them.
pub(super) fn is_about(terms: &Terms, text: &str, fit: Fit) -> bool {
    let leads = units(text).first().is_some_and(|first| !terms.spelled(first).cover.is_empty());
    let is_item = text
        .replace(" and ", "&")
        .split(['&', '/', ',', '(', ':'])
        .map(|item| terms.spelled(item))
        .any(|item| item.cover == fit.cover && item.precision > 0.9);
    !fit.cover.is_empty()
        && (fit.precision >= 0.6
            || (fit.precision >= 0.3 && (leads || is_item || fit.is_loose && fit.precision >= 0.5)))
}

/// Whether it orders something that the wish does not speak of.
fn is_other_command(terms: &Terms, control: &Control) -> bool {
    match &words(&control.label)[..] {
        [verb, rest @ ..] if is_in(COMMANDS, verb) && rest.first().is_none_or(|next| next != "up") => {
            terms.spelled(verb).cover.is_empty()
        }
        _ => false,
    }
}

fn fit_of(terms: &Terms, manner: Manner, control: &Control, matcher: &mut Matcher) -> Fit {
    let own = if control.is_icon { terms.spelled(&control.label) } else { terms.fit(&control.label, matcher) };
    // In a bar an icon stands for a place. In a form it may only adorn a field.
    let stands_alone = !(15..85).contains(&control.percent[1]) || manner != Manner::Reach;
    let others = if control.is_icon && stands_alone { synonyms(&control.label) } else { &[] };
    let others =
        others.iter().map(|name| Fit { is_loose: true, ..terms.spelled(name) }).filter(|fit| fit.precision > 0.7);
    others.fold(
        own,
        |best, next| if next.cover.share_of(terms.all()) > best.cover.share_of(terms.all()) { next } else { best },
    )
}

/// `None` for a control that must not be tried for this wish. `context` is what the screen and the way to it supply.
pub(super) fn rank(
    wish: &Wish,
    control: &Control,
    is_toggle: bool,
    context: Cover,
    matcher: &mut Matcher,
) -> Option<Rank> {
    let Wish { manner, terms, core, .. } = wish;
    let (all, core) = (terms.all(), terms.spelled(core).cover);
    let (mut fit, detail) = (fit_of(terms, *manner, control, matcher), terms.spelled(&control.detail).cover);
    // On a screen about one feature, its switch may say no more than "On".
    let states = match manner {
        Manner::Set(_) if is_toggle && control.role != Role::Radio => "on off enable enabled disabled",
        Manner::Set(Some(true)) => "on enable enabled",
        Manner::Set(Some(false)) => "off disable disabled",
        _ => "",
    };
    let is_bare_state = context == all && is_in(states, &words(&control.label).join(" "));
    if is_bare_state {
        fit = Fit { cover: all, precision: 1.0, is_loose: false };
    }
    // A row's second line only hints at what lies behind it.
    let cover = fit.cover | context | if control.role == Role::Row { Cover::default() } else { detail };
    let is_apt = (is_bare_state || is_about(terms, &control.label, fit)) && fit.cover.holds(core);
    let is_final = is_apt && cover == all && (fit.cover == all || !context.holds(fit.cover) || !core.is_empty());
    let is_prose = control.role == Role::Text && (control.is_icon || control.label.split_whitespace().count() > 5);
    let is_unusable = matches!(control.role, Role::Field | Role::Slider) && !(is_final && *manner == Manner::Reach);
    let changes_something = is_toggle
        || control.affirms()
        || is_other_command(terms, control)
        || (control.is_icon && !is_opener(control) && !control.label.split(' ').any(|word| is_in(VIEWERS, word)));
    if is_unusable
        || is_prose
        || (control.is(State::Disabled) && !is_final)
        || (changes_something && !is_final && (is_toggle || !is_apt))
    {
        return None;
    }
    // Under "Dark theme", a picker that shows "Dark" is another setting's value.
    let captioned = terms.spelled(&control.caption);
    let is_choice = *manner == Manner::Choose && core != all && !is_toggle;
    if is_choice && captioned.cover.holds(core) {
        return None;
    }
    let holds_it = is_choice && captioned.precision > 0.9 && (captioned.cover | core) == all;
    let doubt = f32::from(fit.is_loose) * 0.4 + f32::from(control.role == Role::Text) * 0.35;
    if is_final {
        // Plain text that says several words just as they were put outranks a control that says only some.
        let verbatim = match control.role {
            Role::Text => f32::from(control.label.contains(' ')) * 0.45,
            _ => 0.25,
        };
        let value = 4.0
            + f32::from(terms.is_said_by(&control.label)) * verbatim
            + fit.precision
            + fit.cover.share_of(all)
            + f32::from(is_toggle && *manner != Manner::Reach) / 4.0
            - doubt;
        return Some(Rank { value, fit, cover, is_apt, is_final, is_lead: true });
    }
    let news = |cover: Cover| (cover | context).share_of(all) - context.share_of(all);
    let spelled = f32::from(holds_it) * 1.5
        + news(fit.cover) * (1.0 + fit.precision)
        + news(fit.cover | detail)
        + fit.cover.share_of(all) * 0.2;
    let text = format!("{} {}", control.label, if control.role == Role::Row { &control.detail } else { "" });
    let meant =
        if control.label.is_empty() { 0.0 } else { (matcher.likeness(&terms.phrase, &text) - 0.15).max(0.0) * 2.0 };
    let habit = match control.role {
        _ if is_opener(control) => {
            0.62 + f32::from(matches!(manner, Manner::Set(_) | Manner::Choose) && is_named("settings", control)) / 2.0
        }
        Role::Text if fit.cover.is_empty() && meant < 0.5 => return None,
        Role::Tab if !control.is(State::Selected) => 0.3,
        // These mostly open a form, but may act at once.
        _ if control.is_icon && is_in("add edit", &control.label) => -0.1,
        Role::Icon if control.percent[1] < 15 => 0.25,
        // A row with figures in it is data, and no way to elsewhere.
        Role::Row if control.detail.contains(|c: char| c.is_ascii_digit()) => 0.0,
        Role::Row => 0.15,
        _ => 0.05,
    };
    let is_lead = is_opener(control) || spelled > 0.3 || meant > 0.45;
    Some(Rank { value: spelled + meant + habit - doubt, fit, cover, is_apt, is_final, is_lead })
}
