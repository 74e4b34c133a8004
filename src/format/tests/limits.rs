//! Small files that stand for too much, and streams that never end.

use std::io::{self, Read};

use super::*;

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
        ("[M2]\n", "#R B2-a/S12\n", "limit of 100 times"),
        ("", "O", "limit of 16777216 cells a side"),
    ] {
        let message = refusal(&bomb(head, filling, 1000)[..]);
        assert!(message.contains(expected), "{filling:?}: {message}");
    }
}

#[test]
fn our_own_gzip_is_never_taken_for_a_bomb() {
    let mut packed = Vec::new();
    let spaces = io::repeat(b' ').take(34 << 20);
    gzip::write(&mut packed, |out| io::copy(&mut RLE.as_bytes().chain(spaces), out).map(drop))
        .unwrap();
    assert_eq!(meaning(packed), meaning(RLE));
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
    assert!(meaning(solid(60)).unwrap_err().starts_with("line 59: the pattern is larger"));
    assert!(meaning(solid(24)).unwrap_err().contains("the largest that fits"));
}

#[test]
fn an_endless_stream_of_something_else_is_refused() {
    for byte in [0, 0xff, b'y', b'9', b'o', b'.'] {
        assert_eq!(refusal(io::repeat(byte)).lines().count(), 1);
    }
}
