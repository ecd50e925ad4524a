//! Spreads work over all cores.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// What `work` makes of each of `items`, in order.
pub(crate) fn in_parallel<I: Sync, T: Send>(items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    let slots: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
    each_index(items.len(), &|at| {
        *slots[at].lock().unwrap_or_else(PoisonError::into_inner) = Some(work(&items[at]));
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect()
}

/// Not generic, so that rayon's scheduler is compiled once and not for each command.
fn each_index(length: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..length).into_par_iter().for_each(work);
}
