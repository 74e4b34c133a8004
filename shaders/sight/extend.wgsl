// Line of sight, second of three: doubles how far the entries of one direction see.
// A line that met no seat in its first n slabs takes over the entry n slabs further on, so any
// distance needs only a few rounds. An item is a run of entry texels in one slab.

struct Arguments {
    slab_count: u32,
    lines: u32,
    // How far entries see so far, in slabs, less any whole laps of the torus.
    reach: u32,
    // Columns that a line moves right for each row that it moves down.
    slope: i32,
    // Rows in that reach if every strip in it has 32, less any whole widths of the torus.
    rows: i32,
    // Rows that the last strip lacks.
    shortfall: i32,
    // Whether to report to `totals`, which every lane would otherwise fight over in every pass.
    reports: u32,
    run: u32,
}

//# set entry_textures = ["entries"]
//# include "shared/job.wgsl"
//# include "shared/bits.wgsl"
//# include "sight/entries.wgsl"

// Becomes non-zero if any line met a seat that it had not met before.
@group(1) @binding(0) var<storage, read_write> totals: array<atomic<u32>>;
@group(1) @binding(1) var entries: {{ source_rgba32uint }};
@group(1) @binding(2) var extended: texture_storage_2d<rgba32uint, write>;

fn drift(passes_last_strip: bool) -> i32 {
    return job.args.slope * (job.args.rows - select(0, job.args.shortfall, passes_last_strip));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= job.count {
        return;
    }
    let slabs = slabs_of(job.args.slab_count, job.args.lines);
    let reach = job.args.reach;
    let words = (slabs.lines + 31u) / 32u;
    let runs = (words + job.args.run - 1u) / job.args.run;
    let slab = (job.first + id.x) / runs;
    let first_word = (job.first + id.x - slab * runs) * job.args.run;
    let end_word = min(first_word + job.args.run, words);

    let forward_drift = drift(slab + reach >= slabs.count);
    let backward_drift = drift(reach > select(slab + 1u, 0u, slab + 1u == slabs.count));
    let behind = slab_before(slabs, slab, reach);
    var ahead_at = line_at(slabs, i32(first_word * 32u) + forward_drift);
    var behind_at = line_at(slabs, i32(first_word * 32u) - backward_drift);

    var met = 0u;
    for (var word = first_word; word < end_word; word++) {
        let forward = read_entries(slabs, slab + reach, ahead_at);
        let backward = read_entries(slabs, behind, behind_at);
        let place = entry_place(slabs, slab, word);
        let near = textureLoad(entries, place{{ mip_level }});
        let own = vec4(leading(i32(slabs.lines) - i32(word * 32u)));
        let gained = vec4(forward.xy, backward.zw) & ~near.yyww & own;
        textureStore(extended, place, near | gained);
        met |= gained.y | gained.w;
        ahead_at = next_word(slabs, ahead_at);
        behind_at = next_word(slabs, behind_at);
    }
    if job.args.reports != 0u && met != 0u {
        atomicStore(&totals[0], 1u);
    }
}
