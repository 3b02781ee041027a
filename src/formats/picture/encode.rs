//! Making a PNG.

/// Encodes rows of red, green and blue bytes.
pub fn png([width, height]: [usize; 2], rgb: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::Up);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(rgb)).expect("the pixels fill the picture");
    bytes
}
