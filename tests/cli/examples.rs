//! The example suites, judged by the apps' true state, and against apps that are broken on purpose.

use tapsight_simulator::Faults;

use crate::support::{Phone, Ran, Workspace};

/// Sets off an animation now and then, on top of frames that are slow at random.
const RESTLESS: &str =
    "Math.random() < 0.1 && document.body?.animate({translate: ['0 24px', '0 0']}, 100 + Math.random() * 300)";

/// A flow; a script that is true once it has done its job; a script that breaks the app; and the step that must then fail.
struct Example(&'static str, &'static str, &'static str, &'static str);

const DEMO: [Example; 3] = [
    Example(
        "demo/game.yaml",
        "state.score === 20",
        "state.score = Math.min(state.score, 0)",
        "game.yaml:10: assertVisible Score 20",
    ),
    Example(
        "demo/lists.yaml",
        "state.lists.join() === 'Rent,Travel'",
        "state.lists.filter = () => state.lists",
        "lists.yaml:12: assertNotVisible Groceries",
    ),
    Example(
        "demo/settings.yaml",
        "state.settings['Dark theme']",
        "localStorage.setItem('state', JSON.stringify({...state, settings: {'Dark theme': false}}))",
        "settings.yaml:10: assertVisible",
    ),
];

const BUDGET: [Example; 3] = [
    Example(
        "budget/add-transaction.yaml",
        "$query($q('transactions').filter({notes: 'Birthday candles', 'account.name': 'HSBC'}).select(['amount'])).then(found => found.data.map(row => row.amount).join() === '-1234')",
        "window.broken ??= [addEventListener('click', event => event.target.closest('button')?.innerText === 'Add transaction' && event.stopPropagation(), true), addEventListener('pointerdown', event => event.target.closest('button')?.innerText === 'Add transaction' && event.stopPropagation(), true)]",
        "add-transaction.yaml:15: assertNotVisible New Transaction",
    ),
    Example(
        "budget/change-budget.yaml",
        "$query($q('zero_budgets').filter({amount: 43210}).select(['amount'])).then(found => found.data.length === 1)",
        "window.broken ??= [addEventListener('keydown', event => event.key === '3' && event.preventDefault(), true)]",
        "change-budget.yaml:",
    ),
    Example(
        "budget/search.yaml",
        "document.querySelector('input').value === 'Dominion' && !document.body.innerText.includes('Kroger')",
        "window.broken ??= [addEventListener('input', event => event.stopPropagation(), true)]",
        "search.yaml:11: assertNotVisible Kroger",
    ),
];

impl Example {
    fn run(&self, phone: &Phone, faults: Faults) -> Ran {
        phone.0.set_faults(faults).unwrap();
        Workspace::new().test(phone, &[&format!("{}/scenarios/examples/{}", env!("CARGO_MANIFEST_DIR"), self.0)])
    }

    fn does_its_job(&self, phone: &Phone, faults: Faults) {
        self.run(phone, faults).succeeds();
        assert_eq!(phone.js(self.1), true, "{}", self.0);
    }

    fn fails_when_the_app_is_broken(&self, phone: &Phone) {
        self.run(
            phone,
            Faults { after_each_frame: Some(format!("try {{ {} }} catch {{}}", self.2)), ..Faults::default() },
        )
        .reports(self.3);
    }
}

#[test]
fn the_demo_suite_does_its_job() {
    let phone = Phone::new();
    DEMO.iter().for_each(|example| example.does_its_job(&phone, Faults::default()));
}

#[test]
fn the_budget_suite_does_its_job() {
    let phone = Phone::new();
    BUDGET.iter().for_each(|example| example.does_its_job(&phone, Faults::default()));
}

#[test]
fn a_broken_app_fails_at_the_right_step() {
    DEMO[0].fails_when_the_app_is_broken(&Phone::new());
}

#[test]
#[ignore = "takes long; `make soak` runs it"]
fn soak_every_example_fails_at_the_right_step() {
    let phone = Phone::new();
    DEMO.iter().chain(&BUDGET).for_each(|example| example.fails_when_the_app_is_broken(&phone));
}

#[test]
#[ignore = "takes long; `make soak` runs it"]
fn soak_every_example_passes_again_and_again_on_a_restless_phone() {
    let phone = Phone::new();
    for round in 1..=std::env::var("ROUNDS").map_or(20, |rounds| rounds.parse().unwrap()) {
        let faults =
            Faults { frame_delay: 300, after_each_frame: Some(format!("void ({RESTLESS})")), ..Faults::default() };
        DEMO.iter().chain(&BUDGET).for_each(|example| example.does_its_job(&phone, faults.clone()));
        println!("round {round} passed");
    }
}
