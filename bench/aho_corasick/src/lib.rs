//! The aho-corasick crate behind a C interface, as a peer for match_host.cc.

use std::slice;

use aho_corasick::{packed, AhoCorasick, AhoCorasickKind, Match, Span};

pub enum Searcher {
    Automaton(AhoCorasick),
    Packed(packed::Searcher),
}

/// As `Digest` in match_host.cc.
#[repr(C)]
#[derive(Default)]
pub struct Digest {
    count: u64,
    sum: u64,
}

impl Digest {
    fn add(&mut self, found: Match) {
        self.count += 1;
        self.sum += (found.end() ^ found.pattern().as_usize()) as u64;
    }
}

/// `kind` is 0 for the DFA, 1 for the contiguous NFA and 2 for the packed searcher. Null if it refuses the words.
///
/// # Safety
/// `words` and `lengths` must describe `count` strings.
#[no_mangle]
pub unsafe extern "C" fn peer_compile(
    words: *const *const u8,
    lengths: *const usize,
    count: usize,
    kind: u32,
) -> Option<Box<Searcher>> {
    let words = (0..count).map(|i| slice::from_raw_parts(*words.add(i), *lengths.add(i)));
    let searcher = if kind == 2 {
        packed::Searcher::new(words).map(Searcher::Packed)
    } else {
        let kind = [AhoCorasickKind::DFA, AhoCorasickKind::ContiguousNFA][kind as usize];
        AhoCorasick::builder().kind(Some(kind)).build(words).ok().map(Searcher::Automaton)
    };
    searcher.map(Box::new)
}

/// The packed searcher finds one word at a position, which is all of them unless one is a prefix of another.
///
/// # Safety
/// `text` must hold `bytes` bytes.
#[no_mangle]
pub unsafe extern "C" fn peer_find_all(searcher: &Searcher, text: *const u8, bytes: usize) -> Digest {
    let text = slice::from_raw_parts(text, bytes);
    let mut digest = Digest::default();
    match searcher {
        Searcher::Automaton(automaton) => automaton.find_overlapping_iter(text).for_each(|found| digest.add(found)),
        Searcher::Packed(packed) => {
            let mut start = 0;
            while let Some(found) = packed.find_in(text, Span { start, end: bytes }) {
                digest.add(found);
                start = found.start() + 1;
            }
        }
    }
    digest
}

#[no_mangle]
pub extern "C" fn peer_free(_searcher: Box<Searcher>) {}
