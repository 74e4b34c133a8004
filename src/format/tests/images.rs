//! Images as boards.

use image::ExtendedColorType::{self, L8, L16, La8, Rgb8};
use image::ImageEncoder;
use image::codecs::{bmp::BmpEncoder, gif::GifEncoder, png::PngEncoder};

use super::*;

/// The cells of a 3x2 board, in which live cells are the minority.
const BOARD: [usize; 6] = [0, 1, 0, 1, 0, 0];

fn pixels(dead: &[u8], live: &[u8]) -> Vec<u8> {
    BOARD.map(|state| [dead, live][state]).concat()
}

fn png(dead: &[u8], live: &[u8], colour: ExtendedColorType) -> Vec<u8> {
    let mut file = Vec::new();
    PngEncoder::new(&mut file).write_image(&pixels(dead, live), 3, 2, colour).unwrap();
    file
}

/// The board in each format, with dark live cells.
pub(super) fn samples() -> Vec<Vec<u8>> {
    let (mut bmp, mut gif, rgb) = (Vec::new(), Vec::new(), pixels(&[250, 250, 0], &[200, 0, 0]));
    BmpEncoder::new(&mut bmp).encode(&rgb, 3, 2, Rgb8).unwrap();
    GifEncoder::new(&mut gif).encode(&rgb, 3, 2, Rgb8).unwrap();
    let netpbm: [&[u8]; 4] = [
        b"P1\n# a comment\n3 2\n0 1 0\n1 0 0\n",
        b"P4 3 2\n\x40\x80",
        b"P2\r\n3 2\r\n1\r\n1 0 1 0 1 1\r\n",
        b"P5 3 2 255\n\x01\x00\x01\x00\x01\x01",
    ];
    let others = [bmp, gif, png(&[255], &[0], L8), png(&[200, 200], &[9, 9], L16)];
    netpbm.map(Vec::from).into_iter().chain(others).collect()
}

#[test]
fn the_commoner_tone_is_dead_in_every_format() {
    let dark = samples().into_iter().map(|file| (file, ["dark", "light"]));
    for (file, tones) in dark.chain([(png(&[0], &[90], L8), ["light", "dark"])]) {
        let image = read(&file[..], None).unwrap();
        let inverted = image.inverted().unwrap();
        assert_eq!([picture(&image), picture(&inverted)], ["010/100", "101/011"], "{file:?}");
        assert_eq!(image.size, Some(Size::new(3, 2)));
        for (document, live) in [image, inverted].iter().zip(tones) {
            assert!(document.warnings[0].starts_with(&format!("{live} pixels are read as live")));
        }
    }
}

#[test]
fn a_transparent_pixel_is_always_dead() {
    for tone in [0, 255] {
        let drawing = read(&png(&[0, 0], &[tone, 255], La8)[..], None).unwrap();
        assert_eq!(
            [picture(&drawing), picture(&drawing.inverted().unwrap())],
            ["010/100", "000/000"]
        );
    }
}

#[test]
fn a_bad_image_is_refused_with_the_cause() {
    for (file, expected) in [
        (&b"P4 8193 8192\n"[..], "is 8193x8192, which exceeds the limit"),
        (b"GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\x01\0\x01\0\0", "exceeds the limit"),
        (b"P1 3 2\n0 1 0\n1", "cannot be decoded"),
        (&png(&[0], &[255], L8)[..40], "cannot be decoded"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
    ] {
        assert!(picture_of(file).contains(expected), "{expected}: {}", picture_of(file));
    }
    assert_eq!(picture_of(format!("P2 oscillators, 3 of them\n{RLE}")), "010/001/111");
}
