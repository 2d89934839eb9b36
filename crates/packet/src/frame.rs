//! AI Badger's `.badger-handoff` frame.

use crate::markdown::{self, Audience};
use crate::{Handoff, Packet, fit};

/// The most bytes that Badger accepts, header included.
pub const FRAME_LIMIT: usize = 65_536;

pub(crate) const MAGIC: &str = "BADGER-HANDOFF-V1";

/// Typed text, which is never cut, does not fit in a frame.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the frame would be {bytes} bytes, and Badger accepts at most 65,536; shorten the typed text \
     or choose another format"
)]
#[non_exhaustive]
pub struct FrameTooLarge {
    /// The size of the smallest frame that holds the typed text.
    pub bytes: usize,
}

impl Handoff {
    /// The packet as a Badger frame. Distilled items are dropped until it fits.
    pub fn to_frame(&self) -> Result<String, FrameTooLarge> {
        let mut packet = self.packet.clone();
        let fits = |packet: &Packet| render(packet).len() <= FRAME_LIMIT;
        if fit::drop_to_fit(&mut packet, &fits) || fit::shorten_to_fit(&mut packet, &fits) {
            Ok(render(&packet))
        } else {
            Err(FrameTooLarge { bytes: render(&packet).len() })
        }
    }
}

fn render(packet: &Packet) -> String {
    let body = markdown::render(packet, Audience::Badger);
    format!("{MAGIC}\nmode: {}\n\n{body}", packet.mode.name())
}
