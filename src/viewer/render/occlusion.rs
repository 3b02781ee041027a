//! Darkening the hollows of the finished picture, which gives it depth.

use super::gpu::{COLOUR_FORMAT, Gpu, shader};

const MULTIPLY: wgpu::BlendComponent = wgpu::BlendComponent {
    src_factor: wgpu::BlendFactor::Dst,
    dst_factor: wgpu::BlendFactor::Zero,
    operation: wgpu::BlendOperation::Add,
};

pub struct Occlusion {
    pipeline: wgpu::RenderPipeline,
    /// Of the depths that it reads.
    pub samples: u32,
}

impl Occlusion {
    pub fn new(device: &wgpu::Device, samples: u32) -> Self {
        let kind = if samples > 1 { "texture_multisampled_2d" } else { "texture_2d" };
        let module = &shader(device, &include_str!("occlusion.wgsl").replace("DEPTH_TEXTURE", kind));
        let blend = Some(wgpu::BlendState { color: MULTIPLY, alpha: MULTIPLY });
        let targets =
            &[Some(wgpu::ColorTargetState { format: COLOUR_FORMAT, blend, write_mask: wgpu::ColorWrites::ALL })];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, samples }
    }

    pub fn shade(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        depths: &wgpu::Texture,
        picture: &wgpu::Texture,
    ) {
        let [depths, picture] = [depths, picture].map(|texture| texture.create_view(&Default::default()));
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: gpu.uniforms.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&depths) },
            ],
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &picture,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}
