//! For `make train`: reads examples as lines of JSON, and writes the scorer's inputs into the folder that it is given.
//!
//! `counts` has each example's number of rows, `numbers` each row's role and features, and `texts` each row's seven
//! places in `vectors`. All are little-endian, of four bytes each.

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder")?);
    let open = |name| File::create(folder.join(name)).map(BufWriter::new);
    let (mut counts, mut numbers, mut texts, mut vectors) =
        (open("counts")?, open("numbers")?, open("texts")?, open("vectors")?);
    let bytes = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let mut places: HashMap<Vec<u8>, u32> = HashMap::new();
    for line in std::io::stdin().lines() {
        let inputs = tapsight_planner::training::inputs(&line?)?;
        counts.write_all(&u32::try_from(inputs.len())?.to_le_bytes())?;
        for input in inputs {
            numbers.write_all(&bytes(&[input.role, input.features].concat()))?;
            for vector in input.goal.iter().chain(&input.control).chain([&input.place]).map(|vector| bytes(vector)) {
                if !places.contains_key(&vector) {
                    vectors.write_all(&vector)?;
                    places.insert(vector.clone(), u32::try_from(places.len())?);
                }
                texts.write_all(&places[&vector].to_le_bytes())?;
            }
        }
    }
    Ok([counts, numbers, texts, vectors].iter_mut().try_for_each(Write::flush)?)
}
