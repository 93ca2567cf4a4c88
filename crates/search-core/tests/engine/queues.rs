//! The queues against a sorted set, while the adaptive one's ring wraps and widens.

use std::collections::BTreeSet;

use search_core::parts::{AdaptiveQueue, CalendarQueue, HeapQueue, Queue};

#[test]
fn pops_come_in_order_of_f() {
    const PUSHES: u32 = 40_000;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut queue = AdaptiveQueue::<u64>::default();
    for (floor, spread) in [(0, 3), (0, 100), (7, 5_000), (0, 200_000), (u64::MAX - 90_000, 40)] {
        queue.clear();
        let mut model = BTreeSet::new();
        let mut last_f: u64 = floor;
        for node in 1..=PUSHES {
            // Now and then f falls, as under an inconsistent heuristic.
            let fall = if rng.u8(..50) == 0 { 9 } else { 0 };
            let f = last_f.saturating_sub(fall).saturating_add(rng.u64(..spread));
            queue.push(f, rng.u64(..300), node);
            model.insert((f, node));
            while rng.u8(..5) < 2 || node == PUSHES {
                let Some((f, node)) = queue.pop() else { break };
                assert_eq!(model.first().map(|&(least, _)| least), Some(f));
                assert!(model.remove(&(f, node)));
                last_f = f;
            }
        }
        assert!(model.is_empty());
    }
}

#[test]
fn a_calendar_pops_as_a_heap_does_while_its_keys_speed_up_and_slow_down() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut calendar = CalendarQueue::<f64>::default();
    let mut heap = HeapQueue::<f64>::default();
    for push_percent in [51, 55, 90] {
        calendar.clear();
        heap.clear();
        let mut last_f: f64 = 0.0;
        let mut spread = 1.0;
        for node in 0..200_000 {
            if node % 20_000 == 0 {
                spread = [0.0, 1e-9, 1.0, 1e9][rng.usize(..4)];
            }
            // The end of each round drains the queues.
            if node < 120_000 && rng.u8(..100) < push_percent {
                let f = (last_f + spread * (rng.f64() - 0.01)).max(0.0);
                let h = f64::from(rng.u8(..3));
                let forecast = calendar.bytes(1);
                calendar.push(f, h, node);
                heap.push(f, h, node);
                assert!(calendar.bytes(0) <= forecast);
            } else {
                let max_f = if rng.bool() { last_f } else { f64::INFINITY };
                let popped = heap.pop_within(max_f);
                assert_eq!(calendar.pop_within(max_f), popped);
                last_f = popped.map_or(last_f, |(f, _)| f);
            }
        }
    }
}

/// Fills the f-layers 0 and 1 with nodes that are numbered as their estimates, and returns the
/// order in which layer 1 comes out.
fn second_layer(mut queue: impl Queue<u32>, first_layer: u32, estimates: &[u32]) -> Vec<u32> {
    for _ in 0..first_layer {
        queue.push(0, 0, 0);
    }
    for &h in estimates {
        queue.push(1, h, h);
    }
    let popped = std::iter::from_fn(|| queue.pop());
    popped.filter(|&(f, _)| f == 1).map(|(_, node)| node).collect()
}

#[test]
fn ties_go_to_the_least_estimate_after_a_large_layer() {
    let estimates = [5, 200, 0, 9, 5, 31, 2];
    let sorted = [0, 2, 5, 5, 9, 31, 200];
    assert_eq!(second_layer(HeapQueue::default(), 1, &estimates), sorted);
    assert_eq!(second_layer(AdaptiveQueue::default(), 100, &estimates), sorted);
    // After a thin layer, a bucket stays last in, first out.
    assert_eq!(second_layer(AdaptiveQueue::default(), 5, &estimates), [2, 31, 5, 9, 0, 200, 5]);
}

#[test]
fn a_huge_cost_sizes_no_array() {
    let mut queue = AdaptiveQueue::<u64>::default();
    for node in 0..100 {
        queue.push(u64::from(node) << 40, 0, node);
    }
    assert!(queue.bytes(0) < 10_000);
}
