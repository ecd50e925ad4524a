//! The parts that can be clipped, and how far each one is.

use willfit_core::{Message, Part, Request, Role};

use super::shorten::{images, length, shortened};
use crate::trim::{exchanges::has_users_words, retention::unlisted, thinking::has_thinking};

/// The bytes of a result's head and tail that always stay.
const LEAST_KEPT: usize = 400;
/// A shorter result is not worth clipping.
const LARGE: usize = 2 * LEAST_KEPT;
/// About as many bytes of text take the tokens of one image.
const IMAGE_BYTES: usize = 4000;

/// A large tool result, a result with images, or an image from an earlier turn.
#[derive(Clone)]
pub(super) struct Clippable<'a> {
    /// The position of its message, and its own in that message.
    pub(super) message: usize,
    pub(super) position: usize,
    pub(super) whole: &'a Part,
    /// The first message with which the conversation may lose it.
    pub(super) old_from: usize,
    /// The bytes of its longest text.
    pub(super) length: usize,
    pub(super) images: usize,
    /// The bytes of text that it keeps; `None` while it is whole, with its images.
    pub(super) keep: Option<usize>,
}

impl<'a> Clippable<'a> {
    /// Those of `request`, oldest first. `pinned` numbers messages as the body's list does.
    pub(super) fn all(request: &'a Request, pinned: &[usize]) -> Vec<Self> {
        let mut is_pinned = vec![false; request.messages.len()];
        let unlisted = unlisted(request);
        for pin in pinned {
            is_pinned[unlisted..].get_mut(*pin).into_iter().for_each(|it| *it = true);
        }
        // An image of the user's is old once it has had a reply and the user has spoken again.
        let (mut all, mut next_words, mut next_turn) = (Vec::new(), None, None);
        for (at, message) in request.messages.iter().enumerate().rev() {
            if message.role == Role::Assistant {
                next_turn = next_words;
            } else if has_users_words(message) {
                next_words = Some(at);
            }
            // Taking out thinking would move the other parts of its message.
            if is_pinned[at]
                || message.role.is_system()
                || has_thinking(message) && message.role == Role::Assistant
            {
                continue;
            }
            for (position, whole) in message.parts.iter().enumerate().rev() {
                let (length, images) = (length(whole), images(whole));
                let is_bare_image = images == 1 && whole.with_nested().count() == 1;
                let old_from = if is_bare_image {
                    next_turn.filter(|_| message.role == Role::User)
                } else {
                    Some(at)
                };
                if let Some(old_from) = old_from.filter(|_| length > LARGE || images > 0) {
                    all.push(Self {
                        message: at,
                        position,
                        whole,
                        old_from,
                        length,
                        images,
                        keep: None,
                    });
                }
            }
        }
        all.reverse();
        all
    }

    /// The fewest bytes of text that it can keep.
    pub(super) fn least(&self) -> usize {
        if self.length > LARGE { LEAST_KEPT } else { self.length }
    }

    /// About how many bytes of text clipping it to `keep` is worth.
    pub(super) fn saving(&self, keep: Option<usize>) -> usize {
        keep.map_or(0, |keep| self.length.saturating_sub(keep) + self.images * IMAGE_BYTES)
    }

    /// Clips it to `keep` in `messages`, where it is as the last call left it.
    pub(super) fn set(&mut self, keep: Option<usize>, messages: &mut [Message]) {
        if std::mem::replace(&mut self.keep, keep) != keep {
            messages[self.message].parts[self.position] =
                keep.map_or_else(|| self.whole.clone(), |keep| shortened(self.whole, keep));
        }
    }

    pub(super) fn is_changed_in(&self, messages: &[Message]) -> bool {
        self.keep.is_some() && messages[self.message].parts[self.position] != *self.whole
    }
}
