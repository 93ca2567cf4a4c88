//! Counting the positions at each distance from the goal, on states packed into a few words.

use search_core::internal::BudgetHooks;
use search_core::{Error, Limits, Problem, Space, Successors};

use super::perm;
use super::stickers::Stickers;

pub(super) fn sizes<'a>(
    stickers: &'a Stickers,
    limits: &Limits,
) -> Box<dyn Iterator<Item = Result<u64, Error>> + 'a> {
    let fields = fields(stickers);
    let limits = limits.clone();
    match fields.last().map_or(0, |field| field.word) + 1 {
        1 => Box::new(Packing::<1>::new(stickers, fields).sizes(limits)),
        2 => Box::new(Packing::<2>::new(stickers, fields).sizes(limits)),
        3..=6 => Box::new(Packing::<6>::new(stickers, fields).sizes(limits)),
        7..=32 => Box::new(Packing::<32>::new(stickers, fields).sizes(limits)),
        // A field has at most 12 bits, so a word holds five.
        _ => Box::new(Packing::<205>::new(stickers, fields).sizes(limits)),
    }
}

/// Where a state has the colour that lies on one piece's first sticker.
#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
    /// The least colour of the piece's orbit, which is stored as 0.
    first_colour: u16,
}

fn fields(stickers: &Stickers) -> Vec<Field> {
    let mut fields = Vec::new();
    let mut word = 0;
    let mut shift = 0;
    for &orbit in &stickers.orbit_of {
        let in_orbit =
            (0..stickers.len()).filter(|&sticker| stickers.orbit_of_sticker(sticker) == orbit);
        let colours = in_orbit.map(|sticker| stickers.colours[sticker]);
        let first_colour = colours.clone().min().unwrap_or(0);
        let bits = u16::BITS - (colours.max().unwrap_or(0) - first_colour).leading_zeros();
        if shift + bits > u64::BITS {
            word += 1;
            shift = 0;
        }
        fields.push(Field { word, shift, mask: (1 << bits) - 1, first_colour });
        shift += bits;
    }
    fields
}

/// The puzzle as a space over `W` words.
struct Packing<'a, const W: usize> {
    stickers: &'a Stickers,
    fields: Vec<Field>,
    /// For each colour, the one on the next sticker of its piece.
    next_colours: Vec<u16>,
    /// For each move, the fields that it changes.
    changes: Vec<Vec<Change>>,
}

struct Change {
    from: Field,
    to: Field,
    /// The field is read from the sticker that has this orientation.
    twist: u8,
}

impl<'a, const W: usize> Packing<'a, W> {
    fn new(stickers: &'a Stickers, fields: Vec<Field>) -> Self {
        let mut next_colours = vec![0; stickers.len()];
        for (sticker, &colour) in (0..).zip(&stickers.colours) {
            next_colours[usize::from(colour)] =
                stickers.colours[usize::from(stickers.twisted(sticker, 1))];
        }
        let changes_of = |step: &perm::Perm| {
            let sources = perm::inverse(step).into_iter().map(usize::from).enumerate();
            let changed = sources.take(stickers.pieces()).filter(|(piece, source)| piece != source);
            let change = |(piece, source): (usize, usize)| Change {
                from: fields[usize::from(stickers.piece_of[source])],
                to: fields[piece],
                twist: stickers.twist_of[source],
            };
            changed.map(change).collect()
        };
        let changes = stickers.moves.iter().map(changes_of).collect();
        Self { stickers, fields, next_colours, changes }
    }

    fn sizes(self, limits: Limits) -> impl Iterator<Item = Result<u64, Error>> + 'a {
        let mut goal = [0; W];
        for (field, &colour) in self.fields.iter().zip(&self.stickers.colours) {
            goal[field.word] |= u64::from(colour - field.first_colour) << field.shift;
        }
        let clock = limits.start();
        let mut nodes_left = clock.nodes_left();
        let mut last_size = 0;
        let mut search = Some(Problem::new(self, goal).bfs());
        std::iter::from_fn(move || {
            let limits = limits.clone().time(clock.time_left()).nodes(nodes_left);
            let size = search.as_mut()?.next_layer(&limits).map(|layer| layer.len() as u64);
            nodes_left = nodes_left.saturating_sub(last_size);
            last_size = *size.as_ref().unwrap_or(&0);
            if last_size == 0 {
                search = None;
            }
            Some(size).filter(|size| !matches!(size, Ok(0)))
        })
    }
}

impl<const W: usize> Space for Packing<'_, W> {
    type State = [u64; W];
    type Action = ();
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, state: &[u64; W], next: &mut impl Successors<Self>) {
        for changes in &self.changes {
            let mut moved = *state;
            for &Change { from, to, twist } in changes {
                let mut colour =
                    from.first_colour + ((state[from.word % W] >> from.shift) & from.mask) as u16;
                for _ in 0..twist {
                    colour = self.next_colours[usize::from(colour)];
                }
                let word = &mut moved[to.word % W];
                *word = *word & !(to.mask << to.shift)
                    | u64::from(colour - to.first_colour) << to.shift;
            }
            next.push((), moved, 1);
        }
    }

    fn has_equal_costs(&self) -> bool {
        true
    }
}
