//! The package's name in an APK's binary manifest: a chunk of strings, then a chunk for each tag.

const STRING_POOL: usize = 0x0001;
const START_TAG: usize = 0x0102;
const UTF8_FLAG: usize = 1 << 8;

fn number(bytes: &[u8], at: usize, width: usize) -> Option<usize> {
    Some(bytes.get(at..at.checked_add(width)?)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

/// Only short strings are read, which is all that a name needs.
fn string(pool: &[u8], index: usize) -> Option<String> {
    let offset = number(pool, number(pool, 2, 2)?.checked_add(index.checked_mul(4)?)?, 4)?;
    let text = pool.get(number(pool, 20, 4)?.checked_add(offset)?..)?;
    if number(pool, 16, 4)? & UTF8_FLAG != 0 {
        // Its length in characters, then in bytes, each in two bytes from 128 on.
        let width = 1 + number(text, 0, 1)? / 128;
        let length = number(text, 2 * width - 1, 1)?;
        return String::from_utf8(text.get(2 * width..2 * width + length)?.into()).ok();
    }
    let units = (0..number(text, 0, 2)?).map(|at| number(text, 2 + 2 * at, 2).map(|unit| unit as u16));
    String::from_utf16(&units.collect::<Option<Vec<_>>>()?).ok()
}

pub(crate) fn package(manifest: &[u8]) -> Option<String> {
    let (mut rest, mut pool) = (manifest.get(8..)?, &[][..]);
    loop {
        let (chunk, after) = rest.split_at_checked(number(rest, 4, 4).filter(|size| *size >= 8)?)?;
        match number(chunk, 0, 2)? {
            STRING_POOL => pool = chunk,
            START_TAG => {
                let (start, size, count) = (number(chunk, 24, 2)?, number(chunk, 26, 2)?, number(chunk, 28, 2)?);
                let mut attributes = (0..count).map_while(|at| chunk.get(16 + start + at * size..));
                let is_package = |attribute: &&[u8]| {
                    number(attribute, 4, 4).and_then(|name| string(pool, name)).is_some_and(|name| name == "package")
                };
                return string(pool, number(attributes.find(is_package)?, 8, 4)?);
            }
            _ => {}
        }
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn manifest(name: &str, is_utf8: bool) -> Vec<u8> {
        let words =
            |numbers: &[usize]| numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect::<Vec<_>>();
        let encoded = |text: &str| match is_utf8 {
            true => [&[text.len() as u8; 2], text.as_bytes(), &[0]].concat(),
            false => [text.len() as u16]
                .into_iter()
                .chain(text.encode_utf16())
                .chain([0])
                .flat_map(u16::to_le_bytes)
                .collect(),
        };
        let (key, value) = (encoded("package"), encoded(name));
        let pool = words(&[
            28 << 16 | STRING_POOL,
            36 + key.len() + value.len(),
            2,
            0,
            usize::from(is_utf8) << 8,
            36,
            0,
            0,
            key.len(),
        ]);
        let tag = words(&[16 << 16 | START_TAG, 56, 1, 0, 0, 0, 20 << 16 | 20, 1, 0, 0, 0, 1, 0, 1]);
        [words(&[8 << 16 | 3, 0]), pool, key, value, tag].concat()
    }

    proptest! {
        #[test]
        fn the_name_is_read_in_either_encoding(name in "[a-z.]{1,60}", is_utf8: bool) {
            prop_assert_eq!(package(&manifest(&name, is_utf8)), Some(name));
        }

        #[test]
        fn a_damaged_manifest_gives_no_longer_a_name_than_it_holds(damage in prop::collection::vec((0..150_usize, any::<u8>()), 1..6)) {
            let mut bytes = manifest("org.example.notes", false);
            damage.into_iter().for_each(|(at, byte)| bytes[at] = byte);
            prop_assert!(package(&bytes).is_none_or(|name| name.chars().count() < bytes.len()));
        }
    }
}
