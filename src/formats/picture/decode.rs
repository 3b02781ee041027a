//! Reading the snapshots of other tools.

use crate::review::viewpoint::Picture;
use std::io::Cursor;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// No snapshot needs more pixels along a side, and a file may claim any number.
const LONGEST_SIDE: usize = 8192;

/// Its width and height, and its rows of red, green and blue bytes. `None` if it is damaged.
pub fn decode(picture: &Picture) -> Option<([usize; 2], Vec<u8>)> {
    let bytes = picture.bytes();
    if picture.is_jpeg { jpeg(&bytes) } else { png(&bytes) }
}

fn jpeg(bytes: &[u8]) -> Option<([usize; 2], Vec<u8>)> {
    let options = DecoderOptions::default().set_max_width(LONGEST_SIDE).set_max_height(LONGEST_SIDE);
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new(bytes), options.jpeg_set_out_colorspace(ColorSpace::RGB));
    let rgb = decoder.decode().ok()?;
    let (width, height) = decoder.dimensions()?;
    (rgb.len() == width * height * 3).then_some(([width, height], rgb))
}

fn png(bytes: &[u8]) -> Option<([usize; 2], Vec<u8>)> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let size = [reader.info().width, reader.info().height].map(|pixels| pixels as usize);
    if size.iter().any(|&side| side > LONGEST_SIDE) {
        return None;
    }
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let samples = reader.next_frame(&mut pixels).ok()?.color_type.samples();
    let rgb = |pixel: &[u8]| if samples < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
    let rgb: Vec<u8> = pixels.chunks_exact(samples).flat_map(rgb).collect();
    Some((size, rgb))
}
