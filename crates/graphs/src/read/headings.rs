//! What the heading of a column, or the name of an attribute, says that it holds.
//!
//! Headings are compared in lower case, without punctuation, a unit in brackets or a type. Each
//! list here is a string of words that are separated by spaces.

/// No heading is looked at beyond this many characters.
const HEADING_CHARS: usize = 64;
/// The headings of an edge's ends are looked for in this many columns.
const SEARCHED_COLUMNS: usize = 128;

/// The kinds of column that can be the weight, in the order in which they are preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// The caller names it.
    Asked,
    Cost,
    Length,
    Time,
    /// Its meaning is unknown, but it is the only column beside the ends.
    Only,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Measure(Rank),
    /// A measure of the backward direction, such as `reverse_cost`.
    ReverseMeasure,
    Direction(DirectionKind),
    /// It numbers the rows.
    Index,
    /// Never a weight, even if it is a number.
    Label,
    Unknown,
}

/// What the heading of a column says about its values. Where a table has several such columns, the
/// first kind holds: tools write `Directed` by default, whatever a `oneway` column says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DirectionKind {
    ForwardOpen,
    BackwardOpen,
    OneWay,
    TwoWay,
    Named,
    Directed,
    /// It is about direction only if it has a word such as `Undirected`.
    Type,
    GmnsFlag,
    /// Such as `car_backward`, in no known vocabulary.
    Unknown,
}

/// Whole headings.
const HEADINGS: [(Role, &str); 13] = [
    (
        Role::Measure(Rank::Cost),
        "weight weights edgeweight w wt cost costs edgecost gewicht kosten poids coût peso costo coste",
    ),
    // These units measure much else in longer headings, such as `elevation_m` and `min_price`.
    (Role::Measure(Rank::Length), "m meter meters metres mi"),
    (Role::Measure(Rank::Time), "min sec ms traveltime freeflowtime fftt"),
    (
        Role::Index,
        "id index idx no nr row rowid fid gid oid objectid ogcfid suid edge edgeid link linkid \
         linkno arc arcid segment segmentid unnamed0",
    ),
    (
        Role::Label,
        "key osmid line route ref timeset ts unixts epoch datetime geometry geom highway \
         reversed color colour maxspeed kmh x y z x1 y1 x2 y2 from to directionid",
    ),
    (Role::Direction(DirectionKind::OneWay), "oneway isoneway"),
    (Role::Direction(DirectionKind::TwoWay), "twoway bothways isbidirectional symmetric"),
    (Role::Direction(DirectionKind::Directed), "directed isdirected"),
    (Role::Direction(DirectionKind::Named), "direction dir richtung"),
    (Role::Direction(DirectionKind::Type), "type edgetype"),
    (Role::Direction(DirectionKind::GmnsFlag), "dirflag"),
    (Role::Direction(DirectionKind::ForwardOpen), "forward"),
    (Role::Direction(DirectionKind::BackwardOpen), "backward reverse"),
];

/// Words within a heading that is not listed whole. The first entry that has one of them holds.
const WORDS: [(Role, &str); 8] = [
    (Role::Direction(DirectionKind::OneWay), "oneway"),
    (Role::Direction(DirectionKind::TwoWay), "twoway bidirectional bidir undirected reversible"),
    (Role::Direction(DirectionKind::Named), "direction directed"),
    (
        Role::Label,
        "id code label name note description sign type unit units zone timestamp date year created updated departure arrival start end \
         lat lon lng latitude longitude capacity lanes speed maxspeed kph mph per width height grade \
         slope bearing limit count flow volume",
    ),
    (
        Role::Measure(Rank::Length),
        "length leng len distance dist länge laenge entfernung distanz longueur distancia distanza",
    ),
    (Role::Measure(Rank::Time), "time duration dauer zeit durée temps tiempo"),
    (Role::Measure(Rank::Length), "km kms kilometers kilometres miles"),
    (Role::Measure(Rank::Time), "minutes minuten mins seconds secs hours latency"),
];

