//! What the shades of a picture mean.

use std::io::BufRead;

use super::decode::{Picture, bad};
use crate::model::cell::Point;
use crate::read::error::Cause;
use crate::read::maze::{Maze, MazeBuilder};
use crate::read::signature::Binary;
use crate::read::terrain::{Key, Meaning, OPEN, Terrain, WALL};

// Shades out of 255.
const DARK_BELOW: u32 = 64;
const LIGHT_FROM: u32 = 245;
/// A pixel whose channels differ by more than this is a colour, and neither dark nor light.
const MAX_GREY_SPREAD: u8 = 64;
// The greys that the map server of ROS saves.
const ROS_UNEXPLORED: [u8; 3] = [205; 3];
const ROS_FREE: [u8; 3] = [254; 3];

/// With more doubtful shades than this, a suggested legend has a range of levels.
const MAX_SUGGESTED: usize = 8;

/// A pixel as it shows on white paper.
#[derive(Clone, Copy, PartialEq)]
struct Shade {
    /// Out of 255.
    rgb: [u8; 3],
    /// The luma by the weights of ITU-R BT.709, out of the picture's own white.
    level: u32,
    is_transparent: bool,
}

impl Shade {
    fn of(picture: &Picture, pixel: &[u8]) -> Result<Self, Cause> {
        let white = picture.white;
        let mut samples = [white; 4];
        for (sample, bytes) in samples.iter_mut().zip(pixel.chunks(picture.sample_bytes())) {
            *sample = bytes.iter().fold(0, |high, &byte| (high << 8) | u32::from(byte));
            if *sample > white {
                return Err(bad(format!("the sample {sample} is above the maximum of {white}")));
            }
        }
        let [first, second, ..] = samples;
        let [rgb @ .., alpha] =
            if picture.channels > 2 { samples } else { [first, first, first, second] };
        let [red, green, blue] = rgb.map(|value| white - (white - value) * alpha / white);
        Ok(Self {
            rgb: [red, green, blue].map(|value| ((value * 255 + white / 2) / white) as u8),
            level: (2126 * red + 7152 * green + 722 * blue + 5000) / 10_000,
            is_transparent: 2 * alpha < white,
        })
    }

    /// Returns its key in a legend.
    fn name(self) -> String {
        match self.rgb {
            _ if self.is_transparent => "transparent".to_owned(),
            [red, green, blue] if red == green && green == blue => self.level.to_string(),
            [red, green, blue] => format!("#{red:02x}{green:02x}{blue:02x}"),
        }
    }

    fn given_meaning(self, terrain: &Terrain) -> Option<Meaning> {
        let named = terrain.find(|key| match key {
            Key::Text(text) => self.is_transparent && text == "transparent",
            key => *key == Key::Colour(self.rgb),
        });
        named.or_else(|| terrain.meaning_of_number(self.level.into())).or(terrain.rest)
    }

    /// Returns the cost of a shade that is clearly dark or light, or is ROS's unexplored grey.
    fn usual_cost(self, white: u32) -> Option<f64> {
        let [red, green, blue] = self.rgb;
        let is_grey = red.max(green).max(blue) - red.min(green).min(blue) <= MAX_GREY_SPREAD;
        let luma = self.level * 255 / white;
        if self.rgb == ROS_UNEXPLORED || (is_grey && luma < DARK_BELOW) {
            Some(WALL)
        } else if is_grey && luma >= LIGHT_FROM {
            Some(OPEN)
        } else {
            None
        }
    }
}

/// Calls `visit` with each run of equal pixels in a row: its shade, first pixel and length.
fn for_each_run(
    picture: &Picture,
    mut visit: impl FnMut(Shade, Point, u32) -> Result<(), Cause>,
) -> Result<(), Cause> {
    let pixel_bytes = picture.channels * picture.sample_bytes();
    for (row, y) in picture.samples.chunks_exact(picture.width * pixel_bytes).zip(0..) {
        let mut pixels = row.chunks_exact(pixel_bytes).peekable();
        let mut x = 0;
        while let Some(pixel) = pixels.next() {
            let mut run = 1;
            while pixels.next_if(|next| next.iter().eq(pixel)).is_some() {
                run += 1;
            }
            visit(Shade::of(picture, pixel)?, Point { x, y }, run)?;
            x += run;
        }
    }
    Ok(())
}

