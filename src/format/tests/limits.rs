//! Small files that stand for too much, and streams that never end.

use std::io::{self, Read};

use super::*;
use crate::world::{Bitmap, Clip, Layer};

fn refusal(input: impl Read) -> String {
    read(input, None).unwrap_err().to_string()
}

/// A gzip file of `head`, and then of about `mebibytes` of `filling`.
fn bomb(head: &str, filling: &str, mebibytes: usize) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(filling.repeat((1 << 20) / filling.len()).as_bytes()).unwrap();
    [gzipped(head), encoder.finish().unwrap().repeat(mebibytes)].concat()
}

#[test]
fn a_gzip_bomb_is_refused() {
    let comment = format!("#C {}\n", "-".repeat(99));
    for (head, filling, expected) in [
        ("", "\0", "not a text file"),
        ("x = 1, y = 1\n", comment.as_str(), "limit of 32 MiB and 200 times"),
        ("o!", " ", "limit of 32 MiB and 200 times"),
        ("x = 1, y = 1, rule = /2/256\n", "yO$", "limit of 128 MiB and 200 times"),
        // A declared size raises the limits only for cells that are built, and only if it fits.
        ("x = 20000, y = 20000\no\n", comment.as_str(), "limit of 32 MiB and 200 times"),
        ("x = 16777216, y = 16777216, rule = /2/256\n", "yO$", "limit of 128 MiB and 200 times"),
        ("[M2]\n", "#R B2-a/S12\n", "limit of 100 rule lines"),
        ("", "O", "limit of 16777216 cells per side"),
    ] {
        let message = refusal(&bomb(head, filling, 1000)[..]);
        assert!(message.contains(expected), "{filling:?}: {message}");
    }
}

#[test]
fn a_declared_pattern_is_read_however_well_it_compresses() {
    // The first passes the base limit on text, and the second the base limit on memory.
    let wide = bomb("x = 6000, y = 6090\n", &format!("{}$", "bo".repeat(3000)), 35);
    let tall = bomb("x = 1, y = 699050, rule = /2/256\n", "yO$", 2);
    for (compressed, size) in [(wide, Size::new(6000, 6090)), (tall, Size::new(1, 699_050))] {
        assert!(200 * compressed.len() < 32 << 20, "{size}: {}", compressed.len());
        let Body::Pattern(pattern) = read(&compressed[..], None).unwrap().body else { panic!() };
        assert_eq!(pattern.outline.size, size);
    }
}

#[test]
fn the_wordiest_rle_is_within_the_budget_of_its_cells() {
    // State 33 has two letters and is in one layer, so it needs the most text for each bit.
    let (size, rule) = (Size::new(640, 50), rule("/2/34"));
    let stripes = Bitmap::from_words(size, |_, _| 0x5555_5555);
    let clip = Clip::new(size, [(Layer::StateBit(5), stripes)]);
    let text = Selection::new(clip, rule, 0).into_text();
    assert!(text.contains("pI.pI."));
    assert!(text.len() as u64 <= budget::MAX_TEXT_PER_CELL_BYTE * size.area() / 8);
}

#[test]
fn a_gzip_file_that_is_cut_short_or_damaged_is_called_so() {
    let mut packed = gzipped(format!("{RLE}{}", "-".repeat(200_000)));
    assert_eq!(refusal(&packed[..packed.len() - 1]), "this gzip file is truncated");
    let checksum = packed.len() - 8;
    packed[checksum] ^= 1;
    assert!(refusal(&packed[..]).starts_with("this gzip file is damaged"));
}

#[test]
fn a_macrocell_is_measured_without_being_expanded() {
    let solid = |top: u32| {
        let nodes = (4..=top).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
        format!("[M2]\n{}\n{}", "********$".repeat(8), nodes.collect::<String>())
    };
    assert!(meaning(solid(60)).unwrap_err().starts_with("line 59: the population would reach"));
    assert!(meaning(solid(23)).unwrap_err().contains("the largest that fits"));
    assert!(meaning(solid(30)).unwrap_err().contains("any engine but hashlife"));
}

#[test]
fn an_endless_stream_of_something_else_is_refused() {
    for byte in [0, 0xff, b'y', b'9', b'o', b'.'] {
        assert_eq!(refusal(io::repeat(byte)).lines().count(), 1);
    }
}
