//! Files that go to the device, and screen recordings that come from it.

use std::path::Path;

use crate::{Device, DeviceError, quote};

const RECORDING: &str = "/data/local/tmp/tapsight-recording.mp4";

impl Device {
    /// Puts a picture, video or sound where the gallery finds it.
    pub fn add_media(&self, file: &Path) -> Result<(), DeviceError> {
        let folder = match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "mp4" | "webm" | "mov" => "Movies",
            "mp3" | "m4a" | "ogg" | "wav" => "Music",
            _ => "Pictures",
        };
        let path = format!("/sdcard/{folder}/{}", file.file_name().unwrap_or_default().to_string_lossy());
        let complaint = self.feed(file, &format!("tee {} >/dev/null", quote(&path)))?;
        if !complaint.trim().is_empty() {
            return Err(DeviceError::Failed("copying the file".into(), tapsight_screen::one_line(&complaint)));
        }
        let link = format!("file://{}", path.replace('%', "%25").replace('#', "%23").replace('?', "%3F"));
        self.run(&format!("am broadcast -a android.intent.action.MEDIA_SCANNER_SCAN_FILE -d {}", quote(&link)))
            .map(drop)
    }

    /// Starts recording the screen. Android ends a recording by itself after three minutes.
    pub fn start_recording(&self) -> Result<(), DeviceError> {
        self.run(&format!("trap '' HUP; screenrecord {RECORDING} >/dev/null 2>&1 </dev/null &")).map(drop)
    }

    /// Ends the recording, and gives it as MP4.
    pub fn stop_recording(&self) -> Result<Vec<u8>, DeviceError> {
        self.send("pkill -INT screenrecord", true, self.timeouts.command)?;
        self.wait_until(self.timeouts.command, || {
            Ok(self.query("pidof screenrecord")?.stdout.trim_ascii().is_empty())
        })?;
        let video =
            self.send(&format!("cat {RECORDING} 2>/dev/null; rm -f {RECORDING}"), false, self.timeouts.boot)?.stdout;
        if video.is_empty() {
            Err(DeviceError::Failed(
                "screenrecord".into(),
                "it wrote nothing; this device may have no video encoder".into(),
            ))
        } else {
            Ok(video)
        }
    }
}
