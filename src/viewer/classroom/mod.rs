use super::shell::Viewer; use bevy_egui::egui;
pub struct Classroom { pub presenting: bool, pub hides_answer: bool }
impl Classroom { pub fn new(_: usize)->Self{todo!()} pub fn open(_:&mut Viewer,_:usize){} pub fn reset(&mut self){} pub fn save(&self,_:&std::path::Path)->crate::error::Result<()>{todo!()} pub fn explaining(_:&super::session::Session,_:crate::model::length::Units)->Option<Self>{None} }
pub fn show(_:&mut egui::Ui,_:&mut Viewer){}
