// One light material for everything. Positions are relative to the middle of the building.

struct View {
    clip_from_eye: mat4x4<f32>,
    eye: vec4<f32>,          // w: the share of their distance that edges are pulled forward in perspective
    forward: vec4<f32>,      // w: how far edges are pulled forward in an orthographic view
    light: vec4<f32>,
    section_min: vec4<f32>,  // relative to the eye, like the next two
    section_max: vec4<f32>,
    fade: vec4<f32>,         // ghosts fade out over w metres from this point
    ghost: vec4<f32>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> colours: array<u32>;

// Discarding fragments turns off early depth tests, so only a section box pays for it.
override SECTION: bool = false;
// The vertex carries an element's number, not its own colour.
override INDEXED: bool = false;
override EDGES: bool = false;
override GHOST: bool = false;
// See-through in its own colour, as an access zone is.
override VEIL: bool = false;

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
        drawn -= view.forward.xyz * view.forward.w + from_eye * view.eye.w;
    }
    // A colour of zero hides the element: all its vertices fall on one point outside the view.
    let clip = select(view.clip_from_eye * vec4(drawn, 1.0), vec4(2.0, 2.0, 2.0, 1.0), packed == 0u);
    let colour = unpack4x8unorm(packed);
    return Varying(clip, from_eye, vec4(pow(colour.rgb, vec3(2.2)), colour.a));
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    var shade = 0.36;
    if !EDGES && !GHOST {
        let normal = normalize(cross(dpdy(in.from_eye), dpdx(in.from_eye)));
        shade = 0.60 + 0.30 * dot(normal, view.light.xyz) + 0.10 * normal.z;
    }
    if SECTION {
        if any(in.from_eye < view.section_min.xyz) || any(in.from_eye > view.section_max.xyz) {
            discard;
        }
    }
    if GHOST {
        let strength = saturate(1.0 - distance(in.from_eye, view.fade.xyz) / view.fade.w);
        return vec4(view.ghost.rgb, strength * strength * view.ghost.a * select(0.05, 1.0, EDGES));
    }
    if VEIL {
        return vec4(in.colour.rgb, select(0.12, 0.9, EDGES));
    }
    // Less than full alpha marks a colour that is shown as it is, unlit.
    return vec4(in.colour.rgb * select(shade, 1.0, in.colour.a < 0.9), 1.0);
}
