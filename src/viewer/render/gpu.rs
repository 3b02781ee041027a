//! Pipelines, the uniform buffer and render targets.

use super::batch::Vertex;
use super::frame::Frame;
use crate::geometry::{Aabb, Obb, Vec3};
use bevy_egui::egui::{Color32, Rgba};
use rustc_hash::FxHashMap;

pub const COLOUR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// One variant of the shader. The fields are its overrides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub section: bool,
    pub indexed: bool,
    pub edges: bool,
    pub ghost: bool,
    pub veil: bool,
    pub faint: bool,
    pub samples: u32,
}

/// Edges are drawn this share of their distance nearer, so that their own faces do not hide them.
const EDGE_PULL: f64 = 0.0012;

/// The shader's `View`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Uniforms {
    clip_from_eye: [[f32; 4]; 4],
    eye: [f32; 4],
    forward: [f32; 4],
    light: [f32; 4],
    section_center: [f32; 4],
    section_axes: [[f32; 4]; 3],
    fade: [f32; 4],
    ghost: [f32; 4],
    scale: [f32; 4],
}

/// Positions are relative to the middle of `extent`, the building's bounds.
pub fn uniforms(frame: &Frame, extent: &Aabb) -> Uniforms {
    let lens = &frame.lens;
    let camera = lens.camera;
    let [right, up, forward] = lens.axes;
    let with = |vector: Vec3, last: f64| vector.extend(last).as_vec4().to_array();
    let height = camera.spread() * if camera.orthographic { camera.distance } else { 1.0 };
    let x = right / (height * f64::from(lens.rect.aspect_ratio()));
    let y = up / height;
    // Depth is reversed, with 1 nearest, which keeps far surfaces apart in `f32`.
    let range = 2.0 * (extent.size().length() + extent.center().distance(lens.eye)) + 100.0;
    let (z, w) = if camera.orthographic { (-forward / (2.0 * range), Vec3::ZERO) } else { (Vec3::ZERO, forward) };
    let column = |k: usize| [x[k], y[k], z[k], w[k]].map(|part| part as f32);
    let last = if camera.orthographic { [0.0, 0.0, 0.5, 1.0] } else { [0.0, 0.0, lens.near() as f32, 0.0] };
    let section = frame.section.unwrap_or(Obb::aligned(Aabb::around(lens.eye, Vec3::ZERO)));
    let [perspective_pull, parallel_pull] =
        if camera.orthographic { [0.0, camera.distance * EDGE_PULL] } else { [EDGE_PULL, 0.0] };
    let (ghost_colour, ghost_strength) = frame.colours.ghost;
    let [red, green, blue, _] = Rgba::from(ghost_colour).to_array();
    Uniforms {
        clip_from_eye: [column(0), column(1), column(2), last],
        eye: with(lens.eye - extent.center(), perspective_pull),
        forward: with(forward, parallel_pull),
        light: with((up * 0.55 - right * 0.45 - forward * 0.7).normalize(), 0.0),
        section_center: with(section.center - lens.eye, 0.0),
        section_axes: [0, 1, 2].map(|index| with(section.axis(index), section.half[index])),
        fade: frame.fade().map_or([0.0; 4], |fade| with(fade.center - lens.eye, fade.radius)),
        ghost: [red, green, blue, ghost_strength],
        scale: [
            lens.near(),
            if camera.orthographic { range } else { 0.0 },
            2.0 * height / f64::from(frame.size[1]),
            0.0,
        ]
        .map(|part| part as f32),
    }
}

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub uniforms: wgpu::Buffer,
    /// One packed colour for each element.
    colours: wgpu::Buffer,
    bindings: wgpu::BindGroupLayout,
    shader: wgpu::ShaderModule,
    pipelines: FxHashMap<Variant, wgpu::RenderPipeline>,
}

fn buffer(device: &wgpu::Device, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size: size as u64, usage, mapped_at_creation: false })
}

