//! Frames that stand for scripted screens. Their pixels differ wherever the screens do, so stillness is judged as usual.

use std::hash::{DefaultHasher, Hash, Hasher};

use tapsight_screen::{Frame, Rect, Role, Screen};

#[derive(Default)]
pub(crate) struct Frames(Vec<(Screen, Frame)>);

impl Frames {
    /// The frame carries its screen's number in its first pixel, which lies in the status bar.
    pub(crate) fn draw(&mut self, screen: Screen) -> Frame {
        if let Some((_, frame)) = self.0.iter().rev().find(|(known, _)| *known == screen) {
            return frame.clone();
        }
        let width = screen.width as usize;
        let mut pixels = vec![if screen.overlay.is_some() { 128 } else { 250 }; width * screen.height as usize * 3];
        let mut fill = |area: Rect, seed: u64| {
            let area = area.intersection(screen.bounds());
            for y in area.top as usize..area.bottom as usize {
                let shade = seed.to_le_bytes()[y % 8] | 16;
                pixels[(y * width + area.left as usize) * 3..(y * width + area.right as usize) * 3].fill(shade);
            }
        };
        for element in screen.elements.iter().filter(|element| element.role != Role::Region) {
            let mut hasher = DefaultHasher::new();
            (element.role, &element.label, element.text(), &element.state).hash(&mut hasher);
            fill(element.bounds, hasher.finish());
        }
        screen.keyboard.into_iter().for_each(|keys| fill(keys, 0));
        pixels[..3].copy_from_slice(&self.0.len().to_le_bytes()[..3]);
        let frame = Frame::from_rgb(screen.width, screen.height, pixels).expect("the pixels fit the size");
        self.0.push((screen, frame.clone()));
        frame
    }

    pub(crate) fn screen_of(&self, frame: &Frame) -> Screen {
        let [low, middle, high] = frame.pixels()[(0, 0)].0;
        self.0[u32::from_le_bytes([low, middle, high, 0]) as usize].0.clone()
    }
}
