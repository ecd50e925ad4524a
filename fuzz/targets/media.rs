//! An image, a sound, a film or a PDF, inline in a request.

#![no_main]

use base64::{Engine, prelude::BASE64_STANDARD};
use libfuzzer_sys::fuzz_target;
use willfit::{
    Content, Media, MediaKind, MediaSource, Message, Request, Role, interface::read_content,
};
use willfit_fuzz::{allow_foreign_panics, count_soundly, models, pick};

fuzz_target!(init: allow_foreign_panics(), |input: &[u8]| {
    drop(read_content(input, input.len() as u64, None));
    let source = MediaSource::Inline(BASE64_STANDARD.encode(input).into());
    let media = Content::from(Media::new(*pick(MediaKind::ALL, input), source));
    let request = Request::builder().message(Message::new(Role::User, [media])).build();
    let name = *pick(&models(input), input);
    if let Some(count) = count_soundly(&request, name) {
        // Sizes come from headers, and no header makes a small file worth a thousand windows.
        assert!(count.tokens < 1 << 30, "{name}: {count:?}");
    }
});
