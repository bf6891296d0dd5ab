//! The XML in which SharpOcarina saves a scene, as far as it says which model is the collision.

pub struct CollisionModel {
    /// With `/` between its parts. It may be a path of the author's own machine.
    pub path: String,
    pub scale: Option<f64>,
}

/// `None` for any other XML, and for a scene that has no collision yet.
pub fn collision_model(xml: &str) -> Option<CollisionModel> {
    // Projects hold many large files of other XML, which need not be parsed.
    if !xml.contains("<ZScene") {
        return None;
    }
    let document = roxmltree::Document::parse(xml).ok()?;
    let scene = document.descendants().find(|node| node.has_tag_name("ZScene"))?;
    let value = |name: &str| {
        let element = scene.children().find(|child| child.has_tag_name(name))?;
        element.text().map(str::trim).filter(|text| !text.is_empty())
    };
    let path = value("CollisionFilename")?.replace('\\', "/");
    let scale = value("Scale").and_then(|text| text.parse::<f64>().ok());
    Some(CollisionModel { path, scale: scale.filter(|scale| scale.is_finite() && *scale > 0.0) })
}