/// Words that mark a column as being about one direction.
const FORWARD_WORDS: &str = "forward fwd ab";
const BACKWARD_WORDS: &str = "backward backwards bwd reverse";
/// These mean the backward direction only beside a measure, as in `return_time`.
const WEAK_BACKWARD_WORDS: &str = "rev back return ba";

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Splits a heading into words in lower case, at punctuation and capitals.
fn words(heading: &str) -> Vec<String> {
    let heading = heading.split(['(', '[']).next().unwrap_or(heading);
    let name = match heading.split_once(':') {
        // Neo4j's import files have `cost:int` and `town:START_ID`.
        Some((name, suffix)) if lists("int long float double string boolean", suffix) => name,
        Some((_, suffix)) if suffix.ends_with("_ID") => suffix,
        _ => heading,
    };
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars().take(HEADING_CHARS) {
        if !letter.is_alphanumeric() || (follows_lower_case && letter.is_uppercase()) {
            spaced.push(' ');
        }
        if letter.is_alphanumeric() {
            spaced.extend(letter.to_lowercase());
        }
        follows_lower_case = letter.is_lowercase();
    }
    // Shapefiles cut a heading to ten letters.
    if lists("rcost reversecost reverseco", &spaced.replace(' ', "")) {
        spaced = "reverse cost".to_owned();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Returns a heading in the form in which headings are compared.
pub(super) fn simplify(heading: &str) -> String {
    words(heading).concat()
}

fn role_of_words(words: &[String]) -> Role {
    let whole = words.concat();
    // The `cost_s` of osm2pgrouting is in seconds, and no plural.
    let has_unit = words.last().is_some_and(|word| word == "s");
    let by_whole = HEADINGS.iter().find(|(_, list)| lists(list, &whole) && !has_unit);
    let by_word = || WORDS.iter().find(|(_, list)| words.iter().any(|word| lists(list, word)));
    by_whole.or_else(by_word).map_or(Role::Unknown, |&(role, _)| role)
}

/// Returns the words of a heading that are not about a direction.
fn undirected_words(heading: &str) -> Vec<String> {
    let lists_of_directions = [FORWARD_WORDS, BACKWARD_WORDS, WEAK_BACKWARD_WORDS];
    let mut words = words(heading);
    words.retain(|word| !lists_of_directions.iter().any(|list| lists(list, word)));
    words
}

fn has_word(heading: &str, list: &str) -> bool {
    words(heading).iter().any(|word| lists(list, word))
}

pub(super) fn role(heading: &str) -> Role {
    let rest = undirected_words(heading);
    if rest.is_empty() {
        return role_of_words(&words(heading));
    }
    let is_backward = has_word(heading, BACKWARD_WORDS);
    match role_of_words(&rest) {
        Role::Measure(_) if is_backward || has_word(heading, WEAK_BACKWARD_WORDS) => {
            Role::ReverseMeasure
        }
        Role::Unknown if is_backward => Role::Direction(DirectionKind::Unknown),
        role => role,
    }
}

/// Returns whether `reverse` is the backward direction of `forward`, as `reverse_cost` is of `cost`.
pub(super) fn is_reverse_of(reverse: &str, forward: &str) -> bool {
    let is_backward = |one| has_word(one, BACKWARD_WORDS) || has_word(one, WEAK_BACKWARD_WORDS);
    is_backward(reverse)
        && !is_backward(forward)
        && undirected_words(reverse) == undirected_words(forward)
}

/// Returns whether `heading` is the one that a caller asks for, if none is spelled exactly so.
pub(super) fn is_like(heading: &str, wanted: &str) -> bool {
    let simple = simplify(wanted);
    !simple.is_empty() && simple == simplify(heading)
}

/// Returns the column that a caller asks for by its heading, or by its number from 1. It is `None`
/// if several headings are equally like it.
pub(super) fn find(headings: &[String], wanted: &str) -> Option<usize> {
    let wanted = wanted.trim();
    if let Ok(number) = wanted.parse::<usize>() {
        let by_number = number.checked_sub(1).filter(|&column| column < headings.len());
        return by_number.or_else(|| headings.iter().position(|heading| heading == wanted));
    }
    let only = |matches: &dyn Fn(&str) -> bool| {
        let mut columns = (0..headings.len()).filter(|&column| matches(&headings[column]));
        columns.next().filter(|_| columns.next().is_none())
    };
    only(&|heading| heading == wanted).or_else(|| only(&|heading| is_like(heading, wanted)))
}

/// Returns what a refusal tells the user to call a column: its heading if that is simple to type and
/// finds it, and otherwise its number.
pub(super) fn selector(headings: &[String], column: usize) -> String {
    let heading = &headings[column];
    let is_simple = (1..=HEADING_CHARS).contains(&heading.len())
        && heading.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if is_simple && find(headings, heading) == Some(column) {
        heading.clone()
    } else {
        (column + 1).to_string()
    }
}

/// Two headings name an edge's ends if they are alike but for a word from each list of one entry,
/// at their front or back. Earlier entries are preferred.
const END_WORDS: [(&str, &str); 4] = [
    (
        "from source src origin orig init von sender origen",
        "to target tgt trg dst dest destination term nach sink receiver destino",
    ),
    (
        "start from source origin departure départ",
        "end to target dest destination ziel arrival arrivée",
    ),
    ("u tail", "v head"),
    ("o", "d"),
];
/// These pairs need a noun, as in `station1` or `a_node`. The first column is the tail.
const NUMBERING_WORDS: [(&str, &str); 3] = [("1", "2"), ("a", "b"), ("i", "j")];
const VERTEX_NOUNS: &str = "node vertex station stop city airport point junction zone place";
/// What is left of two headings that say something else about the ends, as `start_time` does.
const OTHER_NOUNS: &str = "time date day year at lat lon lng long latitude longitude x y z port \
                           elevation type cost weight length distance";

/// Returns what is left of two headings without `first` and `second`, if it is the same.
fn common_rest<'a>([a, b]: [&'a str; 2], first: &str, second: &str) -> Option<&'a str> {
    let behind = a.strip_prefix(first).filter(|&rest| b.strip_prefix(second) == Some(rest));
    behind.or(a.strip_suffix(first).filter(|&rest| b.strip_suffix(second) == Some(rest)))
}

