// What both shaders know of the view. Positions are relative to the middle of the building.

struct View {
    clip_from_eye: mat4x4<f32>,
    eye: vec4<f32>,          // w: the share of their distance that edges are pulled forward in perspective
    forward: vec4<f32>,      // w: how far edges are pulled forward in an orthographic view
    light: vec4<f32>,
    section_center: vec4<f32>,             // relative to the eye, like the fade
    section_axes: array<vec4<f32>, 3>,     // w: the half size along each
    fade: vec4<f32>,         // ghosts fade out over w metres from this point
    ghost: vec4<f32>,
    scale: vec4<f32>,        // the near plane; half the range of orthographic depths, or zero; the size of a pixel
}

@group(0) @binding(0) var<uniform> view: View;

