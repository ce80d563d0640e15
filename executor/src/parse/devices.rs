//! The server's long listing of devices.

use serde::Serialize;

use crate::DeviceError;

const STATES: [&str; 12] = [
    "device",
    "offline",
    "unauthorized",
    "authorizing",
    "connecting",
    "bootloader",
    "recovery",
    "rescue",
    "sideload",
    "host",
    "unknown",
    "detached",
];
const NO_PERMISSIONS: &str = "no permissions";

/// A device as the adb server lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// What `--device` takes.
    pub serial: String,
    /// adb's word for its state; `device` is ready.
    pub state: String,
    /// Its model, where it says.
    pub model: Option<String>,
}

impl Listing {
    /// Whether it takes commands.
    pub fn is_ready(&self) -> bool {
        self.state == "device"
    }

    /// Why it takes no commands.
    pub fn problem(&self) -> Option<DeviceError> {
        let serial = self.serial.clone();
        match self.state.as_str() {
            "device" => None,
            "unauthorized" | "authorizing" => Some(DeviceError::Unauthorised(serial)),
            NO_PERMISSIONS => Some(DeviceError::NoPermission(serial)),
            state => Some(DeviceError::NotReady(serial, state.to_owned())),
        }
    }
}

pub(crate) fn parse(listing: &str) -> Vec<Listing> {
    listing.lines().filter_map(parse_line).collect()
}

// 0123456789abcdef       device usb:2-1 product:MyProduct model:MyModel device:MyDevice transport_id:1
// A serial may hold spaces, so the state is looked for from the right.
fn parse_line(line: &str) -> Option<Listing> {
    let padded = format!("{} ", line.replace('\t', " "));
    let place = |state: &'static str| Some((padded.rfind(&format!(" {state} "))?, state));
    let (at, state) = place(NO_PERMISSIONS).or_else(|| STATES.into_iter().filter_map(place).max())?;
    let model =
        padded[at..].split(' ').find_map(|word| word.strip_prefix("model:")).map(|model| model.replace('_', " "));
    Some(Listing { serial: padded[..at].trim().to_owned(), state: state.to_owned(), model })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_state_of_many_words_is_one_state() {
        let listed =
            parse("XY99   no permissions (user in plugdev group; is the device rule wrong?); see [docs] usb:1-2\n");
        assert_eq!(listed[0].problem(), Some(DeviceError::NoPermission("XY99".into())));
    }

    proptest! {
        #[test]
        fn a_serial_with_spaces_comes_back_whole(serial in "[a-z0-9:._-]{1,12}( (device|\\(2\\)|x)){0,2}", state in 0..STATES.len()) {
            let line = format!("{serial:22} {} usb:2-1 product:p model:Big_Phone device:d transport_id:1\n", STATES[state]);
            prop_assert_eq!(parse(&line), [Listing { serial, state: STATES[state].into(), model: Some("Big Phone".into()) }]);
        }
    }
}
