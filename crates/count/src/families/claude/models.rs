//! What differs from one Claude model to the next.

use willfit_core::Span;

use self::Figure::{Guess, Seen, Sure};
use super::UNCONFIRMED;
use crate::tally::{Share, Tally};

/// Models that write a conversation out in the same way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Era {
    Two,
    /// Claude 3 and 3.5.
    Three,
    /// Claude 3.7 to 4.5.
    Four,
    FourSix,
    /// The second vocabulary, and larger images.
    FourSeven,
    /// Special tokens in place of `Human:` and `Assistant:`.
    FourEight,
    /// Not in the table. It is counted as the newest that is.
    Unknown,
}

/// A number of tokens, and how well it is known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Figure {
    /// Published by Anthropic, or recorded by two projects.
    Sure(u64),
    /// Recorded by one project.
    Seen(u64),
    /// The least, the likeliest and the most.
    Guess(u64, u64, u64),
}

impl From<Figure> for Span {
    fn from(figure: Figure) -> Self {
        match figure {
            Sure(tokens) => Self::exact(tokens),
            Seen(tokens) => Self::new(tokens.saturating_sub(2), tokens, tokens + 2),
            Guess(low, tokens, high) => Self::new(low, tokens, high),
        }
    }
}

impl Figure {
    pub(super) fn add(self, share: Share, tally: &mut Tally) {
        tally.figure(share, self.into(), UNCONFIRMED);
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Constants {
    pub(super) era: Era,
    /// The prose that introduces tools: when a call is optional, and when it is forced.
    pub(super) tools: [Figure; 2],
    /// The same, with parallel calls turned off.
    pub(super) serial_tools: [Figure; 2],
    /// The prose around an output schema.
    pub(super) schema: Figure,
    /// The switch for thinking on a budget. The odd recording has a token less.
    pub(super) thinking: Figure,
    /// The switch for adaptive thinking, unless a call is forced.
    pub(super) adaptive: Figure,
    /// Whether thinking from before the user's last message stays in the prompt.
    pub(super) keeps_thinking: bool,
    /// The pixels to a multiple of which each side of an image is padded.
    pub(super) image_grid: u64,
    /// Whether white space at the end of a user's turn is free.
    pub(super) trims_turns: bool,
}

/// The constants of the model that Anthropic calls `name`.
pub(super) fn find(name: &str) -> &'static Constants {
    // The version stands before or after the size: `claude-3-5-haiku`, `claude-haiku-4-5`.
    let words = || name.split(['-', '.']);
    let size = words().find(|word| ["opus", "sonnet", "haiku", "fable", "mythos"].contains(word));
    let mut numbers = words().filter(|word| word.len() <= 2).flat_map(str::parse::<u8>);
    match (size.unwrap_or_default(), numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) {
        ("", 1 | 2, _) => &CLAUDE_2,
        _ if name.starts_with("claude-v") || name.starts_with("claude-instant") => &CLAUDE_2,
        ("opus", 3, 0) => &OPUS_3,
        ("sonnet", 3, 0) => &SONNET_3,
        ("haiku", 3, 0) => &HAIKU_3,
        ("haiku", 3, 5) => &HAIKU_3_5,
        ("sonnet", 3, 5) if name.ends_with("20240620") => &SONNET_3_5_JUNE,
        ("sonnet", 3, 5) => &SONNET_3_5,
        ("sonnet", 3, 7) => &SONNET_3_7,
        ("opus" | "sonnet", 4, 0 | 1) => &CLAUDE_4,
        ("sonnet" | "haiku", 4, 5) => &CLAUDE_4_5,
        ("opus", 4, 5) => &OPUS_4_5,
        ("sonnet", 4, 6) => &SONNET_4_6,
        ("opus", 4, 6) => &OPUS_4_6,
        ("opus", 4, 7) => &OPUS_4_7,
        ("opus", 4, 8) => &OPUS_4_8,
        ("sonnet", 5, 0) => &SONNET_5,
        ("fable", 5, 0) => &FABLE_5,
        ("opus", 5, 0) => &OPUS_5,
        ("opus" | "sonnet" | "haiku", 5, 5) => &CLAUDE_5_5,
        _ => &UNKNOWN,
    }
}

const CLAUDE_2: Constants = Constants { era: Era::Two, ..SONNET_3 };

// Recorded bills with a forced call are 15 above the figures published for Claude 3.
const HAIKU_3: Constants = Constants {
    era: Era::Three,
    tools: [Sure(264), Guess(340, 355, 357)],
    serial_tools: [Guess(240, 264, 300), Seen(356)],
    ..CLAUDE_4
};
const SONNET_3: Constants = Constants {
    tools: [Guess(159, 159, 175), Guess(235, 250, 252)],
    serial_tools: [Guess(140, 159, 200), Guess(200, 251, 270)],
    ..HAIKU_3
};
const OPUS_3: Constants = Constants {
    tools: [Sure(533), Guess(281, 296, 298)],
    serial_tools: [Guess(320, 533, 570), Guess(250, 297, 320)],
    ..HAIKU_3
};
const HAIKU_3_5: Constants = Constants { tools: [Sure(264), Sure(355)], image_grid: 56, ..HAIKU_3 };
const SONNET_3_5_JUNE: Constants = Constants {
    tools: [Sure(294), Guess(261, 276, 278)],
    serial_tools: [Guess(240, 294, 330), Guess(220, 277, 300)],
    ..HAIKU_3
};
const SONNET_3_5: Constants = Constants { era: Era::Three, ..SONNET_3_7 };

// Its published 346 and 313 are those once published for Claude 4.
const SONNET_3_7: Constants = Constants {
    tools: [Guess(311, 313, 348), Guess(311, 315, 330)],
    thinking: Guess(28, 28, 29),
    ..CLAUDE_4
};
const CLAUDE_4: Constants = Constants {
    era: Era::Four,
    tools: [Sure(313), Sure(315)],
    serial_tools: [Guess(240, 288, 350), Seen(272)],
    schema: Guess(70, 81, 100),
    thinking: Guess(28, 29, 29),
    adaptive: Guess(0, 0, 30),
    keeps_thinking: false,
    image_grid: 28,
    trims_turns: false,
};
const CLAUDE_4_5: Constants = Constants {
    tools: [Sure(496), Sure(588)],
    serial_tools: [Seen(288), Seen(589)],
    schema: Sure(81),
    ..CLAUDE_4
};
const OPUS_4_5: Constants = Constants { keeps_thinking: true, ..CLAUDE_4_5 };

const SONNET_4_6: Constants = Constants {
    era: Era::FourSix,
    tools: [Sure(497), Sure(589)],
    serial_tools: [Guess(285, 289, 500), Guess(545, 590, 592)],
    schema: Seen(81),
    adaptive: Seen(0),
    ..OPUS_4_5
};
const OPUS_4_6: Constants = Constants { schema: Seen(82), adaptive: Sure(17), ..SONNET_4_6 };

// From here on, a budget for thinking is refused, and gateways ask for adaptive thinking instead.
const OPUS_4_7: Constants = Constants {
    era: Era::FourSeven,
    tools: [Sure(675), Sure(804)],
    serial_tools: [Guess(370, 390, 680), Guess(740, 805, 810)],
    schema: Seen(119),
    thinking: Guess(0, 0, 42),
    adaptive: Sure(0),
    ..OPUS_4_6
};

const OPUS_4_8: Constants = Constants {
    era: Era::FourEight,
    tools: [Sure(290), Sure(410)],
    serial_tools: [Guess(280, 290, 320), Guess(350, 410, 440)],
    schema: Guess(40, 119, 200),
    ..OPUS_4_7
};
const FABLE_5: Constants = Constants { tools: [Seen(290), Guess(400, 410, 480)], ..OPUS_4_8 };
const SONNET_5: Constants = Constants {
    tools: [Sure(354), Sure(474)],
    serial_tools: [Seen(354), Guess(410, 474, 500)],
    ..OPUS_4_8
};
const OPUS_5: Constants = Constants {
    tools: [Sure(286), Sure(406)],
    serial_tools: [Guess(276, 286, 316), Guess(346, 406, 436)],
    trims_turns: true,
    ..OPUS_4_8
};

// Only the prose for tools is published.
const CLAUDE_5_5: Constants = Constants { era: Era::Unknown, ..OPUS_5 };
// The ranges span all the models above.
const UNKNOWN: Constants = Constants {
    tools: [Guess(159, 286, 675), Guess(235, 406, 804)],
    serial_tools: [Guess(159, 286, 675), Guess(235, 406, 804)],
    adaptive: Guess(0, 0, 30),
    ..CLAUDE_5_5
};