/// Ranks what is left of the heading of an end: nothing, an id, a name, or an unknown word.
fn rank_of_rest(rest: &str) -> usize {
    let is_noun = |noun: &str| noun.is_empty() || lists(VERTEX_NOUNS, noun);
    match rest {
        "" => 0,
        _ if is_noun(rest.strip_suffix("id").unwrap_or(rest)) => 1,
        _ if rest.strip_suffix("name").is_some_and(is_noun) => 2,
        _ => 3,
    }
}

/// Returns how well two simplified headings name a tail and a head. Less is better.
fn rank_of_pair(both: [&str; 2], is_in_order: bool) -> Option<(usize, usize)> {
    for (entry, (tails, heads)) in END_WORDS.iter().enumerate() {
        let is_near = |word: &&str| both[0].starts_with(word) || both[0].ends_with(word);
        for tail in tails.split(' ').filter(is_near) {
            for rest in heads.split(' ').filter_map(|head| common_rest(both, tail, head)) {
                // A single letter with an unknown rest is a coincidence.
                if !lists(OTHER_NOUNS, rest) && (tail.len() > 1 || rank_of_rest(rest) < 3) {
                    return Some((rank_of_rest(rest), entry));
                }
            }
        }
    }
    let rest = NUMBERING_WORDS.iter().find_map(|(first, second)| {
        common_rest(both, first, second).or(common_rest([both[1], both[0]], first, second))
    })?;
    let rank = rank_of_rest(rest);
    (is_in_order && (1..3).contains(&rank)).then_some((rank, END_WORDS.len()))
}

/// Returns the columns of the tail and the head for the pairs that are best headed like ends.
pub(super) fn end_pairs<'a>(headings: impl Iterator<Item = &'a str>) -> Vec<[usize; 2]> {
    let headings = Vec::from_iter(headings.take(SEARCHED_COLUMNS).map(simplify));
    let mut pairs = Vec::new();
    // This spares a row of numbers the comparison of every pair.
    let named =
        (0..headings.len()).filter(|&column| headings[column].contains(char::is_alphabetic));
    let named = Vec::from_iter(named);
    for &tail in &named {
        for &head in named.iter().filter(|&&head| head != tail) {
            if let Some(rank) = rank_of_pair([&headings[tail], &headings[head]], tail < head) {
                pairs.push((rank, [tail, head]));
            }
        }
    }
    let best = pairs.iter().map(|&(rank, _)| rank).min();
    pairs.into_iter().filter(|&(rank, _)| Some(rank) == best).map(|(_, pair)| pair).collect()
}

/// Returns whether two headings of unknown ends suggest that the first column is the head.
pub(super) fn suggest_reversed_ends(first: &str, second: &str) -> bool {
    END_WORDS[..2].iter().any(|(tails, heads)| has_word(first, heads) || has_word(second, tails))
}

/// Returns whether a heading stands above a list of vertices.
pub(super) fn names_vertices(heading: &str) -> bool {
    const NOUNS: &str = "id name label node vertex vertices origin destination source target from to start end osmid \
                         station stop zone";
    let words = words(heading);
    let is_noun = |word: &str| {
        lists(NOUNS, word)
            || ["s", "id"]
                .iter()
                .any(|ending| word.strip_suffix(ending).is_some_and(|stem| lists(NOUNS, stem)))
    };
    !words.is_empty() && words.iter().map(String::as_str).all(is_noun)
}
