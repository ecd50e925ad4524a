//! Which rules and which vocabulary count a model, by its maker's name for it.

use fast_glob::glob_match;
use willfit_core::{
    Counting,
    Family::{self, Claude, DeepSeek, Gemini, GptOss, Grok, Llama, Mistral, OpenAi, Qwen},
    Host, Vocabulary as V,
};

use self::Match::{Assumed, Own};
use crate::spelling::base_name;

/// How a vocabulary stands to a model.
#[derive(Clone, Copy, PartialEq)]
enum Match {
    /// Recordings or the model's published files show that it is the model's.
    Own,
    /// It is only the nearest, or the family's newest.
    Assumed,
}

/// The rules for names that hold one of `words`, which spares a name the other makers' globs.
struct Group {
    words: &'static [&'static str],
    /// Globs on the whole name. The first match wins, and no match leads to the next group.
    rules: &'static [(&'static str, Family, V, Match)],
}

#[rustfmt::skip]
const GROUPS: &[Group] = &[
    Group { words: &["claude"], rules: &[
        ("claude-{2,v,instant}*",                                   Claude, V::Claude3, Assumed),
        ("claude-[34]-*",                                           Claude, V::Claude3, Own),
        ("claude-{opus,sonnet,haiku}-4{,-[0-6],-[0-6]-*,-20*}",     Claude, V::Claude3, Own),
        ("claude-opus-4-[78]{,-*}",                                 Claude, V::Claude47, Own),
        ("claude-{opus,sonnet,fable}-5{,-20*}",                     Claude, V::Claude47, Own),
        ("claude-*",                                                Claude, V::Claude47, Assumed),
    ] },
    Group { words: &["gpt", "text-embedding", "computer-use", "codex", "-latest"], rules: &[
        ("gpt-oss*",                                                GptOss, V::O200k, Own),
        ("text-embedding-{3-*,ada-002*}",                           OpenAi, V::Cl100k, Own),
        ("gpt-{3.5*,4,4-*}",                                        OpenAi, V::Cl100k, Own),
        ("gpt-{4o*,4.[15]{,-*},audio*,5{,.[1-6]}{,-*}}",            OpenAi, V::O200k, Own),
        ("{chatgpt-4o,computer-use-preview,codex-mini}*",           OpenAi, V::O200k, Own),
        ("gpt-{[13-9],realtime,live,image,rosalind,daybreak}*",     OpenAi, V::O200k, Assumed),
        ("{gpt,chat,daybreak}*-latest",                             OpenAi, V::O200k, Assumed),
    ] },
    // A distill has DeepSeek's chat format and the vocabulary of the model that was taught. Ollama
    // names the distills by size alone, and has moved `8b` from Llama to Qwen.
    Group { words: &["deepseek"], rules: &[
        ("deepseek-r1-{*llama*,70b*}",                              DeepSeek, V::Llama3, Own),
        ("deepseek-r1-{*qwen*,1.5b*,7b*,14b*,32b*}",                DeepSeek, V::Qwen, Own),
        ("deepseek-r1-8b*",                                         DeepSeek, V::Qwen, Assumed),
        ("deepseek-{v3*,v4*,r1*,chat*,reasoner}",                   DeepSeek, V::DeepSeek, Own),
        ("deepseek-*",                                              DeepSeek, V::DeepSeek, Assumed),
    ] },
    Group { words: &["gem", "learnlm", "nano-banana"], rules: &[
        ("gemini-{1.5,2.[05],3,3.[1-6],embedding}-*",               Gemini, V::Gemma, Own),
        ("{gemini-,learnlm-,nano-banana}*",                         Gemini, V::Gemma, Assumed),
        ("gemma{,-}{3,3n,4}{,-*}",                                  Gemini, V::Gemma, Own),
        ("{,code,embedding,med,shield}gemma*",                      Gemini, V::Gemma, Assumed),
    ] },
    // Until mid-2024, and for Large 2 and mistral-embed, the vocabulary was a smaller one.
    Group { words: &["stral", "xtral"], rules: &[
        ("*{mixtral,mistral-7b,mamba,mistral-embed,mistral-tiny}*", Mistral, V::Tekken, Assumed),
        ("{mistral,codestral}-*{2402,2405,2409}*",                  Mistral, V::Tekken, Assumed),
        ("{mistral-large-*{2407,2411},pixtral-large}*",             Mistral, V::Tekken, Assumed),
        ("{,open-}mistral-nemo{,-*}",                               Mistral, V::Tekken, Own),
        ("{m,code,dev,pi,vo}*tral-*2[4-6][01][0-9]*",               Mistral, V::Tekken, Own),
        ("{mistral-{small,medium,large}{,-},ministral-}3*",         Mistral, V::Tekken, Own),
        ("{mistral-{small,medium},codestral}-latest",               Mistral, V::Tekken, Own),
        ("{magistral-,ministral-,devstral}*-latest",                Mistral, V::Tekken, Own),
        ("{pixtral-12b*,codestral-embed}",                          Mistral, V::Tekken, Own),
        ("*{istral,codestral,devstral,leanstral,xtral}*",           Mistral, V::Tekken, Assumed),
    ] },
    // Other people's fine-tunes keep the vocabulary, but may add to it and change the chat format.
    Group { words: &["llama"], rules: &[
        ("llama{,-}3*{nemotron,groq,dolphin}*",                     Llama, V::Llama3, Assumed),
        ("llama{,-,-guard,-guard-}3{,[.-]*}",                       Llama, V::Llama3, Own),
        ("*llama{,-,-v}3{,[.p-]*}",                                 Llama, V::Llama3, Assumed),
        ("llama{,-,-guard,-guard-}[4-9]{,[.-]*}",                   Llama, V::O200k, Assumed),
    ] },
    Group { words: &["qwen", "qwq"], rules: &[
        ("{qwen{,-}{1.5,2,2.5,2.5vl,3}{,-*},qwq*}",                 Qwen, V::Qwen, Own),
        ("*qwen*",                                                  Qwen, V::Qwen, Assumed),
    ] },
    Group { words: &["grok"], rules: &[
        ("grok*",                                                   Grok, V::O200k, Assumed),
    ] },
    Group { words: &["o"], rules: &[
        ("o[134]{,-*}",                                             OpenAi, V::O200k, Own),
        ("o[0-9]{,-*}",                                             OpenAi, V::O200k, Assumed),
    ] },
];

/// How the model `id` of `host` is counted, as far as its name tells.
pub fn counting_of(host: Host, id: &str) -> Counting {
    let base = base_name(host, id);
    // Ollama's default for this name is the 8b distill.
    let name = if host == Host::Ollama && base == "deepseek-r1" { "deepseek-r1-8b" } else { &base };
    let groups = GROUPS.iter().filter(|group| group.words.iter().any(|word| name.contains(word)));
    let rule = groups.flat_map(|group| group.rules).find(|(glob, ..)| glob_match(glob, name));
    rule.map_or_else(Counting::default, |&(_, family, vocabulary, how)| Counting {
        family: Some(family),
        vocabulary: Some(vocabulary),
        assumed: how == Assumed,
        base: Some(base.clone()),
        ..Counting::default()
    })
}
