//! A text, split into chunks.

#![no_main]

use libfuzzer_sys::fuzz_target;
use willfit::{Error, SplitOptions};
use willfit_fuzz::{ENGINE, models, rng};

fuzz_target!(|input: &[u8]| {
    let (text, rng) = (&*String::from_utf8_lossy(input), &mut rng(input));
    let name = rng.choice(models(input)).unwrap();
    let to = rng.choice([1, 4, 12, 30, 100, u64::MAX]).unwrap();
    let overlap = if rng.bool() { rng.u64(..to) } else { 0 };
    let count = |text| ENGINE.count_text(text, name).unwrap();
    let options = SplitOptions::default().with_to(to).with_overlap(overlap);
    let (mut start, mut done) = (None, 0);
    for chunk in ENGINE.chunks(text, name, options).unwrap() {
        let chunk = match chunk {
            Ok(chunk) => chunk,
            Err(Error::TokenLimitReached(_)) => {
                let next = &text[done..text.ceil_char_boundary(done + 1)];
                return assert!(count(next).high > Some(to), "{name}: byte {done}");
            }
            Err(error) => panic!("{name}: {error}"),
        };
        assert_eq!(chunk.text, &text[chunk.start..chunk.end]);
        assert!(start < Some(chunk.start) && chunk.start <= done && done < chunk.end, "{chunk:?}");
        let (own, top) = (count(chunk.text), chunk.high.unwrap_or(chunk.tokens));
        assert_eq!((chunk.tokens, Some(top)), (own.tokens, own.high), "{name}: {chunk:?}");
        assert!(top <= to, "{name}: {chunk:?}");
        let repeated = &text[chunk.start..done];
        assert!(repeated.is_empty() || count(repeated).high <= Some(overlap), "{name}: {chunk:?}");
        (start, done) = (Some(chunk.start), chunk.end);
    }
    assert_eq!(done, text.len());
});
