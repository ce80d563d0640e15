//! An app that others wrote and that no training has seen.

use tapsight_simulator::BUDGET_APP;

use crate::support::Phone;

#[test]
#[ignore = "the example suite drives the same app; `make soak` runs it"]
fn soak_actual_budgets_demo_and_its_accounts_tab_are_opened() {
    let phone = Phone::new();
    phone.run(&["open", BUDGET_APP]).succeeds();
    phone.until("/demo/i.test(document.body.innerText)");
    phone.run(&["tap", "Try the demo"]).succeeds();
    phone.until("location.pathname === '/budget' && document.body.innerText.includes('Food')");
    phone.run(&["tap", "Accounts"]).succeeds();
    phone.until("location.pathname === '/accounts'");
    phone.run(&["find", "All accounts"]).succeeds();
}
