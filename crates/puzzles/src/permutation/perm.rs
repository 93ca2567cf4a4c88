//! Permutations as lists of images: `perm[point]` is where `point` goes.

use xxhash_rust::xxh3::xxh3_64;

pub(super) type Perm = Vec<u16>;

pub(super) fn identity(points: usize) -> Perm {
    (0..points as u16).collect()
}

/// Returns the permutation that is `first` and then `second`. `first` may be cut short.
pub(super) fn product(first: &[u16], second: &[u16]) -> Perm {
    first.iter().map(|&point| second[usize::from(point)]).collect()
}

pub(super) fn inverse(perm: &[u16]) -> Perm {
    let mut inverse = vec![0; perm.len()];
    for (point, &image) in (0..).zip(perm) {
        inverse[usize::from(image)] = point;
    }
    inverse
}

/// Returns `perm`, its square and so on, up to the identity, which is left out, or up to `limit` of them.
pub(super) fn powers(perm: &[u16], limit: usize) -> Vec<Perm> {
    let identity = identity(perm.len());
    let all = std::iter::successors(Some(perm.to_vec()), |last| Some(product(last, perm)));
    all.take_while(|power| *power != identity).take(limit).collect()
}

/// Returns, for each point, the least point of its orbit under `generators`.
pub(super) fn orbits<'a>(
    points: usize,
    generators: impl IntoIterator<Item = &'a Perm>,
) -> Vec<u16> {
    let mut blocks = identity(points);
    for generator in generators {
        join(&mut blocks, generator);
    }
    blocks
}

/// Merges the block of each point with that of `links[point]`. A block is named by its least point.
pub(super) fn join(blocks: &mut [u16], links: &[u16]) {
    let root = |blocks: &mut [u16], mut point: usize| {
        while usize::from(blocks[point]) != point {
            blocks[point] = blocks[usize::from(blocks[point])];
            point = blocks[point].into();
        }
        point
    };
    for (point, &link) in links.iter().enumerate() {
        let a = root(blocks, point);
        let b = root(blocks, link.into());
        blocks[a.max(b)] = a.min(b) as u16;
    }
    // A parent is never above its child, so one pass leads every point to its root.
    for point in 0..blocks.len() {
        blocks[point] = blocks[usize::from(blocks[point])];
    }
}

/// Returns a random word for a pair of numbers, the same on every machine.
pub(super) fn hash(a: u16, b: u16) -> u64 {
    xxh3_64(&(u32::from(a) << 16 | u32::from(b)).to_le_bytes())
}

/// Draws nearly uniform elements of a group that is known only by its generators.
///
/// This is product replacement with an accumulator: Leedham-Green and Murray, "Variants of product
/// replacement", Contemporary Mathematics 298, 2002.
pub(super) struct Shuffler {
    pool: Vec<Perm>,
    element: Perm,
    rng: fastrand::Rng,
}

impl Shuffler {
    pub(super) fn new(points: usize, generators: &[Perm], seed: u64) -> Self {
        const SPARE_ELEMENTS: usize = 10;
        const WARM_UP_PER_ELEMENT: usize = 30;

        let mut pool = generators.to_vec();
        pool.resize(generators.len() + SPARE_ELEMENTS, identity(points));
        let steps = WARM_UP_PER_ELEMENT * pool.len();
        let rng = fastrand::Rng::with_seed(seed);
        let mut shuffler = Self { pool, element: identity(points), rng };
        for _ in 0..steps {
            shuffler.draw();
        }
        shuffler
    }

    pub(super) fn draw(&mut self) -> &[u16] {
        let count = self.pool.len() as u32;
        let target = self.rng.u32(..count);
        let other = (target + self.rng.u32(1..count)) % count;
        let replaced = product(&self.pool[target as usize], &self.pool[other as usize]);
        self.element = product(&self.element, &replaced);
        self.pool[target as usize] = replaced;
        &self.element
    }
}
