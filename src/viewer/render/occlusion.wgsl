// Ambient occlusion from the depths alone. Stored depth is linear across a plane, so the middle of two opposite
// samples lies in front of a point only where that point is in a hollow.

@group(0) @binding(1) var depths: DEPTH_TEXTURE<f32>;

const PAIRS: i32 = 12;
// In metres: how far it looks. In pixels: the least and the most that this comes to.
const REACH: f32 = 0.35;
const LEAST_PIXELS: f32 = 5.0;
const MOST_PIXELS: f32 = 40.0;
const STRENGTH: f32 = 1.5;
const DARKEST: f32 = 0.4;
// The golden angle spreads the samples evenly over a disc.
const TURN: f32 = 2.39996;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

fn stored(pixel: vec2<i32>) -> f32 {
    return textureLoad(depths, clamp(pixel, vec2(0), vec2<i32>(textureDimensions(depths)) - 1), 0).x;
}

fn metres(depth: f32) -> f32 {
    return select(view.scale.x / max(depth, 1e-12), (0.5 - depth) * 2.0 * view.scale.y, view.scale.y > 0.0);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = vec2<i32>(position.xy);
    let own = stored(pixel);
    if own == 0.0 {
        return vec4(1.0);
    }
    let pixel_size = view.scale.z * select(metres(own), 1.0, view.scale.y > 0.0);
    let pixels = clamp(REACH / pixel_size, LEAST_PIXELS, MOST_PIXELS);
    var sum = 0.0;
    for (var pair = 1; pair <= PAIRS; pair++) {
        let radius = pixels * f32(pair) / f32(PAIRS);
        let offset = vec2<i32>(round(vec2(cos(f32(pair) * TURN), sin(f32(pair) * TURN)) * radius));
        let rise = metres(own) - metres((stored(pixel + offset) + stored(pixel - offset)) / 2.0);
        let slope = max(rise, 0.0) / (max(radius, 1.0) * pixel_size);
        // What stands far in front casts no shade, or everything would have a halo.
        sum += min(slope, 1.0) * saturate(1.5 - rise / (pixels * pixel_size));
    }
    return vec4(vec3(max(1.0 - STRENGTH * sum / f32(PAIRS), DARKEST)), 1.0);
}
