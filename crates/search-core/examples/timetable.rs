//! The earliest arrival by train. A state is a station, and carries the time of arrival outside `Eq` and
//! `Hash`: to be early is never worse, so only the earliest arrival at each station is kept.

use std::hash::{Hash, Hasher};

use search_core::prelude::*;

/// The minutes that a change of trains takes.
const CHANGE: u32 = 5;

/// From, departure, to and arrival. Times are minutes after midnight.
type Train = (&'static str, u32, &'static str, u32);

const TRAINS: [Train; 7] = [
    ("Aix", 480, "Gap", 620),
    ("Aix", 490, "Marseille", 525),
    ("Marseille", 528, "Nice", 670),
    ("Marseille", 540, "Toulon", 585),
    ("Marseille", 600, "Nice", 755),
    ("Toulon", 595, "Nice", 700),
    ("Gap", 640, "Nice", 850),
];

#[derive(Clone, Copy, Debug)]
struct Stop {
    station: &'static str,
    time: u32,
}

impl PartialEq for Stop {
    fn eq(&self, other: &Self) -> bool {
        self.station == other.station
    }
}

impl Eq for Stop {}

impl Hash for Stop {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.station.hash(hasher);
    }
}

/// Returns the trains of the journey that arrives first, or `None` if there is none.
fn journey(from: Stop, to: &str) -> Result<Option<Vec<Train>>, search_core::Error> {
    // A move is a train. It costs the wait and the ride, so the cheapest path is the earliest.
    let timetable = from_fn(|&here: &Stop| {
        let can_catch = move |&(station, departure, ..): &Train| {
            station == here.station && departure >= here.time + CHANGE
        };
        let ride = move |train: Train| {
            let (_, _, station, time) = train;
            (train, Stop { station, time }, time - here.time)
        };
        TRAINS.into_iter().filter(can_catch).map(ride)
    });
    // No ride is shorter than the shortest into the destination, so that never overestimates.
    let last_rides = TRAINS.iter().filter(|train| train.2 == to).map(|train| train.3 - train.1);
    let shortest_ride = last_rides.min().unwrap_or(0);
    let estimate = |stop: &Stop| if stop.station == to { 0 } else { shortest_ride };

    let outcome = astar(timetable, from, estimate, |stop| stop.station == to)?;
    Ok(outcome.found().map(|solution| solution.actions().to_vec()))
}

fn main() -> Result<(), search_core::Error> {
    let clock = |minutes: u32| format!("{}:{:02}", minutes / 60, minutes % 60);
    let trains = journey(Stop { station: "Aix", time: 470 }, "Nice")?;
    for (from, departure, to, arrival) in trains.unwrap_or_default() {
        println!("{} {from} to {to} {}", clock(departure), clock(arrival));
    }
    Ok(())
}

#[test]
fn the_express_leaves_too_soon_to_change() {
    let trains = journey(Stop { station: "Aix", time: 470 }, "Nice").unwrap();
    assert_eq!(trains.unwrap(), [TRAINS[1], TRAINS[3], TRAINS[5]]);
    assert_eq!(journey(Stop { station: "Aix", time: 500 }, "Nice").unwrap(), None);
}
