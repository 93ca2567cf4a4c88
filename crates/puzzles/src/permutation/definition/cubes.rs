//! The built-in cubes, derived from their geometry.
//!
//! A place, and the piece that belongs there, is named by its faces. The order of the places and of their
//! faces is Michael Reid's, which `cubing.js` uses too, so its patterns fit these cubes. A piece has
//! orientation `t` if its `t`-th face shows on the first face of its place.

use super::Definition;
use super::error::Cause;
use super::notation::Notation;
use super::picture::{Picture, Sets};
use crate::permutation::arrangement::Arrangement;

const EDGES: &[&str] = &["UF", "UR", "UB", "UL", "DF", "DR", "DB", "DL", "FR", "FL", "BR", "BL"];
const CORNERS: &[&str] = &["UFR", "URB", "UBL", "ULF", "DRF", "DFL", "DLB", "DBR"];
const CENTRES: &[&str] = &["U", "L", "F", "R", "B", "D"];

/// The faces in the order in which their stickers are listed. With each go the faces that lie to its right
/// and below it as it is read.
const NET: [[char; 3]; 6] = [
    ['U', 'R', 'F'],
    ['R', 'B', 'D'],
    ['F', 'R', 'D'],
    ['D', 'R', 'B'],
    ['L', 'F', 'D'],
    ['B', 'L', 'D'],
];
const FACES: &str = "URFDLB";

#[derive(Clone, Debug)]
pub(super) struct Cube {
    side: usize,
    /// The faces of each place.
    places: Vec<&'static str>,
    /// The 24 rotations of the whole cube, of which the first is the identity.
    pub(super) rotations: Vec<Arrangement>,
}

/// `side` is 2 or 3.
pub(super) fn definition(side: usize) -> Result<Definition, Cause> {
    let all_sets = [("EDGES", EDGES), ("CORNERS", CORNERS), ("CENTERS", CENTRES)];
    let mut sets = Sets::default();
    let mut cube = Cube { side, places: Vec::new(), rotations: Vec::new() };
    for (name, places) in all_sets.into_iter().filter(|&(_, places)| side == 3 || places == CORNERS)
    {
        sets.add(name, places.len(), places[0].len())?;
        cube.places.extend(places);
    }

    let mut notation = Notation::default();
    for face in FACES.chars() {
        // The pocket cube has no centres, so turning a face is as good as turning the opposite one.
        notation.add(
            &face.to_string(),
            cube.turn(face, &[1]),
            side == 3 || "URF".contains(face),
        )?;
    }
    for (name, face) in [("x", 'R'), ("y", 'U'), ("z", 'F')] {
        notation.add(name, cube.turn(face, &[1, 0, -1]), false)?;
    }
    if side == 3 {
        for (name, face) in [("M", 'L'), ("E", 'D'), ("S", 'F')] {
            notation.add(name, cube.turn(face, &[0]), false)?;
        }
        for face in FACES.chars() {
            for name in [format!("{face}w"), face.to_lowercase().to_string()] {
                notation.add(&name, cube.turn(face, &[1, 0]), false)?;
            }
        }
    }

    let layout = &sets.layout;
    cube.rotations.push(Arrangement::identity(layout));
    let mut next = 0;
    while let Some(known) = cube.rotations.get(next).cloned() {
        for face in ['R', 'U'] {
            let rotation = known.then(&cube.turn(face, &[1, 0, -1]), layout);
            if !cube.rotations.contains(&rotation) {
                cube.rotations.push(rotation);
            }
        }
        next += 1;
    }
    let solved = Picture::identity(layout);
    let definition = Definition::new(format!("{side}x{side}x{side}"), sets, solved, notation)?;
    Ok(Definition { cube: Some(cube), ..definition })
}

fn normal(face: char) -> [i32; 3] {
    let sign = if "RUF".contains(face) { 1 } else { -1 };
    ["RL", "UD", "FB"].map(|axis| if axis.contains(face) { sign } else { 0 })
}

/// Returns 1 if a place is on `face`, -1 if it is on the opposite one, and 0 if it is in between.
fn height(place: &str, face: char) -> i32 {
    place
        .chars()
        .map(|own| (0..3).map(|axis| normal(own)[axis] * normal(face)[axis]).sum::<i32>())
        .sum()
}

