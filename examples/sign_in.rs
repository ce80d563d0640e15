//! tapsight as a library: signs in to the app that is in front, and turns its dark theme on.
//!
//!     cargo run --release --example sign_in -- ada@example.com "open sesame"

use std::error::Error;
use std::ops::ControlFlow;

use tapsight_agent::{Agent, Errand, Target, Touch};
use tapsight_executor::{Device, Server};
use tapsight_perception::{Options, Perceiver};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, email, password]: [String; 3] =
        Vec::from_iter(std::env::args()).try_into().map_err(|_| "give an email address and a password")?;
    let mut agent = Agent::new(Device::connect(Server::from_env()?, None)?, Perceiver::new(&Options::default())?)?;

    agent.type_text(&email, Some(&Target::from("Email")))?;
    agent.type_text(&password, Some(&Target::from("Password")))?;
    agent.touch(&Target::from("Sign in"), Touch::Tap)?;

    let attempt = agent.pursue(&"switch to the dark theme".parse()?, &Errand::default(), &mut |step, reason| {
        println!("{step}: {reason}");
        ControlFlow::Continue(())
    })?;
    if attempt.is_reached { Ok(()) } else { Err(attempt.account.into()) }
}
