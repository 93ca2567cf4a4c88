//! Aho-Corasick against a comparison at every position.

use proptest::collection::vec;
use proptest::prelude::*;
use search_core::AhoCorasick;

proptest! {
    #![proptest_config(crate::graph::seeded(500))]

    #[test]
    fn every_occurrence_is_reported(words in vec("[ab]{0,4}", 0..6), text in "[abc]{0,20}") {
        let mut longest_first: Vec<_> = words.iter().enumerate().collect();
        longest_first.sort_by_key(|(_, word)| std::cmp::Reverse(word.len()));
        let ending_at = |end| {
            let text = &text[..end];
            longest_first.iter().filter(move |(_, word)| text.ends_with(*word)).map(move |(i, word)| (*i, end - word.len()..end))
        };
        let automaton = AhoCorasick::new(words.iter().map(|word| word.bytes())).unwrap();
        prop_assert_eq!(Vec::from_iter(automaton.matches(text.bytes())), Vec::from_iter((0..=text.len()).flat_map(ending_at)));
    }
}
