//! Claude's text counts, by the method that the ctok project worked out.
//!
//! It is not BPE. The text is normalised and rewritten with markers for word edges and capitals,
//! and the count is the fewest pieces that cover the result. Markers stand only at the ends of
//! pieces, so no piece reaches across the edge of a word. The text therefore falls into segments
//! that are tiled alone, and most of them have been seen before.

mod characters;
mod layout;
mod markers;
mod normalize;
mod recent;
mod segments;
mod tiler;

use std::cell::RefCell;

use willfit_core::{Result, Vocabulary};

use self::{recent::Recent, segments::Segment, tiler::Tiler};
use crate::{
    Tokenizer,
    simd::{self, Kernel, Simd},
};

pub(crate) fn tokenizer(vocabulary: Vocabulary) -> Option<&'static dyn Tokenizer> {
    match vocabulary {
        Vocabulary::Claude3 => Some(&CLAUDE_3),
        Vocabulary::Claude47 => Some(&CLAUDE_4_7),
        _ => None,
    }
}

static CLAUDE_3: Generation = Generation {
    id: 0,
    trie: include_bytes!(concat!(env!("OUT_DIR"), "/claude-3.trie")),
    straightens_quotes: true,
    marks_capitals: true,
};

static CLAUDE_4_7: Generation = Generation {
    id: 1,
    trie: include_bytes!(concat!(env!("OUT_DIR"), "/claude-4.7.trie")),
    straightens_quotes: false,
    marks_capitals: false,
};

struct Generation {
    /// What tells its segments from the other generation's among the recent ones.
    id: u8,
    trie: &'static [u8],
    straightens_quotes: bool,
    /// Whether a word in capitals is written as a marker and lower case.
    marks_capitals: bool,
}

impl Tokenizer for Generation {
    fn count(&self, text: &str) -> Result<u64> {
        Ok(self.count_up_to(text, u64::MAX)?.unwrap_or(u64::MAX))
    }

    fn count_up_to(&self, text: &str, limit: u64) -> Result<Option<u64>> {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        let count =
            |scratch: &mut _| simd::dispatch(Count { generation: self, scratch, text, limit });
        // A thread that is ending may have dropped its own already.
        let tokens = SCRATCH.try_with(|scratch| count(&mut scratch.borrow_mut()));
        Ok(tokens.unwrap_or_else(|_| count(&mut Scratch::default())))
    }
}

/// What a thread keeps between counts: 640 KiB at most, and the tiler's few buffers.
#[derive(Default)]
struct Scratch {
    short: Recent<2, 32_768>,
    long: Recent<4, 4096>,
    tiler: Tiler,
}

struct Count<'a> {
    generation: &'a Generation,
    scratch: &'a mut Scratch,
    text: &'a str,
    limit: u64,
}

impl Kernel for Count<'_> {
    type Output = Option<u64>;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Option<u64> {
        let Self { generation, scratch, text, limit } = self;
        let (mut room, mut buffer, mut after_word) = (limit, String::new(), false);
        for window in normalize::windows(text) {
            let window = normalize::normalize(window, generation.straightens_quotes, &mut buffer);
            let mut previous = 0;
            after_word = segments::split(
                simd,
                window,
                after_word,
                #[inline(always)]
                |segment| {
                    let tokens = if segment.is_contraction(previous) {
                        generation.contraction(scratch, segment)
                    } else {
                        generation.segment(scratch, segment, room)
                    };
                    (previous, room) = (segment.start, room.checked_sub(tokens?)?);
                    Some(())
                },
            )?;
        }
        Some(limit - room)
    }
}

impl Generation {
    #[inline(always)]
    fn segment(&self, scratch: &mut Scratch, segment: Segment, room: u64) -> Option<u64> {
        let Scratch { short, tiler, .. } = scratch;
        if short.has_room_for(segment) {
            return short.get_or_insert(segment, self.id, move || self.tile(tiler, segment, room));
        }
        self.long_segment(scratch, segment, room)
    }

    #[inline(never)]
    fn long_segment(&self, scratch: &mut Scratch, segment: Segment, room: u64) -> Option<u64> {
        let Scratch { long, tiler, .. } = scratch;
        if long.has_room_for(segment) {
            return long.get_or_insert(segment, self.id, || self.tile(tiler, segment, room));
        }
        // The lines of a long gap are independent, and more likely to have been seen.
        segment.lines().try_fold(0, |sum, line| {
            let room = room.checked_sub(sum)?;
            let tokens = if line.len() < segment.len() {
                self.segment(scratch, line, room)
            } else {
                self.tile(&mut scratch.tiler, line, room)
            };
            Some(sum + tokens?)
        })
    }

    #[inline(never)]
    fn tile(&self, tiler: &mut Tiler, segment: Segment, room: u64) -> Option<u64> {
        let mut tiling = tiler.start(self.trie, room);
        markers::write(segment, self.marks_capitals, &mut tiling)?;
        Some(tiling.finish())
    }

    /// What the ending of a contraction adds to its apostrophe, which is counted already.
    #[cold]
    fn contraction(&self, scratch: &mut Scratch, ending: Segment) -> Option<u64> {
        let mut tiling = scratch.tiler.start(self.trie, u64::MAX);
        markers::write_contraction(ending.text(), &mut tiling)?;
        Some(tiling.finish() - 1)
    }
}