/// Returns the shades that the legend does not give, darkest first and each with its first pixel,
/// and whether the legend gives any ground. It keeps only a few shades of each kind, which is
/// enough to decide.
fn unlisted_shades(
    picture: &Picture,
    terrain: &Terrain,
) -> Result<(Vec<(Shade, Point)>, bool), Cause> {
    let kind = |shade: Shade| (shade.usual_cost(picture.white), shade.is_transparent);
    let mut shades: Vec<(Shade, Point)> = Vec::new();
    let mut has_given_ground = false;
    for_each_run(picture, |shade, point, _| {
        if let Some(meaning) = shade.given_meaning(terrain) {
            has_given_ground |= matches!(meaning, Meaning::Ground(_));
        } else if shades.iter().all(|known| known.0 != shade)
            && shades.iter().filter(|known| kind(known.0) == kind(shade)).count() <= MAX_SUGGESTED
        {
            shades.push((shade, point));
        }
        Ok(())
    })?;
    shades.sort_by_key(|(shade, _)| shade.level);
    Ok((shades, has_given_ground))
}

/// Returns the darker of exactly two shades, or else checks that every shade is clear.
fn wall_shade(picture: &Picture, terrain: &Terrain) -> Result<Option<Shade>, Cause> {
    let white = picture.white;
    let (mut shades, has_given_ground) = unlisted_shades(picture, terrain)?;
    // White walls on a transparent ground would vanish on white paper.
    let is_opaque_light =
        |shade: Shade| !shade.is_transparent && shade.usual_cost(white) == Some(OPEN);
    let hides_walls = shades.iter().any(|&(shade, _)| is_opaque_light(shade));
    // ROS's grey as the lightest shade is either a grey floor, or a map with no free cell.
    let has_grey_floor =
        !has_given_ground && shades.last().is_some_and(|last| last.0.rgb == ROS_UNEXPLORED);
    let is_unclear = |shade: Shade| {
        (shade.is_transparent && hides_walls) || (shade.rgb == ROS_UNEXPLORED && has_grey_floor)
    };
    if let [(darker, _), (lighter, _)] = shades[..]
        && darker.level < lighter.level
        && !(has_given_ground || darker.rgb == ROS_FREE || is_unclear(lighter))
    {
        return Ok(Some(darker));
    }
    shades.retain(|&(shade, _)| is_unclear(shade) || shade.usual_cost(white).is_none());
    let Some(&(first, point)) = shades.first() else { return Ok(None) };
    let legend = |value: &str, walls_below: u32| {
        if shades.len() > MAX_SUGGESTED {
            return terrain
                .option([&format!("0..{}=wall", white * (walls_below - 1) / 255), "*=1"]);
        }
        terrain.option(shades.iter().map(|(shade, _)| format!("{}={value}", shade.name())))
    };
    let name = first.name();
    let question = format!("shades such as {name} at {point} could be wall, open, start or goal");
    let readings = [("as walls", legend("wall", LIGHT_FROM)), ("as open", legend("1", DARK_BELOW))];
    Err(Cause::unclear(&question, &readings))
}

pub(in crate::read) fn read(
    format: &Binary,
    source: impl BufRead,
    terrain: &Terrain,
) -> Result<Maze, Cause> {
    let is_png = matches!(format, Binary::Png);
    let picture = if is_png { Picture::from_png(source)? } else { Picture::from_pnm(source)? };
    let darker_of_two = wall_shade(&picture, terrain)?;
    let mut builder = MazeBuilder::default();
    for_each_run(&picture, |shade, point, run| {
        let is_wall = match darker_of_two {
            Some(darker) => shade == darker,
            None => shade.usual_cost(picture.white) == Some(WALL),
        };
        let usual = Meaning::Ground(if is_wall { WALL } else { OPEN });
        let meaning = shade.given_meaning(terrain).unwrap_or(usual);
        if point.x == 0 {
            builder.end_row()?;
        }
        (0..run).try_for_each(|_| builder.push(meaning))
    })?;
    builder.finish()
}
