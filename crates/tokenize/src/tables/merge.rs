//! Byte-pair merging as it is defined, for any length and any source of rules.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Id, NONE};

/// A token, and the offset in the text at which it starts.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub(crate) start: usize,
    pub(crate) id: Id,
}

/// Working memory for [`Merger::merge`].
#[derive(Default)]
pub(crate) struct Merger {
    links: Vec<Link>,
    /// The priority, left part and result of each merge, some of them out of date.
    queue: BinaryHeap<Reverse<(u32, usize, Id)>>,
}

#[derive(Clone, Copy)]
struct Link {
    previous: usize,
    next: usize,
    /// What this part and the next merge into.
    merged: Id,
}

impl Merger {
    /// Merges the neighbours of lowest priority, leftmost first, until none merge. O(n log n).
    pub(crate) fn merge(
        &mut self,
        parts: &mut Vec<Part>,
        merged: impl Fn(Id, Id) -> Id,
        priority: impl Fn(Id) -> u32,
    ) {
        let offer = |merger: &mut Self, parts: &[Part], left: usize| {
            let Some(link) = merger.links.get_mut(left) else { return };
            link.merged = parts.get(link.next).map_or(NONE, |it| merged(parts[left].id, it.id));
            if link.merged != NONE {
                merger.queue.push(Reverse((priority(link.merged), left, link.merged)));
            }
        };
        let link = |at: usize| Link { previous: at.wrapping_sub(1), next: at + 1, merged: NONE };
        self.links.clear();
        self.links.extend((0..parts.len()).map(link));
        (0..parts.len()).for_each(|left| offer(self, parts, left));

        while let Some(Reverse((_, left, id))) = self.queue.pop() {
            let Link { previous, next: right, merged } = self.links[left];
            if merged != id {
                continue;
            }
            let next = self.links[right].next;
            (parts[left].id, self.links[left].next) = (id, next);
            (parts[right].id, self.links[right].merged) = (NONE, NONE);
            if let Some(link) = self.links.get_mut(next) {
                link.previous = left;
            }
            offer(self, parts, left);
            offer(self, parts, previous);
        }
        parts.retain(|part| part.id != NONE);
    }
}
