//! What sets one OpenAI model's bill apart from another's.

use super::images::{Budget, Images};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Profile {
    pub(super) generation: Generation,
    /// The tokens that open the reply.
    pub(super) reply: u64,
    /// The tokens that each message has beyond the usual four.
    pub(super) per_message: u64,
    /// Whether an assistant's message names its channel.
    pub(super) channels: bool,
    /// Whether the titles in a tool's schema are written.
    pub(super) titles: bool,
    /// Whether it is GPT-5.4 or later. For those, Responses rewrites earlier calls as Chat
    /// Completions does, and files and reasoning come in larger wrappers.
    pub(super) is_recent: bool,
    /// Whether the reasoning of earlier turns is kept by default.
    pub(super) keeps_reasoning: bool,
    pub(super) images: Images,
    /// Whether OpenRouter usually sends a Chat body for it on to Responses.
    pub(super) rerouted: bool,
    /// Whether it searches, draws or deliberates on its own, and bills that as input.
    pub(super) adds_input: bool,
    pub(super) evidence: Evidence,
}

/// Models that write tool definitions in the same way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Generation {
    /// GPT-3.5 and GPT-4.
    Legacy,
    /// GPT-4o, 4.1 and 4.5.
    Omni,
    /// o1, o3 and o4.
    Reasoner,
    /// GPT-5 and later.
    Five,
}

/// How well a model's framing is known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Evidence {
    Billed,
    /// Only from related models, or from a single project's bills.
    Kindred,
    Newer,
}

const LEGACY: Profile = Profile {
    generation: Generation::Legacy,
    reply: 3,
    per_message: 0,
    channels: false,
    titles: true,
    is_recent: false,
    keeps_reasoning: false,
    images: Images::tiles(85, 170),
    rerouted: false,
    adds_input: false,
    evidence: Evidence::Billed,
};
const JUNE_2023: Profile = Profile { titles: false, ..LEGACY };
const GPT_4O: Profile = Profile { generation: Generation::Omni, ..LEGACY };
const GPT_41: Profile = Profile { rerouted: true, ..GPT_4O };
const O1: Profile = Profile {
    generation: Generation::Reasoner,
    reply: 2,
    images: Images::tiles(75, 150),
    ..GPT_41
};
const O3: Profile = Profile { channels: true, ..O1 };
const GPT_5: Profile =
    Profile { generation: Generation::Five, images: Images::tiles(70, 140), ..O3 };
const GPT_52: Profile = GPT_5.images(Images::patches(120, [LARGE; 4]));
const GPT_54: Profile = Profile { is_recent: true, ..GPT_5 }
    .images(Images::patches(120, [LARGE, HIGH, ORIGINAL, HIGH]));
const GPT_55: Profile = GPT_54.images(Images::patches(120, [LOW, HIGH, ORIGINAL, ORIGINAL]));
const GPT_56: Profile = Profile { keeps_reasoning: true, ..GPT_54 }
    .images(Images::patches(120, [LOW, HIGH, WHOLE, WHOLE]));
const NEWEST: Profile = Profile { evidence: Evidence::Newer, ..GPT_56 }
    .images(Images::patches(120, [LOW, Budget { patches: 2500, ..WHOLE }, WHOLE, WHOLE]));

const LOW: Budget = Budget { side: 512, patches: 256 };
const SMALL: Budget = Budget { side: 2048, patches: 1536 };
const HIGH: Budget = Budget { side: 2048, patches: 2500 };
const LARGE: Budget = Budget { side: 2048, patches: 6144 };
const ORIGINAL: Budget = Budget { side: 6000, patches: 10_000 };
const WHOLE: Budget = Budget { side: 65_535, patches: u32::MAX };

/// A row covers its name and whatever adds to it after a hyphen. The first that does is taken.
const MODELS: &[(&str, Profile)] = &[
    ("gpt-3.5-turbo-0301", Profile { per_message: 1, ..JUNE_2023 }),
    ("gpt-3.5-turbo-0613", JUNE_2023),
    ("gpt-3.5-turbo-16k", JUNE_2023),
    ("gpt-3.5", LEGACY),
    ("gpt-4-turbo", LEGACY),
    ("gpt-4-vision", LEGACY),
    ("gpt-4-1106", LEGACY),
    ("gpt-4-0125", LEGACY),
    ("gpt-4", JUNE_2023),
    ("gpt-4o-mini", GPT_4O.images(Images::Tiles { base: 2833, tile: 5667, inflated: true })),
    ("gpt-4o", GPT_4O),
    ("gpt-audio", GPT_4O),
    ("chatgpt-4o", GPT_4O.kindred()),
    ("gpt-4.1-mini", GPT_41.images(Images::patches(162, [LARGE; 4]))),
    ("gpt-4.1-nano", GPT_41.images(Images::patches(246, [SMALL; 4]))),
    ("gpt-4.1", GPT_41),
    ("gpt-4.5", GPT_4O),
    ("computer-use", Profile { reply: 2, ..GPT_4O }.kindred()),
    ("o1-mini", Profile { reply: 3, ..O1 }.kindred()),
    ("o1-preview", Profile { reply: 3, ..O1 }.kindred()),
    ("o1", O1),
    ("o3-mini", O1),
    ("o3", O3),
    ("o4-mini", O3.images(Images::patches(172, [SMALL; 4]))),
    ("codex-mini", O3.images(Images::patches(172, [SMALL; 4])).kindred()),
    ("gpt-5-mini", GPT_5.images(Images::patches(120, [SMALL; 4]))),
    ("gpt-5-nano", GPT_5.images(Images::patches(150, [SMALL; 4]))),
    ("gpt-5", GPT_5),
    ("gpt-5.1", GPT_5),
    ("gpt-5.2", GPT_52),
    ("gpt-5.3", GPT_52.kindred()),
    ("gpt-5.4", GPT_54),
    ("gpt-5.5", GPT_55),
    ("gpt-5.6", GPT_56),
];

impl Profile {
    /// The profile of the model that OpenAI calls `name`.
    pub(super) fn of(name: &str) -> Self {
        let covers = |row: &str| {
            name.strip_prefix(row).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        let mut profile = MODELS.iter().find(|(row, _)| covers(row)).map_or(NEWEST, |row| row.1);
        let has = |word| name.split('-').any(|it| it == word);
        // Since GPT-5.6, `pro` names a mode that runs the model several times.
        profile.adds_input = ["search", "research", "image"].into_iter().any(has)
            || (has("pro") && profile.keeps_reasoning);
        let is_variant =
            ["chat", "codex", "pro", "realtime", "transcribe", "tts"].into_iter().any(has);
        if profile.evidence == Evidence::Billed && is_variant {
            profile.evidence = Evidence::Kindred;
        }
        profile
    }

    const fn images(self, images: Images) -> Self {
        Self { images, ..self }
    }

    const fn kindred(self) -> Self {
        Self { evidence: Evidence::Kindred, ..self }
    }
}
