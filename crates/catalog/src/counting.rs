//! Which rules and which vocabulary count a model, by its maker's name for it.

use fast_glob::glob_match;
use willfit_core::{
    Counting,
    Family::{self, Claude, DeepSeek, Gemini, GptOss, Grok, Llama, Mistral, OpenAi, Qwen},
    Host, Vocabulary as V,
};

use self::Tokens::{Assumed, Own, Unknown};
use crate::spelling::base_name;

/// What is known about a model's vocabulary.
#[derive(Clone, Copy)]
enum Tokens {
    /// It is this one.
    Own(V),
    /// This one is the nearest, or the family's newest.
    Assumed(V),
    /// It is none that willfit has.
    Unknown,
}

/// The names that hold one of `words`.
struct Group {
    words: &'static [&'static str],
    /// Globs on the whole name. The first match wins, and no match leads to the next group.
    rules: &'static [(&'static str, Option<Family>, Tokens)],
}

#[rustfmt::skip]
const GROUPS: &[Group] = &[
    Group { words: &["claude"], rules: &[
        ("claude-{2,v,instant}*",                                    Some(Claude), Assumed(V::Claude3)),
        ("claude-{3,4}-*",                                           Some(Claude), Own(V::Claude3)),
        ("claude-{opus,sonnet,haiku}-4{,-[0-6],-[0-6]-*,-20*}",      Some(Claude), Own(V::Claude3)),
        ("claude-opus-4-[78]{,-*}",                                  Some(Claude), Own(V::Claude47)),
        ("claude-{opus,sonnet,fable}-5{,-20*}",                      Some(Claude), Own(V::Claude47)),
        ("claude-*",                                                 Some(Claude), Assumed(V::Claude47)),
    ] },
    Group { words: &["gpt", "embedding", "-002", "computer-use", "codex", "-latest"], rules: &[
        ("gpt-oss*",                                                 Some(GptOss), Own(V::O200k)),
        ("text-embedding-{3-*,ada-002*}",                            Some(OpenAi), Own(V::Cl100k)),
        ("{gpt-3.5*,gpt-4,gpt-4-*,babbage-002,davinci-002}",         Some(OpenAi), Own(V::Cl100k)),
        ("{gpt-4o*,gpt-4.[15]{,-*},gpt-audio*,chatgpt-4o*}",         Some(OpenAi), Own(V::O200k)),
        ("{gpt-5{,.[1-6]}{,-*},computer-use-preview*,codex-mini*}",  Some(OpenAi), Own(V::O200k)),
        ("gpt-{2,j,neo,sw3}*",                                       None,         Unknown),
        ("{gpt-*,chatgpt-*,chat-latest,daybreak-*}",                 Some(OpenAi), Assumed(V::O200k)),
    ] },
    // A distill has DeepSeek's chat format and the vocabulary of the model that was taught. Ollama
    // names the distills by size alone, and has moved the default and `8b` from Llama to Qwen.
    Group { words: &["deepseek"], rules: &[
        ("deepseek-r1-{*llama*,70b*}",                               Some(DeepSeek), Own(V::Llama3)),
        ("deepseek-r1-{*qwen*,1.5b*,7b*,14b*,32b*}",                 Some(DeepSeek), Own(V::Qwen)),
        ("deepseek-r1-8b*",                                          Some(DeepSeek), Assumed(V::Qwen)),
        ("deepseek-{v2*,coder*,llm*,vl*,math*,moe*}",                Some(DeepSeek), Unknown),
        ("deepseek-{v3*,v4*,r1*,chat*,reasoner}",                    Some(DeepSeek), Own(V::DeepSeek)),
        ("deepseek-*",                                               Some(DeepSeek), Assumed(V::DeepSeek)),
    ] },
    Group { words: &["gem", "learnlm", "nano-banana"], rules: &[
        ("gemini-{1.5,2.[05],3,3.[1-6]}-*",                          Some(Gemini), Own(V::Gemma)),
        ("{gemini-*,learnlm-*,nano-banana*}",                        Some(Gemini), Assumed(V::Gemma)),
        ("{gemma{,-}{3,3n,4}{,-*},embeddinggemma*}",                 Some(Gemini), Own(V::Gemma)),
        ("{,code,med,shield}gemma*",                                 Some(Gemini), Assumed(V::Gemma)),
    ] },
    Group { words: &["stral", "xtral"], rules: &[
        ("{,open-}{mixtral,mistral-7b,codestral-mamba}*",            Some(Mistral), Unknown),
        ("mistral{,-embed*,-tiny*,-instruct*,-v0*,-small-22b*}",     Some(Mistral), Unknown),
        ("{mistral,codestral}-*{2312,2402,2405,2409}*",              Some(Mistral), Unknown),
        ("{mistral-large-*{2407,2411,123b},pixtral-large,codestral-22b}*", Some(Mistral), Unknown),
        ("{,open-}mistral-nemo{,-*}",                                Some(Mistral), Own(V::Tekken)),
        ("{mistral,ministral,magistral,codestral,devstral,pixtral,voxtral}-*{24,25,26}[01][0-9]*",
                                                                     Some(Mistral), Own(V::Tekken)),
        ("{mistral-{small,medium,large}{,-}3*,ministral-3*,pixtral-12b*}", Some(Mistral), Own(V::Tekken)),
        ("{,labs-}{mistral,ministral,magistral,codestral,devstral,pixtral,voxtral,leanstral}*",
                                                                     Some(Mistral), Assumed(V::Tekken)),
    ] },
    // Other people's fine-tunes keep the vocabulary, but may add to it and change the chat format.
    Group { words: &["llama"], rules: &[
        ("llama{,-}3*{nemotron,groq,dolphin}*",                      Some(Llama), Assumed(V::Llama3)),
        ("{llama{,-}3{,[.-]*},llama-guard{,-}3*}",                   Some(Llama), Own(V::Llama3)),
        ("*llama{,-,-v}3{,[.p-]*}",                                  Some(Llama), Assumed(V::Llama3)),
        ("{llama{,-}[0-9]*,llama-guard*,codellama*}",                Some(Llama), Unknown),
    ] },
    Group { words: &["qwen", "qwq"], rules: &[
        ("{qwen{,-}{1.5,2,2.5,3}{,-*},qwen2.5vl*,qwq*}",             Some(Qwen), Own(V::Qwen)),
        ("qwen{,-}{3.[5-9],[4-9]}*",                                 Some(Qwen), Unknown),
        ("*qwen*",                                                   Some(Qwen), Assumed(V::Qwen)),
    ] },
    Group { words: &["grok"], rules: &[
        ("grok*",                                                    Some(Grok), Unknown),
    ] },
    Group { words: &["o"], rules: &[
        ("o[134]{,-*}",                                              Some(OpenAi), Own(V::O200k)),
        ("o[0-9]{,-*}",                                              Some(OpenAi), Assumed(V::O200k)),
    ] },
];

/// How the model `id` of `host` is counted, as far as its name tells.
pub fn counting_of(host: Host, id: &str) -> Counting {
    let base = base_name(host, id);
    // Ollama's default for this name is the 8b distill.
    let name = if host == Host::Ollama && base == "deepseek-r1" { "deepseek-r1-8b" } else { &base };
    let groups = GROUPS.iter().filter(|group| group.words.iter().any(|word| name.contains(word)));
    let rule = groups.flat_map(|group| group.rules).find(|(glob, ..)| glob_match(glob, name));
    let Some(&(_, family @ Some(_), tokens)) = rule else {
        return Counting::default();
    };
    let (vocabulary, assumed) = match tokens {
        Own(vocabulary) => (Some(vocabulary), false),
        Assumed(vocabulary) => (Some(vocabulary), true),
        Unknown => (None, false),
    };
    Counting { family, vocabulary, assumed, base: Some(base), ..Counting::default() }
}
