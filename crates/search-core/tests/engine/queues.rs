//! The adaptive queue against a sorted set, while its ring wraps and widens.

use std::collections::BTreeSet;

use search_core::parts::{AdaptiveQueue, Queue};

#[test]
fn pops_come_in_order_of_f() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut queue = AdaptiveQueue::<u64>::default();
    for (floor, spread) in [(0, 3), (0, 100), (7, 5_000), (0, 200_000), (u64::MAX - 90_000, 40)] {
        queue.clear();
        let (mut model, mut least) = (BTreeSet::new(), floor);
        for node in 0..40_000 {
            // Now and then f falls, as under an inconsistent heuristic.
            let f = least.saturating_sub(rng.u64(..50) / 49 * 9).saturating_add(rng.u64(..spread));
            queue.push(f, 0, node);
            model.insert((f, node));
            while rng.u8(..5) < 2 || node == 39_999 {
                let Some((f, node)) = queue.pop() else { break };
                assert_eq!(model.first().map(|entry| entry.0), Some(f));
                assert!(model.remove(&(f, node)));
                least = f;
            }
        }
        assert!(model.is_empty());
    }
}

#[test]
fn a_huge_cost_sizes_no_array() {
    let mut queue = AdaptiveQueue::<u64>::default();
    (0..100).for_each(|node| queue.push(u64::from(node) << 40, 0, node));
    assert!(queue.bytes(0) < 10_000);
}