/// Returns where a clockwise turn about `axis` takes `face`. That is their cross product.
fn turned(face: char, axis: char) -> char {
    let (a, b) = (normal(face), normal(axis));
    let cross =
        [0, 1, 2].map(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
    FACES.chars().find(|&other| normal(other) == cross).unwrap_or(face)
}

impl Cube {
    /// Returns the piece that shows these faces in this order, and its orientation.
    fn piece_showing(&self, shown: &str) -> Option<(u16, u8)> {
        (0..).zip(&self.places).find_map(|(piece, faces)| {
            let twist = (0..faces.len())
                .find(|&twist| [&faces[twist..], &faces[..twist]].concat() == shown)?;
            Some((piece, twist as u8))
        })
    }

    /// Returns a clockwise quarter turn about `axis` of the layers at these heights.
    fn turn(&self, axis: char, layers: &[i32]) -> Arrangement {
        let (pieces, twists) = self
            .places
            .iter()
            .map(|place| {
                let steps_back = if layers.contains(&height(place, axis)) { 3 } else { 0 };
                let came_from = |face| (0..steps_back).fold(face, |face, _| turned(face, axis));
                self.piece_showing(&String::from_iter(place.chars().map(came_from)))
                    .expect("a turn keeps the pieces whole")
            })
            .unzip();
        Arrangement { pieces, twists }
    }

    /// Returns the index of the sticker on one face of a place.
    fn sticker(&self, place: &str, face: char) -> usize {
        let number = FACES.find(face).expect("a place is named by faces");
        let [_, right, below] = NET[number];
        let along = |towards| (height(place, towards) + 1) as usize * (self.side - 1) / 2;
        (number * self.side + along(below)) * self.side + along(right)
    }

    pub(super) fn stickers(&self) -> usize {
        FACES.len() * self.side * self.side
    }

    fn sticker_name(&self, sticker: usize) -> String {
        let per_face = self.side * self.side;
        format!("{}{}", NET[sticker / per_face][0], sticker % per_face + 1)
    }

    /// Reads the letters of all stickers, face by face and row by row. They are those of the faces or, if
    /// the cube has centres to say which is which, any six others.
    pub(super) fn read_stickers(&self, letters: &[char]) -> Result<Arrangement, Cause> {
        let expected = self.stickers();
        if letters.len() != expected {
            return Err(Cause::StickerCount { found: letters.len(), expected });
        }
        let mut of_faces: Vec<_> = FACES.chars().collect();
        if self.side == 3 {
            let centres: Vec<_> =
                FACES.chars().map(|face| letters[self.sticker(&face.to_string(), face)]).collect();
            if centres.iter().filter(|centre| !of_faces.contains(centre)).count() > 1 {
                of_faces = centres;
            }
        }
        let face_on =
            |sticker: usize| match of_faces.iter().position(|&known| known == letters[sticker]) {
                Some(number) => Ok(NET[number][0]),
                None => Err(Cause::StickerLetter {
                    sticker: self.sticker_name(sticker),
                    letter: letters[sticker],
                    letters: of_faces.iter().collect(),
                }),
            };

        let stickers_of =
            |place: &'static str| place.chars().map(move |face| self.sticker(place, face));
        let names_of = |place| {
            Vec::from_iter(stickers_of(place).map(|sticker| self.sticker_name(sticker))).join(" ")
        };
        let mut result = Arrangement { pieces: Vec::new(), twists: Vec::new() };
        for &place in &self.places {
            let shown = stickers_of(place).map(face_on).collect::<Result<String, _>>()?;
            let letters = stickers_of(place).map(|sticker| letters[sticker]).collect();
            let Some((piece, twist)) = self.piece_showing(&shown) else {
                return Err(Cause::NoSuchPiece { stickers: names_of(place), letters });
            };
            if let Some(earlier) = result.pieces.iter().position(|&known| known == piece) {
                let earlier = names_of(self.places[earlier]);
                return Err(Cause::RepeatedPiece { stickers: names_of(place), letters, earlier });
            }
            result.pieces.push(piece);
            result.twists.push(twist);
        }
        Ok(result)
    }
}
