//! tapsight as a library: signs in to the app that is in front, and turns its dark theme on.
//!
//!     cargo run --release --example sign_in -- ada@example.com "open sesame"

use std::error::Error;

use tapsight::{Agent, GoalOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, email, password]: [String; 3] =
        Vec::from_iter(std::env::args()).try_into().map_err(|_| "give an email address and a password")?;
    let mut phone = Agent::connect()?;
    println!("{}", phone.type_into("Email", &email)?);
    println!("{}", phone.type_into("Password", &password)?);
    println!("{}", phone.tap("Sign in")?);
    phone.assert_not_visible("Password")?;
    println!("{}", phone.reach("switch to the dark theme", &GoalOptions::default())?.account);
    Ok(())
}
