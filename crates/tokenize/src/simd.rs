//! Vector instructions, chosen at run time. This is the crate's only `unsafe` code.

/// The operations that the compiler does not find unaided.
pub(crate) trait Simd: Copy {
    /// A bit for each byte of `block` that lies in `low..=high`, which must be ASCII.
    fn within(self, block: &[u8; 64], low: u8, high: u8) -> u64;

    /// Runs `stage` as a function of its own with these instructions, so that its loop has the
    /// registers to itself. It must be marked `#[inline(always)]`.
    fn apart<T>(self, stage: impl FnOnce() -> T) -> T;

    /// Hints that `value` will soon be read.
    #[inline(always)]
    fn prefetch<T>(self, _value: &T) {}
}

/// Work that is compiled once for each set of instructions. All that `run` calls on its hot path
/// must be inlined into it, or it is compiled for the portable set only.
pub(crate) trait Kernel {
    type Output;

    fn run(self, simd: impl Simd) -> Self::Output;
}

/// Runs `kernel` with the best instructions that this processor has.
pub(crate) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(test)]
    if tests::PORTABLE.get() {
        return kernel.run(Portable);
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = x86::Avx2::detect() {
        return avx2.apart(
            #[inline(always)]
            || kernel.run(avx2),
        );
    }
    kernel.run(Portable)
}

/// Eight bytes at a time in ordinary registers.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Simd for Portable {
    #[inline(never)]
    fn apart<T>(self, stage: impl FnOnce() -> T) -> T {
        stage()
    }

    #[inline(always)]
    fn within(self, block: &[u8; 64], low: u8, high: u8) -> u64 {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        const TOPS: u64 = ONES << 7;
        /// Multiplying by this gathers the top bit of each byte in the highest byte.
        const GATHER: u64 = 0x0002_0408_1020_4081;
        block.as_chunks().0.iter().rfold(0, |mask, &word| {
            let word = u64::from_le_bytes(word);
            let from_low = (word & !TOPS) + ONES * u64::from(0x80 - low);
            let past_high = (word & !TOPS) + ONES * u64::from(0x7F - high);
            mask << 8 | (from_low & !past_high & !word & TOPS).wrapping_mul(GATHER) >> 56
        })
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use std::arch::x86_64::{
        __m256i, _MM_HINT_T0, _mm_prefetch, _mm256_add_epi8, _mm256_cmpgt_epi8,
        _mm256_movemask_epi8, _mm256_set1_epi8,
    };

    use super::Simd;

    /// Proof that the processor has AVX2 and the bit instructions of the same generation.
    #[derive(Clone, Copy)]
    pub(super) struct Avx2(());

    impl Avx2 {
        pub(super) fn detect() -> Option<Self> {
            let present = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt");
            present.then_some(Self(()))
        }
    }

    impl Simd for Avx2 {
        // This function lacks the features, so `enabled` cannot be inlined into it either.
        #[inline(never)]
        fn apart<T>(self, stage: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn enabled<T>(stage: impl FnOnce() -> T) -> T {
                stage()
            }
            // SAFETY: only `detect` makes an `Avx2`, after it has seen each of these features.
            unsafe { enabled(stage) }
        }

        #[inline(always)]
        fn prefetch<T>(self, value: &T) {
            // SAFETY: a prefetch cannot fault, and every x86-64 processor has the instruction.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
        }

        #[inline(always)]
        fn within(self, block: &[u8; 64], low: u8, high: u8) -> u64 {
            let [first, second]: [__m256i; 2] = bytemuck::cast(*block);
            // SAFETY: these touch no memory and need only AVX2, of which `self` is proof.
            unsafe {
                // Moving `low` to the least signed byte lets one comparison test both ends.
                let shift = _mm256_set1_epi8(0x80_u8.wrapping_sub(low) as i8);
                let end = _mm256_set1_epi8((0x80 + (high - low)) as i8);
                let first = _mm256_cmpgt_epi8(_mm256_add_epi8(first, shift), end);
                let second = _mm256_cmpgt_epi8(_mm256_add_epi8(second, shift), end);
                !(u64::from(_mm256_movemask_epi8(first) as u32)
                    | u64::from(_mm256_movemask_epi8(second) as u32) << 32)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{cell::Cell, collections::HashMap};

    use willfit_core::Vocabulary;

    thread_local!(pub(super) static PORTABLE: Cell<bool> = const { Cell::new(false) });

    #[test]
    fn the_portable_path_counts_as_the_references_do() {
        PORTABLE.set(true);
        let claude = include_str!("../tests/tokenize/claude/markers.jsonl").lines();
        for line in include_str!("../tests/tokenize/awkward.jsonl").lines().chain(claude) {
            let (counts, text): (HashMap<Vocabulary, u64>, String) =
                serde_json::from_str(line).unwrap();
            for (vocabulary, expected) in counts {
                if let Some(tokenizer) = crate::builtin(vocabulary) {
                    assert_eq!(tokenizer.count(&text), Ok(expected), "{vocabulary}: {text:?}");
                }
            }
        }
    }
}
