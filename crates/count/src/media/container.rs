//! The duration of compressed audio and of video.

use std::io::{BufRead, Seek};

use symphonia::core::{
    formats::{FormatReader, TrackType, probe::Hint},
    io::{MediaSource, MediaSourceStream, ReadOnlySource},
    units::{Duration, TimeBase},
};

use super::{Measured, decoded::Decoded};

/// In bytes a second. A header that implies less is checked against the packets.
const USUAL_RATE: f64 = 500.0;
/// Even silence and still pictures take this much, so the timestamps of a thinner file are damaged.
const LEAST_RATE: f64 = 10.0;

pub(super) fn measure(mut file: Decoded) -> Option<Measured> {
    file.rewind().ok()?;
    let bytes = file.len() as f64;
    let head = file.fill_buf().ok()?;
    // The header of a fragmented MP4 covers at most the first fragment.
    let fragmented = head.get(4..8) == Some(b"ftyp")
        && [b"mvex", b"iso6"].iter().any(|mark| memchr::memmem::find(head, *mark).is_some());
    // Allowed to seek, the reader guesses the length of bare MP3 or AAC frames from a few of them.
    let source: Box<dyn MediaSource> = match head {
        [b'I', b'D', b'3', ..] | [0xFF, ..] => Box::new(ReadOnlySource::new(file)),
        _ => Box::new(file),
    };
    let stream = MediaSourceStream::new(source, Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(&Hint::new(), stream, Default::default(), Default::default())
        .ok()?;
    let credible =
        |seconds: f64, rate: f64| (seconds > 0.0 && seconds * rate <= bytes).then_some(seconds);
    let seconds = credible(stated(&*reader), USUAL_RATE)
        .filter(|_| !fragmented)
        .or_else(|| credible(played(&mut *reader), LEAST_RATE))?;
    // A track that is not audio and has no known type is video in a codec that the reader lacks.
    let is_video = reader.first_track(TrackType::Video).is_some()
        || reader.first_track(TrackType::Audio).is_none();
    Some(if is_video { Measured::Video { seconds } } else { Measured::Audio { seconds } })
}

/// The duration in the header, or zero.
fn stated(reader: &dyn FormatReader) -> f64 {
    let whole = reader.media_info();
    let tracks = reader.tracks().iter().map(|track| (track.time_base, track.duration));
    std::iter::once((whole.time_base, whole.duration))
        .chain(tracks)
        .filter_map(|(base, duration)| seconds(base?, duration?))
        .find(|&seconds| seconds > 0.0)
        .unwrap_or_default()
}

/// The time from the first packet to the end of the last. Browsers record with no stated duration.
fn played(reader: &mut dyn FormatReader) -> f64 {
    let (mut start, mut end) = (f64::INFINITY, 0.0_f64);
    while let Ok(Some(packet)) = reader.next_packet() {
        let track = reader.tracks().iter().find(|track| track.id == packet.track_id);
        let Some(base) = track.and_then(|track| track.time_base) else { continue };
        let Some(time) = base.calc_time(packet.pts) else { continue };
        start = start.min(time.as_secs_f64());
        end = end.max(time.as_secs_f64() + seconds(base, packet.dur).unwrap_or_default());
    }
    end - start
}

fn seconds(base: TimeBase, duration: Duration) -> Option<f64> {
    base.calc_duration(duration).map(|time| time.as_secs_f64())
}

impl MediaSource for Decoded<'_> {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.len())
    }
}