/// `source`, after the declaration of the view.
pub fn shader(device: &wgpu::Device, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl([include_str!("view.wgsl"), source].concat().into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

impl Gpu {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let entry = |binding: u32, visibility, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let entries = [
            entry(0, wgpu::ShaderStages::VERTEX_FRAGMENT, wgpu::BufferBindingType::Uniform),
            entry(1, wgpu::ShaderStages::VERTEX, wgpu::BufferBindingType::Storage { read_only: true }),
        ];
        Self {
            uniforms: buffer(&device, size_of::<Uniforms>(), wgpu::BufferUsages::UNIFORM),
            colours: buffer(&device, 4, wgpu::BufferUsages::STORAGE),
            bindings: device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries }),
            shader: shader(&device, include_str!("scene.wgsl")),
            pipelines: FxHashMap::default(),
            device,
            queue,
        }
    }

    pub fn set_colours(&mut self, colours: &[u32]) {
        if size_of_val(colours) as u64 > self.colours.size() {
            self.colours = buffer(&self.device, size_of_val(colours), wgpu::BufferUsages::STORAGE);
        }
        self.queue.write_buffer(&self.colours, 0, bytemuck::cast_slice(colours));
    }

    pub fn bind_group(&self) -> wgpu::BindGroup {
        let entries = [(0, &self.uniforms), (1, &self.colours)]
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bindings,
            entries: &entries,
        })
    }

    pub fn pipeline(&mut self, variant: Variant) -> &wgpu::RenderPipeline {
        self.pipelines.entry(variant).or_insert_with(|| {
            let switches = [
                ("SECTION", variant.section),
                ("INDEXED", variant.indexed),
                ("EDGES", variant.edges),
                ("GHOST", variant.ghost),
                ("VEIL", variant.veil),
                ("FAINT", variant.faint),
            ];
            let constants = switches.map(|(name, on)| (name, f64::from(u8::from(on))));
            let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
            let layout = wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(&self.bindings)],
                immediate_size: 0,
            };
            let attributes = &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32];
            let buffers = &[wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes,
            }];
            let is_see_through = variant.ghost || variant.veil || variant.faint;
            let blend = is_see_through.then_some(wgpu::BlendState::ALPHA_BLENDING);
            let targets =
                &[Some(wgpu::ColorTargetState { format: COLOUR_FORMAT, blend, write_mask: wgpu::ColorWrites::ALL })];
            let topology =
                if variant.edges { wgpu::PrimitiveTopology::LineList } else { wgpu::PrimitiveTopology::TriangleList };
            self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&self.device.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState {
                    module: &self.shader,
                    entry_point: Some("vertex"),
                    compilation_options: options(),
                    buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module: &self.shader,
                    entry_point: Some("fragment"),
                    compilation_options: options(),
                    targets,
                }),
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(!is_see_through),
                    depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: variant.samples, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        })
    }
}

/// Four samples take 68 bytes a pixel, and one takes 16. A picture of more pixels than a 1440p screen has is on a screen
/// whose pixels are too small to show steps.
fn samples_for([width, height]: [u32; 2], is_smooth: bool) -> u32 {
    const MOST_PIXELS: u32 = 2560 * 1440;
    if is_smooth && width * height <= MOST_PIXELS { 4 } else { 1 }
}

/// The building is kept in one layer between frames. It is copied to a second, where whatever is
/// selected or moving is drawn over it.
pub struct Targets {
    pub size: [u32; 2],
    pub samples: u32,
    pub is_shaded: bool,
    /// Colour and depth of the two layers.
    layers: [[wgpu::Texture; 2]; 2],
    resolved: Option<wgpu::Texture>,
}

impl Targets {
    pub fn new(device: &wgpu::Device, size: [u32; 2], is_shaded: bool) -> Self {
        let samples = samples_for(size, is_shaded);
        let texture = |format, sample_count| {
            use wgpu::TextureUsages as Usage;
            device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
                view_formats: &[],
            })
        };
        let layers = [(); 2].map(|()| [COLOUR_FORMAT, DEPTH_FORMAT].map(|format| texture(format, samples)));
        Self { size, samples, is_shaded, layers, resolved: (samples > 1).then(|| texture(COLOUR_FORMAT, 1)) }
    }

    /// The finished picture.
    pub fn output(&self) -> &wgpu::Texture {
        self.resolved.as_ref().unwrap_or(&self.layers[1][0])
    }

    /// The depths of the upper layer and the finished picture, if its corners are to be shaded.
    pub fn to_shade(&self) -> Option<[&wgpu::Texture; 2]> {
        self.is_shaded.then(|| [&self.layers[1][1], self.output()])
    }

    /// A pass on the building's layer, cleared to `clear` if there is one.
    pub fn backdrop_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        clear: Option<Color32>,
    ) -> wgpu::RenderPass<'a> {
        pass(encoder, &self.layers[0], clear, None)
    }

    /// A pass on a fresh copy of the building's layer.
    pub fn foreground_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        for (from, to) in self.layers[0].iter().zip(&self.layers[1]) {
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        }
        pass(encoder, &self.layers[1], None, self.resolved.as_ref())
    }
}

fn pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    layer: &[wgpu::Texture; 2],
    clear: Option<Color32>,
    resolve: Option<&wgpu::Texture>,
) -> wgpu::RenderPass<'a> {
    let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
    let background = |colour: Color32| {
        let [r, g, b, a] = Rgba::from(colour).to_array().map(f64::from);
        wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
    };
    let store = wgpu::StoreOp::Store;
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &view(&layer[0]),
            depth_slice: None,
            resolve_target: resolve.map(view).as_ref(),
            ops: wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, background), store },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &view(&layer[1]),
            depth_ops: Some(wgpu::Operations {
                load: clear.map_or(wgpu::LoadOp::Load, |_| wgpu::LoadOp::Clear(0.0)),
                store,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_4k_picture_is_not_multisampled() {
        assert_eq!([[1920, 1080], [3840, 2160]].map(|size| super::samples_for(size, true)), [4, 1]);
    }
}
