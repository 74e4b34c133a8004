//! `.world` snapshots.

use super::*;

fn small_snapshot() -> Vec<u8> {
    written(Format::Snapshot, &mut world_of(LAYOUT.as_bytes(), WorldOptions::default()).unwrap())
}

#[test]
fn a_snapshot_cut_short_anywhere_is_called_truncated() {
    let whole = small_snapshot();
    for length in 1..whole.len() {
        assert_eq!(
            meaning(&whole[..length]),
            Err("this .world snapshot is truncated".to_owned()),
            "{length}"
        );
    }
}

#[test]
fn no_flipped_bit_in_a_snapshot_changes_the_world_unnoticed() {
    let whole = small_snapshot();
    for bit in 0..8 * whole.len() {
        let mut damaged = whole.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(meaning(&damaged).ok().is_none_or(|world| Ok(world) == meaning(&whole)), "{bit}");
    }
    let with_byte = |at: usize, value| {
        meaning([&whole[..at], &[value], &whole[at + 1..]].concat()).unwrap_err()
    };
    assert!(with_byte(8, 6).contains("newer cellscope"));
    assert!(
        with_byte(20, 0).contains("damaged")
            && with_byte(whole.len() - 1, !whole[whole.len() - 1]).contains("damaged")
    );
}

#[test]
fn a_snapshot_can_be_put_in_a_larger_world() {
    let options = WorldOptions { size: Some(Size::new(200, 9)), ..Default::default() };
    let [from_snapshot, from_text] = [&small_snapshot(), LAYOUT.as_bytes()]
        .map(|bytes| fingerprint(&mut world_of(bytes, options).unwrap()));
    assert_eq!(from_snapshot, from_text);
}

#[test]
fn a_snapshot_is_read_through_gzip() {
    assert_eq!(meaning(gzipped(small_snapshot())), meaning(LAYOUT));
}

#[test]
fn a_stash_stays_in_memory_while_it_is_small() {
    let mut world = world_of(STAR_WARS.as_bytes(), WorldOptions::default()).unwrap();
    let length = written(Format::Snapshot, &mut world).len() as u64;
    for (most, is_in_memory) in [(length, true), (length - 1, false), (0, false)] {
        let snapshot = stash(&mut world.reader(&mut NoObserver), most).unwrap();
        assert_eq!((snapshot.is_in_memory(), snapshot.bytes()), (is_in_memory, length));
        let mut again = Simulation::with_backend(&Backend::Reference, &snapshot.into()).unwrap();
        assert_eq!(fingerprint(&mut again), fingerprint(&mut world));
    }
}

#[test]
fn the_current_version_is_written_and_an_older_one_must_suit_its_world() {
    for (text, min_version) in [
        (LAYOUT, 1),
        ("x = 1, y = 1, rule = B3/S23:T4\no!", 1),
        ("x = 1, y = 1, rule = /2/3:T4\no!", 2),
        (RLE, 3),
        ("x = 1, y = 1, rule = B3/S23:S4\no!", 4),
        ("x = 1, y = 1, rule = bosco:T4\no!", 4),
    ] {
        let mut world = world_of(text.as_bytes(), WorldOptions::default()).unwrap();
        let mut bytes = written(Format::Snapshot, &mut world);
        assert_eq!(bytes[8], 5);
        let end = 16 + bytemuck::pod_read_unaligned::<u32>(&bytes[12..16]) as usize;
        for version in 1..=5 {
            bytes[8] = version;
            let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[..end]);
            bytes[end..end + 8].copy_from_slice(&checksum.to_le_bytes());
            assert_eq!(read(&bytes[..], None).is_ok(), version >= min_version, "{text}: {version}");
        }
    }
}

#[test]
fn layers_that_no_world_can_have_are_called_damaged() {
    let whole = written(Format::Snapshot, &mut world_of(b"L", with_rule("/2/4")).unwrap());
    let front = &whole[..whole.iter().position(|&byte| byte == b'}').unwrap() + 9];
    let with_layers =
        |layers: [u8; 4]| meaning([front, &zstd::encode_all(&layers[..], 1).unwrap()].concat());
    assert!(with_layers([1, 0, 0, 1]).is_ok());
    for (layers, flaw) in
        [([0, 0, 1, 0], "floor"), ([1, 1, 1, 0], "both"), ([1, 0, 1, 1], "does not have")]
    {
        assert!(with_layers(layers).unwrap_err().contains(flaw), "{layers:?}");
    }
}

#[test]
fn a_rule_or_edges_from_a_later_release_are_called_newer() {
    for (rule, edges) in [("Pretzel:9", "torus"), ("B3/S23", "pretzel")] {
        let header = format!(
            r#"{{"rule":"{rule}","width":1,"height":1,"edges":"{edges}","generation":0,"floor":false,"depth":1}}"#
        );
        let length = (header.len() as u32).to_le_bytes();
        let front = [&small_snapshot()[..8], &[3, 0, 0, 0], &length, header.as_bytes()].concat();
        let checksum = xxhash_rust::xxh3::xxh3_64(&front).to_le_bytes();
        assert!(meaning([&front[..], &checksum].concat()).unwrap_err().contains("newer cellscope"));
    }
}
