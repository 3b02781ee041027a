// One light material for everything.

@group(0) @binding(1) var<storage, read> colours: array<u32>;

// Discarding fragments turns off early depth tests, so only a section box pays for it.
override SECTION: bool = false;
// The vertex carries an element's number, not its own colour.
override INDEXED: bool = false;
override EDGES: bool = false;
override GHOST: bool = false;
// See-through in its own colour, as an access zone is.
override VEIL: bool = false;
// See-through fabric, which shows only where nothing solid does.
override FAINT: bool = false;

// Edges are pulled forward by no more than this, or from afar those under a roof would show through it.
const MOST_PULL: f32 = 0.025;

struct Varying {
    // Invariant, so that an element drawn again by another variant lands on exactly the same depths.
    @builtin(position) @invariant clip: vec4<f32>,
    @location(0) from_eye: vec3<f32>,
    @location(1) @interpolate(flat) colour: vec4<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>, @location(1) tag: u32) -> Varying {
    var packed = tag;
    if INDEXED {
        packed = colours[tag];
    }
    let from_eye = position - view.eye.xyz;
    var drawn = from_eye;
    if EDGES {
        drawn -= view.forward.xyz * min(view.forward.w, MOST_PULL) + from_eye * min(view.eye.w, MOST_PULL / length(from_eye));
    }
    // A colour of zero hides the element: all its vertices fall on one point outside the view.
    var seen = view.clip_from_eye * vec4(drawn, 1.0);
    if FAINT {
        seen.z = 0.0;
    }
    let clip = select(seen, vec4(2.0, 2.0, 2.0, 1.0), packed == 0u);
    let colour = unpack4x8unorm(packed);
    return Varying(clip, from_eye, vec4(pow(colour.rgb, vec3(2.2)), colour.a));
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    var shade = 0.36;
    if !EDGES && !GHOST && !FAINT {
        let normal = normalize(cross(dpdy(in.from_eye), dpdx(in.from_eye)));
        shade = 0.60 + 0.30 * dot(normal, view.light.xyz) + 0.10 * normal.z;
    }
    if SECTION {
        let axes = view.section_axes;
        let local = (in.from_eye - view.section_center.xyz) * mat3x3(axes[0].xyz, axes[1].xyz, axes[2].xyz);
        if any(abs(local) > vec3(axes[0].w, axes[1].w, axes[2].w)) {
            discard;
        }
    }
    if GHOST {
        let strength = saturate(1.0 - distance(in.from_eye, view.fade.xyz) / view.fade.w);
        return vec4(view.ghost.rgb, strength * strength * view.ghost.a * select(0.05, 1.0, EDGES));
    }
    if FAINT {
        return vec4(view.ghost.rgb, view.ghost.a * select(0.03, 0.55, EDGES));
    }
    if VEIL {
        return vec4(in.colour.rgb, select(0.12, 0.9, EDGES));
    }
    // Less than full alpha marks a colour that is shown as it is, unlit.
    return vec4(in.colour.rgb * select(shade, 1.0, in.colour.a < 0.9), 1.0);
}
