//! Image files as people save them.

use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, GrayImage, ImageEncoder, Rgba, RgbaImage};

use crate::support::{says, scratch, screenshot, tapsight, text};

#[test]
fn every_usual_format_and_size_reads_the_same() {
    let home = image::open(screenshot("home")).unwrap();
    let ink_only = RgbaImage::from_fn(1080, 2400, |x, y| Rgba([0, 0, 0, 255 - home.as_rgb8().unwrap()[(x, y)][1]]));
    let mut tablet = DynamicImage::new_rgb8(2560, 1600);
    tablet.invert();
    image::imageops::replace(
        &mut tablet,
        &image::open(screenshot("landscape")).unwrap().resize(1800, 1800, FilterType::Triangle),
        300,
        0,
    );
    let pictures = [
        ("plain.webp", home.clone()),
        ("UPPER CASE.JPG", home.clone()),
        ("grey.png", home.grayscale()),
        ("deep.png", home.to_rgb16().into()),
        ("alpha.png", ink_only.into()),
        ("narrow.png", home.resize(320, 9999, FilterType::Triangle)),
        ("turned.png", image::open(screenshot("landscape")).unwrap()),
        ("tablet.png", tablet),
    ];
    for (name, picture) in pictures {
        picture.save(scratch(name)).unwrap();
        let screen = tapsight(&["see", "--json", text(&scratch(name))]).screen();
        assert!(
            screen.width == picture.width() && says(&screen, "Orders") && says(&screen, "A long list"),
            "{name}: {:#?}",
            screen.texts
        );
    }
}

#[test]
fn an_exif_rotation_is_obeyed_whatever_the_file_is_called() {
    let path = scratch("really a jpeg.png");
    let mut encoder = JpegEncoder::new(std::fs::File::create(&path).unwrap());
    encoder.set_exif_metadata(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec()).unwrap();
    image::open(screenshot("home")).unwrap().rotate270().write_with_encoder(encoder).unwrap();
    let screen = tapsight(&["see", "--json", text(&path)]).screen();
    assert!(screen.width == 1080 && says(&screen, "Orders"));
}

#[test]
fn odd_shapes_give_an_answer_with_either_detector() {
    for (width, height) in [(1, 1), (3, 5000), (5000, 2), (40, 40)] {
        let path = scratch(&format!("{width}x{height}.png"));
        GrayImage::from_fn(width, height, |x, y| [(100 + (x * 31 + y * 17) % 150) as u8].into()).save(&path).unwrap();
        for detector in ["onnx", "heuristic"] {
            assert_eq!(tapsight(&["see", "--json", "--detector", detector, text(&path)]).screen().width, width);
        }
    }
}

#[test]
fn a_bad_file_gets_one_clear_message() {
    let whole = std::fs::read(screenshot("home")).unwrap();
    std::fs::write(scratch("cut.png"), &whole[..whole.len() / 2]).unwrap();
    std::fs::write(scratch("notes.png"), "a shopping list").unwrap();
    std::fs::write(scratch("empty.png"), "").unwrap();
    GrayImage::new(8000, 6300).save(scratch("huge.png")).unwrap();
    GrayImage::new(540, 1200).save(scratch("black.png")).unwrap();
    for (name, message) in [
        ("cut.png", "truncated or damaged"),
        ("notes.png", "not a PNG, JPEG or WebP"),
        ("empty.png", "not a PNG, JPEG or WebP"),
        ("huge.png", "over the limit of 50 megapixels"),
        ("black.png", "FLAG_SECURE"),
        ("absent.png", "check the path"),
    ] {
        assert!(tapsight(&["see", text(&scratch(name))]).fails(2, message).stderr.contains(name));
    }
}

#[test]
fn a_bad_file_among_good_ones_keeps_its_line() {
    let ran =
        tapsight(&["see", "--json", &screenshot("home"), "absent.png", &screenshot("game")]).fails(2, "absent.png");
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert!(lines.len() == 3 && lines[0].contains("Orders") && lines[1] == "null" && lines[2].contains("COLLECT"));
}
